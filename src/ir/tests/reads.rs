//! What `ir` reads straight from memory must be what LLVM reports, and a view must name the right operand.

use super::scene::on_scene;
use crate::domain::int::Flags;
use crate::ir::*;
use crate::sys::*;

#[test]
fn the_layout_is_that_of_this_llvm() {
    assert_eq!(unsafe { check_host_layout() }, Ok(()));
}

#[test]
fn direct_reads_agree_with_the_c_api() {
    on_scene(|scene, _| unsafe {
        for &value in scene.values.iter().filter(|value| !value.as_inst().is_some_and(Inst::is_erased)) {
            let (raw, ty) = (value.raw(), value.ty());
            assert_eq!(ty.raw(), LLVMTypeOf(raw));
            assert_eq!(ty.is_vector(), LLVMGetTypeKind(ty.raw()) == LLVMTypeKind::LLVMVectorTypeKind);
            assert_eq!(value.is_constant(), !LLVMIsAConstant(raw).is_null());
            assert_eq!(value.as_argument().is_some(), !LLVMIsAArgument(raw).is_null());
            assert_eq!(value.as_global().is_some(), !LLVMIsAGlobalVariable(raw).is_null());
            if value.operator().is_some() {
                let theirs = (0..LLVMGetNumOperands(raw) as u32).map(|position| LLVMGetOperand(raw, position));
                assert!(value.operands().map(Value::raw).eq(theirs));
            }
            if let Some(inst) = value.as_inst() {
                assert_eq!(inst.next().map_or(std::ptr::null_mut(), |next| next.raw()), LLVMGetNextInstruction(raw));
                assert_eq!(inst.is_terminator(), !LLVMIsATerminatorInst(raw).is_null());
                assert_eq!(inst.as_binary().is_some(), !LLVMIsABinaryOperator(raw).is_null());
                assert_eq!(inst.as_cast().is_some(), !LLVMIsACastInst(raw).is_null());
            }
            if value.as_unsigned().is_some() {
                assert!(!value.is_used());
            } else if !value.is_zero() {
                let mut next = LLVMGetFirstUse(raw);
                for site in value.uses() {
                    assert_eq!(next, LLVMGetOperandUse(site.user.raw(), site.position() as u32));
                    next = LLVMGetNextUse(next);
                }
                assert!(next.is_null());
            }
        }
    });
}

#[test]
fn flags_are_read_as_they_are_written() {
    on_scene(|scene, _| {
        let none = Flags::default();
        let strict = Flags { strict: true, ..none };
        for (name, flags) in [
            ("sum", Flags { no_unsigned_wrap: true, no_signed_wrap: true, ..none }),
            ("field", Flags { no_signed_wrap: true, ..strict }),
            ("offset", Flags { no_unsigned_wrap: true, ..none }),
            ("either", strict),
            ("shift", strict),
            ("long", strict),
            ("next", none),
            ("fast", none),
        ] {
            assert!(scene.inst(name).flags() == flags, "{name}");
        }
        assert!(!scene.inst("fast").is_same_operation(scene.inst("slow")));
    });
}

#[test]
fn terminators_name_their_edges() {
    on_scene(|scene, _| {
        let [entry, body, call, exit] = ["entry", "loop", "call", "exit"].map(|name| scene.block(name));
        let branch = body.terminator().as_branch().unwrap();
        assert_eq!((branch.condition(), branch.if_true(), branch.if_false()), (scene.value("test"), body, exit));
        assert!(body.successors().eq([exit, body]));
        let switch = entry.terminator().as_switch().unwrap();
        assert_eq!((switch.condition(), switch.default()), (scene.value("number"), body));
        assert!(switch.cases().map(|(value, to)| (value.as_unsigned(), to)).eq([(Some(1), call), (Some(2), exit)]));
        assert!(entry.successors().eq([body, call, exit]));
    });
}

#[test]
fn masked_accesses_name_their_operands() {
    on_scene(|scene, editor| {
        let [pointer, mask] = ["pointer", "mask"].map(|name| scene.value(name));
        let load = scene.inst("lanes").as_access().unwrap();
        assert_eq!((load.alignment(), load.as_masked().unwrap().pass_through().is_zero()), (8, true));
        let build = editor.build_before(scene.inst("masked"));
        let made = [build.masked_load(load.ty(), pointer, mask), build.masked_store(**load, pointer, mask)];
        assert_eq!(
            made.map(|access| (access.direction(), access.alignment())),
            [(Direction::Load, 1), (Direction::Store, 1)]
        );
        assert_eq!(made[1].data(), **load);
        for access in made.into_iter().chain([load]) {
            build.editor.set_alignment(access, 64);
            assert_eq!((access.address(), access.as_masked().unwrap().mask(), access.alignment()), (pointer, mask, 64));
        }
    });
}

#[test]
fn numbers_survive_being_overwritten() {
    on_scene(|scene, _| {
        let function = scene.function("main");
        let numbering = Numbering::new(function);
        for inst in function.instructions().skip(3) {
            unsafe { (*inst.layout()).order = 0 };
        }
        assert!(function.instructions().map(|inst| numbering.of(inst)).eq(0..function.instructions().count()));
    });
}
