//! Making new instructions. Operations on constants may fold, so most results are plain values.

use super::instruction::{OPAQUE_COPY, PREDICATES};
use super::{Attribute, Block, Editor, Inst, Opcode, Predicate, Type, Value};
use crate::sys::*;

const UNNAMED: *const std::ffi::c_char = c"".as_ptr();

/// Inserts before one instruction, with that one's debug location.
pub struct Builder<'a, 'ir> {
    raw: LLVMBuilderRef,
    before: Inst<'ir>,
    pub editor: &'a mut Editor<'ir>,
}

impl<'ir> Editor<'ir> {
    /// A phi with no incoming values yet.
    #[deprecated]
    pub fn old_insert_phi(&mut self, ty: Type<'ir>, block: Block<'ir>) -> Inst<'ir> {
        let builder = self.build_before(block.terminator());
        let first = block.instructions().next().expect("a block is never empty");
        unsafe {
            ferrule_position_at_start(builder.raw, first.raw());
            Inst(Value::from_raw(LLVMBuildPhi(builder.raw, ty.raw(), UNNAMED)))
        }
    }

    pub fn build_before(&mut self, before: Inst<'ir>) -> Builder<'_, 'ir> {
        assert!(before.opcode() != Opcode::PHI && !before.is_exception_pad(), "no instruction can go there");
        self.note_edit_of(before);
        unsafe {
            let raw = LLVMCreateBuilderInContext(before.ty().context());
            LLVMPositionBuilderBefore(raw, before.raw());
            Builder { raw, before, editor: self }
        }
    }
}

impl Drop for Builder<'_, '_> {
    fn drop(&mut self) {
        unsafe { LLVMDisposeBuilder(self.raw) };
    }
}

