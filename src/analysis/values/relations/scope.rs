//! What the conditions that dominate a place say there.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

use super::atoms::{AtomId, Atoms, Rank, Sum};
use super::rules::{Bound, Rules, rules_of};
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
/// How many are taken along from a later place.
const MOST_KEPT: usize = 12;
/// How many levels of logic are looked through.
const DEPTH: u32 = 3;

id!(
    /// Equal bounds have one id.
    pub BoundId
);

type Bounds = SmallVec<[BoundId; 4]>;

/// The bounds that hold at some place, the nearest first.
pub struct Context {
    bounds: Vec<Entry>,
    /// The bits of all the entries.
    atoms: u64,
    identity: u64,
}

#[derive(Clone, Copy)]
struct Entry {
    id: BoundId,
    /// A bit for each of its atoms, which others may share.
    atoms: u64,
}

fn bit_of(atom: AtomId) -> u64 {
    1 << (atom.as_u32() % u64::BITS)
}

impl Context {
    fn new(bounds: Vec<Entry>) -> Self {
        let (mut atoms, mut identity) = (0, FxHasher::default());
        for entry in &bounds {
            atoms |= entry.atoms;
            entry.id.hash(&mut identity);
        }
        Self { bounds, atoms, identity: identity.finish() }
    }

    /// All that have the atom, and a few that do not.
    pub fn mentioning(&self, atom: AtomId) -> SmallVec<[BoundId; 8]> {
        let (bit, mut found) = (bit_of(atom), SmallVec::new());
        if self.atoms & bit != 0 {
            for entry in self.bounds.iter().filter(|entry| entry.atoms & bit != 0) {
                found.push(entry.id);
            }
        }
        found
    }

    pub fn bounds(&self) -> impl Iterator<Item = BoundId> {
        self.bounds.iter().map(|entry| entry.id)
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
    /// Beside `bounds`, each with the rank of its latest atom.
    entries: PrimaryMap<BoundId, (Entry, Option<Rank>)>,
    /// For the edges that have been asked about, the bounds that hold on each.
    on_edges: FxHashMap<[BlockId; 2], Vec<BoundId>>,
    rules: FxHashMap<AtomId, Rc<Rules<'ir>>>,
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
            entries: PrimaryMap::new(),
            on_edges: FxHashMap::default(),
            rules: FxHashMap::default(),
            learnt: FxHashMap::default(),
        }
    }

    pub fn add(&mut self, Bound { sum, given }: Bound) -> BoundId {
        let bound = Bound { sum: sum.tightest(|atom| self.atoms[atom].extent), given };
        *self.ids.entry(bound).or_insert_with_key(|bound| {
            let atoms = bound.sum.unknowns().fold(0, |bits, atom| bits | bit_of(atom));
            self.entries.push((Entry { id: self.bounds.push(*bound), atoms }, self.atoms.rank_of(&bound.sum)))
        })
    }

    pub fn rules(&mut self, atom: AtomId) -> Rc<Rules<'ir>> {
        self.rules.entry(atom).or_insert_with(|| Rc::new(rules_of(atom, &mut self.atoms))).clone()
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
            let is_signed = compare.operands().any(|operand| self.atoms.is_exact_only_as(operand, Signed));
            if let Some(difference) = self.difference(compare, if is_signed { Signed } else { Unsigned }) {
                for sum in [difference.negated(), difference] {
                    // Of two that differ, the one that is not less is greater.
                    let strictly = |sum: Sum| Bound { sum: sum.shifted(-1), given: Some(sum) };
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
            let mut bounds = self.bounds_of(compare, truth);
            bounds.retain(|bound| self.atoms.settles(&bound.sum).is_none());
            // What is said of `n / 4` is said of `n` too, but only the former's rules have both.
            let atoms: SmallVec<[_; 8]> = bounds.iter().flat_map(|bound| bound.sum.unknowns()).collect();
            for atom in atoms {
                bounds.extend(self.rules(atom).bounds.iter().copied().filter(|bound| bound.given.is_none()));
            }
            for bound in bounds {
                let id = self.add(bound);
                learnt.extend(Some(id).filter(|id| !learnt.contains(id)));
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

    /// What holds in a context once more has been learnt.
    pub fn context_with(&self, learnt: &[BoundId], context: &Context) -> Context {
        Context::new(learnt.iter().map(|&id| self.entries[id].0).chain(context.bounds.iter().copied()).collect())
    }

    pub fn context_at(&mut self, inst: Inst<'ir>) -> Context {
        let mut found = Vec::with_capacity(MOST_BOUNDS);
        self.bounds_at(inst, &mut found);
        Context::new(found.into_iter().map(|id| self.entries[id].0).collect())
    }

    /// What holds on an edge into a block, with an assumption, on the way to a place below at which `later` holds.
    /// Values from above the block are the same at both.
    pub fn context_on_edge(&mut self, edge: [BlockId; 2], assumption: Option<BoundId>, later: &Context) -> Context {
        let [from, to] = edge;
        if !self.on_edges.contains_key(&edge) {
            let mut found = self.learn_from_edge(from, to).to_vec();
            self.bounds_at(self.atoms.cfg.blocks()[from].terminator(), &mut found);
            self.on_edges.insert(edge, found);
        }
        let own = &self.on_edges[&edge];
        let mut entries = Vec::with_capacity(own.len() + MOST_KEPT);
        entries.extend(assumption.iter().chain(own).map(|&id| self.entries[id].0));
        let top = Some(Rank { block: Some(to), place: 0 });
        let kept = later.bounds.iter().filter(|entry| self.entries[entry.id].1 < top).take(MOST_KEPT);
        entries.extend(kept.filter(|entry| !own.contains(&entry.id)));
        Context::new(entries)
    }
}
