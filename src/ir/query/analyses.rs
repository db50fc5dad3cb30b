//! LLVM's general analyses.

use std::ops::RangeInclusive;

use crate::ir::block_numbers::BlockMap;
use crate::ir::editor::Editor;
use crate::ir::handles::{Block, Call, Function, Inst, Value};
use crate::ir::view::View;
use crate::sys::*;

pub use crate::sys::FerruleUnrolling as Unrolling;

const UNREACHED: FerruleDominatorSpan = FerruleDominatorSpan { enter: u32::MAX, leave: u32::MAX };

/// A copy of the dominator tree, which holds until the control flow changes.
pub struct Dominators<'ir> {
    spans: BlockMap<'ir, FerruleDominatorSpan>,
}

impl<'ir> Dominators<'ir> {
    /// When a walk of the tree enters and leaves the block; it enters the blocks that this one dominates in between.
    /// Unreachable blocks have no span.
    pub fn span(&self, block: Block<'ir>) -> Option<RangeInclusive<u32>> {
        let span = self.spans[block];
        (span.enter != UNREACHED.enter).then_some(span.enter..=span.leave)
    }
}

/// What an access's metadata tells alias analysis. It can only be compared.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AliasTags([usize; 3]);

impl Inst<'_> {
    pub fn alias_tags(self) -> AliasTags {
        let tags = unsafe { ferrule_alias_tags(self.live()) };
        AliasTags([tags.type_, tags.scope, tags.disjoint_scope].map(|node| node as usize))
    }
}

/// How many instructions deep LLVM looks for known bits.
const KNOWN_BITS_DEPTH: u32 = 6;

/// LLVM would look at all the operands of such a phi again for each question.
fn rests_on_wide_phi(value: Value<'_>, depth: u32) -> bool {
    const MOST_OPERANDS: usize = 64;
    match value.as_inst().map(Inst::view) {
        Some(View::Phi(phi)) => phi.operand_count() > MOST_OPERANDS,
        Some(View::Binary(_) | View::Cast(_) | View::Gep(_) | View::Select(_) | View::Freeze(_)) if depth > 0 => {
            value.operands().any(|operand| rests_on_wide_phi(operand, depth - 1))
        }
        _ => false,
    }
}

impl<'ir> Editor<'ir> {
    /// What `inst` may do to any byte that `pointer` can reach under the alias tags of `access`.
    pub fn effect_on(&self, inst: Inst<'ir>, pointer: Value<'ir>, access: Inst<'ir>) -> FerruleEffect {
        assert!(pointer.ty().is_pointer(), "not a pointer");
        let function = inst.function();
        let (pointer, access) = (pointer.live_in(function), access.live_in(function));
        unsafe { ferrule_effect_on(self.analyses_for(function), inst.raw(), pointer, access) }
    }

    /// The low bits of an integer or a pointer that attributes, assumptions and arithmetic fix at `context`.
    pub fn known_bits(&self, value: Value<'ir>, context: Inst<'ir>) -> FerruleKnownBits {
        assert!(value.ty().is_pointer() || value.ty().int_width().is_some(), "not an integer or a pointer");
        let function = context.function();
        let raw = value.live_in(function);
        if rests_on_wide_phi(value, KNOWN_BITS_DEPTH) {
            return FerruleKnownBits { zeros: 0, ones: 0 };
        }
        unsafe { ferrule_known_bits_at(self.analyses_for(function), raw, context.raw()) }
    }

    /// What pragmas and earlier passes say of unrolling the innermost loop around a block.
    pub fn unrolling(&self, block: Block<'ir>) -> Unrolling {
        assert!(self.loop_depth(block) > 0, "not a loop");
        unsafe { ferrule_unrolling(self.analyses_for(block.function()), block.raw()) }
    }

    /// Whether the innermost loop around a block has that option.
    pub fn has_loop_flag(&self, block: Block<'ir>, name: &str) -> bool {
        assert!(self.loop_depth(block) > 0, "not a loop");
        unsafe { ferrule_has_loop_flag(self.analyses_for(block.function()), block.raw(), FerruleText::new(name)) }
    }

    /// The header of the innermost loop that each block is in.
    pub fn loop_headers(&self, function: Function<'ir>) -> BlockMap<'ir, Option<Block<'ir>>> {
        let mut headers = BlockMap::new(function, None);
        let mut in_layout_order = vec![std::ptr::null_mut(); headers.capacity()];
        unsafe { ferrule_loop_headers(self.analyses_for(function), function.raw(), in_layout_order.as_mut_ptr()) };
        for (block, header) in function.blocks().zip(in_layout_order) {
            headers[block] = unsafe { Value::from_nullable(header) }.map(Block);
        }
        headers
    }

    /// How often each block runs for one run of its function, as LLVM guesses it.
    pub fn frequencies(&self, function: Function<'ir>) -> BlockMap<'ir, f64> {
        let mut frequencies = BlockMap::new(function, 0.0);
        let mut in_layout_order = vec![0.0; frequencies.capacity()];
        unsafe { ferrule_block_frequencies(self.analyses_for(function), function.raw(), in_layout_order.as_mut_ptr()) };
        for (block, frequency) in function.blocks().zip(in_layout_order) {
            frequencies[block] = frequency;
        }
        frequencies
    }

    /// Whether LLVM can put the callee's body in the place of the call, and no attribute forbids that.
    pub fn can_inline(&self, call: Call<'ir>) -> bool {
        let caller = call.function();
        let Some(callee) = call.callee().filter(|&callee| callee.has_body() && callee != caller) else { return false };
        self.analyses_for(callee);
        unsafe { ferrule_can_inline(self.analyses_for(caller), call.raw()) }
    }

    /// How many loops the block is in.
    pub fn loop_depth(&self, block: Block<'ir>) -> u32 {
        unsafe { ferrule_loop_depth(self.analyses_for(block.function()), block.raw()) }
    }

    pub fn dominators(&self, function: Function<'ir>) -> Dominators<'ir> {
        let mut spans = BlockMap::new(function, UNREACHED);
        let mut in_layout_order = vec![UNREACHED; spans.capacity()];
        unsafe { ferrule_dominator_spans(self.analyses_for(function), function.raw(), in_layout_order.as_mut_ptr()) };
        for (block, span) in function.blocks().zip(in_layout_order) {
            spans[block] = span;
        }
        Dominators { spans }
    }
}
