//! Loads the blocks of a run, and makes its windows of them. Each block and window is made once, where it is first
//! wanted.
//!
//! Where the remainder is known, a window is a block. The grid has no window without a byte of the run, and the first
//! and the last have constant masks.
//!
//! Otherwise a window straddles two blocks. Its *upper* block is the one that holds its last byte, and its *lower*
//! block is the upper one of the window before. The first window's lower block is the *head*: the one that holds the
//! run's first byte. So each block is named by a byte of the run, however the run lies:
//!
//! ```text
//!                head       upper 0     upper 1                head = upper 0    upper 1
//! blocks     [.  .  .  a][b  c  d  e][f  g  .  .]                [a  b  c  d][e  f  g  .]
//! windows          [.  a  b  c][d  e  f  g]                   [.  a  b  c][d  e  f  g]
//! ```
//!
//! On the right, the block before `a` is not the run's. The head stands in for it, and gives only bytes that no member
//! wants. Only the first and the last blocks can hold bytes outside the run, and those are loaded within [`Bounds`].
//!
//! A lag moves the windows, but not the head or the lower bounds, so nothing before the run is read for it either.

use super::emitter::Emitter;
use super::runs::Run;
use crate::domain::span::{Grid, Span};
use crate::ir::{Access, Opcode, Predicate, Value};

/// The first and the last lane of a block that may be read. `None` stands for the block's own end.
#[derive(Clone, Copy, Default)]
pub struct Bounds<'ir> {
    pub first: Option<Value<'ir>>,
    pub last: Option<Value<'ir>>,
}

#[derive(Clone, Copy, Default)]
pub struct Window<'ir> {
    /// Those of its upper block.
    pub bounds: Bounds<'ir>,
    /// Its upper block and its own bytes, once they are in registers.
    upper_block: Option<Value<'ir>>,
    pub value: Option<Value<'ir>>,
}

/// What it takes to make windows that are not blocks.
#[derive(Clone, Copy)]
struct Shift<'ir> {
    /// Moves a window's last byte from its lane in the upper block to the last lane.
    amount: Value<'ir>,
    head: Value<'ir>,
}

pub struct Reader<'ir> {
    grid: Grid,
    original: Access<'ir>,
    /// Points at the upper block of the first window. The other windows' follow it.
    pub anchor: Value<'ir>,
    /// `None` where the windows are the blocks.
    shift: Option<Shift<'ir>>,
    pub windows: Vec<Window<'ir>>,
}

/// The ways to start. In each, `origin` points at the family's offset zero.
impl<'ir> Reader<'ir> {
    /// For a run whose remainder is known.
    pub fn aligned(run: &Run<'_, 'ir>, origin: Value<'ir>, emit: &Emitter<'_, 'ir>) -> Self {
        debug_assert!(run.remainder().is_some());
        let hvx = emit.hvx;
        let grid = run.grid(hvx);
        let last = grid.count - 1;
        let mut windows = vec![Window::default(); grid.count];
        if grid.window(0).start < run.bytes.start {
            windows[0].bounds.first = Some(hvx.word(run.bytes.start - grid.window(0).start));
        }
        if run.bytes.end < grid.window(last).end {
            windows[last].bounds.last = Some(hvx.word(run.bytes.end - 1 - grid.window(last).start));
        }
        let anchor = emit.offset(origin, grid.window(0).start);
        Self { grid, original: run.first().inst, anchor, shift: None, windows }
    }

    /// For any run. It loads the head at once. Given a lag, which is less than the width, each window, and so each
    /// member, holds the bytes that lie so much earlier.
    pub fn shifted(
        run: &Run<'_, 'ir>,
        origin: Value<'ir>,
        lag: Option<Value<'ir>>,
        emit: &mut Emitter<'_, 'ir>,
    ) -> Self {
        let grid = run.shifted_grid(emit.hvx);
        let original = run.first().inst;
        let first_byte = emit.offset(origin, run.bytes.start);
        let lagging_origin = match lag {
            Some(lag) => emit.add_bytes(origin, emit.negate(lag)),
            None => origin,
        };
        // The last byte of the first window. Every window's last byte is in the same lane.
        let window_end = emit.offset(lagging_origin, grid.window(0).end - 1);
        let anchor = emit.block_of(window_end);
        // Modulo the width, this is the distance from that lane to the last.
        let amount = emit.not(emit.address(window_end));

        // An upper block can start before the run only if its window does. The first window does if it is short, and a
        // lag may bring one more there.
        let is_first_window_short = grid.window(0).start < run.bytes.start;
        let early_windows = usize::from(is_first_window_short) + usize::from(lag.is_some());
        let mut windows = vec![Window::default(); grid.count];
        for (index, window) in windows.iter_mut().enumerate().take(early_windows) {
            window.bounds.first = Some(first_lane_in_run(anchor, index, first_byte, emit));
        }
        // The last window ends where the run does, less the lag.
        windows[grid.count - 1].bounds.last = Some(emit.lane_of(window_end));

        let first_lane = emit.lane_of(first_byte);
        let head = load_head(run, first_byte, first_lane, emit);
        if is_first_window_short && lag.is_some() {
            debug_assert!(grid.count > 1, "the block needs no last bound");
            windows[0].upper_block = Some(load_no_lower_than_head(anchor, first_byte, first_lane, original, emit));
        }
        Self { grid, original, anchor, shift: Some(Shift { amount, head }), windows }
    }
}

