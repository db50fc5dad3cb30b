//! Follows pointers through stack objects, shared variables and internal ones, over the whole module.
//!
//! Each pointer, also in a vector, a struct or an integer, is a *node*, whose [fact] has its space, the objects that it may point into, and its offsets there. An
//! *edge* says that one pointer may be passed on as another. Objects that one pointer may point into become one
//! [class](objects). A class is cut into pointer-sized *slots*, which are nodes too: a store is an edge into each slot
//! that it may touch, and a load is an edge out of each. Order plays no part, so a load gives whatever is stored there
//! at any time, by any thread. But a narrow stack or shared pointer may name other bytes for other threads, its
//! *strangers*. One that is stored where they can load it is *given away*: it leaks, and its slot holds anything.
//!
//! That is right only if every write to the class is seen. A pointer *leaks* where it is used in a way that is not
//! followed, and the class that it points into has then *escaped*: its slots hold anything, and the pointers that were
//! stored in them have leaked too.
//!
//! ```text
//! %pair = alloca [2 x ptr]
//! %second = getelementptr inbounds i8, ptr %pair, i64 8      ; into %pair, at offset 8
//! store ptr %shared, ptr %pair                               ; an edge from %shared to slot 0
//! store ptr %global, ptr %second                             ; an edge from %global to slot 1
//! %p = load ptr, ptr %second                                 ; an edge from slot 1, so %p is global
//! ```
//!
//! With `call void @unknown(ptr %pair)` anywhere, `%p` could be anything. [`build`] reads the module into a [`model`],
//! and [`solve`] finds the facts.

mod build;
mod fact;
mod model;
mod objects;
mod reach;
mod solve;

use super::constants::Constants;
use super::mode::Mode;
use super::rules::Rules;
use crate::analysis::calls::CallGraph;
use crate::analysis::shifts::KnownShifts;
use crate::domain::offsets::Offsets;
use crate::domain::space::Pointer;
use crate::ir::{Editor, Inst, Use, Value};
use fact::{Fact, Place};
pub use fact::{Origin, Origins};
use model::Model;
pub use objects::ObjectId;
pub use reach::Reach;
use reach::Within;
pub use solve::MOST_COPIED_SLOTS;

/// A model whose facts have settled.
pub struct Memory<'ir>(Model<'ir>);

impl<'ir> Memory<'ir> {
    /// `None` if the facts do not settle in time, or there is no function.
    pub fn solve(
        graph: &CallGraph<'ir>,
        mode: Mode,
        shifts: &mut KnownShifts<'ir>,
        editor: &Editor<'ir>,
    ) -> Option<Self> {
        let model = build::build(graph, mode, shifts, editor)?;
        solve::solve(model).map(Self)
    }

    /// For explanations. `review` looks at the facts, and may give some instructions a space or a better reason for having
    /// none. The facts are then found again, from those.
    pub fn solve_reviewed(
        graph: &CallGraph<'ir>,
        mode: Mode,
        editor: &Editor<'ir>,
        review: impl FnOnce(&Self) -> Vec<(Inst<'ir>, Origin<'ir>)>,
    ) -> Option<Self> {
        let mut model = build::build(graph, mode, &mut KnownShifts::default(), editor)?;
        let first = Self(solve::solve(model.clone())?);
        let corrections = review(&first);
        if corrections.is_empty() {
            return Some(first);
        }
        drop(first);
        for (inst, origin) in corrections {
            let pointer = if let Origin::In(space, _) = origin { Pointer::in_space(space) } else { Pointer::ANY };
            for node in model.of_values.get(&*inst).into_iter().flat_map(|nodes| nodes.iter()) {
                model.nodes[node].fix_space(pointer, Some(origin));
            }
        }
        solve::solve(model).map(Self)
    }

    /// What the whole module needs of the rules is much the same in every function.
    pub fn rules(&self) -> Rules<'ir> {
        self.0.strictest_rules
    }

    pub fn slot_size(&self) -> u64 {
        self.0.slot_size
    }

    /// `None` unless it is one pointer, and is followed.
    fn fact(&self, operand: Use<'ir>) -> Option<&Fact<'ir>> {
        let (model, value) = (&self.0, operand.value());
        let nodes = if value.is_constant() {
            model.of_constants.get(&(operand.inst(), value))
        } else {
            model.of_values.get(&value)
        };
        nodes.filter(|nodes| nodes.len() == 1).map(|nodes| &model.nodes[nodes.only()].fact)
    }

    pub fn origins(&self, operand: Use<'ir>) -> Origins<'ir> {
        self.fact(operand).map_or(Origins::NONE, |fact| fact.origins)
    }

    /// What holds of all the flat pointers in a value.
    pub fn pointer(&self, value: Value<'ir>) -> Pointer {
        if value.is_constant() {
            return Constants::default().fact(value, &self.rules());
        }
        let Some(nodes) = self.0.of_values.get(&value) else { return Pointer::ANY };
        nodes.iter().fold(Pointer::NOWHERE, |sum, node| sum.or(self.0.nodes[node].fact.pointer))
    }

    /// For the address of an access, or a pointer that has leaked.
    pub fn reach(&self, address: Use<'ir>) -> Reach {
        let Some(fact) = self.fact(address) else { return Reach::ELSEWHERE };
        Reach { within: fact.place.map(|place| self.within(place)), is_elsewhere: fact.is_elsewhere }
    }

    /// For a variable, or a `byval` argument of a member.
    pub fn reach_of_object(&self, object: Value<'ir>) -> Reach {
        let start = Place { object: self.0.of_objects[&object], offsets: Offsets::ZERO };
        Reach { within: Some(self.within(start)), is_elsewhere: false }
    }

    fn within(&self, place: Place) -> Within {
        let (leader, class) = self.0.objects.settled_class(place.object);
        let has_escaped = class.escape.is_some();
        Within { class: leader, has_escaped, offsets: place.offsets, size: class.size, slot_size: self.0.slot_size }
    }
}
