//! Removes the edges and blocks that cannot run.
//!
//! Folding a terminator frees instructions, so that is deferred. Here a terminator is only made ready to fold.

use super::counters::BRANCH;
use super::explain;
use crate::analysis::values::operations::{is_case_possible, is_default_possible};
use crate::analysis::values::{Body, Decision, Fact, Values};
use crate::ir::{Attribute, AttributeSlot, Block, Deferred, Editor, Function, Inst, Intrinsic, Opcode, Switch, Value};

/// Says whether a function that runs loses edges.
pub fn remove_dead<'ir>(values: &Values<'ir>, body: &Body<'ir>, editor: &mut Editor<'ir>) -> bool {
    let function = body.function;
    // The blocks that will now end in `unreachable`.
    let mut dead_ends = Vec::new();
    let mut removes_edges = false;
    if !values.is_called(body) {
        if !is_emptied(function) && !is_left_to_globaldce(body) && BRANCH.allows() {
            editor.defer(Deferred::Empty(function));
            // As in `keep_an_instruction`.
            editor.defer(Deferred::Return(function.entry()));
        }
        return false;
    }
    for decision in values.decisions(body) {
        let Some(removal) = plan(values, &decision) else { continue };
        if !BRANCH.allows() {
            continue;
        }
        editor.remark_passed(c"BranchRemoved", *decision.terminator(), || explain::removed_branch(values, &decision));
        apply(removal, &decision, editor);
        if let Removal::AllEdges = removal {
            dead_ends.push(decision.terminator().block());
        }
        removes_edges = true;
    }
    if removes_edges {
        keep_an_instruction(values, body, dead_ends, editor);
    }
    if removes_edges || body.has_unreachable_blocks {
        editor.defer(Deferred::DeleteUnreachableBlocks(function));
    }
    removes_edges
}

/// How a terminator loses edges.
#[derive(Clone, Copy)]
enum Removal<'ir> {
    /// To get here is undefined behaviour.
    AllEdges,
    /// It folds once this is its condition.
    ByConstant(Value<'ir>),
    /// The switch loses its impossible cases, and perhaps its default.
    Cases { switch: Switch<'ir>, keeps_default: bool },
    /// It is left to LLVM's folder as it is.
    ByFolding,
}

fn plan<'ir>(values: &Values<'ir>, decision: &Decision<'ir>) -> Option<Removal<'ir>> {
    if values.is_dead_end(decision) {
        return Some(Removal::AllEdges);
    }
    let terminator = decision.terminator();
    let has_untaken_edge = values.untaken_successors(decision).next().is_some();
    // A constant expression would not fold.
    let constant = decision.condition.constant(decision.operand.value().ty());
    if let Some(constant) = constant.filter(|constant| constant.operator().is_none()) {
        // A constant address need not be a block's, and then decides nothing.
        let decides = has_untaken_edge || terminator.opcode() != Opcode::IndirectBr;
        return decides.then_some(Removal::ByConstant(constant));
    }
    match terminator.as_switch() {
        Some(switch) => plan_switch(switch, &decision.condition),
        None => has_untaken_edge.then_some(Removal::ByFolding),
    }
}

/// A case may go though its edge stays, for another case that shares it.
fn plan_switch<'ir>(switch: Switch<'ir>, condition: &Fact<'ir>) -> Option<Removal<'ir>> {
    // A removed default leads to `unreachable`, so one that already does is left.
    let keeps_default = is_default_possible(condition, switch) || is_only_unreachable(switch.default());
    let keeps_all = keeps_default && switch.cases().all(|(case, _)| is_case_possible(condition, case));
    (!keeps_all).then_some(Removal::Cases { switch, keeps_default })
}

fn apply<'ir>(removal: Removal<'ir>, decision: &Decision<'ir>, editor: &mut Editor<'ir>) {
    let block = decision.terminator().block();
    match removal {
        Removal::AllEdges => return editor.defer(Deferred::EndHere(block)),
        Removal::ByConstant(constant) => editor.set_operand(decision.operand, constant),
        Removal::Cases { switch, keeps_default } => {
            if !keeps_default {
                editor.remove_default(switch);
            }
            editor.retain_cases(switch, |case| is_case_possible(&decision.condition, case));
        }
        Removal::ByFolding => {}
    }
    editor.defer(Deferred::FoldTerminator(block));
}

fn is_only_unreachable(block: Block<'_>) -> bool {
    block.instructions().next().is_some_and(|first| first.opcode() == Opcode::Unreachable)
}

/// No chain of calls reaches it, so LLVM's own pass deletes it whole. Freeing a long one here would cost more than all
/// else that is done in a module of mostly such functions.
fn is_left_to_globaldce(body: &Body<'_>) -> bool {
    const MOST_INSTRUCTIONS: usize = 64;
    !body.is_reached && body.function.instructions().nth(MOST_INSTRUCTIONS).is_some()
}

/// Whether the function is already as emptying would leave it.
fn is_emptied(function: Function<'_>) -> bool {
    let mut instructions = function.instructions();
    let is_bare_end = instructions.next().is_some_and(|first| match first.opcode() {
        Opcode::Ret => first.operands().all(Value::is_undef_or_poison),
        opcode => opcode == Opcode::Unreachable,
    });
    is_bare_end && instructions.next().is_none()
}

/// A function of no bytes has the address of the next one, whose unwind entry a linker may then drop for its own. No
/// pass comes after this one to delete it, so where all that is left leads to `unreachable`, that becomes a return.
fn keep_an_instruction<'ir>(
    values: &Values<'ir>,
    body: &Body<'ir>,
    dead_ends: Vec<Block<'ir>>,
    editor: &mut Editor<'ir>,
) {
    // The return is most often in the last block.
    if values.live_blocks(body).rev().flat_map(Block::instructions).any(takes_bytes) {
        return;
    }
    let written_ends = values.live_blocks(body).filter(|block| block.terminator().opcode() == Opcode::Unreachable);
    for block in written_ends.chain(dead_ends) {
        editor.defer(Deferred::Return(block));
    }
}

/// Whether the code generator certainly emits something for it.
fn takes_bytes(inst: Inst<'_>) -> bool {
    let Some(call) = inst.as_call() else { return inst.opcode() == Opcode::Ret || inst.is_exception_pad() };
    match inst.intrinsic() {
        Intrinsic::None => call.assembly().is_none() && inst.has_side_effects(),
        // Some of those that end the function must be followed by `unreachable`.
        _ => inst.is_terminator() || call.has_attribute(AttributeSlot::Function, Attribute::NoReturn),
    }
}
