//! Where a GPU's back end reads a true fact in another way than the LangRef does.

use rustc_hash::FxHashSet;

use crate::domain::gpu::*;
use crate::ir::{Arch, Argument, Intrinsic, Opcode, Type, Value, ValueKind};

/// A constant with more parts is not looked through, and so not moved.
const MOST_PARTS: usize = 256;

/// Whether a constant means the same, and is as harmless, in another function or in the place of a load.
///
/// A cast to the flat space shows LLVM's own inference a space in which it may make an access that does not exist. On
/// AMDGPU it also needs a window base that the function may not be given. And once LDS has been laid out, a variable
/// there has an address only in the functions that named it then.
pub fn is_movable(constant: Value<'_>, arch: Arch) -> bool {
    if !matches!(arch, Arch::Amdgpu | Arch::Nvptx) {
        return true;
    }
    let mut parts: smallvec::SmallVec<[_; 8]> = smallvec::smallvec![constant];
    for _ in 0..MOST_PARTS {
        let Some(part) = parts.pop() else { return true };
        let space = part.ty().address_space();
        match part.kind() {
            ValueKind::GlobalVariable | ValueKind::GlobalAlias => {
                if arch == Arch::Amdgpu && matches!(space, Some(SHARED | AMDGPU_REGION)) {
                    return false;
                }
            }
            ValueKind::Function => {}
            _ if part.operator() == Some(Opcode::AddrSpaceCast)
                && space == Some(FLAT)
                && part.operand(0).ty().address_space() != Some(GLOBAL) =>
            {
                return false;
            }
            _ => parts.extend(part.operands()),
        }
    }
    false
}

/// An alignment on one of AMDGPU's buffer pointers speaks of its base and of its offset, and not only of their sum.
pub fn may_state_alignment(pointer: Type<'_>, arch: Arch) -> bool {
    !(arch == Arch::Amdgpu && pointer.address_space().is_some_and(|space| AMDGPU_BUFFERS.contains(&space)))
}

/// AMDGPU reads `nonnull` as "not the space's own null", which here is all ones.
pub fn null_is_zero(pointer: Type<'_>, arch: Arch) -> bool {
    !(arch == Arch::Amdgpu && matches!(pointer.address_space(), Some(SHARED | STACK | AMDGPU_REGION)))
}

/// AMDGPU takes a `nonnull` argument to mean that no pointer based on it is null, and drops the test from their casts.
pub fn may_be_moved_to_null(argument: Argument<'_>, arch: Arch) -> bool {
    if arch != Arch::Amdgpu {
        return false;
    }
    let (mut pending, mut seen) = (vec![(*argument, false)], FxHashSet::default());
    while let Some((pointer, has_strayed)) = pending.pop() {
        for user in pointer.uses().iter().filter_map(|site| site.user.as_inst()) {
            let strays = match user.opcode() {
                Opcode::AddrSpaceCast if has_strayed && !null_is_zero(user.ty(), arch) => return true,
                Opcode::AddrSpaceCast | Opcode::PHI | Opcode::Select => false,
                Opcode::GetElementPtr => !user.is_inbounds_gep(),
                _ if user.intrinsic() == Intrinsic::PtrMask => true,
                _ => continue,
            };
            let derived = (*user, has_strayed || strays);
            if seen.insert(derived) {
                pending.push(derived);
            }
        }
    }
    false
}
