//! Solves one function: a fact for each flat pointer in it.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::constants::Constants;
use super::guards::{Guard, Guards, Test};
use super::integers;
use super::leaves::Leaves;
use super::rules::{Rules, is_in_own_object, strip_inbounds_offsets};
use super::sites::{self, Purpose, Site};
use crate::analysis::old_graph::Graph;
use crate::analysis::values::Ranges;
use crate::domain::space::Pointer;
use crate::ir::{Call, Editor, Function, Inst, Intrinsic, Numbering, Opcode, Value};

/// One flat pointer that a function is given.
#[derive(Clone, Copy)]
pub struct Input {
    pub argument: usize,
    pub leaf: usize,
}

/// What a function returns, leaf by leaf, in terms of its inputs.
#[derive(Clone)]
pub struct Returned {
    pub inputs: Vec<Input>,
    pub leaves: Vec<Pointer>,
}

pub type Results<'ir> = FxHashMap<Function<'ir>, Returned>;

/// The loads of pointers that can only give what was stored in one space.
pub type Loaded<'ir> = FxHashMap<Inst<'ir>, Pointer>;

/// What is known from outside the function.
#[derive(Clone, Copy)]
pub struct Boundary<'a, 'ir> {
    pub inputs: &'a [(Input, Pointer)],
    pub results: Option<&'a Results<'ir>>,
    pub loaded: Option<&'a Loaded<'ir>>,
}

impl Boundary<'_, '_> {
    pub const UNKNOWN: Self = Self { inputs: &[], results: None, loaded: None };
}

/// How the narrow form of a pointer is had.
#[derive(Clone, Copy)]
pub enum Origin<'ir> {
    /// It is there already: the flat form was made from it.
    Widened(Value<'ir>),
    /// By the same operation on the narrow forms of [`pointer_operands`].
    Derived,
    /// By a cast.
    Opaque,
}

struct Node<'ir> {
    value: Value<'ir>,
    leaf: u32,
    origin: Origin<'ir>,
    /// Whether its fact was final as soon as it was first worked out, which spares it any edges.
    is_settled: bool,
}

const NO_NODE: u32 = u32::MAX;

/// Gives the first.
#[inline(always)]
fn add_nodes<'ir>(value: Value<'ir>, leaves: &mut Leaves<'ir>, nodes: &mut Vec<Node<'ir>>) -> u32 {
    let count = leaves.count(value.ty()) as u32;
    for leaf in 0..count {
        nodes.push(Node { value, leaf, origin: Origin::Opaque, is_settled: false });
    }
    if count == 0 { NO_NODE } else { nodes.len() as u32 - count }
}

pub struct Flow<'ir> {
    pub rules: Rules<'ir>,
    pub numbering: Numbering<'ir>,
    pub sites: Vec<Site<'ir>>,
    pub returns: Vec<Inst<'ir>>,
    /// The calls of anything but intrinsics.
    pub calls: Vec<Call<'ir>>,
    nodes: Vec<Node<'ir>>,
    facts: Vec<Pointer>,
    /// The node of the first leaf, for each argument and then each instruction.
    first_nodes: Vec<u32>,
    argument_count: usize,
    edges: Vec<(u32, u32)>,
    round_trips: Vec<Inst<'ir>>,
    guards: Option<Guards<'ir>>,
    ranges: Option<Ranges<'ir>>,
    constants: RefCell<Constants<'ir>>,
    leaves: RefCell<Leaves<'ir>>,
}

/// The operands that a derived pointer is based on.
pub fn pointer_operands(inst: Inst<'_>) -> Range<usize> {
    match inst.opcode() {
        Opcode::PHI => 0..inst.operand_count(),
        Opcode::Select => 1..3,
        Opcode::InsertElement | Opcode::ShuffleVector => 0..2,
        _ => 0..1,
    }
}

