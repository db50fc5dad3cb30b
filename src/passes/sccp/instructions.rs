//! Puts in constants, and writes the other facts onto instructions.

use super::{CONSTANT, FLAGS, SIMPLIFY};
use crate::analysis::values::back_ends::may_state_alignment;
use crate::analysis::values::{Body, Fact, Id, Kind, Values, binary_of};
use crate::domain::int::Sign::{Signed, Unsigned};
use crate::domain::int::{Binary, Flags, Int};
use crate::ir::{Editor, Inst, Opcode, Value};

/// The nodes that are the facts of the function's arguments and instructions, where those run.
pub fn results<'ir>(values: &Values<'ir>, body: &Body<'ir>) -> impl Iterator<Item = Id> {
    body.nodes.clone().filter(|&id| {
        matches!(values.nodes[id as usize].kind, Kind::Compute | Kind::Copy | Kind::Merge { .. }) && values.runs(id)
    })
}

/// The constant for a whole value, given its only node or its first field's.
fn replacement<'ir>(values: &Values<'ir>, id: Id) -> Option<Value<'ir>> {
    let node = &values.nodes[id as usize];
    match node.field {
        _ if values.is_anything(id) => None,
        None => values.fact(id).replacement(node.value.ty()),
        Some(0) => {
            let fields: Option<Vec<_>> =
                (id..).zip(node.value.ty().contained()).map(|(id, ty)| values.fact(id).replacement(ty)).collect();
            Some(node.value.ty().constant_struct(&fields?))
        }
        Some(_) => None,
    }
}

pub fn improve<'ir>(values: &Values<'ir>, body: &Body<'ir>, editor: &mut Editor<'ir>) {
    for &(user, index, id) in &body.refined_uses {
        if let Fact::Int(int) = values.fact(id)
            && let Some(value) = int.as_constant()
            && CONSTANT.allows()
        {
            editor.old_set_operand(user, index, user.operand(index).ty().int(value as i64));
        }
    }
    for &(access, id) in &body.accesses {
        if let Fact::Address(address) = values.fact(id)
            && address.alignment() > access.alignment()
            && may_state_alignment(values.type_of(id), values.arch)
            && FLAGS.allows()
        {
            editor.old_set_alignment(access, address.alignment());
        }
    }
    for id in results(values, body) {
        let node = &values.nodes[id as usize];
        let inst = node.value.as_inst();
        if inst.is_some_and(Inst::is_erased) {
            continue;
        }
        if let Some(constant) = replacement(values, id) {
            if !CONSTANT.allows() {
                continue;
            }
            editor.replace_with_constant(node.value, constant);
            inst.filter(|inst| inst.is_trivially_dead()).into_iter().for_each(|inst| editor.erase(inst));
        } else if let (Some(inst), Kind::Compute, None) = (inst, node.kind, node.field) {
            strengthen(inst, |index| values.fact(values.input(id, index)), editor);
        }
    }
}

fn strengthen<'ir>(inst: Inst<'ir>, fact: impl Fn(usize) -> Fact<'ir>, editor: &mut Editor<'ir>) -> Option<()> {
    use Opcode::*;
    let int = |index: usize| fact(index).as_int(inst.operand(index).ty().int_width().filter(|&width| width <= 64)?);
    let is_non_negative = |index| int(index).is_some_and(|int| int.is_non_negative());
    let (opcode, flags) = (inst.opcode(), inst.flags());
    let proved = match opcode {
        Load => return None,
        Select => {
            let chosen = inst.operand(if int(0)?.as_constant()? == 1 { 1 } else { 2 });
            return SIMPLIFY.allows().then(|| _ = editor.replace(inst, chosen));
        }
        SExt | SIToFP | AShr | SDiv | SRem | ICmp => {
            let needs_both = matches!(opcode, SDiv | SRem | ICmp);
            if (opcode != ICmp || inst.old_predicate().is_signed())
                && is_non_negative(0)
                && (!needs_both || is_non_negative(1))
                && SIMPLIFY.allows()
            {
                editor.make_unsigned(inst);
            }
            return None;
        }
        ZExt | UIToFP => Flags { strict: flags.strict || is_non_negative(0), ..flags },
        Trunc => {
            let (source, width) = (int(0)?, inst.ty().int_width()?);
            Flags {
                no_unsigned_wrap: source.fits(width, Unsigned),
                no_signed_wrap: source.fits(width, Signed),
                ..flags
            }
        }
        GetElementPtr => {
            let is_new = flags.no_signed_wrap && !flags.no_unsigned_wrap;
            Flags { no_unsigned_wrap: is_new && (1..inst.operand_count()).all(is_non_negative), ..flags }
        }
        _ => {
            let (operation, left, right) = (binary_of(inst)?, int(0)?, int(1)?);
            if left.is_unchanged_by(operation, &right) {
                return SIMPLIFY.allows().then(|| _ = editor.replace(inst, inst.operand(0)));
            }
            binary_flags(operation, &left, &right, flags)
        }
    };
    (inst.lacks_any_of(proved) && FLAGS.allows()).then(|| editor.add_flags(inst, proved))
}

fn binary_flags(operation: Binary, left: &Int, right: &Int, flags: Flags) -> Flags {
    let never_wraps = |sign| left.wraps(operation, right, sign) == Some(false);
    match operation {
        Binary::Add | Binary::Sub | Binary::Mul | Binary::Shl => Flags {
            no_unsigned_wrap: flags.no_unsigned_wrap || never_wraps(Unsigned),
            no_signed_wrap: flags.no_signed_wrap || never_wraps(Signed),
            ..flags
        },
        Binary::Shr(_) => {
            Flags { strict: i128::from(left.bits().zeros.trailing_ones()) >= right.view(Unsigned).high, ..flags }
        }
        Binary::Or => {
            Flags { strict: (left.bits().zeros | right.bits().zeros).trailing_ones() == left.width(), ..flags }
        }
        _ => flags,
    }
}
