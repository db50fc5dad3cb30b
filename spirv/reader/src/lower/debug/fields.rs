//! The operands of a debug instruction.

use crate::decode::{DebugInstruction, DebugOp, Dialect, Operands};
use crate::error::Result;
use crate::llvm::debug::{File, Flags};
use crate::lower::lowering::Lowering;

/// The operands that have not been taken yet, and what those that have say of the whole.
pub struct Fields<'a> {
    pub operands: Operands<'a>,
    pub dialect: Dialect,
    /// That of the last scope among them.
    pub unit: usize,
    pub depth: u32,
}

impl<'a> Fields<'a> {
    pub fn of(instruction: DebugInstruction<'a>) -> Self {
        Self { operands: instruction.operands, dialect: instruction.dialect, unit: 0, depth: 0 }
    }

    pub fn word(&mut self) -> Result<u32> {
        self.operands.word()
    }
}

/// The flags of both sets.
#[derive(Clone, Copy)]
pub struct GivenFlags(u32);

impl GivenFlags {
    pub const LOCAL: u32 = 1 << 2;
    pub const ARTIFICIAL: u32 = 1 << 5;
    pub const STATIC_MEMBER: u32 = 1 << 9;
    pub const LVALUE_REFERENCE: u32 = 1 << 11;
    pub const RVALUE_REFERENCE: u32 = 1 << 12;
    pub const OPTIMIZED: u32 = 1 << 13;
    pub const BIT_FIELD: u32 = 1 << 18;

    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    /// In both, what is public is protected and private at once.
    pub fn in_llvm(self) -> Flags {
        let by_bit = [
            (0, Flags::PROTECTED),
            (1, Flags::PRIVATE),
            (4, Flags::FORWARD),
            (5, Flags::ARTIFICIAL),
            (6, Flags::EXPLICIT),
            (7, Flags::PROTOTYPED),
            (8, Flags::OBJECT_POINTER),
            (15, Flags::PASSED_BY_VALUE),
            (16, Flags::PASSED_BY_REFERENCE),
        ];
        by_bit.iter().filter(|(bit, _)| self.has(1 << bit)).fold(Flags::default(), |all, &(_, flag)| all.with(flag))
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn debug_instruction(&self, id: u32, op: DebugOp) -> Option<Fields<'a>> {
        self.debug.instructions.get(&id).filter(|found| found.op() == Some(op)).copied().map(Fields::of)
    }

    pub(super) fn is_debug_none(&self, id: u32) -> bool {
        self.debug_instruction(id, DebugOp::DebugInfoNone).is_some()
    }

    /// A number that OpenCL's set has as a literal.
    pub(super) fn debug_number(&self, fields: &mut Fields) -> Result<u32> {
        if fields.dialect == Dialect::OpenCl { fields.word() } else { Ok(self.debug_size(fields)? as u32) }
    }

    /// A number that every set has as a constant. It is zero where it is unknown.
    pub(super) fn debug_size(&self, fields: &mut Fields) -> Result<u64> {
        let id = fields.word()?;
        if self.is_debug_none(id) { Ok(0) } else { self.constant_number(id) }
    }

    pub(super) fn debug_flags(&self, fields: &mut Fields) -> Result<GivenFlags> {
        self.debug_number(fields).map(GivenFlags)
    }

    pub(super) fn debug_text(&self, id: u32) -> Result<&'a str> {
        match self.source.strings.get(&id) {
            Some(text) => Ok(text),
            None if self.is_debug_none(id) => Ok(""),
            None => bail!("%{id} is not a string"),
        }
    }

    /// Of a `DebugSource`, or of the string that some producers give in its place.
    pub(super) fn debug_path(&self, id: u32) -> Result<&'a str> {
        self.debug_text(self.debug_instruction(id, DebugOp::DebugSource).map_or(Ok(id), |mut source| source.word())?)
    }

    pub(super) fn debug_file(&mut self, id: u32) -> Result<File<'a>> {
        if let Some(&file) = self.debug.files.get(&id) {
            return Ok(file);
        }
        let file = self.debug.units[0].file_at(self.debug_path(id)?);
        self.debug.files.insert(id, file);
        Ok(file)
    }

    /// The file, the line and the column.
    pub(super) fn debug_place(&mut self, fields: &mut Fields) -> Result<(File<'a>, u32, u32)> {
        Ok((self.debug_file(fields.word()?)?, self.debug_number(fields)?, self.debug_number(fields)?))
    }
}
