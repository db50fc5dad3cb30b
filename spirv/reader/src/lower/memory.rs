//! Loads, stores, copies and addresses.

use smallvec::SmallVec;
use spirv::{MemoryAccess, Op};

use super::handler::Operation;
use super::ids::Object;
use super::kinds::{Kind, Ty};
use super::lowering::Lowering;
use crate::decode::Operands;
use crate::error::Result;
use crate::llvm::{Access, IntPredicate, Lifetime, Opcode, Type, Value};

/// Reads one set of memory operands, if any are left.
fn memory_operands(operands: &mut Operands) -> Result<Access> {
    let mask = MemoryAccess::from_bits_retain(operands.optional().unwrap_or(0));
    let alias_hints = MemoryAccess::ALIAS_SCOPE_INTEL_MASK | MemoryAccess::NO_ALIAS_INTEL_MASK;
    let known = MemoryAccess::VOLATILE | MemoryAccess::ALIGNED | MemoryAccess::NONTEMPORAL | alias_hints;
    ensure!(known.contains(mask), "the memory operands {:#x} are not supported", mask.bits());
    let alignment =
        mask.contains(MemoryAccess::ALIGNED).then(|| operands.word()).transpose()?.filter(|&bytes| bytes != 0);
    for _ in mask.intersection(alias_hints) {
        let _scopes = operands.word()?;
    }
    Ok(Access {
        alignment,
        volatile: mask.contains(MemoryAccess::VOLATILE),
        nontemporal: mask.contains(MemoryAccess::NONTEMPORAL),
    })
}

impl<'a> Lowering<'a> {
    /// Adds what is known of the pointer to what the instruction says.
    pub(super) fn through(&self, pointer: Object<'a>, access: Access) -> Access {
        let alignment = access.alignment.or(pointer.origin.in_packed_struct.then_some(1));
        Access { alignment, volatile: access.volatile || self.is_volatile(pointer), ..access }
    }

