//! What the module's variables hold from the start, and what code that is not read may do with their addresses.

use rustc_hash::FxHashSet;

use super::solver::Solver;
use super::sources::Sources;
use super::storage::Bytes;
use crate::domain::gpu;
use crate::domain::offsets::Extent;
use crate::ir::{Function, Global, Type};

pub fn start(solver: &mut Solver<'_, '_>) {
    let module = solver.rules.module;
    // Those that LLVM names only list things for the compiler.
    for variable in module.globals().filter(|variable| !variable.name().starts_with("llvm.")) {
        start_variable(solver, variable);
    }
    for function in module.functions().filter(|&function| !solver.graph.contains(function)) {
        let_out_named_constants(solver, function);
    }
}

fn start_variable<'ir>(solver: &mut Solver<'_, 'ir>, variable: Global<'ir>) {
    let space = variable.ty().address_space().expect("a variable is a pointer");
    let Some(initial) = variable.operands().next() else {
        // The module that defines it may give it addresses of constant memory.
        if space != gpu::SHARED && variable.is_used() && has_pointer(variable.value_type()) {
            solver.let_constants_out(Sources::CONSTANT, *variable);
        }
        return;
    };
    if initial.is_undef_or_poison() {
        return;
    }
    let sources = solver.constants.sources(initial, &solver.rules);
    let family = solver.graph.members.keys().next().expect("there is a function");
    let reach = solver.memory.reach_of_object(*variable);
    let bytes = Bytes { reach, length: Extent::Unknown, sources: Sources::GLOBAL, family };
    if !bytes.are_open() {
        solver.fill(bytes, sources | Sources::HOST);
    } else if sources.meets(solver.windows - Sources::OFFSET) {
        // No loader can write a shared address, but LLVM may yet put it in the place of a load, in any launch.
        solver.lasting_leak.get_or_insert(*variable);
    }
}

fn has_pointer(ty: Type<'_>) -> bool {
    let mut seen = FxHashSet::default();
    let mut pending = vec![ty];
    while let Some(part) = pending.pop() {
        if part.is_pointer() {
            return true;
        }
        pending.extend(part.contained().filter(|&inner| seen.insert(inner)));
    }
    false
}

fn let_out_named_constants<'ir>(solver: &mut Solver<'_, 'ir>, function: Function<'ir>) {
    for inst in function.instructions() {
        for operand in inst.operands() {
            let mut sources = operand.ty().address_space().map_or(Sources::NONE, Sources::of_space);
            if operand.is_constant() {
                sources |= solver.constants.sources(operand, &solver.rules);
            }
            solver.let_constants_out(sources, *inst);
        }
    }
}
