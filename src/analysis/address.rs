//! Splits addresses into a family and a constant offset, so that distances between them can be read off.
//!
//! Scalar evolution gives an expression for the pointer. Its constant term is the offset, and what remains names the
//! family. In a loop over `i`, `p + 128 * i` and `p + 128 * i + 5` are both of the family `{p,+,128}`, at offsets 0 and
//! 5; its base is `p`, and its stride 128.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::graph::id;
use crate::ir::{Block, Editor, Evolution, Function, Inst, Scev, ScevView, Value};

/// Past this, two offsets could be near each other in a 32-bit address though far apart as numbers.
const LARGEST_OFFSET: i64 = 1 << 29;
/// How many GEPs are looked through for a base.
const MOST_GEPS: usize = 15;

id!(
    /// Addresses of one family, in one iteration, differ by exactly the difference of their offsets.
    pub FamilyId
);

#[derive(Clone, Copy)]
pub struct Address<'ir> {
    pub family: FamilyId,
    pub offset: i64,
    /// The pointer that the whole family is based on.
    pub base: Value<'ir>,
    /// How the family moves in the innermost loop in which it does, if that is by a constant.
    pub stride: Option<Stride<'ir>>,
    /// How many low bits are zero in the distance from the base to the family's offset zero.
    zero_bits: u32,
}

#[derive(Clone, Copy)]
pub struct Stride<'ir> {
    loop_header: Block<'ir>,
    bytes: i64,
}

impl<'ir> Address<'ir> {
    /// By how many bytes it moves in each iteration of that loop.
    pub fn stride_in(&self, loop_header: Block<'ir>) -> Option<i64> {
        let stride = self.stride?;
        (stride.loop_header == loop_header).then_some(stride.bytes)
    }

    /// The remainder of the family's offset zero by a power of two, where that can be proved at `context`.
    pub fn family_remainder(&self, modulus: u64, context: Inst<'ir>, editor: &Editor<'ir>) -> Option<u64> {
        let has_remainder_of_base = self.zero_bits >= modulus.ilog2();
        if has_remainder_of_base { editor.known_remainder(self.base, modulus, context) } else { None }
    }
}

/// The families of one function. Those of two such tables cannot be compared.
pub struct Addresses<'a, 'ir> {
    evolution: Evolution<'a, 'ir>,
    /// By the expression for offset zero.
    families: FxHashMap<Scev<'a>, FamilyId>,
}

impl<'a, 'ir> Addresses<'a, 'ir> {
    pub fn new(function: Function<'ir>, editor: &'a Editor<'ir>) -> Self {
        Self { evolution: editor.evolution(function), families: FxHashMap::default() }
    }

    pub fn of(&mut self, pointer: Value<'ir>) -> Address<'ir> {
        let whole = self.evolution.of_pointer(pointer);
        let offset = self.constant_term(whole);
        let origin = self.evolution.plus(whole, -offset);
        let (base, zero_bits) =
            self.evolution.base_and_zero_bits(origin).unwrap_or_else(|| (without_offsets(pointer), 0));
        let unused = FamilyId::new(self.families.len());
        let family = *self.families.entry(origin).or_insert(unused);
        Address { family, offset, base, stride: self.stride_of(origin), zero_bits }
    }

    /// Any answer would be right, since what it leaves stays in the family's expression.
    fn constant_term(&self, mut scev: Scev<'a>) -> i64 {
        loop {
            match self.evolution.view(scev) {
                ScevView::Constant(term) if (-LARGEST_OFFSET..LARGEST_OFFSET).contains(&term) => return term,
                ScevView::Sum { first: inner } | ScevView::Affine { start: inner, .. } => scev = inner,
                _ => return 0,
            }
        }
    }

    fn stride_of(&self, scev: Scev<'a>) -> Option<Stride<'ir>> {
        let ScevView::Affine { step, header, .. } = self.evolution.view(scev) else { return None };
        let ScevView::Constant(bytes) = self.evolution.view(step) else { return None };
        Some(Stride { loop_header: header, bytes })
    }
}

/// For pointers to which scalar evolution gives no one base, such as the lesser of two.
fn without_offsets(mut pointer: Value<'_>) -> Value<'_> {
    for _ in 0..MOST_GEPS {
        let Some(gep) = pointer.as_gep() else { break };
        pointer = gep.base();
    }
    pointer
}
