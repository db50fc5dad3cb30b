//! The intrinsics and library functions that are known, by name, to keep no address and to make none.

use crate::ir::{Call, Function, Intrinsic};

/// These format their arguments for the host, or end the launch.
const REPORTS: [&str; 6] =
    ["vprintf", "__assertfail", "__assert_fail", "__ockl_printf_", "__ockl_fprintf_", "__ockl_hostcall_"];

/// libdevice, and ROCm's libraries for mathematics and for kernels. The names are reserved to them.
const LIBRARIES: [&str; 5] = ["__nv_", "__nvvm_reflect", "__ocml_", "__ockl_", "__atomic_work_item_fence"];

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
        Intrinsic::Other if call.touches_memory() => {
            is_named(call, &PLAIN_EFFECTS) || (is_named(call, &["nvvm.", "amdgcn."]) && !is_named(call, &CALLING))
        }
        _ => true,
    }
}

fn is_named(call: Call<'_>, starts: &[&str]) -> bool {
    call.callee().is_some_and(|callee| {
        let name = callee.name();
        name.strip_prefix("llvm.").is_some_and(|name| starts.iter().any(|&start| name.starts_with(start)))
    })
}

/// Whether an intrinsic or a routine may put its data in memory. A shuffle only claims to, so that it is not moved.
pub fn may_store(call: Call<'_>) -> bool {
    call.may_write() && !is_named(call, &["nvvm.shfl."])
}

/// Whether it may store a flat pointer that it is given, and not only access through it.
pub fn may_store_a_pointer(call: Call<'_>) -> bool {
    let only_accesses = ["nvvm.", "amdgcn.flat.", "amdgcn.cooperative.", "invariant.", "launder.", "stackrestore"];
    call.intrinsic() != Intrinsic::None
        && !is_named(call, &only_accesses)
        && (call.pointer_arguments().count() > 1 || !is_named(call, &["masked."]))
}

/// Whether it may give the bits of a pointer as a number. Those of the targets give only answers about it.
pub fn may_convert_a_pointer(call: Call<'_>) -> bool {
    call.intrinsic() != Intrinsic::None && !call.touches_memory() && !is_named(call, &["nvvm.", "amdgcn."])
}
