//! Rewrites one access with any mask, a register at a time.
//!
//! The two blocks are those of the first and the last enabled byte, which may be the same. If no byte is enabled, a
//! branch skips them.

use std::ops::Range;

use super::access::{Access, extent};
use super::loads;
use super::machine::{Emitter, Hvx};
use crate::ir::{Editor, Inst, Intrinsic, Opcode, Predicate, Value};

/// At most a register's worth of an access, with at least one byte enabled.
pub struct Piece<'ir> {
    pointer: Value<'ir>,
    /// All ones in the enabled bytes.
    enabled: Value<'ir>,
    first: Value<'ir>,
    last: Value<'ir>,
    is_aligned: bool,
    source: Inst<'ir>,
}

impl<'ir> Piece<'ir> {
    pub fn of_lanes(pointer: Value<'ir>, lanes: &Range<i64>, source: Inst<'ir>, emit: &Emitter<'_, 'ir>) -> Self {
        let (hvx, enabled) = (emit.hvx, emit.old_resize(emit.hvx.constant_mask(lanes), emit.hvx.register(), true));
        Self {
            pointer,
            enabled,
            first: hvx.word(lanes.start),
            last: hvx.word(lanes.end - 1),
            is_aligned: false,
            source,
        }
    }

    fn as_mask(bytes: Value<'ir>, emit: &Emitter<'_, 'ir>) -> Value<'ir> {
        emit.compare(Predicate::Ne, bytes, bytes.ty().int(0))
    }

    /// The lower and the upper block, each with the enabled bytes in it.
    fn blocks(&self, emit: &Emitter<'_, 'ir>) -> [(Value<'ir>, Value<'ir>); 2] {
        let [low, high] = [self.first, self.last].map(|byte| emit.block_of(emit.add_bytes(self.pointer, byte)));
        let (register, address) = (emit.hvx.register(), emit.address(self.pointer));
        let enabled = emit.shift_up(self.enabled, self.enabled, address);
        let wrapped = emit.old_resize(emit.lanes_below(address), register, true);
        let same = emit.splat(
            emit.old_resize(emit.compare(Predicate::Eq, low, high), register.element(), true),
            emit.hvx.width as u32,
        );
        let mask = |side| Self::as_mask(emit.binary(Opcode::And, enabled, emit.binary(Opcode::Or, side, same)), emit);
        [(low, mask(emit.not(wrapped))), (high, mask(wrapped))]
    }

    fn load(&self, emit: &mut Emitter<'_, 'ir>) -> Value<'ir> {
        if self.is_aligned {
            return emit.load_block(self.pointer, Some(Self::as_mask(self.enabled, emit)), self.source);
        }
        let [low, high] = self.blocks(emit).map(|(block, mask)| emit.load_block(block, Some(mask), self.source));
        emit.shift_up(high, low, emit.negate(emit.address(self.pointer)))
    }

    pub fn store(&self, value: Value<'ir>, emit: &mut Emitter<'_, 'ir>) {
        if self.is_aligned {
            return emit.store_block(value, self.pointer, Some(Self::as_mask(self.enabled, emit)), self.source);
        }
        let rotated = emit.shift_up(value, value, emit.address(self.pointer));
        for (block, mask) in self.blocks(emit) {
            emit.store_block(rotated, block, Some(mask), self.source);
        }
    }
}

fn counts_up(vector: Value<'_>) -> bool {
    let is_own_number = |lane| vector.constant_element(lane).and_then(Value::as_unsigned) == Some(lane.into());
    vector.is_constant() && vector.ty().lanes().is_some_and(|lanes| (0..lanes).all(is_own_number))
}

/// For a mask of the first so many lanes, as loops' tails have, that number. It may exceed the lanes there are.
fn prefix_length<'ir>(mask: Value<'ir>, emit: &Emitter<'_, 'ir>) -> Option<Value<'ir>> {
    let inst = mask.as_inst()?;
    let fits = |count: &Value<'ir>| count.ty().int_width().is_some_and(|width| width <= 32);
    if inst.intrinsic() == Intrinsic::ActiveLaneMask {
        return Some(emit.arithmetic("usub.sat", Some(inst.operand(1)).filter(fits)?, inst.operand(0)));
    }
    let (numbers, limit) = match (inst.opcode() == Opcode::ICmp).then(|| inst.old_predicate())? {
        Predicate::Ult => (inst.operand(0), inst.operand(1)),
        Predicate::Ugt => (inst.operand(1), inst.operand(0)),
        _ => return None,
    };
    limit.splat_value().filter(|limit| fits(limit) && counts_up(numbers))
}

