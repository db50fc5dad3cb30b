//! Gives each function its versions, from the kernels down, and points each call at one.
//!
//! A *version* is a function or a copy of it, with the parameters that are private in all its calls. Calls with the
//! same private parameters get a copy if that frees enough accesses for its size. The rest share the original:
//!
//! ```text
//! call void @f(ptr %stack, ptr %other_stack)      ; a copy, in which both are private
//! call void @f(ptr %stack, ptr %global)           ; the original, in which the first is
//! ```
//!
//! When a function's turn comes, all its calls are known, but for those that close a cycle. They count as unknown
//! callers, so each function is visited once.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::counters::COPY;
use super::lifetimes::possibly_dead;
use super::privacy::{Caller, Setting, Settings, Surroundings};
use super::roles::{Role, WORD, may_change};
use super::scope::may_be_reshaped;
use super::summarise::Outlook;
use super::survey::{Summaries, Touch};
use crate::analysis::calls::{CallGraph, MemberId};
use crate::analysis::copying::{affords_copies, may_be_copied, record_spent_budget};
use crate::ir::{Attribute, Call, Editor, Function};

/// A copy may have this many instructions for each word that is accessed through the parameters that it frees.
const INSTRUCTIONS_PER_ACCESS: f32 = 8.0;

pub struct Version<'ir> {
    pub member: MemberId,
    pub function: Function<'ir>,
    pub settings: Settings,
    /// Whether its calls run this very body, or will once it has been made internal.
    pub is_final: bool,
}

/// Calls of one function that have the same private parameters.
#[derive(Clone, Default)]
struct Group<'ir> {
    calls: Vec<Call<'ir>>,
    settings: Settings,
}

/// By the positions of the private parameters.
type Groups<'ir> = BTreeMap<Vec<usize>, Group<'ir>>;

/// Callees come before their callers, cycles aside. Without a budget, nothing is edited.
pub fn make_versions<'ir>(
    graph: &CallGraph<'ir>,
    outlook: &Outlook<'ir>,
    budget: Option<u32>,
    editor: &mut Editor<'ir>,
) -> Vec<Version<'ir>> {
    let mut versions = Vec::new();
    let mut groups: SecondaryMap<MemberId, Groups<'ir>> = SecondaryMap::new();
    for member in graph.members.keys().rev() {
        let first = versions.len();
        share_out(
            member,
            std::mem::take(&mut groups[member]),
            graph,
            &outlook.summaries,
            budget,
            editor,
            &mut versions,
        );
        add_calls(member, &versions[first..], graph, outlook, &mut groups);
    }
    versions.reverse();
    versions
}

fn share_out<'ir>(
    member: MemberId,
    groups: Groups<'ir>,
    graph: &CallGraph<'ir>,
    summaries: &Summaries<'ir>,
    budget: Option<u32>,
    editor: &mut Editor<'ir>,
    versions: &mut Vec<Version<'ir>>,
) {
    let function = graph.members[member].function;
    let is_recursive = graph.members[member].callers.iter().any(|&caller| caller <= member);
    let is_open = graph.members[member].has_unknown_callers || is_recursive;
    let mut groups: Vec<_> = groups.into_values().collect();
    if groups.iter().any(|group| !group.settings.is_empty()) && !may_be_reshaped(function) {
        groups.clear();
    }
    let everywhere = if is_open { Settings::new() } else { in_common(&groups) };
    let gain = |group: &Group<'ir>| {
        let further = group.settings.iter().filter(|(position, _)| !everywhere.contains_key(position));
        further.map(|(&position, setting)| accesses_freed(function, position, setting, summaries)).sum::<f32>()
    };
    groups.sort_by(|a, b| gain(a).total_cmp(&gain(b)));

    let mut copies = 0;
    // The last group needs no copy to have a body to itself.
    while groups.len() > usize::from(!is_open)
        && let Some(budget) = budget
        && let Some(freed) = groups.last().map(gain).filter(|&freed| freed > 0.0)
    {
        let size = function.instructions().count();
        if freed * INSTRUCTIONS_PER_ACCESS < size as f32 || !may_be_copied(function) || !COPY.allows() {
            break;
        }
        copies += 1;
        if !affords_copies(function, copies, size, budget) {
            record_spent_budget(function, budget, editor);
            break;
        }
        let Group { calls, settings } = groups.pop().expect("there is a last one");
        let copy = editor.copy_function(function, &name_of_version(function));
        for call in calls {
            editor.set_callee(call, copy);
        }
        versions.push(Version { member, function: copy, settings, is_final: true });
    }
    let settings = if is_open { Settings::new() } else { in_common(&groups) };
    versions.push(Version { member, function, settings, is_final: graph.members[member].body_is_final() });
}

