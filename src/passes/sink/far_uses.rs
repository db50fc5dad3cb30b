//! The uses for which a value must leave its block in a register.

use smallvec::SmallVec;

use crate::ir::{Block, BlockMap, BlockNumbers, Function, Inst, Use};

/// A use outside the block of the value that it uses.
#[derive(Clone, Copy)]
pub struct FarUse<'ir> {
    pub operand: Use<'ir>,
    /// Where the value is needed. For a phi, that is the block that it comes from.
    pub block: Block<'ir>,
}

pub type FarUses<'ir> = SmallVec<[FarUse<'ir>; 4]>;

impl<'ir> FarUse<'ir> {
    pub fn user(self) -> Inst<'ir> {
        self.operand.inst()
    }
}

pub fn far_uses(inst: Inst<'_>) -> FarUses<'_> {
    let mut far = FarUses::new();
    for &operand in &inst.uses() {
        let block = operand.block();
        if block != inst.block() {
            far.push(FarUse { operand, block });
        }
    }
    far
}

/// Where copies go: to the top of the blocks of their uses.
pub struct Places<'ir> {
    numbers: BlockNumbers<'ir>,
    /// Each block's last phi, or its exception pad. The pass neither moves nor erases those.
    last_pinned: BlockMap<'ir, Option<Inst<'ir>>>,
}

impl<'ir> Places<'ir> {
    pub fn new(function: Function<'ir>) -> Self {
        let mut last_pinned = BlockMap::new(function, None);
        for block in function.blocks() {
            last_pinned[block] = block.instructions().take_while(|inst| inst.is_pinned_to_top()).last();
        }
        Self { numbers: BlockNumbers::new(function), last_pinned }
    }

    fn top_of(&self, block: Block<'ir>) -> Option<Inst<'ir>> {
        self.last_pinned[block].map_or_else(|| block.instructions().next(), Inst::next)
    }

    /// Whether a copy can stand ahead of the user.
    pub fn has_room(&self, site: FarUse<'ir>) -> bool {
        !site.user().is_exception_pad() && self.top_of(site.block).is_some()
    }

    /// For uses that have room: the top of each of their blocks, in an order that does not depend on the use list's.
    pub fn tops(&self, uses: &[FarUse<'ir>]) -> Vec<Inst<'ir>> {
        let mut blocks = uses.iter().map(|site| site.block).collect();
        self.numbers.sort_unique(&mut blocks);
        blocks.into_iter().map(|block| self.top_of(block).expect("the block has room")).collect()
    }
}
