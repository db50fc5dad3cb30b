//! Puts in constants, raises alignments, and has the instructions that are left strengthened.

use super::counters::{CONSTANT, FLAGS};
use super::strengthen::strengthen;
use crate::analysis::values::back_ends::may_state_alignment;
use crate::analysis::values::{Body, Fact, NodeId, Part, Values};
use crate::ir::{Editor, Inst, Value};

pub fn improve<'ir>(values: &Values<'ir>, body: &Body<'ir>, editor: &mut Editor<'ir>) {
    // These two name instructions that the third may erase.
    put_in_tested_constants(values, body, editor);
    raise_alignments(values, body, editor);
    for id in values.definitions(body) {
        improve_value(values, id, editor);
    }
}

/// An integer may be a constant only where a condition holds, as `x` is after `x == 3`.
fn put_in_tested_constants<'ir>(values: &Values<'ir>, body: &Body<'ir>, editor: &mut Editor<'ir>) {
    for refined in body.refined_uses() {
        if let Fact::Int(int) = values.fact(refined.node)
            && let Some(number) = int.as_constant()
            && CONSTANT.allows()
        {
            editor.set_operand(refined.operand, refined.operand.value().ty().int(number as i64));
        }
    }
}

fn raise_alignments<'ir>(values: &Values<'ir>, body: &Body<'ir>, editor: &mut Editor<'ir>) {
    for known in body.accesses() {
        if let Fact::Address(address) = values.fact(known.address)
            && address.alignment() > known.access.alignment()
            && may_state_alignment(known.access.address().ty(), values.arch())
            && FLAGS.allows()
        {
            editor.set_alignment(known.access, address.alignment());
        }
    }
}

fn improve_value<'ir>(values: &Values<'ir>, id: NodeId, editor: &mut Editor<'ir>) {
    let node = values.node(id);
    let inst = node.value.as_inst();
    // An instruction may have several nodes, and an earlier one may have done away with it.
    if inst.is_some_and(Inst::is_erased) {
        return;
    }
    if let Some(constant) = replacement(values, id) {
        if CONSTANT.allows() {
            editor.replace_with_constant(node.value, constant);
            if let Some(inst) = inst
                && inst.is_trivially_dead()
            {
                editor.erase(inst);
            }
        }
    } else if let (Some(inst), Some(operands), Part::Whole) = (inst, values.operands(id), node.part) {
        strengthen(inst, operands, editor);
    }
}

/// The constant for a whole value, given its only node or its first field's.
fn replacement<'ir>(values: &Values<'ir>, id: NodeId) -> Option<Value<'ir>> {
    if values.is_anything(id) {
        return None;
    }
    let node = values.node(id);
    let ty = node.value.ty();
    match node.part {
        Part::Whole => values.fact(id).replacement(ty),
        Part::Field(0) => {
            let fields = Part::all(ty).zip(ty.contained()).map(|(part, ty)| values.fact(part.node(id)).replacement(ty));
            Some(ty.constant_struct(&fields.collect::<Option<Vec<_>>>()?))
        }
        Part::Field(_) => None,
    }
}
