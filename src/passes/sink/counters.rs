//! The debug counters, one for each kind of rewrite.

use crate::ir::Counter;

pub static COPY: Counter = Counter::new(c"ferrule-sink-copy", c"Copies an instruction next to its users");
pub static TRUNCATE: Counter = Counter::new(c"ferrule-sink-truncate", c"Takes a value from its extension");
pub static COUNTERS: [&Counter; 2] = [&COPY, &TRUNCATE];
