//! The graph of one round: the model's nodes and edges, and those of the slots.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;

use crate::analysis::graph::{Graph, Worklist};
use crate::domain::offsets::{Extent, Slots};
use crate::domain::set_bits;
use crate::ir::{Direction, Value};
use crate::passes::infer_as::memory::fact::{Fact, Origin, Place};
use crate::passes::infer_as::memory::model::{CopiedSlot, Leak, Model, NodeId};
use crate::passes::infer_as::memory::objects::ObjectId;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Slot {
    leader: ObjectId,
    position: u32,
}

/// All the loads from the same slots share one node, and so do all the stores. So each needs one edge, and not one for
/// each slot.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Port {
    leader: ObjectId,
    slots: Slots,
    direction: Direction,
}

/// A copy that stores `pointer` at `place`.
struct WatchedCopy {
    copied: CopiedSlot,
    pointer: NodeId,
    place: Place,
}

pub struct Round<'a, 'ir> {
    pub model: &'a mut Model<'ir>,
    /// Later nodes belong to this round.
    lasting_nodes: usize,
    edges: Vec<(NodeId, NodeId)>,
    leaks: Vec<Leak<'ir>>,
    copies: Vec<WatchedCopy>,
    slots: FxHashMap<Slot, NodeId>,
    ports: FxHashMap<Port, NodeId>,
    /// The slots that have a node, by the leader that their class had when the round began.
    contents: SecondaryMap<ObjectId, Vec<NodeId>>,
    has_changed_model: bool,
}

impl<'a, 'ir> Round<'a, 'ir> {
    pub fn new(model: &'a mut Model<'ir>) -> Self {
        Self {
            lasting_nodes: model.nodes.len(),
            edges: model.edges.clone(),
            leaks: model.leaks.clone(),
            copies: Vec::new(),
            slots: FxHashMap::default(),
            ports: FxHashMap::default(),
            contents: SecondaryMap::new(),
            has_changed_model: false,
            model,
        }
    }

    /// Whether a lasting node has grown, two classes have merged, one has escaped, or a copy gives a pointer away.
    pub fn has_changed_model(&self) -> bool {
        self.has_changed_model
    }

    pub fn fact(&self, node: NodeId) -> &Fact<'ir> {
        &self.model.nodes[node].fact
    }

    /// Where a node points, in terms of the leader of the class.
    pub fn place(&mut self, node: NodeId) -> Option<Place> {
        let place = self.fact(node).place?;
        Some(Place { object: self.model.objects.leader(place.object), ..place })
    }

    pub fn add_edge(&mut self, source: NodeId, target: NodeId) {
        self.edges.push((source, target));
    }

    pub fn leak(&mut self, pointer: NodeId, at: Value<'ir>) {
        self.leaks.push(Leak { pointer, at });
    }

    /// Whether storing the pointer there gives it to threads for which its narrow form names other bytes.
    pub fn reaches_strangers(&mut self, pointer: NodeId, place: Place) -> bool {
        let holds_for = self.model.strictest_rules.scope_of_narrow_form(self.fact(pointer).pointer.space);
        let leader = self.model.objects.leader(place.object);
        self.model.objects.class(leader).scope > holds_for
    }

    pub fn watch_copy(&mut self, copied: CopiedSlot, pointer: NodeId, place: Place) {
        self.copies.push(WatchedCopy { copied, pointer, place });
    }

    /// Now that it is known what each copy carries, notes for the next round those that take it to strangers.
    pub fn review_copies(&mut self) {
        for WatchedCopy { copied, pointer, place } in std::mem::take(&mut self.copies) {
            if self.reaches_strangers(pointer, place) {
                self.model.given_away.insert(copied);
                self.has_changed_model = true;
            }
        }
    }

    /// The node through which the slots that an access may touch are read, or written.
    pub fn port(&mut self, place: Place, length: Extent, direction: Direction) -> NodeId {
        let leader = place.object;
        let slots = place.offsets.slots(length, self.model.objects.class(leader).size, self.model.slot_size);
        let port = Port { leader, slots, direction };
        if let Some(&node) = self.ports.get(&port) {
            return node;
        }
        let node = self.model.add_node(Fact::NOTHING);
        self.ports.insert(port, node);
        for position in set_bits(slots) {
            let slot = self.slot(Slot { leader, position });
            match direction {
                Direction::Load => self.add_edge(slot, node),
                Direction::Store => self.add_edge(node, slot),
            }
        }
        node
    }

    /// A slot starts with nothing: to use what was never written is undefined.
    fn slot(&mut self, slot: Slot) -> NodeId {
        *self.slots.entry(slot).or_insert_with(|| {
            let node = self.model.add_node(Fact::NOTHING);
            self.contents[slot.leader].push(node);
            node
        })
    }

    /// Joins a pointer into a node, and says whether its fact has grown.
    pub fn join(&mut self, target: NodeId, source: &Fact<'ir>) -> bool {
        let node = &mut self.model.nodes[target];
        let before = node.fact;
        node.absorb(source);
        let has_grown = node.fact != before;
        self.has_changed_model |= has_grown && target.index() < self.lasting_nodes;
        if let (Some(a), Some(b)) = (before.place, source.place) {
            self.has_changed_model |= self.model.objects.merge(a.object, b.object);
        }
        has_grown
    }

    /// Code that is not seen may write anything into a class that has escaped, and read whatever is there.
    pub fn spoil_escaped(&mut self) {
        for leader in self.model.objects.ids() {
            // Only a leader has any.
            if self.contents[leader].is_empty() {
                continue;
            }
            let Some(escape) = self.model.objects.class(leader).escape else { continue };
            for slot in self.contents[leader].clone() {
                self.join(slot, &Fact::unknown(Origin::Escape(escape)));
                self.leak(slot, escape);
            }
        }
    }

    pub fn propagate(&mut self) {
        let graph = Graph::new(self.model.nodes.len(), &self.edges);
        let mut pending = Worklist::with_all(graph.node_count());
        while let Some(node) = pending.pop() {
            let fact = *self.fact(node);
            for &successor in graph.successors(node) {
                let has_grown = self.join(successor, &fact);
                if has_grown {
                    pending.push(successor);
                }
            }
        }
    }

    /// Marks as escaped each class that a leaked pointer points into. The next round spoils its slots.
    pub fn follow_leaks(&mut self) {
        // The first leak in the program is the one to tell of.
        self.leaks.reverse();
        while let Some(Leak { pointer, at }) = self.leaks.pop() {
            let Some(Place { object: leader, .. }) = self.place(pointer) else { continue };
            let class = self.model.objects.class(leader);
            if class.escape.is_none() {
                class.escape = Some(at);
                self.has_changed_model = true;
                self.leaks.extend(self.contents[leader].iter().map(|&slot| Leak { pointer: slot, at }));
            }
        }
    }
}
