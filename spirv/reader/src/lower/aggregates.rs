//! How the C conventions of x86-64 and AArch64 pass a struct.

use smallvec::SmallVec;

use super::lowering::Lowering;
use crate::error::Result;
use crate::llvm::Type;
use crate::target::Family;

/// No larger struct is ever in registers.
const MOST_BYTES: u64 = 64;

/// What is left of x86-64's registers for arguments. A struct goes in them whole, or not at all.
pub struct FreeRegisters {
    integers: u32,
    vectors: u32,
}

impl FreeRegisters {
    pub const ALL: Self = Self { integers: 6, vectors: 8 };

    /// Returns whether there were enough.
    fn take(&mut self, integers: u32, vectors: u32) -> bool {
        let fit = integers <= self.integers && vectors <= self.vectors;
        if fit {
            (self.integers, self.vectors) = (self.integers - integers, self.vectors - vectors);
        }
        fit
    }
}

/// A number, vector or pointer in a struct, with its offset.
type Field<'a> = (u64, Type<'a>);

fn is_in_vector_register(ty: Type) -> bool {
    ty.is_float() || ty.lanes().is_some()
}

impl<'a> Lowering<'a> {
    /// The depth is that of the type, and only parts that take room are visited.
    fn collect_fields(&self, ty: Type<'a>, offset: u64, fields: &mut SmallVec<[Field<'a>; 8]>) -> Result<()> {
        if !ty.is_aggregate() {
            fields.push((offset, ty));
        } else if self.module.size_of(ty)? > 0 {
            for index in 0..ty.part_count().unwrap_or(0) as u32 {
                self.collect_fields(ty.part(index)?, offset + self.module.offset_of(ty, index)?, fields)?;
            }
        }
        Ok(())
    }

    /// One register for each eight bytes: a vector register if they hold only floats and vectors.
    fn x86_registers(&self, fields: &[Field<'a>], size: u64) -> Result<Option<Type<'a>>> {
        let module = self.module;
        if let &[(0, vector)] = fields
            && (16..=u64::from(self.target.machine.x86_vector_bits / 8)).contains(&size)
            && module.size_of(vector)? == size
        {
            return module.tuple(&[module.int(64).vector(size as u32 / 8)?]).map(Some);
        }
        if size > 16 {
            return Ok(None);
        }
        let mut registers = vec![module.float(64)?; size.div_ceil(8) as usize];
        for &(offset, field) in fields {
            if offset % u64::from(module.alignment_of(field)?) != 0 {
                return Ok(None);
            }
            let is_small_vector = field.lanes().is_some() && module.size_of(field)? <= 4;
            if is_small_vector || !is_in_vector_register(field) {
                registers[offset as usize / 8] = module.int(64);
            }
        }
        module.tuple(&registers).map(Some)
    }

    /// Up to four like floats or vectors get a vector register each, and up to 16 other bytes the general ones.
    fn aarch64_registers(&self, ty: Type<'a>, fields: &[Field<'a>], size: u64) -> Result<Option<Type<'a>>> {
        let module = self.module;
        let register = |field: Type<'a>| match (field.lanes(), module.size_of(field).ok()?) {
            (Some(_), bytes @ (8 | 16)) => module.int(32).vector(bytes as u32 / 4).ok(),
            (None, _) if field.is_float() => module.float(field.bits()).ok(),
            _ => None,
        };
        if let Some(first) = fields.first().and_then(|&(_, field)| register(field))
            && fields.len() <= 4
            && module.size_of(first)? * fields.len() as u64 == size
            && fields.iter().all(|&(_, field)| register(field) == Some(first))
        {
            return first.array(fields.len() as u64).map(Some);
        }
        match size {
            17.. => Ok(None),
            16 if module.alignment_of(ty)? == 16 => Ok(Some(module.int(128))),
            _ => module.int(64).array(size.div_ceil(8)).map(Some),
        }
    }

    /// A type with the struct's bytes, which LLVM puts in the registers that C would. `None` if C uses memory.
    pub(super) fn registers_for(&self, ty: Type<'a>, free: &mut FreeRegisters) -> Result<Option<Type<'a>>> {
        let (size, mut fields) = (self.module.size_of(ty)?, SmallVec::new());
        if size > MOST_BYTES {
            return Ok(None);
        }
        self.collect_fields(ty, 0, &mut fields)?;
        if self.family() == Family::Aarch64 {
            return self.aarch64_registers(ty, &fields, size);
        }
        let Some(registers) = self.x86_registers(&fields, size)? else { return Ok(None) };
        let count = registers.part_count().unwrap_or(0) as u32;
        let vectors = (0..count).filter(|&index| registers.part(index).is_ok_and(is_in_vector_register)).count() as u32;
        Ok(free.take(count - vectors, vectors).then_some(registers))
    }

    /// For an argument that is no struct.
    pub(super) fn occupy_registers(&self, ty: Type<'a>, free: &mut FreeRegisters) {
        if is_in_vector_register(ty) {
            let bits = ty.bits() * ty.lanes().unwrap_or(1).next_power_of_two();
            free.vectors = free.vectors.saturating_sub(bits.div_ceil(self.target.machine.x86_vector_bits));
        } else {
            free.take(ty.bits().div_ceil(64).max(1), 0);
        }
    }
}
