//! Copies functions into the graph, each in one walk of its dominator tree. Values of which nothing can ever be known
//! get no node, and nor do functions that no chain of calls reaches.
//!
//! ```llvm
//!   %low = and i32 %x, 15                     ; A: Compute(unknown, 15)
//!   %small = icmp ult i32 %low, 4             ; B: Compute(A, 4)
//!   br i1 %small, label %then, label %else    ; Branch(B), and on the edge to %then, C: Compared(A, ult, 4)
//! then:
//!   %next = add i32 %low, 1                   ; Compute(C, 1), which will be in [1, 4]
//! ```
//!
//! Each instruction, operand and edge adds a bounded number of nodes, so the graph is linear in the function.

mod bindings;
mod builder;
mod conditions;
mod instructions;
mod interfaces;
mod recomputing;
mod walk;

use super::graph::Values;
use crate::ir::{Function, Module};
use interfaces::Links;

pub fn function_graph(function: Function<'_>) -> Values<'_> {
    let mut values = Values::new(function.module());
    walk::add_function(&mut values, function, &Links::default());
    values
}

pub fn module_graph(module: Module<'_>) -> Values<'_> {
    let functions: Vec<_> = module.functions().filter(|function| function.is_optimizable()).collect();
    let mut values = Values::new(module);
    let links = interfaces::add(&mut values, &functions);
    for function in functions {
        if links.is_reached(function) {
            walk::add_function(&mut values, function, &links);
        } else {
            walk::add_unreached_function(&mut values, function);
        }
    }
    values
}
