//! Finds the facts of a model, in rounds.
//!
//! Which slots an access touches depends on the fact of its address, which may itself have been loaded. So each round
//! turns the accesses into edges by the facts that it starts with, and then carries facts along all the edges. The
//! nodes of slots are made anew each time, since classes merge. The model's own nodes, its classes, its escapes and
//! the copies that give a pointer away last from round to round, and only grow.
//!
//! Between rounds the facts may be too hopeful, since an access may yet turn out to touch more. They are right once a
//! round has changed nothing that lasts: its edges were then those that the final facts call for, and all are satisfied.
//! If no such round comes in time, nothing is known.
//!
//! Within a round a fact changes a bounded number of times: spaces and flags have a finite height, the bounds of
//! offsets are widened, and their step can only shrink to a factor. A class has at most 128 slot nodes, since slots
//! that lie 128 apart share one. So a round takes time about linear in the model.

mod accesses;
mod round;

use super::model::Model;
pub use accesses::MOST_COPIED_SLOTS;
use round::Round;

/// Each level of pointers to pointers takes a round. So may a merge, an escape, a copy that gives a pointer away, and
/// the last look that finds nothing changed.
const MOST_ROUNDS: usize = 16;

/// `None` if the facts have not settled.
pub fn solve(mut model: Model<'_>) -> Option<Model<'_>> {
    let lasting_nodes = model.nodes.len();
    let accesses = std::mem::take(&mut model.accesses);
    for _ in 0..MOST_ROUNDS {
        model.truncate_nodes(lasting_nodes);
        let mut round = Round::new(&mut model);
        accesses::connect_all(&mut round, &accesses);
        round.spoil_escaped();
        round.propagate();
        round.review_copies();
        round.follow_leaks();
        if !round.has_changed_model() {
            model.objects.flatten();
            return Some(model);
        }
    }
    None
}
