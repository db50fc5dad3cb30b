//! Address-space inference.
//!
//! An access is defined only inside the object that its pointer is based on. So where every object that a flat pointer
//! can be based on lies in one space, the access may name that space, and the pointer's arithmetic may be done there.
//! Every step from object to pointer is a join, so one walk over a function's pointers solves it ([`flow`]), for known
//! inputs or for symbolic ones. The symbolic answers ([`summary`]) say which callers can share a body ([`versions`]).
//! What loads of pointers can give is worked out beforehand, for the whole module ([`memory`]).

mod constants;
mod explain;
mod flow;
mod guards;
mod integers;
mod leaves;
mod legality;
mod memory;
mod operation;
mod plan;
mod rewrite;
mod rules;
mod shield;
mod signature;
mod sites;
mod summary;
mod table;
mod versions;

use crate::analysis::calls::CallGraph;
use crate::analysis::old_graph::Worklist;
use crate::ir::{Arch, Attribute, Counter, Editor, Function, Inst, Module, Opcode};
use flow::{Boundary, Flow};
use memory::Memory;
use plan::Plan;
use rules::{Mode, Rules};
pub use versions::DEFAULT_BUDGET;

static OPERAND: Counter = Counter::new(c"ferrule-infer-as-operand", c"Narrows a pointer operand");
static ROUND_TRIP: Counter = Counter::new(c"ferrule-infer-as-round-trip", c"Removes a round trip through an integer");
static COPY: Counter = Counter::new(c"ferrule-infer-as-copy", c"Copies a function for other address spaces");
static SIGNATURE: Counter = Counter::new(c"ferrule-infer-as-signature", c"Narrows the parameters of a function");
static HIDE: Counter = Counter::new(c"ferrule-infer-as-hide", c"Hides the space of an operand from later passes");
pub static COUNTERS: [&Counter; 5] = [&OPERAND, &ROUND_TRIP, &COPY, &SIGNATURE, &HIDE];

const MOST_ROUNDS: usize = 4;

pub fn run_on_function<'ir>(function: Function<'ir>, editor: &mut Editor<'ir>, flat: Option<u32>) {
    let mode = Mode::of_function(function, flat, editor);
    if let Some(rules) = Rules::new(function, editor, mode) {
        narrow(function, rules, Boundary::UNKNOWN, editor);
    }
}

/// Says whether the function turned out to know more than it seemed to.
fn narrow<'ir>(
    function: Function<'ir>,
    rules: Rules<'ir>,
    boundary: Boundary<'_, 'ir>,
    editor: &mut Editor<'ir>,
) -> bool {
    let mut has_revealed = false;
    loop {
        let flow = Flow::solve(function, rules, boundary, editor);
        if flow.fold_integer_round_trips(editor) {
            continue;
        }
        let plan = Plan::new(&flow);
        plan.explain(rules, editor);
        rewrite::apply(&plan, rules, editor);
        if rules.mode.hides_traps {
            shield::hide(&plan.exposed, editor);
        }
        // The target may assume a space for a pointer once it sees what kind of memory that is loaded from.
        let reveals =
            |inst: Inst<'ir>| inst.opcode() == Opcode::Load && rules.is_flat(*inst) && rules.assumed(*inst).is_some();
        if !plan.steps.iter().any(|step| reveals(step.site.inst)) {
            shield::delay_lds_lookups(function, rules, editor);
            return has_revealed;
        }
        has_revealed = true;
    }
}

/// A copy can say more than the function that it was made from, so this goes on until a round makes none.
pub fn run_on_module<'ir>(module: Module<'ir>, editor: &mut Editor<'ir>, flat: Option<u32>, budget: u32) {
    let mode = Mode::of_module(module, flat, editor);
    // A copy may leave a function with one caller. In a link, AMDGPU's attributor then puts that caller's constants into
    // it after LDS has been laid out, when dynamic LDS has no address there.
    let budget = (module.arch() != Arch::Amdgpu || !mode.is_before_link).then_some(budget);
    for _ in 0..MOST_ROUNDS {
        if !run_round(module, editor, mode, budget) {
            break;
        }
    }
    if module.functions().next().is_some_and(|function| editor.wants_remarks(*function)) {
        explain::remark_on_generic_accesses(&with_flat_space(module, editor, mode), mode, editor);
    }
}

pub fn print<'ir>(module: Module<'ir>, editor: &Editor<'ir>) {
    let mode = Mode::of_module(module, None, editor);
    eprint!("{}", explain::report(&with_flat_space(module, editor, mode), mode, editor));
}

fn with_flat_space<'ir>(module: Module<'ir>, editor: &Editor<'ir>, mode: Mode) -> Vec<Function<'ir>> {
    module
        .functions()
        .filter(|&function| function.is_optimizable() && Rules::new(function, editor, mode).is_some())
        .collect()
}

/// Where null is an address, it cannot be passed to or from a function for which it is none.
fn stands_alone(function: &Function<'_>) -> bool {
    function.is(Attribute::NullPointerIsValid) || function.is(Attribute::PresplitCoroutine)
}

/// Says whether another round may find more. With no budget, nothing is copied.
fn run_round<'ir>(module: Module<'ir>, editor: &mut Editor<'ir>, mode: Mode, budget: Option<u32>) -> bool {
    let (alone, linked): (Vec<_>, Vec<_>) = with_flat_space(module, editor, mode).into_iter().partition(stands_alone);
    let rules_for = |function, editor: &Editor<'ir>| Rules::new(function, editor, mode).expect("it has a flat space");
    for function in alone {
        narrow(function, rules_for(function, editor), Boundary::UNKNOWN, editor);
    }

    let graph = CallGraph::new(&linked);
    let mut loaded = Memory::loaded_pointers(&graph, mode, editor);
    let (summaries, mut results) = summary::summarise(&graph, &loaded, editor, rules_for);
    let mut bodies = versions::specialise(&graph, &summaries, &mut results, &mut loaded, budget, editor);

    // Callees come first: narrowing one's parameters puts casts in its callers, which their turn then folds away.
    let mut pending = Worklist::with_all(bodies.len());
    let mut may_find_more = bodies.len() > linked.len();
    while let Some(at) = pending.pop() {
        let body = &mut bodies[at];
        let boundary = Boundary { inputs: &body.inputs, results: Some(&results), loaded: Some(&loaded) };
        may_find_more |= narrow(body.function, rules_for(body.function, editor), boundary, editor);
        if let Some(moved) = signature::narrow_parameters(body.function, &body.inputs, editor) {
            if let Some(result) = results.remove(&body.function) {
                results.insert(moved, result);
            }
            body.function = moved;
            body.callers.iter().for_each(|&caller| pending.push(caller));
        }
    }
    may_find_more
}
