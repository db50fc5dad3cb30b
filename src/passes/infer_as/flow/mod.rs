//! Solves one function: a fact for each flat pointer in it.
//!
//! A *node* is one flat pointer: an argument or an instruction, or one [leaf](super::leaves) of it if it is an
//! aggregate. Its fact is the join of what its instruction adds and of the facts of its *sources*, the pointers that it
//! passes on. Constants have no nodes, since their facts depend on nothing.
//!
//! A fact is a [`Pointer`](crate::domain::space::Pointer): a space; the *inputs*, or arguments of the function, that it
//! may also be; and *flags* for what stands between its flat and narrow bits, such as that it may have *strayed* outside
//! its object, or is *foreign*, which means known by more than LLVM's own inference would find. Where a test of a
//! pointer's space dominates a use, that [guard](super::guards) takes the place of the operand's fact.
//!
//! [`survey`] makes the nodes, and [`solver`] visits each once, in layout order. A visited node is *settled* if its fact
//! is final. Most sources are settled by the time they are used, and are then joined in on the spot. Only from one that
//! is not does an *edge* go to the node, which is then unsettled too, unless it may already be anything. So between
//! visits, a visited node lacks only what its edges will bring. At the end, facts are carried along the edges until
//! none changes. A fact only grows, and can do so once for each of its flags and inputs and twice for its space, so that
//! ends, and the time is linear in the function's operands. Integer arithmetic on a pointer that is not settled gives
//! anything; if that pointer turns out to have a space, all is done once more.
//!
//! ```text
//! entry: %base = addrspacecast ptr addrspace(3) @tile to ptr   ; shared, and settled
//! loop:  %p = phi ptr [ %base, %entry ], [ %next, %loop ]      ; shared at once, with an edge from %next
//!        store i32 0, ptr %p
//!        %next = getelementptr i8, ptr %p, i64 4               ; may stray, with an edge from %p
//! ```
//!
//! The edges leave both `%p` and `%next` "shared, and may stray". The store may then be narrowed, which needs only the
//! space. A comparison of `%p` may not, since it needs the very bits, unless the cast to that space changes none.

mod facts;
mod solver;
mod survey;

use super::boundary::Boundary;
use super::rules::Rules;
use crate::ir::{Editor, Function};
pub use facts::{Flow, NarrowForm, NodeId, RoundTrip};

pub fn solve<'ir>(
    function: Function<'ir>,
    rules: Rules<'ir>,
    boundary: Boundary<'_, 'ir>,
    editor: &Editor<'ir>,
) -> Flow<'ir> {
    let mut flow = survey::survey(function, rules, editor);
    solver::solve(&mut flow, boundary, editor);
    flow
}
