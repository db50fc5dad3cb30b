//! Work-group and subgroup operations.

use spirv::{GroupOperation, Op, Scope};

use super::builtins::{Argument, Arguments, Effects, Sign, number_type};
use super::handler::Operation;
use super::kinds::Kind;
use super::lowering::Lowering;
use crate::decode::Operands;
use crate::error::Result;
use crate::llvm::{Opcode, Value};
use crate::mangle::CType;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Plain,
    Broadcast,
    /// A reduction or scan.
    Uniform,
    NonUniform,
    BallotCount,
    Rotate,
    /// It has no scope, and its name is whole.
    Intel,
}

impl Form {
    /// Whether a `GroupOperation` follows the scope.
    pub fn has_operation(self) -> bool {
        matches!(self, Self::Uniform | Self::NonUniform | Self::BallotCount)
    }
}

/// The form, the end of the name, and the sign of the first argument. Later integers are `uint`.
pub struct Row(pub Form, &'static str, pub Sign);

pub fn row(op: Op) -> Option<Row> {
    use Form::*;
    use Sign::*;
    Some(match op {
        Op::GroupAll => Row(Plain, "all", Signed),
        Op::GroupAny => Row(Plain, "any", Signed),
        Op::GroupBroadcast => Row(Broadcast, "broadcast", Signed),
        Op::GroupIAdd | Op::GroupFAdd => Row(Uniform, "add", Signed),
        Op::GroupSMin | Op::GroupFMin => Row(Uniform, "min", Signed),
        Op::GroupSMax | Op::GroupFMax => Row(Uniform, "max", Signed),
        Op::GroupUMin => Row(Uniform, "min", Unsigned),
        Op::GroupUMax => Row(Uniform, "max", Unsigned),
        Op::GroupIMulKHR | Op::GroupFMulKHR => Row(Uniform, "mul", Signed),
        Op::GroupBitwiseAndKHR => Row(Uniform, "and", Signed),
        Op::GroupBitwiseOrKHR => Row(Uniform, "or", Signed),
        Op::GroupBitwiseXorKHR => Row(Uniform, "xor", Signed),
        Op::GroupLogicalAndKHR => Row(Uniform, "logical_and", Signed),
        Op::GroupLogicalOrKHR => Row(Uniform, "logical_or", Signed),
        Op::GroupLogicalXorKHR => Row(Uniform, "logical_xor", Signed),
        Op::GroupNonUniformElect => Row(Plain, "elect", Signed),
        Op::GroupNonUniformAll => Row(Plain, "non_uniform_all", Signed),
        Op::GroupNonUniformAny => Row(Plain, "non_uniform_any", Signed),
        Op::GroupNonUniformAllEqual => Row(Plain, "non_uniform_all_equal", Signed),
        Op::GroupNonUniformBroadcast => Row(Plain, "non_uniform_broadcast", Signed),
        Op::GroupNonUniformBroadcastFirst => Row(Plain, "broadcast_first", Signed),
        Op::GroupNonUniformBallot => Row(Plain, "ballot", Signed),
        Op::GroupNonUniformInverseBallot => Row(Plain, "inverse_ballot", Unsigned),
        Op::GroupNonUniformBallotBitExtract => Row(Plain, "ballot_bit_extract", Unsigned),
        Op::GroupNonUniformBallotBitCount => Row(BallotCount, "", Unsigned),
        Op::GroupNonUniformBallotFindLSB => Row(Plain, "ballot_find_lsb", Unsigned),
        Op::GroupNonUniformBallotFindMSB => Row(Plain, "ballot_find_msb", Unsigned),
        Op::GroupNonUniformShuffle => Row(Plain, "shuffle", Signed),
        Op::GroupNonUniformShuffleXor => Row(Plain, "shuffle_xor", Signed),
        Op::GroupNonUniformShuffleUp => Row(Plain, "shuffle_up", Signed),
        Op::GroupNonUniformShuffleDown => Row(Plain, "shuffle_down", Signed),
        Op::GroupNonUniformIAdd | Op::GroupNonUniformFAdd => Row(NonUniform, "add", Signed),
        Op::GroupNonUniformIMul | Op::GroupNonUniformFMul => Row(NonUniform, "mul", Signed),
        Op::GroupNonUniformSMin | Op::GroupNonUniformFMin => Row(NonUniform, "min", Signed),
        Op::GroupNonUniformSMax | Op::GroupNonUniformFMax => Row(NonUniform, "max", Signed),
        Op::GroupNonUniformUMin => Row(NonUniform, "min", Unsigned),
        Op::GroupNonUniformUMax => Row(NonUniform, "max", Unsigned),
        Op::GroupNonUniformBitwiseAnd => Row(NonUniform, "and", Signed),
        Op::GroupNonUniformBitwiseOr => Row(NonUniform, "or", Signed),
        Op::GroupNonUniformBitwiseXor => Row(NonUniform, "xor", Signed),
        Op::GroupNonUniformLogicalAnd => Row(NonUniform, "logical_and", Signed),
        Op::GroupNonUniformLogicalOr => Row(NonUniform, "logical_or", Signed),
        Op::GroupNonUniformLogicalXor => Row(NonUniform, "logical_xor", Signed),
        Op::GroupNonUniformRotateKHR => Row(Rotate, "rotate", Signed),
        Op::SubgroupShuffleINTEL => Row(Intel, "shuffle", Signed),
        Op::SubgroupShuffleXorINTEL => Row(Intel, "shuffle_xor", Signed),
        Op::SubgroupShuffleUpINTEL => Row(Intel, "shuffle_up", Signed),
        Op::SubgroupShuffleDownINTEL => Row(Intel, "shuffle_down", Signed),
        Op::SubgroupBlockReadINTEL | Op::SubgroupImageBlockReadINTEL => Row(Intel, "block_read", Unsigned),
        Op::SubgroupBlockWriteINTEL | Op::SubgroupImageBlockWriteINTEL => Row(Intel, "block_write", Unsigned),
        _ => return None,
    })
}

impl<'a> Lowering<'a> {
    pub(super) fn group_prefix(&self, operands: &mut Operands) -> Result<&'static str> {
        match Scope::from_u32(self.constant_word(operands.word()?)?) {
            Some(Scope::Workgroup) => Ok("work_group"),
            Some(Scope::Subgroup) => Ok("sub_group"),
            _ => bail!("its execution scope is neither Workgroup nor Subgroup"),
        }
    }

    pub(super) fn group_operation(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let Row(form, stem, sign) = row(it.op).expect("it chose this handler");
        if form == Form::Intel {
            return self.intel_subgroup_operation(it, stem, sign);
        }
        let group = self.group_prefix(it.operands)?;

        let operation = form
            .has_operation()
            .then(|| it.operands.choice("group operation", GroupOperation::from_u32))
            .transpose()?;
        let mut arguments = Arguments::new();
        if !it.operands.is_empty() {
            arguments.push(Argument::number(self.next_value(it.operands)?, sign)?);
        }
        while !it.operands.is_empty() {
            let index = self.next_value(it.operands)?;
            let is_delta = form == Form::Rotate && arguments.len() == 1;
            ensure!(arguments.len() < 3, "it has too many operands");
            for lane in 0..index.ty().lanes().unwrap_or(1) {
                let index = if index.ty().lanes().is_some() { self.build.extract(index, lane)? } else { index };
                arguments.push(match form == Form::Broadcast && group == "work_group" {
                    true => self.size_argument(index)?,
                    false => Argument::number(
                        self.build.resize(index, self.module.int(32), false)?,
                        if is_delta { Sign::Signed } else { Sign::Unsigned },
                    )?,
                });
            }
        }
        let kind = match (form, operation) {
            (Form::Rotate, _) if arguments.len() == 3 => "clustered_",
            (_, None) => "",
            (Form::BallotCount, Some(GroupOperation::Reduce)) => "ballot_bit_count",
            (Form::BallotCount, Some(GroupOperation::InclusiveScan)) => "ballot_inclusive_scan",
            (Form::BallotCount, Some(GroupOperation::ExclusiveScan)) => "ballot_exclusive_scan",
            (Form::Uniform, Some(GroupOperation::Reduce)) => "reduce_",
            (Form::Uniform, Some(GroupOperation::InclusiveScan)) => "scan_inclusive_",
            (Form::Uniform, Some(GroupOperation::ExclusiveScan)) => "scan_exclusive_",
            (Form::NonUniform, Some(GroupOperation::Reduce)) => "non_uniform_reduce_",
            (Form::NonUniform, Some(GroupOperation::InclusiveScan)) => "non_uniform_scan_inclusive_",
            (Form::NonUniform, Some(GroupOperation::ExclusiveScan)) => "non_uniform_scan_exclusive_",
            (Form::NonUniform, Some(GroupOperation::ClusteredReduce)) => "clustered_reduce_",
            (_, Some(operation)) => bail!("the group operation {operation:?} is not supported here"),
        };
        let (name, ty) = (format!("{group}_{kind}{stem}"), it.ty.llvm);
        ensure!(ty.is_number(), "it cannot give {ty}");
        // OpenCL C has few overloads for vectors, so each lane gets a call.
        match arguments
            .first()
            .map(|first| first.value)
            .filter(|first| first.ty().lanes().is_some() && (first.ty() == ty || it.op == Op::GroupNonUniformAllEqual))
        {
            None => self.call_with_int_for_bool(&name, &mut arguments, ty, Effects::Convergent),
            Some(vector) => {
                let mut lanes = Vec::new();
                for lane in 0..vector.ty().lanes().unwrap_or(0) {
                    arguments[0] = Argument::number(self.build.extract(vector, lane)?, sign)?;
                    lanes.push(self.call_with_int_for_bool(&name, &mut arguments, ty.scalar(), Effects::Convergent)?);
                }
                let answers = self.build.assemble(vector.ty().with_scalar(lanes[0].ty()), &lanes)?;
                if ty.lanes().is_some() { Ok(answers) } else { self.reduce(Opcode::LLVMAnd, answers) }
            }
        }
    }

    fn intel_subgroup_operation(&mut self, it: &mut Operation<'a, '_>, stem: &str, sign: Sign) -> Result<Value<'a>> {
        let objects = it.operands.rest().iter().map(|&id| self.object(id)).collect::<Result<Vec<_>>>()?;
        let Some(last) = objects.last() else { bail!("it has too few operands") };
        let data = if it.ty.llvm.is_void() { last.value.ty() } else { it.ty.llvm };
        let mut arguments = Arguments::new();
        for (position, &object) in objects.iter().enumerate() {
            let (is_last, is_block) = (position + 1 == objects.len(), sign == Sign::Unsigned);
            arguments.push(match self.ty(object.ty)?.kind {
                Kind::Pointer { .. } => {
                    self.pointer_argument(object, number_type(data.scalar(), sign)?, if is_last { "K" } else { "" })?
                }
                _ if is_last && (!is_block || it.ty.llvm.is_void()) => self.argument(object, Sign::Unsigned)?,
                _ => self.argument(object, Sign::Signed)?,
            });
        }
        let mut name = format!("intel_sub_group_{stem}");
        if sign == Sign::Unsigned {
            name += [(8, "_uc"), (16, "_us"), (64, "_ul")]
                .iter()
                .find(|(bits, _)| *bits == data.bits())
                .map_or("", |(_, suffix)| suffix);
            name.extend(data.lanes().map(|lanes| lanes.to_string()));
        }
        self.call_builtin(&name, &arguments, it.ty.llvm, Effects::Convergent)
    }

    pub(super) fn async_copy(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        ensure!(self.group_prefix(it.operands)? == "work_group", "its execution scope is not Workgroup");
        if it.op == Op::GroupWaitEvents {
            let (count, events) = (self.next_argument(it.operands, Sign::Signed)?, self.next_value(it.operands)?);
            let events = self.generic_argument(events, CType::named("ocl_event"), "")?;
            return self.call_builtin("wait_group_events", &[count, events], it.ty.llvm, Effects::Convergent);
        }
        let (target, source) = (self.next_object(it.operands)?, self.next_object(it.operands)?);
        let (count, stride) = (self.next_value(it.operands)?, self.next_value(it.operands)?);
        let element = number_type(self.pointee(target)?.llvm, Sign::Signed)?;
        let arguments = [
            self.pointer_argument(target, element.clone(), "")?,
            self.pointer_argument(source, element, "K")?,
            self.size_argument(count)?,
            self.size_argument(stride)?,
            self.next_argument(it.operands, Sign::Signed)?,
        ];
        self.call_builtin("async_work_group_strided_copy", &arguments, it.ty.llvm, Effects::Convergent)
    }
}
