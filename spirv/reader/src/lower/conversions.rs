//! Conversions, with saturation and rounding, and casts of pointers.

use spirv::{Decoration, FPRoundingMode, Op};

use super::builtins::{Argument, Effects, Sign, opencl_name};
use super::handler::Operation;
use super::lowering::Lowering;
use crate::error::Result;
use crate::llvm::FloatPredicate::*;
use crate::llvm::IntPredicate::*;
use crate::llvm::Opcode::*;
use crate::llvm::{Type, Value};
use crate::mangle::CType;
use crate::target::{Family, Space};

pub fn rounding_suffix(mode: Option<FPRoundingMode>) -> &'static str {
    mode.map_or("", |mode| ["_rte", "_rtz", "_rtp", "_rtn"][mode as usize])
}

struct Conversion<'a> {
    to: Type<'a>,
    from_signed: bool,
    to_signed: bool,
    saturates: bool,
    rounding: Option<FPRoundingMode>,
}

impl<'a> Lowering<'a> {
    pub(super) fn convert_number(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (value, to, decorations) = (self.next_value(it.operands)?, it.ty.llvm, &self.source.decorations);
        let from = value.ty();
        let from_float = matches!(it.op, Op::ConvertFToU | Op::ConvertFToS | Op::FConvert);
        let to_float = matches!(it.op, Op::ConvertSToF | Op::ConvertUToF | Op::FConvert);
        let suits = |ty: Type, is_float| if is_float { ty.is_float() } else { ty.is_int() };
        ensure!(
            suits(from, from_float) && suits(to, to_float) && from.lanes() == to.lanes(),
            "it cannot convert {from} to {to}"
        );
        let mut rounding = decorations.all(it.id, Decoration::FPRoundingMode).filter(|_| from_float || to_float);
        let is_saturating_op = matches!(it.op, Op::SatConvertSToU | Op::SatConvertUToS);
        let conversion = Conversion {
            to,
            from_signed: matches!(it.op, Op::ConvertSToF | Op::SConvert | Op::SatConvertSToU),
            to_signed: matches!(it.op, Op::ConvertFToS | Op::SConvert | Op::SatConvertUToS),
            saturates: is_saturating_op || !to_float && decorations.has(it.id, Decoration::SaturatedConversion),
            rounding: rounding
                .next()
                .map(|mut mode| mode.choice("rounding mode", FPRoundingMode::from_u32))
                .transpose()?,
        };
        let is_plain = !conversion.saturates && conversion.rounding.is_none();
        let is_of_opencl = |ty: Type| opencl_name(ty, Sign::Signed).is_ok();
        if !is_plain && !self.is_native() && !value.is_constant() && is_of_opencl(from) && is_of_opencl(to) {
            return self.call_conversion(it.op, value, &conversion);
        }
        match (from_float, to_float) {
            (false, false) => self.int_to_int(value, &conversion),
            (true, false) => self.float_to_int(value, &conversion),
            (false, true) => self.int_to_float(value, &conversion),
            (true, true) => self.float_to_float(value, to, conversion.rounding),
        }
    }

