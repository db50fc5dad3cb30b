//! The instructions of a loop's body that a value is computed by, and copies of them elsewhere.

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::Body;
use crate::ir::{Editor, Inst, Intrinsic, Opcode, Value};

/// Whether it is no call, or only one of an intrinsic on data. Other calls are not copied: assembly may define a label,
/// a function may be convergent or `noduplicate`, and a token may tie a call to its loop.
pub fn is_plain_operation(inst: Inst<'_>) -> bool {
    inst.as_call().is_none()
        || (inst.intrinsic() != Intrinsic::None && inst.operands().all(|operand| operand.ty().is_data()))
}

/// How `result` is computed. The values that the instructions start from are the chain's *leaves*.
pub struct Chain<'ir> {
    result: Value<'ir>,
    /// Operands before their users. There are none if the result is itself a leaf.
    pub instructions: Vec<Inst<'ir>>,
}

/// A step of a depth-first walk.
enum Step<'ir> {
    Visit(Value<'ir>),
    /// All its operands have been visited.
    Finish(Inst<'ir>),
}

impl<'ir> Chain<'ir> {
    /// Goes back from `result` through the instructions of `body` that `follows` accepts, if they are at most `most`.
    pub fn of(result: Value<'ir>, body: &Body<'ir>, most: usize, follows: impl Fn(Inst<'ir>) -> bool) -> Option<Self> {
        let mut instructions = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = vec![Step::Visit(result)];
        while let Some(step) = pending.pop() {
            match step {
                Step::Finish(inst) => instructions.push(inst),
                Step::Visit(value) => {
                    let Some(inst) = value.as_inst() else { continue };
                    if !body.contains(inst.block()) || !follows(inst) || !seen.insert(inst) {
                        continue;
                    }
                    if seen.len() > most {
                        return None;
                    }
                    pending.push(Step::Finish(inst));
                    pending.extend(inst.operands().map(Step::Visit));
                }
            }
        }
        Some(Self { result, instructions })
    }

    /// The chain back to the header's phis and the invariants, if all of it can be computed early.
    pub fn pure(result: Value<'ir>, body: &Body<'ir>) -> Option<Self> {
        let chain =
            Self::of(result, body, usize::MAX, |inst| inst.as_phi().is_none() || inst.block() != body.header())?;
        // A copy of a `freeze` may choose another value.
        let is_copyable = |&inst: &Inst<'ir>| {
            inst.is_pure() && is_plain_operation(inst) && !matches!(inst.opcode(), Opcode::Freeze | Opcode::PHI)
        };
        chain.instructions.iter().all(is_copyable).then_some(chain)
    }

    /// Computes the result again, from the same leaves.
    pub fn copy(&self, before: Inst<'ir>, editor: &mut Editor<'ir>) -> Value<'ir> {
        self.copy_with_leaves(before, |leaf| leaf, editor)
    }

    /// Computes the result again, with what `stand_in` gives for each leaf.
    pub fn copy_with_leaves(
        &self,
        before: Inst<'ir>,
        stand_in: impl Fn(Value<'ir>) -> Value<'ir>,
        editor: &mut Editor<'ir>,
    ) -> Value<'ir> {
        let mut copies = FxHashMap::default();
        let copy_of = |copies: &FxHashMap<_, _>, value| copies.get(&value).copied().unwrap_or_else(|| stand_in(value));
        for &inst in &self.instructions {
            let copy = editor.insert_copy(inst, before);
            for operand in copy.operand_uses() {
                editor.set_operand(operand, copy_of(&copies, operand.value()));
            }
            copies.insert(*inst, *copy);
        }
        copy_of(&copies, self.result)
    }
}
