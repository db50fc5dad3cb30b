//! What each variable, argument and instruction does with the addresses that reach it.

use super::agenda::Task;
use super::solver::Solver;
use super::sources::{Carried, Sources};
use super::storage::Bytes;
use super::{calls, low_bits, variables};
use crate::analysis::calls::Member;
use crate::ir::{Attribute, Cast, Gep, Inst, Opcode, Use, Value, ValueKind, View};

pub fn solve(solver: &mut Solver<'_, '_>) {
    variables::start(solver);
    // Callers go first, which is the way that most facts flow.
    for member in solver.graph.members.values().rev() {
        start_arguments(solver, member);
        for inst in member.function.instructions() {
            start_instruction(solver, inst);
        }
    }
    while let Some(task) = solver.agenda.next() {
        match task {
            Task::TellUses(value) => {
                for operand in value.uses() {
                    hand_over(solver, operand);
                }
            }
            Task::RunAgain(inst) => access(solver, inst),
        }
    }
    // Whoever gets the address of an object can read it.
    if let Some(breach) = solver.breaches.values().find_map(|&breach| breach) {
        for family in solver.graph.members.keys() {
            solver.let_constants_out(solver.storage.in_escaped(family), breach);
        }
    }
}

fn start_arguments<'ir>(solver: &mut Solver<'_, 'ir>, member: &Member<'ir>) {
    let is_launched = member.function.is_launched();
    for argument in member.function.arguments() {
        if argument.has_attribute(Attribute::ByVal) {
            solver.add(*argument, Carried::pointers(Sources::STACK));
            if is_launched {
                solver.fill(solver.copied_argument(argument), Sources::GLOBAL);
            }
        } else if is_launched {
            solver.add(*argument, Carried::pointers(Sources::GLOBAL));
        } else if member.has_unknown_callers {
            solver.add(*argument, Carried::pointers(Sources::UNSEEN));
        }
    }
}

/// Adds what it gives whatever its operands carry, and hands it those operands that no fact will announce.
fn start_instruction<'ir>(solver: &mut Solver<'_, 'ir>, inst: Inst<'ir>) {
    match inst.view() {
        View::Load(_) | View::Store(_) | View::Atomic(_) => return access(solver, inst),
        View::Call(call) => calls::start(solver, call),
        View::Alloca => solver.add(*inst, Carried::pointers(Sources::STACK)),
        View::Cast(cast) if solver.rules.is_flat(*inst) => convert(solver, inst, cast),
        View::Gep(gep) => solver.add(*inst, Carried::pointers(sources_of_offset(gep))),
        View::Other => solver.add(*inst, Carried::pointers(Sources::SHORT_LIVED | Sources::OF_LAUNCH)),
        _ => {}
    }
    for operand in inst.operand_uses() {
        let value = operand.value();
        let may_name_an_object = match value.kind() {
            ValueKind::Instruction | ValueKind::Argument => solver.is_offset(value),
            ValueKind::Function => inst.as_call().is_none_or(|call| operand != call.callee_use()),
            ValueKind::ConstantInt | ValueKind::OtherPlainConstant => false,
            _ => value.is_constant(),
        };
        if may_name_an_object {
            hand_over(solver, operand);
        }
    }
}

fn sources_of_offset(gep: Gep<'_>) -> Sources {
    if gep.base().is_zero() {
        // An offset from null is a way to write an address.
        Sources::POSTED
    } else if gep.is_inbounds() || gep.indices().all(|index| index.value().as_unsigned().is_some()) {
        Sources::NONE
    } else {
        // Unseen code may have worked out the way to an object of its own.
        Sources::UNSEEN
    }
}

