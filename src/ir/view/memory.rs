//! Instructions and intrinsics that access memory.

use super::roles::view;
use crate::ir::handles::{Call, Inst, Use, Value};
use crate::ir::layout::{MASKED_ALIGNMENT_IS_OPERAND, Opcode};
use crate::sys::{FerruleIntrinsic as Intrinsic, *};

view!(Load: Inst { address, address_use = 0; });
view!(Store: Inst { stored, stored_use = 0; address, address_use = 1; });
view!(
    /// An `atomicrmw` or a `cmpxchg`.
    Atomic: Inst {
        address, address_use = 0;
        /// What memory is combined or compared with.
        value = 1;
    }
);
view!(
    /// A masked load or store, a gather or a scatter.
    MaskedAccess: Call {}
);
view!(
    /// A `memcpy` or a `memmove`.
    Transfer: Call { destination, destination_use = 0; source, source_use = 1; length = 2; }
);
view!(
    /// A `memset`.
    Fill: Call { destination, destination_use = 0; byte = 1; length = 2; }
);
view!(
    /// A load or store of adjacent bytes, plain or masked.
    Access: Inst {}
);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Direction {
    Load,
    Store,
}

impl Direction {
    /// Every kind of store has its value first, and then its address.
    fn address_position(self) -> usize {
        match self {
            Self::Load => 0,
            Self::Store => 1,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum AtomicKind {
    CompareExchange,
    Exchange,
    /// `usub_sat`.
    #[cfg_attr(not(llvm_since_20), allow(dead_code))]
    ClampedSubtraction,
    OtherUpdate,
}

impl<'ir> Value<'ir> {
    #[inline]
    pub fn as_load(self) -> Option<Load<'ir>> {
        self.inst_with(Opcode::Load).map(Load)
    }

    #[inline]
    pub fn as_store(self) -> Option<Store<'ir>> {
        self.inst_with(Opcode::Store).map(Store)
    }
}

impl<'ir> Inst<'ir> {
    #[inline]
    pub fn as_access(self) -> Option<Access<'ir>> {
        let is_access = match self.opcode() {
            Opcode::Load | Opcode::Store => true,
            Opcode::Call => matches!(self.intrinsic(), Intrinsic::MaskedLoad | Intrinsic::MaskedStore),
            _ => false,
        };
        is_access.then_some(Access(self))
    }

    #[inline]
    pub fn as_transfer(self) -> Option<Transfer<'ir>> {
        let is_transfer = matches!(self.intrinsic(), Intrinsic::Memcpy | Intrinsic::MemcpyInline | Intrinsic::Memmove);
        is_transfer.then_some(Transfer(Call(self)))
    }
}

impl<'ir> From<Load<'ir>> for Access<'ir> {
    fn from(load: Load<'ir>) -> Self {
        Self(*load)
    }
}

impl<'ir> From<Store<'ir>> for Access<'ir> {
    fn from(store: Store<'ir>) -> Self {
        Self(*store)
    }
}

impl Atomic<'_> {
    pub fn atomic_kind(self) -> AtomicKind {
        if self.opcode() == Opcode::AtomicCmpXchg {
            return AtomicKind::CompareExchange;
        }
        match unsafe { LLVMGetAtomicRMWBinOp(self.raw()) } {
            LLVMAtomicRMWBinOp::LLVMAtomicRMWBinOpXchg => AtomicKind::Exchange,
            #[cfg(llvm_since_20)]
            LLVMAtomicRMWBinOp::LLVMAtomicRMWBinOpUSubSat => AtomicKind::ClampedSubtraction,
            _ => AtomicKind::OtherUpdate,
        }
    }
}

/// The arguments of a new masked access, from its address to its mask. They state no alignment.
pub fn masked_arguments<'ir>(address: Value<'ir>, mask: Value<'ir>) -> Vec<Value<'ir>> {
    let alignment = MASKED_ALIGNMENT_IS_OPERAND.then(|| mask.ty().scalar().with_int_width(32).int(1));
    [Some(address), alignment, Some(mask)].into_iter().flatten().collect()
}

impl<'ir> MaskedAccess<'ir> {
    pub fn direction(self) -> Direction {
        match self.intrinsic() {
            Intrinsic::MaskedLoad | Intrinsic::MaskedGather => Direction::Load,
            _ => Direction::Store,
        }
    }

    /// For a gather or a scatter, a vector of addresses.
    pub fn address_use(self) -> Use<'ir> {
        self.use_at(self.direction().address_position())
    }

    /// `None` where the alignment is an attribute of the address.
    pub(in crate::ir) fn alignment_use(self) -> Option<Use<'ir>> {
        MASKED_ALIGNMENT_IS_OPERAND.then(|| self.use_at(self.address_use().position() + 1))
    }

    fn mask_position(self) -> usize {
        self.alignment_use().unwrap_or(self.address_use()).position() + 1
    }

    pub fn mask(self) -> Value<'ir> {
        self.operand_at(self.mask_position())
    }

    /// What a load gives in the lanes that its mask leaves out.
    pub fn pass_through(self) -> Value<'ir> {
        assert!(self.direction() == Direction::Load, "a store passes nothing through");
        self.operand_at(self.mask_position() + 1)
    }
}

impl<'ir> Access<'ir> {
    #[inline]
    pub fn as_masked(self) -> Option<MaskedAccess<'ir>> {
        self.as_call().map(MaskedAccess)
    }

    #[inline]
    pub fn direction(self) -> Direction {
        match self.as_masked() {
            Some(masked) => masked.direction(),
            None if self.opcode() == Opcode::Load => Direction::Load,
            None => Direction::Store,
        }
    }

    #[inline]
    pub fn address_use(self) -> Use<'ir> {
        self.use_at(self.direction().address_position())
    }

    #[inline]
    pub fn address(self) -> Value<'ir> {
        self.address_use().value()
    }

    /// `None` for a load.
    pub fn stored_use(self) -> Option<Use<'ir>> {
        (self.direction() == Direction::Store).then(|| self.use_at(0))
    }

    /// What it loads or stores.
    pub fn data(self) -> Value<'ir> {
        self.stored_use().map_or(**self, Use::value)
    }

    pub fn alignment(self) -> u64 {
        let Some(masked) = self.as_masked() else { return unsafe { ferrule_access_alignment(self.live()) } };
        match masked.alignment_use() {
            Some(operand) => operand.value().as_unsigned().expect("an alignment is a number"),
            None => unsafe { ferrule_argument_alignment(self.raw(), masked.address_use().position() as u32) },
        }
    }
}
