//! Finds the HVX loads and stores of a function, and what can be proved of their addresses.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::machine::{Hvx, NEVER_EMPTY};
use crate::analysis::address::{Address, Addresses};
use crate::ir::{AliasTags, Block, Editor, Function, Inst, Opcode, Value};

/// Longer vectors are left as they are.
const MOST_REGISTERS: i64 = 64;

#[derive(Clone)]
pub struct Access<'ir> {
    pub inst: Inst<'ir>,
    pub is_store: bool,
    pub address: Address<'ir>,
    pub size: i64,
    /// The offsets in its family that it may touch.
    pub bytes: Range<i64>,
    /// Whether it touches all of `bytes`. If not, it is on its own.
    pub is_dense: bool,
    /// Whether the code generator would widen it, and so touch more than it does.
    pub is_partial: bool,
    /// The remainder of its family's offset zero by the register's width.
    pub remainder: Option<i64>,
}

/// Accesses with the same key may be served by the same blocks.
pub type Key = (usize, AliasTags, bool);

impl<'ir> Access<'ir> {
    pub fn key(&self) -> Key {
        (self.address.family, self.inst.alias_tags(), self.is_store)
    }

    pub fn pointer(&self) -> Value<'ir> {
        self.inst.operand(self.is_store.into())
    }

    pub fn vector(&self) -> Value<'ir> {
        if self.is_store { self.inst.operand(0) } else { *self.inst }
    }

    pub fn mask(&self) -> Option<Value<'ir>> {
        (self.inst.opcode() == Opcode::Call).then(|| self.inst.operand(1 + usize::from(self.is_store)))
    }

    pub fn is_aligned(&self, hvx: Hvx<'_>) -> bool {
        self.remainder.is_some_and(|remainder| (remainder + self.address.offset) % hvx.width == 0)
    }

    /// For each byte, whether it is accessed, if that is known.
    pub fn enabled_bytes(&self) -> Option<Vec<bool>> {
        let Some(mask) = self.mask() else { return Some(vec![true; self.size as usize]) };
        let lanes = mask.ty().lanes().filter(|_| mask.is_constant())?;
        let flags: Option<Vec<_>> =
            (0..lanes).map(|lane| Some(mask.constant_element(lane)?.as_unsigned()? == 1)).collect();
        Some(
            flags?
                .into_iter()
                .flat_map(|flag| std::iter::repeat_n(flag, self.size as usize / lanes as usize))
                .collect(),
        )
    }
}

/// From the first set flag to just past the last.
pub fn extent(flags: &[bool]) -> Option<Range<i64>> {
    Some(flags.iter().position(|&flag| flag)? as i64..flags.iter().rposition(|&flag| flag)? as i64 + 1)
}

pub enum Event<'ir> {
    Access(Access<'ir>),
    /// Any other instruction that touches memory, or may not be followed by the next.
    Other(Inst<'ir>),
}

impl<'ir> Event<'ir> {
    pub fn inst(&self) -> Inst<'ir> {
        match self {
            Self::Access(access) => access.inst,
            Self::Other(inst) => *inst,
        }
    }
}

/// A reachable block that has HVX accesses that need looking at.
pub struct Survey<'ir> {
    pub block: Block<'ir>,
    pub events: Vec<Event<'ir>>,
}

impl<'ir> Survey<'ir> {
    pub fn accesses(&self) -> impl Iterator<Item = &Access<'ir>> {
        self.events.iter().filter_map(|event| if let Event::Access(access) = event { Some(access) } else { None })
    }
}

/// The size of an HVX load or store that is neither volatile nor atomic.
pub fn plain_size<'ir>(inst: Inst<'ir>, hvx: Hvx<'ir>) -> Option<i64> {
    let vector = if inst.address_index()? == 1 { inst.operand(0) } else { *inst };
    hvx.size_of(vector.ty()).filter(|_| !inst.is_volatile() && !inst.is_atomic())
}

