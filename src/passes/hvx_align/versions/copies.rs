//! Makes the versions of a loop, and leads the tests to them. Only phis on its way out use the loop's values.

use rustc_hash::{FxHashMap, FxHashSet};

use super::choice::Choice;
use super::dispatch::{Dispatch, Test};
use super::partial_stores::{PartialStore, erase_with_operands};
use super::streamed::StreamsVersion;
use crate::ir::{Block, Editor, Inst, Opcode, Predicate, Value};
use crate::passes::hvx_align::machine::Hvx;
use crate::passes::hvx_align::outline::Outline;
use crate::passes::hvx_align::streams::Tested;

/// What the rest of the pass must know of the versions.
#[derive(Default)]
pub struct Versions<'ir> {
    pub tested: Tested<'ir>,
    /// The headers of the streams versions in which an output may lie in an input.
    pub overlapping: FxHashSet<Block<'ir>>,
    /// The headers of the loops that have a streams version, with the trips that it will typically leave them.
    pub fallbacks: FxHashMap<Block<'ir>, i64>,
    /// The headers of the aligned versions.
    pub aligned: Vec<Block<'ir>>,
}

pub fn make<'ir>(
    choice: &Choice<'_, 'ir>,
    dispatch: &Dispatch<'ir>,
    outline: &Outline<'ir>,
    hvx: Hvx<'ir>,
    versions: &mut Versions<'ir>,
    editor: &mut Editor<'ir>,
) {
    // LLVM's copy propagation may take a pair of registers to hold a phi's first value after both have been overwritten.
    // With a block of its own on each way in, that value is not set on the way to another version.
    let header = outline.loops[choice.id].header;
    let has_pairs = header.phis().any(|phi| hvx.size_of(phi.ty()).is_some_and(|size| size > hvx.width));
    if has_pairs {
        editor.build_before(dispatch.last.terminator()).intrinsic("llvm.sideeffect", &[]);
    }
    // The aligned version is copied first, while the original has only one way in.
    if let Some((version, test)) = choice.aligned.as_ref().zip(dispatch.aligned) {
        let blocks = outline.loops.blocks(choice.id);
        let copy = Copy::of(&blocks, editor);
        copy.enter_from(test, dispatch.last, editor);
        copy.keep_exits(editor);
        versions.aligned.push(copy.header());
        if has_pairs {
            let edge = editor.split_edges(&[test.block], copy.header());
            editor.build_before(edge).intrinsic("llvm.sideeffect", &[]);
        }
        for &access in &version.accesses {
            editor.set_alignment(copy.inst(*access).as_access().expect("it is a copy of one"), hvx.width as u64);
        }
        for store in choice.streamed.iter().flat_map(|version| &version.partial_stores) {
            erase_with_operands(copy.inst(*store.stand_in), editor);
        }
    }
    if let Some((version, test)) = choice.streamed.as_ref().zip(dispatch.apart) {
        let copies: Vec<_> = (0..version.factor).map(|_| Copy::of(&version.body.blocks, editor)).collect();
        for copy in &copies {
            versions.tested.extend(version.tested.iter().map(|(&inst, &family)| (copy.inst(inst), family)));
        }
        if version.may_overlap {
            versions.overlapping.insert(copies[0].header());
        }
        make_streams_version(version, copies, test, dispatch, hvx, editor);
        for store in &version.partial_stores {
            store.withdraw(editor);
        }
    }
    if let Some(Test { block, condition: Some(has_enough), next }) = dispatch.enough_trips {
        editor.end_with_branch(block, has_enough, next, dispatch.last);
    }
}

/// A copy of a loop's blocks, whose header is the first.
struct Copy<'o, 'ir> {
    originals: &'o [Block<'ir>],
    /// For its blocks and its instructions.
    twins: FxHashMap<Value<'ir>, Value<'ir>>,
}

