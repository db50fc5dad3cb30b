//! What memory may hold: each slot of each class of objects, and two sets for the objects that have escaped.
//!
//! An escaped object can also be reached through a pointer of which only the sources are known. What is written so may
//! be in any of them, and a read so may give what any of them holds. That would let one kernel spoil all the others. So
//! each *family* of functions, which no call links to another, has the escaped objects to itself: what another family
//! writes there reaches it only from unseen code or through global memory, and a read allows for both.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::sources::Sources;
use crate::analysis::calls::MemberId;
use crate::domain::offsets::{Extent, Slots};
use crate::passes::infer_as::memory::{ObjectId, Reach};

/// Some bytes, as far as their address is known.
#[derive(Clone, Copy)]
pub struct Bytes {
    pub reach: Reach,
    pub length: Extent,
    /// Those of the address.
    pub sources: Sources,
    /// That of the function that accesses them, named by one of its members.
    pub family: MemberId,
}

/// What can be read and written as a whole.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cell {
    Class(ObjectId),
    EscapedClass(ObjectId, MemberId),
    /// All the escaped objects of a family.
    Escaped(MemberId),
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

    fn class(&self) -> Option<Cell> {
        let within = self.reach.within?;
        Some(if within.has_escaped { Cell::EscapedClass(within.class, self.family) } else { Cell::Class(within.class) })
    }

    /// Those that a read depends on.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let is_exposed = self.are_open() && self.sources.meets(Sources::SHORT_LIVED);
        self.class().into_iter().chain(is_exposed.then_some(Cell::Escaped(self.family)))
    }
}

#[derive(Clone, Copy, Default)]
struct Escaped {
    /// What may be in every one.
    in_all: Sources,
    /// What may be in some one.
    in_some: Sources,
}

#[derive(Default)]
pub struct Storage {
    /// For each source, the slots that may hold it.
    classes: FxHashMap<Cell, [Slots; Sources::COUNT]>,
    escaped: SecondaryMap<MemberId, Escaped>,
}

impl Storage {
    pub fn in_escaped(&self, family: MemberId) -> Sources {
        self.escaped[family].in_some
    }

    pub fn read(&self, bytes: Bytes) -> Sources {
        let mut found = Sources::NONE;
        if let Some(within) = bytes.reach.within
            && let Some(class) = bytes.class().and_then(|class| self.classes.get(&class))
        {
            let slots = within.slots(bytes.length);
            for (number, holders) in class.iter().enumerate() {
                if holders & slots != 0 {
                    found |= Sources::nth(number);
                }
            }
        }
        if bytes.are_loose() {
            found |= self.escaped[bytes.family].in_some;
        } else if bytes.are_in_escaped_class() && bytes.sources.meets(Sources::SHORT_LIVED) {
            found |= self.escaped[bytes.family].in_all;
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

    /// Tells of each cell that has grown.
    pub fn write(&mut self, bytes: Bytes, written: Sources, mut has_grown: impl FnMut(Cell)) {
        if let (Some(within), Some(class)) = (bytes.reach.within, bytes.class()) {
            let slots = within.slots(bytes.length);
            for (number, holders) in self.classes.entry(class).or_default().iter_mut().enumerate() {
                if written.meets(Sources::nth(number)) && slots & !*holders != 0 {
                    *holders |= slots;
                    has_grown(class);
                }
            }
        }
        if bytes.are_open() && bytes.sources.meets(Sources::SHORT_LIVED) {
            let escaped = &mut self.escaped[bytes.family];
            if escaped.in_some.grow(written) | (bytes.are_loose() && escaped.in_all.grow(written)) {
                has_grown(Cell::Escaped(bytes.family));
            }
        }
    }
}
