//! Follows pointers through stack objects and internal variables, over the whole module.
//!
//! Each pointer is a *node*, whose [fact] has its space, the objects that it may point into, and its offsets there. An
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
mod solve;

use super::boundary::Loaded;
use super::mode::Mode;
use super::rules::Rules;
use crate::analysis::calls::CallGraph;
use crate::ir::{Editor, Opcode, Use};
pub use fact::{Origin, Origins};
use model::Model;

/// A model whose facts have settled.
pub struct Memory<'ir>(Model<'ir>);

impl<'ir> Memory<'ir> {
    /// `None` if the facts do not settle in time, or there is no function.
    pub fn solve(graph: &CallGraph<'ir>, mode: Mode, editor: &Editor<'ir>) -> Option<Self> {
        let model = build::build(graph, mode, editor)?;
        solve::solve(model).map(Self)
    }

    pub fn origins(&self, operand: Use<'ir>) -> Origins<'ir> {
        let model = &self.0;
        let pointer = operand.value();
        let node = model.of_constants.get(&(operand.inst(), pointer)).or(model.of_values.get(&pointer));
        node.map_or(Origins::NONE, |&node| model.nodes[node].fact.origins)
    }
}

/// The loads of flat pointers of which anything is known.
pub fn loaded_pointers<'ir>(graph: &CallGraph<'ir>, mode: Mode, editor: &Editor<'ir>) -> Loaded<'ir> {
    let mut loads = Vec::new();
    for member in graph.members.values() {
        let rules = Rules::of(member.function, editor, mode);
        for inst in member.function.instructions() {
            if inst.opcode() == Opcode::Load && rules.is_flat(*inst) {
                loads.push((inst, rules));
            }
        }
    }
    let mut loaded = Loaded::default();
    if loads.is_empty() {
        return loaded;
    }
    let Some(Memory(model)) = Memory::solve(graph, mode, editor) else { return loaded };
    for (load, rules) in loads {
        // A vector of pointers has no node.
        let Some(&node) = model.of_values.get(&*load) else { continue };
        // Another function may have stored it.
        let pointer = rules.across_call(model.nodes[node].fact.pointer);
        if !pointer.is_any() {
            loaded.insert(load, pointer);
        }
    }
    loaded
}
