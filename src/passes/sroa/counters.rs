//! A debug counter for each kind of rewrite.

use crate::ir::Counter;

pub static UNROLL: Counter = Counter::new(c"ferrule-sroa-unroll", c"Unrolls a short loop over a stack object");
pub static COPY: Counter = Counter::new(c"ferrule-sroa-copy", c"Copies a function for callers that pass stack objects");
pub static PROMOTE: Counter = Counter::new(c"ferrule-sroa-promote", c"Passes what a parameter points to by value");
pub static SPLIT: Counter = Counter::new(c"ferrule-sroa-split", c"Takes parts of a stack object out of memory");
pub static PRUNE: Counter = Counter::new(c"ferrule-sroa-prune", c"Drops the unneeded values of a function");
pub static INLINE: Counter = Counter::new(c"ferrule-sroa-inline", c"Inlines a call that passes values");
pub static COUNTERS: [&Counter; 6] = [&UNROLL, &COPY, &PROMOTE, &SPLIT, &PRUNE, &INLINE];
