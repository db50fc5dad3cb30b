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

use std::ops::Range;

use super::chain::Chain;
use super::emitter::Emitter;
use super::frame::Frame;
use super::machine::Hvx;
use super::piece::Piece;
use super::runs::{Run, Stream};
use crate::domain::span::{Grid, Segment, Span, intersection};
use crate::ir::{Access, Editor, Value};

/// A window whose bytes have all been given their last values.
struct Window<'ir> {
    value: Value<'ir>,
    /// How many bytes after the grid's first window it lies.
    distance: i64,
    /// Its lanes that are in the run.
    lanes: Range<i64>,
}

impl Window<'_> {
    fn is_whole(&self, hvx: Hvx<'_>) -> bool {
        self.lanes == (0..hvx.width)
    }
}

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
    gather_windows(run, grid, hvx, editor, |window, emit| {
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
    gather_windows(run, grid, hvx, editor, |window, emit| {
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

/// Points at a stream's first byte, before the loop.
pub fn first_byte<'ir>(
    stream: &Stream<'_, 'ir>,
    frame: &Frame<'ir>,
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
    frame: &Frame<'ir>,
    hvx: Hvx<'ir>,
    editor: &mut Editor<'ir>,
) {
    let run = &stream.run;
    let output = Output::start(stream, first_byte, frame, hvx, editor);
    let carried = frame.start(output.before_first_window, editor);
    let mut previous = **carried;
    gather_windows(run, run.shifted_grid(hvx), hvx, editor, |window, emit| {
        let block = emit.shift_up(window.value, previous, output.shift);
        output.store(block, window.distance, emit);
        previous = window.value;
    });
    frame.carry(carried, previous, editor);

    // After the loop, its values are those of the last iteration.
    let mut emit = Emitter::before(frame.exit, hvx, editor);
    let iteration_start = emit.add_bytes(output.first_block, emit.lane_of(first_byte));
    let last_byte = emit.offset(iteration_start, stream.stride - 1);
    store_tail(previous, last_byte, output.shift, output.original, &mut emit);
    drop(emit);
    erase_members(run, editor);
}

/// The loop's vectors lag so far that they are the blocks already. [`store_last_vector`] takes the place of a tail.
pub fn rewrite_peeled_stream<'ir>(
    stream: &Stream<'_, 'ir>,
    first_byte: Value<'ir>,
    frame: &Frame<'ir>,
    hvx: Hvx<'ir>,
    editor: &mut Editor<'ir>,
) {
    let run = &stream.run;
    let output = Output::start(stream, first_byte, frame, hvx, editor);
    gather_windows(run, run.shifted_grid(hvx), hvx, editor, |window, emit| {
        output.store(window.value, window.distance, emit);
    });
    erase_members(run, editor);
}

/// Repeats, after a peeled loop, the source's highest store of the last iteration, with the loads that feed it.
pub fn store_last_vector<'ir>(
    stream: &Stream<'_, 'ir>,
    last_vector: &Chain<'ir>,
    frame: &Frame<'ir>,
    editor: &mut Editor<'ir>,
) {
    let vector = last_vector.copy(frame.exit, editor);
    let store = editor.insert_copy(*stream.run.highest().inst, frame.exit);
    editor.set_operand(store.as_store().expect("a peeled loop has no masked store").stored_use(), vector);
}

/// Where each iteration of a stream stores its blocks.
struct Output<'ir> {
    original: Access<'ir>,
    /// Points at the block that holds the iteration's first byte.
    first_block: Value<'ir>,
    /// The mask of that block: from the stream's first byte on in the first iteration, and all lanes after that.
    first_mask: Value<'ir>,
    /// Moves a window's first byte up to its lane.
    shift: Value<'ir>,
    /// An arbitrary register, for the lanes that the first iteration's mask leaves out.
    before_first_window: Value<'ir>,
}

impl<'ir> Output<'ir> {
    fn start(
        stream: &Stream<'_, 'ir>,
        first_byte: Value<'ir>,
        frame: &Frame<'ir>,
        hvx: Hvx<'ir>,
        editor: &mut Editor<'ir>,
    ) -> Self {
        debug_assert!(stream.stride % hvx.width == 0 && stream.stride == stream.run.length());
        let emit = Emitter::before(frame.entry, hvx, editor);
        let initial_block = emit.block_of(first_byte);
        let shift = emit.address(first_byte);
        let initial_mask = emit.lanes_from(shift);
        let before_first_window = emit.freeze(hvx.register_type().poison());
        drop(emit);

        let first_block = frame.advancing(initial_block, hvx.word(stream.stride), editor);
        let mask = frame.start(initial_mask, editor);
        // LLVM's software pipeliner miscompiles a phi whose later value is invariant, so that is computed in the loop.
        let all_lanes = Emitter::before(frame.body.terminator(), hvx, editor).mask_or_its_opposite(**mask);
        frame.carry(mask, all_lanes, editor);
        Self { original: stream.run.first().inst, first_block, first_mask: **mask, shift, before_first_window }
    }

    /// Stores the block that lies `distance` bytes after the iteration's first.
    fn store(&self, block: Value<'ir>, distance: i64, emit: &mut Emitter<'_, 'ir>) {
        let mask = (distance == 0).then_some(self.first_mask);
        emit.store_block(block, emit.offset(self.first_block, distance), mask, self.original);
    }
}

/// Puts the members' bytes together into windows, and has `store` store each, in rising order.
///
/// Each is stored at the last member that it, or a window before it, has bytes from. So no byte is written earlier than
/// the source writes it, and where members overlap, the later one wins.
fn gather_windows<'ir>(
    run: &Run<'_, 'ir>,
    grid: Grid,
    hvx: Hvx<'ir>,
    editor: &mut Editor<'ir>,
    mut store: impl FnMut(Window<'ir>, &mut Emitter<'_, 'ir>),
) {
    // For each window, the number of the last member that has bytes in it.
    let mut last_writer = vec![0; grid.count];
    for (number, member) in run.members.iter().enumerate() {
        last_writer[grid.touching(&member.bytes)].fill(number);
    }

    let mut written = Span::default();
    let mut next_window = 0;
    for (number, member) in run.members.iter().enumerate() {
        let mut emit = Emitter::before(*member.inst, hvx, editor);
        let positions = (member.offset()..).step_by(hvx.width as usize);
        for (value, position) in emit.split(member.inst.data()).into_iter().zip(positions) {
            let register = Segment { value, start: 0, length: hvx.width, position };
            if let Some(enabled) = register.cut(member.bytes.clone()) {
                written.write(enabled);
            }
        }
        while next_window < grid.count && last_writer[next_window] <= number {
            let place = grid.window(next_window);
            let in_run = intersection(&place, &run.bytes);
            let window = Window {
                value: emit.assemble(&written.section(place.clone(), place.start)),
                distance: next_window as i64 * hvx.width,
                lanes: in_run.start - place.start..in_run.end - place.start,
            };
            store(window, &mut emit);
            next_window += 1;
        }
    }
    debug_assert_eq!(next_window, grid.count);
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

fn erase_members<'ir>(run: &Run<'_, 'ir>, editor: &mut Editor<'ir>) {
    for member in &run.members {
        editor.erase(*member.inst);
    }
}
