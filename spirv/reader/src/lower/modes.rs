//! The execution modes of kernels.

use spirv::{ExecutionMode, Op};

use super::lowering::Lowering;
use crate::decode::Operands;
use crate::error::Result;
use crate::limits::LANES;
use crate::llvm::{Attribute, Function, Metadata, Slot};
use crate::target::Family;

const AMDGPU_BOUNDS: &str = "amdgpu-flat-work-group-size";
/// The largest work-group that AMDGPU has, and the bound that its back end takes if it is told none.
const AMDGPU_WORK_ITEMS: u64 = 1024;

impl<'a> Lowering<'a> {
    pub(super) fn apply_mode(&self, kernel: Function<'a>, op: Op, operands: &mut Operands) -> Result<ExecutionMode> {
        use ExecutionMode::*;
        let (module, _function, mode) =
            (self.module, operands.word()?, operands.choice("execution mode", ExecutionMode::from_u32)?);
        if mode == FPFastMathDefault {
            // It only permits, and its first operand is a type.
            operands.rest();
            return Ok(mode);
        }
        let number = |&word| if op == Op::ExecutionModeId { self.constant_word(word) } else { Ok(word) };
        let numbers = operands.rest().iter().map(number).collect::<Result<Vec<_>>>()?;
        let attach = |kind, parts: &[Metadata<'a>]| module.attach_to_symbol(*kernel, kind, module.node(parts));
        match (mode, &numbers[..]) {
            (LocalSize | LocalSizeId, &[x, y, z]) => {
                attach("reqd_work_group_size", &module.numbers(&numbers));
                let Some(size @ 1..) = x.checked_mul(y).and_then(|area| area.checked_mul(z)) else {
                    bail!("no work-group has the size {x} x {y} x {z}")
                };
                match self.family() {
                    Family::Amdgpu => {
                        kernel.add(Slot::Function, &Attribute::Text(AMDGPU_BOUNDS, format!("{size},{size}")))
                    }
                    Family::Nvptx => module.require_nvptx_block_size(kernel, [x, y, z]),
                    _ => {}
                }
            }
            (MaxWorkgroupSizeINTEL, &[x, y, z]) => {
                attach("max_work_group_size", &module.numbers(&numbers));
                let size = (u64::from(x) * u64::from(y)).saturating_mul(z.into());
                let is_bounded = kernel.has_text(AMDGPU_BOUNDS);
                if self.family() == Family::Amdgpu && (1..=AMDGPU_WORK_ITEMS).contains(&size) && !is_bounded {
                    kernel.add(Slot::Function, &Attribute::Text(AMDGPU_BOUNDS, format!("1,{size}")));
                }
            }
            (MaxWorkDimINTEL, [_]) => attach("max_global_work_dim", &module.numbers(&numbers)),
            (NoGlobalOffsetINTEL, []) => attach("no_global_work_offset", &[]),
            (NumSIMDWorkitemsINTEL, [_]) => attach("num_simd_work_items", &module.numbers(&numbers)),
            (SchedulerTargetFmaxMhzINTEL, [_]) => attach("scheduler_target_fmax_mhz", &module.numbers(&numbers)),
            (StreamingInterfaceINTEL | RegisterMapInterfaceINTEL, [_]) => {}
            (MaximumRegistersINTEL | MaximumRegistersIdINTEL | NamedMaximumRegistersINTEL, [_]) => {}
            (DenormPreserve | DenormFlushToZero | SignedZeroInfNanPreserve | RoundingModeRTE, [16 | 32 | 64]) => {}
            (RoundingModeRTZ, [16 | 32 | 64]) => {
                ensure!(!self.is_native(), "RoundingModeRTZ is not supported for a target: LLVM rounds to the nearest");
            }
            (LocalSizeHint | LocalSizeHintId, [_, _, _]) => attach("work_group_size_hint", &module.numbers(&numbers)),
            (SubgroupSize, [_]) => attach("intel_reqd_sub_group_size", &module.numbers(&numbers)),
            (VecTypeHint, &[hint]) => {
                let (scalar, lanes) = (hint & 0xffff, hint >> 16);
                ensure!(scalar <= 6 && lanes <= LANES, "{hint:#x} is not a vector type");
                let ty = if scalar < 4 { module.int(8 << scalar) } else { module.float(1 << scalar)? };
                let ty = if lanes > 1 { ty.vector(lanes)? } else { ty };
                attach("vec_type_hint", &[module.constant(ty.poison()?), module.number(ty.is_int().into())]);
            }
            (ContractionOff | Initializer | Finalizer, []) | (SubgroupsPerWorkgroup | SubgroupsPerWorkgroupId, [_]) => {
            }
            _ => bail!("the execution mode {mode:?} with {} operands is not supported", numbers.len()),
        }
        if !self.is_native() {
            let record =
                [vec![module.constant(*kernel), module.number(mode as u32)], module.numbers(&numbers)].concat();
            module.add_named("spirv.ExecutionMode", Some(module.node(&record)));
        }
        Ok(mode)
    }
}
