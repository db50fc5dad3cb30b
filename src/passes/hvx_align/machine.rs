//! HVX's registers and the operations on them. A register is a vector of bytes.

use std::ops::{Deref, Range};

use crate::domain::span::Segment;
use crate::ir::{Arch, Builder, Editor, Function, Inst, Opcode, Predicate, Target, Type, Value};

/// Marks an aligned masked access whose mask is never empty, and which therefore needs no more work.
pub const NEVER_EMPTY: &str = "ferrule.nonempty";

/// The largest shift that an instruction holds as an immediate.
const LARGEST_IMMEDIATE: i64 = 7;

#[derive(Clone, Copy)]
pub struct Hvx<'ir> {
    /// The bytes in a register.
    pub width: i64,
    target: Target<'ir>,
    word: Type<'ir>,
    has_v62: bool,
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
        Some(Self {
            width: width.into(),
            target,
            word: function.int_type(32),
            has_v62: versions.any(|version| version >= 62),
        })
    }

    /// The size of a vector that the code generator keeps in HVX registers. It widens short ones to a register.
    pub fn size_of(self, vector: Type<'ir>) -> Option<i64> {
        let (size, element) = (vector.bits()? as i64 / 8, vector.scalar().bits()? as i64);
        let is_held =
            matches!(element, 8 | 16 | 32) && self.target.is_legal(vector.vector((self.width * 8 / element) as u32));
        (vector.is_vector() && size > self.width / 4 && is_held).then_some(size)
    }

    pub fn register(self) -> Type<'ir> {
        self.bytes(self.width)
    }

    fn bytes(self, count: i64) -> Type<'ir> {
        self.word.with_int_width(8).vector(count as u32)
    }

    pub fn word(self, value: i64) -> Value<'ir> {
        self.word.int(value)
    }

    pub fn constant_mask(self, lanes: &Range<i64>) -> Value<'ir> {
        let flag = self.word.with_int_width(1);
        Value::constant_vector(&(0..self.width).map(|lane| flag.int(lanes.contains(&lane).into())).collect::<Vec<_>>())
    }

    pub fn before<'a>(self, inst: Inst<'ir>, editor: &'a mut Editor<'ir>) -> Emitter<'a, 'ir> {
        Emitter { hvx: self, builder: editor.build_before(inst) }
    }
}

pub struct Emitter<'a, 'ir> {
    pub hvx: Hvx<'ir>,
    pub builder: Builder<'a, 'ir>,
}

impl<'a, 'ir> Deref for Emitter<'a, 'ir> {
    type Target = Builder<'a, 'ir>;

    fn deref(&self) -> &Self::Target {
        &self.builder
    }
}

