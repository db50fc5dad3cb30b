//! Reads one call. All the calls of a function share the nodes of its arguments and its result.

use super::builder::{Builder, is_pointer};
use crate::domain::offsets::Shift;
use crate::domain::space::Pointer;
use crate::ir::{Argument, Attribute, Call, Function, Intrinsic, IntrinsicView};
use crate::passes::infer_as::memory::fact::{Fact, Origin};
use crate::passes::infer_as::memory::model::{Access, Action, Leak};

pub fn add<'ir>(builder: &mut Builder<'_, 'ir>, call: Call<'ir>) {
    match call.intrinsic_view() {
        IntrinsicView::Transfer(copy) if !call.is_volatile() => {
            let source = builder.operand(copy.source_use());
            builder.access(copy.destination_use(), copy.length().as_unsigned().into(), Action::CopyFrom(source));
        }
        IntrinsicView::Fill(fill) => {
            builder.access(fill.destination_use(), fill.length().as_unsigned().into(), builder.write_of(fill.byte()));
        }
        IntrinsicView::PointerMask(_) if is_pointer(**call) => {
            builder.derive(*call, call.base_uses(), Pointer::MASKED, Some(Shift::ANY));
        }
        // These neither access memory nor keep the pointer.
        IntrinsicView::Other(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) => {}
        IntrinsicView::Other(Intrinsic::Other) if builder.rules.target.predicated_space(**call).is_some() => {}
        // An earlier round of the whole pass has hidden this pointer from LLVM.
        IntrinsicView::None if call.opaquely_copied().is_some_and(is_pointer) => {
            builder.derive(*call, call.arguments(), Pointer::NOWHERE, None);
        }
        _ => match builder.graph.callee(call).map(|callee| &builder.graph.members[callee]) {
            Some(callee) if callee.body_is_final() && call.bundle_count() == 0 => {
                follow(builder, call, callee.function)
            }
            Some(callee) => {
                expect_anything(builder, call, callee.function);
                builder.give_up_on(*call);
            }
            None => builder.give_up_on(*call),
        },
    }
}

fn follow<'ir>(builder: &mut Builder<'_, 'ir>, call: Call<'ir>, callee: Function<'ir>) {
    let mut arguments = call.arguments();
    for (parameter, argument) in callee.arguments().zip(&mut arguments) {
        if !is_pointer(*parameter) {
            continue;
        }
        if parameter.has_attribute(Attribute::ByVal) {
            // The parameter is an object of its own, which the call fills.
            let source = builder.operand(argument);
            let address = builder.node(*parameter);
            let length = builder.rules.module.object_size(*parameter).into();
            builder.model.accesses.push(Access { at: **call, address, length, action: Action::CopyFrom(source) });
        } else if call.has_attribute(argument.attribute_slot(), Attribute::ByVal) {
            // Only the call says that it is copied, so the parameter points to a copy that is no object here.
            pass_anything(builder, call, parameter);
            builder.leak(argument);
        } else {
            builder.pass_on(argument, *parameter);
        }
    }
    for variadic in arguments {
        builder.leak(variadic);
    }
    if is_pointer(**call) {
        let returned = builder.node(*callee);
        let result = builder.node(**call);
        builder.model.edges.push((returned, result));
    }
}

/// The call is not followed, but may run this body all the same. So to the callee it is an unknown caller.
fn expect_anything<'ir>(builder: &mut Builder<'_, 'ir>, call: Call<'ir>, callee: Function<'ir>) {
    for parameter in callee.arguments().filter(|parameter| is_pointer(**parameter)) {
        pass_anything(builder, call, parameter);
    }
    let returned = builder.node(*callee);
    builder.model.leaks.push(Leak { pointer: returned, at: **call });
}

fn pass_anything<'ir>(builder: &mut Builder<'_, 'ir>, call: Call<'ir>, parameter: Argument<'ir>) {
    let unknown = builder.model.add_node(Fact::unknown(Origin::Opaque(*call)));
    let parameter = builder.node(*parameter);
    builder.model.edges.push((unknown, parameter));
}
