//! One HVX load or store, and which bytes it touches.

use std::ops::Range;

use super::machine::Hvx;
use super::outline::{Address, FamilyId};
use crate::ir::{Access, AliasTags, Direction, Editor, MaskedAccess, Value};

pub struct VectorAccess<'ir> {
    pub inst: Access<'ir>,
    pub direction: Direction,
    pub address: Address<'ir>,
    /// The bytes in its vector, enabled or not.
    pub size: i64,
    /// The offsets in its family that it may touch.
    pub bytes: Range<i64>,
    /// Whether it is certain to touch all of `bytes`, which are not empty. Only such an access can be in a run.
    pub is_dense: bool,
    /// Whether the code generator would widen it, and so touch more than it does. It is then rewritten at any cost.
    pub is_partial: bool,
    /// Its family's remainder, if that is known here.
    pub remainder: Option<i64>,
}

/// Accesses with the same key may be served by the same blocks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    family: FamilyId,
    direction: Direction,
    /// The accesses of the blocks take these over, so they must be true of every member.
    tags: AliasTags,
}

impl<'ir> VectorAccess<'ir> {
    /// Its remainder is left for the survey to fill in.
    pub fn new(inst: Access<'ir>, address: Address<'ir>, size: i64, hvx: Hvx<'ir>) -> Self {
        let (enabled, is_dense) = match inst.as_masked() {
            None => (0..size, true),
            Some(masked) => {
                // A mask that is not known may enable any byte. An empty one is treated alike.
                let flags = enabled_bytes(masked.mask(), size).unwrap_or_default();
                match extent(&flags) {
                    Some(enabled) => {
                        let has_hole = flags[enabled.start as usize..enabled.end as usize].contains(&false);
                        (enabled, !has_hole)
                    }
                    None => (0..size, false),
                }
            }
        };
        Self {
            inst,
            direction: inst.direction(),
            address,
            size,
            bytes: address.offset + enabled.start..address.offset + enabled.end,
            is_dense,
            is_partial: is_partial(inst, size, hvx),
            remainder: None,
        }
    }

    pub fn key(&self) -> Key {
        Key { family: self.family(), direction: self.direction, tags: self.inst.alias_tags() }
    }

    pub fn family(&self) -> FamilyId {
        self.address.family
    }

    /// Where its vector starts in its family. A mask may make `bytes` start later.
    pub fn offset(&self) -> i64 {
        self.address.offset
    }

    pub fn is_store(&self) -> bool {
        self.direction == Direction::Store
    }

    pub fn mask(&self) -> Option<Value<'ir>> {
        self.inst.as_masked().map(MaskedAccess::mask)
    }

    /// Whether its vector is known to start at a block.
    pub fn is_aligned(&self, hvx: Hvx<'_>) -> bool {
        self.remainder.is_some_and(|remainder| (remainder + self.offset()) % hvx.width == 0)
    }

    /// Replaces a load, plain or masked, with a vector that has the right value in the lanes that it reads.
    pub fn replace_load(&self, mut vector: Value<'ir>, editor: &mut Editor<'ir>) {
        if let Some(masked) = self.inst.as_masked()
            && masked.pass_through() != vector.ty().poison()
        {
            vector = editor.build_before(*self.inst).select(masked.mask(), vector, masked.pass_through());
        }
        editor.replace(*self.inst, vector);
    }
}

/// The code generator widens all but plain accesses of one, two, four... whole registers.
pub fn is_partial(access: Access<'_>, size: i64, hvx: Hvx<'_>) -> bool {
    access.as_masked().is_some() || size % hvx.width != 0 || !(size as u64).is_power_of_two()
}

/// For each byte of a vector of that size, whether the mask enables it, if the mask is a known constant.
pub fn enabled_bytes(mask: Value<'_>, size: i64) -> Option<Vec<bool>> {
    if !mask.is_constant() {
        return None;
    }
    let elements = mask.ty().lanes()?;
    let element_size = size as usize / elements as usize;
    let mut flags = Vec::with_capacity(size as usize);
    for element in 0..elements {
        let is_enabled = mask.constant_element(element)?.as_unsigned()? == 1;
        flags.extend(std::iter::repeat_n(is_enabled, element_size));
    }
    Some(flags)
}

/// From the first set flag to just past the last.
pub fn extent(flags: &[bool]) -> Option<Range<i64>> {
    let first = flags.iter().position(|&flag| flag)?;
    let last = flags.iter().rposition(|&flag| flag)?;
    Some(first as i64..last as i64 + 1)
}
