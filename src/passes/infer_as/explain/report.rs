//! What `print<ferrule-address-spaces>` prints.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::causes::Cause;
use super::census::{Census, Group, addresses};
use super::reach::{Reach, TRIPS, repeats};
use super::tracer::Tracer;
use crate::analysis::words::counted;
use crate::ir::{Editor, Function, Module};
use crate::passes::infer_as::mode::Mode;

pub fn report<'ir>(module: Module<'ir>, functions: &[Function<'ir>], mode: Mode, editor: &Editor<'ir>) -> String {
    let tracer = Tracer::new(functions, mode, editor);
    let mut text = String::new();
    for &function in functions {
        text += &accesses_in(function, &tracer);
    }
    let reach = Reach::new(module);
    text + &ranking(&Census::take(&tracer, &reach), &reach, editor)
}

/// The function's accesses by space, and its generic ones by cause.
fn accesses_in<'ir>(function: Function<'ir>, tracer: &Tracer<'_, 'ir>) -> String {
    let rules = &tracer.rules(function);
    let mut by_space = BTreeMap::<u32, usize>::new();
    let mut by_cause = BTreeMap::<&str, usize>::new();
    for address in addresses(function, rules) {
        if rules.is_flat(address.value()) {
            *by_cause.entry(Cause::of(address, rules, tracer.with_all_callers()).kind).or_default() += 1;
        } else if let Some(space) = address.value().ty().address_space() {
            *by_space.entry(space).or_default() += 1;
        }
    }
    let mut text = format!("Accesses in '{}':\n", function.name());
    for (space, count) in by_space {
        text += &format!("  {}: {count}\n", rules.space_name(space));
    }
    if !by_cause.is_empty() {
        text += &format!("  generic: {}\n", by_cause.values().sum::<usize>());
    }
    for (kind, count) in by_cause {
        text += &format!("    {kind}: {count}\n");
    }
    text
}

/// A cause's gain is how often its accesses are estimated to run.
fn ranking<'ir>(census: &Census<'ir>, reach: &Reach<'ir>, editor: &Editor<'ir>) -> String {
    if census.in_kernels.is_empty() && census.for_other_modules.is_empty() {
        return String::new();
    }
    let runs = reach.runs(editor);
    let gain = |group: &Group<'ir>| {
        let each =
            group.accesses.iter().map(|&access| runs[&access.function()].saturating_mul(repeats(access, editor)));
        each.fold(0, u64::saturating_add)
    };
    let mut ranked: Vec<_> = census.in_kernels.iter().map(|group| (gain(group), group)).collect();
    ranked.sort_by_key(|&(gain, _)| Reverse(gain));

    let accesses = |count| counted(count, "access", "accesses");
    let mut text = format!("Causes by estimated gain, with each loop counted {TRIPS} times:\n");
    for (gain, group) in ranked {
        let Cause { kind, story, .. } = &group.cause;
        text += &format!("  {gain} for {}, {kind} {}: {story}\n", accesses(group.accesses.len()), whereabouts(group));
    }
    if !census.for_other_modules.is_empty() {
        text += &format!("  0 for {} that no kernel here runs\n", accesses(census.count_for_other_modules()));
    }
    text
}

fn whereabouts(group: &Group<'_>) -> String {
    let subject = group.subject();
    let function = subject.as_inst().map_or(subject, |inst| *inst.function());
    subject.source_line().map_or_else(|| format!("in `{}`", function.demangled_name()), |line| format!("at {line}"))
}
