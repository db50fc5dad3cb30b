//! Questions to the target.

use crate::ir::editor::Editor;
use crate::ir::handles::{Call, Function, Inst, Type, Use, Value};
use crate::ir::layout::Opcode;
use crate::sys::{FerruleIntrinsic as Intrinsic, *};

/// A function's `TargetTransformInfo`, which no edit invalidates.
#[derive(Clone, Copy)]
pub struct Target<'ir> {
    pub(in crate::ir) raw: *const FerruleTarget,
    run: std::marker::PhantomData<&'ir ()>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RegisterClass {
    General,
    /// Floats are in these too.
    Vector,
}

fn known(space: u32) -> Option<u32> {
    (space != FERRULE_NO_SPACE).then_some(space)
}

impl<'ir> Target<'ir> {
    /// Whether the type fits one of the target's registers.
    pub fn is_legal(self, ty: Type<'ir>) -> bool {
        ty.bits().is_some() && unsafe { ferrule_is_legal_type(self.raw, ty.raw()) }
    }

    /// A target without vector registers is taken to have as many for floats as general ones.
    pub fn register_count(self, class: RegisterClass) -> u32 {
        let count = |is_vector| unsafe { ferrule_register_count(self.raw, is_vector) };
        Some(count(class == RegisterClass::Vector)).filter(|&count| count > 0).unwrap_or_else(|| count(false))
    }

    pub fn flat_space(self) -> Option<u32> {
        known(unsafe { ferrule_flat_space(self.raw) })
    }

    /// The space that the target's conventions give a flat pointer, such as a kernel's argument.
    pub fn assumed_space(self, pointer: Value<'ir>) -> Option<u32> {
        let raw = pointer.live();
        // The hooks take a vector of pointers for one pointer.
        if pointer.ty().is_vector() {
            return None;
        }
        assert!(pointer.ty().is_pointer(), "not a pointer");
        known(unsafe { ferrule_assumed_space(self.raw, raw) })
    }

    /// A pointer, and the space that it is in wherever `condition` is true.
    pub fn predicated_space(self, condition: Value<'ir>) -> Option<(Value<'ir>, u32)> {
        let mut pointer = std::ptr::null_mut();
        let space = known(unsafe { ferrule_predicated_space(self.raw, condition.live(), &mut pointer) })?;
        Some((unsafe { Value::from_nullable(pointer) }?, space))
    }

    pub fn is_noop_cast(self, from: u32, to: u32) -> bool {
        unsafe { ferrule_is_noop_space_cast(self.raw, from, to) }
    }

    pub fn has_volatile_variant(self, access: Inst<'ir>, space: u32) -> bool {
        unsafe { ferrule_has_volatile_variant(self.raw, access.live(), space) }
    }

    /// The arguments of one of its own intrinsics that the target may take in a specific space.
    pub fn flat_arguments(self, call: Call<'ir>) -> impl Iterator<Item = Use<'ir>> + use<'ir> {
        assert!(call.opcode() == Opcode::Call && call.intrinsic() != Intrinsic::None, "not a call of an intrinsic");
        let positions = unsafe { ferrule_flat_operands(self.raw, call.raw()) };
        crate::domain::set_bits(positions.into()).map(move |position| call.use_at(position as usize))
    }
}

impl<'ir> Editor<'ir> {
    pub fn target(&self, function: Function<'ir>) -> Target<'ir> {
        let raw = unsafe { ferrule_target(self.analyses_for(function), function.raw()) };
        Target { raw, run: std::marker::PhantomData }
    }
}
