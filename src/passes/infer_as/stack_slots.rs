//! Keeps NVPTX's code generator from making accesses to the stack generic again.
//!
//! It runs SROA after its own inference. Where that can take an alloca apart but not put it in registers, it points the
//! direct accesses back at the alloca, which is flat. It leaves alone one whose address goes through assembly:
//!
//! ```text
//! %narrow = addrspacecast ptr %slot to ptr addrspace(5)
//! %hidden = call ptr addrspace(5) asm "", "=l,0"(ptr addrspace(5) %narrow)
//! store float 0.0, ptr addrspace(5) %hidden
//! %either = select i1 %c, ptr addrspace(5) %hidden, ptr addrspace(5) %other      ; written through, so no register
//! ```

use rustc_hash::FxHashMap;

use super::counters::HIDE;
use crate::domain::gpu::STACK;
use crate::ir::{Editor, Function, Inst, Intrinsic, Opcode, Value, View};

/// A longer chain of offsets is not followed.
const MOST_OFFSETS: u32 = 4;

/// Whether each phi or select that has been met has a use other than a load.
type Choices<'ir> = FxHashMap<Inst<'ir>, bool>;

/// What is done with a narrow pointer to an alloca, and with constant offsets from it.
#[derive(Default)]
struct Usage {
    is_accessed: bool,
    /// SROA can turn a choice between pointers that are only loaded from into one between values, and no other.
    is_chosen_for_more_than_loads: bool,
    /// SROA gives up by itself.
    is_beyond_sroa: bool,
}

pub fn keep_narrow<'ir>(function: Function<'ir>, editor: &mut Editor<'ir>) {
    let register = if function.module().pointer_width(STACK) == 64 { 'l' } else { 'r' };
    let allocas: Vec<_> = function.entry().instructions().filter(|inst| inst.opcode() == Opcode::Alloca).collect();
    let mut choices = Choices::default();
    for alloca in allocas {
        let is_narrow = |user: &Inst<'ir>| user.ty().is_pointer() && user.ty().address_space() == Some(STACK);
        let casts = alloca.users().filter_map(Value::as_inst).filter(|user| user.opcode() == Opcode::AddrSpaceCast);
        let casts: Vec<_> = casts.filter(is_narrow).collect();
        let mut usage = Usage::default();
        usage.add(*alloca, MOST_OFFSETS, &mut choices);
        if !usage.is_accessed || !usage.is_chosen_for_more_than_loads || usage.is_beyond_sroa {
            continue;
        }
        for cast in casts {
            if HIDE.allows() {
                let uses = cast.uses();
                let hidden =
                    editor.build_before(cast.next().expect("a cast ends no block")).opaque_copy(*cast, register);
                for operand in uses {
                    editor.set_operand(operand, hidden);
                }
            }
        }
    }
}

impl Usage {
    fn add<'ir>(&mut self, pointer: Value<'ir>, steps_left: u32, choices: &mut Choices<'ir>) {
        for operand in pointer.uses() {
            let user = operand.inst();
            match user.view() {
                View::Load(_) => self.is_accessed = true,
                View::Store(store) if operand == store.address_use() => self.is_accessed = true,
                View::Phi(_) | View::Select(_) => {
                    let has_other_use = || user.users().any(|next| next.as_load().is_none());
                    self.is_chosen_for_more_than_loads |= *choices.entry(user).or_insert_with(has_other_use);
                }
                View::Cast(_) if user.opcode() == Opcode::AddrSpaceCast && steps_left > 0 => {
                    self.add(*user, steps_left - 1, choices);
                }
                View::Gep(gep) if steps_left > 0 && gep.indices().all(|index| index.value().is_constant()) => {
                    self.add(*user, steps_left - 1, choices);
                }
                // Lifetime markers, copies and fills.
                View::Call(call) if call.intrinsic() != Intrinsic::None => {}
                _ => self.is_beyond_sroa = true,
            }
        }
    }
}
