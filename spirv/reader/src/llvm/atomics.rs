//! Atomic instructions and fences.
//!
//! Where NVPTX's code generator would drop an order, fences carry it. Where it would narrow a scope, the operation is
//! made of one whose scope it keeps.

use std::ffi::c_char;

use llvm_sys::LLVMAtomicOrdering::*;
use llvm_sys::LLVMAtomicRMWBinOp::*;
use llvm_sys::LLVMOpcode::*;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::builder::Builder;
use super::enums::{AtomicOperation, Convention, IntPredicate, Linkage, Ordering};
use super::memory::{Access, address};
use super::strings::UNNAMED;
use super::types::Type;
use super::value::{Value, wrap};
use super::version::{LLVM_VERSION, nvptx};
use crate::error::Result;

unsafe extern "C" {
    fn ferrule_set_scope(atomic: LLVMValueRef, name: *const c_char, length: usize);
}

/// An older device shares no atomics with others, so its own scope is the widest.
const FIRST_SM_WITH_SCOPES: u32 = 60;
/// An older device's atomics are all relaxed.
const FIRST_SM_WITH_ORDERS: u32 = 70;

#[derive(Clone, Copy)]
pub struct Synchronization {
    pub ordering: Ordering,
    /// The empty name is the whole system.
    pub scope: &'static str,
    /// It means nothing to a fence.
    pub volatile: bool,
}

impl Synchronization {
    fn relaxed(self) -> Self {
        Self { ordering: LLVMAtomicOrderingMonotonic, ..self }
    }

    fn acquires(self) -> bool {
        !matches!(self.ordering, LLVMAtomicOrderingMonotonic | LLVMAtomicOrderingRelease)
    }

    fn releases(self) -> bool {
        !matches!(self.ordering, LLVMAtomicOrderingMonotonic | LLVMAtomicOrderingAcquire)
    }

    /// The weakest that serves an exchange both when it succeeds and when it fails.
    fn covering(self, on_failure: Ordering) -> Self {
        let ordering = match (self.ordering, on_failure) {
            (_, LLVMAtomicOrderingSequentiallyConsistent) => on_failure,
            (LLVMAtomicOrderingMonotonic, LLVMAtomicOrderingAcquire) => on_failure,
            (LLVMAtomicOrderingRelease, LLVMAtomicOrderingAcquire) => LLVMAtomicOrderingAcquireRelease,
            (on_success, _) => on_success,
        };
        Self { ordering, ..self }
    }

    /// For a fence that stands in for this order, on either side of an operation.
    fn for_fence(self) -> Self {
        match self.ordering {
            LLVMAtomicOrderingSequentiallyConsistent => self,
            _ => Self { ordering: LLVMAtomicOrderingAcquireRelease, ..self },
        }
    }
}

fn expect_atomic(ty: Type) -> Result<()> {
    let is_whole_bytes = ty.lanes().is_none() && ty.bits() >= 8 && ty.bits().is_power_of_two();
    ensure!(is_whole_bytes, "{ty} cannot be atomic");
    Ok(())
}

/// # Safety
/// `atomic` is a fence or an atomic access.
unsafe fn set_scope(atomic: LLVMValueRef, order: Synchronization) {
    unsafe { ferrule_set_scope(atomic, order.scope.as_ptr().cast(), order.scope.len()) };
}

/// # Safety
/// `access` is an atomic access.
unsafe fn qualify<'m>(access: LLVMValueRef, order: Synchronization) -> Value<'m> {
    unsafe {
        LLVMSetVolatile(access, order.volatile.into());
        set_scope(access, order);
    }
    wrap(access)
}

impl<'m> Builder<'m> {
    fn nvptx_lacks(&self, ability: bool) -> bool {
        !ability && self.module.is_nvptx
    }

    fn is_before_sm(&self, first: u32) -> bool {
        self.module.sm_version.is_some_and(|version| version < first)
    }

