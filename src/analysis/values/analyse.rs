//! Builds the graph and solves it.

use super::build;
use super::graph::Values;
use super::relations::decide_checks;
use super::solve::{solve, take_answers};
use crate::ir::{Editor, Function, Module};

/// Takes nothing to be known of callers, callees or variables.
pub fn analyse_function<'ir>(function: Function<'ir>, editor: &Editor<'ir>) -> Values<'ir> {
    with_checks_decided(solved(build::function_graph(function), editor), editor)
}

/// Also follows arguments, results and internal variables.
pub fn analyse_module<'ir>(module: Module<'ir>, editor: &Editor<'ir>) -> Values<'ir> {
    with_checks_decided(solved(build::module_graph(module), editor), editor)
}

pub(super) fn solved<'ir>(mut values: Values<'ir>, editor: &Editor<'ir>) -> Values<'ir> {
    solve(&mut values, editor);
    values
}

/// Only for a pass that puts the answers in.
fn with_checks_decided<'ir>(mut values: Values<'ir>, editor: &Editor<'ir>) -> Values<'ir> {
    let answers = decide_checks(&values);
    values.decided_by_relations.extend(answers.iter().map(|&(compare, _)| compare));
    take_answers(&mut values, &answers, editor);
    values
}
