//! Types.

use std::marker::PhantomData;

use crate::sys::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Type<'ir>(LLVMTypeRef, PhantomData<&'ir ()>);

impl<'ir> Type<'ir> {
    /// # Safety
    /// `raw` is a type of a context that lives for `'ir`.
    pub(super) unsafe fn from_raw(raw: LLVMTypeRef) -> Self {
        Self(raw, PhantomData)
    }

    pub(super) fn raw(self) -> LLVMTypeRef {
        self.0
    }

    fn header(self) -> FerruleTypeLayout {
        unsafe { self.0.cast::<FerruleTypeLayout>().read() }
    }

    pub(super) fn context(self) -> LLVMContextRef {
        self.header().context
    }

    fn is(self, kind: FerruleTypeKind) -> bool {
        self.header().kind_and_data & 0xff == kind as u32
    }

    fn data_if(self, kind: FerruleTypeKind) -> Option<u32> {
        self.is(kind).then(|| self.header().kind_and_data >> 8)
    }

    /// One pointer, and no vector of them.
    pub fn is_pointer(self) -> bool {
        self.is(FerruleTypeKind::Pointer)
    }

    pub fn is_struct(self) -> bool {
        self.is(FerruleTypeKind::Struct)
    }

    pub fn is_aggregate(self) -> bool {
        self.is_struct() || self.is(FerruleTypeKind::Array)
    }

    pub fn is_vector(self) -> bool {
        self.is(FerruleTypeKind::FixedVector) || self.is(FerruleTypeKind::ScalableVector)
    }

    /// Whether values of this type are plain data: numbers, pointers, and vectors and aggregates.
    pub fn is_data(self) -> bool {
        let kind = self.header().kind_and_data & 0xff;
        kind <= FerruleTypeKind::LastFloat as u32
            || self.is(FerruleTypeKind::Integer)
            || self.is(FerruleTypeKind::Pointer)
            || self.is_vector()
            || self.is_aggregate()
    }

    pub fn int_width(self) -> Option<u32> {
        self.data_if(FerruleTypeKind::Integer)
    }

    /// The length of a vector of fixed length.
    pub fn lanes(self) -> Option<u32> {
        self.is(FerruleTypeKind::FixedVector).then(|| unsafe { LLVMGetVectorSize(self.0) })
    }

    /// The size of an integer, of a half, float or double, or of a vector of them.
    pub fn bits(self) -> Option<u64> {
        let scalar = self.scalar().int_width().or_else(|| match unsafe { LLVMGetTypeKind(self.scalar().0) } {
            LLVMTypeKind::LLVMHalfTypeKind | LLVMTypeKind::LLVMBFloatTypeKind => Some(16),
            LLVMTypeKind::LLVMFloatTypeKind => Some(32),
            LLVMTypeKind::LLVMDoubleTypeKind => Some(64),
            _ => None,
        })?;
        Some(u64::from(scalar) * u64::from(if self.is_vector() { self.lanes()? } else { 1 }))
    }

    /// A vector of this type's scalar.
    pub fn vector(self, lanes: u32) -> Type<'ir> {
        assert!(lanes > 0 && (self.scalar().bits().is_some() || self.address_space().is_some()));
        unsafe { Type::from_raw(LLVMVectorType(self.scalar().0, lanes)) }
    }

    pub fn array_length(self) -> Option<u64> {
        self.is(FerruleTypeKind::Array).then(|| unsafe { ferrule_array_length(self.0) })
    }

    /// A struct's fields, the element of an array or vector, or a function's result and then its parameters.
    pub fn contained(self) -> impl ExactSizeIterator<Item = Type<'ir>> + use<'ir> {
        let header = self.header();
        (0..header.contained_count as usize).map(move |index| unsafe { Type::from_raw(*header.contained.add(index)) })
    }

    pub fn element(self) -> Type<'ir> {
        self.contained().next().expect("type has no element")
    }

    /// The type of one lane of a vector; otherwise the type itself.
    pub fn scalar(self) -> Type<'ir> {
        if self.is_vector() { self.element() } else { self }
    }

    /// The address space of a pointer, or of a vector of pointers.
    pub fn address_space(self) -> Option<u32> {
        self.scalar().data_if(FerruleTypeKind::Pointer)
    }

    /// This pointer type, or vector of pointers, in another address space.
    pub fn in_space(self, space: u32) -> Type<'ir> {
        assert!(self.address_space().is_some() && space < 1 << 24);
        self.with_scalar(unsafe { LLVMPointerTypeInContext(self.context(), space) })
    }

    /// An integer type, or a vector of them if this is a vector.
    pub fn with_int_width(self, width: u32) -> Type<'ir> {
        assert!((1..=1 << 23).contains(&width));
        self.with_scalar(unsafe { LLVMIntTypeInContext(self.context(), width) })
    }

    fn with_scalar(self, scalar: LLVMTypeRef) -> Type<'ir> {
        unsafe {
            Type::from_raw(if self.is(FerruleTypeKind::FixedVector) {
                LLVMVectorType(scalar, LLVMGetVectorSize(self.0))
            } else if self.is_vector() {
                LLVMScalableVectorType(scalar, LLVMGetVectorSize(self.0))
            } else {
                scalar
            })
        }
    }
}
