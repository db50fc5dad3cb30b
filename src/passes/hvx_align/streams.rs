//! Finds the streams of a loop.
//!
//! A stream of loads reads bytes an iteration early, and a stream of stores writes them an iteration late. So the loop
//! may not read what it has written there, no other pointer may reach the stream's bytes in the meantime, and each
//! iteration must run to its end. Since that is asked of the whole body, a stream takes all accesses of its key that
//! adjoin it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::access::VectorAccess;
use super::chain::Chain;
use super::cost::{self, Policy};
use super::frame::Frame;
use super::grouping::may_conflict;
use super::machine::Hvx;
use super::outline::FamilyId;
use super::runs::{Run, Stream};
use super::survey::Iteration;
use crate::domain::span::{hull, overlap};
use crate::ir::{Access, Editor, Inst, Intrinsic};

/// A shift takes its amount from one of eight scalar registers.
const MOST_STREAMS: usize = 8;
/// Each candidate is checked against the whole loop.
const MOST_CANDIDATES: usize = 32;

/// Why a run in a loop is no stream.
#[derive(Clone, Copy)]
pub enum Obstacle<'ir> {
    LoopShape,
    Conditional,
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

/// Accesses whose distances a test before their loop has found safe for streams, if they had different families then.
pub type Tested<'ir> = FxHashMap<Inst<'ir>, FamilyId>;

/// What a search takes for granted.
#[derive(Clone, Copy)]
pub struct Premises<'t, 'ir> {
    pub policy: Policy,
    /// The loop will be unrolled so many times. The streams' strides are still those of the loop as it stands.
    pub unroll_factor: i64,
    pub trips: i64,
    pub tested: &'t Tested<'ir>,
}

