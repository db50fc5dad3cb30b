//! Which accesses of a loop, or of a nest, a test before it can show to be aligned in every iteration.
//!
//! An address is `start + stride * trip`, for each loop around it. It is aligned if its start and each stride are.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Access, Editor};
use crate::passes::hvx_align::machine::Hvx;
use crate::passes::hvx_align::outline::{Guards, LoopId, Outline, Sum, Variable, known_remainder};

/// A longer test would cost more than a short loop gains.
const MOST_WORDS: usize = 32;

pub struct AlignedVersion<'ir> {
    /// What must be multiples of the width.
    pub words: Vec<Sum>,
    /// The accesses that are aligned then, and how many others still are not.
    pub accesses: Vec<Access<'ir>>,
    pub left_unaligned: usize,
}

impl<'ir> AlignedVersion<'ir> {
    /// It leaves out the stand-ins of partial stores, which it will not have.
    pub fn of(
        id: LoopId,
        stand_ins: &FxHashSet<Access<'ir>>,
        outline: &Outline<'ir>,
        hvx: Hvx<'ir>,
        editor: &Editor<'ir>,
    ) -> Option<Self> {
        let header = outline.loops[id].header;
        let guards = Guards::of(header, hvx.width, outline);
        let top = header.instructions().next().expect("a block is never empty");
        let mut version = Self { words: Vec::new(), accesses: Vec::new(), left_unaligned: 0 };
        for Lanes { address, accesses, rivals } in lanes(id, stand_ins, outline, hvx) {
            let parts = starts_and_strides(&address, outline);
            let remainders: Vec<_> = parts
                .iter()
                .map(|part| {
                    let is_invariant = outline.forms.is_invariant(part, id, &outline.loops);
                    is_invariant.then(|| known_remainder(part, hvx.width, top, &guards, outline, editor))
                })
                .collect();
            version.left_unaligned += rivals;
            if remainders.iter().any(|remainder| !matches!(remainder, Some(None | Some(0)))) {
                version.left_unaligned += accesses.len();
                continue;
            }
            for (part, remainder) in parts.into_iter().zip(remainders) {
                if remainder == Some(None) {
                    require_aligned(part, &mut version.words);
                }
            }
            if version.words.len() > MOST_WORDS {
                return None;
            }
            version.accesses.extend(accesses);
        }
        (!version.words.is_empty()).then_some(version)
    }
}

/// Adds a word to those that are tested, in the simplest form. Sums and multiples of aligned words are aligned, so the
/// rows `p`, `p + s` and `p + 2 * s` need only `p` and `s`.
fn require_aligned(mut word: Sum, words: &mut Vec<Sum>) {
    for known in words.iter() {
        let rest = word.minus(known);
        if rest.terms().len() < word.terms().len() {
            word = rest;
        }
    }
    if !words.iter().any(|known| is_multiple(&word, known)) {
        words.retain(|known| !is_multiple(known, &word));
        words.push(word);
    }
}

fn is_multiple(word: &Sum, of: &Sum) -> bool {
    let leading = |sum: &Sum| sum.terms().first().map_or(0, |term| i64::from(term.coefficient as i32));
    leading(word).checked_div(leading(of)).is_some_and(|factor| of.scaled(factor) == *word)
}

/// Unaligned accesses that always start in the same lane.
struct Lanes<'ir> {
    /// Modulo the width.
    address: Sum,
    accesses: Vec<Access<'ir>>,
    /// How many others lie at constant distances, in other lanes.
    rivals: usize,
}

/// Of accesses at constant distances, only those of one lane can be aligned. This takes the lane that most start in.
fn lanes<'ir>(
    id: LoopId,
    stand_ins: &FxHashSet<Access<'ir>>,
    outline: &Outline<'ir>,
    hvx: Hvx<'ir>,
) -> Vec<Lanes<'ir>> {
    let mut groups: Vec<(Sum, Vec<(u32, Access<'ir>)>)> = Vec::new();
    let mut group_of_origin = FxHashMap::default();
    for inst in outline.loops.blocks(id).into_iter().flat_map(|block| block.instructions()) {
        if let Some(access) = inst.as_access()
            && hvx.size_of_access(access).is_some()
            && !hvx.states_alignment(access)
            && !stand_ins.contains(&access)
            && let Some(address) = outline.forms.sum(access.address(), inst.block(), &outline.loops)
        {
            let address = address.modulo(hvx.width as u32);
            let origin = address.plus_number(-i64::from(address.constant()));
            let group = *group_of_origin.entry(origin.clone()).or_insert(groups.len());
            if group == groups.len() {
                groups.push((origin, Vec::new()));
            }
            groups[group].1.push((address.constant() % hvx.width as u32, access));
        }
    }
    let commonest = |(origin, members): (Sum, Vec<(u32, Access<'ir>)>)| {
        let mut counts = vec![0; hvx.width as usize];
        for &(lane, _) in &members {
            counts[lane as usize] += 1;
        }
        // Of equals the last is taken, which is lane zero.
        let lane = (0..hvx.width as u32).rev().max_by_key(|&lane| counts[lane as usize]).expect("there are lanes");
        let accesses: Vec<_> = members.iter().filter(|member| member.0 == lane).map(|member| member.1).collect();
        Lanes { address: origin.plus_number(lane.into()), rivals: members.len() - accesses.len(), accesses }
    };
    groups.into_iter().map(commonest).collect()
}

/// Parts that count no trips. The address is the first, and the others times some numbers of trips.
fn starts_and_strides(address: &Sum, outline: &Outline<'_>) -> Vec<Sum> {
    let is_trip = |&variable: &_| matches!(outline.forms.variable(variable), Variable::Trip(_));
    let mut parts = Vec::new();
    let mut pending = vec![address.clone()];
    while let Some(part) = pending.pop() {
        let trip = part.variables().find(is_trip);
        match trip.map(|trip| part.split(trip)) {
            Some(series) => pending.extend([series.step, series.start]),
            None => parts.push(part),
        }
    }
    parts
}
