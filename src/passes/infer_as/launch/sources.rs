//! Where the addresses in a value may come from.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::domain::gpu;

/// A set, ordered by inclusion.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct Sources(u8);

impl Sources {
    pub const NONE: Self = Self(0);
    /// An object in global memory, or an argument of a kernel.
    pub const GLOBAL: Self = Self(1);
    /// Read from constant memory, which no launch writes.
    pub const HOST: Self = Self(1 << 1);
    /// Read from global memory, or made from data in which no address has been found.
    pub const POSTED: Self = Self(1 << 2);
    /// From code that is not seen, which a sealed launch does not run.
    pub const UNSEEN: Self = Self(1 << 3);
    pub const CONSTANT: Self = Self(1 << 4);
    pub const SHARED: Self = Self(1 << 5);
    /// A kernel's parameters too.
    pub const STACK: Self = Self(1 << 6);
    /// No more than the low half of an address, such as its offset in its window.
    pub const OFFSET: Self = Self(1 << 7);

    pub const COUNT: usize = u8::BITS as usize;
    pub const ALL: Self = Self(u8::MAX);
    /// Global in a sealed launch, and anything in another.
    pub const OF_LAUNCH: Self = Self(Self::POSTED.0 | Self::UNSEEN.0);
    /// The addresses that end with their launch.
    pub const SHORT_LIVED: Self = Self(Self::SHARED.0 | Self::STACK.0 | Self::OFFSET.0);

    pub fn of_space(space: u32) -> Self {
        match space {
            gpu::GLOBAL => Self::GLOBAL,
            gpu::CONSTANT => Self::CONSTANT,
            gpu::SHARED => Self::SHARED,
            gpu::STACK | gpu::NVPTX_PARAMETER => Self::STACK,
            // A cluster's shared memory on one target has the number of a buffer in global memory on the other.
            _ => Self::GLOBAL | Self::SHARED,
        }
    }

    /// The one with that number, below [`Self::COUNT`].
    pub fn nth(number: usize) -> Self {
        Self(1 << number)
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// Says whether it has grown.
    pub fn grow(&mut self, more: Self) -> bool {
        let has_grown = !(more - *self).is_empty();
        *self |= more;
        has_grown
    }
}

impl BitOr for Sources {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Sources {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Sources {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Sources {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// The fact of one value. A struct has both parts, so that its integers are not taken to hold its pointers.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub struct Carried {
    /// Of the flat pointers in it.
    pub pointers: Sources,
    /// Of all else in it. Any data may be a posted address, so this lists only the windows, and is nearly always empty.
    pub data: Sources,
}

impl Carried {
    pub const NOTHING: Self = Self { pointers: Sources::NONE, data: Sources::NONE };

    pub fn pointers(pointers: Sources) -> Self {
        Self { pointers, ..Self::NOTHING }
    }

    pub fn data(data: Sources) -> Self {
        Self { data, ..Self::NOTHING }
    }

    /// For bytes that may be read as either.
    pub fn either(sources: Sources) -> Self {
        Self { pointers: sources, data: sources }
    }

    pub fn all(self) -> Sources {
        self.pointers | self.data
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::domain::seeded())]

        #[test]
        fn growing_gives_the_least_set_that_has_both(a in any::<u8>(), b in any::<u8>()) {
            let (a, b) = (Sources(a), Sources(b));
            let mut grown = a;
            prop_assert_eq!(grown.grow(b), (0..Sources::COUNT).map(Sources::nth).any(|it| b.meets(it) && !a.meets(it)));
            for source in (0..Sources::COUNT).map(Sources::nth) {
                prop_assert_eq!(grown.meets(source), a.meets(source) || b.meets(source));
            }
        }
    }
}
