//! Conversions between floats and the bits of a bfloat16, which are a float's upper half.

use spirv::{FPRoundingMode, Op};

use super::builtins::{Argument, Effects, Sign};
use super::handler::Operation;
use super::lowering::Lowering;
use crate::error::Result;
use crate::llvm::FloatPredicate::LLVMRealUNO;
use crate::llvm::IntPredicate::LLVMIntSLT;
use crate::llvm::Opcode::*;
use crate::llvm::Value;

impl<'a> Lowering<'a> {
    pub(super) fn convert_bfloat_bits(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (value, narrows) = (self.next_value(it.operands)?, it.op == Op::ConvertFToBF16INTEL);
        let lanes_of = |scalar| value.ty().with_scalar(scalar);
        let [floats, words, halves] = [self.module.float(32)?, self.module.int(32), self.module.int(16)].map(lanes_of);
        let (from, to) = if narrows { (floats, halves) } else { (halves, floats) };
        let (build, value) = (&self.build, value.expect_type(from)?);
        if !self.is_native() {
            let lanes = from.lanes().map_or(String::new(), |lanes| lanes.to_string());
            let (name, sign) = match (self.is_friendly(), narrows) {
                (true, _) => (format!("__spirv_{:?}", it.op), Sign::Signed),
                (false, true) => (format!("intel_convert_bfloat16{lanes}_as_ushort{lanes}"), Sign::Unsigned),
                (false, false) => (format!("intel_convert_as_bfloat16{lanes}_float{lanes}"), Sign::Unsigned),
            };
            return self.call_builtin(&name, &[Argument::number(value, sign)?], to, Effects::None);
        }
        if !narrows {
            return build.cast(LLVMBitCast, build.binary_with(LLVMShl, build.resize(value, words, false)?, 16)?, to);
        }
        self.narrow_to_bfloat_bits(value, FPRoundingMode::RTE)
    }

    /// Adds to a float's bits what carries into their upper half just where the mode rounds away from zero.
    pub(super) fn narrow_to_bfloat_bits(&self, float: Value<'a>, mode: FPRoundingMode) -> Result<Value<'a>> {
        let (build, words) = (&self.build, float.ty().with_scalar(self.module.int(32)));
        let bits = build.cast(LLVMBitCast, float, words)?;
        let (none, all) = (words.zero()?, words.with_bits(0xffff)?);
        let by_sign = |negative, positive| build.select(build.compare(LLVMIntSLT, bits, none)?, negative, positive);
        let bias = match mode {
            FPRoundingMode::RTE => {
                let is_odd = build.binary_with(LLVMAnd, build.binary_with(LLVMLShr, bits, 16)?, 1)?;
                build.binary_with(LLVMAdd, is_odd, 0x7fff)?
            }
            FPRoundingMode::RTZ => none,
            FPRoundingMode::RTP => by_sign(none, all)?,
            FPRoundingMode::RTN => by_sign(all, none)?,
        };
        // The carry could take a NaN out of its class, so a NaN is made quiet.
        let (rounded, quiet) = (build.binary(LLVMAdd, bits, bias)?, build.binary_with(LLVMOr, bits, 0x40_0000)?);
        let chosen = build.select(build.compare_floats(LLVMRealUNO, float, float)?, quiet, rounded)?;
        build.resize(build.binary_with(LLVMLShr, chosen, 16)?, words.with_scalar(self.module.int(16)), false)
    }
}
