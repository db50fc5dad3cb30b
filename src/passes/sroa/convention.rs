//! How a target passes values. All counts are in words, each of which takes one register.

use crate::domain::gpu::amdgpu_register_file;
use crate::ir::{Arch, Function, Module, Type};

/// The last of AMDGPU's 32 registers for arguments holds the thread's number.
const AMDGPU_ARGUMENTS: usize = 31;
const AMDGPU_RESULTS: usize = 32;
/// ptxas gives each function a convention of its own.
const NVPTX_VALUES: usize = 128;

/// Registers for arguments, or for results.
#[derive(Clone, Copy)]
pub struct Room {
    pub registers: usize,
    /// Whether further words may go on the stack.
    pub overflows: bool,
}

#[derive(Clone, Copy)]
pub struct Convention {
    pub word_bytes: usize,
    pub arguments: Room,
    pub results: Room,
    /// More than these, held at once, would be spilled.
    pub live_words: usize,
}

impl Convention {
    /// `None` if the target cannot pass or return several values at all.
    pub fn of(module: Module<'_>) -> Option<Self> {
        let overflowing = |registers| Room { registers, overflows: true };
        let bodies = || module.functions().filter(|function| function.has_body());
        Some(match module.arch() {
            _ if module.triple().starts_with("bpf") => return None,
            Arch::Amdgpu => {
                let registers = bodies().map(amdgpu_registers).min()?;
                let arguments =
                    Room { registers: registers.min(AMDGPU_ARGUMENTS), overflows: registers >= AMDGPU_RESULTS };
                // Each function decides by its own limit whether a result fits the registers, so a longer one might be
                // returned in them and looked for on the stack.
                let results = Room { registers: registers.min(AMDGPU_RESULTS), overflows: false };
                // A callee's registers, and those that it must save, come out of the same file.
                Self { word_bytes: 4, arguments, results, live_words: registers * 3 / 8 }
            }
            Arch::Nvptx => {
                let (room, registers) = (overflowing(NVPTX_VALUES), bodies().map(nvptx_registers).min()?);
                Self { word_bytes: 4, arguments: room, results: room, live_words: registers / 2 }
            }
            _ => {
                let word_bytes = (module.pointer_width(0) as usize / 8).max(1);
                Self { word_bytes, arguments: overflowing(6), results: overflowing(2), live_words: 16 }
            }
        })
    }

    /// Where results do not overflow, one that was too long from the start must not shrink to just over the limit.
    pub fn may_shorten_result(self, function: Function<'_>) -> bool {
        self.results.overflows || self.words_of(function.result_type(), function.module()) <= self.results.registers
    }

    pub fn words_in(self, bytes: usize) -> usize {
        bytes.div_ceil(self.word_bytes)
    }

    /// At most. Each field and each lane may take a register of its own.
    pub fn words_of<'ir>(self, ty: Type<'ir>, module: Module<'ir>) -> usize {
        let words = |(part, count): (Type<'ir>, usize)| {
            let each = self.words_in(module.store_size(part.scalar()).unwrap_or(0) as usize);
            count.saturating_mul(each * part.lanes().unwrap_or(1) as usize)
        };
        parts_of(ty, module).into_iter().map(words).fold(0, usize::saturating_add).min(u32::MAX as usize)
    }
}

/// Whether a function with this result may return further values beside it. NVPTX misplaces what follows a vector of
/// bytes or of bits.
pub fn can_share_result<'ir>(result: Type<'ir>, module: Module<'ir>) -> bool {
    let has_narrow_lanes = |part: Type<'ir>| part.is_vector() && part.scalar().bits().is_some_and(|bits| bits < 16);
    !parts_of(result, module).into_iter().any(|(part, _)| has_narrow_lanes(part))
}

/// The numbers, pointers and vectors in a type that can be measured, and how often each stands there.
fn parts_of<'ir>(ty: Type<'ir>, module: Module<'ir>) -> Vec<(Type<'ir>, usize)> {
    let mut pending: Vec<_> = module.store_size(ty).map(|_| (ty, 1usize)).into_iter().collect();
    let mut parts = Vec::new();
    while let Some((part, count)) = pending.pop() {
        if part.is_aggregate() {
            let count = count.saturating_mul(part.array_length().unwrap_or(1) as usize);
            pending.extend(part.contained().map(|inner| (inner, count)));
        } else {
            parts.push((part, count));
        }
    }
    parts
}

/// The numbers of an attribute such as "1,256".
fn numbers(function: Function<'_>, key: &str) -> Vec<usize> {
    let text = function.string_attribute(key).unwrap_or_default();
    text.split(',').filter_map(|number| number.trim().parse().ok()).filter(|&number| number > 0).collect()
}

/// The vector registers that a thread may use.
fn amdgpu_registers(function: Function<'_>) -> usize {
    let threads = numbers(function, "amdgpu-flat-work-group-size").last().copied().unwrap_or(1024);
    // Four units share a work-group, and each runs 64 threads at a time.
    let waves = threads.div_ceil(4 * 64).max(numbers(function, "amdgpu-waves-per-eu").first().copied().unwrap_or(1));
    let file = amdgpu_register_file(&function.string_attribute("target-cpu").unwrap_or_default());
    let asked = numbers(function, "amdgpu-num-vgpr").first().copied().unwrap_or(256);
    // They are handed out eight at a time.
    (file / waves / 8 * 8).min(asked).min(256)
}

fn nvptx_registers(function: Function<'_>) -> usize {
    let product = |key| numbers(function, key).into_iter().fold(1, usize::saturating_mul);
    let threads = product("nvvm.maxntid").max(product("nvvm.reqntid")).saturating_mul(product("nvvm.minctasm"));
    let asked = numbers(function, "nvvm.maxnreg").first().copied().unwrap_or(255);
    // All the threads of a multiprocessor share one file.
    (65_536 / threads).min(asked).min(255)
}
