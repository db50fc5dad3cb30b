//! Which operation may name which spaces, on which processor and version of LLVM. What is not listed stays
//! generic. Intrinsics that change their name with their space are in [`twins`](super::twins).
//!
//! `scripts/matrix` checks the AMDGPU and NVPTX rows by compiling them. It leaves out AMDGPU's 32-bit constant space
//! and NVPTX's parameter space.

use super::faults::Fault;
use super::operation::Operation::{self, *};
use crate::domain::gpu::*;
use crate::ir::Arch;

/// Where an operation's pointers point.
#[derive(Clone, Copy)]
pub enum Spaces {
    One(u32),
    Two { to: u32, from: u32 },
}

/// The processors for which a row holds.
#[derive(Clone, Copy)]
enum On {
    All,
    WindowRegisters(Feature),
    OpenStacks(Feature),
    GlobalOnlyClamp(Feature),
}

struct Row {
    operations: &'static [Operation],
    /// For a copy, those of its destination.
    spaces: &'static [u32],
    sources: &'static [u32],
    on: On,
}

const fn access(operations: &'static [Operation], spaces: &'static [u32]) -> Row {
    Row { operations, spaces, sources: &[], on: On::All }
}

const fn copy(operations: &'static [Operation], to: &'static [u32], from: &'static [u32]) -> Row {
    Row { operations, spaces: to, sources: from, on: On::All }
}

impl Row {
    const fn on(self, on: On) -> Self {
        Self { on, ..self }
    }

    fn covers(&self, operation: Operation, spaces: Spaces, processor: Processor) -> bool {
        let holds = match self.on {
            On::All => true,
            On::WindowRegisters(wanted) => processor.window_registers == wanted,
            On::OpenStacks(wanted) => processor.open_stacks == wanted,
            On::GlobalOnlyClamp(wanted) => processor.global_only_clamp == wanted,
        };
        let names_spaces = || match spaces {
            Spaces::One(space) => self.spaces.contains(&space),
            Spaces::Two { to, from } => self.spaces.contains(&to) && self.sources.contains(&from),
        };
        holds && self.operations.contains(&operation) && names_spaces()
    }
}

const READS: &[Operation] = &[Load, IndexedLoad, MaskedLoad];
const WRITES: &[Operation] = &[Store, IndexedStore, MergeableStore, MaskedStore, Fill];
const ATOMICS: &[Operation] = &[
    AtomicLoad,
    AtomicStore,
    Exchange,
    AtomicUpdate,
    ByteUpdate,
    CompareExchange,
    OddCompareExchange,
    ClampedSubtraction,
];

const AMDGPU_READABLE: &[u32] = &[FLAT, GLOBAL, SHARED, STACK, CONSTANT, AMDGPU_CONSTANT_32];
const AMDGPU_WINDOWS: &[u32] = &[SHARED, STACK];

const AMDGPU: &[Row] = &[
    access(READS, AMDGPU_READABLE),
    access(WRITES, &[GLOBAL, SHARED, STACK]),
    access(ATOMICS, &[GLOBAL]),
    access(
        &[AtomicLoad, AtomicStore, Exchange, AtomicUpdate, ByteUpdate, CompareExchange, OddCompareExchange],
        &[SHARED],
    ),
    access(&[ClampedSubtraction], &[SHARED]).on(On::GlobalOnlyClamp(Feature::Absent)),
    // With open stacks these are made flat again, too late to expand those that have no instruction.
    access(ATOMICS, &[STACK]).on(On::OpenStacks(Feature::Absent)),
    access(&[Exchange, CompareExchange], &[STACK]),
    access(&[SpaceTest], AMDGPU_READABLE),
    // These take the pointer's bits for a global address.
    access(&[Prefetch, MakeBuffer], &[GLOBAL, CONSTANT]),
    access(&[LoadToLds, FloatUpdate], &[GLOBAL]),
    access(&[CooperativeLoad, CooperativeStore], &[GLOBAL]),
    copy(&[Copy], &[FLAT, GLOBAL, SHARED, STACK], AMDGPU_READABLE),
    // A move compares its two pointers, and casts the destination to the source's space to do so.
    copy(&[Move], &[FLAT, GLOBAL], &[FLAT, GLOBAL, SHARED, STACK, CONSTANT]),
    copy(&[Move], AMDGPU_WINDOWS, &[GLOBAL, SHARED, STACK, CONSTANT]),
    copy(&[Move], AMDGPU_WINDOWS, &[FLAT]).on(On::WindowRegisters(Feature::Present)),
];

const NVPTX_READABLE: &[u32] = &[FLAT, GLOBAL, SHARED, NVPTX_CLUSTER, STACK, CONSTANT, NVPTX_PARAMETER];

const NVPTX: &[Row] = &[
    access(READS, NVPTX_READABLE),
    access(WRITES, &[GLOBAL, SHARED, NVPTX_CLUSTER, STACK]),
    access(ATOMICS, &[GLOBAL, SHARED, NVPTX_CLUSTER]),
    access(&[SpaceTest, Prefetch], NVPTX_READABLE),
    access(&[PrefetchTensorMap], &[CONSTANT, NVPTX_PARAMETER]),
    access(&[FragmentLoad, FragmentStore], &[GLOBAL, SHARED]),
    access(&[MatrixLoad, MatrixStore], &[SHARED]),
    copy(&[Copy], &[FLAT, GLOBAL, SHARED, NVPTX_CLUSTER, STACK], NVPTX_READABLE),
    // The code generator deletes a long move whose two pointers name different spaces.
    copy(&[Move], &[GLOBAL], &[GLOBAL]),
    copy(&[Move], &[SHARED], &[SHARED]),
    copy(&[Move], &[NVPTX_CLUSTER], &[NVPTX_CLUSTER]),
    copy(&[Move], &[STACK], &[STACK]),
];

