//! Types.

use std::fmt;
use std::marker::PhantomData;

use llvm_sys::LLVMTypeKind::{self, *};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::target::*;
use smallvec::SmallVec;

use super::module::Module;
use super::strings::{c_string, take_message};
use super::version::type_kind_number;
use crate::error::Result;
use crate::limits::INTEGER_BITS;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Type<'m>(pub(super) LLVMTypeRef, PhantomData<&'m ()>);

pub(super) fn wrap<'m>(raw: LLVMTypeRef) -> Type<'m> {
    Type(raw, PhantomData)
}

/// LLVM takes lists by mutable pointer, but only reads them.
pub(super) fn list(types: &[Type]) -> *mut LLVMTypeRef {
    types.as_ptr().cast_mut().cast()
}

impl Module {
    pub fn void(&self) -> Type<'_> {
        wrap(unsafe { LLVMVoidTypeInContext(self.context) })
    }

    pub fn int(&self, bits: u32) -> Type<'_> {
        assert!((1..=2 * INTEGER_BITS).contains(&bits));
        wrap(unsafe { LLVMIntTypeInContext(self.context, bits) })
    }

    pub fn float(&self, bits: u32) -> Result<Type<'_>> {
        Ok(wrap(match bits {
            16 => unsafe { LLVMHalfTypeInContext(self.context) },
            32 => unsafe { LLVMFloatTypeInContext(self.context) },
            64 => unsafe { LLVMDoubleTypeInContext(self.context) },
            _ => bail!("floats of {bits} bits are not supported"),
        }))
    }

    pub fn bfloat(&self) -> Type<'_> {
        wrap(unsafe { LLVMBFloatTypeInContext(self.context) })
    }

    pub fn pointer(&self, space: u32) -> Type<'_> {
        wrap(unsafe { LLVMPointerTypeInContext(self.context, space) })
    }

    pub fn target_type<'m>(&'m self, name: &str, types: &[Type<'m>], numbers: &[u32]) -> Type<'m> {
        let (name, number_list, count) = (c_string(name), numbers.as_ptr().cast_mut(), numbers.len() as u32);
        wrap(unsafe {
            LLVMTargetExtTypeInContext(self.context, name.as_ptr(), list(types), types.len() as u32, number_list, count)
        })
    }

    pub fn opaque_struct(&self, name: &str) -> Type<'_> {
        wrap(unsafe { LLVMStructCreateNamed(self.context, c_string(name).as_ptr()) })
    }

    pub fn structure<'m>(&'m self, name: &str, members: &[Type<'m>], packed: bool) -> Result<Type<'m>> {
        members.iter().try_for_each(|member| member.expect_sized())?;
        let made = self.opaque_struct(name);
        unsafe { LLVMStructSetBody(made.0, list(members), members.len() as u32, packed.into()) };
        Ok(made)
    }

    /// A struct with no name.
    pub fn tuple<'m>(&'m self, members: &[Type<'m>]) -> Result<Type<'m>> {
        members.iter().try_for_each(|member| member.expect_sized())?;
        Ok(wrap(unsafe { LLVMStructTypeInContext(self.context, list(members), members.len() as u32, 0) }))
    }

    /// Of a member or an element.
    pub fn offset_of(&self, whole: Type, index: u32) -> Result<u64> {
        let part = whole.part(index)?;
        if !whole.is_struct() {
            return Ok(self.size_of(part)? * u64::from(index));
        }
        Ok(unsafe { LLVMOffsetOfElement(LLVMGetModuleDataLayout(self.raw), whole.0, index) })
    }

    /// The bytes from one element of an array to the next.
    pub fn size_of(&self, ty: Type) -> Result<u64> {
        ty.expect_sized()?;
        Ok(unsafe { LLVMABISizeOfType(LLVMGetModuleDataLayout(self.raw), ty.0) })
    }

    pub fn alignment_of(&self, ty: Type) -> Result<u32> {
        ty.expect_sized()?;
        Ok(unsafe { LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(self.raw), ty.0) })
    }
}

impl<'m> Type<'m> {
    /// `None` for a kind that the reader has no use for, such as only a library has.
    fn kind(self) -> Option<LLVMTypeKind> {
        const KNOWN: [LLVMTypeKind; 11] = [
            LLVMIntegerTypeKind,
            LLVMPointerTypeKind,
            LLVMVectorTypeKind,
            LLVMFloatTypeKind,
            LLVMDoubleTypeKind,
            LLVMHalfTypeKind,
            LLVMVoidTypeKind,
            LLVMStructTypeKind,
            LLVMArrayTypeKind,
            LLVMFunctionTypeKind,
            LLVMBFloatTypeKind,
        ];
        let number = unsafe { type_kind_number(self.0) };
        KNOWN.into_iter().find(|&kind| kind as u32 == number)
    }

    pub(super) fn context(self) -> LLVMContextRef {
        unsafe { LLVMGetTypeContext(self.0) }
    }

    pub fn expect_sized(self) -> Result<()> {
        ensure!(unsafe { LLVMTypeIsSized(self.0) } != 0, "no value can have the type {self}");
        Ok(())
    }

    pub fn vector(self, lanes: u32) -> Result<Self> {
        ensure!(lanes > 0 && self.is_number() && self.lanes().is_none(), "there is no vector of {lanes} x {self}");
        Ok(wrap(unsafe { LLVMVectorType(self.0, lanes) }))
    }

