//! Rewrites runs and streams of loads.

use std::ops::Range;

use super::access::Access;
use super::chain::Frame;
use super::machine::{Emitter, Hvx};
use super::runs::Run;
use super::streams::Stream;
use crate::domain::span::{Grid, Segment, Span, intersection};
use crate::ir::{Editor, Inst, Opcode, Predicate, Value};

/// The aligned block that holds some byte, and the first and last of its lanes that the source reads, unless those are
/// certainly the block's own.
#[derive(Clone, Copy, Default)]
struct Bounds<'ir> {
    first: Option<Value<'ir>>,
    last: Option<Value<'ir>>,
}

/// Loads the windows of a grid, each when it is first wanted.
struct Reader<'ir> {
    grid: Grid,
    source: Inst<'ir>,
    /// The block that holds the last byte of window 0. The later windows' follow it.
    anchor: Value<'ir>,
    /// Moves a block up against the end of its window. `None` where the windows are the blocks.
    shift: Option<Value<'ir>>,
    bounds: Vec<Bounds<'ir>>,
    /// `blocks[0]` holds the run's first byte, and `blocks[i + 1]` the last byte of window `i`.
    blocks: Vec<Option<Value<'ir>>>,
    windows: Vec<Option<Value<'ir>>>,
}

fn load_within<'ir>(
    block: Value<'ir>,
    bounds: Bounds<'ir>,
    source: Inst<'ir>,
    emit: &mut Emitter<'_, 'ir>,
) -> Value<'ir> {
    let limits = [(Predicate::Uge, bounds.first), (Predicate::Ule, bounds.last)];
    let masks = limits.into_iter().filter_map(|(predicate, lane)| Some(emit.lanes(predicate, lane?)));
    let mask = masks.reduce(|a, b| emit.binary(Opcode::And, a, b));
    emit.load_block(block, mask, source)
}

impl<'ir> Reader<'ir> {
    /// `origin` points at the family's offset zero. The windows lie `lag` bytes before the grid's, if that is given.
    /// The block with the first byte is loaded at once.
    fn open(run: &Run<'_, 'ir>, origin: Value<'ir>, lag: Option<Value<'ir>>, emit: &mut Emitter<'_, 'ir>) -> Self {
        let (hvx, source) = (emit.hvx, run.first().inst);
        let remainder = run.first().remainder.filter(|_| lag.is_none());
        let (grid, bytes) = (run.grid(hvx, remainder), &run.bytes);
        let (mut bounds, mut blocks) = (vec![Bounds::default(); grid.count], vec![None; grid.count + 1]);
        let (final_window, windows) = (grid.window(grid.count - 1), vec![None; grid.count]);
        if remainder.is_some() {
            bounds[0].first =
                Some(bytes.start - grid.window(0).start).filter(|&lane| lane > 0).map(|lane| hvx.word(lane));
            bounds[grid.count - 1].last =
                (bytes.end < final_window.end).then(|| hvx.word(bytes.end - 1 - final_window.start));
            return Self {
                grid,
                source,
                anchor: emit.offset(origin, grid.window(0).start),
                shift: None,
                bounds,
                blocks,
                windows,
            };
        }

        let start = emit.offset(origin, bytes.start);
        let lagging = lag.map_or(origin, |lag| emit.add_bytes(origin, emit.negate(lag)));
        let window_end = emit.offset(lagging, grid.window(0).end - 1);
        let (anchor, shift) = (emit.block_of(window_end), emit.not(emit.address(window_end)));
        let reaching_before = usize::from(grid.window(0).start < bytes.start) + usize::from(lag.is_some());
        for (bounds, index) in bounds.iter_mut().take(reaching_before).zip(0..) {
            let distance =
                emit.binary(Opcode::Sub, emit.address(start), emit.address(emit.offset(anchor, index * hvx.width)));
            bounds.first = Some(emit.arithmetic("smax", distance, hvx.word(0)));
        }
        bounds[grid.count - 1].last = Some(emit.lane_of(window_end));

        let first = emit.lane_of(start);
        let last = (bytes.end - bytes.start < hvx.width).then(|| {
            let last = emit.binary(Opcode::Add, first, hvx.word(bytes.end - bytes.start - 1));
            emit.arithmetic("umin", last, hvx.word(hvx.width - 1))
        });
        let head = load_within(emit.block_of(start), Bounds { first: Some(first), last }, source, emit);
        blocks[0] = Some(head);
        if lag.is_some() && grid.window(0).start < bytes.start {
            // A short first window may lag so far that its block is not the run's. Nothing in it is wanted then.
            let block = emit.select(emit.compare(Predicate::Ult, anchor, start), emit.block_of(start), anchor);
            let first = emit.select(emit.compare(Predicate::Ult, anchor, start), first, hvx.word(0));
            blocks[1] = Some(load_within(block, Bounds { first: Some(first), last: None }, source, emit));
        }
        Self { grid, source, anchor, shift: Some(shift), bounds, blocks, windows }
    }

