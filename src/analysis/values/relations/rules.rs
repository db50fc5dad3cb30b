//! What the instruction that defines an atom says of it.

use smallvec::SmallVec;

use super::atoms::{Atom, AtomId, Atoms, Sum};
use crate::analysis::values::operations::{binary_of, cast_of};
use crate::domain::int::Sign::{self, Signed, Unsigned};
use crate::domain::int::{Binary, Cast};
use crate::ir::{self, Value, View};

/// `sum` is not negative, provided that `given` is not.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Bound {
    pub sum: Sum,
    pub given: Option<Sum>,
}

impl From<Sum> for Bound {
    fn from(sum: Sum) -> Self {
        Self { sum, given: None }
    }
}

/// One of the two ways in which an atom can get its value.
#[derive(Clone)]
pub struct Case<'ir> {
    pub value: Sum,
    pub holds: Holds<'ir>,
}

#[derive(Clone)]
pub enum Holds<'ir> {
    Condition(Value<'ir>, bool),
    NotNegative(Sum),
}

#[derive(Clone, Default)]
pub struct Rules<'ir> {
    /// Each has the atom among its terms.
    pub bounds: SmallVec<[Bound; 4]>,
    pub cases: Option<[Case<'ir>; 2]>,
    /// From the value's other reading, where that differs.
    pub by_other_reading: SmallVec<[Bound; 2]>,
    /// That reading's atom, if only a condition can say more of it than of this one.
    pub bare_twin: Option<AtomId>,
}

struct Finder<'a, 'b, 'ir> {
    atoms: &'a mut Atoms<'b, 'ir>,
    atom: Sum,
    sign: Sign,
    width: u32,
    rules: Rules<'ir>,
}

pub fn rules_of<'ir>(id: AtomId, atoms: &mut Atoms<'_, 'ir>) -> Rules<'ir> {
    let Atom { value, sign, extent, .. } = atoms[id];
    let width = atoms.width_of(value).expect("it has a sum");
    let mut finder = Finder { atoms, atom: Sum::unknown(id), sign, width, rules: Rules::default() };
    finder.add_definition(value);
    let is_in_other_reading = is_defined_as(value, sign.other(), finder.atoms);
    if extent.low >= 0 && extent.high <= Signed.limits(width).high {
        finder.sign = sign.other();
        if is_in_other_reading {
            finder.add_definition(value);
        }
    } else if let Some(other_reading) = finder.atoms.sum(value, sign.other()) {
        let own = std::mem::take(&mut finder.rules.bounds);
        finder.add_congruent(&other_reading);
        finder.rules.by_other_reading = std::mem::replace(&mut finder.rules.bounds, own).into_iter().collect();
        finder.rules.bare_twin = finder.atoms.atom_of(value, sign.other()).filter(|_| !is_in_other_reading);
    }
    finder.rules
}

/// Whether its instruction says more of it in that reading than in the other.
fn is_defined_as<'ir>(value: Value<'ir>, sign: Sign, atoms: &mut Atoms<'_, 'ir>) -> bool {
    const MOST_OPERANDS: usize = 4;
    let Some(inst) = value.as_inst() else { return false };
    match (binary_of(inst), inst.view()) {
        (Some((Binary::Shr(own) | Binary::Div(own) | Binary::Min(own) | Binary::Max(own), _)), _) => own == sign,
        (Some((Binary::And | Binary::Or | Binary::Rem(Unsigned) | Binary::SaturatingSub(Unsigned), _)), _) => {
            sign == Unsigned
        }
        (Some(_), _) | (_, View::Phi(_) | View::Select(_) | View::Cast(_)) => {
            inst.operands().take(MOST_OPERANDS).any(|operand| atoms.is_exact_only_as(operand, sign))
        }
        _ => false,
    }
}

/// A function here that gives `None` has added what it could until then.
impl<'ir> Finder<'_, '_, 'ir> {
    fn add(&mut self, sum: Sum, given: Option<Sum>) {
        let bound = Bound { sum, given };
        if !self.rules.bounds.contains(&bound) {
            self.rules.bounds.push(bound);
        }
    }

    fn add_at_most(&mut self, most: &Sum) -> Option<()> {
        self.add(most.minus(&self.atom)?, None);
        Some(())
    }

