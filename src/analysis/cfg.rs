//! A function's reachable blocks, densely numbered in reverse post-order, with their dominator tree.
//!
//! A pass that needs these arrays anyway gets dominators from them for far less than LLVM's tree costs.

use super::old_graph::Graph;
use crate::ir::{Block, Function};

const UNREACHED: u32 = u32::MAX;

pub struct Cfg<'ir> {
    pub blocks: Vec<Block<'ir>>,
    /// Each once, in rising order.
    pub successors: Graph,
    pub predecessors: Graph,
    /// A block comes after its dominators, and after its predecessors but for loops.
    pub tree_order: Vec<u32>,
    /// The part of `tree_order` that each block dominates.
    pub subtrees: Vec<std::ops::Range<u32>>,
    pub has_unreachable_blocks: bool,
    by_block_number: Vec<u32>,
}

/// Cooper, Harvey and Kennedy's iteration. Taking the deepest predecessor first keeps long chains linear.
fn immediate_dominators(predecessors: &Graph) -> Vec<u32> {
    let mut parents = vec![UNREACHED; predecessors.node_count()];
    parents[0] = 0;
    let has_cycle = (0..parents.len())
        .any(|block| predecessors.successors(block).last().is_some_and(|&from| from as usize >= block));
    loop {
        let mut changed = false;
        for block in 1..parents.len() {
            let seen = predecessors
                .successors(block)
                .iter()
                .rev()
                .copied()
                .filter(|&from| parents[from as usize] != UNREACHED);
            let common = seen.reduce(|mut a, mut b| {
                while a != b {
                    if a > b { a = parents[a as usize] } else { b = parents[b as usize] }
                }
                a
            });
            let common = common.expect("a predecessor comes first in reverse post-order");
            changed |= std::mem::replace(&mut parents[block], common) != common;
        }
        if !changed || !has_cycle {
            return parents;
        }
    }
}

impl<'ir> Cfg<'ir> {
    pub fn new(function: Function<'ir>) -> Self {
        let mut by_block_number = vec![UNREACHED; function.block_number_limit()];
        let mut blocks = Vec::with_capacity(by_block_number.len());
        let (mut path, mut next) = (Vec::with_capacity(16), Some(function.entry()));
        loop {
            if let Some(block) =
                next.filter(|block| std::mem::replace(&mut by_block_number[block.number()], 0) == UNREACHED)
            {
                path.push((block, block.successors()));
            }
            let Some((block, successors)) = path.last_mut() else { break };
            next = successors.next();
            if next.is_none() {
                blocks.push(*block);
                path.pop();
            }
        }
        blocks.reverse();
        blocks.iter().zip(0..).for_each(|(block, index)| by_block_number[block.number()] = index);

        let mut edges = Vec::with_capacity(2 * blocks.len());
        for (block, from) in blocks.iter().zip(0u32..) {
            let start = edges.len();
            edges.extend(block.successors().map(|to| (from, by_block_number[to.number()])));
            edges[start..].sort_unstable();
        }
        edges.dedup();
        let successors = Graph::new(blocks.len(), &edges);
        edges.iter_mut().for_each(|edge| *edge = (edge.1, edge.0));
        let predecessors = Graph::new(blocks.len(), &edges);

        let parents = immediate_dominators(&predecessors);
        let mut subtrees = vec![0..1; blocks.len()];
        for block in (1..blocks.len()).rev() {
            subtrees[parents[block] as usize].end += subtrees[block].end;
        }
        let (mut tree_order, mut free) = (vec![0; blocks.len()], vec![1; blocks.len()]);
        for block in 1..blocks.len() {
            let (start, size) = (free[parents[block] as usize], subtrees[block].end);
            free[parents[block] as usize] += size;
            (subtrees[block], free[block], tree_order[start as usize]) = (start..start + size, start + 1, block as u32);
        }
        let has_unreachable_blocks = blocks.len() < by_block_number.len() && blocks.len() < function.blocks().count();
        Self { blocks, successors, predecessors, tree_order, subtrees, has_unreachable_blocks, by_block_number }
    }

    pub fn index(&self, block: Block<'ir>) -> Option<u32> {
        Some(self.by_block_number[block.number()]).filter(|&index| index != UNREACHED)
    }

    /// Whether control first comes to `to` by the edge from `from`, whichever way it goes.
    pub fn edge_dominates(&self, from: u32, to: u32) -> bool {
        let is_inside = |block: u32| self.subtrees[to as usize].contains(&self.subtrees[block as usize].start);
        !is_inside(from)
            && self.predecessors.successors(to as usize).iter().all(|&other| other == from || is_inside(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_with_two_entries_is_dominated_from_outside() {
        // 0 -> 1 -> 2 <-> 3, and 0 -> 3.
        let predecessors = Graph::new(4, &[(1, 0), (2, 1), (2, 3), (3, 0), (3, 2)]);
        assert_eq!(immediate_dominators(&predecessors), [0, 0, 0, 0]);
    }
}
