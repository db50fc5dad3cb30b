//! Runs LLVM's verifier, and finds the function at fault.

use llvm_sys::analysis::*;

use super::module::Module;
use super::strings::take_message;

pub struct Invalid {
    pub function: Option<String>,
    pub cause: String,
}

impl Module {
    pub fn verify(&self) -> Result<(), Invalid> {
        self.with_room_to_recurse(Self::verify_here)
    }

    fn verify_here(&self) -> Result<(), Invalid> {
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
}
