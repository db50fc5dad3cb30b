//! The remarks that say what a plan does, and what stood in its way.

use super::plan::{BlockPlan, LoopPlan};
use super::runs::{Run, Stream};
use super::streams::Obstacle;
use crate::ir::{Editor, Opcode};

pub fn remark_on_loop<'ir>(plan: &LoopPlan<'_, 'ir>, editor: &Editor<'ir>) {
    for Stream { run, .. } in &plan.streams {
        let how = if run.is_store() && plan.peeling.is_some() { ", by peeling the loop to its alignment" } else { "" };
        editor.remark_passed(c"Stream", **run.first().inst, || format!("realigned {} as a stream{how}", counted(run)));
    }
}

pub fn remark_on_block<'ir>(plan: &BlockPlan<'_, 'ir>, editor: &Editor<'ir>) {
    for run in &plan.runs {
        editor.remark_passed(c"Realigned", **run.first().inst, || format!("realigned {}", counted(run)));
    }
    for access in &plan.masked {
        let message = || "realigned a masked access, so that it touches only blocks with enabled bytes".to_owned();
        editor.remark_passed(c"Masked", **access.inst, message);
    }
    for &access in &plan.proved {
        editor.remark_passed(c"Proved", **access, || "proved a vector access to be aligned".to_owned());
    }
    for missed in &plan.missed {
        let message = || format!("vector access stays unaligned: {}", cause(missed.obstacle));
        editor.remark_missed(c"Unaligned", **missed.first_unaligned, message);
    }
}

/// As in "2 vector loads".
fn counted(run: &Run<'_, '_>) -> String {
    let count = run.members.len();
    let kind = if run.is_store() { "store" } else { "load" };
    let plural = if count == 1 { "" } else { "s" };
    format!("{count} vector {kind}{plural}")
}

fn cause(obstacle: Option<Obstacle<'_>>) -> &'static str {
    let Some(obstacle) = obstacle else { return "it has too few neighbours to repay the shifts" };
    match obstacle {
        Obstacle::LoopShape => "its loop has another inside, or an exit that depends on the data",
        Obstacle::Conditional => "not every iteration of its loop makes it",
        Obstacle::Stride => "one iteration's bytes do not lead on to the next's in whole vectors",
        Obstacle::MayConflict(inst) if inst.opcode() == Opcode::Call && inst.as_access().is_none() => {
            "a call in the loop may touch the same memory, or not return"
        }
        Obstacle::MayConflict(_) => {
            "another pointer in the loop may reach the same memory; add 'restrict' if it cannot"
        }
        Obstacle::Dependence => "the loop reads or writes again what it has written",
        Obstacle::Registers => "the loop has no registers left to carry another stream",
        Obstacle::TooFewIterations => "the loop runs too few times to repay the start of a stream",
    }
}
