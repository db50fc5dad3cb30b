//! The extended instructions of OpenCL.std, which are OpenCL C's builtins.

use spirv::FPRoundingMode;
use spirv::OpenclStd100Op as Std;

use super::builtins::{Argument, Arguments, Effects, Sign, number_type, opencl_name};
use super::conversions::rounding_suffix;
use super::handler::Operation;
use super::ids::Object;
use super::lowering::Lowering;
use super::signatures::Signature;
use crate::error::Result;
use crate::llvm::{Access, Opcode, Type, Value};
use crate::target::Space;

/// One letter for each operand: `s` for a signed integer or a float, `u` for an unsigned integer, `p` for a pointer to
/// the result's type, and `i` for a pointer to as many `int`s as the result has lanes.
fn operand_kinds(function: Std) -> &'static str {
    use Std::*;
    match function {
        nan | u_abs => "u",
        fract | modf | sincos => "sp",
        frexp | lgamma_r => "si",
        remquo => "ssi",
        s_upsample | shuffle => "su",
        shuffle2 => "ssu",
        atan2 | atan2pi | copysign | fdim | fmax | fmin | fmod | hypot | ldexp | maxmag | minmag | nextafter | pow
        | pown | powr | remainder | rootn | half_divide | half_powr | native_divide | native_powr | s_abs_diff
        | s_add_sat | s_hadd | s_rhadd | s_max | s_min | s_mul_hi | rotate | s_sub_sat | s_mul24 | fmax_common
        | fmin_common | step | cross | distance | fast_distance => "ss",
        u_abs_diff | u_add_sat | u_hadd | u_rhadd | u_max | u_min | u_mul_hi | u_sub_sat | u_upsample | u_mul24 => "uu",
        fma | mad | s_clamp | s_mad_hi | s_mad_sat | s_mad24 | fclamp | mix | smoothstep | bitselect | select => "sss",
        u_clamp | u_mad_hi | u_mad_sat | u_mad24 => "uuu",
        _ => "s",
    }
}

fn opencl_spelling(name: &str) -> &str {
    match name {
        "fclamp" => "clamp",
        "fmax_common" => "max",
        "fmin_common" => "min",
        _ => name.strip_prefix("s_").or(name.strip_prefix("u_")).unwrap_or(name),
    }
}

/// A `vload` or `vstore`.
struct Transfer<'a> {
    function: Std,
    /// In a register.
    ty: Type<'a>,
    /// One element in memory.
    element: Type<'a>,
    data: Option<Value<'a>>,
    offset: Argument<'a>,
    pointer: Object<'a>,
    rounding: Option<FPRoundingMode>,
}

impl<'a> Lowering<'a> {
    pub(super) fn extended_instruction(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let set = it.operands.word()?;
        let Some(name) = self.source.instruction_sets.get(&set) else { bail!("%{set} is not an instruction set") };
        ensure!(name == "OpenCL.std", "the instruction set {} is not supported", name.escape_debug());
        let function = it.operands.choice("OpenCL.std instruction", Std::from_u32)?;
        match function {
            Std::printf => self.print(it),
            Std::prefetch => {
                let (pointer, count) = (self.next_object(it.operands)?, self.next_value(it.operands)?);
                let element = self.c_type(self.ty(pointer.ty)?.pointee()?, Sign::Signed)?;
                let arguments =
                    [self.pointer_argument(pointer, element, self.read_only())?, self.count_argument(count)?];
                self.call_standard(function, &arguments, it.ty.llvm, Effects::Memory)
            }
            _ if (Std::vloadn as u32..=Std::vstorea_halfn_r as u32).contains(&(function as u32)) => {
                self.transfer(function, it)
            }
            Std::select | Std::bitselect | Std::shuffle | Std::shuffle2 => self.compute_standard(function, it),
            _ => self.flushing(|this| this.compute_standard(function, it)),
        }
    }

