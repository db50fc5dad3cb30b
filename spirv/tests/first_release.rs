//! The Rust names that the first release made public. Nothing here may be taken out or changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use ferrule_spirv::{
    Environment, Error, MAX_BYTES, Options, Scalar, ScalarType, Translation, specialization_constants, translate,
};

fn module() -> Vec<u8> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../lit_tests/spirv/specialization.spvasm");
    Command::new("spirv-as").arg(source).args(["-o", "-"]).output().expect("spirv-as is installed").stdout
}

#[test]
fn options_and_results_keep_their_names_and_types() {
    let mut options = Options::default().clone();
    assert_eq!(options.environment, Environment::OpenCl12);
    options.target = Some("nvptx-nvidia-cuda".to_owned());
    options.cpu = Some("sm_80".to_owned());
    options.libraries = Vec::<PathBuf>::new();
    options.specializations = BTreeMap::from([(2_u32, Scalar { ty: ScalarType::Int(32), bits: 40_u64 })]);
    options.extensions = vec![("all".to_owned(), true)];
    for environment in [Environment::OpenCl12, Environment::OpenCl20, Environment::SpirvFriendly] {
        options.environment = environment;
        let translation: Translation = translate(&module(), &options).unwrap();
        let (bitcode, text): (Vec<u8>, String) = (translation.bitcode(), translation.text());
        let (warnings, unresolved): (&[String], Vec<String>) = (translation.warnings(), translation.unresolved());
        assert!(bitcode.starts_with(b"BC") && text.contains("nvptx-nvidia-cuda"), "{options:?}");
        assert_eq!((warnings, unresolved), (&[][..], vec![]));
    }
}

#[test]
fn constants_keep_their_names_and_types() {
    let constants: Vec<(u32, ScalarType)> = specialization_constants(&module()).unwrap();
    assert_eq!(constants, [(1, ScalarType::Int(1)), (2, ScalarType::Int(32)), (3, ScalarType::Float(32))]);
    assert_eq!((ScalarType::Float(32).bits(), ScalarType::Float(32).to_string()), (32_u32, "f32".to_owned()));
    const { assert!(MAX_BYTES >= 1_usize << 28) };
}

#[test]
fn errors_keep_their_traits() {
    let refusal: Error = translate(&[], &Options::default()).err().unwrap();
    let errors: [Box<dyn std::error::Error + Send + Sync>; 2] =
        [refusal.into(), Error::from("cause".to_owned()).into()];
    assert!(errors[0].to_string().starts_with("word 0"));
    assert_eq!(errors[1].to_string(), "cause");
}
