//! Removes the edges and blocks that cannot run, and says why.

use super::BRANCH;
use crate::analysis::values::{Body, Fact, Id, Kind, Values, is_case_possible, is_default_possible};
use crate::ir::{Deferred, Editor, Inst, Opcode, Value};

fn is_only_unreachable(block: crate::ir::Block<'_>) -> bool {
    block.instructions().next().is_some_and(|first| first.opcode() == Opcode::Unreachable)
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
fn remove_edges<'ir>(values: &Values<'ir>, branch: Id, editor: &mut Editor<'ir>) -> bool {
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
        let name = |to: crate::ir::Block<'ir>| {
            Some(to.name()).filter(|name| !name.is_empty()).map(|name| format!(" to '{name}'"))
        };
        let dead: Vec<_> =
            values.outcomes(branch).filter(|(_, is_open)| !is_open).filter_map(|(to, _)| name(to)).collect();
        format!("removed a branch{} that is never taken: {}", dead.join(" and"), reason(values, branch, terminator))
    });
    if is_dead_end {
        editor.defer(Deferred::EndHere(block));
        return true;
    }
    match (constant, keep) {
        (Some(constant), _) => editor.set_operand(terminator, 0, constant),
        (_, Some(keep)) => editor.prune_switch(terminator, &keep),
        _ => {}
    }
    editor.defer(Deferred::FoldTerminator(block));
    true
}

pub fn remove_dead<'ir>(values: &Values<'ir>, body: &Body<'ir>, editor: &mut Editor<'ir>) {
    let mut leaves_blocks = body.has_unreachable_blocks;
    if !values.block_runs(body, 0) && !is_only_unreachable(body.function.entry()) && BRANCH.allows() {
        editor.defer(Deferred::Empty(body.function));
        leaves_blocks = true;
    }
    for id in body.nodes.clone().filter(|&id| values.nodes[id as usize].kind == Kind::Branch && values.runs(id)) {
        if !values.is_anything(values.input(id, 0)) {
            leaves_blocks |= remove_edges(values, id, editor);
        }
    }
    if leaves_blocks {
        editor.defer(Deferred::DeleteUnreachableBlocks(body.function));
    }
}
