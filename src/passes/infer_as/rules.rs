//! What each target's addresses mean. LLVM's hooks answer where there is one; the rest is stated here.

use super::bases::{is_in_own_object, starts_at_object, strip_inbounds_offsets};
use super::faults::Fault;
use super::mode::Mode;
use super::twins::mapped_pointer;
use crate::domain::gpu::*;
use crate::domain::space::{Pointer, Space};
use crate::ir::{Arch, Argument, Attribute, Editor, Function, Module, Opcode, Target, Use, Value, ValueKind};

/// Where null is an address, it cannot be passed to or from a function for which it is none. A coroutine that has yet
/// to be split is also kept out of whatever crosses calls.
pub fn stands_alone(function: Function<'_>) -> bool {
    function.is(Attribute::NullPointerIsValid) || function.is(Attribute::PresplitCoroutine)
}

/// Where one address lies from another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Above,
    Below,
}

/// The threads that can reach an object, or for which an address means the same.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Thread,
    Block,
    Device,
}

/// The rules for one function.
#[derive(Clone, Copy)]
pub struct Rules<'ir> {
    pub flat: u32,
    pub target: Target<'ir>,
    pub module: Module<'ir>,
    pub arch: Arch,
    pub processor: Processor,
    null_is_an_address: bool,
    pub mode: Mode,
}

impl<'ir> Rules<'ir> {
    /// `None` where neither the user nor the target names a flat space.
    pub fn new(function: Function<'ir>, editor: &Editor<'ir>, mode: Mode) -> Option<Self> {
        let (target, module) = (editor.target(function), function.module());
        let flat = mode.flat.or(target.flat_space())?;
        // A target's conventions hold only for its own flat space.
        let arch = if target.flat_space() == Some(flat) { module.arch() } else { Arch::Other };
        let stated = |key| function.string_attribute(key).unwrap_or_default();
        let processor = match arch {
            Arch::Amdgpu => Processor::amdgpu(&stated("target-cpu"), &stated("target-features")),
            Arch::Nvptx => Processor::nvptx(&stated("target-cpu")),
            _ => Processor::PLAIN,
        };
        Some(Self {
            flat,
            target,
            module,
            arch,
            processor,
            null_is_an_address: function.is(Attribute::NullPointerIsValid) || (flat != 0 && arch != Arch::Spirv),
            mode,
        })
    }

    /// For a function that is known to have a flat space.
    pub fn of(function: Function<'ir>, editor: &Editor<'ir>, mode: Mode) -> Self {
        Self::new(function, editor, mode).expect("it has a flat space")
    }

    pub fn is_flat(&self, value: Value<'ir>) -> bool {
        value.ty().address_space() == Some(self.flat)
    }

    /// What is known of a flat pointer with no bit set.
    pub fn null(&self) -> Pointer {
        if self.null_is_an_address { Pointer::ANY } else { Pointer::NULL }
    }

    /// Whether casts map null to null, both ways. On AMDGPU they do, though the bits differ; PTX's `cvta` only adds
    /// or subtracts the window's base.
    pub fn casts_keep_null(&self) -> bool {
        matches!(self.arch, Arch::Amdgpu | Arch::Spirv)
    }

    /// Whether casts between the space and the flat one change no bit.
    pub fn is_noop(&self, space: u32) -> bool {
        self.target.is_noop_cast(space, self.flat)
    }

    /// Whether a flat pointer into the space can be cast to it, now and in the final code.
    fn has_window(&self, space: u32) -> bool {
        match (self.arch, space) {
            // A link's optimiser may put any object in the place of a stack object that is a copy of it.
            (Arch::Amdgpu | Arch::Nvptx, STACK) => !self.mode.is_before_link,
            // AddressSanitizer moves LDS to global memory, and a link may bring it in.
            (Arch::Amdgpu, SHARED) => !self.mode.sanitizer_moves_lds && !self.mode.is_before_link,
            (Arch::Amdgpu, _) => space != AMDGPU_REGION && !AMDGPU_BUFFERS.contains(&space),
            _ => true,
        }
    }

