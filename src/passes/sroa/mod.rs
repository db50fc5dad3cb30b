//! Scalar replacement across calls.
//!
//! A stack object that never escapes can be reached only through the pointers that are derived from it. If a call is
//! given such a pointer, and no other argument leads to bytes that either writes, then nothing can tell whether the
//! callee works on the object or on a copy that is made before the call and put back after it. So the callee can take
//! those bytes as arguments and return them, and the object needs no address. If the callee unwinds, nothing is put
//! back; but an object that goes to an `invoke` escapes, so no handler can see that.
//!
//! 1. [`unroll`] makes the offsets of short loops constant.
//! 2. [`summarise`] finds what is done to each byte, callees first. [`versions`] finds where a parameter is
//!    [private](privacy), callers first. [`promote`] cuts such parameters into [`slots`], weighs their [`cost`], and
//!    moves them to [`homes`], as it does with the parts of an alloca that no index reaches.
//! 3. LLVM's SROA puts the homes and the freed objects in registers.
//! 4. [`prune`] drops the values that turn out to be unneeded, and [`inline`] the calls that are not worth keeping.
//!
//! The steps are repeated, since an object whose address was stored in another is freed only after that one.

mod convention;
mod cost;
mod counters;
mod explain;
mod homes;
mod inline;
mod interface;
mod lifetimes;
mod pointers;
mod pressure;
mod privacy;
mod promote;
mod prune;
mod roles;
mod scope;
mod slots;
mod summarise;
mod survey;
mod unroll;
mod versions;

use rustc_hash::FxHashSet;

use crate::analysis::calls::CallGraph;
use crate::analysis::link::precedes_link;
use crate::analysis::shifts::{KnownShifts, Shifts};
use crate::ir::{Arch, Editor, Module};
use convention::Convention;
pub use counters::COUNTERS;
use counters::PRUNE;
use promote::{Outcome, Promoter};
use scope::Reached;
use versions::Version;

/// Tells [`tidy`] which functions [`promote`] has changed, and whether it has reshaped them.
const CHANGED: &str = "ferrule-sroa";
const RESHAPED: &str = "reshaped";

const CLEAN_UP: &str = "sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg";

#[derive(Clone, Copy)]
pub struct Options {
    pub budget: u32,
    pub inlines: bool,
    pub unrolls: bool,
    pub is_only_for_gpus: bool,
}

/// `None` if the pass leaves this module alone.
fn convention_for<'ir>(module: Module<'ir>, editor: &Editor<'ir>, options: Options) -> Option<Convention> {
    // In a link, AMDGPU's attributor puts a caller's constants into a callee after LDS has been laid out.
    let is_before_amdgpu_link = module.arch() == Arch::Amdgpu && precedes_link(module, editor);
    let is_wanted = !options.is_only_for_gpus || matches!(module.arch(), Arch::Amdgpu | Arch::Nvptx);
    if is_wanted && !is_before_amdgpu_link { Convention::of(module) } else { None }
}

pub fn unroll<'ir>(module: Module<'ir>, editor: &mut Editor<'ir>, options: Options) {
    if !options.unrolls || convention_for(module, editor, options).is_none() {
        return;
    }
    let graph = scope::call_graph(module);
    let reached = Reached::new(&graph);
    let mut unrolled = Vec::new();
    for function in graph.members.values().map(|member| member.function) {
        if unroll::unroll_short_loops(function, &reached.roots(function, function), editor) {
            unrolled.push(function);
        }
    }
    editor.clean_up(CLEAN_UP, unrolled);
}

pub fn promote<'ir>(module: Module<'ir>, editor: &mut Editor<'ir>, options: Options) {
    let Some(convention) = convention_for(module, editor, options) else { return };
    let graph = scope::call_graph(module);
    let reached = Reached::new(&graph);
    let (versions, shifts) = find_versions(module, &graph, &reached, Some(options.budget), editor);
    let mut promoter = Promoter::new(&graph, &reached, convention, shifts);
    let (mut changed, mut relied_on) = (Vec::new(), Vec::new());
    for version in &versions {
        let is_summarised = version.is_final && reached.has_parameter_of(version.function);
        let (function, outcome) = promoter.rewrite(version, editor);
        if is_summarised && !function.has_exact_definition() {
            relied_on.push(function);
        }
        if outcome != Outcome::Unchanged {
            editor.set_string_attribute(function, CHANGED, if outcome == Outcome::Reshaped { RESHAPED } else { "" });
            changed.push(function);
        }
    }
    if changed.is_empty() {
        return;
    }
    // Another module's definition may be less optimised, and touch bytes that this one does not.
    for function in relied_on {
        editor.make_internal(function);
    }
    editor.clean_up("sroa", changed);
}

fn find_versions<'ir>(
    module: Module<'ir>,
    graph: &CallGraph<'ir>,
    reached: &Reached<'ir>,
    budget: Option<u32>,
    editor: &mut Editor<'ir>,
) -> (Vec<Version<'ir>>, KnownShifts<'ir>) {
    let mut shifts = KnownShifts::default();
    let outlook = summarise::summarise(graph, reached, &mut Shifts::new(module, &mut shifts, editor));
    (versions::make_versions(graph, &outlook, budget, editor), shifts)
}

pub fn tidy<'ir>(module: Module<'ir>, editor: &mut Editor<'ir>, options: Options) {
    let Some(convention) = convention_for(module, editor, options) else { return };
    let changed: Vec<_> = module.functions().filter(|function| function.string_attribute(CHANGED).is_some()).collect();
    let (mut functions, mut reshaped) = (Vec::new(), Vec::new());
    for member in CallGraph::new(&changed).members.values() {
        functions.push(member.function);
        // The mark may also have come with the input, from a dump that was taken between the stages.
        let is_ours = member.function.is_local() && !member.has_unknown_callers;
        if is_ours && member.function.string_attribute(CHANGED).as_deref() == Some(RESHAPED) {
            reshaped.push(member.function);
        }
    }
    for &function in &functions {
        editor.remove_string_attribute(function, CHANGED);
    }

    let mut pruned = reshaped.clone();
    pruned.retain(|&function| convention.may_shorten_result(function) && PRUNE.allows());
    let moved = prune::prune(&functions, &pruned, editor);
    for function in functions.iter_mut().chain(&mut reshaped) {
        *function = moved.get(function).copied().unwrap_or(*function);
    }
    if options.inlines {
        let reshaped: FxHashSet<_> = reshaped.into_iter().collect();
        inline::inline_cheap_calls(&functions, |function| reshaped.contains(&function), convention, editor);
    }
    editor.clean_up(CLEAN_UP, functions);
}

pub fn conclude<'ir>(module: Module<'ir>, editor: &mut Editor<'ir>, options: Options) {
    for function in module.functions() {
        pressure::forget(function, editor);
    }
    let is_asked = module.functions().next().is_some_and(|function| editor.wants_remarks(*function));
    let Some(convention) = convention_for(module, editor, options).filter(|_| is_asked) else { return };
    let graph = scope::call_graph(module);
    let reached = Reached::new(&graph);
    let (versions, shifts) = find_versions(module, &graph, &reached, None, editor);
    let mut promoter = Promoter::new(&graph, &reached, convention, shifts);
    let mut hindrances = explain::Hindrances::default();
    for version in &versions {
        hindrances.add(&promoter.pass_over(version, editor));
    }
    hindrances.remark(editor);
}
