//! The uses for which a value must leave its block in a register.

use smallvec::SmallVec;

use crate::ir::{Block, BlockNumbers, Inst, Use};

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

    /// Whether a copy can stand ahead of the user.
    pub fn has_room(self) -> bool {
        !self.user().is_exception_pad() && self.block.first_insertion_point().is_some()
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

/// The blocks of some uses, each once, in an order that does not depend on the use list's.
pub fn blocks_of<'ir>(uses: &[FarUse<'ir>], numbers: &BlockNumbers<'ir>) -> Vec<Block<'ir>> {
    let mut blocks = uses.iter().map(|site| site.block).collect();
    numbers.sort_unique(&mut blocks);
    blocks
}

/// For the block of a use that has room.
pub fn top_of(block: Block<'_>) -> Inst<'_> {
    block.first_insertion_point().expect("the block has room")
}
