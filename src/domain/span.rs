//! Bytes at positions, where each byte is known as a byte of some value.
//!
//! A [`Span`] is like an array of bytes that is written a [`Segment`] at a time, and remembers where each came from.
//!
//! ```text
//! position             0   1   2   3   4   5
//! write x at 0         x0  x1  x2  x3
//! write y at 2         x0  x1  y0  y1  y2  y3
//! section 1..5             x1  y0  y1  y2         two segments: one byte of x from 1 on, and three of y from 0 on
//! ```

use std::collections::BTreeMap;
use std::ops::Range;

/// `length` bytes of `value`, from its byte `start` on, lying at `position`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Segment<V> {
    pub value: V,
    pub start: i64,
    pub length: i64,
    pub position: i64,
}

impl<V: Copy> Segment<V> {
    pub fn positions(&self) -> Range<i64> {
        self.position..self.position + self.length
    }

    /// The same bytes of another value.
    pub fn with_value<W>(self, value: W) -> Segment<W> {
        Segment { value, start: self.start, length: self.length, position: self.position }
    }

    /// The part that lies in `range`.
    pub fn cut(self, range: Range<i64>) -> Option<Self> {
        let kept = intersection(&self.positions(), &range);
        if kept.is_empty() {
            return None;
        }
        let skipped = kept.start - self.position;
        Some(Self { start: self.start + skipped, length: kept.end - kept.start, position: kept.start, ..self })
    }

    /// How far up its bytes have moved, in a register of `width` bytes that wraps around.
    pub fn rotation(&self, width: i64) -> i64 {
        (self.position - self.start).rem_euclid(width)
    }
}

/// Segments that do not overlap.
pub struct Span<V> {
    by_position: BTreeMap<i64, Segment<V>>,
}

impl<V> Default for Span<V> {
    fn default() -> Self {
        Self { by_position: BTreeMap::new() }
    }
}

impl<V: Copy> Span<V> {
    /// In order. Since segments do not overlap, they end in the order in which they start.
    fn overlapping(&self, range: Range<i64>) -> Vec<Segment<V>> {
        let below_end = self.by_position.range(..range.end).rev().map(|(_, segment)| *segment);
        let mut found: Vec<_> = below_end.take_while(|segment| segment.positions().end > range.start).collect();
        found.reverse();
        found
    }

    /// Puts a segment over whatever lies in its place.
    pub fn write(&mut self, segment: Segment<V>) {
        let place = segment.positions();
        for old in self.overlapping(place.clone()) {
            self.by_position.remove(&old.position);
            let below = old.cut(old.position..place.start);
            let above = old.cut(place.end..old.positions().end);
            for part in [below, above].into_iter().flatten() {
                self.by_position.insert(part.position, part);
            }
        }
        self.by_position.insert(segment.position, segment);
    }

    /// The segments in `range`, in order, cut to fit and shifted so that `origin` is position zero.
    pub fn section(&self, range: Range<i64>, origin: i64) -> Vec<Segment<V>> {
        let parts = self.overlapping(range.clone()).into_iter().filter_map(|segment| segment.cut(range.clone()));
        parts.map(|part| Segment { position: part.position - origin, ..part }).collect()
    }
}

/// Windows of one width, side by side, just enough to cover some bytes.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// Where the first window starts.
    origin: i64,
    pub width: i64,
    pub count: usize,
}

impl Grid {
    /// `edge` is any position at which windows would meet.
    pub fn covering(bytes: &Range<i64>, width: i64, edge: i64) -> Self {
        let origin = bytes.start - (bytes.start - edge).rem_euclid(width);
        Self { origin, width, count: ((bytes.end - origin + width - 1) / width) as usize }
    }

    /// The positions that a window covers.
    pub fn window(&self, index: usize) -> Range<i64> {
        let start = self.origin + index as i64 * self.width;
        start..start + self.width
    }

    /// The windows that some of the covered bytes lie in.
    pub fn touching(&self, bytes: &Range<i64>) -> Range<usize> {
        let index = |position: i64| ((position - self.origin) / self.width) as usize;
        index(bytes.start)..index(bytes.end - 1) + 1
    }

    /// The span in which each window is a value, named by its index.
    pub fn span(&self) -> Span<usize> {
        let mut span = Span::default();
        for index in 0..self.count {
            span.write(Segment { value: index, start: 0, length: self.width, position: self.window(index).start });
        }
        span
    }
}

pub fn overlap(a: &Range<i64>, b: &Range<i64>) -> bool {
    !intersection(a, b).is_empty()
}

/// Where the two do not meet, it is empty, and may end before it starts.
pub fn intersection(a: &Range<i64>, b: &Range<i64>) -> Range<i64> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// The least range that holds both. An empty range holds nothing.
pub fn hull(a: &Range<i64>, b: &Range<i64>) -> Range<i64> {
    match (a.is_empty(), b.is_empty()) {
        (true, _) => b.clone(),
        (_, true) => a.clone(),
        _ => a.start.min(b.start)..a.end.max(b.end),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    type Bytes = BTreeMap<i64, (usize, i64)>;

    fn bytes_of(segment: &Segment<usize>) -> impl Iterator<Item = (i64, (usize, i64))> {
        segment.positions().map(|at| (at, (segment.value, segment.start + at - segment.position)))
    }

    proptest! {
        #![proptest_config(crate::domain::seeded())]

        #[test]
        fn a_span_holds_what_an_array_of_bytes_would(
            writes in prop::collection::vec((0..8i64, 1..20i64, -30..30i64), 0..10),
            (from, length, origin) in (-40..40i64, 0..50i64, -9..9i64),
        ) {
            let (mut span, mut plain) = (Span::default(), Bytes::new());
            for (value, &(start, length, position)) in writes.iter().enumerate() {
                let segment = Segment { value, start, length, position };
                span.write(segment);
                plain.extend(bytes_of(&segment));
            }
            let section = span.section(from..from + length, origin);
            let got: Vec<_> = section.iter().flat_map(bytes_of).collect();
            let want: Vec<_> = plain.range(from..from + length).map(|(at, byte)| (at - origin, *byte)).collect();
            prop_assert_eq!(got, want);
            for segment in &section {
                let mut register: Vec<i64> = (0..32).collect();
                register.rotate_right(segment.rotation(32) as usize);
                prop_assert!(bytes_of(segment).all(|(at, (_, byte))| register[at.rem_euclid(32) as usize] == byte));
            }
        }

        #[test]
        fn a_grid_covers_its_bytes_with_no_window_to_spare(
            start in -50..50i64, length in 1..60i64, edge in -99..99i64
        ) {
            let bytes = start..start + length;
            let grid = Grid::covering(&bytes, 8, edge);
            prop_assert!((0..grid.count).all(|index| overlap(&grid.window(index), &bytes)));
            prop_assert_eq!((grid.window(0).start - edge) % 8, 0);
            prop_assert_eq!(grid.touching(&bytes), 0..grid.count);
            let found = grid.span().section(bytes.clone(), 0);
            let positions = found.iter().flat_map(bytes_of).map(|(_, (index, byte))| grid.window(index).start + byte);
            prop_assert!(positions.eq(bytes));
        }
    }
}
