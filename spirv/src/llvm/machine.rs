//! A triple and a CPU that LLVM knows.

use std::ffi::c_char;

use llvm_sys::target_machine::{LLVMGetDefaultTargetTriple, LLVMNormalizeTargetTriple};

use super::{c_string, take_message};
use crate::error::Result;

unsafe extern "C" {
    fn ferrule_data_layout(triple: *const c_char) -> *mut c_char;
    fn ferrule_cpu_features(triple: *const c_char, cpu: *const c_char) -> *mut c_char;
}

pub struct Machine {
    pub(super) triple: String,
    pub(super) layout: String,
    pub(super) cpu: Option<String>,
    /// The widest vector that x86-64 passes in a register.
    pub x86_vector_bits: u32,
}

impl Machine {
    pub fn full_triple(given: &str) -> Result<String> {
        let triple = match given {
            "host" => unsafe { take_message(LLVMGetDefaultTargetTriple()) },
            _ => unsafe { take_message(LLVMNormalizeTargetTriple(c_string(given).as_ptr())) },
        };
        triple.ok_or_else(|| error!("'{given}' is not a triple"))
    }

    /// The triple must be of an architecture that LLVM has a data layout for.
    pub fn new(triple: String, cpu: Option<String>) -> Result<Self> {
        let name = c_string(&triple);
        let layout = unsafe { take_message(ferrule_data_layout(name.as_ptr())) }.unwrap_or_default();
        let features = match &cpu {
            Some(cpu) => unsafe { take_message(ferrule_cpu_features(name.as_ptr(), c_string(cpu).as_ptr())) }
                .ok_or_else(|| {
                    error!("'{cpu}' is not a CPU of {triple}; `llc -mtriple={triple} -mcpu=help` lists them")
                })?,
            None => String::new(),
        };
        let widest = [(",avx512f,", 512), (",avx,", 256)].into_iter().find(|(feature, _)| features.contains(feature));
        Ok(Self { triple, layout, cpu, x86_vector_bits: widest.map_or(128, |(_, bits)| bits) })
    }
}
