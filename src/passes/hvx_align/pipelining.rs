//! Keeps loops from LLVM's software pipeliner, where an iteration may touch what another writes through the same
//! family.
//!
//! The pipeliner can miss that for HVX accesses, and overlap the two iterations. It does so without this pass too, but
//! a rewritten loop may be pipelined where the source's was not.
//!
//! A very short loop is kept from it too: it has nothing to gain, and LLVM 19's pipeliner can crash on it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::machine::Hvx;
use super::outline::{Body, LoopId, Outline, Trips};
use crate::domain::span::hull;
use crate::ir::{Direction, Editor};

pub fn disable_where_unsafe<'ir>(outline: &Outline<'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
    let loops = &outline.loops;
    let is_unsafe = |id| revisits_written_bytes(id, outline, hvx) || is_very_short_hvx_loop(id, outline, hvx);
    for id in loops.ids().filter(|&id| loops[id].children.is_empty() && is_unsafe(id)) {
        for &block in &loops[id].own_blocks {
            if block.successors().any(|next| next == loops[id].header) {
                editor.set_loop_flag(block, "llvm.loop.pipeline.disable");
            }
        }
    }
}

fn is_very_short_hvx_loop<'ir>(id: LoopId, outline: &Outline<'ir>, hvx: Hvx<'ir>) -> bool {
    let instructions = outline.loops[id].own_blocks.iter().flat_map(|block| block.instructions());
    let has_hvx = instructions.filter_map(|inst| inst.as_access()).any(|access| hvx.size_of_access(access).is_some());
    let trips = || Trips::of(&Body::of(id, outline)?, outline)?.exact();
    // Two, since an output stream may peel one.
    has_hvx && trips().is_some_and(|trips| trips <= 2)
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
