//! One walk over a function, which gives every flat pointer a node and finds the instructions of interest.

use std::cell::RefCell;

use cranelift_entity::PrimaryMap;
use cranelift_entity::packed_option::PackedOption;

use super::facts::{Flow, NarrowForm, Node, NodeId};
use crate::domain::space::Pointer;
use crate::ir::{Editor, Function, IntrinsicView, Numbering, Opcode, Value, View};
use crate::passes::infer_as::guards::{Guards, Test};
use crate::passes::infer_as::leaves::Leaves;
use crate::passes::infer_as::rules::Rules;
use crate::passes::infer_as::sites::{self, Purpose, Site};

/// No node is settled yet, and each may be anything.
pub fn survey<'ir>(function: Function<'ir>, rules: Rules<'ir>, editor: &Editor<'ir>) -> Flow<'ir> {
    let mut leaves = Leaves::new(&rules);
    let mut nodes = PrimaryMap::with_capacity(64);
    let mut first_nodes = Vec::with_capacity(256);
    for argument in function.arguments() {
        first_nodes.push(add_nodes(*argument, &mut leaves, &mut nodes));
    }
    let argument_count = first_nodes.len();

    let mut sites = Vec::with_capacity(64);
    let mut returned = Vec::new();
    let mut calls = Vec::new();
    let mut assumptions = Vec::new();
    let numbering = Numbering::visiting(function, |inst| {
        first_nodes.push(add_nodes(*inst, &mut leaves, &mut nodes));
        match inst.view() {
            View::Return(exit) => returned.extend(exit.value_use()),
            View::Call(call) => match call.intrinsic_view() {
                IntrinsicView::None if call.opcode() == Opcode::Call => calls.push(call),
                IntrinsicView::Assumption(assumption) => assumptions.push(assumption),
                _ => sites::collect(inst, &rules, &mut sites),
            },
            _ => sites::collect(inst, &rules, &mut sites),
        }
    });
    let mut tests = Test::assumed(&assumptions, &rules);
    // Branches are worth reading only in a function that tests a space at all.
    if sites.iter().any(may_test_a_space) {
        for block in function.blocks() {
            tests.extend(Test::on_entering(block, &rules));
        }
    }
    let guards = (!tests.is_empty()).then(|| Guards::new(&tests, editor.dominators(function), &numbering));

    Flow {
        rules,
        numbering,
        sites,
        returned,
        calls,
        round_trips: Vec::new(),
        facts: vec![Pointer::ANY; nodes.len()].into(),
        nodes,
        first_nodes,
        argument_count,
        guards,
        constants: RefCell::default(),
        leaves: RefCell::new(leaves),
    }
}

/// Adds a node for each leaf of the value, and gives the first.
#[inline(always)]
fn add_nodes<'ir>(
    value: Value<'ir>,
    leaves: &mut Leaves<'ir>,
    nodes: &mut PrimaryMap<NodeId, Node<'ir>>,
) -> PackedOption<NodeId> {
    let leaves = leaves.of(value.ty());
    if leaves.len() == 0 {
        return None.into();
    }
    let first = nodes.next_key();
    for leaf in leaves {
        nodes.push(Node { value, leaf, form: NarrowForm::ByCast, is_settled: false });
    }
    first.into()
}

/// A test of a space is an intrinsic of the target that gives one bit.
fn may_test_a_space(site: &Site<'_>) -> bool {
    site.purpose == Purpose::Offer && site.inst().ty().int_width() == Some(1)
}
