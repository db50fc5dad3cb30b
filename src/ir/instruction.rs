//! Instructions, calls and their attributes.

use std::mem::offset_of;

use super::{Attribute, Block, Function, Intrinsic, Module, Opcode, Predicate, Value, ValueKind, handle};
use crate::sys::*;

handle!(Inst: Value);
handle!(
    /// A `call`, `invoke` or `callbr`.
    Call: Inst
);

pub(super) const PREDICATES: [(Predicate, LLVMIntPredicate); 10] = [
    (Predicate::Eq, LLVMIntPredicate::LLVMIntEQ),
    (Predicate::Ne, LLVMIntPredicate::LLVMIntNE),
    (Predicate::Ugt, LLVMIntPredicate::LLVMIntUGT),
    (Predicate::Uge, LLVMIntPredicate::LLVMIntUGE),
    (Predicate::Ult, LLVMIntPredicate::LLVMIntULT),
    (Predicate::Ule, LLVMIntPredicate::LLVMIntULE),
    (Predicate::Sgt, LLVMIntPredicate::LLVMIntSGT),
    (Predicate::Sge, LLVMIntPredicate::LLVMIntSGE),
    (Predicate::Slt, LLVMIntPredicate::LLVMIntSLT),
    (Predicate::Sle, LLVMIntPredicate::LLVMIntSLE),
];

pub(super) const OPAQUE_COPY: &str = "ferrule.copy";

/// The part of a function or call that an attribute describes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum AttributeSlot {
    Function,
    Result,
    Parameter(usize),
}

impl AttributeSlot {
    pub(super) fn raw(self) -> LLVMAttributeIndex {
        match self {
            Self::Function => LLVMAttributeFunctionIndex,
            Self::Result => LLVMAttributeReturnIndex,
            Self::Parameter(position) => position as u32 + 1,
        }
    }
}

impl<'ir> Inst<'ir> {
    /// # Safety
    /// `node` is in `block`'s list.
    pub(super) unsafe fn at_node(block: Block<'ir>, node: *const FerruleListNode) -> Option<Self> {
        let start = || unsafe { node.byte_sub(offset_of!(FerruleInstructionLayout, node)) };
        (node != block.sentinel()).then(|| Inst(unsafe { Value::from_raw(start().cast_mut().cast()) }))
    }

    pub(super) fn layout(self) -> *mut FerruleInstructionLayout {
        self.raw().cast()
    }

    pub fn opcode(self) -> Opcode {
        self.operator().expect("every instruction has an opcode")
    }

    pub fn is_erased(self) -> bool {
        unsafe { (*self.layout()).node.block.is_null() }
    }

