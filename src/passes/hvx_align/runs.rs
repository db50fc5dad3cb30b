//! Groups the accesses of one block into runs.
//!
//! A run's loads read their bytes as early as its first member, and its stores write theirs as late as its last. A
//! group is closed by whatever that might be moved across wrongly.

use std::ops::Range;

use super::access::{Access, Event, Key, Survey};
use super::machine::Hvx;
use crate::domain::span::{Grid, hull, overlap};
use crate::ir::{Editor, Inst};

/// Each instruction is checked against every open group, so few may be open.
const MOST_OPEN: usize = 16;

/// Dense accesses of one key that leave no gap between them, in program order.
#[derive(Clone)]
pub struct Run<'a, 'ir> {
    pub members: Vec<&'a Access<'ir>>,
    pub bytes: Range<i64>,
}

impl<'a, 'ir> Run<'a, 'ir> {
    pub fn first(&self) -> &'a Access<'ir> {
        self.members[0]
    }

    pub fn is_store(&self) -> bool {
        self.first().is_store
    }

    /// The windows are aligned blocks where the alignment is known. Otherwise loads end with a whole window, and
    /// stores begin with one.
    pub fn grid(&self, hvx: Hvx<'_>, remainder: Option<i64>) -> Grid {
        let edge = if self.is_store() { self.bytes.start } else { self.bytes.end };
        Grid::covering(&self.bytes, hvx.width, remainder.map_or(edge, |remainder| -remainder))
    }

    pub fn split_at_gaps(members: Vec<&'a Access<'ir>>) -> Vec<Self> {
        let mut ranges: Vec<_> = members.iter().map(|member| member.bytes.clone()).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, merged| {
            let touches = next.start <= merged.end;
            if touches {
                *merged = hull(merged, next);
            }
            touches
        });
        let mut runs: Vec<_> = ranges.into_iter().map(|bytes| Self { members: Vec::new(), bytes }).collect();
        for member in members {
            let at = runs.partition_point(|run| run.bytes.end <= member.bytes.start);
            runs[at].members.push(member);
        }
        runs
    }
}

struct Group<'a, 'ir> {
    key: Key,
    members: Vec<&'a Access<'ir>>,
    /// For loads, the bytes written since the first; for stores, the members' own.
    written: Range<i64>,
}

/// Whether an instruction of another family, or none, keeps an access from moving across it.
pub fn may_conflict<'ir>(inst: Inst<'ir>, access: &Access<'ir>, editor: &Editor<'ir>) -> bool {
    if !inst.always_continues() {
        return true;
    }
    if !access.is_store && !inst.may_write() {
        return false;
    }
    let effect = editor.effect_on(inst, access.address.base, access.inst);
    effect.writes || (effect.reads && access.is_store)
}

/// The runs of those dense accesses that `is_free` accepts.
pub fn in_block<'a, 'ir>(
    survey: &'a Survey<'ir>,
    is_free: impl Fn(&Access<'ir>) -> bool,
    editor: &Editor<'ir>,
) -> Vec<Run<'a, 'ir>> {
    let (mut open, mut closed) = (Vec::<Group<'a, 'ir>>::new(), Vec::new());
    for event in &survey.events {
        let access = if let Event::Access(access) = event { Some(access) } else { None };
        let joining = access.filter(|access| access.is_dense && is_free(access));
        let key = joining.map(Access::key);
        closed.extend(open.extract_if(.., |group| {
            let first = group.members[0];
            match access.filter(|access| access.address.family == first.address.family) {
                Some(access) if key == Some(group.key) => !access.is_store && overlap(&group.written, &access.bytes),
                Some(access) => first.is_store && overlap(&group.written, &access.bytes),
                None => may_conflict(event.inst(), first, editor),
            }
        }));

        let Some(access) = access else { continue };
        let mut written = if access.is_store { access.bytes.clone() } else { 0..0 };
        if let Some(key) = key {
            match open.iter_mut().find(|group| group.key == key) {
                Some(group) => {
                    group.members.push(access);
                    if access.is_store {
                        // The group's earlier stores may be put off until here.
                        group.written = hull(&group.written, &written);
                        written = group.written.clone();
                    }
                }
                None => open.push(Group { key, members: vec![access], written: written.clone() }),
            }
        }
        for loads in open.iter_mut().filter(|group| !group.members[0].is_store) {
            if loads.members[0].address.family == access.address.family {
                loads.written = hull(&loads.written, &written);
            }
        }
        if open.len() > MOST_OPEN {
            closed.push(open.remove(0));
        }
    }
    closed.into_iter().chain(open).flat_map(|group| Run::split_at_gaps(group.members)).collect()
}
