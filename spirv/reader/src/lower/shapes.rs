//! Signatures in the target's convention.

use std::rc::Rc;

use super::aggregates::FreeRegisters;
use super::lowering::Lowering;
use super::signatures::{Contents, Passing, Role, Shape, Signature};
use crate::error::Result;
use crate::llvm::{Attribute, Slot, Type};
use crate::target::{Family, Space, VectorPassing};

/// A parameter as the module has it. Its attributes become those of the IR.
struct Parameter<'a> {
    ty: Type<'a>,
    attributes: Vec<Attribute<'a>>,
}

impl<'a> Parameter<'a> {
    /// The type in its `byval` or `sret`.
    fn pointee(&self, kind: &str) -> Option<Type<'a>> {
        self.attributes.iter().find_map(|attribute| match *attribute {
            Attribute::Type(name, ty) if name == kind => Some(ty),
            _ => None,
        })
    }

    fn alignment(&self) -> Option<u32> {
        self.attributes.iter().find_map(|attribute| match *attribute {
            Attribute::Number("align", bytes) => Some(bytes as u32),
            _ => None,
        })
    }

    fn remove(&mut self, kind: &str) {
        self.attributes
            .retain(|one| !matches!(one, Attribute::Type(name, _) | Attribute::Number(name, _) if *name == kind));
    }

    fn put_on_stack(&mut self, contents: Type<'a>, alignment: u32) {
        self.remove("byval");
        self.remove("align");
        self.attributes.extend([Attribute::Type("byval", contents), Attribute::Number("align", alignment.into())]);
    }
}

impl<'a> Lowering<'a> {
    fn follows_c(&self, role: Role) -> bool {
        self.family().is_cpu() && role != Role::Internal
    }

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

    fn contents(&self, ty: Type<'a>, alignment: Option<u32>) -> Result<Contents<'a>> {
        Ok(Contents { ty, alignment: alignment.unwrap_or(1).max(self.module.alignment_of(ty)?) })
    }

    fn result_passing(&self, ty: Type<'a>, role: Role) -> Result<Passing<'a>> {
        if !ty.is_aggregate() || !self.follows_c(role) {
            return self.passing(self.vector_passing(ty, role, true));
        }
        let (contents, registers) = (self.contents(ty, None)?, self.registers_for(ty, &mut { FreeRegisters::ALL })?);
        Ok(registers.map_or(Passing::InMemory, |registers| Passing::InRegisters(contents, registers)))
    }

    /// For the first parameter of a function that returns nothing else.
    fn returned(&self, parameter: &Parameter<'a>) -> Result<Option<Passing<'a>>> {
        let Some(ty) = parameter.pointee("sret").filter(|ty| ty.is_aggregate()) else { return Ok(None) };
        let contents = self.contents(ty, parameter.alignment())?;
        Ok(self.registers_for(ty, &mut { FreeRegisters::ALL })?.map(|registers| Passing::Returned(contents, registers)))
    }

    fn struct_passing(
        &self,
        parameter: &mut Parameter<'a>,
        ty: Type<'a>,
        free: &mut FreeRegisters,
    ) -> Result<Passing<'a>> {
        let (contents, is_value) = (self.contents(ty, parameter.alignment())?, parameter.ty == ty);
        if let Some(registers) = self.registers_for(ty, free)? {
            parameter.attributes.clear();
            return Ok(Passing::InRegisters(contents, registers));
        }
        if self.family() == Family::X86_64 {
            parameter.put_on_stack(ty, contents.alignment.max(8));
            return Ok(if is_value { Passing::InMemory } else { Passing::Direct });
        }
        parameter.attributes.clear();
        Ok(if is_value { Passing::InMemory } else { Passing::Copied(contents) })
    }

    /// For a `byval` pointer. HIP's kernels have theirs in the constant space.
    fn gpu_copy_passing(&self, parameter: &mut Parameter<'a>, ty: Type<'a>, role: Role) -> Result<Passing<'a>> {
        let is_in = |space| parameter.ty == self.pointer_type(space);
        let (is_private, is_constant) = (is_in(Space::Private), is_in(Space::Constant));
        if role == Role::Kernel
            && self.family() == Family::Amdgpu
            && (is_private || is_constant || is_in(Space::Generic))
        {
            let alignment = parameter.alignment().unwrap_or(self.module.alignment_of(ty)?);
            parameter.remove("byval");
            parameter.attributes.push(Attribute::Type("byref", ty));
            return Ok(if is_constant { Passing::Direct } else { Passing::InArguments(ty, alignment) });
        }
        if is_constant && role != Role::Kernel {
            // Nothing can change it, so it needs no copy.
            parameter.remove("byval");
        } else {
            ensure!(is_private, "the target cannot pass {ty} by value through {}", parameter.ty);
        }
        Ok(Passing::Direct)
    }

    fn parameter_passing(
        &self,
        parameter: &mut Parameter<'a>,
        role: Role,
        free: &mut FreeRegisters,
    ) -> Result<Passing<'a>> {
        let (ty, copied) = (parameter.ty, parameter.pointee("byval"));
        match copied {
            Some(contents) if self.family().is_gpu() => return self.gpu_copy_passing(parameter, contents, role),
            _ if self.follows_c(role) && copied.unwrap_or(ty).is_aggregate() => {
                return self.struct_passing(parameter, copied.unwrap_or(ty), free);
            }
            Some(_) => return Ok(Passing::Direct),
            None => {}
        }
        let rule = self.vector_passing(ty, role, false);
        let passing = self.passing(rule)?;
        match passing {
            _ if rule == VectorPassing::OnStack => parameter.put_on_stack(ty, self.module.alignment_of(ty)?),
            Passing::As(other) => self.occupy_registers(other, free),
            _ => self.occupy_registers(ty, free),
        }
        Ok(passing)
    }

