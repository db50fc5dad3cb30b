//! Finds the fact of each node, and which regions run.
//!
//! A sweep visits, in order, the pending nodes: those whose inputs have changed, or whose region has begun or ceased to
//! run. Inputs come before their users, so only a feed, a back edge or a call can leave work for the next sweep.
//!
//! **Raising.** At first every fact is `Nothing` and no block runs. Facts then only rise, and regions only open.
//! Between visits, a node that runs and is neither pending nor waiting has a fact that covers what its inputs give. So
//! when none is left, every fact is true. That point comes because each cycle has a merge, whose integers are widened
//! after a few changes and given up after a few more; the other facts have short chains. A node is visited once for
//! each sweep in which an input changes, which is a few times in all but odd functions.
//!
//! Those run out of their *budget*, which is in proportion to their size. All their facts are then raised to `Anything`,
//! where nothing can change them, and lowering finds what it can. So the time is linear in the graph.
//!
//! A merge that is undef so far may yet become a constant, and what is computed from undef is anything, which could not
//! be taken back. So its users are left *waiting* until nothing else is pending, and raising then goes on with them.
//!
//! **Lowering.** Whatever follows from true facts is true, so two more sweeps take back some of what widening gave
//! away, and close the edges that this rules out. They could stop anywhere.
//!
//! ```llvm
//! loop:
//!   %i = phi i32 [ 0, %entry ], [ %next, %loop ]
//!   %next = add i32 %i, 1
//!   %more = icmp ult i32 %next, 100
//!   br i1 %more, label %loop, label %exit
//! ```
//!
//! `%i` is 0 and then in [0, 1]. It is a counter, so it is at once widened to the next threshold, [0, 99]. The back
//! edge brings only `%next <u 100`, so that holds. Were the limit no constant but in [0, 255], `%i` would be widened to
//! the end of its type, and lowered to [0, 254].

mod budget;
mod compute;
mod edges;
mod pending;
mod solver;
mod transfer;
mod wide;
mod widening;

pub use solver::{solve, take_answers};
