//! Lists what each basic block does to memory, and proves what it can of the remainders.
//!
//! A remainder comes from known bits and the program's own tests, or from an access that states its alignment: if that
//! were false, the program would be undefined, so it holds for the whole family wherever that access is certain to run.

use rustc_hash::{FxHashMap, FxHashSet};

use super::access::{VectorAccess, is_partial};
use super::machine::{Hvx, NEVER_EMPTY};
use super::outline::{Body, FamilyId, Guards, Outline, known_remainder};
use crate::ir::{Access, Block, Direction, Editor, Function, Inst, Intrinsic};

/// Longer vectors are left as they are.
const MOST_REGISTERS: i64 = 64;

/// What a reachable basic block does to memory.
pub struct Survey<'ir> {
    pub basic_block: Block<'ir>,
    /// In program order, without the terminator.
    pub events: Vec<Event<'ir>>,
}

/// What the basic blocks of a loop do to memory, in their order.
pub struct Iteration<'a, 'ir> {
    pub body: &'a Body<'ir>,
    pub events: Vec<&'a Event<'ir>>,
}

/// The basic blocks with HVX accesses that need looking at, and all others of their loops.
pub struct Surveys<'ir> {
    /// In reverse post-order.
    pub all: Vec<Survey<'ir>>,
    pub bodies: Vec<Body<'ir>>,
    positions: FxHashMap<Block<'ir>, usize>,
}

pub enum Event<'ir> {
    Access(VectorAccess<'ir>),
    /// Any other instruction that touches memory, or may not be followed by the next.
    Other(Inst<'ir>),
}

impl<'ir> Survey<'ir> {
    pub fn accesses(&self) -> impl Iterator<Item = &VectorAccess<'ir>> {
        self.events.iter().filter_map(Event::as_access)
    }
}

impl<'a, 'ir> Iteration<'a, 'ir> {
    pub fn accesses(&self) -> impl Iterator<Item = &'a VectorAccess<'ir>> {
        self.events.iter().filter_map(|event| event.as_access())
    }
}

impl<'ir> Event<'ir> {
    pub fn inst(&self) -> Inst<'ir> {
        match self {
            Self::Access(access) => *access.inst,
            Self::Other(inst) => *inst,
        }
    }

    pub fn as_access(&self) -> Option<&VectorAccess<'ir>> {
        match self {
            Self::Access(access) => Some(access),
            Self::Other(_) => None,
        }
    }

    pub fn as_access_in(&self, family: FamilyId) -> Option<&VectorAccess<'ir>> {
        self.as_access().filter(|access| access.family() == family)
    }
}

impl<'ir> Surveys<'ir> {
    /// `ignored` are stores for which others stand in.
    pub fn new(outline: &Outline<'ir>, ignored: &FxHashSet<Inst<'ir>>, hvx: Hvx<'ir>, editor: &Editor<'ir>) -> Self {
        let mut bodies: Vec<_> = outline.loops.ids().filter_map(|id| Body::of(id, outline)).collect();
        bodies.retain(|body| needs_survey(body.instructions(), hvx));
        let in_bodies: FxHashSet<_> = bodies.iter().flat_map(|body| &body.blocks).copied().collect();
        let mut surveys = Self { all: Vec::new(), bodies, positions: FxHashMap::default() };
        for &basic_block in outline.cfg.blocks().values() {
            if in_bodies.contains(&basic_block) || needs_survey(basic_block.instructions(), hvx) {
                let mut events = list_events(basic_block, ignored, outline, hvx);
                prove_remainders_forwards(
                    &mut events,
                    &Guards::of(basic_block, hvx.width, outline),
                    outline,
                    hvx,
                    editor,
                );
                share_remainders_backwards(&mut events);
                surveys.positions.insert(basic_block, surveys.all.len());
                surveys.all.push(Survey { basic_block, events });
            }
        }
        surveys
    }

