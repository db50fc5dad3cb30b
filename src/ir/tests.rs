//! What `ir` reads straight from memory must be what LLVM's C API reports.

use super::*;
use crate::sys::*;

const SAMPLE: &str = r#"
@table = addrspace(3) global [4 x i32] zeroinitializer
declare i32 @callee(i32, ...)
define i32 @f(i32 %a, <2 x ptr addrspace(5)> %v, { ptr, i128 } %s) {
entry:
  %g = getelementptr inbounds i8, ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(3) @table to ptr), i64 4), i32 %a
  %h = getelementptr nuw i8, ptr %g, i32 %a
  %w = extractvalue { ptr, i128 } %s, 1
  switch i32 %a, label %loop [ i32 1, label %exit
                               i32 2, label %exit ]
loop:
  %i = phi i32 [ %a, %entry ], [ %n, %loop ]
  %n = call i32 (i32, ...) @callee(i32 %i, ptr %h) [ "tag"(i32 %a) ]
  %c = icmp samesign sle i32 %n, %i
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %a
}"#;

fn with_sample(check: impl FnOnce(Function<'_>)) {
    unsafe {
        let context = LLVMContextCreate();
        let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(SAMPLE.as_ptr().cast(), SAMPLE.len(), c"".as_ptr());
        let (mut module, mut error) = (std::ptr::null_mut(), std::ptr::null_mut());
        assert_eq!(ir_reader::LLVMParseIRInContext2(context, buffer, &mut module, &mut error), 0);
        check(Module::from_raw(module).functions().find(|function| function.has_body()).unwrap());
        LLVMDisposeMemoryBuffer(buffer);
        LLVMContextDispose(context);
    }
}

fn assert_value_agrees(value: Value<'_>) {
    unsafe {
        let (raw, ty) = (value.raw(), value.ty());
        assert_eq!(ty.raw(), LLVMTypeOf(raw));
        assert_eq!(value.is_constant(), !LLVMIsAConstant(raw).is_null());
        assert_eq!(value.as_argument().is_some(), !LLVMIsAArgument(raw).is_null());
        if value.operator().is_some() {
            assert_eq!(value.operand_count(), LLVMGetNumOperands(raw) as usize);
            assert!(value.operands().zip(0..).all(|(operand, index)| operand.raw() == LLVMGetOperand(raw, index)));
        }
        if value.operator() == Some(Opcode::GetElementPtr) {
            assert_eq!(value.is_inbounds_gep(), LLVMIsInBounds(raw) != 0);
        }
        let mut next = LLVMGetFirstUse(raw);
        for site in value.uses() {
            assert_eq!(next, LLVMGetOperandUse(site.user.raw(), site.index as u32));
            next = LLVMGetNextUse(next);
        }
        assert!(next.is_null());
        if let Some(space) = ty.address_space() {
            assert_eq!(space, LLVMGetPointerAddressSpace(ty.scalar().raw()));
        }
        if let Some(width) = ty.int_width() {
            assert_eq!(width, LLVMGetIntTypeWidth(ty.raw()));
        }
    }
}

#[test]
fn direct_reads_agree_with_the_c_api() {
    with_sample(|function| unsafe {
        assert_eq!(function.instructions().count(), 9);
        for (argument, position) in function.arguments().zip(0..) {
            assert_eq!((argument.function(), argument.position()), (function, position));
            assert_value_agrees(*argument);
        }
        for inst in function.instructions() {
            assert_eq!(inst.function(), function);
            assert_eq!(inst.next().map_or(std::ptr::null_mut(), |next| next.raw()), LLVMGetNextInstruction(inst.raw()));
            assert_eq!(inst.is_terminator(), !LLVMIsATerminatorInst(inst.raw()).is_null());
            assert!(inst.opcode() != Opcode::ICmp || inst.old_predicate() == Predicate::Sle);
            assert_value_agrees(*inst);
            inst.operands().for_each(assert_value_agrees);
        }
    });
}

#[test]
fn numbers_survive_being_overwritten() {
    with_sample(|function| {
        let numbering = Numbering::new(function);
        function.instructions().skip(3).for_each(|inst| unsafe { (*inst.layout()).order = 0 });
        assert!(function.instructions().map(|inst| numbering.of(inst)).eq(0..9));
    });
}

#[test]
#[should_panic(expected = "no such operand")]
fn an_operand_index_is_checked() {
    with_sample(|function| _ = function.instructions().last().unwrap().operand(1));
}
