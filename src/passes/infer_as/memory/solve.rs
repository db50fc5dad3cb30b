//! Carries facts along the edges, connects the accesses that now have a place, and repeats until nothing changes.

use rustc_hash::FxHashMap;

use super::{Access, Action, Fact, Memory, Origin};
use crate::analysis::old_graph::{Graph, Worklist};
use crate::domain::offsets::{Offsets, Slots};
use crate::domain::set_bits;
use crate::domain::space::{Pointer, Space};
use crate::ir::Value;

/// Each round sees through one more level of pointers to pointers.
const MOST_ROUNDS: usize = 16;
const CHANGES_BEFORE_WIDENING: u8 = 4;
/// A longer copy is not followed field by field.
const MOST_COPIED_SLOTS: u64 = 64;

/// The nodes of the slots, which are made anew in each round, since classes merge.
struct Round<'a, 'ir> {
    memory: &'a mut Memory<'ir>,
    edges: Vec<(u32, u32)>,
    leaks: Vec<(u32, Value<'ir>)>,
    slots: FxHashMap<(u32, u32), u32>,
    /// One node for all the accesses that read, or that write, the same several slots.
    hubs: FxHashMap<(u32, Slots, bool), u32>,
    /// The slots of each class.
    contents: Vec<Vec<u32>>,
    lasting_nodes: usize,
    changed: bool,
}

impl<'ir> Round<'_, 'ir> {
    fn class(&mut self, mut object: u32) -> u32 {
        let objects = &mut self.memory.objects;
        while objects[object as usize].parent != object {
            objects[object as usize].parent = objects[objects[object as usize].parent as usize].parent;
            object = objects[object as usize].parent;
        }
        object
    }

    fn unite(&mut self, a: u32, b: u32) {
        let [a, b] = [a, b].map(|object| self.class(object) as usize);
        let (objects, (kept, merged)) = (&mut self.memory.objects, (a.min(b), a.max(b)));
        if kept != merged {
            objects[merged].parent = kept as u32;
            objects[kept].size = objects[kept].size.max(objects[merged].size);
            objects[kept].scope = objects[kept].scope.max(objects[merged].scope);
            objects[kept].escape = objects[kept].escape.or(objects[merged].escape);
            self.changed = true;
        }
    }

    fn join(&mut self, target: u32, source: &Fact<'ir>) -> bool {
        let node = &mut self.memory.nodes[target as usize];
        let (old, mut new) = (node.fact, node.fact);
        if !node.has_own_space {
            new.pointer = old.pointer.or(source.pointer);
            new.origins = match (old.pointer.space, source.pointer.space) {
                (Space::One(a), Space::One(b)) if a != b => [old.origins[0], source.origins[0]],
                (Space::Nowhere, _) | (Space::One(_), Space::Any) => source.origins,
                _ => old.origins,
            };
        }
        new.is_elsewhere |= source.is_elsewhere;
        let arriving = source
            .place
            .map(|(object, offsets)| (object, node.shift.map_or(offsets, |(by, may_wrap)| offsets.plus(by, may_wrap))));
        new.place = match (old.place, arriving) {
            (Some((object, before)), Some((_, offsets))) if before.join(offsets) != before => {
                node.offset_changes = node.offset_changes.saturating_add(1);
                let joined = before.join(offsets);
                Some((
                    object,
                    if node.offset_changes > CHANGES_BEFORE_WIDENING { joined.widened(before) } else { joined },
                ))
            }
            (kept, arriving) => kept.or(arriving),
        };
        node.fact = new;
        old.place.zip(arriving).into_iter().for_each(|((a, _), (b, _))| self.unite(a, b));
        self.changed |= new != old && (target as usize) < self.lasting_nodes;
        new != old
    }

    /// The node through which the slots that an access may touch are read, or written.
    fn port(&mut self, class: u32, offsets: Offsets, length: Option<u64>, writes: bool) -> u32 {
        let touched =
            offsets.slots(length.unwrap_or(u64::MAX), self.memory.objects[class as usize].size, self.memory.width);
        if let Some(&hub) = self.hubs.get(&(class, touched, writes)) {
            return hub;
        }
        let hub = self.memory.add_node(Fact::NOTHING);
        for position in set_bits(touched) {
            let slot = *self.slots.entry((class, position)).or_insert_with(|| {
                self.contents[class as usize].push(self.memory.nodes.len() as u32);
                self.memory.add_node(Fact::NOTHING)
            });
            self.edges.push(if writes { (hub, slot) } else { (slot, hub) });
        }
        self.hubs.insert((class, touched, writes), hub);
        hub
    }

    fn place(&mut self, address: u32) -> Option<(u32, Offsets)> {
        self.memory.nodes[address as usize].fact.place.map(|(object, offsets)| (self.class(object), offsets))
    }

    /// Whether storing the pointer in the class gives it to threads for which its narrow form names other bytes.
    fn reaches_strangers(&self, pointer: u32, class: u32) -> bool {
        let space = self.memory.nodes[pointer as usize].fact.pointer.space;
        self.memory.objects[class as usize].scope > self.memory.rules.scope_of_narrow_form(space)
    }

