//! Checks `layout.rs` against the host, whose vendor may have patched LLVM.
//!
//! A small function is made through the host's C API, and each thing that `ir` reads straight from memory is compared
//! with what that API says. No pointer that was read is followed until it has been compared.

use std::mem::offset_of;
use std::ptr::null_mut;

use super::handles::{Argument, Block, Inst, Type, Value};
use super::layout::{self, ArgumentLayout, InstructionLayout, Opcode, ValueKind, type_kind};
use crate::domain::int::Predicate;
use crate::sys::*;

/// The error names what lies elsewhere in the host.
type Outcome = Result<(), &'static str>;

fn expect(agrees: bool, subject: &'static str) -> Outcome {
    if agrees { Ok(()) } else { Err(subject) }
}

/// ```text
/// define void @f(i32 %number, ptr addrspace(3) %pointer) {
/// entry:
///   %sum = add nuw i32 %number, 7
///   %quotient = sdiv exact i32 %sum, %number
///   %field = getelementptr inbounds i32, ptr addrspace(3) %pointer, i32 %sum
///   %test = icmp sle i32 %quotient, %sum
///   br i1 %test, label %exit, label %entry
/// exit:
///   %phi = phi i32 [ %quotient, %entry ]
/// }
/// ```
struct Sample {
    function: LLVMValueRef,
    blocks: [LLVMBasicBlockRef; 2],
    instructions: [LLVMValueRef; 6],
    /// A `ptrtoint` of the function.
    expression: LLVMValueRef,
}

const OPCODES: [Opcode; 6] = [Opcode::Add, Opcode::SDiv, Opcode::GetElementPtr, Opcode::ICmp, Opcode::Br, Opcode::PHI];

impl Sample {
    unsafe fn build(context: LLVMContextRef, module: LLVMModuleRef) -> Self {
        let unnamed = c"".as_ptr();
        unsafe {
            let int = LLVMInt32TypeInContext(context);
            let mut parameters = [int, LLVMPointerTypeInContext(context, 3)];
            let signature = LLVMFunctionType(LLVMVoidTypeInContext(context), parameters.as_mut_ptr(), 2, 0);
            let function = LLVMAddFunction(module, c"f".as_ptr(), signature);
            let [number, pointer] = [0, 1].map(|position| LLVMGetParam(function, position));
            let [mut entry, exit] = [(); 2].map(|()| LLVMAppendBasicBlockInContext(context, function, unnamed));

            let at = LLVMCreateBuilderInContext(context);
            LLVMPositionBuilderAtEnd(at, entry);
            let mut sum = LLVMBuildNUWAdd(at, number, LLVMConstInt(int, 7, 0), unnamed);
            let mut quotient = LLVMBuildExactSDiv(at, sum, number, unnamed);
            let field = LLVMBuildInBoundsGEP2(at, int, pointer, &mut sum, 1, unnamed);
            let test = LLVMBuildICmp(at, LLVMIntPredicate::LLVMIntSLE, quotient, sum, unnamed);
            let branch = LLVMBuildCondBr(at, test, exit, entry);
            LLVMPositionBuilderAtEnd(at, exit);
            let phi = LLVMBuildPhi(at, int, unnamed);
            LLVMAddIncoming(phi, &mut quotient, &mut entry, 1);
            LLVMDisposeBuilder(at);

            let instructions = [sum, quotient, field, test, branch, phi];
            Self { function, blocks: [entry, exit], instructions, expression: LLVMConstPtrToInt(function, int) }
        }
    }

    unsafe fn check_types(&self, context: LLVMContextRef) -> Outcome {
        unsafe {
            let (int, signature) = (LLVMInt32TypeInContext(context), LLVMGlobalGetValueType(self.function));
            let pointer = LLVMPointerTypeInContext(context, 3);
            let kinds = [
                (LLVMHalfTypeInContext(context), type_kind::HALF),
                (LLVMPPCFP128TypeInContext(context), type_kind::LAST_FLOAT),
                (LLVMMetadataTypeInContext(context), type_kind::METADATA),
                (int, type_kind::INTEGER),
                (signature, type_kind::FUNCTION),
                (pointer, type_kind::POINTER),
                (LLVMStructTypeInContext(context, null_mut(), 0, 0), type_kind::STRUCT),
                (LLVMVectorType(int, 2), type_kind::FIXED_VECTOR),
                (LLVMScalableVectorType(int, 2), type_kind::SCALABLE_VECTOR),
            ];
            expect(kinds.into_iter().all(|(ty, kind)| Type::from_raw(ty).kind() == kind), "a type's kind")?;
            let [int, pointer, signature] = [int, pointer, signature].map(|ty| Type::from_raw(ty));
            expect(int.context() == context, "a type's context")?;
            expect(int.int_width() == Some(32) && pointer.address_space() == Some(3), "a type's width or space")?;
            // A function type holds its parts just behind itself.
            let header = signature.header();
            let is_near = header.contained.addr().wrapping_sub(signature.raw().addr()) < 256;
            expect(header.contained_count == 3 && is_near, "a type's parts")?;
            expect(signature.contained().skip(1).eq([int, pointer]), "a type's parts")
        }
    }

