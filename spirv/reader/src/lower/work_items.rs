//! Builtin variables, which become calls to the work-item functions.

use spirv::{BuiltIn, Decoration, Scope};

use super::builtins::{Argument, Effects, Sign};
use super::handler::Operation;
use super::ids::{Entry, Object, Origin};
use super::lowering::Lowering;
use super::queries::{QUERIES, Query, Shape};
use crate::decode::Operands;
use crate::error::Result;
use crate::llvm::{Type, Value};

impl<'a> Lowering<'a> {
    pub(super) fn builtin_of(&self, variable: u32) -> Result<Option<&'static Query>> {
        let Some(number) = self.source.decorations.number(variable, Decoration::BuiltIn)? else { return Ok(None) };
        match QUERIES.iter().find(|query| query.0 as u32 == number) {
            None => bail!(
                "OpenCL has no builtin variable {}",
                BuiltIn::from_u32(number).map_or(number.to_string(), |it| format!("{it:?}"))
            ),
            query => Ok(query),
        }
    }

    /// `None` unless the pointer is a builtin variable, or one dimension of it.
    pub(super) fn load_builtin_variable(&mut self, pointer: u32, ty: Type<'a>) -> Result<Option<Value<'a>>> {
        if let Some(&(query, dimension)) = self.body.builtin_parts.get(&pointer).filter(|_| ty == self.size_type()) {
            return self.ask_dimension(query, dimension).map(Some);
        }
        let Entry::Deferred(_) = self.ids.get(pointer)? else { return Ok(None) };
        let query = self.builtin_of(pointer)?.filter(|query| (query.2 == Shape::Sizes) == (ty.part_count() == Some(3)));
        query.map(|query| self.ask(query, ty)).transpose()
    }

    /// For any other use of the variable: whatever is done with a pointer to this copy is right.
    pub(super) fn copy_builtin_variable(&mut self, operands: &mut Operands<'a>) -> Result<Object<'a>> {
        let (ty, id, _) = (operands.word()?, operands.word()?, operands.rest());
        let query = self.builtin_of(id)?.expect("only builtin variables are deferred");
        let contents = self.ask(query, self.ty(self.ty(ty)?.pointee()?)?.llvm)?;
        Ok(Object {
            id,
            value: self.build.spill(contents)?,
            ty,
            origin: Origin { is_builtin: true, ..Origin::default() },
        })
    }

    /// Notes an access chain that picks one dimension of a builtin variable.
    pub(super) fn note_builtin_part(&mut self, pointer: u32, base: u32, indices: &[Value<'a>]) -> Result<()> {
        if let (Some(query @ Query(_, _, Shape::Sizes)), &[first, dimension]) = (self.builtin_of(base)?, indices)
            && first.is_zero()
        {
            self.body.builtin_parts.insert(pointer, (query, dimension));
        }
        Ok(())
    }

    pub(super) fn read_clock(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let scope = match Scope::from_u32(self.constant_word(it.operands.word()?)?) {
            Some(Scope::Device) => "device",
            Some(Scope::Workgroup) => "work_group",
            Some(Scope::Subgroup) => "sub_group",
            _ => bail!("its scope is not Device, Workgroup or Subgroup"),
        };
        let form = if it.ty.llvm.lanes().is_some() { "hilo_" } else { "" };
        self.call_builtin(&format!("clock_read_{form}{scope}"), &[], it.ty.llvm, Effects::Memory)
    }

    fn function_of(&self, &Query(builtin, name, shape): &Query) -> String {
        // llvm-spirv has the names that the masks had in their extension.
        let suffix = if shape == Shape::FourWords { "KHR" } else { "" };
        if self.is_friendly() { format!("__spirv_BuiltIn{builtin:?}{suffix}") } else { name.to_owned() }
    }

    fn ask_dimension(&mut self, query: &Query, dimension: Value<'a>) -> Result<Value<'a>> {
        let sign = if self.is_friendly() { Sign::Signed } else { Sign::Unsigned };
        let dimension = Argument::number(self.build.resize(dimension, self.module.int(32), false)?, sign)?;
        self.call_builtin(&self.function_of(query), &[dimension], self.size_type(), Effects::None)
    }

    fn ask(&mut self, query: &Query, ty: Type<'a>) -> Result<Value<'a>> {
        let result = match query.2 {
            Shape::Size => self.size_type(),
            Shape::Word => self.module.int(32),
            Shape::FourWords => self.module.int(32).vector(4)?,
            Shape::Sizes => {
                ensure!(ty.part_count() == Some(3), "{:?} has three parts, unlike {ty}", query.0);
                let mut parts = Vec::new();
                for dimension in 0..3 {
                    let answer = self.ask_dimension(query, self.word(dimension))?;
                    parts.push(self.build.resize(answer, ty.part(dimension)?, false)?);
                }
                return self.build.assemble(ty, &parts);
            }
        };
        let answer = self.call_builtin(&self.function_of(query), &[], result, Effects::None)?;
        self.build.resize(answer, ty, false)
    }
}
