//! Dense numbers for a function's blocks, and tables by them.

use std::ops::{Index, IndexMut};

use super::{Block, Function};

/// A number for each block of a function. It does not depend on addresses or use lists, so edits may follow its order.
pub struct BlockNumbers<'ir>(Function<'ir>);

impl<'ir> BlockNumbers<'ir> {
    pub fn new(function: Function<'ir>) -> Self {
        Self(function)
    }

    /// Puts blocks in order, each once. They may be newer than the numbering.
    pub fn sort_unique(&self, blocks: &mut Vec<Block<'ir>>) {
        blocks.sort_unstable_by_key(|block| block.number());
        blocks.dedup();
    }
}

/// An entry for each block that a function had when the table was made.
pub struct BlockMap<'ir, T> {
    numbers: BlockNumbers<'ir>,
    entries: Vec<T>,
}

impl<'ir, T: Clone> BlockMap<'ir, T> {
    pub fn new(function: Function<'ir>, initial: T) -> Self {
        Self { numbers: BlockNumbers::new(function), entries: vec![initial; function.block_number_limit()] }
    }

    /// At least the number of blocks, and found without counting them.
    pub fn capacity(&self) -> usize {
        self.entries.len()
    }
}

impl<'ir, T> Index<Block<'ir>> for BlockMap<'ir, T> {
    type Output = T;

    fn index(&self, block: Block<'ir>) -> &T {
        &self.entries[block.number()]
    }
}

impl<'ir, T> IndexMut<Block<'ir>> for BlockMap<'ir, T> {
    fn index_mut(&mut self, block: Block<'ir>) -> &mut T {
        &mut self.entries[block.number()]
    }
}
