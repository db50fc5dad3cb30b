//! Rewrites runs and streams of stores.
//!
//! The members are put together into windows. Where the remainder is known, those are blocks with some byte of the
//! run, and the first and the last have constant masks. Otherwise each whole window is stored to the block that holds
//! its first byte, after the end of the window before. Here is a run of ten bytes:
//!
//! ```text
//! windows             [a  b  c  d][e  f  g  h][i  j  .  .]
//! window 0   [.  .  .  a]                                     masked, from the run's first byte on
//! window 1               [b  c  d  e]                         all its bytes are from windows 0 and 1
//! the tail                           [f  g  h  .]             masked, up to the last whole window's last byte
//! window 2                           [.  .  .  i][j  .  .  .] a short window is stored by itself, as a `Piece`
//! ```
//!
//! So each block is named by a byte of the run, and only the run's bytes are enabled.
//!
//! A stream is one long run of whole windows. The window before is carried, only the first iteration's first block has
//! lanes masked off, and the one tail is stored after the loop:
//!
//! ```text
//! first iteration    [.  .  .  a]                             stores `a`, and carries `abcd`
//! second iteration               [b  c  d  e]                 carries `efgh`
//! after the loop                             [f  g  h  .]
//! ```

use super::chain::Chain;
use super::emitter::Emitter;
use super::frame::Frame;
use super::machine::Hvx;
use super::output::{Output, start_carrying};
use super::piece::Piece;
use super::runs::{Run, Stream};
use super::windows;
use crate::domain::span::Grid;
use crate::ir::{Access, Editor, Value};

pub fn rewrite_run<'ir>(run: &Run<'_, 'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
    let first = run.first();
    let grid = run.grid(hvx);
    let to_grid = grid.window(0).start - first.offset();
    let grid_start = Emitter::before(*first.inst, hvx, editor).offset(first.inst.address(), to_grid);
    if run.remainder().is_some() {
        store_aligned_run(run, grid, grid_start, hvx, editor);
    } else {
        store_shifted_run(run, grid, grid_start, hvx, editor);
    }
    erase_members(run, editor);
}

fn store_aligned_run<'ir>(run: &Run<'_, 'ir>, grid: Grid, start: Value<'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
    windows::gather(run, grid, 0, hvx, editor, |window, emit| {
        let mask = if window.is_whole(hvx) { None } else { Some(hvx.constant_mask(&window.lanes)) };
        emit.store_block(window.value, emit.offset(start, window.distance), mask, run.first().inst);
    });
}

/// What the next whole window of a shifted run needs from those before it.
struct Progress<'ir> {
    first_block: Value<'ir>,
    shift: Value<'ir>,
    previous: Value<'ir>,
}

/// The grid starts with the run, so only its last window can be short.
fn store_shifted_run<'ir>(run: &Run<'_, 'ir>, grid: Grid, start: Value<'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
    debug_assert_eq!(grid.window(0).start, run.bytes.start);
    let original = run.first().inst;
    let mut progress = None;
    windows::gather(run, grid, 0, hvx, editor, |window, emit| {
        if !window.is_whole(hvx) {
            let piece = Piece::of_lanes(emit.offset(start, window.distance), &window.lanes, original, emit);
            piece.store(window.value, emit);
            return;
        }
        let mut mask = None;
        if progress.is_none() {
            let first_block = emit.block_of(start);
            let shift = emit.address(start);
            mask = Some(emit.lanes_from(shift));
            // Any value will do for the window before, since the mask leaves out its lanes.
            progress = Some(Progress { first_block, shift, previous: window.value });
        }
        let Progress { first_block, shift, previous } = progress.as_mut().expect("it has just been set");
        let block = emit.shift_up(window.value, *previous, *shift);
        emit.store_block(block, emit.offset(*first_block, window.distance), mask, original);
        *previous = window.value;

        let stored = window.distance + hvx.width;
        let is_last_whole_window = run.length() - stored < hvx.width;
        if is_last_whole_window {
            store_tail(window.value, emit.offset(start, stored - 1), *shift, original, emit);
        }
    });
}

