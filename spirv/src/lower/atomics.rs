//! Atomics, fences and barriers.

use spirv::{MemorySemantics, Op, Scope};

use super::Lowering;
use super::builtins::{Argument, Arguments, Effects, Sign, number_type};
use super::ids::Object;
use super::operations::Operation;
use crate::Environment;
use crate::decode::Operands;
use crate::error::Result;
use crate::llvm::AtomicOperation::{self, *};
use crate::llvm::Ordering::{self, *};
use crate::llvm::{Access, Builder, Convention, IntPredicate, Opcode, Synchronization, Value};
use crate::mangle::CType;
use crate::target::{Family, Space};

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

#[derive(Clone, Copy, PartialEq)]
struct Order {
    acquires: bool,
    releases: bool,
    is_sequential: bool,
}

impl Order {
    const RELAXED: Self = Self { acquires: false, releases: false, is_sequential: false };
    const BOTH: Self = Self { acquires: true, releases: true, is_sequential: false };

    /// Semantics that are known only at run time count as the strongest.
    fn of(semantics: Value) -> Self {
        let given = semantics
            .as_unsigned()
            .map_or(MemorySemantics::all(), |bits| MemorySemantics::from_bits_retain(bits as u32));
        let both = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::SEQUENTIALLY_CONSISTENT;
        Self {
            acquires: given.intersects(both | MemorySemantics::ACQUIRE),
            releases: given.intersects(both | MemorySemantics::RELEASE),
            is_sequential: given.contains(MemorySemantics::SEQUENTIALLY_CONSISTENT),
        }
    }

    fn for_load(self) -> Self {
        Self { releases: false, ..self }
    }

    fn for_store(self) -> Self {
        Self { acquires: false, ..self }
    }

    /// In LLVM, and as a `memory_order`.
    fn spellings(self) -> (Ordering, u32) {
        match (self.is_sequential, self.acquires, self.releases) {
            (true, _, _) => (LLVMAtomicOrderingSequentiallyConsistent, 5),
            (_, true, true) => (LLVMAtomicOrderingAcquireRelease, 4),
            (_, false, true) => (LLVMAtomicOrderingRelease, 3),
            (_, true, false) => (LLVMAtomicOrderingAcquire, 2),
            (_, false, false) => (LLVMAtomicOrderingMonotonic, 0),
        }
    }
}

fn is_within_work_group(scope: Scope) -> bool {
    matches!(scope, Scope::Workgroup | Scope::Subgroup | Scope::Invocation)
}

struct Atomic<'a> {
    row: Row,
    pointer: Object<'a>,
    scope: Scope,
    order: Order,
    order_on_failure: Order,
    /// What is written, if anything.
    value: Option<Value<'a>>,
    expected: Option<Value<'a>>,
    ty: crate::llvm::Type<'a>,
}

impl<'a> Lowering<'a> {
    /// A scope that is known only at run time counts as the widest.
    fn memory_scope(&mut self, operands: &mut Operands) -> Result<Scope> {
        let Some(number) = self.next_value(operands)?.as_unsigned() else { return Ok(Scope::CrossDevice) };
        u32::try_from(number).ok().and_then(Scope::from_u32).ok_or_else(|| error!("{number} is not a known scope"))
    }

