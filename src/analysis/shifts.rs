//! What a GEP adds to the offsets of its base.

use rustc_hash::FxHashMap;

use super::values::Ranges;
use crate::domain::int::Sign;
use crate::domain::offsets::{Offsets, Overflow, Shift};
use crate::ir::{Editor, Gep, Module, Use, Value};

/// Those of the GEPs with an index that is no constant. They are costly, and hold of a copy and after narrowing too.
pub type KnownShifts<'ir> = FxHashMap<Value<'ir>, Shift>;

pub struct Shifts<'a, 'ir> {
    known: &'a mut KnownShifts<'ir>,
    module: Module<'ir>,
    editor: &'a Editor<'ir>,
    /// Those of the function that is being read, once an index there has been no constant.
    ranges: Option<Ranges<'ir>>,
}

impl<'a, 'ir> Shifts<'a, 'ir> {
    pub fn new(module: Module<'ir>, known: &'a mut KnownShifts<'ir>, editor: &'a Editor<'ir>) -> Self {
        Self { known, module, editor, ranges: None }
    }

    pub fn forget_function(&mut self) {
        self.ranges = None;
    }

    /// The GEP may be a constant.
    pub fn of(&mut self, gep: Gep<'ir>) -> Shift {
        if gep.indices().all(|index| index.value().is_constant()) {
            return self.work_out(gep);
        }
        let shift = self.known.get(&*gep).copied().unwrap_or_else(|| self.work_out(gep));
        self.known.insert(*gep, shift);
        shift
    }

    fn work_out(&mut self, gep: Gep<'ir>) -> Shift {
        let Some(offset) = self.module.gep_offset(gep) else { return Shift::ANY };
        let overflow = if gep.is_inbounds() { Overflow::IsPoison } else { Overflow::Wraps };
        let fixed = i128::from(offset.fixed as i64);
        let mut by = Offsets::multiples(1, fixed, fixed, overflow);
        for (index, scale) in offset.scaled {
            let term = self.term(index, scale, overflow).unwrap_or(Offsets::ANY);
            by = by.plus(term, overflow);
        }
        Shift { by, overflow }
    }

    /// An index times its scale. `None` if nothing is known of the index.
    fn term(&mut self, index: Use<'ir>, scale: u64, overflow: Overflow) -> Option<Offsets> {
        if let Some(bits) = index.value().as_unsigned() {
            let count = Sign::Signed.read(bits, index.value().ty().int_width()?);
            return Some(Offsets::multiples(scale, count, count, overflow));
        }
        let gep = index.user.as_inst()?;
        let ranges = self.ranges.get_or_insert_with(|| Ranges::new(gep.function(), self.editor));
        let range = ranges.at(index)?.view(Sign::Signed);
        // Under `inbounds nuw`, a negative index gives poison.
        let is_never_negative = overflow == Overflow::IsPoison && gep.flags().no_unsigned_wrap;
        let least = if is_never_negative { 0 } else { i128::MIN };
        Some(Offsets::multiples(scale, range.low.max(least), range.high.max(least), overflow))
    }
}
