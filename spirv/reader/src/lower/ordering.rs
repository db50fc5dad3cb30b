//! Memory scopes and orders, as LLVM and OpenCL C spell them.

use spirv::{MemorySemantics, Scope};

use super::builtins::Argument;
use super::lowering::Lowering;
use crate::decode::Operands;
use crate::error::Result;
use crate::llvm::Ordering::{self, *};
use crate::llvm::{Synchronization, Value};

#[derive(Clone, Copy, PartialEq)]
pub struct Order {
    pub acquires: bool,
    pub releases: bool,
    pub is_sequential: bool,
}

fn known(semantics: Value) -> Option<MemorySemantics> {
    semantics.as_unsigned().map(|bits| MemorySemantics::from_bits_retain(bits as u32))
}

/// The bit comes with the Vulkan memory model, under which semantics are constants.
pub fn says_volatile(semantics: Value) -> bool {
    known(semantics).is_some_and(|given| given.contains(MemorySemantics::VOLATILE))
}

impl Order {
    pub const RELAXED: Self = Self { acquires: false, releases: false, is_sequential: false };
    pub const BOTH: Self = Self { acquires: true, releases: true, is_sequential: false };

    /// Semantics that are known only at run time count as the strongest.
    pub fn of(semantics: Value) -> Self {
        let given = known(semantics).unwrap_or(MemorySemantics::all());
        let both = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::SEQUENTIALLY_CONSISTENT;
        Self {
            acquires: given.intersects(both | MemorySemantics::ACQUIRE),
            releases: given.intersects(both | MemorySemantics::RELEASE),
            is_sequential: given.contains(MemorySemantics::SEQUENTIALLY_CONSISTENT),
        }
    }

    /// For a fence that stands in for this order, on either side of an operation.
    pub fn for_fence(self) -> Self {
        Self { is_sequential: self.is_sequential, ..Self::BOTH }
    }

    pub fn for_load(self) -> Self {
        Self { releases: false, ..self }
    }

    pub fn for_store(self) -> Self {
        Self { acquires: false, ..self }
    }

    /// In LLVM, and as a `memory_order`.
    pub fn spellings(self) -> (Ordering, u32) {
        match (self.is_sequential, self.acquires, self.releases) {
            (true, _, _) => (LLVMAtomicOrderingSequentiallyConsistent, 5),
            (_, true, true) => (LLVMAtomicOrderingAcquireRelease, 4),
            (_, false, true) => (LLVMAtomicOrderingRelease, 3),
            (_, true, false) => (LLVMAtomicOrderingAcquire, 2),
            (_, false, false) => (LLVMAtomicOrderingMonotonic, 0),
        }
    }
}

pub fn is_within_work_group(scope: Scope) -> bool {
    matches!(scope, Scope::Workgroup | Scope::Subgroup | Scope::Invocation)
}

impl<'a> Lowering<'a> {
    /// A scope that is known only at run time counts as the widest.
    pub(super) fn memory_scope(&mut self, operands: &mut Operands) -> Result<Scope> {
        let Some(number) = self.next_value(operands)?.as_unsigned() else { return Ok(Scope::CrossDevice) };
        u32::try_from(number).ok().and_then(Scope::from_u32).ok_or_else(|| error!("{number} is not a known scope"))
    }

    pub(super) fn scope_argument(&self, scope: Scope) -> Argument<'a> {
        let number = [Scope::Invocation, Scope::Workgroup, Scope::Device, Scope::CrossDevice, Scope::Subgroup]
            .iter()
            .position(|&one| one == scope);
        self.enumerator("memory_scope", number.unwrap_or(3) as u32)
    }

    pub(super) fn order_argument(&self, order: Order) -> Argument<'a> {
        self.enumerator("memory_order", order.spellings().1)
    }

    pub(super) fn synchronization(&self, order: Order, scope: Scope) -> Synchronization {
        Synchronization { ordering: order.spellings().0, scope: self.family().scope_name(scope), volatile: false }
    }
}
