//! Types as a debugger sees them. Sizes and offsets are in bits.

use llvm_sys::core::LLVMMDNodeInContext2;
use llvm_sys::debuginfo::*;
use llvm_sys::prelude::*;

use super::nodes::*;
use crate::llvm::strings::UNNAMED;

unsafe extern "C" {
    fn ferrule_settle_composite(temporary: LLVMMetadataRef) -> LLVMMetadataRef;
    fn ferrule_set_members(composite: LLVMMetadataRef, members: LLVMMetadataRef);
}

/// A struct, class or union.
#[derive(Clone, Copy)]
pub struct Composite<'m>(Type<'m>);

/// A field, a base or a method.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Member<'m>(Type<'m>);

pub struct MemberDescription<'m> {
    pub ty: Type<'m>,
    pub offset: u64,
    pub bits: u64,
    pub is_bit_field: bool,
}

impl<'m> Composite<'m> {
    pub fn as_type(self) -> Type<'m> {
        self.0
    }

    pub fn as_scope(self) -> Scope<'m> {
        Scope::wrap(self.0.0)
    }
}

impl<'m> From<Subprogram<'m>> for Member<'m> {
    fn from(method: Subprogram<'m>) -> Self {
        Self(Type::wrap(method.0))
    }
}

impl<'m> Unit<'m> {
    /// `encoding` is DWARF's, or zero for a type of which only the name is known.
    pub fn basic_type(&self, name: &str, bits: u64, encoding: u32) -> Type<'m> {
        Type::wrap(match encoding {
            0 if bits == 0 => unsafe { LLVMDIBuilderCreateUnspecifiedType(self.raw, start(name), name.len()) },
            _ => unsafe { LLVMDIBuilderCreateBasicType(self.raw, start(name), name.len(), bits, encoding, 0) },
        })
    }

    pub fn pointer_type(&self, pointee: Type<'m>, bits: u64, space: u32) -> Type<'m> {
        Type::wrap(unsafe { LLVMDIBuilderCreatePointerType(self.raw, pointee.0, bits, 0, space, UNNAMED, 0) })
    }

    /// As that of `this`, by which a debugger tells a method from a static one.
    pub fn artificial(&self, ty: Type<'m>) -> Type<'m> {
        assert!(ty != Type::VOID);
        Type::wrap(unsafe { LLVMDIBuilderCreateArtificialType(self.raw, ty.0) })
    }

    pub fn member_pointer_type(&self, pointee: Type<'m>, class: Composite<'m>, bits: u64) -> Type<'m> {
        Type::wrap(unsafe { LLVMDIBuilderCreateMemberPointerType(self.raw, pointee.0, class.0.0, bits, 0, 0) })
    }

    /// `tag` is DWARF's, for a qualifier or a reference.
    pub fn derived_type(&self, tag: u32, base: Type<'m>) -> Type<'m> {
        Type::wrap(unsafe { LLVMDIBuilderCreateQualifiedType(self.raw, tag, base.0) })
    }

    pub fn typedef(&self, what: Description<'m, '_>, base: Type<'m>) -> Type<'m> {
        let Description { name, scope, file, line, .. } = what;
        Type::wrap(unsafe {
            LLVMDIBuilderCreateTypedef(self.raw, base.0, start(name), name.len(), file.0, line, scope.0, 0)
        })
    }

    /// A length of -1 is unknown.
    pub fn array_type(&self, element: Type<'m>, lengths: &[i64], bits: u64) -> Type<'m> {
        let range = |&length| unsafe { LLVMDIBuilderGetOrCreateSubrange(self.raw, 0, length) };
        let mut ranges: Vec<_> = lengths.iter().map(range).collect();
        let (list, count) = (ranges.as_mut_ptr(), ranges.len() as u32);
        Type::wrap(unsafe { LLVMDIBuilderCreateArrayType(self.raw, bits, 0, element.0, list, count) })
    }

    pub fn vector_type(&self, lane: Type<'m>, lanes: u32, bits: u64) -> Type<'m> {
        Type::wrap(unsafe {
            let mut range = LLVMDIBuilderGetOrCreateSubrange(self.raw, 0, lanes.into());
            LLVMDIBuilderCreateVectorType(self.raw, bits, 0, lane.0, &mut range, 1)
        })
    }

    /// The result, and then the parameters.
    pub fn signature(&self, types: &[Type<'m>]) -> Signature<'m> {
        let (list, count) = (types.as_ptr().cast_mut().cast(), types.len() as u32);
        Signature::wrap(unsafe { LLVMDIBuilderCreateSubroutineType(self.raw, self.file.0, list, count, 0) })
    }

    pub fn enumeration(
        &self,
        what: Description<'m, '_>,
        base: Type<'m>,
        bits: u64,
        values: &[(&str, i64)],
        is_unsigned: bool,
    ) -> Type<'m> {
        let (Description { name, scope, file, line, .. }, raw) = (what, self.raw);
        let enumerator = |&(name, value): &(&str, i64)| unsafe {
            LLVMDIBuilderCreateEnumerator(raw, start(name), name.len(), value, is_unsigned.into())
        };
        let mut values: Vec<_> = values.iter().map(enumerator).collect();
        let (text, length, list, count) = (start(name), name.len(), values.as_mut_ptr(), values.len() as u32);
        Type::wrap(unsafe {
            LLVMDIBuilderCreateEnumerationType(raw, scope.0, text, length, file.0, line, bits, 0, list, count, base.0)
        })
    }

    /// `tag` is DWARF's. It has no members yet.
    pub fn composite(&self, what: Description<'m, '_>, tag: u32, bits: u64) -> Composite<'m> {
        let Description { name, scope, file, line, flags } = what;
        #[rustfmt::skip]
        let temporary = unsafe {
            LLVMDIBuilderCreateReplaceableCompositeType(
                self.raw, tag, start(name), name.len(), scope.0, file.0, line, 0, bits, 0, flags.0, UNNAMED, 0,
            )
        };
        Composite(Type::wrap(unsafe { ferrule_settle_composite(temporary) }))
    }

    pub fn field(&self, what: Description<'m, '_>, member: MemberDescription<'m>) -> Member<'m> {
        let (Description { name, scope, file, line, flags }, MemberDescription { ty, offset, bits, .. }) =
            (what, &member);
        let (raw, text, length, offset, bits) = (self.raw, start(name), name.len(), *offset, *bits);
        Member(Type::wrap(match member.is_bit_field {
            true => unsafe {
                LLVMDIBuilderCreateBitFieldMemberType(
                    raw,
                    scope.0,
                    text,
                    length,
                    file.0,
                    line,
                    bits,
                    offset,
                    offset & !7,
                    flags.0,
                    ty.0,
                )
            },
            false => unsafe {
                LLVMDIBuilderCreateMemberType(raw, scope.0, text, length, file.0, line, bits, 0, offset, flags.0, ty.0)
            },
        }))
    }

    pub fn base(&self, class: Composite<'m>, base: Type<'m>, offset: u64, flags: Flags) -> Member<'m> {
        Member(Type::wrap(unsafe { LLVMDIBuilderCreateInheritance(self.raw, class.0.0, base.0, offset, 0, flags.0) }))
    }

    pub fn set_members(&self, composite: Composite<'m>, members: &[Member<'m>]) {
        unsafe {
            let list = LLVMMDNodeInContext2(self.module.context, members.as_ptr().cast_mut().cast(), members.len());
            ferrule_set_members(composite.0.0, list);
        }
    }
}