    /// Whether a vector of pointers can be cast. NVPTX cannot do that to a space whose pointers are shorter.
    pub fn follows_vectors(&self) -> bool {
        match self.arch {
            Arch::Nvptx => self.module.pointer_width(SHARED) == self.module.pointer_width(self.flat),
            Arch::Amdgpu => !Fault::VectorCast.is_present(),
            _ => true,
        }
    }

    /// Whether an address that a test finds in the space can be cast to it. A private pointer names only this lane's
    /// stack, but the test passes for every lane's.
    pub fn can_rely_on_test(&self, space: u32) -> bool {
        self.has_window(space) && !self.may_be_open_stack(Space::One(space))
    }

    /// Whether a flat pointer into the space may name the stack of another lane.
    fn may_be_open_stack(&self, space: Space) -> bool {
        self.processor.open_stacks != Feature::Absent && matches!(space, Space::Any | Space::One(STACK))
    }

    /// The threads for which the narrow form of a flat pointer names the same bytes as the pointer does. Where the flat
    /// form too is each thread's own, that is all of them.
    pub fn scope_of_narrow_form(&self, space: Space) -> Scope {
        if self.may_be_open_stack(space) {
            Scope::Thread
        } else if self.processor.clusters != Feature::Absent && matches!(space, Space::Any | Space::One(SHARED)) {
            Scope::Block
        } else {
            Scope::Device
        }
    }

    pub fn scope_of_variable(&self, variable: Value<'ir>) -> Scope {
        if variable.ty().address_space() == Some(SHARED) { Scope::Block } else { Scope::Device }
    }

    /// What is known of the flat form of a pointer in a specific space.
    pub fn widened(&self, narrow: Value<'ir>) -> Pointer {
        let space = narrow.ty().address_space().expect("not a pointer");
        if !self.has_window(space) {
            return Pointer::ANY;
        }
        let object = strip_inbounds_offsets(narrow);
        let is_object = object.operator() == Some(Opcode::Alloca)
            || (object.kind() == ValueKind::GlobalVariable && !object.is_extern_weak());
        // These casts add the function's own high bits, to null as well, so only an access may go through one.
        let may_stray = self.arch == Arch::Amdgpu && space == AMDGPU_CONSTANT_32;
        let is_full_width = space == GLOBAL || (self.arch == Arch::Amdgpu && space == CONSTANT);
        let may_be_displaced = is_full_width && !starts_at_object(narrow);
        Pointer {
            may_be_null: self.casts_keep_null() && !is_object,
            may_stray,
            may_be_displaced,
            ..Pointer::in_space(space)
        }
    }

    /// What the target's conventions say of a flat pointer, such as a kernel's argument.
    pub fn assumed(&self, pointer: Value<'ir>) -> Option<Pointer> {
        if self.arch == Arch::Nvptx && pointer.as_inst().and_then(mapped_pointer).is_some() {
            return Some(Pointer::in_space(NVPTX_CLUSTER).or(Pointer::FOREIGN));
        }
        let space = self.target.assumed_space(pointer).filter(|&space| space != self.flat && self.has_window(space))?;
        Some(Pointer { may_be_null: self.casts_keep_null(), ..Pointer::in_space(space) })
    }

    /// What is known of a flat pointer that comes from outside the launch, as of a kernel's argument.
    pub fn pointer_from_outside(&self) -> Pointer {
        Pointer { may_be_null: self.casts_keep_null(), is_foreign: true, ..Pointer::in_space(GLOBAL) }
    }

    /// The same, for the pointers inside an argument, if that is a kernel's.
    pub fn assumed_inside(&self, argument: Argument<'ir>) -> Option<Pointer> {
        let is_gpu = matches!(self.arch, Arch::Amdgpu | Arch::Nvptx);
        (is_gpu && argument.function().is_launched()).then(|| self.pointer_from_outside())
    }