impl<'ir> Reader<'ir> {
    pub fn upper_block(&mut self, index: usize, emit: &mut Emitter<'_, 'ir>) -> Value<'ir> {
        let window = &mut self.windows[index];
        if let Some(block) = window.upper_block {
            return block;
        }
        let pointer = emit.offset(self.anchor, index as i64 * self.grid.width);
        let block = load_within(pointer, window.bounds, self.original, emit);
        window.upper_block = Some(block);
        block
    }

    /// `None` where the windows are the blocks.
    pub fn lower_block(&mut self, index: usize, emit: &mut Emitter<'_, 'ir>) -> Option<Value<'ir>> {
        let shift = self.shift?;
        Some(if index == 0 { shift.head } else { self.upper_block(index - 1, emit) })
    }

    /// Says that a window's lower block is in a register already.
    pub fn set_lower_block(&mut self, index: usize, block: Value<'ir>) {
        if index == 0 {
            self.shift.as_mut().expect("the windows have lower blocks").head = block;
        } else {
            self.windows[index - 1].upper_block = Some(block);
        }
    }

    pub fn window(&mut self, index: usize, emit: &mut Emitter<'_, 'ir>) -> Value<'ir> {
        if let Some(value) = self.windows[index].value {
            return value;
        }
        let lower = self.lower_block(index, emit);
        let upper = self.upper_block(index, emit);
        let value = match self.shift.zip(lower) {
            Some((shift, lower)) => emit.shift_up(upper, lower, shift.amount),
            None => upper,
        };
        self.windows[index].value = Some(value);
        value
    }

    /// Which window each of the run's bytes is in.
    pub fn layout(&self) -> Span<usize> {
        self.grid.span()
    }
}

/// The lane at which the run starts in the upper block of a window, or zero if it starts before that block.
fn first_lane_in_run<'ir>(
    anchor: Value<'ir>,
    index: usize,
    first_byte: Value<'ir>,
    emit: &Emitter<'_, 'ir>,
) -> Value<'ir> {
    let run_start = emit.address(first_byte);
    let block_start = emit.address(emit.offset(anchor, index as i64 * emit.hvx.width));
    emit.binary_intrinsic("llvm.smax", emit.binary(Opcode::Sub, run_start, block_start), emit.hvx.word(0))
}

fn load_head<'ir>(
    run: &Run<'_, 'ir>,
    first_byte: Value<'ir>,
    first_lane: Value<'ir>,
    emit: &mut Emitter<'_, 'ir>,
) -> Value<'ir> {
    let hvx = emit.hvx;
    let mut bounds = Bounds { first: Some(first_lane), last: None };
    // Only a run that is shorter than a block can also end inside its first one.
    if run.length() < hvx.width {
        let last_lane = emit.binary(Opcode::Add, first_lane, hvx.word(run.length() - 1));
        bounds.last = Some(emit.binary_intrinsic("llvm.umin", last_lane, hvx.last_lane()));
    }
    load_within(emit.block_of(first_byte), bounds, run.first().inst, emit)
}

/// A short first window may lag so far that its upper block is not the run's. Nothing in that block is wanted then, so
/// the head is loaded in its place.
fn load_no_lower_than_head<'ir>(
    block: Value<'ir>,
    first_byte: Value<'ir>,
    first_lane: Value<'ir>,
    original: Access<'ir>,
    emit: &mut Emitter<'_, 'ir>,
) -> Value<'ir> {
    let starts_before_run = || emit.compare(Predicate::Ult, block, first_byte);
    let loaded = emit.select(starts_before_run(), emit.block_of(first_byte), block);
    let first = emit.select(starts_before_run(), first_lane, emit.hvx.word(0));
    load_within(loaded, Bounds { first: Some(first), last: None }, original, emit)
}

fn load_within<'ir>(
    block: Value<'ir>,
    bounds: Bounds<'ir>,
    original: Access<'ir>,
    emit: &mut Emitter<'_, 'ir>,
) -> Value<'ir> {
    let mask = match (bounds.first, bounds.last) {
        (None, None) => None,
        (Some(first), None) => Some(emit.lanes(Predicate::Uge, first)),
        (None, Some(last)) => Some(emit.lanes(Predicate::Ule, last)),
        (Some(first), Some(last)) => {
            Some(emit.binary(Opcode::And, emit.lanes(Predicate::Uge, first), emit.lanes(Predicate::Ule, last)))
        }
    };
    emit.load_block(block, mask, original)
}
