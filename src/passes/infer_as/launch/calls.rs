//! What a call does with the addresses that it is given, and with those in the memory that it can reach.

use super::solver::Solver;
use super::sources::{Carried, Sources};
use super::storage::Bytes;
use crate::domain::gpu;
use crate::domain::offsets::Extent;
use crate::ir::{Arch, Attribute, Call, Function, Inst, Intrinsic, IntrinsicView, Use};
use crate::passes::infer_as::memory::Reach;
use crate::passes::infer_as::sight::{Callee, assembly, library};

/// Adds what the call does whatever its arguments carry.
pub fn start<'ir>(solver: &mut Solver<'_, 'ir>, call: Call<'ir>) {
    let is_arithmetic = call.intrinsic() != Intrinsic::None
        && !call.touches_memory()
        && call.ty().address_space().is_none()
        && !call.ty().is_aggregate();
    if !is_arithmetic {
        run(solver, call);
    }
}

/// Does all that depends on more than one argument, or on memory.
pub fn run<'ir>(solver: &mut Solver<'_, 'ir>, call: Call<'ir>) {
    match solver.callee(call) {
        Callee::Followed(member) => {
            let callee = solver.graph.members[member].function;
            for (parameter, argument) in callee.arguments().zip(call.arguments()) {
                if parameter.ty().is_pointer() && parameter.has_attribute(Attribute::ByVal) {
                    pass(solver, callee, argument);
                }
            }
            let returned = solver.results.get(&*callee).copied().unwrap_or_default();
            solver.add(**call, returned);
        }
        Callee::Report => {}
        Callee::Operation => operate(solver, call),
        Callee::Unseen => {
            solver.breach(*call);
            let names_constants = call.assembly().is_some_and(|text| text.contains("const"));
            solver.let_out(if names_constants { Sources::CONSTANT } else { constant_arguments(call) }, *call);
            solver.add(**call, Carried::pointers(Sources::OF_LAUNCH));
            if let Some(member) = solver.graph.callee(call) {
                expect_anything(solver, solver.graph.members[member].function);
            }
        }
    }
}

pub fn hand_over<'ir>(solver: &mut Solver<'_, 'ir>, call: Call<'ir>, operand: Use<'ir>) {
    match solver.callee(call) {
        Callee::Followed(member) => pass(solver, solver.graph.members[member].function, operand),
        Callee::Report => {}
        Callee::Operation => solver.agenda.run_again(*call),
        Callee::Unseen => {
            let carried = solver.carried(operand.value());
            solver.let_out(carried.all(), *call);
        }
    }
}

/// A call that is not followed may run this body all the same.
fn expect_anything<'ir>(solver: &mut Solver<'_, 'ir>, callee: Function<'ir>) {
    for parameter in callee.arguments() {
        solver.add(*parameter, Carried::pointers(Sources::OF_LAUNCH));
        if parameter.has_attribute(Attribute::ByVal) {
            solver.fill(solver.copied_argument(parameter), Sources::OF_LAUNCH);
        }
    }
}

fn pass<'ir>(solver: &mut Solver<'_, 'ir>, callee: Function<'ir>, argument: Use<'ir>) {
    let parameter = callee.argument(argument.position());
    if parameter.ty().is_pointer() && parameter.has_attribute(Attribute::ByVal) {
        let length = solver.rules.module.object_size(*parameter).into();
        let from = solver.bytes(argument, length);
        let to = Bytes { length, ..solver.copied_argument(parameter) };
        return solver.copy(to, from, argument.inst());
    }
    let mut carried = solver.carried(argument.value());
    // What it prints does not come back, as its result or through the helpers that it shares with others.
    if !carried.data.is_empty() && library::is_report(callee) {
        carried.data = Sources::NONE;
    }
    solver.add(*parameter, carried);
}

/// For the operand of a `ret`.
pub fn give_back<'ir>(solver: &mut Solver<'_, 'ir>, exit: Inst<'ir>, carried: Carried) {
    let (graph, function) = (solver.graph, exit.function());
    let result = solver.results.entry(*function).or_default();
    if !(result.pointers.grow(carried.pointers) | result.data.grow(carried.data)) {
        return;
    }
    if graph.members[graph.member(function).expect("only members are read")].has_unknown_callers {
        solver.let_constants_out(carried.all(), *exit);
    }
    for call in function.users().filter_map(|user| user.as_inst()?.as_call()) {
        if call.callee() == Some(function) && graph.contains(call.function()) {
            solver.add(**call, carried);
        }
    }
}

fn operate<'ir>(solver: &mut Solver<'_, 'ir>, call: Call<'ir>) {
    use Intrinsic::{FakeUse, IsConstant, LifetimeEnd, LifetimeStart, NoAliasScope, ObjectSize, Prefetch};
    match call.intrinsic_view() {
        IntrinsicView::Transfer(copy) => {
            let length = copy.length().as_unsigned().into();
            let to = solver.bytes(copy.destination_use(), length);
            let from = solver.bytes(copy.source_use(), length);
            solver.copy(to, from, *call);
            let counted = solver.carried(copy.length());
            solver.observe(counted.data, *call);
        }
        IntrinsicView::Fill(fill) => {
            let to = solver.bytes(fill.destination_use(), fill.length().as_unsigned().into());
            let stored = solver.stored(fill.byte());
            solver.write(to, stored, *call);
            let counted = solver.carried(fill.length());
            solver.observe(counted.data, *call);
        }
        IntrinsicView::Assumption(_) => {}
        IntrinsicView::Other(FakeUse | IsConstant | LifetimeStart | LifetimeEnd | NoAliasScope) => {}
        IntrinsicView::Other(ObjectSize | Prefetch) => {}
        _ => match call.assembly() {
            Some(text) => run_assembly(solver, call, &text),
            None => run_routine(solver, call),
        },
    }
}

