//! Where both a value and its extension leave a block, only the extension needs to, if truncating it is free.
//!
//! ```llvm
//! entry:  %x = add i32 %a, %b               entry:  %x = add i32 %a, %b
//!         %wide = zext i32 %x to i64   →            %wide = zext i32 %x to i64
//! next:   call @f(%x, %wide)                next:   %t = trunc i64 %wide to i32
//!                                                   call @f(%t, %wide)
//! ```
//!
//! The two are in one block, so the extension is available in every other block that its source is.

use rustc_hash::FxHashSet;

use super::counters;
use super::far_uses::{Places, far_uses};
use crate::domain::int::Sign;
use crate::ir::{Editor, Inst, Lowering, Opcode};

/// Each source is served by the first of its extensions that could.
pub fn serve_sources<'ir>(
    candidates: &[Inst<'ir>],
    lowering: Lowering<'ir>,
    places: &Places<'ir>,
    editor: &mut Editor<'ir>,
) {
    let mut tried = FxHashSet::default();
    for &extension in candidates.iter().filter(|inst| !inst.is_erased()) {
        let Some(source) = servable_source(extension, lowering) else { continue };
        if tried.insert(source) {
            serve(source, extension, places, editor);
        }
    }
}

/// The source of an extension that is in the same block, leaves it anyway, and can be truncated for nothing.
fn servable_source<'ir>(extension: Inst<'ir>, lowering: Lowering<'ir>) -> Option<Inst<'ir>> {
    if !matches!(extension.opcode(), Opcode::ZExt | Opcode::SExt) {
        return None;
    }
    let source = extension.as_cast()?.source().as_inst()?;
    let can_serve = source.block() == extension.block()
        && lowering.is_free_truncation(extension.ty(), source.ty())
        && !far_uses(extension).is_empty();
    can_serve.then_some(source)
}

fn serve<'ir>(source: Inst<'ir>, extension: Inst<'ir>, places: &Places<'ir>, editor: &mut Editor<'ir>) {
    let uses = far_uses(source);
    // Unless every use can change, the source still needs its register. A phi would want a copy of its own.
    let can_all_change = uses.iter().all(|&site| places.has_room(site) && site.user().as_phi().is_none());
    if uses.is_empty() || !can_all_change || !counters::TRUNCATE.allows() {
        return;
    }
    // `nneg` would make a negative source poison for users that had no quarrel with it.
    editor.drop_poison_flags(extension);
    let mut truncations = Vec::new();
    for top in places.tops(&uses) {
        let truncated = editor.build_before(top).resize(*extension, source.ty(), Sign::Unsigned);
        let truncation = truncated.as_inst().expect("its operand is no constant");
        editor.move_ahead_of(truncation, top);
        truncations.push(truncation);
    }
    editor.replace_in_blocks(*source, &truncations);
    let message = || "later blocks take the extended value's source from it".to_owned();
    editor.remark_passed(c"Truncated", *extension, message);
}
