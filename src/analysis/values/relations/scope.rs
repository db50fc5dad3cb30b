//! What the conditions that dominate a place say there.

use std::hash::BuildHasher;

use cranelift_entity::PrimaryMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::atoms::{AtomId, Atoms, Rank, Sum};
use crate::analysis::cfg::BlockId;
use crate::analysis::graph::id;
use crate::analysis::logic::implied_conditions;
use crate::domain::int::Predicate::{self, *};
use crate::domain::int::Sign::{self, Signed, Unsigned};
use crate::ir::{Compare, Inst, IntrinsicView, Value};

/// How many dominating blocks are looked at.
const MOST_BLOCKS: usize = 96;
/// How many bounds are kept for one place: the nearest.
const MOST_BOUNDS: usize = 64;
/// How many levels of logic are looked through.
const DEPTH: u32 = 3;

id!(
    /// Equal bounds have one id.
    pub BoundId
);

/// `sum` is not negative, provided that `given` is not.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Bound {
    pub sum: Sum,
    pub given: Option<Sum>,
}

impl From<Sum> for Bound {
    fn from(sum: Sum) -> Self {
        Self { sum, given: None }
    }
}

type Bounds = SmallVec<[BoundId; 4]>;

/// The bounds that hold at some place, the nearest first.
pub struct Context {
    /// Each with a bit for each of its atoms, which others may share.
    bounds: Vec<(BoundId, u32)>,
    identity: u64,
}

fn bit_of(atom: AtomId) -> u32 {
    1 << (atom.as_u32() % u32::BITS)
}

impl Context {
    pub fn bounds(&self) -> impl Iterator<Item = BoundId> {
        self.bounds.iter().map(|&(id, _)| id)
    }

    /// All that have the atom, and a few that do not.
    pub fn mentioning(&self, atom: AtomId) -> impl Iterator<Item = BoundId> {
        self.bounds.iter().filter(move |(_, atoms)| atoms & bit_of(atom) != 0).map(|&(id, _)| id)
    }

    /// A hash of its bounds.
    pub fn identity(&self) -> u64 {
        self.identity
    }
}

pub struct Scope<'a, 'ir> {
    pub atoms: Atoms<'a, 'ir>,
    pub bounds: PrimaryMap<BoundId, Bound>,
    ids: FxHashMap<Bound, BoundId>,
    /// Beside `bounds`, the bits of each one's atoms.
    atom_bits: PrimaryMap<BoundId, u32>,
    learnt: FxHashMap<(Value<'ir>, bool), Bounds>,
    /// For the blocks that have been asked about.
    blocks: PrimaryMap<BlockId, Option<BlockBounds>>,
}

/// What holds on a block's dominating edge and by its own assumptions, in that order. Each comes with the number of the
/// first of the function's instructions at which it holds.
type BlockBounds = SmallVec<[(BoundId, u32); 2]>;

impl<'a, 'ir> Scope<'a, 'ir> {
    pub fn new(atoms: Atoms<'a, 'ir>) -> Self {
        Self {
            blocks: vec![None; atoms.cfg.blocks().len()].into(),
            atoms,
            bounds: PrimaryMap::new(),
            ids: FxHashMap::default(),
            atom_bits: PrimaryMap::new(),
            learnt: FxHashMap::default(),
        }
    }

    pub fn add(&mut self, Bound { sum, given }: Bound) -> BoundId {
        let bound = Bound { sum: sum.tightest(|atom| self.atoms[atom].extent), given };
        *self.ids.entry(bound).or_insert_with_key(|bound| {
            self.atom_bits.push(bound.sum.unknowns().fold(0, |bits, atom| bits | bit_of(atom)));
            self.bounds.push(bound.clone())
        })
    }

    /// `left - right`, in one reading.
    fn difference(&mut self, compare: Compare<'ir>, sign: Sign) -> Option<Sum> {
        self.atoms.sum(compare.left(), sign)?.minus(&self.atoms.sum(compare.right(), sign)?)
    }

    /// A sum that is not negative just where the operands of a comparison are in an order.
    pub fn order(&mut self, compare: Compare<'ir>, predicate: Predicate) -> Option<Sum> {
        let difference = self.difference(compare, predicate.sign())?;
        Some(match predicate {
            Uge | Sge => difference,
            Ugt | Sgt => difference.shifted(-1),
            Ule | Sle => difference.negated(),
            Ult | Slt => difference.negated().shifted(-1),
            Eq | Ne => unreachable!("an equality is no order"),
        })
    }

