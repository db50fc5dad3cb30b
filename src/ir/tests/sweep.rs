//! Calls every public method of `ir` with every value of the scene, and every pair, that its signature lets through.
//!
//! A crash ends the tests. Otherwise each call must return, or panic with a message of its own; and some must panic.

use std::hint::black_box;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use super::scene::{Scene, message_of, try_on_scene};
use crate::domain::address::Address;
use crate::domain::int::{Bits, Flags, Int, Sign};
use crate::ir::*;

struct Method {
    text: &'static str,
    arity: usize,
    /// `None` where the arguments are not of the kinds that the signature asks for.
    call: for<'ir> fn(&[Value<'ir>], Module<'ir>, &mut Editor<'ir>) -> Option<()>,
}

/// `(a, b) => call, call;` gives a [`Method`] for each call, with `module` and `editor` in scope.
macro_rules! methods {
    ($module:ident, $editor:ident; $($arguments:tt => $($call:expr),+;)*) => {
        &[$($(methods!(@one $module, $editor, $arguments, $call),)+)*]
    };
    (@one $module:ident, $editor:ident, ($($argument:ident),+), $call:expr) => {
        Method {
            text: stringify!($call),
            arity: [$(stringify!($argument)),+].len(),
            #[allow(unused_variables, clippy::unit_arg)]
            call: |arguments, $module, $editor| {
                let &[$($argument),+] = arguments else { unreachable!() };
                black_box($call);
                Some(())
            },
        }
    };
}

