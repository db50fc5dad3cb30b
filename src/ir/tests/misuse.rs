//! Misuses that a sweep over values does not make, and the message that each gets.

use super::scene::{message_of, try_on_scene};
use crate::domain::int::{Int, Sign};
use crate::ir::*;

/// `"message" => call;` runs the call on a new scene.
macro_rules! refuses {
    ($scene:ident, $editor:ident; $($message:literal => $call:expr;)*) => {$(
        #[allow(unused_variables)]
        let outcome = try_on_scene(|$scene, $editor| drop(Box::new($call)));
        assert_eq!(outcome.as_ref().err().map(message_of), Some($message), "{}", stringify!($call));
    )*};
}

#[test]
fn wrong_kinds_are_named() {
    refuses! { scene, editor;
        "not a pointer" => scene.module.stated_address(scene.value("number"));
        "not an integer" => scene.value("pointer").ty().int(1);
        "not an object" => scene.module.object_size(scene.value("field"));
        "not a constant" => Value::constant_vector(&[scene.value("number")]);
        "a vector needs a lane" => Value::constant_vector(&[]);
        "the type has no values" => scene.block("exit").ty().poison();
        "no such width" => scene.value("number").ty().with_int_width(0);
        "no such address space" => scene.value("pointer").ty().in_space(1 << 24);
        "no such argument" => scene.call("masked").argument(2);
        "no such field" => scene.module.offset_of(scene.value("pair").ty(), 2);
        "no such alignment" => editor.set_alignment(scene.inst("load").as_access().unwrap(), 3);
        "no such parameter" => editor.state_range(scene.function("main"), AttributeSlot::Parameter(6), &Int::full(32));
        "the types differ" => editor.state_range(scene.function("main"), AttributeSlot::Result, &Int::full(8));
        "the types differ" => editor.replace(scene.inst("sum"), scene.value("pointer"));
        "no such edge" => editor.split_edges(&[scene.block("exit")], scene.block("loop"));
        "the edge cannot be split" => editor.split_edges(&[scene.block("call")], scene.block("pad"));
        "no such instruction can go there" => editor.build_before(scene.inst("phi")).freeze(scene.value("number"));
        "the name is not ours" => editor.mark(scene.inst("load"), "dbg");
        "the name is not ours" => editor.copy_function(scene.function("other"), "llvm.trap");
        "the name is still in use" => editor.take_name(scene.inst("sum"), scene.inst("load"));
        "the counter is not in the table of passes" => Counter::new(c"name", c"description").allows();
    }
}

#[test]
fn the_builder_checks_what_llvm_takes_for_granted() {
    refuses! { scene, editor;
        "the types differ in their lanes" =>
            editor.build_before(scene.inst("sum")).resize(scene.value("mask"), scene.value("number").ty().vector(2), Sign::Signed);
        "no such lane" => editor.build_before(scene.inst("sum")).lane(scene.value("mask"), 4);
        "no intrinsic is called x" => editor.build_before(scene.inst("sum")).intrinsic("x", &[]);
        "llvm.ctlz is overloaded" => editor.build_before(scene.inst("sum")).intrinsic("llvm.ctlz", &[]);
        "llvm.ctlz has no such overload" =>
            editor.build_before(scene.inst("sum")).overloaded_intrinsic("llvm.ctlz", scene.value("number").ty(), &[]);
        "llvm.ctlz takes only a number there" => {
            let [number, flag] = ["number", "shared"].map(|name| scene.value(name));
            editor.build_before(scene.inst("sum")).overloaded_intrinsic("llvm.ctlz", number.ty(), &[number, flag])
        };
        "the instruction is erased" => {
            let build = editor.build_before(scene.inst("slow"));
            build.editor.erase(scene.inst("slow"));
            build.freeze(scene.value("number"))
        };
        "the builder's place has moved" => {
            let build = editor.build_before(scene.inst("slow"));
            build.editor.move_ahead_of(scene.inst("slow"), scene.block("exit").first_insertion_point().unwrap());
            build.freeze(scene.value("number"))
        };
    }
}

#[test]
fn operands_that_are_part_of_the_form_stay() {
    refuses! { scene, editor;
        "the operand is part of its instruction's form" =>
            editor.set_operand(scene.value("field").as_gep().unwrap().indices().last().unwrap(), scene.value("number"));
        "the operand is part of its instruction's form" =>
            editor.set_operand(scene.call("count").argument(1), scene.value("shared"));
        "the operand is part of its instruction's form" =>
            editor.set_operand(scene.call("count").callee_use(), scene.value("declared"));
        "the operand is part of its instruction's form" =>
            editor.set_operand(scene.block("loop").terminator().operand_uses().last().unwrap(), scene.value("entry"));
    }
}

#[test]
fn nothing_is_left_to_dangle() {
    refuses! { scene, editor;
        "the instruction is still in use" => editor.erase(scene.inst("sum"));
        "the instruction is erased" => editor.take_name(scene.inst("dead_load"), scene.inst("dead_call"));
        "the block is newer than the table" => {
            let dominators = editor.dominators(scene.function("main"));
            dominators.span(editor.split_edges(&[scene.block("loop")], scene.block("exit")).block())
        };
        "the expression belongs to another function" => {
            let scev = editor.evolution(scene.function("other")).of_pointer(scene.value("other_pointer"));
            editor.evolution(scene.function("main")).view(scev)
        };
        "the edit is deferred twice" => [2, 4].map(|factor| editor.defer(Deferred::Unroll(scene.block("loop"), factor)));
        "a run that unrolls may defer nothing else" =>
            [Deferred::Unroll(scene.block("loop"), 2), Deferred::EndHere(scene.block("loop"))].map(|edit| editor.defer(edit));
        "the block does not end in unreachable" => editor.defer(Deferred::Return(scene.block("exit")));
        "a function that was replaced is still in use" => editor.set_parameter_spaces(scene.function("other"), &[None, Some(3)]);
    }
}
