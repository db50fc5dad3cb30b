//! Which subject lowers which instruction.

use spirv::Op::{self, *};

use super::denormals::computes_with_floats;
use super::handler::{Handler, Operation, has_result};
use super::ids::{Entry, Object, Origin};
use super::kinds::{Kind, Ty};
use super::lowering::Lowering;
use crate::decode::Operands;
use crate::error::Result;
use crate::llvm::Value;

/// Instructions that become LLVM's own, or that choose for themselves.
fn core_handler<'a>(op: Op) -> Option<Handler<'a>> {
    Some(match op {
        Undef => Lowering::undefined,
        Variable => Lowering::local_variable,
        VariableLengthArrayINTEL => Lowering::variable_length_array,
        SaveMemoryINTEL | RestoreMemoryINTEL => Lowering::mark_stack,
        Load => Lowering::load,
        Store => Lowering::store,
        CopyMemory | CopyMemorySized => Lowering::copy_memory,
        AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain => Lowering::access_chain,
        PtrEqual | PtrNotEqual | PtrDiff => Lowering::compare_pointers,
        SizeOf => Lowering::size_of,
        LifetimeStart | LifetimeStop => Lowering::mark_lifetime,
        FunctionCall => Lowering::call_function,
        FunctionPointerCallINTEL => Lowering::call_pointer,
        AsmCallINTEL => Lowering::call_assembly,
        ExtInst => Lowering::extended_instruction,
        AssumeTrueKHR | ExpectKHR => Lowering::assume_or_expect,
        CompositeConstruct => Lowering::construct,
        CompositeExtract => Lowering::extract,
        CompositeInsert => Lowering::insert,
        VectorExtractDynamic | VectorInsertDynamic => Lowering::dynamic_lane,
        VectorShuffle => Lowering::shuffle,
        CopyObject | CopyLogical | FPGARegALTERA => Lowering::copy_object,
        ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF | UConvert | SConvert | FConvert | SatConvertSToU
        | SatConvertUToS => Lowering::convert_number,
        QuantizeToF16 => Lowering::quantize,
        ConvertFToBF16INTEL | ConvertBF16ToFINTEL => Lowering::convert_bfloat_bits,
        PtrCastToCrossWorkgroupALTERA | CrossWorkgroupCastToPtrALTERA => Lowering::reinterpret,
        Bitcast | ConvertPtrToU | ConvertUToPtr | PtrCastToGeneric | GenericCastToPtr => Lowering::reinterpret,
        _ => return super::arithmetic::handler(op),
    })
}

/// Instructions that become calls, which the environment spells.
fn library_handler<'a>(op: Op) -> Option<Handler<'a>> {
    Some(match op {
        GenericCastToPtrExplicit | GenericPtrMemSemantics => Lowering::ask_space,
        ControlBarrier => Lowering::control_barrier,
        ControlBarrierArriveINTEL | ControlBarrierWaitINTEL => Lowering::split_barrier,
        ReadClockKHR => Lowering::read_clock,
        MemoryBarrier => Lowering::memory_barrier,
        GroupAsyncCopy | GroupWaitEvents => Lowering::async_copy,
        ImageSampleExplicitLod | ImageRead | ImageFetch => Lowering::read_image,
        ImageWrite => Lowering::write_image,
        ImageQuerySize | ImageQuerySizeLod => Lowering::image_size,
        ImageQueryFormat | ImageQueryOrder | ImageQueryLevels | ImageQuerySamples => Lowering::image_property,
        Image => Lowering::image_of_sampled,
        SampledImage
        | CreatePipeFromPipeStorage
        | GetKernelLocalSizeForSubgroupCount
        | GetKernelMaxNumSubgroups
        | NamedBarrierInitialize
        | MemoryNamedBarrier => Lowering::call_friendly,
        _ if super::atomics::row(op).is_some() => Lowering::atomic,
        _ if super::groups::row(op).is_some() => Lowering::group_operation,
        _ if super::pipes::function(op).is_some() => Lowering::pipe_operation,
        _ => return super::enqueue::handler(op),
    })
}

impl<'a> Lowering<'a> {
    pub(super) fn begin_operation<'o>(&self, op: Op, operands: &'o mut Operands<'a>) -> Result<Operation<'a, 'o>> {
        let (type_id, id) = if has_result(op) { (operands.word()?, operands.word()?) } else { (0, 0) };
        let ty = if has_result(op) { self.ty(type_id)? } else { Ty::new(Kind::Void, self.module.void()) };
        Ok(Operation { op, ty, type_id, id, operands, origin: Origin::default() })
    }

    fn handler(&self, op: Op) -> Result<Handler<'a>> {
        let library =
            || library_handler(op).map(|opencl| if self.is_friendly() { Self::call_friendly } else { opencl });
        core_handler(op).or_else(library).ok_or_else(|| error!("the instruction is not supported in an OpenCL kernel"))
    }

    fn run(&mut self, handler: Handler<'a>, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        self.check_rounding(it.op, it.id)?;
        let value = handler(self, it)?;
        // A pointer into the copy of a builtin variable is private, whatever its type says.
        let keeps_space = || {
            matches!(
                it.op,
                AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain | Bitcast | CopyObject
            )
        };
        let suits = value.ty() == it.ty.llvm
            || !has_result(it.op)
            || keeps_space() && value.ty().is_pointer() && it.ty.llvm.is_pointer();
        ensure!(suits, "its result has the type {}, not {}", value.ty(), it.ty.llvm);
        Ok(value)
    }

    pub(super) fn compute(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        self.run(self.handler(it.op)?, it)
    }

    pub(super) fn lower_operation(&mut self, op: Op, operands: &mut Operands<'a>) -> Result<()> {
        let handler = self.handler(op)?;
        let mut operation = self.begin_operation(op, operands)?;
        if op == SampledImage && !self.is_friendly() {
            let pair = Entry::SampledImage(operation.operands.word()?, operation.operands.word()?);
            return self.ids.define(operation.id, pair);
        }
        if let (CopyObject, Kind::SampledImage(_), false) = (op, operation.ty.kind, self.is_friendly()) {
            let pair = *self.ids.get(operation.operands.word()?)?;
            return self.ids.define(operation.id, pair);
        }
        let value = match computes_with_floats(op) {
            true => self.flushing(|this| this.run(handler, &mut operation))?,
            false => self.run(handler, &mut operation)?,
        };
        if has_result(op) { self.define_result(&operation, value) } else { Ok(()) }
    }

    pub(super) fn define_result(&mut self, it: &Operation<'a, '_>, value: Value<'a>) -> Result<()> {
        // Folding would otherwise build constants of any depth, past the limits that the module's own must keep.
        let value = if value.is_constant() && value.is_intricate_constant() { self.build.freeze(value) } else { value };
        self.name(value, it.id);
        self.ids.define(it.id, Entry::Object(Object { id: it.id, value, ty: it.type_id, origin: it.origin }))
    }
}