impl<'ir> Builder<'_, 'ir> {
    pub fn compare(&self, predicate: Predicate, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        assert!(
            left.ty() == right.ty()
                && (left.ty().scalar().int_width().is_some() || left.ty().address_space().is_some())
        );
        let predicate = PREDICATES[predicate as usize].1;
        unsafe { Value::from_raw(LLVMBuildICmp(self.raw, predicate, left.raw(), right.raw(), UNNAMED)) }
    }

    /// Truncates or extends an integer, or a vector of them, as needed.
    #[deprecated]
    pub fn old_resize(&self, integer: Value<'ir>, to: Type<'ir>, signed: bool) -> Value<'ir> {
        assert!(integer.ty().scalar().int_width().is_some() && to.scalar().int_width().is_some());
        assert_eq!(integer.ty().is_vector(), to.is_vector());
        unsafe { Value::from_raw(LLVMBuildIntCast2(self.raw, integer.raw(), to.raw(), signed.into(), UNNAMED)) }
    }

    /// `add`, `sub`, `mul`, `urem`, `srem`, `and`, `or`, `xor` or a shift, with no flags.
    pub fn binary(&self, opcode: Opcode, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        assert!(left.ty() == right.ty() && left.ty().scalar().int_width().is_some());
        let build = match opcode {
            Opcode::Add => LLVMBuildAdd,
            Opcode::Sub => LLVMBuildSub,
            Opcode::Mul => LLVMBuildMul,
            Opcode::URem => LLVMBuildURem,
            Opcode::SRem => LLVMBuildSRem,
            Opcode::And => LLVMBuildAnd,
            Opcode::Or => LLVMBuildOr,
            Opcode::Xor => LLVMBuildXor,
            Opcode::Shl => LLVMBuildShl,
            Opcode::LShr => LLVMBuildLShr,
            Opcode::AShr => LLVMBuildAShr,
            _ => panic!("cannot build {opcode:?}"),
        };
        unsafe { Value::from_raw(build(self.raw, left.raw(), right.raw(), UNNAMED)) }
    }

    pub fn select(&self, condition: Value<'ir>, yes: Value<'ir>, no: Value<'ir>) -> Value<'ir> {
        assert!(yes.ty() == no.ty() && condition.ty().scalar().int_width() == Some(1));
        assert!(!condition.ty().is_vector() || condition.ty().lanes() == yes.ty().lanes());
        unsafe { Value::from_raw(LLVMBuildSelect(self.raw, condition.raw(), yes.raw(), no.raw(), UNNAMED)) }
    }

    pub fn freeze(&self, value: Value<'ir>) -> Value<'ir> {
        unsafe { Value::from_raw(LLVMBuildFreeze(self.raw, value.raw(), UNNAMED)) }
    }

    pub fn bitcast(&self, value: Value<'ir>, to: Type<'ir>) -> Value<'ir> {
        assert!(to.bits().is_some() && value.ty().bits() == to.bits());
        unsafe { Value::from_raw(LLVMBuildBitCast(self.raw, value.raw(), to.raw(), UNNAMED)) }
    }

    pub fn address_of(&self, pointer: Value<'ir>, integer: Type<'ir>) -> Value<'ir> {
        assert!(pointer.ty().is_pointer() && integer.int_width().is_some());
        unsafe { Value::from_raw(LLVMBuildPtrToInt(self.raw, pointer.raw(), integer.raw(), UNNAMED)) }
    }

    /// The result may lie outside the pointer's object.
    pub fn add_bytes(&self, pointer: Value<'ir>, bytes: Value<'ir>) -> Value<'ir> {
        assert!(pointer.ty().address_space().is_some() && bytes.ty().int_width().is_some());
        if bytes.is_zero() {
            return pointer;
        }
        let byte = bytes.ty().with_int_width(8).raw();
        unsafe { Value::from_raw(LLVMBuildGEP2(self.raw, byte, pointer.raw(), &mut bytes.raw(), 1, UNNAMED)) }
    }

    /// Picks lanes from `first` followed by `second`.
    pub fn shuffle(&self, first: Value<'ir>, second: Value<'ir>, picks: impl Iterator<Item = u32>) -> Value<'ir> {
        let lanes = first.ty().lanes().filter(|_| first.ty() == second.ty()).expect("two vectors of one type");
        let index = first.ty().scalar().with_int_width(32);
        let picks = picks.inspect(|&pick| assert!(pick < 2 * lanes)).map(|pick| index.int(pick.into()));
        let mask = Value::constant_vector(&picks.collect::<Vec<_>>());
        unsafe { Value::from_raw(LLVMBuildShuffleVector(self.raw, first.raw(), second.raw(), mask.raw(), UNNAMED)) }
    }

    pub fn lane(&self, vector: Value<'ir>, lane: u32) -> Value<'ir> {
        assert!(vector.ty().lanes().is_some_and(|lanes| lane < lanes));
        let index = vector.ty().scalar().with_int_width(32).int(lane.into());
        unsafe { Value::from_raw(LLVMBuildExtractElement(self.raw, vector.raw(), index.raw(), UNNAMED)) }
    }

    pub fn with_lane(&self, vector: Value<'ir>, lane: u32, scalar: Value<'ir>) -> Value<'ir> {
        assert!(vector.ty().lanes().is_some_and(|lanes| lane < lanes) && vector.ty().scalar() == scalar.ty());
        let index = scalar.ty().with_int_width(32).int(lane.into());
        unsafe { Value::from_raw(LLVMBuildInsertElement(self.raw, vector.raw(), scalar.raw(), index.raw(), UNNAMED)) }
    }

    pub fn splat(&self, scalar: Value<'ir>, lanes: u32) -> Value<'ir> {
        assert!(!scalar.ty().is_vector());
        let empty = scalar.ty().vector(lanes).poison();
        self.shuffle(self.with_lane(empty, 0, scalar), empty, (0..lanes).map(|_| 0))
    }

    #[deprecated]
    pub fn old_load(&self, ty: Type<'ir>, pointer: Value<'ir>) -> Inst<'ir> {
        assert!(pointer.ty().address_space().is_some() && ty.bits().is_some());
        Inst(unsafe { Value::from_raw(LLVMBuildLoad2(self.raw, ty.raw(), pointer.raw(), UNNAMED)) })
    }

    #[deprecated]
    pub fn old_store(&self, value: Value<'ir>, pointer: Value<'ir>) -> Inst<'ir> {
        assert!(pointer.ty().address_space().is_some() && value.ty().bits().is_some());
        Inst(unsafe { Value::from_raw(LLVMBuildStore(self.raw, value.raw(), pointer.raw())) })
    }

    /// `overloads` must be the types that the intrinsic is overloaded on.
    #[deprecated]
    pub fn old_intrinsic(&self, name: &str, overloads: &[Type<'ir>], arguments: &[Value<'ir>]) -> Inst<'ir> {
        let mut types: Vec<_> = overloads.iter().map(|ty| ty.raw()).collect();
        let mut values: Vec<_> = arguments.iter().map(|value| value.raw()).collect();
        unsafe {
            let id = LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len());
            assert!(id != 0 && (LLVMIntrinsicIsOverloaded(id) != 0) != types.is_empty(), "no intrinsic {name}");
            let module = LLVMGetGlobalParent(self.before.function().raw());
            let callee = LLVMGetIntrinsicDeclaration(module, id, types.as_mut_ptr(), types.len());
            let signature = Type::from_raw(LLVMGlobalGetValueType(callee));
            assert!(
                signature.contained().skip(1).eq(arguments.iter().map(|value| value.ty())),
                "wrong types for {name}"
            );
            let call =
                LLVMBuildCall2(self.raw, signature.raw(), callee, values.as_mut_ptr(), values.len() as u32, UNNAMED);
            Inst(Value::from_raw(call))
        }
    }

    /// Calls a function that returns nothing, declaring it if need be.
    pub fn call_external(&self, name: &std::ffi::CStr, arguments: &[Value<'ir>]) {
        let mut types: Vec<_> = arguments.iter().map(|argument| argument.ty().raw()).collect();
        let mut values: Vec<_> = arguments.iter().map(|argument| argument.raw()).collect();
        let (module, count) = (self.before.module().raw(), arguments.len() as u32);
        unsafe {
            let signature =
                LLVMFunctionType(LLVMVoidTypeInContext(self.before.ty().context()), types.as_mut_ptr(), count, 0);
            let known = Some(LLVMGetNamedFunction(module, name.as_ptr())).filter(|known| !known.is_null());
            let callee = known.unwrap_or_else(|| LLVMAddFunction(module, name.as_ptr(), signature));
            // The verifier wants a location on any call that could be inlined.
            ferrule_ensure_location(LLVMBuildCall2(self.raw, signature, callee, values.as_mut_ptr(), count, UNNAMED));
        }
    }

    /// The value, through empty assembly that no analysis looks into. `register` is the constraint letter for it.
    pub fn opaque_copy(&mut self, value: Value<'ir>, register: char) -> Value<'ir> {
        assert!(value.ty().is_pointer());
        let (ty, constraints) = (value.ty(), format!("={register},0"));
        let copy = unsafe {
            let signature = LLVMFunctionType(ty.raw(), &mut ty.raw(), 1, 0);
            let (letters, dialect) = (constraints.as_ptr().cast(), LLVMInlineAsmDialect::LLVMInlineAsmDialectATT);
            let assembly = LLVMGetInlineAsm(signature, UNNAMED, 0, letters, constraints.len(), 0, 0, dialect, 0);
            let call = LLVMBuildCall2(self.raw, signature, assembly, &mut value.raw(), 1, c"hidden".as_ptr());
            // Memory effects of 0 are none.
            for attribute in [Attribute::Memory, Attribute::NoUnwind, Attribute::WillReturn] {
                let made = LLVMCreateEnumAttribute(ty.context(), ferrule_attribute_kind(attribute), 0);
                LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, made);
            }
            Inst(Value::from_raw(call))
        };
        self.editor.mark(copy, OPAQUE_COPY);
        *copy
    }
}
