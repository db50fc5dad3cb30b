//! Rewrites streams that move towards lower addresses. Their runs are whole windows.
//!
//! All is as in [`super::loads`] and [`super::stores`], seen in a mirror. Here are two iterations, of `efgh` and
//! `abcd`:
//!
//! ```text
//! blocks     [.  .  .  a][b  c  d  e][f  g  h  .]
//! loaded      in second   in first    before the loop     each block but the last is named by a window's first byte
//! stored      after it    in second   in first            each block but the first is named by a window's last byte
//! ```

use super::emitter::Emitter;
use super::frame::Frame;
use super::machine::Hvx;
use super::output::{Output, start_carrying};
use super::runs::Stream;
use super::{loads, stores, windows};
use crate::ir::{Access, Editor, Opcode, Predicate, Value};

/// Makes a run's windows from the top down, each from its own block and the one above.
struct Descent<'ir> {
    original: Access<'ir>,
    /// Points at the block that holds the lowest window's first byte.
    lowest_block: Value<'ir>,
    /// From which lane on that block may be read.
    first_lane: Value<'ir>,
    shift: Value<'ir>,
    /// The block that was loaded last.
    above: Value<'ir>,
    count: usize,
    /// The windows so far, the highest first.
    made: Vec<Value<'ir>>,
}

impl<'ir> Descent<'ir> {
    fn window(&mut self, index: usize, emit: &mut Emitter<'_, 'ir>) -> Value<'ir> {
        for next in (index..self.count - self.made.len()).rev() {
            let mask = (next == 0).then(|| emit.lanes(Predicate::Uge, self.first_lane));
            let pointer = emit.offset(self.lowest_block, next as i64 * emit.hvx.width);
            let block = emit.load_block(pointer, mask, self.original);
            self.made.push(emit.shift_down(self.above, block, self.shift));
            self.above = block;
        }
        self.made[self.count - 1 - index]
    }
}

pub fn rewrite_loads<'ir>(stream: &Stream<'_, 'ir>, frame: &Frame<'_, 'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
    let run = &stream.run;
    debug_assert!(stream.stride % hvx.width == 0 && run.length() % hvx.width == 0);
    let (grid, original) = (run.shifted_grid(hvx), run.first().inst);
    let fresh_windows = (stream.stride / hvx.width) as usize;
    let first_byte = stores::first_byte(stream, frame, hvx, editor);

    let mut emit = Emitter::before(frame.entry, hvx, editor);
    let last_byte = emit.offset(first_byte, run.length() - 1);
    let top_mask = emit.lanes(Predicate::Ule, emit.lane_of(last_byte));
    let mut descent = Descent {
        original,
        lowest_block: emit.block_of(first_byte),
        first_lane: emit.lane_of(first_byte),
        shift: emit.address(first_byte),
        above: emit.load_block(emit.block_of(last_byte), Some(top_mask), original),
        count: grid.count,
        made: Vec::new(),
    };
    for index in fresh_windows..grid.count {
        descent.window(index, &mut emit);
    }
    drop(emit);

    let carried_block = frame.start(descent.above, editor);
    descent.above = **carried_block;
    let mut carried_windows = Vec::new();
    for window in &mut descent.made {
        let phi = frame.start(*window, editor);
        *window = **phi;
        carried_windows.push(phi);
    }
    descent.lowest_block = frame.advancing(descent.lowest_block, hvx.word(-stream.stride), editor);
    // The rest of the lowest block is the next iteration's, if there is one.
    descent.first_lane = editor.build_before(*original).select(frame.is_last, descent.first_lane, hvx.word(0));

    let layout = grid.span();
    let mut vectors = Vec::new();
    for member in &run.members {
        let mut emit = Emitter::before(*member.inst, hvx, editor);
        vectors.push(windows::cut_member(member, &layout, &mut emit, |index, emit| descent.window(index, emit)));
    }
    frame.carry(carried_block, descent.above, editor);
    for (phi, &next) in carried_windows.into_iter().zip(&descent.made[fresh_windows..]) {
        frame.carry(phi, next, editor);
    }
    loads::replace_members(run, vectors, editor);
}

pub fn rewrite_stores<'ir>(
    stream: &Stream<'_, 'ir>,
    first_byte: Value<'ir>,
    frame: &Frame<'_, 'ir>,
    hvx: Hvx<'ir>,
    editor: &mut Editor<'ir>,
) {
    let run = &stream.run;
    let output = Output::falling(stream, first_byte, frame, hvx, editor);
    let emit = Emitter::before(frame.entry, hvx, editor);
    let address = emit.address(first_byte);
    // Moves a window's last byte down to its lane.
    let shift = emit.negate(address);
    drop(emit);

    let carried = start_carrying(frame, hvx, editor);
    let mut made = Vec::new();
    windows::gather(run, run.shifted_grid(hvx), stream.delay, hvx, editor, |window, emit| {
        if let Some(&below) = made.last() {
            output.store(emit.shift_down(window.value, below, shift), window.distance - hvx.width, emit);
        }
        if window.distance + hvx.width == stream.stride {
            output.store(emit.shift_down(**carried, window.value, shift), window.distance, emit);
        }
        made.push(window.value);
    });
    frame.carry(carried, made[0], editor);

    // The bottom of the last window. If that is aligned, it is written a second time, so that no mask is empty.
    let mut emit = Emitter::before(frame.exit, hvx, editor);
    let lowest_byte =
        emit.add_bytes(output.lowest_block, emit.negate(emit.binary(Opcode::And, shift, hvx.last_lane())));
    let (rotated, mask) = (emit.rotate_up(made[0], address), emit.lanes_from(address));
    emit.store_block(rotated, emit.block_of(lowest_byte), Some(mask), output.original);
    drop(emit);
    stores::erase_members(run, editor);
}
