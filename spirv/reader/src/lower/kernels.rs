//! What a runtime reads: the arguments and execution modes of kernels, and the module's source language.

use std::collections::BTreeSet;
use std::ops::Bound;

use spirv::{AccessQualifier, Decoration, ExecutionMode, FunctionParameterAttribute, Op, SourceLanguage};

use super::builtins::{Sign, opencl_name};
use super::kinds::Kind;
use super::lowering::Lowering;
use super::signatures::Declared;
use crate::decode::Operands;
use crate::error::Result;
use crate::limits::{LANES, NESTING};
use crate::llvm::{Attribute, Function, Metadata, Slot};
use crate::target::{Family, Space};

/// What the producer recorded of each parameter, in a string like `kernel_arg_type.NAME.int*,pair<a,b>,`.
fn recorded<'s>(strings: &BTreeSet<&'s str>, kind: &str, kernel: &str, count: usize) -> Option<Vec<&'s str>> {
    let prefix = format!("{kind}.{kernel}.");
    let list =
        strings.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded)).next()?.strip_prefix(&prefix)?;
    let mut depth = 0;
    let is_separator = |letter| {
        depth += i32::from(letter == '<') - i32::from(letter == '>');
        letter == ',' && depth == 0
    };
    Some(list.split_terminator(is_separator).collect::<Vec<_>>()).filter(|parts| parts.len() == count)
}

impl<'a> Lowering<'a> {
    pub(super) fn describe_kernels(&self) -> Result<()> {
        let strings = self.source.strings.values().map(String::as_str).collect();
        let mut may_contract = true;
        for (declared, function) in self.functions.iter().zip(&self.source.functions) {
            for kernel in &declared.kernels {
                self.describe_arguments(kernel.function, declared, &strings)
                    .map_err(|error| function.header.blame(error))?;
                for mode in self.source.execution_modes.get(&function.id).into_iter().flatten() {
                    let mode = mode.read(|operands| self.apply_mode(kernel.function, mode.op, operands))?;
                    may_contract &= mode != ExecutionMode::ContractionOff;
                }
            }
        }
        self.describe_module(may_contract);
        Ok(())
    }

