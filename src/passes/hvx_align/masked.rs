//! Rewrites one access with any mask, in its place, a register at a time.
//!
//! Each register is a [`Piece`], which touches only blocks with enabled bytes, and only those bytes. It must have one,
//! so a register that may have none is skipped by a branch.

use super::access::{VectorAccess, enabled_bytes, extent};
use super::emitter::Emitter;
use super::machine::Hvx;
use super::piece::Piece;
use crate::domain::int::Sign;
use crate::ir::{Editor, Inst, IntrinsicView, Opcode, Predicate, Value};

pub fn rewrite<'ir>(access: &VectorAccess<'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
    let original = *access.inst;
    let mask = Mask::of(access, &Emitter::before(original, hvx, editor));
    if access.is_store() {
        let registers = Emitter::before(original, hvx, editor).split(access.inst.data());
        for (index, register) in registers.into_iter().enumerate() {
            let guarded = mask.piece(access, index, &Emitter::before(original, hvx, editor));
            if let Some(guarded) = guarded {
                guarded.store(register, hvx, editor);
            }
        }
        editor.erase(original);
    } else {
        let mut registers = Vec::new();
        for index in 0..mask.registers.len() {
            let guarded = mask.piece(access, index, &Emitter::before(original, hvx, editor));
            registers.push(match guarded {
                Some(guarded) => guarded.load(hvx, editor),
                None => hvx.register_type().poison(),
            });
        }
        let vector = Emitter::before(original, hvx, editor).join(registers, original.ty());
        access.replace_load(vector, editor);
    }
}

/// A piece that may be accessed only if `any_enabled` holds. If that is a constant, it is true.
struct Guarded<'ir> {
    any_enabled: Value<'ir>,
    piece: Piece<'ir>,
}

impl<'ir> Guarded<'ir> {
    /// Makes a place that is reached, just before the original access, only if a byte is enabled.
    fn make_place(&self, editor: &mut Editor<'ir>) -> Inst<'ir> {
        let original = *self.piece.original;
        if self.any_enabled.is_constant() {
            original
        } else {
            editor.insert_conditional_block(self.any_enabled, original)
        }
    }

    fn store(&self, register: Value<'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
        let place = self.make_place(editor);
        self.piece.store(register, &mut Emitter::before(place, hvx, editor));
    }

    fn load(&self, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) -> Value<'ir> {
        let original = *self.piece.original;
        // The branch stays in this basic block, and the original moves to a new one, where the two ways meet.
        let branching = original.block();
        let place = self.make_place(editor);
        let loaded = self.piece.load(&mut Emitter::before(place, hvx, editor));
        if place == original {
            return loaded;
        }
        let phi = editor.insert_phi(loaded.ty(), original.block());
        editor.add_incoming(phi, loaded, place.block());
        editor.add_incoming(phi, loaded.ty().poison(), branching);
        **phi
    }
}

/// An access's mask, by bytes.
struct Mask<'ir> {
    shape: Shape<'ir>,
    /// For each register of the access, one with all ones in the enabled lanes.
    registers: Vec<Value<'ir>>,
}

impl<'ir> Mask<'ir> {
    fn of(access: &VectorAccess<'ir>, emit: &Emitter<'_, 'ir>) -> Self {
        let mask = access.mask().expect("an access with no mask is dense");
        let shape = Shape::of(mask, access.size, emit);
        let element_bits = access.inst.data().ty().scalar().bits().expect("it is an HVX vector") as u32;
        let widened = emit.resize(emit.freeze(mask), mask.ty().with_int_width(element_bits), Sign::Signed);
        Self { shape, registers: emit.split(widened) }
    }

    /// The piece for one of the access's registers, unless that is known to have no byte enabled.
    fn piece(&self, access: &VectorAccess<'ir>, index: usize, emit: &Emitter<'_, 'ir>) -> Option<Guarded<'ir>> {
        let start = index as i64 * emit.hvx.width;
        let enabled = self.registers[index];
        let Extent { any_enabled, first_lane, last_lane } = self.shape.extent_in_register(start, enabled, emit);
        let pointer = emit.offset(access.inst.address(), start);
        if any_enabled.is_zero() {
            return None;
        }
        let is_aligned = access.is_aligned(emit.hvx);
        let piece = Piece { pointer, is_aligned, enabled, first_lane, last_lane, original: access.inst };
        Some(Guarded { any_enabled, piece })
    }
}

/// What is known of a mask, and so how its first and last enabled bytes are found.
enum Shape<'ir> {
    /// For each byte, whether it is enabled.
    Constant(Vec<bool>),
    /// So many bytes from the start.
    Prefix(Value<'ir>),
    Unknown,
}

/// Where the enabled bytes of one register lie. The lanes mean nothing unless `any_enabled` holds.
struct Extent<'ir> {
    any_enabled: Value<'ir>,
    first_lane: Value<'ir>,
    last_lane: Value<'ir>,
}

