//! LLVM's debug counters, with which a user can allow just some of the rewrites of one kind.

use std::ffi::CStr;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

use crate::sys::*;

pub struct Counter {
    name: &'static CStr,
    description: &'static CStr,
    registered: AtomicPtr<FerruleCounter>,
}

impl Counter {
    pub const fn new(name: &'static CStr, description: &'static CStr) -> Self {
        Self { name, description, registered: AtomicPtr::new(null_mut()) }
    }

    /// Once, as the plugin loads.
    pub fn register(&self) {
        let counter = unsafe { ferrule_register_counter(self.name.as_ptr(), self.description.as_ptr()) };
        self.registered.store(counter, Ordering::Release);
    }

    /// Counts a rewrite that is about to be made. The code must be right with any subset of them.
    pub fn allows(&self) -> bool {
        let counter = self.registered.load(Ordering::Acquire);
        assert!(!counter.is_null(), "the counter is not in the table of passes");
        unsafe { ferrule_counter_allows(counter) }
    }
}
