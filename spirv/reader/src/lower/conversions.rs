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

/// Code generators fail on many casts between floats and integers that are wider than this.
const WORD_BITS: u32 = 64;

pub struct Conversion<'a> {
    pub to: Type<'a>,
    pub from_signed: bool,
    pub to_signed: bool,
    pub saturates: bool,
    pub rounding: Option<FPRoundingMode>,
}

/// The bias of the exponent, and the bits of the fraction, in a half, a float or a double.
fn float_format(ty: Type) -> (u64, u64) {
    match ty.bits() {
        16 => (15, 10),
        32 => (127, 23),
        _ => (1023, 52),
    }
}

/// The float that is nearest to a number, and which way its magnitude went.
struct Nearest<'a> {
    float: Value<'a>,
    grew: Value<'a>,
    shrank: Value<'a>,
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

    pub(super) fn float_to_int(&self, value: Value<'a>, conversion: &Conversion<'a>) -> Result<Value<'a>> {
        let rounded = match conversion.rounding {
            None | Some(FPRoundingMode::RTZ) => value,
            Some(FPRoundingMode::RTE) => self.build.intrinsic("llvm.roundeven", &[value.ty()], &[value])?,
            Some(FPRoundingMode::RTP) => self.build.intrinsic("llvm.ceil", &[value.ty()], &[value])?,
            Some(FPRoundingMode::RTN) => self.build.intrinsic("llvm.floor", &[value.ty()], &[value])?,
        };
        if conversion.to.bits() > WORD_BITS {
            return self.float_to_wide(rounded, conversion);
        }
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

    /// The whole part of a float's magnitude, by a shift of its digits. It is poison if that does not fit.
    fn whole_magnitude(&self, value: Value<'a>, to: Type<'a>) -> Result<Value<'a>> {
        let (build, (bias, fraction_bits)) = (&self.build, float_format(value.ty()));
        let bits = build.resize(build.cast(LLVMBitCast, value, self.module.int(value.ty().bits()))?, to, false)?;
        let exponent = build.binary_with(LLVMAnd, build.binary_with(LLVMLShr, bits, fraction_bits)?, 2 * bias + 1)?;
        let fraction = build.binary_with(LLVMAnd, bits, (1 << fraction_bits) - 1)?;
        let digits = build.binary_with(LLVMOr, fraction, 1 << fraction_bits)?;
        // With this exponent, the last digit counts ones.
        let unshifted = to.with_bits(bias + fraction_bits)?;
        let raised = build.binary(LLVMShl, digits, build.binary(LLVMSub, exponent, unshifted)?)?;
        let lowered = build.binary(LLVMLShr, digits, build.binary(LLVMSub, unshifted, exponent)?)?;
        let whole = build.select(build.compare(LLVMIntULT, exponent, unshifted)?, lowered, raised)?;
        build.select(build.compare(LLVMIntULT, exponent, to.with_bits(bias)?)?, to.zero()?, whole)
    }

    /// Always saturates, which also gives some integer where OpenCL asks for no more.
    fn float_to_wide(&self, value: Value<'a>, conversion: &Conversion<'a>) -> Result<Value<'a>> {
        let (build, to, is_signed) = (&self.build, conversion.to, conversion.to_signed);
        let value = build.cast(LLVMFPExt, value, self.module.float(value.ty().bits().max(32))?)?;
        let (ty, room) = (value.ty(), to.bits() - u32::from(is_signed));
        // It is infinite where every finite float fits.
        let limit = 2f64.powi(room as i32);
        let (floor, least) = match is_signed {
            true => (-limit, build.binary_with(LLVMShl, to.all_ones()?, room.into())?),
            false => (0.0, to.zero()?),
        };
        let is = |predicate, bound| build.compare_floats(predicate, value, ty.with_real(bound)?);
        let magnitude = self.whole_magnitude(value, to)?;
        let whole = build.select(is(LLVMRealOLT, 0.0)?, build.binary(LLVMSub, to.zero()?, magnitude)?, magnitude)?;
        let most = build.binary(LLVMXor, least, to.all_ones()?)?;
        let clamped = build.select(is(LLVMRealOLE, floor)?, least, whole)?;
        let clamped = build.select(is(LLVMRealOGE, limit)?, most, clamped)?;
        build.select(is(LLVMRealUNO, 0.0)?, to.zero()?, clamped)
    }

    /// Moves the nearest float by one step where it lies on the wrong side.
    fn redirect(&self, nearest: &Nearest<'a>, mode: FPRoundingMode, is_negative: Value<'a>) -> Result<Value<'a>> {
        let (build, ty) = (&self.build, nearest.float.ty());
        if mode == FPRoundingMode::RTE {
            return Ok(nearest.float);
        }
        let bits = build.cast(LLVMBitCast, nearest.float, ty.with_scalar(self.module.int(ty.bits())))?;
        let inward = build.binary(LLVMSub, bits, build.resize(nearest.grew, bits.ty(), false)?)?;
        let outward = || build.binary(LLVMAdd, bits, build.resize(nearest.shrank, bits.ty(), false)?);
        let bits = match mode {
            FPRoundingMode::RTP => build.select(is_negative, inward, outward()?)?,
            FPRoundingMode::RTN => build.select(is_negative, outward()?, inward)?,
            _ => inward,
        };
        build.cast(LLVMBitCast, bits, ty)
    }

    /// For an unsigned integer.
    fn nearest_float(&self, magnitude: Value<'a>, to: Type<'a>) -> Result<Nearest<'a>> {
        let (build, from) = (&self.build, magnitude.ty());
        if from.bits() > WORD_BITS {
            return self.nearest_to_wide(magnitude, to);
        }
        let float = build.cast(LLVMUIToFP, magnitude, to)?;
        let back = build.intrinsic("llvm.fptoui.sat", &[from, to], &[float])?;
        let is_past_all = build.compare_floats(LLVMRealOGE, float, to.with_real(2f64.powi(from.bits() as i32))?)?;
        let grew = build.binary(LLVMOr, is_past_all, build.compare(LLVMIntUGT, back, magnitude)?)?;
        let shrank = build.select(grew, grew.ty().zero()?, build.compare(LLVMIntULT, back, magnitude)?)?;
        Ok(Nearest { float, grew, shrank })
    }

    /// Converts the leading word, whose last bit stands for all that follow it, and scales the result.
    fn nearest_to_wide(&self, magnitude: Value<'a>, to: Type<'a>) -> Result<Nearest<'a>> {
        let (build, from, word) = (&self.build, magnitude.ty(), self.module.int(WORD_BITS));
        let above_word = build.binary_with(LLVMLShr, magnitude, WORD_BITS.into())?;
        let zeros = build.intrinsic("llvm.ctlz", &[from], &[above_word, self.module.int(1).zero()?])?;
        let excess = build.binary(LLVMSub, from.with_bits(from.bits().into())?, zeros)?;
        let leading = build.binary(LLVMLShr, magnitude, excess)?;
        let has_more = build.compare(LLVMIntNE, build.binary(LLVMShl, leading, excess)?, magnitude)?;
        let leading =
            build.binary(LLVMOr, build.resize(leading, word, false)?, build.resize(has_more, word, false)?)?;
        let Nearest { float, grew, shrank } = self.nearest_float(leading, to)?;

        let (bias, fraction_bits) = float_format(to);
        // The largest power of two is enough to make a whole word overflow.
        let power =
            build.intrinsic("llvm.umin", &[word], &[build.resize(excess, word, false)?, word.with_bits(bias)?])?;
        let scale = build.binary_with(LLVMShl, build.binary_with(LLVMAdd, power, bias)?, fraction_bits)?;
        let scale = build.cast(LLVMBitCast, build.resize(scale, self.module.int(to.bits()), false)?, to)?;
        let float = build.binary(LLVMFMul, float, scale)?;
        let overflows = build.compare_floats(LLVMRealOEQ, float, to.with_real(f64::INFINITY)?)?;
        let shrank = build.select(overflows, shrank.ty().zero()?, shrank)?;
        Ok(Nearest { float, grew: build.binary(LLVMOr, grew, overflows)?, shrank })
    }

    fn int_to_float(&self, value: Value<'a>, conversion: &Conversion<'a>) -> Result<Value<'a>> {
        let (build, from, to) = (&self.build, value.ty(), conversion.to);
        let mode = conversion.rounding.unwrap_or(FPRoundingMode::RTE);
        // LLVM folds any cast of a constant correctly, and an initializer needs that.
        let folds = value.is_plain_number() || value.is_zero();
        if mode == FPRoundingMode::RTE && (folds || from.bits() <= WORD_BITS && !to.is_bfloat()) {
            return build.cast(if conversion.from_signed { LLVMSIToFP } else { LLVMUIToFP }, value, to);
        }
        let is_negative =
            build.compare(if conversion.from_signed { LLVMIntSLT } else { LLVMIntULT }, value, from.zero()?)?;
        let magnitude = build.select(is_negative, build.binary(LLVMSub, from.zero()?, value)?, value)?;
        let with_sign = |float| build.select(is_negative, build.negate_float(float)?, float);
        if !to.is_bfloat() {
            return with_sign(self.redirect(&self.nearest_float(magnitude, to)?, mode, is_negative)?);
        }
        // LLVM's cast rounds twice, by way of a float. An inexact float that is made odd keeps what decides the second.
        let [floats, words] = [self.module.float(32)?, self.module.int(32)].map(|lane| to.with_scalar(lane));
        let nearest = self.nearest_float(magnitude, floats)?;
        let truncated = build.cast(LLVMBitCast, self.redirect(&nearest, FPRoundingMode::RTZ, is_negative)?, words)?;
        let is_inexact = build.resize(build.binary(LLVMOr, nearest.grew, nearest.shrank)?, words, false)?;
        let odd = build.cast(LLVMBitCast, build.binary(LLVMOr, truncated, is_inexact)?, floats)?;
        build.cast(LLVMBitCast, self.narrow_to_bfloat_bits(with_sign(odd)?, mode)?, to)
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
        let (grew, shrank) =
            (build.compare_floats(LLVMRealOGT, back, exact)?, build.compare_floats(LLVMRealOLT, back, exact)?);
        let is_negative = build.compare_floats(LLVMRealOLT, value, from.zero()?)?;
        self.redirect(&Nearest { float: nearest, grew, shrank }, mode, is_negative)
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
