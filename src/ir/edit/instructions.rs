//! Changes to one instruction: its operands, flags and metadata.

use super::builder::checked_alignment;
use crate::domain::int::Flags;
use crate::ir::editor::Editor;
use crate::ir::handles::{Block, Call, Function, Inst, Use, Value};
use crate::ir::layout::Opcode;
use crate::ir::view::{Access, Load, Phi};
use crate::sys::{FerruleIntrinsic as Intrinsic, *};

/// What holds of every byte that an access touches, and so of another access to those bytes.
const ALIAS_TAGS: [FerruleMetadata; 4] =
    [FerruleMetadata::Tbaa, FerruleMetadata::AliasScope, FerruleMetadata::NoAlias, FerruleMetadata::NonTemporal];

impl<'ir> Editor<'ir> {
    /// A copy with the flags, metadata and debug location of `inst`.
    pub fn insert_copy(&mut self, inst: Inst<'ir>, before: Inst<'ir>) -> Inst<'ir> {
        assert!(!inst.is_terminator() && !inst.is_exception_pad(), "it cannot be copied");
        let has_room = if inst.as_phi().is_some() { inst == before } else { !before.is_pinned_to_top() };
        assert!(has_room, "no such instruction can go there");
        self.note_edit_of(before);
        Inst(unsafe { Value::from_raw(ferrule_insert_copy(inst.live_in(before.function()), before.raw())) })
    }

    /// Moves an instruction ahead of `place`, which may be itself, and of the debug records there.
    pub fn move_ahead_of(&mut self, inst: Inst<'ir>, place: Inst<'ir>) {
        assert!(!inst.is_pinned_to_top() && !inst.is_terminator(), "it cannot be moved");
        assert!(!place.is_pinned_to_top(), "no such instruction can go there");
        let place = if place == inst { inst.next().expect("it is no terminator") } else { place };
        self.note_edit_of(inst);
        unsafe { ferrule_move_ahead_of(inst.live_in(place.function()), place.raw()) };
    }

    /// Gives an instruction the name of one that has been erased.
    pub fn take_name(&mut self, inst: Inst<'ir>, erased: Inst<'ir>) {
        assert!(erased.is_erased(), "the name is still in use");
        assert!(inst.ty().has_values(), "it gives no value");
        let name = erased.name();
        unsafe { LLVMSetValueName2(inst.live(), name.as_ptr().cast(), name.len()) };
    }

    pub fn set_operand(&mut self, operand: Use<'ir>, value: Value<'ir>) {
        operand.check_replacement(value);
        self.put(operand, value);
    }

    /// Sets an operand, whatever its type.
    pub(super) fn put(&mut self, operand: Use<'ir>, value: Value<'ir>) {
        let user = operand.inst();
        self.note_edit_of(user);
        unsafe { LLVMSetOperand(user.raw(), operand.position() as u32, value.live_in(user.function())) };
    }

    pub fn add_incoming(&mut self, phi: Phi<'ir>, value: Value<'ir>, from: Block<'ir>) {
        assert!(phi.ty() == value.ty(), "the types differ");
        self.note_edit_of(*phi);
        let function = phi.function();
        unsafe { LLVMAddIncoming(phi.raw(), &mut value.live_in(function), &mut from.live_in(function).cast(), 1) };
    }

    /// For a call of no intrinsic. The arguments must fit the new function already.
    pub fn set_callee(&mut self, call: Call<'ir>, callee: Function<'ir>) {
        let is_intrinsic = call.intrinsic() != Intrinsic::None || unsafe { LLVMGetIntrinsicID(callee.raw()) } != 0;
        assert!(!is_intrinsic, "an intrinsic is part of its call's form");
        let expected = callee.arguments().len();
        let passed = call.arguments().map(|argument| argument.value().ty());
        let passed = passed.take(if callee.is_variadic() { expected } else { usize::MAX });
        let fits = passed.eq(callee.arguments().map(|parameter| parameter.ty())) && callee.result_type() == call.ty();
        assert!(fits, "the types differ");
        self.note_edit_of(*call);
        unsafe { ferrule_set_callee(call.raw(), callee.raw()) };
    }

    pub fn set_alignment(&mut self, access: Access<'ir>, alignment: u64) {
        let alignment = checked_alignment(alignment);
        self.note_edit_of(*access);
        let Some(masked) = access.as_masked() else {
            return unsafe { LLVMSetAlignment(access.raw(), alignment) };
        };
        match masked.alignment_use() {
            Some(operand) => self.put(operand, operand.value().ty().int(alignment.into())),
            None => unsafe {
                LLVMSetInstrParamAlignment(masked.raw(), masked.address_use().attribute_slot().raw(), alignment);
            },
        }
    }

    pub fn make_volatile(&mut self, access: Access<'ir>) {
        assert!(access.as_masked().is_none(), "a masked access cannot be volatile");
        self.note_edit_of(*access);
        unsafe { LLVMSetVolatile(access.raw(), 1) };
    }

    pub fn copy_alias_tags(&mut self, from: Inst<'ir>, to: Inst<'ir>) {
        self.note_edit_of(to);
        let kinds = ALIAS_TAGS.map(|tag| unsafe { ferrule_metadata_kind(tag) });
        unsafe { ferrule_copy_metadata(from.live_in(to.function()), to.raw(), kinds.as_ptr(), kinds.len()) };
    }

    /// Attaches empty metadata, for [`Inst::has_mark`].
    pub fn mark(&mut self, inst: Inst<'ir>, name: &str) {
        // LLVM takes the metadata that it knows to have some form.
        assert!(name.starts_with("ferrule."), "the name is not ours");
        self.attach_empty(inst, name);
    }

    /// Says that what the load reads never changes while the program runs.
    pub fn mark_invariant(&mut self, load: Load<'ir>) {
        self.attach_empty(*load, "invariant.load");
    }

    /// Tells AMDGPU's code generator that nothing has written what the load reads since the kernel began.
    pub fn mark_unclobbered(&mut self, load: Load<'ir>) {
        self.attach_empty(*load, "amdgpu.noclobber");
    }

    fn attach_empty(&mut self, inst: Inst<'ir>, name: &str) {
        self.note_edit_of(inst);
        unsafe {
            let context = inst.ty().context();
            let node = LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, std::ptr::null_mut(), 0));
            LLVMSetMetadata(inst.raw(), inst.metadata_kind(name), node);
        }
    }

    /// States that an atomic never accesses the space, in place of any such statement that it has.
    pub fn exclude_space(&mut self, atomic: Inst<'ir>, space: u32) {
        assert!(matches!(atomic.opcode(), Opcode::AtomicRMW | Opcode::AtomicCmpXchg), "not an atomic");
        self.note_edit_of(atomic);
        let bound = |number: i64| unsafe { LLVMValueAsMetadata(atomic.ty().with_int_width(32).int(number).raw()) };
        let mut range = [bound(space.into()), bound(i64::from(space) + 1)];
        unsafe {
            let context = atomic.ty().context();
            let node = LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, range.as_mut_ptr(), range.len()));
            LLVMSetMetadata(atomic.raw(), atomic.metadata_kind("noalias.addrspace"), node);
        }
    }

    /// Adds those of the flags that the instruction lacks.
    pub fn add_flags(&mut self, inst: Inst<'ir>, flags: Flags) {
        self.note_edit_of(inst);
        unsafe { ferrule_add_flags(inst.raw(), inst.addable_bits(flags).into()) };
    }

    pub fn drop_poison_flags(&mut self, inst: Inst<'ir>) {
        self.note_edit_of(inst);
        unsafe { ferrule_drop_poison_flags(inst.raw()) };
    }

    /// Replaces a signed operation on operands that are not negative.
    pub fn make_unsigned(&mut self, inst: Inst<'ir>) {
        let opcode = match inst.opcode() {
            Opcode::SExt => FerruleOpcode::ZExt,
            Opcode::SIToFP => FerruleOpcode::UIToFP,
            Opcode::AShr => FerruleOpcode::LShr,
            Opcode::SDiv => FerruleOpcode::UDiv,
            Opcode::SRem => FerruleOpcode::URem,
            _ if inst.as_compare().is_some_and(|compare| compare.predicate().is_signed()) => FerruleOpcode::ICmp,
            other => panic!("{other:?} has no unsigned form"),
        };
        let twin = Inst(unsafe { Value::from_raw(ferrule_insert_twin(inst.live(), opcode)) });
        // These have a flag that keeps what was known of the sign.
        if matches!(twin.opcode(), Opcode::ZExt | Opcode::UIToFP | Opcode::ICmp) {
            self.add_flags(twin, Flags { strict: true, ..twin.flags() });
        }
        self.replace(inst, *twin);
    }
}
