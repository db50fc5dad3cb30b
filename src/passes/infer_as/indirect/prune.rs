//! Erases the pointers that only served calls which are now direct, also where they were passed from call to call.

use rustc_hash::FxHashMap;

use crate::ir::{Argument, Attribute, AttributeSlot, Editor, Use, Value, View};
use crate::passes::infer_as::callers::{Callers, rely_on_callers};
use crate::passes::infer_as::web::{Flag, Web};

/// With these, poison may not be passed even for a parameter that is unused.
const AGAINST_POISON: [Attribute; 4] =
    [Attribute::NoUndef, Attribute::Dereferenceable, Attribute::DereferenceableOrNull, Attribute::Returned];

pub fn erase_unneeded<'ir>(
    pointers: impl Iterator<Item = Value<'ir>>,
    callers: &Callers<'ir>,
    editor: &mut Editor<'ir>,
) {
    let mut is_plain = FxHashMap::default();
    // A pointer is needed if anything that is made from it is.
    let needed = Web::solve(pointers.filter(|pointer| !pointer.is_constant()), |pointer, made| {
        let mut is_needed = false;
        for operand in pointer.uses() {
            let plain =
                |parameter| *is_plain.entry(parameter).or_insert_with(|| callers.passed_for(parameter).is_some());
            match made_from(operand, plain) {
                Some(value) => made.push(value),
                None => is_needed = true,
            }
        }
        Flag(is_needed)
    });

    let mut dead = Vec::new();
    for pointer in needed.values().filter(|&pointer| *needed.fact(pointer) == Flag(false)) {
        dead.extend(pointer.as_inst());
        if let Some(parameter) = pointer.as_argument() {
            pass_nothing(parameter, callers, editor);
        }
    }
    editor.erase_dead_cycles(&dead);
}

/// The pointer that is all that comes of a use, if there is one.
fn made_from<'ir>(operand: Use<'ir>, is_plain: impl FnOnce(Argument<'ir>) -> bool) -> Option<Value<'ir>> {
    let user = operand.inst();
    match user.view() {
        View::Phi(_) | View::Select(_) | View::Cast(_) | View::Gep(_) | View::Load(_) => {
            (user.ty().is_pointer() && !user.has_side_effects()).then_some(*user)
        }
        View::Call(call) => {
            let callee = call.callee().filter(|callee| operand.position() < callee.arguments().len())?;
            let parameter = callee.argument(operand.position());
            is_plain(parameter).then_some(*parameter)
        }
        _ => None,
    }
}

fn pass_nothing<'ir>(parameter: Argument<'ir>, callers: &Callers<'ir>, editor: &mut Editor<'ir>) {
    let (function, poison) = (parameter.function(), parameter.ty().poison());
    let slot = AttributeSlot::Parameter(parameter.position());
    rely_on_callers(function, editor);
    editor.replace_with_constant(*parameter, poison);
    for attribute in AGAINST_POISON {
        editor.remove_attribute(function, slot, attribute);
    }
    for &call in callers.calls_of(function).expect("its callers are known") {
        editor.set_operand(call.argument(parameter.position()), poison);
        for attribute in AGAINST_POISON {
            editor.remove_call_attribute(call, slot, attribute);
        }
    }
}