    /// What is left of a fact in another function.
    pub fn across_call(&self, pointer: Pointer) -> Pointer {
        use Space::One;
        match (self.arch, pointer.space) {
            // These addresses mean something only to the function that has them.
            (Arch::Nvptx, One(NVPTX_PARAMETER)) | (Arch::Amdgpu, One(AMDGPU_CONSTANT_32)) => Pointer::ANY,
            _ => pointer.or(Pointer::FOREIGN),
        }
    }

    /// Whether casting the narrow form gives back the very bits of the flat one.
    pub fn is_exact(&self, pointer: Pointer, space: u32) -> bool {
        let may_lose_null = pointer.may_be_null && !self.casts_keep_null();
        !(pointer.may_stray || may_lose_null) || self.is_noop(space)
    }

    /// Whether casting the flat form gives the narrow one. Outside its window a cast means nothing, but arithmetic on
    /// null can stay null in the flat form alone.
    pub fn cast_agrees(&self, pointer: Pointer, space: u32) -> bool {
        !(pointer.may_be_masked && pointer.may_be_null) || self.is_noop(space)
    }

    /// Whether the flat form may be dropped, and made again from the narrow one where it is needed.
    pub fn can_widen(&self, pointer: Pointer, space: u32) -> bool {
        // A new cast shows the space to LLVM's own inference, which narrows accesses that the table does not list. And
        // AMDGPU may already have decided that this function needs no window bases.
        let tells_llvm = pointer.is_foreign || pointer.may_be_masked;
        let may_be_told = match self.arch {
            Arch::Amdgpu | Arch::Spirv => space == GLOBAL,
            Arch::Nvptx => space == GLOBAL && !self.mode.is_before_link,
            Arch::Hexagon | Arch::Other => true,
        };
        self.is_exact(pointer, space) && (may_be_told || !tells_llvm)
    }

    /// Whether pointers that are not null have the same unsigned order in both forms.
    pub fn keeps_order(&self) -> bool {
        matches!(self.arch, Arch::Amdgpu | Arch::Nvptx)
    }

    /// How many low bits of an address can change without taking it out of its space, since windows are so aligned.
    pub fn window_bits(&self) -> Option<u32> {
        match self.arch {
            Arch::Amdgpu => Some(32),
            Arch::Nvptx => Some(10),
            _ => None,
        }
    }

    /// Whether no object of another space can lie a short way to that side of one in `space`. The shared and stack
    /// windows are far larger than their memories, and AMDGPU keeps them far from all other addresses.
    pub fn has_margin(&self, space: Option<u32>, side: Side) -> bool {
        match self.arch {
            Arch::Amdgpu => true,
            Arch::Nvptx => side == Side::Above && matches!(space, Some(SHARED | STACK)),
            _ => false,
        }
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
        // With open stacks, a cast adds a base that need not be aligned.
        if self.may_be_open_stack(Space::One(space)) {
            return false;
        }
        // The two forms agree in their low bits, so the mask must keep all the others.
        let Some(agreeing_bits) = self.window_bits() else { return false };
        width <= 64 && (self.module.known_one_bits(mask) >> agreeing_bits).trailing_ones() + agreeing_bits >= width
    }

    /// The pointer that an `inttoptr` of a `ptrtoint` gives back unchanged, but for a cast that changes no bit.
    /// Either may be a constant expression.
    pub fn round_trip_source(&self, pointer: Value<'ir>) -> Option<Use<'ir>> {
        let integer = pointer.as_cast_of(Opcode::IntToPtr)?.source();
        let to_integer = integer.as_cast_of(Opcode::PtrToInt)?;
        let source = to_integer.source();
        let space = source.ty().address_space()?;
        let width = integer.ty().scalar().int_width()?;
        let keeps_bits = self.module.pointer_width(space) == width && self.module.pointer_width(self.flat) == width;
        let is_same_address = keeps_bits && (space == self.flat || self.is_noop(space));
        (is_same_address && is_in_own_object(source)).then_some(to_integer.source_use())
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
