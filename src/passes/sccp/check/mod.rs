//! The checking mode: every fact becomes a call of `void ferrule_check(int holds, int number)`, and nothing is
//! improved.
//!
//! A fact does not hold of poison, and a right program may compute some. So the program watches for that, and once it
//! has computed some, every later check passes.

mod facts;
mod poison;
mod runtime;

use rustc_hash::FxHashSet;

use crate::analysis::values::operations::{binary_of, overflow_of};
use crate::analysis::values::{Body, Fact, NodeId, Part, Values, lane_width, small_width};
use crate::ir::{
    Block, Editor, Global, InsertLane, Inst, Intrinsic, IntrinsicView, Opcode, Shuffle, Use, Value, ValueKind, View,
};
use runtime::{Runtime, reporting_functions};

pub fn insert_assertions<'ir>(values: &Values<'ir>, editor: &mut Editor<'ir>) {
    let Some(first) = values.bodies().next() else { return };
    let mut runtime = Runtime::new(first.function, editor);
    let reporting = reporting_functions(values.module());
    for body in values.bodies() {
        // A call in a funclet that does not name its pad is taken to be unreachable.
        let may_call = !has_funclets(values, body) && !reporting.contains(&body.function);
        Checker { values, body, runtime: &mut runtime, may_call }.check_function();
    }
}

struct Checker<'a, 'editor, 'ir> {
    values: &'a Values<'ir>,
    body: &'a Body<'ir>,
    runtime: &'a mut Runtime<'editor, 'ir>,
    /// A function that may not call `ferrule_check` still watches for poison, which it could pass on.
    may_call: bool,
}

impl<'ir> Checker<'_, '_, 'ir> {
    fn check_function(&mut self) {
        let own_instructions: Vec<_> = self.body.function.instructions().collect();
        let with_nodes: FxHashSet<_> =
            self.values.definitions(self.body).map(|id| self.values.node(id).value).collect();
        // Nothing is known of these where they stand, but a condition or a relation may yet rely on their flags.
        let others = self.values.live_blocks(self.body).flat_map(Block::instructions);
        let others = others.filter(|&inst| is_integer_arithmetic(inst) && !with_nodes.contains(&inst));
        let others: Vec<_> = others.filter_map(|inst| Some((inst, place_after(inst)?))).collect();
        self.check_definitions();
        for (inst, after) in others {
            self.watch_flags(inst, true, after);
        }
        for inst in own_instructions {
            self.watch_constants(inst);
        }
        if self.may_call {
            self.check_refined_uses();
            self.check_dead_blocks();
        }
    }

    fn check_definitions(&mut self) {
        let values = self.values;
        // Places are taken first, so that what is inserted after a value stays in order.
        let entry = self.body.function.entry().first_insertion_point();
        let place = |id| values.node(id).value.as_inst().map_or(entry, place_after);
        let places: Vec<_> = values.definitions(self.body).map(|id| (id, place(id))).collect();
        for (id, after) in places {
            self.check_definition(id, after);
        }
    }

    /// `after` is the place after the value, if code may be put there.
    fn check_definition(&mut self, id: NodeId, after: Option<Inst<'ir>>) {
        let (node, fact) = (self.values.node(id), self.values.fact(id));
        let inst = node.value.as_inst();
        if let (Some(inst), Some(after)) = (inst, after) {
            self.watch(id, inst, after);
        }
        if node.part != Part::Whole {
            return;
        }
        let is_chosen =
            matches!(fact, Fact::OrUndef(_)) || (self.is_computed(id) && inst.is_some_and(is_free_to_differ));
        match (fact.constant(node.ty()), after) {
            // Other facts rest on this replacement.
            (Some(constant), _) if is_chosen => self.runtime.editor.replace_with_constant(node.value, constant),
            (_, Some(after)) if self.may_call => self.runtime.assert(node.value, fact, after),
            _ => {}
        }
    }

