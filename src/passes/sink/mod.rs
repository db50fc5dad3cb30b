//! Moves casts, compares, masks and shifts next to their users.
//!
//! Instruction selection sees one block at a time. A value from another block arrives in a register, even where the
//! user could have absorbed the operation for nothing.
//!
//! ```llvm
//! entry:  %c = icmp ult i32 %a, %b          entry:  br label %exit
//!         br label %exit               →    exit:   %c = icmp ult i32 %a, %b
//! exit:   select i1 %c, ...                         select i1 %c, ...
//! ```
//!
//! Each of these instructions is pure, and its operands are available wherever it is, so a copy in a user's block
//! computes the same. The rest is a question of gain: [`kinds`] says what a user can absorb, [`pressure`] what a copy
//! costs, [`registers`] whether all the copies fit, and [`copies`] makes those that pay.
//! [`extensions`] is a second rewrite, which runs afterwards.

mod copies;
mod counters;
mod extensions;
mod far_uses;
mod kinds;
mod pressure;
mod registers;

use crate::ir::{Editor, Function};
use copies::Sinker;
pub use counters::COUNTERS;
use far_uses::{Places, far_uses};
pub use kinds::Rewrites;
use pressure::Pressure;

pub fn run<'ir>(function: Function<'ir>, editor: &mut Editor<'ir>, rewrites: Rewrites) {
    let mut candidates: Vec<_> = function.instructions().filter(|&inst| kinds::may_be_any(inst)).collect();
    if candidates.iter().all(|&inst| far_uses(inst).is_empty()) {
        return;
    }
    let Some(lowering) = editor.lowering(function) else { return };
    let pressure = Pressure::new(function, editor);
    let places = Places::new(function);
    // The sort is stable, so each instruction comes after its operands.
    candidates.retain(|inst| pressure.is_reachable(inst.block()));
    candidates.sort_by_key(|inst| pressure.order(inst.block()));

    // Users go before their operands, so that a chain sinks in one run.
    let mut sinker = Sinker::new(rewrites, lowering, pressure, &places);
    for &inst in candidates.iter().rev() {
        sinker.sink(inst, editor);
    }
    sinker.remark_on_kept(editor);
    if rewrites.extensions {
        extensions::serve_sources(&candidates, lowering, &places, editor);
    }
}
