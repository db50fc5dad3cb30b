//! Moves bytes of an object to a *home*: a new alloca that LLVM's SROA can put in registers.
//!
//! A byte has the same offset in its home as in its object. Loads and stores go wholly to one or the other, and fills
//! and copies are cut at the borders. The object stays for the rest, and for whatever needs its address.
//!
//! ```text
//! call void @llvm.memset(ptr %object, i8 0, i64 68)   =>   call void @llvm.memset(ptr %object, i8 0, i64 64)
//!                                                          call void @llvm.memset(ptr %home+64, i8 0, i64 4)
//! ```

use std::ops::Range;

use cranelift_entity::SecondaryMap;

use super::pointers::{Object, ObjectId};
use super::privacy::alignment_at;
use super::roles::Role;
use super::survey::{Survey, Touch};
use crate::domain::footprint::WINDOW;
use crate::ir::{Aligned, Builder, Editor, Function, Inst, IntrinsicView, Use, Value};

/// That of the widest vector access of a GPU.
const ALIGNMENT: u64 = 16;

#[derive(Clone)]
pub struct Home<'ir> {
    pub place: Aligned<'ir>,
    has_byte: Vec<bool>,
}

pub type Homes<'ir> = SecondaryMap<ObjectId, Option<Home<'ir>>>;

impl<'ir> Home<'ir> {
    pub fn new(
        function: Function<'ir>,
        object: &Object<'ir>,
        ranges: impl Iterator<Item = Range<usize>>,
        editor: &mut Editor<'ir>,
    ) -> Self {
        let mut has_byte = Vec::new();
        for range in ranges {
            has_byte.resize(range.end.max(has_byte.len()), false);
            has_byte[range].fill(true);
        }
        let pointer = *editor.insert_stack_object(function, has_byte.len() as u64, ALIGNMENT);
        // The debugger must not show the stale bytes of the object.
        let shown = if object.root.ty() == pointer.ty() { pointer } else { object.root.ty().poison() };
        editor.move_variables(object.root, shown);
        for &derived in &object.derived {
            editor.move_variables(*derived, derived.ty().poison());
        }
        Self { place: Aligned { pointer, alignment: ALIGNMENT }, has_byte }
    }

    fn has(&self, offset: usize) -> bool {
        self.has_byte.get(offset) == Some(&true)
    }
}

pub fn offset_from<'ir>(base: Aligned<'ir>, offset: usize, build: &Builder<'_, 'ir>) -> Aligned<'ir> {
    let space = base.pointer.ty().address_space().expect("it is a pointer");
    let index = base.pointer.ty().with_int_width(build.module().index_width(space));
    Aligned {
        pointer: build.add_bytes(base.pointer, index.int(offset as i64)),
        alignment: alignment_at(base.alignment, offset),
    }
}

/// The pointer operand of a fill or a copy.
struct Side<'a, 'ir> {
    old: Aligned<'ir>,
    /// The home of its object, and its offset there.
    moved: Option<(&'a Home<'ir>, usize)>,
}

impl<'ir> Side<'_, 'ir> {
    fn is_moved_at(&self, step: usize) -> bool {
        self.moved.is_some_and(|(home, offset)| home.has(offset + step))
    }

    fn at(&self, step: usize, build: &Builder<'_, 'ir>) -> Aligned<'ir> {
        match self.moved {
            Some((home, offset)) if home.has(offset + step) => offset_from(home.place, offset + step, build),
            _ => offset_from(self.old, step, build),
        }
    }
}

pub fn move_accesses<'ir>(survey: &Survey<'ir>, homes: &Homes<'ir>, editor: &mut Editor<'ir>) {
    let moved = |touch: &Touch<'ir>| Some((homes[touch.place.object].as_ref()?, touch.place.exact_offset()?));
    // A copy may have two touches.
    for touches in survey.touches.chunk_by(|a, b| a.operand.user == b.operand.user) {
        let Role::Accesses(access) = touches[0].role else { continue };
        let (None, Some(length)) = (access.pin, access.length) else { continue };
        let inst = touches[0].operand.inst();
        if let Some(access) = inst.as_access() {
            if let Some((home, offset)) = moved(&touches[0]).filter(|&(home, offset)| home.has(offset)) {
                let address = offset_from(home.place, offset, &editor.build_before(inst));
                editor.set_pointer_operand(access.address_use(), address.pointer);
                editor.set_alignment(access, address.alignment);
            }
        } else {
            let side = |operand: Use<'ir>| Side {
                old: Aligned { pointer: operand.value(), alignment: operand.stated_alignment() },
                moved: touches.iter().find(|touch| touch.operand == operand).and_then(moved),
            };
            cut_at_borders(inst, length as usize, side, editor);
        }
    }
    for (id, object) in &survey.pointers.objects {
        if homes[id].is_some() {
            editor.erase_dead_cycles(&object.derived);
        }
    }
}

enum Source<'a, 'ir> {
    Byte(Value<'ir>),
    Memory(Side<'a, 'ir>),
}

fn cut_at_borders<'a, 'ir: 'a>(
    inst: Inst<'ir>,
    length: usize,
    side: impl Fn(Use<'ir>) -> Side<'a, 'ir>,
    editor: &mut Editor<'ir>,
) {
    let (destination, source) = match inst.as_call().map(|call| call.intrinsic_view()) {
        Some(IntrinsicView::Fill(fill)) => (side(fill.destination_use()), Source::Byte(fill.byte())),
        Some(IntrinsicView::Transfer(copy)) => (side(copy.destination_use()), Source::Memory(side(copy.source_use()))),
        _ => unreachable!("any other access is pinned"),
    };
    let where_is =
        |step| (destination.is_moved_at(step), matches!(&source, Source::Memory(from) if from.is_moved_at(step)));
    // A longer one is pinned whole.
    if length > WINDOW || (0..length).all(|step| where_is(step) == (false, false)) {
        return;
    }
    let build = editor.build_before(inst);
    let mut start = 0;
    while start < length {
        let end = (start..length).find(|&step| where_is(step) != where_is(start)).unwrap_or(length);
        let to = destination.at(start, &build);
        match &source {
            Source::Byte(byte) => build.fill(to, *byte, (end - start) as u64),
            Source::Memory(from) => build.copy(to, from.at(start, &build), (end - start) as u64),
        }
        start = end;
    }
    drop(build);
    editor.erase(inst);
}
