//! Where a GPU's back end reads a true fact in another way than the LangRef does.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::fact::Fact;
use crate::domain::gpu::*;
use crate::ir::{Arch, Argument, Intrinsic, Module, Opcode, Type, Value, ValueKind};

/// A constant with more parts is not looked through, and so not moved.
const MOST_PARTS: usize = 256;

/// What is left of a fact once its value has gone through a call, a return or memory.
pub(super) fn after_moving<'ir>(fact: Fact<'ir>, module: Module<'ir>, arch: Arch) -> Fact<'ir> {
    match fact {
        Fact::Constant(constant) | Fact::OrUndef(constant) if is_movable(constant, arch) => fact,
        Fact::Constant(constant) if constant.ty().is_pointer() => module.stated_address(constant).into(),
        Fact::Constant(_) | Fact::OrUndef(_) => Fact::Anything,
        _ => fact,
    }
}

/// Whether a constant means the same, and is as harmless, in another function or in the place of a load.
///
/// A cast to the flat space shows LLVM's own inference a space in which it may make an access that does not exist. On
/// AMDGPU it also needs a window base that the function may not be given. And once LDS has been laid out, a variable
/// there has an address only in the functions that named it then.
fn is_movable(constant: Value<'_>, arch: Arch) -> bool {
    if !matches!(arch, Arch::Amdgpu | Arch::Nvptx) {
        return true;
    }
    let mut parts: SmallVec<[_; 8]> = smallvec![constant];
    for _ in 0..MOST_PARTS {
        let Some(part) = parts.pop() else { return true };
        match part.kind() {
            ValueKind::GlobalVariable | ValueKind::GlobalAlias => {
                if arch == Arch::Amdgpu && matches!(part.ty().address_space(), Some(SHARED | AMDGPU_REGION)) {
                    return false;
                }
            }
            ValueKind::Function => {}
            _ if reveals_a_space(part) => return false,
            _ => parts.extend(part.operands()),
        }
    }
    false
}

/// Whether it is a cast to the flat space from one that is not the global space.
fn reveals_a_space(constant: Value<'_>) -> bool {
    constant.as_cast_of(Opcode::AddrSpaceCast).is_some_and(|cast| {
        cast.ty().address_space() == Some(FLAT) && cast.source().ty().address_space() != Some(GLOBAL)
    })
}

/// An alignment on one of AMDGPU's buffer pointers speaks of its base and of its offset, and not only of their sum.
pub fn may_state_alignment(pointer: Type<'_>, arch: Arch) -> bool {
    !(arch == Arch::Amdgpu && pointer.address_space().is_some_and(|space| AMDGPU_BUFFERS.contains(&space)))
}

/// AMDGPU reads `nonnull` as "not the space's own null", which here is all ones.
pub fn null_is_zero(pointer: Type<'_>, arch: Arch) -> bool {
    !(arch == Arch::Amdgpu && matches!(pointer.address_space(), Some(SHARED | STACK | AMDGPU_REGION)))
}

/// A pointer that is based on an argument.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Derived<'ir> {
    pointer: Value<'ir>,
    /// Whether it may have left the argument's object, and so be null though the argument is not.
    has_strayed: bool,
}

/// AMDGPU takes a `nonnull` argument to mean that no pointer based on it is null, and drops the test from their casts.
pub fn may_be_moved_to_null(argument: Argument<'_>, arch: Arch) -> bool {
    if arch != Arch::Amdgpu {
        return false;
    }
    let mut pending = vec![Derived { pointer: *argument, has_strayed: false }];
    let mut seen = FxHashSet::default();
    while let Some(Derived { pointer, has_strayed }) = pending.pop() {
        for user in pointer.users().filter_map(Value::as_inst) {
            let strays = match user.opcode() {
                Opcode::AddrSpaceCast if has_strayed && !null_is_zero(user.ty(), arch) => return true,
                Opcode::AddrSpaceCast | Opcode::PHI | Opcode::Select => false,
                _ if user.intrinsic() == Intrinsic::PtrMask => true,
                _ => match user.as_gep() {
                    Some(gep) => !gep.is_inbounds(),
                    None => continue,
                },
            };
            let derived = Derived { pointer: *user, has_strayed: has_strayed || strays };
            if seen.insert(derived) {
                pending.push(derived);
            }
        }
    }
    false
}
