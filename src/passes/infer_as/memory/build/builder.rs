//! The steps from which a model is built: the nodes of a value, an edge, a leak, an access, an object.

use rustc_hash::{FxHashMap, FxHashSet};

use super::handles;
use crate::analysis::calls::CallGraph;
use crate::analysis::shifts::Shifts;
use crate::domain::offsets::{Extent, Offsets, Shift};
use crate::domain::space::{Pointer, Space};
use crate::ir::{Function, Inst, Opcode, Type, Use, Value};
use crate::passes::infer_as::constants::Constants;
use crate::passes::infer_as::leaves::{Leaf, Leaves};
use crate::passes::infer_as::memory::fact::{Fact, Origin, Origins, Place};
use crate::passes::infer_as::memory::model::{Access, Action, Leak, Model, Node, NodeId, Nodes};
use crate::passes::infer_as::memory::objects::Class;
use crate::passes::infer_as::rules::{Rules, Scope};

/// A vector with more pointers is not followed.
const MOST_LANES: u32 = 32;

pub struct Builder<'a, 'ir> {
    pub model: Model<'ir>,
    pub graph: &'a CallGraph<'ir>,
    /// Those of the function that is being read.
    pub rules: Rules<'ir>,
    pub shifts: Shifts<'a, 'ir>,
    /// Where each variable, and each constant offset from one, points.
    pub places: FxHashMap<Value<'ir>, Place>,
    pub leaves: Leaves<'ir>,
    handles: FxHashSet<Value<'ir>>,
    results: FxHashMap<Function<'ir>, Nodes>,
    constants: Constants<'ir>,
}

impl<'a, 'ir> Builder<'a, 'ir> {
    pub fn new(graph: &'a CallGraph<'ir>, rules: Rules<'ir>, shifts: Shifts<'a, 'ir>) -> Self {
        Self {
            model: Model::new(rules),
            graph,
            rules,
            shifts,
            places: FxHashMap::default(),
            leaves: Leaves::new(&rules),
            handles: handles::find(graph, rules.module.pointer_width(rules.flat)),
            results: FxHashMap::default(),
            constants: Constants::default(),
        }
    }

    pub fn enter_function(&mut self, rules: Rules<'ir>) {
        self.rules = rules;
        self.shifts.forget_function();
        let least_scope = |rules: &Rules<'ir>| rules.scope_of_narrow_form(Space::Any);
        if least_scope(&rules) < least_scope(&self.model.strictest_rules) {
            self.model.strictest_rules = rules;
        }
    }

    pub fn is_flat_pointer(&self, value: Value<'ir>) -> bool {
        value.ty().is_pointer() && self.rules.is_flat(value)
    }

    /// Whether it is an integer that is followed as a pointer.
    pub fn is_handle(&self, value: Value<'ir>) -> bool {
        match value.ty().int_width() {
            Some(width) if u64::from(width) != 8 * self.model.slot_size => false,
            Some(_) if value.is_constant() => self.constant_behind(value).is_some(),
            Some(_) => self.handles.contains(&value),
            None => false,
        }
    }