    fn numbers(&self, numbers: &[u32]) -> Vec<Metadata<'a>> {
        numbers.iter().map(|&number| self.module.number(number)).collect()
    }

    fn describe_module(&self, may_contract: bool) {
        let add = |name, numbers: &[u32]| self.module.add_named(name, Some(self.module.node(&self.numbers(numbers))));
        if let Some((language, version)) = self.source.language {
            add("spirv.Source", &[language, version]);
            if language == SourceLanguage::OpenCL_C as u32 {
                add("opencl.ocl.version", &[version / 100_000, version / 1000 % 100]);
            }
        }
        if may_contract && !self.is_native() {
            self.module.add_named("opencl.enable.FP_CONTRACT", None);
        }
    }

    fn source_type(&self, mut id: u32) -> Result<String> {
        let mut suffix = String::new();
        // Forward pointers allow a cycle.
        for _ in 0..NESTING {
            let ty = self.ty(id)?;
            let name = match ty.kind {
                Kind::Pointer { pointee: Some(inner), .. } | Kind::Array(inner) => {
                    suffix.insert_str(0, if ty.llvm.is_pointer() { "*" } else { "[]" });
                    id = inner;
                    continue;
                }
                Kind::Scalar | Kind::Vector(_) => {
                    opencl_name(ty.llvm, Sign::Signed).unwrap_or_else(|_| ty.llvm.to_string())
                }
                Kind::Struct { .. } => {
                    self.source.names.get(&id).map_or("struct".into(), |name| name.replacen('.', " ", 1))
                }
                Kind::Image(image) => image.stem() + "_t",
                Kind::Pipe(_) => "pipe".into(),
                Kind::Handle(handle) => handle.in_opencl.into(),
                _ => "void".into(),
            };
            return Ok(name + &suffix);
        }
        Ok("void*".into())
    }

    fn describe_arguments(
        &self,
        kernel: Function<'a>,
        declared: &Declared<'a>,
        strings: &BTreeSet<&str>,
    ) -> Result<()> {
        let (module, decorations, name) = (self.module, &self.source.decorations, kernel.name());
        let [types, qualifiers] = ["kernel_arg_type", "kernel_arg_type_qual"]
            .map(|kind| recorded(strings, kind, &name, declared.parameters.len()));
        let mut columns: [Vec<Metadata>; 6] = Default::default();
        for (position, &(id, type_id)) in declared.parameters.iter().enumerate() {
            let ty = self.ty(type_id)?;
            let has = |attribute: FunctionParameterAttribute| {
                decorations.all(id, Decoration::FuncParamAttr).any(|mut it| it.optional() == Some(attribute as u32))
            };
            let is_copy = has(FunctionParameterAttribute::ByVal) && ty.llvm.is_pointer();
            let (space, access) = match ty.kind {
                Kind::Pointer { space, .. } => (space, None),
                Kind::Image(image) => (Space::Global, Some(image.access)),
                Kind::Pipe(access) => (Space::Global, Some(access)),
                _ => (Space::Private, None),
            };
            let access = access.map_or("none", |access| match access {
                AccessQualifier::ReadOnly => "read_only",
                AccessQualifier::WriteOnly => "write_only",
                AccessQualifier::ReadWrite => "read_write",
            });
            let known_qualifiers = [
                ("const", !is_copy && (space == Space::Constant || has(FunctionParameterAttribute::NoWrite))),
                ("restrict", has(FunctionParameterAttribute::NoAlias) || decorations.has(id, Decoration::Restrict)),
                ("volatile", decorations.has(id, Decoration::Volatile)),
                ("pipe", matches!(ty.kind, Kind::Pipe(_))),
            ];
            let known_qualifiers = known_qualifiers
                .iter()
                .filter(|(_, holds)| *holds)
                .map(|(word, _)| *word)
                .collect::<Vec<_>>()
                .join(" ");
            let base_type = self.source_type(if is_copy { ty.pointee()? } else { type_id })?;
            let source_type = types.as_ref().map_or(base_type.as_str(), |types| types[position]);
            let qualifiers = qualifiers.as_ref().map_or(known_qualifiers.as_str(), |qualifiers| qualifiers[position]);
            let name = self.source.names.get(&id).map_or("", String::as_str);
            columns[0].push(module.number(space as u32));
            for (column, text) in columns[1..].iter_mut().zip([access, source_type, source_type, qualifiers, name]) {
                column.push(module.string(text));
            }
        }
        let kinds = [
            "kernel_arg_addr_space",
            "kernel_arg_access_qual",
            "kernel_arg_type",
            "kernel_arg_base_type",
            "kernel_arg_type_qual",
            "kernel_arg_name",
        ];
        let has_names = declared.parameters.iter().any(|(id, _)| self.source.names.contains_key(id));
        for (kind, column) in kinds.iter().zip(&columns).take(if has_names { 6 } else { 5 }) {
            module.attach_to_function(kernel, kind, module.node(column));
        }
        Ok(())
    }

    fn apply_mode(&self, kernel: Function<'a>, op: Op, operands: &mut Operands) -> Result<ExecutionMode> {
        use ExecutionMode::*;
        let (module, _function, mode) =
            (self.module, operands.word()?, operands.choice("execution mode", ExecutionMode::from_u32)?);
        let number = |&word| if op == Op::ExecutionModeId { self.constant_word(word) } else { Ok(word) };
        let numbers = operands.rest().iter().map(number).collect::<Result<Vec<_>>>()?;
        let attach = |kind, parts: &[Metadata<'a>]| module.attach_to_function(kernel, kind, module.node(parts));
        match (mode, &numbers[..]) {
            (LocalSize | LocalSizeId, &[x, y, z]) => {
                attach("reqd_work_group_size", &self.numbers(&numbers));
                let Some(size @ 1..) = x.checked_mul(y).and_then(|area| area.checked_mul(z)) else {
                    bail!("no work-group has the size {x} x {y} x {z}")
                };
                match self.family() {
                    Family::Amdgpu => kernel
                        .add(Slot::Function, &Attribute::Text("amdgpu-flat-work-group-size", format!("{size},{size}"))),
                    Family::Nvptx => module.require_nvptx_block_size(kernel, [x, y, z]),
                    _ => {}
                }
            }
            (LocalSizeHint | LocalSizeHintId, [_, _, _]) => attach("work_group_size_hint", &self.numbers(&numbers)),
            (SubgroupSize, [_]) => attach("intel_reqd_sub_group_size", &self.numbers(&numbers)),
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
            let record = [vec![module.constant(*kernel), module.number(mode as u32)], self.numbers(&numbers)].concat();
            module.add_named("spirv.ExecutionMode", Some(module.node(&record)));
        }
        Ok(mode)
    }
}
