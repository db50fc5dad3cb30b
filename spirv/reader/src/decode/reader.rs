//! Puts each instruction in its place in a [`Module`].

use rustc_hash::FxHashSet;
use spirv::{AddressingModel, ExecutionMode, ExecutionModel, MemoryModel, Op};

use super::binary::{self, Instruction, Operands};
use super::debug::Dialect;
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

fn is_non_semantic(set: &str) -> bool {
    set.starts_with("NonSemantic.") || set == "DebugInfo"
}

/// The instructions that one may continue.
fn continued_by(op: Op) -> &'static [Op] {
    match op {
        Op::TypeStructContinuedINTEL => &[Op::TypeStruct],
        Op::ConstantCompositeContinuedINTEL | Op::SpecConstantCompositeContinuedINTEL => {
            &[Op::ConstantComposite, Op::SpecConstantComposite]
        }
        Op::CompositeConstructContinuedINTEL => &[Op::CompositeConstruct],
        _ => &[],
    }
}

impl<'a> Module<'a> {
    pub fn read(words: &'a [u32]) -> Result<Self> {
        let generator = ((words[2] >> 16) as u16, words[2] as u16);
        let module = Module { id_bound: words[3], generator, ..Module::default() };
        let mut reader = Reader { module, ..Reader::default() };
        for instruction in binary::instructions(words) {
            let instruction = instruction?;
            reader.take(instruction).map_err(|error| instruction.blame(error))?;
        }
        reader.finish().map_err(|error| error.at(words.len(), "end of input"))
    }
}

impl<'a> Reader<'a> {
    fn take(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let (module, operands) = (&mut self.module, instruction.operands());
        module.debug.is_present |= instruction.op == Op::Line;
        match instruction.op {
            Op::Nop | Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => {}
            Op::SubgroupBlockPrefetchINTEL => {}
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => self.take_extended(instruction)?,
            Op::AsmTargetINTEL => _ = module.assembly.insert(operands.peek(0)?, instruction),
            Op::AsmINTEL => _ = module.assembly.insert(operands.peek(1)?, instruction),
            Op::ConstantFunctionPointerINTEL => {
                module.addressed.insert(operands.peek(2)?);
                module.globals.push(instruction);
            }
            // clang 22 puts a copy of a list in each function.
            Op::Variable if module.decorations.lists.contains_key(&operands.peek(1)?) => {
                module.lists.push((module.decorations.lists[&operands.peek(1)?], instruction));
            }
            op if !continued_by(op).is_empty() => self.take_continuation(instruction)?,
            _ => self.take_in_place(instruction)?,
        }
        Ok(())
    }

    fn take_extended(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let module = &mut self.module;
        if let Some(debug) = module.debug.recognize(instruction) {
            module.debug.is_present = true;
            if !debug.is_positional() {
                module.debug.descriptions.push(debug);
            } else if self.block.is_some() {
                self.take_in_block(instruction)?;
            }
        } else if module.instruction_sets.get(&instruction.operands().peek(2)?).is_some_and(|set| is_non_semantic(set))
        {
            module.skipped_instructions += 1;
        } else {
            self.take_in_place(instruction)?;
        }
        Ok(())
    }

    fn take_continuation(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let module = &mut self.module;
        let previous = if self.block.is_some() { module.code.last() } else { module.globals.last() };
        let Some(first) = previous.filter(|first| continued_by(instruction.op).contains(&first.op)) else {
            bail!("it follows nothing that it can continue")
        };
        // A continuation stands in for none of the ids that come before the parts.
        first.operands().peek(usize::from(first.op != Op::TypeStruct)).map_err(|error| first.blame(error))?;
        module.continued.entry(first.offset).or_insert_with(|| first.words.to_vec()).extend(instruction.words);
        Ok(())
    }

    fn take_in_place(&mut self, instruction: Instruction<'a>) -> Result<()> {
        match instruction.op {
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
            Op::FunctionCall => *self.module.calls.entry(instruction.operands().peek(2)?).or_default() += 1,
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
            Op::Extension | Op::SourceContinued | Op::SourceExtension | Op::ModuleProcessed | Op::MemberName => {}
            Op::DecorateString | Op::MemberDecorateString => {}
            Op::Capability => module.capabilities.extend(operands.optional()),
            Op::ExtInstImport => {
                let (id, name) = (operands.word()?, operands.string()?);
                module.debug.sets.extend(Dialect::of(&name).map(|dialect| (id, dialect)));
                module.instruction_sets.insert(id, name);
            }
            Op::MemoryModel => self.take_memory_model(operands)?,
            Op::EntryPoint => {
                let model = operands.choice("execution model", ExecutionModel::from_u32)?;
                ensure!(model == ExecutionModel::Kernel, "the execution model is {model:?}: {SHADER}");
                let function = operands.word()?;
                module.kernel_names.entry(function).or_default().push(operands.string()?);
                self.entry_points.push((function, instruction));
            }
            Op::ExecutionMode | Op::ExecutionModeId => {
                let (function, mode) = (operands.word()?, operands.optional().and_then(ExecutionMode::from_u32));
                module.execution_modes.entry(function).or_default().push(instruction);
                if matches!(mode, Some(ExecutionMode::Initializer | ExecutionMode::Finalizer)) {
                    module.addressed.insert(function);
                }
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
                module.function_ids.insert(id);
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
        self.module.models = [addressing as u32, memory as u32];
        self.module.pointer_bits = match addressing {
            AddressingModel::Physical32 => Some(32),
            AddressingModel::Physical64 => Some(64),
            AddressingModel::Logical => None,
            _ => bail!("the addressing model is {addressing:?}: {SHADER}"),
        };
        Ok(())
    }

    fn finish(mut self) -> Result<Module<'a>> {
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
        if let Some((id, instruction)) = self.entry_points.iter().find(|(id, _)| !self.module.function_ids.contains(id))
        {
            return Err(instruction.blame(error!("%{id} is not a function")));
        }
        self.module.join_wrapped_kernels();
        Ok(self.module)
    }
}
