//! Works out each node's fact: what its instruction adds, and which pointers it passes on.

use cranelift_entity::PrimaryMap;

use super::facts::{Flow, NarrowForm, NodeId, RoundTrip};
use crate::analysis::graph::Graph;
use crate::analysis::values::Ranges;
use crate::domain::space::Pointer;
use crate::ir::{Call, Cast, Editor, ExtractValue, Gep, InsertValue, Inst, Intrinsic, Opcode, Use, Value, View};
use crate::passes::infer_as::bases::{harmless_root, is_in_own_object, strip_inbounds_offsets};
use crate::passes::infer_as::boundary::Boundary;
use crate::passes::infer_as::integers::{self, Reach};
use crate::passes::infer_as::leaves::Leaf;

struct Solver<'a, 'ir> {
    flow: &'a mut Flow<'ir>,
    boundary: Boundary<'a, 'ir>,
    editor: &'a Editor<'ir>,
    /// From each source that was not settled to the node that it feeds.
    edges: Vec<(NodeId, NodeId)>,
    /// These are costly, so they are worked out only when integer arithmetic first leads to a pointer.
    ranges: Option<Ranges<'ir>>,
    /// The pointers that integer arithmetic started at before they were settled, as in a loop.
    unsettled_starts: Vec<NodeId>,
    /// The facts of the first pass, if this is the second.
    first_facts: Option<PrimaryMap<NodeId, Pointer>>,
}

pub fn solve<'ir>(flow: &mut Flow<'ir>, boundary: Boundary<'_, 'ir>, editor: &Editor<'ir>) {
    for given in boundary.inputs {
        // A parameter that has been narrowed since has no node.
        if let Some(first) = flow.first_nodes[given.input.argument].expand() {
            flow.facts[first.of_leaf(given.input.leaf)] = given.fact;
        }
    }
    let mut solver = Solver {
        flow,
        boundary,
        editor,
        edges: Vec::new(),
        ranges: None,
        unsettled_starts: Vec::new(),
        first_facts: None,
    };
    solver.visit_all();
    // The facts are true, so a second pass may ask them about what the first could not wait for.
    if solver.unsettled_starts.iter().any(|&start| solver.flow.facts[start].single_space().is_some()) {
        solver.first_facts = Some(solver.flow.facts.clone());
        solver.flow.round_trips.clear();
        for node in solver.flow.nodes.values_mut() {
            node.is_settled = false;
        }
        solver.visit_all();
    }
}

