//! Metadata.

use std::marker::PhantomData;

use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMMetadataReplaceAllUsesWith, LLVMTemporaryMDNode};
use llvm_sys::prelude::*;

use super::global::{Attribute, Function, Slot};
use super::module::Module;
use super::strings::c_string;
use super::value::Value;
use super::version::nvptx;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Metadata<'m>(pub(super) LLVMMetadataRef, PhantomData<&'m Module>);

/// Metadata that is a list, and so can be attached.
#[derive(Clone, Copy)]
pub struct Node<'m>(pub Metadata<'m>);

impl Module {
    pub fn string(&self, text: &str) -> Metadata<'_> {
        Metadata(unsafe { LLVMMDStringInContext2(self.context, text.as_ptr().cast(), text.len()) }, PhantomData)
    }

    pub fn number(&self, number: u32) -> Metadata<'_> {
        Metadata(unsafe { LLVMValueAsMetadata(LLVMConstInt(self.int(32).0, number.into(), 0)) }, PhantomData)
    }

    pub fn numbers(&self, numbers: &[u32]) -> Vec<Metadata<'_>> {
        numbers.iter().map(|&number| self.number(number)).collect()
    }

    pub fn constant<'m>(&'m self, value: Value<'m>) -> Metadata<'m> {
        assert!(value.is_constant());
        Metadata(unsafe { LLVMValueAsMetadata(value.raw()) }, PhantomData)
    }

    pub fn node<'m>(&'m self, parts: &[Metadata<'m>]) -> Node<'m> {
        let raw = unsafe { LLVMMDNodeInContext2(self.context, parts.as_ptr().cast_mut().cast(), parts.len()) };
        Node(Metadata(raw, PhantomData))
    }

    /// A node that starts with itself, as a loop's must.
    pub fn loop_node<'m>(&'m self, hints: &[Metadata<'m>]) -> Node<'m> {
        let itself = Metadata(unsafe { LLVMTemporaryMDNode(self.context, std::ptr::null_mut(), 0) }, PhantomData);
        let node = self.node(&[&[itself], hints].concat());
        unsafe { LLVMMetadataReplaceAllUsesWith(itself.0, node.0.0) };
        node
    }

    pub(super) fn kind(&self, name: &str) -> u32 {
        unsafe { LLVMGetMDKindIDInContext(self.context, name.as_ptr().cast(), name.len() as u32) }
    }

    pub fn attach<'m>(&'m self, instruction: Value<'m>, kind: &str, node: Node<'m>) {
        assert!(instruction.is_instruction());
        unsafe { LLVMSetMetadata(instruction.raw(), self.kind(kind), LLVMMetadataAsValue(self.context, node.0.0)) };
    }

    pub fn attach_to_symbol<'m>(&'m self, symbol: Value<'m>, kind: &str, node: Node<'m>) {
        assert!(symbol.is_symbol());
        unsafe { LLVMGlobalSetMetadata(symbol.raw(), self.kind(kind), node.0.0) };
    }

    /// Tells NVPTX's code generator the size of every work-group of a kernel.
    pub fn require_nvptx_block_size<'m>(&'m self, kernel: Function<'m>, [x, y, z]: [u32; 3]) {
        if nvptx::READS_BOUNDS_FROM_ATTRIBUTES {
            kernel.add(Slot::Function, &Attribute::Text("nvvm.reqntid", format!("{x},{y},{z}")));
            return;
        }
        for (key, size) in [("reqntidx", x), ("reqntidy", y), ("reqntidz", z)] {
            let annotation = self.node(&[self.constant(*kernel), self.string(key), self.number(size)]);
            self.add_named("nvvm.annotations", Some(annotation));
        }
    }

    /// Makes a named list if there is none, and adds the node to it.
    pub fn add_named<'m>(&'m self, name: &str, node: Option<Node<'m>>) {
        unsafe {
            LLVMGetOrInsertNamedMetadata(self.raw, name.as_ptr().cast(), name.len());
            if let Some(node) = node {
                LLVMAddNamedMetadataOperand(
                    self.raw,
                    c_string(name).as_ptr(),
                    LLVMMetadataAsValue(self.context, node.0.0),
                );
            }
        }
    }
}
