//! llvm-spirv writes each kernel as a function, with an entry point that only calls it, and joins the two again when
//! it reads. Runtimes count on that: PoCL looks for a kernel's local variables in the kernel itself.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Capability, Op};

use super::module::{Function, Module};

impl Module<'_> {
    /// The function to which a kernel hands all its parameters, if it does nothing else.
    fn forwards_to(&self, kernel: &Function) -> Option<u32> {
        let [block] = &kernel.blocks[..] else { return None };
        let code = self.code(block).iter().filter(|one| !matches!(one.op, Op::Line | Op::NoLine));
        let mut code = code.filter(|&&one| self.debug.recognize(one).is_none());
        let (call, end) = (code.next()?, code.next()?);
        let (Op::FunctionCall, [_, _, callee, arguments @ ..], Op::Return) = (call.op, call.words, end.op) else {
            return None;
        };
        let parameters = kernel.parameters.iter().map(|parameter| parameter.words.get(1));
        parameters.eq(arguments.iter().map(Some)).then_some(*callee)
    }

    /// Whether a caller could not tell the two apart.
    fn have_one_signature(&self, first: &Function, second: &Function) -> bool {
        let decorated_alike = first.parameters.iter().zip(&second.parameters).all(|(one, other)| {
            matches!((one.words, other.words), (&[_, one], &[_, other]) if self.decorations.are_alike(one, other))
        });
        decorated_alike && first.header.words.get(3) == second.header.words.get(3)
    }

    pub(super) fn join_wrapped_kernels(&mut self) {
        // An instruction that enqueues a kernel names it by its id.
        if !self.is_from_llvm_spirv() || self.capabilities.contains(&(Capability::DeviceEnqueue as u32)) {
            return;
        }
        let by_id: FxHashMap<_, _> = self.functions.iter().map(|function| (function.id, function)).collect();
        let is_free = |id: &u32| !self.addressed.contains(id);
        let mut pairs = Vec::new();
        for kernel in self.functions.iter().filter(|function| self.kernel_names.contains_key(&function.id)) {
            let is_unused = is_free(&kernel.id) && !self.calls.contains_key(&kernel.id);
            if let Some(body) = self.forwards_to(kernel).and_then(|id| by_id.get(&id))
                && is_unused
                && !self.decorations.has_any(kernel.id)
                && is_free(&body.id)
                && self.calls.get(&body.id) == Some(&1)
                && !body.blocks.is_empty()
                && !self.kernel_names.contains_key(&body.id)
                && self.have_one_signature(kernel, body)
            {
                pairs.push((kernel.id, body.id));
            }
        }
        for &(wrapper, body) in &pairs {
            let (names, modes) = (self.kernel_names.remove(&wrapper), self.execution_modes.remove(&wrapper));
            self.kernel_names.extend(names.map(|names| (body, names)));
            self.execution_modes.insert(body, modes.unwrap_or_default());
            self.calls.remove(&body);
        }
        let wrappers: FxHashSet<_> = pairs.iter().map(|&(wrapper, _)| wrapper).collect();
        self.functions.retain(|function| !wrappers.contains(&function.id));
    }
}