    /// The pointer whose flat bits an integer constant has.
    fn constant_behind(&self, integer: Value<'ir>) -> Option<Value<'ir>> {
        Some(integer.as_cast_of(Opcode::PtrToInt)?.source()).filter(|&pointer| self.has_flat_bits(pointer))
    }

    pub fn has_flat_bits(&self, pointer: Value<'ir>) -> bool {
        let space = pointer.ty().address_space().filter(|_| pointer.ty().is_pointer());
        space.is_some_and(|space| space == self.rules.flat || self.rules.is_noop(space))
    }

    /// A pointer in any space has one node, and so has a handle. A vector of flat pointers has one for each lane, and
    /// an aggregate one for each leaf.
    #[inline]
    pub fn node_count(&mut self, value: Value<'ir>) -> usize {
        if self.is_handle(value) { 1 } else { self.node_count_of_type(value.ty()) }
    }

    #[inline]
    fn node_count_of_type(&mut self, ty: Type<'ir>) -> usize {
        if ty.is_pointer() {
            1
        } else if ty.is_aggregate() {
            self.leaves.count(ty)
        } else if ty.address_space() == Some(self.rules.flat) {
            ty.lanes().filter(|&lanes| lanes <= MOST_LANES).unwrap_or(0) as usize
        } else {
            0
        }
    }

    /// The action of writing something that is no flat pointer.
    pub fn write_of(&self, data: Value<'ir>) -> Action {
        let zeros_are_null = !self.rules.null().is_any();
        if zeros_are_null && data.is_zero() { Action::Zero } else { Action::WriteData }
    }

    /// Those of an argument or an instruction.
    pub fn nodes(&mut self, value: Value<'ir>) -> Nodes {
        let count = self.node_count(value);
        if count == 0 {
            return Nodes::NONE;
        }
        if let Some(&nodes) = self.model.of_values.get(&value) {
            return nodes;
        }
        let nodes = self.model.add_nodes(count);
        self.model.of_values.insert(value, nodes);
        nodes
    }

    /// Those of what the function returns.
    pub fn result(&mut self, function: Function<'ir>) -> Nodes {
        let is_handle = self.handles.contains(&*function);
        let count = if is_handle { 1 } else { self.node_count_of_type(function.result_type()) };
        *self.results.entry(function).or_insert_with(|| self.model.add_nodes(count))
    }

    /// For a value that has one node.
    pub fn node_mut(&mut self, value: Value<'ir>) -> &mut Node<'ir> {
        let node = self.nodes(value).only();
        &mut self.model.nodes[node]
    }

    pub fn operand(&mut self, operand: Use<'ir>) -> Nodes {
        let value = operand.value();
        if !value.is_constant() {
            return self.nodes(value);
        }
        let count = self.node_count(value);
        if count == 0 {
            return Nodes::NONE;
        }
        let user = operand.inst();
        let nodes = self.model.add_nodes(count);
        for (number, node) in (0..).zip(nodes.iter()) {
            self.model.nodes[node].fact = match self.constant_part(value, number) {
                Some(pointer) => self.fact_of_constant(pointer, *user, Origin::Opaque(user)),
                None => Fact::unknown(Origin::Opaque(user)),
            };
        }
        if self.is_handle(value) {
            let pointer = &mut self.model.nodes[nodes.only()].fact.pointer;
            *pointer = pointer.or(Pointer::BY_ADDRESS);
        }
        self.model.of_constants.insert((user, value), nodes);
        nodes
    }

    /// The pointer that one of a constant's nodes stands for.
    fn constant_part(&mut self, constant: Value<'ir>, number: u32) -> Option<Value<'ir>> {
        let part = if constant.ty().is_vector() {
            constant.constant_element(number)?
        } else if constant.ty().is_aggregate() {
            self.leaves.of_constant(constant, Leaf::from_u32(number))?
        } else {
            self.constant_behind(constant).unwrap_or(constant)
        };
        part.ty().is_pointer().then_some(part)
    }

    /// For a pointer that is used `at` some place. `if_unknown` is its origin if it may be in any space.
    pub fn fact_of_constant(&mut self, constant: Value<'ir>, at: Value<'ir>, if_unknown: Origin<'ir>) -> Fact<'ir> {
        let is_flat = self.rules.is_flat(constant);
        let pointer = if is_flat { self.constants.fact(constant, &self.rules) } else { self.rules.widened(constant) };
        let origins = match pointer.space {
            Space::Nowhere => Origins::NONE,
            Space::One(space) => Origins::only(Origin::In(space, at)),
            Space::Any => Origins::only(if_unknown),
        };
        let place = self.places.get(&constant).copied();
        // In a narrow space, zero may be an address.
        let is_null = is_flat && constant.is_zero() && !pointer.is_any();
        let is_elsewhere = place.is_none() && !is_null && !constant.is_undef_or_poison();
        Fact { pointer, origins, place, is_elsewhere }
    }

    /// Gives the start of the new object. It has escaped from the outset if `escape` says where.
    pub fn add_object(&mut self, object: Value<'ir>, escape: Option<Value<'ir>>) -> Place {
        let size = self.rules.module.object_size(object).into();
        let scope = if object.is_constant() { self.rules.scope_of_variable(object) } else { Scope::Thread };
        let id = self.model.objects.add(Class { size, scope, escape });
        self.model.of_objects.insert(object, id);
        Place { object: id, offsets: Offsets::ZERO }
    }

    /// Makes the operand a source of `targets`.
    pub fn pass_on(&mut self, operand: Use<'ir>, targets: Nodes) {
        let value = operand.value();
        if targets.len() == 1 && value.is_constant() && self.node_count(value) == 0 {
            let zero_is_null = !value.is_undef_or_poison() && matches!(self.write_of(value), Action::Zero);
            if zero_is_null {
                let null = self.model.add_node(Fact::NULL);
                self.model.edges.push((null, targets.only()));
            }
            if zero_is_null || value.is_undef_or_poison() {
                return;
            }
        }
        let sources = self.operand(operand);
        self.connect(sources, targets, operand.inst());
    }

    /// Where the two are not followed in the same way, the sources leak and the targets may be anything.
    pub fn connect(&mut self, sources: Nodes, targets: Nodes, at: Inst<'ir>) {
        if sources.len() == targets.len() {
            self.model.edges.extend(sources.iter().zip(targets.iter()));
        } else {
            self.leak_nodes(sources, *at);
            self.pass_anything(targets, Origin::Opaque(at));
        }
    }

    pub fn pass_anything(&mut self, targets: Nodes, origin: Origin<'ir>) {
        for target in targets.iter() {
            self.model.nodes[target].absorb(&Fact::unknown(origin));
        }
    }

    /// The instruction gives one of `bases`, moved by `shift`, with the flags of `own`.
    pub fn derive(
        &mut self,
        inst: Inst<'ir>,
        bases: impl Iterator<Item = Use<'ir>>,
        own: Pointer,
        shift: Option<Shift>,
    ) {
        let nodes = self.nodes(*inst);
        for node in nodes.iter() {
            self.model.nodes[node].fact.pointer = own;
            self.model.nodes[node].shift = shift;
        }
        for base in bases {
            self.pass_on(base, nodes);
        }
    }

    pub fn leak(&mut self, operand: Use<'ir>) {
        let pointers = self.operand(operand);
        self.leak_nodes(pointers, operand.user);
    }

    pub fn leak_nodes(&mut self, pointers: Nodes, at: Value<'ir>) {
        self.model.leaks.extend(pointers.iter().map(|pointer| Leak { pointer, at }));
    }

    /// For an instruction that is not followed: it may do anything with its operands, and give any pointer.
    pub fn give_up_on(&mut self, inst: Inst<'ir>) {
        let callee = inst.as_call().map(|call| call.callee_use());
        for operand in inst.operand_uses().filter(|&operand| Some(operand) != callee) {
            self.leak(operand);
        }
        self.give_up_on_result(inst);
    }

    pub fn give_up_on_result(&mut self, inst: Inst<'ir>) {
        let nodes = self.nodes(*inst);
        self.pass_anything(nodes, Origin::Opaque(inst));
    }

    pub fn access(&mut self, address: Use<'ir>, length: Extent, action: Action) {
        let node = self.address(address);
        self.model.accesses.push(Access { at: address.user, address: node, length, action });
    }

    /// The node of the address that an instruction accesses.
    pub fn address(&mut self, address: Use<'ir>) -> NodeId {
        let nodes = self.operand(address);
        if address.inst().is_volatile() {
            // Something that is not seen may read and write there too.
            self.leak_nodes(nodes, address.user);
        }
        nodes.only()
    }
}
