//! What ties debug information to the code: locations, and the records that say where a variable is.

use std::ptr::null_mut;

use llvm_sys::core::*;
use llvm_sys::debuginfo::*;
use llvm_sys::prelude::*;
use rustc_hash::FxHashMap;

use super::nodes::{LocalScope, Location, Unit, Variable};
use crate::llvm::builder::{Block, Builder};
use crate::llvm::module::Module;
use crate::llvm::value::Value;

unsafe extern "C" {
    fn ferrule_distinct_copy(node: LLVMMetadataRef) -> LLVMMetadataRef;
}

/// A place in a block: after an instruction, or else after the phis.
#[derive(Clone, Copy)]
pub struct Anchor<'m>(Block<'m>, LLVMValueRef);

#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    /// The variable lives at this address.
    Address,
    /// From here on, it has this value.
    Value,
}

pub struct Record<'m> {
    pub anchor: Anchor<'m>,
    pub binding: Binding,
    pub variable: Variable<'m>,
    /// DWARF's operations, each before its operands.
    pub expression: Vec<u64>,
    pub location: Location<'m>,
}

impl Module {
    /// Line 0 is no line.
    pub fn location<'m>(
        &'m self,
        scope: LocalScope<'m>,
        [line, column]: [u32; 2],
        call: Option<Location<'m>>,
    ) -> Location<'m> {
        let call = call.map_or(null_mut(), |call| call.0);
        Location::wrap(unsafe { LLVMDIBuilderCreateDebugLocation(self.context, line, column, scope.0, call) })
    }

    /// Two calls on one line are still two calls.
    pub fn call_location<'m>(
        &'m self,
        scope: LocalScope<'m>,
        place: [u32; 2],
        outer: Option<Location<'m>>,
    ) -> Location<'m> {
        Location::wrap(unsafe { ferrule_distinct_copy(self.location(scope, place, outer).0) })
    }
}

impl<'m> Builder<'m> {
    /// For the instructions that follow.
    pub fn locate(&self, location: Location<'m>) {
        unsafe { LLVMSetCurrentDebugLocation2(self.raw, location.0) };
    }

    pub fn anchor(&self) -> Anchor<'m> {
        let block = self.block();
        let last = unsafe { LLVMGetLastInstruction(block.0) };
        Anchor(block, if unsafe { LLVMIsAPHINode(last) }.is_null() { last } else { null_mut() })
    }
}

impl<'m> Unit<'m> {
    /// The blocks must be complete.
    pub fn insert(&self, records: impl Iterator<Item = (Record<'m>, Value<'m>)>) {
        let mut after_phis = FxHashMap::default();
        for (Record { anchor: Anchor(block, previous), binding, variable, mut expression, location }, value) in records
        {
            unsafe {
                let next = match previous.is_null() {
                    false => LLVMGetNextInstruction(previous),
                    true => *after_phis.entry(block).or_insert_with(|| {
                        let mut instruction = LLVMGetFirstInstruction(block.0);
                        while !LLVMIsAPHINode(instruction).is_null() {
                            instruction = LLVMGetNextInstruction(instruction);
                        }
                        instruction
                    }),
                };
                assert!(!next.is_null());
                let expression = LLVMDIBuilderCreateExpression(self.raw, expression.as_mut_ptr(), expression.len());
                let insert = match binding {
                    Binding::Address => LLVMDIBuilderInsertDeclareRecordBefore,
                    Binding::Value => LLVMDIBuilderInsertDbgValueRecordBefore,
                };
                insert(self.raw, value.raw(), variable.0, expression, location.0, next);
            }
        }
    }
}