impl<'ir> Flow<'ir> {
    pub fn solve(
        function: Function<'ir>,
        rules: Rules<'ir>,
        boundary: Boundary<'_, 'ir>,
        editor: &Editor<'ir>,
    ) -> Self {
        let mut flow = Self::survey(function, rules, editor);
        for &(input, fact) in boundary.inputs {
            // The parameter may have been narrowed since.
            if flow.first_nodes[input.argument] != NO_NODE {
                flow.facts[flow.first_nodes[input.argument] as usize + input.leaf] = fact;
            }
        }
        for node in 0..flow.nodes.len() {
            let value = flow.nodes[node].value;
            flow.nodes[node].is_settled = true;
            match value.as_inst() {
                Some(inst) => {
                    if flow.ranges.is_none()
                        && inst.opcode() == Opcode::IntToPtr
                        && integers::may_be_near_a_pointer(inst)
                    {
                        flow.ranges = Some(Ranges::new(function, editor));
                    }
                    flow.facts[node] = Pointer::NOWHERE;
                    flow.connect(node, inst, boundary);
                }
                None => flow.facts[node] = flow.assumed(value).unwrap_or(flow.facts[node]),
            }
            flow.nodes[node].is_settled |= flow.facts[node].is_any();
        }
        if !flow.edges.is_empty() {
            Graph::new(flow.nodes.len(), &flow.edges).propagate(&mut flow.facts);
        }
        flow
    }

    /// One walk, which gives every flat pointer a node and finds the instructions of interest.
    fn survey(function: Function<'ir>, rules: Rules<'ir>, editor: &Editor<'ir>) -> Self {
        let (argument_count, mut leaves) = (function.arguments().len(), Leaves::new(&rules));
        let (mut nodes, mut first_nodes, mut sites) =
            (Vec::with_capacity(64), Vec::with_capacity(256), Vec::with_capacity(64));
        let (mut returns, mut calls, mut tests) = (Vec::new(), Vec::new(), Vec::new());
        for argument in function.arguments() {
            first_nodes.push(add_nodes(*argument, &mut leaves, &mut nodes));
        }
        let numbering = Numbering::visiting(function, |inst| {
            first_nodes.push(add_nodes(*inst, &mut leaves, &mut nodes));
            let intrinsic = inst.intrinsic();
            sites::collect(inst, intrinsic, &rules, &mut sites);
            match (inst.opcode(), intrinsic) {
                (Opcode::Ret, _) if inst.operand_count() == 1 => returns.push(inst),
                (Opcode::Call, Intrinsic::None) => calls.extend(inst.as_call()),
                (_, Intrinsic::Assume) => tests.extend(Test::assumed(inst, &rules)),
                _ => {}
            }
        });
        if sites.iter().any(|site| site.purpose == Purpose::Offer && site.inst.ty().int_width() == Some(1)) {
            tests.extend(function.blocks().flat_map(|block| Test::on_entering(block, &rules)));
        }
        Self {
            ranges: None,
            guards: (!tests.is_empty()).then(|| Guards::new(&tests, editor.dominators(function), &numbering)),
            facts: vec![Pointer::ANY; nodes.len()],
            rules,
            numbering,
            sites,
            returns,
            calls,
            nodes,
            first_nodes,
            argument_count,
            edges: Vec::new(),
            round_trips: Vec::new(),
            constants: RefCell::default(),
            leaves: RefCell::new(leaves),
        }
    }

    fn assumed(&self, value: Value<'ir>) -> Option<Pointer> {
        if value.ty().is_aggregate() { None } else { self.rules.assumed(value) }
    }

    /// Gives a node what its instruction adds, and connects it to the pointers that it comes from.
    fn connect(&mut self, node: usize, inst: Inst<'ir>, boundary: Boundary<'_, 'ir>) {
        let leaf = self.nodes[node].leaf as usize;
        let (origin, own) = match inst.opcode() {
            // There must be a place after it for a cast.
            _ if inst.is_terminator() => (Origin::Opaque, Pointer::ANY),
            Opcode::PHI if inst.point_after().is_none() => (Origin::Opaque, Pointer::ANY),
            Opcode::AddrSpaceCast => (Origin::Widened(inst.operand(0)), self.rules.widened(inst.operand(0))),
            Opcode::GetElementPtr if inst.is_inbounds_gep() => (Origin::Derived, Pointer::NOWHERE),
            // An offset from null is a way to write an address.
            Opcode::GetElementPtr if inst.operand(0).is_zero() => (Origin::Opaque, Pointer::ANY),
            Opcode::GetElementPtr => (Origin::Derived, Pointer::STRAY),
            Opcode::PHI | Opcode::Select | Opcode::BitCast => (Origin::Derived, Pointer::NOWHERE),
            Opcode::ExtractElement | Opcode::InsertElement | Opcode::ShuffleVector => {
                (Origin::Derived, Pointer::FOREIGN)
            }
            Opcode::Call if inst.intrinsic() == Intrinsic::PtrMask => (Origin::Derived, Pointer::MASKED),
            _ => (Origin::Opaque, self.connect_opaque(node, inst, boundary)),
        };
        if matches!(self.nodes[node].origin, Origin::Opaque) {
            self.nodes[node].origin = origin;
        }
        self.facts[node] = self.facts[node].or(own);
        if matches!(origin, Origin::Derived) {
            pointer_operands(inst).for_each(|index| self.feed(node, inst, index, leaf));
        }
    }