/// An intrinsic or a library routine may give any of its data back, or any pointer as a pointer. If it reads memory it may
/// give what its pointers point to, and if it writes any, all that may go anywhere.
fn run_routine<'ir>(solver: &mut Solver<'_, 'ir>, call: Call<'ir>) {
    let mut given = Carried::NOTHING;
    let mut has_narrow_pointer = false;
    for argument in call.arguments().map(Use::value) {
        // An offset is given only to be accessed or cast, unless the routine moves values of any type.
        let carried = if solver.is_offset(argument) { solver.known(argument) } else { solver.carried(argument) };
        given.pointers |= carried.pointers;
        given.data |= carried.data;
        has_narrow_pointer |= argument.ty().address_space().is_some_and(|space| space != solver.rules.flat);
    }
    let read = if call.touches_memory() { access_through_pointers(solver, call) } else { Sources::NONE };
    if library::may_store(call) {
        let kept = if library::may_store_a_pointer(call) { given.all() } else { given.data };
        solver.let_out(kept | read, *call);
    }

    let has_flat_pointer = call.arguments().any(|argument| solver.rules.is_flat(argument.value()));
    let own = if call.intrinsic() == Intrinsic::None {
        // Of the routines, only `malloc` gives a pointer.
        Sources::GLOBAL
    } else if has_flat_pointer && !has_narrow_pointer {
        // It may have left its object, by a mask or for another block's copy of it.
        Sources::UNSEEN
    } else if call.as_access().is_some() {
        Sources::NONE
    } else {
        // Such as `llvm.stacksave`, or a cast.
        Sources::SHORT_LIVED | Sources::OF_LAUNCH | constant_arguments(call)
    };
    let keeps_bits = || call.ty().address_space().is_some() || library::may_convert_a_pointer(call);
    let as_data = if !given.pointers.is_empty() && keeps_bits() { given.all() } else { given.data };
    solver.add(**call, Carried { pointers: given.all() | read | own, data: as_data | read });
}

/// Whoever is given a pointer in the constant space can make it flat.
fn constant_arguments(call: Call<'_>) -> Sources {
    let has_one = call.arguments().any(|argument| argument.value().ty().address_space() == Some(gpu::CONSTANT));
    if has_one { Sources::CONSTANT } else { Sources::NONE }
}

/// Writes plain data to all that the pointer arguments reach, if the call writes at all, and gives what is there.
fn access_through_pointers<'ir>(solver: &mut Solver<'_, 'ir>, call: Call<'ir>) -> Sources {
    let mut read = Sources::NONE;
    for pointer in call.pointer_arguments() {
        let mut bytes = solver.bytes(pointer, Extent::Unknown);
        bytes.reach = bytes.reach.anywhere();
        read |= solver.read(bytes, *call);
        if call.may_write() {
            solver.fill(bytes, Sources::POSTED | (read - solver.windows));
        }
    }
    read
}

/// Assembly takes integers for addresses and addresses for integers.
fn run_assembly<'ir>(solver: &mut Solver<'_, 'ir>, call: Call<'ir>, text: &str) {
    let arch = solver.rules.arch;
    let constraints = call.assembly_constraints().expect("it runs assembly");
    let only_accessed = if arch == Arch::Nvptx { assembly::only_accessed(text, &constraints) } else { Vec::new() };
    let mut given = Sources::NONE;
    for space in assembly::windows_named(text) {
        given |= Sources::of_space(space);
    }
    for argument in call.arguments().filter(|argument| only_accessed.get(argument.position()) != Some(&true)) {
        given |= solver.carried(argument.value()).all();
    }

    let has_operand_in_memory = constraints.contains('*');
    let accesses_memory = call.touches_memory() && (assembly::may_access_memory(text, arch) || has_operand_in_memory);
    // People write a load without saying that it reads memory.
    if accesses_memory || assembly::has_load(text) {
        given |= solver.read_escaped(*call) | access_through_pointers(solver, call);
    }
    if call.may_write() && accesses_memory {
        let anywhere = Bytes {
            reach: Reach::ELSEWHERE,
            length: Extent::Unknown,
            sources: Sources::SHORT_LIVED,
            family: solver.family(call.function()),
        };
        solver.fill(anywhere, Sources::POSTED);
        solver.let_out(given, *call);
    } else if call.may_write() && !text.trim().is_empty() {
        // It may leave an address in a register for other assembly.
        solver.observe(given, *call);
    }
    let own = if call.opaquely_copied().is_some() { Sources::NONE } else { Sources::POSTED };
    solver.add(**call, Carried::either(given | own));
}
