//! What the branches that lead to a block have tested already: alignments, and distances between pointers.

use super::forms::Sum;
use super::function::Outline;
use crate::analysis::cfg::BlockId;
use crate::analysis::logic::implied_conditions;
use crate::ir::{Block, Compare, Opcode, Predicate, Value};

/// How many dominators are looked at, and how many parts of their conditions.
const MOST_BLOCKS: usize = 16;
const MOST_PARTS: usize = 64;

#[derive(Default)]
pub struct Guards {
    /// Multiples of the width, modulo that.
    pub aligned: Vec<Sum>,
    /// Each with an unsigned number that it is not below.
    at_least: Vec<(Sum, i64)>,
}

impl Guards {
    pub fn of<'ir>(block: Block<'ir>, width: i64, outline: &Outline<'ir>) -> Self {
        let cfg = &outline.cfg;
        let mut conditions = Vec::new();
        let mut below = cfg.id_of(block).expect("the block is reachable");
        for _ in 0..MOST_BLOCKS {
            if below == BlockId::ENTRY {
                break;
            }
            let above = cfg.dominator(below);
            if let Some(branch) = cfg.blocks()[above].terminator().as_branch()
                && branch.if_true() != branch.if_false()
                && cfg.successors(above).contains(&below)
                && cfg.edge_dominates(above, below)
            {
                conditions.push((branch.condition(), branch.if_true() == cfg.blocks()[below]));
            }
            below = above;
        }

        let mut guards = Self::default();
        let sum_of = |value| outline.forms.sum(value, block, &outline.loops);
        let mut next = 0;
        while let Some(&(condition, truth)) = conditions.get(next).filter(|_| next < MOST_PARTS) {
            next += 1;
            conditions.extend(implied_conditions(condition, truth));
            if let Some(compare) = condition.as_compare() {
                guards.learn(compare, truth, width, sum_of);
            }
        }
        guards
    }

    fn learn<'ir>(
        &mut self,
        compare: Compare<'ir>,
        truth: bool,
        width: i64,
        sum_of: impl Fn(Value<'ir>) -> Option<Sum>,
    ) {
        let Some(limit) = compare.right().as_unsigned() else { return };
        let tested = compare.left();
        // The order of longer integers says nothing of their low words.
        let word = || sum_of(tested).filter(|_| tested.ty().int_width() == Some(32));
        match if truth { compare.predicate() } else { compare.predicate().negated() } {
            Predicate::Eq if limit == 0 => {
                let aligned = parts_with_clear_lanes(tested, width).into_iter().filter_map(&sum_of);
                self.aligned.extend(aligned.map(|sum| sum.modulo(width as u32)));
            }
            Predicate::Uge => self.at_least.extend(word().map(|sum| (sum, limit as i64))),
            Predicate::Ugt => self.at_least.extend(word().map(|sum| (sum, limit as i64 + 1))),
            _ => {}
        }
    }

    /// Whether a word is known to be no less than a number, as the vectoriser's checks say of distances.
    pub fn is_at_least(&self, sum: &Sum, least: i64) -> bool {
        self.at_least.iter().any(|(known, known_least)| {
            // If the sum is larger than the known one, it may have wrapped.
            let shortfall = known.minus(sum).as_number();
            shortfall.is_some_and(|shortfall| known_least - i64::from(shortfall) >= least)
        })
    }
}

/// For `(a | b | ...) & mask`, the values that are aligned if that is zero.
fn parts_with_clear_lanes(tested: Value<'_>, width: i64) -> Vec<Value<'_>> {
    let covers_lanes = |mask: Value<'_>| mask.as_unsigned().is_some_and(|bits| !bits & (width as u64 - 1) == 0);
    let Some(masked) = tested.as_binary_of(Opcode::And).filter(|and| covers_lanes(and.right())) else {
        return Vec::new();
    };
    let mut parts = vec![masked.left()];
    let mut next = 0;
    while let Some(part) = parts.get(next).filter(|_| next < MOST_PARTS) {
        next += 1;
        if let Some(either) = part.as_binary_of(Opcode::Or) {
            parts.extend([either.left(), either.right()]);
        }
    }
    parts
}
