//! Making new instructions. Operations on constants may fold, so most results are plain values.

use std::ffi::{CStr, c_char};

use super::symbols::check_name;
use crate::domain::int::{Predicate, Sign};
use crate::ir::editor::Editor;
use crate::ir::handles::{AttributeSlot, Block, Function, Inst, Module, Type, Value};
use crate::ir::layout::Opcode;
use crate::ir::view::{Access, OPAQUE_COPY, PREDICATES, Phi, Return, masked_arguments};
use crate::sys::{FerruleAttribute as Attribute, *};

const UNNAMED: *const c_char = c"".as_ptr();

/// Inserts before one instruction, with that one's debug location.
pub struct Builder<'a, 'ir> {
    raw: LLVMBuilderRef,
    before: Inst<'ir>,
    /// LLVM's builder remembers the block too.
    block: Block<'ir>,
    pub editor: &'a mut Editor<'ir>,
}

impl<'ir> Editor<'ir> {
    pub fn build_before(&mut self, before: Inst<'ir>) -> Builder<'_, 'ir> {
        assert!(!before.is_pinned_to_top(), "no such instruction can go there");
        self.note_edit_of(before);
        unsafe {
            let raw = LLVMCreateBuilderInContext(before.ty().context());
            LLVMPositionBuilderBefore(raw, before.raw());
            Builder { raw, before, block: before.block(), editor: self }
        }
    }

    /// A phi with no incoming values yet.
    pub fn insert_phi(&mut self, ty: Type<'ir>, block: Block<'ir>) -> Phi<'ir> {
        assert!(ty.is_data(), "not a type of data");
        let builder = self.build_before(block.terminator());
        let first = block.instructions().next().expect("a block is never empty");
        unsafe {
            ferrule_position_at_start(builder.raw, first.raw());
            Phi(Inst(Value::from_raw(LLVMBuildPhi(builder.raw, ty.raw(), UNNAMED))))
        }
    }

    /// An alloca of that many bytes, at the top of the function.
    pub fn insert_stack_object(&mut self, function: Function<'ir>, size: u64, alignment: u64) -> Inst<'ir> {
        let alignment = checked_alignment(alignment);
        let size = u32::try_from(size).expect("the object is too large");
        let first = function.entry().instructions().next().expect("a block is never empty");
        let builder = self.build_before(first);
        unsafe {
            // Debug records there may come to name it.
            ferrule_position_at_start(builder.raw, first.raw());
            let made = LLVMBuildAlloca(builder.raw, LLVMArrayType(function.int_type(8).raw(), size), UNNAMED);
            LLVMSetAlignment(made, alignment);
            Inst(Value::from_raw(made))
        }
    }

    /// Replaces a return with one that gives `value`, which must fit the function.
    pub fn set_returned(&mut self, exit: Return<'ir>, value: Option<Value<'ir>>) {
        let function = exit.function();
        let result = function.result_type();
        assert!(value.map_or(result.is_void(), |value| value.ty() == result), "the types differ");
        assert!(value.is_none_or(|value| value.ty().has_values()), "it gives no value");
        let raw = value.map(|value| value.live_in(function));
        let builder = self.build_before(*exit);
        match raw {
            Some(value) => unsafe { LLVMBuildRet(builder.raw, value) },
            None => unsafe { LLVMBuildRetVoid(builder.raw) },
        };
        drop(builder);
        self.park(*exit);
    }
}

/// New terminators. The phis of the blocks that they lead to, or led to, are the caller's to see to.
impl<'ir> Editor<'ir> {
    pub fn end_with_jump(&mut self, block: Block<'ir>, to: Block<'ir>) {
        let to = to.live_in(block.function()).cast();
        self.replace_terminator(block, |at| unsafe { LLVMBuildBr(at, to) });
    }

    /// It takes over the options of the loop that the old terminator closes, if any.
    pub fn end_with_branch(
        &mut self,
        block: Block<'ir>,
        condition: Value<'ir>,
        if_true: Block<'ir>,
        if_false: Block<'ir>,
    ) {
        assert!(condition.ty().int_width() == Some(1), "not a condition");
        let [condition, yes, no] = [condition, *if_true, *if_false].map(|value| value.live_in(block.function()));
        let old = block.terminator();
        self.replace_terminator(block, |at| unsafe {
            let (branch, kind) =
                (LLVMBuildCondBr(at, condition, yes.cast(), no.cast()), old.metadata_kind("llvm.loop"));
            ferrule_copy_metadata(old.raw(), branch, &kind, 1);
            branch
        });
    }

