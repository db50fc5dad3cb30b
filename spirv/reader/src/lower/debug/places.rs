//! Debug information in the code: lines, scopes, and where the variables are.

use super::fields::Fields;
use crate::decode::{self, DebugInstruction, DebugOp, Operands};
use crate::error::Result;
use crate::llvm::Function;
use crate::llvm::debug::{Binding, Description, Detail, Flags, FunctionDescription, Language, Record, Unit};
use crate::lower::debug_state::{Local, Meaning, Position};
use crate::lower::ids::Entry;
use crate::lower::lowering::Lowering;

impl<'a> Lowering<'a> {
    /// For a function of which only lines are known. A kernel that only calls another gets one too, since LLVM drops
    /// the information of whatever it inlines into a function that has none.
    fn describe_by_lines(
        &mut self,
        source: &decode::Function<'a>,
        function: Function<'a>,
    ) -> Result<Option<Local<'a>>> {
        let first = source.line.map(|line| line.read(|it| Ok([it.word()?, it.word()?, it.word()?]))).transpose()?;
        if let (Some([file, ..]), Some(line), true) = (first, source.line, self.debug.units.is_empty()) {
            let path = self.debug_path(file).map_err(|error| line.blame(error))?;
            self.debug.units.push(Unit::new(self.module, path, Language::OpenCl, Detail::Lines));
        }
        let (file, line, flags) = match (first, self.debug.units.first()) {
            (Some([file, line, _]), _) => (self.debug_file(file)?, line, Flags::default()),
            (None, Some(unit)) if self.source.kernel_names.contains_key(&source.id) => {
                (unit.file, 0, Flags::ARTIFICIAL)
            }
            _ => return Ok(None),
        };
        let (unit, name) = (&self.debug.units[0], function.name());
        let described = unit.function(
            Description { name: &name, scope: unit.scope, file, line, flags },
            FunctionDescription {
                symbol: "",
                signature: unit.signature(&[]),
                is_local: function.is_internal(),
                is_optimized: false,
                body_line: Some(line),
                declaration: None,
            },
        );
        Ok(Some(Local { scope: described.body(), file, function: described }))
    }

    pub(in crate::lower) fn begin_places(
        &mut self,
        source: &decode::Function<'a>,
        function: Function<'a>,
    ) -> Result<()> {
        self.body.position = None;
        if !self.debug.is_wanted {
            return Ok(());
        }
        // Only one function can have a description, and that is the one with the body, which comes first.
        let own = self.debug.functions.get(&source.id).copied().filter(|&id| self.debug.attached.insert(id));
        let local = match own.map(|id| self.described(id)).transpose()?.map(|described| described.meaning) {
            Some(Meaning::Local(local)) if local.scope == local.function.body() => Some(local),
            Some(_) => bail!("its description is not a DebugFunction"),
            None => self.describe_by_lines(source, function)?,
        };
        if let Some(local) = local {
            local.function.attach_to(function);
            let position = Position { function: local, scope: local, call: None, line: None, records: Vec::new() };
            self.body.position = Some(position);
            self.locate();
        }
        Ok(())
    }

    /// Calls in a function with lines must have a location, so where none is known they get line 0.
    fn locate(&self) {
        let Some(Position { scope, call, line, .. }) = self.body.position else { return };
        let (file, place) = line.unwrap_or((scope.file, [0, 0]));
        let scope = if file == scope.file { scope.scope } else { self.debug.units[0].part_of(scope.scope, file, 0) };
        self.build.locate(self.module.location(scope, place, call.map(|call| call.location)));
    }

    fn move_to_line(&mut self, file: u32, place: [u32; 2]) -> Result<()> {
        if self.body.position.is_some() {
            let line = Some((self.debug_file(file)?, place));
            self.update_position(|position| position.line = line);
        }
        Ok(())
    }

    fn update_position(&mut self, update: impl FnOnce(&mut Position<'a>)) {
        if let Some(position) = &mut self.body.position {
            update(position);
            self.locate();
        }
    }

    pub(in crate::lower) fn set_line(&mut self, operands: &mut Operands) -> Result<()> {
        if !self.debug.is_wanted {
            operands.rest();
            return Ok(());
        }
        self.move_to_line(operands.word()?, [operands.word()?, operands.word()?])
    }

    pub(in crate::lower) fn clear_line(&mut self) {
        self.update_position(|position| position.line = None);
    }

    /// A line and a scope both end with their block.
    pub(in crate::lower) fn clear_place(&mut self) {
        self.update_position(|position| {
            (position.scope, position.call, position.line) = (position.function, None, None)
        });
    }

    pub(in crate::lower) fn take_positional(&mut self, instruction: DebugInstruction<'a>) -> Result<()> {
        let (fields, Some(position)) = (&mut Fields::of(instruction), &self.body.position) else { return Ok(()) };
        let function = position.function.function;
        match instruction.op() {
            Some(DebugOp::DebugLine) => {
                let (file, line, _last) = (fields.word()?, self.debug_number(fields)?, fields.word()?);
                self.move_to_line(file, [line, self.debug_number(fields)?])?;
            }
            Some(DebugOp::DebugNoLine) => self.clear_line(),
            Some(DebugOp::DebugScope) => {
                let (scope, call) = (self.next_meaning(fields)?, self.next_call(fields)?);
                // Other scopes are of no use to code, and a function that has no description cannot be in any.
                match scope {
                    Meaning::Local(scope) if call.map_or(scope.function, |call| call.outermost) == function => {
                        self.update_position(|position| (position.scope, position.call) = (scope, call));
                    }
                    _ => self.clear_place(),
                }
            }
            Some(DebugOp::DebugDeclare) => self.note_record(Binding::Address, fields)?,
            Some(DebugOp::DebugValue) => self.note_record(Binding::Value, fields)?,
            _ => self.clear_place(),
        }
        Ok(())
    }

    fn note_record(&mut self, binding: Binding, fields: &mut Fields<'a>) -> Result<()> {
        let Meaning::Variable(variable, home, line) = self.next_meaning(fields)? else {
            bail!("its variable is not a DebugLocalVariable")
        };
        let (value, expression) = (fields.word()?, self.next_expression(fields)?);
        let Some(position) = &mut self.body.position else { return Ok(()) };
        let call = match position.call {
            Some(call) if position.scope.function == home.function => Some(call.location),
            _ if position.function.function == home.function => None,
            // Nothing says which of the function's inlined copies this is.
            _ => return Ok(()),
        };
        let (anchor, location) = (self.build.anchor(), self.module.location(home.scope, [line, 0], call));
        // Indices would name a part of the variable.
        let is_known = !expression.is_lost && fields.operands.is_empty();
        let record = Record { anchor, binding, variable, expression: expression.steps, location };
        position.records.push((record, is_known.then_some(value)));
        Ok(())
    }

    /// A variable whose value is not in the IR has none from there on, so that a debugger shows no stale one.
    pub(in crate::lower) fn insert_records(&mut self) -> Result<()> {
        let Some(position) = self.body.position.take() else { return Ok(()) };
        let unknown = self.module.int(1).poison()?;
        let with_value =
            |(record, id): (Record<'a>, Option<u32>)| match (id.and_then(|id| self.ids.find(id)), record.binding) {
                (Some(Entry::Object(object)), Binding::Address) if object.value.ty().is_pointer() => {
                    Some((record, object.value))
                }
                (_, Binding::Address) => None,
                (Some(Entry::Object(object)), _) if !object.value.ty().is_void() => Some((record, object.value)),
                _ => Some((record, unknown)),
            };
        self.debug.units[0].insert(position.records.into_iter().filter_map(with_value));
        Ok(())
    }
}
