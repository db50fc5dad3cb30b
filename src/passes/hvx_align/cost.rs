//! What a rewrite gains, in packets plus the second trip to memory that each `vmemu` makes.
//!
//! A `vmemu` shares its packet with no other access and no shift, so it costs two. An aligned load, a shift and an
//! aligned store fit in one packet, so aligned code costs about the most numerous of those.

use rustc_hash::FxHashSet;

use super::chain::Chain;
use super::machine::Hvx;
use super::runs::Run;
use super::streams::Stream;
use crate::ir::{Block, Opcode, TripCount, Value};

const UNALIGNED: i64 = 2;
/// Rounding a pointer and working out a shift, and for stores, two masks.
const LOAD_SETUP: i64 = 2;
const STORE_SETUP: i64 = 3;
const ASSUMED_TRIPS: i64 = 16;
/// Longer iterations gain little, and send more trips to the slower remainder.
const UNROLLED_VECTORS: i64 = 4;
const MOST_UNROLLED_WORK: i64 = 160;
/// Of the 32 registers, those left once a loop's own temporaries have theirs.
const CARRYING_REGISTERS: i64 = 24;

fn registers(size: i64, hvx: Hvx<'_>) -> i64 {
    (size + hvx.width - 1) / hvx.width
}

fn as_written(run: &Run<'_, '_>, hvx: Hvx<'_>) -> i64 {
    let each = run
        .members
        .iter()
        .map(|member| registers(member.size, hvx) * if member.is_aligned(hvx) { 1 } else { UNALIGNED });
    each.sum()
}

/// The shifts between the windows and the members that do not lie on them.
fn member_shifts(run: &Run<'_, '_>, hvx: Hvx<'_>) -> i64 {
    let edge = run.grid(hvx, run.first().remainder).window(0).start;
    let off_grid = run.members.iter().filter(|member| (member.address.offset - edge) % hvx.width != 0);
    off_grid.map(|member| registers(member.size, hvx)).sum()
}

pub fn run_pays(run: &Run<'_, '_>, hvx: Hvx<'_>) -> bool {
    let remainder = run.first().remainder;
    let (windows, shifts) = (run.grid(hvx, remainder).count as i64, member_shifts(run, hvx));
    let setup = if run.is_store() { STORE_SETUP } else { LOAD_SETUP };
    let realigned = match remainder {
        Some(_) => windows.max(shifts) + i64::from(run.is_store()),
        None => (windows + 1).max(windows + shifts) + setup,
    };
    realigned < as_written(run, hvx)
}

pub fn expected_trips(count: TripCount) -> i64 {
    match (count.exact, count.most) {
        (0, 0) => ASSUMED_TRIPS,
        (0, most) => ASSUMED_TRIPS.min((i64::from(most) + 1) / 2),
        (exact, _) => exact.into(),
    }
}

pub fn carried_vectors(stream: &Stream<'_, '_>, hvx: Hvx<'_>) -> i64 {
    registers(stream.run.bytes.end - stream.run.bytes.start - stream.stride, hvx) + 1
}

pub fn stream_pays(stream: &Stream<'_, '_>, trips: i64, hvx: Hvx<'_>) -> bool {
    let (run, windows) = (&stream.run, registers(stream.stride, hvx));
    let is_known = run.first().remainder.is_some() && !run.is_store();
    let each_trip = if is_known { windows.max(member_shifts(run, hvx)) } else { windows + member_shifts(run, hvx) };
    let setup = carried_vectors(stream, hvx) + if run.is_store() { STORE_SETUP } else { LOAD_SETUP };
    // A partial access that is not part of a stream costs a run of its own.
    let partial = run.members.iter().filter(|member| member.is_partial).count() as i64;
    (as_written(run, hvx) + partial * STORE_SETUP - each_trip) * trips > setup
}

/// The registers that streams may carry, beside the vectors that are live around the loop already.
pub fn spare_registers<'ir>(body: Block<'ir>, hvx: Hvx<'ir>) -> i64 {
    let is_outside = |value: &Value<'ir>| value.as_inst().is_none_or(|inst| inst.block() != body);
    let mut live = FxHashSet::default();
    for inst in body.instructions() {
        match inst.opcode() {
            Opcode::PHI => _ = live.insert(*inst),
            Opcode::ShuffleVector => {}
            _ => live.extend(inst.operands().filter(is_outside)),
        }
    }
    // A splat takes one register, however long it is.
    let held = |value: &Value<'ir>| {
        hvx.size_of(value.ty()).map(|size| if value.splat_value().is_some() { 1 } else { registers(size, hvx) })
    };
    CARRYING_REGISTERS - live.iter().filter_map(held).sum::<i64>()
}

/// About how many HVX instructions the operations take.
fn vector_work<'ir>(operations: impl Iterator<Item = Value<'ir>>, hvx: Hvx<'ir>) -> i64 {
    let working = operations.filter(|value| !matches!(value.operator(), Some(Opcode::BitCast | Opcode::PHI)));
    working.filter_map(|value| hvx.size_of(value.ty())).map(|size| registers(size, hvx)).sum()
}

/// Each carried vector costs a copy in each iteration. Unrolling shares that out, and gives the scheduler work to overlap.
pub fn unrolling_pays<'ir>(
    streams: &[Stream<'_, 'ir>],
    factor: u32,
    body: Block<'ir>,
    count: TripCount,
    hvx: Hvx<'ir>,
) -> bool {
    let (factor, work) = (i64::from(factor), vector_work(body.instructions().map(|inst| *inst), hvx));
    let longest = streams.iter().map(|stream| stream.stride).max().unwrap_or(0);
    count.is_computable
        && count.may_unroll
        && expected_trips(count) >= 4 * factor
        && longest * factor <= UNROLLED_VECTORS * hvx.width
        && work * factor <= MOST_UNROLLED_WORK
}

/// Peeling saves the output its shifts, and computes the last vector twice.
pub fn peeling_pays<'ir>(last_vector: &Chain<'ir>, output: &Stream<'_, 'ir>, trips: i64, hvx: Hvx<'ir>) -> bool {
    let loads = last_vector.instructions.iter().filter(|inst| inst.opcode() == Opcode::Load).count() as i64;
    let again = loads * UNALIGNED + vector_work(last_vector.instructions.iter().map(|inst| **inst), hvx) / 2;
    let vectors = (trips * registers(output.stride, hvx)).min(2 * ASSUMED_TRIPS);
    // A shift often finds a free slot, so about every third one costs a packet.
    again < vectors / 3
}
