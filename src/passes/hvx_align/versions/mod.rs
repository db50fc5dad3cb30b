//! Decides at run time what cannot be proved, by giving a loop up to two more versions.
//!
//! ```text
//! if there are too few trips               goto original
//! if every pointer and stride is aligned   the aligned version: the same accesses in the same order, as `vmem`
//! else if the distances are safe           the streams version: unrolled, for as many whole iterations as there are;
//!                                          then, if the loop's own test says to go on, goto original
//! original:                                the loop as it was
//! ```
//!
//! A test is left out where it is known to pass, and is computed before the outermost loop in which it does not change.
//! The versions are plain copies. The rest of the pass finds the streams in one, told only which accesses were tested.
//!
//! | Step | Files |
//! |---|---|
//! | Find what each version would be, and its test | [`aligned`], [`streamed`] with [`distances`] and [`partial_stores`] |
//! | Choose, and say why | [`choice`], [`explain`] |
//! | Compute the tests | [`dispatch`] with [`words`] |
//! | Copy the loops | [`copies`] |

mod aligned;
mod choice;
mod copies;
mod dispatch;
mod distances;
mod explain;
mod partial_stores;
mod streamed;
mod words;

use rustc_hash::FxHashSet;

use super::cost::Options;
use super::machine::Hvx;
use super::outline::{Body, Outline};
use super::survey::Surveys;
use crate::ir::{Deferred, Editor, Function, Unrolling};
use choice::{Choice, HAS_VERSIONS};
pub use copies::Versions;
use dispatch::Dispatch;
use partial_stores::PartialStore;
use words::Words;

/// With stand-ins for the partial stores, which must be withdrawn.
fn survey<'ir>(
    outline: &Outline<'ir>,
    hvx: Hvx<'ir>,
    editor: &mut Editor<'ir>,
) -> (Surveys<'ir>, Vec<PartialStore<'ir>>) {
    let mut partial_stores = Vec::new();
    for body in outline.loops.ids().filter_map(|id| Body::of(id, outline)) {
        partial_stores.extend(PartialStore::find_all(&body, outline, hvx, editor));
    }
    let ignored = partial_stores.iter().flat_map(PartialStore::own_stores).collect();
    (Surveys::new(outline, &ignored, hvx, editor), partial_stores)
}

pub fn reserve<'ir>(function: Function<'ir>, options: Options, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
    let outline = Outline::new(function, editor);
    let (surveys, partial_stores) = survey(&outline, hvx, editor);
    let choices = choice::choose(&surveys, &partial_stores, &outline, options, hvx, editor);
    for version in choices.iter().filter_map(|choice| choice.streamed.as_ref()) {
        let latch = version.body.latch();
        if version.has_output && editor.unrolling(latch) == Unrolling::Open {
            editor.set_loop_flag(latch, "llvm.loop.unroll.disable");
            editor.set_loop_flag(latch, streamed::RESERVED);
        }
    }
    for store in &partial_stores {
        store.withdraw(editor);
    }
}

pub fn make<'ir>(function: Function<'ir>, options: Options, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) -> Versions<'ir> {
    let outline = Outline::new(function, editor);
    let (surveys, partial_stores) = survey(&outline, hvx, editor);
    let choices = choice::choose(&surveys, &partial_stores, &outline, options, hvx, editor);
    for choice in &choices {
        explain::remark_on(choice, hvx, editor);
    }
    let choices: Vec<_> = choices.into_iter().filter(Choice::has_versions).collect();

    let streamed_loops: FxHashSet<_> = choices.iter().filter(|it| it.streamed.is_some()).map(|it| it.id).collect();
    for store in partial_stores.iter().filter(|store| !streamed_loops.contains(&store.id)) {
        store.withdraw(editor);
    }
    if choices.is_empty() {
        return Versions::default();
    }

    // A test may use a value of an earlier loop. So all are computed before any loop is closed, or copied.
    let mut words = Words::new(function, &outline, hvx);
    let dispatches: Vec<_> = choices.iter().map(|choice| Dispatch::compute(choice, &mut words, editor)).collect();
    let headers: Vec<_> = choices.iter().map(|choice| outline.loops[choice.id].header).collect();
    editor.close_loops(&headers);
    let mut versions = Versions::default();
    for (choice, dispatch) in choices.iter().zip(dispatches) {
        copies::make(choice, &dispatch, &outline, hvx, &mut versions, editor);
        let header = outline.loops[choice.id].header;
        editor.mark(header.terminator(), HAS_VERSIONS);
        if let Some(version) = &choice.streamed {
            versions.fallbacks.insert(header, version.least_trips / 2);
        }
    }
    editor.defer(Deferred::DeleteUnreachableBlocks(function));
    versions
}
