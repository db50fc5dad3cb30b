//! Sparse conditional propagation of constants, ranges, known bits and congruences.
//!
//! Functions are first copied into a graph of [`Node`]s. A condition gives the values that it tests new nodes, which
//! stand for them wherever it holds. Facts then rise from nothing, over the regions that are found to run, and are
//! widened around cycles; two sweeps from that sound state take back what widening gave away.

pub mod back_ends;
mod build;
mod conditions;
mod fact;
mod interfaces;
mod ranges;
mod solve;
mod transfer;

use std::ops::Range;

pub use fact::Fact;
use fact::Facts;
pub use interfaces::Interface;
pub use ranges::Ranges;
pub use transfer::{binary_of, cast_of, is_case_possible, is_default_possible, overflow_of};

use crate::domain::int::Predicate;
use crate::ir::{Arch, Block, Editor, Function, Global, Inst, Module, Type, Value};

/// A node, or with [`FIXED`] set, a fact that never changes.
pub type Id = u32;
const FIXED: Id = 1 << 31;
const ANYTHING: Id = FIXED;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The result of an instruction on its operands.
    Compute,
    /// Its first input, narrowed by its second.
    Copy,
    /// A phi, or what a function's callers pass, its returns give, or a variable's stores write.
    Merge {
        changes: u8,
        last_sweep: u32,
    },
    /// Gives its input to a merge. Every cycle has a feed that closes it.
    Feed {
        merge: Id,
        closes_cycle: bool,
    },
    Branch,
    /// A call, which makes a function run.
    Enter {
        interface: u32,
    },
    /// Like `Copy`, for a value where a condition holds.
    Given,
    /// Its first input, where that compares so with its second.
    Compared(Predicate),
    /// The first operand of an instruction, given the instruction's result and its other operand.
    Implied,
}

pub struct Node<'ir> {
    pub value: Value<'ir>,
    pub kind: Kind,
    /// A small struct has a node for each field, one after another.
    pub field: Option<u8>,
    region: u32,
    inputs: u32,
    first_use: u32,
    /// Chains a merge's feeds.
    next_feed: Id,
}

struct Input {
    source: Id,
    user: Id,
    next_use: u32,
}

/// A block or an edge: nodes that count only if it can run.
#[derive(Clone)]
struct Region {
    nodes: Range<Id>,
    /// A block's edges, or an edge's block.
    next: Range<u32>,
    /// Whether a branch node chooses among `next`.
    chooses: bool,
    /// How many ways into it are open.
    entries: u32,
}

