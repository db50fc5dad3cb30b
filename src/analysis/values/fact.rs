//! What is known of a value of any type.
//!
//! Facts rise from `Nothing` to `Anything`. On the way a small integer goes through ever wider `Int`s, and a pointer
//! from one `Constant` through ever vaguer `Address`es. A vector of small integers goes from one `Constant` through
//! `Int`s, which hold of each lane, and an integer of up to 128 bits through `Wide`s. A value that may be undef keeps to the variants that say so.

use smallvec::SmallVec;

use crate::domain::address::Address;
use crate::domain::int::{Bits, Int};
use crate::domain::wide::Wide;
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
    /// Any constant but an integer literal of at most 64 bits.
    Constant(Value<'ir>),
    Int(Int),
    /// It has more than one value, and not all.
    Wide(Wide),
    /// Never makes a pointer a constant: equal addresses need not reach the same objects.
    Address(Address),
    Anything,
}
use Fact::*;

/// The width of an integer type that [`Int`] can describe.
pub fn small_width(ty: Type<'_>) -> Option<u32> {
    ty.int_width().filter(|&width| width <= 64)
}

/// The same for such an integer, or for each lane of a fixed vector of them that is not too long to write out.
#[inline]
pub fn lane_width(ty: Type<'_>) -> Option<u32> {
    const MOST_LANES: u32 = 1024;
    small_width(ty.fixed_lane()).filter(|_| ty.lanes().is_none_or(|lanes| lanes <= MOST_LANES))
}

/// The width of an integer type that [`Wide`] describes.
pub fn wide_width(ty: Type<'_>) -> Option<u32> {
    ty.int_width().filter(|width| (65..=128).contains(width))
}

/// What holds of each lane of a constant vector that is not poison.
fn lanes_of(vector: Value<'_>, width: u32) -> Option<Int> {
    const MOST_LANES: u32 = 128;
    if let Some(all) = vector.splat_value().and_then(Value::as_unsigned) {
        return Some(Int::constant(all, width));
    }
    let lanes =
        (0..vector.ty().lanes().filter(|&lanes| lanes <= MOST_LANES)?).map(|lane| vector.constant_element(lane));
    let numbers = lanes.filter(|lane| lane.is_none_or(|lane| lane.kind() != ValueKind::PoisonValue));
    let numbers: Option<SmallVec<[u64; 16]>> = numbers.map(|lane| lane?.as_unsigned()).collect();
    Int::hull(numbers?.into_iter(), width)
}

/// `None` is what the operations of [`Int`] give where every result is poison.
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

    /// `None` is no value at all.
    pub fn of_wide(wide: Option<Wide>, ty: Type<'ir>) -> Self {
        match wide {
            None => Nothing,
            Some(wide) if wide.is_full() => Anything,
            Some(wide) => wide.as_constant().map_or(Wide(wide), |number| Constant(ty.wide_int(number))),
        }
    }

    pub fn of_truth(truth: bool) -> Self {
        Int(Int::constant(truth.into(), 1))
    }

    pub fn non_null() -> Self {
        Address(Address::new(Bits::UNKNOWN, true))
    }

    /// What attributes, metadata or its allocation say of an argument or an instruction.
    pub fn stated(value: Value<'ir>, module: Module<'ir>) -> Self {
        if value.ty().is_pointer() {
            module.stated_address(value).into()
        } else {
            module.stated_range(value).map_or(Anything, |range| Some(range).into())
        }
    }

    /// The fact as users will find it once constants have been put in.
    #[inline]
    pub fn once_replaced(self) -> Self {
        if let OrUndef(constant) = self { Self::of_constant(constant) } else { self }
    }

    /// The fact for when the value is not undef.
    pub fn if_defined(self) -> Self {
        match self {
            Undef => Nothing,
            IntOrUndef(int) => Int(int),
            _ => self.once_replaced(),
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

    /// `None` if it has no value but poison.
    #[inline]
    pub fn as_int(&self, width: u32) -> Option<Int> {
        match self.once_replaced() {
            Nothing => None,
            Int(int) => Some(int),
            Constant(vector) if vector.ty().is_vector() => lanes_of(vector, width).or(Some(Int::full(width))),
            _ => Some(Int::full(width)),
        }
    }

    /// `None` if it has no value but poison.
    pub fn as_wide(&self, width: u32) -> Option<Wide> {
        let exactly = |number| Wide::range(number, number, width);
        match self.once_replaced() {
            Nothing => None,
            Wide(wide) => Some(wide),
            Constant(constant) => Some(constant.as_wide_unsigned().map_or(Wide::full(width), exactly)),
            _ => Some(Wide::full(width)),
        }
    }

    /// Whether it is the null pointer, or another constant with no bit set that is no small integer.
    pub fn is_null(&self) -> bool {
        matches!(self, Constant(constant) | OrUndef(constant) if constant.is_zero())
    }

    pub fn as_address(&self, module: Module<'ir>) -> Address {
        match self {
            OrUndef(constant) | Constant(constant) => module.stated_address(*constant),
            Address(address) => *address,
            _ => Address::ANY,
        }
    }

    /// One or the other holds.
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
            _ => self.join_numbers(other, ty).unwrap_or(Anything),
        }
    }

    fn join_numbers(&self, other: &Self, ty: Type<'ir>) -> Option<Self> {
        if let Some(width) = wide_width(ty) {
            return Some(Self::of_wide(Some(self.as_wide(width)?.join(&other.as_wide(width)?)), ty));
        }
        let width = lane_width(ty)?;
        Some(Some(self.as_int(width)?.join(&other.as_int(width)?)).into())
    }

    /// Both hold. Unless that leaves nothing, a `Constant` or a value that may be undef stays as it is.
    pub fn meet(&self, other: &Self) -> Self {
        match (self, other) {
            (_, Nothing) => Nothing,
            (Anything, Int(_) | Wide(_) | Address(_)) => *other,
            (Wide(a), Wide(b)) => a.meet(b).filter(|both| both.as_constant().is_none()).map_or(*self, Wide),
            (Int(a), Int(b)) => a.meet(b).into(),
            (Address(a), Address(b)) => a.meet(*b).map_or(Nothing, Address),
            _ => *self,
        }
    }
}
