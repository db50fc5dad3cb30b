//! Safe construction of LLVM IR.
//!
//! Released LLVM has no assertions, and the input decides every type. So whatever could crash LLVM is checked here and
//! becomes an error; the verifier catches the rest. Handles borrow their [`Module`], which frees nothing until it is
//! borrowed mutably.

mod atomics;
mod builder;
mod global;
mod known_names;
mod lines;
mod link;
mod machine;
mod memory;
mod metadata;
mod types;
mod value;
mod version;

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};

use llvm_sys::analysis::*;
use llvm_sys::bit_writer::LLVMWriteBitcodeToMemoryBuffer;
use llvm_sys::core::*;
use llvm_sys::prelude::*;
pub use llvm_sys::{
    LLVMAtomicOrdering as Ordering, LLVMAtomicRMWBinOp as AtomicOperation, LLVMCallConv as Convention,
    LLVMIntPredicate as IntPredicate, LLVMLinkage as Linkage, LLVMOpcode as Opcode,
    LLVMRealPredicate as FloatPredicate,
};

pub use atomics::Synchronization;
pub use builder::{Block, Builder, FastMath};
pub use global::{Attribute, Function, Slot, Variable};
pub use lines::{LineScope, LineTables};
pub use machine::Machine;
pub use memory::{Access, Lifetime};
pub use metadata::{Metadata, Node};
pub use types::Type;
pub use value::Value;
pub use version::{LLVM_VERSION, amdgpu, architecture};

const UNNAMED: *const c_char = c"".as_ptr();

/// The text up to its first NUL.
fn c_string(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}

/// # Safety
/// `message` is null, or a string from LLVM that the caller owns.
unsafe fn take_message(message: *mut c_char) -> Option<String> {
    (!message.is_null()).then(|| unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeMessage(message);
        text
    })
}

/// A module, with a context of its own.
pub struct Module {
    context: LLVMContextRef,
    raw: LLVMModuleRef,
    is_nvptx: bool,
    /// The number in the name of an NVPTX CPU, if one was given.
    sm_version: Option<u32>,
    /// Unused instructions and functions, which `tidy` frees in this order.
    discarded: RefCell<Vec<LLVMValueRef>>,
}

pub struct Invalid {
    pub function: Option<String>,
    pub cause: String,
}

impl Drop for Module {
    fn drop(&mut self) {
        unsafe {
            LLVMDisposeModule(self.raw);
            LLVMContextDispose(self.context);
        }
    }
}

impl Module {
    pub fn new(machine: &Machine) -> Self {
        unsafe {
            let context = LLVMContextCreate();
            let raw = LLVMModuleCreateWithNameInContext(UNNAMED, context);
            LLVMSetTarget(raw, c_string(&machine.triple).as_ptr());
            LLVMSetDataLayout(raw, c_string(&machine.layout).as_ptr());
            let is_nvptx = architecture(&machine.triple).starts_with("nvptx");
            Self { context, raw, is_nvptx, sm_version: machine.sm_version(), discarded: RefCell::default() }
        }
    }

    /// Marks an instruction or function for `tidy`. It is freed only if nothing uses it by then.
    pub fn discard(&self, value: Value<'_>) {
        self.discarded.borrow_mut().push(value.raw());
    }

    pub fn tidy(&mut self) {
        let mut seen = rustc_hash::FxHashSet::default();
        let (mut instructions, mut functions) = (Vec::new(), Vec::new());
        unsafe {
            for value in self.discarded.take().into_iter().filter(|&value| seen.insert(value)) {
                if !LLVMIsAInstruction(value).is_null() && LLVMGetFirstUse(value).is_null() {
                    instructions.push(value);
                } else if !LLVMIsAFunction(value).is_null() && LLVMGetFirstUse(value).is_null() {
                    functions.push(value);
                }
            }
            instructions.into_iter().for_each(|instruction| LLVMInstructionEraseFromParent(instruction));
            functions.into_iter().for_each(|function| LLVMDeleteFunction(function));
        }
    }

    pub fn verify(&self) -> Result<(), Invalid> {
        let (quietly, mut message) = (LLVMVerifierFailureAction::LLVMReturnStatusAction, std::ptr::null_mut());
        let broken = unsafe { LLVMVerifyModule(self.raw, quietly, &mut message) } != 0;
        let report = unsafe { take_message(message) }.unwrap_or_default();
        if !broken {
            return Ok(());
        }
        let mut bodies = self.functions().filter(|function| function.is_defined());
        let culprit = bodies.find(|function| unsafe { LLVMVerifyFunction(function.raw(), quietly) } != 0);
        let cause = report.lines().take(2).map(str::trim).collect::<Vec<_>>().join(" ").chars().take(300).collect();
        Err(Invalid { function: culprit.map(|function| function.name()), cause })
    }

    pub fn set_cpu(&mut self, machine: &Machine) {
        let Some(cpu) = &machine.cpu else { return };
        for function in self.functions().filter(|function| function.is_defined()) {
            function.add(Slot::Function, &Attribute::Text("target-cpu", cpu.clone()));
        }
    }

    pub fn unresolved(&self) -> Vec<String> {
        let needed = link::symbols(self.raw).filter(|symbol| !symbol.is_defined() && symbol.is_used());
        needed.map(Value::name).filter(|name| !name.starts_with("llvm.")).collect()
    }

    pub fn bitcode(&self) -> Vec<u8> {
        unsafe {
            let buffer = LLVMWriteBitcodeToMemoryBuffer(self.raw);
            let bytes =
                std::slice::from_raw_parts(LLVMGetBufferStart(buffer).cast(), LLVMGetBufferSize(buffer)).to_vec();
            LLVMDisposeMemoryBuffer(buffer);
            bytes
        }
    }

    pub fn text(&self) -> String {
        unsafe { take_message(LLVMPrintModuleToString(self.raw)) }.unwrap_or_default()
    }
}
