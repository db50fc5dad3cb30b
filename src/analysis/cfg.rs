//! A function's reachable blocks, densely numbered in reverse post-order, with their dominator tree.
//!
//! A pass that needs these arrays anyway gets dominators from them for far less than LLVM's tree costs.

use cranelift_entity::{EntityRef, PrimaryMap};

use super::dominators::immediate_dominators;
use super::graph::{Graph, id};
use crate::ir::{Block, BlockMap, Function};

id!(
    /// A block's place in reverse post-order: after its dominators, and after its predecessors but for loops.
    pub BlockId
);

impl BlockId {
    pub const ENTRY: Self = Self(0);
}

pub struct Cfg<'ir> {
    blocks: PrimaryMap<BlockId, Block<'ir>>,
    visits: BlockMap<'ir, Visit>,
    successors: Graph<BlockId>,
    predecessors: Graph<BlockId>,
    parents: Parents,
    tree_order: Vec<BlockId>,
    subtrees: PrimaryMap<BlockId, Subtree>,
    has_unreachable_blocks: bool,
}

/// How far the search from the entry has got with a block.
#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Unseen,
    Seen,
    Numbered(BlockId),
}

impl Visit {
    fn id(self) -> Option<BlockId> {
        match self {
            Self::Numbered(id) => Some(id),
            Self::Unseen | Self::Seen => None,
        }
    }
}

/// The part of [`Cfg::tree_order`] that a block dominates. The block itself is at `start`.
#[derive(Clone, Copy)]
struct Subtree {
    start: u32,
    size: u32,
}

impl<'ir> Cfg<'ir> {
    pub fn new(function: Function<'ir>) -> Self {
        let mut visits = BlockMap::new(function, Visit::Unseen);
        let blocks = number_blocks(function.entry(), &mut visits);

        let mut edges = Vec::with_capacity(2 * blocks.len());
        for (from, block) in &blocks {
            let first = edges.len();
            edges.extend(block.successors().map(|to| (from, visits[to].id().expect("it is reached from here"))));
            edges[first..].sort_unstable();
        }
        edges.dedup();
        let successors = Graph::new(blocks.len(), &edges);
        for (from, to) in &mut edges {
            std::mem::swap(from, to);
        }
        let predecessors = Graph::new(blocks.len(), &edges);

        let parents = immediate_dominators(&successors, &predecessors);
        let subtrees = lay_out_tree(&parents);
        let mut tree_order = vec![BlockId::ENTRY; blocks.len()];
        for (block, subtree) in &subtrees {
            tree_order[subtree.start as usize] = block;
        }
        // The first test most often saves the counting.
        let has_unreachable_blocks = blocks.len() < visits.capacity() && blocks.len() < function.blocks().count();
        Self { blocks, visits, successors, predecessors, parents, tree_order, subtrees, has_unreachable_blocks }
    }

    pub fn blocks(&self) -> &PrimaryMap<BlockId, Block<'ir>> {
        &self.blocks
    }

    /// `None` for a block that no path from the entry reaches.
    pub fn id_of(&self, block: Block<'ir>) -> Option<BlockId> {
        self.visits[block].id()
    }

    pub fn has_unreachable_blocks(&self) -> bool {
        self.has_unreachable_blocks
    }

    /// Each once, in rising order.
    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        self.successors.successors(block)
    }

    /// Each once, in rising order.
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        self.predecessors.successors(block)
    }

    /// A pre-order of the dominator tree, in which a block also comes after its predecessors but for loops.
    pub fn tree_order(&self) -> &[BlockId] {
        &self.tree_order
    }

    /// The nearest other block that dominates it. The entry is its own.
    pub fn dominator(&self, block: BlockId) -> BlockId {
        self.parents[block]
    }

    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let Subtree { start, size } = self.subtrees[above];
        (start..start + size).contains(&self.subtrees[below].start)
    }

    /// Whether control first comes to `to` by the edge from `from`, whichever way it goes.
    pub fn edge_dominates(&self, from: BlockId, to: BlockId) -> bool {
        let comes_back = |predecessor| self.dominates(to, predecessor);
        !comes_back(from) && self.predecessors.successors(to).iter().all(|&other| other == from || comes_back(other))
    }
}

/// Lists the blocks that `entry` reaches, in reverse post-order, and notes the place of each in `visits`.
fn number_blocks<'ir>(entry: Block<'ir>, visits: &mut BlockMap<'ir, Visit>) -> PrimaryMap<BlockId, Block<'ir>> {
    let mut order = Vec::with_capacity(visits.capacity());
    let mut path = Vec::with_capacity(16);
    visits[entry] = Visit::Seen;
    path.push((entry, entry.successors()));
    while let Some((block, successors)) = path.last_mut() {
        match successors.next() {
            Some(next) if visits[next] == Visit::Unseen => {
                visits[next] = Visit::Seen;
                path.push((next, next.successors()));
            }
            Some(_) => {}
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    let blocks = PrimaryMap::from(order);
    for (id, &block) in &blocks {
        visits[block] = Visit::Numbered(id);
    }
    blocks
}

/// Each block's parent in the dominator tree. The entry is its own.
type Parents = PrimaryMap<BlockId, BlockId>;

/// Places the blocks in pre-order, with each block's children in rising order.
fn lay_out_tree(parents: &Parents) -> PrimaryMap<BlockId, Subtree> {
    let children = || (1..parents.len()).map(BlockId::new);
    let mut subtrees = PrimaryMap::from(vec![Subtree { start: 0, size: 1 }; parents.len()]);
    for child in children().rev() {
        subtrees[parents[child]].size += subtrees[child].size;
    }
    // How much of each subtree has been given out. Its root takes the first place.
    let mut taken = PrimaryMap::<BlockId, u32>::from(vec![1; parents.len()]);
    for child in children() {
        let parent = parents[child];
        subtrees[child].start = subtrees[parent].start + taken[parent];
        taken[parent] += subtrees[child].size;
    }
    subtrees
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subtree_is_contiguous() {
        let subtrees = lay_out_tree(&[0, 0, 0, 1].map(BlockId).to_vec().into());
        let places: Vec<_> = subtrees.values().map(|subtree| (subtree.start, subtree.size)).collect();
        assert_eq!(places, [(0, 4), (1, 2), (3, 1), (2, 1)]);
    }
}
