//! Whether an alloca is alive at the calls that it is passed to.
//!
//! A callee may be given a dead object that it then leaves alone. Storing its values back would overwrite whichever
//! object has its place on the stack by then.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use super::pointers::ObjectId;
use super::roles::Role;
use super::survey::Survey;
use crate::ir::{Block, Function, Inst, Intrinsic};

/// The walks of one function may cross this many edges for each of its blocks. Later objects are taken to be dead.
const STEPS_PER_BLOCK: usize = 128;

#[derive(Clone, Default)]
struct Life<'ir> {
    /// For each block with a marker, whether its last one starts the object.
    is_alive_after: FxHashMap<Block<'ir>, bool>,
    /// The blocks at whose top it must be alive.
    needed_in: Vec<Block<'ir>>,
}

pub fn possibly_dead<'ir>(function: Function<'ir>, survey: &Survey<'ir>) -> EntitySet<ObjectId> {
    let mut lives: SecondaryMap<ObjectId, Life<'ir>> = SecondaryMap::new();
    let mut dead = EntitySet::new();
    for touch in &survey.touches {
        let (inst, object): (Inst<'ir>, _) = (touch.operand.inst(), touch.place.object);
        let life = &mut lives[object];
        match touch.role {
            Role::Marks => {
                let starts = inst.intrinsic() == Intrinsic::LifetimeStart && touch.place.exact_offset() == Some(0);
                life.is_alive_after.insert(inst.block(), starts);
            }
            Role::Passes(..) => match life.is_alive_after.get(&inst.block()) {
                Some(true) => {}
                Some(false) => _ = dead.insert(object),
                None => life.needed_in.push(inst.block()),
            },
            _ => {}
        }
    }

    let mut steps_left = STEPS_PER_BLOCK * function.blocks().count();
    for (object, life) in lives.iter_mut() {
        // With no markers it lives as long as its function runs.
        if !life.is_alive_after.is_empty() && !is_started_on_every_path(life, function.entry(), &mut steps_left) {
            dead.insert(object);
        }
    }
    dead
}

fn is_started_on_every_path<'ir>(life: &mut Life<'ir>, entry: Block<'ir>, steps_left: &mut usize) -> bool {
    let mut seen = FxHashSet::default();
    while let Some(block) = life.needed_in.pop() {
        if block == entry {
            return false;
        }
        if !seen.insert(block) {
            continue;
        }
        for before in block.predecessors() {
            match (steps_left.checked_sub(1), life.is_alive_after.get(&before)) {
                (None, _) | (_, Some(false)) => return false,
                (Some(left), marked) => {
                    *steps_left = left;
                    life.needed_in.extend(marked.is_none().then_some(before));
                }
            }
        }
    }
    true
}
