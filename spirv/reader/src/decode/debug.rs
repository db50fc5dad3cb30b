//! The instructions of debug information.

use rustc_hash::FxHashMap;
pub use spirv::NonsemanticShaderDebuginfo100Op as DebugOp;
use spirv::Op;

use super::binary::{Instruction, Operands};

/// The sets number their instructions alike, and differ in some operands.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// Most of its numbers are literals. In the others, all are constants.
    OpenCl,
    Shader100,
    Shader200,
}

impl Dialect {
    pub(super) fn of(set: &str) -> Option<Self> {
        match set {
            "OpenCL.DebugInfo.100" | "SPIRV.debug" => Some(Self::OpenCl),
            "NonSemantic.Shader.DebugInfo.100" => Some(Self::Shader100),
            "NonSemantic.Shader.DebugInfo.200" => Some(Self::Shader200),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct DebugInstruction<'a> {
    pub whole: Instruction<'a>,
    pub id: u32,
    pub dialect: Dialect,
    pub number: u32,
    pub operands: Operands<'a>,
}

impl DebugInstruction<'_> {
    /// `None` for what only one dialect has.
    pub fn op(&self) -> Option<DebugOp> {
        DebugOp::from_u32(self.number)
    }

    /// Whether it says something of the place in the code where it stands.
    pub(super) fn is_positional(&self) -> bool {
        use DebugOp::*;
        matches!(self.op(), Some(DebugScope | DebugNoScope | DebugLine | DebugNoLine | DebugDeclare | DebugValue))
    }
}

#[derive(Default)]
pub struct DebugInformation<'a> {
    pub(super) sets: FxHashMap<u32, Dialect>,
    /// All but the positional instructions, which stay in their blocks.
    pub descriptions: Vec<DebugInstruction<'a>>,
    /// Whether the module has any instruction of a set, or an `OpLine`.
    pub is_present: bool,
}

impl<'a> DebugInformation<'a> {
    /// One that is cut short has a number that no dialect knows.
    pub fn recognize(&self, whole: Instruction<'a>) -> Option<DebugInstruction<'a>> {
        if !matches!(whole.op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR) {
            return None;
        }
        let mut operands = whole.operands();
        let (_type, id, set) = (operands.optional()?, operands.optional()?, operands.optional()?);
        let (dialect, number) = (*self.sets.get(&set)?, operands.optional().unwrap_or(u32::MAX));
        Some(DebugInstruction { whole, id, dialect, number, operands })
    }
}
