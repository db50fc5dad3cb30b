//! Inline assembly.

use spirv::{Decoration, Op};

use super::handler::Operation;
use super::lowering::Lowering;
use crate::decode::Operands;
use crate::error::Result;
use crate::llvm::{Attribute, Called, Slot, Value};
use crate::target::Family;

impl<'a> Lowering<'a> {
    fn assembly_operands(&self, id: u32, op: Op) -> Result<Operands<'a>> {
        let found = self.source.assembly.get(&id).filter(|instruction| instruction.op == op);
        found.map(|instruction| instruction.operands()).ok_or_else(|| error!("%{id} is not an Op{op:?}"))
    }

    pub(super) fn call_assembly(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let id = it.operands.word()?;
        let mut assembly = self.assembly_operands(id, Op::AsmINTEL)?;
        let (_result, _id, _type) = (assembly.word()?, assembly.word()?, assembly.word()?);
        let mut target = self.assembly_operands(assembly.word()?, Op::AsmTargetINTEL)?;
        let (_id, triple, text, constraints) =
            (target.word()?, target.string()?, assembly.string()?, assembly.string()?);
        let is_only_barrier = text.trim().is_empty() && matches!(constraints.as_str(), "" | "~{memory}");
        let is_for_target = !self.is_native() || self.family() == Family::Amdgpu && triple.contains("-amd-");
        ensure!(
            is_only_barrier || is_for_target,
            "the assembly of SPV_INTEL_inline_assembly is for {}, and not for the target",
            triple.escape_debug()
        );
        let arguments = self.remaining_values(it.operands)?;
        let signature = it.ty.llvm.function(&arguments.iter().map(|one| one.ty()).collect::<Vec<_>>(), false)?;
        let has_effects = self.source.decorations.has(id, Decoration::SideEffectsINTEL);
        self.body.is_convergent = true;
        let attributes = [(Slot::Function, Attribute::Flag("convergent"))];
        self.build.call(Called::assembly(signature, &text, &constraints, has_effects)?, &arguments, &attributes)
    }
}
