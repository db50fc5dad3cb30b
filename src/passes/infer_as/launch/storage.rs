//! What memory may hold: each slot of each class of objects, and two sets for the objects that have escaped.
//!
//! An escaped object can also be reached through a pointer of which only the sources are known. What is written so may
//! be in any of them, and a read so may give what any of them holds.

use cranelift_entity::SecondaryMap;

use super::sources::Sources;
use crate::domain::offsets::{Extent, Slots};
use crate::passes::infer_as::memory::{ObjectId, Reach};

/// Some bytes, as far as their address is known.
#[derive(Clone, Copy)]
pub struct Bytes {
    pub reach: Reach,
    pub length: Extent,
    /// Those of the address.
    pub sources: Sources,
}

impl Bytes {
    /// Whether they may be in an escaped object of the launch's own that `reach` does not name.
    fn are_loose(&self) -> bool {
        self.reach.is_elsewhere && self.sources.meets(Sources::SHORT_LIVED)
    }

    fn are_in_escaped_class(&self) -> bool {
        self.reach.within.is_some_and(|within| within.has_escaped)
    }

    /// Whether they may be written other than by the accesses that name their class.
    pub fn are_open(&self) -> bool {
        self.reach.is_elsewhere || self.are_in_escaped_class()
    }

    pub fn depend_on_escaped(&self) -> bool {
        self.are_loose() || self.are_in_escaped_class()
    }
}

/// What a write has changed.
#[derive(Default)]
pub struct Growth {
    pub class: Option<ObjectId>,
    pub escaped: bool,
}

#[derive(Default)]
pub struct Storage {
    /// For each source, the slots that may hold it.
    classes: SecondaryMap<ObjectId, [Slots; Sources::COUNT]>,
    /// What may be in every escaped object.
    written_loosely: Sources,
    /// What may be in some escaped object.
    pub in_escaped: Sources,
}

impl Storage {
    pub fn read(&self, bytes: Bytes) -> Sources {
        let mut found = Sources::NONE;
        if let Some(within) = bytes.reach.within {
            let slots = within.slots(bytes.length);
            for (number, holders) in self.classes[within.class].iter().enumerate() {
                if holders & slots != 0 {
                    found |= Sources::nth(number);
                }
            }
        }
        if bytes.are_loose() {
            found |= self.in_escaped;
        } else if bytes.are_in_escaped_class() && bytes.sources.meets(Sources::SHORT_LIVED) {
            found |= self.written_loosely;
        }
        if bytes.are_open() {
            for (address, contents) in [
                (Sources::CONSTANT, Sources::HOST),
                (Sources::GLOBAL | Sources::HOST | Sources::POSTED, Sources::POSTED),
                (Sources::SHORT_LIVED | Sources::UNSEEN, Sources::UNSEEN),
            ] {
                if bytes.sources.meets(address) {
                    found |= contents;
                }
            }
        }
        found
    }

    pub fn write(&mut self, bytes: Bytes, written: Sources) -> Growth {
        let mut growth = Growth::default();
        if let Some(within) = bytes.reach.within {
            let slots = within.slots(bytes.length);
            for (number, holders) in self.classes[within.class].iter_mut().enumerate() {
                if written.meets(Sources::nth(number)) && slots & !*holders != 0 {
                    *holders |= slots;
                    growth.class = Some(within.class);
                }
            }
        }
        if bytes.are_loose() {
            growth.escaped |= self.written_loosely.grow(written);
        }
        if bytes.are_open() && bytes.sources.meets(Sources::SHORT_LIVED) {
            growth.escaped |= self.in_escaped.grow(written);
        }
        growth
    }
}