fn is_whole(inst: Inst<'_>, size: i64, hvx: Hvx<'_>) -> bool {
    inst.opcode() != Opcode::Call && size % hvx.width == 0 && (size as u64).is_power_of_two()
}

fn describe<'ir>(inst: Inst<'ir>, size: i64, addresses: &mut Addresses<'_, 'ir>, hvx: Hvx<'ir>) -> Access<'ir> {
    let is_store = inst.address_index() == Some(1);
    let address = addresses.of(inst.operand(is_store.into()));
    let bytes = address.offset..address.offset + size;
    let mut access =
        Access { inst, is_store, address, size, bytes, is_dense: false, is_partial: true, remainder: None };
    if let Some(flags) = access.enabled_bytes()
        && let Some(enabled) = extent(&flags)
    {
        access.is_dense = flags[enabled.start as usize..enabled.end as usize].iter().all(|&flag| flag);
        access.is_partial = !is_whole(inst, size, hvx);
        access.bytes = address.offset + enabled.start..address.offset + enabled.end;
    }
    access
}

pub fn survey<'ir>(function: Function<'ir>, hvx: Hvx<'ir>, editor: &Editor<'ir>) -> Vec<Survey<'ir>> {
    let candidate = |inst: Inst<'ir>| {
        let size = plain_size(inst, hvx).filter(|&size| size <= MOST_REGISTERS * hvx.width)?;
        (inst.operand(inst.address_index()?).ty().address_space() == Some(0) && !inst.has_mark(NEVER_EMPTY))
            .then_some(size)
    };
    let needs_work = |inst: Inst<'ir>| {
        candidate(inst).is_some_and(|size| inst.alignment() < hvx.width as u64 || !is_whole(inst, size, hvx))
    };
    // Even an aligned loop may have to be kept from the pipeliner.
    let reads_and_writes = |block: Block<'ir>| {
        let has =
            |index| block.instructions().any(|inst| inst.address_index() == Some(index) && candidate(inst).is_some());
        block.is_loop() && has(0) && has(1)
    };
    let mut analyses = None;
    let mut surveys = Vec::new();
    for block in function.blocks().filter(|&block| block.instructions().any(needs_work) || reads_and_writes(block)) {
        let (addresses, dominators) =
            analyses.get_or_insert_with(|| (Addresses::new(function, editor), editor.dominators(function)));
        if dominators.span(block).is_none() {
            continue;
        }
        // What has been proved of each family by this point in the block.
        let mut remainders = FxHashMap::default();
        let mut events = Vec::new();
        for inst in block.instructions().filter(|inst| !inst.is_terminator()) {
            let Some(size) = candidate(inst) else {
                events.extend((inst.touches_memory() || !inst.always_continues()).then_some(Event::Other(inst)));
                continue;
            };
            let mut access = describe(inst, size, addresses, hvx);
            let known = remainders.entry(access.address.family).or_insert_with(|| {
                access.address.family_remainder(hvx.width as u64, inst, editor).map(|remainder| remainder as i64)
            });
            let stated = (inst.alignment() >= hvx.width as u64).then(|| (-access.address.offset).rem_euclid(hvx.width));
            // A mask may be empty, and then its access proves nothing of the others.
            *known = known.or(stated.filter(|_| access.is_dense));
            access.remainder = known.or(stated);
            events.push(Event::Access(access));
        }
        share_remainders_backwards(&mut events);
        surveys.push(Survey { block, events });
    }
    surveys
}

/// An access that is certain to follow proves as much as one that came before.
fn share_remainders_backwards(events: &mut [Event<'_>]) {
    let mut later = FxHashMap::default();
    for event in events.iter_mut().rev() {
        match event {
            Event::Other(inst) if !inst.always_continues() => later = FxHashMap::default(),
            Event::Access(access) => match access.remainder {
                Some(remainder) if access.is_dense => _ = later.insert(access.address.family, remainder),
                known => access.remainder = known.or(later.get(&access.address.family).copied()),
            },
            Event::Other(_) => {}
        }
    }
}
