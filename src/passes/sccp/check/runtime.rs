//! The code by which a checked program reports a fact, and remembers that it has computed poison.

use std::ffi::CStr;

use rustc_hash::FxHashSet;

use super::facts::test;
use crate::analysis::values::Fact;
use crate::domain::int::Sign::Unsigned;
use crate::ir::{Builder, Editor, Function, Inst, Module, Opcode, Value};

const CHECK: &CStr = c"ferrule_check";

pub struct Runtime<'a, 'ir> {
    pub editor: &'a mut Editor<'ir>,
    /// Two bytes. The second is set once there has been poison; the first is written where there has been none, which
    /// saves a branch. Their accesses are volatile, since a function's attributes may say that it touches no memory.
    poison_flags: Value<'ir>,
    /// The assertions so far. They are numbered from 1.
    count: i64,
}

impl<'a, 'ir> Runtime<'a, 'ir> {
    /// Any function of the module will do.
    pub fn new(function: Function<'ir>, editor: &'a mut Editor<'ir>) -> Self {
        let poison_flags = *editor.shared_variable(function.module(), function.int_type(16), c"ferrule_check_poison");
        Self { editor, poison_flags, count: 0 }
    }

    pub fn note_poison_if(&mut self, breach: Value<'ir>, before: Inst<'ir>) {
        let function = before.function();
        let build = self.editor.build_before(before);
        let which_byte = build.resize(build.freeze(breach), function.int_type(32), Unsigned);
        let store = build.store(function.int_type(8).int(1), build.add_bytes(self.poison_flags, which_byte));
        build.editor.make_volatile(store);
    }

    pub fn note_poison(&mut self, before: Inst<'ir>) {
        self.note_poison_if(before.function().int_type(1).int(1), before);
    }

    /// Does nothing for a fact that cannot be tested.
    pub fn assert(&mut self, value: Value<'ir>, fact: Fact<'ir>, before: Inst<'ir>) {
        let function = before.function();
        let build = self.editor.build_before(before);
        if let Some(holds) = test(value, fact, function, &build) {
            self.count += 1;
            report(holds, self.count, self.poison_flags, function, build);
        }
    }

    pub fn assert_never_reached(&mut self, before: Inst<'ir>) {
        let function = before.function();
        self.count += 1;
        report(function.int_type(1).int(0), self.count, self.poison_flags, function, self.editor.build_before(before));
    }
}

/// Calls `ferrule_check(holds || has_had_poison, number)`.
fn report<'ir>(
    holds: Value<'ir>,
    number: i64,
    poison_flags: Value<'ir>,
    function: Function<'ir>,
    build: Builder<'_, 'ir>,
) {
    let (byte, int) = (function.int_type(8), function.int_type(32));
    let has_had_poison = build.load(byte, build.add_bytes(poison_flags, int.int(1)));
    let passes = build.binary(Opcode::Or, build.resize(build.freeze(holds), byte, Unsigned), **has_had_poison);
    build.call_external(CHECK, &[build.resize(passes, int, Unsigned), int.int(number)]);
    build.editor.make_volatile(has_had_poison);
}

/// `ferrule_check` and what it calls, which would never end if they were checked themselves.
pub fn reporting_functions(module: Module<'_>) -> FxHashSet<Function<'_>> {
    let mut pending: Vec<_> =
        module.functions().filter(|function| function.name().as_bytes() == CHECK.to_bytes()).collect();
    let mut found = FxHashSet::default();
    while let Some(function) = pending.pop() {
        if found.insert(function) {
            pending.extend(function.instructions().filter_map(|inst| inst.as_call()?.callee()));
        }
    }
    found
}
