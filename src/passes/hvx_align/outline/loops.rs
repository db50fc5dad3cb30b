//! A function's natural loops, and how they nest.

use std::ops::Index;

use cranelift_entity::PrimaryMap;

use crate::analysis::cfg::Cfg;
use crate::analysis::graph::id;
use crate::ir::{Block, BlockMap, Editor, Function};

id!(
    /// A loop comes after those that it lies in.
    pub LoopId
);

pub struct Loop<'ir> {
    pub header: Block<'ir>,
    pub parent: Option<LoopId>,
    /// One for a loop that lies in no other.
    pub depth: u32,
    pub children: Vec<LoopId>,
    /// Those in no inner loop, in reverse post-order. So the header is first.
    pub own_blocks: Vec<Block<'ir>>,
}

pub struct Loops<'ir> {
    loops: PrimaryMap<LoopId, Loop<'ir>>,
    innermost: BlockMap<'ir, Option<LoopId>>,
}

impl<'ir> Loops<'ir> {
    pub fn new(function: Function<'ir>, cfg: &Cfg<'ir>, editor: &Editor<'ir>) -> Self {
        let headers = editor.loop_headers(function);
        let mut all = Self { loops: PrimaryMap::new(), innermost: BlockMap::new(function, None) };
        for (place, &block) in cfg.blocks() {
            let Some(header) = headers[block] else { continue };
            if header == block {
                // Its dominator lies in its parent, and perhaps deeper.
                let depth = editor.loop_depth(header);
                let near = all.around(cfg.blocks()[cfg.dominator(place)]);
                let parent = all.outwards(near).find(|&outer| all[outer].depth < depth);
                let id = all.loops.push(Loop { header, parent, depth, children: Vec::new(), own_blocks: Vec::new() });
                all.innermost[header] = Some(id);
                if let Some(parent) = parent {
                    all.loops[parent].children.push(id);
                }
            }
            let id = all.innermost[header].expect("a header comes before its loop's other blocks");
            all.innermost[block] = Some(id);
            all.loops[id].own_blocks.push(block);
        }
        all
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = LoopId> + use<> {
        self.loops.keys()
    }

    /// The innermost loop that a block is in.
    pub fn around(&self, block: Block<'ir>) -> Option<LoopId> {
        self.innermost[block]
    }

    /// A loop, and then those that it lies in.
    pub fn outwards(&self, inner: Option<LoopId>) -> impl Iterator<Item = LoopId> {
        std::iter::successors(inner, |&id| self[id].parent)
    }

    /// Whether `inner` is `outer`, or lies in it.
    pub fn encloses(&self, outer: LoopId, inner: Option<LoopId>) -> bool {
        self.outwards(inner).take_while(|&id| id >= outer).any(|id| id == outer)
    }

    pub fn contains(&self, id: LoopId, block: Block<'ir>) -> bool {
        self.encloses(id, self.around(block))
    }

    /// A loop, and then all that lie in it.
    pub fn nest(&self, id: LoopId) -> Vec<LoopId> {
        let mut nest = vec![id];
        let mut next = 0;
        while let Some(&member) = nest.get(next) {
            nest.extend(&self[member].children);
            next += 1;
        }
        nest
    }

    /// With those of inner loops. The header is first.
    pub fn blocks(&self, id: LoopId) -> Vec<Block<'ir>> {
        self.nest(id).into_iter().flat_map(|member| &self[member].own_blocks).copied().collect()
    }

    /// Whether a block can be put on the way into the loop.
    pub fn has_plain_entry(&self, id: LoopId) -> bool {
        self[id].header.predecessors().all(Block::has_plain_edges)
    }
}

impl<'ir> Index<LoopId> for Loops<'ir> {
    type Output = Loop<'ir>;

    fn index(&self, id: LoopId) -> &Loop<'ir> {
        &self.loops[id]
    }
}
