//! What is to be done with the accesses of one block.

use rustc_hash::{FxHashMap, FxHashSet};

use super::access::{Access, Survey};
use super::chain::{Chain, Frame};
use super::machine::Hvx;
use super::runs::{self, Run};
use super::streams::{self, Found, Obstacle, Stream};
use super::{cost, lanewise, loads, single, stores};
use crate::ir::{Block, Editor, Inst, Opcode};

pub struct Plan<'a, 'ir> {
    block: Block<'ir>,
    streams: Vec<Stream<'a, 'ir>>,
    /// For a loop that is peeled to its output's alignment, the last vector that an iteration stores.
    peeling: Option<Chain<'ir>>,
    runs: Vec<Run<'a, 'ir>>,
    singles: Vec<&'a Access<'ir>>,
    /// Accesses that are aligned, but do not say so.
    proved: Vec<Inst<'ir>>,
    /// The first access of each run that stays unaligned, and why, if it is in a loop.
    missed: Vec<(Inst<'ir>, Option<Obstacle<'ir>>)>,
}

impl<'a, 'ir> Plan<'a, 'ir> {
    pub fn new(survey: &'a Survey<'ir>, hvx: Hvx<'ir>, force: bool, editor: &Editor<'ir>) -> Self {
        let Found { mut streams, obstacles } = streams::find(survey, hvx, 1, force, editor);
        if !streams.is_empty() && !super::STREAMS.allows() {
            streams.clear();
        }
        let peeling = lanewise::last_vector(survey, &streams, hvx).filter(|vector| {
            let trips = cost::expected_trips(editor.trip_count(survey.block));
            streams.iter().any(|stream| stream.run.is_store() && cost::peeling_pays(vector, stream, trips, hvx))
        });
        let streamed: FxHashSet<_> =
            streams.iter().flat_map(|stream| &stream.run.members).map(|member| member.inst).collect();
        let singles = survey.accesses().filter(|access| !access.is_dense && super::MASKED.allows()).collect();
        let mut plan =
            Self { block: survey.block, streams, peeling, runs: vec![], singles, proved: vec![], missed: vec![] };

        let obstacles: FxHashMap<_, _> = obstacles.into_iter().collect();
        for run in runs::in_block(survey, |access| !streamed.contains(&access.inst), editor) {
            let (aligned, unaligned): (Vec<&Access<'ir>>, Vec<_>) =
                run.members.iter().partition(|member| member.is_aligned(hvx));
            let must = run.members.iter().any(|member| member.is_partial);
            if must || (!unaligned.is_empty() && (force || cost::run_pays(&run, hvx))) {
                plan.runs.extend(super::RUN.allows().then_some(run));
                continue;
            }
            let is_news = |inst: &Inst| inst.alignment() < hvx.width as u64 && super::PROVED.allows();
            plan.proved.extend(aligned.iter().map(|member| member.inst).filter(is_news));
            let obstacle = obstacles.get(&run.first().inst).copied();
            // A loop's accesses may fall into many runs. One remark speaks for them.
            if obstacle.is_some() || obstacles.is_empty() {
                plan.missed.extend(unaligned.first().map(|member| (member.inst, obstacle)));
            }
        }
        plan
    }

    pub fn explain(&self, editor: &Editor<'ir>) {
        let counted = |run: &Run<'_, 'ir>| {
            let (count, kind) = (run.members.len(), if run.is_store() { "store" } else { "load" });
            format!("{count} vector {kind}{}", if count == 1 { "" } else { "s" })
        };
        for Stream { run, .. } in &self.streams {
            let how =
                if run.is_store() && self.peeling.is_some() { ", by peeling the loop to its alignment" } else { "" };
            editor
                .remark_passed(c"Stream", *run.first().inst, || format!("realigned {} as a stream{how}", counted(run)));
        }
        for run in &self.runs {
            editor.remark_passed(c"Realigned", *run.first().inst, || format!("realigned {}", counted(run)));
        }
        for access in &self.singles {
            let message = || "realigned a masked access, so that it touches only blocks with enabled bytes".to_owned();
            editor.remark_passed(c"Masked", *access.inst, message);
        }
        for inst in &self.proved {
            editor.remark_passed(c"Proved", **inst, || "proved a vector access to be aligned".to_owned());
        }
        for &(inst, obstacle) in &self.missed {
            editor.remark_missed(c"Unaligned", *inst, || format!("vector access stays unaligned: {}", cause(obstacle)));
        }
    }

    pub fn apply(&self, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
        self.proved.iter().for_each(|&inst| editor.old_set_alignment(inst, hvx.width as u64));
        if !self.streams.is_empty() {
            self.apply_streams(hvx, editor);
        }
        for run in &self.runs {
            if run.is_store() { stores::rewrite_run(run, hvx, editor) } else { loads::rewrite_run(run, hvx, editor) }
        }
        // These split the block. Going backwards, no instruction changes its block twice.
        self.singles.iter().rev().for_each(|access| single::rewrite(access, hvx, editor));
    }

    fn apply_streams(&self, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
        let frame = Frame::surround(self.block, editor);
        let (outputs, inputs): (Vec<_>, Vec<_>) = self.streams.iter().partition(|stream| stream.run.is_store());
        let starts: Vec<_> = outputs.iter().map(|output| stores::first_byte(output, &frame, hvx, editor)).collect();
        let lag = self.peeling.as_ref().map(|vector| {
            stores::store_last_vector(outputs[0], vector, &frame, editor);
            lanewise::prepare(self.block, editor);
            hvx.before(frame.entry, editor).lane_of(starts[0])
        });
        inputs.into_iter().for_each(|input| loads::rewrite_stream(input, &frame, lag, hvx, editor));
        for (output, start) in outputs.into_iter().zip(starts) {
            stores::rewrite_stream(output, start, &frame, lag.is_some(), hvx, editor);
        }
        frame.is_last.as_inst().into_iter().for_each(|test| editor.erase_dead_chain(test));
    }
}

fn cause(obstacle: Option<Obstacle<'_>>) -> &'static str {
    match obstacle {
        None => "it has too few neighbours to repay the shifts",
        Some(Obstacle::LoopShape) => "its loop has branches inside, or an exit that depends on the data",
        Some(Obstacle::Stride) => "one iteration's bytes do not lead on to the next's in whole vectors",
        Some(Obstacle::MayConflict(inst)) if inst.opcode() == Opcode::Call && inst.address_index().is_none() => {
            "a call in the loop may touch the same memory, or not return"
        }
        Some(Obstacle::MayConflict(_)) => {
            "another pointer in the loop may reach the same memory; add 'restrict' if it cannot"
        }
        Some(Obstacle::Dependence) => "the loop reads or writes again what it has written",
        Some(Obstacle::Registers) => "the loop has no registers left to carry another stream",
        Some(Obstacle::TooFewIterations) => "the loop runs too few times to repay the start of a stream",
    }
}
