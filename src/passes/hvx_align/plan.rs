//! What is to be done with a function's accesses, and in which order.
//!
//! Streams have the first pick. The other dense accesses form runs, and an access that is not dense is on its own.

use rustc_hash::{FxHashMap, FxHashSet};

use super::access::VectorAccess;
use super::chain::Chain;
use super::cost::{self, Policy};
use super::emitter::Emitter;
use super::frame::Frame;
use super::machine::Hvx;
use super::outline::{Body, LoopId, Outline};
use super::runs::{Run, Stream};
use super::streams::{self, Found, Obstacle, Premises};
use super::survey::{Iteration, Survey, Surveys};
use super::versions::Versions;
use super::{counters, falling, grouping, loads, masked, peeling, stores};
use crate::ir::{Access, Block, BlockNumbers, Editor, Function};

/// So many stores wait for later loads. More would take registers, and overlap no more.
const STORE_DELAY: usize = 3;

pub struct Plan<'a, 'ir> {
    pub loops: Vec<LoopPlan<'a, 'ir>>,
    pub blocks: Vec<BlockPlan<'a, 'ir>>,
}

pub struct LoopPlan<'a, 'ir> {
    pub body: &'a Body<'ir>,
    pub streams: Vec<Stream<'a, 'ir>>,
    /// For a loop that is to be peeled, how its last vector is computed.
    pub peeling: Option<Chain<'ir>>,
    streamed: FxHashSet<Access<'ir>>,
    /// By the first member of each run that is no stream.
    obstacles: FxHashMap<Access<'ir>, Obstacle<'ir>>,
}

#[derive(Default)]
pub struct BlockPlan<'a, 'ir> {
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

/// Where a basic block lies.
#[derive(Clone, Copy)]
enum Setting<'p, 'a, 'ir> {
    NoLoop,
    Loop(&'p LoopPlan<'a, 'ir>),
    /// In a loop whose shape allows no stream.
    OtherLoop,
}

impl<'a, 'ir> Plan<'a, 'ir> {
    pub fn new(
        surveys: &'a Surveys<'ir>,
        outline: &Outline<'ir>,
        versions: &Versions<'ir>,
        policy: Policy,
        hvx: Hvx<'ir>,
        editor: &Editor<'ir>,
    ) -> Self {
        let fallback_trips = |id: LoopId| versions.fallbacks.get(&outline.loops[id].header).copied();
        let mut loops = Vec::new();
        for iteration in surveys.iterations() {
            let trips = fallback_trips(iteration.body.id)
                .unwrap_or_else(|| cost::expected_trips(iteration.body, outline, editor));
            let premises = Premises { policy, unroll_factor: 1, trips, tested: &versions.tested };
            let may_overlap = versions.overlapping.contains(&iteration.body.header());
            loops.push(LoopPlan::new(&iteration, premises, may_overlap, hvx, editor));
        }

        let by_loop: FxHashMap<_, _> = loops.iter().map(|plan| (plan.body.id, plan)).collect();
        let mut blocks = Vec::new();
        for survey in &surveys.all {
            let setting = match outline.loops.around(survey.basic_block) {
                None => Setting::NoLoop,
                Some(id) => by_loop.get(&id).map_or(Setting::OtherLoop, |plan| Setting::Loop(plan)),
            };
            let mut plan = BlockPlan::new(survey, setting, policy, hvx, editor);
            // It runs only what its versions leave. Their remark speaks for it.
            if outline.loops.around(survey.basic_block).and_then(fallback_trips).is_some() {
                plan.missed.clear();
            }
            blocks.push(plan);
        }
        Self { loops, blocks }
    }

    /// The basic blocks in which accesses will be realigned, some of them more than once.
    pub fn realigned_blocks(&self) -> impl Iterator<Item = Block<'ir>> {
        let streams = self.loops.iter().flat_map(|plan| &plan.streams).map(|stream| stream.run.first());
        let runs = self.blocks.iter().flat_map(|plan| &plan.runs).map(Run::first);
        let masked = self.blocks.iter().flat_map(|plan| &plan.masked).copied();
        streams.chain(runs).chain(masked).map(|access| access.inst.block())
    }

    pub fn apply(&self, function: Function<'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
        let numbers = BlockNumbers::new(function);
        for plan in self.loops.iter().filter(|plan| !plan.streams.is_empty()) {
            plan.apply(&numbers, hvx, editor);
        }
        // These may split the loops' basic blocks.
        for plan in &self.blocks {
            plan.apply(hvx, editor);
        }
    }
}

impl<'a, 'ir> BlockPlan<'a, 'ir> {
    fn new(
        survey: &'a Survey<'ir>,
        setting: Setting<'_, 'a, 'ir>,
        policy: Policy,
        hvx: Hvx<'ir>,
        editor: &Editor<'ir>,
    ) -> Self {
        let mut plan = Self::default();
        for access in survey.accesses() {
            if !access.is_dense && counters::MASKED.allows() {
                plan.masked.push(access);
            }
        }
        let is_free = |access: &VectorAccess<'ir>| !matches!(setting, Setting::Loop(plan) if plan.streamed.contains(&access.inst));
        for run in grouping::find_runs(survey, is_free, editor) {
            if !should_rewrite(&run, hvx, policy) {
                plan.leave(&run, setting, hvx);
            } else if counters::RUN.allows() {
                plan.runs.push(run);
            }
        }
        plan
    }

