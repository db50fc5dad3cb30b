//! LLVM's general analyses.

use std::ops::RangeInclusive;

use super::{Block, Editor, Function};
use crate::sys::*;

const UNREACHED: FerruleDominatorSpan = FerruleDominatorSpan { enter: u32::MAX, leave: u32::MAX };

/// A copy of the dominator tree, which holds until the control flow changes.
pub struct Dominators {
    spans: Vec<FerruleDominatorSpan>,
}

impl Dominators {
    /// When a walk of the tree enters and leaves the block; it enters the blocks that this one dominates in between.
    /// Unreachable blocks have no span.
    pub fn span(&self, block: Block<'_>) -> Option<RangeInclusive<u32>> {
        let span = self.spans[block.number()];
        (span.enter != UNREACHED.enter).then_some(span.enter..=span.leave)
    }
}

impl<'ir> Editor<'ir> {
    pub fn dominators(&self, function: Function<'ir>) -> Dominators {
        let mut spans = vec![UNREACHED; function.block_number_limit()];
        unsafe { ferrule_dominator_spans(self.analyses_for(function), function.raw(), spans.as_mut_ptr()) };
        Dominators { spans }
    }
}
