//! What a loop's streams version would be: how far it is unrolled, and under what tests it runs.

use rustc_hash::FxHashSet;

use super::distances::{DistanceTest, Overlaps, Tracks};
use super::partial_stores::PartialStore;
use crate::ir::{Access, Editor, Unrolling};
use crate::passes::hvx_align::cost::{self, Policy};
use crate::passes::hvx_align::counters;
use crate::passes::hvx_align::machine::Hvx;
use crate::passes::hvx_align::outline::{Body, Outline, Trips};
use crate::passes::hvx_align::runs::Stream;
use crate::passes::hvx_align::streams::{self, Premises, Tested};
use crate::passes::hvx_align::survey::Iteration;

/// Flags a loop that is kept from LLVM's unroller only so that this pass can unroll it.
pub const RESERVED: &str = "ferrule.loop.reserved";
const UNROLL_FACTORS: [i64; 4] = [1, 2, 4, 8];
/// Longer iterations gain little, and leave more trips to the original loop.
const UNROLLED_VECTORS: i64 = 8;
const MOST_UNROLLED_WORK: i64 = 160;
/// A loop whose trips are known is unrolled only as far as leaves it so many.
const LEAST_UNROLLED_TRIPS: i64 = 4;
/// Past this, a copy of the loop gains too little for its size.
const MOST_WORK_PER_SAVING: i64 = 64;
const MOST_TESTS: usize = 16;
/// Counting the trips and branching, and asking the loop's own test afterwards.
const DISPATCH: i64 = 4;

pub struct StreamsVersion<'a, 'ir> {
    pub body: &'a Body<'ir>,
    pub factor: i64,
    /// `None` if they cannot be counted. Then the version is not unrolled, and runs however few there are.
    pub trips: Option<Trips>,
    /// In iterations of the original. One needs no test.
    pub least_trips: i64,
    pub tests: Vec<DistanceTest>,
    pub has_output: bool,
    /// These include what alias analysis has told apart, which it may not in the unrolled loop.
    pub tested: Tested<'ir>,
    /// Whether some were not told apart so.
    pub may_overlap: bool,
    pub partial_stores: Vec<PartialStore<'ir>>,
}

/// What a search for versions needs.
#[derive(Clone, Copy)]
pub struct Context<'c, 'ir> {
    pub outline: &'c Outline<'ir>,
    /// Those of all partial stores.
    pub stand_ins: &'c FxHashSet<Access<'ir>>,
    pub policy: Policy,
    pub hvx: Hvx<'ir>,
    pub editor: &'c Editor<'ir>,
}

