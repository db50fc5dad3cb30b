//! Where a terminator can go, given the fact of its condition.

use rustc_hash::FxHashSet;

use crate::analysis::values::fact::Fact;
use crate::analysis::values::operations::{is_case_possible, is_default_possible};
use crate::ir::{Block, Inst, Switch, View};

pub enum Destinations<'ir> {
    None,
    One(Block<'ir>),
    Some(FxHashSet<Block<'ir>>),
    All,
}

impl<'ir> Destinations<'ir> {
    pub fn of(terminator: Inst<'ir>, condition: Fact<'ir>) -> Self {
        // Branching on poison or undef is undefined.
        let condition = condition.if_defined();
        match (terminator.view(), &condition) {
            (_, Fact::Nothing) => Self::None,
            (View::Branch(branch), Fact::Int(truth)) => {
                debug_assert!(truth.as_constant().is_some(), "a bit that may be either is `Anything`");
                Self::One(if truth.contains(1) { branch.if_true() } else { branch.if_false() })
            }
            (View::Switch(switch), Fact::Int(_) | Fact::Constant(_)) => Self::of_switch(switch, &condition),
            (View::IndirectBranch(_), Fact::Constant(address)) => {
                address.addressed_block().map_or(Self::All, Self::One)
            }
            _ => Self::All,
        }
    }

    fn of_switch(switch: Switch<'ir>, condition: &Fact<'ir>) -> Self {
        let possible_cases = switch.cases().filter(|&(case, _)| is_case_possible(condition, case));
        let mut blocks: FxHashSet<_> = possible_cases.map(|(_, to)| to).collect();
        if is_default_possible(condition, switch) {
            blocks.insert(switch.default());
        }
        Self::Some(blocks)
    }

    pub fn contains(&self, block: Block<'ir>) -> bool {
        match self {
            Self::None => false,
            Self::One(only) => *only == block,
            Self::Some(blocks) => blocks.contains(&block),
            Self::All => true,
        }
    }
}
