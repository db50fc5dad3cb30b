//! What is known of a type.

use spirv::{AccessQualifier, Dim, Op};

use crate::error::Result;
use crate::limits::NESTING;
use crate::llvm::Type;
use crate::target::Space;

#[derive(Clone, Copy)]
pub struct Ty<'a> {
    pub kind: Kind<'a>,
    /// As a value.
    pub llvm: Type<'a>,
    /// In memory and in aggregates. See `Family::stored_space` and `Lowering::in_whole_bytes`.
    pub stored: Type<'a>,
    /// How deep other types nest in it.
    pub depth: u8,
    /// LLVM has no null image.
    pub holds_image: bool,
    /// A member, at any depth, has the decoration `Volatile`.
    pub holds_volatile: bool,
}

/// Other types are named by id.
#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Void,
    Scalar,
    Vector(u32),
    Array(u32),
    Struct {
        id: u32,
        members: &'a [u32],
        packed: bool,
    },
    OpaqueStruct,
    /// A forward pointer has no pointee yet.
    Pointer {
        space: Space,
        pointee: Option<u32>,
    },
    Function {
        result: u32,
        parameters: &'a [u32],
    },
    Image(Image),
    SampledImage(Image),
    Pipe(AccessQualifier),
    Handle(&'static Handle),
}

#[derive(Clone, Copy)]
pub struct Image {
    pub dim: Dim,
    pub depth: bool,
    pub arrayed: bool,
    pub multisampled: bool,
    pub access: AccessQualifier,
}

impl Image {
    /// The parameters of the type, in SPIR-V's order.
    pub fn numbers(self) -> [u32; 7] {
        [self.dim as u32, self.depth.into(), self.arrayed.into(), self.multisampled.into(), 0, 0, self.access as u32]
    }

    /// As in `image2d_array_depth`.
    pub fn stem(self) -> String {
        let base = match self.dim {
            Dim::Dim1D => "image1d",
            Dim::Dim3D => "image3d",
            Dim::DimBuffer => "image1d_buffer",
            _ => "image2d",
        };
        let suffixes = [(self.arrayed, "_array"), (self.multisampled, "_msaa"), (self.depth, "_depth")];
        suffixes.iter().filter(|(present, _)| *present).fold(base.to_owned(), |name, (_, suffix)| name + suffix)
    }
}

/// An opaque type with no parameters.
pub struct Handle {
    pub op: Op,
    pub name: &'static str,
    pub in_opencl: &'static str,
    pub mangled: &'static str,
    /// Outside SPIR, it is a pointer into this space.
    pub space: Space,
}

const fn handle(op: Op, name: &'static str, in_opencl: &'static str, mangled: &'static str, space: Space) -> Handle {
    Handle { op, name, in_opencl, mangled, space }
}

pub const HANDLES: &[Handle] = &[
    handle(Op::TypeSampler, "Sampler", "sampler_t", "ocl_sampler", Space::Constant),
    handle(Op::TypeEvent, "Event", "event_t", "ocl_event", Space::Generic),
    handle(Op::TypeDeviceEvent, "DeviceEvent", "clk_event_t", "ocl_clkevent", Space::Global),
    handle(Op::TypeQueue, "Queue", "queue_t", "ocl_queue", Space::Global),
    handle(Op::TypeReserveId, "ReserveId", "reserve_id_t", "ocl_reserveid", Space::Global),
    handle(Op::TypePipeStorage, "PipeStorage", "pipe_storage", "__spirv_PipeStorage", Space::Global),
    handle(Op::TypeNamedBarrier, "NamedBarrier", "named_barrier", "__spirv_NamedBarrier", Space::Local),
];

impl<'a> Ty<'a> {
    pub fn new(kind: Kind<'a>, llvm: Type<'a>) -> Self {
        Self { kind, llvm, stored: llvm, depth: 0, holds_image: matches!(kind, Kind::Image(_)), holds_volatile: false }
    }

    pub fn holding(mut self, parts: &[Self]) -> Result<Self> {
        let depth = parts.iter().map(|part| u32::from(part.depth) + 1).max().unwrap_or(0);
        ensure!(depth <= NESTING, "types nest deeper than the limit of {NESTING}");
        (self.depth, self.holds_image) = (depth as u8, parts.iter().any(|part| part.holds_image));
        self.holds_volatile |= parts.iter().any(|part| part.holds_volatile);
        Ok(self)
    }

    pub fn space(self) -> Result<Space> {
        let Kind::Pointer { space, .. } = self.kind else { bail!("{} is not a pointer", self.llvm) };
        Ok(space)
    }

    pub fn pointee(self) -> Result<u32> {
        let Kind::Pointer { pointee, .. } = self.kind else { bail!("{} is not a pointer", self.llvm) };
        pointee.ok_or_else(|| error!("a forward pointer has no definition"))
    }
}
