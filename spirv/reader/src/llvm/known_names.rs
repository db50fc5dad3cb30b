//! Keeps LLVM from taking a symbol for the function of C's library, or of the code generator, that has its name.

use std::ffi::c_char;

use llvm_sys::core::*;

use super::enums::{Linkage, Opcode};
use super::global::{Attribute, Function, Slot, walk};
use super::link::architecture;
use super::module::Module;
use super::strings::take_message;
use super::value::Value;
use crate::error::Result;

unsafe extern "C" {
    fn ferrule_library_names() -> *mut c_char;
    fn ferrule_runtime_names(triple: *const c_char) -> *mut c_char;
}

/// The GPUs' back ends look for these by name, and list them nowhere.
const GPU_RUNTIME: [(&str, &str); 2] = [("amdgcn", "__printf_alloc"), ("nvptx", "__nvvm_reflect,__nvvm_reflect_ocl")];

/// Whether code with no floats in it can come to call this function of the runtime.
fn is_always_needed(name: &str) -> bool {
    name.starts_with('_') || matches!(name, "memcpy" | "memmove" | "memset" | "bzero")
}

impl Function<'_> {
    fn has_float_remainder(self) -> bool {
        let mut block = unsafe { LLVMGetFirstBasicBlock(self.raw()) };
        while !block.is_null() {
            let mut instructions = walk(unsafe { LLVMGetFirstInstruction(block) }, LLVMGetNextInstruction);
            if instructions.any(|instruction| instruction.has_opcode_among(&[Opcode::LLVMFRem])) {
                return true;
            }
            block = unsafe { LLVMGetNextBasicBlock(block) };
        }
        false
    }

    fn takes_floats(self) -> bool {
        walk(unsafe { LLVMGetFirstParam(self.raw()) }, LLVMGetNextParam).any(|parameter| parameter.ty().is_float())
    }
}

impl Module {
    /// Of names between commas, those that a symbol has.
    fn symbols_among<'m>(&'m self, names: &str) -> Vec<Value<'m>> {
        names.split_terminator(',').filter_map(|name| self.symbol(name)).collect()
    }

    pub(super) fn symbols_named_like_c_library(&self) -> Vec<Value<'_>> {
        self.symbols_among(&unsafe { take_message(ferrule_library_names()) }.unwrap_or_default())
    }

    /// Tells the optimizer neither to fold calls of such a function nor to make new ones. What only a linked library
    /// declares, and so is not among `imports`, really is C's.
    pub fn disown_c_library(&mut self, imports: &[String]) {
        for function in self.symbols_named_like_c_library().into_iter().filter_map(Value::as_function) {
            let name = function.name();
            // AMDGPU's back end provides OpenCL's `printf`.
            let is_provided = architecture(self.raw) == "amdgcn" && function.signature().is_variadic();
            if !function.is_defined() && (is_provided || !imports.contains(&name)) {
                continue;
            }
            function.add(Slot::Function, &Attribute::Flag("nobuiltin"));
            let unavailable = Attribute::Key(format!("no-builtin-{name}"));
            for caller in self.functions().filter(|caller| caller.is_defined()) {
                caller.add(Slot::Function, &unavailable);
            }
        }
    }

    /// No attribute stops the code generator's calls. A private symbol is out of their way, but no export can be.
    pub fn keep_clear_of_runtime(&mut self) -> Result<()> {
        let architecture = architecture(self.raw);
        let names = match GPU_RUNTIME.iter().find(|(gpu, _)| architecture.starts_with(gpu)) {
            Some(&(_, names)) => names.to_owned(),
            None if architecture.starts_with("spir") => return Ok(()),
            None => unsafe { take_message(ferrule_runtime_names(LLVMGetTarget(self.raw))) }.unwrap_or_default(),
        };
        for symbol in self.symbols_among(&names).into_iter().filter(|symbol| symbol.is_defined()) {
            let name = symbol.name();
            // LLVM lists these too, but only the optimizer makes calls of them.
            if matches!(name.as_str(), "malloc" | "calloc" | "free") {
                continue;
            }
            if symbol.is_internal() {
                symbol.set_linkage(Linkage::LLVMPrivateLinkage);
            } else if is_always_needed(&name) || self.may_call_maths() {
                bail!(
                    "the module cannot export {name}: the target's code may call the runtime's function of that name"
                );
            }
        }
        Ok(())
    }

    /// An intrinsic, or a builtin that is linked later, may turn into any function of C's maths library.
    fn may_call_maths(&self) -> bool {
        self.functions().any(|function| match function.is_defined() {
            true => function.has_float_remainder(),
            false => function.takes_floats(),
        })
    }
}
