//! What one run has done to each function, for one remark of each kind at its end. A copy counts towards its original.

use std::collections::BTreeMap;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use crate::analysis::copying::MOST_COPIES;
use crate::analysis::graph::id;
use crate::analysis::words::counted;
use crate::ir::{Editor, Function};
use crate::passes::infer_as::plan::Plan;
use crate::passes::infer_as::rules::Rules;
use crate::passes::infer_as::sites::Purpose;

/// The last of these remarks counts the functions that get none.
const MOST_BUDGET_REMARKS: usize = 5;

id!(EntryId);

struct Entry<'ir> {
    original: Function<'ir>,
    copy_count: usize,
    exceeded_budget: Option<u32>,
    narrowed: BTreeMap<Narrowed, usize>,
}

/// A kind of access that has been made.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Narrowed {
    verb: &'static str,
    preposition: &'static str,
    space: String,
}

impl Narrowed {
    /// "a read from global memory", or "2 reads from global memory".
    fn describe(&self, count: usize) -> String {
        let Self { verb, preposition, space } = self;
        let accesses = if count == 1 { format!("a {verb}") } else { format!("{count} {verb}s") };
        format!("{accesses} {preposition} {space} memory")
    }
}

#[derive(Default)]
pub struct Journal<'ir> {
    entries: PrimaryMap<EntryId, Entry<'ir>>,
    ids: FxHashMap<Function<'ir>, EntryId>,
}

impl<'ir> Journal<'ir> {
    fn id(&mut self, function: Function<'ir>) -> EntryId {
        let blank = || Entry { original: function, copy_count: 0, exceeded_budget: None, narrowed: BTreeMap::new() };
        *self.ids.entry(function).or_insert_with(|| self.entries.push(blank()))
    }

    pub fn note_copy(&mut self, source: Function<'ir>, copy: Function<'ir>) {
        let id = self.id(source);
        self.entries[id].copy_count += 1;
        self.ids.insert(copy, id);
    }

    pub fn note_exceeded_budget(&mut self, function: Function<'ir>, budget: u32) {
        let id = self.id(function);
        self.entries[id].exceeded_budget = Some(budget);
    }

    /// `new` has taken the body of `old`.
    pub fn note_move(&mut self, old: Function<'ir>, new: Function<'ir>) {
        let Some(id) = self.ids.remove(&old) else { return };
        self.ids.insert(new, id);
        if self.entries[id].original == old {
            self.entries[id].original = new;
        }
    }

    /// Comes before the plan is applied. Each access gets an analysis remark at once.
    pub fn note_plan(&mut self, plan: &Plan<'ir>, rules: &Rules<'ir>, editor: &Editor<'ir>) {
        if !plan.steps.first().is_some_and(|step| editor.wants_remarks(*step.site.inst())) {
            return;
        }
        for step in &plan.steps {
            let (verb, preposition) = match step.site.purpose {
                Purpose::Read => ("read", "from"),
                Purpose::Write => ("write", "to"),
                _ => continue,
            };
            let access = step.site.inst();
            let kind = Narrowed { verb, preposition, space: rules.space_name(step.space) };
            editor
                .remark_analysis(c"NarrowedAccess", *access, || format!("generic access became {}", kind.describe(1)));
            let id = self.id(access.function());
            *self.entries[id].narrowed.entry(kind).or_default() += 1;
        }
    }

    pub fn remark(&self, editor: &Editor<'ir>) {
        for entry in self.entries.values() {
            if entry.copy_count > 0 {
                editor.remark_passed(c"Specialised", *entry.original, || entry.describe_copies());
            }
            if !entry.narrowed.is_empty() {
                editor.remark_passed(c"Narrowed", *entry.original, || entry.describe_accesses());
            }
        }
        self.remark_on_budgets(editor);
    }

    fn remark_on_budgets(&self, editor: &Editor<'ir>) {
        let exceeded: Vec<_> =
            self.entries.values().filter_map(|entry| Some((entry.original, entry.exceeded_budget?))).collect();
        for (position, &(function, budget)) in exceeded.iter().enumerate().take(MOST_BUDGET_REMARKS) {
            let unnamed = if position + 1 == MOST_BUDGET_REMARKS { exceeded.len() - MOST_BUDGET_REMARKS } else { 0 };
            editor.remark_missed(c"OverBudget", *function, || {
                let others = match unnamed {
                    0 => String::new(),
                    _ => format!(", like {},", counted(unnamed, "more function", "more functions")),
                };
                format!(
                    "'{}'{others} is called with more address spaces than it can be copied for: its copies may number \
                     {MOST_COPIES} and have {budget} instructions in all; raise that with ferrule-infer-as<budget=N>",
                    function.demangled_name()
                )
            });
        }
    }
}

impl Entry<'_> {
    fn describe_copies(&self) -> String {
        let times = if self.copy_count == 1 { "once".to_owned() } else { format!("{} times", self.copy_count) };
        format!("'{}' copied {times} for the address spaces of its arguments", self.original.demangled_name())
    }

    fn describe_accesses(&self) -> String {
        let copies = match self.copy_count {
            0 => "",
            1 => " and its copy",
            _ => " and its copies",
        };
        let total = counted(self.narrowed.values().sum(), "generic access", "generic accesses");
        let kinds: Vec<_> = self.narrowed.iter().map(|(kind, &count)| kind.describe(count)).collect();
        format!("in '{}'{copies}, {total} became {}", self.original.demangled_name(), kinds.join(", "))
    }
}
