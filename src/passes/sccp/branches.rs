//! Removes the edges and blocks that cannot run, and says why.

use super::BRANCH;
use crate::analysis::values::{Body, Fact, Id, Kind, Values, is_case_possible, is_default_possible};
use crate::ir::{Attribute, AttributeSlot, Block, Deferred, Editor, Function, Inst, Intrinsic, Opcode, Value};

fn is_only_unreachable(block: Block<'_>) -> bool {
    block.instructions().next().is_some_and(|first| first.opcode() == Opcode::Unreachable)
}

fn is_emptied(function: Function<'_>) -> bool {
    function.entry().first_insertion_point().is_some_and(|first| match first.opcode() {
        Opcode::Ret => first.operands().all(Value::is_undef_or_poison),
        opcode => opcode == Opcode::Unreachable,
    })
}

fn describe<'ir>(role: &str, value: Value<'ir>, fact: Fact<'ir>) -> Option<String> {
    let name = Some(value.name()).filter(|name| !name.is_empty()).map_or(role.to_owned(), |name| format!("'{name}'"));
    let known = match fact.if_defined() {
        _ if value.is_constant() => return None,
        Fact::Nothing => "undefined, poison, or never computed".to_owned(),
        Fact::Int(int) if int.width() == 1 => int.contains(1).to_string(),
        Fact::Int(int) => int.to_string(),
        Fact::Address(address) if address.is_non_null => format!("not null, and aligned to {}", address.alignment()),
        Fact::Address(address) => format!("aligned to {}", address.alignment()),
        Fact::Constant(constant) if constant.is_zero() => "zero or null".to_owned(),
        Fact::Constant(_) => "a constant".to_owned(),
        _ => return None,
    };
    Some(format!("{name} is {known}"))
}

/// The facts that decide a branch: its comparison's operands', or else its condition's.
fn reason<'ir>(values: &Values<'ir>, branch: Id, terminator: Inst<'ir>) -> String {
    let condition = values.input(branch, 0);
    let compare = values
        .nodes
        .get(condition as usize)
        .filter(|node| node.kind == Kind::Compute && node.value.operator() == Some(Opcode::ICmp));
    let sides = compare.into_iter().flat_map(|node| {
        let roles = ["the left side of its comparison", "the right side of its comparison"].into_iter().enumerate();
        roles.filter_map(|(index, role)| {
            describe(role, node.value.operand(index), values.fact(values.input(condition, index)))
        })
    });
    let sides: Vec<_> = sides.collect();
    let own = || {
        describe("its condition", terminator.operand(0), values.fact(condition))
            .unwrap_or("its condition is a constant".to_owned())
    };
    if sides.is_empty() { own() } else { sides.join(" and ") }
}

/// Says whether an edge goes.
fn remove_edges<'ir>(
    values: &Values<'ir>,
    branch: Id,
    dead_ends: &mut Vec<Block<'ir>>,
    editor: &mut Editor<'ir>,
) -> bool {
    let terminator = values.nodes[branch as usize].value.as_inst().expect("it is a terminator");
    let (block, condition) = (terminator.block(), values.fact(values.input(branch, 0)));
    let is_dead_end = values.outcomes(branch).all(|(_, is_open)| !is_open);
    let keep = (terminator.opcode() == Opcode::Switch && !is_dead_end).then(|| {
        let keeps_default =
            is_default_possible(&condition, terminator) || block.successors().next().is_some_and(is_only_unreachable);
        terminator
            .cases()
            .map(|(case, _)| is_case_possible(&condition, case))
            .chain([keeps_default])
            .collect::<Vec<_>>()
    });
    let constant = condition.constant(terminator.operand(0).ty()).filter(|constant| constant.operator().is_none());
    let has_dead_edge =
        keep.as_ref().map_or(values.outcomes(branch).any(|(_, is_open)| !is_open), |keep| keep.contains(&false));
    if !is_dead_end && !has_dead_edge && (constant.is_none() || terminator.opcode() == Opcode::IndirectBr) {
        return false;
    }
    if !BRANCH.allows() {
        return false;
    }
    editor.remark_passed(c"BranchRemoved", *terminator, || {
        let name = |to: Block<'ir>| Some(to.name()).filter(|name| !name.is_empty()).map(|name| format!(" to '{name}'"));
        let dead: Vec<_> =
            values.outcomes(branch).filter(|(_, is_open)| !is_open).filter_map(|(to, _)| name(to)).collect();
        format!("removed a branch{} that is never taken: {}", dead.join(" and"), reason(values, branch, terminator))
    });
    if is_dead_end {
        editor.defer(Deferred::EndHere(block));
        dead_ends.push(block);
        return true;
    }
    match (constant, keep) {
        (Some(constant), _) => editor.old_set_operand(terminator, 0, constant),
        (_, Some(keep)) => editor.prune_switch(terminator, &keep),
        _ => {}
    }
    editor.defer(Deferred::FoldTerminator(block));
    true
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

/// A function of no bytes has the address of the next one, whose unwind entry a linker may then drop for its own. No
/// pass comes after this one to delete it, so where all that is left leads to `unreachable`, that becomes a return.
fn keep_an_instruction<'ir>(
    values: &Values<'ir>,
    body: &Body<'ir>,
    dead_ends: Vec<Block<'ir>>,
    editor: &mut Editor<'ir>,
) {
    let running =
        || (0..body.blocks.len()).filter(|&index| values.block_runs(body, index)).map(|index| body.blocks[index]);
    // The return is most often in the last block.
    if running().rev().flat_map(Block::instructions).any(takes_bytes) {
        return;
    }
    let written_ends = running().filter(|block| block.terminator().opcode() == Opcode::Unreachable);
    for block in written_ends.chain(dead_ends) {
        editor.defer(Deferred::Return(block));
    }
}

pub fn remove_dead<'ir>(values: &Values<'ir>, body: &Body<'ir>, editor: &mut Editor<'ir>) {
    let (function, mut dead_ends, mut removes_edges) = (body.function, Vec::new(), false);
    if !values.block_runs(body, 0) && !is_emptied(function) && BRANCH.allows() {
        editor.defer(Deferred::Empty(function));
        dead_ends.push(function.entry());
        removes_edges = true;
    }
    for id in body.nodes.clone().filter(|&id| values.nodes[id as usize].kind == Kind::Branch && values.runs(id)) {
        if !values.is_anything(values.input(id, 0)) {
            removes_edges |= remove_edges(values, id, &mut dead_ends, editor);
        }
    }
    if removes_edges {
        keep_an_instruction(values, body, dead_ends, editor);
    }
    if removes_edges || body.has_unreachable_blocks {
        editor.defer(Deferred::DeleteUnreachableBlocks(function));
    }
}