fn call_of(value: Value<'_>) -> Option<Call<'_>> {
    value.as_inst()?.as_call()
}

fn access_of(value: Value<'_>) -> Option<Access<'_>> {
    value.as_inst()?.as_access()
}

/// Reads every role that a view of the instruction has beyond those that `view!` declares.
fn read_view(inst: Inst<'_>) -> usize {
    match inst.view() {
        View::Return(exit) => exit.value_use().into_iter().count(),
        View::Branch(branch) => [branch.if_true(), branch.if_false()].len(),
        View::Switch(switch) => switch.cases().filter(|&(_, to)| to != switch.default()).count(),
        View::Phi(phi) => phi.incoming().filter_map(|(_, from)| phi.value_from(from)).count(),
        View::Atomic(atomic) => atomic.atomic_kind() as usize,
        View::Gep(gep) => gep.indices().count() + usize::from(gep.is_inbounds()),
        View::Compare(compare) => compare.predicate() as usize,
        View::Shuffle(shuffle) => shuffle.picks().count(),
        View::Select(select) => select.arm_use(true).position(),
        View::ExtractValue(extract) => extract.path().len(),
        View::Call(call) => match call.intrinsic_view() {
            IntrinsicView::MaskedAccess(masked) => [masked.mask(), masked.pass_through()].len(),
            IntrinsicView::Assumption(assumption) => assumption.addresses().count(),
            IntrinsicView::Unary(unary) => unary.has_poison_case().into(),
            _ => 0,
        },
        _ => 0,
    }
}

/// These edit nothing, and may answer for an erased instruction, a declaration, or values of two functions.
const READS: &[Method] = methods! { module, editor;
    (a) => a.kind(), a.name(), a.source_line(), a.is_constant(), a.operator(), a.is_swift_error(), a.operand_count(),
        a.uses(), a.users().count(), a.has_more_uses_than(1), a.is_used(), a.operands().count(), a.splat_value(),
        a.is_undef_or_poison(), a.is_zero(), a.as_unsigned(), a.is_local(), a.is_extern_weak(), a.constant_element(9),
        a.constant_in_space(3), Value::constant_vector(&[a, a]), a.is_thread_dependent(), a.addressed_block(), a.text(), a.ty().is_void(),
        (a.ty().void(), a.ty().pointer(3), module.triple()), a.ty().struct_of(&[a.ty()]),
        (a.as_branch(), a.as_switch(), a.as_return(), a.as_phi(), a.as_load(), a.as_store(), a.as_compare()),
        (a.as_binary(), a.as_binary_of(Opcode::Add), a.as_cast(), a.as_cast_of(Opcode::ZExt)),
        a.operator().map(|opcode| (opcode.is_binary(), opcode.is_cast())),
        a.operand_uses().map(|operand| (operand.value(), operand.inst(), operand.block())).collect::<Vec<_>>(),
        a.demangled_name(), a.operand_uses().next()?.attribute_slot(), a.operand_uses().next()?.stated_alignment(),
        module.stated_range(a), editor.wants_remarks(a);
    (a) => (a.ty().is_pointer(), a.ty().is_struct(), a.ty().is_aggregate(), a.ty().is_vector(), a.ty().is_data()),
        (a.ty().int_width(), a.ty().lanes(), a.ty().bits(), a.ty().array_length(), a.ty().address_space()),
        a.ty().contained().count(), a.ty().element(), a.ty().scalar(), a.ty().vector(2), a.ty().in_space(3),
        a.ty().with_int_width(7), a.ty().poison(), a.ty().undef(), a.ty().int(-1), a.ty().null(),
        module.store_size(a.ty()), module.offset_of(a.ty(), 1), module.store_size(a.as_global()?.value_type()),
        module.offset_of(a.as_global()?.value_type(), 0);
    (a) => (a.as_global()?.implicit_alignment(), a.as_global()?.initial_value()), a.is_used_by_metadata(),
        a.as_argument().map(|it| (it.function(), it.position(), it.has_attribute(Attribute::ByVal)))?,
        a.as_block().map(|it| (it.instructions().count(), it.phis().count(), it.terminator(), it.first_insertion_point()))?,
        a.as_block().map(|it| (it.successors().count(), it.predecessors().count(), it.is_loop()))?,
        a.as_block().map(|it| (it.has_plain_edges(), it.has_address_taken()))?,
        a.as_function().map(|it| (it.signature(), it.result_type(), it.int_type(8), it.is_variadic(), it.blocks().count()))?,
        a.as_function().map(|it| (it.has_body(), it.is(Attribute::Naked), it.string_attribute(""), it.is_optimizable()))?,
        a.as_function().map(|it| (it.is_interposable(), it.has_exact_definition(), it.is_discardable_alone()))?,
        a.as_function().map(|it| (it.shares_comdat(), it.has_prefix_or_prologue(), it.is_entry_point()))?,
        a.as_function()?.is_launched(), a.as_function()?.has_plain_convention(), a.as_inst()?.is_removable(), a.as_function()?.argument(1),
        a.as_function().map(|it| (it.module().arch(), module.has_flag(""), module.is_straight_from_source()))?,
        a.as_function().map(|_| (module.has_assembly(), module.pointer_width(!0), module.index_width(!0)))?,
        Numbering::visiting(a.as_function()?, |_| {}).instructions().len(), BlockMap::new(a.as_function()?, ()).capacity(),
        a.as_function().map(|_| (editor.phase().map(Phase::precedes_link), editor.latest_function(), host_has_option("")))?;
    (a) => a.as_inst().map(|it| (it.opcode(), it.is_erased(), it.is_terminator(), it.is_exception_pad(), it.flags()))?,
        a.as_inst()?.lacks_any_of(Flags::default()), read_view(a.as_inst()?), a.as_inst()?.intrinsic(),
        a.as_inst()?.base_uses().count(), a.as_inst()?.lane_index(), a.as_inst()?.allocated_type(), (a.as_inst()?.as_transfer(), a.as_inst()?.as_binary_intrinsic(), a.as_inst()?.as_pointer_mask()),
        access_of(a).map(|it| (it.direction(), it.as_masked(), it.address_use(), it.stored_use(), it.data()))?,
        call_of(a).map(|it| (it.callee_use(), it.argument_count(), it.bundle_count(), it.is_must_tail()))?,
        call_of(a)?.argument(1), call_of(a)?.arguments().len(), call_of(a)?.pointer_arguments().count();
    (a) => a.only_user(), a.as_wide_unsigned(), a.raw_elements(), a.ty().wide_int(!0), a.ty().fixed_lane(),
        a.as_inst()?.is_pinned_to_top(), a.as_global()?.constant_value(), a.as_function().map(|_| module.is_little_endian())?;
    (a, b) => a.as_global()?.constant_at(4, b.ty());
    (a, b) => a.ty().constant_struct(&[b, a.ty().with_int_width(128).int(1)]), a.as_gep()?.constant_from(b, GepFlags::Keep);
};

/// These edit nothing, and must refuse an erased instruction.
const QUERIES: &[Method] = methods! { module, editor;
    (a) => a.as_inst()?.block(), a.as_inst()?.module(), a.as_inst()?.next(), a.as_inst()?.point_after(),
        a.as_inst()?.is_volatile(), a.as_inst()?.is_atomic(), a.as_inst()?.has_side_effects(), a.as_inst()?.may_write(),
        a.as_inst()?.touches_memory(), a.as_inst()?.always_continues(), a.as_inst()?.is_pure(),
        a.as_inst()?.may_create_poison(), a.as_inst()?.has_mark("dbg"), a.as_inst()?.is_trivially_dead(), a.as_inst()?.can_be_simplified(),
        a.as_inst()?.alias_tags(), access_of(a)?.alignment(), access_of(a)?.address(), a.is_defined_in_itself(),
        a.as_inst()?.has_poison_flags(),
        call_of(a)?.callee(), call_of(a)?.assembly(), call_of(a)?.assembly_constraints(), call_of(a)?.opaquely_copied(), call_of(a)?.hexagon_intrinsic(),
        call_of(a)?.is_lanewise_intrinsic(), call_of(a)?.is_foldable(),
        call_of(a)?.has_attribute(AttributeSlot::Parameter(99), Attribute::ByVal),
        module.stated_address(a), module.known_one_bits(a), module.object_size(a), module.gep_offset(a.as_gep()?).is_some(),
        editor.remark_analysis(c"Name", a, String::new),
        editor.remark_passed(c"Name", a, String::new), editor.remark_missed(c"Name", a, String::new);
    (a) => editor.target(main(module)).assumed_space(a), editor.target(main(module)).predicated_space(a),
        editor.target(main(module)).has_volatile_variant(a.as_inst()?, 3),
        editor.target(main(module)).flat_arguments(call_of(a)?).count(),
        editor.lowering(main(module))?.fuses_mask_and_test(a.as_inst()?);
    (a) => call_of(a)?.is_indirect(), call_of(a)?.fits(main(module)), call_of(a)?.has_string_attribute(""),
        editor.can_inline(call_of(a)?);
    (a, b) => a.as_inst()?.is_same_operation(b.as_inst()?);
};

/// These ask about types alone.
const TYPE_QUERIES: &[Method] = methods! { module, editor;
    (a) => editor.target(main(module)).is_legal(a.ty()), editor.lowering(main(module))?.machine_type(a.ty()),
        Some(editor.target(main(module))).map(|it| (it.flat_space(), it.is_noop_cast(!0, 0))),
        editor.target(main(module)).register_count(RegisterClass::Vector),
        editor.lowering(main(module)).map(|it| (it.is_free_space_cast(!0, 0), it.uses_soft_float(), it.extracts_bit_fields()));
    (a, b) => editor.lowering(main(module))?.is_free_truncation(a.ty(), b.ty());
};

/// These must refuse an erased instruction, and values of two functions.
const ANALYSES: &[Method] = methods! { module, editor;
    (a, b) => editor.effect_on(a.as_inst()?, b, a.as_inst()?), editor.known_bits(b, a.as_inst()?),
        editor.effect_on(a.as_inst()?, *main(module), b.as_inst()?),
        editor.fold(a.as_inst()?, &a.operands().skip(1).chain([b]).collect::<Vec<_>>()),
        editor.dominators(a.as_block()?.function()).span(b.as_block()?),
        editor.loop_headers(a.as_block()?.function())[b.as_block()?],
        BlockNumbers::new(a.as_block()?.function()).sort_unique(&mut vec![a.as_block()?, b.as_block()?]),
        Numbering::new(a.as_inst()?.function()).of(b.as_inst()?),
        Some(editor.evolution(a.as_block()?.function())).map(|it| matches!(it.view(it.of_pointer(b)), ScevView::Other));
    (a) => editor.trip_count(a.as_block()?), editor.loop_depth(a.as_block()?), editor.unrolling(a.as_block()?),
        editor.has_loop_flag(a.as_block()?, "flag");
};

/// As [`ANALYSES`], but each call that returns needs a new scene.
const EDITS: &[Method] = methods! { module, editor;
    (a) => editor.erase(a.as_inst()?), editor.mark(a.as_inst()?, "ferrule.test"), editor.drop_poison_flags(a.as_inst()?),
        editor.add_flags(a.as_inst()?, Flags { no_unsigned_wrap: true, no_signed_wrap: true, strict: true }),
        editor.make_unsigned(a.as_inst()?), editor.make_volatile(access_of(a)?), editor.set_alignment(access_of(a)?, 16),
        editor.exclude_space(a.as_inst()?, 5), editor.set_result_space(a.as_inst()?, 3), editor.redirect_to_cast(a.as_inst()?),
        editor.fit_pointer_mask(a.as_inst()?.as_pointer_mask()?), editor.redeclare_intrinsic(call_of(a)?),
        editor.change_intrinsic(call_of(a)?, "llvm.ptrmask"),
        editor.remove_call_attribute(call_of(a)?, AttributeSlot::Parameter(99), Attribute::NonNull),
        editor.set_loop_flag(a.as_block()?, "flag"), editor.remove_default(a.as_switch()?),
        editor.retain_cases(a.as_switch()?, |_| false), editor.defer(Deferred::FoldTerminator(a.as_block()?)),
        editor.defer(Deferred::EndHere(a.as_block()?)), editor.defer(Deferred::Return(a.as_block()?)),
        editor.defer(Deferred::Unroll(a.as_block()?, 4)), editor.defer(Deferred::FreeConstantGlobal(a.as_global()?)),
        editor.build_before(a.as_inst()?).intrinsic("llvm.trap", &[]),
        editor.insert_phi(a.ty(), a.as_inst()?.block());
    (a) => editor.mark_invariant(a.as_load()?), editor.mark_unclobbered(a.as_load()?),
        editor.make_direct(call_of(a)?, module.functions().find(|function| function.name() == "other")?),
        editor.append_arguments(call_of(a)?, &[]), editor.insert_reshaped_call(call_of(a)?, &[], &[]),
        editor.defer(Deferred::Inline(call_of(a)?)), editor.set_returned(a.as_return()?, None);
    (a, b) => editor.set_returned(a.as_return()?, Some(b)), editor.move_variables(a, b);
    (a, b) => editor.insert_if_else(a, b.as_inst()?), editor.copy_blocks(&[a.as_block()?, b.as_block()?]),
        editor.end_with_jump(a.as_block()?, b.as_block()?), editor.rename_predecessor(a.as_block()?, b.as_block()?, a.as_block()?),
        editor.end_with_branch(b.as_block()?, a, b.as_block()?, b.as_block()?);
    (a) => editor.close_loops(&[a.as_block()?]), {
        let next = a.as_block()?.successors().next()?;
        let edge = editor.split_edges(&[a.as_block()?], next).block();
        editor.split_edges(&[edge], next);
        editor.absorb_successor(edge)
    };
    (a, b) => editor.insert_copy(a.as_inst()?, b.as_inst()?), editor.move_ahead_of(a.as_inst()?, b.as_inst()?),
        editor.set_operand(a.operand_uses().last()?, b), editor.set_pointer_operand(a.operand_uses().next()?, b),
        editor.add_incoming(a.as_phi()?, b, a.as_phi()?.block()), editor.add_incoming(a.as_phi()?, a, b.as_block()?),
        editor.copy_alias_tags(a.as_inst()?, b.as_inst()?), editor.replace(a.as_inst()?, b),
        editor.replace_and_simplify(a.as_inst()?, b), editor.replace_with_constant(a, b),
        editor.replace_in_blocks(a, &[b.as_inst()?]), editor.insert_space_cast(a, 4, b.as_inst()?),
        editor.erase_in_favour_of(a.as_inst()?, b), editor.offer_to_intrinsic(a.operand_uses().next()?, b),
        editor.set_callee(call_of(a)?, b.as_function()?), editor.split_edges(&[a.as_block()?], b.as_block()?),
        editor.insert_conditional_block(a, b.as_inst()?);
};

/// These go before the last instruction of `main`, so they must also refuse any value of another function.
const BUILDS: &[Method] = methods! { module, editor;
    (a) => at_end(module, editor).freeze(a), at_end(module, editor).lane(a, 1), at_end(module, editor).splat(a, 2),
        { at_end(module, editor).freeze(a); at_end(module, editor).empty_assembly() },
        at_end(module, editor).opaque_copy(a, 'v'), at_end(module, editor).call_external(c"declared", &[a]),
        at_end(module, editor).intrinsic("llvm.amdgcn.is.shared", &[a]),
        if LLVM_MAJOR >= 20 { *at_end(module, editor).fake_use(&[a]) } else { at_end(module, editor).freeze(a) },
        at_end(module, editor).resize(a, a.ty().with_int_width(7), Sign::Signed),
        at_end(module, editor).bitcast(a, a.ty().with_int_width(8).vector(4)),
        at_end(module, editor).address_of(a, a.ty().with_int_width(64)),
        at_end(module, editor).load(a.ty().with_int_width(8), a), at_end(module, editor).field(a, 1);
    (a, b) => at_end(module, editor).with_field(a, 0, b), at_end(module, editor).copy(aligned(a), aligned(b), 8),
        Some(at_end(module, editor)).map(|it| it.fill(aligned(a), it.resize(b, b.ty().with_int_width(8), Sign::Signed), 8));
    (a, b) => at_end(module, editor).compare(Predicate::Eq, a, b), at_end(module, editor).binary(Opcode::URem, a, b),
        at_end(module, editor).select(a, b, b), at_end(module, editor).add_bytes(a, b), at_end(module, editor).store(a, b),
        at_end(module, editor).shuffle(a, b, 0..3), at_end(module, editor).with_lane(a, 1, b),
        at_end(module, editor).masked_load(b.ty().with_int_width(32), a, b),
        at_end(module, editor).masked_store(b, a, b),
        at_end(module, editor).overloaded_intrinsic("llvm.ctlz", a.ty(), &[a, b]);
};

/// These must refuse a declaration.
const ON_BODIES: &[Method] = methods! { module, editor;
    (a) => a.as_function()?.entry(), editor.dominators(a.as_function()?), editor.loop_headers(a.as_function()?),
        editor.evolution(a.as_function()?), editor.target(a.as_function()?), editor.lowering(a.as_function()?),
        editor.copy_function(a.as_function()?, "copy"), editor.make_internal(a.as_function()?),
        editor.set_parameter_spaces(a.as_function()?, &vec![None; a.as_function()?.arguments().len()]),
        editor.append_parameters(a.as_function()?, &[a.ty()]), editor.reshape(a.as_function()?, &[], &[], a.ty()),
        editor.rename(a.as_function()?, "name"), editor.insert_stack_object(a.as_function()?, 8, 4),
        editor.frequencies(a.as_function()?), editor.clean_up("verify<domtree>", vec![a.as_function()?]),
        { editor.make_internal(a.as_function()?); editor.defer(Deferred::FreeFunction(a.as_function()?)) },
        editor.defer(Deferred::Empty(a.as_function()?)), editor.defer(Deferred::DeleteUnreachableBlocks(a.as_function()?));
};

/// These take declarations, and pass over instructions that are erased already.
const TOLERANT_EDITS: &[Method] = methods! { module, editor;
    (a) => editor.erase_dead_chain(a.as_inst()?), editor.erase_dead_cycles(&[a.as_inst()?]),
        editor.shared_variable(module, a.ty(), c"main"), editor.set_string_attribute(a.as_function()?, "key", ""),
        editor.remove_attribute(a.as_function()?, AttributeSlot::Parameter(99), Attribute::NonNull),
        editor.state_range(a.as_function()?, AttributeSlot::Parameter(0), &Int::wrapping_range(1, 5, 32)),
        editor.state_address(a.as_function()?, AttributeSlot::Parameter(1), Address::new(Bits::of(0, !0), true)),
        editor.make_convergent(a.as_function()?), editor.remove_string_attribute(a.as_function()?, "key"),
        editor.extend_argument_effects(a.as_function()?);
};

fn main(module: Module<'_>) -> Function<'_> {
    module.functions().find(|function| function.has_body()).unwrap()
}

fn at_end<'a, 'ir>(module: Module<'ir>, editor: &'a mut Editor<'ir>) -> Builder<'a, 'ir> {
    editor.build_before(main(module).instructions().last().unwrap())
}

fn aligned(pointer: Value<'_>) -> Aligned<'_> {
    Aligned { pointer, alignment: 4 }
}

fn has_erased(arguments: &[Value<'_>]) -> bool {
    arguments.iter().any(|value| value.as_inst().is_some_and(Inst::is_erased))
}

fn functions_of<'ir>(arguments: &[Value<'ir>]) -> Vec<Function<'ir>> {
    let mut owners: Vec<_> = arguments.iter().filter_map(|value| value.owner()).collect();
    owners.dedup();
    owners
}

type MustRefuse = for<'ir> fn(&[Value<'ir>]) -> bool;

