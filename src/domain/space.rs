//! What is known of a flat pointer.

use super::Lattice;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Space {
    /// It points at no object: it is null, undefined, or not yet seen to be anything.
    Nowhere,
    One(u32),
    Any,
}

/// The space of the object that a pointer is based on, and what stands between it and its narrow form.
///
/// The space alone is enough to narrow an access. Comparing the pointer, or letting it escape, needs its very bits,
/// which a round trip through the narrow form may not keep.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Pointer {
    pub space: Space,
    pub may_be_null: bool,
    /// Arithmetic may have taken it outside its object, where narrow and flat addresses wrap differently.
    pub may_stray: bool,
    /// Some of that arithmetic may have been a mask.
    pub may_be_masked: bool,
    /// The space is only that of its address. If that has strayed, its object may be in any other.
    pub is_by_address: bool,
    /// It was made from a global pointer that may have strayed already, which only its integer would show.
    pub may_be_displaced: bool,
    /// Its space was learnt from more than a cast or a convention in this function, with offsets, phis and selects
    /// after it. That is all that LLVM's own inference follows.
    pub is_foreign: bool,
    /// It may also be any of the function's inputs, one bit each.
    pub inputs: u64,
}

impl Pointer {
    pub const NOWHERE: Self = Self {
        space: Space::Nowhere,
        may_be_null: false,
        may_stray: false,
        may_be_masked: false,
        is_by_address: false,
        may_be_displaced: false,
        is_foreign: false,
        inputs: 0,
    };
    // These point nowhere, so joining one into a fact only sets its flags.
    pub const NULL: Self = Self { may_be_null: true, ..Self::NOWHERE };
    pub const STRAY: Self = Self { may_stray: true, ..Self::NOWHERE };
    pub const MASKED: Self = Self { may_be_masked: true, ..Self::STRAY };
    pub const BY_ADDRESS: Self = Self { is_by_address: true, ..Self::NOWHERE };
    pub const FOREIGN: Self = Self { is_foreign: true, ..Self::NOWHERE };
    /// The top of the lattice, and the only fact whose space is [`Space::Any`].
    pub const ANY: Self = Self {
        space: Space::Any,
        may_be_null: true,
        may_stray: true,
        may_be_masked: true,
        is_by_address: true,
        may_be_displaced: true,
        is_foreign: true,
        inputs: 0,
    };
    pub const MOST_INPUTS: usize = u64::BITS as usize;

    pub fn in_space(space: u32) -> Self {
        Self { space: Space::One(space), ..Self::NOWHERE }
    }

    /// Whatever the caller passes for the input at that position.
    pub fn input(position: usize) -> Self {
        Self { inputs: 1 << position, ..Self::NOWHERE }
    }

    pub fn is_any(self) -> bool {
        self.space == Space::Any
    }

    /// The space that its object is in, whatever the inputs are.
    pub fn single_space(self) -> Option<u32> {
        match self.space {
            Space::One(space) if self.inputs == 0 => Some(space),
            _ => None,
        }
    }

    pub fn input_positions(self) -> impl Iterator<Item = usize> {
        super::set_bits(self.inputs.into()).map(|position| position as usize)
    }

    pub fn without_inputs(self) -> Self {
        Self { inputs: 0, ..self }
    }

    /// What this is when the function's inputs are `actual`.
    pub fn given(self, actual: &[Self]) -> Self {
        self.input_positions().fold(self.without_inputs(), |sum, position| sum.or(actual[position]))
    }

    /// The join: what is known of a pointer that is either of the two.
    pub fn or(self, other: Self) -> Self {
        let space = match (self.space, other.space) {
            (Space::Nowhere, space) | (space, Space::Nowhere) => space,
            (a, b) if a == b => a,
            _ => Space::Any,
        };
        let may_stray = self.may_stray | other.may_stray;
        let is_by_address = self.is_by_address | other.is_by_address;
        let may_be_displaced = self.may_be_displaced | other.may_be_displaced;
        // Arithmetic can lead from an address in one space back to an object in another.
        if space == Space::Any || ((may_stray || may_be_displaced) && is_by_address) {
            return Self::ANY;
        }
        Self {
            space,
            may_be_null: self.may_be_null | other.may_be_null,
            may_stray,
            is_by_address,
            may_be_displaced,
            may_be_masked: self.may_be_masked | other.may_be_masked,
            is_foreign: self.is_foreign | other.is_foreign,
            inputs: self.inputs | other.inputs,
        }
    }
}

impl Lattice for Pointer {
    fn join(&mut self, other: &Self) -> bool {
        let joined = self.or(*other);
        let has_changed = joined != *self;
        *self = joined;
        has_changed
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn pointer() -> impl Strategy<Value = Pointer> {
        let spaces = prop::sample::select(vec![Space::Nowhere, Space::One(1), Space::One(3), Space::Any]);
        (spaces, any::<[bool; 6]>(), 0..16u64).prop_map(
            |(space, [may_be_null, may_stray, may_be_masked, is_by_address, may_be_displaced, is_foreign], inputs)| {
                Pointer {
                    space,
                    may_be_null,
                    may_stray,
                    may_be_masked,
                    is_by_address,
                    may_be_displaced,
                    is_foreign,
                    inputs,
                }
                .or(Pointer::NOWHERE)
            },
        )
    }

    proptest! {
        #![proptest_config(crate::domain::seeded())]

        #[test]
        fn join_is_a_least_upper_bound(a in pointer(), b in pointer(), c in pointer()) {
            prop_assert_eq!(a.or(a), a);
            prop_assert_eq!(a.or(b), b.or(a));
            prop_assert_eq!(a.or(b).or(c), a.or(b.or(c)));
            prop_assert_eq!(a.or(Pointer::ANY), Pointer::ANY);
            prop_assert_eq!({ a }.join(&b), a.or(b) != a);
        }

        #[test]
        fn a_pointer_that_may_be_an_input_has_no_one_space(a in pointer(), position in 0..4usize) {
            prop_assert_eq!(a.or(Pointer::input(position)).single_space(), None);
        }

        /// This is what lets a function be solved once for all its callers.
        #[test]
        fn inputs_may_be_filled_in_before_or_after_a_join(
            a in pointer(), b in pointer(), actual in prop::array::uniform4(pointer())
        ) {
            prop_assert_eq!(a.or(b).given(&actual), a.given(&actual).or(b.given(&actual)));
        }
    }
}
