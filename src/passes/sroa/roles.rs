//! What one use does with a pointer into a stack object. Whatever is not named here lets the object escape.

use crate::domain::footprint::{Content, Effect, Footprint};
use crate::ir::{
    Argument, Call, Direction, Function, Gep, Inst, Intrinsic, IntrinsicView, Module, Opcode, Type, Use, Value, View,
};

const MOST_PARAMETERS: usize = 256;
/// The bytes that one access usually has.
pub const WORD: usize = 4;

/// Why an object, or part of one, stays in memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cause {
    Stored,
    Returned,
    Converted,
    /// It goes to a callee that has no summary, or by a call that cannot be changed.
    PassedOn,
    Recursion,
    /// A phi or a select may give it or another object.
    ChosenAmongObjects,
    OtherUse,

    Indexed,
    Volatile,
    /// The access has no form on values.
    OddAccess,
    OutOfReach,
    PassedByValue,
    /// The callee serves calls for which the parameter cannot be promoted.
    NotPrivate,
    Cost,
}

#[derive(Clone, Copy)]
pub enum Role<'ir> {
    Offsets(Gep<'ir>),
    /// A cast to another address space.
    Renames,
    /// A phi or a select.
    Merges,
    Accesses(Access),
    /// An argument of a plain call that fits its callee.
    Passes(Call<'ir>, Argument<'ir>),
    /// A lifetime marker.
    Marks,
    /// It needs the address, and none of the bytes.
    Observes,
    Escapes(Cause),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Access {
    effect: Effect,
    content: Content,
    /// `None` if it is not constant.
    pub length: Option<u64>,
    lane: u64,
    /// What keeps it in memory even at a constant offset.
    pub pin: Option<Cause>,
}

impl Access {
    pub fn footprint(self, frequency: f32) -> Footprint {
        Footprint::of_access(self.effect, self.content, self.length, self.lane as usize, frequency)
    }

    /// The copy that a `byval` argument makes.
    pub fn by_value(length: Option<u64>) -> Self {
        Self::of_bytes(Effect::Reads, length, None)
    }

    fn of_bytes(effect: Effect, length: Option<u64>, pin: Option<Cause>) -> Self {
        let pin = pin.or(length.is_none().then_some(Cause::Indexed));
        Self { effect, content: Content::Untyped, length, lane: length.unwrap_or(1), pin }
    }

    fn of_value<'ir>(effect: Effect, ty: Type<'ir>, pin: Option<Cause>, module: Module<'ir>) -> Self {
        let (length, lane) = (module.store_size(ty), module.store_size(ty.scalar()));
        let content = match ty.address_space() {
            Some(space) => Content::Pointer { space },
            // The spare bits of an `i1` or an `i20` are no part of any value.
            None if ty.scalar().bits().is_some_and(|bits| bits.is_multiple_of(8)) => Content::Number,
            None => Content::Mixed,
        };
        let is_odd = content == Content::Mixed || length.is_none();
        let lane = lane.filter(|_| !is_odd).unwrap_or(1);
        Self { effect, content, length, lane, pin: pin.or(is_odd.then_some(Cause::OddAccess)) }
    }
}

fn write_of(value: Value<'_>) -> Effect {
    if value.is_constant() && value.is_defined_in_itself() { Effect::WritesDefined } else { Effect::Writes }
}

pub fn role_of<'ir>(operand: Use<'ir>, module: Module<'ir>) -> Role<'ir> {
    let user = operand.inst();
    if let Some(access) = user.as_access().filter(|access| access.as_masked().is_none()) {
        if operand != access.address_use() {
            return Role::Escapes(Cause::Stored);
        }
        let effect = if access.direction() == Direction::Load { Effect::Reads } else { write_of(access.data()) };
        return Role::Accesses(Access::of_value(effect, access.data().ty(), pin_of(user), module));
    }
    match user.view() {
        View::Gep(gep) if gep.ty().is_pointer() && has_wide_offsets(gep, module) => Role::Offsets(gep),
        View::Cast(_) if user.opcode() == Opcode::AddrSpaceCast => Role::Renames,
        View::Cast(_) => Role::Escapes(Cause::Converted),
        View::Phi(_) | View::Select(_) => Role::Merges,
        View::Compare(_) => Role::Observes,
        View::Atomic(atomic) if operand == atomic.address_use() => {
            Role::Accesses(Access::of_value(Effect::Writes, atomic.value().ty(), Some(Cause::Volatile), module))
        }
        View::Atomic(_) => Role::Escapes(Cause::Stored),
        View::Return(_) => Role::Escapes(Cause::Returned),
        View::Call(call) => role_in_call(operand, call),
        _ => Role::Escapes(Cause::OtherUse),
    }
}

/// Offsets are taken not to wrap while they are small.
fn has_wide_offsets<'ir>(gep: Gep<'ir>, module: Module<'ir>) -> bool {
    gep.ty().address_space().is_some_and(|space| module.index_width(space) >= 32)
}

fn pin_of(access: Inst<'_>) -> Option<Cause> {
    if access.is_volatile() || access.is_atomic() {
        return Some(Cause::Volatile);
    }
    // Its new place would be written.
    access.has_mark("invariant.load").then_some(Cause::OddAccess)
}

/// Whether the call may come to pass other values, and to give another result.
pub fn may_change<'ir>(call: Call<'ir>, callee: Function<'ir>) -> bool {
    // A bundle, or a list of vector forms, may speak of the signature.
    call.argument_count() <= MOST_PARAMETERS
        && call.bundle_count() == 0
        && !call.has_string_attribute("vector-function-abi-variant")
        && call.fits(callee)
}

fn role_in_call<'ir>(operand: Use<'ir>, call: Call<'ir>) -> Role<'ir> {
    let is_argument = operand.position() < call.argument_count();
    if !is_argument || call.opcode() != Opcode::Call || call.is_must_tail() {
        return Role::Escapes(Cause::PassedOn);
    }
    let (effect, length) = match call.intrinsic_view() {
        IntrinsicView::Transfer(transfer) if operand == transfer.source_use() => (Effect::Reads, transfer.length()),
        IntrinsicView::Transfer(transfer) => (Effect::Writes, transfer.length()),
        IntrinsicView::Fill(fill) => (write_of(fill.byte()), fill.length()),
        IntrinsicView::Other(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) => return Role::Marks,
        IntrinsicView::None => {
            return match call.callee() {
                Some(callee) if may_change(call, callee) => {
                    let parameter = callee.arguments().nth(operand.position());
                    parameter.map_or(Role::Escapes(Cause::PassedOn), |parameter| Role::Passes(call, parameter))
                }
                _ => Role::Escapes(Cause::PassedOn),
            };
        }
        _ => return Role::Escapes(Cause::PassedOn),
    };
    if length.is_zero() {
        return Role::Observes;
    }
    // The pieces of a `memmove` would overwrite each other, and those of an inline form could become calls.
    let can_be_split = matches!(call.intrinsic(), Intrinsic::Memcpy | Intrinsic::Memset) && call.bundle_count() == 0;
    let pin = pin_of(*call).or((!can_be_split).then_some(Cause::OddAccess));
    Role::Accesses(Access::of_bytes(effect, length.as_unsigned(), pin))
}
