//! Questions to the target.

use std::marker::PhantomData;

use super::{Call, Editor, Function, Inst, Intrinsic, Opcode, Type, Value};
use crate::sys::*;

/// A function's `TargetTransformInfo`, which no edit invalidates.
#[derive(Clone, Copy)]
pub struct Target<'ir>(*const FerruleTarget, PhantomData<&'ir ()>);

fn known(space: u32) -> Option<u32> {
    (space != FERRULE_NO_SPACE).then_some(space)
}

impl<'ir> Target<'ir> {
    /// Whether the type fits one of the target's registers.
    pub fn is_legal(self, ty: Type<'ir>) -> bool {
        ty.bits().is_some() && unsafe { ferrule_is_legal_type(self.0, ty.raw()) }
    }

    pub fn flat_space(self) -> Option<u32> {
        known(unsafe { ferrule_flat_space(self.0) })
    }

    /// The space that the target's conventions give a flat pointer, such as a kernel's argument.
    pub fn assumed_space(self, pointer: Value<'ir>) -> Option<u32> {
        // The hooks take a vector of pointers for one pointer.
        if pointer.ty().is_vector() { None } else { known(unsafe { ferrule_assumed_space(self.0, pointer.raw()) }) }
    }

    /// A pointer, and the space that it is in wherever `condition` is true.
    pub fn predicated_space(self, condition: Value<'ir>) -> Option<(Value<'ir>, u32)> {
        let mut pointer = std::ptr::null_mut();
        let space = known(unsafe { ferrule_predicated_space(self.0, condition.raw(), &mut pointer) })?;
        Some((unsafe { Value::from_nullable(pointer) }?, space))
    }

    pub fn is_noop_cast(self, from: u32, to: u32) -> bool {
        unsafe { ferrule_is_noop_space_cast(self.0, from, to) }
    }

    pub fn has_volatile_variant(self, access: Inst<'ir>, space: u32) -> bool {
        unsafe { ferrule_has_volatile_variant(self.0, access.raw(), space) }
    }

    /// The operands of one of its own intrinsics that the target may take in a specific space.
    #[deprecated]
    pub fn flat_operands(self, call: Call<'ir>) -> impl Iterator<Item = usize> + use<> {
        assert!(call.opcode() == Opcode::Call && call.intrinsic() != Intrinsic::None);
        let bits = unsafe { ferrule_flat_operands(self.0, call.raw()) };
        (0..(u64::BITS - bits.leading_zeros()) as usize).filter(move |index| bits >> index & 1 != 0)
    }
}

impl<'ir> Editor<'ir> {
    pub fn target(&self, function: Function<'ir>) -> Target<'ir> {
        Target(unsafe { ferrule_target(self.analyses_for(function), function.raw()) }, PhantomData)
    }

    /// Offers the target `narrow` for one of [`Target::flat_operands`]. It declines, changes the call and returns it,
    /// or returns what should replace it.
    #[deprecated]
    pub fn old_offer_to_intrinsic(&mut self, call: Call<'ir>, index: usize, narrow: Value<'ir>) -> Option<Value<'ir>> {
        let target = self.target(call.function());
        assert!(target.flat_operands(call).any(|flat| flat == index) && narrow.ty().address_space().is_some());
        let flat = call.operand(index);
        let result =
            unsafe { Value::from_nullable(ferrule_rewrite_intrinsic(target.0, call.raw(), flat.raw(), narrow.raw())) };
        result.inspect(|_| self.note_edit_of(*call))
    }
}
