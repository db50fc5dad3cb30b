//! The extensions that are read.

use spirv::Op;

use super::binary::instructions;
use crate::error::Result;

const SUPPORTED: &[&str] = &[
    "SPV_ALTERA_arbitrary_precision_integers",
    "SPV_ALTERA_usm_storage_classes",
    "SPV_EXT_arithmetic_fence",
    "SPV_EXT_image_raw10_raw12",
    "SPV_EXT_optnone",
    "SPV_EXT_relaxed_printf_string_address_space",
    "SPV_EXT_shader_atomic_float16_add",
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_atomic_float_min_max",
    "SPV_GOOGLE_decorate_string",
    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_INTEL_arbitrary_precision_integers",
    "SPV_INTEL_arithmetic_fence",
    "SPV_INTEL_bfloat16_arithmetic",
    "SPV_INTEL_bfloat16_conversion",
    "SPV_INTEL_debug_module",
    "SPV_INTEL_fp_fast_math_mode",
    "SPV_INTEL_fp_max_error",
    "SPV_INTEL_function_pointers",
    "SPV_INTEL_global_variable_decorations",
    "SPV_INTEL_global_variable_host_access",
    "SPV_INTEL_inline_assembly",
    "SPV_INTEL_kernel_attributes",
    "SPV_INTEL_long_composites",
    "SPV_INTEL_long_constant_composite",
    "SPV_INTEL_maximum_registers",
    "SPV_INTEL_optimization_hints",
    "SPV_INTEL_optnone",
    "SPV_INTEL_split_barrier",
    "SPV_INTEL_subgroups",
    "SPV_INTEL_unstructured_loop_controls",
    "SPV_INTEL_usm_storage_classes",
    "SPV_INTEL_variable_length_array",
    "SPV_KHR_bfloat16",
    "SPV_KHR_bit_instructions",
    "SPV_KHR_expect_assume",
    "SPV_KHR_float_controls",
    "SPV_KHR_float_controls2",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_linkonce_odr",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_relaxed_extended_instruction",
    "SPV_KHR_shader_clock",
    "SPV_KHR_subgroup_rotate",
    "SPV_KHR_uniform_group_instructions",
];

/// Extensions that only give hints, which are dropped. Each may follow `SPV_INTEL_` or `SPV_ALTERA_`.
const HINTS: &[&str] = &[
    "cache_controls",
    "fpga_buffer_location",
    "fpga_cluster_attributes",
    "fpga_dsp_control",
    "fpga_invocation_pipelining_attributes",
    "fpga_loop_controls",
    "fpga_memory_accesses",
    "fpga_memory_attributes",
    "fpga_reg",
    "global_variable_fpga_decorations",
    "loop_fuse",
    "memory_access_aliasing",
    "runtime_aligned",
    "subgroup_buffer_prefetch",
];

fn is_supported(name: &str) -> bool {
    let subject = name.strip_prefix("SPV_INTEL_").or(name.strip_prefix("SPV_ALTERA_"));
    SUPPORTED.contains(&name) || subject.is_some_and(|subject| HINTS.contains(&subject))
}

/// This comes before the module is read, since an extension's name says more than its first instruction does.
/// Each rule allows or forbids an extension, or `all`.
pub fn check_extensions(words: &[u32], rules: &[(String, bool)]) -> Result<()> {
    let before_code = instructions(words).map_while(Result::ok).take_while(|one| one.op != Op::Function);
    before_code.filter(|one| one.op == Op::Extension).try_for_each(|instruction| {
        instruction.read(|operands| {
            let name = operands.string()?;
            ensure!(is_supported(&name), "the extension {} is not supported", name.escape_debug());
            let rule = rules.iter().rfind(|(subject, _)| *subject == name || subject == "all");
            ensure!(rule.is_none_or(|&(_, allowed)| allowed), "the extension {name} is disabled by --spirv-ext");
            Ok(())
        })
    })
}
