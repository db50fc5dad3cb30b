//! Finds the helper with which HVX programs store the first `n` bytes of a register, as XNNPACK's `Q6_V_vstu_variable`.
//!
//! ```text
//! rotated = vlalign(v, v, p)
//! if (p % width + n > width)  store rotated to the block after p's, under one mask
//! store rotated to p's block, under another
//! ```
//!
//! Optimisation leaves the masks in many spellings. But they depend only on the lane that `p` points at, so they are
//! worked out for each lane. If they always enable just the `n` bytes from `p` on, the helper is one masked store.
//!
//! That store is put beside the helper as its *stand-in*, which changes nothing, so that streams can be sought. A
//! streams version keeps only the stand-in, and the original only the helper.

use crate::ir::{Access, Block, Call, Editor, Inst, Opcode, Predicate, Value};
use crate::passes::hvx_align::emitter::Emitter;
use crate::passes::hvx_align::machine::Hvx;
use crate::passes::hvx_align::outline::{Body, LoopId, Outline, Sum};

/// How many operations deep a mask is looked into.
const DEEPEST: u32 = 8;

#[derive(Clone, Copy)]
pub struct PartialStore<'ir> {
    pub id: LoopId,
    /// The block whose branch may skip the upper store.
    pub branching: Block<'ir>,
    pub upper: Inst<'ir>,
    pub lower: Inst<'ir>,
    pub stand_in: Access<'ir>,
}

impl<'ir> PartialStore<'ir> {
    /// Also makes their stand-ins.
    pub fn find_all(body: &Body<'ir>, outline: &Outline<'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) -> Vec<Self> {
        let mut found = Vec::new();
        for &side in &body.blocks {
            let Some(helper) = Helper::around(side, outline) else { continue };
            let Some((vector, bytes)) = helper.meaning(outline, hvx) else { continue };
            let emit = Emitter::before(*helper.lower.call, hvx, editor);
            let register = emit.bitcast(vector, hvx.register_type());
            let stand_in = emit.masked_store(register, helper.lower.pointer, hvx.constant_mask(&(0..bytes)));
            let (upper, lower) = (*helper.upper.call, *helper.lower.call);
            found.push(Self { id: body.id, branching: helper.branching, upper, lower, stand_in });
        }
        found
    }

    pub fn own_stores(&self) -> [Inst<'ir>; 2] {
        [self.upper, self.lower]
    }

    /// Takes the stand-in away again.
    pub fn withdraw(&self, editor: &mut Editor<'ir>) {
        erase_with_operands(*self.stand_in, editor);
    }
}

pub fn erase_with_operands<'ir>(inst: Inst<'ir>, editor: &mut Editor<'ir>) {
    let operands: Vec<_> = inst.operands().filter_map(Value::as_inst).collect();
    editor.erase(inst);
    for operand in operands {
        editor.erase_dead_chain(operand);
    }
}

/// A call of an HVX intrinsic, by its name without the width.
fn as_operation(value: Value<'_>) -> Option<(String, Vec<Value<'_>>)> {
    let call = value.as_inst()?.as_call()?;
    let name = call.hexagon_intrinsic()?.strip_prefix("V6.")?.trim_end_matches(".128B").to_owned();
    Some((name, call.arguments().map(|argument| argument.value()).collect()))
}

/// `if (mask) vmem(pointer) = vector`, which ignores the pointer's lane.
struct ConditionalStore<'ir> {
    call: Call<'ir>,
    mask: Value<'ir>,
    is_mask_negated: bool,
    pointer: Value<'ir>,
    vector: Value<'ir>,
}

impl<'ir> ConditionalStore<'ir> {
    fn of(inst: Inst<'ir>) -> Option<Self> {
        let (name, arguments) = as_operation(*inst)?;
        let is_mask_negated = match name.as_str() {
            "vS32b.qpred.ai" => false,
            "vS32b.nqpred.ai" => true,
            _ => return None,
        };
        let &[mask, pointer, vector] = &arguments[..] else { return None };
        Some(Self { call: inst.as_call()?, mask, is_mask_negated, pointer, vector })
    }
}

/// Two stores with nothing between them, of which the first may be skipped.
struct Helper<'ir> {
    branching: Block<'ir>,
    upper: ConditionalStore<'ir>,
    lower: ConditionalStore<'ir>,
}

