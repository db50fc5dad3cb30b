//! The checks that safe languages and hardened C++ leave in a program: branches of which one way leads only to a failure.

use crate::ir::{Attribute, AttributeSlot, Block, Branch, Opcode};

/// How many jumps may lie between a check and its failure.
const MOST_JUMPS: usize = 2;

/// Whether the block ends the program, or panics.
pub fn is_failure(block: Block<'_>) -> bool {
    let terminator = block.terminator();
    match terminator.opcode() {
        Opcode::Unreachable => true,
        Opcode::Invoke => {
            terminator.as_call().is_some_and(|call| call.has_attribute(AttributeSlot::Function, Attribute::NoReturn))
        }
        _ => false,
    }
}

fn leads_to_failure(block: Block<'_>) -> bool {
    let jump_from =
        |block: &Block<'_>| block.terminator().opcode() == Opcode::Br && block.terminator().as_branch().is_none();
    let way = std::iter::successors(Some(block), |block| block.successors().next().filter(|_| jump_from(block)));
    way.take(1 + MOST_JUMPS).any(is_failure)
}

/// For a check, the truth of its condition with which it passes.
pub fn passing_truth(branch: Branch<'_>) -> Option<bool> {
    let fails_if_false = leads_to_failure(branch.if_false());
    (fails_if_false != leads_to_failure(branch.if_true())).then_some(fails_if_false)
}
