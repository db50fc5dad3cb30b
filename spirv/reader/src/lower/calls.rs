//! Both sides of a call.

use std::rc::Rc;

use smallvec::SmallVec;

use super::lowering::Lowering;
use super::signatures::{Callee, Contents, Passing, Role, Shape};
use crate::error::Result;
use crate::llvm::{Access, Attribute, Called, Opcode, Slot, Type, Value};

fn aligned(bytes: u32) -> Access {
    Access { alignment: Some(bytes), ..Access::default() }
}

impl<'a> Lowering<'a> {
    pub(super) fn add_function(&self, name: &str, shape: Rc<Shape<'a>>) -> Callee<'a> {
        let function = self.module.add_function(name, shape.ty, self.family().convention(shape.role == Role::Kernel));
        function.add(Slot::Function, &Attribute::Flag("nounwind"));
        shape.attributes.iter().for_each(|(slot, attribute)| function.add(*slot, attribute));
        Callee { function, shape, index: None, is_convergent: false }
    }

    /// The same bits as another type, which may be wider or narrower.
    fn repack(&self, value: Value<'a>, to: Type<'a>) -> Result<Value<'a>> {
        let bits = |ty: Type| self.module.int(ty.bits() * ty.lanes().unwrap_or(1));
        // A lane that is poison must not spoil the others.
        let whole = self.build.cast(Opcode::LLVMBitCast, self.build.freeze(value), bits(value.ty()))?;
        self.build.cast(Opcode::LLVMBitCast, self.build.resize(whole, bits(to), false)?, to)
    }

    /// A caller promises no alignment.
    fn copy_struct(&self, target: Value<'a>, source: Value<'a>, ty: Type<'a>) -> Result<Value<'a>> {
        let size = self.size_type().with_bits(self.module.size_of(ty)?)?;
        self.build.copy((target, aligned(1)), (source, aligned(1)), size, false)
    }

    /// Room for a struct as itself and as its registers, which are at least as large.
    fn staging(&self, contents: Contents<'a>, registers: Type<'a>) -> Result<Value<'a>> {
        self.build.alloca(registers, Some(contents.alignment))
    }

    /// `given` is the struct, or its address.
    fn pack(&self, given: Value<'a>, contents: Contents<'a>, registers: Type<'a>) -> Result<Value<'a>> {
        let slot = self.staging(contents, registers)?;
        if given.ty().is_pointer() {
            self.copy_struct(slot, given, contents.ty)?;
        } else {
            self.build.store(given, slot, Access::default())?;
        }
        self.build.load(registers, slot, Access::default())
    }

    /// Gives the struct, or its address, whichever has the type `ty`.
    fn unpack(&self, registers: Value<'a>, contents: Contents<'a>, ty: Type<'a>) -> Result<Value<'a>> {
        let slot = self.staging(contents, registers.ty())?;
        self.build.store(registers, slot, Access::default())?;
        if ty.is_pointer() { Ok(slot) } else { self.build.load(ty, slot, Access::default()) }
    }

    /// Vectors of any size come with 16 bytes of alignment at least.
    fn access_in_memory(&self, ty: Type<'a>) -> Result<Access> {
        Ok(aligned(self.module.alignment_of(ty)?.min(16)))
    }

    pub(super) fn call(&mut self, callee: &Callee<'a>, arguments: &[Value<'a>]) -> Result<Value<'a>> {
        self.body.callees.extend(callee.index);
        self.body.is_convergent |= callee.is_convergent;
        self.call_in_shape(callee.function.into(), &callee.shape, arguments)
    }

    pub(super) fn call_in_shape(
        &self,
        callee: Called<'a>,
        shape: &Shape<'a>,
        arguments: &[Value<'a>],
    ) -> Result<Value<'a>> {
        let ((result, result_passing), mut passed) = (shape.result, SmallVec::<[_; 8]>::new());
        let (needed, given) = (shape.parameters.len(), arguments.len());
        ensure!(given >= needed, "the function takes {needed} arguments, not {given}");
        if result_passing == Passing::InMemory {
            passed.push(self.build.alloca(result, None)?);
        }
        for (&argument, &(ty, passing)) in arguments.iter().zip(&shape.parameters) {
            let argument = argument.expect_type(ty)?;
            passed.push(match passing {
                Passing::As(other) => self.repack(argument, other)?,
                Passing::InMemory => self.build.spill(argument)?,
                Passing::InRegisters(contents, registers) => self.pack(argument, contents, registers)?,
                Passing::Copied(contents) => {
                    let copy = self.build.alloca(contents.ty, Some(contents.alignment))?;
                    self.copy_struct(copy, argument, contents.ty)?;
                    copy
                }
                Passing::Returned(..) => continue,
                Passing::Direct | Passing::InArguments(..) => argument,
            });
        }
        passed.extend_from_slice(&arguments[needed..]);
        let returned = self.build.call(callee, &passed, &shape.attributes)?;
        if let Some(&(ty, Passing::Returned(contents, _))) = shape.parameters.first() {
            // Like the call in the module, this has no value.
            return self.copy_struct(arguments[0], self.unpack(returned, contents, ty)?, contents.ty);
        }
        match result_passing {
            Passing::As(_) => self.repack(returned, result),
            Passing::InMemory => self.build.load(result, passed[0], Access::default()),
            Passing::InRegisters(contents, _) => self.unpack(returned, contents, result),
            _ => Ok(returned),
        }
    }

    /// The values of the parameters, at the start of the function's body.
    pub(super) fn receive(&mut self, callee: &Callee<'a>) -> Result<Vec<Value<'a>>> {
        let (mut position, mut values) = (u32::from(callee.shape.result.1 == Passing::InMemory), Vec::new());
        for &(ty, passing) in &callee.shape.parameters {
            let mut next = || {
                position += 1;
                callee.function.parameter(position - 1)
            };
            values.push(match passing {
                Passing::Direct | Passing::Copied(_) => next(),
                Passing::As(_) => self.repack(next(), ty)?,
                Passing::InMemory => self.build.load(ty, next(), self.access_in_memory(ty)?)?,
                Passing::InRegisters(contents, _) => self.unpack(next(), contents, ty)?,
                Passing::InArguments(contents, alignment) => {
                    let size = self.size_type().with_bits(self.module.size_of(contents)?)?;
                    let copy = self.build.alloca(contents, Some(alignment))?;
                    self.build.copy((copy, aligned(alignment)), (next(), aligned(alignment)), size, false)?;
                    self.reform(copy, ty)?
                }
                Passing::Returned(contents, registers) => {
                    let slot = self.staging(contents, registers)?;
                    self.body.result = Some((slot, registers));
                    slot
                }
            });
        }
        Ok(values)
    }

    pub(super) fn leave(&self, callee: &Callee<'a>, result: Option<Value<'a>>) -> Result<Value<'a>> {
        let (ty, passing) = callee.shape.result;
        ensure!(result.is_some() || ty.is_void(), "the function must return {ty}");
        let result = match (result.map(|value| value.expect_type(ty)).transpose()?, passing, self.body.result) {
            (_, _, Some((slot, registers))) => Some(self.build.load(registers, slot, Access::default())?),
            (Some(value), Passing::As(other), _) => Some(self.repack(value, other)?),
            (Some(value), Passing::InRegisters(contents, registers), _) => Some(self.pack(value, contents, registers)?),
            (Some(value), Passing::InMemory, _) => {
                self.build.store(value, callee.function.parameter(0), self.access_in_memory(ty)?).map(|_| None)?
            }
            (result, ..) => result,
        };
        Ok(self.build.leave(result))
    }
}
