//! What a runtime reads of the arguments of kernels.

use std::collections::BTreeSet;
use std::ops::Bound;

use spirv::{AccessQualifier, Decoration, ExecutionMode, FunctionParameterAttribute};

use super::builtins::{Sign, opencl_name};
use super::kinds::Kind;
use super::lowering::Lowering;
use super::signatures::Declared;
use crate::error::Result;
use crate::limits::NESTING;
use crate::llvm::{Function, Metadata};
use crate::target::Space;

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
                    may_contract &= !matches!(mode, ExecutionMode::ContractionOff | ExecutionMode::FPFastMathDefault);
                }
            }
        }
        self.describe_module(may_contract)
    }

    fn source_type(&self, mut id: u32, sign: Sign) -> Result<String> {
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
                Kind::Scalar | Kind::Vector(_) => opencl_name(ty.llvm, sign).unwrap_or_else(|_| ty.llvm.to_string()),
                Kind::Struct { .. } => match self.source.names.get(&id) {
                    Some(name) if name.starts_with("struct.") || name.starts_with("union.") => {
                        name.replacen('.', " ", 1)
                    }
                    name => name.map_or("struct".into(), String::clone),
                },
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
            let sign = if has(FunctionParameterAttribute::Zext) { Sign::Unsigned } else { Sign::Signed };
            let base_type = self.source_type(if is_copy { ty.pointee()? } else { type_id }, sign)?;
            let source_type = types.as_ref().map_or(base_type.as_str(), |types| types[position]);
            // The record may be a typedef, but only it knows the sign.
            let base_type = if source_type.strip_prefix('u') == Some(&base_type) { source_type } else { &base_type };
            let qualifiers = qualifiers.as_ref().map_or(known_qualifiers.as_str(), |qualifiers| qualifiers[position]);
            let name = self.source.names.get(&id).map_or("", String::as_str);
            columns[0].push(module.number(space as u32));
            for (column, text) in columns[1..].iter_mut().zip([access, source_type, base_type, qualifiers, name]) {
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
            module.attach_to_symbol(*kernel, kind, module.node(column));
        }
        Ok(())
    }
}