    fn check_refined_uses(&mut self) {
        for refined in self.body.refined_uses() {
            let user = refined.operand.inst();
            if !user.is_exception_pad() {
                self.runtime.assert(refined.operand.value(), self.values.fact(refined.node), user);
            }
        }
    }

    fn check_dead_blocks(&mut self) {
        for top in self.values.dead_blocks(self.body).filter_map(Block::first_insertion_point) {
            // Some intrinsics must lead to a block that starts with `unreachable`.
            if top.opcode() != Opcode::Unreachable {
                self.runtime.assert_never_reached(top);
            }
        }
    }

    /// Whether the node's fact follows from those of its instruction's operands.
    fn is_computed(&self, id: NodeId) -> bool {
        self.values.operands(id).is_some()
    }

    /// Notes the poison that a node's instruction makes, at a place after it. The instruction then makes none.
    fn watch(&mut self, id: NodeId, inst: Inst<'ir>, after: Inst<'ir>) {
        if self.is_known_poison(id, inst) {
            return self.runtime.note_poison(after);
        }
        self.watch_flags(inst, self.is_computed(id) && (!is_left_to_llvm(inst) || is_integer_arithmetic(inst)), after);
    }

    fn watch_flags(&mut self, inst: Inst<'ir>, relies_on_flags: bool, after: Inst<'ir>) {
        // Dropping the flags drops these promises too, so they are read first.
        let flags = poison::flags_of(inst);
        let may_promise = matches!(inst.opcode(), Opcode::Load | Opcode::Call);
        let promise = if may_promise { Fact::stated(*inst, self.values.module()) } else { Fact::Anything };
        self.runtime.editor.drop_poison_flags(inst);

        let function = self.body.function;
        let build = self.runtime.editor.build_before(after);
        let mut breaches = if relies_on_flags { poison::breaches(inst, flags, &build) } else { Vec::new() };
        if let Some(is_kept) = facts::test(*inst, promise, function, &build) {
            breaches.push(build.binary(Opcode::Xor, is_kept, function.int_type(1).int(1)));
        }
        drop(build);
        for breach in breaches {
            self.runtime.note_poison_if(breach, after);
        }
    }

    /// Whether the analysis has found that the node's instruction gives poison, by other means than its flags.
    fn is_known_poison(&self, id: NodeId, inst: Inst<'ir>) -> bool {
        let is_nothing = self.values.fact(id) == Fact::Nothing;
        match inst.view() {
            View::Load(load) => {
                is_nothing || load.address().as_global().and_then(Global::initial_value).is_some_and(holds_poison)
            }
            // A struct is built up from poison, so a field counts only if it is still unset at the end.
            View::InsertValue(_) => is_nothing && inst.users().any(|user| user.operator() != Some(Opcode::InsertValue)),
            _ => is_nothing && self.is_computed(id) && is_left_to_llvm(inst),
        }
    }

    /// Notes where a poison constant is handed on, other than as the start of a struct or a vector.
    fn watch_constants(&mut self, inst: Inst<'ir>) {
        let start = match inst.view() {
            View::Shuffle(shuffle) => {
                if makes_poison_lanes(shuffle) {
                    self.runtime.note_poison(inst);
                }
                return;
            }
            View::InsertLane(insert) if insert.vector().kind() == ValueKind::PoisonValue => {
                self.fill_lanes(insert);
                Some(insert.vector_use())
            }
            View::InsertValue(insert) => Some(insert.aggregate_use()),
            _ => None,
        };
        for operand in inst.operand_uses() {
            if Some(operand) == start || !holds_poison(operand.value()) {
                continue;
            }
            let before = place_before(operand);
            if !before.is_exception_pad() {
                self.runtime.note_poison(before);
            }
        }
    }

    /// A vector that is built up from poison gets its first lane in all the others, so that its fact holds of each.
    fn fill_lanes(&mut self, insert: InsertLane<'ir>) {
        if let Some(lanes) = insert.ty().lanes().filter(|_| lane_width(insert.ty()).is_some()) {
            let filled = self.runtime.editor.build_before(*insert).splat(insert.inserted(), lanes);
            self.runtime.editor.set_operand(insert.vector_use(), filled);
        }
    }
}

