//! Integers as sums of atoms.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use crate::analysis::cfg::{BlockId, Cfg};
use crate::analysis::graph::id;
use crate::analysis::values::body::Body;
use crate::analysis::values::fact::{Fact, small_width};
use crate::analysis::values::graph::Values;
use crate::analysis::values::ids::NodeId;
use crate::analysis::values::node::Part;
use crate::analysis::values::operations::{binary_of, cast_of};
use crate::domain::int::Sign::{self, Signed, Unsigned};
use crate::domain::int::{Binary, Cast, Int};
use crate::domain::linear::{Extent, Linear};
use crate::ir::{self, Gep, Inst, Numbering, Opcode, Use, Value};

id!(
    #[derive(Default)]
    pub AtomId
);
pub type Sum = Linear<AtomId>;

/// How many instructions deep a value is taken apart in one go.
const DEPTH: u32 = 8;

/// When a value is defined. Of two that are both available somewhere, the later has the higher rank.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// `None` for an argument.
    pub block: Option<BlockId>,
    /// Zero for all phis, which are defined at once.
    pub place: usize,
}

#[derive(Clone, Copy)]
pub struct Atom<'ir> {
    pub value: Value<'ir>,
    pub sign: Sign,
    pub extent: Extent,
    pub rank: Rank,
}

/// The atoms of one function.
pub struct Atoms<'a, 'ir> {
    values: &'a Values<'ir>,
    pub cfg: Cfg<'ir>,
    pub numbering: Numbering<'ir>,
    nodes: FxHashMap<Value<'ir>, NodeId>,
    all: PrimaryMap<AtomId, Atom<'ir>>,
    sums: FxHashMap<(Value<'ir>, Sign), Sum>,
}

impl<'ir> std::ops::Index<AtomId> for Atoms<'_, 'ir> {
    type Output = Atom<'ir>;

    fn index(&self, id: AtomId) -> &Atom<'ir> {
        &self.all[id]
    }
}

impl<'a, 'ir> Atoms<'a, 'ir> {
    pub fn new(values: &'a Values<'ir>, body: &Body<'ir>) -> Self {
        let definitions = values.definitions(body).map(|id| (values.node(id), id));
        let wholes = definitions.filter(|(node, _)| node.part == Part::Whole);
        Self {
            values,
            cfg: Cfg::new(body.function),
            numbering: Numbering::new(body.function),
            nodes: wholes.map(|(node, id)| (node.value, id)).collect(),
            all: PrimaryMap::new(),
            sums: FxHashMap::default(),
        }
    }

    pub fn node_of(&self, value: Value<'ir>) -> Option<NodeId> {
        self.nodes.get(&value).copied()
    }

    /// That of the latest atom, if it has any.
    pub fn rank_of(&self, sum: &Sum) -> Option<Rank> {
        sum.unknowns().map(|atom| self[atom].rank).max()
    }

    /// Whether the sum is never negative, if the ranges of its atoms decide that.
    pub fn settles(&self, sum: &Sum) -> Option<bool> {
        let [least, greatest] = sum.bounds(|atom| self[atom].extent);
        (least >= 0 || greatest < 0).then_some(least >= 0)
    }

    /// The value's own atom in that reading, unless it is a sum of others.
    pub fn atom_of(&mut self, value: Value<'ir>, sign: Sign) -> Option<AtomId> {
        self.sum(value, sign)?.unknowns().find(|&atom| self[atom].value == value)
    }

    /// Whether it is a sum of others in that reading alone.
    pub fn is_exact_only_as(&mut self, value: Value<'ir>, sign: Sign) -> bool {
        self.atom_of(value, sign.other()).is_some()
            && self.sum(value, sign).is_some()
            && self.atom_of(value, sign).is_none()
    }

    /// What a phi takes from a block.
    pub fn incoming(&mut self, phi: AtomId, from: BlockId) -> Option<Sum> {
        self.sum(self[phi].value.as_phi()?.value_from(self.cfg.blocks()[from])?, self[phi].sign)
    }

