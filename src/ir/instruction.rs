//! What every instruction has, whatever its kind.

use std::mem::offset_of;

use super::handles::{Block, Call, Function, Inst, Module, Type, Value};
use super::layout::{self, InstructionLayout, ListNode, Opcode};
use crate::domain::int::Flags;
use crate::sys::*;

impl<'ir> Inst<'ir> {
    /// # Safety
    /// `node` is in `block`'s list.
    #[inline]
    pub(super) unsafe fn at_node(block: Block<'ir>, node: *const ListNode) -> Option<Self> {
        let start = || unsafe { node.byte_sub(offset_of!(InstructionLayout, node)) };
        (node != block.sentinel()).then(|| Inst(unsafe { Value::from_raw(start().cast_mut().cast()) }))
    }

    pub(super) fn layout(self) -> *mut InstructionLayout {
        self.raw().cast()
    }

    /// As [`Value::live`].
    #[inline]
    pub(super) fn live(self) -> LLVMValueRef {
        assert!(!self.is_erased(), "the instruction is erased");
        self.raw()
    }

    #[inline]
    pub fn opcode(self) -> Opcode {
        layout::OPCODES[usize::from(self.header().kind)]
    }

    #[inline]
    pub fn is_erased(self) -> bool {
        unsafe { (*self.layout()).node.block.is_null() }
    }

    #[inline]
    pub fn block(self) -> Block<'ir> {
        Block(unsafe { Value::from_raw((*self.layout()).node.block) })
    }

    #[inline]
    pub fn function(self) -> Function<'ir> {
        self.block().function()
    }

    pub fn module(self) -> Module<'ir> {
        self.function().module()
    }

    #[inline]
    pub fn next(self) -> Option<Inst<'ir>> {
        unsafe { Self::at_node(self.block(), (*self.layout()).node.next) }
    }

    /// The first place at which the result can be used. A terminator's result has no one such place.
    pub fn point_after(self) -> Option<Inst<'ir>> {
        if self.opcode() == Opcode::PHI { self.block().first_insertion_point() } else { self.next() }
    }

    pub fn is_terminator(self) -> bool {
        self.opcode().is_terminator()
    }

    pub fn is_exception_pad(self) -> bool {
        matches!(self.opcode(), Opcode::LandingPad | Opcode::CatchPad | Opcode::CleanupPad | Opcode::CatchSwitch)
    }

    /// Whether it must stand at the top of its block, so that no ordinary instruction can go before it.
    pub fn is_pinned_to_top(self) -> bool {
        self.opcode() == Opcode::PHI || self.is_exception_pad()
    }

    /// `None` unless it is an alloca.
    pub fn allocated_type(self) -> Option<Type<'ir>> {
        (self.opcode() == Opcode::Alloca).then(|| unsafe { Type::from_raw(LLVMGetAllocatedType(self.raw())) })
    }

    pub fn is_volatile(self) -> bool {
        unsafe { ferrule_is_volatile(self.live()) }
    }

    pub fn is_atomic(self) -> bool {
        unsafe { ferrule_is_atomic(self.live()) }
    }

    pub fn has_side_effects(self) -> bool {
        unsafe { ferrule_has_side_effects(self.live()) }
    }

    pub fn is_trivially_dead(self) -> bool {
        unsafe { ferrule_is_trivially_dead(self.live()) }
    }

    /// Whether LLVM finds it equal to some value that is there already.
    pub fn can_be_simplified(self) -> bool {
        !unsafe { ferrule_simplify(self.live()) }.is_null()
    }

    pub fn may_write(self) -> bool {
        unsafe { ferrule_may_write(self.live()) }
    }

    pub fn touches_memory(self) -> bool {
        self.may_write() || unsafe { ferrule_may_read(self.raw()) }
    }

    /// Whether the next instruction is certain to run after this one.
    pub fn always_continues(self) -> bool {
        unsafe { ferrule_always_continues(self.live()) }
    }

    /// Whether it may be computed anywhere, on any operands, with no effect but its result.
    pub fn is_pure(self) -> bool {
        !self.touches_memory() && unsafe { ferrule_is_speculatable(self.raw()) }
    }

    /// Whether it may give poison for operands that are none, even without its flags.
    pub fn may_create_poison(self) -> bool {
        unsafe { ferrule_may_create_poison_without_flags(self.live()) }
    }

    /// Whether it has a flag, an attribute or metadata that makes poison where it does not hold.
    pub fn has_poison_flags(self) -> bool {
        unsafe { ferrule_has_poison_flags(self.live()) }
    }

    /// Whether the two differ at most in the values of their operands.
    pub fn is_same_operation(self, other: Inst<'ir>) -> bool {
        unsafe { ferrule_is_same_operation(self.live(), other.live()) }
    }

    pub(super) fn metadata_kind(self, name: &str) -> u32 {
        unsafe { LLVMGetMDKindIDInContext(self.ty().context(), name.as_ptr().cast(), name.len() as u32) }
    }

    /// Whether it has metadata of that name.
    pub fn has_mark(self, name: &str) -> bool {
        !unsafe { LLVMGetMetadata(self.live(), self.metadata_kind(name)) }.is_null()
    }

    #[inline]
    pub fn as_call(self) -> Option<Call<'ir>> {
        matches!(self.opcode(), Opcode::Call | Opcode::Invoke | Opcode::CallBr).then_some(Call(self))
    }

    pub fn flags(self) -> Flags {
        let (bits, has) = (FlagBits::of(self.opcode()), |bit| self.optional_flags() & bit != 0);
        Flags {
            no_unsigned_wrap: has(bits.no_unsigned_wrap),
            no_signed_wrap: has(bits.no_signed_wrap),
            strict: has(bits.strict),
        }
    }

    /// Those of the flags that can be added to it, as LLVM stores them.
    pub(super) fn addable_bits(self, flags: Flags) -> u8 {
        let (bits, bit_if) = (FlagBits::of(self.opcode()), |is_set: bool, bit| if is_set { bit } else { 0 });
        let unsigned = bit_if(flags.no_unsigned_wrap, bits.no_unsigned_wrap);
        // A GEP's other flags speak of its object, of which ranges prove nothing.
        if self.opcode() == Opcode::GetElementPtr {
            return unsigned;
        }
        unsigned | bit_if(flags.no_signed_wrap, bits.no_signed_wrap) | bit_if(flags.strict, bits.strict)
    }

    pub fn lacks_any_of(self, flags: Flags) -> bool {
        self.addable_bits(flags) & !self.optional_flags() != 0
    }
}

/// The bit that each of [`Flags`] has under one opcode, or zero.
struct FlagBits {
    no_unsigned_wrap: u8,
    no_signed_wrap: u8,
    strict: u8,
}

impl FlagBits {
    #[inline]
    fn of(opcode: Opcode) -> Self {
        use Opcode::*;
        use layout::*;
        let (no_unsigned_wrap, no_signed_wrap, strict) = match opcode {
            Add | Sub | Mul | Shl | Trunc => (NO_UNSIGNED_WRAP, NO_SIGNED_WRAP, 0),
            GetElementPtr => (GEP_NO_UNSIGNED_WRAP, GEP_NO_SIGNED_WRAP, GEP_INBOUNDS),
            UDiv | SDiv | LShr | AShr | Or | ZExt | UIToFP => (0, 0, STRICT),
            ICmp => (0, 0, SAME_SIGN),
            _ => (0, 0, 0),
        };
        Self { no_unsigned_wrap, no_signed_wrap, strict }
    }
}
