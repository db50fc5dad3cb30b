//! Puts each instruction in its place in a [`Module`].

use rustc_hash::FxHashSet;
use spirv::{AddressingModel, ExecutionModel, MemoryModel, Op};

use super::binary::{self, Instruction, Operands};
use super::module::{Block, Function, Module};
use crate::error::Result;

const SHADER: &str = "this is a graphics or Vulkan shader; only OpenCL kernels are read";

/// What is open while the instructions go by.
#[derive(Default)]
struct Reader<'a> {
    module: Module<'a>,
    has_memory_model: bool,
    entry_points: Vec<(u32, Instruction<'a>)>,
    defined: FxHashSet<u32>,
    line: Option<Instruction<'a>>,
    function: Option<Function<'a>>,
    block: Option<Block>,
}

fn is_terminator(op: Op) -> bool {
    matches!(op, Op::Branch | Op::BranchConditional | Op::Switch | Op::Return | Op::ReturnValue | Op::Unreachable)
}

fn is_debug_set(name: &str) -> bool {
    name.starts_with("NonSemantic.") || ["OpenCL.DebugInfo.100", "DebugInfo", "SPIRV.debug"].contains(&name)
}

impl<'a> Module<'a> {
    pub fn read(words: &'a [u32]) -> Result<Self> {
        let mut reader = Reader { module: Module { id_bound: words[3], ..Module::default() }, ..Reader::default() };
        for instruction in binary::instructions(words) {
            let instruction = instruction?;
            reader.take(instruction).map_err(|error| instruction.blame(error))?;
        }
        reader.finish().map_err(|error| error.at(words.len(), "end of input"))
    }
}

impl<'a> Reader<'a> {
    fn take(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let (operands, sets) = (instruction.operands(), &self.module.instruction_sets);
        match instruction.op {
            Op::Nop => {}
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR
                if sets.get(&operands.peek(2)?).is_some_and(|name| is_debug_set(name)) =>
            {
                self.module.skipped_debug_instructions += 1;
            }
            _ if self.block.is_some() => self.take_in_block(instruction)?,
            Op::Line => self.line = Some(instruction),
            Op::NoLine => self.line = None,
            _ if self.function.is_some() => self.take_in_function(instruction)?,
            _ => self.take_in_module(instruction)?,
        }
        Ok(())
    }

    fn take_in_block(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let (Some(function), Some(block)) = (&mut self.function, &mut self.block) else { unreachable!() };
        match instruction.op {
            Op::Label | Op::FunctionEnd => bail!("the block %{} before it has no terminator", block.label),
            Op::FunctionCall => _ = self.module.called.insert(instruction.operands().peek(2)?),
            Op::Line => _ = function.line.get_or_insert(instruction),
            _ => {}
        }
        self.module.code.push(instruction);
        block.code.end += 1;
        if is_terminator(instruction.op) {
            function.blocks.extend(self.block.take());
        }
        Ok(())
    }

    fn take_in_function(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let Some(function) = &mut self.function else { unreachable!() };
        match instruction.op {
            Op::FunctionParameter if function.blocks.is_empty() => function.parameters.push(instruction),
            Op::Label => {
                let start = self.module.code.len();
                self.block = Some(Block { label: instruction.read(Operands::word)?, code: start..start });
                if let Some(line) = self.line.take() {
                    self.take_in_block(line)?;
                }
            }
            Op::FunctionEnd => {
                self.line = None;
                self.module.functions.extend(self.function.take());
            }
            _ => bail!("it is outside any block"),
        }
        Ok(())
    }

    fn take_in_module(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let (module, operands) = (&mut self.module, &mut instruction.operands());
        match instruction.op {
            Op::Capability | Op::SourceContinued | Op::SourceExtension | Op::ModuleProcessed | Op::MemberName => {}
            Op::DecorateString | Op::MemberDecorateString => {}
            Op::Extension => module.extensions.push(instruction),
            Op::ExtInstImport => _ = module.instruction_sets.insert(operands.word()?, operands.string()?),
            Op::MemoryModel => self.take_memory_model(operands)?,
            Op::EntryPoint => {
                let model = operands.choice("execution model", ExecutionModel::from_u32)?;
                ensure!(model == ExecutionModel::Kernel, "the execution model is {model:?}: {SHADER}");
                let function = operands.word()?;
                module.kernel_names.entry(function).or_default().push(operands.string()?);
                self.entry_points.push((function, instruction));
            }
            Op::ExecutionMode | Op::ExecutionModeId => {
                module.execution_modes.entry(operands.word()?).or_default().push(instruction);
            }
            Op::Source => module.language = Some((operands.word()?, operands.word()?)),
            Op::String => _ = module.strings.insert(operands.word()?, operands.string()?),
            Op::Name => _ = module.names.insert(operands.word()?, operands.string()?),
            Op::Decorate | Op::DecorateId => module.decorations.decorate(instruction, operands)?,
            Op::DecorationGroup => _ = self.defined.insert(operands.word()?),
            Op::GroupDecorate => module.decorations.apply_group(operands)?,
            Op::MemberDecorate => module.decorations.decorate_member(operands)?,
            Op::GroupMemberDecorate => module.decorations.apply_group_to_members(operands)?,
            Op::Function => {
                let (id, line) = (operands.peek(1)?, self.line);
                self.defined.insert(id);
                self.function = Some(Function { id, header: instruction, line, parameters: vec![], blocks: vec![] });
            }
            Op::Variable => {
                let id = operands.peek(1)?;
                ensure!(self.defined.insert(id), "%{id} is defined twice");
                module.variables.insert(id, instruction);
                module.globals.push(instruction);
            }
            op if op.is_type()
                || op.is_constant()
                || matches!(op, Op::Undef | Op::SizeOf | Op::ConstantPipeStorage) =>
            {
                module.globals.push(instruction);
            }
            _ => bail!("it is not supported outside a function"),
        }
        Ok(())
    }

    fn take_memory_model(&mut self, operands: &mut Operands) -> Result<()> {
        let addressing = operands.choice("addressing model", AddressingModel::from_u32)?;
        let memory = operands.choice("memory model", MemoryModel::from_u32)?;
        ensure!(
            matches!(memory, MemoryModel::OpenCL | MemoryModel::Simple),
            "the memory model is {memory:?}: {SHADER}"
        );
        self.has_memory_model = true;
        self.module.pointer_bits = match addressing {
            AddressingModel::Physical32 => Some(32),
            AddressingModel::Physical64 => Some(64),
            AddressingModel::Logical => None,
            _ => bail!("the addressing model is {addressing:?}: {SHADER}"),
        };
        Ok(())
    }

    fn finish(self) -> Result<Module<'a>> {
        if let Some(function) = self.function {
            bail!("the input is truncated: the function %{} has no end", function.id);
        }
        ensure!(self.has_memory_model, "there is no OpMemoryModel; the input may be truncated");
        // These are the signs of a cut between two functions.
        for (id, instruction) in self.entry_points.iter().chain(&self.module.decorations.linked) {
            if !self.defined.contains(id) {
                return Err(instruction.blame(error!("%{id} is not defined; the input may be truncated")));
            }
        }
        let functions: FxHashSet<_> = self.module.functions.iter().map(|function| function.id).collect();
        if let Some((id, instruction)) = self.entry_points.iter().find(|(id, _)| !functions.contains(id)) {
            return Err(instruction.blame(error!("%{id} is not a function")));
        }
        Ok(self.module)
    }
}
