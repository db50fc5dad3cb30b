//! Constants and specialization constants.

use spirv::{Decoration, Op, SamplerAddressingMode, SamplerFilterMode};

use super::builtins::Effects;
use super::handler::Operation;
use super::ids::{Entry, Object, Origin};
use super::lowering::Lowering;
use crate::decode::{self, Instruction, Operands};
use crate::error::Result;
use crate::limits::{CONSTANT_PARTS, NESTING};
use crate::llvm::Value;
use crate::options::ScalarType;
use crate::target::Space;

/// Whether an `OpSpecConstantOp` may perform it.
fn is_constant_operation(op: Op) -> bool {
    let within = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
    within(Op::ConvertFToU, Op::FMod)
        || within(Op::LogicalEqual, Op::Not)
        || within(Op::AccessChain, Op::PtrAccessChain)
        || matches!(op, Op::InBoundsPtrAccessChain | Op::VectorShuffle | Op::CompositeExtract | Op::CompositeInsert)
}

impl<'a> Lowering<'a> {
    pub(super) fn check_specializations(&self) -> Result<()> {
        if self.options.specializations.is_empty() {
            return Ok(());
        }
        let mut known = decode::specialization_constants(self.source)?;
        known.sort_by_key(|&(id, _)| id);
        for (id, given) in &self.options.specializations {
            let first = known.partition_point(|(known, _)| known < id);
            let mut types = known[first..].iter().take_while(|(known, _)| known == id).map(|&(_, ty)| ty).peekable();
            ensure!(types.peek().is_some(), "no specialization constant has the id {id}; --spec-const-info lists them");
            // A runtime knows only the size of a value, and a Boolean's is one byte.
            let suits = |ty: &ScalarType| ty.bits() == given.ty.bits() || ty.bits().div_ceil(8) * 8 == given.ty.bits();
            if let Some(ty) = types.find(|ty| !suits(ty)) {
                bail!("the specialization constant {id} has the type {ty}, not {}", given.ty);
            }
        }
        Ok(())
    }

    pub(super) fn define_constant(&mut self, instruction: Instruction<'a>, operands: &mut Operands<'a>) -> Result<()> {
        let object = self.compute_constant(instruction.op, operands)?;
        let (id, parts) = (object.id, &instruction.operands().rest()[2..]);
        let is_composite = matches!(instruction.op, Op::ConstantComposite | Op::SpecConstantComposite);
        if instruction.op == Op::Undef
            || is_composite && parts.iter().all(|part| self.constants.undefined.contains(part))
        {
            self.constants.undefined.insert(id);
        }
        if !object.value.is_plain_number() && !matches!(instruction.op, Op::ConstantNull | Op::Undef) {
            // A literal operand that looks like an id can only make this an overestimate.
            let sizes = parts.iter().map(|part| self.constants.sizes.get(part).copied().unwrap_or((0, 1)));
            let (depth, count) = sizes.fold((1, 1), |whole, part| (whole.0.max(part.0 + 1), whole.1 + part.1));
            ensure!(depth <= NESTING, "constants nest deeper than the limit of {NESTING}");
            ensure!(count <= CONSTANT_PARTS, "the constant has more than the limit of {CONSTANT_PARTS} parts");
            self.constants.sizes.insert(id, (depth, count));
        }
        self.ids
            .define(id, if object.value.is_constant() { Entry::Object(object) } else { Entry::Deferred(instruction) })
    }

    /// Computes a deferred value, once in each function.
    pub(super) fn materialize(&mut self, id: u32, instruction: Instruction<'a>) -> Result<Object<'a>> {
        if let Some(&object) = self.body.materialized.get(&id) {
            return Ok(object);
        }
        let object = self.in_prologue(|this| {
            instruction.read(|operands| match instruction.op {
                Op::Variable if this.constants.samplers.contains_key(&id) => this.copy_sampler_variable(operands),
                Op::Variable => this.copy_builtin_variable(operands),
                op => this.compute_constant(op, operands),
            })
        })?;
        self.body.materialized.insert(id, object);
        Ok(object)
    }

    fn compute_constant(&mut self, op: Op, operands: &mut Operands<'a>) -> Result<Object<'a>> {
        let mut operation = self.begin_operation(op, operands)?;
        if op == Op::SpecConstantOp {
            operation.op = operation.operands.choice("opcode", Op::from_u32)?;
            ensure!(is_constant_operation(operation.op), "Op{:?} cannot make a constant", operation.op);
        }
        let value = match op {
            Op::SpecConstantOp | Op::Undef | Op::SizeOf => self.compute(&mut operation)?,
            _ => self.constant(&mut operation)?.expect_type(operation.ty.llvm)?,
        };
        Ok(Object { id: operation.id, value, ty: operation.type_id, origin: Origin::default() })
    }

    fn constant(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let ty = it.ty.llvm;
        let spec_id = self.source.decorations.number(it.id, Decoration::SpecId)?;
        let is_special = matches!(it.op, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse);
        let given = spec_id.filter(|_| is_special).and_then(|id| self.options.specializations.get(&id));
        let truth = |default: bool| self.module.int(1).with_bits(given.map_or(default, |given| given.bits != 0).into());
        match it.op {
            Op::ConstantTrue | Op::SpecConstantTrue => truth(true),
            Op::ConstantFalse | Op::SpecConstantFalse => truth(false),
            Op::Constant | Op::SpecConstant => {
                let default = self.literal(ty.scalar(), it.operands)?;
                let Some(given) = given else { return Ok(default) };
                ensure!(
                    !ty.is_bfloat() || given.ty != ScalarType::Float(16),
                    "it is a bfloat16; give its bits as an i16"
                );
                ty.scalar().with_bits(given.bits)
            }
            Op::ConstantFunctionPointerINTEL => self.constant_function_pointer(it),
            Op::ConstantComposite | Op::SpecConstantComposite => self.construct(it),
            Op::ConstantNull => {
                ensure!(!it.ty.holds_image, "there is no null image");
                self.reform(it.ty.stored.zero()?, ty)
            }
            Op::ConstantSampler => {
                let addressing = it.operands.choice("addressing mode", SamplerAddressingMode::from_u32)? as u32;
                let is_normalized = u32::from(it.operands.word()? != 0);
                let filter = it.operands.choice("filter mode", SamplerFilterMode::from_u32)? as u32;
                let literal = self.word(is_normalized | addressing << 1 | 0x10 << filter);
                self.call_runtime("__translate_sampler_initializer", &[literal], ty, Effects::None)
            }
            Op::ConstantPipeStorage => {
                let fields =
                    [it.operands.word()?, it.operands.word()?, it.operands.word()?].map(|field| self.word(field));
                let storage = self.module.int(32).array(3)?;
                let space = self.family().space_number(Space::Global);
                let variable = self.module.add_variable(&self.private_name(it.id), storage, space)?;
                variable.initialize(self.build.assemble(storage, &fields)?)?;
                variable.address().set_linkage(self.llvm_linkage(None));
                Ok(variable.address())
            }
            _ => bail!("the constant is not supported"),
        }
    }
}