    pub fn iterations(&self) -> impl Iterator<Item = Iteration<'_, 'ir>> {
        self.bodies.iter().map(|body| {
            let events = body.blocks.iter().flat_map(|block| &self.all[self.positions[block]].events);
            Iteration { body, events: events.collect() }
        })
    }
}

/// Most functions have nothing to look at, and so ask for no analysis.
pub fn has_candidates<'ir>(function: Function<'ir>, hvx: Hvx<'ir>) -> bool {
    // Even an aligned loop may have to be kept from the pipeliner.
    let candidates = || function.instructions().filter_map(|inst| as_candidate(inst, hvx));
    let has = |direction| candidates().any(|candidate| candidate.access.direction() == direction);
    needs_survey(function.instructions(), hvx) || (has(Direction::Store) && has(Direction::Load))
}

/// An access that the pass may rewrite.
struct Candidate<'ir> {
    access: Access<'ir>,
    size: i64,
}

fn as_candidate<'ir>(inst: Inst<'ir>, hvx: Hvx<'ir>) -> Option<Candidate<'ir>> {
    let access = inst.as_access()?;
    let size = hvx.size_of_access(access)?;
    let is_candidate = size <= MOST_REGISTERS * hvx.width
        && access.address().ty().address_space() == Some(0)
        && !inst.has_mark(NEVER_EMPTY);
    is_candidate.then_some(Candidate { access, size })
}

fn needs_survey<'ir>(instructions: impl Iterator<Item = Inst<'ir>>, hvx: Hvx<'ir>) -> bool {
    let mut candidates = instructions.filter_map(|inst| as_candidate(inst, hvx));
    candidates.any(|Candidate { access, size }| !hvx.states_alignment(access) || is_partial(access, size, hvx))
}

fn list_events<'ir>(
    basic_block: Block<'ir>,
    ignored: &FxHashSet<Inst<'ir>>,
    outline: &Outline<'ir>,
    hvx: Hvx<'ir>,
) -> Vec<Event<'ir>> {
    let mut events = Vec::new();
    for inst in basic_block.instructions().filter(|inst| !inst.is_terminator() && !ignored.contains(inst)) {
        if let Some(Candidate { access, size }) = as_candidate(inst, hvx) {
            let address = outline.address(access.address(), basic_block).expect("it is in the ordinary space");
            events.push(Event::Access(VectorAccess::new(access, address, size, hvx)));
        } else if (inst.touches_memory() || !inst.always_continues()) && inst.intrinsic() != Intrinsic::Prefetch {
            events.push(Event::Other(inst));
        }
    }
    events
}

/// Gives each access what has been proved of its family by that point.
fn prove_remainders_forwards<'ir>(
    events: &mut [Event<'ir>],
    guards: &Guards,
    outline: &Outline<'ir>,
    hvx: Hvx<'ir>,
    editor: &Editor<'ir>,
) {
    let mut proved = FxHashMap::default();
    for event in events {
        let Event::Access(access) = event else { continue };
        let known = proved.entry(access.family()).or_insert_with(|| {
            known_remainder(&outline.origin(access.family()), hvx.width, *access.inst, guards, outline, editor)
        });
        let stated = hvx.states_alignment(access.inst).then(|| (-access.offset()).rem_euclid(hvx.width));
        access.remainder = known.or(stated);
        // A mask may be empty, and then its access proves nothing of the others.
        if access.is_dense {
            *known = access.remainder;
        }
    }
}

/// An access that is certain to follow proves as much as one that came before.
fn share_remainders_backwards(events: &mut [Event<'_>]) {
    let mut proved_later = FxHashMap::default();
    for event in events.iter_mut().rev() {
        match event {
            // A new map, since clearing a large one again and again would take quadratic time.
            Event::Other(inst) if !inst.always_continues() => proved_later = FxHashMap::default(),
            Event::Other(_) => {}
            Event::Access(access) => match access.remainder {
                Some(remainder) if access.is_dense => {
                    proved_later.insert(access.family(), remainder);
                }
                Some(_) => {}
                None => access.remainder = proved_later.get(&access.family()).copied(),
            },
        }
    }
}
