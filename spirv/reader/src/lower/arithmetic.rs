//! Arithmetic, shifts, logic and comparisons.

use spirv::{Decoration, FPFastMathMode, FPRoundingMode, Op};

use super::builtins::{Argument, Effects, Sign};
use super::handler::{Choice, Operation};
use super::lowering::Lowering;
use crate::error::Result;
use crate::llvm::FloatPredicate::{self, *};
use crate::llvm::IntPredicate::{self, *};
use crate::llvm::Opcode::{self, *};
use crate::llvm::{Attribute, FastMath, Value};
use crate::target::Family;

/// The instructions that are one of LLVM's.
enum Simple {
    Binary(Opcode),
    Divide(Opcode),
    Shift(Opcode),
    Compare(IntPredicate),
    CompareFloats(FloatPredicate),
}

fn simple(op: Op) -> Option<Simple> {
    use Simple::*;
    Some(match op {
        Op::IAdd => Binary(LLVMAdd),
        Op::ISub => Binary(LLVMSub),
        Op::IMul => Binary(LLVMMul),
        Op::UDiv => Divide(LLVMUDiv),
        Op::SDiv => Divide(LLVMSDiv),
        Op::UMod => Divide(LLVMURem),
        Op::SRem => Divide(LLVMSRem),
        Op::FAdd => Binary(LLVMFAdd),
        Op::FSub => Binary(LLVMFSub),
        Op::FMul => Binary(LLVMFMul),
        Op::FDiv => Binary(LLVMFDiv),
        Op::FRem => Binary(LLVMFRem),
        Op::BitwiseOr | Op::LogicalOr => Binary(LLVMOr),
        Op::BitwiseAnd | Op::LogicalAnd => Binary(LLVMAnd),
        Op::BitwiseXor => Binary(LLVMXor),
        Op::ShiftLeftLogical => Shift(LLVMShl),
        Op::ShiftRightLogical => Shift(LLVMLShr),
        Op::ShiftRightArithmetic => Shift(LLVMAShr),
        Op::IEqual | Op::LogicalEqual => Compare(LLVMIntEQ),
        Op::INotEqual | Op::LogicalNotEqual => Compare(LLVMIntNE),
        Op::UGreaterThan => Compare(LLVMIntUGT),
        Op::SGreaterThan => Compare(LLVMIntSGT),
        Op::UGreaterThanEqual => Compare(LLVMIntUGE),
        Op::SGreaterThanEqual => Compare(LLVMIntSGE),
        Op::ULessThan => Compare(LLVMIntULT),
        Op::SLessThan => Compare(LLVMIntSLT),
        Op::ULessThanEqual => Compare(LLVMIntULE),
        Op::SLessThanEqual => Compare(LLVMIntSLE),
        Op::FOrdEqual => CompareFloats(LLVMRealOEQ),
        Op::FUnordEqual => CompareFloats(LLVMRealUEQ),
        Op::FOrdNotEqual | Op::LessOrGreater => CompareFloats(LLVMRealONE),
        Op::FUnordNotEqual => CompareFloats(LLVMRealUNE),
        Op::FOrdLessThan => CompareFloats(LLVMRealOLT),
        Op::FUnordLessThan => CompareFloats(LLVMRealULT),
        Op::FOrdGreaterThan => CompareFloats(LLVMRealOGT),
        Op::FUnordGreaterThan => CompareFloats(LLVMRealUGT),
        Op::FOrdLessThanEqual => CompareFloats(LLVMRealOLE),
        Op::FUnordLessThanEqual => CompareFloats(LLVMRealULE),
        Op::FOrdGreaterThanEqual => CompareFloats(LLVMRealOGE),
        Op::FUnordGreaterThanEqual => CompareFloats(LLVMRealUGE),
        Op::Ordered => CompareFloats(LLVMRealORD),
        Op::Unordered => CompareFloats(LLVMRealUNO),
        _ => return None,
    })
}

