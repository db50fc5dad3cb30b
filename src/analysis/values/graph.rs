//! The graph of values, with the facts found so far.
//!
//! A node stands for a value, or for a value where a condition holds; `node.rs` lists the kinds. An edge goes from a
//! node to each that has it as an input, and always forwards. What goes backwards, round a loop or between functions,
//! is given to a merge by a feed. Each node lies in a region, and the regions have edges of their own.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap, iter_entity_range};
use rustc_hash::FxHashSet;

use super::back_ends;
use super::body::{Body, Interface, Variable};
use super::fact::Fact;
use super::fact_table::FactTable;
use super::ids::{BodyId, NodeId, RegionId, Source};
use super::node::{Course, Feed, Kind, Node, OperandList};
use super::operations::deciding_operand;
use super::regions::Region;
use super::tables::Tables;
use crate::analysis::cfg::{BlockId, Cfg};
use crate::analysis::graph::id;
use crate::ir::{Arch, Block, Inst, Module, Use, Value};

pub struct Values<'ir> {
    module: Module<'ir>,
    arch: Arch,
    nodes: PrimaryMap<NodeId, Node<'ir>>,
    /// What the [`OperandList`]s are parts of.
    operands: Vec<Source>,
    users: Users,
    pub(super) facts: FactTable<'ir>,
    pub(super) tables: Tables<'ir>,
    pub(super) decided_by_relations: FxHashSet<NodeId>,
    pub(super) regions: PrimaryMap<RegionId, Region<'ir>>,
    pub(super) bodies: PrimaryMap<BodyId, Body<'ir>>,
    /// One for each body if calls are followed, and otherwise none.
    pub(super) interfaces: PrimaryMap<BodyId, Interface<'ir>>,
    pub(super) variables: Vec<Variable<'ir>>,
}

/// The facts of an instruction's operands, with what conditions say of them there.
#[derive(Clone, Copy)]
pub struct Operands<'a, 'ir> {
    facts: &'a FactTable<'ir>,
    /// Beside the instruction's `operand_uses`.
    pub(super) sources: &'a [Source],
}

impl<'ir> Operands<'_, 'ir> {
    #[inline]
    pub fn fact(self, operand: Use<'ir>) -> Fact<'ir> {
        self.facts.get(self.source(operand))
    }

    #[inline]
    pub(super) fn source(self, operand: Use<'ir>) -> Source {
        self.sources[operand.position()]
    }
}

/// A branch, switch or indirect branch that runs, and of whose condition something is known.
#[derive(Clone, Copy)]
pub struct Decision<'ir> {
    /// The terminator's condition, or the address that it goes to.
    pub operand: Use<'ir>,
    pub condition: Fact<'ir>,
    /// A constant has none.
    pub condition_node: Option<NodeId>,
    block: RegionId,
}

impl<'ir> Decision<'ir> {
    pub fn terminator(&self) -> Inst<'ir> {
        self.operand.inst()
    }
}

