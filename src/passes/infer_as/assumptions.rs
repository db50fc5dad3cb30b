//! Keeps the user's assumptions about a pointer's space until the inference has read them.
//!
//! From LLVM 22 on, `drop-unnecessary-assumes` takes a test of a space to say nothing of its pointer, and drops an
//! assumption whose test has no other use. So [`keep`] gives each such test a *keeper*, a use that means nothing, and
//! [`release`] takes that away again.
//!
//! ```text
//! %is_global = call i1 @llvm.nvvm.isspacep.global(ptr %p)
//! call void (...) @llvm.fake.use(i1 %is_global, i64 KEEPER)
//! call void @llvm.assume(i1 %is_global)
//! ```

use rustc_hash::FxHashSet;

use super::guards;
use super::mode::Mode;
use super::rules::Rules;
use crate::analysis::link::precedes_link;
use crate::ir::{Arch, Assumption, Call, Editor, Inst, IntrinsicView, LLVM_MAJOR, Module, Opcode, Value};

pub const LLVM_DROPS_THEM: bool = LLVM_MAJOR >= 22;
/// Tells a keeper from a use of the program's own. Metadata would be lost where LLVM merges two keepers.
const KEEPER: u64 = u64::from_be_bytes(*b"\0ferrule");

pub fn keep<'ir>(module: Module<'ir>, editor: &mut Editor<'ir>) {
    if !may_lose_assumptions(module) {
        return;
    }
    let mode = Mode::of_module(module, None, editor);
    for assumption in calls_of("llvm.assume", module).into_iter().filter_map(|call| as_assumption(*call)) {
        let function = assumption.function();
        let Some(rules) = Rules::new(function, editor, mode).filter(|_| function.is_optimizable()) else { continue };
        // LLVM would put a constant into a use of the whole condition, or into one after the assumption.
        for test in guards::answered_by(assumption.condition(), &rules) {
            editor.build_before(**assumption).fake_use(&[test, function.int_type(64).int(KEEPER as i64)]);
        }
    }
}

pub fn release<'ir>(module: Module<'ir>, editor: &mut Editor<'ir>) {
    if !may_lose_assumptions(module) {
        return;
    }
    let is_before_link = precedes_link(module, editor);
    let mut tests = Vec::new();
    let mut seen = FxHashSet::default();
    for keeper in calls_of("llvm.fake.use", module).into_iter().filter(|&call| is_keeper(call)) {
        let kept = keeper.arguments().filter_map(|argument| argument.value().as_inst());
        tests.extend(kept.filter(|&test| seen.insert(test)));
        editor.erase(*keeper);
    }
    // The link's run has yet to read the assumptions. Otherwise the code generator gets none, as without the plugin.
    if !is_before_link {
        for &test in &tests {
            let negations: Vec<_> =
                test.users().filter_map(Value::as_inst).filter(|user| user.opcode() == Opcode::Xor).collect();
            for negation in negations {
                erase_if_only_assumed(negation, editor);
            }
            erase_if_only_assumed(test, editor);
        }
    }
    for test in tests {
        editor.erase_dead_chain(test);
    }
}

fn is_keeper(call: Call<'_>) -> bool {
    call.arguments().any(|argument| argument.value().as_unsigned() == Some(KEEPER))
}

/// Only these two targets can test a pointer's space.
fn may_lose_assumptions(module: Module<'_>) -> bool {
    LLVM_DROPS_THEM && matches!(module.arch(), Arch::Amdgpu | Arch::Nvptx)
}

fn erase_if_only_assumed<'ir>(condition: Inst<'ir>, editor: &mut Editor<'ir>) {
    let assumptions: Option<Vec<_>> = condition.users().map(|user| as_assumption(user.as_inst()?)).collect();
    for assumption in assumptions.unwrap_or_default() {
        editor.erase(**assumption);
    }
    editor.erase_dead_chain(condition);
}

fn as_assumption(inst: Inst<'_>) -> Option<Assumption<'_>> {
    match inst.as_call()?.intrinsic_view() {
        IntrinsicView::Assumption(assumption) => Some(assumption),
        _ => None,
    }
}

/// Found from the declaration, so that no body is read.
fn calls_of<'ir>(intrinsic: &str, module: Module<'ir>) -> Vec<Call<'ir>> {
    let declaration = module.functions().find(|function| !function.has_body() && function.name() == intrinsic);
    declaration.into_iter().flat_map(|function| function.users()).filter_map(|user| user.as_inst()?.as_call()).collect()
}
