//! Which pointers LLVM could relate at all, however far it looked into them.

use rustc_hash::FxHashMap;

use super::outline::Outline;
use crate::ir::Value;

/// Pointers that come from one another by offsets and choices have one kinship, which one of them stands for.
pub struct Kinships<'ir> {
    leaders: FxHashMap<Value<'ir>, Value<'ir>>,
}

impl<'ir> Kinships<'ir> {
    pub fn new(outline: &Outline<'ir>) -> Self {
        let mut kinships = Self { leaders: FxHashMap::default() };
        let instructions = outline.cfg.blocks().values().flat_map(|block| block.instructions());
        for inst in instructions.filter(|inst| inst.ty().is_pointer() && !inst.touches_memory()) {
            for operand in inst.operands().filter(|operand| operand.ty().is_pointer() && !operand.is_undef_or_poison())
            {
                let (own, other) = (kinships.of(*inst), kinships.of(operand));
                if own != other {
                    kinships.leaders.insert(own, other);
                }
            }
        }
        kinships
    }

    pub fn of(&mut self, mut pointer: Value<'ir>) -> Value<'ir> {
        while let Some(gep) = pointer.as_gep().filter(|gep| gep.is_constant()) {
            pointer = gep.base();
        }
        while let Some(&leader) = self.leaders.get(&pointer) {
            // Halving each path keeps them short.
            let further = self.leaders.get(&leader).copied().unwrap_or(leader);
            self.leaders.insert(pointer, further);
            pointer = further;
        }
        pointer
    }
}
