//! Moves casts, compares, masks and shifts next to their users.
//!
//! Instruction selection sees one block at a time. A value from another block arrives in a register, even where the
//! user could have absorbed the operation for nothing. Each of these instructions is pure, and its operands are
//! available wherever it is, so a copy in a user's block computes the same. Users go before their operands, so that a
//! chain sinks in one run.

mod extensions;
mod kinds;
mod pressure;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::ir::{Block, Counter, Editor, Function, Inst, Lowering};
use kinds::Kind;
use pressure::Pressure;

static COPY: Counter = Counter::new(c"ferrule-sink-copy", c"Copies an instruction next to its users");
static TRUNCATE: Counter = Counter::new(c"ferrule-sink-truncate", c"Takes a value from its extension");
pub static COUNTERS: [&Counter; 2] = [&COPY, &TRUNCATE];

/// Each link of a chain is copied into each block, so longer chains would take quadratic time and space.
const LONGEST_CHAIN: u32 = 8;

#[derive(Clone, Copy)]
pub struct Rewrites {
    pub casts: bool,
    pub compares: bool,
    pub masks: bool,
    pub shifts: bool,
    pub extensions: bool,
}

/// A use outside the block of the value that it uses.
#[derive(Clone, Copy)]
struct FarUse<'ir> {
    user: Inst<'ir>,
    index: usize,
    block: Block<'ir>,
}

fn far_uses(inst: Inst<'_>) -> SmallVec<[FarUse<'_>; 4]> {
    let uses = inst.uses().into_iter().filter_map(|site| Some((site.user.as_inst()?, site.index)));
    let uses = uses.map(|(user, index)| FarUse { user, index, block: user.block_of_use(index) });
    uses.filter(|site| site.block != inst.block()).collect()
}

impl FarUse<'_> {
    /// Whether a copy can stand ahead of the user.
    fn has_room(&self) -> bool {
        !self.user.is_exception_pad() && self.block.first_insertion_point().is_some()
    }
}

/// The blocks of some uses, each once, in an order that does not depend on the use list's.
fn blocks_of<'ir>(uses: impl Iterator<Item = FarUse<'ir>>) -> Vec<Block<'ir>> {
    let mut blocks: Vec<_> = uses.map(|site| site.block).collect();
    blocks.sort_unstable_by_key(|block| block.number());
    blocks.dedup();
    blocks
}

fn top_of(block: Block<'_>) -> Inst<'_> {
    block.first_insertion_point().expect("the block has room")
}

pub fn run<'ir>(function: Function<'ir>, editor: &mut Editor<'ir>, rewrites: Rewrites) {
    let mut candidates: Vec<_> = function.instructions().filter(|&inst| kinds::may_be_any(inst)).collect();
    if candidates.iter().all(|&inst| far_uses(inst).is_empty()) {
        return;
    }
    let Some(lowering) = editor.lowering(function) else { return };
    let mut pressure = Pressure::new(function, editor);
    candidates.retain(|inst| pressure.order(inst.block()).is_some());
    candidates.sort_by_key(|inst| pressure.order(inst.block()));

    let mut chain_lengths = FxHashMap::default();
    for &inst in candidates.iter().rev() {
        sink(inst, rewrites, lowering, &mut pressure, &mut chain_lengths, editor);
    }
    if rewrites.extensions {
        let mut tried = FxHashSet::default();
        for inst in candidates.into_iter().filter(|inst| !inst.is_erased()) {
            extensions::serve_source(inst, lowering, &mut tried, editor);
        }
    }
}

fn sink<'ir>(
    inst: Inst<'ir>,
    rewrites: Rewrites,
    lowering: Lowering<'ir>,
    pressure: &mut Pressure<'ir>,
    chain_lengths: &mut FxHashMap<Inst<'ir>, u32>,
    editor: &mut Editor<'ir>,
) {
    let mut uses = far_uses(inst);
    uses.retain(|site| pressure.order(site.block).is_some());
    let Some(kind) = (!uses.is_empty()).then(|| Kind::of(inst, rewrites, lowering)).flatten() else { return };
    let length = 1 + uses.iter().filter_map(|site| chain_lengths.get(&site.user)).max().unwrap_or(&0);
    let gains = |site: &FarUse<'ir>| site.has_room() && kind.is_absorbed_by(site.user, site.index);
    let frees_register =
        uses.iter().all(|site| gains(site) && (kind == Kind::Cast || !pressure.enters_loop(inst, site.block)));
    let mut refusal = None;
    uses.retain(|site| {
        let objection = gains(site).then(|| pressure.objection(inst, kind, *site, frees_register));
        refusal = refusal.max(objection.flatten());
        objection == Some(None)
    });
    if let Some(objection) = refusal {
        editor.remark_missed(c"Kept", *inst, || {
            format!("{} not copied to a user, since {}", kind.name(), objection.cause())
        });
    }
    if uses.is_empty() || length > LONGEST_CHAIN || !COPY.allows() {
        return;
    }

    let copy_into = |block| {
        let copy = editor.insert_copy(inst, top_of(block));
        editor.move_to_top(copy, block);
        copy
    };
    let copies: Vec<_> = blocks_of(uses.into_iter()).into_iter().map(copy_into).collect();
    editor.remark_passed(c"Sunk", *inst, || {
        format!("{} copied next to its users, in {} block(s)", kind.name(), copies.len())
    });
    chain_lengths.extend(copies.iter().map(|&copy| (copy, length)));
    editor.replace_in_blocks(*inst, &copies);
    if !inst.is_used() {
        editor.erase(inst);
        // The copy that takes its place may as well have its name.
        editor.take_name(copies[0], inst);
    }
}