#[derive(PartialEq)]
enum Effect {
    Reads,
    Edits,
}

fn check_message(message: &str, method: &Method) {
    let accidents = ["assertion", "index out of", "attempt to", "called `"];
    assert!(!accidents.iter().any(|start| message.starts_with(start)), "{}: {message}", method.text);
}

/// Tries the choices of arguments from number `next` on, until one edits the scene. Says whether one returned.
fn try_choices<'ir>(
    (method, effect, must_refuse): (&Method, &Effect, MustRefuse),
    next: &mut Option<usize>,
    scene: &Scene<'ir>,
    editor: &mut Editor<'ir>,
) -> bool {
    let (count, mut has_returned) = (scene.values.len(), false);
    for choice in next.take().unwrap()..count.pow(method.arity as u32) {
        let arguments = &[scene.values[choice % count], scene.values[choice / count]][..method.arity];
        let is_misuse = must_refuse(arguments);
        match catch_unwind(AssertUnwindSafe(|| (method.call)(arguments, scene.module, editor))) {
            Ok(None) => {}
            Err(panic) => check_message(message_of(&panic), method),
            Ok(Some(())) => {
                let names: Vec<_> = arguments.iter().map(|value| value.name()).collect();
                assert!(!is_misuse, "assertion: {} accepts {names:?}", method.text);
                has_returned = true;
                if *effect == Effect::Edits {
                    *next = Some(choice + 1);
                    break;
                }
            }
        }
    }
    has_returned
}

