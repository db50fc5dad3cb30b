//! Lists what each basic block does to memory, and proves what it can of the remainders.
//!
//! A remainder comes from the known bits of the family's base, or from an access that states its alignment: if that
//! were false, the program would be undefined, so it holds for the whole family wherever that access is certain to run.

use rustc_hash::FxHashMap;

use super::access::{VectorAccess, is_partial};
use super::machine::{Hvx, NEVER_EMPTY};
use crate::analysis::address::{Addresses, FamilyId};
use crate::ir::{Access, Block, Direction, Editor, Function, Inst};

/// Longer vectors are left as they are.
const MOST_REGISTERS: i64 = 64;

/// A reachable basic block that has HVX accesses that need looking at.
pub struct Survey<'ir> {
    pub basic_block: Block<'ir>,
    /// In program order, without the terminator.
    pub events: Vec<Event<'ir>>,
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

pub fn of_function<'ir>(function: Function<'ir>, hvx: Hvx<'ir>, editor: &Editor<'ir>) -> Vec<Survey<'ir>> {
    // Most functions have nothing to look at, and so ask for no analysis.
    let mut wanted = function.blocks().filter(|&basic_block| needs_survey(basic_block, hvx)).peekable();
    if wanted.peek().is_none() {
        return Vec::new();
    }
    let mut addresses = Addresses::new(function, editor);
    let dominators = editor.dominators(function);
    let mut surveys = Vec::new();
    for basic_block in wanted {
        let is_reachable = dominators.span(basic_block).is_some();
        if is_reachable {
            let mut events = list_events(basic_block, &mut addresses, hvx);
            prove_remainders_forwards(&mut events, hvx, editor);
            share_remainders_backwards(&mut events);
            surveys.push(Survey { basic_block, events });
        }
    }
    surveys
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

fn needs_survey<'ir>(basic_block: Block<'ir>, hvx: Hvx<'ir>) -> bool {
    let (mut has_load, mut has_store) = (false, false);
    for Candidate { access, size } in basic_block.instructions().filter_map(|inst| as_candidate(inst, hvx)) {
        if !hvx.states_alignment(access) || is_partial(access, size, hvx) {
            return true;
        }
        match access.direction() {
            Direction::Load => has_load = true,
            Direction::Store => has_store = true,
        }
    }
    // Even an aligned loop may have to be kept from the pipeliner.
    has_load && has_store && basic_block.is_loop()
}

fn list_events<'ir>(basic_block: Block<'ir>, addresses: &mut Addresses<'_, 'ir>, hvx: Hvx<'ir>) -> Vec<Event<'ir>> {
    let mut events = Vec::new();
    for inst in basic_block.instructions().filter(|inst| !inst.is_terminator()) {
        if let Some(Candidate { access, size }) = as_candidate(inst, hvx) {
            events.push(Event::Access(VectorAccess::new(access, addresses.of(access.address()), size, hvx)));
        } else if inst.touches_memory() || !inst.always_continues() {
            events.push(Event::Other(inst));
        }
    }
    events
}

/// Gives each access what has been proved of its family by that point.
fn prove_remainders_forwards<'ir>(events: &mut [Event<'ir>], hvx: Hvx<'ir>, editor: &Editor<'ir>) {
    let mut proved = FxHashMap::default();
    for event in events {
        let Event::Access(access) = event else { continue };
        let known = proved.entry(access.family()).or_insert_with(|| {
            let from_base = access.address.family_remainder(hvx.width as u64, *access.inst, editor);
            from_base.map(|remainder| remainder as i64)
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
