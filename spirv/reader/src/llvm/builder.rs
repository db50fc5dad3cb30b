//! Instructions that compute, call and branch. Operations on constants fold.

use std::cell::Cell;
use std::marker::PhantomData;

use llvm_sys::LLVMOpcode::*;
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::*;
use smallvec::SmallVec;

use super::callees::Called;
use super::enums::{FloatPredicate, IntPredicate, Opcode};
use super::global::{Attribute, Function, Slot};
use super::module::Module;
use super::strings::UNNAMED;
use super::types::{self, Type};
use super::value::{Value, list, wrap};
use crate::error::Result;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Block<'m>(pub(super) LLVMBasicBlockRef, PhantomData<&'m Module>);

pub struct FastMath;

impl FastMath {
    pub const NO_NANS: u32 = LLVMFastMathNoNaNs;
    pub const NO_INFINITIES: u32 = LLVMFastMathNoInfs;
    pub const NO_SIGNED_ZEROS: u32 = LLVMFastMathNoSignedZeros;
    pub const RECIPROCALS: u32 = LLVMFastMathAllowReciprocal;
    pub const CONTRACTION: u32 = LLVMFastMathAllowContract;
    pub const REASSOCIATION: u32 = LLVMFastMathAllowReassoc;
    pub const ALL: u32 = LLVMFastMathAll;
}

/// Always has a place to insert at.
pub struct Builder<'m> {
    pub(super) raw: LLVMBuilderRef,
    pub(super) module: &'m Module,
    /// A placeholder in the entry block. What goes before it dominates the whole function.
    prologue_end: Cell<LLVMValueRef>,
    in_prologue: Cell<bool>,
}

/// Where a builder was before it went to the prologue.
pub struct Resumption<'m>(Option<(Block<'m>, LLVMMetadataRef)>);

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        unsafe { LLVMDisposeBuilder(self.raw) };
    }
}

impl<'m> Function<'m> {
    pub fn add_block(self) -> Block<'m> {
        Block(unsafe { LLVMAppendBasicBlockInContext(self.ty().context(), self.raw(), UNNAMED) }, PhantomData)
    }
}

impl<'m> Block<'m> {
    pub fn as_value(self) -> Value<'m> {
        wrap(unsafe { LLVMBasicBlockAsValue(self.0) })
    }
}

impl<'m> Value<'m> {
    /// For a value that was just computed. A folded one takes no flags.
    pub fn set_no_wrap(self, signed: bool, unsigned: bool) {
        if self.has_opcode_among(&[LLVMAdd, LLVMSub, LLVMMul, LLVMShl]) {
            unsafe {
                LLVMSetNSW(self.raw(), signed.into());
                LLVMSetNUW(self.raw(), unsigned.into());
            }
        }
    }

    pub fn set_fast_math(self, flags: u32) {
        if self.is_instruction() && unsafe { LLVMCanValueUseFastMathFlags(self.raw()) } != 0 {
            unsafe { LLVMSetFastMathFlags(self.raw(), flags) };
        }
    }

    pub fn add_incoming(self, value: Value<'m>, mut from: Block<'m>) -> Result<()> {
        assert!(self.has_opcode_among(&[LLVMPHI]));
        unsafe { LLVMAddIncoming(self.raw(), &mut value.expect_type(self.ty())?.raw(), &mut from.0, 1) };
        Ok(())
    }
}

fn is_valid_cast(opcode: Opcode, from: Type, to: Type) -> bool {
    let (both_ints, both_floats) = (from.is_int() && to.is_int(), from.is_float() && to.is_float());
    let size = |ty: Type| ty.bits() * ty.lanes().unwrap_or(1);
    let kinds_suit = match opcode {
        LLVMBitCast => return size(from) > 0 && size(from) == size(to),
        LLVMTrunc => both_ints && from.bits() > to.bits(),
        LLVMZExt | LLVMSExt => both_ints && from.bits() < to.bits(),
        LLVMFPTrunc => both_floats && from.bits() > to.bits(),
        LLVMFPExt => both_floats && from.bits() < to.bits(),
        LLVMFPToUI | LLVMFPToSI => from.is_float() && to.is_int(),
        LLVMUIToFP | LLVMSIToFP => from.is_int() && to.is_float(),
        LLVMPtrToInt => from.is_pointer() && to.is_int(),
        LLVMIntToPtr => from.is_int() && to.is_pointer(),
        LLVMAddrSpaceCast => from.is_pointer() && to.is_pointer(),
        _ => false,
    };
    kinds_suit && from.lanes() == to.lanes()
}

