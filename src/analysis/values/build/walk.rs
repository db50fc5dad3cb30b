//! Walks a function's dominator tree, and adds the regions of its blocks and edges.
//!
//! When a block is visited, each value is bound to the node of the latest condition on it that dominates the block, or
//! else to its own. The nodes of a branch's condition lie on its edge. They serve the phi operands that come by that
//! edge, and all that the edge dominates.

use std::ops::Range;

use cranelift_entity::{EntityRef, PrimaryMap};

use super::bindings::{Binding, Bindings, Mark};
use super::builder::Builder;
use super::conditions::Test;
use super::interfaces::Links;
use crate::analysis::cfg::{BlockId, Cfg};
use crate::analysis::checks::is_failure;
use crate::analysis::graph::Graph;
use crate::analysis::values::body::Body;
use crate::analysis::values::graph::Values;
use crate::analysis::values::ids::{BodyId, NodeId, RegionId};
use crate::analysis::values::node::{Course, Kind, Part};
use crate::analysis::values::regions::Region;
use crate::ir::{Attribute, Function, Inst, Use, Value, View};

pub fn add_function<'ir>(values: &mut Values<'ir>, function: Function<'ir>, links: &Links<'ir>) {
    let cfg = Cfg::new(function);
    let bindings = Bindings::new(function);
    values.reserve(bindings.instruction_count(), cfg.blocks().len());
    let first_node = values.next_node();
    let entry = values.regions.next_key();
    for &block in cfg.blocks().values() {
        values.regions.push(Region::new(Some(block)));
    }
    let blocks = entry..values.regions.next_key();

    let body = values.bodies.next_key();
    let mut walk = Walk {
        result: values.interfaces.get(body).and_then(|interface| interface.result),
        builder: Builder::new(values, links, bindings, entry),
        cfg: &cfg,
        phi_operands: &phi_operands_by_predecessor(&cfg),
        entry,
        null_is_no_object: !function.is(Attribute::NullPointerIsValid),
        scopes: Vec::new(),
        edge_bindings: Vec::new(),
        inherited: vec![0..0; cfg.blocks().len()].into(),
        phi_feeds: Vec::new(),
    };
    walk.builder.has_checks = cfg.blocks().values().any(|&block| is_failure(block));
    walk.add_arguments(function, body);
    for &block in cfg.tree_order() {
        walk.enter(block);
        walk.add_instructions(block);
        walk.add_edges(block);
    }
    let Builder { has_checks, refined_uses, accesses, .. } = walk.finish();

    values.bodies.push(Body {
        function,
        is_reached: true,
        has_unreachable_blocks: cfg.has_unreachable_blocks(),
        has_checks,
        is_over_budget: false,
        terminator_operands: cfg.blocks().values().map(|block| block.terminator().operand_count()).sum(),
        nodes: first_node..values.next_node(),
        blocks,
        refined_uses,
        accesses,
    });
}

/// For a function that no chain of calls reaches. It has an entry block that nothing opens, and no nodes.
pub fn add_unreached_function<'ir>(values: &mut Values<'ir>, function: Function<'ir>) {
    let entry = values.regions.push(Region::new(Some(function.entry())));
    values.bodies.push(Body {
        function,
        is_reached: false,
        has_unreachable_blocks: false,
        has_checks: false,
        is_over_budget: false,
        terminator_operands: 0,
        nodes: values.next_node()..values.next_node(),
        blocks: entry..entry.plus(1),
        refined_uses: Vec::new(),
        accesses: Vec::new(),
    });
}

struct Walk<'a, 'ir> {
    builder: Builder<'a, 'ir>,
    cfg: &'a Cfg<'ir>,
    phi_operands: &'a Graph<BlockId, PhiOperand<'ir>>,
    /// The blocks' regions are numbered from here, in the order of their ids.
    entry: RegionId,
    /// The first merge of the function's result, if that is followed.
    result: Option<NodeId>,
    null_is_no_object: bool,
    /// The current block and its dominators, each with the bindings from before it.
    scopes: Vec<(BlockId, Mark)>,
    /// What edges have bound, kept until the walk comes to the blocks that they dominate.
    edge_bindings: Vec<Binding>,
    /// Each block's part of `edge_bindings`.
    inherited: PrimaryMap<BlockId, Range<usize>>,
    /// They are attached at the end, when every phi has its merge.
    phi_feeds: Vec<(NodeId, Course)>,
}

#[derive(Clone, Copy)]
struct PhiOperand<'ir> {
    operand: Use<'ir>,
    /// The phi's block.
    to: BlockId,
}

/// For each block, the phi operands that come from it, in the order of the phis' blocks.
fn phi_operands_by_predecessor<'ir>(cfg: &Cfg<'ir>) -> Graph<BlockId, PhiOperand<'ir>> {
    let mut operands = Vec::new();
    for (to, block) in cfg.blocks() {
        for phi in block.phis() {
            for (operand, from) in phi.incoming() {
                if let Some(from) = cfg.id_of(from) {
                    operands.push((from, PhiOperand { operand, to }));
                }
            }
        }
    }
    Graph::new(cfg.blocks().len(), &operands)
}

