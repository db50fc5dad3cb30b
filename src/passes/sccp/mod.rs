//! Sparse conditional constant propagation.
//!
//! [`Values`] proves facts that hold of each value unless it is poison. Poison may be replaced by anything, so a value
//! whose fact is one constant may be replaced by it; and a flag or attribute that a fact implies can turn only poison
//! into poison. An edge that no fact allows is taken only after undefined behaviour, so it may go.

mod branches;
mod check;
mod counters;
mod explain;
mod instructions;
mod interfaces;
mod strengthen;

pub use counters::COUNTERS;

use crate::analysis::link::precedes_link;
use crate::analysis::values::{Report, Values, analyse_function, analyse_module};
use crate::ir::{Arch, Editor, Function, Module};

/// What a check was computed from is dead once it has gone. Unlike `simplifycfg`, these never leave a function empty.
const TIDYING: &str = "instsimplify,adce";

/// What is done with the facts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Improve,
    /// The same, and then LLVM tidies the functions with checks that have lost a branch.
    ImproveAndTidy,
    /// The program asserts them as it runs.
    Check,
}

pub fn run_on_function<'ir>(function: Function<'ir>, editor: &mut Editor<'ir>, mode: Mode) {
    apply(&analyse_function(function, editor), editor, mode);
}

pub fn run_on_module<'ir>(module: Module<'ir>, editor: &mut Editor<'ir>, mode: Mode) {
    // Removing a call may leave a function with one caller, whose dynamic LDS a link's attributor then misplaces there.
    if mode != Mode::Check && module.arch() == Arch::Amdgpu && precedes_link(module, editor) {
        return;
    }
    apply(&analyse_module(module, editor), editor, mode);
}

pub fn print<'ir>(module: Module<'ir>, editor: &Editor<'ir>) {
    // Standard error has no buffer, so the text is written in one piece.
    let text = Report(&analyse_module(module, editor)).to_string();
    eprint!("{text}");
}

fn apply<'ir>(values: &Values<'ir>, editor: &mut Editor<'ir>, mode: Mode) {
    match mode {
        Mode::Improve => _ = improve(values, editor),
        Mode::ImproveAndTidy => {
            let untidy = improve(values, editor);
            editor.clean_up(TIDYING, untidy);
        }
        Mode::Check => check::insert_assertions(values, editor),
    }
}

/// Returns the functions with checks that lose edges.
fn improve<'ir>(values: &Values<'ir>, editor: &mut Editor<'ir>) -> Vec<Function<'ir>> {
    let mut untidy = Vec::new();
    interfaces::state_attributes(values, editor);
    for body in values.bodies() {
        if body.is_over_budget {
            editor.remark_missed(c"OverBudget", *body.function, || explain::OVER_BUDGET.to_owned());
        }
        let loses_edges = branches::remove_dead(values, body, editor);
        if loses_edges && body.has_checks {
            untidy.push(body.function);
        }
        instructions::improve(values, body, editor);
    }
    interfaces::remove_constant_variables(values, editor);
    untidy
}