    fn call_conversion(&mut self, op: Op, value: Value<'a>, conversion: &Conversion<'a>) -> Result<Value<'a>> {
        let sign = |signed| if signed { Sign::Signed } else { Sign::Unsigned };
        let prefix = if self.is_friendly() { format!("__spirv_{op:?}_R") } else { "convert_".to_owned() };
        let is_in_name = self.is_friendly() && matches!(op, Op::SatConvertSToU | Op::SatConvertUToS);
        let saturation = if conversion.saturates && !is_in_name { "_sat" } else { "" };
        let name = prefix
            + &opencl_name(conversion.to, sign(conversion.to_signed))?
            + saturation
            + rounding_suffix(conversion.rounding);
        self.call_builtin(
            &name,
            &[Argument::number(value, sign(conversion.from_signed))?],
            conversion.to,
            Effects::None,
        )
    }

    fn int_to_int(&self, mut value: Value<'a>, conversion: &Conversion<'a>) -> Result<Value<'a>> {
        let (build, ty, from_signed) = (&self.build, value.ty(), conversion.from_signed);
        // The bits of each type that are not its sign.
        let own = ty.bits() - u32::from(from_signed);
        let room = conversion.to.bits() - u32::from(conversion.to_signed);
        let clamp = |value, beyond, bound| build.select(build.compare(beyond, value, bound)?, bound, value);
        let least = || build.binary_with(LLVMShl, ty.all_ones()?, room.into());
        if conversion.saturates && from_signed && (!conversion.to_signed || room < own) {
            value = clamp(value, LLVMIntSLT, if conversion.to_signed { least()? } else { ty.zero()? })?;
        }
        if conversion.saturates && room < own {
            let most = build.binary(LLVMXor, least()?, ty.all_ones()?)?;
            value = clamp(value, if from_signed { LLVMIntSGT } else { LLVMIntUGT }, most)?;
        }
        self.build.resize(value, conversion.to, from_signed)
    }

    fn float_to_int(&self, value: Value<'a>, conversion: &Conversion<'a>) -> Result<Value<'a>> {
        let rounded = match conversion.rounding {
            None | Some(FPRoundingMode::RTZ) => value,
            Some(FPRoundingMode::RTE) => self.build.intrinsic("llvm.roundeven", &[value.ty()], &[value])?,
            Some(FPRoundingMode::RTP) => self.build.intrinsic("llvm.ceil", &[value.ty()], &[value])?,
            Some(FPRoundingMode::RTN) => self.build.intrinsic("llvm.floor", &[value.ty()], &[value])?,
        };
        if conversion.saturates {
            let name = if conversion.to_signed { "llvm.fptosi.sat" } else { "llvm.fptoui.sat" };
            return self.build.intrinsic(name, &[conversion.to, value.ty()], &[rounded]);
        }
        // Out of range, and for a NaN, OpenCL gives some integer.
        self.settle(self.build.cast(
            if conversion.to_signed { LLVMFPToSI } else { LLVMFPToUI },
            rounded,
            conversion.to,
        )?)
    }

    /// Moves the nearest float by one step where it lies on the wrong side. `grew` and `shrank` compare magnitudes.
    fn redirect(
        &self,
        nearest: Value<'a>,
        mode: FPRoundingMode,
        is_negative: Value<'a>,
        [grew, shrank]: [Value<'a>; 2],
    ) -> Result<Value<'a>> {
        let (build, ty) = (&self.build, nearest.ty());
        let bits = build.cast(LLVMBitCast, nearest, ty.with_scalar(self.module.int(ty.bits())))?;
        let inward = build.binary(LLVMSub, bits, build.resize(grew, bits.ty(), false)?)?;
        let outward = || build.binary(LLVMAdd, bits, build.resize(shrank, bits.ty(), false)?);
        let bits = match mode {
            FPRoundingMode::RTP => build.select(is_negative, inward, outward()?)?,
            FPRoundingMode::RTN => build.select(is_negative, outward()?, inward)?,
            _ => inward,
        };
        build.cast(LLVMBitCast, bits, ty)
    }

    fn int_to_float(&self, value: Value<'a>, conversion: &Conversion<'a>) -> Result<Value<'a>> {
        let (build, from, to) = (&self.build, value.ty(), conversion.to);
        let nearest = build.cast(if conversion.from_signed { LLVMSIToFP } else { LLVMUIToFP }, value, to)?;
        let Some(mode) = conversion.rounding.filter(|&mode| mode != FPRoundingMode::RTE) else { return Ok(nearest) };
        let is_negative =
            build.compare(if conversion.from_signed { LLVMIntSLT } else { LLVMIntULT }, value, from.zero()?)?;
        let magnitude = build.select(is_negative, build.binary(LLVMSub, from.zero()?, value)?, value)?;
        let rounded = build.intrinsic("llvm.fabs", &[to], &[nearest])?;
        let back = build.intrinsic("llvm.fptoui.sat", &[from, to], &[rounded])?;
        let is_past_all = build.compare_floats(LLVMRealOGE, rounded, to.with_real(2f64.powi(from.bits() as i32))?)?;
        let grew = build.binary(LLVMOr, is_past_all, build.compare(LLVMIntUGT, back, magnitude)?)?;
        self.redirect(nearest, mode, is_negative, [grew, build.compare(LLVMIntULT, back, magnitude)?])
    }

    pub(super) fn float_to_float(
        &self,
        value: Value<'a>,
        to: Type<'a>,
        rounding: Option<FPRoundingMode>,
    ) -> Result<Value<'a>> {
        let (build, from) = (&self.build, value.ty());
        // A float holds every half and every bfloat16, and neither of those holds the other.
        if from != to && (from.bits(), to.bits()) == (16, 16) {
            let wide = build.cast(LLVMFPExt, value, from.with_scalar(self.module.float(32)?))?;
            return self.float_to_float(wide, to, rounding);
        }
        let nearest = build.cast(if to.bits() > from.bits() { LLVMFPExt } else { LLVMFPTrunc }, value, to)?;
        let Some(mode) = rounding.filter(|&mode| mode != FPRoundingMode::RTE && to.bits() < from.bits()) else {
            return Ok(nearest);
        };
        let magnitude = |value| build.intrinsic("llvm.fabs", &[from], &[value]);
        let (back, exact) = (magnitude(build.cast(LLVMFPExt, nearest, from)?)?, magnitude(value)?);
        let changes =
            [build.compare_floats(LLVMRealOGT, back, exact)?, build.compare_floats(LLVMRealOLT, back, exact)?];
        self.redirect(nearest, mode, build.compare_floats(LLVMRealOLT, value, from.zero()?)?, changes)
    }

    pub(super) fn quantize(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (value, build) = (self.next_value(it.operands)?, &self.build);
        let ty = value.ty();
        let half = self.float_to_float(value, ty.with_scalar(self.module.float(16)?), None)?;
        let (back, least_normal) = (self.float_to_float(half, ty, None)?, 2f64.powi(-14));
        let beyond = |predicate, bound| build.compare_floats(predicate, back, ty.with_real(bound)?);
        let is_tiny = build.binary(LLVMAnd, beyond(LLVMRealOLT, least_normal)?, beyond(LLVMRealOGT, -least_normal)?)?;
        build.select(is_tiny, build.binary(LLVMFMul, back, ty.zero()?)?, back)
    }

    pub(super) fn reinterpret(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (object, build, to) = (self.next_object(it.operands)?, &self.build, it.ty.llvm);
        let (value, from) = (object.value, self.ty(object.ty)?);
        let is_bitcast = it.op == Op::Bitcast;
        // An address, as an integer, is the pointer as it lies in memory.
        match (value.ty().is_pointer(), to.is_pointer()) {
            (true, true) => {
                it.origin = object.origin;
                if is_bitcast && from.llvm == to {
                    return Ok(value);
                }
                if !value.is_constant() && (self.points_to_function(from) || self.points_to_function(it.ty)) {
                    self.expect_room_for_code(from).and(self.expect_room_for_code(it.ty))?;
                }
                self.cast_pointer(value, to)
            }
            (true, false) if is_bitcast => {
                build.cast(LLVMBitCast, build.cast(LLVMPtrToInt, self.to_stored(object)?, self.size_type())?, to)
            }
            (true, false) => build.cast(LLVMPtrToInt, self.to_stored(object)?, to),
            (false, true) => {
                let address = if is_bitcast { build.cast(LLVMBitCast, value, self.size_type())? } else { value };
                self.reform(build.cast(LLVMIntToPtr, address, it.ty.stored)?, to)
            }
            (false, false) if is_bitcast => build.cast(LLVMBitCast, value, to),
            (false, false) => bail!("it cannot convert {} to {to}", value.ty()),
        }
    }

    /// Whether a generic pointer points into a space, on a target that can tell.
    fn is_in(&self, pointer: Value<'a>, space: Space) -> Result<Value<'a>> {
        let ask = |name| self.build.intrinsic(name, &[], &[pointer]);
        match (self.family(), space) {
            (Family::Amdgpu, Space::Local) => ask("llvm.amdgcn.is.shared"),
            (Family::Amdgpu, Space::Private) => ask("llvm.amdgcn.is.private"),
            (Family::Amdgpu, _) => {
                let is_other = self.build.binary(
                    LLVMOr,
                    self.is_in(pointer, Space::Local)?,
                    self.is_in(pointer, Space::Private)?,
                )?;
                self.build.binary_with(LLVMXor, is_other, 1)
            }
            (_, Space::Local) => ask("llvm.nvvm.isspacep.shared"),
            (_, Space::Private) => ask("llvm.nvvm.isspacep.local"),
            _ => ask("llvm.nvvm.isspacep.global"),
        }
    }

    pub(super) fn ask_space(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let pointer = self.next_value(it.operands)?;
        let (pointer, is_gpu) = (self.to_space(pointer, Space::Generic)?, self.family().is_gpu());
        if it.op == Op::GenericPtrMemSemantics {
            let fence = if is_gpu {
                let if_not_local =
                    self.build.select(self.is_in(pointer, Space::Global)?, self.word(2), self.word(0))?;
                self.build.select(self.is_in(pointer, Space::Local)?, self.word(1), if_not_local)?
            } else {
                let argument = self.generic_argument(pointer, CType::Scalar("v"), "")?;
                self.call_builtin("get_fence", &[argument], self.module.int(32), Effects::None)?
            };
            return self.build.binary_with(LLVMShl, fence, 8);
        }
        let (space, to) = (self.storage_space(it.operands)?, it.ty.llvm);
        let name = match space {
            _ if space != it.ty.space()? => bail!("its storage class is not that of its type"),
            Space::Global => "__to_global",
            Space::Local => "__to_local",
            Space::Private => "__to_private",
            _ => bail!("a generic pointer cannot point into the {space:?} space"),
        };
        if is_gpu {
            self.build.select(
                self.is_in(pointer, space)?,
                self.reform(pointer, to)?,
                self.reform(it.ty.stored.zero()?, to)?,
            )
        } else {
            self.call_runtime(name, &[pointer], to, Effects::None)
        }
    }
}
