//! The one way to change IR. The editor knows what changed, so it says which analyses survive.

use std::cell::{Cell, RefCell};
use std::ffi::CStr;

use rustc_hash::FxHashMap;

use super::{Attribute, AttributeSlot, Block, Call, Change, Deferred, Function, Inst, Machine, Opcode, Phase, Value};
use crate::sys::*;

/// What a pass is told of the pipeline that it is put in.
#[derive(Clone, Copy)]
pub struct Host {
    pub machine: Machine,
    /// The phase of the default pipeline that the pass was appended to, if it was.
    pub phase: Option<Phase>,
}

impl Phase {
    pub fn precedes_link(self) -> bool {
        matches!(self, Self::ThinLTOPreLink | Self::FullLTOPreLink)
    }
}

/// Whether the host was given one of LLVM's own options.
pub fn host_has_option(name: &str) -> bool {
    unsafe { ferrule_has_option(FerruleText::new(name)) }
}

pub struct Editor<'ir> {
    pub(super) pass: &'static CStr,
    analyses: *mut FerruleAnalyses,
    pub(super) host: Host,
    /// Changes that LLVM's cached analyses have not yet been told of.
    unreported: RefCell<FxHashMap<Function<'ir>, Change>>,
    greatest_change: Change,
    latest_function: Cell<Option<Function<'ir>>>,
    pub(super) parked_instructions: Vec<Inst<'ir>>,
    pub(super) parked_functions: Vec<Function<'ir>>,
    pub(super) deferred: Vec<Deferred<'ir>>,
}

fn greater(a: Change, b: Change) -> Change {
    if a as u32 >= b as u32 { a } else { b }
}

impl<'ir> Editor<'ir> {
    /// # Safety
    /// `analyses` is the function analysis manager for the IR that this editor is given, and outlives it.
    pub unsafe fn new(pass: &'static CStr, analyses: *mut FerruleAnalyses, host: Host) -> Self {
        Self {
            pass,
            analyses,
            host,
            unreported: RefCell::default(),
            greatest_change: Change::Nothing,
            latest_function: Cell::new(None),
            parked_instructions: Vec::new(),
            parked_functions: Vec::new(),
            deferred: Vec::new(),
        }
    }

    /// Invalidates analyses, frees what was erased, and says how much changed.
    ///
    /// # Safety
    /// No handle may be used afterwards.
    pub unsafe fn finish(mut self) -> Change {
        unsafe { self.do_deferred() };
        // Invalidation leaves the IR as it is, so hash order does no harm.
        for (function, change) in self.unreported.into_inner() {
            unsafe { ferrule_invalidate(self.analyses, function.raw(), change) };
        }
        for inst in self.parked_instructions {
            assert!(!inst.is_used(), "an erased instruction is still in use");
            unsafe { ferrule_free_instruction(inst.raw()) };
        }
        for function in self.parked_functions {
            assert!(!function.is_used() && function.arguments().all(|argument| !argument.is_used()));
            unsafe { ferrule_free_function(self.analyses, function.raw()) };
        }
        self.greatest_change
    }

    pub fn phase(&self) -> Option<Phase> {
        self.host.phase
    }

