//! Which loops get which versions.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::aligned::AlignedVersion;
use super::partial_stores::PartialStore;
use super::streamed::{Context, StreamsVersion};
use crate::ir::{Access, Attribute, Editor, Inst};
use crate::passes::hvx_align::chain::is_plain_operation;
use crate::passes::hvx_align::cost::{self, Options, Policy};
use crate::passes::hvx_align::counters;
use crate::passes::hvx_align::machine::Hvx;
use crate::passes::hvx_align::outline::{LoopId, Outline};
use crate::passes::hvx_align::survey::{Iteration, Surveys};

/// Marks the header's terminator in a loop that has versions, so that no later run gives it more.
pub const HAS_VERSIONS: &str = "ferrule.versioned";
/// A loop with fewer is what unrolling has left over, or is over before a test has paid.
const LEAST_TRIPS: i64 = 5;
/// A nest with more loops is not copied whole.
const MOST_NESTED: usize = 8;
/// An aligned version must save one packet in so many.
const LEAST_SHARE: i64 = 16;

pub struct Choice<'a, 'ir> {
    pub id: LoopId,
    /// An access for remarks to point at.
    pub subject: Access<'ir>,
    pub aligned: Option<AlignedVersion<'ir>>,
    pub streamed: Option<StreamsVersion<'a, 'ir>>,
    /// Why a version that would pay is not made.
    pub refusal: Option<Refusal<'ir>>,
}

#[derive(Clone, Copy)]
pub enum Refusal<'ir> {
    OptimizedForSize,
    Budget { needed: usize },
    CannotCopy(Inst<'ir>),
}

impl Choice<'_, '_> {
    pub fn has_versions(&self) -> bool {
        self.aligned.is_some() || self.streamed.is_some()
    }
}