    /// Returns what the instruction adds to the pointers that it passes on.
    #[inline(never)]
    fn connect_opaque(&mut self, node: usize, inst: Inst<'ir>, boundary: Boundary<'_, 'ir>) -> Pointer {
        let leaf = self.nodes[node].leaf as usize;
        match inst.opcode() {
            Opcode::Freeze => {
                self.feed(node, inst, 0, leaf);
                // A frozen poison has any bits at all, though no access may use it.
                return Pointer::STRAY.or(Pointer::NULL).or(Pointer::FOREIGN);
            }
            Opcode::ExtractValue if self.leaves.get_mut().count(inst.operand(0).ty()) > 0 => {
                let before = self.leaves.get_mut().before(inst.operand(0).ty(), inst.aggregate_path());
                self.feed(node, inst, 0, before + leaf);
                return Pointer::FOREIGN;
            }
            Opcode::InsertValue => {
                let leaves = self.leaves.get_mut();
                let (before, count) =
                    (leaves.before(inst.ty(), inst.aggregate_path()), leaves.count(inst.operand(1).ty()));
                match leaf.checked_sub(before).filter(|&inserted| inserted < count) {
                    Some(inserted) => self.feed(node, inst, 1, inserted),
                    None => self.feed(node, inst, 0, leaf),
                }
            }
            Opcode::IntToPtr => match self.rules.round_trip_source(*inst) {
                Some(source) if self.rules.is_flat(source) => {
                    match inst.operand(0).as_inst() {
                        Some(integer) => self.feed(node, integer, 0, 0),
                        None => self.feed_value(node, source, 0),
                    }
                    self.round_trips.push(inst);
                    // What is evident here says nothing of what was done to an argument or a loaded pointer.
                    if strip_inbounds_offsets(source).operator() != Some(Opcode::GetElementPtr) {
                        return Pointer::BY_ADDRESS;
                    }
                }
                Some(source) => {
                    self.nodes[node].origin = Origin::Widened(source);
                    return self.rules.widened(source);
                }
                None => return self.connect_arithmetic(node, inst).unwrap_or(Pointer::ANY),
            },
            Opcode::Load => {
                return self.assumed(*inst).or_else(|| boundary.loaded?.get(&inst).copied()).unwrap_or(Pointer::ANY);
            }
            _ => {
                let callee = inst.as_call().filter(|call| !call.is_must_tail()).and_then(Call::callee);
                let Some(returned) = callee.and_then(|callee| boundary.results?.get(&callee)) else {
                    return self.assumed(*inst).unwrap_or(Pointer::ANY);
                };
                for input in returned.leaves[leaf].input_positions().map(|position| returned.inputs[position]) {
                    self.feed(node, inst, input.argument, input.leaf);
                }
                return returned.leaves[leaf].without_inputs();
            }
        }
        Pointer::NOWHERE
    }

    /// For an `inttoptr` of arithmetic that stays near one pointer.
    fn connect_arithmetic(&mut self, node: usize, inst: Inst<'ir>) -> Option<Pointer> {
        let reach = integers::reach(inst, self.ranges.as_ref()?, &self.rules)?;
        let pointer = reach.from.operand(0);
        let is_settled = self.node(pointer).is_none_or(|source| source < node && self.nodes[source].is_settled);
        let known = Some(self.fact(pointer, 0)).filter(|fact| is_settled && fact.inputs == 0)?;
        let is_at_home = !known.may_stray || (!known.is_foreign && is_in_own_object(pointer));
        (is_at_home && reach.stays_in(known.single_space(), &self.rules)).then(|| {
            self.feed(node, reach.from, 0, 0);
            Pointer::MASKED
        })
    }

