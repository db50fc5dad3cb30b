//! A module with one of most things, and an editor for it, as a pass would be given them.

use std::any::Any;
use std::cell::Cell;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::null_mut;

use crate::ir::*;
use crate::sys::*;

/// `$MASKED` is the arguments of a masked load, which differ between versions.
const SAMPLE: &str = r#"
target triple = "amdgcn-amd-amdhsa"
%opaque = type opaque
@table = internal addrspace(3) global [4 x i32] zeroinitializer
@outside = external global %opaque
declare i32 @declared(i32, ...)
declare i32 @personality(...)

define i32 @main(i32 %number, ptr %pointer, <2 x ptr> %pointers, { ptr, i128 } %pair, <4 x i1> %mask, double %real)
    personality ptr @personality {
entry:
  %slot = alloca i32, addrspace(5)
  %field = getelementptr inbounds { i32, i32 }, ptr %pointer, i32 %number, i32 1
  %offset = getelementptr nuw i8, ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(3) @table to ptr), i64 4), i32 %number
  %narrow = addrspacecast ptr %field to ptr addrspace(3)
  %wide = extractvalue { ptr, i128 } %pair, 1
  %load = load i32, ptr %field, align 2, !range !0
  %lanes = call <4 x i32> @llvm.masked.load.v4i32.p0($MASKED, <4 x i1> %mask, <4 x i32> zeroinitializer)
  %masked = call ptr @llvm.ptrmask.p0.i64(ptr %pointer, i64 -16)
  %shared = call i1 @llvm.amdgcn.is.shared(ptr %pointer)
  %count = call i32 @llvm.ctlz.i32(i32 %number, i1 true)
  %assembly = call ptr asm "", "=v,0"(ptr %pointer)
  %atomic = atomicrmw xchg ptr %pointer, i32 %number monotonic
  %sum = add nuw nsw i32 %number, 7
  %either = or disjoint i32 %sum, %load
  %low = and i32 %number, 3
  %shift = ashr exact i32 %either, 1
  %long = zext nneg i32 %shift to i64
  %choice = select i1 %shared, ptr %pointer, ptr %offset
  %fast = fadd fast double %real, %real
  %slow = fadd double %real, %real
  %dead_load = load <2 x ptr>, ptr %pointer
  %dead_call = call ptr @llvm.ptrmask.p0.i64(ptr %pointer, i64 -4)
  %dead_field = getelementptr i8, ptr %pointer, i32 %number
  %dead_mask = and i32 %number, 1
  %dead_test = icmp slt i32 %number, 0
  store i32 %sum, ptr %pointer
  call void @llvm.assume(i1 %shared) [ "align"(ptr %pointer, i64 8) ]
  switch i32 %number, label %loop [ i32 1, label %call
                                    i32 2, label %exit ]
loop:
  %phi = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %phi, 1
  %test = icmp sle i32 %next, 99
  br i1 %test, label %loop, label %exit
call:
  %invoke = invoke i32 (i32, ...) @declared(i32 %sum, ptr %offset) [ "tag"(i32 %number) ] to label %exit unwind label %pad
pad:
  %landing = landingpad { ptr, i32 } cleanup
  unreachable
exit:
  ret i32 %number
}

define internal i32 @other(i32 %other_number, ptr %other_pointer) {
other_entry:
  %other_load = load i32, ptr %other_pointer
  %other_field = getelementptr i8, ptr %other_pointer, i32 %other_load
  %other_test = icmp eq i32 %other_load, 0
  %other_call = call i32 %other_pointer(i32 %other_number, ptr %other_pointer)
  call void @small()
  ret i32 %other_load
}

define internal void @small() {
  ret void
}

declare <4 x i32> @llvm.masked.load.v4i32.p0($MASKED_TYPES, <4 x i1>, <4 x i32>)
!0 = !{i32 1, i32 9}
"#;

pub struct Scene<'ir> {
    pub module: Module<'ir>,
    /// Every symbol, argument, block, instruction and operand. Those called `dead_` have been erased.
    pub values: Vec<Value<'ir>>,
}

impl<'ir> Scene<'ir> {
    fn new(module: Module<'ir>, editor: &mut Editor<'ir>) -> Self {
        let mut values: Vec<_> = module.globals().map(|global| *global).collect();
        for function in module.functions().filter(|function| !function.name().starts_with("llvm.")) {
            values.push(*function);
            values.extend(function.arguments().map(|argument| *argument));
            values.extend(function.blocks().map(|block| *block));
            values.extend(function.instructions().map(|inst| *inst));
        }
        for operand in values.iter().flat_map(|value| value.operands()).collect::<Vec<_>>() {
            if !values.contains(&operand) {
                values.push(operand);
            }
        }
        for dead in values.iter().filter(|value| value.name().starts_with("dead_")) {
            editor.erase(dead.as_inst().unwrap());
        }
        Self { module, values }
    }

