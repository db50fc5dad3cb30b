//! Splits addresses into a family and a constant offset, so that distances between them can be read off.

use rustc_hash::FxHashMap;

use crate::ir::{Block, Editor, Evolution, Function, Inst, Opcode, Scev, ScevView, Value};

/// Past this, two offsets could be near each other in a 32-bit address though far apart as numbers.
const LARGEST_OFFSET: i64 = 1 << 29;

#[derive(Clone, Copy)]
pub struct Address<'ir> {
    /// Addresses of one family, in one iteration, differ by exactly the difference of their offsets.
    pub family: usize,
    pub offset: i64,
    /// The pointer that the whole family is based on.
    pub base: Value<'ir>,
    /// The header of the innermost loop in which the family moves, and its step, if that is a constant.
    pub stride: Option<(Block<'ir>, i64)>,
    /// How many low bits are zero in the distance from the base to the family's offset zero.
    zero_bits: u32,
}

impl<'ir> Address<'ir> {
    /// The remainder of the family's offset zero by a power of two, where that can be proved at `context`.
    pub fn family_remainder(&self, modulus: u64, context: Inst<'ir>, editor: &Editor<'ir>) -> Option<u64> {
        (self.zero_bits >= modulus.ilog2()).then(|| editor.known_remainder(self.base, modulus, context))?
    }
}

pub struct Addresses<'a, 'ir> {
    evolution: Evolution<'a, 'ir>,
    families: FxHashMap<Scev<'a>, usize>,
}

impl<'a, 'ir> Addresses<'a, 'ir> {
    pub fn new(function: Function<'ir>, editor: &'a Editor<'ir>) -> Self {
        Self { evolution: editor.evolution(function), families: FxHashMap::default() }
    }

    fn constant_term(&self, mut scev: Scev<'a>) -> i64 {
        loop {
            match self.evolution.view(scev) {
                ScevView::Constant(term) if (-LARGEST_OFFSET..LARGEST_OFFSET).contains(&term) => return term,
                ScevView::Sum { first: inner } | ScevView::Affine { start: inner, .. } => scev = inner,
                _ => return 0,
            }
        }
    }

    pub fn of(&mut self, pointer: Value<'ir>) -> Address<'ir> {
        let whole = self.evolution.of_pointer(pointer);
        let offset = self.constant_term(whole);
        let rest = self.evolution.plus(whole, -offset);
        let stride = match self.evolution.view(rest) {
            ScevView::Affine { step, header, .. } => match self.evolution.view(step) {
                ScevView::Constant(step) => Some((header, step)),
                _ => None,
            },
            _ => None,
        };
        let (base, zero_bits) =
            self.evolution.base_and_zero_bits(rest).unwrap_or_else(|| (without_offsets(pointer), 0));
        let next = self.families.len();
        Address { family: *self.families.entry(rest).or_insert(next), offset, base, stride, zero_bits }
    }
}

/// For pointers to which scalar evolution gives no one base, such as the lesser of two.
fn without_offsets(pointer: Value<'_>) -> Value<'_> {
    let bases = std::iter::successors(Some(pointer), |step| {
        (step.operator() == Some(Opcode::GetElementPtr)).then(|| step.operand(0))
    });
    bases.take(16).last().expect("it has a first")
}
