//! Gives a value a new node where a condition has narrowed its operands since it was computed.
//!
//! ```llvm
//!   %middle = lshr i64 %sum, 1
//!   %fits = icmp ult i64 %sum, 200
//!   br i1 %fits, label %body, label %bad
//! body:                                       ; %middle is below 100 here
//! ```
//!
//! Wherever a value can be used, its operands still have the values that it was computed from: to get there from a new
//! value of one, control must pass the instruction again.

use smallvec::SmallVec;

use super::builder::Builder;
use crate::analysis::values::fact::small_width;
use crate::analysis::values::ids::Source;
use crate::analysis::values::node::Kind;
use crate::analysis::values::operations::{binary_of, cast_of, is_replaceable};
use crate::ir::{Inst, Value, View};

/// How many instructions may lie between a narrowed operand and a use.
const DEPTH: u32 = 3;

/// Whether it gives a small integer that its operands determine.
pub fn is_recomputable(inst: Inst<'_>) -> bool {
    small_width(inst.ty()).is_some()
        && match inst.view() {
            View::Binary(_) | View::Compare(_) | View::Select(_) => true,
            View::Cast(cast) => cast_of(cast).is_some(),
            View::Call(call) => binary_of(inst).is_some() && is_replaceable(call),
            _ => false,
        }
}

impl<'ir> Builder<'_, 'ir> {
    /// Comes before a use of the value.
    #[inline]
    pub fn refresh(&mut self, value: Value<'ir>) {
        if self.bindings.has_refinements() {
            self.refresh_within(value, DEPTH);
        }
    }

    pub fn refresh_operands(&mut self, user: Inst<'ir>) {
        for operand in user.operands() {
            self.refresh(operand);
        }
    }

    /// Nodes are numbered as they are made, so a node knows of all that have lower numbers.
    fn refresh_within(&mut self, value: Value<'ir>, depth: u32) {
        let Some(inst) = value.as_inst() else { return };
        let before = self.bindings.node_of(value);
        if depth == 0 || before > self.bindings.latest_refinement() || !is_recomputable(inst) {
            return;
        }
        let mut has_news = false;
        for operand in inst.operands().filter(|operand| !operand.is_constant()) {
            self.refresh_within(operand, depth - 1);
            let newer = self.bindings.node_of(operand).filter(|&node| Some(node) > before);
            // What the value itself implies of an operand tells nothing new of the value.
            has_news |= newer.is_some_and(|node| self.values.node(node).value != value);
        }
        if has_news {
            let sources: SmallVec<[Source; 3]> = inst.operands().map(|operand| self.source_of(operand)).collect();
            let operands = self.values.add_operands(&sources);
            let node = self.add(value, Kind::Recomputed { before: before.into(), operands });
            self.bindings.refine(value, node);
        }
    }
}
