//! Turns an access into edges and leaks, by what is known of its address so far.
//!
//! A pointer is followed through memory only as a whole slot. One that is read in any other way leaks, since its bits
//! may be made into a pointer again, and a slot that is written in any other way may hold anything.

use cranelift_entity::EntitySet;

use super::round::Round;
use crate::analysis::graph::Graph;
use crate::domain::offsets::{Extent, Offsets, Overflow, Shift};
use crate::ir::{Direction, Value};
use crate::passes::infer_as::memory::fact::{Fact, Origin, Place};
use crate::passes::infer_as::memory::model::{Access, Action, CopiedSlot, NodeId};
use crate::passes::infer_as::memory::objects::ObjectId;

/// A longer copy is not followed field by field.
pub const MOST_COPIED_SLOTS: u64 = 64;

/// The bytes that an access may touch.
#[derive(Clone, Copy)]
struct Bytes<'ir> {
    at: Value<'ir>,
    /// Where they start, if that may be in a followed object.
    place: Option<Place>,
    length: Extent,
    /// Whether they may also lie in memory that is not followed.
    are_elsewhere: bool,
    are_whole_slots: bool,
}

impl<'ir> Bytes<'ir> {
    fn new(round: &mut Round<'_, 'ir>, at: Value<'ir>, address: NodeId, length: Extent) -> Self {
        let place = round.place(address);
        let slot_size = round.model.slot_size;
        let is_aligned = place.is_none_or(|place| place.offsets.is_aligned(slot_size));
        let are_whole_slots = is_aligned && length.is_multiple_of(slot_size);
        Self { at, place, length, are_elsewhere: round.fact(address).is_elsewhere, are_whole_slots }
    }
}

/// Slots cost nodes, so they are made only in the classes where a pointer can be.
pub fn connect_all<'ir>(round: &mut Round<'_, 'ir>, accesses: &[Access<'ir>]) {
    let with_pointers = classes_with_pointers(round, accesses);
    for &access in accesses {
        let mut has_pointers = |address| round.place(address).is_some_and(|place| with_pointers.contains(place.object));
        let matters = match access.action {
            Action::LoadPointer(_) | Action::StorePointer(_) => true,
            Action::CopyFrom(source) => has_pointers(access.address) || has_pointers(source),
            Action::Zero | Action::ReadData | Action::WriteData => has_pointers(access.address),
        };
        if matters {
            connect(round, access);
        }
    }
}

/// The classes that a pointer is loaded from or stored to, and those that copies tie to one of them.
fn classes_with_pointers<'ir>(round: &mut Round<'_, 'ir>, accesses: &[Access<'ir>]) -> EntitySet<ObjectId> {
    let mut accessed = Vec::new();
    let mut ties = Vec::new();
    for access in accesses {
        let mut class_of = |address| round.place(address).map(|place| place.object);
        match access.action {
            Action::LoadPointer(_) | Action::StorePointer(_) => accessed.extend(class_of(access.address)),
            Action::CopyFrom(source) => {
                if let (Some(to), Some(from)) = (class_of(access.address), class_of(source)) {
                    ties.extend([(to, from), (from, to)]);
                }
            }
            Action::Zero | Action::ReadData | Action::WriteData => {}
        }
    }
    let ties = Graph::new(round.model.objects.ids().count(), &ties);
    let mut found = EntitySet::new();
    for class in accessed {
        ties.post_order_from(class, &mut found, &mut Vec::new());
    }
    found
}

fn connect<'ir>(round: &mut Round<'_, 'ir>, access: Access<'ir>) {
    let Access { at, address, length, action } = access;
    let bytes = Bytes::new(round, at, address, length);
    match action {
        Action::LoadPointer(result) => load_pointer(round, bytes, result),
        Action::StorePointer(pointer) => {
            let is_given_away = bytes.place.is_some_and(|place| round.reaches_strangers(pointer, place));
            if is_given_away { give_away(round, bytes, pointer) } else { store_pointer(round, bytes, pointer) }
        }
        Action::Zero if bytes.are_whole_slots => write(round, bytes, &Fact::NULL),
        Action::Zero | Action::WriteData => write(round, bytes, &overwritten(at)),
        Action::ReadData => leak_contents(round, bytes),
        Action::CopyFrom(source) => copy(round, access, source),
    }
}

