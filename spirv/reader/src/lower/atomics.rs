//! Atomics.

use spirv::{Op, Scope};

use super::builtins::{Argument, Arguments, Effects, Sign, number_type};
use super::handler::Operation;
use super::ids::Object;
use super::lowering::Lowering;
use super::ordering::{Order, is_within_work_group, says_volatile};
use crate::error::Result;
use crate::llvm::AtomicOperation::{self, *};
use crate::llvm::{Access, IntPredicate, Synchronization, Value};
use crate::mangle::CType;
use crate::options::Environment;
use crate::target::Space;

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Load,
    Store,
    Update(AtomicOperation),
    /// An update by one.
    Step(AtomicOperation),
    CompareExchange,
    SetFlag,
    ClearFlag,
}

/// The action, its names in OpenCL C 2.0 and 1.2, and the sign of its overload.
pub struct Row(Action, &'static str, Option<&'static str>, Sign);

pub fn row(op: Op) -> Option<Row> {
    use Action::*;
    use Sign::*;
    Some(match op {
        Op::AtomicLoad => Row(Load, "load", None, Signed),
        Op::AtomicStore => Row(Store, "store", None, Signed),
        Op::AtomicExchange => Row(Update(LLVMAtomicRMWBinOpXchg), "exchange", Some("xchg"), Signed),
        // The weak form has the semantics of the strong one.
        Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => {
            Row(CompareExchange, "compare_exchange_strong", Some("cmpxchg"), Signed)
        }
        Op::AtomicIIncrement => Row(Step(LLVMAtomicRMWBinOpAdd), "fetch_add", Some("inc"), Signed),
        Op::AtomicIDecrement => Row(Step(LLVMAtomicRMWBinOpSub), "fetch_sub", Some("dec"), Signed),
        Op::AtomicIAdd => Row(Update(LLVMAtomicRMWBinOpAdd), "fetch_add", Some("add"), Signed),
        Op::AtomicISub => Row(Update(LLVMAtomicRMWBinOpSub), "fetch_sub", Some("sub"), Signed),
        Op::AtomicSMin => Row(Update(LLVMAtomicRMWBinOpMin), "fetch_min", Some("min"), Signed),
        Op::AtomicUMin => Row(Update(LLVMAtomicRMWBinOpUMin), "fetch_min", Some("min"), Unsigned),
        Op::AtomicSMax => Row(Update(LLVMAtomicRMWBinOpMax), "fetch_max", Some("max"), Signed),
        Op::AtomicUMax => Row(Update(LLVMAtomicRMWBinOpUMax), "fetch_max", Some("max"), Unsigned),
        Op::AtomicAnd => Row(Update(LLVMAtomicRMWBinOpAnd), "fetch_and", Some("and"), Signed),
        Op::AtomicOr => Row(Update(LLVMAtomicRMWBinOpOr), "fetch_or", Some("or"), Signed),
        Op::AtomicXor => Row(Update(LLVMAtomicRMWBinOpXor), "fetch_xor", Some("xor"), Signed),
        Op::AtomicFAddEXT => Row(Update(LLVMAtomicRMWBinOpFAdd), "fetch_add", None, Signed),
        Op::AtomicFMinEXT => Row(Update(LLVMAtomicRMWBinOpFMin), "fetch_min", None, Signed),
        Op::AtomicFMaxEXT => Row(Update(LLVMAtomicRMWBinOpFMax), "fetch_max", None, Signed),
        Op::AtomicFlagTestAndSet => Row(SetFlag, "flag_test_and_set", None, Signed),
        Op::AtomicFlagClear => Row(ClearFlag, "flag_clear", None, Signed),
        _ => return None,
    })
}

struct Atomic<'a> {
    row: Row,
    pointer: Object<'a>,
    scope: Scope,
    order: Order,
    order_on_failure: Order,
    volatile: bool,
    /// What is written, if anything.
    value: Option<Value<'a>>,
    expected: Option<Value<'a>>,
    ty: crate::llvm::Type<'a>,
}

