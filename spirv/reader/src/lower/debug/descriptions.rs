//! Units, scopes, functions and variables.
//!
//! Each description is made once, after those that it names. Only the members of a struct may name it in turn, and they
//! come last. So any other circle ends at the limit on nesting.

use spirv::SourceLanguage;

use super::fields::{Fields, GivenFlags};
use crate::decode::{DebugOp, Dialect};
use crate::error::Result;
use crate::limits::{DESCRIPTIONS, NESTING};
use crate::llvm::debug::{Description, Detail, FunctionDescription, Language, Scope, Unit};
use crate::lower::debug_state::{Call, Described, Local, Meaning};
use crate::lower::ids::Entry;
use crate::lower::lowering::Lowering;

/// Of `NonSemantic.Shader.DebugInfo.200`, and of `SPV_INTEL_debug_module`.
const MODULES: [u32; 2] = [200, 36];

impl<'a> Lowering<'a> {
    /// Needs the constants and the variables.
    pub(in crate::lower) fn describe_source(&mut self) -> Result<()> {
        let descriptions = &self.source.debug.descriptions;
        if !self.debug.is_wanted {
            return Ok(());
        }
        ensure!(descriptions.len() <= DESCRIPTIONS, "it has more than the limit of {DESCRIPTIONS} instructions");
        self.debug.instructions = descriptions.iter().map(|&instruction| (instruction.id, instruction)).collect();
        // llvm-spirv writes a literal in every set. The first parameter gives that away, since %1 is its own import.
        let variables = descriptions.iter().filter(|one| one.op() == Some(DebugOp::DebugLocalVariable));
        let mut positions = variables.filter_map(|variable| variable.operands.peek(7).ok());
        self.debug.has_literal_positions = positions.any(|position| self.constant_number(position).is_err());
        for &unit in descriptions.iter().filter(|one| one.op() == Some(DebugOp::DebugCompilationUnit)) {
            self.add_unit(unit.id, &mut Fields::of(unit)).map_err(|error| unit.whole.blame(error))?;
        }
        for instruction in descriptions {
            if self.debug.units.is_empty() {
                return Err(instruction.whole.blame(error!("there is no DebugCompilationUnit")));
            }
            self.described(instruction.id)?;
        }
        while let Some((composite, members)) = self.debug.unfilled.pop() {
            self.fill_composite(composite, members)?;
        }
        Ok(())
    }

    fn add_unit(&mut self, id: u32, fields: &mut Fields<'a>) -> Result<()> {
        let (_version, dwarf_version) = (fields.word()?, self.debug_number(fields)?);
        let path = self.debug_path(fields.word()?)?;
        let is_opencl_c = match SourceLanguage::from_u32(self.debug_number(fields)?) {
            Some(language) => matches!(language, SourceLanguage::OpenCL_C | SourceLanguage::Unknown),
            None => false,
        };
        let language = if is_opencl_c { Language::OpenCl } else { Language::Cxx };
        let detail = Detail::Full { dwarf_version: if (2..=5).contains(&dwarf_version) { dwarf_version } else { 4 } };
        let unit = Unit::new(self.module, path, language, detail);
        let described = Described { meaning: Meaning::Scope(unit.scope), unit: self.debug.units.len(), depth: 0 };
        self.debug.described.insert(id, described);
        self.debug.units.push(unit);
        Ok(())
    }

