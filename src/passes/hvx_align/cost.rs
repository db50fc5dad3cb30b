//! What a rewrite gains. The unit is a packet, and an unaligned access (`vmemu`) adds one for its second trip to
//! memory.
//!
//! A `vmemu` shares its packet with no other access and no shift, so it costs two. An aligned load, a shift and an
//! aligned store fit in one packet, so aligned code costs about the most numerous of those.
//!
//! No rewrite is right or wrong by what is decided here.

use rustc_hash::FxHashSet;

use super::chain::Chain;
use super::machine::Hvx;
use super::outline::{Body, Outline, Trips};
use super::runs::{Run, Stream};
use super::shield;
use crate::ir::{Editor, Inst, Opcode, Value};

const ALIGNED: i64 = 1;
const UNALIGNED: i64 = 2;
/// Rounding a pointer and working out a shift, and for stores, two masks.
const LOAD_SETUP: i64 = 2;
const STORE_SETUP: i64 = 3;
pub const ASSUMED_TRIPS: i64 = 16;
/// Of the 32 registers, those left once a loop's own temporaries have theirs.
const CARRYING_REGISTERS: i64 = 24;

/// Which runs and streams are rewritten.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    WhereItPays,
    WhereverPossible,
}

#[derive(Clone, Copy)]
pub struct Options {
    pub policy: Policy,
    /// The instructions that the versions of one function's loops may add up to.
    pub budget: u32,
}

/// What a run costs if this pass leaves it.
fn as_written(run: &Run<'_, '_>, hvx: Hvx<'_>) -> i64 {
    if shield::is_realigned_safely(run, hvx) {
        return hvx.registers_for(run.length()) + LOAD_SETUP;
    }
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

pub fn expected_trips<'ir>(body: &Body<'ir>, outline: &Outline<'ir>, editor: &Editor<'ir>) -> i64 {
    let Some(trips) = Trips::of(body, outline) else { return ASSUMED_TRIPS };
    let typical = || trips.most(body, outline, editor).map_or(ASSUMED_TRIPS, |most| ASSUMED_TRIPS.min((most + 1) / 2));
    trips.exact().unwrap_or_else(typical)
}

/// The windows that an iteration shares with the next, and one more register for the shift between windows and blocks.
pub fn carried_vectors(stream: &Stream<'_, '_>, hvx: Hvx<'_>) -> i64 {
    hvx.registers_for(stream.run.length() - stream.stride) + 1
}

pub fn stream_pays(stream: &Stream<'_, '_>, trips: i64, hvx: Hvx<'_>) -> bool {
    stream_saving(stream, hvx) * trips > stream_setup(stream, hvx)
}

pub fn stream_setup(stream: &Stream<'_, '_>, hvx: Hvx<'_>) -> i64 {
    carried_vectors(stream, hvx) + setup(&stream.run)
}

/// In each iteration.
pub fn stream_saving(stream: &Stream<'_, '_>, hvx: Hvx<'_>) -> i64 {
    let run = &stream.run;
    // A partial access that is not part of a stream costs a run of its own: for a load too, two masks.
    let partial_members = run.members.iter().filter(|member| member.is_partial).count() as i64;
    let trip_before = as_written(run, hvx) + partial_members * STORE_SETUP;

    let windows = hvx.registers_for(stream.stride);
    let member_shifts = member_shifts(run, hvx);
    let are_windows_blocks = run.remainder().is_some() && !run.is_store();
    let trip_after = if are_windows_blocks { windows.max(member_shifts) } else { windows + member_shifts };
    trip_before - trip_after
}

/// The registers that streams may carry, beside the vectors that are live around the loop already.
pub fn spare_registers<'ir>(body: &Body<'ir>, hvx: Hvx<'ir>) -> i64 {
    let is_outside = |value: &Value<'ir>| value.as_inst().is_none_or(|inst| !body.contains(inst.block()));
    let mut live = FxHashSet::default();
    for inst in body.instructions() {
        match inst.opcode() {
            Opcode::PHI if inst.block() == body.header() => {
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

/// About how many instructions the vector operations take. Those on vectors that HVX does not hold go a lane at a time.
pub fn vector_work<'ir>(operations: impl Iterator<Item = Inst<'ir>>, hvx: Hvx<'ir>) -> i64 {
    let working = operations.filter(|inst| !matches!(inst.opcode(), Opcode::BitCast | Opcode::PHI));
    let work = |inst: Inst<'ir>| match hvx.size_of(inst.ty()) {
        Some(size) => hvx.registers_for(size),
        None if inst.ty().scalar() == hvx.flag_type() => 0,
        None => inst.ty().lanes().map_or(0, i64::from),
    };
    working.map(work).sum()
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
