//! Loads or stores some bytes of one register, at any address, through two blocks.
//!
//! The blocks are those of the first and the last enabled byte, so the source touches both. Their masks are the enabled
//! bytes, rotated to their lanes: those that wrap around belong to the upper block, and the rest to the lower.
//!
//! ```text
//! register              [a  .  c  d]                  [.  .  c  d]
//! lower block     [.  .  a  .]                              [c  d  .  .]
//! upper block                 [c  d  .  .]                  [c  d  .  .]
//! ```
//!
//! On the right the two blocks are one. It is then accessed twice with all the enabled bytes, so that no mask is empty.

use std::ops::Range;

use super::emitter::Emitter;
use crate::domain::int::Sign;
use crate::ir::{Access, Opcode, Predicate, Value};

/// At most a register's worth of an access, with at least one byte enabled.
pub struct Piece<'ir> {
    /// Where the register's lane zero lies, enabled or not.
    pub pointer: Value<'ir>,
    /// Whether that is known to be the start of a block, which is then the only one.
    pub is_aligned: bool,
    /// A register with all ones in the enabled lanes, and the numbers of the first and the last of them.
    pub enabled: Value<'ir>,
    pub first_lane: Value<'ir>,
    pub last_lane: Value<'ir>,
    pub original: Access<'ir>,
}

struct MaskedBlock<'ir> {
    pointer: Value<'ir>,
    mask: Value<'ir>,
}

struct Blocks<'ir> {
    lower: MaskedBlock<'ir>,
    upper: MaskedBlock<'ir>,
}

impl<'ir> Piece<'ir> {
    pub fn of_lanes(pointer: Value<'ir>, lanes: &Range<i64>, original: Access<'ir>, emit: &Emitter<'_, 'ir>) -> Self {
        debug_assert!(!lanes.is_empty());
        let hvx = emit.hvx;
        Self {
            pointer,
            is_aligned: false,
            enabled: emit.mask_to_bytes(hvx.constant_mask(lanes)),
            first_lane: hvx.word(lanes.start),
            last_lane: hvx.word(lanes.end - 1),
            original,
        }
    }

    /// A register that has the right value in the enabled lanes.
    pub fn load(&self, emit: &mut Emitter<'_, 'ir>) -> Value<'ir> {
        if self.is_aligned {
            return emit.load_block(self.pointer, Some(emit.bytes_to_mask(self.enabled)), self.original);
        }
        let Blocks { lower, upper } = self.blocks(emit);
        let lower = emit.load_block(lower.pointer, Some(lower.mask), self.original);
        let upper = emit.load_block(upper.pointer, Some(upper.mask), self.original);
        emit.shift_up(upper, lower, emit.negate(emit.address(self.pointer)))
    }

    pub fn store(&self, register: Value<'ir>, emit: &mut Emitter<'_, 'ir>) {
        if self.is_aligned {
            emit.store_block(register, self.pointer, Some(emit.bytes_to_mask(self.enabled)), self.original);
            return;
        }
        let rotated = emit.rotate_up(register, emit.address(self.pointer));
        let Blocks { lower, upper } = self.blocks(emit);
        for block in [lower, upper] {
            emit.store_block(rotated, block.pointer, Some(block.mask), self.original);
        }
    }

    fn blocks(&self, emit: &Emitter<'_, 'ir>) -> Blocks<'ir> {
        let hvx = emit.hvx;
        let lower = emit.block_of(emit.add_bytes(self.pointer, self.first_lane));
        let upper = emit.block_of(emit.add_bytes(self.pointer, self.last_lane));

        // These three are registers with all ones or zero in each lane of a block.
        let address = emit.address(self.pointer);
        let enabled = emit.rotate_up(self.enabled, address);
        let wrapped = emit.mask_to_bytes(emit.lanes_below(address));
        let is_one_block = emit.compare(Predicate::Eq, lower, upper);
        let all_if_one_block =
            emit.splat(emit.resize(is_one_block, hvx.register_type().element(), Sign::Signed), hvx.width as u32);

        let enabled_among = |own_lanes| {
            let lanes = emit.binary(Opcode::Or, own_lanes, all_if_one_block);
            emit.bytes_to_mask(emit.binary(Opcode::And, enabled, lanes))
        };
        Blocks {
            lower: MaskedBlock { pointer: lower, mask: enabled_among(emit.not(wrapped)) },
            upper: MaskedBlock { pointer: upper, mask: enabled_among(wrapped) },
        }
    }
}
