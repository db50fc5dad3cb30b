//! Runs and streams, and the grid of windows that lies over them.

use std::ops::Range;

use super::access::VectorAccess;
use super::machine::Hvx;
use crate::domain::span::Grid;

/// Dense accesses of one key that leave no gap between them. So the source accesses every one of `bytes`.
pub struct Run<'a, 'ir> {
    /// In program order, and never empty. They may overlap.
    pub members: Vec<&'a VectorAccess<'ir>>,
    pub bytes: Range<i64>,
}

/// A run that each iteration of a loop moves on by `stride` bytes, leaving no gap. So the source accesses every byte
/// from the first iteration's first to the last iteration's last.
pub struct Stream<'a, 'ir> {
    pub run: Run<'a, 'ir>,
    /// For stores, the run's length; for loads, at most that. In a stream that is rewritten, a multiple of the width,
    /// so that one shift serves all iterations.
    pub stride: i64,
    /// Whether it moves towards lower addresses. Its length is then whole windows.
    pub is_falling: bool,
    /// For stores, by how many members each is put off, so that later loads can start before it.
    pub delay: usize,
}

impl<'a, 'ir> Run<'a, 'ir> {
    /// Sorts dense accesses of one key, which are in program order, into runs, which are in the order of their bytes.
    pub fn split_at_gaps(accesses: Vec<&'a VectorAccess<'ir>>) -> Vec<Self> {
        debug_assert!(accesses.iter().all(|access| access.is_dense && access.key() == accesses[0].key()));
        let mut ranges: Vec<_> = accesses.iter().map(|access| access.bytes.clone()).collect();
        ranges.sort_by_key(|range| range.start);
        let mut runs: Vec<Self> = Vec::new();
        for bytes in ranges {
            match runs.last_mut() {
                Some(run) if bytes.start <= run.bytes.end => run.bytes.end = run.bytes.end.max(bytes.end),
                _ => runs.push(Self { members: Vec::new(), bytes }),
            }
        }
        for access in accesses {
            let holder = runs.partition_point(|run| run.bytes.end <= access.bytes.start);
            runs[holder].members.push(access);
        }
        runs
    }

    /// The member that runs first.
    pub fn first(&self) -> &'a VectorAccess<'ir> {
        self.members[0]
    }

    /// The member at the greatest offset.
    pub fn highest(&self) -> &'a VectorAccess<'ir> {
        self.members.iter().max_by_key(|member| member.offset()).expect("a run is never empty")
    }

    pub fn is_store(&self) -> bool {
        self.first().is_store()
    }

    pub fn length(&self) -> i64 {
        self.bytes.end - self.bytes.start
    }

    pub fn remainder(&self) -> Option<i64> {
        self.first().remainder
    }

    pub fn has_partial_member(&self) -> bool {
        self.members.iter().any(|member| member.is_partial)
    }

    /// Where the remainder is known, the windows are the blocks themselves.
    pub fn grid(&self, hvx: Hvx<'_>) -> Grid {
        match self.remainder() {
            Some(remainder) => Grid::covering(&self.bytes, hvx.width, -remainder),
            None => self.shifted_grid(hvx),
        }
    }

    /// The grid for any remainder. Loads end with a whole window, so that each window's last byte is in the run.
    /// Stores begin with one, so that each window's first byte is. Those are the bytes by which blocks are named.
    pub fn shifted_grid(&self, hvx: Hvx<'_>) -> Grid {
        let edge = if self.is_store() { self.bytes.start } else { self.bytes.end };
        Grid::covering(&self.bytes, hvx.width, edge)
    }
}
