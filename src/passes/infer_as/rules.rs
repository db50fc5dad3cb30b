//! What each target's address spaces allow. LLVM's hooks answer where there is one; the rest is stated here.

use crate::domain::space::Pointer;
use crate::ir::{Arch, Attribute, Editor, Function, Inst, Intrinsic, Module, Opcode, Target, Value, ValueKind};

// AMDGPU and NVPTX number these alike.
const GLOBAL: u32 = 1;
const SHARED: u32 = 3;
const CONSTANT: u32 = 4;
const STACK: u32 = 5;
const AMDGPU_CONSTANT_32: u32 = 6;
const NVPTX_PARAMETER: u32 = 101;

/// Walks back along a pointer are bounded, to keep time linear and to end on unreachable cycles.
const MOST_STEPS: usize = 8;

#[derive(Clone, Copy)]
pub struct Rules<'ir> {
    pub flat: u32,
    pub target: Target<'ir>,
    pub module: Module<'ir>,
    arch: Arch,
    null_is_an_address: bool,
}

impl<'ir> Rules<'ir> {
    /// `None` where neither the user nor the target names a flat space.
    pub fn new(function: Function<'ir>, editor: &Editor<'ir>, flat: Option<u32>) -> Option<Self> {
        let (target, module) = (editor.target(function), function.module());
        let flat = flat.or(target.flat_space())?;
        // A target's conventions hold only for its own flat space.
        let arch = if target.flat_space() == Some(flat) { module.arch() } else { Arch::Other };
        let null_is_an_address = function.is(Attribute::NullPointerIsValid) || (flat != 0 && arch != Arch::Spirv);
        Some(Self { flat, target, module, arch, null_is_an_address })
    }

    pub fn is_flat(&self, value: Value<'ir>) -> bool {
        value.ty().address_space() == Some(self.flat)
    }

    pub fn null(&self) -> Pointer {
        if self.null_is_an_address { Pointer::ANY } else { Pointer::NULL }
    }

    /// Whether casts map null to null, both ways. On AMDGPU they do, though the bits differ; PTX's `cvta` only adds
    /// or subtracts the window's base.
    pub fn casts_keep_null(&self) -> bool {
        matches!(self.arch, Arch::Amdgpu | Arch::Spirv)
    }

    pub fn is_noop(&self, space: u32) -> bool {
        self.target.is_noop_cast(space, self.flat)
    }

    /// What is known of the flat form of a pointer in a specific space.
    pub fn widened(&self, narrow: Value<'ir>) -> Pointer {
        let space = narrow.ty().address_space().expect("not a pointer");
        // AMDGPU's region and buffer spaces are not part of the flat one.
        if self.arch == Arch::Amdgpu && matches!(space, 2 | 7..=9) {
            return Pointer::ANY;
        }
        let object = strip_inbounds_offsets(narrow);
        let is_object = object.operator() == Some(Opcode::Alloca)
            || (object.kind() == ValueKind::GlobalVariable && !object.is_extern_weak());
        // These casts add the function's own high bits, to null as well, so only an access may go through one.
        let may_stray = self.arch == Arch::Amdgpu && space == AMDGPU_CONSTANT_32;
        Pointer { may_be_null: self.casts_keep_null() && !is_object, may_stray, ..Pointer::in_space(space) }
    }

    pub fn assumed(&self, pointer: Value<'ir>) -> Option<Pointer> {
        let space = self.target.assumed_space(pointer).filter(|&space| space != self.flat)?;
        Some(Pointer { may_be_null: self.casts_keep_null(), ..Pointer::in_space(space) })
    }

    /// What is left of a fact in another function.
    pub fn across_call(&self, pointer: Pointer) -> Pointer {
        use crate::domain::space::Space::One;
        match (self.arch, pointer.space) {
            // These addresses mean something only to the function that has them.
            (Arch::Nvptx, One(NVPTX_PARAMETER)) | (Arch::Amdgpu, One(AMDGPU_CONSTANT_32)) => Pointer::ANY,
            _ => pointer.or(Pointer::FOREIGN),
        }
    }