    unsafe fn check_kinds(&self) -> Outcome {
        unsafe {
            let int = LLVMTypeOf(self.expression);
            let seven = LLVMConstInt(int, 7, 0);
            let kinds = [
                (LLVMGetUndef(int), ValueKind::UndefValue),
                (LLVMGetPoison(int), ValueKind::PoisonValue),
                (seven, ValueKind::ConstantInt),
                (self.expression, ValueKind::ConstantExpr),
                (self.function, ValueKind::Function),
                (LLVMGetParam(self.function, 0), ValueKind::Argument),
                (LLVMBasicBlockAsValue(self.blocks[0]), ValueKind::BasicBlock),
            ];
            for (raw, kind) in kinds {
                expect(Value::from_raw(raw).kind() == kind, "a value's kind")?;
                expect(Value::from_raw(raw).ty().raw() == LLVMTypeOf(raw), "a value's type")?;
            }
            let opcodes = self.instructions.map(|raw| Value::from_raw(raw).operator());
            expect(opcodes == OPCODES.map(Some), "an instruction's opcode")?;
            expect(Value::from_raw(self.expression).operator() == Some(Opcode::PtrToInt), "an expression's opcode")?;
            expect(Value::from_raw(seven).as_unsigned() == Some(7), "an integer's value")
        }
    }

    unsafe fn check_uses(&self) -> Outcome {
        for raw in self.instructions.into_iter().chain([self.expression]) {
            unsafe {
                let user = Value::from_raw(raw);
                expect(user.operand_count() == LLVMGetNumOperands(raw) as usize, "the number of operands")?;
                let is_hung_off = user.header().operand_bits & layout::HAS_HUNG_OFF_OPERANDS != 0;
                expect(is_hung_off == (user.operator() == Some(Opcode::PHI)), "the list of operands")?;
                for position in 0..user.operand_count() {
                    let (ours, theirs) =
                        (user.operand_list().wrapping_add(position), LLVMGetOperandUse(raw, position as u32));
                    expect(ours == theirs.cast(), "the list of operands")?;
                    expect((*ours).value == LLVMGetUsedValue(theirs) && (*ours).user == raw, "a use")?;
                    expect((*ours).next == LLVMGetNextUse(theirs).cast(), "the list of uses")?;
                }
                expect(user.header().first_use == LLVMGetFirstUse(raw).cast(), "the list of uses")?;
                expect(!user.is_used_by_metadata(), "a value's use by metadata")?;
                LLVMValueAsMetadata(raw);
                expect(user.is_used_by_metadata(), "a value's use by metadata")?;
            }
        }
        Ok(())
    }

    unsafe fn check_parents(&self) -> Outcome {
        let node_of =
            |inst: LLVMValueRef| inst.wrapping_byte_add(offset_of!(InstructionLayout, node)).cast_const().cast();
        unsafe {
            let argument = &*Argument(Value::from_raw(LLVMGetParam(self.function, 1))).raw().cast::<ArgumentLayout>();
            expect(argument.function == self.function && argument.position == 1, "an argument's place")?;
            for (raw, number) in self.blocks.into_iter().zip(0..) {
                let block = Block(Value::from_raw(LLVMBasicBlockAsValue(raw)));
                let fields = block.layout();
                expect((*fields).function == self.function && block.raw() == raw.cast(), "a block's function")?;
                expect(!layout::BLOCKS_HAVE_NUMBERS || (*fields).number == number, "a block's number")?;
                let ends = [(*fields).instructions.next, (*fields).instructions.previous];
                let theirs = [LLVMGetFirstInstruction(raw), LLVMGetLastInstruction(raw)];
                expect(ends == theirs.map(node_of), "a block's instructions")?;
            }
            for pair in self.instructions[..5].windows(2) {
                let [this, next] = [pair[0], pair[1]].map(|raw| Inst(Value::from_raw(raw)).layout());
                expect((*this).node.block == self.blocks[0].cast(), "an instruction's block")?;
                expect((*this).node.next == node_of(pair[1]), "a block's instructions")?;
                // `Numbering` writes this field.
                let is_in_order = ferrule_comes_before(pair[0], pair[1]) && (*this).order < (*next).order;
                expect(is_in_order, "an instruction's order")?;
            }
        }
        Ok(())
    }

    unsafe fn check_views(&self) -> Outcome {
        let [sum, quotient, field, test, branch, _] =
            self.instructions.map(|raw| Inst(unsafe { Value::from_raw(raw) }));
        let flags = [sum, quotient, field].map(|inst| inst.optional_flags());
        let inbounds = layout::GEP_INBOUNDS | layout::GEP_NO_SIGNED_WRAP;
        expect(flags == [layout::NO_UNSIGNED_WRAP, layout::STRICT, inbounds], "an instruction's flags")?;
        let predicate = test.header().subclass_data & layout::PREDICATE;
        let is_predicate = predicate == LLVMIntPredicate::LLVMIntSLE as u16;
        expect(
            is_predicate && test.as_compare().is_some_and(|test| test.predicate() == Predicate::Sle),
            "a predicate",
        )?;
        let edges = branch.as_branch().map(|branch| [branch.if_true().raw(), branch.if_false().raw()]);
        let theirs = [0, 1].map(|successor| unsafe { LLVMGetSuccessor(branch.raw(), successor).cast() });
        expect(edges == Some(theirs), "a branch's edges")
    }

    unsafe fn check(&self, context: LLVMContextRef) -> Outcome {
        unsafe {
            self.check_types(context)?;
            self.check_kinds()?;
            self.check_uses()?;
            self.check_parents()?;
            self.check_views()
        }
    }
}

/// # Safety
/// The host is of the version that Ferrule was built for, so that it has the functions that this calls.
pub unsafe fn check_host_layout() -> Outcome {
    unsafe {
        let context = LLVMContextCreate();
        let module = LLVMModuleCreateWithNameInContext(c"".as_ptr(), context);
        let outcome = Sample::build(context, module).check(context);
        // It takes its module with it.
        LLVMContextDispose(context);
        outcome
    }
}
