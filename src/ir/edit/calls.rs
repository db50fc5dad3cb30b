//! Changes to whom a call reaches, and to what it passes.

use crate::ir::editor::Editor;
use crate::ir::handles::{Call, Function, Inst, Type, Value};
use crate::ir::layout::Opcode;
use crate::sys::{FerruleChange as Change, *};

/// What speaks of the functions that a call through a pointer may reach.
const ABOUT_TARGETS: [&str; 3] = ["callees", "callee_type", "prof"];

impl<'ir> Editor<'ir> {
    /// Makes a call through a pointer name its function.
    pub fn make_direct(&mut self, call: Call<'ir>, callee: Function<'ir>) {
        assert!(call.is_indirect(), "not a call through a pointer");
        self.set_callee(call, callee);
        for name in ABOUT_TARGETS {
            unsafe { LLVMSetMetadata(call.raw(), call.metadata_kind(name), std::ptr::null_mut()) };
        }
        // The verifier wants a location on any call that could be inlined.
        unsafe { ferrule_ensure_location(call.raw()) };
    }

    /// Replaces `function` with one that has further parameters, and returns that. The caller must then pass each call
    /// to [`Self::append_arguments`].
    pub fn append_parameters(&mut self, function: Function<'ir>, further: &[Type<'ir>]) -> Function<'ir> {
        let all: Vec<_> = (0..function.arguments().len()).collect();
        self.reshape(function, &all, further, function.result_type())
    }

    /// Replaces a call of a function that has gained parameters with one that also passes `further`.
    pub fn append_arguments(&mut self, call: Call<'ir>, further: &[Value<'ir>]) {
        let all: Vec<_> = (0..call.argument_count()).collect();
        let longer = self.insert_reshaped_call(call, &all, further);
        self.replace(*call, **longer);
    }

    /// Replaces `function` with one that has the parameters at the positions `kept`, then `further` ones, and that type
    /// of result. The other parameters must be unused. The caller must then mend each return with
    /// [`Self::set_returned`], and replace each call with one from [`Self::insert_reshaped_call`].
    pub fn reshape(
        &mut self,
        function: Function<'ir>,
        kept: &[usize],
        further: &[Type<'ir>],
        result: Type<'ir>,
    ) -> Function<'ir> {
        function.expect_body();
        assert!(!function.is_variadic() && kept.is_sorted_by(|a, b| a < b), "the parameters differ");
        assert!(further.iter().all(|ty| ty.is_data()), "not a type of data");
        assert!(result == function.result_type() || result.is_void() || result.is_data(), "not a type of data");
        let old: Vec<_> = kept.iter().map(|&position| function.argument(position)).collect();
        let dropped: Vec<_> = function.arguments().filter(|it| kept.binary_search(&it.position()).is_err()).collect();
        assert!(dropped.iter().all(|parameter| !parameter.is_used()), "the parameter is still in use");
        for &parameter in &dropped {
            self.move_variables(*parameter, parameter.ty().poison());
        }
        let types = old.iter().map(|parameter| parameter.ty()).chain(further.iter().copied());
        let is_only_longer = dropped.is_empty() && result == function.result_type();
        let moved = self.move_body(function, result.signature(types), kept);
        for (old, new) in old.into_iter().zip(moved.arguments()) {
            unsafe { LLVMReplaceAllUsesWith(old.raw(), new.raw()) };
        }
        if !is_only_longer {
            unsafe { ferrule_forbid_debugger_calls(moved.raw()) };
        }
        moved
    }

    /// Inserts ahead of a call of a reshaped function one that fits it. The old call stays.
    pub fn insert_reshaped_call(&mut self, call: Call<'ir>, kept: &[usize], further: &[Value<'ir>]) -> Call<'ir> {
        let caller = call.function();
        assert!(call.opcode() == Opcode::Call && !call.is_must_tail(), "not a plain call");
        let callee = call.callee_use().value().as_function().expect("not a call by name");
        let passed = kept.iter().map(|&position| call.argument(position).value()).chain(further.iter().copied());
        assert!(passed.map(Value::ty).eq(callee.arguments().map(|parameter| parameter.ty())), "the types differ");
        let raw: Vec<_> = further.iter().map(|argument| argument.live_in(caller)).collect();
        self.note_edit_of(*call);
        let made = with_positions(kept, |kept| unsafe {
            ferrule_insert_reshaped_call(call.raw(), callee.raw(), kept, raw.as_ptr(), raw.len())
        });
        Call(Inst(unsafe { Value::from_raw(made) }))
    }

    /// Gives the body to a new function of that type, whose first parameters stand for those at the positions `kept`.
    /// What uses the old parameters still does.
    pub(super) fn move_body(&mut self, function: Function<'ir>, signature: Type<'ir>, kept: &[usize]) -> Function<'ir> {
        // The body is about to leave the function that its analyses are filed under.
        self.note(function, Change::ControlFlow);
        self.analyses_for(function);
        let raw = with_positions(kept, |kept| unsafe { ferrule_move_function(function.raw(), signature.raw(), kept) });
        let moved = unsafe { Function::from_raw(raw) };
        self.parked_functions.push(function);
        self.note(moved, Change::ControlFlow);
        moved
    }
}

fn with_positions(kept: &[usize], call: impl FnOnce(FerruleKept) -> LLVMValueRef) -> LLVMValueRef {
    let positions: Vec<_> = kept.iter().map(|&position| position as u32).collect();
    call(FerruleKept { positions: positions.as_ptr(), count: positions.len() })
}
