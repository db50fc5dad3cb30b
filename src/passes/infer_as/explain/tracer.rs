//! Traces an access to its cause. Only the solver for memory knows where a pointer's space was lost, so it also explains
//! pointers that pass through no memory. It is costly, and runs only when it is first needed.

use std::cell::OnceCell;

use super::causes::Cause;
use super::reach::has_address_taken;
use crate::analysis::calls::CallGraph;
use crate::ir::{Editor, Function, Use};
use crate::passes::infer_as::findings;
use crate::passes::infer_as::memory::{Memory, Origin, Origins};
use crate::passes::infer_as::mode::Mode;
use crate::passes::infer_as::rules::{Rules, stands_alone};

pub struct Tracer<'a, 'ir> {
    pub functions: &'a [Function<'ir>],
    mode: Mode,
    editor: &'a Editor<'ir>,
    with_all_callers: OnceCell<Option<Memory<'ir>>>,
    with_own_callers: OnceCell<Option<Memory<'ir>>>,
}

impl<'a, 'ir> Tracer<'a, 'ir> {
    pub fn new(functions: &'a [Function<'ir>], mode: Mode, editor: &'a Editor<'ir>) -> Self {
        Self { functions, mode, editor, with_all_callers: OnceCell::new(), with_own_callers: OnceCell::new() }
    }

    pub fn rules(&self, function: Function<'ir>) -> Rules<'ir> {
        Rules::of(function, self.editor, self.mode)
    }

    /// Other modules' calls are to blame only if this one's would leave the pointer a space.
    pub fn cause(&self, address: Use<'ir>, rules: &Rules<'ir>) -> Cause<'ir> {
        let own = self.with_own_callers().filter(|memory| has_lost_its_space(memory.origins(address)));
        Cause::of(address, rules, own.or_else(|| self.with_all_callers()))
    }

    pub fn with_all_callers(&self) -> Option<&Memory<'ir>> {
        self.with_all_callers.get_or_init(|| findings::origins(&self.call_graph(), self.mode, self.editor)).as_ref()
    }

    /// Pretends that no other module calls a function by name.
    fn with_own_callers(&self) -> Option<&Memory<'ir>> {
        let solve = || {
            let mut graph = self.call_graph();
            for member in graph.members.values_mut() {
                member.has_unknown_callers &= member.function.is_entry_point() || has_address_taken(member.function);
            }
            findings::origins(&graph, self.mode, self.editor)
        };
        self.with_own_callers.get_or_init(solve).as_ref()
    }

    fn call_graph(&self) -> CallGraph<'ir> {
        let linked: Vec<_> = self.functions.iter().copied().filter(|&function| !stands_alone(function)).collect();
        CallGraph::new(&linked)
    }
}

fn has_lost_its_space(origins: Origins<'_>) -> bool {
    origins.rival.is_some() || !matches!(origins.first, Some(Origin::In(..)) | None)
}
