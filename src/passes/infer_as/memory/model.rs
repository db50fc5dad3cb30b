//! All that the module does with pointers, as nodes, edges, accesses and leaks.

use cranelift_entity::PrimaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fact::{Fact, Origin, Origins, Place};
use super::objects::{ObjectId, Objects};
use crate::analysis::graph::id;
use crate::domain::offsets::{Extent, Shift};
use crate::domain::space::Pointer;
use crate::ir::{Inst, Value};
use crate::passes::infer_as::rules::Rules;

/// A pointer that advances in a loop would otherwise gain one offset at a time.
const CHANGES_BEFORE_WIDENING: u8 = 4;

id!(pub NodeId);

/// Some adjacent nodes, such as those of one value.
#[derive(Clone, Copy)]
pub struct Nodes {
    first: u32,
    count: u32,
}

impl Nodes {
    pub const NONE: Self = Self { first: 0, count: 0 };

    pub fn len(self) -> usize {
        self.count as usize
    }

    pub fn iter(self) -> impl Iterator<Item = NodeId> + use<> {
        (self.first..self.first + self.count).map(NodeId)
    }

    pub fn only(self) -> NodeId {
        assert!(self.count == 1, "not one pointer");
        NodeId(self.first)
    }

    pub fn contains(self, node: NodeId) -> bool {
        (self.first..self.first + self.count).contains(&node.0)
    }

    pub fn slice(self, positions: std::ops::Range<usize>) -> Self {
        assert!(positions.end <= self.len(), "no such nodes");
        Self { first: self.first + positions.start as u32, count: positions.len() as u32 }
    }
}

/// One pointer, in any space.
#[derive(Clone)]
pub struct Node<'ir> {
    pub fact: Fact<'ir>,
    /// Added to the offsets of what flows in.
    pub shift: Option<Shift>,
    /// Whether its space is given by its type, a cast or the target, and not by what flows in.
    has_own_space: bool,
    offset_changes: u8,
}

impl<'ir> Node<'ir> {
    pub fn fix_space(&mut self, pointer: Pointer, origin: Option<Origin<'ir>>) {
        self.fact.pointer = pointer;
        self.fact.origins = Origins { first: origin, rival: None };
        self.has_own_space = true;
    }

    /// Joins in a pointer that flows here. If both have a place, the caller must merge the two classes.
    pub fn absorb(&mut self, source: &Fact<'ir>) {
        if !self.has_own_space {
            self.fact.join_space(source);
        }
        self.fact.is_elsewhere |= source.is_elsewhere;
        if let Some(place) = source.place {
            self.absorb_place(self.shift.map_or(place, |shift| place.shifted(shift)));
        }
    }

    fn absorb_place(&mut self, arriving: Place) {
        let Some(place) = &mut self.fact.place else {
            self.fact.place = Some(arriving);
            return;
        };
        let joined = place.offsets.join(arriving.offsets);
        if joined != place.offsets {
            self.offset_changes = self.offset_changes.saturating_add(1);
            let keeps_changing = self.offset_changes > CHANGES_BEFORE_WIDENING;
            place.offsets = if keeps_changing { joined.widened(place.offsets) } else { joined };
        }
    }
}

#[derive(Clone, Copy)]
pub enum Action {
    /// A load of a flat pointer, which is this node.
    LoadPointer(NodeId),
    StorePointer(NodeId),
    /// A write of zeros, which make a null pointer.
    Zero,
    /// A read of anything but one flat pointer.
    ReadData,
    WriteData,
    /// A copy from the address that is this node.
    CopyFrom(NodeId),
}

#[derive(Clone, Copy)]
pub struct Access<'ir> {
    /// The instruction, or the variable whose initializer it stands for.
    pub at: Value<'ir>,
    pub address: NodeId,
    /// One that is unknown goes up to the end of the object.
    pub length: Extent,
    pub action: Action,
}

/// A pointer that gets out of sight, and where.
#[derive(Clone, Copy)]
pub struct Leak<'ir> {
    pub pointer: NodeId,
    pub at: Value<'ir>,
}

/// One of the slots that a copy between two addresses takes over, counted from its start.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CopiedSlot {
    pub destination: NodeId,
    pub source: NodeId,
    pub slot: u64,
}

#[derive(Clone)]
pub struct Model<'ir> {
    /// Of the rules of all the functions, those under which a narrow pointer is the same for the fewest threads.
    pub strictest_rules: Rules<'ir>,
    /// The bytes of a flat pointer, and so of a slot.
    pub slot_size: u64,
    pub nodes: PrimaryMap<NodeId, Node<'ir>>,
    /// From a pointer to one that it is passed on as. Those through memory are left to the solver.
    pub edges: Vec<(NodeId, NodeId)>,
    pub objects: Objects<'ir>,
    pub accesses: Vec<Access<'ir>>,
    pub leaks: Vec<Leak<'ir>>,
    /// The copies that take a pointer to threads for which its narrow form names other bytes.
    pub given_away: FxHashSet<CopiedSlot>,
    /// For allocas, `byval` arguments and variables.
    pub of_objects: FxHashMap<Value<'ir>, ObjectId>,
    /// For arguments and instructions.
    pub of_values: FxHashMap<Value<'ir>, Nodes>,
    /// A constant has nodes for each instruction that uses it, which is then its origin.
    pub of_constants: FxHashMap<(Inst<'ir>, Value<'ir>), Nodes>,
}

impl<'ir> Model<'ir> {
    pub fn new(rules: Rules<'ir>) -> Self {
        Self {
            strictest_rules: rules,
            slot_size: u64::from(rules.module.pointer_width(rules.flat) / 8),
            nodes: PrimaryMap::new(),
            edges: Vec::new(),
            objects: Objects::default(),
            accesses: Vec::new(),
            leaks: Vec::new(),
            given_away: FxHashSet::default(),
            of_objects: FxHashMap::default(),
            of_values: FxHashMap::default(),
            of_constants: FxHashMap::default(),
        }
    }

    pub fn add_node(&mut self, fact: Fact<'ir>) -> NodeId {
        self.nodes.push(Node { fact, shift: None, has_own_space: false, offset_changes: 0 })
    }

    pub fn add_nodes(&mut self, count: usize) -> Nodes {
        let first = self.nodes.next_key().0;
        for _ in 0..count {
            self.add_node(Fact::NOTHING);
        }
        Nodes { first, count: count as u32 }
    }

    /// Removes all but the oldest `count`.
    pub fn truncate_nodes(&mut self, count: usize) {
        let mut nodes = Vec::from(std::mem::take(&mut self.nodes));
        nodes.truncate(count);
        self.nodes = nodes.into();
    }
}
