//! The state of one run of a pass: what has changed, and what waits for the run's end.
//!
//! `query` adds the methods that ask LLVM's analyses, and `edit` those that change IR. Every edit is noted here, so the
//! editor can say which analyses survive, and never hands out a stale one.

use std::cell::{Cell, RefCell};
use std::ffi::CStr;

use rustc_hash::{FxHashMap, FxHashSet};

use super::handles::{Block, Call, Function, Global, Inst};
use crate::sys::{FerruleChange as Change, FerrulePhase as Phase, *};

/// The host's own code generator, if it has one.
#[derive(Clone, Copy)]
pub struct Machine(pub(super) *const FerruleTargetMachine);

impl Machine {
    /// # Safety
    /// `raw` is null, or outlives every run of a pass that is given it.
    pub unsafe fn from_raw(raw: *const FerruleTargetMachine) -> Self {
        Self(raw)
    }
}

/// What a pass is told of the pipeline that it is put in.
#[derive(Clone, Copy)]
pub struct Host {
    pub machine: Machine,
    /// The phase of the default pipeline that the pass was appended to, if it was.
    pub phase: Option<Phase>,
}

impl Phase {
    pub fn precedes_link(self) -> bool {
        matches!(self, Self::ThinLTOPreLink | Self::FullLTOPreLink)
    }
}

impl Change {
    pub fn greater(self, other: Self) -> Self {
        if self as u32 >= other as u32 { self } else { other }
    }
}

/// Whether the host was given one of LLVM's own options.
pub fn host_has_option(name: &str) -> bool {
    unsafe { ferrule_has_option(FerruleText::new(name)) }
}

/// An edit for which LLVM frees things. It waits until the run ends, when no handle is left.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Deferred<'ir> {
    /// Makes a terminator with a constant condition, or one destination, a plain branch.
    FoldTerminator(Block<'ir>),
    /// Puts `unreachable` in the place of the terminator.
    EndHere(Block<'ir>),
    /// Leaves a function that is never called with one block, of only `unreachable`. No other edit may name the rest.
    Empty(Function<'ir>),
    /// Puts a return of poison in the place of the `unreachable` that ends the block by then.
    Return(Block<'ir>),
    /// Unrolls a loop of one block by a factor. A run that unrolls may defer nothing else, and no loop twice.
    Unroll(Block<'ir>, u32),
    DeleteUnreachableBlocks(Function<'ir>),
    /// Frees a variable that always has its initial value, if it is unused by then.
    FreeConstantGlobal(Global<'ir>),
    /// Inlines a call, if LLVM can. Calls go in the order given. A run that inlines may defer nothing else but the next.
    Inline(Call<'ir>),
    /// Frees an internal function, if it is unused by then.
    FreeFunction(Function<'ir>),
}

pub struct Editor<'ir> {
    pub(super) pass: &'static CStr,
    pub(super) analyses: *mut FerruleAnalyses,
    pub(super) host: Host,
    /// Changes that LLVM's cached analyses have not yet been told of.
    pub(super) unreported: RefCell<FxHashMap<Function<'ir>, Change>>,
    pub(super) greatest_change: Change,
    latest_function: Cell<Option<Function<'ir>>>,
    /// Erased, and kept until the run ends so that their handles stay readable.
    pub(super) parked_instructions: Vec<Inst<'ir>>,
    pub(super) parked_functions: Vec<Function<'ir>>,
    pub(super) unused_functions: Vec<Function<'ir>>,
    pub(super) deferred: Vec<Deferred<'ir>>,
    /// Where a switch has lost edges, whose operands the phis still have.
    pub(super) losing_edges: FxHashSet<Function<'ir>>,
    /// LLVM's own passes, which run last of all, and on which functions.
    pub(super) clean_ups: Vec<(&'static str, Vec<Function<'ir>>)>,
}

impl<'ir> Editor<'ir> {
    /// # Safety
    /// `analyses` is the function analysis manager for the IR that this editor is given, and outlives it.
    pub unsafe fn new(pass: &'static CStr, analyses: *mut FerruleAnalyses, host: Host) -> Self {
        Self {
            pass,
            analyses,
            host,
            unreported: RefCell::default(),
            greatest_change: Change::Nothing,
            latest_function: Cell::new(None),
            parked_instructions: Vec::new(),
            parked_functions: Vec::new(),
            unused_functions: Vec::new(),
            deferred: Vec::new(),
            losing_edges: FxHashSet::default(),
            clean_ups: Vec::new(),
        }
    }

    pub fn phase(&self) -> Option<Phase> {
        self.host.phase
    }

    /// The function last analysed or changed, for an error message.
    pub fn latest_function(&self) -> Option<Function<'ir>> {
        self.latest_function.get()
    }

    pub(super) fn note(&mut self, function: Function<'ir>, change: Change) {
        self.latest_function.set(Some(function));
        self.greatest_change = self.greatest_change.greater(change);
        let unreported = self.unreported.get_mut().entry(function).or_insert(change);
        *unreported = unreported.greater(change);
    }

    pub(super) fn note_module_edit(&mut self) {
        self.greatest_change = self.greatest_change.greater(Change::Instructions);
    }

    /// Comes before the edit, since it panics if the instruction is erased.
    pub(super) fn note_edit_of(&mut self, inst: Inst<'ir>) {
        self.note(inst.function(), Change::Instructions);
    }

    /// The analysis manager, with nothing stale in it for `function`.
    pub(super) fn analyses_for(&self, function: Function<'ir>) -> *mut FerruleAnalyses {
        function.expect_body();
        self.latest_function.set(Some(function));
        if let Some(change) = self.unreported.borrow_mut().remove(&function) {
            unsafe { ferrule_invalidate(self.analyses, function.raw(), change) };
        }
        self.analyses
    }
}
