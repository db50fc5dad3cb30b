//! The flat pointers inside a value, its leaves, numbered in field order. A vector of pointers is one leaf.

use rustc_hash::FxHashMap;

use super::rules::Rules;
use crate::ir::{Type, Value};

/// Aggregates with more pointers, or deeper nesting, are not followed.
const MOST_LEAVES: u64 = 32;
const MOST_NESTING: u32 = 12;

#[derive(Clone, Copy)]
struct Shape {
    leaves: u64,
    /// How many aggregates lie one inside another in it.
    nesting: u32,
}

pub struct Leaves<'ir> {
    flat: u32,
    follows_vectors: bool,
    /// `None` for a type that is not followed. Every part of a type that is followed is followed too.
    aggregates: FxHashMap<Type<'ir>, Option<Shape>>,
}

impl<'ir> Leaves<'ir> {
    pub fn new(rules: &Rules<'ir>) -> Self {
        Self { flat: rules.flat, follows_vectors: rules.follows_vectors(), aggregates: FxHashMap::default() }
    }

    /// Zero for a type that is not followed.
    #[inline]
    pub fn count(&mut self, ty: Type<'ir>) -> usize {
        if !ty.is_aggregate() {
            return self.is_leaf(ty).into();
        }
        let shape = self.measure(ty, MOST_NESTING);
        self.aggregates.insert(ty, shape);
        shape.map_or(0, |shape| shape.leaves as usize)
    }

    fn is_leaf(&self, ty: Type<'ir>) -> bool {
        ty.address_space() == Some(self.flat) && (self.follows_vectors || !ty.is_vector())
    }

    /// `None` past either limit. That may be only for lack of `room` here, so it is not remembered: every function must
    /// give a type the same answer, wherever it meets it first.
    fn measure(&mut self, ty: Type<'ir>, room: u32) -> Option<Shape> {
        if !ty.is_aggregate() {
            return Some(Shape { leaves: self.is_leaf(ty).into(), nesting: 0 });
        }
        if let Some(&known) = self.aggregates.get(&ty) {
            return known.filter(|shape| shape.nesting <= room);
        }
        let (room_inside, mut shape) = (room.checked_sub(1)?, Shape { leaves: 0, nesting: 1 });
        for field in ty.contained() {
            let field = self.measure(field, room_inside)?;
            shape = Shape { leaves: shape.leaves + field.leaves, nesting: shape.nesting.max(field.nesting + 1) };
        }
        shape.leaves = shape.leaves.saturating_mul(ty.array_length().unwrap_or(1));
        *self.aggregates.entry(ty).or_insert((shape.leaves <= MOST_LEAVES).then_some(shape))
    }

    /// How many leaves of a followed aggregate come before the part at `path`.
    pub fn before(&mut self, mut ty: Type<'ir>, path: &[u32]) -> usize {
        let mut before = 0;
        for step in path.iter().map(|&step| step as usize) {
            if ty.is_struct() {
                before += ty.contained().take(step).map(|field| self.count(field)).sum::<usize>();
                ty = ty.contained().nth(step).expect("the path fits the type");
            } else {
                ty = ty.element();
                before += step * self.count(ty);
            }
        }
        before
    }

    /// One leaf of a constant of a followed type.
    pub fn of_constant(&mut self, mut constant: Value<'ir>, mut leaf: usize) -> Option<Value<'ir>> {
        while constant.ty().is_aggregate() {
            let mut step = 0;
            if constant.ty().is_struct() {
                for count in constant.ty().contained().map(|field| self.count(field)) {
                    let Some(rest) = leaf.checked_sub(count) else { break };
                    (step, leaf) = (step + 1, rest);
                }
            } else {
                let each = self.count(constant.ty().element());
                (step, leaf) = (leaf / each, leaf % each);
            }
            constant = constant.constant_element(step as u32)?;
        }
        Some(constant)
    }
}
