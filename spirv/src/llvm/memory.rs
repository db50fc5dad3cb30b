//! Instructions that address, access and order memory.

use llvm_sys::LLVMGEPFlagInBounds;
use llvm_sys::LLVMOpcode::LLVMBitCast;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::builder::expect_index;
use super::value::{list, wrap};
use super::{AtomicOperation, Builder, Ordering, Type, UNNAMED, Value};
use crate::error::Result;

#[derive(Clone, Copy, Default)]
pub struct Access {
    /// Without one, that of the type.
    pub alignment: Option<u32>,
    pub volatile: bool,
    pub nontemporal: bool,
}

#[derive(Clone, Copy)]
pub struct Synchronization {
    pub ordering: Ordering,
    pub scope: &'static str,
    /// It means nothing to a fence.
    pub volatile: bool,
}

/// For a variable, an `alloca`, a load or a store.
pub(super) fn align(value: Value<'_>, alignment: u32) -> Result<Value<'_>> {
    ensure!(alignment.is_power_of_two(), "the alignment {alignment} is not a power of two");
    unsafe { LLVMSetAlignment(value.raw(), alignment) };
    Ok(value)
}

fn address(pointer: Value) -> Result<LLVMValueRef> {
    pointer.ty().address_space().map(|_| pointer.raw())
}

fn expect_atomic(ty: Type) -> Result<()> {
    let is_whole_bytes = ty.lanes().is_none() && ty.bits() >= 8 && ty.bits().is_power_of_two();
    ensure!(is_whole_bytes, "{ty} cannot be atomic");
    Ok(())
}

impl<'m> Builder<'m> {
    /// In the prologue.
    pub fn alloca(&self, ty: Type<'m>, alignment: Option<u32>) -> Result<Value<'m>> {
        let natural = self.module.alignment_of(ty)?;
        let place = self.enter_prologue();
        let slot = wrap(unsafe { LLVMBuildAlloca(self.raw, ty.0, UNNAMED) });
        self.resume(place);
        align(slot, alignment.unwrap_or(natural).max(natural))
    }

    pub fn element_address(
        &self,
        ty: Type<'m>,
        base: Value<'m>,
        indices: &[Value<'m>],
        inbounds: bool,
    ) -> Result<Value<'m>> {
        ty.expect_sized()?;
        let mut reached = ty;
        for (position, index) in indices.iter().enumerate() {
            expect_index(*index)?;
            reached = match index.as_unsigned() {
                _ if position == 0 => reached,
                Some(member) if reached.is_struct() && index.ty().bits() == 32 => reached.part(member as u32)?,
                _ => reached.element()?,
            };
        }
        let (base, count, flags) =
            (address(base)?, indices.len() as u32, if inbounds { LLVMGEPFlagInBounds } else { 0 });
        Ok(wrap(unsafe { LLVMBuildGEPWithNoWrapFlags(self.raw, ty.0, base, list(indices), count, UNNAMED, flags) }))
    }

    fn qualify(&self, raw: LLVMValueRef, access: Access) -> Result<Value<'m>> {
        unsafe { LLVMSetVolatile(raw, access.volatile.into()) };
        if access.nontemporal {
            self.module.attach(wrap(raw), "nontemporal", self.module.node(&[self.module.number(1)]));
        }
        access.alignment.map_or(Ok(wrap(raw)), |alignment| align(wrap(raw), alignment))
    }

    pub fn load(&self, ty: Type<'m>, pointer: Value<'m>, access: Access) -> Result<Value<'m>> {
        ty.expect_sized()?;
        self.qualify(unsafe { LLVMBuildLoad2(self.raw, ty.0, address(pointer)?, UNNAMED) }, access)
    }

    pub fn store(&self, value: Value<'m>, pointer: Value<'m>, access: Access) -> Result<Value<'m>> {
        value.ty().expect_sized()?;
        self.qualify(unsafe { LLVMBuildStore(self.raw, value.raw(), address(pointer)?) }, access)
    }

    /// A private copy of a value, by its address.
    pub fn spill(&self, value: Value<'m>) -> Result<Value<'m>> {
        let slot = self.alloca(value.ty(), None)?;
        self.store(value, slot, Access::default()).map(|_| slot)
    }

    pub fn copy(
        &self,
        target: (Value<'m>, Access),
        source: (Value<'m>, Access),
        size: Value<'m>,
        may_overlap: bool,
    ) -> Result<Value<'m>> {
        ensure!(size.ty().is_scalar_int(), "a size has the type {}", size.ty());
        address(target.0).and(address(source.0))?;
        let volatile = self.module.int(1).with_bits((target.1.volatile || source.1.volatile).into())?;
        let name = if may_overlap { "llvm.memmove" } else { "llvm.memcpy" };
        let call =
            self.intrinsic(name, &[target.0.ty(), source.0.ty(), size.ty()], &[target.0, source.0, size, volatile])?;
        for (index, alignment) in [(1, target.1.alignment), (2, source.1.alignment)] {
            let alignment = alignment.unwrap_or(1);
            ensure!(alignment.is_power_of_two(), "the alignment {alignment} is not a power of two");
            unsafe { LLVMSetInstrParamAlignment(call.raw(), index, alignment) };
        }
        Ok(call)
    }

    fn scope(&self, order: Synchronization) -> u32 {
        unsafe { LLVMGetSyncScopeID(self.module.context, order.scope.as_ptr().cast(), order.scope.len()) }
    }

    fn make_atomic(&self, access: Value<'m>, ty: Type<'m>, order: Synchronization) -> Result<Value<'m>> {
        expect_atomic(ty)?;
        unsafe {
            LLVMSetVolatile(access.raw(), order.volatile.into());
            LLVMSetOrdering(access.raw(), order.ordering);
            LLVMSetAtomicSyncScopeID(access.raw(), self.scope(order));
        }
        Ok(access)
    }

    pub fn atomic_load(&self, ty: Type<'m>, pointer: Value<'m>, order: Synchronization) -> Result<Value<'m>> {
        self.make_atomic(self.load(ty, pointer, Access::default())?, ty, order)
    }

    pub fn atomic_store(&self, value: Value<'m>, pointer: Value<'m>, order: Synchronization) -> Result<Value<'m>> {
        self.make_atomic(self.store(value, pointer, Access::default())?, value.ty(), order)
    }

    pub fn atomic_update(
        &self,
        operation: AtomicOperation,
        pointer: Value<'m>,
        value: Value<'m>,
        order: Synchronization,
    ) -> Result<Value<'m>> {
        expect_atomic(value.ty())?;
        let (pointer, scope) = (address(pointer)?, self.scope(order));
        let update =
            unsafe { LLVMBuildAtomicRMWSyncScope(self.raw, operation, pointer, value.raw(), order.ordering, scope) };
        unsafe { LLVMSetVolatile(update, order.volatile.into()) };
        Ok(wrap(update))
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
        let bits = |value: Value<'m>| {
            self.cast(LLVMBitCast, value.expect_type(ty)?, self.module.int(ty.bits())).map(Value::raw)
        };
        let (pointer, expected, new, scope) = (address(pointer)?, bits(expected)?, bits(new)?, self.scope(order));
        let pair = wrap(unsafe {
            LLVMBuildAtomicCmpXchgSyncScope(self.raw, pointer, expected, new, order.ordering, on_failure, scope)
        });
        unsafe { LLVMSetVolatile(pair.raw(), order.volatile.into()) };
        Ok([self.cast(LLVMBitCast, self.extract(pair, 0)?, ty)?, self.extract(pair, 1)?])
    }

    pub fn fence(&self, order: Synchronization) -> Value<'m> {
        wrap(unsafe { LLVMBuildFenceSyncScope(self.raw, order.ordering, self.scope(order), UNNAMED) })
    }
}