    /// The qualifier of what a builtin only reads. llvm-spirv's own names have none.
    fn read_only(&self) -> &'static str {
        if self.is_friendly() { "" } else { "K" }
    }

    /// A `size_t`, which llvm-spirv's own names have as signed.
    fn count_argument(&self, count: Value<'a>) -> Result<Argument<'a>> {
        let size = self.size_argument(count)?;
        if self.is_friendly() { Argument::number(size.value, Sign::Signed) } else { Ok(size) }
    }

    fn call_standard(
        &mut self,
        function: Std,
        arguments: &[Argument<'a>],
        result: Type<'a>,
        effects: Effects,
    ) -> Result<Value<'a>> {
        let name = if self.is_friendly() { format!("__spirv_ocl_{function:?}") } else { format!("{function:?}") };
        self.call_builtin(opencl_spelling(&name), arguments, result, effects)
    }

    fn compute_standard(&mut self, function: Std, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (ty, mut arguments, mut effects) = (it.ty.llvm, Arguments::new(), Effects::None);
        ensure!(ty.is_number(), "{function:?} cannot give {ty}");
        let mut volatile_output = None;
        for kind in operand_kinds(function).chars() {
            let object = self.next_object(it.operands)?;
            arguments.push(match kind {
                's' => Argument::number(object.value, Sign::Signed)?,
                'u' if self.is_friendly() && matches!(function, Std::nan | Std::shuffle | Std::shuffle2) => {
                    Argument::number(object.value, Sign::Signed)?
                }
                'u' => Argument::number(object.value, Sign::Unsigned)?,
                _ => {
                    effects = Effects::Memory;
                    let pointee = if kind == 'p' { ty } else { ty.with_scalar(self.module.int(32)) };
                    let c_pointee = number_type(pointee, Sign::Signed)?;
                    if self.is_volatile(object) {
                        // No overload takes a volatile pointer, so the builtin writes to a private copy.
                        let copy = self.build.alloca(pointee, None)?;
                        volatile_output = Some((object, copy, pointee));
                        Argument { value: copy, ty: c_pointee.pointer(Space::Private, "") }
                    } else {
                        self.pointer_argument(object, c_pointee, "")?
                    }
                }
            });
        }
        let value = self.call_standard(function, &arguments, ty, effects)?;
        self.bound_error(it.id, value)?;
        if let Some((pointer, copy, pointee)) = volatile_output {
            let output = self.build.load(pointee, copy, Access::default())?;
            self.build.store(output, pointer.value, self.through(pointer, Access::default()))?;
        }
        if self.family().is_cpu() { Ok(value) } else { self.flagged(it.id, value) }
    }

    fn print(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let format = self.next_value(it.operands)?;
        let format = if format.ty() == self.pointer_type(Space::Constant) {
            format
        } else {
            self.to_space(self.to_space(format, Space::Generic)?, Space::Constant)?
        };
        let mut values = vec![format];
        while !it.operands.is_empty() {
            let value = self.next_value(it.operands)?;
            let needs_promotion = self.family().is_cpu() && value.ty().is_float() && value.ty().lanes().is_none();
            values.push(if needs_promotion {
                self.build.cast(Opcode::LLVMFPExt, value, self.module.float(64)?)?
            } else {
                value
            });
        }
        let name = if self.is_friendly() { "_Z18__spirv_ocl_printfPU3AS2Kcz" } else { "printf" };
        let signature = Signature { is_variadic: true, ..Signature::of(&[format], self.module.int(32)) };
        self.call_by_name(name.to_owned(), &values, Effects::Memory, || signature)
    }

    fn transfer(&mut self, function: Std, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        use Std::*;
        let is_load = matches!(function, vloadn | vload_half | vload_halfn | vloada_halfn);
        let data = (!is_load).then(|| self.next_value(it.operands)).transpose()?;
        let (offset, pointer, ty) =
            (self.next_value(it.operands)?, self.next_object(it.operands)?, data.map_or(it.ty.llvm, Value::ty));
        if is_load && function != vload_half {
            let lanes = it.operands.word()?;
            ensure!(lanes == ty.lanes().unwrap_or(1), "it loads {lanes} lanes for {ty}");
        }
        let rounds = matches!(function, vstore_half_r | vstore_halfn_r | vstorea_halfn_r);
        let rounding = rounds.then(|| it.operands.choice("rounding mode", FPRoundingMode::from_u32)).transpose()?;
        ensure!(ty.is_number() && ty == self.in_whole_bytes(ty), "{function:?} cannot move {ty}");
        let element = if matches!(function, vloadn | vstoren) { ty.scalar() } else { self.module.float(16)? };
        let transfer =
            Transfer { function, ty, element, data, offset: self.count_argument(offset)?, pointer, rounding };
        // libclc has few overloads for generic pointers, and a call would hide the access from address-space inference.
        let is_inline = self.is_native() && !self.is_friendly() && self.ty(pointer.ty)?.space()? == Space::Generic;
        // Nor does any overload take a volatile pointer.
        if is_inline || self.is_volatile(pointer) {
            self.inline_transfer(&transfer)
        } else {
            self.call_transfer(transfer)
        }
    }

    fn inline_transfer(&self, transfer: &Transfer<'a>) -> Result<Value<'a>> {
        let (build, ty, element) = (&self.build, transfer.ty, transfer.element);
        let is_aligned = matches!(transfer.function, Std::vloada_halfn | Std::vstorea_halfn | Std::vstorea_halfn_r);
        let lanes = ty.lanes().unwrap_or(1);
        let stride = if is_aligned { lanes.next_power_of_two() } else { lanes };
        let first = build.binary_with(Opcode::LLVMMul, transfer.offset.value, stride.into())?;
        let address = build.element_address(element, transfer.pointer.value, &[first], false)?;
        let access = Access { alignment: Some(self.module.alignment_of(element)?), ..Access::default() };
        let access = self.through(transfer.pointer, access);
        match transfer.data {
            Some(data) => {
                build.store(self.float_to_float(data, ty.with_scalar(element), transfer.rounding)?, address, access)
            }
            None => self.float_to_float(build.load(ty.with_scalar(element), address, access)?, ty, None),
        }
    }

    fn call_transfer(&mut self, transfer: Transfer<'a>) -> Result<Value<'a>> {
        let Transfer { function, ty, element, data, offset, pointer, rounding } = transfer;
        let mut arguments: Arguments =
            data.map(|data| Argument::number(data, Sign::Signed)).transpose()?.into_iter().collect();
        arguments.extend([
            offset,
            self.pointer_argument(
                pointer,
                number_type(element, Sign::Signed)?,
                if data.is_some() { "" } else { self.read_only() },
            )?,
        ]);
        let name = format!("{function:?}");
        let name = if self.is_friendly() {
            let literal = rounding.map(|mode| mode as u32).or(ty.lanes().filter(|_| data.is_none()));
            arguments.extend(literal.map(|literal| Argument::number(self.word(literal), Sign::Signed)).transpose()?);
            let result = if data.is_none() { format!("_R{}", opencl_name(ty, Sign::Signed)?) } else { String::new() };
            format!("__spirv_ocl_{name}{result}")
        } else {
            let lanes = ty.lanes().map_or(String::new(), |lanes| lanes.to_string());
            format!("{}{lanes}{}", name.trim_end_matches("_r").trim_end_matches('n'), rounding_suffix(rounding))
        };
        self.call_builtin(&name, &arguments, if data.is_some() { self.module.void() } else { ty }, Effects::Memory)
    }
}
