//! The end of a run, when the deferred edits are done and what was erased is freed.

use rustc_hash::FxHashSet;

use crate::ir::editor::{Deferred, Editor};
use crate::ir::handles::{Block, Function};
use crate::ir::layout::Opcode;
use crate::sys::{FerruleChange as Change, *};

impl<'ir> Deferred<'ir> {
    /// Edits are done in this order, so that none meets a block that another has freed.
    fn rank(self) -> u8 {
        match self {
            Self::FoldTerminator(_) | Self::EndHere(_) | Self::Empty(_) => 0,
            Self::Return(_) | Self::Unroll(..) | Self::Inline(_) => 1,
            Self::DeleteUnreachableBlocks(_) => 2,
            Self::FreeConstantGlobal(_) | Self::FreeFunction(_) => 3,
        }
    }

    fn removes_edges(self) -> bool {
        matches!(self, Self::FoldTerminator(_) | Self::EndHere(_) | Self::DeleteUnreachableBlocks(_))
    }

    fn function(self) -> Option<Function<'ir>> {
        match self {
            Self::FoldTerminator(block) | Self::EndHere(block) | Self::Return(block) | Self::Unroll(block, _) => {
                Some(block.function())
            }
            Self::Empty(function) | Self::DeleteUnreachableBlocks(function) => Some(function),
            Self::Inline(call) => Some(call.function()),
            Self::FreeConstantGlobal(_) | Self::FreeFunction(_) => None,
        }
    }
}

/// LLVM searches and shifts a phi's operands for each edge that goes. Hidden, a phi loses them all at once afterwards.
fn hide_wide_phis(function: Function<'_>) {
    const MOST_OPERANDS: usize = 32;
    for block in function.blocks() {
        if block.phis().next().is_some_and(|phi| phi.operand_count() > MOST_OPERANDS) {
            unsafe { ferrule_hide_phis(block.raw()) };
        }
    }
}

