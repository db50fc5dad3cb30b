//! A debug counter for each kind of rewrite.

use crate::ir::Counter;

pub static OPERAND: Counter = Counter::new(c"ferrule-infer-as-operand", c"Narrows a pointer operand");
pub static ROUND_TRIP: Counter =
    Counter::new(c"ferrule-infer-as-round-trip", c"Removes a round trip through an integer");
pub static COPY: Counter = Counter::new(c"ferrule-infer-as-copy", c"Copies a function for other address spaces");
pub static SIGNATURE: Counter = Counter::new(c"ferrule-infer-as-signature", c"Narrows the parameters of a function");
pub static HIDE: Counter = Counter::new(c"ferrule-infer-as-hide", c"Hides the space of an operand from later passes");
pub static NULL_TEST: Counter = Counter::new(c"ferrule-infer-as-null-test", c"Drops the test for null from a cast");
pub static OFF_STACK: Counter =
    Counter::new(c"ferrule-infer-as-off-stack", c"States that an atomic is not on the stack");
pub static DIRECT: Counter = Counter::new(c"ferrule-infer-as-direct", c"Makes a call through a pointer direct");
pub static READ_ONLY: Counter = Counter::new(c"ferrule-infer-as-read-only", c"Marks a load of a read-only buffer");
pub static UNIFORM: Counter = Counter::new(c"ferrule-infer-as-uniform", c"Shows that a load's address is uniform");
pub static COUNTERS: [&Counter; 10] =
    [&OPERAND, &ROUND_TRIP, &COPY, &SIGNATURE, &HIDE, &NULL_TEST, &OFF_STACK, &DIRECT, &READ_ONLY, &UNIFORM];