/// No chosen loop lies in another.
pub fn choose<'a, 'ir>(
    surveys: &'a Surveys<'ir>,
    partial_stores: &[PartialStore<'ir>],
    outline: &Outline<'ir>,
    options: Options,
    hvx: Hvx<'ir>,
    editor: &Editor<'ir>,
) -> Vec<Choice<'a, 'ir>> {
    let stand_ins = &partial_stores.iter().map(|store| store.stand_in).collect();
    let context = Context { outline, stand_ins, policy: options.policy, hvx, editor };
    let loops = &outline.loops;
    let iterations: FxHashMap<_, _> = surveys.iterations().map(|iteration| (iteration.body.id, iteration)).collect();
    let mut stores_by_loop: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for store in partial_stores {
        stores_by_loop.entry(store.id).or_default().push(*store);
    }

    let mut choices: FxHashMap<LoopId, Choice<'a, 'ir>> = FxHashMap::default();
    // The loops that have one with streams in them, which a copy of the whole nest would lose.
    let mut around_streams = FxHashSet::default();
    for id in loops.ids().rev() {
        if around_streams.contains(&id) {
            around_streams.extend(loops[id].parent);
            continue;
        }
        let stores = stores_by_loop.remove(&id).unwrap_or_default();
        let Some((choice, has_streams)) = wish(id, iterations.get(&id), &stores, context) else { continue };
        if has_streams {
            around_streams.extend(loops[id].parent);
        }
        if choice.has_versions() {
            for inner in loops.nest(id) {
                choices.remove(&inner);
            }
            choices.insert(id, choice);
        }
    }

    let mut choices: Vec<_> = choices.into_values().collect();
    // The deepest loops run most, so they have the first claim on the budget.
    choices.sort_by_key(|choice| (Reverse(loops[choice.id].depth), choice.id));
    let mut budget = options.budget as usize;
    for choice in &mut choices {
        afford(choice, &mut budget, outline);
    }
    choices.sort_by_key(|choice| choice.id);
    choices
}

/// The versions that would pay, and whether the loop has streams, with them or without.
fn wish<'a, 'ir>(
    id: LoopId,
    iteration: Option<&Iteration<'a, 'ir>>,
    partial_stores: &[PartialStore<'ir>],
    context: Context<'_, 'ir>,
) -> Option<(Choice<'a, 'ir>, bool)> {
    let Context { outline, stand_ins, policy, hvx, editor } = context;
    let loops = &outline.loops;
    let own_instructions = loops[id].own_blocks.iter().flat_map(|block| block.instructions());
    let is_unaligned = |&access: &Access<'ir>| hvx.size_of_access(access).is_some() && !hvx.states_alignment(access);
    let subject = own_instructions.filter_map(|inst| inst.as_access()).find(is_unaligned)?;
    let is_forced = policy == Policy::WhereverPossible;
    let trips = iteration.map_or(cost::ASSUMED_TRIPS, |it| cost::expected_trips(it.body, outline, editor));
    if loops[id].header.terminator().has_mark(HAS_VERSIONS)
        || !loops.outwards(Some(id)).all(|outer| loops.has_plain_entry(outer))
        || loops.nest(id).len() > MOST_NESTED
        || (trips < LEAST_TRIPS && !is_forced)
    {
        return None;
    }

    let streams = iteration.and_then(|iteration| StreamsVersion::of(iteration, partial_stores, context));
    let streams = streams.filter(|version| is_forced || version.least_trips <= trips);
    let has_streams = streams.is_some();
    let aligned = AlignedVersion::of(id, stand_ins, outline, hvx, editor);
    let aligned = aligned.filter(|version| is_forced || aligning_pays(version, streams.as_ref(), id, outline, hvx));
    let streamed = streams.filter(|version| !version.is_needless());
    Some((Choice { id, subject, aligned, streamed, refusal: None }, has_streams))
}

fn aligning_pays<'ir>(
    version: &AlignedVersion<'ir>,
    streams: Option<&StreamsVersion<'_, 'ir>>,
    id: LoopId,
    outline: &Outline<'ir>,
    hvx: Hvx<'ir>,
) -> bool {
    let loops = &outline.loops;
    let weight = |inst: Inst<'ir>| {
        let depth = loops.around(inst.block()).map_or(0, |inner| loops[inner].depth - loops[id].depth);
        cost::ASSUMED_TRIPS.pow(depth)
    };
    let registers = |access: &Access<'ir>| hvx.size_of_access(*access).map_or(0, |size| hvx.registers_for(size));
    let saving: i64 = version.accesses.iter().map(|access| weight(**access) * registers(access)).sum();
    let instructions = loops.blocks(id).into_iter().flat_map(|block| block.instructions());
    let operations = instructions.filter(|inst| inst.as_access().is_none());
    let work: i64 = operations.map(|inst| weight(inst) * cost::vector_work([inst].into_iter(), hvx)).sum();
    if let Some(streams) = streams {
        // Streams shift in slots that other work leaves free, and let it overlap. Only a loop with little can do
        // better.
        streams.has_output && version.left_unaligned == 0 && work <= saving
    } else {
        version.left_unaligned <= version.accesses.len() && work <= LEAST_SHARE * saving
    }
}

/// Takes from the budget what the versions cost, and gives up those that cannot be had.
fn afford<'ir>(choice: &mut Choice<'_, 'ir>, budget: &mut usize, outline: &Outline<'ir>) {
    let blocks = outline.loops.blocks(choice.id);
    let instructions = || blocks.iter().flat_map(|block| block.instructions());
    let cannot_be_copied = |inst: &Inst<'ir>| {
        let has_odd_edges =
            inst.is_terminator() && (!inst.block().has_plain_edges() || inst.block().has_address_taken());
        has_odd_edges || !is_plain_operation(*inst) || !(inst.ty().is_void() || inst.ty().is_data())
    };
    let is_small = blocks[0].function().is(Attribute::OptimizeForSize);
    choice.refusal = if is_small {
        Some(Refusal::OptimizedForSize)
    } else {
        instructions().find(cannot_be_copied).map(Refusal::CannotCopy)
    };
    if choice.refusal.is_some() || !counters::VERSIONS.allows() {
        (choice.aligned, choice.streamed) = (None, None);
        return;
    }

    let size = instructions().count();
    let mut pay = |needed: usize| match budget.checked_sub(needed) {
        Some(rest) => {
            *budget = rest;
            true
        }
        None => {
            choice.refusal = Some(Refusal::Budget { needed });
            false
        }
    };
    // Streams come first, since they gain on any buffers.
    choice.streamed.take_if(|version| !pay(size * version.factor as usize));
    choice.aligned.take_if(|_| !pay(size));
}
