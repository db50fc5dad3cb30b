//! The owner of all that is built.

use std::cell::RefCell;

use llvm_sys::bit_writer::LLVMWriteBitcodeToMemoryBuffer;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::machine::Machine;
use super::strings::{UNNAMED, c_string, take_message};
use super::version::architecture;

/// A module, with a context of its own.
pub struct Module {
    pub(super) context: LLVMContextRef,
    pub(super) raw: LLVMModuleRef,
    pub(super) is_nvptx: bool,
    /// The number in the name of an NVPTX CPU, if one was given.
    pub(super) sm_version: Option<u32>,
    /// Unused instructions and functions, which `tidy` frees in this order.
    pub(super) discarded: RefCell<Vec<LLVMValueRef>>,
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
