//! Which bytes of the followed objects an address may name, once the facts have settled.

use super::objects::ObjectId;
use crate::domain::offsets::{Extent, Offsets, Overflow, Slots};

#[derive(Clone, Copy)]
pub struct Reach {
    pub within: Option<Within>,
    /// Whether it may also name memory that is not followed, or any object that has escaped.
    pub is_elsewhere: bool,
}

#[derive(Clone, Copy)]
pub struct Within {
    /// The leader of the class.
    pub class: ObjectId,
    pub has_escaped: bool,
    pub(super) offsets: Offsets,
    pub(super) size: Extent,
    pub(super) slot_size: u64,
}

impl Within {
    pub fn slots(&self, length: Extent) -> Slots {
        self.offsets.slots(length, self.size, self.slot_size)
    }
}

impl Reach {
    pub const ELSEWHERE: Self = Self { within: None, is_elsewhere: true };

    /// Some bytes further into the same access.
    pub fn further(self, bytes: u64) -> Self {
        self.plus(Offsets::exactly(bytes))
    }

    /// At any offset in the same objects.
    pub fn anywhere(self) -> Self {
        self.plus(Offsets::ANY)
    }

    fn plus(self, more: Offsets) -> Self {
        let moved = |within: Within| Within { offsets: within.offsets.plus(more, Overflow::IsPoison), ..within };
        Self { within: self.within.map(moved), ..self }
    }
}
