//! Operations on values. A [`Binary`], a [`Cast`] or a [`Gep`] may also be a constant expression.

use super::roles::view;
use crate::domain::int::Predicate;
use crate::ir::{Inst, Opcode, Use, Value};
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
view!(InsertLane: Inst { vector, vector_use = 0; inserted, inserted_use = 1; });
view!(Shuffle: Inst { first, first_use = 0; second, second_use = 1; });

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

    #[inline]
    pub fn as_select(self) -> Option<Select<'ir>> {
        self.inst_with(Opcode::Select).map(Select)
    }
}

impl<'ir> Gep<'ir> {
    pub fn indices(self) -> impl Iterator<Item = Use<'ir>> + use<'ir> {
        self.operand_uses().skip(1)
    }

    #[inline]
    pub fn is_inbounds(self) -> bool {
        self.optional_flags() & crate::ir::layout::GEP_INBOUNDS != 0
    }
}

impl Compare<'_> {
    pub fn predicate(self) -> Predicate {
        self.0.old_predicate()
    }
}

impl<'ir> Select<'ir> {
    /// The operand that it gives where its condition has that truth.
    pub fn arm_use(self, truth: bool) -> Use<'ir> {
        if truth { self.if_true_use() } else { self.if_false_use() }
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
