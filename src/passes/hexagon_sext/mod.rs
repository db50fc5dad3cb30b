//! Removes the sign extensions that Hexagon makes redundant.
//!
//! Some instructions extend their own result, but instruction selection does not know that. So where such a result is
//! extended again from at least as many bits, it is used as it is.
//!
//! The ABI extends a `signext` argument in the caller, but instruction selection knows that only in the entry block. So
//! the argument's extensions move there. They depend on nothing else and cannot trap, so that is always right.

use rustc_hash::FxHashMap;

use crate::ir::{Arch, Attribute, Block, Counter, Editor, Function, Inst, Opcode, Value};

static REMOVE: Counter = Counter::new(c"ferrule-hexagon-sext-remove", c"Removes the extension of a result");
static HOIST: Counter = Counter::new(c"ferrule-hexagon-sext-hoist", c"Hoists the extension of an argument");
pub static COUNTERS: [&Counter; 2] = [&REMOVE, &HOIST];

/// The width of what the intrinsics of [`significant_bits`] give.
const RESULT_BITS: u64 = 32;

pub fn run<'ir>(function: Function<'ir>, editor: &mut Editor<'ir>) {
    if function.module().arch() != Arch::Hexagon {
        return;
    }
    let may_extend = |inst: &Inst<'ir>| matches!(inst.opcode(), Opcode::AShr | Opcode::SExt);
    let candidates: Vec<_> = function.instructions().filter(may_extend).collect();
    for &inst in &candidates {
        // A removal also simplifies, and so may erase instructions further on.
        if !inst.is_erased()
            && let Some(result) = result_extended_again(inst)
            && REMOVE.allows()
        {
            let message = || "removed the extension of a result that is extended already".to_owned();
            editor.remark_passed(c"Redundant", *inst, message);
            editor.replace_and_simplify(inst, result);
        }
    }

    let mut extensions_by_argument = vec![Vec::new(); function.arguments().len()];
    for inst in candidates.into_iter().filter(|inst| !inst.is_erased()) {
        if let Some(extension) = inst.as_cast_of(Opcode::SExt)
            && let Some(argument) = extension.source().as_argument()
            && argument.has_attribute(Attribute::SExt)
        {
            extensions_by_argument[argument.position()].push(inst);
        }
    }
    for extensions in extensions_by_argument {
        hoist(extensions, function.entry(), editor);
    }
}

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

/// The sign extension of a value's low bits.
struct Extension<'ir> {
    source: Value<'ir>,
    kept_bits: u64,
}

/// Matches `ashr (shl x, n), n` and `sext (trunc x)`.
fn as_extension(inst: Inst<'_>) -> Option<Extension<'_>> {
    if let Some(down) = inst.as_binary_of(Opcode::AShr) {
        let up = down.left().as_binary_of(Opcode::Shl)?;
        if up.right() != down.right() {
            return None;
        }
        let kept_bits = RESULT_BITS.checked_sub(down.right().as_unsigned()?)?;
        return Some(Extension { source: up.left(), kept_bits });
    }
    let truncation = inst.as_cast_of(Opcode::SExt)?.source().as_cast_of(Opcode::Trunc)?;
    Some(Extension { source: truncation.source(), kept_bits: truncation.ty().int_width()?.into() })
}

/// The intrinsic's result that `inst` extends to no effect.
fn result_extended_again(inst: Inst<'_>) -> Option<Value<'_>> {
    let Extension { source, kept_bits } = as_extension(inst)?;
    let call = source.as_inst()?.as_call()?;
    let changes_nothing = source.ty() == inst.ty() && significant_bits(&call.hexagon_intrinsic()?)? <= kept_bits;
    changes_nothing.then_some(source)
}

/// Of one argument's extensions, which are in the function's order, leaves one to each type, in the entry block.
fn hoist<'ir>(extensions: Vec<Inst<'ir>>, entry: Block<'ir>, editor: &mut Editor<'ir>) {
    let mut kept_by_type: FxHashMap<_, Inst<'ir>> = FxHashMap::default();
    for extension in extensions {
        let kept = kept_by_type.get(&extension.ty()).copied();
        let is_in_entry = extension.block() == entry;
        if is_in_entry && kept.is_none() {
            kept_by_type.insert(extension.ty(), extension);
            continue;
        }
        if !HOIST.allows() {
            continue;
        }
        if !is_in_entry {
            let message =
                || "moved the extension of a signext argument to the entry block, where it is free".to_owned();
            editor.remark_passed(c"Hoisted", *extension, message);
        }
        if let Some(kept) = kept {
            editor.replace(extension, *kept);
        } else {
            editor.move_ahead_of(extension, entry.first_insertion_point().expect("an entry block has room"));
            kept_by_type.insert(extension.ty(), extension);
        }
    }
}