pub fn find<'a, 'ir>(
    iteration: &Iteration<'a, 'ir>,
    premises: Premises<'_, 'ir>,
    hvx: Hvx<'ir>,
    editor: &Editor<'ir>,
) -> Found<'a, 'ir> {
    let mut found = Found::default();
    let mut search = Search {
        iteration,
        hvx,
        premises,
        has_frame: Frame::can_surround(iteration.body),
        spare_registers: cost::spare_registers(iteration.body, hvx),
        candidates: 0,
        admitted: 0,
    };
    for run in dense_accesses_by_key(iteration).into_iter().flat_map(Run::split_at_gaps) {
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
fn dense_accesses_by_key<'a, 'ir>(iteration: &Iteration<'a, 'ir>) -> Vec<Vec<&'a VectorAccess<'ir>>> {
    let mut lists: Vec<Vec<_>> = Vec::new();
    let mut list_of_key = FxHashMap::default();
    for access in iteration.accesses().filter(|access| access.is_dense) {
        let list = *list_of_key.entry(access.key()).or_insert(lists.len());
        if list == lists.len() {
            lists.push(Vec::new());
        }
        lists[list].push(access);
    }
    lists
}

/// Admits runs as streams, first come first served, until the loop's registers are spent.
struct Search<'s, 'a, 'ir> {
    iteration: &'s Iteration<'a, 'ir>,
    hvx: Hvx<'ir>,
    premises: Premises<'s, 'ir>,
    has_frame: bool,
    spare_registers: i64,
    /// How many runs had a fitting stride, and how many of those became streams.
    candidates: usize,
    admitted: usize,
}

impl<'a, 'ir> Search<'_, 'a, 'ir> {
    fn admit(&mut self, run: Run<'a, 'ir>, editor: &Editor<'ir>) -> Result<Stream<'a, 'ir>, Obstacle<'ir>> {
        if !self.has_frame {
            return Err(Obstacle::LoopShape);
        }
        if !run.members.iter().all(|member| self.is_certain(member)) {
            return Err(Obstacle::Conditional);
        }
        let step = self.fitting_step(&run).ok_or(Obstacle::Stride)?;
        let stream = Stream { run, stride: step.abs(), is_falling: step < 0, delay: 0 };

        self.candidates += 1;
        let carried = cost::carried_vectors(&stream, self.hvx);
        // A loop with so many candidates has run out of registers too, so the remark need not tell the two apart.
        if self.admitted == MOST_STREAMS || self.candidates > MOST_CANDIDATES || carried > self.spare_registers {
            return Err(Obstacle::Registers);
        }
        if Chain::pure(stream.run.first().inst.address(), self.iteration.body).is_none() {
            return Err(Obstacle::Stride);
        }
        if self.premises.policy == Policy::WhereItPays && !cost::stream_pays(&stream, self.premises.trips, self.hvx) {
            return Err(Obstacle::TooFewIterations);
        }
        if self.depends_on_own_family(&stream) {
            return Err(Obstacle::Dependence);
        }
        if let Some(inst) = self.conflict_outside_family(stream.run.first(), editor) {
            return Err(Obstacle::MayConflict(inst));
        }
        self.spare_registers -= carried;
        self.admitted += 1;
        Ok(stream)
    }

    fn is_certain(&self, access: &VectorAccess<'ir>) -> bool {
        self.iteration.body.always_runs(access.inst.block())
    }

    /// How the run moves, if its iterations leave no gap, write no byte twice, and once unrolled move by whole blocks.
    fn fitting_step(&self, run: &Run<'a, 'ir>) -> Option<i64> {
        let step = run.first().address.stride.filter(|&step| step != 0)?;
        let overlap = run.length() - step.abs();
        let tiles = if run.is_store() { overlap == 0 } else { overlap >= 0 };
        let moves_by_blocks = step * self.premises.unroll_factor % self.hvx.width == 0;
        let has_fitting_length = step > 0 || overlap % self.hvx.width == 0;
        (tiles && moves_by_blocks && has_fitting_length).then_some(step)
    }

    fn depends_on_own_family(&self, stream: &Stream<'a, 'ir>) -> bool {
        let run = &stream.run;
        let family = || self.iteration.accesses().filter(|access| access.family() == run.first().family());
        let has_other_stores =
            run.is_store() && family().filter(|access| access.is_store()).count() > run.members.len();
        has_other_stores || reads_own_writes(family(), stream)
    }

    fn conflict_outside_family(&self, access: &VectorAccess<'ir>, editor: &Editor<'ir>) -> Option<Inst<'ir>> {
        let tested = self.premises.tested;
        let is_tested =
            |inst| tested.get(&inst).zip(tested.get(&*access.inst)).is_some_and(|(one, other)| one != other);
        let others = self.iteration.events.iter().filter(|event| event.as_access_in(access.family()).is_none());
        // Alias scopes that are declared in the loop say nothing of two different iterations.
        others
            .map(|event| event.inst())
            .filter(|&inst| !is_tested(inst))
            .find(|&inst| inst.intrinsic() == Intrinsic::NoAliasScope || may_conflict(inst, access, editor))
    }
}

/// Whether a load of the family may read what a store of it wrote, in the same iteration or an earlier one.
fn reads_own_writes<'a, 'ir: 'a>(family: impl Iterator<Item = &'a VectorAccess<'ir>>, stream: &Stream<'_, '_>) -> bool {
    // Seen from behind, a falling stream rises.
    let rising = |bytes: &Range<i64>| if stream.is_falling { -bytes.end..-bytes.start } else { bytes.clone() };
    let (mut read, mut written) = (0..0, 0..0);
    for access in family {
        let bytes = rising(&access.bytes);
        if access.is_store() {
            written = hull(&written, &bytes);
        } else if overlap(&written, &bytes) {
            return true;
        } else {
            read = hull(&read, &bytes);
        }
    }
    // No later iteration reads lower than the next one does.
    let next_read = read.start + stream.stride;
    !read.is_empty() && !written.is_empty() && next_read < written.end
}
