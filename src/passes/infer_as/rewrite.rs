//! Carries out a plan. Pointers and their users change one at a time, so the IR is ill-typed until all have.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::plan::{CastId, Fate, Link, LinkId, Narrow, Plan, Step, Widening};
use super::registers;
use super::rules::Rules;
use super::sites::Purpose;
use super::twins::{NARROW_MAPA, Twins};
use crate::ir::{Attribute, AttributeSlot, Call, Editor, Inst, Predicate, Use, Value, View};

/// The attributes that speak of null, which in a narrow space is other bits, and may be a valid address.
pub const NULL_ATTRIBUTES: [Attribute; 2] = [Attribute::NonNull, Attribute::DereferenceableOrNull];

struct Rewriter<'a, 'ir> {
    plan: &'a Plan<'ir>,
    rules: &'a Rules<'ir>,
    editor: &'a mut Editor<'ir>,
    casts: PrimaryMap<CastId, Inst<'ir>>,
    /// The instruction that computes each link's narrow form.
    links: PrimaryMap<LinkId, Inst<'ir>>,
    /// The casts back to the flat space, for [`Fate::Recast`].
    recasts: Vec<Inst<'ir>>,
    /// What has taken the place of each instruction that a step has replaced.
    replacements: FxHashMap<Value<'ir>, Value<'ir>>,
}

pub fn apply<'ir>(plan: &Plan<'ir>, rules: &Rules<'ir>, editor: &mut Editor<'ir>) {
    let mut rewriter = Rewriter {
        plan,
        rules,
        editor,
        casts: PrimaryMap::with_capacity(plan.casts.len()),
        links: PrimaryMap::with_capacity(plan.links.len()),
        recasts: Vec::new(),
        replacements: FxHashMap::default(),
    };
    // Links may form cycles, so every narrow pointer is made before any is used.
    for cast in plan.casts.values() {
        let made = rewriter.editor.insert_space_cast(cast.pointer, cast.space, cast.before);
        rewriter.casts.push(made);
    }
    for &cast in &plan.never_null {
        registers::mark_never_null(rewriter.made(cast).as_inst().expect("it is a cast"), rewriter.editor);
    }
    for link in plan.links.values() {
        rewriter.retype(link);
    }
    for link in plan.links.keys() {
        rewriter.set_bases(link);
    }

    // The target looks at what it is offered, so that waits until the IR is well-typed again.
    let (replacing, in_place): (Vec<_>, Vec<_>) =
        plan.steps.iter().partition(|step| matches!(step.site.purpose, Purpose::Cast | Purpose::Offer));
    for step in in_place {
        rewriter.set_operand(step);
    }
    for step in &replacing {
        rewriter.replace_user(step);
    }

    for widening in &plan.widenings {
        rewriter.erase_if_unused(widening);
    }
    if !replacing.is_empty() {
        rewriter.erase_unused_chains();
    }
}

