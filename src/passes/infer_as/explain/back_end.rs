//! Foresees which flat accesses the code generator will narrow by itself.
//!
//! AMDGPU's and NVPTX's run LLVM's inference, which follows offsets, masks, phis and selects within one function. Before
//! that, NVPTX gives spaces to a kernel's `byval` parameters, the pointers in them, and variables that have none.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use crate::analysis::graph::{Graph, id};
use crate::domain::gpu::{GLOBAL, NVPTX_PARAMETER};
use crate::domain::space::Pointer;
use crate::ir::{Arch, Attribute, Function, Inst, Opcode, Use, Value};
use crate::passes::infer_as::bases::strip_offsets;
use crate::passes::infer_as::operation::Operation;
use crate::passes::infer_as::rules::Rules;

id!(NodeId);

pub struct BackEnd<'ir> {
    rules: Rules<'ir>,
    nodes: FxHashMap<Value<'ir>, NodeId>,
    facts: PrimaryMap<NodeId, Pointer>,
}

impl<'ir> BackEnd<'ir> {
    pub fn new(function: Function<'ir>, rules: Rules<'ir>) -> Self {
        let mut this = Self { rules, nodes: FxHashMap::default(), facts: PrimaryMap::new() };
        let mut edges = Vec::new();
        for inst in function.instructions().filter(|&inst| rules.is_flat(*inst) && is_followed(inst)) {
            let derived = this.node(*inst);
            for base in inst.base_uses() {
                edges.push((this.node(base.value()), derived));
            }
        }
        Graph::new(this.facts.len(), &edges).propagate(&mut this.facts);
        this
    }

    fn node(&mut self, pointer: Value<'ir>) -> NodeId {
        *self.nodes.entry(pointer).or_insert_with(|| self.facts.push(own_fact(pointer, &self.rules)))
    }

    pub fn narrows(&self, address: Use<'ir>) -> bool {
        let (rules, access, pointer) = (&self.rules, address.inst(), address.value());
        let fact = self.nodes.get(&pointer).map_or_else(|| own_fact(pointer, rules), |&node| self.facts[node]);
        let Some(space) = fact.single_space() else { return false };
        let is_matrix_access = matches!(
            Operation::of(access),
            Some(Operation::FragmentLoad | Operation::FragmentStore | Operation::MatrixLoad | Operation::MatrixStore)
        );
        matches!(rules.arch, Arch::Amdgpu | Arch::Nvptx)
            && !is_matrix_access
            && (!access.is_volatile() || rules.target.has_volatile_variant(access, space))
    }
}

fn is_followed(inst: Inst<'_>) -> bool {
    matches!(inst.opcode(), Opcode::GetElementPtr | Opcode::PHI | Opcode::Select) || inst.as_pointer_mask().is_some()
}

/// What is known of a pointer apart from its bases.
fn own_fact<'ir>(pointer: Value<'ir>, rules: &Rules<'ir>) -> Pointer {
    if pointer.as_inst().is_some_and(is_followed) || pointer.is_zero() || pointer.is_undef_or_poison() {
        return Pointer::NOWHERE;
    }
    let root = if pointer.is_constant() { strip_offsets(pointer) } else { pointer };
    let space = match root.as_cast_of(Opcode::AddrSpaceCast) {
        Some(widening) => widening.source().ty().address_space(),
        None => space_on_nvptx(root, rules).or_else(|| rules.target.assumed_space(root)),
    };
    space.filter(|&space| space != rules.flat).map_or(Pointer::ANY, Pointer::in_space)
}

fn space_on_nvptx<'ir>(pointer: Value<'ir>, rules: &Rules<'ir>) -> Option<u32> {
    if rules.arch != Arch::Nvptx {
        return None;
    }
    if is_kernel_struct(pointer) {
        // One that is written is copied to the stack, whose accesses are narrowed too.
        return Some(NVPTX_PARAMETER);
    }
    let is_from_host = match pointer.as_cast_of(Opcode::IntToPtr).map(|cast| cast.source()) {
        Some(integer) => {
            (is_kernel_parameter(integer) || is_field_of_kernel_struct(integer))
                && integer.users().all(|user| user.operator() == Some(Opcode::IntToPtr))
        }
        None => is_field_of_kernel_struct(pointer),
    };
    (is_from_host || pointer.as_global().is_some()).then_some(GLOBAL)
}

fn is_kernel_parameter(value: Value<'_>) -> bool {
    value.as_argument().is_some_and(|argument| argument.function().is_entry_point())
}

fn is_kernel_struct(pointer: Value<'_>) -> bool {
    is_kernel_parameter(pointer)
        && pointer.as_argument().is_some_and(|argument| argument.has_attribute(Attribute::ByVal))
}

fn is_field_of_kernel_struct(value: Value<'_>) -> bool {
    value.as_load().is_some_and(|load| is_kernel_struct(strip_offsets(load.address())))
}
