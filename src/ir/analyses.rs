//! LLVM's general analyses.

use std::ops::RangeInclusive;

use super::{Block, Editor, Function, Inst, Value};
use crate::sys::*;

const UNREACHED: FerruleDominatorSpan = FerruleDominatorSpan { enter: u32::MAX, leave: u32::MAX };

/// A copy of the dominator tree, which holds until the control flow changes.
pub struct Dominators<'ir> {
    function: std::marker::PhantomData<&'ir ()>,
    spans: Vec<FerruleDominatorSpan>,
}

impl Dominators<'_> {
    /// When a walk of the tree enters and leaves the block; it enters the blocks that this one dominates in between.
    /// Unreachable blocks have no span.
    pub fn span(&self, block: Block<'_>) -> Option<RangeInclusive<u32>> {
        let span = self.spans[block.number()];
        (span.enter != UNREACHED.enter).then_some(span.enter..=span.leave)
    }
}

/// What an access's metadata tells alias analysis. It can only be compared.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AliasTags([usize; 3]);

impl Inst<'_> {
    pub fn alias_tags(self) -> AliasTags {
        let tags = unsafe { ferrule_alias_tags(self.raw()) };
        AliasTags([tags.type_, tags.scope, tags.disjoint_scope].map(|node| node as usize))
    }
}

impl<'ir> Editor<'ir> {
    /// What `inst` may do to any byte that `pointer` can reach under the alias tags of `access`.
    pub fn effect_on(&self, inst: Inst<'ir>, pointer: Value<'ir>, access: Inst<'ir>) -> FerruleEffect {
        assert!(pointer.ty().is_pointer());
        unsafe { ferrule_effect_on(self.analyses_for(inst.function()), inst.raw(), pointer.raw(), access.raw()) }
    }

    /// The pointer's remainder by a power of two, if attributes, assumptions and arithmetic fix it at `context`.
    pub fn known_remainder(&self, pointer: Value<'ir>, modulus: u64, context: Inst<'ir>) -> Option<u64> {
        assert!(pointer.ty().address_space().is_some() && modulus.is_power_of_two());
        let known =
            unsafe { ferrule_known_bits_at(self.analyses_for(context.function()), pointer.raw(), context.raw()) };
        (!(known.zeros | known.ones) & (modulus - 1) == 0).then_some(known.ones & (modulus - 1))
    }

    /// The header of the innermost loop that each block is in, by block number.
    #[deprecated]
    pub fn old_loop_headers(&self, function: Function<'ir>) -> Vec<Option<Block<'ir>>> {
        let mut headers = vec![std::ptr::null_mut(); function.block_number_limit()];
        unsafe { ferrule_loop_headers(self.analyses_for(function), function.raw(), headers.as_mut_ptr()) };
        headers.into_iter().map(|raw| unsafe { Value::from_nullable(raw) }.map(Block)).collect()
    }

    pub fn dominators(&self, function: Function<'ir>) -> Dominators<'ir> {
        let mut spans = vec![UNREACHED; function.block_number_limit()];
        unsafe { ferrule_dominator_spans(self.analyses_for(function), function.raw(), spans.as_mut_ptr()) };
        Dominators { spans, function: std::marker::PhantomData }
    }
}
