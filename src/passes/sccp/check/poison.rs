//! Finds out at run time that an instruction has made poison, of which no fact holds.

use super::facts::{Lanes, holds_in};
use crate::analysis::values::operations::binary_of;
use crate::domain::int::Sign::{self, Signed, Unsigned};
use crate::domain::int::{Binary, Flags, Predicate};
use crate::ir::{self, Builder, Call, Inst, Intrinsic, IntrinsicView, Opcode, Value, View};

/// The instruction's flags. The operand that lets `abs` or a count of zeros give poison is one, as it is to LLVM 23.
pub fn flags_of(inst: Inst<'_>) -> Flags {
    match inst.as_call().map(Call::intrinsic_view) {
        Some(IntrinsicView::Unary(call)) => Flags { strict: call.has_poison_case(), ..Flags::default() },
        _ => inst.flags(),
    }
}

/// A test for each way in which the instruction, which had `flags`, makes poison that the analysis takes into account.
pub fn breaches<'ir>(inst: Inst<'ir>, flags: Flags, build: &Builder<'_, 'ir>) -> Vec<Value<'ir>> {
    let watch = Watch { build, inst };
    let mut breaches = Vec::new();
    if flags.no_unsigned_wrap {
        breaches.push(watch.wraps(Unsigned));
    }
    if flags.no_signed_wrap {
        breaches.push(watch.wraps(Signed));
    }
    if flags.strict {
        breaches.extend(watch.breaks_own_flag());
    }
    breaches.extend(watch.shifts_too_far());
    breaches.into_iter().map(|breach| holds_in(Lanes::Any, breach, build)).collect()
}

/// Writes tests after an instruction that has lost its flags, so that its result is a number in every case. Each is
/// true where the instruction would have made poison.
struct Watch<'a, 'ir> {
    build: &'a Builder<'a, 'ir>,
    inst: Inst<'ir>,
}

impl<'ir> Watch<'_, 'ir> {
    fn differ(&self, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        self.build.compare(Predicate::Ne, left, right)
    }

    fn is_negative(&self, value: Value<'ir>) -> Value<'ir> {
        self.build.compare(Predicate::Slt, value, value.ty().int(0))
    }

    /// Whether the inverse operation fails to give the left operand back.
    fn loses_bits(&self, binary: ir::Binary<'ir>, inverse: Opcode) -> Value<'ir> {
        self.differ(self.build.binary(inverse, *binary, binary.right()), binary.left())
    }

    /// For `nuw` and `nsw`.
    fn wraps(&self, sign: Sign) -> Value<'ir> {
        let build = self.build;
        let result = *self.inst;
        match self.inst.view() {
            View::Cast(truncation) => {
                let source = truncation.source();
                self.differ(build.resize(result, source.ty(), sign), source)
            }
            // All that follows from these flags is that the result is not null.
            View::Gep(_) => build.compare(Predicate::Eq, result, result.ty().null()),
            View::Binary(shift) if self.inst.opcode() == Opcode::Shl => {
                self.loses_bits(shift, if sign == Signed { Opcode::AShr } else { Opcode::LShr })
            }
            View::Binary(binary) => {
                let wide = result.ty().with_int_width(128);
                let widened = |value| build.resize(value, wide, sign);
                let exact = build.binary(self.inst.opcode(), widened(binary.left()), widened(binary.right()));
                self.differ(exact, widened(result))
            }
            _ => unreachable!("nothing else promises not to wrap"),
        }
    }

    /// For `nneg`, `samesign`, `exact`, `disjoint` and the poison case of an intrinsic.
    fn breaks_own_flag(&self) -> Option<Value<'ir>> {
        let build = self.build;
        match self.inst.view() {
            View::Cast(cast) if self.inst.opcode() == Opcode::ZExt => Some(self.is_negative(cast.source())),
            View::Compare(compare) if compare.left().ty().scalar().int_width().is_some() => {
                Some(self.is_negative(build.binary(Opcode::Xor, compare.left(), compare.right())))
            }
            View::Call(call) => {
                let IntrinsicView::Unary(call) = call.intrinsic_view() else { return None };
                let ty = self.inst.ty();
                let width = ty.scalar().int_width()?;
                let forbidden = if call.intrinsic() == Intrinsic::Abs { 1 << (width - 1) } else { 0 };
                Some(build.compare(Predicate::Eq, call.source(), ty.int(forbidden)))
            }
            _ => match binary_of(self.inst)? {
                (Binary::Div(_), division) => Some(self.loses_bits(division, Opcode::Mul)),
                (Binary::Shr(_), shift) => Some(self.loses_bits(shift, Opcode::Shl)),
                (Binary::Or, or) => Some(self.differ(build.binary(Opcode::And, or.left(), or.right()), or.ty().int(0))),
                _ => None,
            },
        }
    }

    /// That gives poison with no flag.
    fn shifts_too_far(&self) -> Option<Value<'ir>> {
        let ty = self.inst.ty();
        let width = ty.scalar().int_width()?;
        let (Binary::Shl | Binary::Shr(_), shift) = binary_of(self.inst)? else { return None };
        Some(self.build.compare(Predicate::Uge, shift.right(), ty.int(width.into())))
    }
}
