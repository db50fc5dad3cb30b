//! Pipes. Their functions are the ones that clang calls.

use spirv::{AccessQualifier, Op};

use super::builtins::Effects;
use super::handler::Operation;
use super::kinds::Kind;
use super::lowering::Lowering;
use crate::error::Result;
use crate::llvm::Value;
use crate::target::Space;

/// The name, and whether it takes an execution scope.
pub fn function(op: Op) -> Option<(&'static str, bool)> {
    Some(match op {
        Op::ReadPipe => ("read_pipe_2", false),
        Op::WritePipe => ("write_pipe_2", false),
        Op::ReservedReadPipe => ("read_pipe_4", false),
        Op::ReservedWritePipe => ("write_pipe_4", false),
        Op::ReserveReadPipePackets => ("reserve_read_pipe", false),
        Op::ReserveWritePipePackets => ("reserve_write_pipe", false),
        Op::CommitReadPipe => ("commit_read_pipe", false),
        Op::CommitWritePipe => ("commit_write_pipe", false),
        Op::GetNumPipePackets => ("get_pipe_num_packets", false),
        Op::GetMaxPipePackets => ("get_pipe_max_packets", false),
        Op::GroupReserveReadPipePackets => ("reserve_read_pipe", true),
        Op::GroupReserveWritePipePackets => ("reserve_write_pipe", true),
        Op::GroupCommitReadPipe => ("commit_read_pipe", true),
        Op::GroupCommitWritePipe => ("commit_write_pipe", true),
        _ => return None,
    })
}

impl<'a> Lowering<'a> {
    pub(super) fn pipe_operation(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (stem, is_for_group) = function(it.op).expect("it chose this handler");
        let mut name =
            if is_for_group { format!("__{}_{stem}", self.group_prefix(it.operands)?) } else { format!("__{stem}") };
        let pipe = self.next_object(it.operands)?;
        let Kind::Pipe(access) = self.ty(pipe.ty)?.kind else { bail!("{} is not a pipe", pipe.value.ty()) };
        if stem.starts_with("get_") {
            name += if access == AccessQualifier::WriteOnly { "_wo" } else { "_ro" };
        }
        let mut values = vec![pipe.value];
        while !it.operands.is_empty() {
            let object = self.next_object(it.operands)?;
            let is_packet = matches!(self.ty(object.ty)?.kind, Kind::Pointer { .. });
            values.push(if is_packet { self.to_space(object.value, Space::Generic)? } else { object.value });
        }
        self.call_runtime(&name, &values, it.ty.llvm, if is_for_group { Effects::Convergent } else { Effects::Memory })
    }
}