    fn connect(&mut self, Access { at, address, length, action }: Access<'ir>) {
        let (place, is_elsewhere) = (self.place(address), self.memory.nodes[address as usize].fact.is_elsewhere);
        let width = self.memory.width;
        let is_whole = |place: Option<(u32, Offsets)>| {
            place.is_none_or(|(_, offsets)| offsets.is_aligned(width))
                && length.is_some_and(|length| length.is_multiple_of(width))
        };
        if matches!(action, Action::Store(_) | Action::Zero | Action::Write) && !is_whole(place) {
            // Changing part of a pointer may move it anywhere in its object.
            let changed = place.map(|(class, offsets)| self.port(class, offsets, length, false));
            self.leaks.extend(changed.map(|changed| (changed, at)));
        }
        let mut port = |writes| place.map(|(class, offsets)| self.port(class, offsets, length, writes));
        let (foreign, overwritten) =
            (at.as_inst().map_or(Origin::Escape(at), Origin::ForeignMemory), Fact::unknown(Origin::Overwritten(at)));
        match action {
            Action::Load(result) => {
                let from = port(false);
                self.edges.extend(from.map(|from| (from, result)));
                if is_elsewhere || !is_whole(place) {
                    self.join(result, &Fact::unknown(foreign));
                }
                self.leaks.extend(from.filter(|_| !is_whole(place)).map(|from| (from, at)));
            }
            Action::Store(value) => {
                let to = port(true);
                self.edges.extend(to.map(|to| (value, to)));
                let is_lost = !is_whole(place) || place.is_some_and(|(class, _)| self.reaches_strangers(value, class));
                if let Some(slots) = to
                    && is_lost
                {
                    self.join(slots, &overwritten);
                }
                if is_elsewhere || is_lost {
                    self.leaks.push((value, at));
                }
            }
            Action::Zero | Action::Write => {
                let is_null = matches!(action, Action::Zero) && is_whole(place);
                let fact = if is_null { Fact { pointer: Pointer::NULL, ..Fact::NOTHING } } else { overwritten };
                port(true).into_iter().for_each(|to| _ = self.join(to, &fact));
            }
            Action::Read => {
                let from = port(false);
                self.leaks.extend(from.map(|from| (from, at)));
            }
            Action::CopyFrom(source) => self.connect_copy(at, address, source, length),
        }
    }

    /// A copy is a load and a store for each slot, and of other data for what is left over.
    fn connect_copy(&mut self, at: Value<'ir>, address: u32, source: u32, length: Option<u64>) {
        let width = self.memory.width;
        let whole = length.map(|length| length / width).filter(|&slots| slots <= MOST_COPIED_SLOTS).unwrap_or(0);
        let has_place = [address, source].iter().any(|&node| self.memory.nodes[node as usize].fact.place.is_some());
        for slot in (0..=whole).filter(|_| has_place) {
            let [from, to] = [source, address].map(|node| {
                let (fact, by) = (self.memory.nodes[node as usize].fact, i128::from(slot * width));
                let place = fact
                    .place
                    .map(|(object, offsets)| (object, offsets.plus(Offsets::multiples(1, by, by, false), false)));
                self.memory.add_node(Fact { place, ..fact })
            });
            let carried = self.memory.add_node(Fact::NOTHING);
            let (length, actions) = match slot < whole {
                true => (Some(width), [Action::Load(carried), Action::Store(carried)]),
                false => (length.map(|length| length - whole * width), [Action::Read, Action::Write]),
            };
            [from, to]
                .into_iter()
                .zip(actions)
                .for_each(|(address, action)| self.connect(Access { at, address, length, action }));
        }
    }

    fn propagate(&mut self) {
        let graph = Graph::new(self.memory.nodes.len(), &self.edges);
        let mut pending = Worklist::with_all(graph.node_count());
        while let Some(node) = pending.pop() {
            let fact = self.memory.nodes[node].fact;
            for &successor in graph.successors(node) {
                if self.join(successor, &fact) {
                    pending.push(successor as usize);
                }
            }
        }
    }

    fn spoil_escaped(&mut self) {
        for class in 0..self.contents.len() {
            let Some(escape) = self.memory.objects[class].escape else { continue };
            for slot in self.contents[class].clone() {
                self.join(slot, &Fact::unknown(Origin::Escape(escape)));
                self.leaks.push((slot, escape));
            }
        }
    }

    fn follow_leaks(&mut self) {
        // The first leak in the program is the one to tell of.
        self.leaks.reverse();
        while let Some((node, at)) = self.leaks.pop() {
            let Some((class, _)) = self.place(node) else { continue };
            if self.memory.objects[class as usize].escape.is_none() {
                self.memory.objects[class as usize].escape = Some(at);
                self.leaks.extend(self.contents[class as usize].iter().map(|&slot| (slot, at)));
                self.changed = true;
            }
        }
    }
}

/// Says whether the facts have settled.
pub fn solve(memory: &mut Memory<'_>) -> bool {
    let lasting_nodes = memory.nodes.len();
    (0..MOST_ROUNDS).any(|_| {
        memory.nodes.truncate(lasting_nodes);
        let (edges, leaks, contents) =
            (memory.edges.clone(), memory.leaks.clone(), vec![Vec::new(); memory.objects.len()]);
        let (slots, hubs) = Default::default();
        let mut round = Round { memory, edges, leaks, slots, hubs, contents, lasting_nodes, changed: false };
        for index in 0..round.memory.accesses.len() {
            round.connect(round.memory.accesses[index]);
        }
        round.spoil_escaped();
        round.propagate();
        round.follow_leaks();
        !round.changed
    })
}
