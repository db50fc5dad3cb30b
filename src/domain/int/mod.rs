//! What is known of an integer of 1 to 64 bits: known bits, and an [`Interval`](interval::Interval) for each way of
//! reading them.
//!
//! A fact holds of a value unless that is poison. So an operation leaves out the results that its flags make poison,
//! or that are undefined, and gives `None` if none is left.

mod arithmetic;
mod bits;
mod conditions;
mod fact;
mod interval;
mod sign;
#[cfg(test)]
mod tests;

pub use arithmetic::{Binary, Cast, Count, Flags};
pub use bits::{Bits, low_mask};
pub use conditions::Predicate;
pub use fact::Int;
pub use interval::Congruence;
pub use sign::Sign;
