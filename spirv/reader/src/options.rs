//! What the caller chooses.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    pub environment: Environment,
    /// A triple, or `host`. Without one, the IR is for `spir` or `spir64`.
    pub target: Option<String>,
    pub cpu: Option<String>,
    /// Bitcode files from which to take the functions that the module needs.
    pub libraries: Vec<PathBuf>,
    /// Values of specialization constants, by their `SpecId`.
    pub specializations: BTreeMap<u32, Scalar>,
    /// Each allows or forbids one extension, or `all`. The last that applies decides, and the default is to allow.
    pub extensions: Vec<(String, bool)>,
    /// The caller expects llvm-spirv's types for images and their like.
    pub(crate) has_images_as_pointers: bool,
}

/// How calls to builtins are spelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Environment {
    /// OpenCL C 1.2, and later spellings for what it cannot express.
    #[default]
    OpenCl12,
    OpenCl20,
    /// Functions named `__spirv_*`, after the instructions.
    SpirvFriendly,
}

/// The type of a specialization constant, with its width in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScalarType {
    /// A width of 1 is a Boolean.
    Int(u32),
    Float(u32),
}

impl ScalarType {
    pub fn bits(self) -> u32 {
        let (Self::Int(bits) | Self::Float(bits)) = self;
        bits
    }
}

impl fmt::Display for ScalarType {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", if matches!(self, Self::Int(_)) { 'i' } else { 'f' }, self.bits())
    }
}

/// A type, and the bit pattern of a value of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    pub ty: ScalarType,
    pub bits: u64,
}
