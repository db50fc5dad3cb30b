//! Finds the pointers that are global because no other kind of address can have reached them.
//!
//! A shared or stack address lives no longer than its launch. So one that a launch reads from global memory was put there
//! by that launch's own code, and whatever comes from outside is global, as LLVM assumes of a kernel's arguments. A launch
//! is *sealed* if it calls nothing that is [unseen](super::sight) and no such address *gets out*: to global memory, or
//! into a use that could tell what it is. A pointer that a sealed launch reads from global memory, or makes from an
//! integer, is then global. `docs/loaded-pointers.md` has the whole argument.
//!
//! An address may travel as anything, so this follows values of every type. The fact of each is the set of its
//! [sources]. Facts go from operands to results, from arguments to parameters, and through the [storage] of the objects
//! that [memory](super::memory) tells apart. Order and calling context play no part.
//!
//! ```text
//! %next = load ptr, ptr %node                 ; posted, since %node is global
//! store i32 0, ptr %next                      ; global, if the launch is sealed
//! %bits = ptrtoint ptr %tile to i64           ; data that carries a shared address
//! store i64 %bits, ptr %mailbox               ; it gets out, so the launch is not
//! ```
//!
//! Each instruction is visited once. After that, a value whose fact has grown is handed to each of its uses, and an object
//! whose contents have grown to each of its readers. So whatever is not pending agrees with all that it depends on. A
//! value can grow once for each source, and an object once for each source and slot, so the time is linear.

mod agenda;
mod calls;
mod constants;
mod instructions;
mod low_bits;
mod solver;
mod sources;
mod storage;
mod variables;

use super::memory::{Memory, Origin};
use super::sight::{self, Blame};
use crate::analysis::calls::{CallGraph, MemberId};
use crate::domain::gpu::GLOBAL;
use crate::ir::{Arch, Inst, Opcode, Value};
use solver::Solver;
use sources::Sources;

/// When a pointer is global.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Global {
    Always,
    InSealedLaunch,
}

pub struct Launches<'a, 'ir> {
    solver: Solver<'a, 'ir>,
    /// What keeps some launch that reaches a function from being sealed.
    breaches: Blame<'ir>,
}

impl<'a, 'ir> Launches<'a, 'ir> {
    /// `None` where the rule is turned off, or does not hold of the target.
    pub fn solve(graph: &'a CallGraph<'ir>, memory: &'a Memory<'ir>) -> Option<Self> {
        let rules = memory.rules();
        let is_gpu = matches!(rules.arch, Arch::Amdgpu | Arch::Nvptx) && rules.module.pointer_width(rules.flat) == 64;
        if !is_gpu || !rules.mode.infers_loaded_pointers {
            return None;
        }
        let mut solver = Solver::new(graph, memory, rules);
        instructions::solve(&mut solver);
        let breaches = sight::blame_launches(graph, std::mem::take(&mut solver.breaches));
        Some(Self { solver, breaches })
    }

    /// For a kernel, why its launch is not sealed. For any other function, why some launch that reaches it is not.
    pub fn breach(&self, member: MemberId) -> Option<Value<'ir>> {
        self.breaches[member]
    }

    /// For an instruction or an argument that holds flat pointers.
    pub fn global(&self, value: Value<'ir>) -> Option<Global> {
        let sources = self.solver.known(value).pointers;
        let may_be_leaked = self.solver.lasting_leak.is_some() && sources.meets(Sources::HOST | Sources::POSTED);
        if sources.is_empty() || sources.meets(self.solver.windows) || may_be_leaked {
            return None;
        }
        Some(if sources.meets(Sources::OF_LAUNCH) { Global::InSealedLaunch } else { Global::Always })
    }

    /// What this analysis can add to the explanation of an instruction that gives flat pointers.
    pub fn origin(&self, inst: Inst<'ir>, member: MemberId) -> Option<Origin<'ir>> {
        let sources = self.solver.known(*inst).pointers;
        let is_from_memory = inst.opcode() != Opcode::IntToPtr && !sources.meets(self.solver.windows);
        match (self.global(*inst), self.breach(member)) {
            (Some(Global::Always), _) | (Some(Global::InSealedLaunch), None) => Some(Origin::In(GLOBAL, *inst)),
            (Some(_), Some(breach)) if is_from_memory && sources.meets(Sources::POSTED) && inst.as_call().is_none() => {
                Some(Origin::Unsealed(breach))
            }
            (None, _) if is_from_memory && inst.as_call().is_none() => {
                self.solver.lasting_leak.map(Origin::LastingLeak)
            }
            _ => None,
        }
    }

    /// Whether a flat pointer in that function is never one to the stack.
    pub fn is_off_stack(&self, pointer: Value<'ir>, member: MemberId) -> bool {
        let sources = self.solver.known(pointer).pointers;
        let may_be_any = sources.meets(Sources::OF_LAUNCH) && self.breach(member).is_some();
        !sources.is_empty() && !sources.meets(Sources::STACK | Sources::OFFSET) && !may_be_any
    }
}
