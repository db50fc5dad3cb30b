//! The types of debug information.

use spirv::StorageClass;

use super::fields::{Fields, GivenFlags};
use crate::decode::{DebugOp, Dialect};
use crate::error::Result;
use crate::llvm::debug::{Composite, Description, Member, MemberDescription, Type};
use crate::lower::debug_state::{Meaning, Underlying};
use crate::lower::ids::Entry;
use crate::lower::kinds::Kind;
use crate::lower::lowering::Lowering;
use crate::target::Space;

// DWARF's numbers, in SPIR-V's order.
/// None, address, Boolean, float, signed, signed character, unsigned, unsigned character, complex.
const ENCODINGS: [u32; 9] = [0, 0x01, 0x02, 0x04, 0x05, 0x06, 0x07, 0x08, 0x03];
/// Address, Boolean, unsigned, unsigned character.
const UNSIGNED_ENCODINGS: [u32; 4] = [0x01, 0x02, 0x07, 0x08];
/// Constant, volatile, restricted, atomic.
const QUALIFIERS: [u32; 4] = [0x26, 0x35, 0x37, 0x47];
/// Class, struct, union.
const COMPOSITES: [u32; 3] = [0x02, 0x13, 0x17];
const LVALUE_REFERENCE: u32 = 0x10;
const RVALUE_REFERENCE: u32 = 0x42;

/// Of `NonSemantic.Shader.DebugInfo.200`.
const SUBRANGE: u32 = 201;

impl<'a> Lowering<'a> {
    /// With its size in bits, or zero.
    fn next_type(&mut self, fields: &mut Fields) -> Result<(Type<'a>, u64, Underlying)> {
        let (id, void) = (fields.operands.peek(0)?, (Type::VOID, 0, Underlying::NoObject));
        if self.ty(id).is_ok_and(|ty| matches!(ty.kind, Kind::Void)) {
            return fields.word().map(|_| void);
        }
        Ok(match self.next_meaning(fields)? {
            Meaning::Nothing => void,
            Meaning::Type(ty, bits, underlying) => (ty, bits, underlying),
            Meaning::Composite(composite, bits) => (composite.as_type(), bits, Underlying::Other),
            Meaning::Signature(signature) => (signature.into(), 0, Underlying::NoObject),
            _ => bail!("%{id} is not a type"),
        })
    }

    /// For a variable, a member or an element. LLVM does not allow one to be void, even under another name.
    pub(super) fn next_object_type(&mut self, fields: &mut Fields) -> Result<(Type<'a>, u64)> {
        Ok(match self.next_type(fields)? {
            (_, _, Underlying::NoObject) => (self.debug.units[0].basic_type("<unknown>", 0, 0), 0),
            (ty, bits, _) => (ty, bits),
        })
    }

    fn next_in(&self, table: &[u32], kind: &str, fields: &mut Fields) -> Result<u32> {
        let number = self.debug_number(fields)?;
        table.get(number as usize).copied().ok_or_else(|| error!("{number} is not a known {kind}"))
    }

