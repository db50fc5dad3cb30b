//! Moving pointers to another address space, in place.
//!
//! A pointer and its users change one at a time, so the IR is ill-typed until the caller has changed them all.

use super::builder::intrinsic_id;
use crate::domain::int::Sign;
use crate::ir::editor::Editor;
use crate::ir::handles::{Call, Function, Inst, Module, Use, Value};
use crate::ir::layout::Opcode;
use crate::ir::view::PointerMask;
use crate::sys::{FerruleAttribute as Attribute, FerruleIntrinsic as Intrinsic, *};

fn space_of(pointer: Value<'_>) -> u32 {
    pointer.ty().address_space().expect("not a pointer")
}

/// Panics unless the two are pointers, or vectors of them, that differ at most in their space.
fn check_alike<'ir>(pointer: Value<'ir>, other: Value<'ir>) {
    let are_scalars = pointer.ty().is_pointer() && other.ty().is_pointer();
    assert!(are_scalars || pointer.ty() == other.ty().in_space(space_of(pointer)), "the types differ");
}

/// A variable keeps its size when the pointer that holds it is about to move to a space with shorter addresses.
fn widen_for_debugger<'ir>(pointer: Value<'ir>, space: u32, module: Module<'ir>) {
    if pointer.is_used_by_metadata() && !pointer.ty().is_vector() {
        let (new, old) = (module.pointer_width(space), module.pointer_width(space_of(pointer)));
        if new != old {
            unsafe { ferrule_extend_debug_uses(pointer.raw(), new, old) };
        }
    }
}

fn hand_over_variables<'ir>(from: Value<'ir>, to: Value<'ir>, module: Module<'ir>) {
    if from.is_used_by_metadata() && !from.ty().is_vector() {
        widen_for_debugger(from, space_of(to), module);
        unsafe { ferrule_move_debug_uses(from.raw(), to.raw()) };
    }
}

fn call_overload(call: Call<'_>, id: u32) {
    let signature = call.ty().signature(call.arguments().map(|argument| argument.value().ty()));
    unsafe {
        let callee = ferrule_declare_intrinsic(call.module().raw(), id, signature.raw());
        assert!(!callee.is_null(), "the intrinsic has no such overload");
        ferrule_set_callee(call.raw(), callee);
    }
}

