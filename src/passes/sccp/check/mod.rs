//! The checking mode: every fact becomes a call of `void ferrule_check(int holds, int number)`, and nothing is improved.
//!
//! A fact does not hold of poison, and a right program may compute some. So once it has, every later check passes.

mod facts;
mod poison;

use rustc_hash::FxHashSet;

use super::instructions::results;
use crate::analysis::values::{Body, Fact, Id, Kind, Values, binary_of, overflow_of};
use crate::ir::{Editor, Function, Global, Inst, Intrinsic, Module, Opcode, Value, ValueKind};
use facts::test;

const CHECK: &std::ffi::CStr = c"ferrule_check";

/// Whether the instruction may have several right results, so that a constant for it is a choice and not a fact.
fn is_free_to_differ(inst: Inst<'_>) -> bool {
    use Opcode::*;
    let intrinsic = inst.intrinsic();
    let is_counting = matches!(intrinsic, Intrinsic::Abs | Intrinsic::Ctpop | Intrinsic::Ctlz | Intrinsic::Cttz);
    match inst.opcode() {
        Call => binary_of(inst).is_none() && overflow_of(intrinsic).is_none() && !is_counting,
        Load | Select => false,
        // LLVM's folder may rely on flags that are not watched.
        opcode => opcode == Freeze || is_left_to_llvm(inst),
    }
}

/// Whether LLVM's folder, which says only that the result is poison, decides the instruction.
fn is_left_to_llvm(inst: Inst<'_>) -> bool {
    let is_small =
        |value: Value<'_>| value.ty().is_pointer() || value.ty().int_width().is_some_and(|width| width <= 64);
    !is_small(*inst) || !is_small(inst.operand(0))
}

struct Checker<'a, 'ir> {
    values: &'a Values<'ir>,
    editor: &'a mut Editor<'ir>,
    /// Two bytes. The second is set once there has been poison; the first is written where there has been none.
    poison_flags: Value<'ir>,
    count: i64,
}

