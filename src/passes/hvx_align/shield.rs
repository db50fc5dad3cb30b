//! Keeps Hexagon Vector Combine, a pass of LLVM's code generator, from touching a block that the source does not.
//!
//! It takes accesses that follow one another in a basic block, at constant distances, and realigns them as a group. It
//! then touches the block after each stretch of them, unless that is the last and the group's length is whole
//! registers. So it is safe, and is left to do its work, where loads of whole registers lie side by side. Any other
//! group is cut by a call of `llvm.sideeffect`, which it moves nothing across, and which is no code.
//!
//! [`pinning`] is for another of its faults. A load that would need that, and cannot have it, joins no group.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::access::{VectorAccess, is_partial};
use super::kinship::Kinships;
use super::machine::Hvx;
use super::outline::{Address, Outline, Variable};
use super::pinning;
use super::runs::Run;
use crate::domain::span::hull;
use crate::ir::{Access, Block, Direction, Editor, Function, Inst, Intrinsic, Opcode, Value};

/// Each access is checked against every group that is open.
const MOST_OPEN: usize = 16;

/// Whether a run is one that LLVM will realign by itself, and safely.
pub fn is_realigned_safely(run: &Run<'_, '_>, hvx: Hvx<'_>) -> bool {
    let is_next = |pair: &[&VectorAccess<'_>]| pair[0].bytes.end == pair[1].bytes.start;
    let is_previous = |pair: &[&VectorAccess<'_>]| pair[0].bytes.start == pair[1].bytes.end;
    let is_in_a_row = run.members.windows(2).all(is_next) || run.members.windows(2).all(is_previous);
    hvx.has_v62 && !run.is_store() && run.remainder().is_none() && run.members.len() > 1 && is_in_a_row
}

pub fn has_leftovers<'ir>(function: Function<'ir>, hvx: Hvx<'ir>) -> bool {
    let mut accesses = function.instructions().filter_map(|inst| inst.as_access());
    accesses.any(|access| hvx.size_of_access(access).is_some() && !hvx.states_alignment(access))
}

pub fn separate_leftovers<'ir>(outline: &Outline<'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
    let mut kinships = Kinships::new(outline);
    let mut groups = FxHashMap::default();
    for inst in outline.cfg.blocks().values().flat_map(|block| block.instructions()) {
        let group = inst.as_access().and_then(|access| Group::of(access, &mut kinships, outline, hvx));
        groups.extend(group.map(|group| (inst, group)));
    }
    let pinned = choose_pins(&mut groups, outline, hvx);
    let wanderers = Wanderers::new(&groups);

    let mut cuts = Vec::new();
    for &block in outline.cfg.blocks().values() {
        let mut own_groups = block.instructions().filter_map(|inst| groups.get(&inst));
        let mut may_follow_others = !block.is_loop() && own_groups.any(|group| wanderers.has(group));
        let mut open = Vec::new();
        for inst in block.instructions() {
            if inst.intrinsic() == Intrinsic::SideEffect {
                open.clear();
                may_follow_others = false;
            } else if let Some(group) = groups.get(&inst)
                && (may_follow_others || !admit(&mut open, group.clone(), outline))
            {
                cuts.push(inst);
                open = vec![group.clone()];
                may_follow_others = false;
            }
        }
    }
    for inst in cuts {
        editor.build_before(inst).intrinsic("llvm.sideeffect", &[]);
    }
    for load in pinned {
        pinning::pin(load, editor);
    }
}

/// Returns those to be pinned, and notes which others would have to be. A load with no kin needs nothing.
fn choose_pins<'ir>(
    groups: &mut FxHashMap<Inst<'ir>, Group<'ir>>,
    outline: &Outline<'ir>,
    hvx: Hvx<'ir>,
) -> Vec<Access<'ir>> {
    let mut kin: FxHashMap<_, usize> = FxHashMap::default();
    for group in groups.values().filter(|group| group.direction == Direction::Load) {
        *kin.entry(group.kinship).or_default() += 1;
    }
    let mut pinned = Vec::new();
    for &block in outline.cfg.blocks().values() {
        for load in pinning::loads_at_risk(block, |load| hvx.states_alignment(load)) {
            let Some(group) = groups.get_mut(&*load).filter(|group| kin[&group.kinship] > 1) else { continue };
            if pinning::can_pin(load) { pinned.push(load) } else { group.has_loose = true }
        }
    }
    pinned
}

/// Accesses of one family and one direction, with no cut between them.
#[derive(Clone)]
struct Group<'ir> {
    direction: Direction,
    kinship: Value<'ir>,
    address: Address<'ir>,
    /// Those of the latest member, and of all.
    latest: Range<i64>,
    bytes: Range<i64>,
    has_unaligned: bool,
    /// Whether a member is masked, or has an odd size.
    has_odd: bool,
    /// Whether a member would have to be pinned, and cannot be.
    has_loose: bool,
}

