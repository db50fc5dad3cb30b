//! Computes the tests before a loop, each in a basic block of its own. They all still lead on to the original.

use super::aligned::AlignedVersion;
use super::choice::Choice;
use super::streamed::StreamsVersion;
use super::words::{Site, Words};
use crate::domain::int::Sign;
use crate::ir::{Block, Editor, Opcode, Predicate, Value};
use crate::passes::hvx_align::emitter::Emitter;
use crate::passes::hvx_align::outline::{Ending, Sum};

/// A basic block that is to end in a branch.
#[derive(Clone, Copy)]
pub struct Test<'ir> {
    pub block: Block<'ir>,
    /// `None` if it always passes.
    pub condition: Option<Value<'ir>>,
    /// The next test's block, or that before the original.
    pub next: Block<'ir>,
}

pub struct Dispatch<'ir> {
    pub enough_trips: Option<Test<'ir>>,
    pub aligned: Option<Test<'ir>>,
    pub apart: Option<Test<'ir>>,
    /// The iterations of a counted streams version. There is at least one.
    pub iterations: Option<Value<'ir>>,
    /// The one block from which the original is entered.
    pub last: Block<'ir>,
}

impl<'ir> Dispatch<'ir> {
    pub fn compute(choice: &Choice<'_, 'ir>, words: &mut Words<'_, 'ir>, editor: &mut Editor<'ir>) -> Self {
        let header = words.outline.loops[choice.id].header;
        let mut site = Site { id: choice.id, before: words.entry(choice.id, editor) };
        let close = |site: &mut Site<'ir>, condition, editor: &mut Editor<'ir>| {
            let block = site.before.block();
            site.before = editor.split_edges(&[block], header);
            Test { block, condition, next: site.before.block() }
        };

        let (mut enough_trips, mut aligned, mut apart, mut iterations) = (None, None, None, None);
        if let Some(version) = choice.streamed.as_ref().filter(|version| version.least_trips > 1) {
            let condition = has_trips(version, site, words, editor);
            enough_trips = Some(close(&mut site, Some(condition), editor));
        }
        if let Some(version) = &choice.aligned {
            let condition = is_aligned(version, site, words, editor);
            aligned = Some(close(&mut site, Some(condition), editor));
        }
        if let Some(version) = &choice.streamed {
            iterations = version.is_counted().then(|| count_iterations(version, site, words, editor));
            let condition = are_apart(version, iterations, site, words, editor);
            apart = Some(close(&mut site, condition, editor));
        }
        Self { enough_trips, aligned, apart, iterations, last: site.before.block() }
    }
}

fn less(sign: Sign) -> Predicate {
    if sign == Sign::Signed { Predicate::Slt } else { Predicate::Ult }
}

/// A condition under which there are enough trips. Short rows pay for it, so where one end is a constant it is a single
/// compare.
fn has_trips<'ir>(
    version: &StreamsVersion<'_, 'ir>,
    site: Site<'ir>,
    words: &mut Words<'_, 'ir>,
    editor: &mut Editor<'ir>,
) -> Value<'ir> {
    let hvx = words.hvx;
    let trips = version.trips.as_ref().expect("a least number is asked only of trips that are counted");
    // The gap between the ends must be wider than this.
    let margin = match trips.ending {
        Ending::Meet => (version.least_trips - 1) * trips.step - 1,
        Ending::Pass(_) => (version.least_trips - 2) * trips.step,
    };
    let (low, high, sign) = match trips.ending {
        Ending::Meet => (Sum::number(0), trips.high.minus(&trips.low), Sign::Unsigned),
        Ending::Pass(sign) => (trips.low.clone(), trips.high.clone(), sign),
    };
    let before = words.place(&[&low, &high], site, editor).before;

    // `n - 1 > 6` follows from `n > 7`, and `i + 1 < 7` from `i < 6`.
    let head_start = |end: &Sum, direction: i64| (direction * i64::from(end.constant() as i32)).max(0);
    let (bare_low, bare_high) = (low.plus_number(-head_start(&low, 1)), high.plus_number(head_start(&high, -1)));
    let limits = sign.limits(32);
    let moved = |end: &Sum, by: i64| {
        let mut limit = sign.read(end.as_number()?.into(), 32) as i64 + by;
        // The code generator would shift the low bits off a round limit, in a packet of its own. One less will do, if
        // that still means a whole iteration, and a gap.
        if version.least_trips > version.factor && margin > 0 && (limit % 2 == 0) == (by < 0) {
            limit -= by.signum();
        }
        (limits.low..=limits.high).contains(&limit.into()).then(|| hvx.word(limit))
    };
    if let Some(limit) = moved(&low, margin + head_start(&high, -1)) {
        let high = words.compute(&bare_high, before, editor);
        return editor.build_before(before).compare(less(sign), limit, high);
    }
    if let Some(limit) = moved(&high, -margin - head_start(&low, 1)) {
        let low = words.compute(&bare_low, before, editor);
        return editor.build_before(before).compare(less(sign), low, limit);
    }
    let (low, high) = (words.compute(&low, before, editor), words.compute(&high, before, editor));
    let emit = editor.build_before(before);
    let is_wide = emit.compare(Predicate::Ugt, emit.binary(Opcode::Sub, high, low), hvx.word(margin));
    emit.binary(Opcode::And, emit.compare(less(sign), low, high), is_wide)
}