impl<'o, 'ir> Copy<'o, 'ir> {
    fn of(originals: &'o [Block<'ir>], editor: &mut Editor<'ir>) -> Self {
        let mut twins = FxHashMap::default();
        for (original, copy) in originals.iter().zip(editor.copy_blocks(originals)) {
            twins.insert(**original, *copy);
            twins.extend(original.instructions().zip(copy.instructions()).map(|(inst, twin)| (*inst, *twin)));
        }
        Self { originals, twins }
    }

    /// What lies outside the loop is its own twin.
    fn value(&self, original: Value<'ir>) -> Value<'ir> {
        self.twins.get(&original).copied().unwrap_or(original)
    }

    fn inst(&self, original: Inst<'ir>) -> Inst<'ir> {
        self.value(*original).as_inst().expect("only phis stand for other values")
    }

    fn block(&self, original: Block<'ir>) -> Block<'ir> {
        self.value(*original).as_block().expect("a block's twin is a block")
    }

    fn header(&self) -> Block<'ir> {
        self.block(self.originals[0])
    }

    /// `old_entry` is where the original is entered from.
    fn enter_from(&self, test: Test<'ir>, old_entry: Block<'ir>, editor: &mut Editor<'ir>) {
        editor.rename_predecessor(self.header(), old_entry, test.block);
        match test.condition {
            Some(condition) => editor.end_with_branch(test.block, condition, self.header(), test.next),
            None => editor.end_with_jump(test.block, self.header()),
        }
    }

    /// Has the phis of `to` take from `new_from` the twins of what they take from `from`.
    fn mirror_edge(&self, from: Block<'ir>, to: Block<'ir>, new_from: Block<'ir>, editor: &mut Editor<'ir>) {
        for phi in to.phis() {
            editor.add_incoming(phi, self.value(phi.value_from(from).expect("it is a predecessor")), new_from);
        }
    }

    fn keep_exits(&self, editor: &mut Editor<'ir>) {
        for &from in self.originals {
            for to in from.successors().filter(|to| !self.twins.contains_key(to)) {
                self.mirror_edge(from, to, self.block(from), editor);
            }
        }
    }

    /// What the header's phis would be in the iteration after this copy's.
    fn next_values(&self, latch: Block<'ir>) -> Vec<Value<'ir>> {
        self.originals[0].phis().map(|phi| self.value(phi.value_from(latch).expect("it is a predecessor"))).collect()
    }

    /// Makes this copy the iteration after another.
    fn follow(&mut self, earlier: &Self, latch: Block<'ir>, editor: &mut Editor<'ir>) {
        editor.end_with_jump(earlier.block(latch), self.header());
        for (phi, value) in self.originals[0].phis().zip(earlier.next_values(latch)) {
            editor.replace(self.inst(*phi), value);
            self.twins.insert(**phi, value);
        }
    }

    /// Leaves only the stand-in.
    fn remove_helper(&self, store: &PartialStore<'ir>, editor: &mut Editor<'ir>) {
        let (side, join) = (self.inst(store.upper).block(), self.inst(store.lower).block());
        for own in store.own_stores() {
            erase_with_operands(self.inst(own), editor);
        }
        if side.instructions().count() == 1 && join.phis().next().is_none() {
            let branch = self.block(store.branching).terminator().as_branch().expect("it may skip the upper store");
            let condition = branch.condition().as_inst();
            editor.end_with_jump(branch.block(), side);
            if let Some(condition) = condition {
                editor.erase_dead_chain(condition);
            }
        }
    }
}

fn make_streams_version<'ir>(
    version: &StreamsVersion<'_, 'ir>,
    mut copies: Vec<Copy<'_, 'ir>>,
    test: Test<'ir>,
    dispatch: &Dispatch<'ir>,
    hvx: Hvx<'ir>,
    editor: &mut Editor<'ir>,
) {
    let body = version.body;
    copies[0].enter_from(test, dispatch.last, editor);
    for position in 1..copies.len() {
        let (earlier, later) = copies.split_at_mut(position);
        later[0].follow(&earlier[position - 1], body.latch(), editor);
    }
    let (first, last) = (&copies[0], &copies[copies.len() - 1]);
    last.keep_exits(editor);
    if let Some(iterations) = dispatch.iterations {
        close_counted_loop(version, first, last, test.block, iterations, hvx, editor);
    }

    for copy in &copies {
        if let Some(own_test) = copy.value(body.branch().condition()).as_inst() {
            editor.erase_dead_chain(own_test);
        }
        for store in &version.partial_stores {
            copy.remove_helper(store, editor);
        }
    }
    let blocks: Vec<_> = copies.iter().flat_map(|copy| body.blocks.iter().map(|&block| copy.block(block))).collect();
    join_straight_blocks(&blocks, editor);
}

/// Has the last copy lead back to the first so many times. After that, its own test says whether the original goes on.
fn close_counted_loop<'ir>(
    version: &StreamsVersion<'_, 'ir>,
    first: &Copy<'_, 'ir>,
    last: &Copy<'_, 'ir>,
    entry: Block<'ir>,
    iterations: Value<'ir>,
    hvx: Hvx<'ir>,
    editor: &mut Editor<'ir>,
) {
    let body = version.body;
    let (header, latch) = (first.header(), last.block(body.latch()));
    editor.rename_predecessor(header, first.block(body.latch()), latch);
    for (phi, value) in header.phis().zip(last.next_values(body.latch())) {
        let (operand, _) = phi.incoming().find(|&(_, from)| from == latch).expect("it is a predecessor");
        editor.set_operand(operand, value);
    }

    let after = editor.split_edges(&[latch], body.exit()).block();
    let own_test = last.value(body.branch().condition());
    editor.end_with_branch(after, own_test, body.branch().if_true(), body.branch().if_false());
    last.mirror_edge(body.latch(), body.header(), after, editor);

    let left = editor.insert_phi(hvx.word_type, header);
    let emit = editor.build_before(latch.terminator());
    let next = emit.binary(Opcode::Add, **left, hvx.word(-1));
    let goes_on = emit.compare(Predicate::Ne, next, hvx.word(0));
    drop(emit);
    editor.add_incoming(left, iterations, entry);
    editor.add_incoming(left, next, latch);
    editor.end_with_branch(latch, goes_on, header, after);
}

/// Each of the blocks comes after its predecessors, but for the first.
fn join_straight_blocks<'ir>(blocks: &[Block<'ir>], editor: &mut Editor<'ir>) {
    let mut left: FxHashSet<_> = blocks[1..].iter().copied().collect();
    for &block in blocks {
        left.remove(&block);
        while let &[next] = &block.successors().collect::<Vec<_>>()[..]
            && !next.has_more_uses_than(1)
            && next.phis().next().is_none()
            && left.remove(&next)
        {
            editor.absorb_successor(block);
        }
    }
}