    /// Whether casting the narrow form gives back the very bits of the flat one.
    pub fn is_exact(&self, pointer: Pointer, space: u32) -> bool {
        (!pointer.may_stray && (!pointer.may_be_null || self.casts_keep_null())) || self.is_noop(space)
    }

    /// Whether casting the flat form gives the narrow one. Outside its window a cast means nothing, but arithmetic on
    /// null can stay null in the flat form alone.
    pub fn cast_agrees(&self, pointer: Pointer, space: u32) -> bool {
        !(pointer.may_be_masked && pointer.may_be_null) || self.is_noop(space)
    }

    /// Whether the flat form may be dropped, and made again from the narrow one where it is needed.
    pub fn can_widen(&self, pointer: Pointer, space: u32) -> bool {
        // AMDGPU may already have decided that this function needs no window bases. NVPTX's code generator would see
        // through the new cast, and make atomics on local memory.
        let needs_own_cast = match self.arch {
            Arch::Amdgpu => matches!(space, SHARED | STACK),
            Arch::Nvptx => space == STACK,
            _ => false,
        };
        self.is_exact(pointer, space) && !(pointer.is_foreign && needs_own_cast)
    }

    /// Whether pointers that are not null have the same unsigned order in both forms.
    pub fn keeps_order(&self) -> bool {
        matches!(self.arch, Arch::Amdgpu | Arch::Nvptx)
    }

    pub fn allows_access(&self, access: Inst<'ir>, writes: bool, space: u32) -> bool {
        let is_gpu = matches!(self.arch, Arch::Amdgpu | Arch::Nvptx);
        let is_read_only = (is_gpu && space == CONSTANT)
            || matches!((self.arch, space), (Arch::Amdgpu, AMDGPU_CONSTANT_32) | (Arch::Nvptx, NVPTX_PARAMETER));
        let lacks_atomics = is_read_only || (self.arch == Arch::Nvptx && space == STACK);
        // The code generator compares the two pointers of a memmove, which it cannot do with this space.
        let is_incomparable = self.arch == Arch::Amdgpu && space == AMDGPU_CONSTANT_32;
        let is_lacking = (writes && is_read_only)
            || (lacks_atomics && access.is_atomic())
            || (is_incomparable && access.intrinsic() == Intrinsic::Memmove)
            || self.matrix_access(access).is_some_and(|(_, spaces)| !spaces.contains(&space));
        !is_lacking && (!access.is_volatile() || self.target.has_volatile_variant(access, space))
    }

    /// For the matrix loads and stores that LLVM's hooks miss: whether it writes, and the spaces that it exists for.
    /// The pointer is its first operand.
    pub fn matrix_access(&self, inst: Inst<'ir>) -> Option<(bool, &'static [u32])> {
        let call = inst.as_call().filter(|call| {
            self.arch == Arch::Nvptx && call.argument_count() > 0 && call.operand(0).ty().address_space().is_some()
        })?;
        let name = call.callee()?.name();
        let mut words = name.strip_prefix("llvm.nvvm.")?.split('.');
        match (words.next()?, words.nth(1)) {
            ("wmma", Some(action @ ("load" | "store"))) => Some((action == "store", &[GLOBAL, SHARED])),
            (action @ ("ldmatrix" | "stmatrix"), _) => Some((action == "stmatrix", &[SHARED])),
            _ => None,
        }
    }

    /// How many low bits of an address can change without taking it out of its space, since windows are so aligned.
    pub fn window_bits(&self) -> Option<u32> {
        match self.arch {
            Arch::Amdgpu => Some(32),
            Arch::Nvptx => Some(10),
            _ => None,
        }
    }