const SPIRV_FUNCTION: u32 = 0;
const SPIRV_GENERIC: u32 = 4;
/// With the three storage classes that a generic pointer can be cast to.
const SPIRV_SPACES: &[u32] = &[SPIRV_GENERIC, SPIRV_FUNCTION, GLOBAL, SHARED];

const SPIRV: &[Row] = &[
    access(READS, SPIRV_SPACES),
    access(WRITES, SPIRV_SPACES),
    access(&[Prefetch], SPIRV_SPACES),
    access(ATOMICS, &[GLOBAL, SHARED]),
    copy(&[Copy], SPIRV_SPACES, SPIRV_SPACES),
    copy(&[Move], &[SPIRV_FUNCTION], &[SPIRV_FUNCTION]),
    copy(&[Move], &[GLOBAL], &[GLOBAL]),
    copy(&[Move], &[SHARED], &[SHARED]),
];

/// What the rows above list, but some versions get wrong.
const AMDGPU_GAPS: &[(Fault, Row)] = &[
    (Fault::UniformByteUpdate, access(&[ByteUpdate], &[GLOBAL, SHARED])),
    (Fault::MoveFromConstant, copy(&[Move], &[GLOBAL], &[CONSTANT])),
    (Fault::MoveCastsSource, copy(&[Move], &[FLAT], AMDGPU_WINDOWS).on(On::WindowRegisters(Feature::Absent))),
    (Fault::MoveCastsSource, copy(&[Move], &[FLAT], AMDGPU_WINDOWS).on(On::WindowRegisters(Feature::Unknown))),
    (Fault::OddMove, copy(&[Move], &[SHARED], AMDGPU_READABLE)),
    (Fault::OddMove, copy(&[Move], AMDGPU_READABLE, &[SHARED])),
];

/// A global address is its own generic form, so there it does no harm to forget the space.
const NVPTX_GAPS: &[(Fault, Row)] = &[
    (Fault::IndexedLane, access(&[IndexedLoad, IndexedStore], &[SHARED, STACK, CONSTANT, NVPTX_PARAMETER])),
    (Fault::MergedStores, access(&[MergeableStore], &[SHARED, STACK])),
];

/// What LLVM's own inference narrows if it can see the space, though the code generator or the assembler then fails.
const AMDGPU_TRAPS: &[Row] = &[
    access(WRITES, &[CONSTANT, AMDGPU_CONSTANT_32]),
    access(ATOMICS, &[CONSTANT, AMDGPU_CONSTANT_32]),
    access(&[OrderedInvariantLoad], &[CONSTANT, AMDGPU_CONSTANT_32]),
    access(ATOMICS, &[STACK]).on(On::OpenStacks(Feature::Present)),
    access(&[ClampedSubtraction], &[SHARED]).on(On::GlobalOnlyClamp(Feature::Present)),
    access(&[MakeBuffer, LoadToLds], AMDGPU_WINDOWS),
    access(&[LoadToLds, FloatUpdate], &[CONSTANT, AMDGPU_CONSTANT_32]),
    access(&[Copy, Move], &[CONSTANT, AMDGPU_CONSTANT_32]),
    access(&[Move], AMDGPU_WINDOWS).on(On::WindowRegisters(Feature::Absent)),
];

const NVPTX_TRAPS: &[Row] = &[
    access(WRITES, &[CONSTANT, NVPTX_PARAMETER]),
    access(ATOMICS, &[CONSTANT, NVPTX_PARAMETER]),
    access(&[Copy, Move], &[CONSTANT, NVPTX_PARAMETER]),
    access(&[CompareExchange, OddCompareExchange], &[STACK]),
    access(&[OrderedInvariantLoad], &[GLOBAL, CONSTANT]),
];

fn is_gap(gaps: &[(Fault, Row)], operation: Operation, spaces: Spaces, processor: Processor) -> bool {
    gaps.iter().any(|(fault, row)| fault.is_present() && row.covers(operation, spaces, processor))
}

pub fn lists(arch: Arch, processor: Processor, operation: Operation, spaces: Spaces) -> bool {
    let spaces = match (arch, spaces) {
        // AMDGPU takes a number that it does not know for another name of global memory.
        (Arch::Amdgpu, Spaces::One(space)) if space > *AMDGPU_BUFFERS.end() => Spaces::One(GLOBAL),
        _ => spaces,
    };
    let (rows, gaps) = match arch {
        Arch::Amdgpu => (AMDGPU, AMDGPU_GAPS),
        Arch::Nvptx => (NVPTX, NVPTX_GAPS),
        Arch::Spirv => (SPIRV, &[][..]),
        // The user has named the flat space, and so vouches for the others.
        Arch::Hexagon | Arch::Other => return true,
    };
    rows.iter().any(|row| row.covers(operation, spaces, processor)) && !is_gap(gaps, operation, spaces, processor)
}

/// Whether a pointer must be hidden from LLVM where it stays flat. A gap is a trap too. For a copy, the spaces are
/// `One` for its destination, and `Two` with a flat destination for its source.
pub fn is_trap(arch: Arch, processor: Processor, operation: Operation, spaces: Spaces) -> bool {
    let (traps, gaps) = match arch {
        Arch::Amdgpu => (AMDGPU_TRAPS, AMDGPU_GAPS),
        Arch::Nvptx => (NVPTX_TRAPS, NVPTX_GAPS),
        _ => return false,
    };
    let with_flat_source = match spaces {
        Spaces::One(to) if matches!(operation, Copy | Move) => Spaces::Two { to, from: FLAT },
        _ => spaces,
    };
    traps.iter().any(|row| row.covers(operation, spaces, processor))
        || is_gap(gaps, operation, with_flat_source, processor)
}
