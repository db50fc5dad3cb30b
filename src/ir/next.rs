//! The edits and queries that take views.

use smallvec::SmallVec;

use super::*;
use crate::domain::address::Address;
use crate::domain::int::Sign;
use crate::sys::*;

impl Opcode {
    pub fn is_binary(self) -> bool {
        (Self::Add as u32..=Self::Xor as u32).contains(&(self as u32))
    }

    pub fn is_cast(self) -> bool {
        (Self::Trunc as u32..=Self::AddrSpaceCast as u32).contains(&(self as u32))
    }
}

impl<'ir> Use<'ir> {
    #[inline]
    pub fn value(self) -> Value<'ir> {
        self.user.operand(self.index)
    }

    /// The user, which must be no constant.
    #[inline]
    pub fn inst(self) -> Inst<'ir> {
        self.user.as_inst().expect("the user is a constant")
    }

    /// Its place among [`Value::operand_uses`], for a table beside those. The number itself means nothing.
    #[inline]
    pub fn position(self) -> usize {
        self.index
    }
}

impl<'ir> Value<'ir> {
    #[inline]
    pub(super) fn operand_at(self, position: usize) -> Value<'ir> {
        self.operand(position)
    }

    #[inline]
    pub(super) fn use_at(self, position: usize) -> Use<'ir> {
        Use { user: self, index: position }
    }

    #[inline]
    pub(super) fn inst_with(self, opcode: Opcode) -> Option<Inst<'ir>> {
        self.as_inst().filter(|inst| inst.opcode() == opcode)
    }

    /// The places of [`Self::operands`].
    #[inline]
    pub fn operand_uses(self) -> impl ExactSizeIterator<Item = Use<'ir>> + Clone + use<'ir> {
        (0..self.operand_count()).map(move |position| self.use_at(position))
    }

    /// The user of each use, as they are now.
    pub fn users(self) -> impl Iterator<Item = Value<'ir>> + use<'ir> {
        self.uses().into_iter().map(|site| site.user)
    }
}

impl<'ir> Global<'ir> {
    /// The type of what it holds.
    pub fn value_type(self) -> Type<'ir> {
        unsafe { Type::from_raw(LLVMGlobalGetValueType(self.raw())) }
    }
}

