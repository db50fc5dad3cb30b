//! Decides whether a loop may be peeled to the alignment of its output.
//!
//! Where each byte of the output depends only on the inputs at a fixed distance from it, the loop may as well work on
//! vectors that start a little earlier. With the lane of the output's first byte as that lag, its results are the
//! output's blocks, and need no shift. Here are two iterations that turn `a` into `A`, with a lag of one:
//!
//! ```text
//! the source's inputs      [a  b  c  d][e  f  g  h]
//! lagging inputs        [.  a  b  c][d  e  f  g]         the dot is not read, and holds any value
//! blocks stored         [.  A  B  C][D  E  F  G]         the first under a mask
//! stored after the loop                [E  F  G  H]      unaligned, and computed as the source computes it
//! ```
//!
//! The loop runs as often as before, so it ends short by the lag, and the source's last vector makes up for that. It
//! writes some bytes a second time, with the same values, since the loop changes none of its inputs.
//!
//! The loop must be one basic block, and have one output, whose stores tile it, and do nothing else to memory
//! ([`is_only_streams`]). Each operation and each invariant vector must give the same bytes wherever its vector starts
//! ([`may_lag`]). And all vectors of an iteration must be computed alike ([`is_alike`]), by a chain that is short
//! enough to repeat.

use rustc_hash::FxHashMap;

use super::access::VectorAccess;
use super::chain::Chain;
use super::machine::Hvx;
use super::outline::{Address, Body};
use super::runs::Stream;
use super::survey::Iteration;
use crate::ir::{Attribute, AttributeSlot, Call, Editor, Inst, Opcode, Use, Value};

/// Peeling computes the last vector twice, so it never pays for a longer chain.
const LONGEST_CHAIN: usize = 32;

/// Hexagon's intrinsics that treat each byte by itself.
const BYTEWISE: [&str; 15] = [
    "vabsdiffub",
    "vaddb",
    "vaddbsat",
    "vaddubsat",
    "vand",
    "vavgub",
    "vavgubrnd",
    "vmaxb",
    "vmaxub",
    "vminb",
    "vminub",
    "vor",
    "vsubb",
    "vsububsat",
    "vxor",
];

/// The chain of the highest vector that an iteration stores, if the loop can be peeled.
pub fn last_vector<'ir>(
    iteration: &Iteration<'_, 'ir>,
    streams: &[Stream<'_, 'ir>],
    hvx: Hvx<'ir>,
) -> Option<Chain<'ir>> {
    let body = iteration.body;
    let output = only_output(streams)?;
    if body.blocks.len() > 1 || !is_only_streams(iteration, streams, output) || !stores_each_window_once(output, hvx) {
        return None;
    }
    // The stores are whole registers apart, so what one states holds for all. The lag is a multiple of it.
    let lag_unit = output.run.members.iter().map(|store| store.inst.alignment()).max()? as i64;
    if !body.instructions().filter(|inst| inst.ty().is_vector()).all(|inst| may_lag(inst, lag_unit, hvx)) {
        return None;
    }

    let model = Computation::of(output.run.highest(), body)?;
    // An invariant that is stored as it is has been no operation's operand, and so has not been checked yet.
    if model.chain.instructions.is_empty() && period(model.store.inst.data(), hvx)? > lag_unit {
        return None;
    }
    let addresses = iteration.accesses().map(|access| (*access.inst, access.address)).collect();
    for store in &output.run.members {
        if !is_alike(&Computation::of(store, body)?, &model, &addresses) {
            return None;
        }
    }
    Some(model.chain)
}

/// Makes the loop's operations safe on the arbitrary bytes before the first.
pub fn drop_poison_flags<'ir>(body: &Body<'ir>, editor: &mut Editor<'ir>) {
    for inst in body.instructions().filter(|inst| inst.ty().is_vector()) {
        editor.drop_poison_flags(inst);
    }
}

fn only_output<'s, 'a, 'ir>(streams: &'s [Stream<'a, 'ir>]) -> Option<&'s Stream<'a, 'ir>> {
    let mut outputs = streams.iter().filter(|stream| stream.run.is_store());
    match (outputs.next(), outputs.next()) {
        (Some(output), None) => Some(output),
        _ => None,
    }
}

/// Whether all that the loop does to memory is streams of whole registers, in step, of which no input is overwritten.
fn is_only_streams<'ir>(iteration: &Iteration<'_, 'ir>, streams: &[Stream<'_, 'ir>], output: &Stream<'_, 'ir>) -> bool {
    let members: usize = streams.iter().map(|stream| stream.run.members.len()).sum();
    members == iteration.events.len()
        && streams.iter().all(|Stream { run, stride, is_falling, .. }| {
            let is_overwritten = !run.is_store() && run.first().family() == output.run.first().family();
            !is_overwritten && !is_falling && *stride == output.stride && !run.has_partial_member()
        })
}

/// Whether the stores and the windows are the same, one for one.
fn stores_each_window_once(output: &Stream<'_, '_>, hvx: Hvx<'_>) -> bool {
    let run = &output.run;
    run.members.len() as i64 * hvx.width == output.stride
        && run
            .members
            .iter()
            .all(|store| store.size == hvx.width && (store.offset() - run.bytes.start) % hvx.width == 0)
}

