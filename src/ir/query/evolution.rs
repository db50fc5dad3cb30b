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
    Constant,
    Affine { step: Scev<'a>, header: Block<'ir> },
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
        match view.kind {
            FerruleScevKind::Constant => ScevView::Constant,
            FerruleScevKind::Affine => {
                ScevView::Affine { step: self.wrap(view.step), header: Block(unsafe { Value::from_raw(view.header) }) }
            }
            FerruleScevKind::Other => ScevView::Other,
        }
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
