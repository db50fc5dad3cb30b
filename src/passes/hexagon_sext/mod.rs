//! Removes the sign extensions that Hexagon makes redundant.
//!
//! The ABI extends a `signext` argument in the caller, but instruction selection knows that only in the entry block.
//! Some instructions extend their own result, but it does not know that at all.

use rustc_hash::FxHashMap;

use crate::ir::{Arch, Argument, Attribute, Counter, Editor, Function, Inst, Opcode, Value};

static REMOVE: Counter = Counter::new(c"ferrule-hexagon-sext-remove", c"Removes the extension of a result");
static HOIST: Counter = Counter::new(c"ferrule-hexagon-sext-hoist", c"Hoists the extension of an argument");
pub static COUNTERS: [&Counter; 2] = [&REMOVE, &HOIST];

/// The low bits of an intrinsic's result of which the whole is the sign extension.
fn significant_bits(intrinsic: &str) -> Option<u64> {
    Some(match intrinsic {
        "A2.satb" | "A2.sxtb" => 8,
        "A2.satub" => 9,
        "A2.sath" | "A2.sxth" | "A2.asrh" => 16,
        "A2.satuh" => 17,
        _ if intrinsic.starts_with("A2.addh.l16.") || intrinsic.starts_with("A2.subh.l16.") => 16,
        _ => return None,
    })
}

/// The intrinsic's result that `inst` extends again, by a pair of shifts or through a shorter type.
fn extended_again(inst: Inst<'_>) -> Option<Value<'_>> {
    let inner = matches!(inst.opcode(), Opcode::AShr | Opcode::SExt).then(|| inst.operand(0))?;
    let kept_bits = match (inst.opcode(), inner.operator()?) {
        (Opcode::AShr, Opcode::Shl) if inst.operand(1) == inner.operand(1) => {
            32u64.checked_sub(inst.operand(1).as_unsigned()?)?
        }
        (Opcode::SExt, Opcode::Trunc) => inner.ty().int_width()?.into(),
        _ => return None,
    };
    let call = inner.operand(0).as_inst()?.as_call()?;
    (call.ty() == inst.ty() && significant_bits(&call.hexagon_intrinsic()?)? <= kept_bits).then_some(**call)
}

/// Leaves one extension to each type, at the top of the function.
fn hoist_extensions<'ir>(argument: Argument<'ir>, extensions: Vec<Inst<'ir>>, editor: &mut Editor<'ir>) {
    let (entry, mut hoisted) = (argument.function().entry(), FxHashMap::default());
    for extension in extensions {
        if (extension.block() != entry || hoisted.contains_key(&extension.ty())) && !HOIST.allows() {
            continue;
        }
        let first = *hoisted.entry(extension.ty()).or_insert(extension);
        if extension.block() != entry {
            let message =
                || "moved the extension of a signext argument to the entry block, where it is free".to_owned();
            editor.remark_passed(c"Hoisted", *extension, message);
        }
        if first != extension {
            editor.replace(extension, *first);
        } else if extension.block() != entry {
            editor.move_to_top(extension, entry);
        }
    }
}

pub fn run<'ir>(function: Function<'ir>, editor: &mut Editor<'ir>) {
    if function.module().arch() != Arch::Hexagon {
        return;
    }
    let instructions: Vec<_> = function.instructions().collect();
    for &inst in &instructions {
        if let Some(result) = (!inst.is_erased()).then(|| extended_again(inst)).flatten().filter(|_| REMOVE.allows()) {
            editor.remark_passed(c"Redundant", *inst, || {
                "removed the extension of a result that is extended already".to_owned()
            });
            editor.replace_and_simplify(inst, result);
        }
    }

    let mut extensions = vec![Vec::new(); function.arguments().len()];
    for inst in instructions.into_iter().filter(|inst| !inst.is_erased() && inst.opcode() == Opcode::SExt) {
        if let Some(argument) = inst.operand(0).as_argument().filter(|argument| argument.has_attribute(Attribute::SExt))
        {
            extensions[argument.position()].push(inst);
        }
    }
    function
        .arguments()
        .zip(extensions)
        .for_each(|(argument, extensions)| hoist_extensions(argument, extensions, editor));
}
