//! Keeps narrowing from costing registers.
//!
//! Where a link's flat form must stay, a narrow copy is alive beside it, perhaps round a whole loop. A cast of the flat
//! form is not, if it costs next to nothing:
//!
//! ```text
//! loop: %p = phi ptr [ %start, %entry ], [ %next, %loop ]    ; stays the only phi
//!       %narrow = addrspacecast ptr %p to ptr addrspace(3)
//!       store i32 0, ptr addrspace(3) %narrow
//!       call void @log(ptr %p)
//! ```
//!
//! On AMDGPU a cast to LDS tests for null, and its result needs a register. Without the test it is the low half of the
//! flat pointer. The intrinsic that says so means nothing to any analysis, so such casts are only marked at first, and
//! are replaced when all else is done.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashSet;

use super::counters::NULL_TEST;
use super::faults::Fault;
use super::flow::Flow;
use super::plan::{Fate, Link, Narrow, Plan};
use crate::domain::gpu::{CONSTANT, GLOBAL, NVPTX_CLUSTER, SHARED, STACK};
use crate::ir::{Arch, Editor, Inst, Module, Opcode, Value};

const NEVER_NULL: &str = "ferrule.nonnull";
const UNTESTED_CAST: &str = "llvm.amdgcn.addrspacecast.nonnull";

/// The links that the plan keeps in both forms, and that had better be cast.
pub fn better_cast<'ir>(plan: &Plan<'ir>, flow: &Flow<'ir>) -> FxHashSet<Value<'ir>> {
    let kept = plan.links.values().filter(|link| link.fate == Fate::Kept);
    let mut chosen: FxHashSet<_> = kept.filter(|link| is_better_cast(link, flow)).map(|link| *link.inst).collect();
    if !chosen.is_empty() {
        spare_strays(&mut chosen, plan, flow);
    }
    chosen
}

/// Outside its window a cast means nothing. So a pointer that may have strayed is not cast if narrow arithmetic might
/// then bring it back to its object.
fn spare_strays<'ir>(chosen: &mut FxHashSet<Value<'ir>>, plan: &Plan<'ir>, flow: &Flow<'ir>) {
    let returning = plan.links.iter().filter(|(_, link)| may_return(link.inst, flow) && !chosen.contains(&link.inst));
    let mut pending: Vec<_> = returning.map(|(id, _)| id).collect();
    let mut seen = EntitySet::new();
    while let Some(link) = pending.pop() {
        for &base in plan.bases_of(link) {
            let Narrow::Link(base) = base else { continue };
            let pointer = *plan.links[base].inst;
            if flow.fact(pointer).may_stray && !seen.contains(base) {
                seen.insert(base);
                chosen.remove(&pointer);
                pending.push(base);
            }
        }
    }
}

/// Whether it may take a pointer from outside its object back into it.
fn may_return<'ir>(link: Inst<'ir>, flow: &Flow<'ir>) -> bool {
    let is_unbounded = link.as_gep().is_some_and(|gep| !gep.is_inbounds()) || link.as_pointer_mask().is_some();
    is_unbounded && link.base_uses().any(|base| flow.fact(base.value()).may_stray)
}

fn is_better_cast<'ir>(link: &Link<'ir>, flow: &Flow<'ir>) -> bool {
    // A constant offset becomes part of the access, and needs no register.
    let is_constant = link.inst.as_gep().is_some_and(|gep| gep.indices().all(|index| index.value().is_constant()));
    if is_constant && !may_return(link.inst, flow) {
        return false;
    }
    // A test for null pays only in place of a phi. Anything else the code generator can move to where it is used.
    let is_phi = link.inst.as_phi().is_some();
    match (flow.rules.arch, link.space) {
        (Arch::Nvptx, GLOBAL | SHARED | NVPTX_CLUSTER | CONSTANT | STACK) | (Arch::Amdgpu, GLOBAL | CONSTANT) => true,
        (Arch::Amdgpu, SHARED) => is_phi || has_needless_null_test(*link.inst, SHARED, flow),
        (Arch::Amdgpu, STACK) => is_phi && !Fault::StackMovesUnderCast.is_present(),
        _ => false,
    }
}

/// Whether a cast of the flat pointer to that space is to be [marked](mark_never_null).
pub fn has_needless_null_test<'ir>(pointer: Value<'ir>, space: u32, flow: &Flow<'ir>) -> bool {
    let rules = &flow.rules;
    if rules.arch != Arch::Amdgpu || space != SHARED || !rules.mode.drops_null_tests || pointer.ty().is_vector() {
        return false;
    }
    let fact = flow.fact(pointer);
    fact.single_space() == Some(SHARED) && !fact.may_be_null
}

pub fn mark_never_null<'ir>(cast: Inst<'ir>, editor: &mut Editor<'ir>) {
    editor.mark(cast, NEVER_NULL);
}

pub fn drop_null_tests<'ir>(module: Module<'ir>, editor: &mut Editor<'ir>) {
    if module.arch() != Arch::Amdgpu {
        return;
    }
    for function in module.functions().filter(|function| function.is_optimizable()) {
        let is_marked = |inst: &Inst<'ir>| inst.opcode() == Opcode::AddrSpaceCast && inst.has_mark(NEVER_NULL);
        let marked: Vec<_> = function.instructions().filter(is_marked).collect();
        for cast in marked {
            if NULL_TEST.allows() {
                let flat = cast.as_cast().expect("it is a cast").source();
                let low_half = editor.build_before(cast).overloaded_intrinsic(UNTESTED_CAST, cast.ty(), &[flat]);
                editor.replace(cast, low_half);
            }
        }
    }
}
