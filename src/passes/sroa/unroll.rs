//! Unrolls the short loops whose counters are all that keeps an object in memory, as far as one function can tell.

use rustc_hash::{FxHashMap, FxHashSet};

use super::counters::UNROLL;
use super::pointers::{Blame, Pointers};
use super::roles::Cause;
use crate::analysis::copying::may_be_repeated;
use crate::ir::{Argument, Block, Deferred, Editor, Function, Inst, ScevView, Unrolling, Value};

const MOST_TRIPS: u32 = 32;
/// Of the unrolled loop.
const MOST_INSTRUCTIONS: usize = 160;
/// In one function and one round. For each, LLVM goes through the whole nest that it is in.
const MOST_LOOPS: usize = 32;

/// Says whether it unrolls any.
pub fn unroll_short_loops<'ir>(function: Function<'ir>, roots: &[Value<'ir>], editor: &mut Editor<'ir>) -> bool {
    if roots.is_empty() || !function.blocks().any(Block::is_loop) {
        return false;
    }
    let unseen = |at: Inst<'ir>, parameter: Argument<'ir>| {
        (!parameter.function().has_body()).then_some(Blame { at, cause: Cause::PassedOn })
    };
    let pointers = Pointers::follow(function.module(), roots, unseen);
    let mut trips: FxHashMap<Block<'ir>, Option<u32>> = FxHashMap::default();
    let mut wanted = FxHashSet::default();
    for object in pointers.objects.values().filter(|object| object.escape.is_none()) {
        let mut is_short =
            |body: &Block<'ir>| trips.entry(*body).or_insert_with(|| short_trip_count(*body, editor)).is_some();
        let varying = object.derived.iter().filter(|&&pointer| varies(pointer));
        let bodies: Option<Vec<_>> = varying
            .map(|&pointer| Some(pointer.block()).filter(&mut is_short).filter(|_| steps_by_constants(pointer, editor)))
            .collect();
        wanted.extend(bodies.unwrap_or_default());
    }
    let mut has_unrolled = false;
    for body in function.blocks().filter(|body| wanted.contains(body)).take(MOST_LOOPS) {
        if let Some(count) = trips[&body]
            && UNROLL.allows()
        {
            editor.remark_passed(c"Unrolled", *body.terminator(), || {
                format!("unrolled {count} trips over a stack object")
            });
            editor.defer(Deferred::Unroll(body, count));
            has_unrolled = true;
        }
    }
    has_unrolled
}

fn varies(pointer: Inst<'_>) -> bool {
    match pointer.as_gep() {
        Some(gep) => gep.indices().any(|index| !index.value().is_constant()),
        None => pointer.as_cast().is_none(),
    }
}

fn short_trip_count<'ir>(body: Block<'ir>, editor: &Editor<'ir>) -> Option<u32> {
    if !body.is_loop() || body.instructions().count() > MOST_INSTRUCTIONS / 2 {
        return None;
    }
    // A bundle may tie a call to the trips of its loop.
    let mut calls = body.instructions().filter_map(|inst| inst.as_call());
    if !calls.all(|call| may_be_repeated(call) && call.bundle_count() == 0) {
        return None;
    }
    let trips = editor.trip_count(body);
    let is_short = (2..=MOST_TRIPS).contains(&trips.exact)
        && trips.exact as usize * body.instructions().count() <= MOST_INSTRUCTIONS;
    (is_short && trips.is_computable && editor.unrolling(body) != Unrolling::Forbidden).then_some(trips.exact)
}

/// Whether the pointer is at a constant offset from the root in each trip of its loop.
fn steps_by_constants<'ir>(pointer: Inst<'ir>, editor: &Editor<'ir>) -> bool {
    let body = pointer.block();
    let mut known = FxHashMap::default();
    let indices: Vec<_> = match pointer.as_gep() {
        Some(gep) => gep.indices().map(|index| index.value()).collect(),
        None => {
            let evolution = editor.evolution(body.function());
            let ScevView::Affine { step, header } = evolution.view(evolution.of_pointer(*pointer)) else {
                return false;
            };
            return header == body && matches!(evolution.view(step), ScevView::Constant);
        }
    };
    // In the order of the block, so each operand is settled before its user.
    for inst in body.instructions() {
        let is_known = |value: Value<'ir>| value.is_constant() || known.get(&value) == Some(&true);
        let is_counted = match inst.as_phi() {
            Some(phi) => phi.incoming().all(|(incoming, from)| {
                let stepped = incoming.value().as_binary().filter(|_| from == body);
                stepped
                    .map_or(incoming.value().is_constant(), |step| step.left() == **phi && step.right().is_constant())
            }),
            None => !inst.touches_memory() && inst.as_call().is_none() && inst.operands().all(is_known),
        };
        known.insert(*inst, is_counted);
    }
    indices.iter().all(|index| index.is_constant() || known.get(index) == Some(&true))
}
