//! The direct calls among a chosen set of functions.

use rustc_hash::FxHashMap;

use super::copying::may_be_copied;
use super::old_graph::Graph;
use crate::ir::{Call, Function, Opcode};

pub struct Member<'ir> {
    pub function: Function<'ir>,
    /// Whether it may be called other than by the direct calls of members. Other modules do not count if they have
    /// their own definition to call, though this one must be made internal before relying on that.
    pub has_unknown_callers: bool,
    pub callers: Vec<usize>,
}

/// Members are numbered so that callees come before their callers, cycles aside.
pub struct CallGraph<'ir> {
    pub members: Vec<Member<'ir>>,
    numbers: FxHashMap<Function<'ir>, usize>,
}

/// The function that a call can be moved away from, to another that does the same.
fn redirectable_callee(call: Call<'_>) -> Option<Function<'_>> {
    let is_plain = call.opcode() == Opcode::Call && !call.is_must_tail();
    call.callee().filter(|callee| is_plain && !callee.is_interposable() && !callee.is_entry_point())
}

/// Other modules keep their own definition of an inline function, so making it internal copies it.
fn can_be_made_internal(function: Function<'_>) -> bool {
    // A prologue may read the arguments as they are passed now.
    function.is_discardable_alone()
        && !function.has_prefix_or_prologue()
        && (function.is_local() || may_be_copied(function))
}

impl<'ir> CallGraph<'ir> {
    pub fn new(functions: &[Function<'ir>]) -> Self {
        let positions: FxHashMap<_, _> = functions.iter().copied().zip(0u32..).collect();
        let mut edges = Vec::new();
        let mut is_open: Vec<_> = functions.iter().map(|&function| !can_be_made_internal(function)).collect();
        for (callee, function) in functions.iter().enumerate() {
            for site in function.uses() {
                let call = site.user.as_inst().and_then(|inst| inst.as_call());
                let direct =
                    call.filter(|&call| site.index == call.callee_index() && redirectable_callee(call).is_some());
                match direct.and_then(|call| positions.get(&call.function())) {
                    Some(&caller) => edges.push((caller, callee as u32)),
                    None => is_open[callee] = true,
                }
            }
        }
        // The order of a use list depends on how the module was made.
        edges.sort_unstable();
        edges.dedup();
        let graph = Graph::new(functions.len(), &edges);

        let (mut seen, mut order) = (vec![false; functions.len()], Vec::new());
        let mut roots: Vec<_> = (0..functions.len()).collect();
        roots.sort_by_key(|&root| (!is_open[root], functions[root].is_used()));
        for root in roots {
            // Nothing is known of the callers of dead code.
            is_open[root] |= !seen[root];
            graph.post_order_from(root, &mut seen, &mut order);
        }

        let member =
            |&at: &usize| Member { function: functions[at], has_unknown_callers: is_open[at], callers: vec![] };
        let mut members: Vec<_> = order.iter().map(member).collect();
        let numbers: FxHashMap<_, _> = members.iter().map(|member| member.function).zip(0..).collect();
        for (caller, &at) in order.iter().enumerate() {
            for &callee in graph.successors(at) {
                members[numbers[&functions[callee as usize]]].callers.push(caller);
            }
        }
        Self { members, numbers }
    }

    pub fn contains(&self, function: Function<'ir>) -> bool {
        self.numbers.contains_key(&function)
    }

    /// The member that a member's call reaches.
    pub fn callee(&self, call: Call<'ir>) -> Option<usize> {
        self.numbers.get(&redirectable_callee(call)?).copied()
    }
}