    fn scope_argument(&self, scope: Scope) -> Argument<'a> {
        let number = [Scope::Invocation, Scope::Workgroup, Scope::Device, Scope::CrossDevice, Scope::Subgroup]
            .iter()
            .position(|&one| one == scope);
        self.enumerator("memory_scope", number.unwrap_or(3) as u32)
    }

    fn order_argument(&self, order: Order) -> Argument<'a> {
        self.enumerator("memory_order", order.spellings().1)
    }

    fn synchronization(&self, order: Order, scope: Scope) -> Synchronization {
        Synchronization { ordering: order.spellings().0, scope: self.family().scope_name(scope) }
    }

    pub(super) fn atomic(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let row = row(it.op).expect("it chose this handler");
        let (pointer, scope, order) =
            (self.next_object(it.operands)?, self.memory_scope(it.operands)?, Order::of(self.next_value(it.operands)?));
        let is_exchange = row.0 == Action::CompareExchange;
        let order_on_failure =
            if is_exchange { Order::of(self.next_value(it.operands)?).for_load() } else { Order::RELAXED };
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
        ensure!(ty.is_number() && ty.lanes().is_none(), "{ty} cannot be atomic");
        let atomic = Atomic { row, pointer, scope, order, order_on_failure, value, expected, ty };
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
        let (build, pointer, order) =
            (&self.build, atomic.pointer.value, self.synchronization(atomic.order, atomic.scope));
        let Some(value) = atomic.value else { return build.atomic_load(atomic.ty, pointer, order) };
        let update = |operation| {
            if self.family() == Family::Nvptx && order.scope.is_empty() {
                return self.update_by_loop(operation, pointer, value, order);
            }
            // NVPTX's code generator drops the order of an update, so fences carry it.
            let fence = |is_needed: bool| {
                let order = Order { is_sequential: atomic.order.is_sequential, ..Order::BOTH };
                (is_needed && self.family() == Family::Nvptx)
                    .then(|| build.fence(self.synchronization(order, atomic.scope)))
            };
            fence(atomic.order.releases);
            let before = build.atomic_update(operation, pointer, value, order);
            fence(atomic.order.acquires);
            before
        };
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

    /// NVPTX's code generator limits an update to the device, but keeps the scope of an exchange.
    fn update_by_loop(
        &self,
        operation: AtomicOperation,
        pointer: Value<'a>,
        value: Value<'a>,
        order: Synchronization,
    ) -> Result<Value<'a>> {
        let ty = value.ty();
        let function = self.module.add_function(
            "update_across_devices",
            ty.function(&[pointer.ty(), ty], false)?,
            Convention::LLVMCCallConv,
        );
        function.set_linkage(self.llvm_linkage(None));
        let [entry, again, done] = [(); 3].map(|()| function.add_block());
        let (build, place, operand) = (Builder::new(self.module, entry), function.parameter(0), function.parameter(1));
        let first = build.atomic_load(ty, place, Synchronization { ordering: LLVMAtomicOrderingMonotonic, ..order })?;
        build.jump(again);
        build.move_to(again);
        let old = build.phi(ty)?;
        let pick = |name| build.intrinsic(name, &[ty], &[old, operand]);
        let new = match operation {
            LLVMAtomicRMWBinOpAdd => build.binary(Opcode::LLVMAdd, old, operand),
            LLVMAtomicRMWBinOpSub => build.binary(Opcode::LLVMSub, old, operand),
            LLVMAtomicRMWBinOpAnd => build.binary(Opcode::LLVMAnd, old, operand),
            LLVMAtomicRMWBinOpOr => build.binary(Opcode::LLVMOr, old, operand),
            LLVMAtomicRMWBinOpXor => build.binary(Opcode::LLVMXor, old, operand),
            LLVMAtomicRMWBinOpFAdd => build.binary(Opcode::LLVMFAdd, old, operand),
            LLVMAtomicRMWBinOpMin => pick("llvm.smin"),
            LLVMAtomicRMWBinOpMax => pick("llvm.smax"),
            LLVMAtomicRMWBinOpUMin => pick("llvm.umin"),
            LLVMAtomicRMWBinOpUMax => pick("llvm.umax"),
            LLVMAtomicRMWBinOpFMin => pick("llvm.minnum"),
            LLVMAtomicRMWBinOpFMax => pick("llvm.maxnum"),
            _ => Ok(operand),
        };
        let [seen, succeeded] = build.compare_exchange(place, [old, new?], order, LLVMAtomicOrderingMonotonic)?;
        old.add_incoming(first, entry).and(old.add_incoming(seen, again))?;
        build.branch(succeeded, done, again)?;
        build.move_to(done);
        build.leave(Some(seen));
        self.build.call(function, &[pointer, value], &[])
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
            return Ok(self.build.fence(self.synchronization(order, scope)));
        }
        let (flags, void) = (self.fence_flags(semantics)?, self.module.void());
        if self.options.environment == Environment::OpenCl12 && is_within_work_group(scope) && !order.is_sequential {
            return self.call_builtin("mem_fence", &[flags], void, Effects::Convergent);
        }
        self.call_builtin(
            "atomic_work_item_fence",
            &[flags, self.order_argument(order), self.scope_argument(scope)],
            void,
            Effects::Convergent,
        )
    }

    /// clang gives a work-group's barrier its memory scope for an execution scope. No wider group can meet.
    fn barrier_group(&self, operands: &mut Operands) -> Result<&'static str> {
        let is_subgroup = self.constant_word(operands.word()?)? == Scope::Subgroup as u32;
        Ok(if is_subgroup { "sub_group" } else { "work_group" })
    }

    pub(super) fn control_barrier(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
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
        // `barrier` orders memory only within the work-group.
        let wider = (!is_within_work_group(scope)).then(|| {
            self.synchronization(Order { is_sequential: Order::of(semantics).is_sequential, ..Order::BOTH }, scope)
        });
        wider.map(|order| self.build.fence(order));
        let barrier = self.call_builtin("barrier", &[flags], void, Effects::Convergent)?;
        Ok(wider.map_or(barrier, |order| self.build.fence(order)))
    }
}
