//! `DenormFlushToZero`, on a target that has no consumer to leave it to.
//!
//! LLVM's attribute only permits flushing, and no CPU heeds it. So each operand and result of arithmetic is flushed by
//! its bits. The mode is a kernel's, and goes to all that the kernel may call: a function is visited again only when it
//! gains one of six bits.

use rustc_hash::FxHashMap;
use spirv::{ExecutionMode, Op};

use super::globals::{FloatModes, Flushing};
use super::lowering::Lowering;
use crate::error::Result;
use crate::llvm::IntPredicate::LLVMIntEQ;
use crate::llvm::Opcode::{LLVMAnd, LLVMBitCast};
use crate::llvm::Value;

const ALL_WIDTHS: u32 = 16 | 32 | 64;
/// No function has this id. Each call through a pointer leads to it, and it to each function whose address is taken.
const ANY_ADDRESSED: u32 = 0;

pub fn computes_with_floats(op: Op) -> bool {
    use Op::*;
    let compares = (FOrdEqual as u32..=FUnordGreaterThanEqual as u32).contains(&(op as u32)) || op == LessOrGreater;
    compares
        || matches!(op, FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod | Dot | VectorTimesScalar)
        || matches!(op, FConvert | ConvertFToS | ConvertFToU)
}

impl<'a> Lowering<'a> {
    /// The widths for which a kernel has a mode. Whatever is malformed is reported with the other modes.
    fn widths_in_mode(&self, kernel: u32, mode: ExecutionMode) -> u32 {
        let modes = self.source.execution_modes.get(&kernel).into_iter().flatten();
        modes.fold(0, |widths, instruction| match *instruction.operands().rest() {
            [_, given, width] if given == mode as u32 => widths | width & ALL_WIDTHS,
            _ => widths,
        })
    }

    fn possible_callees(&self) -> FxHashMap<u32, Vec<u32>> {
        let mut callees = FxHashMap::default();
        callees.insert(ANY_ADDRESSED, self.source.addressed.iter().copied().collect());
        for function in &self.source.functions {
            let code = function.blocks.iter().flat_map(|block| self.source.code(block));
            let called = code.filter_map(|instruction| match instruction.op {
                Op::FunctionCall => instruction.operands().peek(2).ok(),
                Op::FunctionPointerCallINTEL => Some(ANY_ADDRESSED),
                _ => None,
            });
            callees.insert(function.id, called.collect());
        }
        callees
    }

    pub(super) fn find_float_modes(&self) -> FloatModes {
        let kernels = || self.source.kernel_names.keys().copied();
        let is_used = |mode| kernels().any(|kernel| self.widths_in_mode(kernel, mode) != 0);
        let keeps_special_values = is_used(ExecutionMode::SignedZeroInfNanPreserve);
        let mut modes = FloatModes { keeps_special_values, ..FloatModes::default() };
        if !self.is_native() || !is_used(ExecutionMode::DenormFlushToZero) {
            return modes;
        }
        let (callees, mut pending) = (self.possible_callees(), Vec::new());
        for kernel in kernels() {
            let wanted = self.widths_in_mode(kernel, ExecutionMode::DenormFlushToZero);
            pending.push((kernel, Flushing { wanted, unwanted: ALL_WIDTHS & !wanted }));
        }
        while let Some((function, of_caller)) = pending.pop() {
            let own = modes.flushing.entry(function).or_default();
            let joined =
                Flushing { wanted: own.wanted | of_caller.wanted, unwanted: own.unwanted | of_caller.unwanted };
            if std::mem::replace(own, joined) != joined {
                pending.extend(callees.get(&function).into_iter().flatten().map(|&callee| (callee, joined)));
            }
        }
        modes
    }

    /// Zero with the same sign, if the value is a denormal that this function flushes.
    pub(super) fn flush(&self, value: Value<'a>) -> Result<Value<'a>> {
        let (build, ty, flushing) = (&self.build, value.ty(), self.body.flushing);
        if !ty.is_float() || ty.is_bfloat() || flushing.wanted & ty.bits() == 0 {
            return Ok(value);
        }
        ensure!(
            flushing.unwanted & ty.bits() == 0,
            "kernels with and without DenormFlushToZero for {} bits share this function",
            ty.bits()
        );
        let exponent_mask = match ty.bits() {
            16 => 0x1f << 10,
            32 => 0xff << 23,
            _ => 0x7ff << 52,
        };
        let bits = build.cast(LLVMBitCast, value, ty.with_scalar(self.module.int(ty.bits())))?;
        let is_tiny = build.compare(LLVMIntEQ, build.binary_with(LLVMAnd, bits, exponent_mask)?, bits.ty().zero()?)?;
        let sign = build.binary_with(LLVMAnd, bits, 1 << (ty.bits() - 1))?;
        build.cast(LLVMBitCast, build.select(is_tiny, sign, bits)?, ty)
    }

    /// Flushes each operand that `compute` takes, and its result.
    pub(super) fn flushing(&mut self, compute: impl FnOnce(&mut Self) -> Result<Value<'a>>) -> Result<Value<'a>> {
        if self.body.flushing.wanted == 0 {
            return compute(self);
        }
        self.body.is_computing = true;
        let result = compute(self);
        self.body.is_computing = false;
        self.flush(result?)
    }
}
