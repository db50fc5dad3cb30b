//! Global variables.

use super::{Module, Value, handle};
use crate::sys::*;

handle!(Global: Value);

impl<'ir> Module<'ir> {
    pub fn globals(self) -> impl Iterator<Item = Global<'ir>> + use<'ir> {
        let wrap = |raw| unsafe { Value::from_nullable(raw) }.map(Global);
        std::iter::successors(wrap(unsafe { LLVMGetFirstGlobal(self.raw()) }), move |global| {
            wrap(unsafe { LLVMGetNextGlobal(global.raw()) })
        })
    }
}

impl<'ir> Global<'ir> {
    /// The value that it certainly starts with, whatever the linker or the host does.
    pub fn initial_value(self) -> Option<Value<'ir>> {
        unsafe {
            ferrule_has_definitive_initializer(self.raw()).then(|| Value::from_raw(LLVMGetInitializer(self.raw())))
        }
    }
}
