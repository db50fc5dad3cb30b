//! Goes between a run's members and its windows, where all shifts are constant.

use std::ops::Range;

use super::access::VectorAccess;
use super::emitter::Emitter;
use super::machine::Hvx;
use super::runs::Run;
use crate::domain::span::{Grid, Segment, Span, intersection};
use crate::ir::{Editor, Value};

/// A vector that has a load's value in the lanes that it reads. `layout` says which window each byte is in.
pub fn cut_member<'ir>(
    member: &VectorAccess<'ir>,
    layout: &Span<usize>,
    emit: &mut Emitter<'_, 'ir>,
    mut window: impl FnMut(usize, &mut Emitter<'_, 'ir>) -> Value<'ir>,
) -> Value<'ir> {
    let width = emit.hvx.width;
    let mut registers = Vec::new();
    for start in (member.offset()..member.offset() + member.size).step_by(width as usize) {
        let wanted = intersection(&(start..start + width), &member.bytes);
        let mut segments = Vec::new();
        for segment in layout.section(wanted, start) {
            segments.push(segment.with_value(window(segment.value, emit)));
        }
        registers.push(emit.assemble(&segments));
    }
    emit.join(registers, member.inst.ty())
}

/// A window whose bytes have all been given their last values.
pub struct Window<'ir> {
    pub value: Value<'ir>,
    /// How many bytes after the grid's first window it lies.
    pub distance: i64,
    /// Its lanes that are in the run.
    pub lanes: Range<i64>,
}

impl Window<'_> {
    pub fn is_whole(&self, hvx: Hvx<'_>) -> bool {
        self.lanes == (0..hvx.width)
    }
}

/// Puts the members' bytes together into windows, and has `store` store each, in rising order.
///
/// Each is stored at the last member that it, or a window before it, has bytes from, or `delay` members after that.
/// So no byte is written earlier than the source writes it, and where members overlap, the later one wins.
pub fn gather<'ir>(
    run: &Run<'_, 'ir>,
    grid: Grid,
    delay: usize,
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
        let place = run.members[(number + delay).min(run.members.len() - 1)];
        let mut emit = Emitter::before(*place.inst, hvx, editor);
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
