//! The control flow of the graph. A region is a block or an edge: a run of nodes that count only if it can run.

use std::ops::Range;

use super::ids::{NodeId, RegionId};
use crate::ir::Block;

pub struct Region<'ir> {
    /// The block itself, or the one that the edge leads to. [`RegionId::MODULE`] has none.
    block: Option<Block<'ir>>,
    pub nodes: Range<NodeId>,
    /// A block's edges, or an edge's block.
    pub next: Range<RegionId>,
    /// Whether a branch node chooses among `next`. If none does, they all run when this does.
    pub has_branch_node: bool,
    /// How many ways into it are open.
    entries: u32,
}

impl<'ir> Region<'ir> {
    /// It has no nodes and leads nowhere, so far.
    pub fn new(block: Option<Block<'ir>>) -> Self {
        let nodes = NodeId::from_u32(0)..NodeId::from_u32(0);
        Self { block, nodes, next: RegionId::MODULE..RegionId::MODULE, has_branch_node: false, entries: 0 }
    }

    pub fn block(&self) -> Block<'ir> {
        self.block.expect("the region is in a function")
    }

    pub fn runs(&self) -> bool {
        self.entries > 0
    }

    /// Says whether it begins to run.
    pub fn add_entry(&mut self) -> bool {
        self.entries += 1;
        self.entries == 1
    }

    /// Says whether it ceases to run.
    pub fn remove_entry(&mut self) -> bool {
        self.entries -= 1;
        self.entries == 0
    }
}
