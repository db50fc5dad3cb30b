//! Finds out at run time that an instruction has made poison, of which no fact holds.

use crate::analysis::values::{binary_of, cast_of};
use crate::domain::int::Sign::{self, Signed, Unsigned};
use crate::domain::int::{Binary, Cast, Flags, Predicate};
use crate::ir::{Builder, Inst, Intrinsic, Opcode, Value};

/// Writes tests after an instruction that has lost its flags, so that its result is a number in every case.
struct Watch<'a, 'ir> {
    build: &'a Builder<'a, 'ir>,
    inst: Inst<'ir>,
    /// Each is true where the instruction would have made poison.
    breaches: Vec<Value<'ir>>,
}

/// The ways in which the instruction, which had `flags`, makes poison that the analysis takes into account.
pub fn breaches<'ir>(inst: Inst<'ir>, flags: Flags, build: &Builder<'_, 'ir>) -> Vec<Value<'ir>> {
    let mut watch = Watch { build, inst, breaches: Vec::new() };
    let promised_signs = [(flags.no_unsigned_wrap, Unsigned), (flags.no_signed_wrap, Signed)];
    for (_, sign) in promised_signs.into_iter().filter(|&(is_promised, _)| is_promised) {
        watch.wrapping(sign);
    }
    if flags.strict {
        watch.strictness();
    }
    watch.operands();
    watch.breaches
}

impl<'ir> Watch<'_, 'ir> {
    fn breach_if(&mut self, predicate: Predicate, left: Value<'ir>, right: Value<'ir>) {
        self.breaches.push(self.build.compare(predicate, left, right));
    }

    fn breach_if_negative(&mut self, value: Value<'ir>) {
        self.breach_if(Predicate::Slt, value, value.ty().int(0));
    }

    fn wrapping(&mut self, sign: Sign) {
        let (build, result, left) = (self.build, *self.inst, self.inst.operand(0));
        match self.inst.opcode() {
            Opcode::Trunc => self.breach_if(Predicate::Ne, build.old_resize(result, left.ty(), sign == Signed), left),
            Opcode::Shl => {
                let back = if sign == Signed { Opcode::AShr } else { Opcode::LShr };
                self.breach_if(Predicate::Ne, build.binary(back, result, self.inst.operand(1)), left);
            }
            // All that follows from these flags is that the result is not null.
            Opcode::GetElementPtr => self.breach_if(Predicate::Eq, result, result.ty().null()),
            opcode => {
                let wide = result.ty().with_int_width(128);
                let widened = |value| build.old_resize(value, wide, sign == Signed);
                let exact = build.binary(opcode, widened(left), widened(self.inst.operand(1)));
                self.breach_if(Predicate::Ne, exact, widened(result));
            }
        }
    }

    fn strictness(&mut self) {
        let (build, result, left) = (self.build, *self.inst, self.inst.operand(0));
        if cast_of(self.inst) == Some(Cast::Extend(Unsigned)) {
            return self.breach_if_negative(left);
        }
        let with_right = |opcode, value| build.binary(opcode, value, self.inst.operand(1));
        match binary_of(self.inst) {
            Some(Binary::Div(_)) => self.breach_if(Predicate::Ne, with_right(Opcode::Mul, result), left),
            Some(Binary::Shr(_)) => self.breach_if(Predicate::Ne, with_right(Opcode::Shl, result), left),
            Some(Binary::Or) => self.breach_if(Predicate::Ne, with_right(Opcode::And, left), left.ty().int(0)),
            _ if self.inst.opcode() == Opcode::ICmp && left.ty().int_width().is_some() => {
                self.breach_if_negative(with_right(Opcode::Xor, left));
            }
            _ => {}
        }
    }

    /// Operands that give poison with no flag.
    fn operands(&mut self) {
        let Some(width) = self.inst.ty().int_width() else { return };
        let (operand, number) = (|index| self.inst.operand(index), |number| self.inst.ty().int(number));
        let (predicate, left, right) = match (binary_of(self.inst), self.inst.intrinsic()) {
            (Some(Binary::Shl | Binary::Shr(_)), _) => (Predicate::Uge, operand(1), number(width.into())),
            (_, Intrinsic::Abs) if !operand(1).is_zero() => (Predicate::Eq, operand(0), number(1 << (width - 1))),
            (_, Intrinsic::Ctlz | Intrinsic::Cttz) if !operand(1).is_zero() => (Predicate::Eq, operand(0), number(0)),
            _ => return,
        };
        self.breach_if(predicate, left, right);
    }
}
