//! Gives a loop what its streams need: places before and after it, phis, and early word of its last iteration.

use super::chain::Chain;
use super::outline::Body;
use crate::ir::{Block, BlockNumbers, Editor, Inst, Opcode, Phi, Value};

/// A loop with a new basic block on the way in, and another on the way out.
///
/// The one leads only to the body, and the other is reached only from it. So code in either runs only if the source
/// runs an iteration, and may access that iteration's bytes.
pub struct Frame<'b, 'ir> {
    pub body: &'b Body<'ir>,
    /// The terminators of the two new basic blocks.
    pub entry: Inst<'ir>,
    pub exit: Inst<'ir>,
    /// Whether this iteration is the last. It is known from the top of the body.
    pub is_last: Value<'ir>,
}

/// Leads all ways into a loop through a new basic block, and returns its terminator.
pub fn make_entry<'ir>(
    header: Block<'ir>,
    is_inside: impl Fn(Block<'ir>) -> bool,
    numbers: &BlockNumbers<'ir>,
    editor: &mut Editor<'ir>,
) -> Inst<'ir> {
    let mut outside: Vec<_> = header.predecessors().filter(|&from| !is_inside(from)).collect();
    numbers.sort_unique(&mut outside);
    editor.split_edges(&outside, header)
}

impl<'b, 'ir> Frame<'b, 'ir> {
    /// Whether its exit test can be computed early.
    pub fn can_surround(body: &Body<'ir>) -> bool {
        Chain::pure(body.branch().condition(), body).is_some()
    }

    pub fn surround(body: &'b Body<'ir>, numbers: &BlockNumbers<'ir>, editor: &mut Editor<'ir>) -> Self {
        let entry = make_entry(body.header(), |from| body.contains(from), numbers, editor);
        let exit = editor.split_edges(&[body.latch()], body.exit());

        let top = body.header().first_insertion_point().expect("it has no exception pad");
        let test = Chain::pure(body.branch().condition(), body).expect("it can be surrounded").copy(top, editor);
        let is_last = if body.repeats_if_true() {
            editor.build_before(top).binary(Opcode::Xor, test, test.ty().int(1))
        } else {
            test
        };
        Self { body, entry, exit, is_last }
    }

    /// The last place in an iteration.
    pub fn bottom(&self) -> Inst<'ir> {
        self.body.latch().terminator()
    }

    /// Computes, before the loop, what a value will be in the first iteration.
    pub fn first_value(&self, value: Value<'ir>, editor: &mut Editor<'ir>) -> Value<'ir> {
        let on_entry = |leaf: Value<'ir>| match leaf.as_phi() {
            Some(phi) if phi.block() == self.body.header() => {
                phi.value_from(self.entry.block()).expect("it is a predecessor")
            }
            _ => leaf,
        };
        let chain = Chain::pure(value, self.body).expect("the search for streams has checked it");
        chain.copy_with_leaves(self.entry, on_entry, editor)
    }

    /// A value that starts as `initial`. [`Self::carry`] gives it its later values.
    pub fn start(&self, initial: Value<'ir>, editor: &mut Editor<'ir>) -> Phi<'ir> {
        let phi = editor.insert_phi(initial.ty(), self.body.header());
        editor.add_incoming(phi, initial, self.entry.block());
        phi
    }

    pub fn carry(&self, phi: Phi<'ir>, next: Value<'ir>, editor: &mut Editor<'ir>) {
        editor.add_incoming(phi, next, self.body.latch());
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
        let next = editor.build_before(self.bottom()).add_bytes(**phi, stride);
        self.carry(phi, next, editor);
        **phi
    }
}
