//! Builds the operations that the rewrites are made of: arithmetic on addresses, shifts, masks and aligned accesses.

use std::ops::Deref;

use super::machine::{Hvx, NEVER_EMPTY};
use crate::domain::int::Sign;
use crate::domain::span::Segment;
use crate::ir::{Access, Builder, Editor, Inst, Opcode, Predicate, Type, Value};

/// The largest shift that an instruction holds as an immediate.
const LARGEST_IMMEDIATE: i64 = 7;

/// A [`Builder`] that knows HVX.
pub struct Emitter<'a, 'ir> {
    pub hvx: Hvx<'ir>,
    builder: Builder<'a, 'ir>,
}

impl<'a, 'ir> Deref for Emitter<'a, 'ir> {
    type Target = Builder<'a, 'ir>;

    fn deref(&self) -> &Self::Target {
        &self.builder
    }
}

impl<'a, 'ir> Emitter<'a, 'ir> {
    pub fn before(inst: Inst<'ir>, hvx: Hvx<'ir>, editor: &'a mut Editor<'ir>) -> Self {
        Self { hvx, builder: editor.build_before(inst) }
    }

    fn hvx_intrinsic(&self, name: &str, arguments: &[Value<'ir>]) -> Value<'ir> {
        let suffix = if self.hvx.width == 128 { ".128B" } else { "" };
        self.intrinsic(&format!("llvm.hexagon.V6.{name}{suffix}"), arguments)
    }
}

/// Words and addresses.
impl<'ir> Emitter<'_, 'ir> {
    pub fn negate(&self, word: Value<'ir>) -> Value<'ir> {
        self.binary(Opcode::Sub, self.hvx.word(0), word)
    }

    pub fn not(&self, value: Value<'ir>) -> Value<'ir> {
        self.binary(Opcode::Xor, value, value.ty().int(-1))
    }

    /// `llvm.umin` and the like.
    pub fn binary_intrinsic(&self, name: &str, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        self.overloaded_intrinsic(name, left.ty(), &[left, right])
    }

    pub fn offset(&self, pointer: Value<'ir>, bytes: i64) -> Value<'ir> {
        self.add_bytes(pointer, self.hvx.word(bytes))
    }

    /// The pointer as a word.
    pub fn address(&self, pointer: Value<'ir>) -> Value<'ir> {
        self.address_of(pointer, self.hvx.word_type)
    }

    /// Which byte of its block a pointer points at.
    pub fn lane_of(&self, pointer: Value<'ir>) -> Value<'ir> {
        self.binary(Opcode::And, self.address(pointer), self.hvx.last_lane())
    }

    /// Points at the block that holds the pointer's byte.
    ///
    /// An `inttoptr` would lose what alias analysis knows of the pointer. `llvm.ptrmask` would mislead it: LLVM 22
    /// takes the result to have the operand's offset, and then moves loads across the stores that feed them.
    pub fn block_of(&self, pointer: Value<'ir>) -> Value<'ir> {
        self.add_bytes(pointer, self.negate(self.lane_of(pointer)))
    }
}

/// Moving bytes between registers.
impl<'ir> Emitter<'_, 'ir> {
    /// `high` moved up by `amount` lanes, with the top of `low` moved in below it. The amount counts modulo the width,
    /// so an address may stand for its lane. With `low` as `abcd` and `high` as `efgh`, 0 gives `efgh` and 1 `defg`.
    pub fn shift_up(&self, high: Value<'ir>, low: Value<'ir>, amount: Value<'ir>) -> Value<'ir> {
        let hvx = self.hvx;
        let (name, amount) = match amount.as_unsigned().map(|amount| amount as i64 % hvx.width) {
            Some(0) => return high,
            Some(up) if up <= LARGEST_IMMEDIATE => ("vlalignbi", hvx.word(up)),
            // The same, as a shift down.
            Some(up) if hvx.width - up <= LARGEST_IMMEDIATE => ("valignbi", hvx.word(hvx.width - up)),
            _ => ("vlalignb", amount),
        };
        self.shift(name, high, low, amount)
    }

    /// `low` moved down by `amount` lanes, with the bottom of `high` moved in above it. With `low` as `abcd` and `high`
    /// as `efgh`, 0 gives `abcd` and 1 `bcde`.
    pub fn shift_down(&self, high: Value<'ir>, low: Value<'ir>, amount: Value<'ir>) -> Value<'ir> {
        self.shift("valignb", high, low, amount)
    }

    fn shift(&self, name: &str, high: Value<'ir>, low: Value<'ir>, amount: Value<'ir>) -> Value<'ir> {
        let hvx = self.hvx;
        let words = hvx.word_type.vector(hvx.width as u32 / 4);
        let high = self.bitcast(high, words);
        let low = self.bitcast(low, words);
        self.bitcast(self.hvx_intrinsic(name, &[high, low, amount]), hvx.register_type())
    }

    /// As [`Self::shift_up`], but what leaves at the top comes in below.
    pub fn rotate_up(&self, register: Value<'ir>, amount: Value<'ir>) -> Value<'ir> {
        self.shift_up(register, register, amount)
    }

    /// A register with each segment, of a register, in its position. Other bytes are unspecified.
    pub fn assemble(&self, segments: &[Segment<Value<'ir>>]) -> Value<'ir> {
        let hvx = self.hvx;
        let Some((first, rest)) = segments.split_first() else { return hvx.register_type().poison() };
        let is_pushed_on = |pair: &[Segment<_>]| pair[1].start == 0 && pair[1].position == pair[0].positions().end;
        if let Some(last) = rest.last()
            && segments.windows(2).all(is_pushed_on)
        {
            // Each is the bottom of its register, and pushes those before it down from the top. That needs no mask.
            let mut register = self.rotate_up(first.value, hvx.word(hvx.width - first.start - first.length));
            for segment in rest {
                let room =
                    if segment.position == last.position { segment.position } else { hvx.width - segment.length };
                register = self.shift_up(segment.value, register, hvx.word(room));
            }
            return register;
        }
        let placed = |segment: &Segment<_>| self.rotate_up(segment.value, hvx.word(segment.rotation(hvx.width)));
        let mut register = placed(first);
        for segment in rest {
            register = self.select(hvx.constant_mask(&segment.positions()), placed(segment), register);
        }
        register
    }

    /// Cuts a vector into registers, the last one padded with zeros. They are frozen, since a shift works on words,
    /// and one poison lane must not spoil its neighbours.
    pub fn split(&self, vector: Value<'ir>) -> Vec<Value<'ir>> {
        let width = self.hvx.width;
        let size = vector.ty().bits().expect("it is a vector") as i64 / 8;
        let bytes = self.bitcast(self.freeze(vector), self.hvx.bytes_type(size));
        if size == width {
            return vec![bytes];
        }
        let zeros = bytes.ty().int(0);
        let mut registers = Vec::new();
        for start in (0..size).step_by(width as usize) {
            // Lane `size` of the shuffle is the first of the zeros.
            registers.push(self.shuffle(bytes, zeros, (start..start + width).map(|lane| lane.min(size) as u32)));
        }
        registers
    }

    /// The reverse of [`Self::split`]. Each round joins neighbours in pairs, and the last also drops the padding.
    pub fn join(&self, mut parts: Vec<Value<'ir>>, vector: Type<'ir>) -> Value<'ir> {
        let size = vector.bits().expect("it is a vector") as u32 / 8;
        while parts.len() > 1 || parts[0].ty().lanes() != Some(size) {
            let part_type = parts[0].ty();
            let lanes = if parts.len() <= 2 { size } else { 2 * part_type.lanes().expect("it is a vector") };
            let mut joined = Vec::new();
            for pair in parts.chunks(2) {
                let upper = pair.get(1).copied().unwrap_or_else(|| part_type.poison());
                joined.push(self.shuffle(pair[0], upper, 0..lanes));
            }
            parts = joined;
        }
        self.bitcast(parts[0], vector)
    }
}

/// Masks, which have a flag for each lane.
impl<'ir> Emitter<'_, 'ir> {
    /// The lanes whose numbers compare so with `lane`.
    pub fn lanes(&self, predicate: Predicate, lane: Value<'ir>) -> Value<'ir> {
        let byte = self.hvx.register_type().element();
        let numbers: Vec<_> = (0..self.hvx.width).map(|number| byte.int(number)).collect();
        let limit = self.splat(self.resize(lane, byte, Sign::Unsigned), self.hvx.width as u32);
        self.compare(predicate, Value::constant_vector(&numbers), limit)
    }

    /// The lanes below the one that an address falls in. There may be none.
    pub fn lanes_below(&self, address: Value<'ir>) -> Value<'ir> {
        self.hvx_intrinsic("pred.scalar2", &[address])
    }

    /// The lane that an address falls in, and those above it.
    pub fn lanes_from(&self, address: Value<'ir>) -> Value<'ir> {
        self.not(self.lanes_below(address))
    }

    /// The lanes up to and including the one that a pointer points at.
    pub fn lanes_through(&self, pointer: Value<'ir>) -> Value<'ir> {
        if self.hvx.has_v62 {
            // It is like `lanes_below`, but gives all lanes for an aligned address.
            self.hvx_intrinsic("pred.scalar2v2", &[self.address(self.offset(pointer, 1))])
        } else {
            self.lanes(Predicate::Ule, self.lane_of(pointer))
        }
    }

    /// All lanes, in a form that no pass folds.
    pub fn mask_or_its_opposite(&self, mask: Value<'ir>) -> Value<'ir> {
        self.hvx_intrinsic("pred.or.n", &[mask, mask])
    }

    /// A register with all ones in the mask's lanes. Unlike the mask, it can be shifted.
    pub fn mask_to_bytes(&self, mask: Value<'ir>) -> Value<'ir> {
        self.resize(mask, self.hvx.register_type(), Sign::Signed)
    }

    pub fn bytes_to_mask(&self, bytes: Value<'ir>) -> Value<'ir> {
        self.compare(Predicate::Ne, bytes, bytes.ty().int(0))
    }
}

/// Aligned accesses, each on behalf of an `original` one, whose alias tags it takes.
impl<'ir> Emitter<'_, 'ir> {
    /// The code generator drops the mask, which must not be empty. The result is frozen, since the lanes that the mask
    /// leaves out are poison, and a shift works on words.
    pub fn load_block(&mut self, block: Value<'ir>, mask: Option<Value<'ir>>, original: Access<'ir>) -> Value<'ir> {
        let register = self.hvx.register_type();
        let load = match mask {
            Some(mask) => self.masked_load(register, block, mask),
            None => self.load(register, block),
        };
        self.annotate(load, original);
        self.freeze(**load)
    }

    /// The mask must not be empty: that is reported to fault.
    pub fn store_block(
        &mut self,
        value: Value<'ir>,
        block: Value<'ir>,
        mask: Option<Value<'ir>>,
        original: Access<'ir>,
    ) {
        let store = match mask {
            Some(mask) => self.masked_store(value, block, mask),
            None => self.store(value, block),
        };
        self.annotate(store, original);
    }

    fn annotate(&mut self, access: Access<'ir>, original: Access<'ir>) {
        let editor = &mut *self.builder.editor;
        editor.set_alignment(access, self.hvx.width as u64);
        editor.copy_alias_tags(*original, *access);
        if access.as_masked().is_some() {
            editor.mark(*access, NEVER_EMPTY);
        }
    }
}
