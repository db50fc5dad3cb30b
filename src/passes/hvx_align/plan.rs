//! What is to be done with the accesses of one basic block, and in which order.
//!
//! Streams have the first pick. The other dense accesses form runs, and an access that is not dense is on its own.

use rustc_hash::{FxHashMap, FxHashSet};

use super::access::VectorAccess;
use super::chain::Chain;
use super::cost::{self, Policy};
use super::emitter::Emitter;
use super::frame::Frame;
use super::machine::Hvx;
use super::runs::{Run, Stream};
use super::streams::{self, Found, Obstacle};
use super::survey::Survey;
use super::{counters, grouping, loads, masked, peeling, stores};
use crate::ir::{Access, Block, BlockNumbers, Editor};

pub struct Plan<'a, 'ir> {
    basic_block: Block<'ir>,
    pub streams: Vec<Stream<'a, 'ir>>,
    /// For a loop that is to be peeled, how its last vector is computed.
    pub peeling: Option<Chain<'ir>>,
    pub runs: Vec<Run<'a, 'ir>>,
    /// Accesses whose masks are not known, are empty or have holes.
    pub masked: Vec<&'a VectorAccess<'ir>>,
    /// Accesses that are aligned, but do not say so.
    pub proved: Vec<Access<'ir>>,
    pub missed: Vec<Missed<'ir>>,
}

/// A run that stays unaligned.
pub struct Missed<'ir> {
    pub first_unaligned: Access<'ir>,
    /// Why it is no stream, if it is in a loop.
    pub obstacle: Option<Obstacle<'ir>>,
}

impl<'a, 'ir> Plan<'a, 'ir> {
    pub fn new(survey: &'a Survey<'ir>, hvx: Hvx<'ir>, policy: Policy, editor: &Editor<'ir>) -> Self {
        let Found { mut streams, obstacles } = streams::find(survey, hvx, policy, editor);
        if !streams.is_empty() && !counters::STREAMS.allows() {
            streams.clear();
        }
        let members = streams.iter().flat_map(|stream| &stream.run.members);
        let streamed: FxHashSet<_> = members.map(|member| member.inst).collect();
        let mut plan = Self {
            basic_block: survey.basic_block,
            peeling: choose_peeling(survey, &streams, hvx, editor),
            streams,
            runs: Vec::new(),
            masked: Vec::new(),
            proved: Vec::new(),
            missed: Vec::new(),
        };
        for access in survey.accesses() {
            if !access.is_dense && counters::MASKED.allows() {
                plan.masked.push(access);
            }
        }
        for run in grouping::find_runs(survey, |access| !streamed.contains(&access.inst), editor) {
            if !should_rewrite(&run, hvx, policy) {
                plan.leave(&run, &obstacles, hvx);
            } else if counters::RUN.allows() {
                plan.runs.push(run);
            }
        }
        plan
    }

    /// Notes what is to be said of a run that is not rewritten.
    fn leave(&mut self, run: &Run<'a, 'ir>, obstacles: &FxHashMap<Access<'ir>, Obstacle<'ir>>, hvx: Hvx<'ir>) {
        for member in &run.members {
            if member.is_aligned(hvx) && !hvx.states_alignment(member.inst) && counters::PROVED.allows() {
                self.proved.push(member.inst);
            }
        }
        let Some(unaligned) = run.members.iter().find(|member| !member.is_aligned(hvx)) else { return };
        let obstacle = obstacles.get(&run.first().inst).copied();
        // A loop's accesses may fall into many runs. One remark speaks for them.
        if obstacle.is_some() || obstacles.is_empty() {
            self.missed.push(Missed { first_unaligned: unaligned.inst, obstacle });
        }
    }

    pub fn apply(&self, numbers: &BlockNumbers<'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
        for &access in &self.proved {
            editor.set_alignment(access, hvx.width as u64);
        }
        if !self.streams.is_empty() {
            let frame = Frame::surround(self.basic_block, numbers, editor);
            match &self.peeling {
                Some(last_vector) => self.rewrite_peeled_streams(last_vector, &frame, hvx, editor),
                None => self.rewrite_streams(&frame, hvx, editor),
            }
            // Only streams of loads ask for it.
            if let Some(test) = frame.is_last.as_inst() {
                editor.erase_dead_chain(test);
            }
        }
        for run in &self.runs {
            if run.is_store() {
                stores::rewrite_run(run, hvx, editor);
            } else {
                loads::rewrite_run(run, hvx, editor);
            }
        }
        // These split the basic block. Going backwards, no instruction is moved twice.
        for access in self.masked.iter().rev() {
            masked::rewrite(access, hvx, editor);
        }
    }

    fn inputs(&self) -> impl Iterator<Item = &Stream<'a, 'ir>> {
        self.streams.iter().filter(|stream| !stream.run.is_store())
    }

    fn outputs(&self) -> impl Iterator<Item = &Stream<'a, 'ir>> {
        self.streams.iter().filter(|stream| stream.run.is_store())
    }

    fn rewrite_streams(&self, frame: &Frame<'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
        let mut first_bytes = Vec::new();
        for output in self.outputs() {
            first_bytes.push(stores::first_byte(output, frame, hvx, editor));
        }
        for input in self.inputs() {
            loads::rewrite_stream(input, frame, None, hvx, editor);
        }
        for (output, first_byte) in self.outputs().zip(first_bytes) {
            stores::rewrite_stream(output, first_byte, frame, hvx, editor);
        }
    }

    fn rewrite_peeled_streams(
        &self,
        last_vector: &Chain<'ir>,
        frame: &Frame<'ir>,
        hvx: Hvx<'ir>,
        editor: &mut Editor<'ir>,
    ) {
        let output = self.outputs().next().expect("a peeled loop has one output");
        let first_byte = stores::first_byte(output, frame, hvx, editor);
        // This copies the source's computation, so it comes before any change to that.
        stores::store_last_vector(output, last_vector, frame, editor);
        peeling::drop_poison_flags(frame.body, editor);
        let lag = Emitter::before(frame.entry, hvx, editor).lane_of(first_byte);
        for input in self.inputs() {
            loads::rewrite_stream(input, frame, Some(lag), hvx, editor);
        }
        stores::rewrite_peeled_stream(output, first_byte, frame, hvx, editor);
    }
}

fn choose_peeling<'ir>(
    survey: &Survey<'ir>,
    streams: &[Stream<'_, 'ir>],
    hvx: Hvx<'ir>,
    editor: &Editor<'ir>,
) -> Option<Chain<'ir>> {
    let last_vector = peeling::last_vector(survey, streams, hvx)?;
    let output = streams.iter().find(|stream| stream.run.is_store())?;
    let trips = cost::expected_trips(editor.trip_count(survey.basic_block));
    cost::peeling_pays(&last_vector, output, trips, hvx).then_some(last_vector)
}

fn should_rewrite(run: &Run<'_, '_>, hvx: Hvx<'_>, policy: Policy) -> bool {
    // The code generator would touch more than the source does.
    if run.has_partial_member() {
        return true;
    }
    let is_aligned = run.members.iter().all(|member| member.is_aligned(hvx));
    !is_aligned && (policy == Policy::WhereverPossible || cost::run_pays(run, hvx))
}