impl<'ir> Checker<'_, 'ir> {
    fn note_poison(&mut self, breach: Value<'ir>, before: Inst<'ir>) {
        let (build, function) = (self.editor.build_before(before), before.function());
        let which = build.old_resize(build.freeze(breach), function.int_type(32), false);
        let store = build.old_store(function.int_type(8).int(1), build.add_bytes(self.poison_flags, which));
        // The function's attributes may say that it touches no memory.
        build.editor.old_make_volatile(store);
    }

    fn assert(&mut self, value: Value<'ir>, fact: Fact<'ir>, before: Inst<'ir>) {
        let (build, function) = (self.editor.build_before(before), before.function());
        let Some(holds) = test(value, fact, function, &build) else { return };
        let [byte, int] = [8, 32].map(|width| function.int_type(width));
        let has_had_poison = build.old_load(byte, build.add_bytes(self.poison_flags, int.int(1)));
        let passes = build.binary(Opcode::Or, build.old_resize(build.freeze(holds), byte, false), *has_had_poison);
        self.count += 1;
        build.call_external(CHECK, &[build.old_resize(passes, int, false), int.int(self.count)]);
        build.editor.old_make_volatile(has_had_poison);
    }

    /// Whether the analysis has found that the node's instruction gives poison, by other means than its flags.
    fn is_known_poison(&self, id: Id, inst: Inst<'ir>) -> bool {
        let is_nothing = self.values.fact(id) == Fact::Nothing;
        match inst.opcode() {
            Opcode::Load => {
                is_nothing || inst.operand(0).as_global().and_then(Global::initial_value).is_some_and(holds_poison)
            }
            // A struct is built up from poison, so a field counts only if it is still unset at the end.
            Opcode::InsertValue => {
                is_nothing && inst.uses().iter().any(|site| site.user.operator() != Some(Opcode::InsertValue))
            }
            _ => is_nothing && self.values.nodes[id as usize].kind == Kind::Compute && is_left_to_llvm(inst),
        }
    }

    /// Notes the poison that a node's instruction makes, at a place after it. The instruction then makes none.
    fn watch(&mut self, id: Id, inst: Inst<'ir>, after: Inst<'ir>) {
        let (flags, yes) = (inst.flags(), inst.function().int_type(1).int(1));
        if self.is_known_poison(id, inst) {
            return self.note_poison(yes, after);
        }
        let may_promise = matches!(inst.opcode(), Opcode::Load | Opcode::Call);
        let promise = if may_promise { self.values.stated(*inst) } else { Fact::Anything };
        self.editor.drop_poison_flags(inst);

        let (build, mut breaches) = (self.editor.build_before(after), Vec::new());
        if self.values.nodes[id as usize].kind == Kind::Compute && !is_left_to_llvm(inst) {
            breaches = poison::breaches(inst, flags, &build);
        }
        if let Some(is_kept) = test(*inst, promise, inst.function(), &build) {
            breaches.push(build.binary(Opcode::Xor, is_kept, yes));
        }
        drop(build);
        for breach in breaches {
            self.note_poison(breach, after);
        }
    }

    /// Notes where a poison constant is handed on, other than as the start of a struct or a vector.
    fn watch_constants(&mut self, inst: Inst<'ir>) {
        if inst.opcode() == Opcode::ShuffleVector {
            return;
        }
        let has_start = matches!(inst.opcode(), Opcode::InsertElement | Opcode::InsertValue);
        for (index, operand) in inst.operands().enumerate().skip(has_start.into()) {
            if !holds_poison(operand) {
                continue;
            }
            let before = match inst.opcode() {
                Opcode::PHI => inst.incoming_block(index).terminator(),
                Opcode::Ret => inst.block().instructions().find(|&inst| ends_function(inst)).unwrap_or(inst),
                _ => inst,
            };
            if !before.is_exception_pad() {
                self.note_poison(inst.function().int_type(1).int(1), before);
            }
        }
    }

    fn check_results(&mut self, body: &Body<'ir>, may_call: bool) {
        let values = self.values;
        // Places are taken first, so that what is inserted after a value stays in order.
        let entry = body.function.entry().first_insertion_point();
        let place = |id: Id| values.nodes[id as usize].value.as_inst().map_or(entry, place_after);
        let places: Vec<_> = results(values, body).map(|id| (id, place(id))).collect();
        for (id, after) in places {
            let (node, fact) = (&values.nodes[id as usize], values.fact(id));
            let inst = node.value.as_inst();
            if let (Some(inst), Some(after)) = (inst, after) {
                self.watch(id, inst, after);
            }
            let is_chosen =
                matches!(fact, Fact::OrUndef(_)) || (node.kind == Kind::Compute && inst.is_some_and(is_free_to_differ));
            match (fact.constant(values.type_of(id)), after) {
                _ if node.field.is_some() => {}
                // Other facts rest on this replacement.
                (Some(constant), _) if is_chosen => self.editor.replace_with_constant(node.value, constant),
                (_, Some(after)) if may_call => self.assert(node.value, fact, after),
                _ => {}
            }
        }
    }

    fn check(&mut self, body: &Body<'ir>, may_call: bool) {
        let instructions: Vec<_> = body.function.instructions().collect();
        self.check_results(body, may_call);
        instructions.into_iter().for_each(|inst| self.watch_constants(inst));
        if !may_call {
            return;
        }
        for &(user, index, id) in body.refined_uses.iter().filter(|(user, ..)| !user.is_exception_pad()) {
            self.assert(user.operand(index), self.values.fact(id), user);
        }
        for (index, block) in body.blocks.iter().enumerate() {
            // Some intrinsics must lead to a block that starts with `unreachable`.
            let top = block.first_insertion_point().filter(|top| top.opcode() != Opcode::Unreachable);
            if let Some(top) = top.filter(|_| !self.values.block_runs(body, index)) {
                self.assert(**block, Fact::Nothing, top);
            }
        }
    }
}

/// A struct has a fact for each field.
fn holds_poison(value: Value<'_>) -> bool {
    let is_poison = |value: Value<'_>| value.kind() == ValueKind::PoisonValue;
    is_poison(value) || (value.kind() == ValueKind::ConstantStruct && value.operands().any(is_poison))
}

/// Nothing may stand between these calls and their return.
fn ends_function(inst: Inst<'_>) -> bool {
    inst.as_call().is_some_and(|call| call.is_must_tail()) || inst.intrinsic() == Intrinsic::Deoptimize
}

fn place_after(inst: Inst<'_>) -> Option<Inst<'_>> {
    inst.point_after().filter(|_| !ends_function(inst))
}

/// `ferrule_check` and what it calls, which would never end if they were checked themselves.
fn reporting_functions(module: Module<'_>) -> FxHashSet<Function<'_>> {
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

pub fn insert_assertions<'ir>(values: &Values<'ir>, editor: &mut Editor<'ir>) {
    let Some(first) = values.bodies.first().map(|body| body.function) else { return };
    let poison_flags = *editor.shared_variable(first.module(), first.int_type(16), c"ferrule_check_poison");
    let (mut checker, reporting) =
        (Checker { values, editor, poison_flags, count: 0 }, reporting_functions(first.module()));
    for body in &values.bodies {
        // A call in a funclet that does not name its pad is taken to be unreachable.
        let has_funclets = body
            .blocks
            .iter()
            .flat_map(|block| block.instructions())
            .any(|inst| matches!(inst.opcode(), Opcode::CatchPad | Opcode::CleanupPad));
        checker.check(body, !has_funclets && !reporting.contains(&body.function));
    }
}
