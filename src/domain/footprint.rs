//! What is done to each byte that one pointer leads to.
//!
//! Offsets count from that pointer. The first [`WINDOW`] bytes are told apart; one entry stands for all that lie below
//! the pointer, and one for all beyond the window. A footprint only ever says too much.

use std::ops::Range;

use super::offsets::Offsets;

pub const WINDOW: usize = 1024;
/// An access at so many places, times its length, is taken to touch all that lies between them.
const MOST_MARKS: usize = 4 * WINDOW;
/// Counts multiply along chains of calls.
const LARGEST_COUNT: f32 = 1e9;

/// What loads and stores take a byte to be part of.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Debug)]
pub enum Content {
    /// It is at most filled or copied.
    #[default]
    Untyped,
    Number,
    Pointer {
        space: u32,
    },
    Mixed,
}

impl Content {
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Untyped, only) | (only, Self::Untyped) => only,
            _ if self == other => self,
            _ => Self::Mixed,
        }
    }
}

/// Whether something starts at a byte, and whether something ends with it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct Edges {
    pub starts: bool,
    pub ends: bool,
}

impl Edges {
    /// Those of the byte at `offset`, where things of `length` bytes lie side by side.
    fn in_row(offset: usize, length: usize) -> Self {
        Self { starts: offset.is_multiple_of(length), ends: (offset + 1).is_multiple_of(length) }
    }

    pub fn or(self, other: Self) -> Self {
        Self { starts: self.starts || other.starts, ends: self.ends || other.ends }
    }

    pub fn lie_before(self, next: Self) -> bool {
        self.ends || next.starts
    }
}

#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub struct Byte {
    pub is_read: bool,
    pub is_written: bool,
    /// It is read other than as part of a number or a pointer.
    pub is_copied: bool,
    /// It is written by a copy, in which any one byte may be poison.
    pub is_copied_into: bool,
    pub may_be_poison: bool,
    /// Something touches it at a constant offset, through a pointer that can lead nowhere else.
    pub is_exact: bool,
    /// Something touches it that can only be done in memory.
    pub is_pinned: bool,
    /// One load or store has both this byte and the one before it.
    pub continues_access: bool,
    /// Of what is read, and of what is written. Each lane of a vector has its own.
    pub read_edges: Edges,
    pub write_edges: Edges,
    pub content: Content,
    /// How many instructions touch it.
    pub accesses: f32,
    /// How often those run.
    pub frequency: f32,
}

impl Byte {
    pub fn is_touched(&self) -> bool {
        self.is_read || self.is_written
    }

    pub fn edges(&self) -> Edges {
        self.read_edges.or(self.write_edges)
    }

    pub fn add(&mut self, other: &Self) {
        self.is_read |= other.is_read;
        self.is_written |= other.is_written;
        self.is_copied |= other.is_copied;
        self.is_exact |= other.is_exact;
        self.is_pinned |= other.is_pinned;
        self.continues_access |= other.continues_access;
        self.is_copied_into |= other.is_copied_into;
        self.may_be_poison |= other.may_be_poison;
        self.read_edges = self.read_edges.or(other.read_edges);
        self.write_edges = self.write_edges.or(other.write_edges);
        self.content = self.content.or(other.content);
        self.accesses = (self.accesses + other.accesses).min(LARGEST_COUNT);
        self.frequency = (self.frequency + other.frequency).min(LARGEST_COUNT);
    }

    fn pinned(self) -> Self {
        Self { is_pinned: self.is_touched(), is_exact: false, ..self }
    }

    /// As it counts for each byte of a range in which its place is unknown.
    fn blurred(self) -> Self {
        let [read_edges, write_edges] = [self.is_read, self.is_written].map(|any| Edges { starts: any, ends: any });
        Self { read_edges, write_edges, ..self.pinned() }
    }

