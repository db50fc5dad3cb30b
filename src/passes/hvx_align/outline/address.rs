//! Splits addresses into a family and a constant offset, so that distances between them can be read off.
//!
//! The constant term of an address is its offset. What remains, with the pointer that it is based on, names the family.
//! In a loop over `i`, `p + 128 * i` and `p + 128 * i + 5` are of one family, at offsets 0 and 5; its base is `p`, and
//! its stride 128.

use std::cell::RefCell;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::forms::{Forms, Sum};
use super::loops::Loops;
use crate::analysis::graph::id;
use crate::ir::{Block, Value};

/// Past this, two offsets could be near each other in a 32-bit address though far apart as numbers.
const LARGEST_OFFSET: i64 = 1 << 29;
/// So that an unrolled loop's stride is still far from wrapping.
const LARGEST_STRIDE: i64 = 1 << 24;

id!(
    /// Addresses of one family, in one iteration, differ by exactly the difference of their offsets.
    pub FamilyId
);

#[derive(Clone, Copy)]
pub struct Address<'ir> {
    pub family: FamilyId,
    pub offset: i64,
    /// The pointer that the whole family is based on.
    pub base: Value<'ir>,
    /// By how many bytes it moves in each iteration of the innermost loop around it, if it stays in one object.
    pub stride: Option<i64>,
}

/// They are numbered as they are first asked for.
#[derive(Default)]
pub struct Families<'ir> {
    origins: RefCell<PrimaryMap<FamilyId, Sum>>,
    ids: RefCell<FxHashMap<(Value<'ir>, Sum), FamilyId>>,
}

impl<'ir> Families<'ir> {
    pub fn address(
        &self,
        pointer: Value<'ir>,
        at: Block<'ir>,
        forms: &Forms<'ir>,
        loops: &Loops<'ir>,
    ) -> Option<Address<'ir>> {
        let whole = forms.sum(pointer, at, loops)?;
        let offset = Some(i64::from(whole.constant() as i32)).filter(|it| it.abs() < LARGEST_OFFSET).unwrap_or(0);
        let origin = whole.plus_number(-offset);
        let base = forms.base(pointer, at, loops);
        let steady_in = loops.around(at).filter(|&id| forms.is_steady(base, id, loops));
        let progression = steady_in.and_then(|id| forms.progression(&origin, id, loops));
        let stride = progression.map(|(_, step)| step).filter(|step| step.abs() < LARGEST_STRIDE);
        let mut ids = self.ids.borrow_mut();
        let family = *ids.entry((base, origin.clone())).or_insert_with(|| self.origins.borrow_mut().push(origin));
        Some(Address { family, offset, base, stride })
    }

    pub fn origin(&self, family: FamilyId) -> Sum {
        self.origins.borrow()[family].clone()
    }
}
