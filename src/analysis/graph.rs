//! Graphs over typed, densely numbered nodes, and the solver that carries facts along their edges.

use std::collections::VecDeque;
use std::marker::PhantomData;

use cranelift_entity::{EntityRef, EntitySet, PrimaryMap};

use crate::domain::Lattice;

/// Declares an id that indexes only the tables that are keyed by it.
macro_rules! id {
    ($(#[$doc:meta])* $visibility:vis $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        $visibility struct $name(u32);
        cranelift_entity::entity_impl!($name);
    };
}
pub(crate) use id;

/// For each node, a list of successors. Those are nodes too, unless `To` says otherwise.
pub struct Graph<Node, To = Node> {
    /// Where each node's successors start in `targets`; one more entry marks the end.
    starts: Vec<u32>,
    targets: Vec<To>,
    node: PhantomData<Node>,
}

impl<Node: EntityRef, To: Copy> Graph<Node, To> {
    /// A node's successors keep the order of `edges`.
    pub fn new(node_count: usize, edges: &[(Node, To)]) -> Self {
        // A counting sort. Each entry first marks the end of its node's list, and moves to the start as that fills.
        let mut starts = vec![0u32; node_count + 1];
        for (from, _) in edges {
            starts[from.index()] += 1;
        }
        for node in 0..node_count {
            starts[node + 1] += starts[node];
        }
        let mut targets = edges.first().map_or(Vec::new(), |&(_, any)| vec![any; edges.len()]);
        for &(from, to) in edges.iter().rev() {
            starts[from.index()] -= 1;
            targets[starts[from.index()] as usize] = to;
        }
        Self { starts, targets, node: PhantomData }
    }

    pub fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn successors(&self, node: Node) -> &[To] {
        &self.targets[self.starts[node.index()] as usize..self.starts[node.index() + 1] as usize]
    }
}

impl<Node: EntityRef> Graph<Node> {
    /// Appends to `order` the unseen nodes that `root` reaches, each after its successors, cycles aside.
    pub fn post_order_from(&self, root: Node, seen: &mut EntitySet<Node>, order: &mut Vec<Node>) {
        let mut path = Vec::new();
        if seen.insert(root) {
            path.push((root, self.successors(root).iter()));
        }
        while let Some((node, successors)) = path.last_mut() {
            match successors.next() {
                Some(&next) => {
                    if seen.insert(next) {
                        path.push((next, self.successors(next).iter()));
                    }
                }
                None => {
                    order.push(*node);
                    path.pop();
                }
            }
        }
    }

    /// Joins each node's fact into its successors' until nothing changes. An edge is crossed once for each change at
    /// its source, so the time is linear in the graph, however many edges meet at one node.
    pub fn propagate<Fact: Lattice + Clone>(&self, facts: &mut PrimaryMap<Node, Fact>) {
        let mut pending = Worklist::with_all(self.node_count());
        while let Some(node) = pending.pop() {
            let fact = facts[node].clone();
            for &successor in self.successors(node) {
                if facts[successor].join(&fact) {
                    pending.push(successor);
                }
            }
        }
    }
}

/// A first-in, first-out queue that holds each node at most once.
pub struct Worklist<Node> {
    queue: VecDeque<Node>,
    is_queued: Vec<bool>,
}

impl<Node: EntityRef> Worklist<Node> {
    pub fn with_all(node_count: usize) -> Self {
        Self { queue: (0..node_count).map(Node::new).collect(), is_queued: vec![true; node_count] }
    }

    pub fn push(&mut self, node: Node) {
        if !self.is_queued[node.index()] {
            self.is_queued[node.index()] = true;
            self.queue.push_back(node);
        }
    }

    pub fn pop(&mut self) -> Option<Node> {
        let node = self.queue.pop_front()?;
        self.is_queued[node.index()] = false;
        Some(node)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::space::Pointer;

    id!(Node);

    fn graph(edges: &[(u32, u32)]) -> Graph<Node> {
        Graph::new(5, &edges.iter().map(|&(from, to)| (Node(from), Node(to))).collect::<Vec<_>>())
    }

    #[test]
    fn facts_go_round_cycles_and_only_forwards() {
        let mut facts = PrimaryMap::from(vec![Pointer::NOWHERE; 5]);
        facts[Node(3)] = Pointer::in_space(3);
        facts[Node(4)] = Pointer::in_space(1);
        graph(&[(3, 2), (2, 1), (1, 2), (1, 0), (4, 0)]).propagate(&mut facts);
        let spaces: Vec<_> = facts.values().map(|fact| fact.single_space()).collect();
        assert_eq!(spaces, [None, Some(3), Some(3), Some(3), Some(1)]);
    }

    #[test]
    fn post_order_visits_successors_first_and_once() {
        let mut order = Vec::new();
        graph(&[(0, 1), (0, 2), (1, 3), (2, 3), (3, 0)]).post_order_from(Node(0), &mut EntitySet::new(), &mut order);
        assert_eq!(order, [3, 1, 2, 0].map(Node));
    }
}
