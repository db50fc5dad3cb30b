//! Keeps loops from LLVM's software pipeliner, where an iteration may touch what another writes through the same
//! family.
//!
//! The pipeliner can miss that for HVX accesses, and overlap the two iterations. It does so without this pass too, but
//! a rewritten loop may be pipelined where the source's was not.
//!
//! LLVM 19's pipeliner also crashes on some realigned loops, and miscompiles others. It is trusted with them from 22 on.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::machine::Hvx;
use super::outline::{LoopId, Outline};
use super::plan::Plan;
use crate::domain::span::hull;
use crate::ir::{Direction, Editor};

pub fn disable_where_unsafe<'ir>(
    plan: &Plan<'_, 'ir>,
    outline: &Outline<'ir>,
    hvx: Hvx<'ir>,
    editor: &mut Editor<'ir>,
) {
    let loops = &outline.loops;
    let mut at_risk = FxHashSet::default();
    if cfg!(not(llvm_since_22)) {
        at_risk.extend(plan.realigned_blocks());
    }
    let is_unsafe = |id: LoopId| {
        loops[id].own_blocks.iter().any(|block| at_risk.contains(block)) || revisits_written_bytes(id, outline, hvx)
    };
    for id in loops.ids().filter(|&id| loops[id].children.is_empty() && is_unsafe(id)) {
        for &block in &loops[id].own_blocks {
            if block.successors().any(|next| next == loops[id].header) {
                editor.set_loop_flag(block, "llvm.loop.pipeline.disable");
            }
        }
    }
}

/// What one iteration does to one family.
struct Footprint {
    touched: Range<i64>,
    is_written: bool,
    /// How far it is known to move in each iteration. Where that is not known, LLVM does see that an access meets
    /// itself.
    step: i64,
}

fn revisits_written_bytes<'ir>(id: LoopId, outline: &Outline<'ir>, hvx: Hvx<'ir>) -> bool {
    let mut footprints = FxHashMap::default();
    for inst in outline.loops[id].own_blocks.iter().flat_map(|block| block.instructions()) {
        if let Some(access) = inst.as_access()
            && let Some(size) = hvx.size_of_access(access)
            && let Some(address) = outline.address(access.address(), inst.block())
            && address.stride != Some(0)
        {
            let step = address.stride.map_or(size, i64::abs);
            let footprint =
                footprints.entry(address.family).or_insert(Footprint { touched: 0..0, is_written: false, step });
            footprint.touched = hull(&footprint.touched, &(address.offset..address.offset + size));
            footprint.is_written |= access.direction() == Direction::Store;
        }
    }
    footprints
        .values()
        .any(|Footprint { touched, is_written, step }| *is_written && touched.end - touched.start > *step)
}
