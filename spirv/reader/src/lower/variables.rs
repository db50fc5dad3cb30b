//! Variables.

use spirv::{Decoration, LinkageType};

use super::globals::Initializer;
use super::handler::Operation;
use super::ids::{Entry, Object, Origin};
use super::lowering::Lowering;
use super::types::storage_space;
use crate::decode::{Instruction, Operands};
use crate::error::Result;
use crate::llvm::{Access, Value};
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
            (operands.word()?, operands.word()?, storage_space(operands)?, operands.optional());
        let pointer = self.ty(type_id)?;
        ensure!(pointer.space()? == space, "its storage class is not that of its type");
        let contents = self.ty(pointer.pointee()?)?;
        if self.builtin_of(id)?.is_some() {
            return self.ids.define(id, Entry::Deferred(instruction));
        }
        let linkage = self.linkage(id)?;
        let name = linkage.as_ref().map_or_else(|| self.private_name(id), |(name, _)| name.clone());
        let linkage = linkage.map(|(_, linkage)| linkage);
        ensure!(linkage.is_none() || self.claim(&name).is_none(), "two symbols have the name {name}");
        let variable = self.module.add_variable(&name, contents.stored, self.family().space_number(space))?;
        variable.address().set_linkage(self.llvm_linkage(linkage));
        variable.align(match self.alignment(id)? {
            Some(alignment) => alignment,
            None => self.module.alignment_of(contents.stored).unwrap_or(1),
        })?;
        if space == Space::Constant || space != Space::Local && self.source.decorations.has(id, Decoration::Constant) {
            variable.make_constant();
        }
        if initializer.is_none() && linkage != Some(LinkageType::Import) {
            let is_blank = space == Space::Local || contents.holds_image;
            variable.initialize(if is_blank { contents.stored.undef()? } else { contents.stored.zero()? })?;
        }
        let object = Object { id, value: variable.address(), ty: type_id, origin: Origin::default() };
        self.initializers.extend(initializer.map(|value| Initializer { instruction, variable, space, value }));
        self.ids.define(id, Entry::Object(object))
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
        let is_private = storage_space(it.operands)? == Space::Private && it.ty.space()? == Space::Private;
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
}
