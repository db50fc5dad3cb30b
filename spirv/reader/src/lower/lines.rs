//! `OpLine`.

use super::lowering::Lowering;
use crate::decode::{self, Operands};
use crate::error::Result;
use crate::llvm::{Function, LineTables};

impl<'a> Lowering<'a> {
    fn place(&self, operands: &mut Operands) -> Result<(u32, &'a str, u32, u32)> {
        let file = operands.word()?;
        let Some(path) = self.source.strings.get(&file) else { bail!("%{file} is not a string") };
        Ok((file, path, operands.word()?, operands.word()?))
    }

    pub(super) fn begin_lines(&mut self, source: &decode::Function<'a>, function: Function<'a>) -> Result<()> {
        let Some(first) = source.line else { return Ok(()) };
        let (file, path, line, _) = first.read(|operands| self.place(operands))?;
        let tables = self.lines.get_or_insert_with(|| LineTables::new(self.module, path));
        self.body.scope = Some((tables.describe(function, path, line), file));
        self.clear_line();
        Ok(())
    }

    pub(super) fn set_line(&self, operands: &mut Operands) -> Result<()> {
        let (file, path, line, column) = self.place(operands)?;
        if let (Some(tables), Some((scope, own_file))) = (&self.lines, self.body.scope) {
            tables.locate(
                &self.build,
                if file == own_file { scope } else { tables.in_file(scope, path) },
                line,
                column,
            );
        }
        Ok(())
    }

    /// Calls in a function with lines must have a location, so this gives them line 0.
    pub(super) fn clear_line(&self) {
        if let (Some(tables), Some((scope, _))) = (&self.lines, self.body.scope) {
            tables.locate(&self.build, scope, 0, 0);
        }
    }
}
