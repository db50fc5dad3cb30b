//! Changes to whom a call reaches, and to what it passes.

use crate::ir::editor::Editor;
use crate::ir::handles::{Call, Function, Type, Value};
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
        function.expect_body();
        assert!(!function.is_variadic(), "the parameters differ");
        assert!(further.iter().all(|ty| ty.is_data()), "not a type of data");
        let types = function.arguments().map(|parameter| parameter.ty()).chain(further.iter().copied());
        let moved = self.move_body(function, function.result_type().signature(types));
        for (old, new) in function.arguments().zip(moved.arguments()) {
            unsafe { LLVMReplaceAllUsesWith(old.raw(), new.raw()) };
        }
        moved
    }

    /// Replaces a call of a function that has gained parameters with one that also passes `further`.
    pub fn append_arguments(&mut self, call: Call<'ir>, further: &[Value<'ir>]) {
        let caller = call.function();
        assert!(call.opcode() == Opcode::Call && !call.is_must_tail(), "not a plain call");
        let callee = call.callee_use().value().as_function().expect("not a call by name");
        let passed = call.arguments().map(|argument| argument.value()).chain(further.iter().copied());
        let fits = passed.map(Value::ty).eq(callee.arguments().map(|parameter| parameter.ty()));
        assert!(fits && callee.result_type() == call.ty(), "the types differ");
        let raw: Vec<_> = further.iter().map(|argument| argument.live_in(caller)).collect();
        let longer = unsafe { ferrule_insert_longer_call(call.raw(), callee.raw(), raw.as_ptr(), raw.len()) };
        self.replace(*call, unsafe { Value::from_raw(longer) });
    }

    /// Gives the body to a new function of that type. What uses the old parameters still does.
    pub(super) fn move_body(&mut self, function: Function<'ir>, signature: Type<'ir>) -> Function<'ir> {
        // The body is about to leave the function that its analyses are filed under.
        self.note(function, Change::ControlFlow);
        self.analyses_for(function);
        let moved = unsafe { Function::from_raw(ferrule_move_function(function.raw(), signature.raw())) };
        self.parked_functions.push(function);
        self.note(moved, Change::ControlFlow);
        moved
    }
}