    /// Notes what is to be said of a run that is not rewritten.
    fn leave(&mut self, run: &Run<'a, 'ir>, setting: Setting<'_, 'a, 'ir>, hvx: Hvx<'ir>) {
        for member in &run.members {
            if member.is_aligned(hvx) && !hvx.states_alignment(member.inst) && counters::PROVED.allows() {
                self.proved.push(member.inst);
            }
        }
        let Some(unaligned) = run.members.iter().find(|member| !member.is_aligned(hvx)) else { return };
        let obstacle = match setting {
            Setting::NoLoop => None,
            Setting::OtherLoop => Some(Obstacle::LoopShape),
            // A loop's accesses may fall into many runs. One remark speaks for them.
            Setting::Loop(plan) => match plan.obstacles.get(&run.first().inst) {
                None if !plan.obstacles.is_empty() => return,
                obstacle => obstacle.copied(),
            },
        };
        self.missed.push(Missed { first_unaligned: unaligned.inst, obstacle });
    }

    fn apply(&self, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
        for &access in &self.proved {
            editor.set_alignment(access, hvx.width as u64);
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
}

fn should_rewrite(run: &Run<'_, '_>, hvx: Hvx<'_>, policy: Policy) -> bool {
    // The code generator would touch more than the source does.
    if run.has_partial_member() {
        return true;
    }
    let is_aligned = run.members.iter().all(|member| member.is_aligned(hvx));
    !is_aligned && (policy == Policy::WhereverPossible || cost::run_pays(run, hvx))
}

impl<'a, 'ir> LoopPlan<'a, 'ir> {
    fn new(
        iteration: &Iteration<'a, 'ir>,
        premises: Premises<'_, 'ir>,
        may_overlap: bool,
        hvx: Hvx<'ir>,
        editor: &Editor<'ir>,
    ) -> Self {
        let Found { mut streams, obstacles } = streams::find(iteration, premises, hvx, editor);
        if !streams.is_empty() && !counters::STREAMS.allows() {
            streams.clear();
        }
        // Where an input may be overwritten it cannot be read again, and the code generator keeps accesses in order.
        let peeling = if may_overlap { None } else { choose_peeling(iteration, &streams, premises.trips, hvx) };
        if may_overlap {
            for stream in &mut streams {
                stream.delay = STORE_DELAY;
            }
        }
        let streamed = streams.iter().flat_map(|stream| &stream.run.members).map(|member| member.inst).collect();
        Self { body: iteration.body, streams, peeling, streamed, obstacles }
    }

    fn apply(&self, numbers: &BlockNumbers<'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
        let frame = Frame::surround(self.body, numbers, editor);
        match &self.peeling {
            Some(last_vector) => self.rewrite_peeled_streams(last_vector, &frame, hvx, editor),
            None => self.rewrite_streams(&frame, hvx, editor),
        }
        // Only streams of loads ask for it.
        if let Some(test) = frame.is_last.as_inst() {
            editor.erase_dead_chain(test);
        }
    }

    fn inputs(&self) -> impl Iterator<Item = &Stream<'a, 'ir>> {
        self.streams.iter().filter(|stream| !stream.run.is_store())
    }

    fn outputs(&self) -> impl Iterator<Item = &Stream<'a, 'ir>> {
        self.streams.iter().filter(|stream| stream.run.is_store())
    }

    fn rewrite_streams(&self, frame: &Frame<'_, 'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
        let mut first_bytes = Vec::new();
        for output in self.outputs() {
            first_bytes.push(stores::first_byte(output, frame, hvx, editor));
        }
        for input in self.inputs() {
            if input.is_falling {
                falling::rewrite_loads(input, frame, hvx, editor);
            } else {
                loads::rewrite_stream(input, frame, None, hvx, editor);
            }
        }
        for (output, first_byte) in self.outputs().zip(first_bytes) {
            if output.is_falling {
                falling::rewrite_stores(output, first_byte, frame, hvx, editor);
            } else {
                stores::rewrite_stream(output, first_byte, frame, hvx, editor);
            }
        }
    }

    fn rewrite_peeled_streams(
        &self,
        last_vector: &Chain<'ir>,
        frame: &Frame<'_, 'ir>,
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
    iteration: &Iteration<'_, 'ir>,
    streams: &[Stream<'_, 'ir>],
    trips: i64,
    hvx: Hvx<'ir>,
) -> Option<Chain<'ir>> {
    let last_vector = peeling::last_vector(iteration, streams, hvx)?;
    let output = streams.iter().find(|stream| stream.run.is_store())?;
    cost::peeling_pays(&last_vector, output, trips, hvx).then_some(last_vector)
}
