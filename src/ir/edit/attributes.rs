//! Changes to the attributes of functions and calls.

use crate::domain::address::Address;
use crate::domain::int::{Int, Sign, low_mask};
use crate::ir::editor::Editor;
use crate::ir::handles::{AttributeSlot, Call, Function, Inst, Type};
use crate::sys::{FerruleAttribute as Attribute, FerruleChange as Change, *};

fn type_in<'ir>(function: Function<'ir>, slot: AttributeSlot) -> Type<'ir> {
    match slot {
        AttributeSlot::Result => function.result_type(),
        AttributeSlot::Parameter(position) => function.arguments().nth(position).expect("no such parameter").ty(),
        AttributeSlot::Function => panic!("not a parameter or a result"),
    }
}

/// Whether the values from `first` to `last` are some of those in `old`, but not all. Either range may wrap.
fn is_narrower(first: u64, last: u64, old: FerruleRange, width: u32) -> bool {
    let mask = low_mask(width);
    match old.kind {
        FerruleRangeKind::Unstated => last.wrapping_sub(first) & mask != mask,
        FerruleRangeKind::Empty => false,
        FerruleRangeKind::Values => {
            let [first, last, old_last] = [first, last, old.last].map(|value| value.wrapping_sub(old.first) & mask);
            first <= last && last <= old_last && (first, last) != (0, old_last)
        }
    }
}

impl<'ir> Editor<'ir> {
    pub fn remove_call_attribute(&mut self, call: Call<'ir>, slot: AttributeSlot, attribute: Attribute) {
        self.note_edit_of(*call);
        unsafe { LLVMRemoveCallSiteEnumAttribute(call.raw(), slot.raw(), ferrule_attribute_kind(attribute)) };
    }

    pub fn remove_attribute(&mut self, function: Function<'ir>, slot: AttributeSlot, attribute: Attribute) {
        self.note(function, Change::Instructions);
        unsafe { LLVMRemoveEnumAttributeAtIndex(function.raw(), slot.raw(), ferrule_attribute_kind(attribute)) };
    }

    pub fn set_string_attribute(&mut self, function: Function<'ir>, key: &str, value: &str) {
        self.note(function, Change::Instructions);
        let [key, value] = [key, value].map(FerruleText::new);
        unsafe {
            let context = function.ty().context();
            let made = LLVMCreateStringAttribute(context, key.data, key.length as u32, value.data, value.length as u32);
            LLVMAddAttributeAtIndex(function.raw(), AttributeSlot::Function.raw(), made);
        }
    }

    pub fn remove_string_attribute(&mut self, function: Function<'ir>, key: &str) {
        self.note(function, Change::Instructions);
        let (slot, key) = (AttributeSlot::Function.raw(), FerruleText::new(key));
        unsafe { LLVMRemoveStringAttributeAtIndex(function.raw(), slot, key.data, key.length as u32) };
    }

    /// Gives a parameter or result the shorter of the fact's two ranges, unless that would lose what is stated there.
    pub fn state_range(&mut self, function: Function<'ir>, slot: AttributeSlot, fact: &Int) {
        let width = fact.width();
        assert!(type_in(function, slot).int_width() == Some(width), "the types differ");
        let views = [Sign::Unsigned, Sign::Signed].map(|sign| fact.view(sign));
        let shorter = views.into_iter().min_by_key(|view| view.high - view.low).expect("there are two");
        let [first, last] = [shorter.low, shorter.high].map(|bound| bound as u64 & low_mask(width));
        if is_narrower(first, last, unsafe { ferrule_range_attribute(function.raw(), slot.raw()) }, width) {
            self.note(function, Change::Instructions);
            unsafe { ferrule_set_range_attribute(function.raw(), slot.raw(), width, first, last) };
        }
    }

    /// Adds to what is stated of a parameter or result.
    pub fn state_address(&mut self, function: Function<'ir>, slot: AttributeSlot, fact: Address) {
        assert!(type_in(function, slot).is_pointer(), "not a pointer");
        if fact.is_non_null && !function.has_attribute(slot, Attribute::NonNull) {
            self.set_attribute(function, slot, Attribute::NonNull, 0);
        }
        let stated = function.attribute(slot, Attribute::Alignment);
        if fact.alignment() > stated.map_or(1, |stated| unsafe { LLVMGetEnumAttributeValue(stated) }) {
            self.set_attribute(function, slot, Attribute::Alignment, fact.alignment());
        }
    }

    pub fn make_convergent(&mut self, function: Function<'ir>) {
        self.set_attribute(function, AttributeSlot::Function, Attribute::Convergent, 0);
    }

    fn set_attribute(&mut self, function: Function<'ir>, slot: AttributeSlot, attribute: Attribute, value: u64) {
        self.note(function, Change::Instructions);
        unsafe {
            let made = LLVMCreateEnumAttribute(function.ty().context(), ferrule_attribute_kind(attribute), value);
            LLVMAddAttributeAtIndex(function.raw(), slot.raw(), made);
        }
    }

    /// For a function that now reaches by name what it used to reach through an argument: it and its calls may do to
    /// any memory what they do to their arguments'. All its uses must be calls.
    pub fn extend_argument_effects(&mut self, function: Function<'ir>) {
        let extend =
            |holder| unsafe { ferrule_allow_effect_on_other_memory(holder, ferrule_effect_on_arguments(holder)) };
        for user in function.users() {
            let call = user.as_inst().and_then(Inst::as_call).expect("the function has a use that is no call");
            self.note_edit_of(*call);
            extend(call.raw());
        }
        self.note(function, Change::Instructions);
        extend(function.raw());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_narrower_just_where_it_is_a_proper_subset() {
        let values = |first: u64, last: u64| {
            (0..=last.wrapping_sub(first) & 7).fold(0u8, |set, step| set | 1 << ((first + step) & 7))
        };
        for bounds in 0..8u64.pow(4) {
            let [first, last, old_first, old_last] = [0, 3, 6, 9].map(|shift| bounds >> shift & 7);
            let (new, old) = (values(first, last), values(old_first, old_last));
            let stated = |kind| FerruleRange { kind, first: old_first, last: old_last };
            assert_eq!(is_narrower(first, last, stated(FerruleRangeKind::Unstated), 3), new != u8::MAX);
            assert!(!is_narrower(first, last, stated(FerruleRangeKind::Empty), 3));
            // No attribute holds every value.
            if old != u8::MAX {
                assert_eq!(
                    is_narrower(first, last, stated(FerruleRangeKind::Values), 3),
                    new & !old == 0 && new != old
                );
            }
        }
    }
}
