//! The debug counters, one for each kind of rewrite.

use crate::ir::Counter;

pub static VERSIONS: Counter = Counter::new(c"ferrule-hvx-align-versions", c"Makes the versions of a loop");
pub static UNROLL: Counter = Counter::new(c"ferrule-hvx-align-unroll", c"Unrolls a loop");
pub static STREAMS: Counter = Counter::new(c"ferrule-hvx-align-streams", c"Realigns the streams of a loop");
pub static RUN: Counter = Counter::new(c"ferrule-hvx-align-run", c"Realigns a run of accesses");
pub static MASKED: Counter = Counter::new(c"ferrule-hvx-align-masked", c"Realigns a masked access");
pub static PROVED: Counter = Counter::new(c"ferrule-hvx-align-proved", c"States a proved alignment");
pub static COUNTERS: [&Counter; 6] = [&VERSIONS, &UNROLL, &STREAMS, &RUN, &MASKED, &PROVED];
