//! Reads one call. All the calls of a function share the nodes of its arguments and its result.

use super::builder::Builder;
use crate::domain::offsets::Shift;
use crate::domain::space::Pointer;
use crate::ir::{Attribute, Call, Function, Intrinsic, IntrinsicView};
use crate::passes::infer_as::memory::fact::Origin;
use crate::passes::infer_as::memory::model::{Access, Action};
use crate::passes::infer_as::sight::Callee;

pub fn add<'ir>(builder: &mut Builder<'_, 'ir>, call: Call<'ir>) {
    match call.intrinsic_view() {
        IntrinsicView::Transfer(copy) if !call.is_volatile() => {
            let source = builder.operand(copy.source_use()).only();
            builder.access(copy.destination_use(), copy.length().as_unsigned().into(), Action::CopyFrom(source));
        }
        IntrinsicView::Fill(fill) => {
            builder.access(fill.destination_use(), fill.length().as_unsigned().into(), builder.write_of(fill.byte()));
        }
        IntrinsicView::PointerMask(mask) if call.ty().is_pointer() => {
            builder.derive(*call, call.base_uses(), Pointer::MASKED, Some(Shift::ANY));
            builder.leak(mask.mask_use());
        }
        // These neither access memory nor keep the pointer.
        IntrinsicView::Other(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) => {}
        IntrinsicView::Other(Intrinsic::Other) if builder.rules.target.predicated_space(**call).is_some() => {}
        // An earlier round of the whole pass has hidden this pointer from LLVM.
        IntrinsicView::None if call.opaquely_copied().is_some_and(|copied| copied.ty().is_pointer()) => {
            builder.derive(*call, call.arguments(), Pointer::NOWHERE, None);
        }
        IntrinsicView::None => match builder.graph.callee(call).map(|callee| &builder.graph.members[callee]) {
            Some(callee) if callee.body_is_final() && call.bundle_count() == 0 => {
                follow(builder, call, callee.function)
            }
            Some(callee) => {
                expect_anything(builder, call, callee.function);
                builder.give_up_on(*call);
            }
            None if Callee::of(call, builder.graph) == Callee::Report => builder.give_up_on_result(*call),
            None => builder.give_up_on(*call),
        },
        _ => builder.give_up_on(*call),
    }
}

fn follow<'ir>(builder: &mut Builder<'_, 'ir>, call: Call<'ir>, callee: Function<'ir>) {
    let mut arguments = call.arguments();
    for (parameter, argument) in callee.arguments().zip(&mut arguments) {
        let targets = builder.nodes(*parameter);
        let is_pointer = parameter.ty().is_pointer();
        if is_pointer && parameter.has_attribute(Attribute::ByVal) {
            // The parameter is an object of its own, which the call fills.
            let action = Action::CopyFrom(builder.operand(argument).only());
            let length = builder.rules.module.object_size(*parameter).into();
            builder.model.accesses.push(Access { at: **call, address: targets.only(), length, action });
        } else if is_pointer && call.has_attribute(argument.attribute_slot(), Attribute::ByVal) {
            // Only the call says that it is copied, so the parameter points to a copy that is no object here.
            builder.pass_anything(targets, Origin::Opaque(*call));
            builder.leak(argument);
        } else {
            builder.pass_on(argument, targets);
        }
    }
    for variadic in arguments {
        builder.leak(variadic);
    }
    let returned = builder.result(callee);
    let result = builder.nodes(**call);
    builder.connect(returned, result, *call);
}

/// The call is not followed, but may run this body all the same. So to the callee it is an unknown caller.
fn expect_anything<'ir>(builder: &mut Builder<'_, 'ir>, call: Call<'ir>, callee: Function<'ir>) {
    for parameter in callee.arguments() {
        let targets = builder.nodes(*parameter);
        builder.pass_anything(targets, Origin::Opaque(*call));
        if parameter.has_attribute(Attribute::ByVal) {
            builder.leak_nodes(targets, **call);
        }
    }
    let returned = builder.result(callee);
    builder.leak_nodes(returned, **call);
}
