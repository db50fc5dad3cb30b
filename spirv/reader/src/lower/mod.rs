//! From a decoded module to LLVM IR, in one walk. Most files add one subject to [`Lowering`]; the
//! others define the types that it holds.

mod aggregates;
mod arithmetic;
mod assembly;
mod atomics;
mod barriers;
mod bfloats;
mod body;
mod builtins;
mod calls;
mod composites;
mod constants;
mod control;
mod conversions;
mod debug;
mod debug_state;
mod denormals;
mod enqueue;
mod friendly;
mod function_pointers;
mod functions;
mod globals;
mod groups;
mod handler;
mod ids;
mod images;
mod intrinsics;
mod kernels;
mod kinds;
mod lists;
mod lookup;
mod lowering;
mod memory;
mod modes;
mod opencl_std;
mod operations;
mod ordering;
mod pipes;
mod provenance;
mod queries;
mod shapes;
mod signatures;
mod symbols;
mod types;
mod undefined;
mod variables;
mod volatility;
mod work_items;

use body::Body;
use debug_state::Debug;
pub use function_pointers::NARROW_ADDRESS;
use globals::{Constants, FloatModes, FunctionPointers};
use ids::Ids;
use lowering::Lowering;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;

use crate::decode;
use crate::error::Result;
use crate::llvm::{self, Builder, Convention};
use crate::options::Options;
use crate::target::Target;

#[derive(Clone, Copy, PartialEq)]
pub enum DebugInformation {
    Kept,
    Dropped,
}

/// Gives the name that each of the source's functions has in the IR.
pub fn lower<'a>(
    source: &'a decode::Module<'a>,
    options: &'a Options,
    target: &'a Target,
    module: &'a llvm::Module,
    debug: DebugInformation,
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
        ids: Ids::new(source.id_bound),
        constants: Constants::default(),
        initializers: Vec::new(),
        host_variables: Vec::new(),
        function_pointers: FunctionPointers::default(),
        float_modes: FloatModes::default(),
        functions: Vec::new(),
        builtins: FxHashMap::default(),
        symbols: FxHashMap::default(),
        kernel_names: source.kernel_names.values().flatten().map(String::as_str).collect(),
        volatile: FxHashSet::default(),
        body: Body::default(),
        debug: Debug { is_wanted: debug == DebugInformation::Kept, ..Debug::default() },
    };
    lowering.check_specializations()?;
    lowering.define_globals()?;
    lowering.describe_source()?;
    lowering.volatile = lowering.find_volatile_pointers();
    lowering.float_modes = lowering.find_float_modes();
    lowering.function_pointers.may_lead_to_cxx = source.addressed.iter().any(|&id| lowering.is_mangled(id));
    for function in &source.functions {
        lowering.declare_function(function).map_err(|error| function.header.blame(error))?;
    }
    for (index, function) in source.functions.iter().enumerate() {
        lowering.define_function(index).map_err(|error| function.header.blame(error))?;
    }
    lowering.check_builtins_end()?;
    lowering.mark_convergent_functions();
    lowering.describe_kernels()?;
    lowering.define_lists()?;
    lowering.resolve_function_pointers()?;
    let names = lowering.functions.iter().map(|declared| declared.callee.function.name());
    Ok(names.collect())
}

impl Lowering<'_> {
    fn define_globals(&mut self) -> Result<()> {
        for &instruction in &self.source.globals {
            let instruction = self.source.whole(instruction);
            instruction.read(|operands| match instruction.op {
                Op::Variable => self.define_variable_once(operands.rest()[1]),
                op if op.is_type() => self.define_type(op, operands),
                _ => self.define_constant(instruction, operands),
            })?;
        }
        self.initialize_variables()
    }
}