impl<'a> Lowering<'a> {
    pub(super) fn atomic(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let row = row(it.op).expect("it chose this handler");
        let (pointer, scope, semantics) =
            (self.next_object(it.operands)?, self.memory_scope(it.operands)?, self.next_value(it.operands)?);
        let is_exchange = row.0 == Action::CompareExchange;
        let on_failure = if is_exchange { self.next_value(it.operands)? } else { self.word(0) };
        let (order, order_on_failure) = (Order::of(semantics), Order::of(on_failure).for_load());
        let volatile = self.is_volatile(pointer) || says_volatile(semantics) || says_volatile(on_failure);
        let (value, order) = match row.0 {
            Action::Load => (None, order.for_load()),
            Action::Store => (Some(self.next_value(it.operands)?), order.for_store()),
            Action::Step(_) => (Some(it.ty.llvm.with_bits(1)?), order),
            Action::SetFlag => (Some(self.word(1)), order),
            Action::ClearFlag => (Some(self.word(0)), order.for_store()),
            _ => (Some(self.next_value(it.operands)?), order),
        };
        let expected = is_exchange.then(|| self.next_value(it.operands)).transpose()?;
        let ty = value.map_or(it.ty.llvm, Value::ty);
        ensure!((1..=64).contains(&ty.bits()) && ty.lanes().is_none(), "{ty} cannot be atomic");
        let atomic = Atomic { row, pointer, scope, order, order_on_failure, volatile, value, expected, ty };
        if self.is_native() {
            self.native_atomic(&atomic)
        } else if let Some(name) = self.old_atomic_name(&atomic)? {
            let mut arguments = Arguments::new();
            arguments.push(self.pointer_argument(pointer, number_type(ty, atomic.row.3)?, "V")?);
            for operand in [expected, value.filter(|_| !matches!(atomic.row.0, Action::Step(_)))].into_iter().flatten()
            {
                arguments.push(Argument::number(operand, atomic.row.3)?);
            }
            self.call_builtin(&name, &arguments, ty, Effects::Memory)
        } else {
            self.explicit_atomic(&atomic)
        }
    }

    fn native_atomic(&self, atomic: &Atomic<'a>) -> Result<Value<'a>> {
        let (build, pointer) = (&self.build, atomic.pointer.value);
        let order = Synchronization { volatile: atomic.volatile, ..self.synchronization(atomic.order, atomic.scope) };
        let Some(value) = atomic.value else { return build.atomic_load(atomic.ty, pointer, order) };
        let update = |operation| build.atomic_update(operation, pointer, value, order);
        match (atomic.row.0, atomic.expected) {
            (_, Some(expected)) => build
                .compare_exchange(pointer, [expected, value], order, atomic.order_on_failure.spellings().0)
                .map(|[seen, _]| seen),
            (Action::Update(operation) | Action::Step(operation), _) => update(operation),
            (Action::SetFlag, _) => {
                build.compare(IntPredicate::LLVMIntNE, update(LLVMAtomicRMWBinOpXchg)?, self.word(0))
            }
            _ => build.atomic_store(value, pointer, order),
        }
    }

    /// OpenCL C 1.2's atomics are relaxed, reach across the device, and take only global and local pointers.
    fn old_atomic_name(&self, atomic: &Atomic<'a>) -> Result<Option<String>> {
        let loses_nothing = self.options.environment == Environment::OpenCl12
            && (atomic.order, atomic.order_on_failure) == (Order::RELAXED, Order::RELAXED)
            && (is_within_work_group(atomic.scope) || atomic.scope == Scope::Device)
            && matches!(self.ty(atomic.pointer.ty)?.space()?, Space::Global | Space::Local);
        let prefix = match (atomic.ty.bits(), atomic.ty.is_int()) {
            (32, _) => "atomic_",
            (64, true) => "atom_",
            _ => return Ok(None),
        };
        Ok(atomic.row.2.filter(|_| loses_nothing).map(|name| format!("{prefix}{name}")))
    }

    fn explicit_atomic(&mut self, atomic: &Atomic<'a>) -> Result<Value<'a>> {
        let Row(action, name, _, sign) = atomic.row;
        let (contents, mut arguments) = (number_type(atomic.ty, sign)?, Arguments::new());
        arguments.push(self.generic_argument(atomic.pointer.value, CType::Atomic(Box::new(contents.clone())), "V")?);
        let slot = atomic.expected.map(|expected| self.build.spill(expected.expect_type(atomic.ty)?)).transpose()?;
        arguments.extend(slot.map(|slot| self.generic_argument(slot, contents, "")).transpose()?);
        let operand = atomic.value.filter(|_| !matches!(action, Action::SetFlag | Action::ClearFlag));
        arguments.extend(operand.map(|value| Argument::number(value, sign)).transpose()?);
        arguments.push(self.order_argument(atomic.order));
        arguments.extend(slot.map(|_| self.order_argument(atomic.order_on_failure)));
        arguments.push(self.scope_argument(atomic.scope));
        let result = match action {
            Action::Store | Action::ClearFlag => self.module.void(),
            Action::CompareExchange | Action::SetFlag => self.module.int(1),
            _ => atomic.ty,
        };
        let answer = self.call_builtin(&format!("atomic_{name}_explicit"), &arguments, result, Effects::Memory)?;
        // Whether or not it succeeds, the slot then holds the value that was there.
        slot.map_or(Ok(answer), |slot| self.build.load(atomic.ty, slot, Access::default()))
    }
}
