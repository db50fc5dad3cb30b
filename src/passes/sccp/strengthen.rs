//! Makes an instruction simpler, or gives it flags, by the facts of its operands.
//!
//! An operand that may be undef justifies nothing: it reads as any integer, unless a constant takes its place.

use super::counters::{FLAGS, SIMPLIFY};
use crate::analysis::values::operations::binary_of;
use crate::analysis::values::{Operands, lane_width};
use crate::domain::int::Sign::{Signed, Unsigned};
use crate::domain::int::{Binary, Flags, Int};
use crate::ir::{self, Editor, Inst, Opcode, Use, Value, View};

enum Improvement<'ir> {
    /// It always gives this operand.
    Replace(Value<'ir>),
    /// It is signed, but its operands are never negative.
    MakeUnsigned,
    /// It keeps the promises of these flags. It may already have some.
    AddFlags(Flags),
}

pub fn strengthen<'ir>(inst: Inst<'ir>, operands: Operands<'_, 'ir>, editor: &mut Editor<'ir>) {
    match (Known { inst, operands }).improvement() {
        Some(Improvement::Replace(operand)) if SIMPLIFY.allows() => {
            editor.replace(inst, operand);
        }
        Some(Improvement::MakeUnsigned) if SIMPLIFY.allows() => editor.make_unsigned(inst),
        Some(Improvement::AddFlags(flags)) if inst.lacks_any_of(flags) && FLAGS.allows() => {
            editor.add_flags(inst, flags)
        }
        _ => {}
    }
}

struct Known<'a, 'ir> {
    inst: Inst<'ir>,
    operands: Operands<'a, 'ir>,
}

impl<'ir> Known<'_, 'ir> {
    /// `None` if it is poison, or is no small integer or vector of them.
    fn int(&self, operand: Use<'ir>) -> Option<Int> {
        let width = lane_width(operand.value().ty())?;
        self.operands.fact(operand).as_int(width)
    }

    fn is_non_negative(&self, operand: Use<'ir>) -> bool {
        self.int(operand).is_some_and(|int| int.is_non_negative())
    }

    fn unsigned_if_non_negative(&self, operands: &[Use<'ir>]) -> Option<Improvement<'ir>> {
        operands.iter().all(|&operand| self.is_non_negative(operand)).then_some(Improvement::MakeUnsigned)
    }

    fn improvement(&self) -> Option<Improvement<'ir>> {
        match self.inst.view() {
            View::Select(select) => {
                let truth = self.int(select.condition_use())?.as_constant()? == 1;
                Some(Improvement::Replace(select.arm_use(truth).value()))
            }
            // Many targets compare only signed lanes.
            View::Compare(compare) if compare.predicate().is_signed() && !compare.ty().is_vector() => {
                self.unsigned_if_non_negative(&[compare.left_use(), compare.right_use()])
            }
            View::Cast(cast) => self.of_cast(cast),
            View::Gep(gep) => {
                // Offsets that are not negative, and do not wrap as signed numbers, do not wrap as unsigned ones.
                let flags = self.inst.flags();
                let gains_nuw = flags.no_signed_wrap
                    && !flags.no_unsigned_wrap
                    && gep.indices().all(|index| self.is_non_negative(index));
                gains_nuw.then_some(Improvement::AddFlags(Flags { no_unsigned_wrap: true, ..flags }))
            }
            _ => {
                let (operation, binary) = binary_of(self.inst)?;
                self.of_binary(operation, binary)
            }
        }
    }

    fn of_cast(&self, cast: ir::Cast<'ir>) -> Option<Improvement<'ir>> {
        let source = cast.source_use();
        let flags = self.inst.flags();
        match self.inst.opcode() {
            Opcode::SExt | Opcode::SIToFP => self.unsigned_if_non_negative(&[source]),
            // The flag is `nneg`.
            Opcode::ZExt | Opcode::UIToFP if !flags.strict && self.is_non_negative(source) => {
                Some(Improvement::AddFlags(Flags { strict: true, ..flags }))
            }
            Opcode::Trunc => {
                let source = self.int(source)?;
                let width = lane_width(cast.ty())?;
                Some(Improvement::AddFlags(Flags {
                    no_unsigned_wrap: source.fits(width, Unsigned),
                    no_signed_wrap: source.fits(width, Signed),
                    ..flags
                }))
            }
            _ => None,
        }
    }

    fn of_binary(&self, operation: Binary, binary: ir::Binary<'ir>) -> Option<Improvement<'ir>> {
        match operation {
            Binary::Shr(Signed) => return self.unsigned_if_non_negative(&[binary.left_use()]),
            Binary::Div(Signed) | Binary::Rem(Signed) => {
                return self.unsigned_if_non_negative(&[binary.left_use(), binary.right_use()]);
            }
            _ => {}
        }
        let left = self.int(binary.left_use())?;
        let right = self.int(binary.right_use())?;
        Some(if left.is_unchanged_by(operation, &right) {
            Improvement::Replace(binary.left())
        } else {
            Improvement::AddFlags(proved_flags(operation, &left, &right, self.inst.flags()))
        })
    }
}

fn proved_flags(operation: Binary, left: &Int, right: &Int, flags: Flags) -> Flags {
    let never_wraps = |sign| left.wraps(operation, right, sign) == Some(false);
    match operation {
        Binary::Add | Binary::Sub | Binary::Mul | Binary::Shl => Flags {
            no_unsigned_wrap: flags.no_unsigned_wrap || never_wraps(Unsigned),
            no_signed_wrap: flags.no_signed_wrap || never_wraps(Signed),
            ..flags
        },
        // `exact`: even the longest shift drops only zeros.
        Binary::Shr(_) => {
            let low_zeros = left.bits().zeros.trailing_ones();
            Flags { strict: i128::from(low_zeros) >= right.view(Unsigned).high, ..flags }
        }
        // `disjoint`: each bit is clear on one side.
        Binary::Or => {
            let clear_somewhere = left.bits().zeros | right.bits().zeros;
            Flags { strict: clear_somewhere.trailing_ones() == left.width(), ..flags }
        }
        _ => flags,
    }
}
