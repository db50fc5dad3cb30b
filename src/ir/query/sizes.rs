//! Sizes and offsets, by the module's data layout.

use smallvec::{SmallVec, smallvec};

use crate::ir::handles::{Module, Type, Use, Value};
use crate::ir::layout::{Opcode, ValueKind};
use crate::ir::view::Gep;
use crate::sys::*;

/// A type with more parts is not measured.
const MOST_PARTS: usize = 256;

/// A GEP's offset in bytes: `fixed`, plus each index times its scale.
pub struct GepOffset<'ir> {
    pub fixed: u64,
    /// No scale is zero.
    pub scaled: SmallVec<[(Use<'ir>, u64); 4]>,
}

/// Whether the type is plain data of a fixed size, all the way down.
fn is_measurable(ty: Type<'_>) -> bool {
    let mut parts: SmallVec<[_; 8]> = smallvec![ty];
    for _ in 0..MOST_PARTS {
        let Some(part) = parts.pop() else { break };
        if !part.is_data() {
            return false;
        }
        parts.extend(part.contained());
    }
    parts.is_empty() && ty.has_fixed_size()
}

impl<'ir> Module<'ir> {
    fn data_layout(self) -> LLVMTargetDataRef {
        unsafe { LLVMGetModuleDataLayout(self.raw()) }
    }

    pub fn is_little_endian(self) -> bool {
        unsafe { LLVMByteOrder(self.data_layout()) == LLVMByteOrdering::LLVMLittleEndian }
    }

    pub fn pointer_width(self, space: u32) -> u32 {
        unsafe { LLVMPointerSizeForAS(self.data_layout(), space) * 8 }
    }

    /// The width of the offsets that are added to pointers in a space.
    pub fn index_width(self, space: u32) -> u32 {
        unsafe { ferrule_index_width(self.raw(), space) }
    }

    /// `None` for a scalable type.
    pub fn gep_offset(self, gep: Gep<'ir>) -> Option<GepOffset<'ir>> {
        assert!(gep.ty().is_pointer(), "not a pointer, but a vector of them");
        let mut fixed = 0;
        let mut scales: SmallVec<[u64; 4]> = smallvec![0; gep.operand_count()];
        if !unsafe { ferrule_gep_scales(gep.live(), self.raw(), &mut fixed, scales.as_mut_ptr()) } {
            return None;
        }
        Some(GepOffset { fixed, scaled: gep.operand_uses().zip(scales).filter(|&(_, scale)| scale != 0).collect() })
    }

    /// The size of an alloca, a variable or a `byval` argument, if it is fixed.
    pub fn object_size(self, object: Value<'ir>) -> Option<u64> {
        let is_object = object.kind() == ValueKind::Argument || object.operator() == Some(Opcode::Alloca);
        match object.as_global() {
            Some(variable) if !variable.value_type().has_fixed_size() => return None,
            variable => assert!(is_object || variable.is_some(), "not an object"),
        }
        Some(unsafe { ferrule_object_size(object.live(), self.raw()) }).filter(|&size| size > 0)
    }

    /// The bytes that a load or store of the type touches, if that is fixed.
    pub fn store_size(self, ty: Type<'ir>) -> Option<u64> {
        is_measurable(ty).then(|| unsafe { LLVMStoreSizeOfType(self.data_layout(), ty.raw()) })
    }

    /// Where a field or element lies in an aggregate.
    pub fn offset_of(self, aggregate: Type<'ir>, index: u32) -> u64 {
        assert!(aggregate.is_aggregate() && aggregate.has_fixed_size(), "not an aggregate of a fixed size");
        if !aggregate.is_struct() {
            return u64::from(index) * unsafe { LLVMABISizeOfType(self.data_layout(), aggregate.element().raw()) };
        }
        assert!((index as usize) < aggregate.contained().len(), "no such field");
        unsafe { LLVMOffsetOfElement(self.data_layout(), aggregate.raw(), index) }
    }
}
