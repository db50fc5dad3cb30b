//! Loads from constant tables: what the entries that an index can reach have in common.

use std::cell::RefCell;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::fact::small_width;
use super::ids::LookupId;
use crate::domain::int::Sign::{Signed, Unsigned};
use crate::domain::int::{Binary, Cast, Flags, Int, Predicate};
use crate::ir::{Global, Load, Module, Type, Use, Value, ValueKind};

/// A larger table is not read.
const MOST_BYTES: u64 = 1 << 16;
/// Nor is one of which a load may reach more entries.
const MOST_ENTRIES: u64 = 4096;
/// How many GEPs may lie between the table and the load.
const MOST_STEPS: usize = 4;

/// A load of an integer from a table, at `fixed` plus each index times its scale.
pub struct Lookup<'ir> {
    table: Global<'ir>,
    table_size: u64,
    width: u32,
    /// That of offsets.
    index_width: u32,
    fixed: u64,
    pub indices: SmallVec<[(Use<'ir>, u64); 2]>,
    /// Whether each step stays in the table, so that no index can be larger than that.
    is_inbounds: bool,
}

impl<'ir> Lookup<'ir> {
    /// `None` unless some index is no constant.
    pub fn of(load: Load<'ir>, module: Module<'ir>) -> Option<Self> {
        let geps = || std::iter::successors(load.address().as_gep(), |gep| gep.base().as_gep()).take(MOST_STEPS);
        let table = geps().last()?.base().as_global()?;
        let width = small_width(load.ty()).filter(|width| width % 8 == 0)?;
        table.constant_value().filter(|_| !load.is_volatile())?;
        let mut lookup = Self {
            table,
            table_size: module.object_size(*table).filter(|&size| size <= MOST_BYTES)?,
            width,
            index_width: Some(module.index_width(table.ty().address_space()?))
                .filter(|width| (32..=64).contains(width))?,
            fixed: 0,
            indices: SmallVec::new(),
            is_inbounds: geps().all(|gep| gep.is_inbounds()),
        };
        for gep in geps() {
            let offset = module.gep_offset(gep)?;
            lookup.fixed = lookup.fixed.wrapping_add(offset.fixed);
            lookup.indices.extend(offset.scaled);
        }
        let indices = || lookup.indices.iter().map(|(index, _)| index.value());
        let is_useful = indices().all(|index| small_width(index.ty()).is_some()) && !indices().all(Value::is_constant);
        is_useful.then_some(lookup)
    }

    /// The offsets at which it may read. To read outside the table is undefined.
    fn offsets(&self, indices: impl Iterator<Item = Option<Int>>) -> Option<Int> {
        let (number, none) = (|number| Int::constant(number, self.index_width), Flags::default());
        let mut offsets = number(self.fixed);
        for (index, &(_, scale)) in indices.zip(&self.indices) {
            let mut index = index?;
            if index.width() != self.index_width {
                let cast = if index.width() < self.index_width { Cast::Extend(Signed) } else { Cast::Truncate };
                index = index.cast(cast, self.index_width, none)?;
            }
            if self.is_inbounds {
                let most = self.table_size / scale;
                index = index.such_that(Predicate::Sle, &number(most))?;
                index = index.such_that(Predicate::Sge, &number(most.wrapping_neg()))?;
            }
            offsets = offsets.binary(Binary::Add, &index.binary(Binary::Mul, &number(scale), none)?, none)?;
        }
        offsets.such_that(Predicate::Ule, &number(self.table_size.checked_sub((self.width / 8).into())?))
    }
}

/// `None` for a byte that is undefined, or is part of no plain number.
type Bytes = Vec<Option<u8>>;

/// Writes a constant's bytes, for a little-endian host and target.
fn write<'ir>(constant: Value<'ir>, bytes: &mut [Option<u8>], module: Module<'ir>) {
    let ty = constant.ty();
    let mut fill = |known: &[u8]| {
        for (byte, &known) in bytes.iter_mut().zip(known) {
            *byte = Some(known);
        }
    };
    // A data layout may put padding between the elements.
    if let Some(raw) = constant.raw_elements().filter(|raw| module.store_size(ty) == Some(raw.len() as u64)) {
        fill(raw);
    } else if let (Some(number), Some(width)) = (constant.as_unsigned(), ty.int_width().filter(|width| width % 8 == 0))
    {
        fill(&number.to_le_bytes()[..width as usize / 8]);
    } else if matches!(constant.kind(), ValueKind::ConstantArray | ValueKind::ConstantStruct) {
        for (part, index) in constant.operands().zip(0..) {
            write(part, &mut bytes[module.offset_of(ty, index) as usize..], module);
        }
    } else if constant.is_zero() && is_plain_numbers(ty) {
        fill(&vec![0; module.store_size(ty).unwrap_or(0) as usize]);
    }
}

/// Whether it is integers of whole bytes, in arrays.
fn is_plain_numbers(mut ty: Type<'_>) -> bool {
    while ty.array_length().is_some() {
        ty = ty.element();
    }
    matches!(ty.int_width(), Some(8 | 16 | 32 | 64))
}

#[derive(Default)]
pub struct Tables<'ir> {
    pub lookups: PrimaryMap<LookupId, Lookup<'ir>>,
    contents: RefCell<FxHashMap<Global<'ir>, Bytes>>,
    /// By the table, the width of an entry and the offsets.
    found: RefCell<FxHashMap<(Global<'ir>, u32, Int), Int>>,
}

impl<'ir> Tables<'ir> {
    /// What a lookup gives for indices with these facts. `None` if it is undefined for them all.
    pub fn entries(
        &self,
        id: LookupId,
        indices: impl Iterator<Item = Option<Int>>,
        module: Module<'ir>,
    ) -> Option<Int> {
        let lookup = &self.lookups[id];
        let offsets = lookup.offsets(indices)?;
        let mut found = self.found.borrow_mut();
        let read = || self.read(lookup, &offsets, module).unwrap_or(Int::full(lookup.width));
        Some(*found.entry((lookup.table, lookup.width, offsets)).or_insert_with(read))
    }

    /// `None` where nothing is known.
    fn read(&self, lookup: &Lookup<'ir>, offsets: &Int, module: Module<'ir>) -> Option<Int> {
        let (view, bits) = (offsets.view(Unsigned), offsets.bits());
        let step = 1u64 << bits.known_low().min(MOST_BYTES.ilog2());
        let (first, last) = (view.low as u64 & !(step - 1) | bits.ones & (step - 1), view.high as u64);
        let is_too_many = last.saturating_sub(first) / step >= MOST_ENTRIES;
        if is_too_many || !module.is_little_endian() || cfg!(target_endian = "big") {
            return None;
        }
        let mut contents = self.contents.borrow_mut();
        let bytes = contents.entry(lookup.table).or_insert_with(|| {
            let mut bytes = vec![None; lookup.table_size as usize];
            write(lookup.table.constant_value().expect("a table is constant"), &mut bytes, module);
            bytes
        });
        let mut entries = Vec::new();
        for offset in (first..=last).step_by(step as usize).filter(|&offset| view.congruence.contains(offset.into())) {
            let entry = &bytes[offset as usize..][..lookup.width as usize / 8];
            entries.push(entry.iter().rev().try_fold(0, |number, &byte| Some(number << 8 | u64::from(byte?)))?);
        }
        Int::hull(entries.into_iter(), lookup.width)
    }
}