impl<'ir> Helper<'ir> {
    /// `side` would be the block of the upper store.
    fn around(side: Block<'ir>, outline: &Outline<'ir>) -> Option<Self> {
        let only = |mut blocks: Vec<Block<'ir>>| blocks.pop().filter(|_| blocks.is_empty());
        let (branching, join) = (only(side.predecessors().collect())?, only(side.successors().collect())?);
        let is_triangle = branching.terminator().as_branch().is_some()
            && branching.successors().any(|next| next == join)
            && join.predecessors().count() == 2
            && outline.loops.around(join) == outline.loops.around(side);
        let effects = |block: Block<'ir>| {
            block
                .instructions()
                .filter(|inst| !inst.is_terminator() && (inst.touches_memory() || !inst.always_continues()))
        };
        if !is_triangle || effects(side).count() != 1 {
            return None;
        }
        let [upper, lower] = [side, join].map(|block| ConditionalStore::of(effects(block).next()?));
        Some(Self { branching, upper: upper?, lower: lower? })
    }

    /// The register, and how many of its bytes are stored.
    fn meaning(&self, outline: &Outline<'ir>, hvx: Hvx<'ir>) -> Option<(Value<'ir>, i64)> {
        let sum_of = |value| outline.forms.sum(value, self.lower.call.block(), &outline.loops);
        let address = sum_of(self.lower.pointer)?;
        let (name, arguments) = as_operation(self.lower.vector)?;
        let ("vlalignb", &[vector, again, rotation]) = (name.as_str(), &arguments[..]) else { return None };
        if again != vector
            || self.upper.vector != self.lower.vector
            || sum_of(self.upper.pointer)?.minus(&address).as_number() != Some(hvx.width as u32)
        {
            return None;
        }

        let tables = Tables { helper: self, address: &address, outline, width: hvx.width as u32 };
        let rotations = tables.word(rotation, DEEPEST)?.values;
        let runs_upper = tables.runs_upper()?;
        let (upper, lower) = (tables.enabled(&self.upper)?, tables.enabled(&self.lower)?);
        let bytes = lower[0].count_ones();
        let stores_the_bytes = |lane: u32| {
            let (at, end) = (lane as usize, lane + bytes);
            let spilt = if runs_upper[at] { upper[at] } else { 0 };
            rotations[at] % tables.width == lane
                && lower[at] == lanes_below(end.min(tables.width)) & !lanes_below(lane)
                && spilt == lanes_below(end.saturating_sub(tables.width))
        };
        (bytes > 0 && (0..tables.width).all(stores_the_bytes)).then_some((vector, bytes.into()))
    }
}

/// A bit for each lane.
type Mask = u128;

fn lanes_below(end: u32) -> Mask {
    Mask::MAX.checked_shr(Mask::BITS - end).unwrap_or(0)
}

/// Works out values for each lane that the helper's pointer may point at.
struct Tables<'t, 'ir> {
    helper: &'t Helper<'ir>,
    address: &'t Sum,
    outline: &'t Outline<'ir>,
    width: u32,
}

struct Word {
    values: Vec<u32>,
    /// If not, they are right only modulo the width.
    is_exact: bool,
}

fn combine<T: Copy, R>(left: &[T], right: &[T], operation: impl Fn(T, T) -> R) -> Vec<R> {
    left.iter().zip(right).map(|(&left, &right)| operation(left, right)).collect()
}

