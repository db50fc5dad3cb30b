//! Keeps a scalar store out of the packet of an aligned vector store that it may overwrite.
//!
//! LLVM packs the two together, whatever their bytes. The vector store must take the slot that writes last, so it wins.
//! A `vmemu` takes both slots, so the source was safe. Empty inline assembly between them ends the packet. Basic blocks
//! may yet be joined, so every path from the one store to the other gets that, outside the loop if it can.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::machine::Hvx;
use super::outline::Outline;
use crate::analysis::cfg::BlockId;
use crate::ir::{Access, Block, Direction, Editor, Function, Inst, Intrinsic};

/// A bit for each of a function's first scalar stores. The last bit stands for all the others.
type StoreSet = u32;
const OTHERS: usize = StoreSet::BITS as usize - 1;

pub fn aligned_stores<'ir>(function: Function<'ir>, hvx: Hvx<'ir>) -> impl Iterator<Item = Access<'ir>> {
    let stores = function.instructions().filter_map(|inst| inst.as_access());
    stores.filter(move |&it| it.direction() == Direction::Store && is_vector(*it, hvx) && hvx.states_alignment(it))
}

fn is_vector<'ir>(inst: Inst<'ir>, hvx: Hvx<'ir>) -> bool {
    inst.as_access().is_some_and(|access| hvx.size_of(access.data().ty()).is_some())
}

/// A call of a function, or assembly, is in no packet with what follows it.
fn ends_packet(inst: Inst<'_>) -> bool {
    inst.as_call().is_some() && inst.intrinsic() == Intrinsic::None && inst.has_side_effects()
}

fn is_scalar_store<'ir>(inst: Inst<'ir>, hvx: Hvx<'ir>) -> bool {
    let is_hvx_intrinsic =
        || inst.as_call().and_then(|call| call.hexagon_intrinsic()).is_some_and(|it| it.starts_with("V6."));
    let is_marker = matches!(
        inst.intrinsic(),
        Intrinsic::LifetimeStart
            | Intrinsic::LifetimeEnd
            | Intrinsic::SideEffect
            | Intrinsic::Assume
            | Intrinsic::NoAliasScope
            | Intrinsic::Prefetch
    );
    let is_load = inst.as_load().is_some();
    inst.may_write() && !is_marker && !is_load && !ends_packet(inst) && !is_vector(inst, hvx) && !is_hvx_intrinsic()
}

/// Where packets must end.
#[derive(Default)]
pub struct Boundaries<'ir> {
    before: Vec<Inst<'ir>>,
    /// Edges into loops, where a boundary at the top would be met in each iteration.
    edges: Vec<(Block<'ir>, Block<'ir>)>,
}

impl<'ir> Boundaries<'ir> {
    /// `new_stores` are the aligned vector stores that the source did not have.
    pub fn find(new_stores: &[Access<'ir>], outline: &Outline<'ir>, hvx: Hvx<'ir>, editor: &Editor<'ir>) -> Self {
        let Outline { cfg, loops, .. } = outline;
        let instructions = cfg.blocks().values().flat_map(|block| block.instructions());
        let scalars: Vec<_> = instructions.filter(|&inst| is_scalar_store(inst, hvx)).collect();
        let bits: FxHashMap<_, StoreSet> =
            scalars.iter().enumerate().map(|(at, &inst)| (inst, 1 << at.min(OTHERS))).collect();
        let mut threats = FxHashMap::default();
        for &store in new_stores.iter().filter(|store| cfg.id_of(store.block()).is_some()) {
            let may_overwrite =
                |&(at, &scalar): &(usize, _)| at == OTHERS || editor.effect_on(scalar, store.address(), *store).writes;
            let overwriting = scalars.iter().enumerate().take(OTHERS + 1).filter(may_overwrite);
            threats.insert(*store, overwriting.fold(0, |set, (_, scalar)| set | bits[scalar]));
        }

        // The stores of an innermost loop may come just before any of its blocks, once its iterations overlap.
        let mut in_loops: FxHashMap<_, StoreSet> = FxHashMap::default();
        for (store, threat) in &threats {
            if let Some(id) = loops.around(store.block()).filter(|&id| loops[id].children.is_empty()) {
                *in_loops.entry(id).or_default() |= threat;
            }
        }
        let ahead = stores_ahead(&bits, outline);
        let mut boundaries = Self::default();
        let mut at_top = FxHashSet::default();
        for (place, &block) in cfg.blocks() {
            let own_loop = loops.around(block).filter(|id| in_loops.contains_key(id));
            let at_start = own_loop.map_or(0, |id| in_loops[&id]);
            let mut open = at_start;
            for inst in block.instructions() {
                if open & bits.get(&inst).unwrap_or(&0) != 0 {
                    boundaries.before.push(inst);
                    open = 0;
                }
                open = if ends_packet(inst) { 0 } else { open | threats.get(&inst).unwrap_or(&0) };
            }
            for &next in cfg.successors(place).iter().filter(|&&next| open & ahead[next] != 0) {
                let next = cfg.blocks()[next];
                let inner = loops.around(next);
                if own_loop.is_some() && inner == own_loop {
                    continue;
                }
                if inner.is_some_and(|id| loops[id].header == next && !loops.contains(id, block))
                    && block.has_plain_edges()
                {
                    boundaries.edges.push((block, next));
                } else if at_top.insert(next) {
                    boundaries.before.push(next.first_insertion_point().unwrap_or(block.terminator()));
                }
            }
        }
        boundaries
    }

    pub fn insert(mut self, editor: &mut Editor<'ir>) {
        for (from, to) in self.edges {
            self.before.push(editor.split_edges(&[from], to));
        }
        for inst in self.before {
            editor.build_before(inst).empty_assembly();
        }
    }
}

/// For each block, the scalar stores that a path from its top reaches with no call on the way. The sets only grow, so a
/// block is taken at most once for each bit.
fn stores_ahead<'ir>(bits: &FxHashMap<Inst<'ir>, StoreSet>, outline: &Outline<'ir>) -> SecondaryMap<BlockId, StoreSet> {
    let cfg = &outline.cfg;
    let mut ahead: SecondaryMap<BlockId, StoreSet> = SecondaryMap::new();
    let mut has_call: SecondaryMap<BlockId, bool> = SecondaryMap::new();
    for (place, block) in cfg.blocks() {
        let before_call = block.instructions().take_while(|&inst| !ends_packet(inst));
        ahead[place] = before_call.filter_map(|inst| bits.get(&inst)).fold(0, |set, bit| set | bit);
        has_call[place] = block.instructions().any(ends_packet);
    }
    let mut pending: Vec<_> = cfg.blocks().keys().filter(|&place| ahead[place] != 0).collect();
    while let Some(place) = pending.pop() {
        for from in cfg.blocks()[place].predecessors().filter_map(|from| cfg.id_of(from)) {
            if !has_call[from] && ahead[place] & !ahead[from] != 0 {
                ahead[from] |= ahead[place];
                pending.push(from);
            }
        }
    }
    ahead
}
