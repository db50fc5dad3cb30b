//! At which distances two pointers that move through memory may be made streams.
//!
//! The first pointer writes, and the second reads or writes. Each has an *origin*, from which its bytes are counted,
//! and the *distance* is the first's origin less the second's. Streams read early and write late: anywhere in an
//! iteration, and for the `reach` bytes at its end, in the neighbouring iteration. That changes nothing in two cases.
//!
//! - The writer is *behind* a reader, so that no byte is read after it is written. Working in place is such a case.
//! - One is so far *ahead* that it has done with each byte in an earlier iteration than the other comes to it.
//!
//! ```text
//! distance    ... -2 -1  0 | 1  2 ... length + 2 * reach - 1 | ...
//!                   behind |            a hazard             | ahead
//! ```

use std::ops::Range;

use super::span::hull;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Side {
    Writer,
    Other,
}

/// What one iteration does through two pointers.
#[derive(Clone, Debug)]
pub struct Traffic {
    /// In program order, with at least one of each side.
    pub accesses: Vec<(Side, Range<i64>)>,
    pub writer_stride: i64,
    pub other_stride: i64,
    pub does_other_write: bool,
}

/// A number of bytes that grows with each iteration after the first.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Linear {
    pub fixed: i64,
    pub per_repeat: i64,
}

impl Linear {
    fn negated(self) -> Self {
        Self { fixed: -self.fixed, per_repeat: -self.per_repeat }
    }
}

/// The distances strictly between these two are not safe.
#[derive(Clone, Copy, Debug)]
pub struct Hazard {
    pub low: Linear,
    pub high: Linear,
}

impl Traffic {
    fn stride(&self, side: Side) -> i64 {
        if side == Side::Writer { self.writer_stride } else { self.other_stride }
    }

    fn bytes(&self, side: Side) -> Range<i64> {
        self.accesses.iter().filter(|(own, _)| *own == side).fold(0..0, |all, (_, bytes)| hull(&all, bytes))
    }

    /// So many iterations as one.
    pub fn unrolled(&self, factor: i64) -> Self {
        let mut accesses = Vec::new();
        for copy in 0..factor {
            for (side, bytes) in &self.accesses {
                let moved = copy * self.stride(*side);
                accesses.push((*side, bytes.start + moved..bytes.end + moved));
            }
        }
        Self { accesses, writer_stride: self.writer_stride * factor, other_stride: self.other_stride * factor, ..*self }
    }

    fn mirrored(&self) -> Self {
        let accesses = self.accesses.iter().map(|(side, bytes)| (*side, -bytes.end..-bytes.start)).collect();
        Self { accesses, writer_stride: -self.writer_stride, other_stride: -self.other_stride, ..*self }
    }

    pub fn hazard(&self, reach: i64) -> Hazard {
        let is_falling = (self.writer_stride, self.other_stride) < (0, 0);
        if is_falling {
            let Hazard { low, high } = self.mirrored().hazard(reach);
            return Hazard { low: high.negated(), high: low.negated() };
        }
        let low =
            if self.does_other_write { self.lead(Side::Other, Side::Writer, reach).negated() } else { self.behind() };
        Hazard { low, high: self.lead(Side::Writer, Side::Other, reach) }
    }

    /// From what distance on one side is far ahead of the other, even if that gains on it.
    fn lead(&self, leader: Side, follower: Side, reach: i64) -> Linear {
        Linear {
            fixed: self.bytes(follower).end - self.bytes(leader).start + 2 * reach,
            per_repeat: (self.stride(follower) - self.stride(leader)).max(0),
        }
    }

