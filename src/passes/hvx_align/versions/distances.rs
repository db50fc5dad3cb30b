//! The tests that keep a loop's pointers at distances that are safe for streams.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::domain::hazard::{Hazard, Linear, Side, Traffic};
use crate::ir::{Direction, Editor, Inst};
use crate::passes::hvx_align::access::VectorAccess;
use crate::passes::hvx_align::grouping::may_conflict;
use crate::passes::hvx_align::machine::Hvx;
use crate::passes::hvx_align::outline::{Address, Guards, Outline, Sum};
use crate::passes::hvx_align::streams::Tested;
use crate::passes::hvx_align::survey::{Event, Iteration};

/// Each is checked against every other.
const MOST_TRACKS: usize = 32;

/// Passes if `distance`, as an unsigned word, is at least `least`. Each repeat of the unrolled loop adds to both.
pub struct DistanceTest {
    pub distance: Sum,
    pub distance_per_repeat: i64,
    pub least: Linear,
}

impl DistanceTest {
    /// Whether it depends on the number of trips.
    pub fn needs_count(&self) -> bool {
        self.least.per_repeat != 0
    }
}

/// A load or a store, of vectors or not, that moves by a constant in each iteration.
struct Touch<'a, 'ir> {
    inst: Inst<'ir>,
    /// Its place in the iteration.
    position: usize,
    bytes: Range<i64>,
    vector: Option<&'a VectorAccess<'ir>>,
}

/// All the loads, or all the stores, of one family.
struct Track<'a, 'ir> {
    address: Address<'ir>,
    stride: i64,
    direction: Direction,
    touches: Vec<Touch<'a, 'ir>>,
}

impl<'ir> Track<'_, 'ir> {
    fn may_be_stream(&self) -> bool {
        self.stride != 0 && self.touches.iter().any(|touch| touch.vector.is_some())
    }

    /// Whether it may be a stream, and alias analysis cannot tell it from the other.
    fn may_be_disturbed_by(&self, other: &Self, editor: &Editor<'ir>) -> bool {
        let mut keys = FxHashSet::default();
        let mut one_of_each_key =
            self.touches.iter().filter_map(|touch| touch.vector).filter(|it| keys.insert(it.key()));
        self.may_be_stream()
            && one_of_each_key.any(|access| other.touches.iter().any(|touch| may_conflict(touch.inst, access, editor)))
    }
}

/// The accesses of a loop whose distances can be tested before it.
#[derive(Default)]
pub struct Tracks<'a, 'ir>(Vec<Track<'a, 'ir>>);

impl<'a, 'ir> Tracks<'a, 'ir> {
    pub fn of(iteration: &Iteration<'a, 'ir>, outline: &Outline<'ir>) -> Self {
        let mut tracks: Vec<Track<'a, 'ir>> = Vec::new();
        for (position, event) in iteration.events.iter().enumerate() {
            let Some((address, direction, touch)) = describe(event, position, outline) else { continue };
            let Some(stride) = address.stride else { continue };
            let is_own =
                |track: &Track<'a, 'ir>| track.address.family == address.family && track.direction == direction;
            match tracks.iter().position(is_own) {
                Some(own) => tracks[own].touches.push(touch),
                None if tracks.len() < MOST_TRACKS => {
                    tracks.push(Track { address, stride, direction, touches: vec![touch] })
                }
                None => {}
            }
        }
        Self(tracks)
    }

    /// What holds once [`Self::tests`] have passed.
    pub fn tested(&self) -> Tested<'ir> {
        self.0.iter().flat_map(|track| track.touches.iter().map(|touch| (touch.inst, track.address.family))).collect()
    }

    /// For the loop unrolled by a factor. `None` if one cannot be made, or would always fail.
    pub fn tests(
        &self,
        factor: i64,
        iteration: &Iteration<'a, 'ir>,
        outline: &Outline<'ir>,
        hvx: Hvx<'ir>,
        editor: &Editor<'ir>,
    ) -> Option<Overlaps> {
        let guards = Guards::of(iteration.body.header(), hvx.width, outline);
        let mut overlaps = Overlaps { are_possible: false, tests: Vec::new() };
        for (position, writer) in self.0.iter().enumerate().filter(|(_, track)| track.direction == Direction::Store) {
            for (other_position, other) in self.0.iter().enumerate() {
                let is_done = other.direction == Direction::Store && other_position < position;
                if is_done
                    || other.address.family == writer.address.family
                    || !(writer.may_be_disturbed_by(other, editor) || other.may_be_disturbed_by(writer, editor))
                {
                    continue;
                }
                overlaps.are_possible = true;
                let start = |track: &Track<'a, 'ir>| {
                    let origin = outline.origin(track.address.family);
                    outline.forms.progression(&origin, iteration.body.id, &outline.loops).expect("it has a stride").0
                };
                let Hazard { low, high } = traffic(writer, other).unrolled(factor).hazard(hvx.width);
                // The distances just above `low` become the least words, and all that are safe the greater ones.
                let test = DistanceTest {
                    distance: start(writer).minus(&start(other)).plus_number(-low.fixed - 1),
                    distance_per_repeat: -low.per_repeat,
                    least: Linear { fixed: high.fixed - low.fixed - 1, per_repeat: high.per_repeat - low.per_repeat },
                };
                // Only what every iteration accesses is bounded by its object. The test of anything else could wrap.
                let is_bounded =
                    |track: &Track<'a, 'ir>| track.touches.iter().any(|it| iteration.body.always_runs(it.inst.block()));
                if test.needs_count() && !(is_bounded(writer) && is_bounded(other)) {
                    return None;
                }
                match test.distance.as_number() {
                    Some(distance) if i64::from(distance) < test.least.fixed => return None,
                    Some(_) if !test.needs_count() => {}
                    _ if !test.needs_count() && guards.is_at_least(&test.distance, test.least.fixed) => {}
                    _ => overlaps.tests.push(test),
                }
            }
        }
        Some(overlaps)
    }
}

pub struct Overlaps {
    /// Whether alias analysis leaves any open.
    pub are_possible: bool,
    /// For those that the program has not tested itself.
    pub tests: Vec<DistanceTest>,
}

fn describe<'a, 'ir>(
    event: &'a Event<'ir>,
    position: usize,
    outline: &Outline<'ir>,
) -> Option<(Address<'ir>, Direction, Touch<'a, 'ir>)> {
    let inst = event.inst();
    if let Some(access) = event.as_access() {
        let touch = Touch { inst, position, bytes: access.bytes.clone(), vector: Some(access) };
        return Some((access.address, access.direction, touch));
    }
    let access = inst.as_access().filter(|_| !inst.is_volatile() && !inst.is_atomic())?;
    let size = inst.module().store_size(access.data().ty()).filter(|size| (1..=1 << 16).contains(size))?;
    let address = outline.address(access.address(), inst.block())?;
    let touch = Touch { inst, position, bytes: address.offset..address.offset + size as i64, vector: None };
    Some((address, access.direction(), touch))
}

fn traffic(writer: &Track<'_, '_>, other: &Track<'_, '_>) -> Traffic {
    let mut touches: Vec<_> = writer.touches.iter().map(|touch| (Side::Writer, touch)).collect();
    touches.extend(other.touches.iter().map(|touch| (Side::Other, touch)));
    touches.sort_by_key(|(_, touch)| touch.position);
    Traffic {
        accesses: touches.into_iter().map(|(side, touch)| (side, touch.bytes.clone())).collect(),
        writer_stride: writer.stride,
        other_stride: other.stride,
        does_other_write: other.direction == Direction::Store,
    }
}
