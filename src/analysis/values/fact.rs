//! What is known of a value of any type, and a compact store of that.

use super::{FIXED, Id};
use crate::domain::address::Address;
use crate::domain::int::Int;
use crate::ir::{Module, Type, Value, ValueKind};

#[derive(Clone, Copy, PartialEq)]
pub enum Fact<'ir> {
    /// It is poison, or is never computed.
    Nothing,
    Undef,
    /// It is this constant or undefined. That makes it the constant only because it will be replaced by it.
    OrUndef(Value<'ir>),
    /// It is one of these or undefined. Each use of undef may see another value, so this serves only a user that it
    /// makes a constant, or that would be undefined behaviour on undef.
    IntOrUndef(Int),
    /// Any constant but an integer of at most 64 bits.
    Constant(Value<'ir>),
    Int(Int),
    /// Never makes a pointer a constant: equal addresses need not reach the same objects.
    Address(Address),
    Anything,
}
use Fact::*;

pub fn small_width(ty: Type<'_>) -> Option<u32> {
    ty.int_width().filter(|&width| width <= 64)
}

impl<'ir> From<Option<Int>> for Fact<'ir> {
    fn from(int: Option<Int>) -> Self {
        int.map_or(Nothing, |int| if int.is_full() { Anything } else { Int(int) })
    }
}

impl<'ir> From<Address> for Fact<'ir> {
    fn from(address: Address) -> Self {
        if address == Address::ANY { Anything } else { Address(address) }
    }
}

impl<'ir> Fact<'ir> {
    pub fn of_constant(constant: Value<'ir>) -> Self {
        match (constant.as_unsigned(), constant.kind()) {
            (Some(value), _) => Int(Int::constant(value, constant.ty().int_width().expect("it is an integer"))),
            (_, ValueKind::PoisonValue) => Nothing,
            (_, ValueKind::UndefValue) => Undef,
            _ => Constant(constant),
        }
    }

    pub fn of_truth(truth: Option<bool>) -> Self {
        truth.map_or(Anything, |truth| Int(Int::constant(truth.into(), 1)))
    }

    /// The fact as users will find it once constants have been put in.
    #[inline]
    pub fn settled(self) -> Self {
        if let OrUndef(constant) = self { Self::of_constant(constant) } else { self }
    }

    /// The fact for when the value is not undef.
    pub fn if_defined(self) -> Self {
        match self {
            Undef => Nothing,
            IntOrUndef(int) => Int(int),
            _ => self.settled(),
        }
    }

    /// The one defined value that it has.
    pub fn constant(&self, ty: Type<'ir>) -> Option<Value<'ir>> {
        match self {
            OrUndef(constant) | Constant(constant) => Some(*constant),
            Int(int) => int.as_constant().map(|value| ty.int(value as i64)),
            _ => None,
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, OrUndef(_) | Constant(_)) || matches!(self, Int(int) if int.as_constant().is_some())
    }

    /// The constant that may stand for it, which is poison or undef if that is all it is.
    pub fn replacement(&self, ty: Type<'ir>) -> Option<Value<'ir>> {
        match self {
            Nothing => Some(ty.poison()),
            Undef => Some(ty.undef()),
            _ => self.constant(ty),
        }
    }

    #[inline]
    pub fn as_int(&self, width: u32) -> Option<Int> {
        match self.settled() {
            Nothing => None,
            Int(int) => Some(int),
            _ => Some(Int::full(width)),
        }
    }

    pub fn as_address(&self, module: Module<'ir>) -> Address {
        match self {
            OrUndef(constant) | Constant(constant) => module.stated_address(*constant),
            Address(address) => *address,
            _ => Address::ANY,
        }
    }

    pub fn join(&self, other: &Self, ty: Type<'ir>, module: Module<'ir>) -> Self {
        match (self, other) {
            (Nothing, fact) | (fact, Nothing) => *fact,
            (Anything, _) | (_, Anything) => Anything,
            _ if self == other => *self,
            (Int(a), Int(b)) => Some(a.join(b)).into(),
            (Undef | OrUndef(_) | IntOrUndef(_), _) | (_, Undef | OrUndef(_) | IntOrUndef(_)) => {
                match self.if_defined().join(&other.if_defined(), ty, module) {
                    Int(int) if int.as_constant().is_none() => IntOrUndef(int),
                    defined => defined.constant(ty).map_or(Anything, OrUndef),
                }
            }
            _ if ty.is_pointer() => self.as_address(module).join(other.as_address(module)).into(),
            _ => Anything,
        }
    }

    /// Both hold. Constants and undefined values stay as they are.
    pub fn meet(&self, other: &Self) -> Self {
        match (self, other) {
            (_, Nothing) => Nothing,
            (Anything, Int(_) | Address(_)) => *other,
            (Int(a), Int(b)) => a.meet(b).into(),
            (Address(a), Address(b)) => a.meet(*b).map_or(Nothing, Address),
            _ => *self,
        }
    }
}

/// A fact in two words. Few need more.
#[derive(Clone, Copy)]
enum Cell<'ir> {
    Nothing,
    Undef,
    OrUndef(Value<'ir>),
    Constant(Value<'ir>),
    Number { value: u64, width: u8 },
    Int { index: u32, or_undef: bool },
    Address(Address),
    Anything,
}

pub struct Facts<'ir> {
    of_nodes: Vec<Cell<'ir>>,
    fixed: Vec<Cell<'ir>>,
    ints: Vec<Int>,
}

impl<'ir> Facts<'ir> {
    pub fn new() -> Self {
        Self { of_nodes: Vec::new(), fixed: vec![Cell::Anything], ints: Vec::new() }
    }

    pub fn reserve(&mut self, nodes: usize) {
        self.of_nodes.reserve(nodes);
        self.fixed.reserve(nodes / 2);
    }

    pub fn add_node(&mut self) {
        self.of_nodes.push(Cell::Nothing);
    }

    #[inline]
    fn cell(&self, id: Id) -> Cell<'ir> {
        if id & FIXED == 0 { self.of_nodes[id as usize] } else { self.fixed[(id & !FIXED) as usize] }
    }

    #[inline]
    pub fn is_anything(&self, id: Id) -> bool {
        matches!(self.cell(id), Cell::Anything)
    }

    pub fn is_int_or_undef(&self, id: Id) -> bool {
        matches!(self.cell(id), Cell::Int { or_undef: true, .. })
    }

    pub fn is_undef(&self, id: Id) -> bool {
        matches!(self.cell(id), Cell::Undef)
    }

    #[inline]
    pub fn get(&self, id: Id) -> Fact<'ir> {
        match self.cell(id) {
            Cell::Nothing => Nothing,
            Cell::Undef => Undef,
            Cell::OrUndef(constant) => OrUndef(constant),
            Cell::Constant(constant) => Constant(constant),
            Cell::Number { value, width } => Int(Int::constant(value, width.into())),
            Cell::Int { index, or_undef: false } => Int(self.ints[index as usize]),
            Cell::Int { index, .. } => IntOrUndef(self.ints[index as usize]),
            Cell::Address(address) => Address(address),
            Cell::Anything => Anything,
        }
    }

    #[inline]
    fn pack(&mut self, fact: &Fact<'ir>, old: Cell<'ir>) -> Cell<'ir> {
        match *fact {
            Nothing => Cell::Nothing,
            Undef => Cell::Undef,
            OrUndef(constant) => Cell::OrUndef(constant),
            Constant(constant) => Cell::Constant(constant),
            Int(int) | IntOrUndef(int) => {
                let index = match (int.as_constant(), old) {
                    (Some(value), _) => return Cell::Number { value, width: int.width() as u8 },
                    (None, Cell::Int { index, .. }) => {
                        self.ints[index as usize] = int;
                        index
                    }
                    (None, _) => {
                        self.ints.push(int);
                        self.ints.len() as u32 - 1
                    }
                };
                Cell::Int { index, or_undef: matches!(fact, IntOrUndef(_)) }
            }
            Address(address) => Cell::Address(address),
            Anything => Cell::Anything,
        }
    }

    pub fn set(&mut self, node: Id, fact: &Fact<'ir>) {
        self.of_nodes[node as usize] = self.pack(fact, self.of_nodes[node as usize]);
    }

    #[inline]
    pub fn fix(&mut self, fact: &Fact<'ir>) -> Id {
        if matches!(fact, Anything) {
            return super::ANYTHING;
        }
        let cell = self.pack(fact, Cell::Nothing);
        self.fixed.push(cell);
        FIXED | (self.fixed.len() as Id - 1)
    }
}