impl<'ir> Editor<'ir> {
    /// An `addrspacecast` instruction, even of a constant.
    pub fn insert_space_cast(&mut self, pointer: Value<'ir>, space: u32, before: Inst<'ir>) -> Inst<'ir> {
        assert!(!before.is_pinned_to_top(), "no such instruction can go there");
        self.note_edit_of(before);
        let (raw, ty) = (pointer.live_in(before.function()), pointer.ty().in_space(space));
        let located_as =
            pointer.as_inst().filter(|inst| inst.next() == Some(before) && inst.opcode() != Opcode::Alloca);
        let located_as = located_as.unwrap_or(before);
        Inst(unsafe { Value::from_raw(ferrule_insert_space_cast(raw, ty.raw(), before.raw(), located_as.raw())) })
    }

    /// For an instruction whose result is in the space of its operands. An intrinsic must then be declared again.
    pub fn set_result_space(&mut self, inst: Inst<'ir>, space: u32) {
        use Opcode::*;
        let follows_operands = matches!(
            inst.opcode(),
            GetElementPtr | PHI | Select | BitCast | ExtractElement | InsertElement | ShuffleVector
        );
        let is_intrinsic = inst.opcode() == Call && inst.intrinsic() != Intrinsic::None;
        assert!(follows_operands || is_intrinsic, "its result does not follow its operands");
        let ty = inst.ty().in_space(space);
        self.note_edit_of(inst);
        if inst.ty().is_vector() && inst.is_used_by_metadata() {
            // No debug expression can extend a vector lane by lane.
            unsafe { ferrule_move_debug_uses(inst.raw(), inst.ty().poison().raw()) };
        }
        widen_for_debugger(*inst, space, inst.module());
        unsafe { ferrule_set_type(inst.raw(), ty.raw()) };
    }

    /// Erases an unused flat pointer, and gives the variables that it held its narrow form.
    pub fn erase_in_favour_of(&mut self, flat: Inst<'ir>, narrow: Value<'ir>) {
        check_alike(*flat, narrow);
        narrow.live_in(flat.function());
        hand_over_variables(*flat, narrow, flat.module());
        self.erase(flat);
    }

    /// The pointer may be in another space than the one whose place it takes.
    pub fn set_pointer_operand(&mut self, operand: Use<'ir>, pointer: Value<'ir>) {
        check_alike(operand.value(), pointer);
        operand.check_is_free();
        self.put(operand, pointer);
    }

    /// Makes the other users of a cast's operand use the cast. Debug records stay with the operand.
    pub fn redirect_to_cast(&mut self, cast: Inst<'ir>) {
        let source = cast.as_cast_of(Opcode::AddrSpaceCast).expect("not a cast between spaces").source();
        assert!(!source.is_constant(), "not an argument or an instruction");
        for operand in source.uses() {
            if operand.user != *cast {
                self.put(operand, *cast);
            }
        }
    }

    /// Gives the mask the width that its pointer now calls for.
    pub fn fit_pointer_mask(&mut self, call: PointerMask<'ir>) {
        let (mask, width) = (call.mask(), call.module().index_width(space_of(***call)));
        let fitted = self.build_before(**call).resize(mask, mask.ty().with_int_width(width), Sign::Signed);
        self.put(call.mask_use(), fitted);
        if fitted != mask {
            self.remove_call_attribute(*call, call.mask_use().attribute_slot(), Attribute::Range);
        }
    }

    /// Makes the call name the overload of its intrinsic that fits its present operands and result.
    pub fn redeclare_intrinsic(&mut self, call: Call<'ir>) {
        assert!(call.opcode() == Opcode::Call && call.intrinsic() != Intrinsic::None, "not a call of an intrinsic");
        let old = Function(call.callee_use().value());
        self.note_edit_of(*call);
        // Its variable arguments are no part of its signature.
        if old.is_variadic() && old.arguments().len() == 0 {
            return;
        }
        call_overload(call, unsafe { LLVMGetIntrinsicID(old.raw()) });
    }

    /// Makes the call name another intrinsic, which must fit its present operands and result.
    pub fn change_intrinsic(&mut self, call: Call<'ir>, name: &str) {
        assert!(call.opcode() == Opcode::Call && call.intrinsic() != Intrinsic::None, "not a call of an intrinsic");
        self.note_edit_of(*call);
        call_overload(call, intrinsic_id(name));
    }

    /// Offers the target `narrow` for one of its intrinsic's flat arguments. It declines, changes the call and returns
    /// it, or returns what should replace it.
    pub fn offer_to_intrinsic(&mut self, argument: Use<'ir>, narrow: Value<'ir>) -> Option<Value<'ir>> {
        let call = argument.inst().as_call().expect("not a call of an intrinsic");
        let (flat, function) = (argument.value(), call.function());
        let target = self.target(function);
        assert!(target.flat_arguments(call).any(|taken| taken == argument), "the target does not take the argument");
        check_alike(flat, narrow);
        let narrow = narrow.live_in(function);
        let result =
            unsafe { Value::from_nullable(ferrule_rewrite_intrinsic(target.raw, call.raw(), flat.raw(), narrow)) }?;
        self.note_edit_of(*call);
        Some(result)
    }

    /// Replaces `function` with one whose parameters are in the given spaces, and returns that.
    ///
    /// The caller must erase the uses of the old parameters that changed, and must then pass each call to
    /// [`Self::set_callee`] with arguments that fit.
    pub fn set_parameter_spaces(&mut self, function: Function<'ir>, spaces: &[Option<u32>]) -> Function<'ir> {
        function.expect_body();
        assert!(function.arguments().len() == spaces.len() && !function.is_variadic(), "the parameters differ");
        let types = function.arguments().zip(spaces).map(|(parameter, space)| match *space {
            Some(space) => parameter.ty().in_space(space),
            None => parameter.ty(),
        });
        let all: Vec<_> = (0..spaces.len()).collect();
        let moved = self.move_body(function, function.result_type().signature(types), &all);
        for (old, new) in function.arguments().zip(moved.arguments()) {
            if old.ty() == new.ty() {
                unsafe { LLVMReplaceAllUsesWith(old.raw(), new.raw()) };
            } else {
                hand_over_variables(*old, *new, moved.module());
            }
        }
        moved
    }
}
