//! What the IR states of values, constant folding, and writing down what has been proved.

use smallvec::SmallVec;

use super::{
    Arch, AttributeSlot, Call, Change, Editor, Function, Global, Inst, Intrinsic, Module, Opcode, Type, Value,
    ValueKind,
};
use crate::domain::address::Address;
use crate::domain::int::{Bits, Flags, Int, Sign, low_mask};
use crate::sys::*;

/// A type with more parts is not measured.
const MOST_PARTS: usize = 256;
const GEP_NO_SIGNED_WRAP: u8 = 2;
const GEP_NO_UNSIGNED_WRAP: u8 = 4;
const NOTHING: FerruleStated = FerruleStated { has_range: false, is_non_null: false, first: 0, last: 0, alignment: 1 };

fn address(stated: FerruleStated) -> Address {
    Address::new(Bits::of(0, stated.alignment - 1), stated.is_non_null)
}

impl<'ir> Module<'ir> {
    /// What attributes or metadata say of an integer argument or instruction of at most 64 bits.
    pub fn stated_range(self, value: Value<'ir>) -> Option<Int> {
        assert!(value.as_inst().is_some() || value.as_argument().is_some());
        let width = value.ty().int_width().filter(|&width| width <= 64)?;
        let stated = unsafe { ferrule_stated(value.raw(), self.raw()) };
        stated.has_range.then(|| Int::wrapping_range(stated.first, stated.last, width))
    }

    /// A GEP's offset is the first number, plus each operand times its number in the list.
    #[deprecated]
    pub fn gep_scales(self, gep: Value<'ir>) -> Option<(u64, SmallVec<[u64; 4]>)> {
        assert!(gep.operator() == Some(Opcode::GetElementPtr) && !gep.ty().is_vector());
        let (mut fixed, mut scales) = (0, SmallVec::from_elem(0, gep.operand_count()));
        unsafe { ferrule_gep_scales(gep.raw(), self.raw(), &mut fixed, scales.as_mut_ptr()) }.then_some((fixed, scales))
    }

    /// The size of an alloca, a variable or a `byval` argument, if it is fixed.
    pub fn object_size(self, object: Value<'ir>) -> Option<u64> {
        assert!(
            matches!(object.kind(), ValueKind::Argument | ValueKind::GlobalVariable)
                || object.operator() == Some(Opcode::Alloca)
        );
        Some(unsafe { ferrule_object_size(object.raw(), self.raw()) }).filter(|&size| size > 0)
    }

    /// The bytes that a load or store of the type touches, if that is fixed.
    pub fn store_size(self, ty: Type<'ir>) -> Option<u64> {
        let (mut parts, mut is_fixed): (SmallVec<[_; 8]>, _) = (smallvec::smallvec![ty], true);
        for _ in 0..MOST_PARTS {
            let Some(part) = parts.pop() else { break };
            is_fixed &= part.is_data() && (!part.is_vector() || part.lanes().is_some());
            parts.extend(part.contained());
        }
        is_fixed &= parts.is_empty();
        is_fixed.then(|| unsafe { LLVMStoreSizeOfType(LLVMGetModuleDataLayout(self.raw()), ty.raw()) })
    }

    /// Where a field or element lies in an aggregate.
    pub fn offset_of(self, aggregate: Type<'ir>, index: u32) -> u64 {
        let layout = unsafe { LLVMGetModuleDataLayout(self.raw()) };
        assert!(
            aggregate.array_length().is_some()
                || (aggregate.is_struct() && (index as usize) < aggregate.contained().len())
        );
        match aggregate.array_length() {
            Some(_) => u64::from(index) * unsafe { LLVMABISizeOfType(layout, aggregate.element().raw()) },
            None => unsafe { LLVMOffsetOfElement(layout, aggregate.raw(), index) },
        }
    }

    /// What attributes, metadata or allocations say of a pointer.
    pub fn stated_address(self, pointer: Value<'ir>) -> Address {
        assert!(pointer.ty().is_pointer());
        if !pointer.is_constant() {
            return address(unsafe { ferrule_stated(pointer.raw(), self.raw()) });
        }
        let mut is_non_null = false;
        let known = unsafe { ferrule_constant_address_bits(pointer.raw(), self.raw(), &mut is_non_null) };
        let bits = Bits { zeros: known.zeros, ones: known.ones };
        Address::new(bits.within(self.trusted_bits(pointer)), is_non_null)
    }

