//! A triple and a CPU that LLVM knows.

use std::ffi::c_char;

use llvm_sys::target_machine::{LLVMGetDefaultTargetTriple, LLVMNormalizeTargetTriple};

use super::strings::{c_string, take_message};
use super::version::{LLVM_VERSION, architecture};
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

/// Before 22, only a code generator knows its layout. SPIR has none, and few builds have SPIR-V's.
fn data_layout(triple: &str) -> Result<String> {
    const SPIR: &str = "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1";
    let layout = unsafe { take_message(ferrule_data_layout(c_string(triple).as_ptr())) }.unwrap_or_default();
    match architecture(triple) {
        _ if !layout.is_empty() => Ok(layout),
        "spir" | "spirv32" => Ok(format!("e-p:32:32-{SPIR}")),
        "spir64" | "spirv64" => Ok(format!("e-{SPIR}")),
        _ => bail!("this build of LLVM {LLVM_VERSION} lacks the target {triple}"),
    }
}

impl Machine {
    pub fn full_triple(given: &str) -> Result<String> {
        let triple = match given {
            "host" => unsafe { take_message(LLVMGetDefaultTargetTriple()) },
            _ => unsafe { take_message(LLVMNormalizeTargetTriple(c_string(given).as_ptr())) },
        };
        triple.ok_or_else(|| error!("'{given}' is not a triple"))
    }

    pub fn new(triple: String, cpu: Option<String>) -> Result<Self> {
        let (name, layout) = (c_string(&triple), data_layout(&triple)?);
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

    /// 90 for `sm_90a`.
    pub(super) fn sm_version(&self) -> Option<u32> {
        self.cpu.as_ref()?.strip_prefix("sm_")?.trim_end_matches(char::is_alphabetic).parse().ok()
    }
}