    /// The atom is `exact` wrapped into its type. That lowers only what is above the type, and raises only what is below.
    fn add_congruent(&mut self, exact: &Sum) -> Option<()> {
        let limits = self.sign.limits(self.width);
        let excess = exact.minus(&self.atom)?;
        self.add(excess.negated(), Some(exact.negated().shifted(limits.high)));
        self.add(excess, Some(exact.shifted(-limits.low)));
        Some(())
    }

    /// The atom is `dividend / divisor`, rounded down, provided that `given` is not negative.
    fn add_quotient(&mut self, dividend: &Sum, divisor: i128, is_exact: bool, given: Option<Sum>) -> Option<()> {
        let remainder = dividend.minus(&self.atom.times(Some(divisor).filter(|&divisor| divisor > 0)?)?)?;
        self.add(remainder.negated().shifted(if is_exact { 0 } else { divisor - 1 }), given);
        self.add(remainder, given);
        Some(())
    }

    fn add_definition(&mut self, value: Value<'ir>) -> Option<()> {
        let inst = value.as_inst()?;
        match inst.view() {
            View::Cast(cast) if cast_of(cast)? == Cast::Truncate => {
                let source = self.atoms.sum(cast.source(), self.sign)?;
                self.add_congruent(&source)
            }
            View::Select(select) if self.rules.cases.is_none() => {
                let [if_true, if_false] = [true, false].map(|truth| {
                    let value = self.atoms.sum(select.arm_use(truth).value(), self.sign)?;
                    Some(Case { value, holds: Holds::Condition(select.condition(), truth) })
                });
                self.rules.cases = Some([if_true?, if_false?]);
                Some(())
            }
            _ => {
                let (operation, binary) = binary_of(inst)?;
                self.add_binary(operation, binary, inst.flags().strict)
            }
        }
    }

    fn add_binary(&mut self, operation: Binary, binary: ir::Binary<'ir>, is_exact: bool) -> Option<()> {
        if matches!(operation, Binary::Add | Binary::Sub | Binary::Mul | Binary::Shl) {
            let exact = self.atoms.wrapping_sum(operation, binary, self.sign)?;
            return self.add_congruent(&exact);
        }
        let (left, right) = (self.atoms.sum(binary.left(), self.sign)?, self.atoms.sum(binary.right(), self.sign)?);
        match (operation, self.sign, right.as_number()) {
            (Binary::Shr(sign), _, Some(by @ 0..64)) if sign == self.sign => {
                self.add_quotient(&left, 1 << by, is_exact, None)
            }
            (Binary::Div(sign), _, Some(divisor)) if sign == self.sign => {
                // A signed division rounds towards zero.
                self.add_quotient(&left, divisor, is_exact, (!is_exact).then_some(left))
            }
            (Binary::Shr(Unsigned) | Binary::Div(Unsigned), Unsigned, _) => self.add_at_most(&left),
            (Binary::Rem(Unsigned), Unsigned, _) => self.add_at_most(&right.shifted(-1)).and(self.add_at_most(&left)),
            (Binary::And, Unsigned, mask) => {
                self.add_at_most(&left).and(self.add_at_most(&right))?;
                // It loses at most the bits that the mask lacks.
                let cleared = Unsigned.limits(self.width).high - mask?;
                self.add(self.atom.minus(&left)?.shifted(cleared), None);
                Some(())
            }
            (Binary::Or, Unsigned, _) => {
                self.add(self.atom.minus(&left)?, None);
                self.add(self.atom.minus(&right)?, None);
                self.add_at_most(&left.plus(&right)?)
            }
            (Binary::Min(sign), ..) if sign == self.sign => {
                self.add_at_most(&left).and(self.add_at_most(&right))?;
                self.set_cases(right.minus(&left)?, left, right)
            }
            (Binary::Max(sign), ..) if sign == self.sign => {
                self.add(self.atom.minus(&left)?, None);
                self.add(self.atom.minus(&right)?, None);
                self.set_cases(left.minus(&right)?, left, right)
            }
            (Binary::SaturatingSub(Unsigned), Unsigned, _) => {
                let difference = left.minus(&right)?;
                self.set_cases(difference, difference, Sum::number(0))
            }
            _ => None,
        }
    }

    /// The atom is `first` if `test` is not negative, and otherwise `second`.
    fn set_cases(&mut self, test: Sum, first: Sum, second: Sum) -> Option<()> {
        let otherwise = Holds::NotNegative(test.negated().shifted(-1));
        self.rules.cases =
            Some([Case { value: first, holds: Holds::NotNegative(test) }, Case { value: second, holds: otherwise }]);
        Some(())
    }
}
