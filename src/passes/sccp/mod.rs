//! Sparse conditional constant propagation.
//!
//! [`Values`] proves facts that hold of each value unless it is poison. Poison may be replaced by anything, so a value
//! whose fact is one constant may be replaced by it; and a flag or attribute that a fact implies can turn only poison
//! into poison. An edge that no fact allows is taken only after undefined behaviour, so it may go.

mod branches;
mod check;
mod instructions;
mod interfaces;

use crate::analysis::link::precedes_link;
use crate::analysis::values::Values;
use crate::ir::{Arch, Counter, Editor, Function, Module};

static CONSTANT: Counter = Counter::new(c"ferrule-sccp-constant", c"Puts in a constant");
static BRANCH: Counter = Counter::new(c"ferrule-sccp-branch", c"Removes edges that are never taken");
static SIMPLIFY: Counter =
    Counter::new(c"ferrule-sccp-simplify", c"Replaces an instruction by an operand, or by its unsigned form");
static FLAGS: Counter = Counter::new(c"ferrule-sccp-flags", c"Adds flags, or raises an alignment");
static ATTRIBUTE: Counter = Counter::new(c"ferrule-sccp-attribute", c"Adds attributes to an argument or a result");
static VARIABLE: Counter = Counter::new(c"ferrule-sccp-variable", c"Removes a variable that never changes");
pub static COUNTERS: [&Counter; 6] = [&CONSTANT, &BRANCH, &SIMPLIFY, &FLAGS, &ATTRIBUTE, &VARIABLE];

pub fn run_on_function<'ir>(function: Function<'ir>, editor: &mut Editor<'ir>, check: bool) {
    apply(&Values::of_function(function, editor), editor, check);
}

pub fn run_on_module<'ir>(module: Module<'ir>, editor: &mut Editor<'ir>, check: bool) {
    // Removing a call may leave a function with one caller, whose dynamic LDS a link's attributor then misplaces there.
    if !check && module.arch() == Arch::Amdgpu && precedes_link(module, editor) {
        return;
    }
    apply(&Values::of_module(module, editor), editor, check);
}

fn apply<'ir>(values: &Values<'ir>, editor: &mut Editor<'ir>, check: bool) {
    if check {
        return check::insert_assertions(values, editor);
    }
    interfaces::state_attributes(values, editor);
    for body in &values.bodies {
        branches::remove_dead(values, body, editor);
        instructions::improve(values, body, editor);
    }
    interfaces::remove_constant_variables(values, editor);
}
