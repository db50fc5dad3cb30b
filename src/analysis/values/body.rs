//! Where in the graph a function's or a variable's nodes are.

use std::ops::Range;

use super::ids::{NodeId, RegionId};
use crate::ir::{Access, Function, Global, Use};

/// One function's part of the graph.
pub struct Body<'ir> {
    pub function: Function<'ir>,
    /// Whether some chain of calls leads to it, whatever the conditions. If none does, it has no nodes.
    pub is_reached: bool,
    /// Whether there are blocks that no path reaches, whatever the conditions. They are not in the graph.
    pub has_unreachable_blocks: bool,
    /// Whether the solver gave up on it, and has only the facts that follow from knowing nothing.
    pub is_over_budget: bool,
    /// Whether it may have a branch that leads only to a failure.
    pub has_checks: bool,
    pub(super) terminator_operands: usize,
    pub(super) nodes: Range<NodeId>,
    /// The regions of the reachable blocks, in reverse post-order.
    pub(super) blocks: Range<RegionId>,
    pub(super) refined_uses: Vec<RefinedUse<'ir>>,
    pub(super) accesses: Vec<KnownAccess<'ir>>,
}

impl<'ir> Body<'ir> {
    pub(super) fn entry(&self) -> RegionId {
        self.blocks.start
    }

    pub fn refined_uses(&self) -> &[RefinedUse<'ir>] {
        &self.refined_uses
    }

    pub fn accesses(&self) -> &[KnownAccess<'ir>] {
        &self.accesses
    }
}

/// An operand that a condition says more of than is known of its value elsewhere. It is never a phi's.
#[derive(Clone, Copy)]
pub struct RefinedUse<'ir> {
    pub operand: Use<'ir>,
    pub node: NodeId,
}

/// A load or store of whose address something may be known.
#[derive(Clone, Copy)]
pub struct KnownAccess<'ir> {
    pub access: Access<'ir>,
    pub address: NodeId,
}

/// The merges between a function and its callers. Of a split struct, the first field's is given.
pub struct Interface<'ir> {
    pub function: Function<'ir>,
    /// `None` unless every caller is known. Then there is an entry for each argument: its merge, if it is followed.
    pub arguments: Option<Vec<Option<NodeId>>>,
    /// `None` unless calls certainly run this body.
    pub result: Option<NodeId>,
}

/// A variable that only plain loads and stores of one type reach.
#[derive(Clone, Copy)]
pub struct Variable<'ir> {
    pub global: Global<'ir>,
    /// Of its initial value, and all that is stored.
    pub merge: NodeId,
}