pub(super) fn handler<'a>(op: Op) -> Choice<'a> {
    Some(match op {
        _ if simple(op).is_some() => Lowering::two_operands,
        Op::SNegate | Op::FNegate | Op::Not | Op::LogicalNot | Op::BitCount | Op::BitReverse => Lowering::one_operand,
        Op::ArithmeticFenceEXT => Lowering::arithmetic_fence,
        Op::SMod | Op::FMod => Lowering::modulo,
        Op::Select => Lowering::select,
        Op::IsNan | Op::IsInf | Op::IsFinite | Op::IsNormal | Op::SignBitSet => Lowering::classify,
        Op::Any | Op::All | Op::Dot | Op::VectorTimesScalar => Lowering::across_lanes,
        Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended => Lowering::two_results,
        Op::BitFieldInsert | Op::BitFieldSExtract | Op::BitFieldUExtract => Lowering::bit_field,
        Op::SDot | Op::UDot | Op::SUDot | Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => Lowering::integer_dot,
        _ => return None,
    })
}

impl<'a> Lowering<'a> {
    /// Gives a value that was just computed the flags of the instruction's decorations.
    pub(super) fn flagged(&self, id: u32, value: Value<'a>) -> Result<Value<'a>> {
        let decorations = &self.source.decorations;
        if !decorations.has_any(id) {
            return Ok(value);
        }
        value.set_no_wrap(
            decorations.has(id, Decoration::NoSignedWrap),
            decorations.has(id, Decoration::NoUnsignedWrap),
        );
        let mode = FPFastMathMode::from_bits_retain(decorations.number(id, Decoration::FPFastMathMode)?.unwrap_or(0));
        let flags = [
            (FPFastMathMode::NOT_NAN, FastMath::NO_NANS),
            (FPFastMathMode::NOT_INF, FastMath::NO_INFINITIES),
            (FPFastMathMode::NSZ, FastMath::NO_SIGNED_ZEROS),
            (FPFastMathMode::ALLOW_RECIP, FastMath::RECIPROCALS),
            (FPFastMathMode::ALLOW_CONTRACT, FastMath::CONTRACTION),
            (FPFastMathMode::ALLOW_REASSOC, FastMath::REASSOCIATION),
            (FPFastMathMode::FAST, FastMath::ALL),
        ];
        let mut flags = flags.iter().filter(|(given, _)| mode.contains(*given)).fold(0, |all, (_, flag)| all | flag);
        if self.float_modes.keeps_special_values {
            flags &= !(FastMath::NO_NANS | FastMath::NO_INFINITIES | FastMath::NO_SIGNED_ZEROS);
        }
        value.set_fast_math(flags);
        Ok(value)
    }

    /// LLVM's instructions and OpenCL's builtins round to the nearest. Only a conversion makes up for that.
    pub(super) fn check_rounding(&self, op: Op, id: u32) -> Result<()> {
        use Op::*;
        if matches!(op, ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF | FConvert)
            || matches!(op, UConvert | SConvert | SatConvertSToU | SatConvertUToS)
        {
            return Ok(());
        }
        for mut operands in self.source.decorations.all(id, Decoration::FPRoundingMode) {
            let mode = operands.choice("rounding mode", FPRoundingMode::from_u32)?;
            ensure!(mode == FPRoundingMode::RTE, "FPRoundingMode {mode:?} is not supported on this instruction");
        }
        Ok(())
    }

    /// Tells the library behind a call how accurate it must be. LLVM's own instructions round correctly.
    pub(super) fn bound_error(&self, id: u32, value: Value<'a>) -> Result<()> {
        if let Some(bits) = self.source.decorations.number(id, Decoration::FPMaxErrorDecorationINTEL)? {
            ensure!(!self.is_native(), "no library of the target is known to meet FPMaxErrorDecorationINTEL");
            value.describe_call(&Attribute::Text("fpbuiltin-max-error", format!("{:.6}", f32::from_bits(bits))));
        }
        Ok(())
    }

    fn arithmetic_fence(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let value = self.next_value(it.operands)?;
        ensure!(value.ty().is_float(), "{} is not a float", value.ty());
        self.build.intrinsic("llvm.arithmetic.fence", &[value.ty()], &[value])
    }

    /// NVPTX's `frem` is wrong for large quotients.
    fn float_remainder(&mut self, dividend: Value<'a>, divisor: Value<'a>) -> Result<Value<'a>> {
        let ty = dividend.ty();
        if self.family() != Family::Nvptx || !ty.is_float() || dividend.is_constant() && divisor.is_constant() {
            return self.build.binary(LLVMFRem, dividend, divisor);
        }
        let arguments =
            [Argument::number(dividend, Sign::Signed)?, Argument::number(divisor.expect_type(ty)?, Sign::Signed)?];
        self.call_builtin("fmod", &arguments, ty, Effects::None)
    }