    pub fn array(self, length: u64) -> Result<Self> {
        self.expect_sized()?;
        Ok(wrap(unsafe { LLVMArrayType2(self.0, length) }))
    }

    /// The type of a function that returns this.
    pub fn function(self, parameters: &[Self], variadic: bool) -> Result<Self> {
        parameters.iter().chain([&self].into_iter().filter(|ty| !ty.is_void())).try_for_each(|ty| ty.expect_sized())?;
        Ok(wrap(unsafe { LLVMFunctionType(self.0, list(parameters), parameters.len() as u32, variadic.into()) }))
    }

    /// Of a function type.
    pub fn parameters(self) -> SmallVec<[Self; 8]> {
        assert!(self.is_function());
        let mut parameters = SmallVec::<[Self; 8]>::from_elem(self, unsafe { LLVMCountParamTypes(self.0) } as usize);
        unsafe { LLVMGetParamTypes(self.0, parameters.as_mut_ptr().cast()) };
        parameters
    }

    pub fn is_void(self) -> bool {
        self.kind() == Some(LLVMVoidTypeKind)
    }

    pub fn is_pointer(self) -> bool {
        self.kind() == Some(LLVMPointerTypeKind)
    }

    pub fn is_struct(self) -> bool {
        self.kind() == Some(LLVMStructTypeKind)
    }

    /// A struct or an array.
    pub fn is_aggregate(self) -> bool {
        matches!(self.kind(), Some(LLVMStructTypeKind | LLVMArrayTypeKind))
    }

    pub fn is_packed(self) -> bool {
        self.is_struct() && unsafe { LLVMIsPackedStruct(self.0) } != 0
    }

    pub(super) fn is_function(self) -> bool {
        self.kind() == Some(LLVMFunctionTypeKind)
    }

    pub(super) fn is_variadic(self) -> bool {
        self.is_function() && unsafe { LLVMIsFunctionVarArg(self.0) } != 0
    }

    /// An integer or Boolean, or a vector of them.
    pub fn is_int(self) -> bool {
        self.scalar().kind() == Some(LLVMIntegerTypeKind)
    }

    pub fn is_scalar_int(self) -> bool {
        self.kind() == Some(LLVMIntegerTypeKind)
    }

    /// A Boolean, or a vector of them.
    pub fn is_bool(self) -> bool {
        self.bits() == 1
    }

    /// A float, or a vector of them.
    pub fn is_float(self) -> bool {
        matches!(
            self.scalar().kind(),
            Some(LLVMHalfTypeKind | LLVMBFloatTypeKind | LLVMFloatTypeKind | LLVMDoubleTypeKind)
        )
    }

    /// A bfloat16, or a vector of them.
    pub fn is_bfloat(self) -> bool {
        self.scalar().kind() == Some(LLVMBFloatTypeKind)
    }

    pub fn is_number(self) -> bool {
        self.bits() > 0
    }

    /// The width of a number, or of one lane of a vector. Zero for other types.
    pub fn bits(self) -> u32 {
        match self.kind() {
            Some(LLVMIntegerTypeKind) => unsafe { LLVMGetIntTypeWidth(self.0) },
            Some(LLVMHalfTypeKind | LLVMBFloatTypeKind) => 16,
            Some(LLVMFloatTypeKind) => 32,
            Some(LLVMDoubleTypeKind) => 64,
            Some(LLVMVectorTypeKind) => self.scalar().bits(),
            _ => 0,
        }
    }

    pub fn lanes(self) -> Option<u32> {
        (self.kind() == Some(LLVMVectorTypeKind)).then(|| unsafe { LLVMGetVectorSize(self.0) })
    }

    pub fn scalar(self) -> Self {
        if self.kind() == Some(LLVMVectorTypeKind) { wrap(unsafe { LLVMGetElementType(self.0) }) } else { self }
    }

    /// A number type, with as many lanes as this has.
    pub fn with_scalar(self, scalar: Self) -> Self {
        assert!(scalar.is_number() && scalar.lanes().is_none());
        self.lanes().map_or(scalar, |lanes| wrap(unsafe { LLVMVectorType(scalar.0, lanes) }))
    }

    /// The number of members, elements or lanes.
    pub fn part_count(self) -> Option<u64> {
        match self.kind() {
            Some(LLVMStructTypeKind) => Some(unsafe { LLVMCountStructElementTypes(self.0) }.into()),
            Some(LLVMArrayTypeKind) => Some(unsafe { LLVMGetArrayLength2(self.0) }),
            _ => self.lanes().map(u64::from),
        }
    }

    pub fn part(self, index: u32) -> Result<Self> {
        ensure!(self.part_count().is_some_and(|count| u64::from(index) < count), "{self} has no part {index}");
        Ok(wrap(unsafe {
            if self.is_struct() { LLVMStructGetTypeAtIndex(self.0, index) } else { LLVMGetElementType(self.0) }
        }))
    }

    /// Of an array or vector.
    pub(super) fn element(self) -> Result<Self> {
        ensure!(!self.is_struct() && self.part_count().is_some(), "{self} has no elements");
        Ok(wrap(unsafe { LLVMGetElementType(self.0) }))
    }

    pub fn address_space(self) -> Result<u32> {
        ensure!(self.is_pointer(), "{self} is not a pointer");
        Ok(unsafe { LLVMGetPointerAddressSpace(self.0) })
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = unsafe { take_message(LLVMPrintTypeToString(self.0)) }.unwrap_or_default();
        out.write_str(text.split(" = type").next().unwrap_or_default())
    }
}
