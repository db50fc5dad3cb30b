//! Pointers to functions, and calls through them.
//!
//! Such a call has only its operands to go by, so every function whose address is taken has the convention of one that
//! other modules see.

use spirv::FunctionParameterAttribute;

use super::globals::MemoryAttributes;
use super::handler::Operation;
use super::ids::Object;
use super::kinds::{Kind, Ty};
use super::lowering::Lowering;
use super::signatures::{Role, Signature};
use crate::error::Result;
use crate::llvm::{Attribute, Called, Slot, Value};
use crate::target::Space;

pub const NARROW_ADDRESS: &str =
    "the target's private and local pointers are too narrow for a function's address; it needs CodeSectionINTEL";

impl<'a> Lowering<'a> {
    pub(super) fn points_to_function(&self, pointer: Ty<'a>) -> bool {
        pointer.pointee().and_then(|id| self.ty(id)).is_ok_and(|pointee| matches!(pointee.kind, Kind::Function { .. }))
    }

    /// A constant is judged once it is known to be used: a list of constructors takes the function out of its casts.
    pub(super) fn expect_room_for_code(&self, pointer: Ty<'a>) -> Result<()> {
        let space = pointer.space().unwrap_or(Space::Generic);
        ensure!(self.family().stored_space(space) == space, "{NARROW_ADDRESS}");
        Ok(())
    }

    /// Constants come before functions, so this is a placeholder until the end.
    pub(super) fn address_of_function(&mut self, function: u32) -> Result<Value<'a>> {
        if let Some(&placeholder) = self.function_pointers.placeholders.get(&function) {
            return Ok(placeholder);
        }
        let placeholder = self.module.placeholder()?;
        self.function_pointers.placeholders.insert(function, placeholder);
        Ok(placeholder)
    }

    pub(super) fn constant_function_pointer(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let function = it.operands.word()?;
        ensure!(self.source.function_ids.contains(&function), "%{function} is not a function");
        let address = self.address_of_function(function)?;
        self.cast_pointer(address, it.ty.llvm)
    }

    pub(super) fn resolve_function_pointers(&self) -> Result<()> {
        for (&function, &placeholder) in &self.function_pointers.placeholders {
            self.module.replace(placeholder, self.functions[self.function_index(function)?].callee.function);
        }
        Ok(())
    }

    /// Gives a function whose address is taken a signature that any call through a pointer can meet.
    pub(super) fn prepare_for_pointers(&mut self, signature: &mut Signature<'a>) -> Result<()> {
        let is_extension = |attribute: &Attribute| matches!(attribute, Attribute::Flag("zeroext" | "signext"));
        signature.attributes.retain(|(slot, attribute)| *slot == Slot::Result || !is_extension(attribute));
        signature.builds_result_in_place = self.function_pointers.may_lead_to_cxx;
        let own = signature.attributes.iter().filter(|(_, attribute)| matches!(attribute, Attribute::Type(..)));
        let own = Some(own.cloned().collect());
        let ty = signature.result.function(&signature.parameters, false)?;
        let shared = self.function_pointers.attributes.entry(ty).or_insert_with(|| own.clone());
        if *shared != own {
            *shared = None;
        }
        Ok(())
    }

    /// llvm-spirv decorates the call. Other producers leave it to the functions that the pointer may lead to.
    fn call_attributes(
        &self,
        call: u32,
        arguments: &[Object<'a>],
        plain: &Signature<'a>,
    ) -> Result<MemoryAttributes<'a>> {
        use FunctionParameterAttribute::*;
        let given = self.source.decorations.argument_attributes.get(&call);
        if given.is_none() && !self.source.is_from_llvm_spirv() {
            let shared = self.function_pointers.attributes.get(&plain.result.function(&plain.parameters, false)?);
            return shared.cloned().unwrap_or(Some(Vec::new())).ok_or_else(|| {
                error!("the functions that it may call differ in ByVal or Sret, and it has no ArgumentAttributeINTEL")
            });
        }
        let mut attributes = Vec::new();
        for &(position, number) in given.into_iter().flatten() {
            let Some(&argument) = arguments.get(position as usize) else { bail!("it has no argument {position}") };
            let contents = || self.pointee(argument).and_then(|ty| ty.stored.expect_sized().map(|()| ty.stored));
            let attribute = match FunctionParameterAttribute::from_u32(number) {
                Some(ByVal) => Attribute::Type("byval", contents()?),
                Some(Sret) => Attribute::Type("sret", contents()?),
                Some(Zext) => Attribute::Flag("zeroext"),
                Some(Sext) => Attribute::Flag("signext"),
                _ => continue,
            };
            attributes.push((Slot::Parameter(position), attribute));
        }
        Ok(attributes)
    }

    pub(super) fn call_pointer(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let pointer = self.next_object(it.operands)?;
        self.expect_room_for_code(self.ty(pointer.ty)?)?;
        let address = self.cast_pointer(pointer.value, self.pointer_type(self.family().code_space()))?;
        let arguments = it.operands.rest().iter().map(|&id| self.object(id)).collect::<Result<Vec<_>>>()?;
        let values: Vec<_> = arguments.iter().map(|argument| argument.value).collect();
        let mut signature = Signature::of(&values, it.ty.llvm);
        signature.builds_result_in_place = self.function_pointers.may_lead_to_cxx;
        signature.attributes = self.call_attributes(it.id, &arguments, &signature)?;
        // It may lead to a barrier.
        signature.attributes.push((Slot::Function, Attribute::Flag("convergent")));
        self.body.is_convergent = true;
        let shape = self.shape(&signature, Role::External)?;
        self.call_in_shape(Called::through(address, shape.ty, self.family().convention(false))?, &shape, &values)
    }
}
