//! The direct calls among a chosen set of functions.

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;

use super::copying::may_be_copied;
use super::graph::{Graph, id};
use crate::ir::{Attribute, AttributeSlot, Call, Editor, Function, Opcode, Use};

id!(
    /// Callees come before their callers, cycles aside.
    pub MemberId
);
id!(
    /// A function's place in the set as it was given.
    GivenId
);

pub struct Member<'ir> {
    pub function: Function<'ir>,
    /// Whether it may be called other than by the direct calls of members. Other modules do not count if they have
    /// their own definition to call, though this one must be made internal before relying on that.
    pub has_unknown_callers: bool,
    pub callers: Vec<MemberId>,
}

impl Member<'_> {
    /// Whether a call runs this very body, or will once the function has been made internal.
    pub fn body_is_final(&self) -> bool {
        !self.function.is_interposable()
            && !self.function.is_entry_point()
            && (self.function.has_exact_definition() || !self.has_unknown_callers)
    }
}

pub struct CallGraph<'ir> {
    pub members: PrimaryMap<MemberId, Member<'ir>>,
    ids: FxHashMap<Function<'ir>, MemberId>,
}

impl<'ir> CallGraph<'ir> {
    pub fn new(functions: &[Function<'ir>]) -> Self {
        let functions: PrimaryMap<GivenId, _> = functions.iter().copied().collect();
        let mut open = EntitySet::new();
        let calls = find_calls(&functions, &mut open);
        let order = callees_first(&functions, &calls, &mut open);

        let mut members = PrimaryMap::with_capacity(order.len());
        for &given in &order {
            let has_unknown_callers = open.contains(given);
            members.push(Member { function: functions[given], has_unknown_callers, callers: Vec::new() });
        }
        let ids: FxHashMap<_, MemberId> = members.iter().map(|(id, member)| (member.function, id)).collect();
        for (caller, &given) in members.keys().zip(&order) {
            for &callee in calls.successors(given) {
                members[ids[&functions[callee]]].callers.push(caller);
            }
        }
        Self { members, ids }
    }

    pub fn contains(&self, function: Function<'ir>) -> bool {
        self.ids.contains_key(&function)
    }

    pub fn member(&self, function: Function<'ir>) -> Option<MemberId> {
        self.ids.get(&function).copied()
    }

    /// For each member, the first of those that calls link it to, in either direction.
    pub fn families(&self) -> PrimaryMap<MemberId, MemberId> {
        let mut edges = Vec::new();
        for (callee, member) in &self.members {
            edges.extend(member.callers.iter().flat_map(|&caller| [(callee, caller), (caller, callee)]));
        }
        let links = Graph::new(self.members.len(), &edges);
        let mut families: PrimaryMap<_, _> = self.members.keys().collect();
        let mut seen = EntitySet::new();
        for first in self.members.keys() {
            let mut family = Vec::new();
            links.post_order_from(first, &mut seen, &mut family);
            for member in family {
                families[member] = first;
            }
        }
        families
    }

    /// Gives each member that has no mark that of one which it calls, directly or not.
    pub fn spread_to_callers<Mark: Copy>(&self, marks: &mut SecondaryMap<MemberId, Option<Mark>>) {
        self.spread(marks, |callee, caller| (callee, caller));
    }

    /// Gives each member that has no mark that of one which calls it, directly or not.
    pub fn spread_to_callees<Mark: Copy>(&self, marks: &mut SecondaryMap<MemberId, Option<Mark>>) {
        self.spread(marks, |callee, caller| (caller, callee));
    }

    fn spread<Mark: Copy>(
        &self,
        marks: &mut SecondaryMap<MemberId, Option<Mark>>,
        edge: fn(MemberId, MemberId) -> (MemberId, MemberId),
    ) {
        let mut edges = Vec::new();
        for (callee, member) in &self.members {
            edges.extend(member.callers.iter().map(|&caller| edge(callee, caller)));
        }
        let graph = Graph::new(self.members.len(), &edges);
        let mut pending: Vec<_> = self.members.keys().filter(|&member| marks[member].is_some()).collect();
        while let Some(marked) = pending.pop() {
            for &next in graph.successors(marked) {
                if marks[next].is_none() {
                    marks[next] = marks[marked];
                    pending.push(next);
                }
            }
        }
    }

    /// The member that a member's call reaches.
    pub fn callee(&self, call: Call<'ir>) -> Option<MemberId> {
        self.ids.get(&redirectable_callee(call)?).copied()
    }
}

/// An edge from each caller to each of its callees. The functions that can also be reached otherwise go into `open`.
fn find_calls(functions: &PrimaryMap<GivenId, Function<'_>>, open: &mut EntitySet<GivenId>) -> Graph<GivenId> {
    let ids: FxHashMap<_, _> = functions.iter().map(|(id, &function)| (function, id)).collect();
    let mut edges = Vec::new();
    for (callee, &function) in functions {
        if !can_be_made_internal(function) {
            open.insert(callee);
        }
        for mention in function.uses() {
            if let Some(&caller) = direct_caller(mention).and_then(|caller| ids.get(&caller)) {
                edges.push((caller, callee));
            } else {
                open.insert(callee);
            }
        }
    }
    // The order of a use list depends on how the module was made.
    edges.sort_unstable();
    edges.dedup();
    Graph::new(functions.len(), &edges)
}

/// Nothing is known of the callers of dead code, so a function that no open one reaches becomes open itself.
fn callees_first(
    functions: &PrimaryMap<GivenId, Function<'_>>,
    calls: &Graph<GivenId>,
    open: &mut EntitySet<GivenId>,
) -> Vec<GivenId> {
    // Open functions go first and unused ones next, so that as few as possible become open.
    let mut roots: Vec<_> = functions.keys().collect();
    roots.sort_by_key(|&root| (!open.contains(root), functions[root].is_used()));
    let mut seen = EntitySet::new();
    let mut order = Vec::new();
    for root in roots {
        if !seen.contains(root) {
            open.insert(root);
            calls.post_order_from(root, &mut seen, &mut order);
        }
    }
    order
}

/// The function that has this use of another, if the use is as the callee of a call that can be redirected.
fn direct_caller(mention: Use<'_>) -> Option<Function<'_>> {
    let call = mention.user.as_inst()?.as_call()?;
    (mention == call.callee_use() && redirectable_callee(call).is_some()).then(|| call.function())
}

/// The function that a call can be moved away from, to another that does the same.
fn redirectable_callee(call: Call<'_>) -> Option<Function<'_>> {
    let is_plain = call.opcode() == Opcode::Call && !call.is_must_tail();
    call.callee().filter(|callee| is_plain && !callee.is_interposable() && !callee.is_entry_point())
}

/// A `musttail` call needs its caller to have the signature of its callee, and `inalloca` must come last.
pub fn has_fixed_signature(function: Function<'_>) -> bool {
    function.is_variadic()
        || function.arguments().any(|argument| argument.has_attribute(Attribute::InAlloca))
        || function.instructions().filter_map(|inst| inst.as_call()).any(Call::is_must_tail)
}

/// For a function whose callers are all known.
pub fn calls_of(function: Function<'_>) -> Vec<Call<'_>> {
    function
        .users()
        .map(|user| user.as_inst().and_then(|inst| inst.as_call()).expect("all its uses are calls"))
        .collect()
}

/// Removes the attributes from such a function, and from each of its calls.
pub fn remove_everywhere<'ir>(
    function: Function<'ir>,
    slot: AttributeSlot,
    attributes: &[Attribute],
    editor: &mut Editor<'ir>,
) {
    let calls = calls_of(function);
    for &attribute in attributes {
        editor.remove_attribute(function, slot, attribute);
        for &call in &calls {
            editor.remove_call_attribute(call, slot, attribute);
        }
    }
}

/// Other modules keep their own definition of an inline function, so making it internal copies it.
fn can_be_made_internal(function: Function<'_>) -> bool {
    // A prologue may read the arguments as they are passed now.
    function.is_discardable_alone()
        && !function.has_prefix_or_prologue()
        && (function.is_local() || may_be_copied(function))
}
