//! The intrinsics and library functions that are known, by name, to keep no address and to make none.

use crate::ir::{Call, Function, Intrinsic};

/// These format their arguments for the host, or end the launch.
const REPORTS: [&str; 6] =
    ["vprintf", "__assertfail", "__assert_fail", "__ockl_printf_", "__ockl_fprintf_", "__ockl_hostcall_"];

/// libdevice, and ROCm's libraries for mathematics and for kernels. The names are reserved to them.
const LIBRARIES: [&str; 4] = ["__nv_", "__nvvm_reflect", "__ocml_", "__ockl_"];

/// Of LLVM's own intrinsics with effects, those that are not told apart by [`Intrinsic`].
const PLAIN_EFFECTS: [&str; 13] = [
    "debugtrap",
    "experimental.constrained.",
    "invariant.",
    "launder.invariant.",
    "masked.",
    "pseudoprobe",
    "readcyclecounter",
    "readsteadycounter",
    "sideeffect",
    "stackrestore",
    "stacksave",
    "trap",
    "ubsantrap",
];

/// Of the targets' intrinsics, those that call a function.
const CALLING: [&str; 2] = ["amdgcn.call.", "amdgcn.cs.chain"];

/// A name that ends in `_` stands for a family.
pub fn is_report(function: Function<'_>) -> bool {
    let name = function.name();
    REPORTS.iter().any(|&known| name == known || (known.ends_with('_') && name.starts_with(known)))
}

/// For a function without a body. Those of the libraries that give a pointer include the casts between spaces.
pub fn is_routine(function: Function<'_>) -> bool {
    let name = function.name();
    let gives_pointer = function.result_type().address_space().is_some();
    name == "malloc" || name == "free" || (!gives_pointer && LIBRARIES.iter().any(|&start| name.starts_with(start)))
}

pub fn is_plain_intrinsic(call: Call<'_>) -> bool {
    match call.intrinsic() {
        Intrinsic::Deoptimize | Intrinsic::LocalEscape => false,
        Intrinsic::Other if call.touches_memory() => call.callee().is_some_and(|callee| {
            let name = callee.name();
            let name = name.strip_prefix("llvm.").unwrap_or_default();
            let is_among = |starts: &[&str]| starts.iter().any(|&start| name.starts_with(start));
            is_among(&PLAIN_EFFECTS) || (is_among(&["nvvm.", "amdgcn."]) && !is_among(&CALLING))
        }),
        _ => true,
    }
}
