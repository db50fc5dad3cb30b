//! Decides checks by relations between values, which no fact of one value can hold.
//!
//! The work is on demand. For each comparison in a check that the ranges leave open, the *goal* is that the check
//! passes, written as a sum of *atoms* that is not negative. An atom is an integer, read as signed or as unsigned, or
//! an address. The search
//! replaces the goal's latest atom by a bound on it, until the ranges of those that are left show the goal.
//!
//! ```llvm
//!   %chunks = lshr i64 %n, 2
//!   %more = icmp ult i64 %i, %chunks
//!   br i1 %more, label %body, label %done
//! body:
//!   %at = shl nuw i64 %i, 2
//!   %fits = icmp ult i64 %at, %n         ; the goal is n - 4i - 1
//! ```
//!
//! By the condition `chunks - i - 1`, it is enough that `n - 4 chunks + 3` is not negative. By the shift, `n - 4 chunks`
//! is not, which leaves 3. Bounds come from conditions ([`scope`]) and from what defines an atom ([`rules`]). A phi is
//! followed along each of its edges, and an argument to each call ([`search`]).
//!
//! # Why it is right
//!
//! - **Poison.** If a comparison is poison, any answer will do. If it is not, no atom of its goal is, nor one of a
//!   condition that was branched on. Each step brings in only atoms that cannot be poison if those are not.
//! - **Undef.** The proof is of a run in which each value has one number for all its uses, which is one of the runs that
//!   undef allows. So the answer is one that the comparison may give, and is right once it takes the comparison's place.
//!
//! Each comparison gets a few steps, and a share of a budget in proportion to its function. So the time is linear.

mod atoms;
mod counters;
mod rules;
mod scope;
mod search;

use super::graph::Values;
use super::ids::{BodyId, NodeId};
use crate::analysis::checks::passing_truth;
use crate::analysis::logic::implied_conditions;
use crate::ir::{Compare, Value};
use search::Search;

/// How many levels of logic are looked through for a check's comparisons.
const DEPTH: u32 = 3;

/// The nodes of comparisons, each with the answer that it always has.
pub fn decide_checks(values: &Values<'_>) -> Vec<(NodeId, bool)> {
    let mut search = Search::new(values);
    let mut answers = Vec::new();
    for (id, body) in values.bodies.iter().filter(|(_, body)| body.has_checks) {
        let mut wanted = Vec::new();
        for branch in values.live_blocks(body).filter_map(|block| block.terminator().as_branch()) {
            if let Some(truth) = passing_truth(branch) {
                collect_comparisons(branch.condition(), truth, DEPTH, &mut wanted);
            }
        }
        answers.extend(wanted.into_iter().filter_map(|(compare, truth)| decide(&mut search, id, compare, truth)));
    }
    answers
}

fn decide<'ir>(
    search: &mut Search<'_, 'ir>,
    body: BodyId,
    compare: Compare<'ir>,
    truth: bool,
) -> Option<(NodeId, bool)> {
    let node = search.open_node(body, compare)?;
    search.proves(body, compare, truth).then_some((node, truth))
}

/// Each with the answer that helps the condition to have that truth.
fn collect_comparisons<'ir>(condition: Value<'ir>, truth: bool, depth: u32, found: &mut Vec<(Compare<'ir>, bool)>) {
    if let Some(compare) = condition.as_compare() {
        found.push((compare, truth));
    } else if depth > 0 {
        let mut parts: Vec<_> = implied_conditions(condition, truth).collect();
        if parts.is_empty() {
            parts.extend(implied_conditions(condition, !truth).map(|(part, truth)| (part, !truth)));
        }
        for (part, truth) in parts {
            collect_comparisons(part, truth, depth - 1, found);
        }
    }
}