    fn two_operands(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (left, right) = (self.next_value(it.operands)?, self.next_value(it.operands)?);
        let value = match simple(it.op).expect("it chose this handler") {
            Simple::Binary(LLVMFRem) => self.float_remainder(left, right),
            Simple::Binary(opcode) => self.build.binary(opcode, left, right),
            Simple::Divide(opcode) => self.divide(opcode, left, right),
            Simple::Shift(opcode) => self.shift(opcode, left, right),
            Simple::Compare(predicate) => self.build.compare(predicate, left, right),
            Simple::CompareFloats(predicate) => self.build.compare_floats(predicate, left, right),
        };
        self.flagged(it.id, value?)
    }

    fn one_operand(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (value, build) = (self.next_value(it.operands)?, &self.build);
        let ty = value.ty();
        ensure!(it.op == Op::FNegate || ty.is_int(), "{ty} is not an integer");
        match it.op {
            Op::SNegate => self.flagged(it.id, build.binary(LLVMSub, ty.zero()?, value)?),
            Op::FNegate => self.flagged(it.id, build.negate_float(value)?),
            Op::BitCount => build.resize(build.intrinsic("llvm.ctpop", &[ty], &[value])?, it.ty.llvm, false),
            Op::BitReverse => build.intrinsic("llvm.bitreverse", &[ty], &[value]),
            _ => build.binary(LLVMXor, value, ty.all_ones()?),
        }
    }

    /// A remainder that has the divisor's sign.
    fn modulo(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (dividend, divisor, is_float) =
            (self.next_value(it.operands)?, self.next_value(it.operands)?, it.op == Op::FMod);
        let remainder =
            if is_float { self.float_remainder(dividend, divisor)? } else { self.divide(LLVMSRem, dividend, divisor)? };
        let (build, zero) = (&self.build, divisor.ty().zero()?);
        let test = |on_ints, on_floats, value| match is_float {
            true => build.compare_floats(on_floats, value, zero),
            false => build.compare(on_ints, value, zero),
        };
        let signs_differ = build.binary(
            LLVMXor,
            test(LLVMIntSLT, LLVMRealOLT, remainder)?,
            test(LLVMIntSLT, LLVMRealOLT, divisor)?,
        )?;
        let must_move = build.binary(LLVMAnd, signs_differ, test(LLVMIntNE, LLVMRealONE, remainder)?)?;
        build.select(must_move, build.binary(if is_float { LLVMFAdd } else { LLVMAdd }, remainder, divisor)?, remainder)
    }

    fn select(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (condition, yes, no) =
            (self.next_value(it.operands)?, self.next_object(it.operands)?, self.next_object(it.operands)?);
        it.origin = yes.origin.or(no.origin);
        self.build.select(condition, yes.value, no.value)
    }

    fn classify(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let value = self.next_value(it.operands)?;
        let ty = value.ty();
        ensure!(ty.is_float(), "{ty} is not a float");
        // The masks of `llvm.is.fpclass`.
        let classes = match it.op {
            Op::IsNan => return self.build.compare_floats(LLVMRealUNO, value, value),
            Op::IsInf => 0x204,
            Op::IsFinite => 0x1f8,
            Op::IsNormal => 0x108,
            _ => {
                let bits = self.build.cast(LLVMBitCast, value, ty.with_scalar(self.module.int(ty.bits())))?;
                return self.build.compare(LLVMIntSLT, bits, bits.ty().zero()?);
            }
        };
        self.build.intrinsic("llvm.is.fpclass", &[ty], &[value, self.word(classes)])
    }

