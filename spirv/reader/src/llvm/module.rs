//! The owner of all that is built.

use std::cell::RefCell;
use std::ffi::{c_char, c_void};
use std::sync::atomic::AtomicPtr;

use llvm_sys::bit_writer::LLVMWriteBitcodeToMemoryBuffer;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::machine::Machine;
use super::strings::{UNNAMED, c_string, take_message};
use super::version::architecture;

unsafe extern "C" {
    fn ferrule_copy_module(module: LLVMModuleRef, context: LLVMContextRef, error: *mut *mut c_char) -> LLVMModuleRef;
}

/// A context that a caller of the C library owns.
#[derive(Clone, Copy)]
pub struct Context(LLVMContextRef);

impl Context {
    /// # Safety
    /// `raw` is an `LLVMContextRef`. It outlives each module that is made in it, and no other thread uses it meanwhile.
    pub unsafe fn borrow(raw: *mut c_void) -> Self {
        Self(raw.cast())
    }
}

pub struct Module {
    pub(super) context: LLVMContextRef,
    pub(super) owns_context: bool,
    pub(super) raw: LLVMModuleRef,
    pub(super) is_nvptx: bool,
    /// The number in the name of an NVPTX CPU, if one was given.
    pub(super) sm_version: Option<u32>,
    /// Unused instructions and functions, which `tidy` frees in this order.
    pub(super) discarded: RefCell<Vec<LLVMValueRef>>,
    /// Each placeholder, with the function that `tidy` puts in its place.
    pub(super) replacements: RefCell<Vec<(LLVMValueRef, LLVMValueRef)>>,
    /// How many types and scopes of debug information it has, at most.
    pub descriptions: usize,
}

impl Drop for Module {
    fn drop(&mut self) {
        unsafe {
            LLVMDisposeModule(self.raw);
            if self.owns_context {
                LLVMContextDispose(self.context);
            }
        }
    }
}

impl Module {
    /// Without a context, it has one of its own.
    pub fn new(machine: &Machine, borrowed: Option<Context>) -> Self {
        unsafe {
            let context = borrowed.map_or_else(|| LLVMContextCreate(), |context| context.0);
            let raw = LLVMModuleCreateWithNameInContext(UNNAMED, context);
            LLVMSetTarget(raw, c_string(&machine.triple).as_ptr());
            LLVMSetDataLayout(raw, c_string(&machine.layout).as_ptr());
            Self {
                context,
                owns_context: borrowed.is_none(),
                raw,
                is_nvptx: architecture(&machine.triple).starts_with("nvptx"),
                sm_version: machine.sm_version(),
                discarded: RefCell::default(),
                replacements: RefCell::default(),
                descriptions: 0,
            }
        }
    }

    /// Hands the `LLVMModuleRef` to the owner of the context.
    pub fn release(mut self) -> *mut c_void {
        assert!(!self.owns_context);
        std::mem::replace(&mut self.raw, std::ptr::null_mut()).cast()
    }

    /// Gives the owner of another context an `LLVMModuleRef` in that.
    pub fn copy_into(&self, context: Context) -> Result<*mut c_void, String> {
        // Reading bitcode runs the verifier. Only as an atomic can a pointer cross to its thread.
        let context = AtomicPtr::new(context.0);
        let copy = self.with_room_to_recurse(|this| unsafe {
            let mut error = std::ptr::null_mut();
            let copy = ferrule_copy_module(this.raw, context.into_inner(), &mut error);
            take_message(error).map_or(Ok(AtomicPtr::new(copy)), Err)
        });
        copy.map(|copy| copy.into_inner().cast())
    }

    /// LLVM's verifier and printer recurse from each struct to those that it points to, however long the chain is.
    pub(super) fn with_room_to_recurse<T: Send>(&self, walk: impl FnOnce(&Self) -> T + Send) -> T {
        const FEW: usize = 256;
        const BYTES_FOR_EACH: usize = 2048;
        struct Lent<'m>(&'m Module);
        // This thread waits while the other has it.
        unsafe impl Send for Lent<'_> {}

        if self.descriptions <= FEW {
            return walk(self);
        }
        let (lent, thread) =
            (Lent(self), std::thread::Builder::new().stack_size((8 << 20) + BYTES_FOR_EACH * self.descriptions));
        std::thread::scope(|scope| {
            let walking = thread.spawn_scoped(scope, move || walk({ lent }.0)).expect("there is room for a stack");
            walking.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    pub fn tidy(&mut self) {
        let mut seen = rustc_hash::FxHashSet::default();
        let (mut instructions, mut functions) = (Vec::new(), Vec::new());
        unsafe {
            for (placeholder, function) in self.replacements.take() {
                LLVMReplaceAllUsesWith(placeholder, function);
                LLVMDeleteGlobal(placeholder);
            }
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
        self.with_room_to_recurse(|this| unsafe { take_message(LLVMPrintModuleToString(this.raw)) }).unwrap_or_default()
    }
}
