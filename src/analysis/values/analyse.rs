//! Builds the graph and solves it.

use super::build;
use super::graph::Values;
use super::solve::solve;
use crate::ir::{Editor, Function, Module};

/// Takes nothing to be known of callers, callees or variables.
pub fn analyse_function<'ir>(function: Function<'ir>, editor: &Editor<'ir>) -> Values<'ir> {
    let mut values = build::function_graph(function);
    solve(&mut values, editor);
    values
}

/// Also follows arguments, results and internal variables.
pub fn analyse_module<'ir>(module: Module<'ir>, editor: &Editor<'ir>) -> Values<'ir> {
    let mut values = build::module_graph(module);
    solve(&mut values, editor);
    values
}
