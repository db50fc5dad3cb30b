//! Address-space inference.
//!
//! A *flat* pointer may address any space; each specific space is a *window* among the flat addresses. An access is
//! defined only inside the object that its pointer is based on. So where every object that a flat pointer can be based
//! on lies in one space, the access may name that space, and the pointer's arithmetic may be done there. To *narrow* a
//! pointer is to use that form of it; to *widen* one is to cast it to the flat space.
//!
//! In one function, [`flow`] finds the space of each pointer, [`planner`] decides what to narrow, and [`rewrite`] does
//! it. The module pass first works out what crosses each function's [`boundary`]:
//!
//! 1. [`memory`] finds what loads of pointers can give, and [`launch`] which of the rest can only be global.
//! 2. [`summary`] solves each function for symbolic inputs. That works because every step from object to pointer is a
//!    join. The one that is not, arithmetic on an integer, is followed only from a pointer that depends on no input.
//! 3. [`versions`] chooses from the summaries which callers can share a body, and [`copies`] makes the bodies.
//!
//! Before that, [`indirect`] finds whom calls through pointers reach. At the end, [`read_only`] marks helpers' loads.

pub mod assumptions;
mod bases;
mod boundary;
mod callers;
mod constants;
mod copies;
mod counters;
mod explain;
mod faults;
mod findings;
mod flow;
mod guards;
mod indirect;
mod integers;
mod launch;
mod leaves;
mod legality;
mod memory;
mod mode;
mod operation;
mod plan;
mod planner;
mod read_only;
mod registers;
mod rewrite;
mod round_trips;
mod rules;
mod shield;
mod sight;
mod signature;
mod sites;
mod stack_slots;
mod summary;
mod table;
mod twins;
mod versions;
mod web;

use crate::analysis::calls::CallGraph;
use crate::analysis::graph::Worklist;
use crate::analysis::shifts::KnownShifts;
use crate::domain::space::Pointer;
use crate::ir::{Arch, Editor, Function, Module, Opcode};
use boundary::Boundary;
pub use counters::COUNTERS;
use explain::Journal;
use findings::Findings;
use mode::Mode;
use plan::Plan;
use rules::{Rules, stands_alone};
use versions::Copying;

const MOST_ROUNDS: usize = 4;

/// The parameters of the module pass.
pub struct Options {
    pub flat: Option<u32>,
    pub budget: u32,
    pub infers_loaded_pointers: bool,
}

/// Whether a piece of work has made the code say more than it did, so that another round may find more.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outlook {
    Settled,
    MayFindMore,
}

pub fn run_on_function<'ir>(function: Function<'ir>, editor: &mut Editor<'ir>, flat: Option<u32>) {
    let mode = Mode::of_function(function, flat, editor);
    if let Some(rules) = Rules::new(function, editor, mode) {
        let mut journal = Journal::default();
        narrow(function, rules, Boundary::UNKNOWN, &mut journal, editor);
        journal.remark(editor);
        shield::keep_stack_objects_in_place(function.module(), std::iter::once(function), editor);
    }
}

pub fn run_on_module<'ir>(module: Module<'ir>, editor: &mut Editor<'ir>, options: Options) {
    let Options { flat, budget, infers_loaded_pointers } = options;
    let mode = Mode { infers_loaded_pointers, ..Mode::of_module(module, flat, editor) };
    // A copy may leave a function with one caller. In a link, AMDGPU's attributor then puts that caller's constants into
    // it after LDS has been laid out, when dynamic LDS has no address there.
    let is_before_amdgpu_link = module.arch() == Arch::Amdgpu && mode.is_before_link;
    let copying = if is_before_amdgpu_link { Copying::Forbidden } else { Copying::Within { budget } };
    let mut journal = Journal::default();
    let mut shifts = KnownShifts::default();
    for _ in 0..MOST_ROUNDS {
        // A function whose address is no longer taken has known callers, which may settle its own calls.
        let has_new_calls = !is_before_amdgpu_link && indirect::make_direct(module, mode, &mut journal, editor);
        let outlook = run_round(module, editor, mode, copying, &mut shifts, &mut journal);
        if outlook == Outlook::Settled && !has_new_calls {
            break;
        }
    }
    read_only::mark_loads(module, mode, copying, &mut journal, editor);
    shield::keep_stack_objects_in_place(module, module.functions(), editor);
    if module.functions().next().is_some_and(|function| editor.wants_remarks(*function)) {
        journal.remark(editor);
        explain::remark_on_generic_accesses(&with_flat_space(module, editor, mode), mode, editor);
    }
    registers::drop_null_tests(module, editor);
    if module.arch() == Arch::Nvptx && !mode.is_before_link {
        for function in module.functions().filter(|function| function.is_optimizable()) {
            stack_slots::keep_narrow(function, editor);
        }
    }
}

