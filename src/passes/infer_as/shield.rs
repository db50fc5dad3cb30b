//! Keeps later passes from what they would get wrong.

use rustc_hash::FxHashMap;

use super::counters::HIDE;
use super::faults::Fault;
use super::plan::{Exposed, Plan};
use super::rules::Rules;
use crate::analysis::values::Ranges;
use crate::domain::gpu::{FLAT, SHARED, STACK};
use crate::ir::{Arch, Block, BlockNumbers, Cast, Editor, Function, Gep, Inst, Module, Opcode};

/// Puts the operands where no later optimiser can find their space. It could, by inlining a function that has been
/// copied or by following its one caller's argument, or where constant propagation has left one way to an access.
pub fn hide<'ir>(exposed: &[Exposed<'ir>], editor: &mut Editor<'ir>) {
    for &Exposed { operand, register } in exposed {
        let pointer = operand.value();
        // No GPU has vectors of unknown length.
        let is_scalable = pointer.ty().is_vector() && pointer.ty().lanes().is_none();
        if is_scalable || !HIDE.allows() {
            continue;
        }
        let mut build = editor.build_before(operand.inst());
        let hidden = match pointer.ty().lanes() {
            None => build.opaque_copy(pointer, register),
            Some(lanes) => {
                let mut vector = pointer.ty().poison();
                for lane in 0..lanes {
                    let hidden = build.opaque_copy(build.lane(pointer, lane), register);
                    vector = build.with_lane(vector, lane, hidden);
                }
                vector
            }
        };
        build.editor.set_operand(operand, hidden);
    }
}

/// A folded test of a space may make an index constant, and no optimiser follows to say so. The code generator's vectoriser
/// does not end if such an index is still computed from the load beside it.
pub fn settle_indices<'ir>(function: Function<'ir>, applied: &Plan<'ir>, editor: &mut Editor<'ir>) {
    let is_folded_test = |inst: Inst<'ir>| inst.is_erased() && inst.ty().int_width() == Some(1);
    if !applied.steps.iter().any(|step| is_folded_test(step.site.inst())) {
        return;
    }
    let ranges = Ranges::new(function, editor);
    let mut settled = Vec::new();
    for index in function.instructions().filter_map(|inst| inst.as_gep()).flat_map(Gep::indices) {
        if let Some(computed) = index.value().as_inst()
            && let Some(number) = ranges.at(index).and_then(|range| range.as_constant())
        {
            settled.push((index, computed, number));
        }
    }
    for &(index, computed, number) in &settled {
        editor.set_operand(index, computed.ty().int(number as i64));
    }
    for (_, computed, _) in settled {
        editor.erase_dead_chain(computed);
    }
}

/// Outside a kernel, AMDGPU may look an LDS variable up in a table. For a phi's operand it does so at the top of the
/// incoming block, which in the entry block is before it has the kernel's number. An instruction in between moves that.
pub fn delay_lds_lookups<'ir>(function: Function<'ir>, rules: &Rules<'ir>, editor: &mut Editor<'ir>) {
    if rules.arch != Arch::Amdgpu || function.is_entry_point() {
        return;
    }
    let entry = function.entry();
    // A switch may have many edges to one block.
    let mut successors: Vec<_> = entry.successors().collect();
    BlockNumbers::new(function).sort_unique(&mut successors);
    // Two edges from one block must bring the same value.
    let mut delayed = FxHashMap::default();
    let phis = successors.into_iter().flat_map(Block::phis);
    for phi in phis.filter(|phi| phi.ty().address_space() == Some(SHARED)) {
        for (operand, from) in phi.incoming() {
            let variable = operand.value();
            if from == entry && variable.as_global().is_some() {
                let freeze = || editor.build_before(entry.terminator()).freeze(variable);
                let frozen = *delayed.entry(variable).or_insert_with(freeze);
                editor.set_operand(operand, frozen);
            }
        }
    }
}

fn casts_between<'ir>(function: Function<'ir>, from: u32, to: u32) -> impl Iterator<Item = Cast<'ir>> {
    let casts = function.instructions().filter_map(|inst| inst.as_cast_of(Opcode::AddrSpaceCast));
    casts.filter(move |cast| {
        cast.ty().is_pointer()
            && cast.source().ty().address_space() == Some(from)
            && cast.ty().address_space() == Some(to)
    })
}

/// The code generator may move an alloca to LDS if it can see all that is done with it, and takes a cast to flat to be
/// harmless. It is not, once any of `functions` casts a flat pointer to the stack. So then it is shown no such cast.
pub fn keep_stack_objects_in_place<'ir>(
    module: Module<'ir>,
    functions: impl Iterator<Item = Function<'ir>>,
    editor: &mut Editor<'ir>,
) {
    if !Fault::StackMovesUnderCast.is_present() || module.arch() != Arch::Amdgpu {
        return;
    }
    let functions: Vec<_> = functions.filter(|function| function.is_optimizable()).collect();
    if functions.iter().all(|&function| casts_between(function, FLAT, STACK).next().is_none()) {
        return;
    }
    let casts: Vec<_> = functions.iter().flat_map(|&function| casts_between(function, STACK, FLAT)).collect();
    for cast in casts {
        let source = cast.source();
        let is_hidden = source.as_inst().and_then(|inst| inst.as_call()?.opaquely_copied()).is_some();
        if !is_hidden && !source.is_constant() {
            let operand = cast.source_use();
            let hidden = editor.build_before(operand.inst()).opaque_copy(source, 'v');
            editor.set_operand(operand, hidden);
        }
    }
}
