//! Calls that are named after their instruction, and take its operands as they are.

use spirv::{Op, StorageClass};

use super::builtins::{Argument, Arguments, Effects, Sign, opencl_name};
use super::groups::Form;
use super::handler::Operation;
use super::ids::Entry;
use super::images::image_mask;
use super::kinds::Kind;
use super::lowering::Lowering;
use super::{groups, pipes};
use crate::error::Result;
use crate::llvm::Value;
use crate::mangle::CType;
use crate::target::Space;

/// The position of the one operand that is a number, and not an id.
fn literal_position(op: Op) -> Option<usize> {
    match op {
        Op::GenericCastToPtrExplicit => Some(1),
        Op::ImageSampleExplicitLod | Op::ImageRead | Op::ImageFetch => Some(2),
        Op::ImageWrite => Some(3),
        _ => groups::row(op).filter(|row| row.0.has_operation()).map(|_| 1),
    }
}

/// As llvm-spirv has it. Scopes and semantics are always signed.
fn operand_sign(op: Op, position: usize, is_last: bool) -> Sign {
    use Op::*;
    let is_unsigned = match op {
        AtomicUMin | AtomicUMax => position == 0 || position == 3,
        SubgroupBlockReadINTEL | SubgroupBlockWriteINTEL => true,
        SubgroupImageBlockReadINTEL | SubgroupImageBlockWriteINTEL => position == 2,
        // A lane, or a distance between lanes.
        SubgroupShuffleINTEL
        | SubgroupShuffleXorINTEL
        | SubgroupShuffleUpINTEL
        | SubgroupShuffleDownINTEL
        | GroupNonUniformShuffle
        | GroupNonUniformShuffleXor
        | GroupNonUniformShuffleUp
        | GroupNonUniformShuffleDown
        | GroupNonUniformBroadcast => is_last,
        _ => groups::row(op).is_some_and(|row| {
            let is_cluster_size = position == 3 && matches!(row.0, Form::NonUniform | Form::Rotate);
            is_cluster_size || position > 0 && row.2 == Sign::Unsigned
        }),
    };
    if is_unsigned { Sign::Unsigned } else { Sign::Signed }
}

fn is_convergent(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        ControlBarrier | MemoryBarrier | MemoryNamedBarrier | NamedBarrierInitialize | GroupAsyncCopy | GroupWaitEvents
    ) || matches!(op, ControlBarrierArriveINTEL | ControlBarrierWaitINTEL)
        || groups::row(op).is_some()
        || pipes::function(op).is_some_and(|(_, is_for_group)| is_for_group)
}

impl<'a> Lowering<'a> {
    fn friendly_argument(&mut self, id: u32, sign: Sign) -> Result<Argument<'a>> {
        if let Entry::Function(index) = *self.ids.get(id)? {
            return self.generic_argument(self.invoke_pointer(index)?, CType::Scalar("v"), "");
        }
        let object = self.object(id)?;
        match self.ty(object.ty)?.kind {
            Kind::Array(element) => Ok(Argument {
                value: self.address_of(object.value)?,
                ty: self.c_type(element, sign)?.pointer(Space::Private, ""),
            }),
            Kind::Struct { .. } => Ok(Argument {
                value: self.address_of(object.value)?,
                ty: CType::Scalar("v").pointer(Space::Private, ""),
            }),
            _ => self.argument(object, sign),
        }
    }

    pub(super) fn call_friendly(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (op, ty, mut arguments) = (it.op, it.ty.llvm, Arguments::new());
        let (mut name, mut texel_sign) = (format!("__spirv_{op:?}"), Sign::Signed);
        while !it.operands.is_empty() {
            let position = arguments.len();
            if literal_position(op) != Some(position) {
                let id = it.operands.word()?;
                let sign = match (op, position) {
                    (Op::ImageWrite, 2) => image_mask(&mut it.operands.clone())?.1,
                    _ => operand_sign(op, position, it.operands.is_empty()),
                };
                arguments.push(self.friendly_argument(id, sign)?);
                continue;
            }
            if position > 1 {
                texel_sign = image_mask(&mut it.operands.clone())?.1;
            }
            let literal = it.operands.word()?;
            if op == Op::GenericCastToPtrExplicit {
                name += match StorageClass::from_u32(literal) {
                    Some(StorageClass::Workgroup) => "_ToLocal",
                    Some(StorageClass::Function) => "_ToPrivate",
                    _ => "_ToGlobal",
                };
            }
            arguments.push(Argument::number(self.word(literal), Sign::Signed)?);
        }
        // Overloads cannot differ only in their result.
        match (op, it.ty.kind) {
            (
                Op::ImageSampleExplicitLod
                | Op::ImageRead
                | Op::ImageFetch
                | Op::ImageQuerySize
                | Op::ImageQuerySizeLod,
                _,
            ) => {
                name = format!("{name}_R{}", opencl_name(ty, texel_sign)?);
            }
            (Op::SubgroupBlockReadINTEL | Op::SubgroupImageBlockReadINTEL, _) => {
                name = format!("{name}_R{}", opencl_name(ty, Sign::Signed)?);
                if let Some(Argument { ty: CType::Pointer(pointee), .. }) = arguments.first_mut()
                    && let (CType::Qualified(_, qualifiers, _), Op::SubgroupBlockReadINTEL) = (&mut **pointee, op)
                {
                    *qualifiers = "K";
                }
            }
            (Op::ReadClockKHR, _) => name = format!("{name}_R{}", opencl_name(ty, Sign::Unsigned)?),
            (Op::CreatePipeFromPipeStorage, Kind::Pipe(access)) => {
                name += ["_read", "_write", "_readwrite"][access as usize]
            }
            (Op::BuildNDRange, _) => {
                let sizes = arguments.first().and_then(|sizes| sizes.value.allocated_type()?.part_count());
                name += &format!("_{}D", sizes.unwrap_or(1));
            }
            _ => {}
        }
        self.call_builtin(&name, &arguments, ty, if is_convergent(op) { Effects::Convergent } else { Effects::Memory })
    }
}