/// Unrolling may free the loop's block, inlining frees the call, and freeing frees too. No later edit may name those.
fn check_compatible(edits: &[Deferred<'_>]) {
    let (mut freed, mut unrolls, mut inlinings) = (FxHashSet::default(), 0, 0);
    for edit in edits {
        let subject = match *edit {
            Deferred::Unroll(body, _) => {
                unrolls += 1;
                *body
            }
            Deferred::FreeConstantGlobal(global) => *global,
            Deferred::Inline(call) => {
                inlinings += 1;
                **call
            }
            Deferred::FreeFunction(function) => {
                inlinings += 1;
                *function
            }
            _ => continue,
        };
        assert!(freed.insert(subject), "the edit is deferred twice");
    }
    assert!(unrolls == 0 || unrolls == edits.len(), "a run that unrolls may defer nothing else");
    assert!(inlinings == 0 || inlinings == edits.len(), "a run that inlines may defer nothing else");
}

impl<'ir> Editor<'ir> {
    pub fn defer(&mut self, edit: Deferred<'ir>) {
        match edit {
            Deferred::Unroll(body, factor) => self.check_unrolling(body, factor),
            Deferred::Empty(function) | Deferred::DeleteUnreachableBlocks(function) => function.expect_body(),
            Deferred::FreeConstantGlobal(global) => {
                assert!(global.is_local() && global.initial_value().is_some(), "the variable is not the module's own");
            }
            Deferred::Inline(call) => assert!(self.can_inline(call), "it cannot be inlined"),
            Deferred::FreeFunction(function) => {
                function.expect_body();
                assert!(function.is_local(), "the function is not the module's own");
            }
            Deferred::FoldTerminator(_) | Deferred::EndHere(_) | Deferred::Return(_) => {}
        }
        self.deferred.push(edit);
    }

    /// Has LLVM's own function passes run when this run has ended, on those of the functions that are left.
    pub fn clean_up(&mut self, passes: &'static str, functions: Vec<Function<'ir>>) {
        for &function in &functions {
            function.expect_body();
            self.note(function, Change::Instructions);
        }
        if !functions.is_empty() {
            self.clean_ups.push((passes, functions));
        }
    }

    fn check_unrolling(&self, body: Block<'ir>, factor: u32) {
        assert!(factor > 1 && body.is_loop() && self.trip_count(body).is_computable, "it cannot be unrolled");
    }

    /// Does the deferred edits, invalidates analyses, frees what was erased, and says how much changed.
    ///
    /// # Safety
    /// No handle may be used afterwards.
    pub unsafe fn finish(mut self) -> Change {
        let mut edits = std::mem::take(&mut self.deferred);
        check_compatible(&edits);
        edits.sort_by_key(|edit| edit.rank());
        let edited: Vec<_> = edits.iter().filter_map(|edit| edit.function()).collect();
        let mut losing_edges = std::mem::take(&mut self.losing_edges);
        losing_edges.extend(edits.iter().filter(|edit| edit.removes_edges()).filter_map(|edit| edit.function()));
        // Each function is edited apart from the others, so hash order does no harm.
        for &function in &losing_edges {
            hide_wide_phis(function);
        }
        for edit in edits {
            unsafe { self.carry_out(edit) };
        }
        for function in losing_edges {
            unsafe { ferrule_match_phis(function.raw()) };
        }
        for function in edited {
            self.note(function, Change::ControlFlow);
        }

        // Invalidation leaves the IR as it is, so hash order does no harm.
        for (function, change) in self.unreported.take() {
            unsafe { ferrule_invalidate(self.analyses, function.raw(), change) };
        }
        for inst in self.parked_instructions {
            debug_assert!(!inst.is_used(), "no edit takes an erased instruction as an operand");
            unsafe { ferrule_free_instruction(inst.raw()) };
        }
        for &function in &self.parked_functions {
            let is_used = function.is_used() || function.arguments().any(|argument| argument.is_used());
            assert!(!is_used, "a function that was replaced is still in use");
            unsafe { ferrule_free_function(self.analyses, function.raw()) };
        }
        for &function in &self.unused_functions {
            unsafe { ferrule_free_function(self.analyses, function.raw()) };
        }
        let freed: FxHashSet<_> = self.parked_functions.into_iter().chain(self.unused_functions).collect();
        for (passes, functions) in self.clean_ups {
            let raw: Vec<_> = functions.into_iter().filter(|it| !freed.contains(it)).map(|it| it.raw()).collect();
            let text = FerruleText::new(passes);
            let error = unsafe { ferrule_run_function_passes(self.analyses, raw.as_ptr(), raw.len(), text) };
            assert!(error.is_null(), "LLVM has no passes '{passes}'");
        }
        self.greatest_change
    }

    unsafe fn carry_out(&mut self, edit: Deferred<'ir>) {
        match edit {
            Deferred::FoldTerminator(block) => unsafe { ferrule_fold_terminator(block.raw()) },
            Deferred::EndHere(block) => unsafe { ferrule_make_unreachable(block.raw()) },
            Deferred::Empty(function) => unsafe { ferrule_empty_function(function.raw()) },
            Deferred::Return(block) => {
                assert!(block.terminator().opcode() == Opcode::Unreachable, "the block does not end in unreachable");
                unsafe { ferrule_make_return(block.raw()) };
            }
            Deferred::Unroll(body, factor) => {
                // An edit since it was deferred may have changed the loop.
                assert!(body.is_loop(), "it cannot be unrolled");
                // It keeps the analyses that it uses up to date.
                unsafe { ferrule_unroll(self.analyses_for(body.function()), body.raw(), factor) };
            }
            Deferred::DeleteUnreachableBlocks(function) => {
                function.expect_body();
                unsafe { ferrule_delete_unreachable_blocks(function.raw()) };
            }
            Deferred::Inline(call) => {
                // An edit since it was deferred may have changed the call.
                assert!(call.callee().is_some_and(Function::has_body), "it cannot be inlined");
                unsafe { ferrule_inline(call.live()) };
            }
            Deferred::FreeFunction(function) => {
                function.expect_body();
                if !function.is_used() {
                    self.note(function, Change::ControlFlow);
                    self.unused_functions.push(function);
                }
            }
            Deferred::FreeConstantGlobal(global) => {
                if !global.is_used() && !global.is_used_by_metadata() {
                    self.note_module_edit();
                    unsafe { ferrule_free_constant_global(global.raw()) };
                }
            }
        }
    }
}