    pub(super) fn shape(&self, signature: &Signature<'a>, role: Role) -> Result<Rc<Shape<'a>>> {
        for ty in signature.parameters.iter().chain([&signature.result]) {
            ensure!(
                self.family().passes_bits(ty.bits()),
                "NVPTX cannot pass {ty} to or from a function before LLVM 22"
            );
        }
        let (mut types, mut parameters, mut attributes) = (Vec::new(), Vec::new(), Vec::new());
        let mut given: Vec<_> =
            signature.parameters.iter().map(|&ty| Parameter { ty, attributes: Vec::new() }).collect();
        for (slot, attribute) in signature.attributes.iter().cloned() {
            match slot {
                Slot::Parameter(position) => given[position as usize].attributes.push(attribute),
                _ => attributes.push((slot, attribute)),
            }
        }
        let (result, private, mut free) =
            (self.result_passing(signature.result, role)?, self.pointer_type(Space::Private), FreeRegisters::ALL);
        let mut returned = match result {
            Passing::As(ty) | Passing::InRegisters(_, ty) => ty,
            Passing::InMemory => {
                types.push(private);
                self.occupy_registers(private, &mut free);
                attributes.push((Slot::Parameter(0), Attribute::Type("sret", signature.result)));
                self.module.void()
            }
            _ => signature.result,
        };
        let may_return_first = self.family().is_cpu()
            && role == Role::External
            && signature.result.is_void()
            && !signature.builds_result_in_place;
        for mut parameter in given {
            let as_result = if may_return_first && parameters.is_empty() { self.returned(&parameter)? } else { None };
            let passing = as_result.map_or_else(|| self.parameter_passing(&mut parameter, role, &mut free), Ok)?;
            parameters.push((parameter.ty, passing));
            let slot = Slot::Parameter(types.len() as u32);
            types.push(match passing {
                Passing::Direct | Passing::Copied(_) => parameter.ty,
                Passing::As(other) | Passing::InRegisters(_, other) => other,
                Passing::InMemory => private,
                Passing::InArguments(..) => self.pointer_type(Space::Constant),
                Passing::Returned(_, registers) => {
                    returned = registers;
                    continue;
                }
            });
            attributes.extend(parameter.attributes.into_iter().map(|attribute| (slot, attribute)));
        }
        let ty = returned.function(&types, signature.is_variadic)?;
        Ok(Rc::new(Shape { ty, role, result: (signature.result, result), parameters, attributes }))
    }
}