impl<'ir> Rewriter<'_, 'ir> {
    fn made(&self, narrow: Narrow<'ir>) -> Value<'ir> {
        match narrow {
            Narrow::Ready(value) => value,
            Narrow::Link(link) => *self.links[link],
            Narrow::Cast(cast) => *self.casts[cast],
        }
    }

    /// One step's narrow pointer may be the instruction that an earlier one replaced.
    fn latest(&self, mut value: Value<'ir>) -> Value<'ir> {
        while let Some(&replacement) = self.replacements.get(&value) {
            value = replacement;
        }
        value
    }

    /// Makes the instruction that is to compute the link's narrow form. Its operands are still flat.
    fn retype(&mut self, link: &Link<'ir>) {
        let inst = if link.fate == Fate::Kept { self.editor.insert_copy(link.inst, link.inst) } else { link.inst };
        self.editor.set_result_space(inst, link.space);
        if link.fate == Fate::Recast {
            let after = inst.point_after().expect("a link has a place after it");
            let recast = self.editor.insert_space_cast(*inst, self.rules.flat, after);
            self.editor.redirect_to_cast(recast);
            self.recasts.push(recast);
        }
        if inst.as_gep().is_some_and(|gep| !gep.is_inbounds()) && !self.rules.is_noop(link.space) {
            // Outside its object, a narrow address may wrap where the flat one did not.
            self.editor.drop_poison_flags(inst);
        }
        self.links.push(inst);
    }

    fn set_bases(&mut self, link: LinkId) {
        let inst = self.links[link];
        for (base, &narrow) in inst.base_uses().zip(self.plan.bases_of(link)) {
            self.editor.set_pointer_operand(base, self.made(narrow));
        }
        let Some(call) = inst.as_call() else { return };
        for slot in inst.base_uses().map(Use::attribute_slot).chain([AttributeSlot::Result]) {
            self.forget_null(call, slot);
            self.editor.remove_call_attribute(call, slot, Attribute::Alignment);
        }
        match inst.as_pointer_mask() {
            Some(mask) => {
                self.editor.fit_pointer_mask(mask);
                self.editor.redeclare_intrinsic(call);
            }
            // No other call is a link.
            None => self.editor.change_intrinsic(call, NARROW_MAPA),
        }
    }

    fn set_operand(&mut self, step: &Step<'ir>) {
        let operand = step.site.operand;
        self.editor.set_pointer_operand(operand, self.made(step.narrow));
        match operand.inst().view() {
            // The narrow forms need not have the same sign.
            View::Compare(compare) => self.editor.drop_poison_flags(*compare),
            View::Call(call) => {
                self.forget_null(call, operand.attribute_slot());
                match Twins::of(*call).and_then(|twins| twins.name_for(step.space)) {
                    Some(twin) => self.editor.change_intrinsic(call, &twin),
                    None => self.editor.redeclare_intrinsic(call),
                }
            }
            _ => {}
        }
    }

    /// A narrow null need not be aligned, and a call that accesses no byte may be given one. Without `noundef`, that
    /// is poison and no more.
    fn forget_null(&mut self, call: Call<'ir>, slot: AttributeSlot) {
        for attribute in NULL_ATTRIBUTES.into_iter().chain([Attribute::NoUndef]) {
            self.editor.remove_call_attribute(call, slot, attribute);
        }
    }

    /// A cast out of the flat space is the narrow pointer itself. What becomes of an intrinsic is up to the target.
    fn replace_user(&mut self, step: &Step<'ir>) {
        let narrow = self.latest(self.made(step.narrow));
        let result = if step.site.purpose == Purpose::Cast { Some(narrow) } else { self.offer(step, narrow) };
        if let Some(result) = result {
            let user = step.site.inst();
            let replacement = self.editor.replace(user, result);
            self.replacements.insert(*user, replacement);
        }
    }

    /// What should replace an intrinsic of the target, if it does not just decline or change in place.
    fn offer(&mut self, step: &Step<'ir>, narrow: Value<'ir>) -> Option<Value<'ir>> {
        let argument = step.site.operand;
        // The offer of another of its arguments may have replaced it.
        if argument.inst().is_erased() {
            return None;
        }
        let call = argument.inst().as_call()?;
        let result = self.editor.offer_to_intrinsic(argument, narrow)?;
        if result == **call {
            for attribute in NULL_ATTRIBUTES {
                self.editor.remove_call_attribute(call, argument.attribute_slot(), attribute);
            }
            return None;
        }
        // The target answers a test of the space from the type alone, but null is in no window.
        let says_yes = result.ty().int_width() == Some(1) && result.is_constant() && !result.is_zero();
        if says_yes && step.may_be_null {
            let null = argument.value().ty().null().constant_in_space(step.space);
            return Some(self.editor.build_before(*call).compare(Predicate::Ne, narrow, null));
        }
        Some(result)
    }

    fn erase_if_unused(&mut self, &Widening { flat, narrow }: &Widening<'ir>) {
        if flat.is_erased() || flat.is_used() {
            return;
        }
        let narrow = self.latest(narrow);
        let source = flat.as_cast().expect("a widening is a cast").source();
        self.editor.erase_in_favour_of(flat, narrow);
        // An `inttoptr` leaves its `ptrtoint` behind.
        if let Some(integer) = source.as_inst()
            && source != narrow
        {
            self.editor.erase_dead_chain(integer);
        }
    }

    /// A user that has been replaced, or has declined, may have been all that a chain was for.
    fn erase_unused_chains(self) {
        let mut chains: Vec<_> = self.plan.links.values().map(|link| link.inst).collect();
        chains.extend(self.links.values());
        chains.extend(self.casts.values());
        chains.extend(self.recasts);
        self.editor.erase_dead_cycles(&chains);
    }
}
