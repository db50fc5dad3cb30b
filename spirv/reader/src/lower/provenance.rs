//! What a runtime reads of the whole module: its language, its producer, and the features of OpenCL that it uses.

use spirv::{Capability, SourceLanguage};

use super::lowering::Lowering;
use crate::error::Result;

const EXTENSIONS: &[(Capability, &str)] = &[
    (Capability::BitInstructions, "cl_khr_extended_bit_ops"),
    (Capability::Float16, "cl_khr_fp16"),
    (Capability::Int64Atomics, "cl_khr_int64_base_atomics"),
    (Capability::Int64Atomics, "cl_khr_int64_extended_atomics"),
    (Capability::ImageMipmap, "cl_khr_mipmap_image"),
    (Capability::Groups, "cl_khr_subgroups"),
];
const OPTIONAL_FEATURES: &[(Capability, &str)] =
    &[(Capability::Float64, "cl_doubles"), (Capability::ImageBasic, "cl_images")];

impl Lowering<'_> {
    pub(super) fn describe_module(&self, may_contract: bool) -> Result<()> {
        let (module, source) = (self.module, self.source);
        let add = |name, numbers: &[u32]| module.add_named(name, Some(module.node(&module.numbers(numbers))));
        // PoCL knows by this that a program came from SPIR-V.
        let (language, version) = source.language.unwrap_or_default();
        add("spirv.Source", &[language, version]);
        if language == SourceLanguage::OpenCL_C as u32 {
            add("opencl.ocl.version", &[version / 100_000, version / 1000 % 100]);
        }
        if self.is_native() {
            return Ok(());
        }
        add("spirv.MemoryModel", &source.models);
        add("opencl.spir.version", if version <= 102_000 { &[1, 2] } else { &[2, 0] });
        if may_contract {
            module.add_named("opencl.enable.FP_CONTRACT", None);
        }
        let lists = [("opencl.used.extensions", EXTENSIONS), ("opencl.used.optional.core.features", OPTIONAL_FEATURES)];
        for (list, features) in lists {
            let used = features.iter().filter(|&&(capability, _)| source.capabilities.contains(&(capability as u32)));
            module.add_named(list, Some(module.node(&used.map(|(_, name)| module.string(name)).collect::<Vec<_>>())));
        }
        let short = |number: u16| module.int(16).with_bits(number.into()).map(|value| module.constant(value));
        module
            .add_named("spirv.Generator", Some(module.node(&[short(source.generator.0)?, short(source.generator.1)?])));
        Ok(())
    }
}
