//! Types.

use super::handles::Type;
use super::layout::{TypeLayout, type_kind};
use crate::sys::*;

/// LLVM's limits.
const MOST_INT_BITS: u32 = 1 << 23;
const SPACE_LIMIT: u32 = 1 << 24;

impl<'ir> Type<'ir> {
    pub(super) fn header(self) -> TypeLayout {
        unsafe { self.raw().cast::<TypeLayout>().read() }
    }

    pub(super) fn context(self) -> LLVMContextRef {
        self.header().context
    }

    pub(super) fn kind(self) -> u8 {
        self.header().kind_and_data as u8
    }

    fn data_if(self, kind: u8) -> Option<u32> {
        (self.kind() == kind).then(|| self.header().kind_and_data >> 8)
    }

    /// One pointer, and no vector of them.
    pub fn is_pointer(self) -> bool {
        self.kind() == type_kind::POINTER
    }

    pub fn is_struct(self) -> bool {
        self.kind() == type_kind::STRUCT
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self.kind(), type_kind::STRUCT | type_kind::ARRAY)
    }

    pub fn is_vector(self) -> bool {
        matches!(self.kind(), type_kind::FIXED_VECTOR | type_kind::SCALABLE_VECTOR)
    }

    /// Whether values of this type are plain data: numbers, pointers, and vectors and aggregates.
    pub fn is_data(self) -> bool {
        matches!(self.kind(), 0..=type_kind::LAST_FLOAT | type_kind::INTEGER | type_kind::POINTER)
            || self.is_vector()
            || self.is_aggregate()
    }

    pub fn is_void(self) -> bool {
        self.kind() == type_kind::VOID
    }

    /// Whether an instruction can give a value of this type.
    pub(super) fn has_values(self) -> bool {
        !matches!(self.kind(), type_kind::VOID | type_kind::LABEL | type_kind::METADATA | type_kind::FUNCTION)
    }

    pub(super) fn has_fixed_size(self) -> bool {
        unsafe { ferrule_has_fixed_size(self.raw()) }
    }

    pub fn int_width(self) -> Option<u32> {
        self.data_if(type_kind::INTEGER)
    }

    /// An integer, or a vector of them.
    pub(super) fn has_int_lanes(self) -> bool {
        self.scalar().int_width().is_some()
    }

    /// The length of a vector of fixed length.
    pub fn lanes(self) -> Option<u32> {
        (self.kind() == type_kind::FIXED_VECTOR).then(|| unsafe { LLVMGetVectorSize(self.raw()) })
    }

    /// The size of an integer, of a half, float or double, or of a vector of them.
    pub fn bits(self) -> Option<u64> {
        let each = match self.scalar().kind() {
            type_kind::HALF | type_kind::BFLOAT => 16,
            type_kind::FLOAT => 32,
            type_kind::DOUBLE => 64,
            _ => self.scalar().int_width()?,
        };
        let lanes = if self.is_vector() { self.lanes()? } else { 1 };
        Some(u64::from(each) * u64::from(lanes))
    }

    /// A vector of this type's scalar.
    pub fn vector(self, lanes: u32) -> Type<'ir> {
        assert!(lanes > 0, "a vector needs a lane");
        assert!(self.scalar().bits().is_some() || self.address_space().is_some(), "not a number or a pointer");
        unsafe { Type::from_raw(LLVMVectorType(self.scalar().raw(), lanes)) }
    }

    pub fn array_length(self) -> Option<u64> {
        (self.kind() == type_kind::ARRAY).then(|| unsafe { ferrule_array_length(self.raw()) })
    }

    /// A struct's fields, the element of an array or vector, or a function's result and then its parameters.
    pub fn contained(self) -> impl ExactSizeIterator<Item = Type<'ir>> + use<'ir> {
        let header = self.header();
        (0..header.contained_count as usize).map(move |index| unsafe { Type::from_raw(*header.contained.add(index)) })
    }

    pub fn element(self) -> Type<'ir> {
        self.contained().next().expect("the type has no element")
    }

    /// The type of one lane of a vector; otherwise the type itself.
    pub fn scalar(self) -> Type<'ir> {
        if self.is_vector() { self.element() } else { self }
    }

    /// The same, but that a scalable vector stays as it is.
    pub fn fixed_lane(self) -> Type<'ir> {
        if self.kind() == type_kind::FIXED_VECTOR { self.element() } else { self }
    }

    /// The address space of a pointer, or of a vector of pointers.
    pub fn address_space(self) -> Option<u32> {
        self.scalar().data_if(type_kind::POINTER)
    }

    /// This pointer type, or vector of pointers, in another address space.
    pub fn in_space(self, space: u32) -> Type<'ir> {
        assert!(self.address_space().is_some(), "not a pointer");
        self.with_scalar(self.pointer(space).raw())
    }

    /// An integer type, or a vector of them if this is a vector.
    pub fn with_int_width(self, width: u32) -> Type<'ir> {
        assert!((1..=MOST_INT_BITS).contains(&width), "no such width");
        self.with_scalar(unsafe { LLVMIntTypeInContext(self.context(), width) })
    }

    fn with_scalar(self, scalar: LLVMTypeRef) -> Type<'ir> {
        unsafe {
            Type::from_raw(match self.kind() {
                type_kind::FIXED_VECTOR => LLVMVectorType(scalar, LLVMGetVectorSize(self.raw())),
                type_kind::SCALABLE_VECTOR => LLVMScalableVectorType(scalar, LLVMGetVectorSize(self.raw())),
                _ => scalar,
            })
        }
    }

    /// The type of a function with this result.
    pub(super) fn signature(self, parameters: impl Iterator<Item = Type<'ir>>) -> Type<'ir> {
        let mut raw: Vec<_> = parameters.map(Type::raw).collect();
        unsafe { Type::from_raw(LLVMFunctionType(self.raw(), raw.as_mut_ptr(), raw.len() as u32, 0)) }
    }

    /// A struct with no name. Here and below, `self` only says which context the type belongs to.
    pub fn struct_of(self, fields: &[Type<'ir>]) -> Type<'ir> {
        assert!(fields.iter().all(|field| field.is_data() && field.has_fixed_size()), "not a type of data");
        let mut raw: Vec<_> = fields.iter().map(|field| field.raw()).collect();
        unsafe { Type::from_raw(LLVMStructTypeInContext(self.context(), raw.as_mut_ptr(), raw.len() as u32, 0)) }
    }

    pub fn pointer(self, space: u32) -> Type<'ir> {
        assert!(space < SPACE_LIMIT, "no such address space");
        unsafe { Type::from_raw(LLVMPointerTypeInContext(self.context(), space)) }
    }

    pub fn void(self) -> Type<'ir> {
        unsafe { Type::from_raw(LLVMVoidTypeInContext(self.context())) }
    }
}
