//! LLVM's scalar evolution. Its handles borrow the editor, so none outlives an edit.

use std::marker::PhantomData;

use super::{Block, Editor, Function, Value};
use crate::sys::*;

pub use crate::sys::FerruleTripCount as TripCount;

#[derive(Clone, Copy)]
pub struct Evolution<'a, 'ir>(*mut FerruleEvolution, PhantomData<&'a Editor<'ir>>);

/// An expression. Equal expressions are the same object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scev<'a>(*const FerruleScev, PhantomData<&'a ()>);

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
    pub fn of_pointer(self, pointer: Value<'ir>) -> Scev<'a> {
        assert!(pointer.ty().is_pointer());
        Scev(unsafe { ferrule_scev(self.0, pointer.raw()) }, PhantomData)
    }

    pub fn view(self, scev: Scev<'a>) -> ScevView<'a, 'ir> {
        let view = unsafe { ferrule_scev_view(scev.0) };
        let [first, step] = [view.first, view.step].map(|raw| Scev(raw, PhantomData));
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
        Scev(unsafe { ferrule_scev_plus(self.0, scev.0, addend) }, PhantomData)
    }

    /// A pointer's base, and how many low bits of its offset from there are zero.
    pub fn base_and_zero_bits(self, pointer: Scev<'a>) -> Option<(Value<'ir>, u32)> {
        let base = unsafe { Value::from_nullable(ferrule_scev_base(self.0, pointer.0)) }?;
        base.ty().address_space()?;
        Some((base, unsafe { ferrule_scev_offset_trailing_zeros(self.0, pointer.0) }))
    }
}

impl<'ir> Editor<'ir> {
    pub fn evolution(&self, function: Function<'ir>) -> Evolution<'_, 'ir> {
        Evolution(unsafe { ferrule_evolution(self.analyses_for(function), function.raw()) }, PhantomData)
    }

    pub fn trip_count(&self, header: Block<'ir>) -> TripCount {
        unsafe { ferrule_trip_count(self.analyses_for(header.function()), header.raw()) }
    }
}
