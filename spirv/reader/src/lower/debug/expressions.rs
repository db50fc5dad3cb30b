//! The expressions that lead from a value to a variable.

use super::fields::Fields;
use crate::decode::DebugOp;
use crate::error::Result;
use crate::lower::lowering::Lowering;

const CONSTANT: u64 = 0x10;
const SWAP: u64 = 0x16;
const DEREFERENCE_IN_SPACE: u64 = 0x18;
const FRAGMENT: u64 = 0x1000;
/// No producer writes a longer one, and one expression can serve any number of records.
const LONGEST: usize = 64;

/// DWARF's or LLVM's number for an operation, and how many operands it has. Those from 10 on are llvm-spirv's.
fn in_dwarf(operation: u32) -> Option<(u64, usize)> {
    Some(match operation {
        0 => (0x06, 0), // deref
        1 => (0x22, 0), // plus
        2 => (0x1c, 0), // minus
        3 => (0x23, 1), // plus_uconst
        5 => (SWAP, 0),
        6 => (DEREFERENCE_IN_SPACE, 0),
        7 => (0x9f, 0), // stack_value
        8 => (CONSTANT, 1),
        9 => (FRAGMENT, 2),
        10 => (0x1001, 2), // convert
        27 => (0x1a, 0),   // and
        28 => (0x1b, 0),   // div
        29 => (0x1d, 0),   // mod
        30 => (0x1e, 0),   // mul
        32 => (0x20, 0),   // not
        33 => (0x21, 0),   // or
        34 => (0x24, 0),   // shl
        35 => (0x25, 0),   // shr
        36 => (0x26, 0),   // shra
        37 => (0x27, 0),   // xor
        _ => return None,
    })
}

#[derive(Default)]
pub struct Expression {
    pub steps: Vec<u64>,
    /// It has an operation that LLVM lacks. The steps then only say which part of the variable is unknown.
    pub is_lost: bool,
}

impl Lowering<'_> {
    pub(super) fn next_expression(&self, fields: &mut Fields) -> Result<Expression> {
        let id = fields.word()?;
        let Some(mut list) = self.debug_instruction(id, DebugOp::DebugExpression) else {
            ensure!(self.is_debug_none(id), "%{id} is not a DebugExpression");
            return Ok(Expression::default());
        };
        let (operations, mut steps, mut fragment) = (list.operands.rest(), Vec::new(), Vec::new());
        let mut is_lost = operations.len() > LONGEST;
        for &id in &operations[operations.len().saturating_sub(LONGEST)..] {
            let Some(mut operation) = self.debug_instruction(id, DebugOp::DebugOperation) else {
                bail!("%{id} is not a DebugOperation")
            };
            let Some((code, count)) = in_dwarf(self.debug_number(&mut operation)?) else {
                is_lost = true;
                continue;
            };
            let part = if code == FRAGMENT { &mut fragment } else { &mut steps };
            part.push(code);
            for _ in 0..count {
                part.push(self.debug_number(&mut operation)?.into());
            }
            // clang names SPIR's address space in this way, which means nothing to a target's debugger.
            if self.is_native()
                && let [.., CONSTANT, _, SWAP, DEREFERENCE_IN_SPACE] = steps[..]
            {
                steps.truncate(steps.len() - 4);
            }
        }
        Ok(Expression { steps: if is_lost { fragment } else { [steps, fragment].concat() }, is_lost })
    }
}
