//! The state of one function's translation, and the steps that instructions, conditions and edges share.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bindings::Bindings;
use super::interfaces::Links;
use crate::analysis::values::body::{KnownAccess, RefinedUse};
use crate::analysis::values::fact::Fact;
use crate::analysis::values::graph::Values;
use crate::analysis::values::ids::{NodeId, RegionId, Source};
use crate::analysis::values::node::{Course, Kind, Node, Part, is_split};
use crate::ir::{Access, Inst, Use, Value};

pub struct Builder<'a, 'ir> {
    pub values: &'a mut Values<'ir>,
    pub links: &'a Links<'ir>,
    pub bindings: Bindings<'ir>,
    /// The other side of the comparison of each `Compared` node that has been bound.
    pub compared_with: FxHashMap<NodeId, Value<'ir>>,
    /// The nodes that say of a pointer only that it has been accessed.
    pub merely_accessed: FxHashSet<NodeId>,
    pub has_checks: bool,
    pub refined_uses: Vec<RefinedUse<'ir>>,
    pub accesses: Vec<KnownAccess<'ir>>,
    /// Where new nodes go.
    region: RegionId,
}

impl<'a, 'ir> Builder<'a, 'ir> {
    pub fn new(values: &'a mut Values<'ir>, links: &'a Links<'ir>, bindings: Bindings<'ir>, entry: RegionId) -> Self {
        values.regions[entry].nodes.start = values.next_node();
        Self {
            values,
            links,
            bindings,
            compared_with: FxHashMap::default(),
            merely_accessed: FxHashSet::default(),
            has_checks: false,
            refined_uses: Vec::new(),
            accesses: Vec::new(),
            region: entry,
        }
    }

    pub fn region(&self) -> RegionId {
        self.region
    }

    /// Each region is begun once, so its nodes are consecutive.
    pub fn begin_region(&mut self, region: RegionId) {
        self.end_region();
        self.values.regions[region].nodes.start = self.values.next_node();
        self.region = region;
    }

    pub fn end_region(&mut self) {
        self.values.regions[self.region].nodes.end = self.values.next_node();
    }

    #[inline(always)]
    pub fn add(&mut self, value: Value<'ir>, kind: Kind) -> NodeId {
        self.add_part(value, Part::Whole, kind)
    }

    #[inline(always)]
    pub fn add_part(&mut self, value: Value<'ir>, part: Part, kind: Kind) -> NodeId {
        self.values.add(Node { value, part, kind, region: self.region })
    }

    /// Adds a node for each part of the value, and returns the first. `kind_of` must add no nodes itself.
    pub fn add_parts(&mut self, value: Value<'ir>, mut kind_of: impl FnMut(&mut Self, Part) -> Kind) -> Option<NodeId> {
        let mut first = None;
        for part in Part::all(value.ty()) {
            let kind = kind_of(self, part);
            let node = self.add_part(value, part, kind);
            let first = *first.get_or_insert(node);
            debug_assert_eq!(node, part.node(first));
        }
        first
    }

    /// Feeds each part of an operand to the merges of an argument, a result or a variable.
    pub fn feed(&mut self, operand: Use<'ir>, first_merge: NodeId) {
        let value = operand.value();
        for part in Part::all(value.ty()) {
            let source = self.source_of_part(value, part);
            self.values.add_feed(source, part.node(first_merge), Course::MayCloseCycle, operand.user, self.region);
        }
    }

    pub fn fixed(&mut self, fact: &Fact<'ir>) -> Source {
        self.values.facts.fix(fact)
    }

    pub fn stated(&mut self, value: Value<'ir>) -> Source {
        self.fixed(&Fact::stated(value, self.values.module()))
    }

    /// What stands for a value here.
    #[inline]
    pub fn source_of(&mut self, value: Value<'ir>) -> Source {
        self.source_of_part(value, Part::Whole)
    }

    #[inline]
    pub fn source_of_part(&mut self, value: Value<'ir>, part: Part) -> Source {
        if value.is_constant() {
            return self.source_of_constant(value, part);
        }
        match self.bindings.node_of(value) {
            Some(_) if part == Part::Whole && is_split(value.ty()) => Source::Unknown,
            first => first.map(|first| part.node(first)).into(),
        }
    }

    fn source_of_constant(&mut self, constant: Value<'ir>, part: Part) -> Source {
        let constant = match part {
            Part::Whole => Some(constant),
            Part::Field(field) => constant.constant_element(field.into()),
        };
        constant.map_or(Source::Unknown, |constant| self.values.facts.fix(&Fact::of_constant(constant)))
    }

    /// Like [`Self::source_of`], and notes the use if a condition says more of it.
    #[inline]
    pub fn read(&mut self, operand: Use<'ir>) -> Source {
        let source = self.source_of(operand.value());
        if let Source::Node(node) = source {
            self.note_use(operand, node);
        }
        source
    }

    /// For an instruction whose operands are no node's inputs. A constant may yet be put in for an integer.
    pub fn note_integer_uses(&mut self, user: Inst<'ir>) {
        if !self.bindings.has_refinements() {
            return;
        }
        for operand in user.operand_uses() {
            let value = operand.value();
            if value.ty().int_width().is_some()
                && let Some(node) = self.bindings.node_of(value)
            {
                self.note_use(operand, node);
            }
        }
    }

    #[inline]
    fn note_use(&mut self, operand: Use<'ir>, node: NodeId) {
        if self.values.node(node).kind.narrowed().is_some() {
            self.refined_uses.push(RefinedUse { operand, node });
        }
    }

    /// Notes an access whose alignment may be raised.
    pub fn note_access(&mut self, access: Access<'ir>, address: Value<'ir>) {
        if let Some(address) = self.bindings.node_of(address) {
            self.accesses.push(KnownAccess { access, address });
        }
    }
}
