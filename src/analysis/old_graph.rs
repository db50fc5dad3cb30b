//! Graphs over densely numbered nodes, and the solver that carries facts along their edges.

use crate::domain::Lattice;

pub struct Graph {
    /// Where each node's successors start in `targets`; one more entry marks the end.
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Graph {
    /// A node's successors keep the order of `edges`.
    pub fn new(nodes: usize, edges: &[(u32, u32)]) -> Self {
        let mut starts = vec![0u32; nodes + 1];
        for &(from, _) in edges {
            starts[from as usize] += 1;
        }
        for node in 0..nodes {
            starts[node + 1] += starts[node];
        }
        let mut targets = vec![0; edges.len()];
        for &(from, to) in edges.iter().rev() {
            starts[from as usize] -= 1;
            targets[starts[from as usize] as usize] = to;
        }
        Self { starts, targets }
    }

    pub fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn successors(&self, node: usize) -> &[u32] {
        &self.targets[self.starts[node] as usize..self.starts[node + 1] as usize]
    }

    /// Appends to `order` the unseen nodes that `root` reaches, each after its successors, cycles aside.
    pub fn post_order_from(&self, root: usize, seen: &mut [bool], order: &mut Vec<usize>) {
        let mut path = Vec::new();
        let mut next = Some(root);
        loop {
            if let Some(node) = next.filter(|&node| !std::mem::replace(&mut seen[node], true)) {
                path.push((node, self.successors(node).iter()));
            }
            let Some((node, successors)) = path.last_mut() else { return };
            next = successors.next().map(|&successor| successor as usize);
            if next.is_none() {
                order.push(*node);
                path.pop();
            }
        }
    }

    /// Joins each node's fact into its successors' until nothing changes. An edge is crossed once for each change at
    /// its source, so the time is linear in the graph, however many edges meet at one node.
    pub fn propagate<Fact: Lattice + Clone>(&self, facts: &mut [Fact]) {
        let mut pending = Worklist::with_all(self.node_count());
        while let Some(node) = pending.pop() {
            let fact = facts[node].clone();
            for &successor in self.successors(node) {
                if facts[successor as usize].join(&fact) {
                    pending.push(successor as usize);
                }
            }
        }
    }
}

/// A first-in, first-out queue that holds each node at most once.
pub struct Worklist {
    queue: std::collections::VecDeque<u32>,
    queued: Vec<bool>,
}

impl Worklist {
    pub fn with_all(nodes: usize) -> Self {
        Self { queue: (0..nodes as u32).collect(), queued: vec![true; nodes] }
    }

    pub fn push(&mut self, node: usize) {
        if !std::mem::replace(&mut self.queued[node], true) {
            self.queue.push_back(node as u32);
        }
    }

    pub fn pop(&mut self) -> Option<usize> {
        let node = self.queue.pop_front()? as usize;
        self.queued[node] = false;
        Some(node)
    }
}
