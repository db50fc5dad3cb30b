//! Signatures in the target's convention, and both sides of a call.

use std::rc::Rc;

use smallvec::SmallVec;

use super::lowering::Lowering;
use super::signatures::{Callee, Passing, Role, Shape, Signature};
use crate::error::Result;
use crate::llvm::{Access, Attribute, Opcode, Slot, Type, Value};
use crate::target::{Family, Space, VectorPassing};

impl<'a> Lowering<'a> {
    fn vector_passing(&self, ty: Type<'a>, role: Role, is_result: bool) -> VectorPassing {
        match ty.lanes().filter(|_| role == Role::External && ty.bits() >= 8 && ty.bits().is_power_of_two()) {
            Some(lanes) => self.target.vector_passing(lanes, ty.bits(), is_result),
            None => VectorPassing::Direct,
        }
    }

    fn passing(&self, passing: VectorPassing) -> Result<Passing<'a>> {
        Ok(match passing {
            VectorPassing::Direct => Passing::Direct,
            VectorPassing::AsInteger(bits) => Passing::As(self.module.int(bits)),
            VectorPassing::AsDouble => Passing::As(self.module.float(64)?),
            VectorPassing::AsWords(lanes) => Passing::As(self.module.int(32).vector(lanes)?),
            VectorPassing::OnStack | VectorPassing::ByPointer => Passing::InMemory,
        })
    }

    pub(super) fn shape(&self, signature: &Signature<'a>, role: Role) -> Result<Rc<Shape<'a>>> {
        let (mut types, mut parameters, mut attributes) = (Vec::new(), Vec::new(), Vec::new());
        let result = self.passing(self.vector_passing(signature.result, role, true))?;
        let returned = match result {
            Passing::As(ty) => ty,
            Passing::InMemory => {
                types.push(self.pointer_type(Space::Private));
                attributes.push((Slot::Parameter(0), Attribute::Type("sret", signature.result)));
                self.module.void()
            }
            _ => signature.result,
        };
        let hidden = types.len() as u32;
        for (position, &ty) in (hidden..).zip(&signature.parameters) {
            let rule = self.vector_passing(ty, role, false);
            if rule == VectorPassing::OnStack {
                attributes.push((Slot::Parameter(position), Attribute::Type("byval", ty)));
                attributes.push((
                    Slot::Parameter(position),
                    Attribute::Number("align", self.module.alignment_of(ty)?.into()),
                ));
            }
            parameters.push((ty, self.passing(rule)?));
        }
        for (slot, attribute) in &signature.attributes {
            let Slot::Parameter(position) = *slot else {
                attributes.push((*slot, attribute.clone()));
                continue;
            };
            let passing = &mut parameters[position as usize].1;
            let attribute = match (attribute, &mut *passing) {
                (&Attribute::Type("byval", ty), _) if role == Role::Kernel && self.family() == Family::Amdgpu => {
                    *passing = Passing::InArguments(ty, self.module.alignment_of(ty)?);
                    Attribute::Type("byref", ty)
                }
                (&Attribute::Number("align", bytes), Passing::InArguments(_, alignment)) => {
                    *alignment = bytes as u32;
                    attribute.clone()
                }
                _ => attribute.clone(),
            };
            attributes.push((Slot::Parameter(position + hidden), attribute));
        }
        types.extend(parameters.iter().map(|&(ty, passing)| match passing {
            Passing::Direct => ty,
            Passing::As(other) => other,
            Passing::InMemory => self.pointer_type(Space::Private),
            Passing::InArguments(..) => self.pointer_type(Space::Constant),
        }));
        let ty = returned.function(&types, signature.is_variadic)?;
        Ok(Rc::new(Shape { ty, role, result: (signature.result, result), parameters, attributes }))
    }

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

    pub(super) fn call(&mut self, callee: &Callee<'a>, arguments: &[Value<'a>]) -> Result<Value<'a>> {
        let (shape, mut passed) = (&callee.shape, SmallVec::<[_; 8]>::new());
        let (result, result_passing) = shape.result;
        if result_passing == Passing::InMemory {
            passed.push(self.build.alloca(result, None)?);
        }
        for (position, &argument) in arguments.iter().enumerate() {
            passed.push(match shape.parameters.get(position) {
                Some(&(ty, Passing::As(other))) => self.repack(argument.expect_type(ty)?, other)?,
                Some(&(ty, Passing::InMemory)) => self.build.spill(argument.expect_type(ty)?)?,
                _ => argument,
            });
        }
        self.body.callees.extend(callee.index);
        self.body.is_convergent |= callee.is_convergent;
        let returned = self.build.call(callee.function, &passed, &shape.attributes)?;
        match result_passing {
            Passing::As(_) => self.repack(returned, result),
            Passing::InMemory => self.build.load(result, passed[0], Access::default()),
            _ => Ok(returned),
        }
    }

    /// The values of the parameters, at the start of the function's body.
    pub(super) fn receive(&self, callee: &Callee<'a>) -> Result<Vec<Value<'a>>> {
        let hidden = u32::from(callee.shape.result.1 == Passing::InMemory);
        let unpack = |(position, &(ty, passing)): (u32, &(Type<'a>, Passing<'a>))| {
            let given = callee.function.parameter(position);
            match passing {
                Passing::Direct => Ok(given),
                Passing::As(_) => self.repack(given, ty),
                Passing::InMemory => self.build.load(ty, given, Access { alignment: Some(16), ..Access::default() }),
                Passing::InArguments(contents, alignment) => {
                    let access = Access { alignment: Some(alignment), ..Access::default() };
                    let size = self.size_type().with_bits(self.module.size_of(contents)?)?;
                    let copy = self.build.alloca(contents, Some(alignment))?;
                    self.build.copy((copy, access), (given, access), size, false)?;
                    self.reform(copy, ty)
                }
            }
        };
        (hidden..).zip(&callee.shape.parameters).map(unpack).collect()
    }

    pub(super) fn leave(&self, callee: &Callee<'a>, result: Option<Value<'a>>) -> Result<Value<'a>> {
        let (ty, passing) = callee.shape.result;
        ensure!(result.is_some() || ty.is_void(), "the function must return {ty}");
        let result = match (result.map(|value| value.expect_type(ty)).transpose()?, passing) {
            (Some(value), Passing::As(other)) => Some(self.repack(value, other)?),
            (Some(value), Passing::InMemory) => {
                let access = Access { alignment: Some(16), ..Access::default() };
                self.build.store(value, callee.function.parameter(0), access).map(|_| None)?
            }
            (result, _) => result,
        };
        Ok(self.build.leave(result))
    }
}