impl<'ir> Solver<'_, 'ir> {
    fn visit_all(&mut self) {
        for node in self.flow.nodes.keys() {
            self.visit(node);
        }
        let (edges, flow) = (std::mem::take(&mut self.edges), &mut *self.flow);
        if !edges.is_empty() {
            Graph::new(flow.node_count(), &edges).propagate(&mut flow.facts);
        }
        debug_assert!(edges.iter().all(|&(source, node)| flow.facts[node].or(flow.facts[source]) == flow.facts[node]));
    }

    fn visit(&mut self, node: NodeId) {
        let value = self.flow.nodes[node].value;
        let edges_before = self.edges.len();
        if let Some(inst) = value.as_inst() {
            self.flow.facts[node] = Pointer::NOWHERE;
            self.visit_instruction(node, inst);
        } else if let Some(assumed) = self.assumed(value) {
            // For an argument, the target's conventions count for more than what callers pass.
            self.flow.facts[node] = assumed;
        }
        self.flow.nodes[node].is_settled = self.edges.len() == edges_before || self.flow.facts[node].is_any();
    }

    #[inline(always)]
    fn visit_instruction(&mut self, node: NodeId, inst: Inst<'ir>) {
        match inst.view() {
            // A pointer gets a space only if there is a place after it for a cast.
            View::Phi(_) if inst.point_after().is_none() => self.add(node, Pointer::ANY),
            View::Call(_) if inst.is_terminator() => self.add(node, Pointer::ANY),

            View::Gep(gep) => self.visit_gep(node, inst, gep),
            View::Phi(_) | View::Select(_) => self.derive(node, inst, Pointer::NOWHERE),
            View::ExtractLane(_) if self.boundary.found_of(inst).is_some_and(|lane| !lane.is_any()) => {
                self.visit_unknown(node, inst);
            }
            View::ExtractLane(_) | View::InsertLane(_) | View::Shuffle(_) => self.derive(node, inst, Pointer::FOREIGN),
            View::Cast(cast) => match inst.opcode() {
                Opcode::AddrSpaceCast => self.widen(node, cast.source()),
                Opcode::IntToPtr => self.visit_int_to_pointer(node, inst, cast),
                // The only other cast to a pointer is a `bitcast`: of a pointer, or of a value of the byte type.
                _ if self.flow.rules.is_flat(cast.source()) => self.derive(node, inst, Pointer::NOWHERE),
                _ => self.add(node, Pointer::ANY),
            },
            View::Call(call) if call.intrinsic() == Intrinsic::PtrMask => self.derive(node, inst, Pointer::MASKED),

            // The rest are narrowed by a cast of their result.
            View::Call(call) => self.visit_call(node, call),
            View::Freeze(freeze) => {
                self.feed(node, freeze.source_use(), self.leaf(node));
                // A frozen poison has any bits at all, though no access may use it.
                self.add(node, Pointer::STRAY.or(Pointer::NULL).or(Pointer::FOREIGN));
            }
            View::ExtractValue(extract) => self.visit_extract(node, extract),
            View::InsertValue(insert) => self.visit_insert(node, insert),
            _ => self.visit_unknown(node, inst),
        }
    }

    #[inline(always)]
    fn visit_gep(&mut self, node: NodeId, inst: Inst<'ir>, gep: Gep<'ir>) {
        if gep.is_inbounds() {
            self.derive(node, inst, Pointer::NOWHERE);
        } else if gep.base().is_zero() {
            // An offset from null is a way to write an address.
            self.add(node, Pointer::ANY);
        } else {
            self.derive(node, inst, Pointer::STRAY);
        }
    }

    /// The callee's summary says which of its inputs it may return, and what else.
    #[inline(never)]
    fn visit_call(&mut self, node: NodeId, call: Call<'ir>) {
        // Nothing may stand between a `musttail` call and its `ret`, so no cast can.
        let callee = if call.is_must_tail() { None } else { call.callee() };
        let Some(returned) = callee.and_then(|callee| self.boundary.results?.get(&callee)) else {
            return self.visit_unknown(node, *call);
        };
        let result = returned.leaves[self.leaf(node)];
        for position in result.input_positions() {
            match returned.inputs.get(position) {
                Some(input) => self.feed(node, call.argument(input.argument), input.leaf),
                None => self.add(node, self.boundary.posted),
            }
        }
        self.add(node, result.without_inputs());
    }

    #[inline(never)]
    fn visit_extract(&mut self, node: NodeId, extract: ExtractValue<'ir>) {
        let aggregate = extract.aggregate().ty();
        let leaves = self.flow.leaves.get_mut();
        if leaves.count(aggregate) == 0 {
            return self.visit_unknown(node, *extract);
        }
        let part = leaves.part(aggregate, extract.path());
        self.feed(node, extract.aggregate_use(), part.leaf_in_whole(self.leaf(node)));
        self.add(node, Pointer::FOREIGN);
    }

    #[inline(never)]
    fn visit_insert(&mut self, node: NodeId, insert: InsertValue<'ir>) {
        let part = self.flow.leaves.get_mut().part(insert.ty(), insert.path());
        let leaf = self.leaf(node);
        match part.leaf_in_part(leaf) {
            Some(inserted) => self.feed(node, insert.inserted_use(), inserted),
            None => self.feed(node, insert.aggregate_use(), leaf),
        }
    }

    #[inline(never)]
    fn visit_int_to_pointer(&mut self, node: NodeId, inst: Inst<'ir>, cast: Cast<'ir>) {
        match self.flow.rules.round_trip_source(*inst) {
            Some(source) if self.flow.rules.is_flat(source.value()) => {
                self.visit_round_trip(node, RoundTrip { to_pointer: inst, source });
            }
            Some(narrow) => self.widen(node, narrow.value()),
            None => self.visit_arithmetic(node, inst, cast),
        }
    }

    fn visit_round_trip(&mut self, node: NodeId, trip: RoundTrip<'ir>) {
        self.flow.round_trips.push(trip);
        let source = trip.source.value();
        self.feed_address(node, trip.source);
        // The source is evidently in its own object. But what is evident here says nothing of what was done to an
        // argument or a loaded pointer, so the space is lost if that turns out to have strayed.
        if !self.strays_only_by_constants(source) {
            self.add(node, Pointer::BY_ADDRESS);
        }
    }

    /// Whether the pointer "may stray" for the sole reason that constants are added here, to a pointer whose space is
    /// known outright. No constant comes from another object.
    fn strays_only_by_constants(&self, pointer: Value<'ir>) -> bool {
        let is_known_outright = |root| !self.flow.rules.is_flat(root) || self.assumed(root).is_some();
        strip_inbounds_offsets(pointer).as_gep().is_some() && harmless_root(pointer).is_some_and(is_known_outright)
    }

    /// An `inttoptr` keeps the space of a pointer if the arithmetic in between stays near that pointer.
    fn visit_arithmetic(&mut self, node: NodeId, inst: Inst<'ir>, cast: Cast<'ir>) {
        if self.ranges.is_none() && integers::may_be_near_a_pointer(cast) {
            self.ranges = Some(Ranges::new(inst.function(), self.editor));
        }
        let reach = self.ranges.as_ref().and_then(|ranges| integers::reach(cast, ranges, &self.flow.rules));
        match reach {
            Some(reach) if self.keeps_space(&reach) => {
                self.feed_address(node, reach.from);
                self.add(node, Pointer::MASKED);
            }
            _ => self.add(node, self.boundary.found_of(inst).unwrap_or(Pointer::ANY)),
        }
    }

    /// This is no join, and is not asked again. So it needs the pointer's final fact, the same for all callers.
    fn keeps_space(&mut self, reach: &Reach<'ir>) -> bool {
        let pointer = reach.from.value();
        let unsettled = self.flow.node(pointer).filter(|&start| !self.flow.nodes[start].is_settled);
        let fact = match (unsettled, &self.first_facts) {
            (None, _) => self.flow.fact(pointer),
            (Some(start), Some(first_facts)) => first_facts[start],
            (Some(start), None) => {
                self.unsettled_starts.push(start);
                return false;
            }
        };
        if fact.inputs != 0 || fact.may_be_displaced {
            return false;
        }
        // Unless it is foreign, all the arithmetic that made it stray is in this function, where the walk can see it.
        let starts_at_its_object = !fact.may_stray || (!fact.is_foreign && is_in_own_object(pointer));
        starts_at_its_object && reach.stays_in(fact.single_space(), &self.flow.rules)
    }

    /// Only the target's conventions, or the rest of the module, can say anything of this pointer.
    #[inline(never)]
    fn visit_unknown(&mut self, node: NodeId, inst: Inst<'ir>) {
        self.add(node, self.assumed(*inst).or_else(|| self.boundary.found_of(inst)).unwrap_or(Pointer::ANY));
    }

    fn assumed(&self, value: Value<'ir>) -> Option<Pointer> {
        if value.ty().is_aggregate() {
            self.flow.rules.assumed_inside(value.as_argument()?)
        } else {
            self.flow.rules.assumed(value)
        }
    }

    fn leaf(&self, node: NodeId) -> Leaf {
        self.flow.nodes[node].leaf
    }

    /// The node is the flat form of `narrow`.
    fn widen(&mut self, node: NodeId, narrow: Value<'ir>) {
        self.flow.nodes[node].form = NarrowForm::Existing(narrow);
        self.add(node, self.flow.rules.widened(narrow));
    }

    /// The node passes on the bases of its instruction, which can be done in any space, and adds `own` to them.
    #[inline(always)]
    fn derive(&mut self, node: NodeId, inst: Inst<'ir>, own: Pointer) {
        debug_assert!(self.flow.facts[node] == Pointer::NOWHERE, "nothing has been added yet");
        self.flow.nodes[node].form = NarrowForm::Derived;
        self.flow.facts[node] = own;
        let leaf = self.leaf(node);
        for base in inst.base_uses() {
            self.feed(node, base, leaf);
        }
    }

    /// Makes a leaf of an operand a source of the node. Under a guard, what the test has found takes its place.
    #[inline(always)]
    fn feed(&mut self, node: NodeId, operand: Use<'ir>, leaf: Leaf) {
        match self.flow.guard(operand) {
            Some(guard) => self.add(node, self.flow.fact_under(guard)),
            None => self.feed_unguarded(node, operand.value(), leaf),
        }
    }

    /// For the operand of a `ptrtoint`. A use in a constant is at no place that a test could guard.
    fn feed_address(&mut self, node: NodeId, operand: Use<'ir>) {
        if operand.user.is_constant() {
            self.feed_unguarded(node, operand.value(), Leaf::ONLY);
        } else {
            self.feed(node, operand, Leaf::ONLY);
        }
    }

    #[inline(always)]
    fn feed_unguarded(&mut self, node: NodeId, value: Value<'ir>, leaf: Leaf) {
        let Some(first) = self.flow.node(value) else {
            return self.add(node, self.flow.fact_without_node(value, leaf));
        };
        let source = first.of_leaf(leaf);
        if self.flow.nodes[source].is_settled {
            debug_assert!(source < node, "only a visited node is settled");
            self.add(node, self.flow.facts[source]);
        } else {
            self.edges.push((source, node));
        }
    }

    #[inline(always)]
    fn add(&mut self, node: NodeId, fact: Pointer) {
        let known = &mut self.flow.facts[node];
        *known = known.or(fact);
    }
}
