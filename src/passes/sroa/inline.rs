//! Inlines the calls of a reshaped function where that costs less than passing its values.

use rustc_hash::FxHashMap;

use super::convention::Convention;
use super::counters::INLINE;
use crate::analysis::copying::may_be_copied;
use crate::ir::{Deferred, Editor, Function, Opcode};

/// A function that has grown by more than this factor is not inlined, so a chain of calls is not copied at every link.
const MOST_GROWTH: usize = 4;
/// For each word that an only call passes. Inlining a longer body saves little, and it would then be compiled again with
/// each copy of its caller.
const ONLY_CALL_INSTRUCTIONS: usize = 16;

/// `functions` has the reshaped ones and all their callers, with callees first.
pub fn inline_cheap_calls<'ir>(
    functions: &[Function<'ir>],
    is_reshaped: impl Fn(Function<'ir>) -> bool,
    convention: Convention,
    editor: &mut Editor<'ir>,
) {
    // The size of each function that is better inlined, with what has been inlined into it.
    let mut cheap: FxHashMap<Function<'ir>, usize> = FxHashMap::default();
    for &function in functions {
        let own_size = function.instructions().count();
        let mut size = own_size;
        let calls: Vec<_> = function.instructions().filter_map(|inst| inst.as_call()).collect();
        // Inlining moves the rest of the block, which is short if the later calls have gone first.
        for call in calls.into_iter().rev() {
            if let Some(callee_size) = call.callee().and_then(|callee| cheap.get(&callee))
                && editor.can_inline(call)
                && INLINE.allows()
            {
                editor.remark_passed(c"Inlined", **call, || {
                    "inlined a call, which costs less than passing its values".to_owned()
                });
                editor.defer(Deferred::Inline(call));
                size += callee_size;
            }
        }
        // What it has on the stack would stay there for as long as its caller runs.
        let has_frame = || function.instructions().any(|inst| inst.opcode() == Opcode::Alloca);
        if !is_reshaped(function) || size > MOST_GROWTH * own_size || has_frame() || !may_be_copied(function) {
            continue;
        }
        // A call has a move for each word, on each side.
        let types = function.arguments().map(|parameter| parameter.ty()).chain([function.result_type()]);
        let words: usize = types.map(|ty| convention.words_of(ty, function.module())).sum();
        let allowed = if function.has_more_uses_than(1) { 2 } else { ONLY_CALL_INSTRUCTIONS };
        if size <= allowed * words {
            cheap.insert(function, size);
            editor.defer(Deferred::FreeFunction(function));
        }
    }
}