    pub fn fence(&self, order: Synchronization) -> Result<Value<'m>> {
        if self.nvptx_lacks(nvptx::HAS_FENCES) {
            // `membar` is a sequentially consistent fence.
            let name = match order.scope {
                "block" => "llvm.nvvm.membar.cta",
                "device" => "llvm.nvvm.membar.gl",
                _ => "llvm.nvvm.membar.sys",
            };
            return self.intrinsic(name, &[], &[]);
        }
        unsafe {
            let fence = LLVMBuildFence(self.raw, order.ordering, 0, UNNAMED);
            set_scope(fence, order);
            Ok(wrap(fence))
        }
    }

    /// Gives an order to an operation that will be relaxed.
    fn between_fences<T>(&self, order: Synchronization, emit: impl FnOnce() -> Result<T>) -> Result<T> {
        if order.releases() {
            self.fence(order.for_fence())?;
        }
        let outcome = emit()?;
        if order.acquires() {
            self.fence(order.for_fence())?;
        }
        Ok(outcome)
    }

    /// `emit` makes a plain load or store of the type.
    fn atomic_access(
        &self,
        ty: Type<'m>,
        order: Synchronization,
        emit: impl FnOnce() -> Result<Value<'m>>,
    ) -> Result<Value<'m>> {
        let emit_with = |order: Synchronization| {
            let access = emit()?.raw();
            expect_atomic(ty)?;
            unsafe {
                LLVMSetOrdering(access, order.ordering);
                Ok(qualify(access, order))
            }
        };
        if self.nvptx_lacks(nvptx::HAS_FENCES) {
            return self.between_fences(order, || emit_with(order.relaxed()));
        }
        emit_with(order)
    }

    pub fn atomic_load(&self, ty: Type<'m>, pointer: Value<'m>, order: Synchronization) -> Result<Value<'m>> {
        self.atomic_access(ty, order, || self.load(ty, pointer, Access::default()))
    }

    pub fn atomic_store(&self, value: Value<'m>, pointer: Value<'m>, order: Synchronization) -> Result<Value<'m>> {
        self.atomic_access(value.ty(), order, || self.store(value, pointer, Access::default()))
    }

    pub fn atomic_update(
        &self,
        operation: AtomicOperation,
        pointer: Value<'m>,
        value: Value<'m>,
        order: Synchronization,
    ) -> Result<Value<'m>> {
        expect_atomic(value.ty())?;
        let place = address(pointer)?;
        let emit = || unsafe {
            Ok(qualify(LLVMBuildAtomicRMW(self.raw, operation, place, value.raw(), order.ordering, 0), order))
        };
        let is_weakened = self.nvptx_lacks(nvptx::KEEPS_ORDER_AND_SCOPE_OF_UPDATE);
        if is_weakened && order.scope.is_empty() {
            self.update_by_exchanges(operation, pointer, value, order)
        } else if is_weakened || self.is_before_sm(FIRST_SM_WITH_ORDERS) {
            self.between_fences(order, emit)
        } else {
            emit()
        }
    }

    /// What an update writes in place of `old`.
    fn updated(&self, operation: AtomicOperation, old: Value<'m>, operand: Value<'m>) -> Result<Value<'m>> {
        let pick = |name| self.intrinsic(name, &[old.ty()], &[old, operand]);
        match operation {
            LLVMAtomicRMWBinOpXchg => Ok(operand),
            LLVMAtomicRMWBinOpAdd => self.binary(LLVMAdd, old, operand),
            LLVMAtomicRMWBinOpSub => self.binary(LLVMSub, old, operand),
            LLVMAtomicRMWBinOpAnd => self.binary(LLVMAnd, old, operand),
            LLVMAtomicRMWBinOpOr => self.binary(LLVMOr, old, operand),
            LLVMAtomicRMWBinOpXor => self.binary(LLVMXor, old, operand),
            LLVMAtomicRMWBinOpFAdd => self.binary(LLVMFAdd, old, operand),
            LLVMAtomicRMWBinOpMin => pick("llvm.smin"),
            LLVMAtomicRMWBinOpMax => pick("llvm.smax"),
            LLVMAtomicRMWBinOpUMin => pick("llvm.umin"),
            LLVMAtomicRMWBinOpUMax => pick("llvm.umax"),
            LLVMAtomicRMWBinOpFMin => pick("llvm.minnum"),
            LLVMAtomicRMWBinOpFMax => pick("llvm.maxnum"),
            _ => panic!("SPIR-V has no {operation:?}"),
        }
    }

    /// The loop is a function of its own, so that the caller's block stays whole.
    fn update_by_exchanges(
        &self,
        operation: AtomicOperation,
        pointer: Value<'m>,
        value: Value<'m>,
        order: Synchronization,
    ) -> Result<Value<'m>> {
        let ty = value.ty();
        let signature = ty.function(&[pointer.ty(), ty], false)?;
        let function = self.module.add_function("update_across_devices", signature, Convention::LLVMCCallConv);
        function.set_linkage(Linkage::LLVMInternalLinkage);
        let [entry, again, done] = [(); 3].map(|()| function.add_block());
        let (build, place, operand) = (Builder::new(self.module, entry), function.parameter(0), function.parameter(1));
        let first = build.atomic_load(ty, place, order.relaxed())?;
        build.jump(again);

        build.move_to(again);
        let old = build.phi(ty)?;
        let new = build.updated(operation, old, operand)?;
        let [seen, succeeded] = build.compare_exchange(place, [old, new], order, LLVMAtomicOrderingMonotonic)?;
        old.add_incoming(first, entry)?;
        old.add_incoming(seen, again)?;
        build.branch(succeeded, done, again)?;

        build.move_to(done);
        build.leave(Some(seen));
        self.call(function.into(), &[pointer, value], &[])
    }

    /// Gives the value that was there, and whether it had the expected bits.
    pub fn compare_exchange(
        &self,
        pointer: Value<'m>,
        [expected, new]: [Value<'m>; 2],
        order: Synchronization,
        on_failure: Ordering,
    ) -> Result<[Value<'m>; 2]> {
        let ty = expected.ty();
        expect_atomic(ty)?;
        let bits = |value: Value<'m>| self.cast(LLVMBitCast, value.expect_type(ty)?, self.module.int(ty.bits()));
        let (place, expected, new) = (address(pointer)?, bits(expected)?, bits(new)?);
        let emit = || {
            let pair = unsafe {
                let (expected, new) = (expected.raw(), new.raw());
                qualify(LLVMBuildAtomicCmpXchg(self.raw, place, expected, new, order.ordering, on_failure, 0), order)
            };
            Ok([self.cast(LLVMBitCast, self.extract(pair, 0)?, ty)?, self.extract(pair, 1)?])
        };
        let reaches_other_devices = order.scope.is_empty() && !self.is_before_sm(FIRST_SM_WITH_SCOPES);
        if self.nvptx_lacks(nvptx::KEEPS_SCOPE_OF_EXCHANGE) && reaches_other_devices {
            let seen = self.between_fences(order.covering(on_failure), || self.system_cas(pointer, expected, new))?;
            Ok([self.cast(LLVMBitCast, seen, ty)?, self.compare(IntPredicate::LLVMIntEQ, seen, expected)?])
        } else if self.nvptx_lacks(nvptx::KEEPS_ORDER_OF_EXCHANGE) {
            self.between_fences(order.covering(on_failure), emit)
        } else {
            emit()
        }
    }

    /// PTX's `atom.sys.cas`, which is relaxed. No pass removes the call, so it serves a volatile exchange too.
    fn system_cas(&self, pointer: Value<'m>, expected: Value<'m>, new: Value<'m>) -> Result<Value<'m>> {
        let (ty, bits) = (expected.ty(), expected.ty().bits());
        ensure!(bits >= 32, "LLVM {LLVM_VERSION} has no atomic of {bits} bits across NVPTX devices; LLVM 22 has");
        let generic = self.cast(LLVMAddrSpaceCast, pointer, self.module.pointer(0))?;
        self.intrinsic("llvm.nvvm.atomic.cas.gen.i.sys", &[ty, generic.ty()], &[generic, expected, new])
    }
}
