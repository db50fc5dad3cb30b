//! What a copy costs: work in a loop that had none, and registers for operands that were dead.
//!
//! Liveness and calls are estimates, and what is found of them is kept though copies are made meanwhile. A wrong answer
//! costs only speed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::far_uses::FarUse;
use super::kinds::Kind;
use super::registers::Registers;
use crate::ir::{Block, BlockMap, Dominators, Editor, Function, Inst, Intrinsic, Opcode, Target, Value};

/// Why a use gets no copy. A remark names the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Objection {
    Registers,
    Spill,
    Loop,
}

impl Objection {
    pub fn cause(self) -> &'static str {
        match self {
            Self::Registers => "its operands would need more registers on the way than it does",
            Self::Spill => "no register is free for its operands on the way",
            Self::Loop => "that is in a loop in which it is invariant",
        }
    }
}

/// What becomes of the value that is copied.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Original {
    /// No other block will need it, which frees its register on the way.
    StaysInItsBlock,
    StillLeaves,
}

/// How many calls are laid out in the function before a block's start, and before its end.
#[derive(Clone, Copy, Default)]
struct CallsBefore {
    start: u32,
    end: u32,
}

pub struct Pressure<'ir> {
    target: Target<'ir>,
    /// They are counted when the first copy needs more than it frees.
    registers: Option<Registers<'ir>>,
    dominators: Dominators<'ir>,
    loop_headers: BlockMap<'ir, Option<Block<'ir>>>,
    calls_before: BlockMap<'ir, CallsBefore>,
    /// For each operand that was asked about, the sorted [`Self::order`] of the blocks that use it.
    use_orders: FxHashMap<Value<'ir>, Vec<u32>>,
    /// For each block that was asked about, its instructions that a call follows there.
    before_a_call: FxHashMap<Block<'ir>, FxHashSet<Inst<'ir>>>,
}

/// Whether it is likely to be a call in the machine code too.
fn is_real_call(inst: &Inst<'_>) -> bool {
    inst.as_call().is_some()
        && matches!(inst.intrinsic(), Intrinsic::None | Intrinsic::Memcpy | Intrinsic::Memmove | Intrinsic::Memset)
}

impl<'ir> Pressure<'ir> {
    pub fn new(function: Function<'ir>, editor: &Editor<'ir>) -> Self {
        let mut calls_before = BlockMap::new(function, CallsBefore::default());
        let mut start = 0;
        for block in function.blocks() {
            let end = start + block.instructions().filter(is_real_call).count() as u32;
            calls_before[block] = CallsBefore { start, end };
            start = end;
        }
        Self {
            target: editor.target(function),
            registers: None,
            dominators: editor.dominators(function),
            loop_headers: editor.loop_headers(function),
            calls_before,
            use_orders: FxHashMap::default(),
            before_a_call: FxHashMap::default(),
        }
    }

    /// A block comes after those that dominate it. An unreachable one has no place.
    pub fn order(&self, block: Block<'ir>) -> Option<u32> {
        self.dominators.span(block).map(|span| *span.start())
    }

    pub fn is_reachable(&self, block: Block<'ir>) -> bool {
        self.order(block).is_some()
    }

    /// Whether a block that uses `inst` is in a loop that `inst` is not in. Both the loop's header and `inst` dominate
    /// the block, so `inst` is outside the loop if it comes first.
    pub fn enters_loop(&self, inst: Inst<'ir>, block: Block<'ir>) -> bool {
        self.loop_headers[block].is_some_and(|header| self.order(inst.block()) < self.order(header))
    }

    /// What speaks against a copy of `inst` for that use.
    pub fn objection(
        &mut self,
        inst: Inst<'ir>,
        kind: Kind,
        site: FarUse<'ir>,
        original: Original,
    ) -> Option<Objection> {
        // It is no work, and its operand is in the same register.
        if kind == Kind::Cast {
            return None;
        }
        if self.enters_loop(inst, site.block) {
            return Some(Objection::Loop);
        }
        // The operands that only the copy would keep alive as far as the use.
        let mut prolonged = 0;
        for operand in inst.operands() {
            if !operand.is_constant() && !self.is_live_in(operand, site.block) {
                prolonged += 1;
            }
        }
        let frees_register = original == Original::StaysInItsBlock;
        let freed = usize::from(frees_register);
        let affordable = match kind {
            // Few floating-point registers survive a call.
            Kind::Compare if inst.opcode() == Opcode::FCmp && prolonged > 0 && self.crosses_a_call(inst, site) => 0,
            // Setting a register from the flags, and testing it, are worth one more register, but not a spill.
            Kind::Compare if frees_register && prolonged > freed && !self.crosses_a_call(inst, site) => freed + 1,
            // The field's extraction is an instruction saved, whoever else needs the shift.
            Kind::Shift | Kind::Field => 1,
            _ => freed,
        };
        (prolonged > affordable).then_some(Objection::Registers)
    }

    /// Sets registers aside for what the copies for all these uses keep alive, and says whether there were enough.
    pub fn take_registers(&mut self, inst: Inst<'ir>, kind: Kind, uses: &[FarUse<'ir>], original: Original) -> bool {
        let mut prolonged: Vec<_> = inst.operands().filter(|operand| !operand.is_constant()).collect();
        prolonged
            .retain(|&operand| kind != Kind::Cast && uses.iter().any(|site| !self.is_live_in(operand, site.block)));
        prolonged.dedup();
        let freed = (original == Original::StaysInItsBlock).then_some(*inst);
        if Registers::is_even_exchange(&prolonged, freed) {
            return true;
        }
        let registers = self.registers.get_or_insert_with(|| Registers::new(inst.function(), self.target));
        registers.exchange(inst, &prolonged, freed, uses.iter().map(|site| site.block))
    }

    /// Whether the value, which is no constant, is used in the block, or in one that it dominates.
    fn is_live_in(&mut self, value: Value<'ir>, block: Block<'ir>) -> bool {
        let dominators = &self.dominators;
        let orders = self.use_orders.entry(value).or_insert_with(|| {
            let spans = value.uses().into_iter().filter_map(|operand| dominators.span(operand.block()));
            let mut orders: Vec<_> = spans.map(|span| *span.start()).collect();
            orders.sort_unstable();
            orders
        });
        let dominated = dominators.span(block).expect("the block is reachable");
        let first_not_before = orders.partition_point(|order| order < dominated.start());
        orders.get(first_not_before).is_some_and(|order| dominated.contains(order))
    }

    /// Whether a call lies between `inst` and the use, going by the order in which the blocks are laid out.
    fn crosses_a_call(&mut self, inst: Inst<'ir>, site: FarUse<'ir>) -> bool {
        let (from, to) = (self.calls_before[inst.block()], self.calls_before[site.block]);
        let has_call_between_blocks = from.end != to.start;
        let has_call_in_users_block = to.start != to.end;
        has_call_between_blocks
            || self.precedes_a_call(inst)
            || (has_call_in_users_block && !self.precedes_a_call(site.user()))
    }

    /// Whether a call follows it in its block.
    fn precedes_a_call(&mut self, inst: Inst<'ir>) -> bool {
        let preceding = self.before_a_call.entry(inst.block()).or_insert_with(|| {
            let all: Vec<_> = inst.block().instructions().collect();
            let last_call = all.iter().rposition(is_real_call).unwrap_or(0);
            all[..last_call].iter().copied().collect()
        });
        preceding.contains(&inst)
    }
}