    pub(super) fn describe_type(&mut self, op: DebugOp, fields: &mut Fields<'a>) -> Result<Meaning<'a>> {
        use DebugOp::*;
        let (ty, bits) = match op {
            DebugTypeBasic => {
                let (name, bits) = (self.debug_text(fields.word()?)?, self.debug_size(fields)?);
                let encoding = self.next_in(&ENCODINGS, "encoding", fields)?;
                let underlying =
                    if UNSIGNED_ENCODINGS.contains(&encoding) { Underlying::Unsigned } else { Underlying::Other };
                return Ok(Meaning::Type(self.debug.units[0].basic_type(name, bits, encoding), bits, underlying));
            }
            DebugTypePointer => (self.describe_pointer(fields)?, self.target.pointer_bits.into()),
            DebugTypeQualifier => {
                let (base, bits, underlying) = self.next_type(fields)?;
                let tag = self.next_in(&QUALIFIERS, "qualifier", fields)?;
                return Ok(Meaning::Type(self.debug.units[0].derived_type(tag, base), bits, underlying));
            }
            DebugTypeArray => self.describe_array(fields)?,
            DebugTypeVector => {
                let ((lane, lane_bits), lanes) = (self.next_object_type(fields)?, self.debug_number(fields)?);
                let bits = lane_bits.saturating_mul(u64::from(lanes).next_power_of_two());
                (self.debug.units[0].vector_type(lane, lanes, bits), bits)
            }
            DebugTypedef => {
                let (name, (base, bits, underlying)) = (self.debug_text(fields.word()?)?, self.next_type(fields)?);
                let what = self.next_description(name, fields)?;
                return Ok(Meaning::Type(self.debug.units[fields.unit].typedef(what, base), bits, underlying));
            }
            DebugTypeEnum => return self.describe_enumeration(fields),
            DebugTypePtrToMember => {
                let (pointee, class) = (self.next_meaning(fields)?, self.next_meaning(fields)?);
                let Meaning::Composite(class, _) = class else { return Ok(Meaning::Nothing) };
                let (pointee, words) = match pointee {
                    Meaning::Signature(method) => (method.into(), 2),
                    Meaning::Type(field, ..) => (field, 1),
                    Meaning::Composite(field, _) => (field.as_type(), 1),
                    _ => return Ok(Meaning::Nothing),
                };
                let bits = words * u64::from(self.target.pointer_bits);
                (self.debug.units[0].member_pointer_type(pointee, class, bits), bits)
            }
            DebugTypeFunction => {
                let (_flags, mut types) = (fields.word()?, Vec::new());
                while !fields.operands.is_empty() {
                    types.push(self.next_type(fields)?.0);
                }
                return Ok(Meaning::Signature(self.debug.units[0].signature(&types)));
            }
            DebugTypeComposite => return self.describe_composite(fields),
            _ => return Ok(Meaning::Nothing),
        };
        Ok(Meaning::Type(ty, bits, Underlying::Other))
    }

    fn describe_pointer(&mut self, fields: &mut Fields<'a>) -> Result<Type<'a>> {
        let ((pointee, ..), class, flags) =
            (self.next_type(fields)?, self.debug_number(fields)?, self.debug_flags(fields)?);
        // DWARF has SPIR's numbers for SPIR's spaces. On a target, a pointer in memory can be used as a generic one.
        let space = match StorageClass::from_u32(class).filter(|_| !self.is_native()) {
            Some(StorageClass::CrossWorkgroup) => Space::Global,
            Some(StorageClass::UniformConstant) => Space::Constant,
            Some(StorageClass::Workgroup) => Space::Local,
            Some(StorageClass::Generic) => Space::Generic,
            _ => Space::Private,
        };
        let unit = &self.debug.units[0];
        let ty = match pointee {
            _ if flags.has(GivenFlags::LVALUE_REFERENCE) => unit.derived_type(LVALUE_REFERENCE, pointee),
            _ if flags.has(GivenFlags::RVALUE_REFERENCE) => unit.derived_type(RVALUE_REFERENCE, pointee),
            _ => unit.pointer_type(pointee, self.target.pointer_bits.into(), space as u32),
        };
        Ok(if flags.has(GivenFlags::ARTIFICIAL) { unit.artificial(ty) } else { ty })
    }

    /// -1 for one that is not a constant.
    fn array_length(&self, id: u32) -> Result<i64> {
        let range = self.debug.instructions.get(&id).filter(|found| found.number == SUBRANGE);
        let count = range.map_or(Ok(id), |range| range.operands.peek(2))?;
        Ok(self.constant_number(count).ok().and_then(|count| count.try_into().ok()).unwrap_or(-1))
    }

    fn describe_array(&mut self, fields: &mut Fields<'a>) -> Result<(Type<'a>, u64)> {
        let ((element, element_bits), mut counts) = (self.next_object_type(fields)?, fields.operands.rest());
        // llvm-spirv follows the lengths with as many lower bounds.
        let (first_half, second_half) = counts.split_at(counts.len() / 2);
        let is_no_bound = |&id: &u32| self.is_debug_none(id) || self.constant_number(id).is_ok_and(|bound| bound == 0);
        if first_half.len() == second_half.len() && second_half.iter().all(is_no_bound) {
            counts = first_half;
        }
        let lengths = counts.iter().map(|&id| self.array_length(id)).collect::<Result<Vec<_>>>()?;
        let bits = lengths.iter().fold(element_bits, |bits, &length| bits.saturating_mul(length.max(0) as u64));
        Ok((self.debug.units[0].array_type(element, &lengths, bits), bits))
    }

    fn describe_enumeration(&mut self, fields: &mut Fields<'a>) -> Result<Meaning<'a>> {
        let name = self.debug_text(fields.word()?)?;
        // It may have no base, but not one that leads to none.
        let (base, underlying) = match self.next_type(fields)? {
            (_, _, Underlying::NoObject) => (Type::VOID, Underlying::Other),
            (base, _, underlying) => (base, underlying),
        };
        let is_unsigned = underlying == Underlying::Unsigned;
        let (what, bits, _flags) = (self.next_description(name, fields)?, self.debug_size(fields)?, fields.word()?);
        let mut values = Vec::new();
        while let Some(id) = fields.operands.optional() {
            let Entry::Object(value) = self.ids.get(id)? else { bail!("%{id} is not a constant") };
            let (number, unused) = (self.constant_number(id)?, 64 - value.value.ty().bits());
            let extended = if is_unsigned { number as i64 } else { ((number << unused) as i64) >> unused };
            values.push((self.debug_text(fields.word()?)?, extended));
        }
        let ty = self.debug.units[fields.unit].enumeration(what, base, bits, &values, is_unsigned);
        Ok(Meaning::Type(ty, bits, underlying))
    }

    fn describe_composite(&mut self, fields: &mut Fields<'a>) -> Result<Meaning<'a>> {
        let (name, tag) = (self.debug_text(fields.word()?)?, self.next_in(&COMPOSITES, "kind of composite", fields)?);
        let (what, _symbol, bits) = (self.next_description(name, fields)?, fields.word()?, self.debug_size(fields)?);
        let what = Description { flags: self.debug_flags(fields)?.in_llvm(), ..what };
        let composite = self.debug.units[fields.unit].composite(what, tag, bits);
        self.debug.unfilled.push((composite, fields.operands.rest()));
        Ok(Meaning::Composite(composite, bits))
    }

    /// `None` for a static member, which is described as a global variable.
    fn describe_field(&mut self, owner: Composite<'a>, fields: &mut Fields<'a>) -> Result<Option<Member<'a>>> {
        let (name, (ty, type_bits)) = (self.debug_text(fields.word()?)?, self.next_object_type(fields)?);
        let (file, line, _) = self.debug_place(fields)?;
        if fields.dialect == Dialect::OpenCl {
            let _owner = fields.word()?;
        }
        let (offset, bits, flags) = (self.debug_size(fields)?, self.debug_size(fields)?, self.debug_flags(fields)?);
        let is_bit_field = flags.has(GivenFlags::BIT_FIELD) || offset % 8 != 0 || (1..type_bits).contains(&bits);
        let what = Description { name, scope: owner.as_scope(), file, line, flags: flags.in_llvm() };
        let member = MemberDescription { ty, offset, bits, is_bit_field: is_bit_field && type_bits > 0 };
        Ok((!flags.has(GivenFlags::STATIC_MEMBER)).then(|| self.debug.units[0].field(what, member)))
    }

    fn describe_base(&mut self, owner: Composite<'a>, fields: &mut Fields<'a>) -> Result<Option<Member<'a>>> {
        if fields.dialect == Dialect::OpenCl {
            let _owner = fields.word()?;
        }
        let ((base, _), offset, _bits) = (self.next_object_type(fields)?, self.debug_size(fields)?, fields.word()?);
        Ok(Some(self.debug.units[0].base(owner, base, offset, self.debug_flags(fields)?.in_llvm())))
    }

    pub(super) fn fill_composite(&mut self, owner: Composite<'a>, ids: &[u32]) -> Result<()> {
        let mut members = Vec::new();
        for &id in ids {
            let Some(&instruction) = self.debug.instructions.get(&id) else { bail!("%{id} is not a member") };
            let member = match instruction.op() {
                Some(DebugOp::DebugTypeMember) => self.describe_field(owner, &mut Fields::of(instruction)),
                Some(DebugOp::DebugTypeInheritance) => self.describe_base(owner, &mut Fields::of(instruction)),
                _ => match self.described(id)?.meaning {
                    Meaning::Declaration(method) => Ok(Some(method.into())),
                    _ => Ok(None),
                },
            };
            members.extend(member.map_err(|error| instruction.whole.blame(error))?);
        }
        self.debug.units[0].set_members(owner, &members);
        Ok(())
    }
}
