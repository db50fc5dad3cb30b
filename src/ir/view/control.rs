//! Terminators, and the phis that take a value from each.

use super::roles::view;
use crate::ir::handles::{Block, Inst, Use, Value};
use crate::ir::layout::{BRANCH_FALSE_EDGE, BRANCH_TRUE_EDGE, Opcode, ValueKind};
use crate::sys::*;

view!(
    /// A `br` with a condition.
    Branch: Inst { condition, condition_use = 0; }
);
view!(Switch: Inst { condition, condition_use = 0; });
view!(IndirectBranch: Inst { address, address_use = 0; });
view!(Return: Inst {});
view!(Phi: Inst {});

const SWITCH_DEFAULT: usize = 1;

impl<'ir> Value<'ir> {
    #[inline]
    pub fn as_branch(self) -> Option<Branch<'ir>> {
        self.inst_with(Opcode::Br).filter(|branch| branch.operand_count() > 1).map(Branch)
    }

    #[inline]
    pub fn as_switch(self) -> Option<Switch<'ir>> {
        self.inst_with(Opcode::Switch).map(Switch)
    }

    #[inline]
    pub fn as_return(self) -> Option<Return<'ir>> {
        self.inst_with(Opcode::Ret).map(Return)
    }

    #[inline]
    pub fn as_phi(self) -> Option<Phi<'ir>> {
        self.inst_with(Opcode::PHI).map(Phi)
    }

    /// The block of a `blockaddress`.
    pub fn addressed_block(self) -> Option<Block<'ir>> {
        if self.kind() != ValueKind::BlockAddress {
            return None;
        }
        // Since LLVM 23 the block is no operand.
        Some(Block(unsafe { Value::from_raw(ferrule_addressed_block(self.raw())) }))
    }
}

impl<'ir> Branch<'ir> {
    pub fn if_true(self) -> Block<'ir> {
        Block(self.operand_at(BRANCH_TRUE_EDGE))
    }

    pub fn if_false(self) -> Block<'ir> {
        Block(self.operand_at(BRANCH_FALSE_EDGE))
    }
}

impl<'ir> Switch<'ir> {
    pub fn default(self) -> Block<'ir> {
        Block(self.operand_at(SWITCH_DEFAULT))
    }

    /// Each case's value, and its destination.
    pub fn cases(self) -> impl Iterator<Item = (Value<'ir>, Block<'ir>)> + use<'ir> {
        let destinations = self.operands().skip(SWITCH_DEFAULT + 1).filter_map(Value::as_block);
        let value = move |case| unsafe { Value::from_raw(ferrule_case_value(self.raw(), case)) };
        destinations.zip(0..).map(move |(to, case)| (value(case), to))
    }
}

impl<'ir> Return<'ir> {
    /// `None` for `ret void`.
    pub fn value_use(self) -> Option<Use<'ir>> {
        self.operand_uses().next()
    }
}

impl<'ir> Phi<'ir> {
    /// Each operand, and the block that it comes from. A block may appear twice.
    pub fn incoming(self) -> impl Iterator<Item = (Use<'ir>, Block<'ir>)> + use<'ir> {
        self.operand_uses().map(move |operand| (operand, self.block_at(operand.position())))
    }

    /// The value that comes from a block.
    pub fn value_from(self, block: Block<'ir>) -> Option<Value<'ir>> {
        self.incoming().find(|&(_, from)| from == block).map(|(operand, _)| operand.value())
    }

    fn block_at(self, position: usize) -> Block<'ir> {
        assert!(position < self.operand_count(), "no such operand");
        Block(unsafe { Value::from_raw(LLVMGetIncomingBlock(self.live(), position as u32).cast()) })
    }
}

impl<'ir> Use<'ir> {
    /// The block in which the operand must be available. For a phi, that is the one it comes from.
    pub fn block(self) -> Block<'ir> {
        match self.user.as_phi() {
            Some(phi) => phi.block_at(self.position()),
            None => self.inst().block(),
        }
    }
}

impl<'ir> Block<'ir> {
    pub fn phis(self) -> impl Iterator<Item = Phi<'ir>> + use<'ir> {
        self.instructions().map_while(|inst| inst.as_phi())
    }

    /// A branch's false edge comes first, and a switch's default. A block may appear twice.
    #[inline]
    pub fn successors(self) -> impl Iterator<Item = Block<'ir>> + use<'ir> {
        let terminator = self.terminator();
        let is_swapped = BRANCH_TRUE_EDGE < BRANCH_FALSE_EDGE && terminator.as_branch().is_some();
        let count = terminator.operand_count();
        let positions = (0..count).map(move |step| if is_swapped { count - 1 - step } else { step });
        positions.filter_map(move |position| terminator.operand_at(position).as_block())
    }
}
