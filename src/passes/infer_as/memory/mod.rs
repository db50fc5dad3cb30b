//! Follows pointers through stack objects and internal variables, over the whole module.
//!
//! Each pointer gets the objects that it may point into, its offsets there, and its space. Objects that one pointer may
//! point into become one class. A class is cut into pointer-sized slots; a store joins its value into the slots that it
//! may touch, and a load takes what they hold. Order plays no part, so other threads need no special care. Once code
//! that is not seen can reach a class, its slots hold anything, and what they pointed into can be reached too.

mod build;
mod solve;

use rustc_hash::FxHashMap;

use super::flow::Loaded;
use super::rules::{Mode, Rules, Scope};
use crate::analysis::calls::CallGraph;
use crate::domain::offsets::Offsets;
use crate::domain::space::Pointer;
use crate::ir::{Editor, Inst, Opcode, Value};

/// Why a pointer is in a space, or in none that is known. Each names the place where that arose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin<'ir> {
    In(u32, Value<'ir>),
    /// An argument of a function with callers that are not seen.
    Argument(Value<'ir>),
    /// The result of an instruction, or a constant in one, that is not followed.
    Opaque(Inst<'ir>),
    /// Loaded from memory that is no followed object.
    ForeignMemory(Inst<'ir>),
    /// Loaded from an object that is let out here, or that is this variable or argument and is open to others.
    Escape(Value<'ir>),
    /// Loaded from a place that is written with something other than a pointer here.
    Overwritten(Value<'ir>),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Fact<'ir> {
    pub pointer: Pointer,
    /// One origin, or two that disagree.
    pub origins: [Option<Origin<'ir>>; 2],
    /// An object of its class, and its offsets there.
    place: Option<(u32, Offsets)>,
    /// Whether it may also point into memory that is not followed.
    is_elsewhere: bool,
}

impl<'ir> Fact<'ir> {
    const NOTHING: Self = Self { pointer: Pointer::NOWHERE, origins: [None; 2], place: None, is_elsewhere: false };

    fn unknown(origin: Origin<'ir>) -> Self {
        Self { pointer: Pointer::ANY, origins: [Some(origin), None], place: None, is_elsewhere: true }
    }
}

struct Node<'ir> {
    fact: Fact<'ir>,
    /// Added to the offsets of what flows in, with whether that may wrap.
    shift: Option<(Offsets, bool)>,
    /// Whether its space is given by its type or a cast, and not by what flows in.
    has_own_space: bool,
    offset_changes: u8,
}

struct Object<'ir> {
    /// Towards the object that stands for its class. The rest is that one's to say.
    parent: u32,
    size: u64,
    /// The threads that can reach it without being given its address.
    scope: Scope,
    escape: Option<Value<'ir>>,
}

#[derive(Clone, Copy)]
enum Action {
    /// Of a pointer, into or from a node.
    Load(u32),
    Store(u32),
    Zero,
    /// Of other data.
    Read,
    Write,
    CopyFrom(u32),
}

#[derive(Clone, Copy)]
struct Access<'ir> {
    at: Value<'ir>,
    address: u32,
    /// `None` is up to the end of the object.
    length: Option<u64>,
    action: Action,
}

pub struct Memory<'ir> {
    /// Those of the function whose processor lets most addresses be shared.
    rules: Rules<'ir>,
    /// The bytes of a flat pointer.
    width: u64,
    nodes: Vec<Node<'ir>>,
    edges: Vec<(u32, u32)>,
    objects: Vec<Object<'ir>>,
    accesses: Vec<Access<'ir>>,
    /// The pointers that get out of sight, and where.
    leaks: Vec<(u32, Value<'ir>)>,
    of_values: FxHashMap<Value<'ir>, u32>,
    /// For the constants that instructions use, whose origin is the instruction.
    of_constants: FxHashMap<(Inst<'ir>, Value<'ir>), u32>,
}

impl<'ir> Memory<'ir> {
    /// `None` if pointers to pointers go too deep, or there is no function.
    pub fn solve(graph: &CallGraph<'ir>, mode: Mode, editor: &Editor<'ir>) -> Option<Self> {
        let mut memory = build::build(graph, mode, editor)?;
        solve::solve(&mut memory).then_some(memory)
    }

    pub fn loaded_pointers(graph: &CallGraph<'ir>, mode: Mode, editor: &Editor<'ir>) -> Loaded<'ir> {
        let mut loads = Vec::new();
        for function in graph.members.iter().map(|member| member.function) {
            let rules = Rules::new(function, editor, mode).expect("it has a flat space");
            loads.extend(
                function
                    .instructions()
                    .filter(|&inst| inst.opcode() == Opcode::Load && rules.is_flat(*inst))
                    .map(|load| (load, rules)),
            );
        }
        let Some(memory) = (!loads.is_empty()).then(|| Self::solve(graph, mode, editor)).flatten() else {
            return Loaded::default();
        };
        let known = |(load, rules): (Inst<'ir>, Rules<'ir>)| {
            let pointer = rules.across_call(memory.nodes[*memory.of_values.get(&*load)? as usize].fact.pointer);
            (!pointer.is_any()).then_some((load, pointer))
        };
        loads.into_iter().filter_map(known).collect()
    }

    pub fn fact(&self, user: Inst<'ir>, index: usize) -> Option<&Fact<'ir>> {
        let pointer = user.operand(index);
        let node = self.of_constants.get(&(user, pointer)).or(self.of_values.get(&pointer))?;
        Some(&self.nodes[*node as usize].fact)
    }

    fn add_node(&mut self, fact: Fact<'ir>) -> u32 {
        self.nodes.push(Node { fact, shift: None, has_own_space: false, offset_changes: 0 });
        self.nodes.len() as u32 - 1
    }
}