    fn replace_terminator(&mut self, block: Block<'ir>, build: impl FnOnce(LLVMBuilderRef) -> LLVMValueRef) {
        assert!(block.has_plain_edges(), "the terminator does more than branch");
        let old = block.terminator();
        self.note(block.function(), FerruleChange::ControlFlow);
        build(self.build_before(old).raw);
        self.park(old);
    }
}

/// A pointer, and a power of two that it is a multiple of.
#[derive(Clone, Copy)]
pub struct Aligned<'ir> {
    pub pointer: Value<'ir>,
    pub alignment: u64,
}

impl Aligned<'_> {
    fn checked_alignment(self) -> u32 {
        check_pointer(self.pointer);
        checked_alignment(self.alignment)
    }
}

pub(super) fn checked_alignment(alignment: u64) -> u32 {
    u32::try_from(alignment).ok().filter(|bytes| bytes.is_power_of_two()).expect("no such alignment")
}

impl Drop for Builder<'_, '_> {
    fn drop(&mut self) {
        unsafe { LLVMDisposeBuilder(self.raw) };
    }
}

fn check_pointer(value: Value<'_>) {
    assert!(value.ty().is_pointer(), "not a pointer");
}

impl<'ir> Builder<'_, 'ir> {
    pub fn module(&self) -> Module<'ir> {
        self.before.module()
    }

    /// Every instruction is made through this, which checks the place and the operands first.
    fn make<const N: usize>(
        &self,
        operands: [Value<'ir>; N],
        build: impl FnOnce(LLVMBuilderRef, [LLVMValueRef; N]) -> LLVMValueRef,
    ) -> Value<'ir> {
        assert!(self.before.block() == self.block, "the builder's place has moved");
        let operands = operands.map(|operand| operand.live_in(self.block.function()));
        unsafe { Value::from_raw(build(self.raw, operands)) }
    }

    fn call(&self, signature: Type<'ir>, callee: Value<'ir>, arguments: &[Value<'ir>], name: &CStr) -> Inst<'ir> {
        let mut raw: Vec<_> = arguments.iter().map(|argument| argument.live_in(self.block.function())).collect();
        Inst(self.make([callee], |at, [callee]| unsafe {
            LLVMBuildCall2(at, signature.raw(), callee, raw.as_mut_ptr(), raw.len() as u32, name.as_ptr())
        }))
    }

    pub fn compare(&self, predicate: Predicate, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        assert!(left.ty() == right.ty(), "the types differ");
        assert!(left.ty().has_int_lanes() || left.ty().address_space().is_some(), "not an integer or a pointer");
        let (_, predicate) = PREDICATES[predicate as usize];
        self.make([left, right], |at, [left, right]| unsafe { LLVMBuildICmp(at, predicate, left, right, UNNAMED) })
    }

    /// Truncates or extends an integer, or a vector of them, as needed.
    pub fn resize(&self, integer: Value<'ir>, to: Type<'ir>, sign: Sign) -> Value<'ir> {
        let width = to.scalar().int_width().filter(|_| integer.ty().has_int_lanes()).expect("not an integer");
        assert!(integer.ty().with_int_width(width) == to, "the types differ in their lanes");
        let is_signed = (sign == Sign::Signed).into();
        self.make([integer], |at, [integer]| unsafe { LLVMBuildIntCast2(at, integer, to.raw(), is_signed, UNNAMED) })
    }

    /// `add`, `sub`, `mul`, `udiv`, `urem`, `srem`, `and`, `or`, `xor` or a shift, with no flags.
    pub fn binary(&self, opcode: Opcode, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        assert!(left.ty() == right.ty(), "the types differ");
        assert!(left.ty().has_int_lanes(), "not an integer");
        let build = match opcode {
            Opcode::Add => LLVMBuildAdd,
            Opcode::Sub => LLVMBuildSub,
            Opcode::Mul => LLVMBuildMul,
            Opcode::UDiv => LLVMBuildUDiv,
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
        self.make([left, right], |at, [left, right]| unsafe { build(at, left, right, UNNAMED) })
    }

    pub fn select(&self, condition: Value<'ir>, yes: Value<'ir>, no: Value<'ir>) -> Value<'ir> {
        assert!(yes.ty() == no.ty(), "the types differ");
        assert!(yes.ty().is_data(), "not a type of data");
        assert!(
            condition.ty().int_width() == Some(1) || condition.ty() == yes.ty().with_int_width(1),
            "not a condition"
        );
        self.make([condition, yes, no], |at, [test, yes, no]| unsafe { LLVMBuildSelect(at, test, yes, no, UNNAMED) })
    }

    pub fn freeze(&self, value: Value<'ir>) -> Value<'ir> {
        assert!(value.ty().is_data(), "not a type of data");
        self.make([value], |at, [value]| unsafe { LLVMBuildFreeze(at, value, UNNAMED) })
    }

    pub fn bitcast(&self, value: Value<'ir>, to: Type<'ir>) -> Value<'ir> {
        assert!(to.bits().is_some() && value.ty().bits() == to.bits(), "not numbers of one size");
        self.make([value], |at, [value]| unsafe { LLVMBuildBitCast(at, value, to.raw(), UNNAMED) })
    }

    pub fn address_of(&self, pointer: Value<'ir>, integer: Type<'ir>) -> Value<'ir> {
        check_pointer(pointer);
        assert!(integer.int_width().is_some(), "not an integer");
        self.make([pointer], |at, [pointer]| unsafe { LLVMBuildPtrToInt(at, pointer, integer.raw(), UNNAMED) })
    }

    /// The result may lie outside the pointer's object.
    pub fn add_bytes(&self, pointer: Value<'ir>, bytes: Value<'ir>) -> Value<'ir> {
        check_pointer(pointer);
        assert!(bytes.ty().int_width().is_some(), "not an integer");
        if bytes.is_zero() {
            return self.make([pointer], |_, [pointer]| pointer);
        }
        let byte = bytes.ty().with_int_width(8).raw();
        self.make([pointer, bytes], |at, [base, mut index]| unsafe {
            LLVMBuildGEP2(at, byte, base, &mut index, 1, UNNAMED)
        })
    }

    /// Picks lanes from `first` followed by `second`.
    pub fn shuffle(&self, first: Value<'ir>, second: Value<'ir>, picks: impl Iterator<Item = u32>) -> Value<'ir> {
        assert!(first.ty() == second.ty(), "the types differ");
        let lanes = first.ty().lanes().expect("not a vector");
        let index = self.block.ty().with_int_width(32);
        let mut numbers = Vec::with_capacity(picks.size_hint().0);
        for pick in picks {
            assert!(pick < 2 * lanes, "no such lane");
            numbers.push(index.int(pick.into()));
        }
        let mask = Value::constant_vector(&numbers);
        self.make([first, second, mask], |at, [first, second, mask]| unsafe {
            LLVMBuildShuffleVector(at, first, second, mask, UNNAMED)
        })
    }

    fn lane_number(&self, lane: u32, lanes: u32) -> Value<'ir> {
        assert!(lane < lanes, "no such lane");
        self.block.ty().with_int_width(32).int(lane.into())
    }

    pub fn lane(&self, vector: Value<'ir>, lane: u32) -> Value<'ir> {
        let index = self.lane_number(lane, vector.ty().lanes().expect("not a vector"));
        self.make([vector, index], |at, [vector, index]| unsafe { LLVMBuildExtractElement(at, vector, index, UNNAMED) })
    }

    pub fn with_lane(&self, vector: Value<'ir>, lane: u32, scalar: Value<'ir>) -> Value<'ir> {
        let index = self.lane_number(lane, vector.ty().lanes().expect("not a vector"));
        assert!(vector.ty().scalar() == scalar.ty(), "the types differ");
        self.make([vector, scalar, index], |at, [vector, scalar, index]| unsafe {
            LLVMBuildInsertElement(at, vector, scalar, index, UNNAMED)
        })
    }

    pub fn splat(&self, scalar: Value<'ir>, lanes: u32) -> Value<'ir> {
        let empty = scalar.ty().vector(lanes).poison();
        self.shuffle(self.with_lane(empty, 0, scalar), empty, (0..lanes).map(|_| 0))
    }

    pub fn load(&self, ty: Type<'ir>, address: Value<'ir>) -> Access<'ir> {
        check_pointer(address);
        assert!(ty.bits().is_some() || ty.is_pointer(), "not a number or a pointer");
        Access(Inst(self.make([address], |at, [address]| unsafe { LLVMBuildLoad2(at, ty.raw(), address, UNNAMED) })))
    }

    pub fn store(&self, value: Value<'ir>, address: Value<'ir>) -> Access<'ir> {
        check_pointer(address);
        assert!(value.ty().bits().is_some() || value.ty().is_pointer(), "not a number or a pointer");
        Access(Inst(self.make([value, address], |at, [value, address]| unsafe { LLVMBuildStore(at, value, address) })))
    }

    /// A `memcpy`.
    pub fn copy(&self, destination: Aligned<'ir>, source: Aligned<'ir>, length: u64) {
        let (to_alignment, from_alignment) = (destination.checked_alignment(), source.checked_alignment());
        self.make([destination.pointer, source.pointer, self.length(length)], |at, [to, from, length]| unsafe {
            LLVMBuildMemCpy(at, to, to_alignment, from, from_alignment, length)
        });
    }

    /// A `memset`.
    pub fn fill(&self, destination: Aligned<'ir>, byte: Value<'ir>, length: u64) {
        assert!(byte.ty().int_width() == Some(8), "not a byte");
        let alignment = destination.checked_alignment();
        self.make([destination.pointer, byte, self.length(length)], |at, [to, byte, length]| unsafe {
            LLVMBuildMemSet(at, to, byte, length, alignment)
        });
    }

    fn length(&self, bytes: u64) -> Value<'ir> {
        self.block.ty().with_int_width(64).int(bytes as i64)
    }

    pub fn field(&self, whole: Value<'ir>, field: usize) -> Value<'ir> {
        assert!(whole.ty().is_struct() && field < whole.ty().contained().len(), "no such field");
        self.make([whole], |at, [whole]| unsafe { LLVMBuildExtractValue(at, whole, field as u32, UNNAMED) })
    }

    pub fn with_field(&self, whole: Value<'ir>, field: usize, value: Value<'ir>) -> Value<'ir> {
        assert!(whole.ty().is_struct(), "no such field");
        assert!(whole.ty().contained().nth(field) == Some(value.ty()), "the types differ");
        self.make([whole, value], |at, [whole, value]| unsafe {
            LLVMBuildInsertValue(at, whole, value, field as u32, UNNAMED)
        })
    }

    /// It gives poison in the lanes that the mask leaves out, and states no alignment.
    pub fn masked_load(&self, ty: Type<'ir>, address: Value<'ir>, mask: Value<'ir>) -> Access<'ir> {
        let mut arguments = masked_arguments(address, mask);
        arguments.push(ty.poison());
        Access(Inst(self.overloaded_intrinsic("llvm.masked.load", ty, &arguments)))
    }

    /// It states no alignment.
    pub fn masked_store(&self, value: Value<'ir>, address: Value<'ir>, mask: Value<'ir>) -> Access<'ir> {
        let mut arguments = masked_arguments(address, mask);
        arguments.insert(0, value);
        Access(Inst(self.overloaded_intrinsic("llvm.masked.store", value.ty().void(), &arguments)))
    }

    /// Calls an intrinsic that has only one signature.
    pub fn intrinsic(&self, name: &str, arguments: &[Value<'ir>]) -> Value<'ir> {
        let id = intrinsic_id(name);
        assert!(unsafe { LLVMIntrinsicIsOverloaded(id) } == 0, "{name} is overloaded");
        let signature =
            unsafe { Type::from_raw(LLVMIntrinsicGetType(self.block.ty().context(), id, std::ptr::null_mut(), 0)) };
        self.call_intrinsic(name, id, signature.element(), arguments)
    }

    /// Calls the overload of an intrinsic that takes these arguments and gives that type.
    pub fn overloaded_intrinsic(&self, name: &str, result: Type<'ir>, arguments: &[Value<'ir>]) -> Value<'ir> {
        self.call_intrinsic(name, intrinsic_id(name), result, arguments)
    }

    fn call_intrinsic(&self, name: &str, id: u32, result: Type<'ir>, arguments: &[Value<'ir>]) -> Value<'ir> {
        let signature = result.signature(arguments.iter().map(|argument| argument.ty()));
        let module = self.block.function().module();
        let callee = unsafe { Value::from_nullable(ferrule_declare_intrinsic(module.raw(), id, signature.raw())) };
        let callee = callee.unwrap_or_else(|| panic!("{name} has no such overload"));
        for (parameter, argument) in callee.as_function().expect("it is a function").arguments().zip(arguments) {
            let must_be_number = !argument.is_number() && parameter.has_attribute(Attribute::ImmArg);
            assert!(!must_be_number, "{name} takes only a number there");
        }
        *self.call(signature, callee, arguments, c"")
    }

    /// A use that means nothing, and that no optimiser removes. LLVM 19 has none.
    pub fn fake_use(&self, values: &[Value<'ir>]) -> Inst<'ir> {
        assert!(values.iter().all(|value| value.ty().is_data()), "not a type of data");
        let (module, id) = (self.block.function().module(), intrinsic_id("llvm.fake.use"));
        let callee = Function(unsafe {
            Value::from_raw(LLVMGetIntrinsicDeclaration(module.raw(), id, std::ptr::null_mut(), 0))
        });
        self.call(callee.signature(), *callee, values, c"")
    }

    /// Calls a function that returns nothing, declaring it if need be.
    pub fn call_external(&self, name: &CStr, arguments: &[Value<'ir>]) {
        check_name(name.to_bytes());
        assert!(arguments.iter().all(|argument| argument.ty().is_data()), "not a type of data");
        let signature = self.block.ty().void().signature(arguments.iter().map(|argument| argument.ty()));
        let module = self.block.function().module().raw();
        unsafe {
            let known = Value::from_nullable(LLVMGetNamedFunction(module, name.as_ptr()));
            let callee =
                known.unwrap_or_else(|| Value::from_raw(LLVMAddFunction(module, name.as_ptr(), signature.raw())));
            // The verifier wants a location on any call that could be inlined.
            ferrule_ensure_location(self.call(signature, callee, arguments, c"").raw());
        }
    }

    /// The value, through empty assembly that no analysis looks into. `register` is the constraint letter for it.
    pub fn opaque_copy(&mut self, value: Value<'ir>, register: char) -> Value<'ir> {
        check_pointer(value);
        assert!(register.is_ascii_alphabetic(), "not a letter");
        let signature = value.ty().signature([value.ty()].into_iter());
        let copy = self.call(
            signature,
            assembly_without_text(signature, &format!("={register},0"), false),
            &[value],
            c"hidden",
        );
        // Memory effects of 0 are none.
        for attribute in [Attribute::Memory, Attribute::NoUnwind, Attribute::WillReturn] {
            unsafe {
                let made = LLVMCreateEnumAttribute(value.ty().context(), ferrule_attribute_kind(attribute), 0);
                LLVMAddCallSiteAttribute(copy.raw(), AttributeSlot::Function.raw(), made);
            }
        }
        self.editor.mark(copy, OPAQUE_COPY);
        *copy
    }

    /// Assembly that is no code, and that the code generator moves no access across.
    pub fn empty_assembly(&self) {
        let signature = self.block.ty().void().signature(std::iter::empty());
        self.call(signature, assembly_without_text(signature, "~{memory}", true), &[], c"");
    }
}

fn assembly_without_text<'ir>(signature: Type<'ir>, constraints: &str, has_effects: bool) -> Value<'ir> {
    let (letters, dialect) = (constraints.as_ptr().cast(), LLVMInlineAsmDialect::LLVMInlineAsmDialectATT);
    unsafe {
        Value::from_raw(LLVMGetInlineAsm(
            signature.raw(),
            UNNAMED,
            0,
            letters,
            constraints.len(),
            has_effects.into(),
            0,
            dialect,
            0,
        ))
    }
}

pub(super) fn intrinsic_id(name: &str) -> u32 {
    // LLVM's search starts after this prefix without looking at it.
    let id =
        if name.starts_with("llvm.") { unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) } } else { 0 };
    assert!(id != 0, "no intrinsic is called {name}");
    id
}
