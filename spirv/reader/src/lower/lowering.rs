//! The state of the walk, and the helpers that every subject uses.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::Body;
use super::debug_state::Debug;
use super::globals::{Constants, FloatModes, FunctionPointers, Initializer};
use super::ids::Ids;
use super::signatures::{Callee, Declared};
use crate::decode;
use crate::error::Result;
use crate::llvm::{self, Builder, Value};
use crate::options::{Environment, Options};
use crate::target::{Family, Space, Target};

pub(super) struct Lowering<'a> {
    pub(super) source: &'a decode::Module<'a>,
    pub(super) options: &'a Options,
    pub(super) target: &'a Target,
    pub(super) module: &'a llvm::Module,
    pub(super) build: Builder<'a>,
    pub(super) ids: Ids<'a>,
    pub(super) constants: Constants,
    pub(super) initializers: Vec<Initializer<'a>>,
    /// The variables that the host finds by name, whatever their linkage.
    pub(super) host_variables: Vec<Value<'a>>,
    pub(super) function_pointers: FunctionPointers<'a>,
    pub(super) float_modes: FloatModes,
    pub(super) functions: Vec<Declared<'a>>,
    pub(super) builtins: FxHashMap<String, Callee<'a>>,
    /// The position in `functions` of each that other modules see, by its name.
    pub(super) symbols: FxHashMap<String, usize>,
    /// The names of the entry points, which no other symbol may take.
    pub(super) kernel_names: FxHashSet<&'a str>,
    /// The ids that may point into volatile memory.
    pub(super) volatile: FxHashSet<u32>,
    pub(super) body: Body<'a>,
    pub(super) debug: Debug<'a>,
}

impl<'a> Lowering<'a> {
    pub(super) fn family(&self) -> Family {
        self.target.family
    }

    /// Whether the IR is for a code generator, and so uses LLVM's own instructions where it can.
    pub(super) fn is_native(&self) -> bool {
        self.family() != Family::Spir
    }

    pub(super) fn is_friendly(&self) -> bool {
        self.options.environment == Environment::SpirvFriendly
    }

    pub(super) fn word(&self, number: u32) -> Value<'a> {
        self.module.int(32).with_bits(number.into()).expect("it is a number")
    }

    pub(super) fn size_type(&self) -> llvm::Type<'a> {
        self.module.int(self.target.pointer_bits)
    }

    pub(super) fn pointer_type(&self, space: Space) -> llvm::Type<'a> {
        self.module.pointer(self.family().space_number(space))
    }

    pub(super) fn to_space(&self, pointer: Value<'a>, space: Space) -> Result<Value<'a>> {
        self.build.cast(llvm::Opcode::LLVMAddrSpaceCast, pointer, self.pointer_type(space))
    }

    /// A GPU has no cast from one specific space to another.
    pub(super) fn cast_pointer(&self, pointer: Value<'a>, to: llvm::Type<'a>) -> Result<Value<'a>> {
        let is_direct = pointer.ty() == to || to == self.pointer_type(Space::Generic);
        let pointer = if is_direct { pointer } else { self.to_space(pointer, Space::Generic)? };
        self.build.cast(llvm::Opcode::LLVMAddrSpaceCast, pointer, to)
    }

    pub(super) fn in_prologue<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let place = self.build.enter_prologue();
        let outcome = emit(self);
        self.build.resume(place);
        outcome
    }

    pub(super) fn name(&self, value: Value<'a>, id: u32) {
        if let Some(name) = self.source.names.get(&id) {
            value.suggest_name(name);
        }
    }
}