pub(super) fn expect_index(index: Value) -> Result<LLVMValueRef> {
    ensure!(index.ty().is_scalar_int(), "an index has the type {}", index.ty());
    Ok(index.raw())
}

impl<'m> Builder<'m> {
    pub fn new(module: &'m Module, entry: Block<'m>) -> Self {
        let raw = unsafe { LLVMCreateBuilderInContext(module.context) };
        let builder = Self { raw, module, prologue_end: Cell::new(std::ptr::null_mut()), in_prologue: false.into() };
        builder.begin_function(entry);
        builder
    }

    pub fn begin_function(&self, entry: Block<'m>) {
        self.move_to(entry);
        unsafe {
            LLVMSetCurrentDebugLocation2(self.raw, std::ptr::null_mut());
            self.prologue_end.set(LLVMBuildFreeze(self.raw, LLVMGetPoison(self.module.int(1).0), UNNAMED));
        }
        self.module.discard(wrap(self.prologue_end.get()));
    }

    pub(super) fn block(&self) -> Block<'m> {
        Block(unsafe { LLVMGetInsertBlock(self.raw) }, PhantomData)
    }

    pub fn move_to(&self, block: Block<'m>) {
        unsafe { LLVMPositionBuilderAtEnd(self.raw, block.0) };
    }

    pub fn enter_prologue(&self) -> Resumption<'m> {
        Resumption((!self.in_prologue.replace(true)).then(|| unsafe {
            let place = (self.block(), LLVMGetCurrentDebugLocation2(self.raw));
            LLVMPositionBuilderBefore(self.raw, self.prologue_end.get());
            LLVMSetCurrentDebugLocation2(self.raw, place.1);
            place
        }))
    }

    pub fn resume(&self, Resumption(place): Resumption<'m>) {
        if let Some((block, location)) = place {
            self.in_prologue.set(false);
            self.move_to(block);
            unsafe { LLVMSetCurrentDebugLocation2(self.raw, location) };
        }
    }

    pub fn binary(&self, opcode: Opcode, left: Value<'m>, right: Value<'m>) -> Result<Value<'m>> {
        let ty = left.ty();
        match opcode {
            LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv | LLVMFRem => {
                ensure!(ty.is_float(), "{ty} is not a float");
            }
            LLVMAdd | LLVMSub | LLVMMul | LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem | LLVMShl | LLVMLShr | LLVMAShr
            | LLVMAnd | LLVMOr | LLVMXor => {
                ensure!(ty.is_int(), "{ty} is not an integer");
            }
            _ => panic!("{opcode:?} is not a binary operator"),
        }
        Ok(wrap(unsafe { LLVMBuildBinOp(self.raw, opcode, left.raw(), right.expect_type(ty)?.raw(), UNNAMED) }))
    }

    /// With a number as the second operand.
    pub fn binary_with(&self, opcode: Opcode, left: Value<'m>, right: u64) -> Result<Value<'m>> {
        self.binary(opcode, left, left.ty().with_bits(right)?)
    }

    pub fn freeze(&self, value: Value<'m>) -> Value<'m> {
        wrap(unsafe { LLVMBuildFreeze(self.raw, value.raw(), UNNAMED) })
    }

    pub fn negate_float(&self, value: Value<'m>) -> Result<Value<'m>> {
        ensure!(value.ty().is_float(), "{} is not a float", value.ty());
        Ok(wrap(unsafe { LLVMBuildFNeg(self.raw, value.raw(), UNNAMED) }))
    }

    pub fn compare(&self, predicate: IntPredicate, left: Value<'m>, right: Value<'m>) -> Result<Value<'m>> {
        let ty = left.ty();
        ensure!(ty.is_int() || ty.is_pointer(), "{ty} is not an integer");
        Ok(wrap(unsafe { LLVMBuildICmp(self.raw, predicate, left.raw(), right.expect_type(ty)?.raw(), UNNAMED) }))
    }

    pub fn compare_floats(&self, predicate: FloatPredicate, left: Value<'m>, right: Value<'m>) -> Result<Value<'m>> {
        let ty = left.ty();
        ensure!(ty.is_float(), "{ty} is not a float");
        Ok(wrap(unsafe { LLVMBuildFCmp(self.raw, predicate, left.raw(), right.expect_type(ty)?.raw(), UNNAMED) }))
    }

    pub fn select(&self, condition: Value<'m>, yes: Value<'m>, no: Value<'m>) -> Result<Value<'m>> {
        let (ty, choice) = (yes.ty(), condition.ty());
        let suits = choice.is_bool() && (choice.lanes().is_none() || choice.lanes() == ty.lanes());
        ensure!(suits && !ty.is_void(), "{choice} cannot choose between values of {ty}");
        Ok(wrap(unsafe { LLVMBuildSelect(self.raw, condition.raw(), yes.raw(), no.expect_type(ty)?.raw(), UNNAMED) }))
    }

    /// A value that has the type already stays as it is.
    pub fn cast(&self, opcode: Opcode, value: Value<'m>, to: Type<'m>) -> Result<Value<'m>> {
        let from = value.ty();
        if from == to {
            return Ok(value);
        }
        ensure!(is_valid_cast(opcode, from, to), "it cannot convert {from} to {to}");
        Ok(wrap(unsafe { LLVMBuildCast(self.raw, opcode, value.raw(), to.0, UNNAMED) }))
    }

    pub fn resize(&self, value: Value<'m>, to: Type<'m>, signed: bool) -> Result<Value<'m>> {
        ensure!(to.is_int(), "{to} is not an integer");
        let widening = if signed { LLVMSExt } else { LLVMZExt };
        self.cast(if value.ty().bits() > to.bits() { LLVMTrunc } else { widening }, value, to)
    }

    pub fn extract_lane(&self, vector: Value<'m>, index: Value<'m>) -> Result<Value<'m>> {
        ensure!(vector.ty().lanes().is_some(), "{} is not a vector", vector.ty());
        Ok(wrap(unsafe { LLVMBuildExtractElement(self.raw, vector.raw(), expect_index(index)?, UNNAMED) }))
    }

    pub fn insert_lane(&self, vector: Value<'m>, lane: Value<'m>, index: Value<'m>) -> Result<Value<'m>> {
        ensure!(vector.ty().lanes().is_some(), "{} is not a vector", vector.ty());
        let (lane, index) = (lane.expect_type(vector.ty().scalar())?, expect_index(index)?);
        Ok(wrap(unsafe { LLVMBuildInsertElement(self.raw, vector.raw(), lane.raw(), index, UNNAMED) }))
    }

    /// A member, element or lane.
    pub fn extract(&self, whole: Value<'m>, index: u32) -> Result<Value<'m>> {
        whole.ty().part(index)?;
        if whole.ty().lanes().is_some() {
            return self.extract_lane(whole, self.module.int(32).with_bits(index.into())?);
        }
        Ok(wrap(unsafe { LLVMBuildExtractValue(self.raw, whole.raw(), index, UNNAMED) }))
    }

    pub fn insert(&self, whole: Value<'m>, part: Value<'m>, index: u32) -> Result<Value<'m>> {
        /// Folding spells out every element, which for a long array of zeros takes any amount of memory.
        const LONGEST_FOLDED: u64 = 64;
        let (ty, mut raw) = (whole.ty(), whole.raw());
        part.expect_type(ty.part(index)?)?;
        if ty.lanes().is_some() {
            return self.insert_lane(whole, part, self.module.int(32).with_bits(index.into())?);
        }
        if whole.is_constant() && part.is_constant() && ty.part_count() > Some(LONGEST_FOLDED) {
            raw = self.freeze(whole).raw();
        }
        Ok(wrap(unsafe { LLVMBuildInsertValue(self.raw, raw, part.raw(), index, UNNAMED) }))
    }

    /// A struct, array or vector of these parts.
    pub fn assemble(&self, ty: Type<'m>, parts: &[Value<'m>]) -> Result<Value<'m>> {
        match ty.constant_from(parts)? {
            Some(constant) => Ok(constant),
            None => (0..).zip(parts).try_fold(ty.poison()?, |whole, (index, &part)| self.insert(whole, part, index)),
        }
    }

    /// Picks lanes from `first` followed by `second`.
    pub fn shuffle(&self, first: Value<'m>, second: Value<'m>, picks: impl Iterator<Item = u32>) -> Result<Value<'m>> {
        let Some(lanes) = second.expect_type(first.ty())?.ty().lanes() else { bail!("{} is not a vector", first.ty()) };
        let (index, mut mask) = (self.module.int(32), SmallVec::<[Value; 16]>::new());
        for pick in picks {
            ensure!(pick < 2 * lanes, "there is no lane {pick}");
            mask.push(wrap(unsafe { LLVMConstInt(index.0, pick.into(), 0) }));
        }
        ensure!(!mask.is_empty(), "it picks no lane");
        Ok(wrap(unsafe {
            let mask = LLVMConstVector(list(&mask), mask.len() as u32);
            LLVMBuildShuffleVector(self.raw, first.raw(), second.raw(), mask, UNNAMED)
        }))
    }

    /// A scalar in every lane of a type's shape. A vector stays as it is.
    pub fn broadcast(&self, value: Value<'m>, shape: Type<'m>) -> Result<Value<'m>> {
        let (None, Some(lanes)) = (value.ty().lanes(), shape.lanes()) else { return Ok(value) };
        let empty = value.ty().vector(lanes)?.poison()?;
        self.shuffle(self.insert(empty, value, 0)?, empty, (0..lanes).map(|_| 0))
    }

    pub fn call(
        &self,
        callee: Called<'m>,
        arguments: &[Value<'m>],
        attributes: &[(Slot, Attribute<'m>)],
    ) -> Result<Value<'m>> {
        let Called { address, signature, convention } = callee;
        let parameters = signature.parameters();
        let (count, given) = (parameters.len(), arguments.len());
        ensure!(
            given == count || signature.is_variadic() && given > count,
            "{} takes {count} arguments, not {given}",
            address.name()
        );
        for (argument, parameter) in arguments.iter().zip(parameters) {
            argument.expect_type(parameter)?;
        }
        arguments[count..].iter().try_for_each(|argument| argument.ty().expect_sized())?;
        unsafe {
            let call = LLVMBuildCall2(self.raw, signature.0, address.raw(), list(arguments), given as u32, UNNAMED);
            LLVMSetInstructionCallConv(call, convention);
            for (slot, attribute) in attributes {
                LLVMAddCallSiteAttribute(call, slot.raw(), attribute.raw(self.module.context));
            }
            Ok(wrap(call))
        }
    }

    /// `overloads` are as many types as the intrinsic is overloaded on. Each must be a number or a pointer.
    pub fn intrinsic(&self, name: &str, overloads: &[Type<'m>], arguments: &[Value<'m>]) -> Result<Value<'m>> {
        if let Some(odd) = overloads.iter().find(|ty| !ty.is_number() && !ty.is_pointer()) {
            bail!("it does not apply to {odd}");
        }
        let callee = unsafe {
            let id = LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len());
            assert!(id != 0 && (LLVMIntrinsicIsOverloaded(id) != 0) != overloads.is_empty(), "no intrinsic {name}");
            LLVMGetIntrinsicDeclaration(self.module.raw, id, types::list(overloads), overloads.len())
        };
        self.call(Function(wrap(callee)).into(), arguments, &[])
    }

    pub fn phi(&self, ty: Type<'m>) -> Result<Value<'m>> {
        ty.expect_sized()?;
        Ok(wrap(unsafe { LLVMBuildPhi(self.raw, ty.0, UNNAMED) }))
    }

    pub fn jump(&self, target: Block<'m>) -> Value<'m> {
        wrap(unsafe { LLVMBuildBr(self.raw, target.0) })
    }

    pub fn branch(&self, condition: Value<'m>, yes: Block<'m>, no: Block<'m>) -> Result<Value<'m>> {
        Ok(wrap(unsafe { LLVMBuildCondBr(self.raw, condition.expect_type(self.module.int(1))?.raw(), yes.0, no.0) }))
    }

    pub fn switch(
        &self,
        selector: Value<'m>,
        default: Block<'m>,
        cases: &[(Value<'m>, Block<'m>)],
    ) -> Result<Value<'m>> {
        let switch = unsafe { LLVMBuildSwitch(self.raw, expect_index(selector)?, default.0, cases.len() as u32) };
        for &(number, target) in cases {
            unsafe { LLVMAddCase(switch, number.expect_type(selector.ty())?.raw(), target.0) };
        }
        Ok(wrap(switch))
    }

    pub fn leave(&self, result: Option<Value<'m>>) -> Value<'m> {
        wrap(match result.filter(|result| !result.ty().is_void()) {
            Some(result) => unsafe { LLVMBuildRet(self.raw, result.raw()) },
            None => unsafe { LLVMBuildRetVoid(self.raw) },
        })
    }

    pub fn unreachable(&self) -> Value<'m> {
        wrap(unsafe { LLVMBuildUnreachable(self.raw) })
    }
}
