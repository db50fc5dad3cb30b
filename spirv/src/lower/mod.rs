//! From a decoded module to LLVM IR, in one walk. Each file adds one subject to [`Lowering`].

mod arithmetic;
mod atomics;
mod barriers;
mod builtins;
mod calls;
mod composites;
mod constants;
mod control;
mod conversions;
mod enqueue;
mod friendly;
mod functions;
mod groups;
mod handler;
mod ids;
mod images;
mod kernels;
mod kinds;
mod lines;
mod memory;
mod opencl_std;
mod operations;
mod ordering;
mod pipes;
mod symbols;
mod types;
mod undefined;
mod variables;
mod volatility;
mod work_items;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;

use crate::decode;
use crate::error::Result;
use crate::llvm::{self, Builder, Convention, Value};
use crate::target::{Family, Space, Target};
use crate::{Environment, Options};

struct Lowering<'a> {
    source: &'a decode::Module<'a>,
    options: &'a Options,
    target: &'a Target,
    module: &'a llvm::Module,
    build: Builder<'a>,
    ids: ids::Ids<'a>,
    constants: constants::Constants,
    initializers: Vec<variables::Initializer<'a>>,
    functions: Vec<functions::Declared<'a>>,
    builtins: FxHashMap<String, calls::Callee<'a>>,
    /// The position in `functions` of each that other modules see, by its name.
    symbols: FxHashMap<String, usize>,
    /// The names of the entry points, which no other symbol may take.
    kernel_names: FxHashSet<&'a str>,
    /// The ids that may point into volatile memory.
    volatile: FxHashSet<u32>,
    body: control::Body<'a>,
    lines: Option<llvm::LineTables<'a>>,
}

/// Gives the name that each of the source's functions has in the IR.
pub fn lower<'a>(
    source: &'a decode::Module<'a>,
    options: &'a Options,
    target: &'a Target,
    module: &'a llvm::Module,
) -> Result<Vec<String>> {
    // Constants are computed like any other value, in a function that is thrown away.
    let scratch = module.add_function("", module.void().function(&[], false)?, Convention::LLVMCCallConv);
    module.discard(*scratch);
    let mut lowering = Lowering {
        source,
        options,
        target,
        module,
        build: Builder::new(module, scratch.add_block()),
        ids: ids::Ids::new(source.id_bound),
        constants: constants::Constants::default(),
        initializers: Vec::new(),
        functions: Vec::new(),
        builtins: FxHashMap::default(),
        symbols: FxHashMap::default(),
        kernel_names: source.kernel_names.values().flatten().map(String::as_str).collect(),
        volatile: FxHashSet::default(),
        body: control::Body::default(),
        lines: None,
    };
    lowering.check_specializations()?;
    lowering.define_globals()?;
    lowering.volatile = lowering.find_volatile_pointers();
    for function in &source.functions {
        lowering.declare_function(function).map_err(|error| function.header.blame(error))?;
    }
    for (index, function) in source.functions.iter().enumerate() {
        lowering.define_function(index).map_err(|error| function.header.blame(error))?;
    }
    lowering.check_builtins_end()?;
    lowering.mark_convergent_functions();
    lowering.describe_kernels()?;
    let names = lowering.functions.iter().map(|declared| declared.callee.function.name());
    Ok(names.collect())
}

impl<'a> Lowering<'a> {
    fn define_globals(&mut self) -> Result<()> {
        for &instruction in &self.source.globals {
            instruction.read(|operands| match instruction.op {
                Op::Variable => self.define_variable_once(operands.rest()[1]),
                op if op.is_type() => self.define_type(op, operands),
                _ => self.define_constant(instruction, operands),
            })?;
        }
        self.initialize_variables()
    }

    fn family(&self) -> Family {
        self.target.family
    }

    /// Whether the IR is for a code generator, and so uses LLVM's own instructions where it can.
    fn is_native(&self) -> bool {
        self.family() != Family::Spir
    }

    fn is_friendly(&self) -> bool {
        self.options.environment == Environment::SpirvFriendly
    }

    fn word(&self, number: u32) -> Value<'a> {
        self.module.int(32).with_bits(number.into()).expect("it is a number")
    }

    fn size_type(&self) -> llvm::Type<'a> {
        self.module.int(self.target.pointer_bits)
    }

    fn pointer_type(&self, space: Space) -> llvm::Type<'a> {
        self.module.pointer(self.family().space_number(space))
    }

    fn to_space(&self, pointer: Value<'a>, space: Space) -> Result<Value<'a>> {
        self.build.cast(llvm::Opcode::LLVMAddrSpaceCast, pointer, self.pointer_type(space))
    }

    fn in_prologue<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let place = self.build.enter_prologue();
        let outcome = emit(self);
        self.build.resume(place);
        outcome
    }

    fn name(&self, value: Value<'a>, id: u32) {
        if let Some(name) = self.source.names.get(&id) {
            value.suggest_name(name);
        }
    }
}
