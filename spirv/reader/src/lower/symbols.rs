//! The names and linkage of symbols. A name says nothing about what a function does.

use spirv::LinkageType;

use super::lowering::Lowering;
use crate::error::Result;
use crate::llvm::{Linkage, Value};
use crate::mangle;

/// For a symbol that other modules see.
pub fn unreserved(name: &str) -> String {
    // To LLVM this byte is no part of the name, so behind it any other could hide.
    let name = name.trim_start_matches('\x01');
    if name.starts_with("llvm.") { format!("spirv.{name}") } else { name.to_owned() }
}

/// Whether a back end may give the name a meaning of its own, or make a label or a parameter of that name.
fn is_for_back_end(name: &str) -> bool {
    const NUMBERED: [&str; 8] = ["BB", "CPI", "JTI", "func_begin", "func_end", "param", "retval", "func_retval"];
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '_');
    let is_numbered = stem != name && (NUMBERED.contains(&stem) || stem.ends_with("_param"));
    // A suffix that tells two symbols apart would make an intrinsic of `llvm`.
    is_numbered || name.starts_with("__") || name == "llvm"
}

impl<'a> Lowering<'a> {
    /// What `OpName` says, for an import that lacks a linkage.
    pub(super) fn given_name(&self, id: u32) -> String {
        self.source.names.get(&id).map_or(String::new(), |name| unreserved(name))
    }

    /// For a symbol that no other module sees.
    pub(super) fn private_name(&self, id: u32) -> String {
        match self.given_name(id) {
            // PTX has no such names.
            name if name.starts_with(|first: char| first.is_ascii_digit()) => format!("_{name}"),
            name if is_for_back_end(&name) => format!("spirv.{name}"),
            name => name,
        }
    }

    pub(super) fn llvm_linkage(&self, linkage: Option<LinkageType>) -> Linkage {
        match linkage {
            // A local symbol named `memcpy` or `fmodf` would capture the code generator's own calls.
            None if self.family().is_cpu() => Linkage::LLVMPrivateLinkage,
            None => Linkage::LLVMInternalLinkage,
            Some(LinkageType::LinkOnceODR) => Linkage::LLVMLinkOnceODRLinkage,
            Some(_) => Linkage::LLVMExternalLinkage,
        }
    }

    pub(super) fn linkage(&self, id: u32) -> Result<Option<(String, LinkageType)>> {
        let Some((name, linkage)) = self.source.decorations.linkage(id)? else { return Ok(None) };
        Ok(Some((mangle::retarget(&name, self.family()).unwrap_or_else(|| unreserved(&name)), linkage)))
    }

    pub(super) fn is_mangled(&self, id: u32) -> bool {
        let linked = self.source.decorations.linkage(id).ok().flatten().map(|(name, _)| name);
        linked.as_ref().or(self.source.names.get(&id)).is_some_and(|name| name.starts_with("_Z"))
    }

    /// Frees a name for a symbol that other modules see, unless another such symbol has it.
    pub(super) fn claim(&self, name: &str) -> Option<Value<'a>> {
        let holder = self.module.symbol(name)?;
        if holder.is_internal() {
            holder.give_up_name();
            return None;
        }
        Some(holder)
    }

    /// A module with no kernel that exports a builtin is a library of builtins, and llvm-spirv writes its calls of
    /// its own functions as instructions. In a module with kernels, the two have only the name in common.
    pub(super) fn expect_builtin(&self, index: usize, name: &str) -> Result<()> {
        ensure!(
            self.kernel_names.is_empty() || self.source.functions[index].blocks.is_empty(),
            "it needs the builtin {name}, but the module exports a function of that name"
        );
        Ok(())
    }

    /// Not even a library can define a builtin by that builtin.
    pub(super) fn check_builtins_end(&self) -> Result<()> {
        let callers = self.callers();
        // A function ends once all its callees do.
        let mut open_calls: Vec<_> = self.functions.iter().map(|declared| declared.callees.len()).collect();
        let mut ended: Vec<_> = (0..callers.len()).filter(|&index| open_calls[index] == 0).collect();
        while let Some(index) = ended.pop() {
            for &caller in &callers[index] {
                open_calls[caller] -= 1;
                if open_calls[caller] == 0 {
                    ended.push(caller);
                }
            }
        }
        let exported = self.builtins.values().filter_map(|builtin| builtin.index);
        let Some(index) = exported.filter(|&index| open_calls[index] > 0).min() else { return Ok(()) };
        let name = self.functions[index].callee.function.name();
        Err(self.source.functions[index].header.blame(error!("the export {name} would be the builtin that it needs")))
    }
}
