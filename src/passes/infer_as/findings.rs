//! Gathers what the whole module shows of the pointers that one function cannot see the making of.

use cranelift_entity::SecondaryMap;

use super::boundary::{Found, FoundPointers};
use super::counters::OFF_STACK;
use super::launch::{Global, Launches};
use super::leaves::Leaves;
use super::memory::{Memory, Origin};
use super::mode::Mode;
use super::rules::Rules;
use crate::analysis::calls::{CallGraph, MemberId};
use crate::analysis::shifts::KnownShifts;
use crate::domain::gpu::STACK;
use crate::domain::space::Pointer;
use crate::ir::{Arch, Editor, Function, Inst, Opcode, Use, View};

#[derive(Default)]
pub struct Findings<'ir> {
    pub pointers: FoundPointers<'ir>,
    /// For a function that only sealed launches run: what they may find in global memory.
    pub posted: SecondaryMap<MemberId, Option<Pointer>>,
    /// For the next round.
    pub shifts: KnownShifts<'ir>,
    /// The atomics that are in no one space, but never on the stack.
    off_stack: Vec<Inst<'ir>>,
}

/// What is worth asking about in a module.
#[derive(Default)]
struct Questions<'ir> {
    pointers: Vec<Inst<'ir>>,
    atomic_addresses: Vec<(Use<'ir>, MemberId)>,
}

impl<'ir> Findings<'ir> {
    pub fn new(graph: &CallGraph<'ir>, mode: Mode, shifts: KnownShifts<'ir>, editor: &Editor<'ir>) -> Self {
        let mut findings = Self { shifts, ..Self::default() };
        let mut open = Questions::new(graph, mode, editor);
        if open.is_empty() {
            return findings;
        }
        let Some(memory) = Memory::solve(graph, mode, &mut findings.shifts, editor) else { return findings };
        findings.ask_memory(&memory, &mut open);
        if !open.is_empty()
            && let Some(launches) = Launches::solve(graph, &memory)
        {
            findings.ask_launches(&launches, &open, &memory.rules());
            for member in graph.members.keys().filter(|&member| launches.breach(member).is_none()) {
                findings.posted[member] = Some(memory.rules().pointer_from_outside());
            }
        }
        findings
    }

    /// What holds of a function's instructions holds of those of its copy.
    pub fn extend_to_copy(&mut self, original: Function<'ir>, copy: Function<'ir>) {
        if self.pointers.is_empty() && self.shifts.is_empty() {
            return;
        }
        for (inst, copied) in original.instructions().zip(copy.instructions()) {
            if inst.opcode() == Opcode::GetElementPtr {
                if let Some(&shift) = self.shifts.get(&*inst) {
                    self.shifts.insert(*copied, shift);
                }
            } else if let Some(&found) = self.pointers.get(&inst) {
                self.pointers.insert(copied, found);
            }
        }
    }

    /// Whether nothing has been found, and so nothing rests on any function's body or callers.
    pub fn is_empty(&self) -> bool {
        self.pointers.is_empty() && self.off_stack.is_empty()
    }

    /// Takes the questions that it answers out of `open`.
    fn ask_memory(&mut self, memory: &Memory<'ir>, open: &mut Questions<'ir>) {
        for inst in std::mem::take(&mut open.pointers) {
            // Another function may have stored it.
            let pointer = memory.rules().across_call(memory.pointer(*inst));
            if pointer.is_any() {
                open.pointers.push(inst);
            } else {
                // What has been an integer has not strayed, or it would have no space. So it is in its own object.
                self.pointers.insert(inst, Found::Always(Pointer { is_by_address: false, ..pointer }));
            }
        }
        open.atomic_addresses.retain(|&(address, _)| memory.pointer(address.value()).is_any());
    }

    fn ask_launches(&mut self, launches: &Launches<'_, 'ir>, open: &Questions<'ir>, rules: &Rules<'ir>) {
        for &inst in &open.pointers {
            let found = match launches.global(*inst) {
                Some(Global::Always) => Found::Always(rules.pointer_from_outside()),
                Some(Global::InSealedLaunch) => Found::Posted,
                None => continue,
            };
            self.pointers.insert(inst, found);
        }
        for &(address, member) in &open.atomic_addresses {
            if launches.global(address.value()).is_none() && launches.is_off_stack(address.value(), member) {
                self.off_stack.push(address.inst());
            }
        }
    }

    /// AMDGPU has no atomics on the stack, so it tests for that at run time unless it is told.
    pub fn tell_back_end(&self, editor: &mut Editor<'ir>) {
        for &atomic in &self.off_stack {
            if OFF_STACK.allows() {
                editor.exclude_space(atomic, STACK);
            }
        }
    }
}

/// The facts of memory, with what the launches add to them, for explanations.
pub fn origins<'ir>(graph: &CallGraph<'ir>, mode: Mode, editor: &Editor<'ir>) -> Option<Memory<'ir>> {
    Memory::solve_reviewed(graph, mode, editor, |memory| {
        let mut open = Questions::new(graph, mode, editor).pointers;
        open.retain(|inst| memory.pointer(**inst).is_any());
        let launches = if open.is_empty() { None } else { Launches::solve(graph, memory) };
        let origin = |inst: Inst<'ir>| {
            let by_launch =
                launches.as_ref().and_then(|launches| launches.origin(inst, graph.member(inst.function())?));
            // The user sees a pointer only from the cast on, whatever its integer came from.
            let by_cast = (inst.opcode() == Opcode::IntToPtr).then_some(Origin::Opaque(inst));
            Some((inst, by_launch.or(by_cast)?))
        };
        open.into_iter().filter_map(origin).collect()
    })
}

impl<'ir> Questions<'ir> {
    fn new(graph: &CallGraph<'ir>, mode: Mode, editor: &Editor<'ir>) -> Self {
        let mut questions = Self::default();
        for (id, member) in &graph.members {
            let rules = Rules::of(member.function, editor, mode);
            let mut leaves = Leaves::new(&rules);
            for inst in member.function.instructions() {
                if is_source_of_pointers(inst) && leaves.count(inst.ty()) > 0 {
                    questions.pointers.push(inst);
                }
                if let View::Atomic(atomic) = inst.view()
                    && rules.arch == Arch::Amdgpu
                    && rules.is_flat(atomic.address())
                    && !inst.has_mark("noalias.addrspace")
                {
                    questions.atomic_addresses.push((atomic.address_use(), id));
                }
            }
        }
        questions
    }

    fn is_empty(&self) -> bool {
        self.pointers.is_empty() && self.atomic_addresses.is_empty()
    }
}

/// Whether the pointers that it gives, if any, are not those of its operands or of a function that it calls.
fn is_source_of_pointers(inst: Inst<'_>) -> bool {
    match inst.view() {
        View::Load(_) | View::Atomic(_) => true,
        View::Cast(_) => inst.opcode() == Opcode::IntToPtr,
        // The lanes of a vector that is loaded may be in different spaces.
        View::ExtractLane(_) => inst.base_uses().all(|vector| vector.value().as_load().is_some()),
        // One that an earlier round has hidden from LLVM must stay so.
        View::Call(call) => {
            call.opaquely_copied().is_none() && call.as_pointer_mask().is_none() && !has_body_to_follow(inst)
        }
        _ => false,
    }
}

fn has_body_to_follow(call: Inst<'_>) -> bool {
    call.as_call().and_then(|call| call.callee()).is_some_and(|callee| callee.has_body())
}
