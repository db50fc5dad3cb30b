//! The extensions that are read.

use super::module::Module;
use crate::error::Result;
use crate::options::Options;

const SUPPORTED: &[&str] = &[
    "SPV_EXT_image_raw10_raw12",
    "SPV_EXT_optnone",
    "SPV_EXT_relaxed_printf_string_address_space",
    "SPV_EXT_shader_atomic_float16_add",
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_atomic_float_min_max",
    "SPV_GOOGLE_decorate_string",
    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_INTEL_optnone",
    "SPV_INTEL_subgroups",
    "SPV_KHR_bit_instructions",
    "SPV_KHR_expect_assume",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_linkonce_odr",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_relaxed_extended_instruction",
    "SPV_KHR_subgroup_rotate",
    "SPV_KHR_uniform_group_instructions",
];

pub fn check_extensions(module: &Module, options: &Options) -> Result<()> {
    module.extensions.iter().try_for_each(|instruction| {
        instruction.read(|operands| {
            let name = operands.string()?;
            ensure!(SUPPORTED.contains(&name.as_str()), "the extension {} is not supported", name.escape_debug());
            let rule = options.extensions.iter().rfind(|(subject, _)| *subject == name || subject == "all");
            ensure!(rule.is_none_or(|&(_, allowed)| allowed), "the extension {name} is disabled by --spirv-ext");
            Ok(())
        })
    })
}
