//! Modules, functions and arguments.

use super::handles::{Argument, AttributeSlot, Block, Function, Inst, Module, Type, Use, Value};
use super::layout::ArgumentLayout;
use crate::sys::{FerruleArch as Arch, FerruleAttribute as Attribute, *};

impl<'ir> Module<'ir> {
    pub fn functions(self) -> impl Iterator<Item = Function<'ir>> + use<'ir> {
        let wrap = |raw| unsafe { Value::from_nullable(raw) }.map(Function);
        let next = move |function: &Function<'ir>| wrap(unsafe { LLVMGetNextFunction(function.raw()) });
        std::iter::successors(wrap(unsafe { LLVMGetFirstFunction(self.raw()) }), next)
    }

    pub fn arch(self) -> Arch {
        unsafe { ferrule_arch(self.raw()) }
    }

    pub fn triple(self) -> String {
        unsafe { std::ffi::CStr::from_ptr(LLVMGetTarget(self.raw())) }.to_string_lossy().into_owned()
    }

    pub fn has_flag(self, key: &str) -> bool {
        !unsafe { LLVMGetModuleFlag(self.raw(), key.as_ptr().cast(), key.len()) }.is_null()
    }

    /// Whether a front end made it in this process. One that was read from a file is named after that file.
    pub fn is_straight_from_source(self) -> bool {
        let [name, source] = [LLVMGetModuleIdentifier, LLVMGetSourceFileName].map(|get| {
            let mut length = 0;
            unsafe { FerruleText { data: get(self.raw(), &mut length), length }.read() }
        });
        name == source
    }

    /// Whether it has assembly outside any function.
    pub fn has_assembly(self) -> bool {
        let mut length = 0;
        unsafe { LLVMGetModuleInlineAsm(self.raw(), &mut length) };
        length > 0
    }
}

impl<'ir> Function<'ir> {
    /// # Safety
    /// As for [`Module::from_raw`].
    pub unsafe fn from_raw(raw: LLVMValueRef) -> Self {
        unsafe { Value::from_raw(raw) }.as_function().expect("not a function")
    }

