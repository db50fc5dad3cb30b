//! Finds the runs that each iteration of a loop continues.
//!
//! A stream of loads reads bytes an iteration early, and a stream of stores writes them an iteration late. So nothing
//! in the loop may read what it has written there, and no other pointer may reach the stream's bytes.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::access::{Access, Event, Survey};
use super::chain::{Chain, Frame, may_be_repeated};
use super::cost;
use super::machine::Hvx;
use super::runs::{Run, may_conflict};
use crate::domain::span::{hull, overlap};
use crate::ir::{Editor, Inst, Intrinsic};

/// A shift takes its amount from one of eight scalar registers.
const MOST_STREAMS: usize = 8;
/// Each candidate is checked against the whole loop.
const MOST_CANDIDATES: usize = 32;
const UNROLL_FACTORS: [u32; 2] = [4, 2];

pub struct Stream<'a, 'ir> {
    pub run: Run<'a, 'ir>,
    pub stride: i64,
}

/// Why a run in a loop is no stream.
#[derive(Clone, Copy)]
pub enum Obstacle<'ir> {
    LoopShape,
    Stride,
    MayConflict(Inst<'ir>),
    Dependence,
    Registers,
    TooFewIterations,
}

#[derive(Default)]
pub struct Found<'a, 'ir> {
    pub streams: Vec<Stream<'a, 'ir>>,
    /// Each with the first access of its run.
    pub obstacles: Vec<(Inst<'ir>, Obstacle<'ir>)>,
}

fn by_key<'a, 'ir>(survey: &'a Survey<'ir>) -> Vec<Vec<&'a Access<'ir>>> {
    let (mut groups, mut places) = (Vec::<Vec<_>>::new(), FxHashMap::default());
    for access in survey.accesses().filter(|access| access.is_dense) {
        let place = *places.entry(access.key()).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(access);
    }
    groups
}

/// Whether a load of the family may read what a store of it wrote, in the same iteration or an earlier one.
fn reads_own_writes<'a, 'ir: 'a>(family: impl Iterator<Item = &'a Access<'ir>>, stride: i64) -> bool {
    let (mut read, mut written): (Range<i64>, Range<i64>) = (0..0, 0..0);
    for access in family {
        if access.is_store {
            written = hull(&written, &access.bytes);
        } else if overlap(&written, &access.bytes) {
            return true;
        } else {
            read = hull(&read, &access.bytes);
        }
    }
    !read.is_empty() && !written.is_empty() && read.start + stride < written.end
}

/// The run's stride, if its accesses tile memory once the loop is unrolled by `factor`.
fn tiling_stride<'ir>(run: &Run<'_, 'ir>, survey: &Survey<'ir>, factor: i64, hvx: Hvx<'ir>) -> Option<i64> {
    let (_, stride) = run.first().address.stride.filter(|&(header, _)| header == survey.block)?;
    let length = run.bytes.end - run.bytes.start;
    let tiles = stride > 0 && if run.is_store() { length == stride } else { length >= stride };
    (tiles && stride * factor % hvx.width == 0).then_some(stride)
}

fn check<'ir>(stream: &Stream<'_, 'ir>, survey: &Survey<'ir>, editor: &Editor<'ir>) -> Result<(), Obstacle<'ir>> {
    let first = stream.run.first();
    let is_invariant = first.address.base.as_inst().is_none_or(|base| base.block() != survey.block);
    if !is_invariant || Chain::pure(first.pointer(), survey.block).is_none() {
        return Err(Obstacle::Stride);
    }
    let family = || survey.accesses().filter(|access| access.address.family == first.address.family);
    let has_other_stores =
        first.is_store && family().filter(|access| access.is_store).count() > stream.run.members.len();
    if has_other_stores || reads_own_writes(family(), stream.stride) {
        return Err(Obstacle::Dependence);
    }
    let is_kin =
        |event: &&Event<'ir>| matches!(event, Event::Access(access) if access.address.family == first.address.family);
    let mut others = survey.events.iter().filter(|event| !is_kin(event)).map(Event::inst);
    // Alias scopes that are declared in the loop say nothing of two different iterations.
    let conflict =
        others.find(|&inst| inst.intrinsic() == Intrinsic::NoAliasScope || may_conflict(inst, first, editor));
    conflict.map_or(Ok(()), |inst| Err(Obstacle::MayConflict(inst)))
}

pub fn find<'a, 'ir>(
    survey: &'a Survey<'ir>,
    hvx: Hvx<'ir>,
    factor: u32,
    force: bool,
    editor: &Editor<'ir>,
) -> Found<'a, 'ir> {
    let mut found = Found::default();
    let is_loop = survey.block.is_loop();
    if !is_loop && survey.accesses().all(|access| access.address.stride.is_none()) {
        return found;
    }
    let trips =
        (is_loop && Frame::can_surround(survey.block)).then(|| cost::expected_trips(editor.trip_count(survey.block)));
    let mut spare_registers = cost::spare_registers(survey.block, hvx);
    let mut candidates = 0;
    for run in by_key(survey).into_iter().flat_map(Run::split_at_gaps) {
        if run.members.iter().all(|member| member.is_aligned(hvx) && !member.is_partial) {
            continue;
        }
        let first = run.first().inst;
        let examine = || {
            let trips = trips.ok_or(Obstacle::LoopShape)?;
            let stride = tiling_stride(&run, survey, factor.into(), hvx).ok_or(Obstacle::Stride)?;
            let stream = Stream { run, stride };
            let carried = cost::carried_vectors(&stream, hvx);
            candidates += 1;
            if found.streams.len() == MOST_STREAMS || candidates > MOST_CANDIDATES || carried > spare_registers {
                return Err(Obstacle::Registers);
            }
            check(&stream, survey, editor)?;
            if !force && !cost::stream_pays(&stream, trips, hvx) {
                return Err(Obstacle::TooFewIterations);
            }
            spare_registers -= carried;
            Ok(stream)
        };
        match examine() {
            Ok(stream) => found.streams.push(stream),
            Err(obstacle) => found.obstacles.push((first, obstacle)),
        }
    }
    found
}

/// Trips that do not fill an unrolled iteration run in a copy of the loop, which keeps the cheaper start.
pub fn unroll_factor<'ir>(survey: &Survey<'ir>, hvx: Hvx<'ir>, editor: &Editor<'ir>) -> Option<u32> {
    if !survey.block.instructions().all(may_be_repeated) {
        return None;
    }
    UNROLL_FACTORS.into_iter().find(|&factor| {
        let streams = find(survey, hvx, factor, false, editor).streams;
        !streams.is_empty()
            && cost::unrolling_pays(&streams, factor, survey.block, editor.trip_count(survey.block), hvx)
    })
}
