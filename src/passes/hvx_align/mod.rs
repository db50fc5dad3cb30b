//! Turns unaligned HVX accesses into aligned ones and byte shifts.
//!
//! # The words
//!
//! The *source* is the program as it was before this pass. The *width* is the number of bytes in a register: 64 or
//! 128, but 4 in the pictures.
//!
//! - A *block* is a width of memory at an aligned address: what one aligned access touches. Its bytes, and a
//!   register's, are *lanes*. (A block of the control flow is always called a basic block, or a loop's body.)
//! - A *family* is a set of addresses that lie at constant distances, as `p + i` and `p + i + 5` do. Each has an
//!   *offset* in its family, and all ranges of bytes here are ranges of such offsets.
//! - A family's *remainder* is the address of its offset zero, modulo the width. Where it is known, so is the place of
//!   each block. Mostly it is not, and blocks and shifts are worked out at run time.
//! - An access's *key* is its family, its direction and its alias tags. Only accesses of one key share blocks.
//! - An access is *dense* if it has no mask, or a constant one that enables one stretch of bytes. It is *partial* if it
//!   has a mask or an odd size, which the code generator would widen; those are rewritten even where that does not pay.
//! - A *run* is some dense accesses of one key in one basic block, its *members*, that leave no gap between them.
//! - A *window* is a width of bytes at a constant offset, aligned or not. A run's *grid* is the row of adjacent windows
//!   that just covers it. Between members and windows all shifts are constant; between windows and blocks there is one
//!   shift, the same for the whole run.
//! - A *stream* is a run in an innermost loop, which each iteration continues a *stride* further up or down. What two
//!   iterations share is *carried* in phis, so that a vector costs one aligned access. Streams of loads are the loop's
//!   *inputs*, and those of stores its *outputs*.
//! - A *peeled* loop computes vectors that start a few bytes before the source's, so that they are the blocks of its
//!   output. That distance is the *lag*. No iteration is split off.
//! - A *version* is a copy of a loop that runs in its place if a test before it passes. In it, what was tested is
//!   known.
//!
//! Here two loads, of `abcd` and `defg`, form a run. A dot is a byte that the source does not access.
//!
//! ```text
//! blocks    [.  .  .  a][b  c  d  e][f  g  .  .]    three aligned loads, the outer two under masks
//! windows         [.  a  b  c][d  e  f  g]          each is two blocks, shifted by an amount found at run time
//! members            [a  b  c  d]                   two windows, shifted by a constant
//!                             [d  e  f  g]          a window as it is
//! ```
//!
//! Stores go the other way, from members through windows to blocks. [`stores`] has their pictures, [`loads`] that of a
//! stream of loads, and [`peeling`] that of a peeled loop.
//!
//! # What every rewrite keeps to
//!
//! 1. **No new block.** A block is only ever named as the one that holds some byte that the source accesses, so no
//!    other page is touched.
//! 2. **No new byte.** A block that may hold other bytes too is accessed under a mask of the source's own. So nothing
//!    more is written, and the IR reads nothing outside the object.
//! 3. **No empty mask.** The code generator drops a load's mask, and a store with an empty one is reported to fault.
//! 4. **No change of order that shows.** Loads move only earlier and stores only later, and never across anything that
//!    depends on their bytes, or that may not return. A test of distances
//!    may stand in for a proof. A peeled loop repeats some loads after its end, of bytes that it
//!    does not write.
//!
//! # The steps
//!
//! | Step | Files |
//! |---|---|
//! | Find loops, their trips, and the families of addresses | [`outline`] |
//! | Describe the accesses | [`survey`], [`access`] |
//! | Give loops versions, and then start again | [`versions`] |
//! | Find what may be rewritten together (rule 4) | [`runs`], [`grouping`], [`streams`], [`peeling`] |
//! | Choose, and say why | [`cost`], [`plan`], [`explain`] |
//! | Rewrite (rules 1 to 3) | [`loads`] with [`reader`], [`stores`] with [`output`], [`falling`], [`masked`] with [`piece`] |
//! | Keep LLVM from damaging the result | [`shield`] with [`kinship`] and [`pinning`], [`pipelining`], [`packets`], [`inductions`] |
//!
//! They build on [`machine`], [`emitter`] and [`windows`] for HVX itself, and on [`frame`] and [`chain`] for loops.