/// Gives what an operand carries to the instruction that uses it.
fn hand_over<'ir>(solver: &mut Solver<'_, 'ir>, operand: Use<'ir>) {
    let inst = operand.inst();
    let carried = solver.carried(operand.value());
    match inst.view() {
        View::Load(_) | View::Store(_) | View::Atomic(_) => access(solver, inst),
        View::Call(call) => calls::hand_over(solver, call, operand),
        View::Return(_) => calls::give_back(solver, inst, carried),
        View::Cast(cast) => convert(solver, inst, cast),
        View::Binary(_) => compute(solver, inst, carried.data),
        View::Phi(_) | View::Freeze(_) | View::InsertValue(_) | View::ExtractValue(_) => solver.add(*inst, carried),
        View::Gep(gep) if operand != gep.base_use() => {
            solver.observe(carried.data, inst);
            if !gep.is_inbounds() {
                solver.add(*inst, Carried::either(carried.data));
            }
        }
        View::Gep(_) | View::Select(_) | View::InsertLane(_) | View::ExtractLane(_) | View::Shuffle(_)
            if inst.base_uses().any(|base| base == operand) =>
        {
            solver.add(*inst, carried);
        }
        View::Other if inst.opcode() == Opcode::FNeg => solver.add(*inst, carried),
        View::Other => solver.let_out(carried.all(), inst),
        // To compare two pointers gives no right to access either.
        _ => solver.observe(carried.data, inst),
    }
}

fn convert<'ir>(solver: &mut Solver<'_, 'ir>, inst: Inst<'ir>, cast: Cast<'ir>) {
    let source = cast.source();
    let carried = solver.carried(source);
    match (source.ty().address_space(), inst.ty().address_space()) {
        (Some(space), Some(_)) if space != solver.rules.flat && solver.rules.is_flat(*inst) => {
            let hidden = if solver.is_offset(source) { Sources::NONE } else { carried.data };
            solver.add(*inst, Carried::pointers(Sources::of_space(space) | hidden));
        }
        // Any other cast means nothing outside the space that it names.
        (Some(_), Some(_)) => solver.add(*inst, carried),
        (None, Some(_)) => solver.add(*inst, Carried::either(carried.data | Sources::POSTED)),
        (_, None) => compute(solver, inst, carried.all() & solver.windows),
    }
}

/// The result of any arithmetic, on floats too, may be turned back into its operand.
fn compute<'ir>(solver: &mut Solver<'_, 'ir>, inst: Inst<'ir>, data: Sources) {
    if data.is_empty() || low_bits::is_distance(inst, solver.memory) {
        return;
    }
    let kept = match low_bits::kept(inst) {
        // That is its alignment, which says nothing of where it is.
        Some(..=8) => Sources::NONE,
        Some(..=32) => Sources::OFFSET,
        _ => data,
    };
    solver.add(*inst, Carried::data(kept));
}

/// Does all that an instruction does with memory, by what is known now.
fn access<'ir>(solver: &mut Solver<'_, 'ir>, inst: Inst<'ir>) {
    match inst.view() {
        View::Load(load) => {
            let bytes = accessed(solver, load.address_use(), *inst);
            let loaded = solver.read(bytes, inst);
            solver.add(*inst, Carried::either(loaded));
        }
        View::Store(store) => {
            let bytes = accessed(solver, store.address_use(), store.stored());
            let stored = solver.stored(store.stored());
            solver.write(bytes, stored, inst);
        }
        View::Atomic(atomic) => {
            let bytes = accessed(solver, atomic.address_use(), atomic.value());
            let loaded = solver.read(bytes, inst);
            solver.add(*inst, Carried::either(loaded));
            for operand in inst.operand_uses().filter(|&operand| operand != atomic.address_use()) {
                let stored = solver.stored(operand.value());
                solver.write(bytes, stored, inst);
            }
        }
        View::Call(call) => calls::run(solver, call),
        _ => unreachable!("it accesses no memory"),
    }
}

fn accessed<'ir>(solver: &mut Solver<'_, 'ir>, address: Use<'ir>, data: Value<'ir>) -> Bytes {
    let length = solver.rules.module.store_size(data.ty()).into();
    solver.bytes(address, length)
}
