//! What the function that lowers an instruction is given.

use spirv::Op::{self, *};

use super::ids::Origin;
use super::kinds::Ty;
use super::lowering::Lowering;
use crate::decode::Operands;
use crate::error::Result;
use crate::llvm::Value;

/// An instruction in a block, or the operation of a constant.
pub struct Operation<'a, 'o> {
    pub op: Op,
    /// Void, with both ids zero, where it has no result.
    pub ty: Ty<'a>,
    pub type_id: u32,
    pub id: u32,
    pub operands: &'o mut Operands<'a>,
    pub origin: Origin,
}

pub(super) type Handler<'a> = for<'o> fn(&mut Lowering<'a>, &mut Operation<'a, 'o>) -> Result<Value<'a>>;

pub(super) type Choice<'a> = Option<Handler<'a>>;

pub fn has_result(op: Op) -> bool {
    !matches!(
        op,
        Store
            | CopyMemory
            | CopyMemorySized
            | LifetimeStart
            | LifetimeStop
            | AssumeTrueKHR
            | ImageWrite
            | ControlBarrier
            | MemoryBarrier
            | MemoryNamedBarrier
            | AtomicStore
            | AtomicFlagClear
            | GroupWaitEvents
            | CommitReadPipe
            | CommitWritePipe
            | GroupCommitReadPipe
            | GroupCommitWritePipe
            | RetainEvent
            | ReleaseEvent
            | SetUserEventStatus
            | CaptureEventProfilingInfo
            | SubgroupBlockWriteINTEL
            | SubgroupImageBlockWriteINTEL
            | RestoreMemoryINTEL
            | ControlBarrierArriveINTEL
            | ControlBarrierWaitINTEL
            | LoopControlINTEL
            | Line
            | NoLine
            | SelectionMerge
            | LoopMerge
            | Branch
            | BranchConditional
            | Switch
            | Return
            | ReturnValue
            | Unreachable
    )
}
