//! A debug counter for each kind of rewrite.

use crate::ir::Counter;

pub static CONSTANT: Counter = Counter::new(c"ferrule-sccp-constant", c"Puts in a constant");
pub static BRANCH: Counter = Counter::new(c"ferrule-sccp-branch", c"Removes edges that are never taken");
pub static SIMPLIFY: Counter =
    Counter::new(c"ferrule-sccp-simplify", c"Replaces an instruction by an operand, or by its unsigned form");
pub static FLAGS: Counter = Counter::new(c"ferrule-sccp-flags", c"Adds flags, or raises an alignment");
pub static ATTRIBUTE: Counter = Counter::new(c"ferrule-sccp-attribute", c"Adds attributes to an argument or a result");
pub static VARIABLE: Counter = Counter::new(c"ferrule-sccp-variable", c"Removes a variable that never changes");
pub static COUNTERS: [&Counter; 6] = [&CONSTANT, &BRANCH, &SIMPLIFY, &FLAGS, &ATTRIBUTE, &VARIABLE];
