//! Fences and barriers.

use spirv::{Op, Scope, SourceLanguage};

use super::builtins::{Argument, Effects, Sign};
use super::handler::Operation;
use super::lowering::Lowering;
use super::ordering::{Order, is_within_work_group};
use crate::decode::Operands;
use crate::error::Result;
use crate::llvm::{Opcode, Value};
use crate::options::Environment;

impl<'a> Lowering<'a> {
    /// The `cl_mem_fence_flags` of the kinds of memory that the semantics name.
    fn fence_flags(&self, semantics: Value<'a>) -> Result<Argument<'a>> {
        let semantics = self.build.resize(semantics, self.module.int(32), false)?;
        let field = |shift, mask| {
            self.build.binary_with(Opcode::LLVMAnd, self.build.binary_with(Opcode::LLVMLShr, semantics, shift)?, mask)
        };
        Argument::number(self.build.binary(Opcode::LLVMOr, field(8, 3)?, field(9, 4)?)?, Sign::Unsigned)
    }

    pub(super) fn memory_barrier(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (scope, semantics) = (self.memory_scope(it.operands)?, self.next_value(it.operands)?);
        // Producers give `mem_fence` no order, though it has one.
        let order = Some(Order::of(semantics)).filter(|&order| order != Order::RELAXED).unwrap_or(Order::BOTH);
        if self.is_native() {
            return self.build.fence(self.synchronization(order, scope));
        }
        let (flags, void) = (self.fence_flags(semantics)?, self.module.void());
        // OpenCL 1.2 has this one fence, which its SPIR-V calls sequentially consistent.
        if self.options.environment == Environment::OpenCl12 && is_within_work_group(scope) {
            return self.call_builtin("mem_fence", &[flags], void, Effects::Convergent);
        }
        self.call_builtin(
            "atomic_work_item_fence",
            &[flags, self.order_argument(order), self.scope_argument(scope)],
            void,
            Effects::Convergent,
        )
    }

    /// In SYCL all of a device's work-items can meet. In OpenCL C no more than a work-group can, and there clang's own
    /// back end gives a work-group's barrier its memory scope for an execution scope.
    fn meets_across_groups(&self, operands: &Operands) -> Result<bool> {
        let is_wide =
            [Scope::CrossDevice as u32, Scope::Device as u32].contains(&self.constant_word(operands.peek(0)?)?);
        let is_other_language = |(language, _)| language != SourceLanguage::OpenCL_C as u32;
        Ok(is_wide && (self.source.is_from_llvm_spirv() || self.source.language.is_some_and(is_other_language)))
    }

    fn barrier_group(&self, operands: &mut Operands) -> Result<&'static str> {
        let is_subgroup = self.constant_word(operands.word()?)? == Scope::Subgroup as u32;
        Ok(if is_subgroup { "sub_group" } else { "work_group" })
    }

    pub(super) fn split_barrier(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        ensure!(
            self.constant_word(it.operands.word()?)? == Scope::Workgroup as u32,
            "its execution scope is not Workgroup"
        );
        let (scope, semantics) = (self.memory_scope(it.operands)?, self.next_value(it.operands)?);
        let half = if it.op == Op::ControlBarrierArriveINTEL { "arrive" } else { "wait" };
        let arguments = [self.fence_flags(semantics)?, self.scope_argument(scope)];
        let is_old = self.options.environment == Environment::OpenCl12 && is_within_work_group(scope);
        let arguments = &arguments[..if is_old { 1 } else { 2 }];
        self.call_builtin(&format!("intel_work_group_barrier_{half}"), arguments, it.ty.llvm, Effects::Convergent)
    }

    pub(super) fn control_barrier(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        if self.meets_across_groups(it.operands)? {
            // OpenCL C has no name for it.
            return self.call_friendly(it);
        }
        let (group, scope, semantics) =
            (self.barrier_group(it.operands)?, self.memory_scope(it.operands)?, self.next_value(it.operands)?);
        let (flags, void) = (self.fence_flags(semantics)?, self.module.void());
        let is_old = self.options.environment == Environment::OpenCl12 && group == "work_group";
        if !is_old || !is_within_work_group(scope) && !self.is_native() {
            return self.call_builtin(
                &format!("{group}_barrier"),
                &[flags, self.scope_argument(scope)],
                void,
                Effects::Convergent,
            );
        }
        if is_within_work_group(scope) {
            return self.call_builtin("barrier", &[flags], void, Effects::Convergent);
        }
        // `barrier` orders memory only within the work-group.
        let wider = self.synchronization(Order::of(semantics).for_fence(), scope);
        self.build.fence(wider)?;
        self.call_builtin("barrier", &[flags], void, Effects::Convergent)?;
        self.build.fence(wider)
    }
}