    pub fn module(self) -> Module<'ir> {
        unsafe { Module::from_raw(LLVMGetGlobalParent(self.raw())) }
    }

    pub fn signature(self) -> Type<'ir> {
        unsafe { Type::from_raw(LLVMGlobalGetValueType(self.raw())) }
    }

    pub fn result_type(self) -> Type<'ir> {
        self.signature().element()
    }

    pub fn int_type(self, width: u32) -> Type<'ir> {
        self.ty().with_int_width(width)
    }

    pub fn is_variadic(self) -> bool {
        unsafe { LLVMIsFunctionVarArg(self.signature().raw()) != 0 }
    }

    pub fn arguments(self) -> impl ExactSizeIterator<Item = Argument<'ir>> + use<'ir> {
        let count = unsafe { LLVMCountParams(self.raw()) };
        (0..count).map(move |position| Argument(unsafe { Value::from_raw(LLVMGetParam(self.raw(), position)) }))
    }

    pub fn argument(self, position: usize) -> Argument<'ir> {
        assert!(position < self.arguments().len(), "no such argument");
        Argument(unsafe { Value::from_raw(LLVMGetParam(self.raw(), position as u32)) })
    }

    pub fn blocks(self) -> impl Iterator<Item = Block<'ir>> + use<'ir> {
        let wrap = |raw: LLVMBasicBlockRef| unsafe { Value::from_nullable(raw.cast()) }.map(Block);
        let next = move |block: &Block<'ir>| wrap(unsafe { LLVMGetNextBasicBlock(block.raw().cast()) });
        std::iter::successors(wrap(unsafe { LLVMGetFirstBasicBlock(self.raw()) }), next)
    }

    pub fn entry(self) -> Block<'ir> {
        self.blocks().next().expect("the function has no body")
    }

    pub fn instructions(self) -> impl Iterator<Item = Inst<'ir>> + use<'ir> {
        self.blocks().flat_map(Block::instructions)
    }

    pub fn has_body(self) -> bool {
        self.blocks().next().is_some()
    }

    pub(super) fn expect_body(self) {
        self.entry();
    }

    pub(super) fn attribute(self, slot: AttributeSlot, attribute: Attribute) -> Option<LLVMAttributeRef> {
        let found = unsafe { LLVMGetEnumAttributeAtIndex(self.raw(), slot.raw(), ferrule_attribute_kind(attribute)) };
        (!found.is_null()).then_some(found)
    }

    pub fn has_attribute(self, slot: AttributeSlot, attribute: Attribute) -> bool {
        self.attribute(slot, attribute).is_some()
    }

    pub fn is(self, attribute: Attribute) -> bool {
        self.has_attribute(AttributeSlot::Function, attribute)
    }

    pub fn string_attribute(self, key: &str) -> Option<String> {
        let (slot, mut length) = (AttributeSlot::Function.raw(), 0);
        unsafe {
            let attribute = LLVMGetStringAttributeAtIndex(self.raw(), slot, key.as_ptr().cast(), key.len() as u32);
            (!attribute.is_null()).then(|| {
                let data = LLVMGetStringAttributeValue(attribute, &mut length);
                FerruleText { data, length: length as usize }.read()
            })
        }
    }

    /// Whether passes may read and change the body.
    pub fn is_optimizable(self) -> bool {
        self.has_body() && !self.is(Attribute::OptimizeNone) && !self.is(Attribute::Naked)
    }

    /// Whether the linker may put a function that does something else in this one's place, or `noipa` says to assume so.
    pub fn is_interposable(self) -> bool {
        unsafe { ferrule_is_interposable(self.raw()) }
    }

    /// Whether calls reach this very body, and not an equivalent one from another module.
    pub fn has_exact_definition(self) -> bool {
        unsafe { ferrule_has_exact_definition(self.raw()) }
    }

    /// Whether no other module, and no other member of a comdat, relies on this definition being here.
    pub fn is_discardable_alone(self) -> bool {
        !self.shares_comdat() && unsafe { ferrule_is_discardable(self.raw()) }
    }

    pub fn shares_comdat(self) -> bool {
        unsafe { ferrule_comdat_members(self.raw()) > 1 }
    }

    /// Whether bytes of the user's own stand before its entry, or are run there.
    pub fn has_prefix_or_prologue(self) -> bool {
        unsafe { ferrule_has_prefix_or_prologue(self.raw()) }
    }

    /// Whether its calling convention is one that passes any number of values, and any type of result.
    pub fn has_plain_convention(self) -> bool {
        use LLVMCallConv::*;
        let plain = [LLVMCCallConv, LLVMFastCallConv, LLVMColdCallConv, LLVMPTXDeviceCallConv, LLVMSPIRFUNCCallConv];
        plain.map(|convention| convention as u32).contains(&unsafe { LLVMGetFunctionCallConv(self.raw()) })
    }

    /// Whether this is launched by the host, as kernels and shaders are.
    pub fn is_entry_point(self) -> bool {
        unsafe { ferrule_is_ptx_kernel(self.raw()) || !ferrule_is_callable(self.raw()) }
    }

    /// Whether it is a kernel that only a launch runs, with flat pointers that are global. NVIDIA's driver for OpenCL
    /// may pass one to any space, and before LLVM 21 a kernel may be called.
    pub fn is_launched(self) -> bool {
        let is_kernel = unsafe {
            LLVMGetFunctionCallConv(self.raw()) == LLVMCallConv::LLVMAMDGPUKERNELCallConv as u32
                || (ferrule_is_ptx_kernel(self.raw()) && !ferrule_is_for_opencl_driver(self.module().raw()))
        };
        let is_call = |mention: &Use<'ir>| {
            mention.user.as_inst().and_then(Inst::as_call).is_some_and(|call| call.callee_use() == *mention)
        };
        is_kernel && !self.uses().iter().any(is_call)
    }
}

impl<'ir> Argument<'ir> {
    fn layout(self) -> ArgumentLayout {
        unsafe { self.raw().cast::<ArgumentLayout>().read() }
    }

    pub fn function(self) -> Function<'ir> {
        Function(unsafe { Value::from_raw(self.layout().function) })
    }

    pub fn position(self) -> usize {
        self.layout().position as usize
    }

    pub fn has_attribute(self, attribute: Attribute) -> bool {
        self.function().has_attribute(AttributeSlot::Parameter(self.position()), attribute)
    }
}