pub fn name_of_version(function: Function<'_>) -> String {
    let name = function.name();
    if name.contains(".sroa") { name } else { name + ".sroa" }
}

fn in_common(groups: &[Group<'_>]) -> Settings {
    let Some((first, others)) = groups.split_first() else { return Settings::new() };
    let mut common = first.settings.clone();
    for group in others {
        merge(&mut common, &group.settings);
    }
    common
}

fn merge(settings: &mut Settings, others: &Settings) {
    settings.retain(|position, _| others.contains_key(position));
    for (position, setting) in settings {
        setting.add(&others[position]);
    }
}

/// In words. Only what some caller can then keep in a register counts.
fn accesses_freed<'ir>(function: Function<'ir>, position: usize, setting: &Setting, summaries: &Summaries<'ir>) -> f32 {
    let Some(footprint) = summaries.footprint(function.argument(position)) else { return 0.0 };
    let is_in_register = |&offset: &usize| setting.bytes[offset].calls_from_memory < setting.calls;
    footprint
        .loose_runs()
        .flatten()
        .filter(is_in_register)
        .map(|offset| footprint.at(offset).accesses / WORD as f32)
        .sum()
}

/// Files each call that the versions of one function make under its callee.
fn add_calls<'ir>(
    member: MemberId,
    versions: &[Version<'ir>],
    graph: &CallGraph<'ir>,
    outlook: &Outlook<'ir>,
    groups: &mut SecondaryMap<MemberId, Groups<'ir>>,
) {
    let (original, survey) = (graph.members[member].function, &outlook.surveys[member]);
    let mut arguments: FxHashMap<Call<'ir>, Vec<Touch<'ir>>> = FxHashMap::default();
    for &touch in &survey.touches {
        if let Role::Passes(call, _) = touch.role {
            arguments.entry(call).or_default().push(touch);
        }
    }
    let possibly_dead = &possibly_dead(original, survey);
    for Version { function, settings, .. } in versions {
        let summaries = &outlook.summaries;
        let caller = Caller { module: original.module(), survey, summaries, possibly_dead, settings };
        let calls_in = |function: Function<'ir>| function.instructions().filter_map(|inst| inst.as_call());
        for (surveyed, call) in calls_in(original).zip(calls_in(*function)) {
            let Some(callee) = graph.callee(call).filter(|&callee| callee < member) else { continue };
            let touches = arguments.get(&surveyed).map_or(&[][..], Vec::as_slice);
            let mut settings = caller.private_arguments(touches);
            add_copied_arguments(call, touches, &caller, &mut settings);
            // What is only ever indexed gains nothing, and would only set calls apart.
            let callee_function = graph.members[callee].function;
            settings.retain(|&position, setting| {
                !setting.bytes.is_empty() || !callee_function.argument(position).is_used()
            });
            let group = groups[callee].entry(settings.keys().copied().collect()).or_default();
            if group.calls.is_empty() {
                group.settings = settings;
            } else {
                merge(&mut group.settings, &settings);
            }
            group.calls.push(call);
        }
    }
}

/// A `byval` parameter is private whatever it is a copy of.
fn add_copied_arguments<'ir>(
    call: Call<'ir>,
    touches: &[Touch<'ir>],
    caller: &Caller<'_, 'ir>,
    settings: &mut Settings,
) {
    let callee = call.callee().expect("it is a direct call");
    for parameter in callee.arguments().filter(|parameter| parameter.has_attribute(Attribute::ByVal)) {
        let Some(footprint) = caller.summaries.footprint(parameter).filter(|_| may_change(call, callee)) else {
            continue;
        };
        let (argument, length) = (call.argument(parameter.position()), footprint.exact_end());
        let touch = touches.iter().find(|touch| touch.operand.position() == parameter.position());
        let bytes = match touch.and_then(|touch| caller.setting(touch.place, footprint)) {
            Some(setting) => setting.bytes,
            None => vec![Surroundings { calls_from_memory: 1, ..Surroundings::default() }; length],
        };
        settings.insert(parameter.position(), Setting { alignment: argument.stated_alignment(), calls: 1, bytes });
    }
}