    fn block(&mut self, number: usize, emit: &mut Emitter<'_, 'ir>) -> Value<'ir> {
        *self.blocks[number].get_or_insert_with(|| {
            let address = emit.offset(self.anchor, (number as i64 - 1) * self.grid.width);
            load_within(address, self.bounds[number - 1], self.source, emit)
        })
    }

    fn window(&mut self, index: usize, emit: &mut Emitter<'_, 'ir>) -> Value<'ir> {
        if let Some(window) = self.windows[index] {
            return window;
        }
        let window = match self.shift {
            Some(shift) => {
                let (low, high) = (self.block(index, emit), self.block(index + 1, emit));
                emit.shift_up(high, low, shift)
            }
            None => self.block(index + 1, emit),
        };
        *self.windows[index].insert(window)
    }

    fn read(&mut self, member: &Access<'ir>, span: &Span<usize>, emit: &mut Emitter<'_, 'ir>) -> Value<'ir> {
        let (start, width) = (member.address.offset, self.grid.width);
        let register = |at: i64| {
            let wanted: Range<i64> = intersection(&(at..at + width), &member.bytes);
            let segments: Vec<_> = (span.section(wanted, at).into_iter())
                .map(|Segment { value, start, length, position }| Segment {
                    value: self.window(value, emit),
                    start,
                    length,
                    position,
                })
                .collect();
            emit.assemble(&segments)
        };
        let registers = (start..start + member.size).step_by(width as usize).map(register).collect();
        emit.join(registers, member.inst.ty())
    }

    fn serve(&mut self, run: &Run<'_, 'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) -> Vec<Value<'ir>> {
        let span = self.grid.span();
        run.members.iter().map(|member| self.read(member, &span, &mut hvx.before(member.inst, editor))).collect()
    }
}

/// Replaces a load, plain or masked, with a vector that has the right value in the lanes that it reads.
pub fn replace<'ir>(load: &Access<'ir>, mut vector: Value<'ir>, editor: &mut Editor<'ir>) {
    if let Some(mask) = load.mask().filter(|_| load.inst.operand(2) != vector.ty().poison()) {
        vector = editor.build_before(load.inst).select(mask, vector, load.inst.operand(2));
    }
    editor.replace(load.inst, vector);
}

fn replace_all<'ir>(run: &Run<'_, 'ir>, vectors: Vec<Value<'ir>>, editor: &mut Editor<'ir>) {
    run.members.iter().zip(vectors).for_each(|(member, vector)| replace(member, vector, editor));
}

pub fn rewrite_run<'ir>(run: &Run<'_, 'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
    let mut emit = hvx.before(run.first().inst, editor);
    let mut reader =
        Reader::open(run, emit.offset(run.first().pointer(), -run.first().address.offset), None, &mut emit);
    drop(emit);
    let vectors = reader.serve(run, hvx, editor);
    replace_all(run, vectors, editor);
}

pub fn rewrite_stream<'ir>(
    stream: &Stream<'_, 'ir>,
    frame: &Frame<'ir>,
    lag: Option<Value<'ir>>,
    hvx: Hvx<'ir>,
    editor: &mut Editor<'ir>,
) {
    let run = &stream.run;
    let pointer = frame.first_value(run.first().pointer(), editor);
    let mut emit = hvx.before(frame.entry, editor);
    let mut reader = Reader::open(run, emit.offset(pointer, -run.first().address.offset), lag, &mut emit);
    let (count, fresh) = (reader.grid.count, (stream.stride / hvx.width) as usize);
    let carried = count - fresh;
    let initial: Vec<_> = (0..carried).map(|index| reader.window(index, &mut emit)).collect();
    let initial_block = reader.shift.map(|_| reader.block(carried, &mut emit));
    drop(emit);

    let windows: Vec<_> = initial.into_iter().map(|window| frame.start(window, editor)).collect();
    reader.windows.iter_mut().zip(&windows).for_each(|(window, phi)| *window = Some(**phi));
    let block = initial_block.map(|block| frame.start(block, editor));
    reader.blocks[carried] = block.map(|phi| *phi);
    reader.anchor = frame.advancing(reader.anchor, hvx.word(stream.stride), editor);
    // Only the first iteration can reach before the stream, and only the last one past it.
    for bounds in &mut reader.bounds[carried..] {
        bounds.first = bounds.first.map(|lane| frame.first_then(lane, hvx.word(0), editor));
        bounds.last = bounds
            .last
            .map(|lane| editor.build_before(run.first().inst).select(frame.is_last, lane, hvx.word(hvx.width - 1)));
    }

    let vectors = reader.serve(run, hvx, editor);
    for (index, phi) in windows.into_iter().enumerate() {
        let next = reader.window(index + fresh, &mut hvx.before(frame.body.terminator(), editor));
        frame.carry(phi, next, editor);
    }
    if let Some(phi) = block {
        frame.carry(phi, reader.blocks[count].expect("the last window has been read"), editor);
    }
    replace_all(run, vectors, editor);
}