    /// LLVM takes a large variable that states no alignment to be aligned to 16, but the GPU back ends do not.
    fn trusted_bits(self, constant: Value<'ir>) -> u64 {
        let below = |value: &Value<'ir>| value.operator().map(|_| value.operand(0));
        let base = std::iter::successors(Some(constant), below).last().and_then(Value::as_global);
        match base.and_then(Global::implicit_alignment) {
            Some(alignment) if matches!(self.arch(), Arch::Amdgpu | Arch::Nvptx) => alignment - 1,
            _ => u64::MAX,
        }
    }
}

impl<'ir> Value<'ir> {
    /// Whether it is evidently neither undefined nor poison.
    pub fn is_well_defined(self) -> bool {
        unsafe { ferrule_is_well_defined(self.raw()) }
    }

    pub fn is_thread_dependent(self) -> bool {
        self.is_constant() && unsafe { ferrule_is_thread_dependent(self.raw()) }
    }
}

impl<'ir> Call<'ir> {
    pub fn bundle_count(self) -> u32 {
        unsafe { ferrule_bundle_count(self.raw()) }
    }

    /// What the bundles of an `llvm.assume` say of pointers.
    #[deprecated]
    pub fn assumed_addresses(self) -> impl Iterator<Item = (Value<'ir>, Address)> {
        assert_eq!(self.intrinsic(), Intrinsic::Assume);
        (0..self.bundle_count()).filter_map(move |bundle| {
            let mut stated = NOTHING;
            let pointer = unsafe { Value::from_nullable(ferrule_assumed_in_bundle(self.raw(), bundle, &mut stated)) }?;
            pointer.ty().is_pointer().then(|| (pointer, address(stated)))
        })
    }

    /// Whether constant arguments may give a constant result.
    pub fn is_foldable(self) -> bool {
        self.callee().is_some() && self.opcode() == Opcode::Call && unsafe { ferrule_can_fold_call(self.raw()) }
    }
}

impl<'ir> Inst<'ir> {
    pub fn flags(self) -> Flags {
        use Opcode::*;
        let bits = self.optional_flags();
        match self.opcode() {
            Add | Sub | Mul | Shl | Trunc => {
                Flags { no_unsigned_wrap: bits & 1 != 0, no_signed_wrap: bits & 2 != 0, strict: false }
            }
            GetElementPtr => Flags {
                no_unsigned_wrap: bits & GEP_NO_UNSIGNED_WRAP != 0,
                no_signed_wrap: bits & GEP_NO_SIGNED_WRAP != 0,
                strict: self.is_inbounds_gep(),
            },
            UDiv | SDiv | LShr | AShr | Or | ZExt | UIToFP | ICmp => {
                Flags { strict: bits & 1 != 0, ..Flags::default() }
            }
            _ => Flags::default(),
        }
    }

    /// A switch's case values, with their destinations.
    #[deprecated]
    pub fn cases(self) -> impl Iterator<Item = (Value<'ir>, super::Block<'ir>)> {
        assert_eq!(self.opcode(), Opcode::Switch);
        (0..)
            .zip(self.block().successors().skip(1))
            .map(move |(index, to)| (unsafe { Value::from_raw(ferrule_case_value(self.raw(), index)) }, to))
    }

    pub fn is_trivially_dead(self) -> bool {
        unsafe { ferrule_is_trivially_dead(self.raw()) }
    }
}