    /// That of a small integer, or of a pointer whose offsets apply to all its bits.
    pub fn width_of(&self, value: Value<'ir>) -> Option<u32> {
        let (ty, module) = (value.ty(), self.values.module());
        // Only the default space is certain to have plain numbers for addresses.
        let is_plain_pointer =
            ty.is_pointer() && ty.address_space() == Some(0) && module.pointer_width(0) == module.index_width(0);
        if is_plain_pointer { Some(module.pointer_width(0)).filter(|&width| width <= 64) } else { small_width(ty) }
    }

    /// Only a plain range counts. Nothing is made of a value's being poison, or of a choice for undef.
    fn as_range(&self, fact: Fact<'ir>, value: Value<'ir>) -> Int {
        let width = self.width_of(value).expect("it has a sum");
        match fact {
            Fact::Int(int) => int,
            Fact::Address(address) => address.as_int(width).unwrap_or(Int::full(width)),
            _ => Int::full(width),
        }
    }

    fn range(&self, value: Value<'ir>) -> Int {
        let fact = if value.is_constant() { Fact::of_constant(value) } else { self.values.fact(self.node_of(value)) };
        self.as_range(fact, value)
    }

    /// With what the conditions at the user say.
    fn range_at(&self, operand: Use<'ir>) -> Int {
        match self.node_of(operand.user).and_then(|user| self.values.operands(user)) {
            Some(operands) => self.as_range(operands.fact(operand), operand.value()),
            None => self.range(operand.value()),
        }
    }

    /// The number that a small integer or an address is in one reading, unless it is poison. `None` for undef and its like.
    pub fn sum(&mut self, value: Value<'ir>, sign: Sign) -> Option<Sum> {
        self.sum_within(value, sign, DEPTH)
    }

    fn sum_within(&mut self, value: Value<'ir>, sign: Sign, depth: u32) -> Option<Sum> {
        let width = self.width_of(value).filter(|_| sign == Unsigned || !value.ty().is_pointer())?;
        if value.is_constant() {
            return Some(Sum::number(sign.read(value.as_unsigned()?, width)));
        }
        if let Some(sum) = self.sums.get(&(value, sign)) {
            return Some(*sum);
        }
        let range = self.range(value);
        // Both readings are then one number, and either may be the one in which nothing wraps.
        let signs: &[Sign] = if range.is_non_negative() { &[Unsigned, Signed] } else { &[sign] };
        let exact = match (range.as_constant(), value.as_inst()) {
            (Some(number), _) => Some(Sum::number(sign.read(number, width))),
            (None, Some(inst)) if depth > 0 => signs.iter().find_map(|&sign| self.exact_sum(inst, sign, depth - 1)),
            _ => None,
        };
        let sum = match exact {
            Some(sum) => sum,
            None => Sum::unknown(self.add_atom(value, signs[0], &range)?),
        };
        self.sums.extend(signs.iter().map(|&sign| ((value, sign), sum)));
        Some(sum)
    }

    fn add_atom(&mut self, value: Value<'ir>, sign: Sign, range: &Int) -> Option<AtomId> {
        let rank = match value.as_inst() {
            None => Rank { block: None, place: 0 },
            Some(inst) => {
                let place = if inst.as_phi().is_some() { 0 } else { 1 + self.numbering.of(inst) };
                Rank { block: Some(self.cfg.id_of(inst.block())?), place }
            }
        };
        let (view, bits) = (range.view(sign), range.bits());
        let step = 1u32 << bits.known_low().min(16).min(range.width() - 1);
        let low = view.low + (i128::from(bits.ones) - view.low).rem_euclid(step.into());
        Some(self.all.push(Atom { value, sign, extent: Extent { low, high: view.high.max(low), step }, rank }))
    }

