//! The steps from which a model is built: a node for a value, an edge, a leak, an access, an object.

use rustc_hash::FxHashMap;

use super::shifts::Shifts;
use crate::analysis::calls::CallGraph;
use crate::domain::offsets::{Extent, Offsets, Shift};
use crate::domain::space::{Pointer, Space};
use crate::ir::{Editor, Inst, Use, Value};
use crate::passes::infer_as::constants::Constants;
use crate::passes::infer_as::memory::fact::{Fact, Origin, Origins, Place};
use crate::passes::infer_as::memory::model::{Access, Action, Leak, Model, Node, NodeId};
use crate::passes::infer_as::memory::objects::Class;
use crate::passes::infer_as::rules::{Rules, Scope};

pub struct Builder<'a, 'ir> {
    pub model: Model<'ir>,
    pub graph: &'a CallGraph<'ir>,
    /// Those of the function that is being read.
    pub rules: Rules<'ir>,
    pub shifts: Shifts<'a, 'ir>,
    /// Where each variable, and each constant offset from one, points.
    pub places: FxHashMap<Value<'ir>, Place>,
    constants: Constants<'ir>,
}

/// Only single pointers have nodes. One that goes into a vector or an aggregate leaks there.
pub fn is_pointer(value: Value<'_>) -> bool {
    value.ty().is_pointer()
}

impl<'a, 'ir> Builder<'a, 'ir> {
    pub fn new(graph: &'a CallGraph<'ir>, rules: Rules<'ir>, editor: &'a Editor<'ir>) -> Self {
        Self {
            model: Model::new(rules),
            graph,
            rules,
            shifts: Shifts::new(rules.module, editor),
            places: FxHashMap::default(),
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

    /// Whether a slot can hold the value.
    pub fn is_flat_pointer(&self, value: Value<'ir>) -> bool {
        is_pointer(value) && self.rules.is_flat(value)
    }

    /// The action of writing something that is no flat pointer.
    pub fn write_of(&self, data: Value<'ir>) -> Action {
        let zeros_are_null = !self.rules.null().is_any();
        if zeros_are_null && data.is_zero() { Action::Zero } else { Action::WriteData }
    }

    /// The node of an argument, an instruction, or a function's result.
    pub fn node(&mut self, value: Value<'ir>) -> NodeId {
        if let Some(&node) = self.model.of_values.get(&value) {
            return node;
        }
        let node = self.model.add_node(Fact::NOTHING);
        self.model.of_values.insert(value, node);
        node
    }

    pub fn node_mut(&mut self, value: Value<'ir>) -> &mut Node<'ir> {
        let node = self.node(value);
        &mut self.model.nodes[node]
    }

    pub fn operand(&mut self, operand: Use<'ir>) -> NodeId {
        let pointer = operand.value();
        if !pointer.is_constant() {
            return self.node(pointer);
        }
        let user = operand.inst();
        let node = self.add_constant(pointer, *user, Origin::Opaque(user));
        self.model.of_constants.insert((user, pointer), node);
        node
    }

    /// A new node for a constant that is used `at` some place. `if_unknown` is its origin if it may be in any space.
    pub fn add_constant(&mut self, constant: Value<'ir>, at: Value<'ir>, if_unknown: Origin<'ir>) -> NodeId {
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
        self.model.add_node(Fact { pointer, origins, place, is_elsewhere })
    }

    /// Gives the start of the new object. It has escaped from the outset if `escape` says where.
    pub fn add_object(&mut self, object: Value<'ir>, escape: Option<Value<'ir>>) -> Place {
        let size = self.rules.module.object_size(object).into();
        let scope = if object.is_constant() { self.rules.scope_of_variable(object) } else { Scope::Thread };
        Place { object: self.model.objects.add(Class { size, scope, escape }), offsets: Offsets::ZERO }
    }

    pub fn pass_on(&mut self, operand: Use<'ir>, to: Value<'ir>) {
        let source = self.operand(operand);
        let target = self.node(to);
        self.model.edges.push((source, target));
    }

    /// The instruction gives one of `bases`, moved by `shift`, with the flags of `own`.
    pub fn derive(
        &mut self,
        inst: Inst<'ir>,
        bases: impl Iterator<Item = Use<'ir>>,
        own: Pointer,
        shift: Option<Shift>,
    ) {
        for base in bases {
            self.pass_on(base, *inst);
        }
        let node = self.node_mut(*inst);
        node.fact.pointer = own;
        node.shift = shift;
    }

    /// Does nothing if the operand is no pointer.
    pub fn leak(&mut self, operand: Use<'ir>) {
        if is_pointer(operand.value()) {
            let pointer = self.operand(operand);
            self.model.leaks.push(Leak { pointer, at: operand.user });
        }
    }

    /// For an instruction that is not followed: it may do anything with its operands, and give any pointer.
    pub fn give_up_on(&mut self, inst: Inst<'ir>) {
        for operand in inst.operand_uses() {
            self.leak(operand);
        }
        self.give_up_on_result(inst);
    }

    pub fn give_up_on_result(&mut self, inst: Inst<'ir>) {
        if is_pointer(*inst) {
            self.node_mut(*inst).fact = Fact::unknown(Origin::Opaque(inst));
        }
    }

    pub fn access(&mut self, address: Use<'ir>, length: Extent, action: Action) {
        let inst = address.inst();
        let address = self.operand(address);
        self.model.accesses.push(Access { at: *inst, address, length, action });
        if inst.is_volatile() {
            // Something that is not seen may read and write there too.
            self.model.leaks.push(Leak { pointer: address, at: *inst });
        }
    }
}
