//! Values, their operands and their uses, read straight from LLVM's objects.

use std::marker::PhantomData;
use std::ptr::NonNull;

use smallvec::SmallVec;

use super::{Argument, Block, Function, Inst, Opcode, Type, ValueKind};
use crate::sys::*;

const OPERAND_COUNT: u32 = (1 << 27) - 1;
const IS_USED_BY_METADATA: u32 = 1 << 27;
const HAS_HUNG_OFF_OPERANDS: u32 = 1 << 30;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Value<'ir>(NonNull<LLVMValue>, PhantomData<&'ir ()>);

/// A phi's operands move when it grows, so a use is named by its position and not by its address.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Use<'ir> {
    pub user: Value<'ir>,
    #[deprecated]
    pub index: usize,
}

impl<'ir> Value<'ir> {
    /// # Safety
    /// `raw` is null, or a value that lives for `'ir`.
    pub(super) unsafe fn from_nullable(raw: LLVMValueRef) -> Option<Self> {
        NonNull::new(raw).map(|pointer| Self(pointer, PhantomData))
    }

    /// # Safety
    /// As for [`Self::from_nullable`].
    pub(super) unsafe fn from_raw(raw: LLVMValueRef) -> Self {
        unsafe { Self::from_nullable(raw) }.expect("read through an erased instruction")
    }

    pub(super) fn raw(self) -> LLVMValueRef {
        self.0.as_ptr()
    }

    fn header(self) -> FerruleValueLayout {
        unsafe { self.raw().cast::<FerruleValueLayout>().read() }
    }

    pub(super) fn subclass_data(self) -> u16 {
        self.header().subclass_data
    }

    /// The bits that hold `nuw`, `inbounds` and the like; their meaning depends on the opcode.
    pub(super) fn optional_flags(self) -> u8 {
        self.header().handle_and_flags >> 1
    }

    pub fn kind(self) -> ValueKind {
        let kind = self.header().kind.min(ValueKind::Instruction as u8);
        // The enumeration counts from zero, and ends with `Instruction`.
        unsafe { std::mem::transmute(u32::from(kind)) }
    }

    pub fn ty(self) -> Type<'ir> {
        unsafe { Type::from_raw(self.header().type_) }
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
        let has_one = matches!(self.kind(), ValueKind::Instruction | ValueKind::Function | ValueKind::GlobalVariable);
        let (line, mut length) =
            (has_one.then(|| unsafe { LLVMGetDebugLocLine(self.raw()) }).filter(|&line| line > 0)?, 0);
        let file = unsafe {
            let data = LLVMGetDebugLocFilename(self.raw(), &mut length);
            FerruleText { data, length: length as usize }.read()
        };
        Some(format!("{}:{line}", file.rsplit('/').next()?))
    }

    pub fn is_constant(self) -> bool {
        self.header().kind < ValueKind::Argument as u8
    }

    pub fn as_inst(self) -> Option<Inst<'ir>> {
        (self.kind() == ValueKind::Instruction).then_some(Inst(self))
    }

    pub fn as_block(self) -> Option<Block<'ir>> {
        (self.kind() == ValueKind::BasicBlock).then_some(Block(self))
    }

    /// The one value in all the lanes of a vector, if that is evident.
    pub fn splat_value(self) -> Option<Value<'ir>> {
        self.ty().lanes()?;
        unsafe { Value::from_nullable(ferrule_splat_value(self.raw())) }
    }

    pub fn as_argument(self) -> Option<Argument<'ir>> {
        (self.kind() == ValueKind::Argument).then_some(Argument(self))
    }

    pub fn as_function(self) -> Option<Function<'ir>> {
        (self.kind() == ValueKind::Function).then_some(Function(self))
    }

    /// The opcode of an instruction or of a constant expression.
    pub fn operator(self) -> Option<Opcode> {
        let number = match self.kind() {
            ValueKind::Instruction => u32::from(self.header().kind) - ValueKind::Instruction as u32,
            ValueKind::ConstantExpr => u32::from(self.subclass_data()),
            _ => return None,
        };
        assert!((Opcode::Ret as u32..=Opcode::Freeze as u32).contains(&number));
        Some(unsafe { std::mem::transmute::<u32, Opcode>(number) })
    }

    /// Whether it is a `swifterror` slot or argument, which may only be loaded, stored and passed on.
    pub fn is_swift_error(self) -> bool {
        unsafe { ferrule_is_swift_error(self.raw()) }
    }

    #[deprecated]
    pub fn is_inbounds_gep(self) -> bool {
        self.operator() == Some(Opcode::GetElementPtr) && self.optional_flags() & 1 != 0
    }

    pub fn operand_count(self) -> usize {
        if self.is_constant() || self.kind() == ValueKind::Instruction {
            (self.header().operand_bits & OPERAND_COUNT) as usize
        } else {
            0
        }
    }

    /// Operands lie just before their user, or else a pointer to them does.
    pub(super) fn operand_list(self) -> *const FerruleUseLayout {
        if self.header().operand_bits & HAS_HUNG_OFF_OPERANDS != 0 {
            unsafe { *self.raw().cast::<*const FerruleUseLayout>().sub(1) }
        } else {
            self.raw().cast::<FerruleUseLayout>().wrapping_sub(self.operand_count())
        }
    }

    #[deprecated]
    pub fn operand(self, index: usize) -> Value<'ir> {
        assert!(index < self.operand_count(), "no such operand");
        unsafe { Value::from_raw((*self.operand_list().add(index)).value) }
    }

    pub fn operands(self) -> impl Iterator<Item = Value<'ir>> + use<'ir> {
        (0..self.operand_count()).map(move |index| self.operand(index))
    }

    /// Must be consumed before the next edit. Plain constants, such as numbers, have no use list.
    fn raw_uses(self) -> impl Iterator<Item = *const FerruleUseLayout> {
        let present = |node: *const FerruleUseLayout| (!node.is_null()).then_some(node);
        std::iter::successors(present(self.header().first_use), move |&node| present(unsafe { (*node).next }))
    }

    /// The uses as they are now. Later edits do not show in the result.
    pub fn uses(self) -> SmallVec<[Use<'ir>; 4]> {
        self.raw_uses()
            .map(|node| unsafe {
                let user = Value::from_raw((*node).user);
                Use { user, index: node.offset_from(user.operand_list()) as usize }
            })
            .collect()
    }

    pub fn has_more_uses_than(self, count: usize) -> bool {
        self.raw_uses().nth(count).is_some()
    }

    pub fn is_used(self) -> bool {
        self.has_more_uses_than(0)
    }

    pub(super) fn is_used_by_metadata(self) -> bool {
        self.header().operand_bits & IS_USED_BY_METADATA != 0
    }
}
