//! Makes the integers that grow around a cycle stop growing, in a few sweeps.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::values::fact::Fact;
use crate::analysis::values::graph::Values;
use crate::analysis::values::ids::NodeId;
use crate::analysis::values::node::Feed;
use crate::domain::int::{Int, Sign, low_mask};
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
    /// They are collected once, when it is first widened.
    thresholds: Option<Vec<u64>>,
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
        let ranges = match (old.if_defined(), new.if_defined()) {
            (Fact::Int(before), Fact::Int(after)) => Some((before, after)),
            (Fact::Wide(_), _) => None,
            _ => return new,
        };
        let growth =
            self.growth.entry(feed.merge).or_insert(Growth { changes: 1, latest_sweep: sweep, thresholds: None });
        growth.count_change(sweep);
        // A counter will not settle, so there is no use in waiting.
        if growth.changes <= PATIENCE && !is_counter(values, feed) {
            return new;
        }
        let thresholds = growth.thresholds.get_or_insert_with(|| {
            self.widened.push(feed.merge);
            ranges.map_or(Vec::new(), |(_, after)| thresholds(values.node(feed.merge).value, after.width()))
        });
        let (Some((before, after)), Fact::Int(_), ..MOST_CHANGES) = (ranges, new, growth.changes) else {
            return Fact::Anything;
        };
        let stops = if growth.changes <= THRESHOLD_TRIES { nearest(thresholds, &after) } else { SmallVec::new() };
        Some(after.widened(&before, &stops)).into()
    }

    /// The merges whose facts may be wider than their feeds call for.
    pub fn widened(&self) -> &[NodeId] {
        &self.widened
    }
}

impl Growth {
    fn count_change(&mut self, sweep: u32) {
        if self.latest_sweep != sweep {
            self.changes += 1;
            self.latest_sweep = sweep;
        }
        debug_assert!(self.changes <= MOST_CHANGES, "a merge that is given up changes no more");
    }
}

/// Whether a sum or a difference is fed to a phi.
fn is_counter(values: &Values<'_>, feed: Feed) -> bool {
    let opcode = |node| values.node(node).value.operator();
    opcode(feed.merge) == Some(Opcode::PHI)
        && matches!(feed.source.node().and_then(opcode), Some(Opcode::Add | Opcode::Sub))
}

/// The constants that a value, or one a step from it, is compared with, and their neighbours, in rising order.
fn thresholds(value: Value<'_>, width: u32) -> Vec<u64> {
    use Opcode::*;
    let mut stops = Vec::new();
    // The merge of a result or a variable has the function or the address as its value, whose uses say nothing.
    if value.is_constant() {
        return stops;
    }
    let steps = value.users().filter(|user| matches!(user.operator(), Some(Add | Sub | ZExt | SExt | Trunc)));
    for near in std::iter::once(value).chain(steps) {
        for compare in near.users().filter_map(Value::as_compare) {
            for limit in compare.operands().filter_map(Value::as_unsigned) {
                stops.extend([limit.wrapping_sub(1), limit, limit.wrapping_add(1)].map(|stop| stop & low_mask(width)));
            }
        }
    }
    stops.sort_unstable();
    stops.dedup();
    stops
}

/// The thresholds that are at or next to a bound of the fact. Round a circle, both readings have the same order.
fn nearest(thresholds: &[u64], fact: &Int) -> SmallVec<[u64; 12]> {
    let mut stops = SmallVec::new();
    let count = thresholds.len();
    for view in [Sign::Unsigned, Sign::Signed].map(|sign| fact.view(sign)) {
        for bound in [view.low, view.high].map(|bound| bound as u64 & low_mask(fact.width())) {
            let above = thresholds.partition_point(|&threshold| threshold < bound);
            let places = [above + count.saturating_sub(1), above].into_iter();
            stops.extend(places.filter_map(|place| Some(thresholds[place.checked_rem(count)?])));
        }
    }
    stops
}