    /// Up to what distance each write ends below all later reads.
    fn behind(&self) -> Linear {
        let next_read = self.bytes(Side::Other).start + self.other_stride.max(0);
        let mut fixed = next_read - self.bytes(Side::Writer).end;
        let mut written_up_to = None;
        for (side, bytes) in &self.accesses {
            match (side, written_up_to) {
                (Side::Writer, _) => written_up_to = written_up_to.max(Some(bytes.end)),
                (Side::Other, Some(end)) => fixed = fixed.min(bytes.start - end),
                (Side::Other, None) => {}
            }
        }
        Linear { fixed, per_repeat: -(self.writer_stride - self.other_stride).max(0) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const REACH: i64 = 2;

    /// One access of one byte: where it stands in the source, and between which iterations a stream may move it.
    struct Touch {
        side: Side,
        byte: i64,
        earliest: i64,
        latest: i64,
    }

    fn touches(traffic: &Traffic, distance: i64, trips: i64) -> Vec<Touch> {
        let mut all: Vec<Touch> = Vec::new();
        for trip in 0..trips {
            for (side, bytes) in &traffic.accesses {
                let stride = traffic.stride(*side);
                let origin = trip * stride + if *side == Side::Writer { distance } else { 0 };
                let own = traffic.bytes(*side);
                for offset in bytes.clone() {
                    let is_in = |range: Range<i64>, trip_of_range: i64| {
                        range.contains(&(offset + (trip - trip_of_range) * stride))
                    };
                    let reached = if stride > 0 { own.start..own.end + REACH } else { own.start - REACH..own.end };
                    let from_front = if stride > 0 { own.end - 1 - offset } else { offset - own.start };
                    let (earliest, latest) = if *side == Side::Other && !traffic.does_other_write {
                        // A byte is read once for all the iterations that want it.
                        ((0..trip).find(|&other| stride != 0 && is_in(reached.clone(), other)).unwrap_or(trip), trip)
                    } else {
                        (trip, trip + i64::from(from_front < REACH && own.end - own.start == stride.abs()))
                    };
                    all.push(Touch { side: *side, byte: origin + offset, earliest, latest });
                }
            }
        }
        all
    }

    fn may_change_order(traffic: &Traffic, distance: i64, trips: i64) -> bool {
        let all = touches(traffic, distance, trips);
        all.iter().enumerate().any(|(position, first)| {
            let writes = first.side == Side::Writer || traffic.does_other_write;
            let overtakes = |later: &Touch| later.earliest <= first.latest;
            writes && all[position..].iter().any(|it| it.side != first.side && it.byte == first.byte && overtakes(it))
        })
    }

    fn traffic() -> impl Strategy<Value = Traffic> {
        let access = (prop_oneof![Just(Side::Writer), Just(Side::Other)], -3..3i64, 1..4i64);
        let stride = || prop_oneof![-6..7i64, Just(3), Just(-3)];
        (prop::collection::vec(access, 2..5), stride(), stride(), any::<bool>(), 1..3i64)
            .prop_filter("both sides are needed", |(accesses, ..)| accesses.iter().any(|it| it.0 != accesses[0].0))
            .prop_map(|(accesses, writer_stride, other_stride, does_other_write, factor)| {
                let accesses = accesses.into_iter().map(|(side, start, size)| (side, start..start + size)).collect();
                Traffic { accesses, writer_stride, other_stride, does_other_write }.unrolled(factor)
            })
    }

    proptest! {
        #![proptest_config(crate::domain::seeded())]

        #[test]
        fn no_order_changes_outside_the_hazard(traffic in traffic(), trips in 1..6i64, margin in 0..4i64) {
            let Hazard { low, high } = traffic.hazard(REACH);
            let at = |bound: Linear| bound.fixed + bound.per_repeat * (trips - 1);
            prop_assert!(!may_change_order(&traffic, at(low) - margin, trips));
            prop_assert!(!may_change_order(&traffic, at(high) + margin, trips));
        }
    }

    #[test]
    fn working_in_place_is_safe_and_one_byte_ahead_is_not() {
        let accesses = vec![(Side::Other, 0..4), (Side::Writer, 0..4)];
        let rising = Traffic { accesses, writer_stride: 4, other_stride: 4, does_other_write: false };
        let falling = Traffic { writer_stride: -4, other_stride: -4, ..rising.clone() };
        assert_eq!(rising.unrolled(4).hazard(REACH).low, Linear { fixed: 0, per_repeat: 0 });
        assert_eq!(falling.unrolled(4).hazard(REACH).high, Linear { fixed: 0, per_repeat: 0 });
        assert!(may_change_order(&rising, 1, 2) && may_change_order(&falling, -1, 2));
    }
}