    /// Whether no object of another space can lie a short way above, or below, one in `space`. The shared and stack
    /// windows are far larger than their memories, and AMDGPU keeps them far from all other addresses.
    pub fn has_margin(&self, space: Option<u32>, above: bool) -> bool {
        self.arch == Arch::Amdgpu || (self.arch == Arch::Nvptx && above && matches!(space, Some(SHARED | STACK)))
    }

    /// The space of a pointer that tests have found to be in none of `excluded`.
    pub fn space_by_exclusion(&self, excluded: &[u32]) -> Option<u32> {
        (self.arch == Arch::Amdgpu && excluded.contains(&SHARED) && excluded.contains(&STACK)).then_some(GLOBAL)
    }

    /// Whether `llvm.ptrmask` with this mask clears the same bits of an address in both forms.
    pub fn mask_fits(&self, mask: Value<'ir>, space: u32) -> bool {
        let width = mask.ty().scalar().int_width().expect("a mask is an integer");
        if self.is_noop(space) {
            return width == self.module.index_width(space);
        }
        let Some(agreeing_bits) = self.window_bits() else { return false };
        width <= 64 && (self.module.known_one_bits(mask) >> agreeing_bits).trailing_ones() + agreeing_bits >= width
    }

    /// The pointer that an `inttoptr` of a `ptrtoint` gives back unchanged, but for a cast that changes no bit.
    pub fn round_trip_source(&self, pointer: Value<'ir>) -> Option<Value<'ir>> {
        let integer = (pointer.operator() == Some(Opcode::IntToPtr)).then(|| pointer.operand(0))?;
        let source = (integer.operator() == Some(Opcode::PtrToInt)).then(|| integer.operand(0))?;
        let (space, width) = (source.ty().address_space()?, integer.ty().scalar().int_width()?);
        let keeps_bits = [space, self.flat].iter().all(|&space| self.module.pointer_width(space) == width);
        (keeps_bits && (space == self.flat || self.is_noop(space)) && is_in_own_object(source)).then_some(source)
    }

    pub fn space_name(&self, space: u32) -> String {
        let name = match (self.arch, space) {
            (Arch::Other, _) => None,
            (_, GLOBAL) => Some("global"),
            (Arch::Nvptx, SHARED) => Some("shared"),
            (Arch::Amdgpu, SHARED) => Some("LDS"),
            (Arch::Spirv, SHARED) => Some("workgroup"),
            (_, CONSTANT) => Some("constant"),
            (Arch::Nvptx, STACK) => Some("local"),
            (Arch::Amdgpu, STACK) | (Arch::Spirv, 0) => Some("private"),
            _ => None,
        };
        name.map_or_else(|| format!("addrspace({space})"), str::to_owned)
    }
}

/// A pointer to the same object.
pub fn strip_inbounds_offsets(mut pointer: Value<'_>) -> Value<'_> {
    for _ in 0..MOST_STEPS {
        if !pointer.is_inbounds_gep() || pointer.ty().is_vector() {
            break;
        }
        pointer = pointer.operand(0);
    }
    pointer
}

/// Whether a pointer is evidently not one that arithmetic has moved to another object. An integer made from such a
/// pointer is based on both objects, and the pointer itself on only one.
pub fn is_in_own_object<'ir>(pointer: Value<'ir>) -> bool {
    let base = |pointer: &Value<'ir>| {
        let is_plain = match pointer.operator()? {
            Opcode::GetElementPtr => {
                pointer.is_inbounds_gep() || pointer.operands().skip(1).all(|index| index.as_unsigned().is_some())
            }
            opcode => opcode == Opcode::AddrSpaceCast,
        };
        is_plain.then(|| pointer.operand(0))
    };
    let object = std::iter::successors(Some(pointer), base).take(MOST_STEPS).last().and_then(Value::operator);
    !matches!(object, Some(Opcode::GetElementPtr | Opcode::PHI | Opcode::Select | Opcode::AddrSpaceCast))
}
