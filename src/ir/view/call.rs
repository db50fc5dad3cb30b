//! Calls, and their attributes.

use crate::ir::handles::{AttributeSlot, Call, Function, Inst, Use, Value};
use crate::ir::layout::ValueKind;
use crate::sys::{FerruleAttribute as Attribute, FerruleIntrinsic as Intrinsic, *};

/// The mark on the calls that `Builder::opaque_copy` makes.
pub const OPAQUE_COPY: &str = "ferrule.copy";

impl Inst<'_> {
    #[inline(always)]
    pub fn intrinsic(self) -> Intrinsic {
        let callee = self.as_call().and_then(|call| call.called_value().as_function());
        callee.map_or(Intrinsic::None, |callee| unsafe { ferrule_intrinsic(callee.raw()) })
    }
}

impl<'ir> Call<'ir> {
    #[inline]
    pub fn callee_use(self) -> Use<'ir> {
        self.use_at(self.operand_count() - 1)
    }

    #[inline]
    fn called_value(self) -> Value<'ir> {
        self.callee_use().value()
    }

    /// The function called, if it is called by name, with its own type and calling convention.
    pub fn callee(self) -> Option<Function<'ir>> {
        self.called_value().as_function().filter(|&callee| self.has_form_of(callee))
    }

    #[inline]
    fn has_form_of(self, function: Function<'ir>) -> bool {
        unsafe {
            LLVMGetCalledFunctionType(self.raw()) == function.signature().raw()
                && LLVMGetInstructionCallConv(self.raw()) == LLVMGetFunctionCallConv(function.raw())
        }
    }

    /// Whether it calls through a pointer: neither a function by name, nor assembly.
    #[inline]
    pub fn is_indirect(self) -> bool {
        !matches!(self.called_value().kind(), ValueKind::Function | ValueKind::InlineAsm)
    }

    /// Whether it has the function's type and calling convention, and passes each argument where that expects it.
    pub fn fits(self, function: Function<'ir>) -> bool {
        let call = self.live();
        let agrees = |slot: AttributeSlot, way| {
            let own = unsafe { LLVMGetCallSiteEnumAttribute(call, slot.raw(), ferrule_attribute_kind(way)) };
            // LLVM has one object for equal attributes.
            own == function.attribute(slot, way).unwrap_or(std::ptr::null_mut())
        };
        let mut slots = (0..self.argument_count()).map(AttributeSlot::Parameter);
        let is_copied_alike =
            |slot| !function.has_attribute(slot, Attribute::ByVal) || agrees(slot, Attribute::Alignment);
        self.has_form_of(function)
            && slots
                .all(|slot| agrees(slot, Attribute::ByVal) && agrees(slot, Attribute::InReg) && is_copied_alike(slot))
    }

    pub fn argument_count(self) -> usize {
        unsafe { LLVMGetNumArgOperands(self.raw()) as usize }
    }

    /// The argument for the parameter at that position.
    pub fn argument(self, position: usize) -> Use<'ir> {
        assert!(position < self.argument_count(), "no such argument");
        self.use_at(position)
    }

    pub fn arguments(self) -> impl ExactSizeIterator<Item = Use<'ir>> + use<'ir> {
        (0..self.argument_count()).map(move |position| self.use_at(position))
    }

    /// The arguments that are pointers, or vectors of them.
    pub fn pointer_arguments(self) -> impl Iterator<Item = Use<'ir>> + use<'ir> {
        self.arguments().filter(|argument| argument.value().ty().address_space().is_some())
    }

    pub fn bundle_count(self) -> u32 {
        unsafe { ferrule_bundle_count(self.raw()) }
    }

    /// The text of the inline assembly that it runs, if it runs any.
    pub fn assembly(self) -> Option<String> {
        let called = self.called_value();
        (called.kind() == ValueKind::InlineAsm).then(|| unsafe { ferrule_assembly_text(called.raw()).read() })
    }

    /// The constraints of the inline assembly that it runs, if it runs any.
    pub fn assembly_constraints(self) -> Option<String> {
        let called = self.called_value();
        (called.kind() == ValueKind::InlineAsm).then(|| unsafe { ferrule_assembly_constraints(called.raw()).read() })
    }

    /// The operand of a call that `Builder::opaque_copy` made.
    pub fn opaquely_copied(self) -> Option<Value<'ir>> {
        let is_marked = self.called_value().kind() == ValueKind::InlineAsm && self.has_mark(OPAQUE_COPY);
        (is_marked && self.argument_count() == 1).then(|| self.operand_at(0))
    }

    /// What follows `llvm.hexagon.` in the name of one of Hexagon's intrinsics.
    pub fn hexagon_intrinsic(self) -> Option<String> {
        Some(self.callee()?.name().strip_prefix("llvm.hexagon.")?.to_owned())
    }

    /// Whether this is one of LLVM's own intrinsics whose lanes are independent.
    pub fn is_lanewise_intrinsic(self) -> bool {
        unsafe { ferrule_is_lanewise_intrinsic(self.live()) }
    }

    pub fn is_must_tail(self) -> bool {
        unsafe { ferrule_is_must_tail(self.raw()) }
    }

    pub fn has_string_attribute(self, key: &str) -> bool {
        let (slot, key) = (AttributeSlot::Function.raw(), FerruleText::new(key));
        !unsafe { LLVMGetCallSiteStringAttribute(self.live(), slot, key.data, key.length as u32) }.is_null()
    }

    /// Whether the call itself, or the function that it calls, has the attribute.
    pub fn has_attribute(self, slot: AttributeSlot, attribute: Attribute) -> bool {
        let own = unsafe { LLVMGetCallSiteEnumAttribute(self.live(), slot.raw(), ferrule_attribute_kind(attribute)) };
        !own.is_null() || self.callee().is_some_and(|callee| callee.has_attribute(slot, attribute))
    }
}

impl Use<'_> {
    /// What a call itself states of the alignment of this argument.
    pub fn stated_alignment(self) -> u64 {
        self.attribute_slot();
        unsafe { ferrule_argument_alignment(self.user.live(), self.position() as u32) }
    }

    /// Where the attributes of this argument of a call are.
    pub fn attribute_slot(self) -> AttributeSlot {
        let is_argument = self.inst().as_call().is_some_and(|call| self.position() < call.argument_count());
        assert!(is_argument, "not an argument of a call");
        AttributeSlot::Parameter(self.position())
    }
}