    #[inline(always)]
    fn feed(&mut self, node: usize, user: Inst<'ir>, index: usize, leaf: usize) {
        match self.guard(user, index) {
            Some(guard) => self.facts[node] = self.facts[node].or(self.guarded(guard)),
            None => self.feed_value(node, user.operand(index), leaf),
        }
    }

    #[inline(always)]
    fn feed_value(&mut self, node: usize, value: Value<'ir>, leaf: usize) {
        match self.node(value).map(|first| first + leaf) {
            Some(source) if source >= node || !self.nodes[source].is_settled => {
                self.edges.push((source as u32, node as u32));
                self.nodes[node].is_settled = false;
            }
            Some(source) => self.facts[node] = self.facts[node].or(self.facts[source]),
            None => self.facts[node] = self.facts[node].or(self.fact_without_node(value, leaf)),
        }
    }

    /// The node of a value's first leaf. Constants have none.
    #[inline(always)]
    pub fn node(&self, value: Value<'ir>) -> Option<usize> {
        let at = match value.as_inst() {
            Some(inst) => self.argument_count + self.numbering.of(inst),
            None => value.as_argument()?.position(),
        };
        Some(self.first_nodes[at]).filter(|&node| node != NO_NODE).map(|node| node as usize)
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn origin(&self, node: usize) -> Origin<'ir> {
        self.nodes[node].origin
    }

    /// What holds of a leaf wherever it is used.
    #[inline(always)]
    pub fn fact(&self, value: Value<'ir>, leaf: usize) -> Pointer {
        match self.node(value) {
            Some(node) => self.facts[node + leaf],
            None => self.fact_without_node(value, leaf),
        }
    }

    fn fact_without_node(&self, value: Value<'ir>, leaf: usize) -> Pointer {
        if value.ty().address_space().is_some_and(|space| space != self.rules.flat) {
            // The argument of a narrowed parameter, which may have strayed before it was cast.
            return self.rules.widened(value).or(Pointer::STRAY).or(Pointer::NULL);
        }
        let constant = value.is_constant().then(|| self.leaves.borrow_mut().of_constant(value, leaf)).flatten();
        constant.map_or(Pointer::ANY, |constant| self.constants.borrow_mut().fact(constant, &self.rules))
    }

    /// What holds of a leaf of one operand.
    #[inline(always)]
    pub fn fact_at(&self, user: Inst<'ir>, index: usize, leaf: usize) -> Pointer {
        let own = self.fact(user.operand(index), leaf);
        let guard = if own.single_space().is_some() { None } else { self.guard(user, index) };
        guard.map_or(own, |guard| self.guarded(guard))
    }

    #[inline(always)]
    pub fn guard(&self, user: Inst<'ir>, index: usize) -> Option<Guard<'ir>> {
        self.guards.as_ref()?.on(user, index, &self.numbering)
    }

    fn guarded(&self, guard: Guard<'ir>) -> Pointer {
        // Null passes for global where that is whatever is in no window.
        Pointer {
            may_be_null: self.rules.is_noop(guard.space),
            is_by_address: true,
            is_foreign: true,
            ..Pointer::in_space(guard.space)
        }
    }

    pub fn narrow_constant(&self, constant: Value<'ir>, space: u32) -> Value<'ir> {
        self.constants.borrow_mut().narrow(constant, space, &self.rules)
    }

    /// Removes the trips through an integer that pointers of a known space make. If any went, this flow is stale.
    pub fn fold_integer_round_trips(&self, editor: &mut Editor<'ir>) -> bool {
        let known = self.round_trips.iter().filter(|&&inst| self.fact(*inst, 0).single_space().is_some());
        let known: Vec<_> = known.copied().filter(|_| super::ROUND_TRIP.allows()).collect();
        for &inst in &known {
            let integer = inst.operand(0);
            editor.replace(inst, integer.operand(0));
            if let Some(integer) = integer.as_inst().filter(|integer| !integer.is_used()) {
                editor.erase(integer);
            }
        }
        !known.is_empty()
    }
}
