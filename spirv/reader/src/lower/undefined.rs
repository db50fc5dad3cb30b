//! Operations to which SPIR-V or OpenCL gives some value where LLVM's instruction gives poison, or may trap.

use super::handler::Operation;
use super::lowering::Lowering;
use crate::error::Result;
use crate::llvm::IntPredicate::{LLVMIntEQ, LLVMIntULE};
use crate::llvm::Opcode::{self, *};
use crate::llvm::Value;

impl<'a> Lowering<'a> {
    /// LLVM's `undef` would not do: what is computed from it may differ at each use, and no branch may depend on it.
    pub(super) fn undefined(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        if it.ty.holds_image { it.ty.llvm.undef() } else { self.reform(it.ty.stored.zero()?, it.ty.llvm) }
    }

    /// A number with some fixed value in each lane that had none. A constant stays one, so it can be an initializer.
    pub(super) fn settle(&self, number: Value<'a>) -> Result<Value<'a>> {
        let ty = number.ty();
        if !number.is_constant() {
            return Ok(self.build.freeze(number));
        }
        if number.is_undef() {
            return ty.zero();
        }
        let Some(lanes) = ty.lanes() else { return Ok(number) };
        let lanes = (0..lanes).map(|lane| self.settle(self.build.extract(number, lane)?));
        self.build.assemble(ty, &lanes.collect::<Result<Vec<_>>>()?)
    }

    /// Takes the amount modulo the width.
    pub(super) fn shift(&self, opcode: Opcode, base: Value<'a>, amount: Value<'a>) -> Result<Value<'a>> {
        let (amount, bits) = (self.build.resize(amount, base.ty(), false)?, u64::from(base.ty().bits()));
        let (reduce, by) = if bits.is_power_of_two() { (LLVMAnd, bits - 1) } else { (LLVMURem, bits) };
        self.build.binary(opcode, base, self.build.binary_with(reduce, amount, by)?)
    }

    /// A quotient or remainder. One stands in for the divisors that can trap: zero, and minus one if it is signed.
    /// The dividend has no say in that, so a GPU still takes the reciprocal of a divisor once for a whole loop.
    pub(super) fn divide(&self, opcode: Opcode, dividend: Value<'a>, divisor: Value<'a>) -> Result<Value<'a>> {
        let (build, ty) = (&self.build, dividend.ty());
        ensure!(ty.is_int(), "{ty} is not an integer");
        let (divisor, zero, one) = (self.settle(divisor.expect_type(ty)?)?, ty.zero()?, ty.with_bits(1)?);
        let can_trap = match opcode {
            LLVMSDiv | LLVMSRem => build.compare(LLVMIntULE, build.binary(LLVMAdd, divisor, one)?, one)?,
            _ => build.compare(LLVMIntEQ, divisor, zero)?,
        };
        if can_trap.is_zero() {
            return build.binary(opcode, dividend, divisor);
        }
        let result = build.binary(opcode, dividend, build.select(can_trap, one, divisor)?)?;
        // One and minus one leave the same remainder, but opposite quotients.
        if opcode == LLVMSDiv {
            build.select(can_trap, build.binary(LLVMSub, zero, dividend)?, result)
        } else {
            Ok(result)
        }
    }

    /// The index if the vector has that lane, or else one that it has.
    pub(super) fn existing_lane(&self, vector: Value<'a>, index: Value<'a>) -> Result<Value<'a>> {
        let Some(lanes) = vector.ty().lanes() else { bail!("{} is not a vector", vector.ty()) };
        let last = self.word(lanes - 1);
        let index = self.build.resize(index, last.ty(), false)?;
        match index.as_unsigned() {
            Some(lane) if lane < lanes.into() => Ok(index),
            _ if lanes.is_power_of_two() => self.build.binary(LLVMAnd, index, last),
            _ => self.build.intrinsic("llvm.umin", &[last.ty()], &[index, last]),
        }
    }
}
