//! What attributes, metadata, assumptions and allocations say of values.

use crate::domain::address::Address;
use crate::domain::int::{Bits, Int};
use crate::ir::handles::{AttributeSlot, Global, Inst, Module, Value};
use crate::ir::layout::{Opcode, ValueKind};
use crate::ir::view::Assumption;
use crate::sys::{FerruleArch as Arch, FerruleAttribute as Attribute, FerruleIntrinsic as Intrinsic, *};

fn aligned(alignment: u64) -> Bits {
    Bits::of(0, alignment - 1)
}

/// Each of these is true, so taking the first that is there loses only precision.
fn range_of(inst: Inst<'_>, width: u32) -> FerruleRange {
    if inst.intrinsic() == Intrinsic::VScale {
        return unsafe { ferrule_vscale_range(inst.function().raw(), width) };
    }
    let by_metadata = unsafe { ferrule_range_metadata(inst.live()) };
    match inst.as_call() {
        Some(call) if by_metadata.kind == FerruleRangeKind::Unstated => unsafe { ferrule_call_range(call.raw()) },
        _ => by_metadata,
    }
}

fn is_stated_non_null(pointer: Value<'_>) -> bool {
    let Some(inst) = pointer.as_inst() else {
        return pointer.kind() == ValueKind::Argument && unsafe { ferrule_is_non_null_argument(pointer.raw()) };
    };
    if inst.as_call().is_some() {
        unsafe { ferrule_is_non_null_result(inst.raw()) }
    } else if inst.opcode() == Opcode::Alloca {
        let space = inst.ty().address_space().expect("an alloca gives a pointer");
        !unsafe { ferrule_null_is_an_address(inst.function().raw(), space) }
    } else {
        unsafe { ferrule_has_metadata(inst.raw(), FerruleMetadata::NonNull) }
    }
}

impl<'ir> Module<'ir> {
    /// What attributes or metadata say of an argument or instruction, if it is an integer of at most 64 bits, or of
    /// each lane of a fixed vector of them.
    pub fn stated_range(self, value: Value<'ir>) -> Option<Int> {
        let width = value.ty().fixed_lane().int_width().filter(|&width| width <= 64)?;
        let range = match value.as_inst() {
            Some(inst) => range_of(inst, width),
            None => {
                let argument = value.as_argument().expect("not an argument or an instruction");
                let slot = AttributeSlot::Parameter(argument.position());
                unsafe { ferrule_range_attribute(argument.function().raw(), slot.raw()) }
            }
        };
        (range.kind == FerruleRangeKind::Values).then(|| Int::wrapping_range(range.first, range.last, width))
    }

    /// What attributes, metadata or allocations say of a pointer.
    pub fn stated_address(self, pointer: Value<'ir>) -> Address {
        assert!(pointer.ty().is_pointer(), "not a pointer");
        if !pointer.is_constant() {
            let alignment = unsafe { ferrule_pointer_alignment(pointer.live(), self.raw()) };
            return Address::new(aligned(alignment), is_stated_non_null(pointer));
        }
        let mut is_non_null = false;
        let known = unsafe { ferrule_constant_address_bits(pointer.raw(), self.raw(), &mut is_non_null) };
        let bits = Bits { zeros: known.zeros, ones: known.ones };
        Address::new(bits.within(self.trusted_bits(pointer)), is_non_null)
    }

    /// LLVM takes a large variable that states no alignment to be aligned to 16, but the GPU back ends do not.
    fn trusted_bits(self, constant: Value<'ir>) -> u64 {
        let mut base = constant;
        while base.operator().is_some() {
            base = base.operand_at(0);
        }
        match base.as_global().and_then(Global::implicit_alignment) {
            Some(alignment) if matches!(self.arch(), Arch::Amdgpu | Arch::Nvptx) => alignment - 1,
            _ => u64::MAX,
        }
    }

    /// The bits, of the low 64, that are certainly set in an integer or in every lane of a vector of them.
    pub fn known_one_bits(self, integer: Value<'ir>) -> u64 {
        assert!(integer.ty().has_int_lanes(), "not an integer");
        unsafe { ferrule_known_one_bits(integer.live(), self.raw()) }
    }
}

impl Value<'_> {
    /// Whether it is evidently neither undef nor poison, without a look at an instruction's operands.
    pub fn is_defined_in_itself(self) -> bool {
        unsafe { ferrule_is_defined_in_itself(self.live()) }
    }

    pub fn is_thread_dependent(self) -> bool {
        self.is_constant() && unsafe { ferrule_is_thread_dependent(self.raw()) }
    }
}

impl<'ir> Assumption<'ir> {
    /// What its bundles say of pointers.
    pub fn addresses(self) -> impl Iterator<Item = (Value<'ir>, Address)> + use<'ir> {
        (0..self.bundle_count()).filter_map(move |bundle| {
            let fact = unsafe { ferrule_bundle_fact(self.live(), bundle) };
            let pointer = unsafe { Value::from_nullable(fact.value) }.filter(|value| value.ty().is_pointer())?;
            let states = |attribute| fact.attribute_kind == unsafe { ferrule_attribute_kind(attribute) };
            let alignment =
                if states(Attribute::Alignment) && fact.argument.is_power_of_two() { fact.argument } else { 1 };
            Some((pointer, Address::new(aligned(alignment), states(Attribute::NonNull))))
        })
    }
}
