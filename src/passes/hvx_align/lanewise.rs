//! Decides whether a loop may be peeled to the alignment of its output.
//!
//! Where each byte of the output depends only on the inputs at a fixed distance from it, the loop may work on windows
//! that start a little earlier, at the output's aligned blocks. Its results then need no shift. The first store is
//! masked, and the vector that is then missing at the end is computed as the source computes it.

use rustc_hash::FxHashMap;

use super::access::{Access, Survey};
use super::chain::Chain;
use super::machine::Hvx;
use super::streams::Stream;
use crate::ir::{Attribute, AttributeSlot, Block, Call, Editor, Inst, Opcode, Value};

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

fn is_bytewise(call: Inst<'_>) -> bool {
    let name = call.as_call().and_then(|call| call.hexagon_intrinsic()).unwrap_or_default();
    name.strip_prefix("V6.").is_some_and(|name| BYTEWISE.contains(&name.trim_end_matches(".128B")))
}

fn insists_on_defined_lanes(call: Call<'_>) -> bool {
    let slots = (0..call.argument_count()).map(AttributeSlot::Parameter).chain([AttributeSlot::Result]);
    slots.into_iter().any(|slot| call.has_attribute(slot, Attribute::NoUndef))
}

/// Makes the loop's operations safe on the arbitrary bytes before the first.
pub fn prepare<'ir>(body: Block<'ir>, editor: &mut Editor<'ir>) {
    body.instructions().filter(|inst| inst.ty().is_vector()).for_each(|inst| editor.drop_poison_flags(inst));
}

/// The output bytes that one lane of a vector stands for.
fn lane_bytes(value: Value<'_>, hvx: Hvx<'_>) -> Option<i64> {
    let lanes = i64::from(value.ty().lanes()?);
    (hvx.width % lanes == 0).then(|| hvx.width / lanes)
}

/// After how many bytes an invariant vector repeats.
fn period(mut vector: Value<'_>, hvx: Hvx<'_>) -> Option<i64> {
    if vector.operator() == Some(Opcode::BitCast) && vector.ty().bits() == Some(8 * hvx.width as u64) {
        vector = vector.operand(0);
    }
    if vector.is_zero() { Some(1) } else { lane_bytes(vector, hvx).filter(|_| vector.splat_value().is_some()) }
}

/// The least shift, in bytes, that the instruction's result follows its vector operands in.
fn granule<'ir>(inst: Inst<'ir>, hvx: Hvx<'ir>) -> Option<i64> {
    let is_register = inst.ty().bits() == Some(8 * hvx.width as u64) && inst.ty().is_vector();
    let own = match inst.opcode() {
        Opcode::Load => return is_register.then_some(1),
        Opcode::BitCast if is_register && inst.operand(0).ty().is_vector() => 1,
        Opcode::Call if insists_on_defined_lanes(inst.as_call()?) => return None,
        Opcode::Call if is_bytewise(inst) => 1,
        Opcode::Call if !inst.as_call()?.is_lanewise_intrinsic() => return None,
        Opcode::BitCast | Opcode::PHI | Opcode::ShuffleVector | Opcode::InsertElement | Opcode::ExtractValue => {
            return None;
        }
        // It will also be run on the bytes before the first.
        _ => lane_bytes(*inst, hvx).filter(|_| inst.is_pure() && !inst.may_create_poison())?,
    };
    inst.operands().try_fold(own, |most, operand| {
        let is_inside = operand.as_inst().is_some_and(|operand| operand.block() == inst.block());
        match (operand.ty().is_vector(), is_inside) {
            (true, false) => Some(most.max(period(operand, hvx)?)),
            (false, true) => None,
            _ => Some(most),
        }
    })
}

/// The chain of the last vector that an iteration stores, if the loop can be peeled.
pub fn last_vector<'ir>(survey: &Survey<'ir>, streams: &[Stream<'_, 'ir>], hvx: Hvx<'ir>) -> Option<Chain<'ir>> {
    let body = survey.block;
    let mut outputs = streams.iter().filter(|stream| stream.run.is_store());
    let output = outputs.next().filter(|_| outputs.next().is_none())?;
    let is_whole = |stream: &Stream<'_, 'ir>| {
        let is_apart = stream.run.is_store() || stream.run.first().address.family != output.run.first().address.family;
        is_apart && stream.stride == output.stride && stream.run.members.iter().all(|member| !member.is_partial)
    };
    let members: usize = streams.iter().map(|stream| stream.run.members.len()).sum();
    let is_on_grid = |offset: i64| (offset - output.run.bytes.start) % hvx.width == 0;
    if members != survey.events.len()
        || !streams.iter().all(is_whole)
        || output.run.members.len() as i64 * hvx.width != output.stride
        || !output.run.members.iter().all(|member| member.size == hvx.width && is_on_grid(member.address.offset))
    {
        return None;
    }

    let alignment = output.run.members.iter().map(|member| member.inst.alignment()).max()? as i64;
    for inst in body.instructions().filter(|inst| inst.ty().is_vector()) {
        let stays_a_vector = |user: Value<'ir>| {
            let user = user.as_inst().filter(|user| user.block() == body);
            user.is_some_and(|user| user.ty().is_vector() || user.opcode() == Opcode::Store)
        };
        if granule(inst, hvx)? > alignment || !inst.uses().iter().all(|site| stays_a_vector(site.user)) {
            return None;
        }
    }

    // Bytes move from one vector of an iteration into the next, so all of them must be computed alike.
    let loads: FxHashMap<_, _> = survey.accesses().map(|access| (*access.inst, access.address)).collect();
    let chain = |store: &Access<'ir>| Chain::of(store.vector(), body, LONGEST_CHAIN, |inst| inst.ty().is_vector());
    let last = *output.run.members.iter().max_by_key(|member| member.address.offset)?;
    let model = chain(last)?;
    let is_alike = |store: &&Access<'ir>| {
        let Some(own) = chain(store) else { return false };
        let distance = last.address.offset - store.address.offset;
        let twins: FxHashMap<_, _> =
            own.instructions.iter().zip(&model.instructions).map(|(a, b)| (**a, **b)).collect();
        let twin = |value| twins.get(&value).copied().unwrap_or(value);
        let matches = |(a, b): (&Inst<'ir>, &Inst<'ir>)| match (loads.get(a), loads.get(b)) {
            (Some(x), Some(y)) => a.ty() == b.ty() && x.family == y.family && y.offset - x.offset == distance,
            _ => a.is_same_operation(*b) && a.operands().map(twin).eq(b.operands()),
        };
        twin(store.vector()) == last.vector()
            && own.instructions.len() == model.instructions.len()
            && own.instructions.iter().zip(&model.instructions).all(matches)
    };
    let has_inputs =
        !model.instructions.is_empty() || period(last.vector(), hvx).is_some_and(|period| period <= alignment);
    (has_inputs && output.run.members.iter().all(is_alike)).then_some(model)
}
