//! What a load from a constant table can give.

use smallvec::SmallVec;

use crate::domain::gcd;
use crate::domain::int::Sign;
use crate::ir::{Builder, Load, Module, Opcode, Use, Value};

/// The most places in one table that one load may read.
const MOST_ENTRIES: usize = 32;
/// The walk to a base is bounded, to keep time linear and to end on unreachable cycles.
const MOST_STEPS: usize = 8;
const INDEX_WIDTH: u32 = 64;

/// An address as `base + fixed`, plus each index times its scale.
struct Address<'ir> {
    base: Value<'ir>,
    fixed: i64,
    scaled: SmallVec<[(Use<'ir>, u64); 2]>,
    /// No index can wrap round the address space.
    is_inbounds: bool,
}

impl<'ir> Address<'ir> {
    fn of(pointer: Value<'ir>, module: Module<'ir>) -> Option<Self> {
        let mut address = Self { base: pointer, fixed: 0, scaled: SmallVec::new(), is_inbounds: true };
        for _ in 0..MOST_STEPS {
            if let Some(cast) = address.base.as_cast_of(Opcode::AddrSpaceCast) {
                address.base = cast.source();
                continue;
            }
            let Some(gep) = address.base.as_gep() else { return Some(address) };
            if module.index_width(gep.ty().address_space()?) != INDEX_WIDTH {
                return None;
            }
            let offset = module.gep_offset(gep)?;
            address.base = gep.base();
            address.fixed = address.fixed.wrapping_add(offset.fixed as i64);
            for (index, scale) in offset.scaled {
                if let Some(number) = as_signed(index.value()) {
                    address.fixed = address.fixed.wrapping_add(number.wrapping_mul(scale as i64));
                } else {
                    address.is_inbounds &= gep.is_inbounds();
                    address.scaled.push((index, scale));
                }
            }
        }
        None
    }

    /// What the indices add is a multiple of this.
    fn stride(&self) -> Option<i64> {
        let common = self.scaled.iter().map(|&(_, scale)| u128::from(scale)).reduce(gcd)?;
        // A sum that wraps keeps only its factors of two.
        let stride = if self.is_inbounds { common } else { 1 << common.trailing_zeros() };
        Some(i64::try_from(stride).unwrap_or(1))
    }
}

fn as_signed(index: Value<'_>) -> Option<i64> {
    let bits = index.as_unsigned()?;
    let unused = u64::BITS - index.ty().int_width()?;
    Some((bits << unused) as i64 >> unused)
}

pub struct Entry<'ir> {
    /// What the indices add when the load reads it.
    pub indexed_bytes: i64,
    pub constant: Value<'ir>,
}

/// A plain load of a pointer, at some offset from a base.
pub struct Lookup<'ir> {
    load: Load<'ir>,
    address: Address<'ir>,
    module: Module<'ir>,
}

impl<'ir> Lookup<'ir> {
    pub fn of(load: Load<'ir>, module: Module<'ir>) -> Option<Self> {
        if load.is_volatile() || load.is_atomic() {
            return None;
        }
        Some(Self { load, address: Address::of(load.address(), module)?, module })
    }

    pub fn base(&self) -> Value<'ir> {
        self.address.base
    }

    /// All that it can read when its base is that constant. A load outside the table would be undefined.
    pub fn entries(&self, base: Value<'ir>) -> Option<Vec<Entry<'ir>>> {
        let base = Address::of(base, self.module).filter(|base| base.scaled.is_empty())?;
        let table = base.base.as_global()?;
        let last =
            i64::try_from(self.module.object_size(*table)?).ok()? - self.module.store_size(self.load.ty())? as i64;
        let start = base.fixed.wrapping_add(self.address.fixed);
        let (mut offset, stride) = match self.address.stride() {
            Some(stride) => (start.rem_euclid(stride), stride),
            None => (start, i64::MAX),
        };
        let mut entries = Vec::new();
        while (0..=last).contains(&offset) {
            if entries.len() == MOST_ENTRIES {
                return None;
            }
            let constant = table.constant_at(offset as u64, self.load.ty())?;
            entries.push(Entry { indexed_bytes: offset.wrapping_sub(start), constant });
            offset = offset.saturating_add(stride);
        }
        // With no entry read, nothing has shown that this is the table's true size.
        (!entries.is_empty()).then_some(entries)
    }

    /// Computes what the indices add, if there are any.
    pub fn indexed_bytes(&self, build: &Builder<'_, 'ir>) -> Option<Value<'ir>> {
        let ty = self.load.ty().with_int_width(INDEX_WIDTH);
        let term = |&(index, scale): &(Use<'ir>, u64)| {
            build.binary(Opcode::Mul, build.resize(index.value(), ty, Sign::Signed), ty.int(scale as i64))
        };
        self.address.scaled.iter().map(term).reduce(|sum, term| build.binary(Opcode::Add, sum, term))
    }
}