    /// For an instruction that is linear and does not wrap in that reading.
    fn exact_sum(&mut self, inst: Inst<'ir>, sign: Sign, depth: u32) -> Option<Sum> {
        let flags = inst.flags();
        if let Some(gep) = inst.as_gep() {
            // With either flag the address does not wrap, but they read the offsets in different ways.
            let reading = [Unsigned, Signed].into_iter().find(|&reading| !flags.may_wrap(reading))?;
            return self.sum_within(gep.base(), Unsigned, depth)?.plus(&self.offset(gep, reading, depth)?);
        }
        if let Some(cast) = inst.as_cast_of(Opcode::PtrToInt) {
            let is_whole = self.width_of(cast.source())? == inst.ty().int_width()?;
            return self.sum_within(cast.source(), sign, depth).filter(|_| is_whole);
        }
        if let Some(cast) = inst.as_cast() {
            small_width(cast.source().ty())?;
            let source = self.range_at(cast.source_use());
            let reading = match cast_of(cast)? {
                // What is `nneg` most often comes from signed arithmetic.
                Cast::Extend(Unsigned) if flags.strict => Signed,
                Cast::Extend(Unsigned) => Unsigned,
                Cast::Extend(Signed) if sign == Signed || source.is_non_negative() => Signed,
                Cast::Truncate if !flags.may_wrap(sign) || source.fits(inst.ty().int_width()?, sign) => sign,
                _ => return None,
            };
            return self.sum_within(cast.source(), reading, depth);
        }
        let (operation, binary) = binary_of(inst)?;
        let (left, right) = (self.range_at(binary.left_use()), self.range_at(binary.right_use()));
        let never_wraps = |operation, right: &Int| left.wraps(operation, right, sign) == Some(false);
        let negated = right.as_constant().map(|number| Int::constant(number.wrapping_neg(), right.width()));
        let right_sign = match operation {
            Binary::Or if flags.strict => sign,
            Binary::Xor if binary.right().as_unsigned().is_some_and(|ones| Signed.read(ones, right.width()) == -1) => {
                sign
            }
            Binary::Add | Binary::Sub | Binary::Mul | Binary::Shl
                if !flags.may_wrap(sign) || never_wraps(operation, &right) =>
            {
                sign
            }
            // To add -1 is to subtract 1.
            Binary::Add
                if sign == Unsigned
                    && !right.is_non_negative()
                    && negated.is_some_and(|less| never_wraps(Binary::Sub, &less)) =>
            {
                Signed
            }
            _ => return None,
        };
        let [left, right] = [(binary.left(), sign), (binary.right(), right_sign)]
            .map(|(value, sign)| self.sum_within(value, sign, depth));
        unbounded(operation, &left?, &right?)
    }

    fn offset(&mut self, gep: Gep<'ir>, sign: Sign, depth: u32) -> Option<Sum> {
        let (offset, width) = (self.values.module().gep_offset(gep)?, self.width_of(*gep)?);
        // A size that is too large for the reading would make the sum another.
        let small = |bytes: u64| u32::try_from(bytes).ok().filter(|&bytes| width > 32 || bytes >> (width - 1) == 0);
        let mut sum = Sum::number(small(offset.fixed)?.into());
        for (index, scale) in offset.scaled {
            let index = Some(index.value()).filter(|index| index.ty().int_width() == Some(width))?;
            sum = sum.combined(1, &self.sum_within(index, sign, depth)?, small(scale)?.into())?;
        }
        Some(sum)
    }

    /// A sum that differs from the value of a linear instruction by a multiple of the type's size.
    pub fn wrapping_sum(&mut self, operation: Binary, binary: ir::Binary<'ir>, sign: Sign) -> Option<Sum> {
        let right_sign = if binary.right().is_constant() { Signed } else { sign };
        unbounded(operation, &self.sum(binary.left(), sign)?, &self.sum(binary.right(), right_sign)?)
    }
}

/// The result, were there no wrapping. An `or` must be disjoint, and an `xor` be with all ones.
fn unbounded(operation: Binary, left: &Sum, right: &Sum) -> Option<Sum> {
    match operation {
        Binary::Add | Binary::Or => left.plus(right),
        Binary::Sub => left.minus(right),
        Binary::Xor => right.minus(left),
        Binary::Mul => left.times(right.as_number()?),
        Binary::Shl => left.times(1 << u8::try_from(right.as_number()?).ok().filter(|&by| by < 64)?),
        _ => None,
    }
}