    fn bounds_of(&mut self, compare: Compare<'ir>, truth: bool) -> SmallVec<[Bound; 4]> {
        let predicate = if truth { compare.predicate() } else { compare.predicate().negated() };
        let mut bounds = SmallVec::new();
        if predicate.is_equality() {
            for difference in [Unsigned, Signed].map(|sign| self.difference(compare, sign)).into_iter().flatten() {
                for sum in [difference.negated(), difference] {
                    // Of two that differ, the one that is not less is greater.
                    let strictly = |sum: Sum| Bound { sum: sum.clone().shifted(-1), given: Some(sum) };
                    bounds.push(if predicate == Eq { sum.into() } else { strictly(sum) });
                }
            }
        } else {
            // On a comparison, `strict` is `samesign`.
            let other = compare.flags().strict.then(|| predicate.with_other_sign());
            for predicate in [Some(predicate), other].into_iter().flatten() {
                bounds.extend(self.order(compare, predicate).map(Bound::from));
            }
        }
        bounds
    }

    /// What follows from a condition's truth.
    pub fn learn(&mut self, condition: Value<'ir>, truth: bool) -> Bounds {
        if let Some(learnt) = self.learnt.get(&(condition, truth)) {
            return learnt.clone();
        }
        let mut learnt = Bounds::new();
        self.learn_within(condition, truth, DEPTH, &mut learnt);
        self.learnt.insert((condition, truth), learnt.clone());
        learnt
    }

    fn learn_within(&mut self, condition: Value<'ir>, truth: bool, depth: u32, learnt: &mut Bounds) {
        if let Some(compare) = condition.as_compare() {
            for bound in self.bounds_of(compare, truth) {
                if self.atoms.settles(&bound.sum).is_none() {
                    let id = self.add(bound);
                    learnt.extend(Some(id).filter(|id| !learnt.contains(id)));
                }
            }
        } else if depth > 0 {
            for (part, truth) in implied_conditions(condition, truth) {
                self.learn_within(part, truth, depth - 1, learnt);
            }
        }
    }

    fn learn_from_edge(&mut self, from: BlockId, to: BlockId) -> Bounds {
        let blocks = self.atoms.cfg.blocks();
        match blocks[from].terminator().as_branch().filter(|branch| branch.if_true() != branch.if_false()) {
            Some(branch) => self.learn(branch.condition(), branch.if_true() == blocks[to]),
            None => Bounds::new(),
        }
    }

    fn block_bounds(&mut self, block: BlockId) -> &BlockBounds {
        if self.blocks[block].is_none() {
            let (above, mut bounds) = (self.atoms.cfg.dominator(block), BlockBounds::new());
            if block != BlockId::ENTRY && self.atoms.cfg.edge_dominates(above, block) {
                bounds.extend(self.learn_from_edge(above, block).into_iter().map(|id| (id, 0)));
            }
            for inst in self.atoms.cfg.blocks()[block].instructions() {
                if let Some(IntrinsicView::Assumption(assumption)) = inst.as_call().map(|call| call.intrinsic_view()) {
                    let next = self.atoms.numbering.of(inst) as u32 + 1;
                    bounds.extend(self.learn(assumption.condition(), true).into_iter().map(|id| (id, next)));
                }
            }
            self.blocks[block] = Some(bounds);
        }
        self.blocks[block].as_ref().expect("it has just been filled in")
    }

    /// What holds just before an instruction of a reachable block.
    fn bounds_at(&mut self, inst: Inst<'ir>, found: &mut Vec<BoundId>) {
        let mut block = self.atoms.cfg.id_of(inst.block()).expect("the block is reachable");
        let mut place = self.atoms.numbering.of(inst) as u32;
        for _ in 0..MOST_BLOCKS {
            let bounds = self.block_bounds(block);
            let passed = &bounds[..bounds.partition_point(|&(_, start)| start <= place)];
            found.extend(passed.iter().rev().take(MOST_BOUNDS).map(|&(id, _)| id));
            if block == BlockId::ENTRY || found.len() >= MOST_BOUNDS {
                break;
            }
            (block, place) = (self.atoms.cfg.dominator(block), u32::MAX);
        }
    }

    pub fn context_of(&self, bounds: impl IntoIterator<Item = BoundId>) -> Context {
        let bounds: Vec<_> = bounds.into_iter().map(|id| (id, self.atom_bits[id])).collect();
        Context { identity: FxBuildHasher.hash_one(&bounds), bounds }
    }

    pub fn context_at(&mut self, inst: Inst<'ir>) -> Context {
        let mut found = Vec::with_capacity(MOST_BOUNDS);
        self.bounds_at(inst, &mut found);
        self.context_of(found)
    }

    /// What holds on an edge into a block, with an assumption, on the way to a place below at which `later` holds.
    /// Values from above the block are the same at both.
    pub fn context_on_edge(&mut self, [from, to]: [BlockId; 2], assumption: Option<BoundId>, later: &Context) -> Context {
        let mut found = Vec::with_capacity(MOST_BOUNDS);
        found.extend(assumption.into_iter().chain(self.learn_from_edge(from, to)));
        self.bounds_at(self.atoms.cfg.blocks()[from].terminator(), &mut found);
        let top = Some(Rank { block: Some(to), place: 0 });
        for id in later.bounds().take(MOST_BOUNDS) {
            if !found.contains(&id) && self.atoms.rank_of(&self.bounds[id].sum) < top {
                found.push(id);
            }
        }
        self.context_of(found)
    }
}