impl<'ir> Editor<'ir> {
    /// The constant that the instruction would give with these operands, if that follows from those that are constant.
    pub fn fold(&self, inst: Inst<'ir>, operands: &[Value<'ir>]) -> Option<Value<'ir>> {
        assert!(
            inst.operands().map(Value::ty).eq(operands.iter().map(|operand| operand.ty()))
                && inst.opcode() != Opcode::PHI
        );
        assert!(
            inst.as_call().is_none_or(
                |call| call.is_foldable() && operands.last().copied() == call.callee().map(|callee| *callee)
            )
        );
        let raw: SmallVec<[_; 4]> = operands.iter().map(|operand| operand.raw()).collect();
        let folded =
            if operands.iter().all(|operand| operand.is_constant() || operand.kind() == ValueKind::MetadataAsValue) {
                unsafe { ferrule_fold(self.analyses_for(inst.function()), inst.raw(), raw.as_ptr()) }
            } else {
                unsafe { ferrule_simplify_with(inst.raw(), raw.as_ptr()) }
            };
        unsafe { Value::from_nullable(folded) }.filter(|value| value.is_constant())
    }

    /// Adds those of the flags that the instruction lacks.
    pub fn add_flags(&mut self, inst: Inst<'ir>, flags: Flags) {
        self.note_edit_of(inst);
        unsafe { ferrule_add_flags(inst.raw(), inst.flag_bits(flags).into()) };
    }

    /// Replaces a signed operation on operands that are not negative.
    pub fn make_unsigned(&mut self, inst: Inst<'ir>) {
        use Opcode::*;
        let opcode = match inst.opcode() {
            SExt => ZExt,
            SIToFP => UIToFP,
            AShr => LShr,
            SDiv => UDiv,
            SRem => URem,
            ICmp if inst.old_predicate().is_signed() => ICmp,
            other => panic!("{other:?} has no unsigned form"),
        };
        let twin = Inst(unsafe { Value::from_raw(ferrule_insert_twin(inst.raw(), opcode)) });
        if matches!(opcode, ZExt | UIToFP | ICmp) {
            self.add_flags(twin, Flags { strict: true, ..twin.flags() });
        }
        self.replace(inst, *twin);
    }

    fn state(&mut self, function: Function<'ir>, slot: AttributeSlot, ty: Type<'ir>, stated: FerruleStated) {
        if unsafe { ferrule_state(function.raw(), slot.raw(), ty.raw(), stated) } {
            self.note(function, Change::Instructions);
        }
    }

    /// Gives a parameter or result the shorter of the fact's two ranges.
    pub fn state_range(&mut self, function: Function<'ir>, slot: AttributeSlot, fact: &Int) {
        let views = [Sign::Unsigned, Sign::Signed].map(|sign| fact.view(sign));
        let view = views.into_iter().min_by_key(|view| view.high - view.low).expect("there are two");
        let [first, last] = [view.low, view.high].map(|bound| bound as u64 & low_mask(fact.width()));
        self.state(
            function,
            slot,
            function.int_type(fact.width()),
            FerruleStated { has_range: true, first, last, ..NOTHING },
        );
    }

    pub fn state_address(&mut self, function: Function<'ir>, slot: AttributeSlot, fact: Address) {
        self.state(
            function,
            slot,
            function.ty(),
            FerruleStated { is_non_null: fact.is_non_null, alignment: fact.alignment(), ..NOTHING },
        );
    }

    /// For a function that now reaches by name what it used to reach through an argument. All its uses must be calls.
    pub fn extend_argument_effects(&mut self, function: Function<'ir>) {
        for site in function.uses() {
            self.note_edit_of(*site.user.as_inst().and_then(Inst::as_call).expect("its uses are calls"));
        }
        self.note(function, Change::Instructions);
        unsafe { ferrule_extend_argument_effects(function.raw()) };
    }
}

impl Inst<'_> {
    fn flag_bits(self, flags: Flags) -> u8 {
        use Opcode::*;
        match self.opcode() {
            Add | Sub | Mul | Shl | Trunc => u8::from(flags.no_unsigned_wrap) | u8::from(flags.no_signed_wrap) << 1,
            GetElementPtr => u8::from(flags.no_unsigned_wrap) * GEP_NO_UNSIGNED_WRAP,
            UDiv | SDiv | LShr | AShr | Or | ZExt | UIToFP | ICmp => flags.strict.into(),
            _ => 0,
        }
    }

    pub fn lacks_any_of(self, flags: Flags) -> bool {
        self.flag_bits(flags) & !self.optional_flags() != 0
    }
}
