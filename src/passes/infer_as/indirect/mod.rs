//! Turns a call through a pointer that can only be one of a few functions into direct calls, under tests.
//!
//! ```text
//! %step = select i1 %c, ptr @add, ptr @triple         %twin = select i1 %c, i32 0, i32 1
//! call void %step(ptr %tile)                          if %twin == 0: call void @add(ptr %tile)
//!                                                     else:          call void @triple(ptr %tile)
//! ```
//!
//! [`choices`] finds what each pointer can be, [`twins`] says which of those it is as a number, and [`prune`] erases the
//! pointers, so that the functions' addresses are no longer taken. Each function gets one call, so threads that ran a
//! convergent operation in it together still do. A call of null or of an undefined pointer may do anything.

mod choices;
mod prune;
mod tables;
mod twins;

use rustc_hash::FxHashMap;

use super::callers::{Callers, gpu_functions, rely_on_callers};
use super::counters::DIRECT;
use super::explain::Journal;
use super::mode::Mode;
use super::web::reach;
use crate::ir::{
    Arch, Attribute, AttributeSlot, Block, Call, Editor, Function, Inst, Intrinsic, Module, Opcode, Predicate, Use,
    Value,
};
use choices::Choices;
use twins::Twins;

/// A call, and the functions that it can reach.
struct Dispatch<'ir> {
    call: Call<'ir>,
    targets: Vec<Function<'ir>>,
}

impl<'ir> Dispatch<'ir> {
    fn pointer(&self) -> Value<'ir> {
        self.call.callee_use().value()
    }
}

/// Says whether it has changed any call.
pub fn make_direct<'ir>(module: Module<'ir>, mode: Mode, journal: &mut Journal<'ir>, editor: &mut Editor<'ir>) -> bool {
    if !matches!(module.arch(), Arch::Amdgpu | Arch::Nvptx) || !module.functions().any(has_address_taken) {
        return false;
    }
    let functions = gpu_functions(module, mode, editor);
    let calls: Vec<_> = functions.iter().flat_map(|function| function.blocks()).flat_map(candidates_in).collect();
    if calls.is_empty() {
        return false;
    }
    let callers = Callers::new(&functions);
    let known = choices::solve(calls.iter().map(|call| call.callee_use().value()), module, &callers);
    let mut dispatches = Vec::new();
    for call in calls {
        if let Some(targets) = targets_of(call, known.fact(call.callee_use().value()))
            && DIRECT.allows()
        {
            dispatches.push(Dispatch { call, targets });
        }
    }
    if dispatches.is_empty() || may_outgrow_stack(module) {
        return false;
    }

    let pointers = reach(dispatches.iter().map(Dispatch::pointer), |pointer, sources| {
        choices::visit(pointer, sources, module, &callers);
    });
    for parameter in pointers.iter().filter_map(|pointer| pointer.as_argument()) {
        rely_on_callers(parameter.function(), editor);
    }

    let undecided = dispatches.iter().filter(|dispatch| dispatch.targets.len() > 1).map(Dispatch::pointer);
    let mut twins = Twins::build(undecided, module, &known, &callers, editor);
    // From the last, so that splitting a block moves each instruction once.
    for dispatch in dispatches.iter().rev() {
        branch_to_targets(dispatch, &mut twins, editor);
    }
    let mut moved = FxHashMap::default();
    for (old, new) in twins.finish(&callers, editor) {
        journal.note_move(old, new);
        moved.extend(old.arguments().zip(new.arguments()).map(|(old, new)| (*old, *new)));
    }

    let pointers = pointers.into_iter().map(|pointer| moved.get(&pointer).copied().unwrap_or(pointer));
    prune::erase_unneeded(pointers, &Callers::new(&gpu_functions(module, mode, editor)), editor);
    true
}

/// AMDGPU adds a direct callee's frame to its kernel's, and refuses a kernel that may need more than 128 KiB.
fn may_outgrow_stack(module: Module<'_>) -> bool {
    const LARGE_OBJECT: u64 = 4 << 10;
    const MOST_BYTES: u64 = 96 << 10;
    let entries = module.functions().filter(|function| function.has_body()).map(Function::entry);
    let allocas = entries.flat_map(Block::instructions).filter(|inst| inst.opcode() == Opcode::Alloca);
    let large = allocas.filter_map(|alloca| module.object_size(*alloca)).filter(|&size| size >= LARGE_OBJECT);
    module.arch() == Arch::Amdgpu && large.fold(0, u64::saturating_add) > MOST_BYTES
}

