//! Variables.

use spirv::{Decoration, LinkageType, Op};

use super::globals::Initializer;
use super::handler::Operation;
use super::ids::{Entry, Object, Origin};
use super::lowering::Lowering;
use crate::decode::{Instruction, Operands};
use crate::error::Result;
use crate::llvm::{Access, Value, Variable};
use crate::target::Space;

impl<'a> Lowering<'a> {
    pub(super) fn alignment(&self, id: u32) -> Result<Option<u32>> {
        let by_id = self.source.decorations.number(id, Decoration::AlignmentId)?.map(|id| self.constant_word(id));
        let alignment = by_id.transpose()?.or(self.source.decorations.number(id, Decoration::Alignment)?);
        // clang gives some variables an alignment that is no power of two.
        Ok(alignment.filter(|&bytes| bytes != 0).map(|bytes| 1 << bytes.trailing_zeros()))
    }

    /// A constant may need a variable's address before the variable's turn.
    pub(super) fn define_variable_once(&mut self, id: u32) -> Result<()> {
        match self.source.variables.get(&id) {
            Some(&instruction) if self.ids.find(id).is_none() => {
                instruction.read(|operands| self.define_global_variable(instruction, operands))
            }
            _ => Ok(()),
        }
    }

    fn define_global_variable(&mut self, instruction: Instruction<'a>, operands: &mut Operands<'a>) -> Result<()> {
        let (type_id, id, space, initializer) =
            (operands.word()?, operands.word()?, self.storage_space(operands)?, operands.optional());
        let pointer = self.ty(type_id)?;
        ensure!(pointer.space()? == space, "its storage class is not that of its type");
        let contents = self.ty(pointer.pointee()?)?;
        if self.builtin_of(id)?.is_some() {
            return self.ids.define(id, Entry::Deferred(instruction));
        }
        let is_constant = space == Space::Constant || self.source.decorations.has(id, Decoration::Constant);
        // A sampler is the result of a call, which no initializer can be.
        if let Some(sampler) = initializer.filter(|_| is_constant)
            && matches!(self.ids.find(sampler), Some(Entry::Deferred(constant)) if constant.op == Op::ConstantSampler)
        {
            self.constants.samplers.insert(id, sampler);
            return self.ids.define(id, Entry::Deferred(instruction));
        }
        let is_of_hip = self.source.is_for_amd() && space == Space::Global;
        let linkage = self.linkage(id)?.or_else(|| self.lost_linkage(id).filter(|_| is_of_hip));
        let name = linkage.as_ref().map_or_else(|| self.private_name(id), |(name, _)| name.clone());
        let linkage = linkage.map(|(_, linkage)| linkage);
        ensure!(linkage.is_none() || self.claim(&name).is_none(), "two symbols have the name {name}");
        let variable = self.module.add_variable(&name, contents.stored, self.family().space_number(space))?;
        variable.address().set_linkage(self.llvm_linkage(linkage));
        variable.align(match self.alignment(id)? {
            Some(alignment) => alignment,
            None => self.module.alignment_of(contents.stored).unwrap_or(1),
        })?;
        if is_constant && space != Space::Local {
            variable.make_constant();
        }
        if is_of_hip && linkage == Some(LinkageType::Export) {
            variable.make_externally_initialized();
        }
        self.note_host_access(id, variable)?;
        if initializer.is_none() && linkage != Some(LinkageType::Import) {
            let is_blank = space == Space::Local || contents.holds_image;
            variable.initialize(if is_blank { contents.stored.undef()? } else { contents.stored.zero()? })?;
        }
        let object = Object { id, value: variable.address(), ty: type_id, origin: Origin::default() };
        self.initializers.extend(initializer.map(|value| Initializer { instruction, variable, space, value }));
        self.ids.define(id, Entry::Object(object))
    }

    /// HIP's host finds a `__device__` variable by its name, but clang 22 gives it no linkage. The names that are left
    /// out are those of the compiler's own tables and constants, and of variables in functions.
    fn lost_linkage(&self, id: u32) -> Option<(String, LinkageType)> {
        let name = self.source.names.get(&id)?;
        let is_internal = name.is_empty() || name.contains('.') || name.starts_with("_ZT") || name.starts_with("_ZZ");
        (!is_internal).then(|| (self.given_name(id), LinkageType::Export))
    }

    fn note_host_access(&mut self, id: u32, variable: Variable<'a>) -> Result<()> {
        let (module, kind) = (self.module, Decoration::HostAccessINTEL);
        let Some(mut operands) = self.source.decorations.all(id, kind).next() else { return Ok(()) };
        let (access, name) = (operands.word()?, operands.string()?);
        let record = module.node(&[module.number(kind as u32), module.number(access), module.string(&name)]);
        module.attach_to_symbol(variable.address(), "spirv.Decorations", module.node(&[record.0]));
        variable.make_externally_initialized();
        self.host_variables.push(variable.address());
        Ok(())
    }

    /// For any use of the variable but a load.
    pub(super) fn copy_sampler_variable(&mut self, operands: &mut Operands<'a>) -> Result<Object<'a>> {
        let (ty, id, _) = (operands.word()?, operands.word()?, operands.rest());
        let sampler = self.object(self.constants.samplers[&id])?;
        Ok(Object { id, value: self.build.spill(sampler.value)?, ty, origin: Origin::default() })
    }

    /// Last, since one may be the address of a later variable.
    pub(super) fn initialize_variables(&mut self) -> Result<()> {
        while let Some(Initializer { instruction, variable, space, value }) = self.initializers.pop() {
            let is_undefined = self.constants.undefined.contains(&value);
            let initialized = self.object(value).and_then(|object| self.to_stored(object)).and_then(|value| {
                if space == Space::Local && is_undefined {
                    return variable.initialize(value.ty().undef()?);
                }
                ensure!(
                    space != Space::Local || !self.is_native(),
                    "the target cannot give local memory an initial value"
                );
                variable.initialize(value)
            });
            initialized.map_err(|error| instruction.blame(error))?;
        }
        Ok(())
    }

    pub(super) fn local_variable(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let is_private = self.storage_space(it.operands)? == Space::Private && it.ty.space()? == Space::Private;
        ensure!(is_private, "a variable in a function must have the storage class Function");
        let contents = self.ty(it.ty.pointee()?)?.stored;
        let slot = self.build.alloca(contents, self.alignment(it.id)?)?;
        if let Some(initializer) = it.operands.optional() {
            let initializer = self.object(initializer)?;
            let variable = Object { id: it.id, value: slot, ty: it.type_id, origin: it.origin };
            let access = self.through(variable, Access::default());
            self.build.store(self.to_stored(initializer)?.expect_type(contents)?, slot, access)?;
            // The store would come before the variable's lifetime.
            self.body.lifetimes_are_inexact = true;
        }
        Ok(slot)
    }

    pub(super) fn variable_length_array(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (element, length) = (self.ty(it.ty.pointee()?)?.stored, self.next_value(it.operands)?);
        self.build.alloca_array(element, length, self.alignment(it.id)?)
    }

    /// Saves the top of the stack, or frees the arrays that were made since.
    pub(super) fn mark_stack(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        ensure!(self.family().saves_stack(), "NVPTX cannot free an array of variable length before LLVM 20");
        let private = self.pointer_type(Space::Private);
        if it.op == Op::SaveMemoryINTEL {
            return self.build.intrinsic("llvm.stacksave", &[private], &[]);
        }
        let top = self.next_value(it.operands)?;
        self.build.intrinsic("llvm.stackrestore", &[private], &[top])
    }
}