impl<'ir> Tables<'_, 'ir> {
    fn word(&self, value: Value<'ir>, depth: u32) -> Option<Word> {
        if value.ty().int_width() != Some(32) {
            return None;
        }
        if let Some(number) = value.as_unsigned() {
            return Some(Word { values: vec![number as u32; self.width as usize], is_exact: true });
        }
        self.arithmetic(value, depth.checked_sub(1)?).or_else(|| {
            let sum = self.outline.forms.sum(value, self.helper.lower.call.block(), &self.outline.loops)?;
            let distance = sum.minus(self.address).modulo(self.width).as_number()?;
            Some(Word { values: (0..self.width).map(|lane| lane.wrapping_add(distance)).collect(), is_exact: false })
        })
    }

    /// The low bits of these results depend only on the low bits of their operands.
    fn arithmetic(&self, value: Value<'ir>, depth: u32) -> Option<Word> {
        let binary = value.as_binary()?;
        let operation: fn(u32, u32) -> u32 = match value.operator()? {
            Opcode::Add => u32::wrapping_add,
            Opcode::Sub => u32::wrapping_sub,
            Opcode::And => |left, right| left & right,
            Opcode::Or => |left, right| left | right,
            Opcode::Xor => |left, right| left ^ right,
            _ => return None,
        };
        let (left, right) = (self.word(binary.left(), depth)?, self.word(binary.right(), depth)?);
        let keeps_only_lane = value.operator() == Some(Opcode::And)
            && binary.right().as_unsigned().is_some_and(|bits| bits < self.width.into());
        let is_exact = keeps_only_lane || (left.is_exact && right.is_exact);
        Some(Word { values: combine(&left.values, &right.values, operation), is_exact })
    }

    fn runs_upper(&self) -> Option<Vec<bool>> {
        let branch = self.helper.branching.terminator().as_branch()?;
        let compare = branch.condition().as_compare()?;
        let is_taken_if_true = branch.if_true() == self.helper.upper.call.block();
        let holds: fn(u32, u32) -> bool =
            match if is_taken_if_true { compare.predicate() } else { compare.predicate().negated() } {
                Predicate::Eq => |left, right| left == right,
                Predicate::Ne => |left, right| left != right,
                Predicate::Ugt => |left, right| left > right,
                Predicate::Uge => |left, right| left >= right,
                Predicate::Ult => |left, right| left < right,
                Predicate::Ule => |left, right| left <= right,
                _ => return None,
            };
        let [left, right] = [compare.left(), compare.right()].map(|it| self.word(it, DEEPEST).filter(|it| it.is_exact));
        Some(combine(&left?.values, &right?.values, holds))
    }

    fn enabled(&self, store: &ConditionalStore<'ir>) -> Option<Vec<Mask>> {
        let masks = self.mask(store.mask, DEEPEST)?.into_iter();
        Some(masks.map(|mask| if store.is_mask_negated { !mask } else { mask } & lanes_below(self.width)).collect())
    }

    /// A mask, or a register that is all ones in some lanes and zero in the others.
    fn mask(&self, value: Value<'ir>, depth: u32) -> Option<Vec<Mask>> {
        let of = |operand| self.mask(operand, depth.checked_sub(1)?);
        if let Some(phi) = value.as_phi().filter(|phi| phi.block() == self.helper.lower.call.block()) {
            let after_upper = of(phi.value_from(self.helper.upper.call.block())?)?;
            let without = of(phi.value_from(self.helper.branching)?)?;
            let cases = self.runs_upper()?.into_iter().enumerate();
            return Some(cases.map(|(lane, runs)| if runs { after_upper[lane] } else { without[lane] }).collect());
        }
        let by_word =
            |word, mask: &dyn Fn(u32) -> Mask| Some(self.word(word, DEEPEST)?.values.into_iter().map(mask).collect());
        let (name, arguments) = as_operation(value)?;
        match (name.as_str(), &arguments[..]) {
            ("pred.scalar2", &[end]) => by_word(end, &|end| lanes_below(end % self.width)),
            ("pred.scalar2v2", &[end]) => by_word(end, &|end| lanes_below(end.wrapping_sub(1) % self.width + 1)),
            ("vandqrt" | "vandvrt", &[source, bits]) if bits.as_unsigned() == Some(u32::MAX.into()) => of(source),
            ("veqb" | "veqh" | "veqw", &[left, right]) if left == right => Some(vec![Mask::MAX; self.width as usize]),
            ("pred.not", &[source]) => Some(of(source)?.into_iter().map(|mask| !mask).collect()),
            ("pred.or", &[left, right]) => Some(combine(&of(left)?, &of(right)?, |left, right| left | right)),
            ("pred.or.n", &[left, right]) => Some(combine(&of(left)?, &of(right)?, |left, right| left | !right)),
            ("pred.and", &[left, right]) => Some(combine(&of(left)?, &of(right)?, |left, right| left & right)),
            ("pred.and.n", &[left, right]) => Some(combine(&of(left)?, &of(right)?, |left, right| left & !right)),
            _ => None,
        }
    }
}
