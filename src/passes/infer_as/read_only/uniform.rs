//! On AMDGPU, makes a helper's invariant load scalar where all lanes have the same address.
//!
//! The back end takes every parameter of a helper to differ from lane to lane. One is *uniform* if every call computes it
//! from constants, a kernel's arguments, the work-group's position and other uniform parameters. No phi may have a part,
//! so that holds whichever way each lane came. The helper then takes it through `readfirstlane`, which changes nothing.
//!
//! `inreg` would save that instruction, but the caller must then have the value in a scalar register. Where it has not,
//! or takes it to be divergent, the back end fails.

use rustc_hash::FxHashSet;

use crate::domain::gpu::{CONSTANT, FLAT, GLOBAL, STACK};
use crate::ir::{Access, Argument, Call, Editor, Load, Module, Opcode, Value, View};
use crate::passes::infer_as::callers::{Callers, gpu_functions, rely_on_callers};
use crate::passes::infer_as::counters::UNIFORM;
use crate::passes::infer_as::mode::Mode;
use crate::passes::infer_as::web::{Flag, Web, reach};

/// The least size and alignment that every processor has a scalar load for.
const SCALAR_BYTES: u64 = 4;
/// What the names of the intrinsics start with that give a whole work-group one value.
const SAME_IN_GROUP: [&str; 3] =
    ["llvm.amdgcn.workgroup.id.", "llvm.amdgcn.implicitarg.ptr", "llvm.amdgcn.dispatch.ptr"];

const DIFFERS: Flag = Flag(true);
const AS_ITS_SOURCES: Flag = Flag(false);

/// The loads read only a kernel's read-only buffers.
pub fn make_scalar<'ir>(loads: &[Load<'ir>], module: Module<'ir>, mode: Mode, editor: &mut Editor<'ir>) {
    // Where convergence is controlled, each convergent call needs a token.
    if module.functions().any(|function| function.name().starts_with("llvm.experimental.convergence.")) {
        return;
    }
    let callers = Callers::new(&gpu_functions(module, mode, editor));
    let is_wide = |load: &Load<'ir>| {
        Access::from(*load).alignment() >= SCALAR_BYTES && module.store_size(load.ty()) >= Some(SCALAR_BYTES)
    };
    let loads: Vec<_> = loads.iter().copied().filter(is_wide).collect();
    let lanes = Web::solve(loads.iter().map(|load| load.address()), |value, sources| visit(value, sources, &callers));
    let mut addresses = Vec::new();
    for load in loads {
        if *lanes.fact(load.address()) != DIFFERS && UNIFORM.allows() {
            // Before LLVM 22, being invariant is not enough.
            editor.mark_unclobbered(load);
            addresses.push(load.address());
        }
    }

    let relied_on = reach(addresses.iter().copied(), |value, sources| {
        visit(value, sources, &callers);
    });
    let in_own_function: FxHashSet<_> = reach(addresses, |value, sources| {
        if value.as_argument().is_none() {
            visit(value, sources, &callers);
        }
    })
    .into_iter()
    .collect();
    for parameter in relied_on.into_iter().filter_map(Value::as_argument) {
        let function = parameter.function();
        if function.is_launched() {
            continue;
        }
        rely_on_callers(function, editor);
        // This keeps two calls from being merged into one whose lanes pass different values.
        editor.make_convergent(function);
        if in_own_function.contains(&*parameter) {
            take_from_first_lane(parameter, editor);
        }
    }
}

/// Whether a value may differ between lanes though its sources do not.
fn visit<'ir>(value: Value<'ir>, sources: &mut Vec<Value<'ir>>, callers: &Callers<'ir>) -> Flag {
    // Arithmetic on floats need not give one result. A flat address of the stack may include the lane's number.
    let is_exact = value.ty().int_width().is_some() || value.ty().address_space().is_some_and(|space| space != STACK);
    if !is_exact {
        return DIFFERS;
    }
    if let Some(parameter) = value.as_argument() {
        if parameter.function().is_launched() {
            return AS_ITS_SOURCES;
        }
        let Some(passed) = callers.passed_for(parameter).filter(|_| fills_registers(value)) else { return DIFFERS };
        sources.extend(passed.map(|argument| argument.value()));
        return AS_ITS_SOURCES;
    }
    if value.operator().is_none() {
        return AS_ITS_SOURCES;
    }
    match value.as_inst().map(|inst| (inst, inst.view())) {
        None | Some((_, View::Binary(_) | View::Cast(_) | View::Gep(_) | View::Compare(_) | View::Select(_))) => {
            sources.extend(value.operands());
        }
        Some((_, View::Load(load))) if is_unchanging(load) => sources.push(load.address()),
        Some((inst, View::Call(call))) if inst.as_binary_intrinsic().is_some() || is_same_in_group(call) => {
            sources.extend(call.arguments().map(|argument| argument.value()));
        }
        Some(_) => return DIFFERS,
    }
    AS_ITS_SOURCES
}

/// Every version has `readfirstlane` for these.
fn fills_registers(value: Value<'_>) -> bool {
    let is_address = value.ty().is_pointer() && matches!(value.ty().address_space(), Some(FLAT | GLOBAL | CONSTANT));
    is_address || matches!(value.ty().int_width(), Some(32 | 64))
}

fn is_unchanging(load: Load<'_>) -> bool {
    let space = load.address().ty().address_space();
    !load.is_volatile() && (space == Some(CONSTANT) || (space == Some(GLOBAL) && load.has_mark("invariant.load")))
}

fn is_same_in_group(call: Call<'_>) -> bool {
    let name = call.callee().filter(|_| call.opcode() == Opcode::Call).map(|callee| callee.name());
    name.is_some_and(|name| SAME_IN_GROUP.iter().any(|start| name.starts_with(start)))
}

fn take_from_first_lane<'ir>(parameter: Argument<'ir>, editor: &mut Editor<'ir>) {
    let uses = parameter.uses();
    let top = parameter.function().entry().first_insertion_point().expect("an entry block has room");
    let first =
        editor.build_before(top).overloaded_intrinsic("llvm.amdgcn.readfirstlane", parameter.ty(), &[*parameter]);
    for operand in uses {
        editor.set_operand(operand, first);
    }
}
