//! Finds the runs of one basic block.
//!
//! A run's loads may read their bytes as early as its first member, and its stores may write theirs as late as its
//! last. So one pass over the events keeps an open *group* for each key: accesses that may be moved so, as far as the
//! current event. Whatever would make that wrong closes the group, and each group is then split into runs at its gaps.
//!
//! ```text
//! load  p[0..4]     opens a group of loads
//! store p[8..12]    opens a group of stores; the group of loads notes these bytes
//! load  p[4..8]     joins the first load
//! load  p[8..12]    needs the stored bytes, so it closes both groups, and opens another
//! ```
//!
//! Within a family, offsets say exactly what overlaps. For everything else, alias analysis is asked.

use std::ops::Range;

use super::access::{Key, VectorAccess};
use super::runs::Run;
use super::survey::{Event, Survey};
use crate::domain::span::{hull, overlap};
use crate::ir::{Direction, Editor, Inst};

/// Each event is checked against every open group, so few may be open.
const MOST_OPEN: usize = 16;

struct Group<'a, 'ir> {
    key: Key,
    members: Vec<&'a VectorAccess<'ir>>,
    /// For loads, covers the family's bytes that are written after the first member. For stores, the members' own.
    written: Range<i64>,
}

impl<'ir> Group<'_, 'ir> {
    fn first(&self) -> &VectorAccess<'ir> {
        self.members[0]
    }

    /// `joining` is the event's key, if it is about to join a group.
    fn is_closed_by(&self, event: &Event<'ir>, joining: Option<Key>, editor: &Editor<'ir>) -> bool {
        let Some(access) = event.as_access_in(self.first().family()) else {
            return may_conflict(event.inst(), self.first(), editor);
        };
        let joins = joining == Some(self.key);
        let meets_written_bytes = overlap(&self.written, &access.bytes);
        match self.first().direction {
            // As a member, it could read before the write.
            Direction::Load => joins && meets_written_bytes,
            // A member's write could be put off until after it. Among members, the rewrite lets the later one win.
            Direction::Store => !joins && meets_written_bytes,
        }
    }
}

/// Whether an instruction of another family, or none, keeps the accesses of a key from moving across it.
pub fn may_conflict<'ir>(inst: Inst<'ir>, access: &VectorAccess<'ir>, editor: &Editor<'ir>) -> bool {
    if !inst.always_continues() {
        return true;
    }
    if !access.is_store() && !inst.may_write() {
        return false;
    }
    let effect = editor.effect_on(inst, access.address.base, *access.inst);
    effect.writes || (effect.reads && access.is_store())
}

/// The runs of those dense accesses that `is_free` accepts.
pub fn find_runs<'a, 'ir>(
    survey: &'a Survey<'ir>,
    is_free: impl Fn(&VectorAccess<'ir>) -> bool,
    editor: &Editor<'ir>,
) -> Vec<Run<'a, 'ir>> {
    let mut open: Vec<Group<'a, 'ir>> = Vec::new();
    let mut closed = Vec::new();
    for event in &survey.events {
        let joining = event.as_access().filter(|access| access.is_dense && is_free(access)).map(VectorAccess::key);
        closed.extend(open.extract_if(.., |group| group.is_closed_by(event, joining, editor)));

        let Some(access) = event.as_access() else { continue };
        let mut written_here = &access.bytes;
        if let Some(key) = joining {
            // The group's earlier stores may be put off until here.
            written_here = &join(&mut open, key, access).written;
        }
        if access.is_store() {
            let written_here = written_here.clone();
            for group in &mut open {
                if !group.first().is_store() && group.first().family() == access.family() {
                    group.written = hull(&group.written, &written_here);
                }
            }
        }
        if open.len() > MOST_OPEN {
            closed.push(open.remove(0));
        }
    }
    closed.into_iter().chain(open).flat_map(|group| Run::split_at_gaps(group.members)).collect()
}

/// Adds the access to the open group of its key, which is made if need be.
fn join<'g, 'a, 'ir>(open: &'g mut Vec<Group<'a, 'ir>>, key: Key, access: &'a VectorAccess<'ir>) -> &'g Group<'a, 'ir> {
    let position = open.iter().position(|group| group.key == key).unwrap_or(open.len());
    if position == open.len() {
        open.push(Group { key, members: Vec::new(), written: 0..0 });
    }
    let group = &mut open[position];
    group.members.push(access);
    if access.is_store() {
        group.written = hull(&group.written, &access.bytes);
    }
    group
}