impl<'ir> Shape<'ir> {
    /// For the mask of a vector of `size` bytes.
    fn of(mask: Value<'ir>, size: i64, emit: &Emitter<'_, 'ir>) -> Self {
        if let Some(flags) = enabled_bytes(mask, size) {
            return Self::Constant(flags);
        }
        let Some(count) = prefix_length(mask, emit) else { return Self::Unknown };
        let hvx = emit.hvx;
        let elements = i64::from(mask.ty().lanes().expect("a mask is a vector"));
        // A branch will depend on it.
        let count = emit.resize(emit.freeze(count), hvx.word_type, Sign::Unsigned);
        let count = emit.binary_intrinsic("llvm.umin", count, hvx.word(elements));
        Self::Prefix(emit.binary(Opcode::Mul, count, hvx.word(size / elements)))
    }

    /// For the register at byte `start` of the vector, whose enabled lanes are all ones in `enabled`.
    fn extent_in_register(&self, start: i64, enabled: Value<'ir>, emit: &Emitter<'_, 'ir>) -> Extent<'ir> {
        let hvx = emit.hvx;
        match self {
            Self::Constant(flags) => {
                let end = flags.len().min((start + hvx.width) as usize);
                let lanes = extent(&flags[start as usize..end]).unwrap_or(0..0);
                let any_enabled = hvx.flag_type().int((!lanes.is_empty()).into());
                Extent { any_enabled, first_lane: hvx.word(lanes.start), last_lane: hvx.word(lanes.end - 1) }
            }
            &Self::Prefix(bytes) => {
                let last_byte = emit.binary(Opcode::Sub, bytes, hvx.word(start + 1));
                let last_lane = emit.binary_intrinsic("llvm.umin", last_byte, hvx.last_lane());
                let any_enabled = emit.compare(Predicate::Ugt, bytes, hvx.word(start));
                Extent { any_enabled, first_lane: hvx.word(0), last_lane }
            }
            Self::Unknown => {
                // One integer, with a bit for each lane.
                let bits = emit.bitcast(emit.bytes_to_mask(enabled), hvx.word_type.with_int_width(hvx.width as u32));
                let count_zeros = |intrinsic| {
                    let is_zero_poison = hvx.flag_type().int(0);
                    let count = emit.overloaded_intrinsic(intrinsic, bits.ty(), &[bits, is_zero_poison]);
                    emit.resize(count, hvx.word_type, Sign::Unsigned)
                };
                let any_enabled = emit.compare(Predicate::Ne, bits, bits.ty().int(0));
                let first_lane = count_zeros("llvm.cttz");
                let last_lane = emit.binary(Opcode::Sub, hvx.last_lane(), count_zeros("llvm.ctlz"));
                Extent { any_enabled, first_lane, last_lane }
            }
        }
    }
}

/// For a mask of the first so many elements, as loops' tails have, that number. It may exceed the elements there are.
fn prefix_length<'ir>(mask: Value<'ir>, emit: &Emitter<'_, 'ir>) -> Option<Value<'ir>> {
    let fits_word = |count: Value<'ir>| count.ty().int_width().is_some_and(|width| width <= 32);
    if let Some(call) = mask.as_inst()?.as_call()
        && let IntrinsicView::LaneMask(lanes) = call.intrinsic_view()
        && fits_word(lanes.end())
    {
        return Some(emit.binary_intrinsic("llvm.usub.sat", lanes.end(), lanes.first()));
    }
    // Or `<0, 1, 2...> < splat(limit)`, either way round.
    let compare = mask.as_compare()?;
    let (numbers, limits) = match compare.predicate() {
        Predicate::Ult => (compare.left(), compare.right()),
        Predicate::Ugt => (compare.right(), compare.left()),
        _ => return None,
    };
    let limit = limits.splat_value()?;
    (fits_word(limit) && counts_up(numbers)).then_some(limit)
}

/// Whether it is the constant `<0, 1, 2...>`.
fn counts_up(vector: Value<'_>) -> bool {
    let is_own_number = |lane| vector.constant_element(lane).and_then(Value::as_unsigned) == Some(lane.into());
    vector.is_constant() && vector.ty().lanes().is_some_and(|lanes| (0..lanes).all(is_own_number))
}