    pub(super) fn described(&mut self, id: u32) -> Result<Described<'a>> {
        if let Some(&described) = self.debug.described.get(&id) {
            return Ok(described);
        }
        let Some(&instruction) = self.debug.instructions.get(&id) else { bail!("%{id} is not debug information") };
        let too_deep =
            || instruction.whole.blame(error!("it goes in a circle, or past the limit of {NESTING} on nesting"));
        if self.debug.open > NESTING {
            return Err(too_deep());
        }
        self.debug.open += 1;
        let mut fields = Fields::of(instruction);
        let meaning = match instruction.op() {
            Some(op) => self.describe(op, id, &mut fields),
            None if MODULES.contains(&instruction.number) => Ok(Meaning::Scope(self.debug.units[0].scope)),
            None => Ok(Meaning::Nothing),
        };
        self.debug.open -= 1;
        let meaning = meaning.map_err(|error| instruction.whole.blame(error))?;
        if fields.depth > NESTING {
            return Err(too_deep());
        }
        let described = Described { meaning, unit: fields.unit, depth: fields.depth };
        self.debug.described.insert(id, described);
        Ok(described)
    }

    /// What the next operand stands for.
    pub(super) fn next_meaning(&mut self, fields: &mut Fields) -> Result<Meaning<'a>> {
        let described = self.described(fields.word()?)?;
        fields.depth = fields.depth.max(described.depth + 1);
        if matches!(described.meaning, Meaning::Scope(_) | Meaning::Local(_) | Meaning::Composite(..)) {
            fields.unit = described.unit;
        }
        Ok(described.meaning)
    }

    /// What is declared in a block goes to the block's function. The code generator describes a block only where that
    /// has code, and crashes if anything but a local variable names one.
    pub(super) fn next_scope(&mut self, fields: &mut Fields) -> Result<Scope<'a>> {
        Ok(match self.next_meaning(fields)? {
            Meaning::Scope(scope) => scope,
            Meaning::Local(local) => local.function.body().into(),
            Meaning::Composite(composite, _) => composite.as_scope(),
            _ => self.debug.units[fields.unit].scope,
        })
    }

    pub(super) fn next_local(&mut self, fields: &mut Fields) -> Result<Local<'a>> {
        let Meaning::Local(local) = self.next_meaning(fields)? else { bail!("its scope is not in a function") };
        Ok(local)
    }

    /// The last operand, if it is there.
    pub(super) fn next_call(&mut self, fields: &mut Fields) -> Result<Option<Call<'a>>> {
        match (!fields.operands.is_empty()).then(|| self.next_meaning(fields)).transpose()? {
            Some(Meaning::Call(call)) => Ok(Some(call)),
            None | Some(Meaning::Nothing) => Ok(None),
            _ => bail!("its call is not a DebugInlinedAt"),
        }
    }

    /// From the source to the parent, which many instructions have in a row. The flags are left empty.
    pub(super) fn next_description(&mut self, name: &'a str, fields: &mut Fields) -> Result<Description<'a, 'a>> {
        let (file, line, _) = self.debug_place(fields)?;
        Ok(Description { name, scope: self.next_scope(fields)?, file, line, flags: Default::default() })
    }

    fn describe(&mut self, op: DebugOp, id: u32, fields: &mut Fields<'a>) -> Result<Meaning<'a>> {
        use DebugOp::*;
        match op {
            DebugFunction | DebugFunctionDeclaration => self.describe_function(op == DebugFunction, id, fields),
            DebugFunctionDefinition => {
                let (description, function) = (fields.word()?, fields.word()?);
                self.debug.functions.insert(function, description);
                Ok(Meaning::Nothing)
            }
            DebugLexicalBlock => self.describe_block(fields),
            DebugLexicalBlockDiscriminator => {
                let (file, discriminator) = (self.debug_file(fields.word()?)?, self.debug_number(fields)?);
                let parent = self.next_local(fields)?;
                let scope = self.debug.units[fields.unit].part_of(parent.scope, file, discriminator);
                Ok(Meaning::Local(Local { scope, file, ..parent }))
            }
            DebugInlinedAt => {
                let line = self.debug_number(fields)?;
                let column = if fields.dialect == Dialect::Shader200 { self.debug_number(fields)? } else { 0 };
                let (caller, outer) = (self.next_local(fields)?, self.next_call(fields)?);
                let location =
                    self.module.call_location(caller.scope, [line, column], outer.map(|outer| outer.location));
                Ok(Meaning::Call(Call { location, outermost: outer.map_or(caller.function, |outer| outer.outermost) }))
            }
            DebugLocalVariable => self.describe_local_variable(fields),
            DebugGlobalVariable => self.describe_global_variable(fields),
            // The name of what a template makes has the arguments already, and a scope says where it is inlined.
            DebugTypeTemplate | DebugInlinedVariable => self.next_meaning(fields),
            _ => self.describe_type(op, fields),
        }
    }

    fn describe_function(&mut self, is_definition: bool, id: u32, fields: &mut Fields<'a>) -> Result<Meaning<'a>> {
        let name = self.debug_text(fields.word()?)?;
        let signature = match self.next_meaning(fields)? {
            Meaning::Signature(signature) => signature,
            _ => self.debug.units[0].signature(&[]),
        };
        let (what, symbol) = (self.next_description(name, fields)?, self.debug_text(fields.word()?)?);
        let (flags, unit) = (self.debug_flags(fields)?, fields.unit);
        let mut function = FunctionDescription {
            symbol,
            signature,
            is_local: flags.has(GivenFlags::LOCAL),
            is_optimized: flags.has(GivenFlags::OPTIMIZED),
            body_line: None,
            declaration: None,
        };
        let what = Description { flags: flags.in_llvm(), ..what };
        if !is_definition {
            return Ok(Meaning::Declaration(self.debug.units[unit].function(what, function)));
        }
        function.body_line = Some(self.debug_number(fields)?);
        if fields.dialect == Dialect::OpenCl {
            self.debug.functions.insert(fields.word()?, id);
        }
        if !fields.operands.is_empty()
            && let Meaning::Declaration(declaration) = self.next_meaning(fields)?
        {
            function.declaration = Some(declaration);
        }
        let function = self.debug.units[unit].function(what, function);
        Ok(Meaning::Local(Local { scope: function.body(), file: what.file, function }))
    }

    /// One with a name is a namespace.
    fn describe_block(&mut self, fields: &mut Fields<'a>) -> Result<Meaning<'a>> {
        let (file, line, column) = self.debug_place(fields)?;
        if fields.operands.peek(1).is_err() {
            let parent = self.next_local(fields)?;
            let scope = self.debug.units[fields.unit].block(parent.scope, file, line, column);
            return Ok(Meaning::Local(Local { scope, file, ..parent }));
        }
        let (parent, name) = (self.next_scope(fields)?, self.debug_text(fields.word()?)?);
        let is_inline = !fields.operands.is_empty() && self.debug_size(fields)? != 0;
        Ok(Meaning::Scope(self.debug.units[fields.unit].namespace(parent, name, is_inline)))
    }

    fn describe_local_variable(&mut self, fields: &mut Fields<'a>) -> Result<Meaning<'a>> {
        let (name, (ty, _)) = (self.debug_text(fields.word()?)?, self.next_object_type(fields)?);
        let ((file, line, _), local) = (self.debug_place(fields)?, self.next_local(fields)?);
        let what =
            Description { name, scope: local.scope.into(), file, line, flags: self.debug_flags(fields)?.in_llvm() };
        let position = match fields.operands.is_empty() || self.debug.has_literal_positions {
            true => fields.operands.optional().unwrap_or(0),
            false => self.debug_number(fields)?,
        };
        let position = position.try_into().map_err(|_| error!("no parameter has the position {position}"))?;
        Ok(Meaning::Variable(self.debug.units[fields.unit].variable(what, local.scope, ty, position), local, line))
    }

    fn describe_global_variable(&mut self, fields: &mut Fields<'a>) -> Result<Meaning<'a>> {
        let (name, (ty, _)) = (self.debug_text(fields.word()?)?, self.next_object_type(fields)?);
        let (what, symbol) = (self.next_description(name, fields)?, self.debug_text(fields.word()?)?);
        let variable = Some(fields.word()?).filter(|id| self.source.variables.contains_key(id));
        let address = match variable.and_then(|id| self.ids.find(id)) {
            Some(Entry::Object(object)) => Some(object.value),
            _ => None,
        };
        let is_local = self.debug_flags(fields)?.has(GivenFlags::LOCAL);
        self.debug.units[fields.unit].global(what, symbol, ty, is_local, address);
        Ok(Meaning::Nothing)
    }
}
