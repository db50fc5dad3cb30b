//! A node's fact, from those of its inputs.

use super::compute::compute;
use crate::analysis::values::fact::Fact::{self, *};
use crate::analysis::values::fact::{small_width, wide_width};
use crate::analysis::values::graph::Values;
use crate::analysis::values::ids::{NodeId, Source};
use crate::analysis::values::node::Kind;
use crate::analysis::values::operations::{binary_of, cast_of};
use crate::domain::address::Address;
use crate::domain::int::{Binary, Int, Predicate};
use crate::ir::{Editor, Inst, Type};

/// For a node that has a fact, and is no merge.
pub fn evaluate<'ir>(values: &Values<'ir>, id: NodeId, editor: &Editor<'ir>) -> Fact<'ir> {
    let node = values.node(id);
    match node.kind {
        Kind::Compute(list) => compute(values, id, values.operands_in(list), editor),
        Kind::Load { address, stated } => loaded(values, node.inst(), address, editor).unwrap_or(values.fact(stated)),
        Kind::Lookup { loaded, lookup, indices } => {
            let uses = values.tables.lookups[lookup].indices.iter().map(|(index, _)| index.value().ty().int_width());
            let facts = values.operands_in(indices).sources.iter().zip(uses);
            let ints = facts.map(|(&index, width)| values.fact(index).as_int(width.expect("an index is an integer")));
            values.fact(loaded).meet(&values.tables.entries(lookup, ints, values.module()).into())
        }
        Kind::Recomputed { before, operands } => {
            values.fact(before).meet(&compute(values, id, values.operands_in(operands), editor))
        }
        Kind::Copy { source, stated } => values.fact(source).meet(&values.fact(stated)),
        Kind::Given { before, known } => values.fact(before).meet(&values.fact(known)),
        Kind::Compared { before, predicate, other } => {
            compared(values, node.value.ty(), values.fact(before), predicate, values.fact(other))
        }
        Kind::Implied { before, result, other } => {
            implied(node.inst(), node.ty(), values.fact(before), values.fact(result), values.fact(other))
        }
        Kind::Merge { .. } | Kind::Feed(_) | Kind::DetachedFeed { .. } | Kind::Branch { .. } | Kind::Enter { .. } => {
            unreachable!("the node has no fact of its inputs")
        }
    }
}

/// `None` where the address says nothing of what is loaded.
fn loaded<'ir>(values: &Values<'ir>, load: Inst<'ir>, address: Source, editor: &Editor<'ir>) -> Option<Fact<'ir>> {
    match values.fact(address).once_replaced() {
        Nothing => Some(Nothing),
        Constant(address) => Some(values.after_moving(Fact::of_constant(editor.fold(load, &[address])?))),
        _ => None,
    }
}

/// Whether a condition leaves the fact as it is: there is no value to narrow, or the value may be undef.
fn is_beyond_conditions(fact: &Fact<'_>) -> bool {
    matches!(fact, Nothing | Undef | OrUndef(_) | IntOrUndef(_))
}

/// What is left of `before`, for an integer or a pointer that compares so with `other`.
fn compared<'ir>(
    values: &Values<'ir>,
    ty: Type<'ir>,
    before: Fact<'ir>,
    predicate: Predicate,
    other: Fact<'ir>,
) -> Fact<'ir> {
    if is_beyond_conditions(&before) {
        return before;
    }
    if let Some(width) = small_width(ty) {
        let (Some(before), Some(other)) = (before.as_int(width), other.as_int(width)) else { return Nothing };
        return before.such_that(predicate, &other).into();
    }
    if let Some(width) = wide_width(ty) {
        let (Some(before), Some(other)) = (before.as_wide(width), other.as_wide(width)) else { return Nothing };
        return Fact::of_wide(before.such_that(predicate, &other), ty);
    }
    match predicate {
        _ if matches!(before, Constant(_)) => before,
        _ if matches!(other, Nothing) => Nothing,
        // It takes the other's address, but never becomes the other.
        Predicate::Eq => before.meet(&other.as_address(values.module()).into()),
        Predicate::Ne | Predicate::Ugt if other.is_null() => before.meet(&Fact::non_null()),
        _ => before,
    }
}

/// What is left of `before`, for an operand of an instruction that gives `result`.
fn implied<'ir>(inst: Inst<'ir>, ty: Type<'ir>, before: Fact<'ir>, result: Fact<'ir>, other: Fact<'ir>) -> Fact<'ir> {
    let result_width = inst.ty().int_width().expect("it gives an integer");
    let Some(result) = result.as_int(result_width) else { return Nothing };
    if is_beyond_conditions(&before) || matches!(before, Constant(_)) {
        return before;
    }
    match small_width(ty) {
        Some(width) => before.as_int(width).and_then(|before| implied_int(inst, &before, &result, &other)).into(),
        // The instruction is a `ptrtoint`.
        None => before.meet(&Address::of_int(&result).into()),
    }
}

/// `None` if no value of the operand gives that result.
fn implied_int<'ir>(inst: Inst<'ir>, before: &Int, result: &Int, other: &Fact<'ir>) -> Option<Int> {
    if let Some(cast) = inst.as_cast().and_then(cast_of) {
        return before.such_that_cast(cast, inst.flags(), result);
    }
    let (operation, _) = binary_of(inst).expect("only casts and binary operators are followed back");
    let other = other.as_int(result.width())?;
    let narrowed = before.such_that_binary(operation, &other, result)?;
    let is_unsigned_sum = operation == Binary::Add && inst.flags().no_unsigned_wrap;
    if is_unsigned_sum { narrowed.such_that_unsigned_sum(&other, result) } else { Some(narrowed) }
}
