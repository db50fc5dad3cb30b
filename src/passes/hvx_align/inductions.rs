//! Keeps LLVM's strength reduction from giving an outer loop a counter for each address that an inner loop starts from.
//!
//! Streams and versions start from many: blocks, their neighbours, and the ends. As counters they would take all scalar
//! registers, and be stepped for every row, whichever version runs. So the inner loop gets them through operations that
//! scalar evolution does not look into, and that are no code: `freeze`, and for a pointer,
//! `llvm.strip.invariant.group`, which alias analysis does look into.

use rustc_hash::FxHashMap;

use super::outline::{Outline, Variable};
use crate::ir::{Block, Editor, Value};

pub fn hide_starts<'ir>(headers: &[Block<'ir>], outline: &Outline<'ir>, editor: &mut Editor<'ir>) {
    let Outline { cfg, loops, forms, .. } = outline;
    for &header in headers {
        let Some((id, place)) = loops.around(header).zip(cfg.id_of(header)) else { continue };
        let counts_outer_trips = |value: Value<'ir>| {
            let is_trip = |variable| matches!(forms.variable(variable), Variable::Trip(_));
            value.as_inst().is_some_and(|inst| !loops.contains(id, inst.block()))
                && forms.sum(value, header, loops).is_some_and(|sum| sum.variables().any(is_trip))
        };
        let instructions = loops.blocks(id).into_iter().flat_map(|block| block.instructions());
        let operands = instructions.flat_map(|inst| inst.operand_uses());
        let starts: Vec<_> = operands.filter(|operand| counts_outer_trips(operand.value())).collect();

        let mut hidden = FxHashMap::default();
        for operand in starts {
            // A phi's operand need only be known on its own way in.
            let is_inside = loops.contains(id, operand.block());
            let block = if is_inside { cfg.blocks()[cfg.dominator(place)] } else { operand.block() };
            let start = operand.value();
            let stand_in = *hidden.entry((start, block)).or_insert_with(|| {
                let emit = editor.build_before(block.terminator());
                if start.ty().is_pointer() {
                    emit.overloaded_intrinsic("llvm.strip.invariant.group", start.ty(), &[start])
                } else {
                    emit.freeze(start)
                }
            });
            editor.set_operand(operand, stand_in);
        }
    }
}