/// A GEP's offset in bytes: `fixed`, plus each index times its scale.
pub struct GepOffset<'ir> {
    pub fixed: u64,
    /// No scale is zero.
    pub scaled: SmallVec<[(Use<'ir>, u64); 4]>,
}

impl<'ir> Module<'ir> {
    /// `None` for a scalable type.
    pub fn gep_offset(self, gep: Gep<'ir>) -> Option<GepOffset<'ir>> {
        let (fixed, scales) = self.gep_scales(*gep)?;
        Some(GepOffset { fixed, scaled: gep.operand_uses().zip(scales).filter(|&(_, scale)| scale != 0).collect() })
    }
}

/// What becomes of the flags of a GEP that is made again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GepFlags {
    Keep,
    Drop,
}

impl<'ir> Gep<'ir> {
    /// This constant GEP over another base.
    pub fn constant_from(self, base: Value<'ir>, flags: GepFlags) -> Value<'ir> {
        self.constant_gep_from(base, flags == GepFlags::Keep)
    }
}

impl<'ir> Assumption<'ir> {
    /// What its bundles say of pointers.
    pub fn addresses(self) -> impl Iterator<Item = (Value<'ir>, Address)> {
        self.assumed_addresses()
    }
}

impl<'ir> Target<'ir> {
    /// The arguments of one of its own intrinsics that the target may take in a specific space.
    pub fn flat_arguments(self, call: Call<'ir>) -> impl Iterator<Item = Use<'ir>> + use<'ir> {
        self.flat_operands(call).map(move |position| call.use_at(position))
    }
}

impl<'ir> Editor<'ir> {
    pub fn set_operand(&mut self, operand: Use<'ir>, value: Value<'ir>) {
        self.old_set_operand(operand.inst(), operand.index, value);
    }

    /// The pointer may be in another space. See `retype.rs`.
    pub fn set_pointer_operand(&mut self, operand: Use<'ir>, pointer: Value<'ir>) {
        self.old_set_pointer_operand(operand.inst(), operand.index, pointer);
    }

    /// A phi with no incoming values yet.
    pub fn insert_phi(&mut self, ty: Type<'ir>, block: Block<'ir>) -> Phi<'ir> {
        self.old_insert_phi(ty, block).as_phi().unwrap()
    }

    pub fn add_incoming(&mut self, phi: Phi<'ir>, value: Value<'ir>, from: Block<'ir>) {
        self.old_add_incoming(*phi, value, from);
    }

    pub fn set_alignment(&mut self, access: Access<'ir>, alignment: u64) {
        self.old_set_alignment(*access, alignment);
    }

    /// For a plain load or store.
    pub fn make_volatile(&mut self, access: Access<'ir>) {
        self.old_make_volatile(*access);
    }

    /// Leads a switch's default to a new block of only `unreachable`.
    pub fn remove_default(&mut self, switch: Switch<'ir>) {
        let keep: Vec<_> = switch.cases().map(|_| true).chain([false]).collect();
        self.prune_switch(*switch, &keep);
    }

    /// Removes the cases whose value `keep` rejects.
    pub fn retain_cases(&mut self, switch: Switch<'ir>, keep: impl Fn(Value<'ir>) -> bool) {
        let keep: Vec<_> = switch.cases().map(|(value, _)| keep(value)).chain([true]).collect();
        self.prune_switch(*switch, &keep);
    }

    /// Gives the mask the width that its pointer now calls for.
    pub fn fit_pointer_mask(&mut self, call: PointerMask<'ir>) {
        self.old_fit_pointer_mask(*call);
    }

    /// Offers the target `narrow` for one of [`Target::flat_arguments`]. It declines, changes the call and returns it,
    /// or returns what should replace it.
    pub fn offer_to_intrinsic(&mut self, argument: Use<'ir>, narrow: Value<'ir>) -> Option<Value<'ir>> {
        self.old_offer_to_intrinsic(argument.inst().as_call().unwrap(), argument.index, narrow)
    }

    /// The header of the innermost loop that each block is in.
    pub fn loop_headers(&self, function: Function<'ir>) -> BlockMap<'ir, Option<Block<'ir>>> {
        let (old, mut map) = (self.old_loop_headers(function), BlockMap::new(function, None));
        for block in function.blocks() {
            map[block] = old[block.number()];
        }
        map
    }
}

impl<'ir> Builder<'_, 'ir> {
    /// Truncates or extends an integer, or a vector of them, as needed.
    pub fn resize(&self, integer: Value<'ir>, to: Type<'ir>, sign: Sign) -> Value<'ir> {
        self.old_resize(integer, to, sign == Sign::Signed)
    }

    pub fn load(&self, ty: Type<'ir>, address: Value<'ir>) -> Access<'ir> {
        self.old_load(ty, address).as_access().unwrap()
    }

    pub fn store(&self, value: Value<'ir>, address: Value<'ir>) -> Access<'ir> {
        self.old_store(value, address).as_access().unwrap()
    }

    /// It gives poison in the lanes that the mask leaves out, and states no alignment.
    pub fn masked_load(&self, ty: Type<'ir>, address: Value<'ir>, mask: Value<'ir>) -> Access<'ir> {
        self.old_intrinsic("llvm.masked.load", &[ty, address.ty()], &[address, mask, ty.poison()]).as_access().unwrap()
    }

    /// It states no alignment.
    pub fn masked_store(&self, value: Value<'ir>, address: Value<'ir>, mask: Value<'ir>) -> Access<'ir> {
        self.old_intrinsic("llvm.masked.store", &[value.ty(), address.ty()], &[value, address, mask])
            .as_access()
            .unwrap()
    }

    /// Calls an intrinsic that has only one signature.
    pub fn intrinsic(&self, name: &str, arguments: &[Value<'ir>]) -> Value<'ir> {
        *self.old_intrinsic(name, &[], arguments)
    }

    /// Calls the overload of an intrinsic that takes these arguments and gives that type.
    pub fn overloaded_intrinsic(&self, name: &str, result: Type<'ir>, arguments: &[Value<'ir>]) -> Value<'ir> {
        *self.old_intrinsic(name, &[result], arguments)
    }
}