fn sweep(methods: &[Method], effect: Effect, must_refuse: MustRefuse) {
    for method in methods {
        let (mut next, mut has_returned) = (Some(0), false);
        while next.is_some() {
            let outcome = try_on_scene(|scene, editor| {
                has_returned |= try_choices((method, &effect, must_refuse), &mut next, scene, editor);
            });
            // Some misuses show only when the run ends.
            if let Err(panic) = outcome {
                check_message(message_of(&panic), method);
            }
        }
        assert!(has_returned, "{} accepts nothing", method.text);
    }
}

#[test]
fn reads_never_crash() {
    sweep(READS, Effect::Reads, |_| false);
    sweep(TYPE_QUERIES, Effect::Reads, |_| false);
}

#[test]
fn queries_refuse_erased_instructions() {
    sweep(QUERIES, Effect::Reads, has_erased);
}

#[test]
fn analyses_refuse_erased_and_foreign_values() {
    sweep(ANALYSES, Effect::Reads, |arguments| has_erased(arguments) || functions_of(arguments).len() > 1);
}

#[test]
fn edits_refuse_erased_and_foreign_values() {
    sweep(EDITS, Effect::Edits, |arguments| has_erased(arguments) || functions_of(arguments).len() > 1);
    sweep(TOLERANT_EDITS, Effect::Edits, |_| false);
}