    pub(super) fn pointee(&self, pointer: Object<'a>) -> Result<Ty<'a>> {
        self.ty(self.ty(pointer.ty)?.pointee()?)
    }

    /// An integer of an odd width touches only the bytes that hold its bits: a neighbour may lie in the rest.
    fn exact_access(&self, ty: Ty<'a>, access: Access) -> Result<Option<(Type<'a>, Access)>> {
        if ty.llvm == ty.stored || !ty.llvm.is_scalar_int() {
            return Ok(None);
        }
        let alignment = access.alignment.or(Some(self.module.alignment_of(ty.stored)?));
        Ok(Some((self.module.int(ty.llvm.bits().next_multiple_of(8)), Access { alignment, ..access })))
    }

    pub(super) fn load(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (pointer, access) = (it.operands.word()?, memory_operands(it.operands)?);
        if let Some(value) = self.load_builtin_variable(pointer, it.ty.llvm)? {
            return Ok(value);
        }
        if let Some(&sampler) = self.constants.samplers.get(&pointer) {
            return Ok(self.object(sampler)?.value);
        }
        if it.ty.llvm != it.ty.stored && it.ty.llvm.is_pointer() && self.points_to_function(it.ty) {
            self.expect_room_for_code(it.ty)?;
        }
        let pointer = self.object(pointer)?;
        let access = self.through(pointer, access);
        match self.exact_access(it.ty, access)? {
            Some((bytes, access)) => {
                self.build.resize(self.build.load(bytes, pointer.value, access)?, it.ty.llvm, false)
            }
            None => self.reform(self.build.load(it.ty.stored, pointer.value, access)?, it.ty.llvm),
        }
    }

    pub(super) fn store(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (pointer, object) = (self.next_object(it.operands)?, self.next_object(it.operands)?);
        let access = self.through(pointer, memory_operands(it.operands)?);
        match self.exact_access(self.ty(object.ty)?, access)? {
            Some((bytes, access)) => {
                self.build.store(self.build.resize(object.value, bytes, false)?, pointer.value, access)
            }
            None => self.build.store(self.to_stored(object)?, pointer.value, access),
        }
    }

    pub(super) fn copy_memory(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (target, source) = (self.next_object(it.operands)?, self.next_object(it.operands)?);
        let size = match it.op {
            Op::CopyMemorySized => self.next_value(it.operands)?,
            _ => self.size_type().with_bits(self.module.size_of(self.pointee(target)?.stored)?)?,
        };
        let writing = memory_operands(it.operands)?;
        let reading = if it.operands.is_empty() { writing } else { memory_operands(it.operands)? };
        // The specification does not forbid an overlap.
        let may_overlap = self.may_share_memory(target, source)?;
        self.build.copy(
            (target.value, self.through(target, writing)),
            (source.value, self.through(source, reading)),
            size,
            may_overlap,
        )
    }

    fn may_share_memory(&self, first: Object<'a>, second: Object<'a>) -> Result<bool> {
        let spaces = [self.ty(first.ty)?.space()?, self.ty(second.ty)?.space()?];
        Ok(spaces[0] == spaces[1] || spaces.contains(&crate::target::Space::Generic))
    }

    pub(super) fn access_chain(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let base_id = it.operands.word()?;
        let base = self.object(base_id)?;
        let (start, mut indices) = (self.pointee(base)?, SmallVec::<[_; 4]>::new());
        ensure!(self.ty(base.ty)?.space()? == it.ty.space()?, "its storage class is not that of its base");
        let inbounds = matches!(it.op, Op::InBoundsAccessChain | Op::InBoundsPtrAccessChain);
        indices.push(match it.op {
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => self.next_value(it.operands)?,
            _ => self.word(0),
        });
        it.origin = base.origin;
        let mut reached = start;
        while !it.operands.is_empty() {
            let mut index = self.next_value(it.operands)?;
            let next = match reached.kind {
                Kind::Array(element) => element,
                // One producer reaches into a builtin with a byte offset, and says so only by the result's type.
                Kind::Vector(_) if base.origin.is_builtin && self.ty(it.ty.pointee()?)?.llvm == self.module.int(8) => {
                    let vector = self.build.element_address(start.stored, base.value, &indices, inbounds)?;
                    return self.build.element_address(self.module.int(8), vector, &[index], inbounds);
                }
                Kind::Vector(lane) => lane,
                Kind::Struct { members, packed, .. } => {
                    let Some(position) = index.as_unsigned() else { bail!("an index into a struct is not a constant") };
                    let Some(&member) = members.get(position as usize) else {
                        bail!("{} has no member {position}", reached.llvm)
                    };
                    it.origin.in_packed_struct |= packed;
                    index = self.word(position as u32);
                    member
                }
                _ => bail!("it indexes into {}", reached.llvm),
            };
            indices.push(index);
            reached = self.ty(next)?;
        }
        if base.origin.is_builtin {
            self.note_builtin_part(it.id, base_id, &indices)?;
        }
        // A pointer to void counts in bytes.
        let unit = if matches!(start.kind, Kind::Void) { self.module.int(8) } else { start.stored };
        self.build.element_address(unit, base.value, &indices, inbounds)
    }

    pub(super) fn compare_pointers(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (left, right, build) = (self.next_object(it.operands)?, self.next_value(it.operands)?, &self.build);
        if it.op != Op::PtrDiff {
            return build.compare(
                if it.op == Op::PtrEqual { IntPredicate::LLVMIntEQ } else { IntPredicate::LLVMIntNE },
                left.value,
                right,
            );
        }
        let address = |pointer| build.cast(Opcode::LLVMPtrToInt, pointer, self.size_type());
        let bytes = build.binary(Opcode::LLVMSub, address(left.value)?, address(right)?)?;
        let stride = self.module.size_of(self.pointee(left)?.stored)?.max(1);
        build.resize(build.binary_with(Opcode::LLVMSDiv, bytes, stride)?, it.ty.llvm, true)
    }

    pub(super) fn size_of(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let pointer = self.next_object(it.operands)?;
        it.ty.llvm.with_bits(self.module.size_of(self.pointee(pointer)?.stored)?)
    }

    pub(super) fn mark_lifetime(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (pointer, size) = (self.next_object(it.operands)?, u64::from(it.operands.word()?));
        // LLVM's markers cover all of one `alloca`.
        let whole = pointer.value.allocated_type().map(|ty| self.module.size_of(ty)).transpose()?;
        if whole.is_none_or(|whole| size != 0 && size < whole) {
            self.body.lifetimes_are_inexact = true;
            return Ok(pointer.value);
        }
        let edge = if it.op == Op::LifetimeStart { Lifetime::Start } else { Lifetime::End };
        let marker = self.build.mark_lifetime(edge, pointer.value)?;
        self.body.lifetime_markers.push(marker);
        Ok(marker)
    }
}
