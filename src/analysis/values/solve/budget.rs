//! How much work raising may spend on each function.

use std::ops::Range;

use cranelift_entity::{EntityRef, PrimaryMap};

use crate::analysis::values::graph::Values;
use crate::analysis::values::ids::{BodyId, NodeId};

/// A step is a visit to a node, or a look at one of a terminator's operands. Most functions need two or three for each.
const STEPS_FOR_EACH: usize = 48;

pub struct Budget {
    accounts: PrimaryMap<BodyId, Account>,
    /// That of the latest visit, which is most often that of the next.
    current: BodyId,
}

struct Account {
    nodes: Range<NodeId>,
    /// `None` once it has run out.
    steps_left: Option<usize>,
}

impl Budget {
    pub fn new(values: &Values<'_>) -> Self {
        let accounts = values.bodies().map(|body| {
            let size = body.nodes.end.index() - body.nodes.start.index() + body.terminator_operands;
            Account { nodes: body.nodes.clone(), steps_left: Some(STEPS_FOR_EACH * size) }
        });
        Self { accounts: accounts.collect(), current: BodyId::new(0) }
    }

    /// Charges a node's function, and returns that if it has now run out. What lies between functions is free, since
    /// widening bounds its changes.
    #[inline]
    pub fn charge(&mut self, node: NodeId, steps: usize) -> Option<BodyId> {
        if !self.accounts.get(self.current)?.nodes.contains(&node) {
            let accounts = self.accounts.values().as_slice();
            self.current = BodyId::new(accounts.partition_point(|account| account.nodes.start <= node).checked_sub(1)?);
        }
        let left = &mut self.accounts[self.current].steps_left;
        *left = (*left)?.checked_sub(steps);
        left.is_none().then_some(self.current)
    }
}