mod access;
mod chain;
mod cost;
mod counters;
mod emitter;
mod explain;
mod falling;
mod frame;
mod grouping;
mod inductions;
mod kinship;
mod loads;
mod machine;
mod masked;
mod outline;
mod output;
mod packets;
mod peeling;
mod piece;
mod pinning;
mod pipelining;
mod plan;
mod reader;
mod runs;
mod shield;
mod stores;
mod streams;
mod survey;
mod versions;
mod windows;

use rustc_hash::FxHashSet;

use crate::ir::{Block, Editor, Function, Value};
pub use cost::{Options, Policy};
pub use counters::COUNTERS;
use machine::Hvx;
use outline::Outline;
use plan::Plan;
use survey::{Survey, Surveys};
use versions::Versions;

pub fn run<'ir>(function: Function<'ir>, editor: &mut Editor<'ir>, options: Options) {
    let Some(hvx) = Hvx::of(function, editor) else { return };
    if !survey::has_candidates(function, hvx) && !shield::has_leftovers(function, hvx) {
        return;
    }
    let own_stores: FxHashSet<_> = packets::aligned_stores(function, hvx).collect();
    let versions = versions::make(function, options, hvx, editor);
    let mut new_loops = realign(function, &versions, options.policy, hvx, editor);
    new_loops.extend(versions.aligned);

    let outline = Outline::new(function, editor);
    let new_stores: Vec<_> =
        packets::aligned_stores(function, hvx).filter(|store| !own_stores.contains(store)).collect();
    let boundaries = packets::Boundaries::find(&new_stores, &outline, hvx, editor);
    shield::separate_leftovers(&outline, hvx, editor);
    inductions::hide_starts(&new_loops, &outline, editor);
    // This may add basic blocks, which the outline does not know.
    boundaries.insert(editor);
}

/// Goes ahead of LLVM's unroller, and keeps it from the loops that will get a streams version. It would make them up to
/// eight times as long, and leave so many more trips to a loop that has no versions.
pub fn reserve<'ir>(function: Function<'ir>, editor: &mut Editor<'ir>, options: Options) {
    if let Some(hvx) = Hvx::of(function, editor)
        && survey::has_candidates(function, hvx)
    {
        versions::reserve(function, options, hvx, editor);
    }
}

/// Returns the headers of the loops that have streams now. The whole plan is made before the first edit, while LLVM's
/// analyses hold.
fn realign<'ir>(
    function: Function<'ir>,
    versions: &Versions<'ir>,
    policy: Policy,
    hvx: Hvx<'ir>,
    editor: &mut Editor<'ir>,
) -> Vec<Block<'ir>> {
    let outline = Outline::new(function, editor);
    let surveys = Surveys::new(&outline, &FxHashSet::default(), hvx, editor);
    let plan = Plan::new(&surveys, &outline, versions, policy, hvx, editor);
    for loop_plan in &plan.loops {
        explain::remark_on_loop(loop_plan, editor);
    }
    for block_plan in &plan.blocks {
        explain::remark_on_block(block_plan, editor);
    }
    pipelining::disable_where_unsafe(&plan, &outline, hvx, editor);

    let accesses = surveys.all.iter().flat_map(Survey::accesses);
    let old_operands: Vec<_> = accesses.flat_map(|access| access.inst.operands()).filter_map(Value::as_inst).collect();
    plan.apply(function, hvx, editor);
    // Not sooner: one access's address may be all that keeps another, which is still to be rewritten, alive.
    for operand in old_operands {
        editor.erase_dead_chain(operand);
    }
    plan.loops.iter().filter(|plan| !plan.streams.is_empty()).map(|plan| plan.body.header()).collect()
}
