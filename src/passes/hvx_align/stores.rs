//! Rewrites runs and streams of stores.

use super::chain::{Chain, Frame};
use super::machine::{Emitter, Hvx};
use super::runs::Run;
use super::single::Piece;
use super::streams::Stream;
use crate::domain::span::{Grid, Segment, Span, intersection};
use crate::ir::{Editor, Inst, Value};

/// Calls `write` with each window's index and value, in rising order. Each is written at the last member that it, or
/// a window before it, has bytes from.
fn for_each_window<'ir>(
    run: &Run<'_, 'ir>,
    grid: Grid,
    hvx: Hvx<'ir>,
    editor: &mut Editor<'ir>,
    mut write: impl FnMut(usize, Value<'ir>, &mut Emitter<'_, 'ir>),
) {
    let mut last_writer = vec![0; grid.count];
    for (number, member) in run.members.iter().enumerate() {
        last_writer[grid.touching(&member.bytes)].fill(number);
    }
    let (mut span, mut next) = (Span::default(), 0);
    for (number, member) in run.members.iter().enumerate() {
        let mut emit = hvx.before(member.inst, editor);
        for (value, position) in
            emit.split(member.vector()).into_iter().zip((member.address.offset..).step_by(hvx.width as usize))
        {
            let register = Segment { value, start: 0, length: hvx.width, position };
            register.cut(member.bytes.clone()).into_iter().for_each(|segment| span.write(segment));
        }
        while last_writer.get(next).is_some_and(|&writer| writer <= number) {
            let window = emit.assemble(&span.section(grid.window(next), grid.window(next).start));
            write(next, window, &mut emit);
            next += 1;
        }
    }
}

/// Writes the bytes of a window that spill into the next block. `end` points at its last byte. An aligned window has
/// none, and is written a second time instead, so that no mask is empty.
fn write_tail<'ir>(
    window: Value<'ir>,
    end: Value<'ir>,
    shift: Value<'ir>,
    source: Inst<'ir>,
    emit: &mut Emitter<'_, 'ir>,
) {
    emit.store_block(emit.shift_up(window, window, shift), emit.block_of(end), Some(emit.lanes_through(end)), source);
}

pub fn rewrite_run<'ir>(run: &Run<'_, 'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
    let first = run.first();
    let (grid, source) = (run.grid(hvx, first.remainder), first.inst);
    let start = hvx.before(source, editor).offset(first.pointer(), grid.window(0).start - first.address.offset);
    let mut previous = None;
    let mut rounded = None;
    for_each_window(run, grid, hvx, editor, |index, window, emit| {
        let (place, distance) = (grid.window(index), index as i64 * hvx.width);
        let written = intersection(&place, &run.bytes);
        let lanes = written.start - place.start..written.end - place.start;
        if first.remainder.is_some() {
            let mask = (written != place).then(|| hvx.constant_mask(&lanes));
            return emit.store_block(window, emit.offset(start, distance), mask, source);
        }
        if written != place {
            return Piece::of_lanes(emit.offset(start, distance), &lanes, source, emit).store(window, emit);
        }
        let (block, shift) = *rounded.get_or_insert_with(|| (emit.block_of(start), emit.address(start)));
        let mask = previous.is_none().then(|| emit.not(emit.lanes_below(shift)));
        let value = emit.shift_up(window, previous.replace(window).unwrap_or(window), shift);
        emit.store_block(value, emit.offset(block, distance), mask, source);
        if place.end + hvx.width > run.bytes.end {
            write_tail(window, emit.offset(start, distance + hvx.width - 1), shift, source, emit);
        }
    });
    run.members.iter().for_each(|member| editor.erase(member.inst));
}

/// A stream's first byte, computed before the loop.
pub fn first_byte<'ir>(
    stream: &Stream<'_, 'ir>,
    frame: &Frame<'ir>,
    hvx: Hvx<'ir>,
    editor: &mut Editor<'ir>,
) -> Value<'ir> {
    let first = stream.run.first();
    let pointer = frame.first_value(first.pointer(), editor);
    hvx.before(frame.entry, editor).offset(pointer, stream.run.bytes.start - first.address.offset)
}

/// Stores, after a peeled loop, the vector that its lagging windows end short of.
pub fn store_last_vector<'ir>(
    stream: &Stream<'_, 'ir>,
    vector: &Chain<'ir>,
    frame: &Frame<'ir>,
    editor: &mut Editor<'ir>,
) {
    let last = stream.run.members.iter().max_by_key(|member| member.address.offset).expect("a run is never empty");
    let vector = vector.copy(frame.exit, |value| value, editor);
    let store = editor.insert_copy(last.inst, frame.exit);
    editor.old_set_operand(store, 0, vector);
}

/// In a peeled loop, the stored vectors are the aligned blocks already.
pub fn rewrite_stream<'ir>(
    stream: &Stream<'_, 'ir>,
    start: Value<'ir>,
    frame: &Frame<'ir>,
    is_peeled: bool,
    hvx: Hvx<'ir>,
    editor: &mut Editor<'ir>,
) {
    let (run, source) = (&stream.run, stream.run.first().inst);
    let emit = hvx.before(frame.entry, editor);
    let (first_block, shift) = (emit.block_of(start), emit.address(start));
    let (first_mask, nothing) = (emit.not(emit.lanes_below(shift)), emit.freeze(hvx.register().poison()));
    drop(emit);
    let block = frame.advancing(first_block, hvx.word(stream.stride), editor);
    let mask = frame.start(first_mask, editor);
    // LLVM's software pipeliner miscompiles a phi whose later value is invariant, so that is computed in the loop.
    let all_lanes = hvx.before(frame.body.terminator(), editor).mask_or_its_opposite(*mask);
    frame.carry(mask, all_lanes, editor);
    let carried = (!is_peeled).then(|| frame.start(nothing, editor));

    let mut previous = carried.map(|phi| *phi);
    for_each_window(run, run.grid(hvx, None), hvx, editor, |index, window, emit| {
        let value = previous
            .as_mut()
            .map_or(window, |previous| emit.shift_up(window, std::mem::replace(previous, window), shift));
        emit.store_block(value, emit.offset(block, index as i64 * hvx.width), (index == 0).then_some(*mask), source);
    });
    if let (Some(phi), Some(window)) = (carried, previous) {
        frame.carry(phi, window, editor);
        let mut emit = hvx.before(frame.exit, editor);
        let end = emit.offset(emit.add_bytes(block, emit.lane_of(start)), stream.stride - 1);
        write_tail(window, end, shift, source, &mut emit);
    }
    run.members.iter().for_each(|member| editor.erase(member.inst));
}