fn overwritten(at: Value<'_>) -> Fact<'_> {
    Fact::unknown(Origin::Overwritten(at))
}

fn load_pointer<'ir>(round: &mut Round<'_, 'ir>, bytes: Bytes<'ir>, result: NodeId) {
    if let Some(place) = bytes.place {
        let port = round.port(place, bytes.length, Direction::Load);
        round.add_edge(port, result);
    }
    if bytes.are_elsewhere || !bytes.are_whole_slots {
        let origin = bytes.at.as_inst().map_or(Origin::Escape(bytes.at), Origin::ForeignMemory);
        round.join(result, &Fact::unknown(origin));
    }
    if !bytes.are_whole_slots {
        leak_contents(round, bytes);
    }
}

fn store_pointer<'ir>(round: &mut Round<'_, 'ir>, bytes: Bytes<'ir>, pointer: NodeId) {
    // A pointer that lies across two slots is no pointer in either.
    if !bytes.are_whole_slots {
        return give_away(round, bytes, pointer);
    }
    if let Some(port) = port_for_writing(round, bytes) {
        round.add_edge(pointer, port);
    }
    if bytes.are_elsewhere {
        round.leak(pointer, bytes.at);
    }
}

/// Stores a pointer so that a load of it need not give the same narrow pointer back.
fn give_away<'ir>(round: &mut Round<'_, 'ir>, bytes: Bytes<'ir>, pointer: NodeId) {
    if let Some(port) = port_for_writing(round, bytes) {
        round.add_edge(pointer, port);
        round.join(port, &overwritten(bytes.at));
    }
    round.leak(pointer, bytes.at);
}

/// Each slot there may hold `fact` afterwards.
fn write<'ir>(round: &mut Round<'_, 'ir>, bytes: Bytes<'ir>, fact: &Fact<'ir>) {
    if let Some(port) = port_for_writing(round, bytes) {
        round.join(port, fact);
    }
}

fn port_for_writing<'ir>(round: &mut Round<'_, 'ir>, bytes: Bytes<'ir>) -> Option<NodeId> {
    if !bytes.are_whole_slots {
        // Changing part of a pointer may move it anywhere in its object.
        leak_contents(round, bytes);
    }
    Some(round.port(bytes.place?, bytes.length, Direction::Store))
}

/// Leaks the pointers that the slots there hold.
fn leak_contents<'ir>(round: &mut Round<'_, 'ir>, bytes: Bytes<'ir>) {
    if let Some(place) = bytes.place {
        let port = round.port(place, bytes.length, Direction::Load);
        round.leak(port, bytes.at);
    }
}

/// A copy is a load and a store of a pointer for each slot, and of other data for what is left over.
fn copy<'ir>(round: &mut Round<'_, 'ir>, access: Access<'ir>, source: NodeId) {
    let Access { at, address: destination, length, .. } = access;
    let slot_size = round.model.slot_size;
    let (slot_count, left_over) = match length {
        Extent::Bytes(bytes) if bytes / slot_size <= MOST_COPIED_SLOTS => {
            (bytes / slot_size, Extent::Bytes(bytes % slot_size))
        }
        _ => (0, length),
    };
    for slot in 0..slot_count {
        let from = add_offset(round, source, slot * slot_size);
        let to = add_offset(round, destination, slot * slot_size);
        let carried = round.model.add_node(Fact::NOTHING);
        let [from, to] = [from, to].map(|address| Bytes::new(round, at, address, Extent::Bytes(slot_size)));
        load_pointer(round, from, carried);
        // Unlike a stored pointer's node, this one is new in each round and empty until its end. So only an earlier
        // round can say whether the copy gives it away.
        let copied = CopiedSlot { destination, source, slot };
        if round.model.given_away.contains(&copied) {
            give_away(round, to, carried);
        } else {
            store_pointer(round, to, carried);
            if let Some(place) = to.place {
                round.watch_copy(copied, carried, place);
            }
        }
    }
    let from = add_offset(round, source, slot_count * slot_size);
    let to = add_offset(round, destination, slot_count * slot_size);
    connect(round, Access { at, address: from, length: left_over, action: Action::ReadData });
    connect(round, Access { at, address: to, length: left_over, action: Action::WriteData });
}

/// A new node for an address that lies some bytes further into the same access.
fn add_offset(round: &mut Round<'_, '_>, address: NodeId, offset: u64) -> NodeId {
    let fact = *round.fact(address);
    let shift = Shift { by: Offsets::exactly(offset), overflow: Overflow::IsPoison };
    round.model.add_node(Fact { place: fact.place.map(|place| place.shifted(shift)), ..fact })
}
