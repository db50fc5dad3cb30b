//! Values, their operands and their uses, read straight from LLVM's objects.

use smallvec::SmallVec;

use super::handles::{Argument, Block, Function, Global, Inst, Type, Use, Value};
use super::layout::{self, Opcode, UseLayout, ValueKind, ValueLayout};
use crate::sys::*;

impl<'ir> Value<'ir> {
    #[inline]
    pub(super) fn header(self) -> ValueLayout {
        unsafe { self.raw().cast::<ValueLayout>().read() }
    }

    /// The bits that hold `nuw`, `inbounds` and the like; their meaning depends on the opcode.
    pub(super) fn optional_flags(self) -> u8 {
        self.header().handle_and_flags >> 1
    }

    #[inline]
    pub fn kind(self) -> ValueKind {
        layout::KINDS[usize::from(self.header().kind)]
    }

    #[inline]
    pub fn ty(self) -> Type<'ir> {
        unsafe { Type::from_raw(self.header().ty) }
    }

    pub fn name(self) -> String {
        let mut length = 0;
        unsafe {
            let data = LLVMGetValueName2(self.raw(), &mut length);
            FerruleText { data, length }.read()
        }
    }

    /// `file:line` of an instruction, function or variable that has debug information.
    pub fn source_line(self) -> Option<String> {
        if !matches!(self.kind(), ValueKind::Instruction | ValueKind::Function | ValueKind::GlobalVariable) {
            return None;
        }
        let line = unsafe { LLVMGetDebugLocLine(self.raw()) };
        if line == 0 {
            return None;
        }
        let mut length = 0;
        let path = unsafe {
            let data = LLVMGetDebugLocFilename(self.raw(), &mut length);
            FerruleText { data, length: length as usize }.read()
        };
        Some(format!("{}:{line}", path.rsplit('/').next()?))
    }

    #[inline]
    pub fn is_constant(self) -> bool {
        self.header().kind < layout::FIRST_NON_CONSTANT
    }

    #[inline]
    pub fn as_inst(self) -> Option<Inst<'ir>> {
        (self.header().kind >= layout::INSTRUCTION).then_some(Inst(self))
    }

    #[inline]
    pub(super) fn inst_with(self, opcode: Opcode) -> Option<Inst<'ir>> {
        (layout::OPCODES[usize::from(self.header().kind)] == opcode).then_some(Inst(self))
    }

    pub fn as_block(self) -> Option<Block<'ir>> {
        (self.kind() == ValueKind::BasicBlock).then_some(Block(self))
    }

    pub fn as_argument(self) -> Option<Argument<'ir>> {
        (self.kind() == ValueKind::Argument).then_some(Argument(self))
    }

    pub fn as_function(self) -> Option<Function<'ir>> {
        (self.kind() == ValueKind::Function).then_some(Function(self))
    }

    pub fn as_global(self) -> Option<Global<'ir>> {
        (self.kind() == ValueKind::GlobalVariable).then_some(Global(self))
    }

    /// The opcode of an instruction or of a constant expression.
    #[inline]
    pub fn operator(self) -> Option<Opcode> {
        let header = self.header();
        let kind = match header.kind {
            layout::INSTRUCTION.. => header.kind,
            layout::CONSTANT_EXPRESSION => layout::INSTRUCTION.wrapping_add(header.subclass_data as u8),
            _ => return None,
        };
        Some(layout::OPCODES[usize::from(kind)])
    }

    /// For a call of LLVM that looks at an instruction's operands or its block. An erased one has neither.
    #[inline]
    pub(super) fn live(self) -> LLVMValueRef {
        self.as_inst().map_or(self.raw(), Inst::live)
    }

    /// For a call of LLVM that relates the value to others of `function`.
    #[inline]
    pub(super) fn live_in(self, function: Function<'ir>) -> LLVMValueRef {
        assert!(self.owner().is_none_or(|owner| owner == function), "the value belongs to another function");
        self.raw()
    }

    /// The function of an instruction, an argument or a block.
    #[inline]
    pub(super) fn owner(self) -> Option<Function<'ir>> {
        match self.kind() {
            ValueKind::Instruction => Some(Inst(self).function()),
            ValueKind::Argument => Some(Argument(self).function()),
            ValueKind::BasicBlock => Some(Block(self).function()),
            _ => None,
        }
    }

    /// The one value in all the lanes of a vector, if that is evident.
    pub fn splat_value(self) -> Option<Value<'ir>> {
        self.ty().lanes()?;
        unsafe { Value::from_nullable(ferrule_splat_value(self.live())) }
    }

    /// Whether it is a `swifterror` slot or argument, which may only be loaded, stored and passed on.
    pub fn is_swift_error(self) -> bool {
        unsafe { ferrule_is_swift_error(self.raw()) }
    }

    #[inline]
    pub fn operand_count(self) -> usize {
        if self.is_constant() || self.as_inst().is_some() {
            (self.header().operand_bits & layout::OPERAND_COUNT) as usize
        } else {
            0
        }
    }

    /// Operands lie just before their user, or else a pointer to them does.
    #[inline]
    pub(super) fn operand_list(self) -> *const UseLayout {
        if self.header().operand_bits & layout::HAS_HUNG_OFF_OPERANDS != 0 {
            unsafe { *self.raw().cast::<*const UseLayout>().sub(1) }
        } else {
            self.raw().cast::<UseLayout>().wrapping_sub(self.operand_count())
        }
    }

    #[inline]
    pub(super) fn operand_at(self, position: usize) -> Value<'ir> {
        assert!(position < self.operand_count(), "no such operand");
        unsafe { Value::from_raw((*self.operand_list().add(position)).value) }
    }

    #[inline]
    pub(super) fn use_at(self, position: usize) -> Use<'ir> {
        Use { user: self, index: position }
    }

    /// In an order that differs between versions of LLVM. A view says which is which.
    #[inline]
    pub fn operands(self) -> impl Iterator<Item = Value<'ir>> + use<'ir> {
        (0..self.operand_count()).map(move |position| self.operand_at(position))
    }

    /// The places of [`Self::operands`].
    #[inline]
    pub fn operand_uses(self) -> impl ExactSizeIterator<Item = Use<'ir>> + Clone + use<'ir> {
        (0..self.operand_count()).map(move |position| self.use_at(position))
    }

    /// Must be consumed before the next edit.
    fn raw_uses(self) -> impl Iterator<Item = *const UseLayout> {
        use ValueKind::*;
        let is_hidden = layout::PLAIN_CONSTANTS_HAVE_USES
            && matches!(self.kind(), UndefValue | PoisonValue | ConstantInt | OtherPlainConstant);
        let present = |node: *const UseLayout| (!node.is_null()).then_some(node);
        let first = if is_hidden { None } else { present(self.header().first_use) };
        std::iter::successors(first, move |&node| present(unsafe { (*node).next }))
    }

    /// The uses as they are now; later edits do not show in the result. Plain constants, such as numbers, have none.
    pub fn uses(self) -> SmallVec<[Use<'ir>; 4]> {
        let place = |node: *const UseLayout| unsafe {
            let user = Value::from_raw((*node).user);
            user.use_at(node.offset_from(user.operand_list()) as usize)
        };
        self.raw_uses().map(place).collect()
    }

    /// The user of each of [`Self::uses`].
    pub fn users(self) -> impl Iterator<Item = Value<'ir>> + use<'ir> {
        self.uses().into_iter().map(|site| site.user)
    }

    pub fn has_more_uses_than(self, count: usize) -> bool {
        self.raw_uses().nth(count).is_some()
    }

    /// `None` unless it has just one use.
    #[inline]
    pub fn only_user(self) -> Option<Value<'ir>> {
        let mut uses = self.raw_uses();
        let first = uses.next()?;
        uses.next().is_none().then(|| unsafe { Value::from_raw((*first).user) })
    }

    pub fn is_used(self) -> bool {
        self.has_more_uses_than(0)
    }

    pub fn is_used_by_metadata(self) -> bool {
        self.header().operand_bits & layout::IS_USED_BY_METADATA != 0
    }
}

impl<'ir> Use<'ir> {
    #[inline]
    pub fn value(self) -> Value<'ir> {
        self.user.operand_at(self.index)
    }

    /// The user, which must be no constant.
    #[inline]
    pub fn inst(self) -> Inst<'ir> {
        self.user.as_inst().expect("the user is a constant")
    }

    /// Its place among [`Value::operand_uses`], for a table beside those. The number itself means nothing.
    #[inline]
    pub fn position(self) -> usize {
        self.index
    }
}
