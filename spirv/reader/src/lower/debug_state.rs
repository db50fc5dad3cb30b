//! What is kept of debug information while the module is lowered.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::decode::DebugInstruction;
use crate::llvm::debug::{
    Composite, File, LocalScope, Location, Record, Scope, Signature, Subprogram, Type, Unit, Variable,
};

/// A place in the source that can hold code.
#[derive(Clone, Copy)]
pub struct Local<'a> {
    pub scope: LocalScope<'a>,
    pub file: File<'a>,
    /// The function that it is, or is in.
    pub function: Subprogram<'a>,
}

/// A call that was inlined.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub location: Location<'a>,
    /// The function that holds the code in the end.
    pub outermost: Subprogram<'a>,
}

/// What a type is beneath its typedefs and qualifiers.
#[derive(Clone, Copy, PartialEq)]
pub enum Underlying {
    /// Void, or a function.
    NoObject,
    Unsigned,
    Other,
}

#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    /// `DebugInfoNone`, or something that is left out.
    Nothing,
    /// A unit or a namespace.
    Scope(Scope<'a>),
    Local(Local<'a>),
    Declaration(Subprogram<'a>),
    /// With its size in bits, or zero.
    Type(Type<'a>, u64, Underlying),
    Composite(Composite<'a>, u64),
    Signature(Signature<'a>),
    /// With its scope and line.
    Variable(Variable<'a>, Local<'a>, u32),
    Call(Call<'a>),
}

#[derive(Clone, Copy)]
pub struct Described<'a> {
    pub meaning: Meaning<'a>,
    /// A position in `units`.
    pub unit: usize,
    /// The longest chain of descriptions that it rests on. The members of a struct are not among those.
    pub depth: u32,
}

#[derive(Default)]
pub struct Debug<'a> {
    pub is_wanted: bool,
    /// Whether the positions of parameters are literals, in a set that wants constants.
    pub has_literal_positions: bool,
    pub units: Vec<Unit<'a>>,
    pub instructions: FxHashMap<u32, DebugInstruction<'a>>,
    pub described: FxHashMap<u32, Described<'a>>,
    /// How many descriptions are being made, each for the one before.
    pub open: u32,
    /// Structs that have no members yet, each with the ids of those.
    pub unfilled: Vec<(Composite<'a>, &'a [u32])>,
    /// By the id of a path, or of a `DebugSource`.
    pub files: FxHashMap<u32, File<'a>>,
    /// The id of each function's description.
    pub functions: FxHashMap<u32, u32>,
    pub attached: FxHashSet<u32>,
}

/// Where in the source the code that is being lowered comes from.
pub struct Position<'a> {
    pub function: Local<'a>,
    pub scope: Local<'a>,
    pub call: Option<Call<'a>>,
    /// The file, the line and the column.
    pub line: Option<(File<'a>, [u32; 2])>,
    /// Each with the id of its value, which may come later in the function.
    pub records: Vec<(Record<'a>, Option<u32>)>,
}