/// How the enabled bytes of a mask are found.
enum Shape<'ir> {
    Constant(Vec<bool>),
    /// So many bytes from the start.
    Prefix(Value<'ir>),
    Unknown,
}

impl<'ir> Shape<'ir> {
    fn of(access: &Access<'ir>, mask: Value<'ir>, emit: &Emitter<'_, 'ir>) -> Self {
        if let Some(flags) = access.enabled_bytes() {
            return Self::Constant(flags);
        }
        let Some(count) = prefix_length(mask, emit) else { return Self::Unknown };
        let (hvx, lanes) = (emit.hvx, i64::from(mask.ty().lanes().expect("a mask is a vector")));
        let count =
            emit.arithmetic("umin", emit.old_resize(emit.freeze(count), hvx.word(0).ty(), false), hvx.word(lanes));
        Self::Prefix(emit.binary(Opcode::Mul, count, hvx.word(access.size / lanes)))
    }

    /// For the register at byte `start`: whether a byte is enabled, and if so, the first and the last.
    fn locate(&self, start: i64, enabled: Value<'ir>, emit: &Emitter<'_, 'ir>) -> [Value<'ir>; 3] {
        let (hvx, top) = (emit.hvx, emit.hvx.word(emit.hvx.width - 1));
        let flag = top.ty().with_int_width(1);
        match self {
            Self::Constant(flags) => {
                let lanes =
                    extent(&flags[start as usize..flags.len().min((start + hvx.width) as usize)]).unwrap_or(0..0);
                [flag.int((!lanes.is_empty()).into()), hvx.word(lanes.start), hvx.word(lanes.end - 1)]
            }
            Self::Prefix(bytes) => {
                let last = emit.arithmetic("umin", emit.binary(Opcode::Sub, *bytes, hvx.word(start + 1)), top);
                [emit.compare(Predicate::Ugt, *bytes, hvx.word(start)), hvx.word(0), last]
            }
            Self::Unknown => {
                let bits = emit.bitcast(Piece::as_mask(enabled, emit), flag.with_int_width(hvx.width as u32));
                let zeros = |name| {
                    emit.old_resize(*emit.old_intrinsic(name, &[bits.ty()], &[bits, flag.int(0)]), top.ty(), false)
                };
                let any = emit.compare(Predicate::Ne, bits, bits.ty().int(0));
                [any, zeros("llvm.cttz"), emit.binary(Opcode::Sub, top, zeros("llvm.ctlz"))]
            }
        }
    }
}

pub fn rewrite<'ir>(access: &Access<'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
    let (source, mask) = (access.inst, access.mask().expect("an access with no mask is dense"));
    let emit = hvx.before(source, editor);
    let shape = Shape::of(access, mask, &emit);
    let lane_bits = access.vector().ty().scalar().bits().expect("it is an HVX vector") as u32;
    let enabled = emit.split(emit.old_resize(emit.freeze(mask), mask.ty().with_int_width(lane_bits), true));
    let stored = access.is_store.then(|| emit.split(access.vector()));
    drop(emit);

    let mut loaded = Vec::new();
    for (index, enabled) in enabled.into_iter().enumerate() {
        let (emit, start) = (hvx.before(source, editor), index as i64 * hvx.width);
        let ([any, first, last], pointer) = (shape.locate(start, enabled, &emit), emit.offset(access.pointer(), start));
        drop(emit);
        if any.is_zero() {
            loaded.push(hvx.register().poison());
            continue;
        }
        let piece = Piece { pointer, enabled, first, last, is_aligned: access.is_aligned(hvx), source };
        let skipping = source.block();
        let place = if any.is_constant() { source } else { editor.insert_conditional_block(any, source) };
        if let Some(registers) = &stored {
            piece.store(registers[index], &mut hvx.before(place, editor));
            continue;
        }
        let mut value = piece.load(&mut hvx.before(place, editor));
        if place != source {
            let phi = editor.old_insert_phi(value.ty(), source.block());
            editor.old_add_incoming(phi, value, place.block());
            editor.old_add_incoming(phi, value.ty().poison(), skipping);
            value = *phi;
        }
        loaded.push(value);
    }
    if access.is_store {
        editor.erase(source);
    } else {
        let vector = hvx.before(source, editor).join(loaded, source.ty());
        loads::replace(access, vector, editor);
    }
}