    fn clashes_with(&self, other: &Self) -> bool {
        (self.is_written && other.is_touched()) || (other.is_written && self.is_touched())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Effect {
    Reads,
    /// Writes what is never poison.
    WritesDefined,
    Writes,
}

/// Where a footprint goes in another.
#[derive(Clone, Copy, Debug)]
pub enum Placement {
    Exact(usize),
    /// At some of these offsets, or in a way that needs memory.
    Pinned(Offsets),
}

#[derive(Clone, Debug)]
pub struct Footprint {
    /// How many bytes are told apart.
    window: usize,
    below: Byte,
    bytes: Vec<Byte>,
    beyond: Byte,
}

impl Default for Footprint {
    fn default() -> Self {
        Self::of_object(WINDOW as u64)
    }
}

impl Footprint {
    /// That of an untouched object. Its window ends with it.
    pub fn of_object(size: u64) -> Self {
        Self {
            window: size.min(WINDOW as u64) as usize,
            below: Byte::default(),
            bytes: Vec::new(),
            beyond: Byte::default(),
        }
    }

    pub fn window(&self) -> usize {
        self.window
    }

    /// One access of `length` bytes, which are lanes of `lane` bytes each. `None` is any length.
    pub fn of_access(effect: Effect, content: Content, length: Option<u64>, lane: usize, frequency: f32) -> Self {
        let each = Byte {
            is_read: effect == Effect::Reads,
            is_written: effect != Effect::Reads,
            is_copied: effect == Effect::Reads && content == Content::Untyped,
            is_exact: true,
            is_copied_into: effect == Effect::Writes && content == Content::Untyped,
            may_be_poison: effect == Effect::Writes,
            content,
            accesses: 1.0,
            frequency: frequency.min(LARGEST_COUNT),
            ..Byte::default()
        };
        let Some(length) = length.filter(|&length| length <= WINDOW as u64) else {
            return Self { bytes: vec![each.blurred(); WINDOW], beyond: each.blurred(), ..Self::default() };
        };
        let byte_at = |offset| {
            let edges = Edges::in_row(offset, lane);
            Byte {
                continues_access: offset > 0 && content != Content::Untyped,
                read_edges: if each.is_read { edges } else { Edges::default() },
                write_edges: if each.is_written { edges } else { Edges::default() },
                ..each
            }
        };
        Self { bytes: (0..length as usize).map(byte_at).collect(), ..Self::default() }
    }

    /// Those from offset zero on, up to the last in the window that is touched.
    pub fn bytes(&self) -> &[Byte] {
        &self.bytes
    }

    pub fn at(&self, offset: usize) -> Byte {
        if offset < self.window { self.bytes.get(offset).copied().unwrap_or_default() } else { self.beyond }
    }

    /// How many bytes of the range a load or a store has. The others need no register.
    pub fn typed_bytes(&self, range: Range<usize>) -> usize {
        range.filter(|&offset| self.at(offset).content != Content::Untyped).count()
    }

    pub fn is_empty(&self) -> bool {
        !self.entries().any(Byte::is_touched)
    }

    pub fn has_pinned_bytes(&self) -> bool {
        self.entries().any(|byte| byte.is_pinned)
    }

    fn entries(&self) -> impl Iterator<Item = &Byte> {
        [&self.below, &self.beyond].into_iter().chain(&self.bytes)
    }

    /// The offset that follows the last exact byte.
    pub fn exact_end(&self) -> usize {
        self.bytes.iter().rposition(|byte| byte.is_exact).map_or(0, |last| last + 1)
    }

    /// Adds what is done through a pointer into this one's bytes.
    pub fn absorb(&mut self, other: &Self, placement: Placement) {
        let offsets = match placement {
            Placement::Exact(offset) if offset + other.exact_end() <= self.window => {
                for (step, byte) in other.bytes.iter().enumerate() {
                    self.mark((offset + step) as i64, byte);
                }
                Offsets::exactly(offset as u64)
            }
            Placement::Exact(offset) => self.pin_window(other, Offsets::exactly(offset as u64)),
            Placement::Pinned(offsets) => self.pin_window(other, offsets),
        };
        self.smear(other.below, None, offsets.greatest());
        self.smear(other.beyond, offsets.least().map(|least| least + other.window as i64), None);
    }

    fn pin_window(&mut self, other: &Self, offsets: Offsets) -> Offsets {
        let length = other.bytes.len() as i64;
        let (start, end) = (offsets.least(), offsets.greatest().map(|greatest| greatest + length));
        let mut any = Byte::default();
        for byte in &other.bytes {
            any.add(byte);
        }
        let starts = offsets.within(1 - length..self.window as i64);
        if starts.clone().count() * other.bytes.len() > MOST_MARKS {
            self.smear(any, start, end);
            return offsets;
        }
        for first in starts {
            for (step, byte) in other.bytes.iter().enumerate() {
                self.mark(first + step as i64, &byte.pinned());
            }
        }
        if start.is_none_or(|start| start < 0) {
            self.below.add(&any.blurred());
        }
        if end.is_none_or(|end| end > self.window as i64) {
            self.beyond.add(&any.blurred());
        }
        offsets
    }

    fn mark(&mut self, offset: i64, byte: &Byte) {
        if !byte.is_touched() {
            return;
        }
        match usize::try_from(offset) {
            Err(_) => self.below.add(&byte.blurred()),
            Ok(offset) if offset >= self.window => self.beyond.add(&byte.blurred()),
            Ok(offset) => {
                if self.bytes.len() <= offset {
                    self.bytes.resize(offset + 1, Byte::default());
                }
                self.bytes[offset].add(byte);
            }
        }
    }

    /// Marks every byte from `start` up to `end`. `None` is no bound.
    fn smear(&mut self, byte: Byte, start: Option<i64>, end: Option<i64>) {
        if !byte.is_touched() {
            return;
        }
        // One offset on each side stands for all that lie there.
        let (lowest, highest) = (-1, self.window as i64);
        let first = start.map_or(lowest, |start| start.clamp(lowest, highest));
        let last = end.map_or(highest, |end| (end - 1).clamp(lowest, highest));
        for offset in first..=last {
            self.mark(offset, &byte.blurred());
        }
    }

    /// Whether one writes what the other touches. Both count from the same pointer, and have the same window.
    pub fn clashes_with(&self, other: &Self) -> bool {
        self.entries().zip(other.entries()).any(|(mine, theirs)| mine.clashes_with(theirs))
    }

    /// What is left to do in memory once the bytes of `moved` have gone elsewhere.
    pub fn left_in_memory(&self, moved: impl Iterator<Item = Range<usize>>) -> Self {
        let mut bytes: Vec<_> = self.bytes.iter().map(|byte| byte.pinned()).collect();
        for range in moved {
            bytes[range].fill(Byte::default());
        }
        Self { bytes, ..*self }
    }

    /// The runs of touched bytes that can leave memory: no load or store crosses the end of one, and none has a pinned
    /// byte. Each is as short as that allows.
    pub fn loose_runs(&self) -> impl Iterator<Item = Range<usize>> {
        let mut start = 0;
        self.bytes.chunk_by(|_, next| next.continues_access).filter_map(move |run| {
            let range = start..start + run.len();
            start = range.end;
            run.iter().all(|byte| byte.is_exact && !byte.is_pinned).then_some(range)
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::domain::offsets::Overflow;

    /// `count` places, `step` apart.
    #[derive(Clone, Debug)]
    struct Places {
        first: i64,
        step: u64,
        count: i64,
    }

    impl Places {
        fn all(&self) -> impl Iterator<Item = i64> {
            (0..self.count).map(|index| self.first + index * self.step as i64)
        }

        fn placement(&self) -> Placement {
            let first = Offsets::multiples(1, self.first.into(), self.first.into(), Overflow::IsPoison);
            let steps = Offsets::multiples(self.step, 0, (self.count - 1).into(), Overflow::IsPoison);
            match usize::try_from(self.first) {
                Ok(only) if self.count == 1 => Placement::Exact(only),
                _ => Placement::Pinned(first.plus(steps, Overflow::IsPoison)),
            }
        }
    }

    fn places() -> impl Strategy<Value = Places> {
        let first = prop_oneof![0..40i64, -40..40i64, 990..1060i64, -1100..1100i64];
        let count = prop_oneof![3 => Just(1), 2 => 2..5i64, 1 => 5..40i64];
        (first, 1..40u64, count).prop_map(|(first, step, count)| Places { first, step, count })
    }

    fn store(length: usize) -> Footprint {
        Footprint::of_access(Effect::Writes, Content::Number, Some(length as u64), length, 1.0)
    }

    fn placed(inner: &Footprint, places: &Places) -> Footprint {
        let mut outer = Footprint::default();
        outer.absorb(inner, places.placement());
        outer
    }

    proptest! {
        #![proptest_config(crate::domain::seeded())]

        #[test]
        fn a_store_in_a_callee_is_marked_wherever_it_may_land(
            length in prop_oneof![1..9usize, 100..300usize], inner in places(), outer in places(),
        ) {
            let footprint = placed(&placed(&store(length), &inner), &outer);
            let is_certain = inner.count == 1 && outer.count == 1;
            let entry = |offset: i64| usize::try_from(offset).map_or(footprint.below, |offset| footprint.at(offset));
            for start in inner.all().flat_map(|a| outer.all().map(move |b| a + b)).step_by(3) {
                let end = start + length as i64;
                prop_assert!(entry(start).write_edges.starts && entry(end - 1).write_edges.ends);
                let is_loose = entry(start).is_exact;
                prop_assert!(is_certain || !is_loose);
                for byte in (start..end).map(entry) {
                    prop_assert!(byte.is_written && byte.is_exact == is_loose && byte.is_pinned != is_loose);
                }
            }
        }

        #[test]
        fn stores_clash_if_they_may_overlap_and_near_constant_ones_only_then(a in places(), b in places()) {
            let overlap = a.all().any(|one| b.all().any(|other| one.abs_diff(other) < 4));
            let clash = placed(&store(4), &a).clashes_with(&placed(&store(4), &b));
            let is_inside = |places: &Places| places.all().all(|start| (0..1000).contains(&start));
            prop_assert!(clash || !overlap);
            prop_assert!(clash == overlap || !is_inside(&a) || !is_inside(&b));
        }
    }

    #[test]
    fn a_store_of_any_length_may_end_anywhere() {
        let store = Footprint::of_access(Effect::Writes, Content::Untyped, None, 1, 1.0);
        assert!(store.at(5).write_edges.lie_before(store.at(6).write_edges));
        assert!(!store.at(5).read_edges.lie_before(store.at(6).read_edges));
        let load = Footprint::of_access(Effect::Reads, Content::Untyped, None, 1, 1.0);
        assert!(load.at(5).read_edges.lie_before(load.at(6).read_edges));
    }

    #[test]
    fn a_store_that_ends_past_the_window_is_marked_there() {
        let mut footprint = Footprint::of_object(2);
        footprint.absorb(&store(4), Placement::Pinned(Offsets::ZERO));
        assert!(footprint.at(2).is_written && !footprint.below.is_touched());
        let mut long = Footprint::default();
        long.absorb(&store(600), Placement::Pinned(Offsets::multiples(1, -20, 0, Overflow::IsPoison)));
        assert!(long.at(599).is_written && !long.at(600).is_written);
    }

    #[test]
    fn a_pinned_byte_holds_the_accesses_that_overlap_it() {
        let mut footprint = Footprint::default();
        for offset in [0, 2, 8] {
            footprint.absorb(&store(4), Placement::Exact(offset));
        }
        assert_eq!(footprint.loose_runs().collect::<Vec<_>>(), [0..6, 8..12]);
        footprint.absorb(&store(1), Placement::Pinned(Offsets::exactly(5)));
        assert_eq!(footprint.loose_runs().collect::<Vec<_>>(), vec![8..12; 1]);
    }
}
