//! Chooses the slots that are worth passing by value. The unit of cost is one access to the stack.

use std::ops::Range;

use super::convention::{Convention, Room, can_share_result};
use super::privacy::Setting;
use super::roles::WORD;
use super::slots::{Slot, Unit};
use crate::domain::footprint::Footprint;
use crate::ir::Function;

/// Moving a word between registers.
const MOVE: f32 = 1.0 / 16.0;
/// A value that is passed on the stack is stored and loaded again, but its caller would have done one of those anyway.
const STACK_PASSING: f32 = 1.0;
const FEW_ACCESSES: f32 = 4.0;

/// The units of one private parameter.
pub struct Offer<'a, 'ir> {
    pub units: Vec<Unit<'ir>>,
    pub setting: &'a Setting,
    /// A `byval` parameter gives nothing back, and goes whole or not at all.
    pub is_copy: bool,
    /// Whether the pointer is no longer needed once all the units have gone.
    pub frees_pointer: bool,
}

/// Words that cross a call, or that the callee holds.
#[derive(Clone, Copy, Default)]
struct Load {
    arguments: usize,
    results: usize,
    live: usize,
}

impl Load {
    /// How many of the words that were `added` to make this go on the stack. `None` if there is no room for them.
    fn on_stack(self, added: Self, convention: Convention) -> Option<usize> {
        let overflow = |words: usize, added: usize, room: Room| {
            Some(words.saturating_sub(room.registers).min(added)).filter(|&over| over == 0 || room.overflows)
        };
        let arguments = overflow(self.arguments, added.arguments, convention.arguments)?;
        let results = overflow(self.results, added.results, convention.results)?;
        (self.live <= convention.live_words).then_some(arguments + results)
    }

    fn plus(self, other: Self) -> Self {
        Self {
            arguments: self.arguments + other.arguments,
            results: self.results + other.results,
            live: self.live + other.live,
        }
    }
}

struct Candidate<'a, 'ir> {
    offer: usize,
    slots: &'a [Slot<'ir>],
    load: Load,
    /// What one call saves, while there are registers to pass it in.
    saving: f32,
}

/// For each offer, the slots to pass, in order.
pub fn choose<'ir>(function: Function<'ir>, offers: &[Offer<'_, 'ir>], convention: Convention) -> Vec<Vec<Slot<'ir>>> {
    let module = function.module();
    let no_room = Room { registers: 0, overflows: false };
    let results = if can_share_result(function.result_type(), module) { convention.results } else { no_room };
    let convention = Convention { results, ..convention };
    let words = |ty| convention.words_of(ty, module);
    // A pointer may stay after all, so where there is no stack to fall back on, its registers are not counted on.
    let may_go = offers.iter().filter(|offer| offer.frees_pointer && convention.arguments.overflows);
    let freed = may_go.count() * words(function.ty().pointer(0));
    let arguments = function.arguments().map(|parameter| words(parameter.ty())).sum::<usize>().saturating_sub(freed);
    let mut taken = Load { arguments, results: words(function.result_type()), live: 0 };
    let mut chosen = vec![Vec::new(); offers.len()];

    let mut candidates = Vec::new();
    for (index, offer) in offers.iter().enumerate() {
        let weighed = offer.units.iter().map(|unit| weigh(index, offer, unit, convention));
        if !offer.is_copy {
            candidates.extend(weighed);
            continue;
        }
        // The call copies all of it already.
        let whole = weighed.fold(Load::default(), |sum, candidate| sum.plus(candidate.load));
        let with_it = taken.plus(whole);
        if offer.frees_pointer && with_it.on_stack(whole, convention).is_some() {
            taken = with_it;
            chosen[index] = offer.units.concat();
        }
    }
    let worth = |candidate: &Candidate<'_, 'ir>| candidate.saving / candidate.load.live as f32;
    candidates.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    for Candidate { offer, slots, load, saving } in candidates {
        let with_it = taken.plus(load);
        if let Some(on_stack) = with_it.on_stack(load, convention)
            && saving > on_stack as f32 * STACK_PASSING
        {
            taken = with_it;
            chosen[offer].extend_from_slice(slots);
        }
    }
    for slots in &mut chosen {
        slots.sort_by_key(|slot| slot.range.start);
    }
    chosen
}

fn weigh<'a, 'ir>(
    index: usize,
    offer: &Offer<'_, 'ir>,
    unit: &'a Unit<'ir>,
    convention: Convention,
) -> Candidate<'a, 'ir> {
    let (mut load, mut saving) = (Load::default(), 0.0);
    for Slot { range, usage, is_part, .. } in unit {
        let words = convention.words_in(range.len());
        // What is always overwritten need not come in.
        let comes_in = usage.is_read || usage.frequency < 1.0;
        let goes_out = usage.is_written && !offer.is_copy;
        load = load.plus(Load {
            arguments: words * usize::from(comes_in),
            results: words * usize::from(goes_out),
            live: words,
        });

        let crossings = f32::from(u8::from(comes_in) + u8::from(goes_out));
        let calls_from_memory = offer.setting.bytes[range.start].calls_from_memory as f32;
        let share_from_memory = calls_from_memory / offer.setting.calls as f32;
        // Where far fewer instructions are left, a call may run as many accesses as before, or a few more.
        let shrinks = usage.accesses >= 2.0 * crossings * calls_from_memory;
        let reload = if shrinks { 0.25 } else { 1.0 };
        // Each access to a word that crosses in parts has to take it apart, or put it together.
        let share_of_access = match (*is_part && range.len() < WORD, usage.accesses > FEW_ACCESSES) {
            (false, _) => 1.0,
            (true, false) => range.len() as f32 / WORD as f32,
            (true, true) => 0.0,
        };
        saving += usage.frequency * share_of_access - crossings * (words as f32 * MOVE + share_from_memory * reload);
    }
    Candidate { offer: index, slots: unit, load, saving }
}

/// The loose runs of an alloca that are accessed most, as far as `room` bytes of registers go, and how many they take.
pub fn busiest_runs(footprint: &Footprint, room: usize) -> (Vec<Range<usize>>, usize) {
    let mut runs: Vec<_> = footprint.loose_runs().collect();
    runs.sort_by(|a, b| footprint.at(b.start).accesses.total_cmp(&footprint.at(a.start).accesses));
    let (mut chosen, mut taken) = (Vec::new(), 0);
    for run in runs {
        let bytes = footprint.typed_bytes(run.clone());
        if taken + bytes <= room {
            taken += bytes;
            chosen.push(run);
        }
    }
    (chosen, taken)
}
