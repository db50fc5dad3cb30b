//! Instructions that address and access memory.

use llvm_sys::LLVMGEPFlagInBounds;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::builder::{Builder, expect_index};
use super::strings::UNNAMED;
use super::types::Type;
use super::value::{Value, align, list, wrap};
use super::version::LIFETIME_MARKERS_TAKE_A_SIZE;
use crate::error::Result;

#[derive(Clone, Copy, Default)]
pub struct Access {
    /// Without one, that of the type.
    pub alignment: Option<u32>,
    pub volatile: bool,
    pub nontemporal: bool,
}

#[derive(Clone, Copy)]
pub enum Lifetime {
    Start,
    End,
}

pub(super) fn address(pointer: Value) -> Result<LLVMValueRef> {
    pointer.ty().address_space().map(|_| pointer.raw())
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

    /// Here, and not in the prologue. The count has no sign.
    pub fn alloca_array(&self, ty: Type<'m>, count: Value<'m>, alignment: Option<u32>) -> Result<Value<'m>> {
        let natural = self.module.alignment_of(ty)?;
        let slot = wrap(unsafe { LLVMBuildArrayAlloca(self.raw, ty.0, expect_index(count)?, UNNAMED) });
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

    /// Starts the life of the whole of an `alloca`, or ends it.
    pub fn mark_lifetime(&self, marker: Lifetime, slot: Value<'m>) -> Result<Value<'m>> {
        let name = match marker {
            Lifetime::Start => "llvm.lifetime.start",
            Lifetime::End => "llvm.lifetime.end",
        };
        if LIFETIME_MARKERS_TAKE_A_SIZE {
            let bytes = self.module.size_of(slot.allocated_type().expect("it is an alloca"))?;
            return self.intrinsic(name, &[slot.ty()], &[self.module.int(64).with_bits(bytes)?, slot]);
        }
        self.intrinsic(name, &[slot.ty()], &[slot])
    }
}