impl<'ir> Group<'ir> {
    fn of(access: Access<'ir>, kinships: &mut Kinships<'ir>, outline: &Outline<'ir>, hvx: Hvx<'ir>) -> Option<Self> {
        let size = hvx.size_of_access(access)?;
        let address = outline.address(access.address(), access.block())?;
        let bytes = address.offset..address.offset + size;
        Some(Self {
            direction: access.direction(),
            kinship: kinships.of(access.address()),
            address,
            latest: bytes.clone(),
            bytes,
            has_unaligned: !hvx.states_alignment(access),
            has_odd: is_partial(access, size, hvx) || (access.direction() == Direction::Store && size > 2 * hvx.width),
            has_loose: false,
        })
    }

    /// Whether LLVM could do harm to them as one group. It shifts no aligned accesses, and no plain stores.
    fn is_at_risk_with(&self, other: &Self) -> bool {
        let may_shift = self.direction == Direction::Load || self.has_odd || other.has_odd;
        self.has_loose || other.has_loose || ((self.has_unaligned || other.has_unaligned) && may_shift)
    }

    /// Whether the next load lies beside the latest, on the outside. Then any stretch of the group has no gap.
    fn is_continued_by(&self, next: &Self) -> bool {
        let rises = self.latest.end == self.bytes.end && next.bytes.start == self.bytes.end;
        let falls = self.latest.start == self.bytes.start && next.bytes.end == self.bytes.start;
        let is_plain = |group: &Self| !group.has_odd && !group.has_loose;
        self.direction == Direction::Load && is_plain(self) && is_plain(next) && (rises || falls)
    }

    /// Whether LLVM, which looks further into arithmetic, may find a constant distance between two families.
    fn may_be_near(&self, other: &Self, outline: &Outline<'ir>) -> bool {
        let distance = outline.origin(self.address.family).minus(&outline.origin(other.address.family));
        let is_computed = |variable| match outline.forms.variable(variable) {
            Variable::Value(value) => value.operator().is_some_and(|it| !matches!(it, Opcode::Load | Opcode::Alloca)),
            Variable::Start(_) => true,
            Variable::Trip(_) => false,
        };
        distance.as_number().is_some() || (self.kinship == other.kinship && distance.variables().any(is_computed))
    }
}

/// Adds an access to the open groups, unless it must be cut off from them.
fn admit<'ir>(open: &mut Vec<Group<'ir>>, next: Group<'ir>, outline: &Outline<'ir>) -> bool {
    let is_own = |group: &Group<'ir>| group.direction == next.direction && group.address.family == next.address.family;
    let is_harmed = |group: &Group<'ir>| {
        group.direction == next.direction
            && group.is_at_risk_with(&next)
            && if is_own(group) { !group.is_continued_by(&next) } else { group.may_be_near(&next, outline) }
    };
    if open.iter().any(is_harmed) {
        return false;
    }
    match open.iter_mut().find(|group| is_own(group)) {
        Some(group) => {
            // Aligned members may leave gaps. No unaligned one may join those.
            group.has_odd |= next.has_odd || (group.direction == Direction::Load && !group.is_continued_by(&next));
            group.has_unaligned |= next.has_unaligned;
            group.bytes = hull(&group.bytes, &next.bytes);
            group.latest = next.bytes;
        }
        None => open.push(next),
    }
    open.len() <= MOST_OPEN
}

/// Kinships with accesses in several basic blocks, which the code generator may yet join. It joins nothing to a loop of
/// one.
struct Wanderers<'ir>(FxHashSet<(Direction, Value<'ir>)>);

impl<'ir> Wanderers<'ir> {
    fn new(groups: &FxHashMap<Inst<'ir>, Group<'ir>>) -> Self {
        let mut seen: FxHashMap<_, (Block<'ir>, Group<'ir>)> = FxHashMap::default();
        let mut spread = FxHashSet::default();
        // The result is the same in any order.
        for (inst, group) in groups.iter().filter(|(inst, _)| !inst.block().is_loop()) {
            let key = (group.direction, group.kinship);
            let (some_block, all) = seen.entry(key).or_insert((inst.block(), group.clone()));
            all.has_unaligned |= group.has_unaligned;
            all.has_odd |= group.has_odd;
            all.has_loose |= group.has_loose;
            if *some_block != inst.block() {
                spread.insert(key);
            }
        }
        spread.retain(|key| seen[key].1.is_at_risk_with(&seen[key].1));
        Self(spread)
    }

    fn has(&self, group: &Group<'ir>) -> bool {
        self.0.contains(&(group.direction, group.kinship))
    }
}
