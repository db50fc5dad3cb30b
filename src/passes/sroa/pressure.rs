//! An estimate of how many words of its objects a function holds in registers at once.
//!
//! The function's touches are cut into a fixed number of stretches, in the order of its blocks. An alloca is held from
//! the stretch of its first touch to that of its last, and a parameter in all. Past the target's registers the allocator
//! spills, and on AMDGPU that can cost several times the accesses that were removed.

use std::ops::RangeInclusive;

use cranelift_entity::SecondaryMap;

use super::convention::Convention;
use super::pointers::ObjectId;
use super::survey::Survey;
use crate::ir::{Editor, Function};

const STRETCHES: usize = 64;
/// What a function has come to hold in earlier rounds, which its objects no longer show.
const HELD: &str = "ferrule-sroa-held";

pub struct Pressure {
    limit: usize,
    words: [usize; STRETCHES],
    spans: SecondaryMap<ObjectId, Option<RangeInclusive<usize>>>,
}

impl Pressure {
    /// It starts with the allocas that LLVM's SROA will take whole.
    pub fn new(function: Function<'_>, survey: &Survey<'_>, convention: Convention) -> Self {
        let held = function.string_attribute(HELD).and_then(|text| text.parse().ok()).unwrap_or(0);
        let mut pressure = Self { limit: convention.live_words, words: [held; STRETCHES], spans: SecondaryMap::new() };
        for (position, touch) in survey.touches.iter().enumerate() {
            let stretch = position * STRETCHES / survey.touches.len();
            let span = &mut pressure.spans[touch.place.object];
            *span = Some(span.as_ref().map_or(stretch, |span| *span.start())..=stretch);
        }
        for (id, object, usage) in survey.confined() {
            if object.root.as_inst().is_some() && !usage.needs_memory() {
                pressure.hold(Some(id), convention.words_in(usage.footprint.typed_bytes(0..usage.footprint.window())));
            }
        }
        pressure
    }

    /// `None` stands for a parameter.
    fn span(&self, alloca: Option<ObjectId>) -> RangeInclusive<usize> {
        alloca.and_then(|alloca| self.spans[alloca].clone()).unwrap_or(0..=STRETCHES - 1)
    }

    fn peak(&self, alloca: Option<ObjectId>) -> usize {
        self.words[self.span(alloca)].iter().copied().max().unwrap_or(0)
    }

    pub fn room_for(&self, alloca: Option<ObjectId>) -> usize {
        self.limit.saturating_sub(self.peak(alloca))
    }

    pub fn hold(&mut self, alloca: Option<ObjectId>, words: usize) {
        for stretch in self.span(alloca) {
            self.words[stretch] = self.words[stretch].saturating_add(words);
        }
    }

    pub fn record<'ir>(&self, function: Function<'ir>, editor: &mut Editor<'ir>) {
        editor.set_string_attribute(function, HELD, &self.peak(None).to_string());
    }
}

pub fn forget<'ir>(function: Function<'ir>, editor: &mut Editor<'ir>) {
    if function.string_attribute(HELD).is_some() {
        editor.remove_string_attribute(function, HELD);
    }
}