    pub fn value(&self, name: &str) -> Value<'ir> {
        *self.values.iter().find(|value| value.name() == name).unwrap()
    }

    pub fn inst(&self, name: &str) -> Inst<'ir> {
        self.value(name).as_inst().unwrap()
    }

    pub fn call(&self, name: &str) -> Call<'ir> {
        self.inst(name).as_call().unwrap()
    }

    pub fn block(&self, name: &str) -> Block<'ir> {
        self.value(name).as_block().unwrap()
    }

    pub fn function(&self, name: &str) -> Function<'ir> {
        self.value(name).as_function().unwrap()
    }
}

type Panic = Box<dyn Any + Send>;

pub fn message_of(panic: &Panic) -> &str {
    panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied()).unwrap()
}

/// A test, as the one pass of a pipeline.
struct Run<'a> {
    body: &'a mut dyn for<'ir> FnMut(&Scene<'ir>, &mut Editor<'ir>),
    outcome: Result<(), Panic>,
}

thread_local! {
    static RUN: Cell<*mut FerrulePass> = const { Cell::new(null_mut()) };
    /// A machine may serve only one thread.
    static MACHINE: LLVMTargetMachineRef = unsafe { amdgpu_machine() };
}

unsafe fn amdgpu_machine() -> LLVMTargetMachineRef {
    static REGISTERED: std::sync::Once = std::sync::Once::new();
    let (triple, mut target) = (c"amdgcn-amd-amdhsa".as_ptr(), null_mut());
    unsafe {
        REGISTERED.call_once(|| {
            LLVMInitializeAMDGPUTargetInfo();
            LLVMInitializeAMDGPUTarget();
            LLVMInitializeAMDGPUTargetMC();
        });
        assert_eq!(LLVMGetTargetFromTriple(triple, &mut target, &mut null_mut()), 0);
        LLVMCreateTargetMachineWithOptions(target, triple, LLVMCreateTargetMachineOptions())
    }
}

unsafe extern "C" fn run(pass: *const FerrulePass, module: LLVMModuleRef, analyses: *mut FerruleAnalyses) -> Change {
    unsafe {
        let run = &mut *pass.cast::<Run<'_>>().cast_mut();
        let host = Host { machine: Machine::from_raw(MACHINE.with(|machine| machine.cast())), phase: None };
        let mut editor = Editor::new(c"test", analyses, host);
        run.outcome = catch_unwind(AssertUnwindSafe(|| {
            (run.body)(&Scene::new(Module::from_raw(module), &mut editor), &mut editor);
            editor.finish();
        }));
    }
    Change::ControlFlow
}

static CALLBACKS: FerruleCallbacks = {
    extern "C" fn row_name(_: usize) -> *const c_char {
        std::ptr::null()
    }
    extern "C" fn parse(_: FerruleText, over_module: bool, _: *const FerruleTargetMachine) -> *mut FerrulePass {
        if over_module { RUN.get() } else { null_mut() }
    }
    extern "C" fn keep(_: *mut FerrulePass) {}
    extern "C" fn is_required(_: *const FerrulePass) -> bool {
        false
    }
    extern "C" fn name(_: *const FerrulePass) -> *const c_char {
        c"test".as_ptr()
    }
    FerruleCallbacks {
        row_name: Some(row_name),
        parse: Some(parse),
        drop: Some(keep),
        name: Some(name),
        spelling: None,
        is_required: Some(is_required),
        run_on_function: None,
        run_on_module: Some(run),
        prepare_pipeline: None,
        extend_pipeline: None,
    }
};

/// Runs `body` on a new scene and finishes the run. A panic in either is the error.
pub fn try_on_scene(mut body: impl for<'ir> FnMut(&Scene<'ir>, &mut Editor<'ir>)) -> Result<(), Panic> {
    let (types, arguments) = if super::super::layout::MASKED_ALIGNMENT_IS_OPERAND {
        ("ptr, i32", "ptr %pointer, i32 8")
    } else {
        ("ptr", "ptr align 8 %pointer")
    };
    let text = SAMPLE.replace("$MASKED_TYPES", types).replace("$MASKED", arguments);
    let mut run = Run { body: &mut body, outcome: Err(Box::new("the pass did not run")) };
    RUN.set((&raw mut run).cast());
    unsafe {
        let (context, machine) = (LLVMContextCreate(), MACHINE.with(|machine| *machine));
        let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(text.as_ptr().cast(), text.len(), c"".as_ptr());
        let (mut module, mut error) = (null_mut(), null_mut());
        let has_failed = LLVMParseIRInContext(context, buffer, &mut module, &mut error) != 0;
        assert!(!has_failed, "{:?}", std::ffi::CStr::from_ptr(error));
        let layout = LLVMCreateTargetDataLayout(machine);
        LLVMSetModuleDataLayout(module, layout);
        LLVMDisposeTargetData(layout);
        assert!(ferrule_run_pipeline(module, machine.cast(), &CALLBACKS, FerruleText::new("test")).is_null());
        // A run that did not finish has left its erased instructions in the context.
        if run.outcome.is_ok() {
            LLVMContextDispose(context);
        }
    }
    run.outcome
}

pub fn on_scene(body: impl for<'ir> FnMut(&Scene<'ir>, &mut Editor<'ir>)) {
    try_on_scene(body).unwrap_or_else(|panic| resume_unwind(panic));
}
