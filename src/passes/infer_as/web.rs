//! Facts about a few values, found from just the values that they depend on.
//!
//! A node is a value, and its fact is the join of its own with what comes from its sources. Facts start low and only
//! rise, so a cycle of phis or of recursive calls adds nothing. An edge is crossed once for each change at its source.

use cranelift_entity::{EntityRef, PrimaryMap};
use rustc_hash::FxHashMap;

use crate::analysis::graph::{Graph, Worklist, id};
use crate::domain::Lattice;
use crate::ir::Value;

id!(NodeId);

/// The fact that holds of a value if it holds of any source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Flag(pub bool);

impl Lattice for Flag {
    fn join(&mut self, other: &Self) -> bool {
        let has_changed = other.0 && !self.0;
        self.0 |= other.0;
        has_changed
    }
}

pub struct Web<'ir, Fact> {
    values: PrimaryMap<NodeId, Value<'ir>>,
    ids: FxHashMap<Value<'ir>, NodeId>,
    facts: PrimaryMap<NodeId, Fact>,
}

impl<'ir, Fact: Lattice + Clone> Web<'ir, Fact> {
    /// `visit` gives a value's own fact, and appends its sources to the list.
    pub fn solve(
        roots: impl IntoIterator<Item = Value<'ir>>,
        visit: impl FnMut(Value<'ir>, &mut Vec<Value<'ir>>) -> Fact,
    ) -> Self {
        Self::solve_through(roots, visit, |_, fact| fact.clone())
    }

    /// `through` says what a value makes of a source's fact. It must not give less for more.
    pub fn solve_through(
        roots: impl IntoIterator<Item = Value<'ir>>,
        mut visit: impl FnMut(Value<'ir>, &mut Vec<Value<'ir>>) -> Fact,
        through: impl Fn(Value<'ir>, &Fact) -> Fact,
    ) -> Self {
        let mut web = Self { values: PrimaryMap::new(), ids: FxHashMap::default(), facts: PrimaryMap::new() };
        for root in roots {
            web.add(root);
        }
        let (mut edges, mut sources) = (Vec::new(), Vec::new());
        while let Some(&value) = web.values.get(NodeId::new(web.facts.len())) {
            let node = web.facts.push(visit(value, &mut sources));
            for source in sources.drain(..) {
                edges.push((web.add(source), node));
            }
        }

        let dependants = Graph::new(web.values.len(), &edges);
        let mut pending = Worklist::with_all(web.values.len());
        while let Some(source) = pending.pop() {
            for &node in dependants.successors(source) {
                let fact = through(web.values[node], &web.facts[source]);
                if web.facts[node].join(&fact) {
                    pending.push(node);
                }
            }
        }
        web
    }

    fn add(&mut self, value: Value<'ir>) -> NodeId {
        *self.ids.entry(value).or_insert_with(|| self.values.push(value))
    }

    /// For a root, or a value that one depends on.
    pub fn fact(&self, value: Value<'ir>) -> &Fact {
        &self.facts[self.ids[&value]]
    }

    /// In the order in which they were found.
    pub fn values(&self) -> impl Iterator<Item = Value<'ir>> {
        self.values.values().copied()
    }
}

/// The roots, and all that `add_sources` leads to from them.
pub fn reach<'ir>(
    roots: impl IntoIterator<Item = Value<'ir>>,
    mut add_sources: impl FnMut(Value<'ir>, &mut Vec<Value<'ir>>),
) -> Vec<Value<'ir>> {
    let visit = |value, sources: &mut _| {
        add_sources(value, sources);
        Flag(false)
    };
    Web::solve(roots, visit).values().collect()
}
