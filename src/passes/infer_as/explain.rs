//! The remarks on accesses, and the report of `print<ferrule-address-spaces>`.

use std::collections::BTreeMap;

use super::causes::Cause;
use super::memory::Memory;
use super::mode::Mode;
use super::plan::Plan;
use super::rules::{Rules, stands_alone};
use super::sites::{self, Purpose};
use crate::analysis::calls::CallGraph;
use crate::ir::{Editor, Function, Use};

pub fn remark_on_narrowed_accesses<'ir>(plan: &Plan<'ir>, rules: &Rules<'ir>, editor: &Editor<'ir>) {
    if !plan.steps.first().is_some_and(|step| editor.wants_remarks(*step.site.inst())) {
        return;
    }
    for step in &plan.steps {
        let access = match step.site.purpose {
            Purpose::Read => "read from",
            Purpose::Write => "write to",
            _ => continue,
        };
        let message = || format!("generic access became a {access} {} memory", rules.space_name(step.space));
        editor.remark_passed(c"Narrowed", *step.site.inst(), message);
    }
}

pub fn remark_on_generic_accesses<'ir>(functions: &[Function<'ir>], mode: Mode, editor: &Editor<'ir>) {
    let memory = trace_origins(functions, mode, editor);
    for &function in functions {
        let rules = Rules::of(function, editor, mode);
        for address in addresses(function, &rules) {
            if rules.is_flat(address.value()) {
                let Cause { story, advice, .. } = Cause::of(address, &rules, memory.as_ref());
                editor.remark_missed(c"Generic", address.user, || format!("access stays generic: {story}; {advice}"));
            }
        }
    }
}

/// Each function's accesses by space, and its generic ones by cause.
pub fn report<'ir>(functions: &[Function<'ir>], mode: Mode, editor: &Editor<'ir>) -> String {
    let memory = trace_origins(functions, mode, editor);
    let mut text = String::new();
    for &function in functions {
        let rules = Rules::of(function, editor, mode);
        let mut by_space = BTreeMap::<u32, usize>::new();
        let mut by_cause = BTreeMap::<&str, usize>::new();
        for address in addresses(function, &rules) {
            if rules.is_flat(address.value()) {
                *by_cause.entry(Cause::of(address, &rules, memory.as_ref()).kind).or_default() += 1;
            } else if let Some(space) = address.value().ty().address_space() {
                *by_space.entry(space).or_default() += 1;
            }
        }
        text += &format!("Accesses in '{}':\n", function.name());
        for (space, count) in by_space {
            text += &format!("  {}: {count}\n", rules.space_name(space));
        }
        if !by_cause.is_empty() {
            text += &format!("  generic: {}\n", by_cause.values().sum::<usize>());
        }
        for (kind, count) in by_cause {
            text += &format!("    {kind}: {count}\n");
        }
    }
    text
}

/// Only the solver for memory knows where a pointer's space was lost, so it also explains those that pass through none.
fn trace_origins<'ir>(functions: &[Function<'ir>], mode: Mode, editor: &Editor<'ir>) -> Option<Memory<'ir>> {
    let linked: Vec<_> = functions.iter().copied().filter(|&function| !stands_alone(function)).collect();
    Memory::solve(&CallGraph::new(&linked), mode, editor)
}

/// The address of each access, in any space.
fn addresses<'ir>(function: Function<'ir>, rules: &Rules<'ir>) -> Vec<Use<'ir>> {
    let mut addresses = Vec::new();
    for inst in function.instructions() {
        sites::visit(inst, rules, |operand, purpose| {
            if purpose.is_access() {
                addresses.push(operand);
            }
        });
    }
    addresses
}
