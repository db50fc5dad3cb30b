//! Gives a loop what its streams need: places before and after it, phis, and early word of its last iteration.

use super::chain::Chain;
use crate::ir::{Block, BlockNumbers, Editor, Inst, Opcode, Phi, Value};

/// A loop of one basic block, with a new one on the way in and another on the way out.
///
/// The one leads only to the body, and the other is reached only from it. So code in either runs only if the source
/// runs an iteration, and may access that iteration's bytes.
pub struct Frame<'ir> {
    pub body: Block<'ir>,
    /// The terminators of the two new basic blocks.
    pub entry: Inst<'ir>,
    pub exit: Inst<'ir>,
    /// Whether this iteration is the last. It is known from the top of the body.
    pub is_last: Value<'ir>,
}

impl<'ir> Frame<'ir> {
    /// Whether it is a loop by itself, with edges that can be split, and an exit test that can be computed early.
    pub fn can_surround(body: Block<'ir>) -> bool {
        let Some(branch) = body.terminator().as_branch() else { return false };
        let repeats_or_leaves = (branch.if_true() == body) != (branch.if_false() == body);
        repeats_or_leaves
            && body.predecessors().any(|from| from != body)
            && body.predecessors().all(Block::has_plain_edges)
            && Chain::pure(branch.condition(), body).is_some()
    }

    pub fn surround(body: Block<'ir>, numbers: &BlockNumbers<'ir>, editor: &mut Editor<'ir>) -> Self {
        let mut outside: Vec<_> = body.predecessors().filter(|&from| from != body).collect();
        numbers.sort_unique(&mut outside);
        let entry = editor.split_edges(&outside, body);

        let branch = body.terminator().as_branch().expect("it can be surrounded");
        let leaves_if_true = branch.if_false() == body;
        let after = if leaves_if_true { branch.if_true() } else { branch.if_false() };
        let exit = editor.split_edges(&[body], after);

        let top = body.first_insertion_point().expect("it has no exception pad");
        let test = Chain::pure(branch.condition(), body).expect("it can be surrounded").copy(top, editor);
        let is_last =
            if leaves_if_true { test } else { editor.build_before(top).binary(Opcode::Xor, test, test.ty().int(1)) };
        Self { body, entry, exit, is_last }
    }

    /// Computes, before the loop, what a value will be in the first iteration.
    pub fn first_value(&self, value: Value<'ir>, editor: &mut Editor<'ir>) -> Value<'ir> {
        let on_entry = |leaf: Value<'ir>| match leaf.as_phi() {
            Some(phi) if phi.block() == self.body => phi.value_from(self.entry.block()).expect("it is a predecessor"),
            _ => leaf,
        };
        let chain = Chain::pure(value, self.body).expect("the search for streams has checked it");
        chain.copy_with_leaves(self.entry, on_entry, editor)
    }

    /// A value that starts as `initial`. [`Self::carry`] gives it its later values.
    pub fn start(&self, initial: Value<'ir>, editor: &mut Editor<'ir>) -> Phi<'ir> {
        let phi = editor.insert_phi(initial.ty(), self.body);
        editor.add_incoming(phi, initial, self.entry.block());
        phi
    }

    pub fn carry(&self, phi: Phi<'ir>, next: Value<'ir>, editor: &mut Editor<'ir>) {
        editor.add_incoming(phi, next, self.body);
    }

    /// A value that is `first` in the first iteration, and `later` after that.
    pub fn first_then(&self, first: Value<'ir>, later: Value<'ir>, editor: &mut Editor<'ir>) -> Value<'ir> {
        let phi = self.start(first, editor);
        self.carry(phi, later, editor);
        **phi
    }

    /// A pointer that moves on by `stride` in each iteration.
    pub fn advancing(&self, first: Value<'ir>, stride: Value<'ir>, editor: &mut Editor<'ir>) -> Value<'ir> {
        let phi = self.start(first, editor);
        let next = editor.build_before(self.body.terminator()).add_bytes(**phi, stride);
        self.carry(phi, next, editor);
        **phi
    }
}
