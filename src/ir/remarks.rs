//! Optimisation remarks, under the name of the running pass. A message is made only if someone is listening.

use std::ffi::CStr;

use super::editor::Editor;
use super::handles::Value;
use crate::sys::*;

impl<'ir> Editor<'ir> {
    /// Whether any remark of this pass would be shown or recorded.
    pub fn wants_remarks(&self, subject: Value<'ir>) -> bool {
        unsafe { ferrule_remarks_enabled(subject.ty().context(), self.pass.as_ptr()) }
    }

    /// Says what was done to an instruction or function.
    pub fn remark_passed(&self, name: &'static CStr, subject: Value<'ir>, message: impl FnOnce() -> String) {
        self.remark(FerruleRemark::Passed, name, subject, message);
    }

    /// Says what could not be done to an instruction or function.
    pub fn remark_missed(&self, name: &'static CStr, subject: Value<'ir>, message: impl FnOnce() -> String) {
        self.remark(FerruleRemark::Missed, name, subject, message);
    }

    fn remark(&self, kind: FerruleRemark, name: &'static CStr, subject: Value<'ir>, message: impl FnOnce() -> String) {
        // A misuse must show whether or not anyone is listening.
        let function = subject.as_inst().map(|inst| inst.function()).or(subject.as_function());
        let function = function.expect("not an instruction or a function");
        if !self.wants_remarks(subject) {
            return;
        }
        let analyses = self.analyses_for(function);
        let text = message();
        unsafe {
            ferrule_remark(analyses, kind, self.pass.as_ptr(), name.as_ptr(), subject.raw(), FerruleText::new(&text))
        }
    }
}
