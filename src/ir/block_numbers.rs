//! Dense numbers for a function's blocks, and tables by them.

use std::cell::RefCell;
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use super::handles::{Block, Function};
use super::layout::BLOCKS_HAVE_NUMBERS;
use crate::sys::*;

/// A number for each block of a function. It does not depend on addresses or use lists, so edits may follow its order.
pub struct BlockNumbers<'ir> {
    function: Function<'ir>,
    /// Where LLVM keeps no numbers: the blocks in layout order, and then newer ones as they are met.
    own: RefCell<FxHashMap<Block<'ir>, usize>>,
}

impl<'ir> BlockNumbers<'ir> {
    pub fn new(function: Function<'ir>) -> Self {
        let own = if BLOCKS_HAVE_NUMBERS { FxHashMap::default() } else { function.blocks().zip(0..).collect() };
        Self { function, own: RefCell::new(own) }
    }

    #[inline]
    fn of(&self, block: Block<'ir>) -> usize {
        assert!(block.function() == self.function, "the block belongs to another function");
        if BLOCKS_HAVE_NUMBERS {
            return unsafe { (*block.layout()).number as usize };
        }
        let mut own = self.own.borrow_mut();
        let next = own.len();
        *own.entry(block).or_insert(next)
    }

    fn limit(&self) -> usize {
        if BLOCKS_HAVE_NUMBERS {
            unsafe { ferrule_block_number_limit(self.function.raw()) as usize }
        } else {
            self.own.borrow().len()
        }
    }

    /// Puts blocks in order, each once. They may be newer than the numbering.
    pub fn sort_unique(&self, blocks: &mut Vec<Block<'ir>>) {
        blocks.sort_unstable_by_key(|&block| self.of(block));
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
        let numbers = BlockNumbers::new(function);
        Self { entries: vec![initial; numbers.limit()], numbers }
    }

    /// At least the number of blocks, and found without counting them.
    pub fn capacity(&self) -> usize {
        self.entries.len()
    }
}

impl<'ir, T> Index<Block<'ir>> for BlockMap<'ir, T> {
    type Output = T;

    #[inline]
    fn index(&self, block: Block<'ir>) -> &T {
        self.entries.get(self.numbers.of(block)).expect("the block is newer than the table")
    }
}

impl<'ir, T> IndexMut<Block<'ir>> for BlockMap<'ir, T> {
    #[inline]
    fn index_mut(&mut self, block: Block<'ir>) -> &mut T {
        self.entries.get_mut(self.numbers.of(block)).expect("the block is newer than the table")
    }
}