/// What passes may ask, once the graph is solved.
impl<'ir> Values<'ir> {
    pub fn module(&self) -> Module<'ir> {
        self.module
    }

    pub fn arch(&self) -> Arch {
        self.arch
    }

    pub fn bodies(&self) -> impl Iterator<Item = &Body<'ir>> {
        self.bodies.values()
    }

    pub fn interfaces(&self) -> impl Iterator<Item = &Interface<'ir>> {
        self.interfaces.values()
    }

    pub fn variables(&self) -> &[Variable<'ir>] {
        &self.variables
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> &Node<'ir> {
        &self.nodes[id]
    }

    /// A fact that holds if the node's region runs, unless the value is poison.
    #[inline]
    pub fn fact(&self, source: impl Into<Source>) -> Fact<'ir> {
        self.facts.get(source.into())
    }

    #[inline]
    pub fn is_anything(&self, source: impl Into<Source>) -> bool {
        self.facts.is_anything(source.into())
    }

    /// `None` unless the node's fact is computed from its instruction's operands.
    pub fn operands(&self, id: NodeId) -> Option<Operands<'_, 'ir>> {
        match self.nodes[id].kind {
            Kind::Compute(list) => Some(self.operands_in(list)),
            _ => None,
        }
    }

    /// The nodes of the function's arguments and instructions, where those run. A value comes before its users, but
    /// for phis.
    pub fn definitions(&self, body: &Body<'ir>) -> impl Iterator<Item = NodeId> {
        iter_entity_range(body.nodes.clone()).filter(|&id| self.nodes[id].kind.is_definition() && self.runs(id))
    }

    pub fn decisions(&self, body: &Body<'ir>) -> impl Iterator<Item = Decision<'ir>> {
        iter_entity_range(body.nodes.clone()).filter_map(|id| {
            let node = &self.nodes[id];
            match node.kind {
                Kind::Branch { condition } if self.runs(id) && !self.is_anything(condition) => Some(Decision {
                    operand: deciding_operand(node.inst()).expect("it has a branch node"),
                    condition: self.fact(condition),
                    condition_node: condition.node(),
                    block: node.region,
                }),
                _ => None,
            }
        })
    }

    /// The successors that control never goes to from there, each once.
    pub fn untaken_successors(&self, decision: &Decision<'ir>) -> impl Iterator<Item = Block<'ir>> {
        self.edges_from(decision.block).filter(|edge| !edge.runs()).map(Region::block)
    }

    /// Whether control goes nowhere from there, because the condition is undefined or poison.
    pub fn is_dead_end(&self, decision: &Decision<'ir>) -> bool {
        !self.edges_from(decision.block).any(Region::runs)
    }

    /// Whether it is a comparison that relations between values have decided.
    pub fn is_decided_by_relations(&self, id: NodeId) -> bool {
        self.decided_by_relations.contains(&id)
    }

    pub fn is_called(&self, body: &Body<'ir>) -> bool {
        self.regions[body.entry()].runs()
    }

    /// The blocks that may run, in reverse post-order.
    pub fn live_blocks(&self, body: &Body<'ir>) -> impl DoubleEndedIterator<Item = Block<'ir>> {
        self.block_regions(body).filter(|region| region.runs()).map(Region::block)
    }

    /// The blocks that never run though some path reaches them, in reverse post-order.
    pub fn dead_blocks(&self, body: &Body<'ir>) -> impl Iterator<Item = Block<'ir>> {
        self.block_regions(body).filter(|region| !region.runs()).map(Region::block)
    }

    fn block_regions(&self, body: &Body<'ir>) -> impl DoubleEndedIterator<Item = &Region<'ir>> {
        iter_entity_range(body.blocks.clone()).map(|block| &self.regions[block])
    }

    fn edges_from(&self, block: RegionId) -> impl Iterator<Item = &Region<'ir>> {
        iter_entity_range(self.regions[block].next.clone()).map(|edge| &self.regions[edge])
    }
}

/// What the solver also needs.
impl<'ir> Values<'ir> {
    pub(super) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub(super) fn runs(&self, id: NodeId) -> bool {
        self.regions[self.nodes[id].region].runs()
    }

    #[inline]
    pub(super) fn operands_in(&self, list: OperandList) -> Operands<'_, 'ir> {
        Operands { facts: &self.facts, sources: &self.operands[list.start as usize..list.end as usize] }
    }

    /// The nodes that have this one as an input.
    #[inline]
    pub(super) fn users(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        self.users.of(id)
    }

    /// For an edge of the body's control flow.
    pub(super) fn edge_runs(&self, body: &Body<'ir>, cfg: &Cfg<'ir>, from: BlockId, to: BlockId) -> bool {
        let edges = &self.regions[body.entry().plus(from.index())].next;
        self.regions[edges.start.plus(cfg.successors(from).binary_search(&to).expect("there is such an edge"))].runs()
    }

    /// The feeds of a merge, the latest first.
    pub(super) fn feeds(&self, merge: NodeId) -> impl Iterator<Item = (NodeId, Feed)> {
        let read = |link: PackedOption<NodeId>| {
            link.map(|id| match self.nodes[id].kind {
                Kind::Feed(feed) => (id, feed),
                _ => unreachable!("only feeds are chained"),
            })
        };
        let Kind::Merge { last_feed } = self.nodes[merge].kind else { unreachable!("only merges are fed") };
        std::iter::successors(read(last_feed), move |(_, feed)| read(feed.previous))
    }

    /// Either fact holds of the node's value.
    #[inline]
    pub(super) fn join(&self, id: NodeId, a: &Fact<'ir>, b: &Fact<'ir>) -> Fact<'ir> {
        a.join(b, self.nodes[id].ty(), self.module)
    }

    pub(super) fn after_moving(&self, fact: Fact<'ir>) -> Fact<'ir> {
        back_ends::after_moving(fact, self.module, self.arch)
    }
}

/// How the graph is made.
impl<'ir> Values<'ir> {
    pub(super) fn new(module: Module<'ir>) -> Self {
        let mut regions = PrimaryMap::new();
        let outside = regions.push(Region::new(None));
        debug_assert_eq!(outside, RegionId::MODULE);
        Self {
            module,
            arch: module.arch(),
            nodes: PrimaryMap::new(),
            operands: Vec::new(),
            users: Users::default(),
            facts: FactTable::default(),
            tables: Tables::default(),
            decided_by_relations: FxHashSet::default(),
            regions,
            bodies: PrimaryMap::new(),
            interfaces: PrimaryMap::new(),
            variables: Vec::new(),
        }
    }

    /// Makes room for a function of a usual shape.
    pub(super) fn reserve(&mut self, instructions: usize, blocks: usize) {
        self.nodes.reserve(instructions);
        self.operands.reserve(instructions);
        self.users.latest.reserve(instructions);
        self.users.links.reserve(instructions);
        self.facts.reserve(instructions);
        self.regions.reserve(3 * blocks);
    }

    pub(super) fn next_node(&self) -> NodeId {
        self.nodes.next_key()
    }

    /// Adds a node, whose fact is `Nothing` so far, and the edges from its inputs.
    #[inline(always)]
    pub(super) fn add(&mut self, node: Node<'ir>) -> NodeId {
        let id = self.next_node();
        let mut read = |source| self.users.add(source, id);
        match node.kind {
            Kind::Compute(list) => {
                for &operand in &self.operands[list.start as usize..list.end as usize] {
                    read(operand);
                }
            }
            Kind::Lookup { loaded: first, indices: list, .. } | Kind::Recomputed { before: first, operands: list } => {
                read(first);
                for &operand in &self.operands[list.start as usize..list.end as usize] {
                    read(operand);
                }
            }
            // What is stated or known outright is fixed, and so has no edge.
            Kind::Load { address: source, stated: fixed }
            | Kind::Copy { source, stated: fixed }
            | Kind::Given { before: source, known: fixed } => {
                debug_assert!(fixed.node().is_none());
                read(source);
            }
            Kind::Compared { before, other, .. } => {
                read(before);
                read(other);
            }
            Kind::Implied { before, result, other } => {
                read(before);
                read(result.into());
                read(other);
            }
            Kind::Feed(Feed { source, .. }) | Kind::DetachedFeed { source } | Kind::Branch { condition: source } => {
                read(source);
            }
            Kind::Merge { .. } | Kind::Enter { .. } => {}
        }
        self.push(node)
    }

    fn push(&mut self, node: Node<'ir>) -> NodeId {
        // Ids have 32 bits. Half of that leaves room for what the next node brings.
        let most = self.nodes.len().max(self.operands.len()).max(self.users.links.len());
        assert!(most < 1 << 31, "the module has too many instructions");
        self.facts.add_node();
        self.users.latest.push(PackedOption::default());
        self.nodes.push(node)
    }

    pub(super) fn add_operands(&mut self, sources: &[Source]) -> OperandList {
        let start = self.operands.len() as u32;
        self.operands.extend_from_slice(sources);
        OperandList { start, end: self.operands.len() as u32 }
    }

    /// Makes a [`Kind::DetachedFeed`] one of a merge's feeds.
    pub(super) fn attach_feed(&mut self, feed: NodeId, merge: NodeId, course: Course) {
        let Kind::DetachedFeed { source } = self.nodes[feed].kind else { unreachable!("a feed is attached once") };
        let Kind::Merge { last_feed } = &mut self.nodes[merge].kind else { unreachable!("only merges are fed") };
        let previous = std::mem::replace(last_feed, feed.into());
        self.nodes[feed].kind = Kind::Feed(Feed { source, merge, course, previous });
    }

    /// Adds a feed of a merge that already has its node.
    pub(super) fn add_feed(&mut self, source: Source, merge: NodeId, course: Course, by: Value<'ir>, region: RegionId) {
        let part = self.nodes[merge].part;
        let feed = self.add(Node { value: by, part, kind: Kind::DetachedFeed { source }, region });
        self.attach_feed(feed, merge, course);
    }
}

id!(LinkId);

/// The edges of the graph: for each node, a linked list of its users.
#[derive(Default)]
struct Users {
    latest: PrimaryMap<NodeId, PackedOption<LinkId>>,
    links: PrimaryMap<LinkId, Link>,
}

struct Link {
    user: NodeId,
    previous: PackedOption<LinkId>,
}

impl Users {
    #[inline]
    fn add(&mut self, source: Source, user: NodeId) {
        if let Source::Node(source) = source {
            let latest = &mut self.latest[source];
            *latest = self.links.push(Link { user, previous: *latest }).into();
        }
    }

    #[inline]
    fn of(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let mut next = self.latest[node];
        std::iter::from_fn(move || {
            let link = &self.links[next.expand()?];
            next = link.previous;
            Some(link.user)
        })
    }
}