/// The address of a load or store that needs an object there.
fn dereferenced_address(inst: Inst<'_>) -> Option<Value<'_>> {
    let (address, accessed) = match inst.view() {
        View::Load(load) => (load.address(), load.ty()),
        View::Store(store) => (store.address(), store.stored().ty()),
        _ => return None,
    };
    // An aggregate may have no bytes, and a volatile access may be to address zero.
    (accessed.is_data() && !accessed.is_aggregate() && !inst.is_volatile()).then_some(address)
}

impl<'a, 'ir> Walk<'a, 'ir> {
    fn region_of(&self, block: BlockId) -> RegionId {
        self.entry.plus(block.index())
    }

    /// Their nodes lie in the entry block.
    fn add_arguments(&mut self, function: Function<'ir>, body: BodyId) {
        for argument in function.arguments() {
            let merges = self.builder.values.interfaces.get(body).and_then(|interface| interface.arguments.as_ref());
            let merge = merges.and_then(|merges| merges[argument.position()]);
            if let Some(node) = self.builder.add_received(*argument, merge) {
                self.builder.bindings.define(*argument, node);
            }
        }
    }

    /// Forgets the conditions that do not dominate the block, and takes up those of the edge that does.
    fn enter(&mut self, block: BlockId) {
        let bindings = &mut self.builder.bindings;
        while let Some((_, mark)) = self.scopes.pop_if(|&mut (scope, _)| !self.cfg.dominates(scope, block)) {
            bindings.undo_to(mark);
        }
        self.scopes.push((block, bindings.mark()));
        for &binding in &self.edge_bindings[self.inherited[block].clone()] {
            bindings.redo(binding);
        }
        if block != BlockId::ENTRY {
            self.builder.begin_region(self.region_of(block));
        }
    }

    fn add_instructions(&mut self, block: BlockId) {
        let block = self.cfg.blocks()[block];
        for inst in block.instructions() {
            if let Some(node) = self.builder.add_instruction(inst) {
                self.builder.bindings.define(*inst, node);
            }
            if self.null_is_no_object
                && let Some(address) = dereferenced_address(inst)
            {
                self.builder.learn_from_access(address);
            }
        }
        if let Some(result) = self.result
            && let Some(returned) = block.terminator().as_return().and_then(|exit| exit.value_use())
        {
            self.builder.feed(returned, result);
        }
    }

    fn add_edges(&mut self, from: BlockId) {
        let successors = self.cfg.successors(from);
        let block = self.region_of(from);
        let regions = &mut self.builder.values.regions;
        regions[block].next = regions.next_key()..regions.next_key().plus(successors.len());

        // Where all ways lead to one block, getting there says nothing.
        let test = if successors.len() > 1 { Test::of(self.cfg.blocks()[from].terminator()) } else { None };
        // Both lists are in the order of their destinations.
        let mut remaining = self.phi_operands.successors(from);
        for &to in successors {
            let count = remaining.iter().take_while(|operand| operand.to == to).count();
            let (operands, later) = remaining.split_at(count);
            self.add_edge(from, to, test.as_ref(), operands);
            remaining = later;
        }
        debug_assert!(remaining.is_empty(), "each phi operand comes by an edge");
    }

    fn add_edge(&mut self, from: BlockId, to: BlockId, test: Option<&Test<'ir>>, operands: &[PhiOperand<'ir>]) {
        let destination = self.cfg.blocks()[to];
        let mut edge = Region::new(Some(destination));
        edge.next = self.region_of(to)..self.region_of(to).plus(1);
        let edge = self.builder.values.regions.push(edge);
        self.builder.begin_region(edge);

        let mark = self.builder.bindings.mark();
        if let Some(test) = test {
            let dominates = self.cfg.edge_dominates(from, to);
            if dominates || !operands.is_empty() {
                self.builder.learn_from_edge(test, destination);
            }
            if dominates {
                let start = self.edge_bindings.len();
                self.edge_bindings.extend(self.builder.bindings.refined_since(mark));
                self.inherited[to] = start..self.edge_bindings.len();
            }
        }
        let course = if to <= from { Course::MayCloseCycle } else { Course::Forward };
        for &PhiOperand { operand, .. } in operands {
            let phi = operand.user;
            self.builder.refresh(operand.value());
            for part in Part::all(phi.ty()) {
                let source = self.builder.source_of_part(operand.value(), part);
                let feed = self.builder.add_part(phi, part, Kind::DetachedFeed { source });
                self.phi_feeds.push((feed, course));
            }
        }
        self.builder.bindings.undo_to(mark);
    }

    fn finish(mut self) -> Builder<'a, 'ir> {
        self.builder.end_region();
        // Each phi is then bound to its own merge again.
        let &(_, outermost) = self.scopes.first().expect("the entry dominates every block");
        self.builder.bindings.undo_to(outermost);
        for (feed, course) in self.phi_feeds {
            let node = self.builder.values.node(feed);
            let first_merge = self.builder.bindings.node_of(node.value).expect("a phi that is fed has merges");
            self.builder.values.attach_feed(feed, node.part.node(first_merge), course);
        }
        self.builder
    }
}
