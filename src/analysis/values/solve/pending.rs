//! A set of nodes in which the next member is found quickly, however sparse it is.

use cranelift_entity::EntityRef;

use crate::analysis::values::ids::NodeId;

const BITS: usize = u64::BITS as usize;

pub struct Pending {
    /// A bit for each node.
    words: Vec<u64>,
    /// A bit for each word, which is set at least if the word has a member.
    summary: Vec<u64>,
}

fn bit(index: usize) -> u64 {
    1 << (index % BITS)
}

/// The bit for `index`, and the later ones of its word.
fn bits_from(index: usize) -> u64 {
    u64::MAX << (index % BITS)
}

impl Pending {
    pub fn new(node_count: usize) -> Self {
        let words = node_count.div_ceil(BITS);
        Self { words: vec![0; words], summary: vec![0; words.div_ceil(BITS)] }
    }

    #[inline]
    pub fn insert(&mut self, node: NodeId) {
        let word = node.index() / BITS;
        self.words[word] |= bit(node.index());
        self.summary[word / BITS] |= bit(word);
    }

    /// Removes the least member that is at least `from`.
    #[inline]
    pub fn take_from(&mut self, from: NodeId) -> Option<NodeId> {
        let mut word = from.index() / BITS;
        let mut members = self.words.get(word)? & bits_from(from.index());
        while members == 0 {
            if self.words[word] == 0 {
                self.summary[word / BITS] &= !bit(word);
            }
            word = self.marked_word_from(word + 1)?;
            members = self.words[word];
        }
        let least = word * BITS + members.trailing_zeros() as usize;
        self.words[word] &= !bit(least);
        Some(NodeId::new(least))
    }

    /// The first word from `from` on that may have a member.
    fn marked_word_from(&self, from: usize) -> Option<usize> {
        let mut group = from / BITS;
        let mut marks = self.summary.get(group)? & bits_from(from);
        while marks == 0 {
            group += 1;
            marks = *self.summary.get(group)?;
        }
        Some(group * BITS + marks.trailing_zeros() as usize)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// A node that is lost keeps a fact that is too small. Only large modules have more than one word of summary.
    #[test]
    fn pending_nodes_are_taken_in_order_and_none_is_lost() {
        const NODES: usize = 5 * 64 * 64;
        let mut state = 1u64;
        let mut below = |limit: usize| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % limit
        };
        let mut pending = Pending::new(NODES);
        let mut expected = BTreeSet::new();
        for count in [1, 3, 30, 1000].repeat(10) {
            for id in (0..count).map(|_| below(NODES)) {
                pending.insert(NodeId::new(id));
                expected.insert(id);
            }
            // Each sweep skips some members, which the next must find.
            while !expected.is_empty() {
                let mut from = 0;
                loop {
                    let least = expected.range(from..).next().copied();
                    assert_eq!(pending.take_from(NodeId::new(from)), least.map(NodeId::new));
                    let Some(id) = least else { break };
                    expected.remove(&id);
                    from = id + 1 + below(100);
                }
            }
        }
    }
}