    pub fn block(self) -> Block<'ir> {
        Block(unsafe { Value::from_raw((*self.layout()).node.block) })
    }

    pub fn function(self) -> Function<'ir> {
        self.block().function()
    }

    pub fn module(self) -> Module<'ir> {
        self.function().module()
    }

    pub fn next(self) -> Option<Inst<'ir>> {
        unsafe { Self::at_node(self.block(), (*self.layout()).node.next) }
    }

    /// The first place at which the result can be used. A terminator's result has no one such place.
    pub fn point_after(self) -> Option<Inst<'ir>> {
        if self.opcode() == Opcode::PHI { self.block().first_insertion_point() } else { self.next() }
    }

    pub fn is_terminator(self) -> bool {
        self.opcode() as u32 <= Opcode::CallBr as u32
    }

    pub fn is_exception_pad(self) -> bool {
        matches!(self.opcode(), Opcode::LandingPad | Opcode::CatchPad | Opcode::CleanupPad | Opcode::CatchSwitch)
    }

    pub fn is_volatile(self) -> bool {
        unsafe { ferrule_is_volatile(self.raw()) }
    }

    pub fn is_atomic(self) -> bool {
        unsafe { ferrule_is_atomic(self.raw()) }
    }

    /// The operation of an `atomicrmw`.
    #[deprecated]
    pub fn update(self) -> LLVMAtomicRMWBinOp {
        assert_eq!(self.opcode(), Opcode::AtomicRMW);
        unsafe { LLVMGetAtomicRMWBinOp(self.raw()) }
    }

    pub fn has_side_effects(self) -> bool {
        unsafe { ferrule_has_side_effects(self.raw()) }
    }

    pub fn may_write(self) -> bool {
        unsafe { ferrule_may_write(self.raw()) }
    }

    pub fn touches_memory(self) -> bool {
        self.may_write() || unsafe { ferrule_may_read(self.raw()) }
    }

    /// Whether the next instruction is certain to run after this one.
    pub fn always_continues(self) -> bool {
        unsafe { ferrule_always_continues(self.raw()) }
    }

    /// Whether it may be computed anywhere, on any operands, with no effect but its result.
    pub fn is_pure(self) -> bool {
        !self.touches_memory() && unsafe { ferrule_is_speculatable(self.raw()) }
    }

    /// Whether it may give poison for operands that are none, even without its flags.
    pub fn may_create_poison(self) -> bool {
        unsafe { ferrule_may_create_poison_without_flags(self.raw()) }
    }

    /// Whether the two differ at most in the values of their operands.
    pub fn is_same_operation(self, other: Inst<'ir>) -> bool {
        unsafe { ferrule_is_same_operation(self.raw(), other.raw()) }
    }

    /// Which operand is the address, for a load or store, plain or masked.
    #[deprecated]
    pub fn address_index(self) -> Option<usize> {
        match (self.opcode(), self.intrinsic()) {
            (Opcode::Load, _) | (_, Intrinsic::MaskedLoad) => Some(0),
            (Opcode::Store, _) | (_, Intrinsic::MaskedStore) => Some(1),
            _ => None,
        }
    }

    #[deprecated]
    pub fn alignment(self) -> u64 {
        assert!(self.address_index().is_some());
        unsafe { ferrule_access_alignment(self.raw()) }
    }

    pub(super) fn metadata_kind(self, name: &str) -> u32 {
        unsafe { LLVMGetMDKindIDInContext(self.ty().context(), name.as_ptr().cast(), name.len() as u32) }
    }

    pub fn has_mark(self, name: &str) -> bool {
        !unsafe { LLVMGetMetadata(self.raw(), self.metadata_kind(name)) }.is_null()
    }

    #[deprecated]
    pub fn old_predicate(self) -> Predicate {
        assert_eq!(self.opcode(), Opcode::ICmp);
        let raw = usize::from(self.subclass_data() & 0x3f);
        PREDICATES[raw - LLVMIntPredicate::LLVMIntEQ as usize].0
    }

    /// The block from which a phi takes its operand.
    #[deprecated]
    pub fn incoming_block(self, index: usize) -> Block<'ir> {
        assert!(self.opcode() == Opcode::PHI && index < self.operand_count());
        Block(unsafe { Value::from_raw(LLVMGetIncomingBlock(self.raw(), index as u32).cast()) })
    }

    /// The block in which an operand must be available.
    #[deprecated]
    pub fn block_of_use(self, index: usize) -> Block<'ir> {
        if self.opcode() == Opcode::PHI { self.incoming_block(index) } else { self.block() }
    }

    /// The path of an `extractvalue` or `insertvalue` into its aggregate.
    #[deprecated]
    pub fn aggregate_path(self) -> &'ir [u32] {
        assert!(matches!(self.opcode(), Opcode::ExtractValue | Opcode::InsertValue));
        unsafe { std::slice::from_raw_parts(LLVMGetIndices(self.raw()), LLVMGetNumIndices(self.raw()) as usize) }
    }

    pub fn as_call(self) -> Option<Call<'ir>> {
        matches!(self.opcode(), Opcode::Call | Opcode::Invoke | Opcode::CallBr).then_some(Call(self))
    }

    #[inline(always)]
    pub fn intrinsic(self) -> Intrinsic {
        let callee = self.as_call().and_then(|call| call.called_value().as_function());
        callee.map_or(Intrinsic::None, |callee| unsafe { ferrule_intrinsic(callee.raw()) })
    }
}

impl<'ir> Call<'ir> {
    #[deprecated]
    pub fn callee_index(self) -> usize {
        self.operand_count() - 1
    }

    fn called_value(self) -> Value<'ir> {
        self.operand(self.callee_index())
    }

    /// The function called, if it is called by name, with its own type and calling convention.
    pub fn callee(self) -> Option<Function<'ir>> {
        self.called_value().as_function().filter(|callee| unsafe {
            LLVMGetCalledFunctionType(self.raw()) == callee.signature().raw()
                && LLVMGetInstructionCallConv(self.raw()) == LLVMGetFunctionCallConv(callee.raw())
        })
    }

    /// The text of the inline assembly that it runs, if it runs any.
    pub fn assembly(self) -> Option<String> {
        let called = self.called_value();
        (called.kind() == ValueKind::InlineAsm).then(|| unsafe { ferrule_assembly_text(called.raw()).read() })
    }

    /// The operand of a call that [`super::Builder::opaque_copy`] made.
    pub fn opaquely_copied(self) -> Option<Value<'ir>> {
        let is_marked = self.called_value().kind() == ValueKind::InlineAsm && self.has_mark(OPAQUE_COPY);
        (is_marked && self.argument_count() == 1).then(|| self.operand(0))
    }

    /// What follows `llvm.hexagon.` in the name of one of Hexagon's intrinsics.
    pub fn hexagon_intrinsic(self) -> Option<String> {
        Some(self.callee()?.name().strip_prefix("llvm.hexagon.")?.to_owned())
    }

    pub fn argument_count(self) -> usize {
        unsafe { LLVMGetNumArgOperands(self.raw()) as usize }
    }

    /// Whether this is one of LLVM's own intrinsics whose lanes are independent.
    pub fn is_lanewise_intrinsic(self) -> bool {
        unsafe { ferrule_is_lanewise_intrinsic(self.raw()) }
    }

    pub fn is_must_tail(self) -> bool {
        unsafe { ferrule_is_must_tail(self.raw()) }
    }

    /// Whether the call itself, or the function that it calls, has the attribute.
    pub fn has_attribute(self, slot: AttributeSlot, attribute: Attribute) -> bool {
        let own = unsafe { LLVMGetCallSiteEnumAttribute(self.raw(), slot.raw(), ferrule_attribute_kind(attribute)) };
        !own.is_null() || self.callee().is_some_and(|callee| callee.has_attribute(slot, attribute))
    }
}
