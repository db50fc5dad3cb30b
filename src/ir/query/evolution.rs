//! LLVM's scalar evolution. Its handles borrow the editor, so none outlives an edit.

use std::marker::PhantomData;

use crate::ir::editor::Editor;
use crate::ir::handles::{Block, Function, Value};
use crate::sys::*;

pub use crate::sys::FerruleTripCount as TripCount;

#[derive(Clone, Copy)]
pub struct Evolution<'a, 'ir> {
    raw: *mut FerruleEvolution,
    function: Function<'ir>,
    editor: PhantomData<&'a Editor<'ir>>,
}

/// An expression. Equal expressions are the same object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scev<'a> {
    raw: *const FerruleScev,
    owner: *mut FerruleEvolution,
    editor: PhantomData<&'a ()>,
}

pub enum ScevView<'a, 'ir> {
    Constant(i64),
    /// If a sum has a constant term, that is its first.
    Sum {
        first: Scev<'a>,
    },
    Affine {
        start: Scev<'a>,
        step: Scev<'a>,
        header: Block<'ir>,
    },
    Other,
}

impl<'a, 'ir> Evolution<'a, 'ir> {
    fn wrap(self, raw: *const FerruleScev) -> Scev<'a> {
        Scev { raw, owner: self.raw, editor: PhantomData }
    }

    fn own(self, scev: Scev<'a>) -> *const FerruleScev {
        assert!(scev.owner == self.raw, "the expression belongs to another function");
        scev.raw
    }

    pub fn of_pointer(self, pointer: Value<'ir>) -> Scev<'a> {
        assert!(pointer.ty().is_pointer(), "not a pointer");
        self.wrap(unsafe { ferrule_scev(self.raw, pointer.live_in(self.function)) })
    }

    pub fn view(self, scev: Scev<'a>) -> ScevView<'a, 'ir> {
        let view = unsafe { ferrule_scev_view(self.own(scev)) };
        let [first, step] = [view.first, view.step].map(|raw| self.wrap(raw));
        match view.kind {
            FerruleScevKind::Constant => ScevView::Constant(view.constant),
            FerruleScevKind::Sum => ScevView::Sum { first },
            FerruleScevKind::Affine => {
                ScevView::Affine { start: first, step, header: Block(unsafe { Value::from_raw(view.header) }) }
            }
            FerruleScevKind::Other => ScevView::Other,
        }
    }

    pub fn plus(self, scev: Scev<'a>, addend: i64) -> Scev<'a> {
        self.wrap(unsafe { ferrule_scev_plus(self.raw, self.own(scev), addend) })
    }

    /// A pointer's base, and how many low bits of its offset from there are zero.
    pub fn base_and_zero_bits(self, pointer: Scev<'a>) -> Option<(Value<'ir>, u32)> {
        let base = unsafe { Value::from_nullable(ferrule_scev_base(self.raw, self.own(pointer))) }?;
        base.ty().address_space()?;
        Some((base, unsafe { ferrule_scev_offset_trailing_zeros(self.raw, pointer.raw) }))
    }
}

impl<'ir> Editor<'ir> {
    pub fn evolution(&self, function: Function<'ir>) -> Evolution<'_, 'ir> {
        let raw = unsafe { ferrule_evolution(self.analyses_for(function), function.raw()) };
        Evolution { raw, function, editor: PhantomData }
    }

    pub fn trip_count(&self, header: Block<'ir>) -> TripCount {
        unsafe { ferrule_trip_count(self.analyses_for(header.function()), header.raw()) }
    }
}
