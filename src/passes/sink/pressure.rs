//! What a copy costs: work in a loop that had none, and registers for operands that were dead.

use rustc_hash::FxHashMap;

use super::FarUse;
use super::kinds::Kind;
use crate::ir::{Block, Dominators, Editor, Function, Inst, Intrinsic, Opcode, Value};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Objection {
    Registers,
    Loop,
}

impl Objection {
    pub fn cause(self) -> &'static str {
        match self {
            Self::Registers => "its operands would need more registers on the way than it does",
            Self::Loop => "that is in a loop in which it is invariant",
        }
    }
}

pub struct Pressure<'ir> {
    dominators: Dominators<'ir>,
    loop_headers: Vec<Option<Block<'ir>>>,
    /// By block number, the calls that are laid out before the block, and before its end.
    calls: Vec<(u32, u32)>,
    /// For each operand that was asked about, the sorted [`Self::order`] of the blocks that use it.
    use_orders: FxHashMap<Value<'ir>, Vec<u32>>,
    /// For each block that was asked about, its instructions that a call follows there.
    before_a_call: FxHashMap<Block<'ir>, rustc_hash::FxHashSet<Inst<'ir>>>,
}

fn is_real_call(inst: &Inst<'_>) -> bool {
    inst.as_call().is_some()
        && matches!(inst.intrinsic(), Intrinsic::None | Intrinsic::Memcpy | Intrinsic::Memmove | Intrinsic::Memset)
}

impl<'ir> Pressure<'ir> {
    pub fn new(function: Function<'ir>, editor: &Editor<'ir>) -> Self {
        let (mut calls, mut so_far) = (vec![(0, 0); function.block_number_limit()], 0);
        for block in function.blocks() {
            let before = so_far;
            so_far += block.instructions().filter(is_real_call).count() as u32;
            calls[block.number()] = (before, so_far);
        }
        let (dominators, loop_headers) = (editor.dominators(function), editor.old_loop_headers(function));
        Self { dominators, loop_headers, calls, use_orders: FxHashMap::default(), before_a_call: FxHashMap::default() }
    }

    /// A block comes after those that dominate it. An unreachable one has no place.
    pub fn order(&self, block: Block<'ir>) -> Option<u32> {
        self.dominators.span(block).map(|span| *span.start())
    }

    /// Both the loop's header and `inst` dominate the block, so `inst` is outside the loop if it comes first.
    pub fn enters_loop(&self, inst: Inst<'ir>, block: Block<'ir>) -> bool {
        self.loop_headers[block.number()].is_some_and(|header| self.order(inst.block()) < self.order(header))
    }

    /// Whether the value is used in the block, or in one that it dominates.
    fn is_live_in(&mut self, value: Value<'ir>, block: Block<'ir>) -> bool {
        let dominators = &self.dominators;
        let orders = self.use_orders.entry(value).or_insert_with(|| {
            let blocks =
                value.uses().into_iter().filter_map(|site| Some(site.user.as_inst()?.block_of_use(site.index)));
            let mut orders: Vec<_> = blocks.filter_map(|block| Some(*dominators.span(block)?.start())).collect();
            orders.sort_unstable();
            orders
        });
        let span = dominators.span(block).expect("the block is reachable");
        orders.get(orders.partition_point(|order| order < span.start())).is_some_and(|order| span.contains(order))
    }

    fn precedes_a_call(&mut self, inst: Inst<'ir>) -> bool {
        let preceding = self.before_a_call.entry(inst.block()).or_insert_with(|| {
            let all: Vec<_> = inst.block().instructions().collect();
            all[..all.iter().rposition(is_real_call).unwrap_or(0)].iter().copied().collect()
        });
        preceding.contains(&inst)
    }

    /// An estimate, from the order in which the blocks are laid out.
    fn crosses_a_call(&mut self, inst: Inst<'ir>, site: FarUse<'ir>) -> bool {
        let ((_, left), (reached, finished)) = (self.calls[inst.block().number()], self.calls[site.block.number()]);
        left != reached || self.precedes_a_call(inst) || (reached != finished && !self.precedes_a_call(site.user))
    }

    /// `frees_register` says that no other block will need the value itself afterwards.
    pub fn objection(
        &mut self,
        inst: Inst<'ir>,
        kind: Kind,
        site: FarUse<'ir>,
        frees_register: bool,
    ) -> Option<Objection> {
        if kind == Kind::Cast {
            return None;
        }
        if self.enters_loop(inst, site.block) {
            return Some(Objection::Loop);
        }
        let extended =
            inst.operands().filter(|&operand| !operand.is_constant() && !self.is_live_in(operand, site.block)).count();
        let freed = usize::from(frees_register);
        let affordable = match (kind, inst.opcode()) {
            // Few floating-point registers survive a call.
            (_, Opcode::FCmp) if extended > 0 && self.crosses_a_call(inst, site) => 0,
            // Setting a register from the flags, and testing it, are worth one more register, but not a spill.
            (Kind::Compare, _) if frees_register && extended > freed && !self.crosses_a_call(inst, site) => 2,
            // The field's extraction is an instruction saved, whoever else needs the shift.
            (Kind::Shift | Kind::Field, _) => 1,
            _ => freed,
        };
        (extended > affordable).then_some(Objection::Registers)
    }
}