impl<'a, 'ir> StreamsVersion<'a, 'ir> {
    /// `None` if the loop has no streams.
    pub fn of(
        iteration: &Iteration<'a, 'ir>,
        partial_stores: &[PartialStore<'ir>],
        context: Context<'_, 'ir>,
    ) -> Option<Self> {
        let tracks = Tracks::of(iteration, context.outline);
        // Where the tests cannot be made, there may still be streams that need none.
        Self::testing(&tracks, iteration, partial_stores, context)
            .or_else(|| Self::testing(&Tracks::default(), iteration, partial_stores, context))
    }

    /// The version that tests the distances between those tracks.
    fn testing(
        tracks: &Tracks<'a, 'ir>,
        iteration: &Iteration<'a, 'ir>,
        partial_stores: &[PartialStore<'ir>],
        context: Context<'_, 'ir>,
    ) -> Option<Self> {
        let Context { outline, policy, hvx, editor, .. } = context;
        let body = iteration.body;
        let trips = Trips::of(body, outline);
        let tested = tracks.tested();
        let premises =
            Premises { policy, unroll_factor: 1, trips: cost::expected_trips(body, outline, editor), tested: &tested };
        let is_forbidden =
            editor.unrolling(body.latch()) == Unrolling::Forbidden && !editor.has_loop_flag(body.latch(), RESERVED);
        let (factor, streams) = best_factor(iteration, premises, trips.is_some() && !is_forbidden, context)?;
        // The stand-in of any other would cost more than its helper.
        let members: FxHashSet<_> = streams.iter().flat_map(|it| &it.run.members).map(|it| it.inst).collect();
        if !partial_stores.iter().all(|store| members.contains(&store.stand_in)) {
            return None;
        }

        let Overlaps { are_possible, tests } = tracks.tests(factor, iteration, outline, hvx, editor)?;
        if tests.len() > MOST_TESTS || (trips.is_none() && tests.iter().any(DistanceTest::needs_count)) {
            return None;
        }

        let saving: i64 = streams.iter().map(|stream| cost::stream_saving(stream, hvx)).sum();
        if policy == Policy::WhereItPays && cost::vector_work(body.instructions(), hvx) > MOST_WORK_PER_SAVING * saving
        {
            return None;
        }
        let setup: i64 = streams.iter().map(|stream| cost::stream_setup(stream, hvx)).sum();
        // A test of the trips is no use if one trip loses less than that would cost.
        let loses_little = factor == 1 && !are_possible && setup <= saving + DISPATCH;
        let always_runs = policy == Policy::WhereverPossible || trips.is_none() || loses_little;
        let overhead = setup + DISPATCH + tests.len() as i64;
        let repaying_iterations = if always_runs { 1 } else { overhead / (saving * factor) + 1 };
        Some(Self {
            body,
            factor,
            trips,
            least_trips: repaying_iterations * factor,
            tests,
            has_output: streams.iter().any(|stream| stream.run.is_store()),
            tested,
            may_overlap: are_possible,
            partial_stores: partial_stores.to_vec(),
        })
    }

    /// Whether it must count its iterations, and not go by the loop's own test.
    pub fn is_counted(&self) -> bool {
        self.factor > 1 || self.tests.iter().any(DistanceTest::needs_count)
    }

    /// Whether the loop's streams could as well be made in the loop itself.
    pub fn is_needless(&self) -> bool {
        let always_runs = self.least_trips == 1 || self.trips.as_ref().and_then(Trips::exact).is_some();
        self.factor == 1 && always_runs && !self.may_overlap && self.partial_stores.is_empty()
    }
}

/// The least factor that makes the most streams, or a greater one while the iteration is short. Each carried vector
/// costs a copy in each iteration. Unrolling shares that out, and gives the scheduler work to overlap.
fn best_factor<'a, 'ir>(
    iteration: &Iteration<'a, 'ir>,
    premises: Premises<'_, 'ir>,
    may_unroll: bool,
    Context { hvx, editor, .. }: Context<'_, 'ir>,
) -> Option<(i64, Vec<Stream<'a, 'ir>>)> {
    let work = cost::vector_work(iteration.body.instructions(), hvx);
    let mut best: Option<(i64, Vec<Stream<'a, 'ir>>)> = None;
    for factor in UNROLL_FACTORS {
        if factor > 1 && (!may_unroll || premises.trips < 2 * factor) {
            break;
        }
        let streams = streams::find(iteration, Premises { unroll_factor: factor, ..premises }, hvx, editor).streams;
        let longest_stride = streams.iter().map(|stream| stream.stride).max().unwrap_or(0);
        let is_short = longest_stride * factor <= UNROLLED_VECTORS * hvx.width
            && work * factor <= MOST_UNROLLED_WORK
            && premises.trips >= LEAST_UNROLLED_TRIPS * factor;
        let so_far = best.as_ref().map_or(0, |(_, streams)| streams.len());
        let has_more = streams.len() > so_far && work * factor <= 2 * MOST_UNROLLED_WORK;
        if (factor == 1 || has_more || is_short) && !streams.is_empty() {
            best = Some((factor, streams));
        }
    }
    best.filter(|&(factor, _)| factor == 1 || counters::UNROLL.allows())
}
