//! A compact store of facts: one for each node, and the fixed ones.

use cranelift_entity::PrimaryMap;

use super::fact::Fact;
use super::ids::{FixedId, NodeId, Source};
use crate::analysis::graph::id;
use crate::domain::address::Address;
use crate::domain::int::Int;
use crate::domain::wide::Wide;
use crate::ir::Value;

id!(IntId);
id!(WideId);

/// A [`Fact`] in two words. Only an integer that is no constant needs more, and few are.
#[derive(Clone, Copy)]
enum Cell<'ir> {
    Nothing,
    Undef,
    OrUndef(Value<'ir>),
    IntOrUndef(IntId),
    Constant(Value<'ir>),
    Number { value: u64, width: u8 },
    Int(IntId),
    Wide(WideId),
    Address(Address),
    Anything,
}

#[derive(Default)]
pub struct FactTable<'ir> {
    of_nodes: PrimaryMap<NodeId, Cell<'ir>>,
    fixed: PrimaryMap<FixedId, Cell<'ir>>,
    /// Each belongs to at most one cell, which may change it in place.
    ints: PrimaryMap<IntId, Int>,
    wides: PrimaryMap<WideId, Wide>,
}

impl<'ir> FactTable<'ir> {
    pub fn reserve(&mut self, nodes: usize) {
        self.of_nodes.reserve(nodes);
        self.fixed.reserve(nodes / 2);
    }

    pub fn add_node(&mut self) {
        self.of_nodes.push(Cell::Nothing);
    }

    /// A source that always has this fact.
    #[inline]
    pub fn fix(&mut self, fact: &Fact<'ir>) -> Source {
        if matches!(fact, Fact::Anything) {
            return Source::Unknown;
        }
        let cell = self.pack(fact, Cell::Nothing);
        Source::Fixed(self.fixed.push(cell))
    }

    pub fn set(&mut self, node: NodeId, fact: &Fact<'ir>) {
        self.of_nodes[node] = self.pack(fact, self.of_nodes[node]);
    }

    #[inline]
    pub fn get(&self, source: Source) -> Fact<'ir> {
        match *self.cell(source) {
            Cell::Nothing => Fact::Nothing,
            Cell::Undef => Fact::Undef,
            Cell::OrUndef(constant) => Fact::OrUndef(constant),
            Cell::IntOrUndef(int) => Fact::IntOrUndef(self.ints[int]),
            Cell::Constant(constant) => Fact::Constant(constant),
            Cell::Number { value, width } => Fact::Int(Int::constant(value, width.into())),
            Cell::Int(int) => Fact::Int(self.ints[int]),
            Cell::Wide(wide) => Fact::Wide(self.wides[wide]),
            Cell::Address(address) => Fact::Address(address),
            Cell::Anything => Fact::Anything,
        }
    }

    // These three save unpacking the fact.

    #[inline]
    pub fn is_anything(&self, source: Source) -> bool {
        matches!(self.cell(source), Cell::Anything)
    }

    pub fn is_int_or_undef(&self, source: Source) -> bool {
        matches!(self.cell(source), Cell::IntOrUndef(_))
    }

    pub fn is_undef(&self, node: NodeId) -> bool {
        matches!(self.of_nodes[node], Cell::Undef)
    }

    #[inline]
    fn cell(&self, source: Source) -> &Cell<'ir> {
        match source {
            Source::Node(node) => &self.of_nodes[node],
            Source::Fixed(fixed) => &self.fixed[fixed],
            Source::Unknown => &Cell::Anything,
        }
    }

    /// The cell for a fact that takes the place of `old`.
    #[inline]
    fn pack(&mut self, fact: &Fact<'ir>, old: Cell<'ir>) -> Cell<'ir> {
        match fact {
            Fact::Nothing => Cell::Nothing,
            Fact::Undef => Cell::Undef,
            Fact::OrUndef(constant) => Cell::OrUndef(*constant),
            Fact::IntOrUndef(int) => {
                debug_assert!(int.as_constant().is_none(), "one constant or undef is `OrUndef`");
                Cell::IntOrUndef(self.keep(int, old))
            }
            Fact::Constant(constant) => Cell::Constant(*constant),
            Fact::Int(int) => match int.as_constant() {
                Some(value) => Cell::Number { value, width: int.width() as u8 },
                None => Cell::Int(self.keep(int, old)),
            },
            Fact::Wide(wide) => Cell::Wide(match old {
                Cell::Wide(place) => {
                    self.wides[place] = *wide;
                    place
                }
                _ => self.wides.push(*wide),
            }),
            Fact::Address(address) => Cell::Address(*address),
            Fact::Anything => Cell::Anything,
        }
    }

    #[inline]
    fn keep(&mut self, int: &Int, old: Cell<'ir>) -> IntId {
        match old {
            Cell::Int(place) | Cell::IntOrUndef(place) => {
                self.ints[place] = *int;
                place
            }
            _ => self.ints.push(*int),
        }
    }
}
