//! Device-side enqueue and its events. The functions are the ones that clang calls.

use smallvec::SmallVec;
use spirv::Op;

use super::builtins::{Argument, Arguments, Effects, Sign, number_type};
use super::handler::{Choice, Operation};
use super::lowering::Lowering;
use super::signatures::Signature;
use crate::decode::Operands;
use crate::error::Result;
use crate::llvm::{Access, Attribute, Slot, Value};
use crate::mangle::{CType, mangle};
use crate::target::{Family, Space};

fn event_function(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::RetainEvent => "retain_event",
        Op::ReleaseEvent => "release_event",
        Op::CreateUserEvent => "create_user_event",
        Op::IsValidEvent => "is_valid_event",
        Op::IsValidReserveId => "is_valid_reserve_id",
        Op::SetUserEventStatus => "set_user_event_status",
        Op::CaptureEventProfilingInfo => "capture_event_profiling_info",
        Op::GetDefaultQueue => "get_default_queue",
        _ => return None,
    })
}

/// The name, and whether it takes a range.
fn kernel_query(op: Op) -> Option<(&'static str, bool)> {
    Some(match op {
        Op::GetKernelWorkGroupSize => ("__get_kernel_work_group_size_impl", false),
        Op::GetKernelPreferredWorkGroupSizeMultiple => ("__get_kernel_preferred_work_group_size_multiple_impl", false),
        Op::GetKernelNDrangeSubGroupCount => ("__get_kernel_sub_group_count_for_ndrange_impl", true),
        Op::GetKernelNDrangeMaxSubGroupSize => ("__get_kernel_max_sub_group_size_for_ndrange_impl", true),
        _ => return None,
    })
}

pub(super) fn handler<'a>(op: Op) -> Choice<'a> {
    Some(match op {
        Op::EnqueueKernel => Lowering::enqueue_kernel,
        Op::EnqueueMarker => Lowering::enqueue_marker,
        Op::BuildNDRange => Lowering::build_range,
        _ if kernel_query(op).is_some() => Lowering::query_kernel,
        _ if event_function(op).is_some() => Lowering::event_operation,
        _ => return None,
    })
}

impl<'a> Lowering<'a> {
    fn event_operation(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let mut arguments = Arguments::new();
        while !it.operands.is_empty() {
            let object = self.next_object(it.operands)?;
            arguments.push(match self.ty(object.ty)?.space() {
                Ok(_) => self.pointer_argument(object, CType::Scalar("v"), "")?,
                Err(_) => self.argument(object, Sign::Signed)?,
            });
        }
        self.call_builtin(
            event_function(it.op).expect("it chose this handler"),
            &arguments,
            it.ty.llvm,
            Effects::Memory,
        )
    }

    fn next_generic(&mut self, operands: &mut Operands) -> Result<Value<'a>> {
        let pointer = self.next_value(operands)?;
        self.to_space(pointer, Space::Generic)
    }

    fn enqueue_marker(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (queue, count) =
            (self.next_argument(it.operands, Sign::Signed)?, self.next_argument(it.operands, Sign::Unsigned)?);
        let (waited, made, event) =
            (self.next_value(it.operands)?, self.next_value(it.operands)?, CType::named("ocl_clkevent"));
        let arguments =
            [queue, count, self.generic_argument(waited, event.clone(), "K")?, self.generic_argument(made, event, "")?];
        self.call_builtin("enqueue_marker", &arguments, it.ty.llvm, Effects::Memory)
    }

    /// Producers give a range, or a list of sizes, either as a value or by its address.
    pub(super) fn address_of(&self, value: Value<'a>) -> Result<Value<'a>> {
        if value.ty().is_pointer() { self.to_space(value, Space::Private) } else { self.build.spill(value) }
    }

    /// The kernel that runs a function, as a generic pointer.
    pub(super) fn invoke_pointer(&self, index: usize) -> Result<Value<'a>> {
        let declared = &self.functions[index];
        self.to_space(*declared.kernels.first().unwrap_or(&declared.callee).function, Space::Generic)
    }

    /// The function and its block. The block starts with its own size and alignment, so those operands go unused.
    fn next_block(&mut self, operands: &mut Operands) -> Result<[Value<'a>; 2]> {
        let block = [self.invoke_pointer(self.function_index(operands.word()?)?)?, self.next_generic(operands)?];
        operands.word().and(operands.word()).map(|_| block)
    }

    fn query_kernel(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let ((name, has_range), mut values) = (kernel_query(it.op).expect("it chose this handler"), Vec::new());
        if has_range {
            let range = self.next_value(it.operands)?;
            values.push(self.to_space(self.address_of(range)?, self.family().queried_range_space())?);
        }
        values.extend(self.next_block(it.operands)?);
        self.call_runtime(name, &values, it.ty.llvm, Effects::Memory)
    }

    fn enqueue_kernel(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (queue, flags, range) =
            (self.next_value(it.operands)?, self.next_value(it.operands)?, self.next_value(it.operands)?);
        let mut values = vec![queue, flags, self.address_of(range)?, self.next_value(it.operands)?];
        values.extend([self.next_generic(it.operands)?, self.next_generic(it.operands)?]);
        values.extend(self.next_block(it.operands)?);
        let mut sizes = Vec::new();
        while !it.operands.is_empty() {
            let size = self.next_value(it.operands)?;
            sizes.push(match size.ty().is_pointer() {
                true => self.build.load(self.size_type(), size, Access::default())?,
                false => self.build.resize(size, self.size_type(), false)?,
            });
        }
        if sizes.is_empty() {
            return self.call_runtime("__enqueue_kernel_basic_events", &values, it.ty.llvm, Effects::Memory);
        }
        let list = self.build.assemble(self.size_type().array(sizes.len() as u64)?, &sizes)?;
        values.extend([self.word(sizes.len() as u32), self.build.spill(list)?]);
        self.call_runtime("__enqueue_kernel_events_varargs", &values, it.ty.llvm, Effects::Memory)
    }

    fn build_range(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (global, local, offset) =
            (self.next_value(it.operands)?, self.next_value(it.operands)?, self.next_value(it.operands)?);
        let (range, dimensions) = (it.ty.llvm, global.ty().part_count().unwrap_or(1));
        ensure!(dimensions <= 3 && range.is_struct(), "it cannot make {range} of {}", global.ty());
        let argument = |sizes: Value<'a>| match sizes.expect_type(global.ty())? {
            _ if dimensions == 1 => self.size_argument(sizes),
            _ => Ok(Argument {
                value: self.build.spill(sizes)?,
                ty: number_type(self.size_type(), Sign::Unsigned)?.pointer(Space::Private, "K"),
            }),
        };
        let arguments = [argument(offset)?, argument(global)?, argument(local)?];
        let name = format!("ndrange_{dimensions}D");
        if self.family() == Family::Nvptx {
            return self.call_builtin(&name, &arguments, range, Effects::Memory);
        }
        let name = mangle(&name, arguments.iter().map(|argument| &argument.ty), self.family());
        let slot = self.build.alloca(range, None)?;
        let values: SmallVec<[_; 4]> =
            [slot].into_iter().chain(arguments.iter().map(|argument| argument.value)).collect();
        let attributes = vec![(Slot::Parameter(0), Attribute::Type("sret", range))];
        let signature = Signature { attributes, ..Signature::of(&values, self.module.void()) };
        self.call_by_name(name, &values, Effects::Memory, || signature)?;
        self.build.load(range, slot, Access::default())
    }
}
