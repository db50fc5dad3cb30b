//! The shape of loop in which each iteration runs from the top to the bottom, once.

use rustc_hash::FxHashMap;

use super::function::Outline;
use super::loops::LoopId;
use crate::ir::{Block, Branch, Inst};

/// An innermost loop with no other cycle in it. Only its latch leads back to its header, or out.
pub struct Body<'ir> {
    pub id: LoopId,
    /// Each comes after its predecessors, so the header is first and the latch last.
    pub blocks: Vec<Block<'ir>>,
    /// For each of those, whether every iteration runs it.
    is_certain: FxHashMap<Block<'ir>, bool>,
}

impl<'ir> Body<'ir> {
    pub fn of(id: LoopId, outline: &Outline<'ir>) -> Option<Self> {
        let Outline { cfg, loops, .. } = outline;
        if !loops[id].children.is_empty() || !loops.has_plain_entry(id) {
            return None;
        }
        let blocks = loops[id].own_blocks.clone();
        let (&latch, earlier) = blocks.split_last()?;
        let place = |block| cfg.id_of(block).expect("a loop is reachable");
        let leads_on = |&from: &Block<'ir>| {
            from.has_plain_edges() && from.successors().all(|to| loops.contains(id, to) && place(to) > place(from))
        };
        let branch = latch.terminator().as_branch()?;
        let repeats_or_leaves = [(branch.if_true(), branch.if_false()), (branch.if_false(), branch.if_true())]
            .into_iter()
            .any(|(back, out)| back == blocks[0] && !loops.contains(id, out));
        if !repeats_or_leaves || !earlier.iter().all(leads_on) {
            return None;
        }
        let is_certain = blocks.iter().map(|&block| (block, cfg.dominates(place(block), place(latch)))).collect();
        Some(Self { id, blocks, is_certain })
    }

    pub fn header(&self) -> Block<'ir> {
        self.blocks[0]
    }

    pub fn latch(&self) -> Block<'ir> {
        self.blocks[self.blocks.len() - 1]
    }

    pub fn branch(&self) -> Branch<'ir> {
        self.latch().terminator().as_branch().expect("the latch repeats or leaves")
    }

    pub fn repeats_if_true(&self) -> bool {
        self.branch().if_true() == self.header()
    }

    /// Where the latch leaves to.
    pub fn exit(&self) -> Block<'ir> {
        if self.repeats_if_true() { self.branch().if_false() } else { self.branch().if_true() }
    }

    pub fn contains(&self, block: Block<'ir>) -> bool {
        self.is_certain.contains_key(&block)
    }

    /// Whether every iteration runs the block.
    pub fn always_runs(&self, block: Block<'ir>) -> bool {
        self.is_certain.get(&block) == Some(&true)
    }

    pub fn instructions(&self) -> impl Iterator<Item = Inst<'ir>> {
        self.blocks.iter().flat_map(|block| block.instructions())
    }
}
