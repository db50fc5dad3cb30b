//! The HVX unit that a function is compiled for: its width, and the types that it holds.

use std::ops::Range;

use crate::ir::{Access, Arch, Editor, Function, Target, Type, Value};

/// Marks an aligned masked access whose mask is never empty, and which therefore needs no more work.
pub const NEVER_EMPTY: &str = "ferrule.nonempty";

#[derive(Clone, Copy)]
pub struct Hvx<'ir> {
    /// The bytes in a register.
    pub width: i64,
    /// The type of a scalar register, and so of addresses, shift amounts and lane numbers.
    pub word_type: Type<'ir>,
    pub has_v62: bool,
    target: Target<'ir>,
}

impl<'ir> Hvx<'ir> {
    pub fn of(function: Function<'ir>, editor: &Editor<'ir>) -> Option<Self> {
        if function.module().arch() != Arch::Hexagon || function.module().index_width(0) != 32 {
            return None;
        }
        let target = editor.target(function);
        // Only the longer registers have predicates of 128 lanes.
        let width = [128, 64].into_iter().find(|&lanes| target.is_legal(function.int_type(1).vector(lanes)))?;
        let features = function.string_attribute("target-features").unwrap_or_default();
        let mut versions = features.split(',').filter_map(|feature| feature.strip_prefix("+hvxv")?.parse::<u32>().ok());
        let has_v62 = versions.any(|version| version >= 62);
        Some(Self { width: width.into(), word_type: function.int_type(32), has_v62, target })
    }

    /// The size of a vector that the code generator keeps in HVX registers. It widens short ones to a register.
    pub fn size_of(self, vector: Type<'ir>) -> Option<i64> {
        let size = vector.bits()? as i64 / 8;
        let element_bits = vector.scalar().bits()? as i64;
        let is_held = matches!(element_bits, 8 | 16 | 32)
            && self.target.is_legal(vector.vector((self.width * 8 / element_bits) as u32));
        (vector.is_vector() && size > self.width / 4 && is_held).then_some(size)
    }

    /// The size of an HVX load or store that is neither volatile nor atomic.
    pub fn size_of_access(self, access: Access<'ir>) -> Option<i64> {
        self.size_of(access.data().ty()).filter(|_| !access.is_volatile() && !access.is_atomic())
    }

    /// Whether the instruction itself says that it starts at a block.
    pub fn states_alignment(self, access: Access<'ir>) -> bool {
        access.alignment() >= self.width as u64
    }

    /// How many registers so many bytes take.
    pub fn registers_for(self, size: i64) -> i64 {
        (size + self.width - 1) / self.width
    }

    /// A register is a vector of bytes.
    pub fn register_type(self) -> Type<'ir> {
        self.bytes_type(self.width)
    }

    pub fn bytes_type(self, count: i64) -> Type<'ir> {
        self.word_type.with_int_width(8).vector(count as u32)
    }

    pub fn flag_type(self) -> Type<'ir> {
        self.word_type.with_int_width(1)
    }

    pub fn word(self, value: i64) -> Value<'ir> {
        self.word_type.int(value)
    }

    pub fn last_lane(self) -> Value<'ir> {
        self.word(self.width - 1)
    }

    pub fn constant_mask(self, lanes: &Range<i64>) -> Value<'ir> {
        let flag = self.flag_type();
        let flags: Vec<_> = (0..self.width).map(|lane| flag.int(lanes.contains(&lane).into())).collect();
        Value::constant_vector(&flags)
    }
}