pub fn print<'ir>(module: Module<'ir>, editor: &Editor<'ir>) {
    let mode = Mode::of_module(module, None, editor);
    eprint!("{}", explain::report(module, &with_flat_space(module, editor, mode), mode, editor));
}

fn with_flat_space<'ir>(module: Module<'ir>, editor: &Editor<'ir>, mode: Mode) -> Vec<Function<'ir>> {
    module
        .functions()
        .filter(|&function| function.is_optimizable() && Rules::new(function, editor, mode).is_some())
        .collect()
}

fn run_round<'ir>(
    module: Module<'ir>,
    editor: &mut Editor<'ir>,
    mode: Mode,
    copying: Copying,
    shifts: &mut KnownShifts<'ir>,
    journal: &mut Journal<'ir>,
) -> Outlook {
    let functions = with_flat_space(module, editor, mode);
    let (alone, linked): (Vec<_>, Vec<_>) = functions.into_iter().partition(|&function| stands_alone(function));
    for function in alone {
        narrow(function, Rules::of(function, editor, mode), Boundary::UNKNOWN, journal, editor);
    }

    let graph = CallGraph::new(&linked);
    let mut findings = Findings::new(&graph, mode, std::mem::take(shifts), editor);
    findings.tell_back_end(editor);
    let (summaries, mut results) = summary::summarise(&graph, &findings.pointers, mode, editor);
    let chosen = versions::choose(&graph, &summaries, copying, |root| findings.posted[root].unwrap_or(Pointer::ANY));
    let mut bodies = copies::make_bodies(&chosen, &graph, &summaries, &mut results, &mut findings, journal, editor);

    *shifts = findings.shifts;

    // A copy can say more than the function that it was made from.
    let mut outlook = if bodies.len() > linked.len() { Outlook::MayFindMore } else { Outlook::Settled };
    // Callees come first: narrowing one's parameters puts casts in its callers, which their turn then folds away.
    let mut pending = Worklist::with_all(bodies.len());
    while let Some(id) = pending.pop() {
        let body = &mut bodies[id];
        let found = Some(&findings.pointers);
        let boundary = Boundary { inputs: &body.inputs, results: Some(&results), found, posted: body.posted };
        let own_outlook = narrow(body.function, Rules::of(body.function, editor, mode), boundary, journal, editor);
        if own_outlook == Outlook::MayFindMore {
            outlook = own_outlook;
        }
        let Some(moved) = signature::narrow_parameters(body.function, &body.inputs, editor) else { continue };
        if let Some(returned) = results.remove(&body.function) {
            results.insert(moved, returned);
        }
        journal.note_move(body.function, moved);
        body.function = moved;
        for &caller in &body.callers {
            pending.push(caller);
        }
    }
    outlook
}

/// Narrows what it can in one function. It starts again only after an edit that cannot be made twice: a round trip has
/// gone, or the address of a load has been narrowed.
fn narrow<'ir>(
    function: Function<'ir>,
    rules: Rules<'ir>,
    boundary: Boundary<'_, 'ir>,
    journal: &mut Journal<'ir>,
    editor: &mut Editor<'ir>,
) -> Outlook {
    let mut outlook = Outlook::Settled;
    loop {
        let flow = flow::solve(function, rules, boundary, editor);
        let round_trips = round_trips::choose(&flow);
        if !round_trips.is_empty() {
            round_trips::remove(&round_trips, editor);
            continue;
        }
        let plan = planner::plan(&flow);
        journal.note_plan(&plan, &rules, editor);
        rewrite::apply(&plan, &rules, editor);
        if rules.mode.hides_traps {
            shield::hide(&plan.exposed, editor);
        }
        let has_revealed_a_space = has_revealed_a_space(&plan, &rules);
        shield::settle_indices(function, &plan, editor);
        if !has_revealed_a_space {
            shield::delay_lds_lookups(function, &rules, editor);
            return outlook;
        }
        outlook = Outlook::MayFindMore;
    }
}

/// The target may assume a space for a pointer once it sees what kind of memory that is loaded from.
fn has_revealed_a_space<'ir>(applied: &Plan<'ir>, rules: &Rules<'ir>) -> bool {
    let mut readers = applied.steps.iter().filter(|step| step.site.purpose.is_access()).map(|step| step.site.inst());
    readers.any(|inst| inst.opcode() == Opcode::Load && rules.is_flat(*inst) && rules.assumed(*inst).is_some())
}