/// For a vector of small integers. No fact is asserted of the lanes of any other.
fn makes_poison_lanes(shuffle: Shuffle<'_>) -> bool {
    let (Some(_), Some(lanes)) = (lane_width(shuffle.ty()), shuffle.first().ty().lanes()) else { return false };
    let source = |pick: u32| if pick < lanes { shuffle.first() } else { shuffle.second() };
    shuffle.picks().any(|pick| pick.is_none_or(|pick| holds_poison(source(pick))))
}

/// Whether it goes from small integers to another, or does so in each lane.
fn is_integer_arithmetic(inst: Inst<'_>) -> bool {
    let source = match inst.view() {
        View::Cast(cast) => cast.source(),
        View::Compare(compare) => compare.left(),
        View::Call(call) if matches!(call.intrinsic_view(), IntrinsicView::Unary(_)) => *inst,
        View::Binary(_) => *inst,
        _ => return false,
    };
    lane_width(source.ty()).and(lane_width(inst.ty())).is_some()
}

/// Whether the instruction may have several right results, so that a constant for it is a choice and not a fact.
fn is_free_to_differ(inst: Inst<'_>) -> bool {
    match inst.view() {
        // LLVM's folder may leave lanes poison.
        _ if inst.ty().is_vector() => true,
        View::Call(call) => {
            let is_arithmetic = binary_of(inst).is_some()
                || overflow_of(call.intrinsic()).is_some()
                || matches!(call.intrinsic_view(), IntrinsicView::Unary(_));
            !is_arithmetic
        }
        View::Select(_) => false,
        View::Freeze(_) => true,
        // LLVM's folder may rely on flags that are not watched.
        _ => is_left_to_llvm(inst),
    }
}

/// Whether LLVM's folder, which says only that the result is poison, decides the instruction. That is so unless it goes
/// from small integers or pointers to another.
fn is_left_to_llvm(inst: Inst<'_>) -> bool {
    let is_small = |value: Value<'_>| value.ty().is_pointer() || small_width(value.ty()).is_some();
    let is_from_small = match inst.view() {
        // The offset or the mask may be wide.
        View::Gep(gep) => is_small(gep.base()),
        View::Call(_) if inst.intrinsic() == Intrinsic::PtrMask => true,
        _ => inst.operands().all(is_small),
    };
    !(is_small(*inst) && is_from_small)
}

/// A struct has a fact for each field, and that of a vector holds of each lane.
fn holds_poison(value: Value<'_>) -> bool {
    let is_poison = |value: Value<'_>| value.kind() == ValueKind::PoisonValue;
    let has_parts = matches!(value.kind(), ValueKind::ConstantStruct | ValueKind::ConstantVector);
    is_poison(value) || (has_parts && value.operands().any(is_poison))
}

fn has_funclets<'ir>(values: &Values<'ir>, body: &Body<'ir>) -> bool {
    let mut instructions = values.live_blocks(body).chain(values.dead_blocks(body)).flat_map(Block::instructions);
    instructions.any(|inst| matches!(inst.opcode(), Opcode::CatchPad | Opcode::CleanupPad))
}

/// Nothing may stand between these calls and their return.
fn ends_function(inst: Inst<'_>) -> bool {
    inst.as_call().is_some_and(|call| call.is_must_tail()) || inst.intrinsic() == Intrinsic::Deoptimize
}

fn place_after(inst: Inst<'_>) -> Option<Inst<'_>> {
    inst.point_after().filter(|_| !ends_function(inst))
}

/// The last place for code that runs before an operand is used.
fn place_before(operand: Use<'_>) -> Inst<'_> {
    let user = operand.inst();
    match user.view() {
        View::Phi(_) => operand.block().terminator(),
        View::Return(_) => user.block().instructions().find(|&inst| ends_function(inst)).unwrap_or(user),
        _ => user,
    }
}
