//! Optimisation remarks, under the name of the running pass. A message is made only if someone is listening.

use std::ffi::CStr;

use super::editor::Editor;
use super::handles::Value;
use crate::sys::*;

impl Value<'_> {
    /// The name as the source spells it.
    pub fn demangled_name(self) -> String {
        unsafe {
            let text = ferrule_demangle(FerruleText::new(&self.name()));
            let name = CStr::from_ptr(text).to_string_lossy().into_owned();
            libc::free(text.cast());
            name
        }
    }
}

impl<'ir> Editor<'ir> {
    /// Whether any remark of this pass would be shown or recorded.
    pub fn wants_remarks(&self, subject: Value<'ir>) -> bool {
        let kinds = [FerruleRemark::Passed, FerruleRemark::Missed, FerruleRemark::Analysis];
        kinds.into_iter().any(|kind| self.wants(kind, subject))
    }

    fn wants(&self, kind: FerruleRemark, subject: Value<'ir>) -> bool {
        unsafe { ferrule_remarks_enabled(subject.ty().context(), kind, self.pass.as_ptr()) }
    }

    /// Says what was done to an instruction or function.
    pub fn remark_passed(&self, name: &'static CStr, subject: Value<'ir>, message: impl FnOnce() -> String) {
        self.remark(FerruleRemark::Passed, name, subject, message);
    }

    /// Says what could not be done to an instruction or function.
    pub fn remark_missed(&self, name: &'static CStr, subject: Value<'ir>, message: impl FnOnce() -> String) {
        self.remark(FerruleRemark::Missed, name, subject, message);
    }

    /// Gives a detail that the other remarks sum up.
    pub fn remark_analysis(&self, name: &'static CStr, subject: Value<'ir>, message: impl FnOnce() -> String) {
        self.remark(FerruleRemark::Analysis, name, subject, message);
    }

    fn remark(&self, kind: FerruleRemark, name: &'static CStr, subject: Value<'ir>, message: impl FnOnce() -> String) {
        // A misuse must show whether or not anyone is listening.
        let function = subject.as_inst().map(|inst| inst.function()).or(subject.as_function());
        let function = function.expect("not an instruction or a function");
        if !self.wants(kind, subject) {
            return;
        }
        let analyses = self.analyses_for(function);
        let text = message();
        unsafe {
            ferrule_remark(analyses, kind, self.pass.as_ptr(), name.as_ptr(), subject.raw(), FerruleText::new(&text))
        }
    }
}