/// One function's part of the graph.
pub struct Body<'ir> {
    pub function: Function<'ir>,
    pub nodes: Range<Id>,
    /// The reachable blocks. Their regions are numbered from `first_region`.
    pub blocks: Vec<Block<'ir>>,
    pub has_unreachable_blocks: bool,
    first_region: u32,
    /// The operands that a condition says more of.
    pub refined_uses: Vec<(Inst<'ir>, usize, Id)>,
    /// The loads and stores of whose address something may be known.
    pub accesses: Vec<(Inst<'ir>, Id)>,
}

pub struct Values<'ir> {
    module: Module<'ir>,
    pub arch: Arch,
    pub nodes: Vec<Node<'ir>>,
    inputs: Vec<Input>,
    regions: Vec<Region>,
    /// Each region's block, or the block that it leads to.
    region_blocks: Vec<Option<Block<'ir>>>,
    facts: Facts<'ir>,
    pub bodies: Vec<Body<'ir>>,
    /// One for each body, if calls are followed.
    pub interfaces: Vec<Interface>,
    /// The variables that only plain loads and stores of one type reach.
    pub variables: Vec<(Global<'ir>, Id)>,
}

impl<'ir> Values<'ir> {
    fn new(module: Module<'ir>) -> Self {
        // Region 0 always runs. It holds what lies between functions.
        let outside = Region { nodes: 0..0, next: 0..0, chooses: false, entries: 0 };
        let (nodes, inputs, bodies, interfaces, variables) = Default::default();
        Self {
            module,
            arch: module.arch(),
            nodes,
            inputs,
            regions: vec![outside],
            region_blocks: vec![None],
            facts: Facts::new(),
            bodies,
            interfaces,
            variables,
        }
    }

    pub fn of_function(function: Function<'ir>, editor: &Editor<'ir>) -> Self {
        let mut values = Self::new(function.module());
        build::add_function(&mut values, function, &interfaces::Links::default());
        solve::solve(&mut values, editor);
        values
    }

    pub fn of_module(module: Module<'ir>, editor: &Editor<'ir>) -> Self {
        let functions: Vec<_> = module.functions().filter(|function| function.is_optimizable()).collect();
        let mut values = Self::new(module);
        let links = interfaces::add(&mut values, &functions);
        functions.into_iter().for_each(|function| build::add_function(&mut values, function, &links));
        solve::solve(&mut values, editor);
        values
    }

    fn add(&mut self, value: Value<'ir>, kind: Kind, field: Option<u8>, region: u32, inputs: &[Id]) -> Id {
        let user = self.nodes.len() as Id;
        assert!(user < FIXED && self.inputs.len() < FIXED as usize, "the module has too many instructions");
        self.nodes.push(Node {
            value,
            kind,
            field,
            region,
            inputs: self.inputs.len() as u32,
            first_use: NONE,
            next_feed: NONE,
        });
        self.facts.add_node();
        for &source in inputs {
            let this_use = self.inputs.len() as u32;
            let next_use = self
                .nodes
                .get_mut(source as usize)
                .map_or(NONE, |node| std::mem::replace(&mut node.first_use, this_use));
            self.inputs.push(Input { source, user, next_use });
        }
        user
    }

    fn attach_feed(&mut self, feed: Id, merge: Id, closes_cycle: bool) {
        self.nodes[feed as usize].kind = Kind::Feed { merge, closes_cycle };
        self.nodes[feed as usize].next_feed = std::mem::replace(&mut self.nodes[merge as usize].next_feed, feed);
    }

    /// A fact that holds if the node's region runs, unless the value is poison.
    pub fn fact(&self, id: Id) -> Fact<'ir> {
        self.facts.get(id)
    }

    /// What attributes, metadata or its allocation say of an argument or an instruction.
    pub fn stated(&self, value: Value<'ir>) -> Fact<'ir> {
        if value.ty().is_pointer() {
            self.module.stated_address(value).into()
        } else {
            self.module.stated_range(value).map_or(Fact::Anything, |range| Some(range).into())
        }
    }

    /// What is left of a fact once its value has gone through a call, a return or memory.
    fn after_moving(&self, fact: Fact<'ir>) -> Fact<'ir> {
        match fact {
            Fact::Constant(constant) | Fact::OrUndef(constant) if back_ends::is_movable(constant, self.arch) => fact,
            Fact::Constant(constant) if constant.ty().is_pointer() => self.module.stated_address(constant).into(),
            Fact::Constant(_) | Fact::OrUndef(_) => Fact::Anything,
            _ => fact,
        }
    }

    pub fn is_anything(&self, id: Id) -> bool {
        self.facts.is_anything(id)
    }

    fn input_count(&self, node: Id) -> usize {
        let end = self.nodes.get(node as usize + 1).map_or(self.inputs.len() as u32, |next| next.inputs);
        (end - self.nodes[node as usize].inputs) as usize
    }

    /// A computing node's inputs are its instruction's operands.
    pub fn input(&self, node: Id, index: usize) -> Id {
        assert!(index < self.input_count(node));
        self.inputs[self.nodes[node as usize].inputs as usize + index].source
    }

    pub fn type_of(&self, node: Id) -> Type<'ir> {
        let Node { value, kind, field, .. } = self.nodes[node as usize];
        let whole = match (kind, value.as_function()) {
            (Kind::Implied, _) => value.operand(0).ty(),
            (_, Some(function)) => function.result_type(),
            _ if value.is_constant() => value.operand(0).ty(),
            _ => value.ty(),
        };
        field.map_or(whole, |field| whole.contained().nth(field.into()).expect("the struct has that field"))
    }

    pub fn runs(&self, node: Id) -> bool {
        self.regions[self.nodes[node as usize].region as usize].entries > 0
    }

    pub fn block_runs(&self, body: &Body<'ir>, index: usize) -> bool {
        self.regions[body.first_region as usize + index].entries > 0
    }

    /// The successors of a branch node's block, each with whether control can go there from it.
    pub fn outcomes(&self, branch: Id) -> impl Iterator<Item = (Block<'ir>, bool)> {
        let edges = self.regions[self.nodes[branch as usize].region as usize].next.clone();
        edges.map(|edge| {
            (self.region_blocks[edge as usize].expect("an edge has a block"), self.regions[edge as usize].entries > 0)
        })
    }
}
