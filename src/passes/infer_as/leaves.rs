//! The flat pointers inside a value, its leaves, numbered in field order. A vector of pointers is one leaf.
//!
//! So `{ ptr, i32, [2 x ptr] }` has three leaves, and its last field is the part that has leaves 1 and 2.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::rules::Rules;
use crate::analysis::graph::id;
use crate::ir::{Type, Value};

/// Aggregates with more pointers, or deeper nesting, are not followed.
const MOST_LEAVES: u64 = 32;
const MOST_NESTING: u32 = 12;

id!(pub Leaf);

impl Leaf {
    /// That of a value that is no aggregate.
    pub const ONLY: Self = Self(0);
}

/// Which of an aggregate's leaves lie in one of its fields or elements, at any depth.
#[derive(Clone, Copy)]
pub struct Part {
    before: usize,
    count: usize,
}

impl Part {
    pub fn positions(self) -> std::ops::Range<usize> {
        self.before..self.before + self.count
    }

    pub fn leaf_in_whole(self, in_part: Leaf) -> Leaf {
        Leaf::new(self.before + in_part.index())
    }

    /// `None` if the leaf lies elsewhere.
    pub fn leaf_in_part(self, in_whole: Leaf) -> Option<Leaf> {
        let index = in_whole.index().checked_sub(self.before)?;
        (index < self.count).then(|| Leaf::new(index))
    }
}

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

    #[inline]
    pub fn of(&mut self, ty: Type<'ir>) -> impl ExactSizeIterator<Item = Leaf> + use<> {
        (0..self.count(ty) as u32).map(Leaf)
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

    /// `None` past either limit. Where that may be only for lack of `room` to nest here, it is not remembered: every
    /// function must give a type the same answer, wherever it meets it first.
    fn measure(&mut self, ty: Type<'ir>, room: u32) -> Option<Shape> {
        if !ty.is_aggregate() {
            return Some(Shape { leaves: self.is_leaf(ty).into(), nesting: 0 });
        }
        if let Some(&known) = self.aggregates.get(&ty) {
            return known.filter(|shape| shape.nesting <= room);
        }
        let room_inside = room.checked_sub(1)?;
        let mut shape = Shape { leaves: 0, nesting: 1 };
        for field in ty.contained() {
            let field = self.measure(field, room_inside)?;
            shape = Shape { leaves: shape.leaves + field.leaves, nesting: shape.nesting.max(field.nesting + 1) };
        }
        shape.leaves = shape.leaves.saturating_mul(ty.array_length().unwrap_or(1));
        let followed = (shape.leaves <= MOST_LEAVES).then_some(shape);
        self.aggregates.insert(ty, followed);
        followed
    }

    /// The leaves of the part at `path` in a followed aggregate.
    pub fn part(&mut self, mut ty: Type<'ir>, path: &[u32]) -> Part {
        let mut before = 0;
        for &step in path {
            let step = step as usize;
            if ty.is_struct() {
                for field in ty.contained().take(step) {
                    before += self.count(field);
                }
                ty = ty.contained().nth(step).expect("the path fits the type");
            } else {
                ty = ty.element();
                before += step * self.count(ty);
            }
        }
        Part { before, count: self.count(ty) }
    }

    /// One leaf of a constant of a followed type.
    pub fn of_constant(&mut self, mut constant: Value<'ir>, mut leaf: Leaf) -> Option<Value<'ir>> {
        while constant.ty().is_aggregate() {
            let (element, inner) = self.locate(constant.ty(), leaf)?;
            constant = constant.constant_element(element)?;
            leaf = inner;
        }
        Some(constant)
    }

    /// The field or element of an aggregate that has the leaf, and which of its own leaves that is.
    fn locate(&mut self, aggregate: Type<'ir>, leaf: Leaf) -> Option<(u32, Leaf)> {
        if !aggregate.is_struct() {
            let each = self.count(aggregate.element()) as u32;
            return Some((leaf.0 / each, Leaf(leaf.0 % each)));
        }
        let mut before = 0;
        for (field, ty) in (0..).zip(aggregate.contained()) {
            let part = Part { before, count: self.count(ty) };
            if let Some(inner) = part.leaf_in_part(leaf) {
                return Some((field, inner));
            }
            before += part.count;
        }
        None
    }
}
