//! Makes the integers that grow around a cycle stop growing, in a few sweeps.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::values::fact::Fact;
use crate::analysis::values::graph::Values;
use crate::analysis::values::ids::NodeId;
use crate::analysis::values::node::Feed;
use crate::ir::{Opcode, Value};

/// In how many sweeps a merge may grow from around a cycle before it is widened.
const PATIENCE: u8 = 2;
/// After this many, its bounds go straight to the ends of the type.
const THRESHOLD_TRIES: u8 = 6;
/// At this many, nothing is known of it.
const MOST_CHANGES: u8 = 9;

#[derive(Default)]
pub struct Widening {
    growth: FxHashMap<NodeId, Growth>,
    widened: Vec<NodeId>,
}

/// Many feeds may change a merge in one sweep, as a function's callers do. That counts once.
struct Growth {
    changes: u8,
    latest_sweep: u32,
}

impl Widening {
    /// The fact for a merge that a feed has raised from `old` to `new`: that one, or a wider.
    pub fn widen<'ir>(
        &mut self,
        values: &Values<'ir>,
        feed: Feed,
        old: &Fact<'ir>,
        new: Fact<'ir>,
        sweep: u32,
    ) -> Fact<'ir> {
        let (Fact::Int(before), Fact::Int(after)) = (old.if_defined(), new.if_defined()) else { return new };
        let changes = self.count_change(feed.merge, sweep);
        // A counter will not settle, so there is no use in waiting.
        if changes <= PATIENCE && !is_counter(values, feed) {
            return new;
        }
        self.widened.push(feed.merge);
        if changes >= MOST_CHANGES || !matches!(new, Fact::Int(_)) {
            return Fact::Anything;
        }
        // The merge of a result or a variable has the function or the address as its value, whose uses say nothing.
        let value = values.node(feed.merge).value;
        let stops =
            if changes <= THRESHOLD_TRIES && !value.is_constant() { thresholds(value) } else { SmallVec::new() };
        Some(after.widened(&before, &stops)).into()
    }

    /// The merges whose facts may be wider than their feeds call for.
    pub fn widened(&self) -> &[NodeId] {
        &self.widened
    }

    /// Returns the count so far.
    fn count_change(&mut self, merge: NodeId, sweep: u32) -> u8 {
        let growth = self.growth.entry(merge).or_insert(Growth { changes: 1, latest_sweep: sweep });
        if growth.latest_sweep != sweep {
            growth.changes += 1;
            growth.latest_sweep = sweep;
        }
        debug_assert!(growth.changes <= MOST_CHANGES, "a merge that is given up changes no more");
        growth.changes
    }
}

/// Whether a sum or a difference is fed to a phi.
fn is_counter(values: &Values<'_>, feed: Feed) -> bool {
    let opcode = |node| values.node(node).value.operator();
    opcode(feed.merge) == Some(Opcode::PHI)
        && matches!(feed.source.node().and_then(opcode), Some(Opcode::Add | Opcode::Sub))
}

/// The constants that a value, or one a step from it, is compared with, and their neighbours.
fn thresholds(value: Value<'_>) -> SmallVec<[u64; 12]> {
    use Opcode::*;
    let steps = value.users().filter(|user| matches!(user.operator(), Some(Add | Sub | ZExt | SExt | Trunc)));
    let mut stops = SmallVec::new();
    for near in std::iter::once(value).chain(steps) {
        for compare in near.users().filter_map(Value::as_compare) {
            for limit in compare.operands().filter_map(Value::as_unsigned) {
                stops.extend([limit.wrapping_sub(1), limit, limit.wrapping_add(1)]);
            }
        }
    }
    stops
}
