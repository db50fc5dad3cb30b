//! Turns unaligned HVX accesses into aligned ones and byte shifts.
//!
//! Accesses at constant distances that cover adjacent bytes form a run ([`runs`]). A grid of register-wide windows is
//! laid over the run; each window is two neighbouring aligned blocks shifted together, and each access is cut from the
//! windows. A run that the next iteration continues is a stream, whose last block is carried ([`streams`]).
//!
//! A block is only ever named as the one that holds some byte of the run, so no other block is touched. A block that
//! reaches past the run is accessed under a mask of the run's own bytes, so the IR accesses just what the source does.

mod access;
mod chain;
mod cost;
mod lanewise;
mod loads;
mod machine;
mod plan;
mod runs;
mod shield;
mod single;
mod stores;
mod streams;

use crate::ir::{Attribute, Counter, Deferred, Editor, Function, Value};
use access::Survey;
use machine::Hvx;
use plan::Plan;

static UNROLL: Counter = Counter::new(c"ferrule-hvx-align-unroll", c"Unrolls a loop");
static STREAMS: Counter = Counter::new(c"ferrule-hvx-align-streams", c"Realigns the streams of a loop");
static RUN: Counter = Counter::new(c"ferrule-hvx-align-run", c"Realigns a run of accesses");
static MASKED: Counter = Counter::new(c"ferrule-hvx-align-masked", c"Realigns a masked access");
static PROVED: Counter = Counter::new(c"ferrule-hvx-align-proved", c"States a proved alignment");
pub static COUNTERS: [&Counter; 5] = [&UNROLL, &STREAMS, &RUN, &MASKED, &PROVED];

/// Unrolls the loops whose streams would otherwise spend their gain on copying carried vectors.
pub fn unroll<'ir>(function: Function<'ir>, editor: &mut Editor<'ir>) {
    let Some(hvx) = Hvx::of(function, editor).filter(|_| !function.is(Attribute::OptimizeForSize)) else { return };
    for block in access::survey(function, hvx, editor) {
        if let Some(factor) = streams::unroll_factor(&block, hvx, editor).filter(|_| UNROLL.allows()) {
            editor.defer(Deferred::Unroll(block.block, factor));
        }
    }
}

pub fn realign<'ir>(function: Function<'ir>, editor: &mut Editor<'ir>, force: bool) {
    let Some(hvx) = Hvx::of(function, editor) else { return };
    let blocks = access::survey(function, hvx, editor);
    if blocks.is_empty() {
        return;
    }
    let plans: Vec<_> = blocks.iter().map(|block| Plan::new(block, hvx, force, editor)).collect();
    plans.iter().for_each(|plan| plan.explain(editor));
    for survey in blocks.iter().filter(|survey| shield::revisits_written_bytes(survey)) {
        editor.disable_pipelining(survey.block);
    }
    let operands = blocks.iter().flat_map(Survey::accesses).flat_map(|access| access.inst.operands());
    let operands: Vec<_> = operands.filter_map(Value::as_inst).collect();
    plans.iter().for_each(|plan| plan.apply(hvx, editor));
    // Not sooner: one access's address may be all that keeps another, which is still to be rewritten, alive.
    operands.into_iter().for_each(|operand| editor.erase_dead_chain(operand));
    shield::hide_leftovers(function, hvx, editor);
}