    /// From the first lane to the last.
    pub(super) fn reduce(&self, opcode: Opcode, vector: Value<'a>) -> Result<Value<'a>> {
        let Some(lanes) = vector.ty().lanes() else { return Ok(vector) };
        (1..lanes).try_fold(self.build.extract(vector, 0)?, |total, lane| {
            self.build.binary(opcode, total, self.build.extract(vector, lane)?)
        })
    }

    fn across_lanes(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let vector = self.next_value(it.operands)?;
        if matches!(it.op, Op::Any | Op::All) {
            // clang leaves OpenCL C's integers here, whose top bit is their truth.
            let truths = match vector.ty().is_bool() {
                true => vector,
                false => self.build.compare(LLVMIntSLT, vector, vector.ty().zero()?)?,
            };
            return self.reduce(if it.op == Op::Any { LLVMOr } else { LLVMAnd }, truths);
        }
        let factor = self.next_value(it.operands)?;
        let product =
            self.flagged(it.id, self.build.binary(LLVMFMul, vector, self.build.broadcast(factor, vector.ty())?)?)?;
        if it.op == Op::Dot { self.reduce(LLVMFAdd, product) } else { Ok(product) }
    }

    fn two_results(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (left, right, build) = (self.next_value(it.operands)?, self.next_value(it.operands)?, &self.build);
        let ty = left.ty();
        let opcode = match it.op {
            Op::IAddCarry => LLVMAdd,
            Op::ISubBorrow => LLVMSub,
            _ => LLVMMul,
        };
        let low = build.binary(opcode, left, right)?;
        let high = match it.op {
            Op::IAddCarry => build.compare(LLVMIntULT, low, left)?,
            Op::ISubBorrow => build.compare(LLVMIntULT, left, right)?,
            _ => {
                let widen = |value| {
                    build.resize(value, ty.with_scalar(self.module.int(2 * ty.bits())), it.op == Op::SMulExtended)
                };
                build.binary_with(LLVMLShr, build.binary(LLVMMul, widen(left)?, widen(right)?)?, ty.bits().into())?
            }
        };
        let stored = |member| self.reform(member, self.in_whole_bytes(ty));
        build.assemble(it.ty.llvm, &[stored(low)?, stored(build.resize(high, ty, false)?)?])
    }

    fn bit_field(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let base = self.next_value(it.operands)?;
        let inserted = (it.op == Op::BitFieldInsert).then(|| self.next_value(it.operands)).transpose()?;
        let (offset, count, build) = (self.next_value(it.operands)?, self.next_value(it.operands)?, &self.build);
        let ty = base.ty();
        let spread = |scalar| build.broadcast(build.resize(scalar, ty.scalar(), false)?, ty);
        let (offset, count) = (spread(offset)?, spread(count)?);
        let unused = build.binary(LLVMSub, ty.with_bits(ty.bits().into())?, count)?;
        let (value, when_empty) = if let Some(inserted) = inserted {
            let mask = self.shift(LLVMShl, self.shift(LLVMLShr, ty.all_ones()?, unused)?, offset)?;
            let changed = build.binary(LLVMXor, base, self.shift(LLVMShl, inserted, offset)?)?;
            (build.binary(LLVMXor, base, build.binary(LLVMAnd, changed, mask)?)?, base)
        } else {
            let at_top = self.shift(LLVMShl, base, build.binary(LLVMSub, unused, offset)?)?;
            (self.shift(if it.op == Op::BitFieldSExtract { LLVMAShr } else { LLVMLShr }, at_top, unused)?, ty.zero()?)
        };
        build.select(build.compare(LLVMIntEQ, count, ty.zero()?)?, when_empty, value)
    }

    fn integer_dot(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (left, right) = (self.next_value(it.operands)?, self.next_value(it.operands)?);
        let accumulates = matches!(it.op, Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat);
        let accumulator = accumulates.then(|| self.next_value(it.operands)).transpose()?;
        let (build, ty, _packing) = (&self.build, it.ty.llvm, it.operands.optional());
        ensure!(ty.is_scalar_int(), "{ty} is not an integer");
        let is_signed = !matches!(it.op, Op::UDot | Op::UDotAccSat);
        let widen = |value: Value<'a>, signed| {
            let lanes = if value.ty().lanes().is_some() {
                value
            } else {
                build.cast(LLVMBitCast, value, self.module.int(8).vector(4)?)?
            };
            build.resize(lanes, lanes.ty().with_scalar(ty), signed)
        };
        let products = build.binary(
            LLVMMul,
            widen(left, is_signed)?,
            widen(right, matches!(it.op, Op::SDot | Op::SDotAccSat))?,
        )?;
        let total = self.reduce(LLVMAdd, products)?;
        let add = if is_signed { "llvm.sadd.sat" } else { "llvm.uadd.sat" };
        accumulator.map_or(Ok(total), |accumulator| build.intrinsic(add, &[ty], &[total, accumulator]))
    }
}
