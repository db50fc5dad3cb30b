//! Carries out a plan.

use rustc_hash::FxHashMap;

use super::flow::pointer_operands;
use super::plan::{Fate, Link, Narrow, Plan, Step};
use super::rules::Rules;
use super::sites::Purpose;
use crate::ir::{Attribute, AttributeSlot, Call, Editor, Inst, Intrinsic, Opcode, Predicate, Value};

/// The attributes that speak of null, which in a narrow space is other bits, and may be a valid address.
pub const NULL_ATTRIBUTES: [Attribute; 2] = [Attribute::NonNull, Attribute::DereferenceableOrNull];

pub fn apply<'ir>(plan: &Plan<'ir>, rules: Rules<'ir>, editor: &mut Editor<'ir>) {
    let casts: Vec<_> =
        plan.casts.iter().map(|cast| editor.insert_space_cast(cast.pointer, cast.space, cast.before)).collect();
    let mut recasts = Vec::new();
    let links: Vec<_> = plan.links.iter().map(|link| retype(link, rules, &mut recasts, editor)).collect();
    let made = |narrow| match narrow {
        Narrow::Ready(value) => value,
        Narrow::Link(link) => *links[link],
        Narrow::Cast(cast) => *casts[cast],
    };
    for (link, &inst) in plan.links.iter().zip(&links) {
        for (index, &narrow) in pointer_operands(inst).zip(&plan.operands[link.operands.clone()]) {
            editor.old_set_pointer_operand(inst, index, made(narrow));
        }
        if let Some(mask) = inst.as_call() {
            editor.old_fit_pointer_mask(mask);
            redeclare(mask, &[AttributeSlot::Result, AttributeSlot::Parameter(0)], editor);
        }
    }

    let (replacing, plain): (Vec<_>, Vec<_>) =
        plan.steps.iter().partition(|step| matches!(step.site.purpose, Purpose::Cast | Purpose::Offer));
    for step in plain {
        let inst = step.site.inst;
        editor.old_set_pointer_operand(inst, step.site.index, made(step.narrow));
        match inst.opcode() {
            Opcode::ICmp => editor.drop_poison_flags(inst),
            Opcode::Call => {
                redeclare(inst.as_call().expect("it is a call"), &[AttributeSlot::Parameter(step.site.index)], editor)
            }
            _ => {}
        }
    }
    // One step's narrow pointer may be the instruction that an earlier one replaced.
    let mut replaced: FxHashMap<Value<'ir>, Value<'ir>> = FxHashMap::default();
    let latest = |replaced: &FxHashMap<_, _>, value| {
        std::iter::successors(Some(value), |value| replaced.get(value).copied()).last().expect("it has a first")
    };
    for step in &replacing {
        let narrow = latest(&replaced, made(step.narrow));
        let result = if step.site.purpose == Purpose::Cast { Some(narrow) } else { offer(step, narrow, editor) };
        if let Some(result) = result {
            replaced.insert(*step.site.inst, editor.replace(step.site.inst, result));
        }
    }

    for &(widening, narrow) in &plan.widenings {
        if !widening.is_used() && !widening.is_erased() {
            let (narrow, integer) = (latest(&replaced, narrow), widening.operand(0).as_inst());
            editor.erase_in_favour_of(widening, narrow);
            integer
                .filter(|&integer| *integer != narrow)
                .into_iter()
                .for_each(|integer| editor.erase_dead_chain(integer));
        }
    }
    if !replacing.is_empty() {
        let chains = plan.links.iter().map(|link| link.inst).chain(links).chain(casts).chain(recasts);
        editor.erase_dead_cycles(&chains.collect::<Vec<_>>());
    }
}

/// The instruction that is to compute the link's narrow form. Its operands are still flat.
fn retype<'ir>(
    link: &Link<'ir>,
    rules: Rules<'ir>,
    recasts: &mut Vec<Inst<'ir>>,
    editor: &mut Editor<'ir>,
) -> Inst<'ir> {
    let inst = if link.fate == Fate::Kept { editor.insert_copy(link.inst, link.inst) } else { link.inst };
    editor.set_result_space(inst, link.space);
    if link.fate == Fate::Recast {
        let recast =
            editor.insert_space_cast(*inst, rules.flat, inst.point_after().expect("a link has a place after it"));
        editor.redirect_to_cast(recast);
        recasts.push(recast);
    }
    if inst.opcode() == Opcode::GetElementPtr && !inst.is_inbounds_gep() && !rules.is_noop(link.space) {
        // Outside its object, a narrow address may wrap where the flat one did not.
        editor.drop_poison_flags(inst);
    }
    inst
}

fn redeclare<'ir>(call: Call<'ir>, narrowed: &[AttributeSlot], editor: &mut Editor<'ir>) {
    for &slot in narrowed {
        // A narrow null need not be aligned, and a call that accesses no byte may be given one.
        for attribute in NULL_ATTRIBUTES.into_iter().chain([Attribute::NoUndef]) {
            editor.remove_call_attribute(call, slot, attribute);
        }
        if call.intrinsic() == Intrinsic::PtrMask {
            editor.remove_call_attribute(call, slot, Attribute::Alignment);
        }
    }
    editor.redeclare_intrinsic(call);
}

/// What should replace an intrinsic of the target, if it does not just decline or change in place.
fn offer<'ir>(step: &Step<'ir>, narrow: Value<'ir>, editor: &mut Editor<'ir>) -> Option<Value<'ir>> {
    let call = step.site.inst.as_call().filter(|call| !call.is_erased())?;
    let result = editor.old_offer_to_intrinsic(call, step.site.index, narrow)?;
    if result == **call {
        for attribute in NULL_ATTRIBUTES {
            editor.remove_call_attribute(call, AttributeSlot::Parameter(step.site.index), attribute);
        }
        return None;
    }
    // The target answers a test of the space from the type alone, but null is in no window.
    let says_yes = result.ty().int_width() == Some(1) && result.is_constant() && !result.is_zero();
    if says_yes && step.may_be_null {
        let null = call.operand(step.site.index).ty().null().constant_in_space(step.space);
        return Some(editor.build_before(*call).compare(Predicate::Ne, narrow, null));
    }
    Some(result)
}