#[test]
fn the_builder_refuses_erased_and_foreign_values() {
    // What it adds changes nothing that the scene holds.
    sweep(BUILDS, Effect::Reads, |arguments| {
        has_erased(arguments) || functions_of(arguments).iter().any(|function| function.name() != "main")
    });
}

#[test]
fn what_needs_a_body_refuses_a_declaration() {
    sweep(ON_BODIES, Effect::Edits, |arguments| {
        arguments[0].as_function().is_some_and(|function| !function.has_body())
    });
}

fn public_methods(folder: &Path, names: &mut Vec<String>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if !path.is_dir() {
            let text = std::fs::read_to_string(path).unwrap();
            let headers = text.lines().filter_map(|line| line.strip_prefix("    pub fn "));
            names.extend(headers.map(|header| header.split(['(', '<']).next().unwrap().to_owned()));
        } else if !path.ends_with("tests") {
            public_methods(&path, names);
        }
    }
}

#[test]
fn no_public_method_is_left_out() {
    let mut names = Vec::new();
    public_methods(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/ir"), &mut names);
    assert!(names.len() > 200);
    let tests = [include_str!("sweep.rs"), include_str!("misuse.rs"), include_str!("scene.rs")].concat();
    // These two take no handle.
    names.retain(|name| name != "greater" && name != "register");
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let called: Vec<_> =
        tests.split(['.', ':']).filter_map(|rest| rest.split(|letter| !is_in_name(letter)).next()).collect();
    names.retain(|name| !called.contains(&name.as_str()));
    assert_eq!(names, [""; 0]);
}
