//! The instructions of a loop's one block that a value is computed by, and copies of them elsewhere.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Editor, Inst, Intrinsic, Opcode, Value};

/// Assembly may define a label, a function may be convergent or `noduplicate`, and a token may tie a call to its loop.
pub fn may_be_repeated(inst: Inst<'_>) -> bool {
    inst.as_call().is_none()
        || (inst.intrinsic() != Intrinsic::None && inst.operands().all(|operand| operand.ty().is_data()))
}

pub struct Chain<'ir> {
    result: Value<'ir>,
    /// Operands before their users.
    pub instructions: Vec<Inst<'ir>>,
}

impl<'ir> Chain<'ir> {
    /// Goes back from `result` through the instructions of `body` that `follows` accepts, if they are at most `most`.
    pub fn of(result: Value<'ir>, body: Block<'ir>, most: usize, follows: impl Fn(Inst<'ir>) -> bool) -> Option<Self> {
        let (mut instructions, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending = vec![(result, false)];
        while let Some((value, is_ready)) = pending.pop() {
            let Some(inst) = value.as_inst().filter(|&inst| inst.block() == body && follows(inst)) else { continue };
            if is_ready {
                instructions.push(inst);
            } else if seen.insert(inst) {
                if seen.len() > most {
                    return None;
                }
                pending.push((value, true));
                pending.extend(inst.operands().map(|operand| (operand, false)));
            }
        }
        Some(Self { result, instructions })
    }

    /// The chain back to the phis, if all of it can be computed early.
    pub fn pure(result: Value<'ir>, body: Block<'ir>) -> Option<Self> {
        let chain = Self::of(result, body, usize::MAX, |inst| inst.opcode() != Opcode::PHI)?;
        // A copy of a `freeze` may choose another value.
        let is_copyable =
            |&inst: &Inst<'ir>| inst.is_pure() && may_be_repeated(inst) && inst.opcode() != Opcode::Freeze;
        chain.instructions.iter().all(is_copyable).then_some(chain)
    }

    /// Computes the result again, with `input` standing in for each value that the chain starts from.
    pub fn copy(
        &self,
        before: Inst<'ir>,
        input: impl Fn(Value<'ir>) -> Value<'ir>,
        editor: &mut Editor<'ir>,
    ) -> Value<'ir> {
        let mut copies = FxHashMap::default();
        let copy_of = |copies: &FxHashMap<_, _>, value| copies.get(&value).copied().unwrap_or_else(|| input(value));
        for &inst in &self.instructions {
            let copy = editor.insert_copy(inst, before);
            for (index, operand) in inst.operands().enumerate() {
                editor.old_set_operand(copy, index, copy_of(&copies, operand));
            }
            copies.insert(*inst, *copy);
        }
        copy_of(&copies, self.result)
    }
}

/// A loop of one block, with a block of its own on the way in and on the way out.
pub struct Frame<'ir> {
    pub body: Block<'ir>,
    /// The terminators of those two blocks.
    pub entry: Inst<'ir>,
    pub exit: Inst<'ir>,
    /// Whether this iteration is the last. It is known from the top of the body.
    pub is_last: Value<'ir>,
}

impl<'ir> Frame<'ir> {
    pub fn can_surround(body: Block<'ir>) -> bool {
        let branch = body.terminator();
        branch.opcode() == Opcode::Br
            && body.successors().filter(|&next| next != body).count() == 1
            && body.predecessors().any(|from| from != body)
            && body.predecessors().all(Block::has_plain_edges)
            && Chain::pure(branch.operand(0), body).is_some()
    }

    pub fn surround(body: Block<'ir>, editor: &mut Editor<'ir>) -> Self {
        let mut outside: Vec<_> = body.predecessors().filter(|&from| from != body).collect();
        outside.sort_by_key(|block| block.number());
        outside.dedup();
        let entry = editor.split_edges(&outside, body);
        let exit = editor.split_edges(&[body], body.successors().find(|&next| next != body).expect("it has an exit"));
        let top = body.first_insertion_point().expect("it has no exception pad");
        let test = Chain::pure(body.terminator().operand(0), body).expect("it can be surrounded").copy(
            top,
            |value| value,
            editor,
        );
        let repeats_if_false = body.successors().next() == Some(body);
        let is_last =
            if repeats_if_false { test } else { editor.build_before(top).binary(Opcode::Xor, test, test.ty().int(1)) };
        Self { body, entry, exit, is_last }
    }

    /// Computes, before the loop, what a value will be in the first iteration.
    pub fn first_value(&self, value: Value<'ir>, editor: &mut Editor<'ir>) -> Value<'ir> {
        let initial = |value: Value<'ir>| match value.as_inst().filter(|inst| inst.block() == self.body) {
            Some(phi) => phi.operand(usize::from(phi.incoming_block(0) == self.body)),
            None => value,
        };
        Chain::pure(value, self.body).expect("the plan has checked it").copy(self.entry, initial, editor)
    }

    /// A value that starts as `initial`. [`Self::carry`] gives it its later values.
    pub fn start(&self, initial: Value<'ir>, editor: &mut Editor<'ir>) -> Inst<'ir> {
        let phi = editor.old_insert_phi(initial.ty(), self.body);
        editor.old_add_incoming(phi, initial, self.entry.block());
        phi
    }

    pub fn carry(&self, phi: Inst<'ir>, next: Value<'ir>, editor: &mut Editor<'ir>) {
        editor.old_add_incoming(phi, next, self.body);
    }

    /// A value that is `first` in the first iteration, and `later` after that.
    pub fn first_then(&self, first: Value<'ir>, later: Value<'ir>, editor: &mut Editor<'ir>) -> Value<'ir> {
        let phi = self.start(first, editor);
        self.carry(phi, later, editor);
        *phi
    }

    /// A pointer that moves on by `stride` in each iteration.
    pub fn advancing(&self, first: Value<'ir>, stride: Value<'ir>, editor: &mut Editor<'ir>) -> Value<'ir> {
        let phi = self.start(first, editor);
        let next = editor.build_before(self.body.terminator()).add_bytes(*phi, stride);
        self.carry(phi, next, editor);
        *phi
    }
}
