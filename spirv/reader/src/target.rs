//! How each target spells what SPIR-V says: address spaces, calling conventions, scopes and the passing of vectors.
//! All of it agrees with what clang does for OpenCL C.

use spirv::Scope;

use crate::error::Result;
use crate::llvm::{Convention, Machine, amdgpu, architecture, nvptx};
use crate::options::Options;

/// OpenCL's address spaces, numbered as SPIR numbers them.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Space {
    Private,
    Global,
    Constant,
    Local,
    Generic,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Family {
    Spir,
    Amdgpu,
    Nvptx,
    X86_64,
    Aarch64,
}

impl Family {
    pub fn is_cpu(self) -> bool {
        matches!(self, Self::X86_64 | Self::Aarch64)
    }

    pub fn is_gpu(self) -> bool {
        matches!(self, Self::Amdgpu | Self::Nvptx)
    }

    pub fn saves_stack(self) -> bool {
        self != Self::Nvptx || nvptx::SAVES_STACK
    }

    /// Whether a number of this width can be a parameter or a result.
    pub fn passes_bits(self, bits: u32) -> bool {
        self != Self::Nvptx || nvptx::PASSES_WIDE_INTEGERS || bits <= 64 || bits == 128
    }

    pub fn space_number(self, space: Space) -> u32 {
        match self {
            Self::Spir => space as u32,
            Self::Amdgpu => [5, 1, 4, 3, 0][space as usize],
            Self::Nvptx => [0, 1, 4, 3, 0][space as usize],
            Self::X86_64 | Self::Aarch64 => 0,
        }
    }

    /// The qualifier of a pointer's target, in a mangled name.
    pub fn space_qualifier(self, space: Space) -> &'static str {
        if self.is_cpu() {
            ["U9CLprivate", "U8CLglobal", "U10CLconstant", "U7CLlocal", "U9CLgeneric"][space as usize]
        } else if self == Self::Amdgpu && space == Space::Generic && !amdgpu::DEFAULT_SPACE_IS_GENERIC {
            "U3AS0"
        } else {
            ["", "U3AS1", "U3AS2", "U3AS3", "U3AS4", "U3AS5"][self.space_number(space) as usize]
        }
    }

    /// The space in which a pointer is kept in memory. Offsets in a module assume that all pointers have one size and
    /// that null is zero. AMDGPU's private and local pointers keep neither rule, so they are stored as generic ones.
    pub fn stored_space(self, space: Space) -> Space {
        if self == Self::Amdgpu && matches!(space, Space::Private | Space::Local) { Space::Generic } else { space }
    }

    /// The space whose pointers have the type of a function's address.
    pub fn code_space(self) -> Space {
        if self == Self::Spir { Space::Private } else { Space::Generic }
    }

    /// An `event_t` is a pointer into this space.
    pub fn event_space(self) -> Space {
        if self == Self::Amdgpu && !amdgpu::DEFAULT_SPACE_IS_GENERIC { Space::Private } else { Space::Generic }
    }

    /// A query such as `get_kernel_sub_group_count_for_ndrange` takes the range by an address in this space.
    pub fn queried_range_space(self) -> Space {
        if self == Self::Amdgpu && amdgpu::QUERIED_RANGE_IS_GENERIC { Space::Generic } else { Space::Private }
    }

    pub fn convention(self, is_kernel: bool) -> Convention {
        match (self, is_kernel) {
            (Self::Spir, false) => Convention::LLVMSPIRFUNCCallConv,
            (Self::Spir, true) => Convention::LLVMSPIRKERNELCallConv,
            (Self::Amdgpu, true) => Convention::LLVMAMDGPUKERNELCallConv,
            (Self::Nvptx, true) => Convention::LLVMPTXKernelCallConv,
            _ => Convention::LLVMCCallConv,
        }
    }

    /// LLVM's name for a scope that covers this one. The empty name is the whole system.
    pub fn scope_name(self, scope: Scope) -> &'static str {
        match (self, scope) {
            (Self::Nvptx, Scope::Invocation | Scope::Subgroup | Scope::Workgroup) => "block",
            (_, Scope::Invocation) => "singlethread",
            (Self::Amdgpu, Scope::Subgroup) => "wavefront",
            (Self::Amdgpu, Scope::Workgroup) => "workgroup",
            (Self::Amdgpu, Scope::Device) => "agent",
            (Self::Nvptx, Scope::Device) => "device",
            _ => "",
        }
    }
}

/// How a CPU's C convention passes a vector.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VectorPassing {
    Direct,
    AsInteger(u32),
    AsDouble,
    /// As this many 32-bit lanes.
    AsWords(u32),
    OnStack,
    /// By a pointer to a copy.
    ByPointer,
}

pub struct Target {
    pub family: Family,
    pub pointer_bits: u32,
    pub machine: Machine,
}

impl Target {
    pub fn choose(options: &Options, module_bits: Option<u32>) -> Result<Self> {
        let spir = if module_bits == Some(32) { "spir-unknown-unknown" } else { "spir64-unknown-unknown" };
        let triple = Machine::full_triple(options.target.as_deref().unwrap_or(spir))?;
        let (family, pointer_bits) = match architecture(&triple) {
            "spir" | "spirv32" => (Family::Spir, 32),
            "spir64" | "spirv64" => (Family::Spir, 64),
            "amdgcn" => (Family::Amdgpu, 64),
            "nvptx" => (Family::Nvptx, 32),
            "nvptx64" => (Family::Nvptx, 64),
            "x86_64" if !triple.contains("windows") && !triple.ends_with("x32") => (Family::X86_64, 64),
            "aarch64" | "arm64" if !triple.contains("windows") && !triple.ends_with("ilp32") => (Family::Aarch64, 64),
            _ => bail!("the target '{triple}' is not supported; choose amdgcn, nvptx64, x86_64, aarch64 or spir64"),
        };
        if let Some(bits) = module_bits.filter(|&bits| bits != pointer_bits) {
            bail!("the module has {bits}-bit pointers, but {triple} has {pointer_bits}-bit ones");
        }
        ensure!(family != Family::Spir || options.cpu.is_none(), "a CPU needs a target, and {triple} has none");
        Ok(Self { family, pointer_bits, machine: Machine::new(triple, options.cpu.clone())? })
    }

    pub fn vector_passing(&self, lanes: u32, lane_bits: u32, is_result: bool) -> VectorPassing {
        let bits = lanes.next_power_of_two() * lane_bits;
        match self.family {
            Family::X86_64 if bits <= 32 => VectorPassing::AsInteger(bits),
            Family::X86_64 if bits == 64 => VectorPassing::AsDouble,
            Family::X86_64 if bits > self.machine.x86_vector_bits && !is_result => VectorPassing::OnStack,
            Family::Aarch64 if bits > 128 => VectorPassing::ByPointer,
            Family::Aarch64 if is_result => VectorPassing::Direct,
            Family::Aarch64 if bits <= 32 => VectorPassing::AsInteger(32),
            Family::Aarch64 if !lanes.is_power_of_two() => VectorPassing::AsWords(bits / 32),
            _ => VectorPassing::Direct,
        }
    }
}
