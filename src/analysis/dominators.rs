//! Immediate dominators, by Lengauer and Tarjan's method with path compression: O(edges × log nodes) on any graph.
//!
//! A depth-first search ranks the nodes. A node's *semidominator* is the node of least rank from which a path leads to
//! it through nodes of higher rank than its own. Take the tree path from there down to the node. If no node on it has
//! an earlier semidominator, that is the immediate dominator. Otherwise the node shares its immediate dominator with
//! the one that has the earliest.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap};

use super::graph::{Graph, id};

id!(
    /// A node's place in the order in which the search first comes to it.
    Rank
);

const ROOT: Rank = Rank(0);

struct Ranked<Node> {
    node: Node,
    /// In the search's tree.
    parent: Rank,
    semidominator: Rank,
    /// Some ancestor in that tree. Compression moves it up.
    ancestor: Rank,
    /// The node with the earliest semidominator from here up to `ancestor`, without that.
    least: Rank,
    /// The immediate dominator, or until the end a node that has the same one.
    dominator: Rank,
    /// Heads a list of the nodes whose semidominator this is.
    first_waiting: PackedOption<Rank>,
    next_waiting: PackedOption<Rank>,
}

struct Tree<Node> {
    nodes: PrimaryMap<Rank, Ranked<Node>>,
    /// Room for `least_on_path`.
    path: Vec<Rank>,
}

/// For a graph in which node 0 reaches every other. That one is its own dominator.
pub fn immediate_dominators<Node: EntityRef>(
    successors: &Graph<Node>,
    predecessors: &Graph<Node>,
) -> PrimaryMap<Node, Node> {
    let (mut tree, ranks) = Tree::search(successors);
    for rank in tree.nodes.keys().skip(1).rev() {
        let mut semidominator = rank;
        for from in predecessors.successors(tree.nodes[rank].node) {
            let least = tree.least_on_path(ranks[from.index()].expect("every node is reached"), rank);
            semidominator = semidominator.min(tree.nodes[least].semidominator);
        }
        tree.nodes[rank].semidominator = semidominator;
        tree.nodes[rank].next_waiting = std::mem::replace(&mut tree.nodes[semidominator].first_waiting, rank.into());
        tree.settle_waiting(tree.nodes[rank].parent);
    }

    let mut dominators = PrimaryMap::from(vec![Node::new(0); successors.node_count()]);
    for rank in tree.nodes.keys().skip(1) {
        let Ranked { node, semidominator, dominator, .. } = tree.nodes[rank];
        let found = tree.nodes[dominator].node;
        dominators[node] = if dominator == semidominator { found } else { dominators[found] };
    }
    dominators
}

impl<Node: EntityRef> Tree<Node> {
    /// Also gives each node's rank.
    fn search(successors: &Graph<Node>) -> (Self, Vec<PackedOption<Rank>>) {
        let mut nodes = PrimaryMap::<Rank, _>::with_capacity(successors.node_count());
        let mut ranks = vec![PackedOption::default(); successors.node_count()];
        let mut pending = vec![(Node::new(0), ROOT)];
        while let Some((node, parent)) = pending.pop() {
            if ranks[node.index()].is_some() {
                continue;
            }
            let rank = nodes.next_key();
            ranks[node.index()] = rank.into();
            nodes.push(Ranked {
                node,
                parent,
                semidominator: rank,
                ancestor: parent,
                least: rank,
                dominator: ROOT,
                first_waiting: PackedOption::default(),
                next_waiting: PackedOption::default(),
            });
            pending.extend(successors.successors(node).iter().map(|&next| (next, rank)));
        }
        (Self { nodes, path: Vec::new() }, ranks)
    }

    /// Of `start` and those of its ancestors that rank after `limit`, the one with the earliest semidominator. The path
    /// is compressed, so no later call may have a limit that ranks between its nodes.
    fn least_on_path(&mut self, start: Rank, limit: Rank) -> Rank {
        let mut top = start;
        while self.nodes[top].ancestor > limit {
            self.path.push(top);
            top = self.nodes[top].ancestor;
        }
        while let Some(below) = self.path.pop() {
            let Ranked { ancestor, least, .. } = self.nodes[self.nodes[below].ancestor];
            if self.nodes[least].semidominator < self.nodes[self.nodes[below].least].semidominator {
                self.nodes[below].least = least;
            }
            self.nodes[below].ancestor = ancestor;
        }
        self.nodes[start].least
    }

    /// For the nodes whose semidominator is `above`, once the child of that which they lie under is done.
    fn settle_waiting(&mut self, above: Rank) {
        let mut waiting = self.nodes[above].first_waiting.take();
        while let Some(rank) = waiting {
            let least = self.least_on_path(rank, above);
            self.nodes[rank].dominator = if self.nodes[least].semidominator < above { least } else { above };
            waiting = self.nodes[rank].next_waiting.expand();
        }
    }
}

#[cfg(test)]
mod tests {
    use cranelift_entity::EntitySet;
    use proptest::prelude::*;

    use super::*;

    id!(Node);
    const COUNT: usize = 12;

    /// The nodes that the root does not reach once `node` is taken out.
    fn dominated_by(node: Node, graph: &Graph<Node>) -> Vec<Node> {
        let (mut seen, mut reached) = (EntitySet::new(), Vec::new());
        seen.insert(node);
        graph.post_order_from(Node(0), &mut seen, &mut reached);
        (0..COUNT).map(Node::new).filter(|other| !reached.contains(other)).collect()
    }

    proptest! {
        #![proptest_config(crate::domain::seeded())]

        #[test]
        fn the_dominator_is_the_nearest_node_that_every_path_has(
            parents in prop::array::uniform12(0..COUNT),
            others in prop::collection::vec((0..COUNT, 1..COUNT), 0..12),
        ) {
            let tree = (1..COUNT).map(|node| (parents[node] % node, node));
            let edges: Vec<_> = tree.chain(others).map(|(from, to)| (Node::new(from), Node::new(to))).collect();
            let reversed: Vec<_> = edges.iter().map(|&(from, to)| (to, from)).collect();
            let graph = Graph::new(COUNT, &edges);
            let found = immediate_dominators(&graph, &Graph::new(COUNT, &reversed));
            for node in found.keys().skip(1) {
                let above = found.keys().filter(|&other| other != node && dominated_by(other, &graph).contains(&node));
                prop_assert_eq!(Some(found[node]), above.min_by_key(|&other| dominated_by(other, &graph).len()));
            }
        }
    }
}
