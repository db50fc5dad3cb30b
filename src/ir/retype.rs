//! Moving pointers to another address space, in place.
//!
//! A pointer and its users change one at a time, so the IR is ill-typed until the caller has changed them all.

use super::{Attribute, AttributeSlot, Call, Change, Editor, Function, Inst, Intrinsic, Module, Opcode, Value};
use crate::sys::*;

/// A variable keeps its size when the pointer that holds it is about to move to a space with shorter addresses.
fn widen_for_debugger<'ir>(pointer: Value<'ir>, space: u32, module: Module<'ir>) {
    if pointer.is_used_by_metadata() && !pointer.ty().is_vector() {
        let [new, old] =
            [space, pointer.ty().address_space().expect("not a pointer")].map(|space| module.pointer_width(space));
        if new != old {
            unsafe { ferrule_extend_debug_uses(pointer.raw(), new, old) };
        }
    }
}

fn hand_over_variables<'ir>(from: Value<'ir>, to: Value<'ir>, module: Module<'ir>) {
    if from.is_used_by_metadata() && !from.ty().is_vector() {
        widen_for_debugger(from, to.ty().address_space().expect("not a pointer"), module);
        unsafe { ferrule_move_debug_uses(from.raw(), to.raw()) };
    }
}

impl<'ir> Editor<'ir> {
    /// An `addrspacecast` instruction, even of a constant.
    pub fn insert_space_cast(&mut self, pointer: Value<'ir>, space: u32, before: Inst<'ir>) -> Inst<'ir> {
        assert!(before.opcode() != Opcode::PHI && !before.is_exception_pad());
        self.note_edit_of(before);
        let located_as =
            pointer.as_inst().filter(|inst| inst.next() == Some(before) && inst.opcode() != Opcode::Alloca);
        let (ty, located_as) = (pointer.ty().in_space(space), located_as.unwrap_or(before));
        Inst(unsafe {
            Value::from_raw(ferrule_insert_space_cast(pointer.raw(), ty.raw(), before.raw(), located_as.raw()))
        })
    }

    pub fn set_result_space(&mut self, inst: Inst<'ir>, space: u32) {
        self.note_edit_of(inst);
        if inst.ty().is_vector() && inst.is_used_by_metadata() {
            // No debug expression can extend a vector lane by lane.
            unsafe { ferrule_move_debug_uses(inst.raw(), inst.ty().poison().raw()) };
        }
        widen_for_debugger(*inst, space, inst.module());
        unsafe { ferrule_set_type(inst.raw(), inst.ty().in_space(space).raw()) };
    }

    /// Erases an unused flat pointer, and gives the variables that it held its narrow form.
    pub fn erase_in_favour_of(&mut self, flat: Inst<'ir>, narrow: Value<'ir>) {
        hand_over_variables(*flat, narrow, flat.module());
        self.erase(flat);
    }

    #[deprecated]
    pub fn old_set_pointer_operand(&mut self, inst: Inst<'ir>, index: usize, pointer: Value<'ir>) {
        assert!(inst.operand(index).ty().address_space().is_some() && pointer.ty().address_space().is_some());
        self.note_edit_of(inst);
        unsafe { LLVMSetOperand(inst.raw(), index as u32, pointer.raw()) };
    }

    /// Makes the other users of a cast's operand use the cast. Debug records stay with the operand.
    pub fn redirect_to_cast(&mut self, cast: Inst<'ir>) {
        assert_eq!(cast.opcode(), Opcode::AddrSpaceCast);
        for site in cast.operand(0).uses().into_iter().filter(|site| site.user != *cast) {
            self.old_set_pointer_operand(site.user.as_inst().expect("not a constant"), site.index, *cast);
        }
    }

    /// Gives the mask of an `llvm.ptrmask` the width that its pointer now calls for.
    #[deprecated]
    pub fn old_fit_pointer_mask(&mut self, call: Call<'ir>) {
        assert_eq!(call.intrinsic(), Intrinsic::PtrMask);
        let width = call.module().index_width(call.ty().address_space().expect("it gives a pointer"));
        let mask = call.operand(1);
        let fitted = self.build_before(*call).old_resize(mask, mask.ty().with_int_width(width), true);
        unsafe { LLVMSetOperand(call.raw(), 1, fitted.raw()) };
        if fitted != mask {
            self.remove_call_attribute(call, AttributeSlot::Parameter(1), Attribute::Range);
        }
    }

    /// Makes the call name the overload of its intrinsic that fits its present operands and result.
    pub fn redeclare_intrinsic(&mut self, call: Call<'ir>) {
        assert!(call.opcode() == Opcode::Call && call.intrinsic() != Intrinsic::None);
        self.note_edit_of(*call);
        assert!(unsafe { ferrule_redeclare_intrinsic(call.raw()) }, "the intrinsic has no such overload");
    }

    /// Replaces `function` with one whose parameters are in the given spaces, and returns that.
    ///
    /// The caller must erase the uses of the old parameters that changed, and must then pass each call to
    /// [`Self::set_callee`] with arguments that fit.
    pub fn set_parameter_spaces(&mut self, function: Function<'ir>, spaces: &[Option<u32>]) -> Function<'ir> {
        assert!(function.arguments().len() == spaces.len() && !function.is_variadic());
        let mut types: Vec<_> = (function.arguments().zip(spaces))
            .map(|(parameter, space)| space.map_or(parameter.ty(), |space| parameter.ty().in_space(space)).raw())
            .collect();
        // The body is about to leave the function that its analyses are filed under.
        self.note(function, Change::ControlFlow);
        self.analyses_for(function);
        let moved = unsafe {
            let signature = LLVMFunctionType(function.result_type().raw(), types.as_mut_ptr(), types.len() as u32, 0);
            Function::from_raw(ferrule_move_function(function.raw(), signature))
        };
        for (old, new) in function.arguments().zip(moved.arguments()) {
            if old.ty() == new.ty() {
                unsafe { LLVMReplaceAllUsesWith(old.raw(), new.raw()) };
            } else {
                hand_over_variables(*old, *new, moved.module());
            }
        }
        self.parked_functions.push(function);
        self.note(moved, Change::ControlFlow);
        moved
    }
}