/// Points at the lowest byte of a stream's first iteration, before the loop.
pub fn first_byte<'ir>(
    stream: &Stream<'_, 'ir>,
    frame: &Frame<'_, 'ir>,
    hvx: Hvx<'ir>,
    editor: &mut Editor<'ir>,
) -> Value<'ir> {
    let first = stream.run.first();
    let pointer = frame.first_value(first.inst.address(), editor);
    Emitter::before(frame.entry, hvx, editor).offset(pointer, stream.run.bytes.start - first.offset())
}

/// It shifts even where the remainder is known.
pub fn rewrite_stream<'ir>(
    stream: &Stream<'_, 'ir>,
    first_byte: Value<'ir>,
    frame: &Frame<'_, 'ir>,
    hvx: Hvx<'ir>,
    editor: &mut Editor<'ir>,
) {
    let run = &stream.run;
    let output = Output::rising(stream, first_byte, frame, hvx, editor);
    let shift = Emitter::before(frame.entry, hvx, editor).address(first_byte);
    let carried = start_carrying(frame, hvx, editor);
    let mut previous = **carried;
    windows::gather(run, run.shifted_grid(hvx), stream.delay, hvx, editor, |window, emit| {
        let block = emit.shift_up(window.value, previous, shift);
        output.store(block, window.distance, emit);
        previous = window.value;
    });
    frame.carry(carried, previous, editor);

    // After the loop, its values are those of the last iteration.
    let mut emit = Emitter::before(frame.exit, hvx, editor);
    let iteration_start = emit.add_bytes(output.lowest_block, emit.lane_of(first_byte));
    let last_byte = emit.offset(iteration_start, stream.stride - 1);
    store_tail(previous, last_byte, shift, output.original, &mut emit);
    drop(emit);
    erase_members(run, editor);
}

/// The loop's vectors lag so far that they are the blocks already. [`store_last_vector`] takes the place of a tail.
pub fn rewrite_peeled_stream<'ir>(
    stream: &Stream<'_, 'ir>,
    first_byte: Value<'ir>,
    frame: &Frame<'_, 'ir>,
    hvx: Hvx<'ir>,
    editor: &mut Editor<'ir>,
) {
    let run = &stream.run;
    let output = Output::rising(stream, first_byte, frame, hvx, editor);
    windows::gather(run, run.shifted_grid(hvx), stream.delay, hvx, editor, |window, emit| {
        output.store(window.value, window.distance, emit);
    });
    erase_members(run, editor);
}

/// Repeats, after a peeled loop, the source's highest store of the last iteration, with the loads that feed it.
pub fn store_last_vector<'ir>(
    stream: &Stream<'_, 'ir>,
    last_vector: &Chain<'ir>,
    frame: &Frame<'_, 'ir>,
    editor: &mut Editor<'ir>,
) {
    let vector = last_vector.copy(frame.exit, editor);
    let store = editor.insert_copy(*stream.run.highest().inst, frame.exit);
    editor.set_operand(store.as_store().expect("a peeled loop has no masked store").stored_use(), vector);
}

/// Stores the bytes of a whole window that spill into the next block, which is named by the window's `last_byte`. A
/// window that turns out to be aligned has none, and is written a second time instead, so that no mask is empty.
fn store_tail<'ir>(
    window: Value<'ir>,
    last_byte: Value<'ir>,
    shift: Value<'ir>,
    original: Access<'ir>,
    emit: &mut Emitter<'_, 'ir>,
) {
    let rotated = emit.rotate_up(window, shift);
    let block = emit.block_of(last_byte);
    let mask = emit.lanes_through(last_byte);
    emit.store_block(rotated, block, Some(mask), original);
}

pub fn erase_members<'ir>(run: &Run<'_, 'ir>, editor: &mut Editor<'ir>) {
    for member in &run.members {
        editor.erase(*member.inst);
    }
}
