//! Reads the instructions that put a pointer into a vector or an aggregate, or take one out.

use super::builder::Builder;
use crate::ir::{ExtractValue, InsertLane, InsertValue, Inst};
use crate::passes::infer_as::memory::model::Nodes;

pub fn extract_value<'ir>(builder: &mut Builder<'_, 'ir>, extract: ExtractValue<'ir>) {
    let whole = builder.operand(extract.aggregate_use());
    if whole.len() == 0 {
        return builder.give_up_on_result(*extract);
    }
    let part = builder.leaves.part(extract.aggregate().ty(), extract.path());
    let result = builder.nodes(**extract);
    builder.connect(whole.slice(part.positions()), result, *extract);
}

pub fn insert_value<'ir>(builder: &mut Builder<'_, 'ir>, insert: InsertValue<'ir>) {
    let result = builder.nodes(**insert);
    if result.len() == 0 {
        return builder.give_up_on(*insert);
    }
    let part = result.slice(builder.leaves.part(insert.ty(), insert.path()).positions());
    builder.pass_on(insert.inserted_use(), part);
    let before = builder.operand(insert.aggregate_use());
    keep_the_rest(builder, before, result, part);
}

pub fn extract_lane<'ir>(builder: &mut Builder<'_, 'ir>, extract: Inst<'ir>) {
    let vector = builder.operand(extract.base_uses().next().expect("it has a vector"));
    let Some(lane) = chosen_lane(extract, vector) else { return builder.give_up_on(extract) };
    let result = builder.nodes(*extract);
    builder.connect(lane, result, extract);
}

pub fn insert_lane<'ir>(builder: &mut Builder<'_, 'ir>, insert: InsertLane<'ir>) {
    let result = builder.nodes(**insert);
    let Some(lane) = chosen_lane(*insert, result) else { return builder.give_up_on(*insert) };
    builder.pass_on(insert.inserted_use(), lane);
    let before = builder.operand(insert.vector_use());
    keep_the_rest(builder, before, result, lane);
}

/// `None` unless the lane is a constant, and has a node.
fn chosen_lane(inst: Inst<'_>, vector: Nodes) -> Option<Nodes> {
    let lane = usize::try_from(inst.lane_index()?.as_unsigned()?).ok()?;
    (lane < vector.len()).then(|| vector.slice(lane..lane + 1))
}

fn keep_the_rest(builder: &mut Builder<'_, '_>, before: Nodes, after: Nodes, replaced: Nodes) {
    let pairs = before.iter().zip(after.iter());
    builder.model.edges.extend(pairs.filter(|&(_, target)| !replaced.contains(target)));
}
