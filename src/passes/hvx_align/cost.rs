//! What a rewrite gains. The unit is a packet, and an unaligned access (`vmemu`) adds one for its second trip to memory.
//!
//! A `vmemu` shares its packet with no other access and no shift, so it costs two. An aligned load, a shift and an
//! aligned store fit in one packet, so aligned code costs about the most numerous of those.
//!
//! No rewrite is right or wrong by what is decided here.

use rustc_hash::FxHashSet;

use super::chain::Chain;
use super::machine::Hvx;
use super::runs::{Run, Stream};
use crate::ir::{Block, Inst, Opcode, TripCount, Value};

const ALIGNED: i64 = 1;
const UNALIGNED: i64 = 2;
/// Rounding a pointer and working out a shift, and for stores, two masks.
const LOAD_SETUP: i64 = 2;
const STORE_SETUP: i64 = 3;
const ASSUMED_TRIPS: i64 = 16;
const LEAST_UNROLLED_TRIPS: i64 = 4;
/// Longer iterations gain little, and send more trips to the slower loop that runs those left over.
const UNROLLED_VECTORS: i64 = 4;
const MOST_UNROLLED_WORK: i64 = 160;
/// Of the 32 registers, those left once a loop's own temporaries have theirs.
const CARRYING_REGISTERS: i64 = 24;

/// Which runs and streams are rewritten.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    WhereItPays,
    WhereverPossible,
}

fn as_written(run: &Run<'_, '_>, hvx: Hvx<'_>) -> i64 {
    let mut cost = 0;
    for member in &run.members {
        let each_register = if member.is_aligned(hvx) { ALIGNED } else { UNALIGNED };
        cost += hvx.registers_for(member.size) * each_register;
    }
    cost
}

fn setup(run: &Run<'_, '_>) -> i64 {
    if run.is_store() { STORE_SETUP } else { LOAD_SETUP }
}

/// The shifts between the windows and the members that do not lie on them.
fn member_shifts(run: &Run<'_, '_>, hvx: Hvx<'_>) -> i64 {
    let edge = run.grid(hvx).window(0).start;
    let off_grid = run.members.iter().filter(|member| (member.offset() - edge) % hvx.width != 0);
    off_grid.map(|member| hvx.registers_for(member.size)).sum()
}

pub fn run_pays(run: &Run<'_, '_>, hvx: Hvx<'_>) -> bool {
    let windows = run.grid(hvx).count as i64;
    let member_shifts = member_shifts(run, hvx);
    let realigned = if run.remainder().is_some() {
        let masks = i64::from(run.is_store());
        windows.max(member_shifts) + masks
    } else {
        let blocks = windows + 1;
        blocks.max(windows + member_shifts) + setup(run)
    };
    realigned < as_written(run, hvx)
}

pub fn expected_trips(count: TripCount) -> i64 {
    // LLVM gives zero for what it does not know.
    match (count.exact, count.most) {
        (0, 0) => ASSUMED_TRIPS,
        (0, most) => ASSUMED_TRIPS.min((i64::from(most) + 1) / 2),
        (exact, _) => exact.into(),
    }
}

/// The windows that an iteration shares with the next, and one more register for the shift between windows and blocks.
pub fn carried_vectors(stream: &Stream<'_, '_>, hvx: Hvx<'_>) -> i64 {
    hvx.registers_for(stream.run.length() - stream.stride) + 1
}

pub fn stream_pays(stream: &Stream<'_, '_>, trips: i64, hvx: Hvx<'_>) -> bool {
    let run = &stream.run;
    // A partial access that is not part of a stream costs a run of its own: for a load too, two masks.
    let partial_members = run.members.iter().filter(|member| member.is_partial).count() as i64;
    let trip_before = as_written(run, hvx) + partial_members * STORE_SETUP;

    let windows = hvx.registers_for(stream.stride);
    let member_shifts = member_shifts(run, hvx);
    let are_windows_blocks = run.remainder().is_some() && !run.is_store();
    let trip_after = if are_windows_blocks { windows.max(member_shifts) } else { windows + member_shifts };
    (trip_before - trip_after) * trips > carried_vectors(stream, hvx) + setup(run)
}

/// The registers that streams may carry, beside the vectors that are live around the loop already.
pub fn spare_registers<'ir>(body: Block<'ir>, hvx: Hvx<'ir>) -> i64 {
    let is_outside = |value: &Value<'ir>| value.as_inst().is_none_or(|inst| inst.block() != body);
    let mut live = FxHashSet::default();
    for inst in body.instructions() {
        match inst.opcode() {
            Opcode::PHI => {
                live.insert(*inst);
            }
            Opcode::ShuffleVector => {}
            _ => live.extend(inst.operands().filter(is_outside)),
        }
    }
    let mut spare = CARRYING_REGISTERS;
    for value in live {
        if let Some(size) = hvx.size_of(value.ty()) {
            // A splat takes one register, however long it is.
            spare -= if value.splat_value().is_some() { 1 } else { hvx.registers_for(size) };
        }
    }
    spare
}

/// About how many HVX instructions the operations take.
fn vector_work<'ir>(operations: impl Iterator<Item = Inst<'ir>>, hvx: Hvx<'ir>) -> i64 {
    let working = operations.filter(|inst| !matches!(inst.opcode(), Opcode::BitCast | Opcode::PHI));
    working.filter_map(|inst| hvx.size_of(inst.ty())).map(|size| hvx.registers_for(size)).sum()
}

/// Each carried vector costs a copy in each iteration. Unrolling shares that out, and gives the scheduler work to
/// overlap.
pub fn unrolling_pays<'ir>(
    streams: &[Stream<'_, 'ir>],
    factor: u32,
    body: Block<'ir>,
    count: TripCount,
    hvx: Hvx<'ir>,
) -> bool {
    let factor = i64::from(factor);
    let longest_stride = streams.iter().map(|stream| stream.stride).max().unwrap_or(0);
    count.is_computable
        && count.may_unroll
        && expected_trips(count) >= LEAST_UNROLLED_TRIPS * factor
        && longest_stride * factor <= UNROLLED_VECTORS * hvx.width
        && vector_work(body.instructions(), hvx) * factor <= MOST_UNROLLED_WORK
}

/// Peeling saves the output its shifts, and computes the last vector twice.
pub fn peeling_pays<'ir>(last_vector: &Chain<'ir>, output: &Stream<'_, 'ir>, trips: i64, hvx: Hvx<'ir>) -> bool {
    let operations = last_vector.instructions.iter().copied();
    let loads = operations.clone().filter(|inst| inst.as_load().is_some()).count() as i64;
    let computing_again = loads * UNALIGNED + vector_work(operations, hvx) / 2;
    let saved_shifts = (trips * hvx.registers_for(output.stride)).min(2 * ASSUMED_TRIPS);
    // A shift often finds a free slot, so about every third one costs a packet.
    computing_again < saved_shifts / 3
}