impl<'ir> Emitter<'_, 'ir> {
    fn hvx_call(&self, name: &str, arguments: &[Value<'ir>]) -> Value<'ir> {
        *self.old_intrinsic(
            &format!("llvm.hexagon.V6.{name}{}", if self.hvx.width == 128 { ".128B" } else { "" }),
            &[],
            arguments,
        )
    }

    pub fn offset(&self, pointer: Value<'ir>, bytes: i64) -> Value<'ir> {
        self.add_bytes(pointer, self.hvx.word(bytes))
    }

    pub fn address(&self, pointer: Value<'ir>) -> Value<'ir> {
        self.address_of(pointer, self.hvx.word)
    }

    pub fn negate(&self, word: Value<'ir>) -> Value<'ir> {
        self.binary(Opcode::Sub, self.hvx.word(0), word)
    }

    /// Which byte of its block a pointer points at.
    pub fn lane_of(&self, pointer: Value<'ir>) -> Value<'ir> {
        self.binary(Opcode::And, self.address(pointer), self.hvx.word(self.hvx.width - 1))
    }

    /// An `inttoptr` would lose what alias analysis knows of the pointer. `llvm.ptrmask` would mislead it: LLVM 22 takes
    /// the result to have the operand's offset, and then moves loads across the stores that feed them.
    pub fn block_of(&self, pointer: Value<'ir>) -> Value<'ir> {
        self.add_bytes(pointer, self.negate(self.lane_of(pointer)))
    }

    /// `smin`, `umax` and the like.
    pub fn arithmetic(&self, name: &str, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        *self.old_intrinsic(&format!("llvm.{name}"), &[left.ty()], &[left, right])
    }

    /// `high` moved up by `amount` bytes, modulo the width, with the top of `low` moved in below it.
    pub fn shift_up(&self, high: Value<'ir>, low: Value<'ir>, amount: Value<'ir>) -> Value<'ir> {
        let (name, amount) = match amount.as_unsigned().map(|amount| amount as i64 % self.hvx.width) {
            Some(0) => return high,
            Some(up) if up <= LARGEST_IMMEDIATE => ("vlalignbi", self.hvx.word(up)),
            Some(up) if self.hvx.width - up <= LARGEST_IMMEDIATE => ("valignbi", self.hvx.word(self.hvx.width - up)),
            _ => ("vlalignb", amount),
        };
        let [high, low] = [high, low].map(|half| self.bitcast(half, self.hvx.word.vector(self.hvx.width as u32 / 4)));
        self.bitcast(self.hvx_call(name, &[high, low, amount]), self.hvx.register())
    }

    /// A register with each segment, of a register, in its position. Other bytes are unspecified.
    pub fn assemble(&self, segments: &[Segment<Value<'ir>>]) -> Value<'ir> {
        let rotation = |segment: &Segment<Value<'ir>>| segment.rotation(self.hvx.width);
        if let [low, high] = segments
            && high.start == 0
            && rotation(low) == high.position
        {
            return self.shift_up(high.value, low.value, self.hvx.word(high.position));
        }
        let placed = |segment: &Segment<Value<'ir>>| {
            self.shift_up(segment.value, segment.value, self.hvx.word(rotation(segment)))
        };
        let Some((first, rest)) = segments.split_first() else { return self.hvx.register().poison() };
        rest.iter()
            .fold(placed(first), |sum, part| self.select(self.hvx.constant_mask(&part.positions()), placed(part), sum))
    }

    /// Cuts a vector into registers, the last one padded with zeros. They are frozen, since a shift works on words,
    /// and one poison lane must not spoil its neighbours.
    pub fn split(&self, vector: Value<'ir>) -> Vec<Value<'ir>> {
        let (size, width) = (vector.ty().bits().expect("it is a vector") as i64 / 8, self.hvx.width);
        let bytes = self.bitcast(self.freeze(vector), self.hvx.bytes(size));
        if size == width {
            return vec![bytes];
        }
        let register = |start: i64| {
            self.shuffle(bytes, bytes.ty().int(0), (start..start + width).map(|lane| lane.min(size) as u32))
        };
        (0..size).step_by(width as usize).map(register).collect()
    }

    /// The reverse of [`Self::split`].
    pub fn join(&self, mut parts: Vec<Value<'ir>>, vector: Type<'ir>) -> Value<'ir> {
        let size = vector.bits().expect("it is a vector") as u32 / 8;
        while parts.len() > 1 || parts[0].ty().lanes() != Some(size) {
            let lanes = if parts.len() <= 2 { size } else { 2 * parts[0].ty().lanes().expect("it is a vector") };
            let pair =
                |pair: &[Value<'ir>]| self.shuffle(pair[0], *pair.get(1).unwrap_or(&pair[0].ty().poison()), 0..lanes);
            parts = parts.chunks(2).map(pair).collect();
        }
        self.bitcast(parts[0], vector)
    }

    /// The lanes that compare so with a lane number.
    pub fn lanes(&self, predicate: Predicate, lane: Value<'ir>) -> Value<'ir> {
        let byte = self.hvx.register().element();
        let numbers = Value::constant_vector(&(0..self.hvx.width).map(|number| byte.int(number)).collect::<Vec<_>>());
        self.compare(predicate, numbers, self.splat(self.old_resize(lane, byte, false), self.hvx.width as u32))
    }

    /// The lanes below the one that an address falls in.
    pub fn lanes_below(&self, address: Value<'ir>) -> Value<'ir> {
        self.hvx_call("pred.scalar2", &[address])
    }

    /// The lanes up to and including the one that a pointer points at.
    pub fn lanes_through(&self, pointer: Value<'ir>) -> Value<'ir> {
        if self.hvx.has_v62 {
            self.hvx_call("pred.scalar2v2", &[self.address(self.offset(pointer, 1))])
        } else {
            self.lanes(Predicate::Ule, self.lane_of(pointer))
        }
    }

    /// All lanes, in a form that no pass folds.
    pub fn mask_or_its_opposite(&self, mask: Value<'ir>) -> Value<'ir> {
        self.hvx_call("pred.or.n", &[mask, mask])
    }

    pub fn not(&self, value: Value<'ir>) -> Value<'ir> {
        self.binary(Opcode::Xor, value, value.ty().int(-1))
    }

    /// Loads an aligned block on behalf of `source`. The code generator drops the mask, which must not be empty.
    pub fn load_block(&mut self, block: Value<'ir>, mask: Option<Value<'ir>>, source: Inst<'ir>) -> Value<'ir> {
        let register = self.hvx.register();
        let load = match mask {
            Some(mask) => {
                self.old_intrinsic("llvm.masked.load", &[register, block.ty()], &[block, mask, register.poison()])
            }
            None => self.old_load(register, block),
        };
        self.describe(load, source);
        self.freeze(*load)
    }

    /// Stores an aligned block on behalf of `source`. The mask must not be empty: that is reported to fault.
    pub fn store_block(&mut self, value: Value<'ir>, block: Value<'ir>, mask: Option<Value<'ir>>, source: Inst<'ir>) {
        let store = match mask {
            Some(mask) => self.old_intrinsic("llvm.masked.store", &[value.ty(), block.ty()], &[value, block, mask]),
            None => self.old_store(value, block),
        };
        self.describe(store, source);
    }

    fn describe(&mut self, access: Inst<'ir>, source: Inst<'ir>) {
        let editor = &mut *self.builder.editor;
        editor.old_set_alignment(access, self.hvx.width as u64);
        editor.copy_alias_tags(source, access);
        if access.opcode() == Opcode::Call {
            editor.mark(access, NEVER_EMPTY);
        }
    }
}
