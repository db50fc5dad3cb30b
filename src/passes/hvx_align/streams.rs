//! Finds the streams of a loop.
//!
//! A stream of loads reads bytes an iteration early, and a stream of stores writes them an iteration late. So the loop
//! may not read what it has written there, no other pointer may reach the stream's bytes, and each iteration must run
//! to its end. Since that is asked of the whole body, a stream takes all accesses of its key that adjoin it.

use rustc_hash::FxHashMap;

use super::access::VectorAccess;
use super::chain::{Chain, is_plain_operation};
use super::cost::{self, Policy};
use super::frame::Frame;
use super::grouping::may_conflict;
use super::machine::Hvx;
use super::runs::{Run, Stream};
use super::survey::Survey;
use crate::domain::span::{hull, overlap};
use crate::ir::{Access, Editor, Inst, Intrinsic};

/// A shift takes its amount from one of eight scalar registers.
const MOST_STREAMS: usize = 8;
/// Each candidate is checked against the whole loop.
const MOST_CANDIDATES: usize = 32;
const UNROLL_FACTORS: [u32; 2] = [4, 2];
const NOT_UNROLLED: u32 = 1;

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
    /// By the first member of the run.
    pub obstacles: FxHashMap<Access<'ir>, Obstacle<'ir>>,
}

/// The streams of the loop as it stands.
pub fn find<'a, 'ir>(survey: &'a Survey<'ir>, hvx: Hvx<'ir>, policy: Policy, editor: &Editor<'ir>) -> Found<'a, 'ir> {
    find_if_unrolled(survey, NOT_UNROLLED, hvx, policy, editor)
}

/// How many times to unroll the loop for its streams' sake. Trips that do not fill an unrolled iteration run in a copy
/// of the loop, whose streams are then set up for one vector at a time.
pub fn unroll_factor<'ir>(survey: &Survey<'ir>, hvx: Hvx<'ir>, editor: &Editor<'ir>) -> Option<u32> {
    let body = survey.basic_block;
    if !body.instructions().all(is_plain_operation) {
        return None;
    }
    UNROLL_FACTORS.into_iter().find(|&factor| {
        let streams = find_if_unrolled(survey, factor, hvx, Policy::WhereItPays, editor).streams;
        !streams.is_empty() && cost::unrolling_pays(&streams, factor, body, editor.trip_count(body), hvx)
    })
}

/// The runs that would be streams once the loop was unrolled. Their strides are those of the loop as it stands.
fn find_if_unrolled<'a, 'ir>(
    survey: &'a Survey<'ir>,
    unroll_factor: u32,
    hvx: Hvx<'ir>,
    policy: Policy,
    editor: &Editor<'ir>,
) -> Found<'a, 'ir> {
    let body = survey.basic_block;
    let mut found = Found::default();
    // A part of a longer loop has no streams either, but it has an obstacle to report.
    if !body.is_loop() && survey.accesses().all(|access| access.address.stride.is_none()) {
        return found;
    }
    let mut search = Search {
        survey,
        hvx,
        policy,
        unroll_factor,
        trips: Frame::can_surround(body).then(|| cost::expected_trips(editor.trip_count(body))),
        spare_registers: cost::spare_registers(body, hvx),
        candidates: 0,
        admitted: 0,
    };
    for run in dense_accesses_by_key(survey).into_iter().flat_map(Run::split_at_gaps) {
        let is_fine_as_it_is = run.members.iter().all(|member| member.is_aligned(hvx) && !member.is_partial);
        if is_fine_as_it_is {
            continue;
        }
        let first = run.first().inst;
        match search.admit(run, editor) {
            Ok(stream) => found.streams.push(stream),
            Err(obstacle) => {
                found.obstacles.insert(first, obstacle);
            }
        }
    }
    found
}

/// In the order in which the keys first appear.
fn dense_accesses_by_key<'a, 'ir>(survey: &'a Survey<'ir>) -> Vec<Vec<&'a VectorAccess<'ir>>> {
    let mut lists: Vec<Vec<_>> = Vec::new();
    let mut list_of_key = FxHashMap::default();
    for access in survey.accesses().filter(|access| access.is_dense) {
        let list = *list_of_key.entry(access.key()).or_insert(lists.len());
        if list == lists.len() {
            lists.push(Vec::new());
        }
        lists[list].push(access);
    }
    lists
}

