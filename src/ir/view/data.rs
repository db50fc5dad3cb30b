//! Operations on values. A [`Binary`], a [`Cast`] or a [`Gep`] may also be a constant expression.

use super::roles::view;
use crate::domain::int::Predicate;
use crate::ir::handles::{Inst, Use, Value};
use crate::ir::layout::{self, Opcode};
use crate::sys::*;

view!(
    /// A binary operator, or an intrinsic that is like one.
    Binary: Value { left, left_use = 0; right, right_use = 1; }
);
view!(Cast: Value { source, source_use = 0; });
view!(Gep: Value { base, base_use = 0; });
view!(
    /// An `icmp`.
    Compare: Inst { left, left_use = 0; right, right_use = 1; }
);
view!(FloatCompare: Inst { left = 0; });
view!(Select: Inst { condition, condition_use = 0; if_true, if_true_use = 1; if_false, if_false_use = 2; });
view!(Freeze: Inst { source, source_use = 0; });
view!(ExtractValue: Inst { aggregate, aggregate_use = 0; });
view!(InsertValue: Inst { aggregate, aggregate_use = 0; inserted, inserted_use = 1; });
view!(ExtractLane: Inst { vector, vector_use = 0; });
view!(Shuffle: Inst { first, first_use = 0; second, second_use = 1; });
view!(InsertLane: Inst { vector, vector_use = 0; inserted, inserted_use = 1; });

/// In the order of both enumerations.
pub const PREDICATES: [(Predicate, LLVMIntPredicate); 10] = [
    (Predicate::Eq, LLVMIntPredicate::LLVMIntEQ),
    (Predicate::Ne, LLVMIntPredicate::LLVMIntNE),
    (Predicate::Ugt, LLVMIntPredicate::LLVMIntUGT),
    (Predicate::Uge, LLVMIntPredicate::LLVMIntUGE),
    (Predicate::Ult, LLVMIntPredicate::LLVMIntULT),
    (Predicate::Ule, LLVMIntPredicate::LLVMIntULE),
    (Predicate::Sgt, LLVMIntPredicate::LLVMIntSGT),
    (Predicate::Sge, LLVMIntPredicate::LLVMIntSGE),
    (Predicate::Slt, LLVMIntPredicate::LLVMIntSLT),
    (Predicate::Sle, LLVMIntPredicate::LLVMIntSLE),
];

/// What becomes of the flags of a GEP that is made again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GepFlags {
    Keep,
    Drop,
}

impl<'ir> Value<'ir> {
    #[inline]
    pub fn as_binary(self) -> Option<Binary<'ir>> {
        self.operator()?.is_binary().then_some(Binary(self))
    }

    /// The binary operator, if that is its opcode.
    #[inline]
    pub fn as_binary_of(self, opcode: Opcode) -> Option<Binary<'ir>> {
        assert!(opcode.is_binary(), "not the opcode of a binary operator");
        (self.operator() == Some(opcode)).then_some(Binary(self))
    }

    #[inline]
    pub fn as_cast(self) -> Option<Cast<'ir>> {
        self.operator()?.is_cast().then_some(Cast(self))
    }

    /// The cast, if that is its opcode.
    #[inline]
    pub fn as_cast_of(self, opcode: Opcode) -> Option<Cast<'ir>> {
        assert!(opcode.is_cast(), "not the opcode of a cast");
        (self.operator() == Some(opcode)).then_some(Cast(self))
    }

    #[inline]
    pub fn as_gep(self) -> Option<Gep<'ir>> {
        (self.operator() == Some(Opcode::GetElementPtr)).then_some(Gep(self))
    }

    #[inline]
    pub fn as_compare(self) -> Option<Compare<'ir>> {
        self.inst_with(Opcode::ICmp).map(Compare)
    }
}

impl<'ir> Inst<'ir> {
    /// The number of the lane that an `extractelement` or an `insertelement` works on.
    pub fn lane_index(self) -> Option<Value<'ir>> {
        match self.opcode() {
            Opcode::ExtractElement => Some(self.operand_at(1)),
            Opcode::InsertElement => Some(self.operand_at(2)),
            _ => None,
        }
    }
}

impl<'ir> Gep<'ir> {
    pub fn indices(self) -> impl Iterator<Item = Use<'ir>> + use<'ir> {
        self.operand_uses().skip(1)
    }

    #[inline]
    pub fn is_inbounds(self) -> bool {
        self.optional_flags() & layout::GEP_INBOUNDS != 0
    }

    /// This constant GEP over another base.
    pub fn constant_from(self, base: Value<'ir>, flags: GepFlags) -> Value<'ir> {
        assert!(self.is_constant() && base.is_constant(), "not a constant");
        let space = base.ty().address_space().expect("not a pointer");
        assert!(base.ty() == self.base().ty().in_space(space), "the types differ");
        unsafe { Value::from_raw(ferrule_rebase_constant_gep(self.raw(), base.raw(), flags == GepFlags::Keep)) }
    }
}

impl Compare<'_> {
    pub fn predicate(self) -> Predicate {
        let raw = usize::from(self.header().subclass_data & layout::PREDICATE);
        let (predicate, _) = PREDICATES[raw - LLVMIntPredicate::LLVMIntEQ as usize];
        predicate
    }
}

impl<'ir> Select<'ir> {
    /// The operand that it gives where its condition has that truth.
    pub fn arm_use(self, truth: bool) -> Use<'ir> {
        if truth { self.if_true_use() } else { self.if_false_use() }
    }
}

impl<'ir> Shuffle<'ir> {
    /// For a fixed vector: which lane of the two operands each lane takes. `None` makes it poison.
    pub fn picks(self) -> impl Iterator<Item = Option<u32>> + use<'ir> {
        let lanes = self.ty().lanes().expect("not a fixed vector");
        (0..lanes).map(move |lane| unsafe { LLVMGetMaskValue(self.live(), lane) }.try_into().ok())
    }
}

fn path_of<'ir>(inst: Inst<'ir>) -> &'ir [u32] {
    unsafe { std::slice::from_raw_parts(LLVMGetIndices(inst.raw()), LLVMGetNumIndices(inst.raw()) as usize) }
}

impl<'ir> ExtractValue<'ir> {
    /// The field or element at each level of the aggregate.
    pub fn path(self) -> &'ir [u32] {
        path_of(*self)
    }
}

impl<'ir> InsertValue<'ir> {
    /// The field or element at each level of the aggregate.
    pub fn path(self) -> &'ir [u32] {
        path_of(*self)
    }
}