    /// The function last analysed or changed, for an error message.
    pub fn latest_function(&self) -> Option<Function<'ir>> {
        self.latest_function.get()
    }

    pub(super) fn note(&mut self, function: Function<'ir>, change: Change) {
        self.latest_function.set(Some(function));
        self.greatest_change = greater(self.greatest_change, change);
        let unreported = self.unreported.get_mut().entry(function).or_insert(change);
        *unreported = greater(*unreported, change);
    }

    pub(super) fn note_module_edit(&mut self) {
        self.greatest_change = greater(self.greatest_change, Change::Instructions);
    }

    pub(super) fn note_edit_of(&mut self, inst: Inst<'ir>) {
        self.note(inst.function(), Change::Instructions);
    }

    /// The analysis manager, with nothing stale in it for `function`.
    pub(super) fn analyses_for(&self, function: Function<'ir>) -> *mut FerruleAnalyses {
        assert!(function.has_body());
        self.latest_function.set(Some(function));
        if let Some(change) = self.unreported.borrow_mut().remove(&function) {
            unsafe { ferrule_invalidate(self.analyses, function.raw(), change) };
        }
        self.analyses
    }

    /// A copy with the flags, metadata and debug location of `inst`.
    pub fn insert_copy(&mut self, inst: Inst<'ir>, before: Inst<'ir>) -> Inst<'ir> {
        assert!(!inst.is_erased() && !inst.is_terminator());
        self.note_edit_of(before);
        Inst(unsafe { Value::from_raw(ferrule_insert_copy(inst.raw(), before.raw())) })
    }

    /// Gives an instruction the name of one that has been erased.
    pub fn take_name(&mut self, inst: Inst<'ir>, erased: Inst<'ir>) {
        assert!(erased.is_erased());
        let name = erased.name();
        unsafe { LLVMSetValueName2(inst.raw(), name.as_ptr().cast(), name.len()) };
    }

    #[deprecated]
    pub fn old_set_operand(&mut self, inst: Inst<'ir>, index: usize, value: Value<'ir>) {
        assert_eq!(inst.operand(index).ty(), value.ty());
        self.note_edit_of(inst);
        unsafe { LLVMSetOperand(inst.raw(), index as u32, value.raw()) };
    }

    #[deprecated]
    pub fn old_add_incoming(&mut self, phi: Inst<'ir>, value: Value<'ir>, from: Block<'ir>) {
        assert!(phi.opcode() == Opcode::PHI && phi.ty() == value.ty());
        self.note_edit_of(phi);
        unsafe { LLVMAddIncoming(phi.raw(), &mut value.raw(), &mut from.raw().cast(), 1) };
    }

    /// For a load or store, plain or masked.
    #[deprecated]
    pub fn old_set_alignment(&mut self, access: Inst<'ir>, alignment: u64) {
        assert!(alignment.is_power_of_two() && alignment < 1 << 32);
        let slot = AttributeSlot::Parameter(access.address_index().expect("not a load or store"));
        self.note_edit_of(access);
        match access.as_call() {
            Some(call) => unsafe { LLVMSetInstrParamAlignment(call.raw(), slot.raw(), alignment as u32) },
            None => unsafe { LLVMSetAlignment(access.raw(), alignment as u32) },
        }
    }

    #[deprecated]
    pub fn old_make_volatile(&mut self, access: Inst<'ir>) {
        assert!(matches!(access.opcode(), Opcode::Load | Opcode::Store));
        self.note_edit_of(access);
        unsafe { LLVMSetVolatile(access.raw(), 1) };
    }

    pub fn copy_alias_tags(&mut self, from: Inst<'ir>, to: Inst<'ir>) {
        self.note_edit_of(to);
        unsafe { ferrule_copy_alias_tags(from.raw(), to.raw()) };
    }

    /// Attaches empty metadata, for [`Inst::has_mark`].
    pub fn mark(&mut self, inst: Inst<'ir>, name: &str) {
        self.note_edit_of(inst);
        unsafe {
            let context = inst.ty().context();
            let node = LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, std::ptr::null_mut(), 0));
            LLVMSetMetadata(inst.raw(), inst.metadata_kind(name), node);
        }
    }

    pub fn drop_poison_flags(&mut self, inst: Inst<'ir>) {
        self.note_edit_of(inst);
        unsafe { ferrule_drop_poison_flags(inst.raw()) };
    }

    pub fn set_callee(&mut self, call: Call<'ir>, callee: Function<'ir>) {
        assert_eq!(callee.arguments().len(), call.argument_count().min(callee.arguments().len()));
        assert!(callee.arguments().all(|parameter| parameter.ty() == call.operand(parameter.position()).ty()));
        assert_eq!(callee.result_type(), call.ty());
        self.note_edit_of(*call);
        unsafe { ferrule_set_callee(call.raw(), callee.raw()) };
    }

    pub fn remove_call_attribute(&mut self, call: Call<'ir>, slot: AttributeSlot, attribute: Attribute) {
        self.note_edit_of(*call);
        unsafe { LLVMRemoveCallSiteEnumAttribute(call.raw(), slot.raw(), ferrule_attribute_kind(attribute)) };
    }

    pub fn remove_attribute(&mut self, function: Function<'ir>, slot: AttributeSlot, attribute: Attribute) {
        self.note(function, Change::Instructions);
        unsafe { LLVMRemoveEnumAttributeAtIndex(function.raw(), slot.raw(), ferrule_attribute_kind(attribute)) };
    }

    pub fn set_string_attribute(&mut self, function: Function<'ir>, key: &str, value: &str) {
        self.note(function, Change::Instructions);
        let [key, value] = [key, value].map(FerruleText::new);
        unsafe {
            let context = function.ty().context();
            let made = LLVMCreateStringAttribute(context, key.data, key.length as u32, value.data, value.length as u32);
            LLVMAddAttributeAtIndex(function.raw(), AttributeSlot::Function.raw(), made);
        }
    }

    /// An internal copy of the function, with its own debug subprogram. Instructions keep their order.
    pub fn copy_function(&mut self, function: Function<'ir>, name: &str) -> Function<'ir> {
        assert!(function.has_body());
        let copy = unsafe { Function::from_raw(ferrule_copy_function(function.raw())) };
        unsafe { LLVMSetValueName2(copy.raw(), name.as_ptr().cast(), name.len()) };
        self.make_internal(copy);
        copy
    }

    pub fn make_internal(&mut self, function: Function<'ir>) {
        self.note(function, Change::Instructions);
        unsafe {
            comdat::LLVMSetComdat(function.raw(), std::ptr::null_mut());
            LLVMSetLinkage(function.raw(), LLVMLinkage::LLVMInternalLinkage);
            LLVMSetDLLStorageClass(function.raw(), LLVMDLLStorageClass::LLVMDefaultStorageClass);
        }
    }
}
