//! Cuts the loose bytes of a private parameter into the values that can cross a call.
//!
//! One poison byte makes a whole loaded value poison, and a pointer does not survive being read in part. So a slot lies
//! within every load and store that the callee has of it. A slot is *carried* if the callee may hand it on unread, by
//! copying it or by not writing it this time. That must spoil nothing for the callers either, so it is cut further where
//! they have a pointer, or may leave one part poison and then read another.

use std::ops::Range;

use super::privacy::Setting;
use super::roles::WORD;
use crate::domain::footprint::{Byte, Content, Edges, Footprint};
use crate::ir::{Function, Type};

const LONGEST_NUMBER: usize = 8;

#[derive(Clone)]
pub struct Slot<'ir> {
    pub range: Range<usize>,
    /// An integer or a pointer. Some conventions change the bits of a float that is NaN.
    pub ty: Type<'ir>,
    /// What is done to its first byte, and so to all.
    pub usage: Byte,
    /// Whether some load or store has it together with another slot.
    pub is_part: bool,
}

/// Slots that some load or store joins, so that all or none of them leave memory.
pub type Unit<'ir> = Vec<Slot<'ir>>;

pub fn units<'ir>(function: Function<'ir>, footprint: &Footprint, setting: &Setting) -> Vec<Unit<'ir>> {
    let mut bytes = footprint.bytes().to_vec();
    bytes.truncate(setting.bytes.len());
    inherit(&mut bytes, setting);
    let mut units = Vec::new();
    let mut runs = footprint.loose_runs().filter(|run| run.end <= setting.bytes.len()).peekable();
    while let Some(mut run) = runs.next() {
        // Each byte that is only filled or copied is a run by itself.
        while let Some(next) = runs.next_if(|next| next.start == run.end && !is_cut(&bytes, next.start)) {
            run.end = next.end;
        }
        let Some(slots) = slots_of(function, &bytes, run) else { continue };
        units.extend(slots.chunk_by(|_, next| next.usage.continues_access).map(<[Slot<'ir>]>::to_vec));
    }
    units
}

/// Gives each carried piece the callers' types, and their edges where it needs them.
fn inherit(bytes: &mut [Byte], setting: &Setting) {
    let mut start = 0;
    for piece in bytes.chunk_by_mut(|before, after| !before.edges().lie_before(after.edges())) {
        let around: Vec<_> = setting.bytes[start..start + piece.len()].iter().map(|around| around.usage).collect();
        start += piece.len();
        if !piece[0].is_written && !piece[0].is_copied {
            continue;
        }
        let needs_edges = piece[0].content == Content::Untyped || may_spread_poison(&around);
        for (byte, around) in piece.iter_mut().zip(&around) {
            byte.content = byte.content.or(around.content);
            if needs_edges {
                byte.read_edges = byte.read_edges.or(around.edges());
            }
        }
    }
}

/// Whether some of these bytes may be poison while others are not, and one of the others may then be read alone.
fn may_spread_poison(bytes: &[Byte]) -> bool {
    let is_divided =
        |edges: fn(&Byte) -> Edges| bytes.windows(2).any(|pair| edges(&pair[0]).lie_before(edges(&pair[1])));
    let any = |has: fn(&Byte) -> bool| bytes.iter().any(has);
    let (is_written_in_parts, is_read_in_parts) =
        (is_divided(|byte| byte.write_edges), is_divided(|byte| byte.read_edges));
    // What is only copied in and out again counts as one value, as it does for LLVM's own SROA.
    let is_told_apart = if is_written_in_parts {
        is_read_in_parts || any(|byte| byte.is_copied)
    } else {
        is_read_in_parts && any(|byte| byte.is_copied_into)
    };
    is_told_apart && any(|byte| byte.may_be_poison)
}

fn is_cut(bytes: &[Byte], offset: usize) -> bool {
    let (before, after) = (&bytes[offset - 1], &bytes[offset]);
    before.edges().lie_before(after.edges()) || before.content != after.content
}

/// `None` if part of the run has no one type.
fn slots_of<'ir>(function: Function<'ir>, bytes: &[Byte], run: Range<usize>) -> Option<Vec<Slot<'ir>>> {
    let mut slots = Vec::new();
    let mut start = run.start;
    while start < run.end {
        let room = (start + 1..run.end).find(|&offset| is_cut(bytes, offset)).unwrap_or(run.end) - start;
        let number = |longest: usize| {
            let length = 1 << room.min(longest).ilog2();
            (length, function.int_type(8 * length as u32))
        };
        let (length, ty) = match bytes[start].content {
            Content::Number => number(LONGEST_NUMBER),
            Content::Untyped => number(WORD),
            Content::Pointer { space } if function.module().pointer_width(space) as usize == 8 * room => {
                (room, function.ty().pointer(space))
            }
            Content::Pointer { .. } | Content::Mixed => return None,
        };
        let is_part = [start, start + length].iter().any(|&at| bytes.get(at).is_some_and(|byte| byte.continues_access));
        slots.push(Slot { range: start..start + length, ty, usage: bytes[start], is_part });
        start += length;
    }
    Some(slots)
}
