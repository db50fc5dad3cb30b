//! The targets' intrinsics that take a flat pointer, and have a *twin* of another name for one specific space.
//!
//! A twin takes the same arguments, but for the space of its one pointer. `scripts/matrix` compiles each row, and
//! `docs/back-ends.md` lists the intrinsics that have none.

use crate::domain::gpu::{FLAT, GLOBAL, SHARED, STACK};
use crate::ir::{Call, Inst, Intrinsic, LLVM_MAJOR, Use};
use Effect::*;

/// What an intrinsic does with its pointer.
#[derive(Clone, Copy)]
pub enum Effect {
    Reads,
    Writes,
    /// It accesses nothing, and gives an answer that depends on the address.
    Asks,
}

/// The generic name, and each space with its twin's name. All lack the `llvm.` in front.
type Row = (&'static str, Effect, &'static [(u32, &'static str)]);

#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("nvvm.mbarrier.init", Writes, &[(SHARED, "nvvm.mbarrier.init.shared")]),
    ("nvvm.mbarrier.inval", Writes, &[(SHARED, "nvvm.mbarrier.inval.shared")]),
    ("nvvm.mbarrier.arrive", Writes, &[(SHARED, "nvvm.mbarrier.arrive.shared")]),
    ("nvvm.mbarrier.arrive.noComplete", Writes, &[(SHARED, "nvvm.mbarrier.arrive.noComplete.shared")]),
    ("nvvm.mbarrier.arrive.drop", Writes, &[(SHARED, "nvvm.mbarrier.arrive.drop.shared")]),
    ("nvvm.mbarrier.arrive.drop.noComplete", Writes, &[(SHARED, "nvvm.mbarrier.arrive.drop.noComplete.shared")]),
    ("nvvm.mbarrier.test.wait", Reads, &[(SHARED, "nvvm.mbarrier.test.wait.shared")]),
    ("nvvm.cp.async.mbarrier.arrive", Writes, &[(SHARED, "nvvm.cp.async.mbarrier.arrive.shared")]),
    ("nvvm.cp.async.mbarrier.arrive.noinc", Writes, &[(SHARED, "nvvm.cp.async.mbarrier.arrive.noinc.shared")]),
    ("nvvm.prefetch.L1", Reads, &[(GLOBAL, "nvvm.prefetch.global.L1"), (STACK, "nvvm.prefetch.local.L1")]),
    ("nvvm.prefetch.L2", Reads, &[(GLOBAL, "nvvm.prefetch.global.L2"), (STACK, "nvvm.prefetch.local.L2")]),
    ("nvvm.applypriority.L2.evict.normal", Reads, &[(GLOBAL, "nvvm.applypriority.global.L2.evict.normal")]),
    ("nvvm.discard.L2", Writes, &[(GLOBAL, "nvvm.discard.global.L2")]),
    ("nvvm.getctarank", Asks, &[(SHARED, "nvvm.getctarank.shared.cluster")]),
    ("nvvm.tcgen05.alloc.cg1", Writes, &[(SHARED, "nvvm.tcgen05.alloc.shared.cg1")]),
    ("nvvm.tcgen05.alloc.cg2", Writes, &[(SHARED, "nvvm.tcgen05.alloc.shared.cg2")]),
    ("nvvm.tcgen05.commit.cg1", Writes, &[(SHARED, "nvvm.tcgen05.commit.shared.cg1")]),
    ("nvvm.tcgen05.commit.cg2", Writes, &[(SHARED, "nvvm.tcgen05.commit.shared.cg2")]),
    ("nvvm.tcgen05.commit.mc.cg1", Writes, &[(SHARED, "nvvm.tcgen05.commit.mc.shared.cg1")]),
    ("nvvm.tcgen05.commit.mc.cg2", Writes, &[(SHARED, "nvvm.tcgen05.commit.mc.shared.cg2")]),
    ("amdgcn.flat.prefetch", Reads, &[(GLOBAL, "amdgcn.global.prefetch")]),
    ("amdgcn.flat.load.monitor.b32.i32", Reads, &[(GLOBAL, "amdgcn.global.load.monitor.b32.i32")]),
    ("amdgcn.flat.load.monitor.b64.v2i32", Reads, &[(GLOBAL, "amdgcn.global.load.monitor.b64.v2i32")]),
    ("amdgcn.flat.load.monitor.b128.v4i32", Reads, &[(GLOBAL, "amdgcn.global.load.monitor.b128.v4i32")]),
];

/// The twin of `mapa`. It takes a shared pointer, and gives one into the cluster's shared memory.
pub const NARROW_MAPA: &str = "llvm.nvvm.mapa.shared.cluster";

/// The row of one intrinsic.
#[derive(Clone, Copy)]
pub struct Twins {
    pub effect: Effect,
    by_space: &'static [(u32, &'static str)],
}

impl Twins {
    /// For a call of a generic intrinsic, or of one of its twins.
    pub fn of(inst: Inst<'_>) -> Option<Self> {
        let name = target_intrinsic(inst)?.callee()?.name();
        let name = name.strip_prefix("llvm.")?;
        let &(_, effect, by_space) =
            ROWS.iter().find(|(generic, _, twins)| *generic == name || twins.iter().any(|&(_, twin)| twin == name))?;
        Some(Self { effect, by_space })
    }

    pub fn name_for(self, space: u32) -> Option<String> {
        let (_, name) = self.by_space.iter().find(|&&(own, _)| own == space)?;
        Some(format!("llvm.{name}"))
    }
}

/// For a generic `mapa`: the pointer that it maps to another block of the cluster.
pub fn mapped_pointer(inst: Inst<'_>) -> Option<Use<'_>> {
    let call = target_intrinsic(inst)?;
    // Before 21 a cluster's shared memory has no space of its own, and it has none with 32-bit addresses.
    let has_space =
        LLVM_MAJOR >= 21 && call.callee()?.name() == "llvm.nvvm.mapa" && inst.module().pointer_width(FLAT) == 64;
    call.pointer_arguments().next().filter(|_| has_space)
}

fn target_intrinsic(inst: Inst<'_>) -> Option<Call<'_>> {
    inst.as_call().filter(|call| call.intrinsic() == Intrinsic::Other)
}
