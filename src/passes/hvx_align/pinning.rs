//! Hexagon Vector Combine reads a grouped load anew, just before its first user in the basic block. If only phis use it,
//! it is not read at all. If it is unaligned, its last block is read after any store in between.
//!
//! A load at such risk is *pinned*: a `freeze` just after it becomes its one user.

use crate::ir::{Access, Block, Editor, Inst, Intrinsic, Opcode, Value};

/// The loads of a basic block that must be pinned if they may join a group.
pub fn loads_at_risk<'ir>(block: Block<'ir>, is_aligned: impl Fn(Access<'ir>) -> bool) -> Vec<Access<'ir>> {
    let instructions: Vec<_> = block.instructions().collect();
    let mut at_risk = Vec::new();
    let mut is_write_ahead = false;
    for &inst in instructions.iter().rev() {
        is_write_ahead |= inst.may_write() && inst.intrinsic() != Intrinsic::SideEffect;
        let Some(load) = inst.as_access().filter(|access| access.stored_use().is_none()) else { continue };
        let is_pin = |next: Inst<'ir>| next.opcode() == Opcode::Freeze && inst.users().eq([*next]) && can_pin(load);
        let is_pinned = inst.next().is_some_and(is_pin);
        let has_loose_use = || (is_write_ahead && !is_aligned(load)) || !has_lasting_user(inst);
        if inst.ty().is_vector() && inst.is_used() && !is_pinned && has_loose_use() {
            at_risk.push(load);
        }
    }
    at_risk
}

/// Whether its basic block will still use it, other than in a phi, once the code generator has simplified that.
fn has_lasting_user(inst: Inst<'_>) -> bool {
    let is_idle = |user: Inst<'_>| user.as_phi().is_some() || user.is_trivially_dead() || user.can_be_simplified();
    let mut users = inst.users().filter_map(Value::as_inst).filter(|user| user.block() == inst.block());
    // A cast of a cast is simplified, so one is as far as this need look.
    let uses_the_cast = |cast: Inst<'_>| {
        let mut users = cast.users().filter_map(Value::as_inst);
        users.any(|user| user.block() == cast.block() && !is_idle(user) && user.opcode() != Opcode::BitCast)
    };
    users.any(|user| !is_idle(user) && (user.opcode() != Opcode::BitCast || uses_the_cast(user)))
}

/// LLVM removes the `freeze` of a load that is said to be defined.
pub fn can_pin(load: Access<'_>) -> bool {
    !load.is_defined_in_itself()
}

pub fn pin<'ir>(load: Access<'ir>, editor: &mut Editor<'ir>) {
    let uses = load.uses();
    let frozen = editor.build_before(load.next().expect("a load is no terminator")).freeze(**load);
    for site in uses {
        editor.set_operand(site, frozen);
    }
}
