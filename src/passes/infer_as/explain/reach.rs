//! Which functions the module's kernels reach, and an estimate of how often they run.

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;

use crate::analysis::graph::{Graph, id};
use crate::ir::{Editor, Function, Inst, Module, Use};

/// How often a loop is taken to go round.
pub const TRIPS: u64 = 10;

id!(NodeId);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// In a module with no kernel, all that other modules may call counts as one.
    Kernels,
    OtherModules,
    Nobody,
}

#[derive(Clone, Copy)]
struct Edge<'ir> {
    to: NodeId,
    /// `None` out of the node that stands for all calls through pointers.
    call: Option<Inst<'ir>>,
}

/// A call through a pointer leads to one extra node, and that to every function whose address is taken.
pub struct Reach<'ir> {
    ids: FxHashMap<Function<'ir>, NodeId>,
    calls: Graph<NodeId, Edge<'ir>>,
    kernels: Vec<NodeId>,
    /// What the kernels reach, callees first.
    order: Vec<NodeId>,
    reached: EntitySet<NodeId>,
    live: EntitySet<NodeId>,
}

impl<'ir> Reach<'ir> {
    pub fn new(module: Module<'ir>) -> Self {
        let functions: PrimaryMap<NodeId, _> = module.functions().filter(|function| function.has_body()).collect();
        let ids = functions.iter().map(|(id, &function)| (function, id)).collect();
        let edges = find_edges(&functions, &ids);
        let node_count = functions.len() + 1;
        let graph = Graph::new(node_count, &edges.iter().map(|&(from, edge)| (from, edge.to)).collect::<Vec<_>>());

        let select = |test: fn(Function<'ir>) -> bool| functions.keys().filter(|&id| test(functions[id])).collect();
        let kept: Vec<_> = select(|function| !function.is_discardable_alone() || has_address_taken(function));
        let mut kernels: Vec<_> = select(Function::is_entry_point);
        if kernels.is_empty() {
            kernels.clone_from(&kept);
        }
        let (mut reached, mut order) = (EntitySet::new(), Vec::new());
        for &kernel in &kernels {
            graph.post_order_from(kernel, &mut reached, &mut order);
        }
        let mut live = reached.clone();
        for root in kept {
            graph.post_order_from(root, &mut live, &mut Vec::new());
        }
        Self { ids, calls: Graph::new(node_count, &edges), kernels, order, reached, live }
    }

    pub fn audience(&self, function: Function<'ir>) -> Audience {
        let id = self.ids[&function];
        if self.reached.contains(id) {
            Audience::Kernels
        } else if self.live.contains(id) {
            Audience::OtherModules
        } else {
            Audience::Nobody
        }
    }

    /// How often each function runs if each kernel runs once, and takes every branch. Recursion adds nothing.
    pub fn runs(&self, editor: &Editor<'ir>) -> FxHashMap<Function<'ir>, u64> {
        let mut runs = SecondaryMap::<NodeId, u64>::new();
        for &kernel in &self.kernels {
            runs[kernel] = 1;
        }
        let mut settled = EntitySet::new();
        for &caller in self.order.iter().rev() {
            settled.insert(caller);
            for edge in self.calls.successors(caller).iter().filter(|edge| !settled.contains(edge.to)) {
                let repeats = edge.call.map_or(1, |call| repeats(call, editor));
                runs[edge.to] = runs[edge.to].saturating_add(runs[caller].saturating_mul(repeats));
            }
        }
        self.ids.iter().map(|(&function, &id)| (function, runs[id])).collect()
    }
}

/// How often an instruction runs in one call of its function.
pub fn repeats<'ir>(inst: Inst<'ir>, editor: &Editor<'ir>) -> u64 {
    TRIPS.saturating_pow(editor.loop_depth(inst.block()))
}

pub fn has_address_taken(function: Function<'_>) -> bool {
    let is_call = |mention: Use<'_>| {
        mention.user.as_inst().and_then(Inst::as_call).is_some_and(|call| call.callee_use() == mention)
    };
    !function.is_entry_point() && !function.uses().into_iter().all(is_call)
}

fn find_edges<'ir>(
    functions: &PrimaryMap<NodeId, Function<'ir>>,
    ids: &FxHashMap<Function<'ir>, NodeId>,
) -> Vec<(NodeId, Edge<'ir>)> {
    let through_pointer = functions.next_key();
    let mut edges = Vec::new();
    for (id, &function) in functions {
        if has_address_taken(function) {
            edges.push((through_pointer, Edge { to: id, call: None }));
        }
        for call in function.instructions().filter_map(Inst::as_call) {
            let to = match call.callee_use().value().as_function() {
                Some(callee) => ids.get(&callee).copied(),
                None => call.assembly().is_none().then_some(through_pointer),
            };
            edges.extend(to.map(|to| (id, Edge { to, call: Some(*call) })));
        }
    }
    edges
}
