//! The variables in which a module lists its constructors, and the symbols that must stay.

use llvm_sys::core::*;

use super::enums::Linkage;
use super::module::Module;
use super::strings::c_string;
use super::value::{Value, wrap};
use crate::error::Result;

impl Module {
    /// The entries are constants of one type.
    pub fn add_list<'m>(&'m self, name: &str, entries: &[Value<'m>]) -> Result<()> {
        let Some(first) = entries.first() else { return Ok(()) };
        let ty = first.ty().array(entries.len() as u64)?;
        let Some(contents) = ty.constant_from(entries)? else { bail!("an entry of {name} is not a constant") };
        unsafe {
            let list = LLVMAddGlobal(self.raw, ty.0, c_string(name).as_ptr());
            LLVMSetInitializer(list, contents.raw());
            wrap(list).set_linkage(Linkage::LLVMAppendingLinkage);
            if first.ty().is_pointer() {
                LLVMSetSection(list, c"llvm.metadata".as_ptr());
            }
        }
        Ok(())
    }

    /// LLVM wants a name for each symbol that must stay. This comes after the placeholders have gone.
    pub fn name_listed_symbols(&mut self) {
        for list in ["llvm.used", "llvm.compiler.used"].into_iter().filter_map(|name| self.symbol(name)) {
            let entries = unsafe { LLVMGetInitializer(list.raw()) };
            for position in 0..unsafe { LLVMGetNumOperands(entries) } as u32 {
                let symbol = wrap(unsafe { LLVMGetOperand(entries, position) }).uncast();
                if symbol.name().is_empty() {
                    symbol.rename("used");
                }
            }
        }
    }
}