fn has_address_taken(function: Function<'_>) -> bool {
    let is_called = |mention: Use<'_>| {
        mention.user.as_inst().and_then(Inst::as_call).is_some_and(|call| call.callee_use() == mention)
    };
    !function.uses().into_iter().all(is_called)
}

/// The calls through pointers that may be put under a branch.
fn candidates_in(block: Block<'_>) -> Vec<Call<'_>> {
    let mut calls = Vec::new();
    for inst in block.instructions() {
        if is_tied_to_block(inst) {
            calls.clear();
        }
        calls.extend(inst.as_call().filter(|&call| call.is_indirect() && may_be_repeated(call)));
    }
    calls
}

/// Whether it would mean something else if its block were split before it. An alloca would no longer be static, and
/// a convergence token may have to come from the function's entry or a loop's header.
fn is_tied_to_block(inst: Inst<'_>) -> bool {
    let gives_token = !inst.ty().is_data() && !inst.ty().is_void();
    inst.opcode() == Opcode::Alloca || gives_token || inst.intrinsic() == Intrinsic::LocalEscape
}

/// A bundle may speak of the pointer, as `kcfi` does, or tie the call to a token.
fn may_be_repeated(call: Call<'_>) -> bool {
    call.opcode() == Opcode::Call
        && !call.is_must_tail()
        && call.bundle_count() == 0
        && !call.has_attribute(AttributeSlot::Function, Attribute::NoDuplicate)
}

fn targets_of<'ir>(call: Call<'ir>, choices: &Choices<'ir>) -> Option<Vec<Function<'ir>>> {
    let mut targets = Vec::new();
    for constant in choices.few()?.iter().filter(|constant| !constant.is_zero()) {
        targets.push(constant.as_function().filter(|&function| may_be_named(call, function))?);
    }
    (!targets.is_empty()).then_some(targets)
}

/// Whether a direct call would compile. It must, even if the program never makes that choice.
fn may_be_named<'ir>(call: Call<'ir>, function: Function<'ir>) -> bool {
    let is_diagnosed = ["dontcall-error", "dontcall-warn"].iter().any(|key| function.string_attribute(key).is_some());
    // The call would need a convergence token, if its function has any.
    let becomes_convergent =
        function.is(Attribute::Convergent) && !call.has_attribute(AttributeSlot::Function, Attribute::Convergent);
    call.fits(function) && !function.is_entry_point() && !is_diagnosed && !becomes_convergent
}

fn branch_to_targets<'ir>(dispatch: &Dispatch<'ir>, twins: &mut Twins<'_, 'ir>, editor: &mut Editor<'ir>) {
    editor.remark_passed(c"MadeDirect", **dispatch.call, || {
        let names: Vec<_> = dispatch.targets.iter().map(|target| format!("'{}'", target.demangled_name())).collect();
        format!("call through a pointer made direct: it reaches {}", names.join(" or "))
    });
    let pointer = dispatch.pointer();
    let (&last, others) = dispatch.targets.split_last().expect("it has a target");
    let mut call = dispatch.call;
    for &target in others {
        let test = editor.build_before(*call).compare(Predicate::Eq, twins.of(pointer), twins.of(*target));
        let [chosen, rest] = split_call(call, test, editor);
        editor.make_direct(chosen, target);
        call = rest;
    }
    editor.make_direct(call, last);
}

/// Replaces the call with one that runs if the test holds, and one that runs if not.
fn split_call<'ir>(call: Call<'ir>, test: Value<'ir>, editor: &mut Editor<'ir>) -> [Call<'ir>; 2] {
    let arms = editor.insert_if_else(test, *call).map(|end| editor.insert_copy(*call, end));
    if call.is_used() {
        let result = editor.insert_phi(call.ty(), call.block());
        for arm in arms {
            editor.add_incoming(result, *arm, arm.block());
        }
        editor.replace(*call, **result);
    } else {
        editor.erase(*call);
    }
    arms.map(|arm| arm.as_call().expect("it is a copy of a call"))
}
