//! Phis that move by a constant on each trip round their loop.

use super::atoms::{Atom, AtomId, Atoms, Sum};
use crate::analysis::values::operations::binary_of;
use crate::domain::int::Binary;

struct Counter {
    /// The counter less its start, which is not poison unless the counter is.
    distance: Sum,
    step: i128,
}

fn as_counter(id: AtomId, atoms: &mut Atoms<'_, '_>) -> Option<Counter> {
    let Atom { value, sign, rank, .. } = atoms[id];
    let header = rank.block?;
    let &[entry, latch] = atoms.cfg.predecessors(header) else { return None };
    let next = value.as_phi()?.value_from(atoms.cfg.blocks()[latch]).filter(|_| atoms.cfg.dominates(header, latch))?;
    let moved = match binary_of(next.as_inst()?) {
        Some((operation @ (Binary::Add | Binary::Sub), binary)) => atoms.wrapping_sum(operation, binary, sign)?,
        _ => atoms.sum(next, sign)?,
    };
    Some(Counter {
        distance: Sum::unknown(id).minus(&atoms.incoming(id, entry)?)?,
        step: moved.minus(&Sum::unknown(id))?.as_number().filter(|&step| step != 0)?,
    })
}

/// For two phis of one block: a sum of both that is zero for as long as neither wraps.
pub fn in_step(first: AtomId, second: AtomId, atoms: &mut Atoms<'_, '_>) -> Option<Sum> {
    let (first, second) = (as_counter(first, atoms)?, as_counter(second, atoms)?);
    first.distance.combined(second.step, &second.distance, -first.step)
}