/// Whether a vector instruction can lag by any multiple of `lag_unit`, and only vectors that lag too would notice.
fn may_lag<'ir>(inst: Inst<'ir>, lag_unit: i64, hvx: Hvx<'ir>) -> bool {
    let lags_too = |user: Value<'ir>| {
        user.as_inst().is_some_and(|user| user.block() == inst.block())
            && (user.ty().is_vector() || user.as_store().is_some())
    };
    granule(inst, hvx).is_some_and(|granule| granule <= lag_unit) && inst.users().all(lags_too)
}

/// The step, in bytes of output, by which the instruction can lag: moving its varying operands by a multiple of that
/// just moves its result. It is a power of two.
fn granule<'ir>(inst: Inst<'ir>, hvx: Hvx<'ir>) -> Option<i64> {
    if inst.as_load().is_some() {
        return fills_register(*inst, hvx).then_some(1);
    }
    let mut granule = granule_of_operation(inst, hvx)?;
    for operand in inst.operands() {
        let varies = operand.as_inst().is_some_and(|operand| operand.block() == inst.block());
        if operand.ty().is_vector() && !varies {
            // It stays where it is, so it must look the same after the move.
            granule = granule.max(period(operand, hvx)?);
        } else if !operand.ty().is_vector() && varies {
            // It would reach the bytes that have come over from the iteration before.
            return None;
        }
    }
    Some(granule)
}

fn granule_of_operation<'ir>(inst: Inst<'ir>, hvx: Hvx<'ir>) -> Option<i64> {
    if let Some(cast) = inst.as_cast_of(Opcode::BitCast) {
        return (fills_register(*inst, hvx) && cast.source().ty().is_vector()).then_some(1);
    }
    if let Some(call) = inst.as_call() {
        if insists_on_defined_lanes(call) {
            return None;
        }
        if is_bytewise(call) {
            return Some(1);
        }
        if !call.is_lanewise_intrinsic() {
            return None;
        }
    }
    let treats_elements_alike =
        !matches!(inst.opcode(), Opcode::PHI | Opcode::ShuffleVector | Opcode::InsertElement | Opcode::ExtractValue);
    // It will also be run on the bytes before the first.
    if !treats_elements_alike || !inst.is_pure() || inst.may_create_poison() {
        return None;
    }
    bytes_per_element(*inst, hvx)
}

fn is_bytewise(call: Call<'_>) -> bool {
    let name = call.hexagon_intrinsic().unwrap_or_default();
    name.strip_prefix("V6.").is_some_and(|name| BYTEWISE.contains(&name.trim_end_matches(".128B")))
}

fn insists_on_defined_lanes(call: Call<'_>) -> bool {
    let mut slots = call.arguments().map(Use::attribute_slot).chain([AttributeSlot::Result]);
    slots.any(|slot| call.has_attribute(slot, Attribute::NoUndef))
}

fn fills_register(vector: Value<'_>, hvx: Hvx<'_>) -> bool {
    vector.ty().bits() == Some(8 * hvx.width as u64)
}

/// The bytes of output that one element of a vector stands for, whatever its own size.
fn bytes_per_element(vector: Value<'_>, hvx: Hvx<'_>) -> Option<i64> {
    let elements = i64::from(vector.ty().lanes()?);
    (hvx.width % elements == 0).then(|| hvx.width / elements)
}

/// After how many bytes of output an invariant vector repeats.
fn period(mut vector: Value<'_>, hvx: Hvx<'_>) -> Option<i64> {
    if let Some(cast) = vector.as_cast_of(Opcode::BitCast)
        && fills_register(vector, hvx)
    {
        vector = cast.source();
    }
    if vector.is_zero() {
        return Some(1);
    }
    let is_splat = vector.splat_value().is_some();
    if is_splat { bytes_per_element(vector, hvx) } else { None }
}

/// A store, and the loop's vector instructions that compute its value.
struct Computation<'a, 'ir> {
    store: &'a VectorAccess<'ir>,
    chain: Chain<'ir>,
}

impl<'a, 'ir> Computation<'a, 'ir> {
    fn of(store: &'a VectorAccess<'ir>, body: &Body<'ir>) -> Option<Self> {
        let chain = Chain::of(store.inst.data(), body, LONGEST_CHAIN, |inst| inst.ty().is_vector())?;
        Some(Self { store, chain })
    }
}

/// Whether two vectors come by the same operations from loads that lie as far apart as their stores. The lag moves
/// bytes from one vector of an iteration into the next, which must do the same with them.
fn is_alike<'ir>(
    own: &Computation<'_, 'ir>,
    model: &Computation<'_, 'ir>,
    addresses: &FxHashMap<Inst<'ir>, Address<'ir>>,
) -> bool {
    if own.chain.instructions.len() != model.chain.instructions.len() {
        return false;
    }
    // Chains of one shape list their instructions in the same order.
    let mut pairs = own.chain.instructions.iter().zip(&model.chain.instructions);
    let twins: FxHashMap<_, _> = pairs.clone().map(|(inst, twin)| (**inst, **twin)).collect();
    let twin_of = |value| twins.get(&value).copied().unwrap_or(value);
    let distance = model.store.offset() - own.store.offset();
    twin_of(own.store.inst.data()) == model.store.inst.data()
        && pairs.all(|(inst, twin)| match (addresses.get(inst), addresses.get(twin)) {
            (Some(from), Some(twin_from)) => {
                inst.ty() == twin.ty() && from.family == twin_from.family && twin_from.offset - from.offset == distance
            }
            _ => inst.is_same_operation(*twin) && inst.operands().map(twin_of).eq(twin.operands()),
        })
}
