//! Where both a value and its extension leave a block, only the extension needs to, if truncating it is free.

use rustc_hash::FxHashSet;

use super::{blocks_of, far_uses, top_of};
use crate::ir::{Editor, Inst, Lowering, Opcode};

/// `tried` holds the sources that another of their extensions has dealt with.
pub fn serve_source<'ir>(
    extension: Inst<'ir>,
    lowering: Lowering<'ir>,
    tried: &mut FxHashSet<Inst<'ir>>,
    editor: &mut Editor<'ir>,
) {
    let source =
        matches!(extension.opcode(), Opcode::ZExt | Opcode::SExt).then(|| extension.operand(0).as_inst()).flatten();
    let Some(source) = source.filter(|source| source.block() == extension.block()) else { return };
    if !lowering.is_free_truncation(extension.ty(), source.ty())
        || far_uses(extension).is_empty()
        || !tried.insert(source)
    {
        return;
    }
    // Unless every use can change, the source still needs its register. A phi would want a copy of its own.
    let uses = far_uses(source);
    if uses.is_empty()
        || !uses.iter().all(|site| site.has_room() && site.user.opcode() != Opcode::PHI)
        || !super::TRUNCATE.allows()
    {
        return;
    }
    // `nneg` would make a negative source poison for users that had no quarrel with it.
    editor.drop_poison_flags(extension);
    let truncate_in = |block| {
        let truncated = editor.build_before(top_of(block)).old_resize(*extension, source.ty(), false);
        let truncated = truncated.as_inst().expect("its operand is no constant");
        editor.move_to_top(truncated, block);
        truncated
    };
    let truncations: Vec<_> = blocks_of(uses.into_iter()).into_iter().map(truncate_in).collect();
    editor.replace_in_blocks(*source, &truncations);
    editor
        .remark_passed(c"Truncated", *extension, || "later blocks take the extended value's source from it".to_owned());
}