/// Admits runs as streams, first come first served, until the loop's registers are spent.
struct Search<'a, 'ir> {
    survey: &'a Survey<'ir>,
    hvx: Hvx<'ir>,
    policy: Policy,
    unroll_factor: u32,
    /// How often the loop is expected to run. `None` if its shape allows no stream.
    trips: Option<i64>,
    spare_registers: i64,
    /// How many runs had a fitting stride, and how many of those became streams.
    candidates: usize,
    admitted: usize,
}

impl<'a, 'ir> Search<'a, 'ir> {
    fn admit(&mut self, run: Run<'a, 'ir>, editor: &Editor<'ir>) -> Result<Stream<'a, 'ir>, Obstacle<'ir>> {
        let trips = self.trips.ok_or(Obstacle::LoopShape)?;
        let stride = self.fitting_stride(&run).ok_or(Obstacle::Stride)?;
        let stream = Stream { run, stride };

        self.candidates += 1;
        let carried = cost::carried_vectors(&stream, self.hvx);
        // A loop with so many candidates has run out of registers too, so the remark need not tell the two apart.
        if self.admitted == MOST_STREAMS || self.candidates > MOST_CANDIDATES || carried > self.spare_registers {
            return Err(Obstacle::Registers);
        }
        if !self.has_address_before_loop(stream.run.first()) {
            return Err(Obstacle::Stride);
        }
        if self.depends_on_own_family(&stream) {
            return Err(Obstacle::Dependence);
        }
        if let Some(inst) = self.conflict_outside_family(stream.run.first(), editor) {
            return Err(Obstacle::MayConflict(inst));
        }
        if self.policy == Policy::WhereItPays && !cost::stream_pays(&stream, trips, self.hvx) {
            return Err(Obstacle::TooFewIterations);
        }
        self.spare_registers -= carried;
        self.admitted += 1;
        Ok(stream)
    }

    /// The run's stride, if its iterations leave no gap, write no byte twice, and once unrolled move by whole blocks.
    fn fitting_stride(&self, run: &Run<'a, 'ir>) -> Option<i64> {
        let stride = run.first().address.stride_in(self.survey.basic_block)?;
        let tiles = if run.is_store() { run.length() == stride } else { run.length() >= stride };
        let moves_by_blocks = stride > 0 && tiles && stride * i64::from(self.unroll_factor) % self.hvx.width == 0;
        moves_by_blocks.then_some(stride)
    }

    /// Whether the first iteration's address can be computed ahead of the loop, from a base that all iterations share.
    fn has_address_before_loop(&self, access: &VectorAccess<'ir>) -> bool {
        let body = self.survey.basic_block;
        let is_base_invariant = access.address.base.as_inst().is_none_or(|base| base.block() != body);
        is_base_invariant && Chain::pure(access.inst.address(), body).is_some()
    }

    fn depends_on_own_family(&self, stream: &Stream<'a, 'ir>) -> bool {
        let run = &stream.run;
        let family = || self.survey.accesses().filter(|access| access.family() == run.first().family());
        let has_other_stores =
            run.is_store() && family().filter(|access| access.is_store()).count() > run.members.len();
        has_other_stores || reads_own_writes(family(), stream.stride)
    }

    fn conflict_outside_family(&self, access: &VectorAccess<'ir>, editor: &Editor<'ir>) -> Option<Inst<'ir>> {
        let others = self.survey.events.iter().filter(|event| event.as_access_in(access.family()).is_none());
        // Alias scopes that are declared in the loop say nothing of two different iterations.
        others
            .map(|event| event.inst())
            .find(|&inst| inst.intrinsic() == Intrinsic::NoAliasScope || may_conflict(inst, access, editor))
    }
}

/// Whether a load of the family may read what a store of it wrote, in the same iteration or an earlier one.
fn reads_own_writes<'a, 'ir: 'a>(family: impl Iterator<Item = &'a VectorAccess<'ir>>, stride: i64) -> bool {
    let (mut read, mut written) = (0..0, 0..0);
    for access in family {
        if access.is_store() {
            written = hull(&written, &access.bytes);
        } else if overlap(&written, &access.bytes) {
            return true;
        } else {
            read = hull(&read, &access.bytes);
        }
    }
    // The stride is positive, so no later iteration reads lower than the next one does.
    let next_read = read.start + stride;
    !read.is_empty() && !written.is_empty() && next_read < written.end
}