/// The trips do not wrap to zero, since no stream is so long.
fn count_iterations<'ir>(
    version: &StreamsVersion<'_, 'ir>,
    site: Site<'ir>,
    words: &mut Words<'_, 'ir>,
    editor: &mut Editor<'ir>,
) -> Value<'ir> {
    let hvx = words.hvx;
    let trips = version.trips.as_ref().expect("a counted version has trips");
    let before = words.place(&[&trips.low, &trips.high], site, editor).before;
    // A counter that must pass its limit takes one step more than fits below that.
    let beyond = i64::from(trips.ending != Ending::Meet);
    let room = words.compute(&trips.high.minus(&trips.low).plus_number(-beyond), before, editor);
    let emit = editor.build_before(before);
    let steps = emit.binary(Opcode::UDiv, room, hvx.word(trips.step));
    let mut count = emit.binary(Opcode::Add, steps, hvx.word(1 + beyond));
    drop(emit);
    if let Ending::Pass(sign) = trips.ending
        && version.least_trips == 1
    {
        let (low, high) = (words.compute(&trips.low, before, editor), words.compute(&trips.high, before, editor));
        let emit = editor.build_before(before);
        count = emit.select(emit.compare(less(sign), low, high), count, hvx.word(1));
    }
    editor.build_before(before).binary(Opcode::LShr, count, hvx.word(version.factor.ilog2().into()))
}

fn is_aligned<'ir>(
    version: &AlignedVersion<'ir>,
    site: Site<'ir>,
    words: &mut Words<'_, 'ir>,
    editor: &mut Editor<'ir>,
) -> Value<'ir> {
    let hvx = words.hvx;
    let sums: Vec<_> = version.words.iter().collect();
    let either = |emit: &Emitter<'_, 'ir>, left, right| emit.binary(Opcode::Or, left, right);
    let all = words.fold(&sums, site, editor, either).expect("the version has a test");
    let emit = editor.build_before(site.before);
    emit.compare(Predicate::Eq, emit.binary(Opcode::And, all, hvx.last_lane()), hvx.word(0))
}

fn are_apart<'ir>(
    version: &StreamsVersion<'_, 'ir>,
    iterations: Option<Value<'ir>>,
    site: Site<'ir>,
    words: &mut Words<'_, 'ir>,
    editor: &mut Editor<'ir>,
) -> Option<Value<'ir>> {
    let hvx = words.hvx;
    let (growing, fixed): (Vec<_>, Vec<_>) = version.tests.iter().partition(|test| test.needs_count());
    let mut conditions = Vec::new();
    // One compare serves all these, of the nearest with the most that any needs.
    let distances: Vec<_> = fixed.iter().map(|test| &test.distance).collect();
    let nearer = |emit: &Emitter<'_, 'ir>, left, right| emit.binary_intrinsic("llvm.umin", left, right);
    if let Some(nearest) = words.fold(&distances, site, editor, nearer) {
        let least = fixed.iter().map(|test| test.least.fixed).max().expect("there is a distance");
        conditions.push(editor.build_before(site.before).compare(Predicate::Uge, nearest, hvx.word(least)));
    }
    for test in growing {
        let iterations = iterations.expect("the version is counted");
        let before = words.place(&[&test.distance], site, editor).before;
        let distance = words.compute(&test.distance.plus_number(-test.distance_per_repeat), before, editor);
        let emit = editor.build_before(site.before);
        let grown = |start, per_iteration: i64| {
            if per_iteration == 0 {
                return start;
            }
            emit.binary(Opcode::Add, start, emit.binary(Opcode::Mul, iterations, hvx.word(per_iteration)))
        };
        let least = grown(hvx.word(test.least.fixed - test.least.per_repeat), test.least.per_repeat);
        conditions.push(emit.compare(Predicate::Uge, grown(distance, test.distance_per_repeat), least));
    }
    let emit = editor.build_before(site.before);
    conditions.into_iter().reduce(|so_far, condition| emit.binary(Opcode::And, so_far, condition))
}
