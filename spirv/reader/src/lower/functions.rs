//! Functions: their symbols, attributes and parameters.

use spirv::{Decoration, FunctionControl, FunctionParameterAttribute, LinkageType};

use super::body::Body;
use super::handler::Operation;
use super::ids::{Entry, Object, Origin};
use super::kinds::{Kind, Ty};
use super::lowering::Lowering;
use super::signatures::{Callee, Declared, Parameters, Role, Signature};
use super::symbols::unreserved;
use crate::decode;
use crate::error::Result;
use crate::llvm::{Attribute, Slot, Value};
use crate::target::Family;

impl<'a> Lowering<'a> {
    /// The attributes of a parameter, or of a function's result. One that does not suit the type is left out.
    fn value_attributes(&self, id: u32, ty: Ty<'a>, slot: Slot, all: &mut Vec<(Slot, Attribute<'a>)>) -> Result<()> {
        use FunctionParameterAttribute::*;
        let decorations = &self.source.decorations;
        let is_integer = ty.llvm.is_scalar_int();
        let is_pointer = matches!(ty.kind, Kind::Pointer { .. }) && slot != Slot::Result;
        let mut given = Vec::new();
        for mut operands in decorations.all(id, Decoration::FuncParamAttr) {
            given.push(operands.choice("parameter attribute", FunctionParameterAttribute::from_u32)?);
        }
        let has = |attribute| given.contains(&attribute);
        let mut add = |applies: bool, attribute| all.extend(applies.then_some((slot, attribute)));
        add(is_integer && has(Zext), Attribute::Flag("zeroext"));
        add(is_integer && has(Sext) && !has(Zext), Attribute::Flag("signext"));
        if !is_pointer {
            return Ok(());
        }
        if has(ByVal) || has(Sret) {
            let contents = self.ty(ty.pointee()?)?.stored;
            contents.expect_sized()?;
            add(true, Attribute::Type(if has(ByVal) { "byval" } else { "sret" }, contents));
        }
        let is_restricted = has(NoAlias) || decorations.has(id, Decoration::Restrict);
        // With `noalias` and `readonly`, NVPTX caches even volatile loads. LLVM infers the latter where there are none.
        let may_say_read_only = !is_restricted || self.family() != Family::Nvptx;
        add(is_restricted, Attribute::Flag("noalias"));
        add(has(NoCapture), Attribute::NOT_CAPTURED);
        add(has(NoReadWrite), Attribute::Flag("readnone"));
        add(has(NoWrite) && !has(NoReadWrite) && may_say_read_only, Attribute::Flag("readonly"));
        if let Some(bytes) = self.alignment(id)? {
            add(true, Attribute::Number("align", bytes.into()));
        }
        Ok(())
    }

    fn signature(&self, function: &decode::Function<'a>) -> Result<(Signature<'a>, Parameters, FunctionControl)> {
        let [result, _, control, ty] =
            function.header.read(|it| Ok([it.word()?, it.word()?, it.word()?, it.word()?]))?;
        let Kind::Function { result: returned, parameters: types } = self.ty(ty)?.kind else {
            bail!("%{ty} is not a function type")
        };
        let result = self.ty(result)?;
        ensure!(self.ty(returned)?.llvm == result.llvm, "its result type is not that of its function type");
        let given = function.parameters.len();
        // Some producers give an import no parameters.
        ensure!(
            given == types.len() || given == 0 && function.blocks.is_empty(),
            "it has {given} parameters, and its type {}",
            types.len()
        );
        let (mut signature, mut parameters) = (Signature::of(&[], result.llvm), Vec::new());
        self.value_attributes(function.id, result, Slot::Result, &mut signature.attributes)?;
        for (position, &type_id) in types.iter().enumerate() {
            let ty = self.ty(type_id)?;
            signature.parameters.push(ty.llvm);
            let Some(parameter) = function.parameters.get(position) else { continue };
            parameters.push(parameter.read(|operands| {
                let (own_type, id) = (operands.word()?, operands.word()?);
                ensure!(self.ty(own_type)?.llvm == ty.llvm, "its type is not the one in the function's type");
                self.value_attributes(
                    id,
                    self.ty(own_type)?,
                    Slot::Parameter(position as u32),
                    &mut signature.attributes,
                )?;
                Ok((id, own_type))
            })?);
        }
        Ok((signature, parameters, FunctionControl::from_bits_retain(control)))
    }

    /// An import may share its name with other imports, and with one definition.
    fn add_linked_function(
        &mut self,
        function: &decode::Function<'a>,
        signature: &Signature<'a>,
        name: String,
        linkage: LinkageType,
    ) -> Result<Callee<'a>> {
        let (index, has_body) = (self.functions.len(), !function.blocks.is_empty());
        let shape = self.shape(signature, Role::External)?;
        let callee = if self.claim(&name).is_none() {
            self.symbols.insert(name.clone(), index);
            self.add_function(&name, shape)
        } else {
            let earlier = self.symbols.get(&name).copied();
            let may_share = |&index: &usize| !has_body || self.source.functions[index].blocks.is_empty();
            let shared = earlier.filter(may_share).map(|index| self.functions[index].callee.clone());
            self.symbols.extend(has_body.then(|| (name.clone(), index)));
            shared
                .filter(|callee| callee.shape.agrees_with(&shape))
                .ok_or_else(|| error!("two symbols have the name {name}"))?
        };
        if has_body {
            // Each module that needs one of the producer's stand-ins for an intrinsic has its own copy.
            let linkage = if name.starts_with("spirv.llvm_") { LinkageType::LinkOnceODR } else { linkage };
            callee.function.set_linkage(self.llvm_linkage(Some(linkage)));
        }
        Ok(callee)
    }

    pub(super) fn declare_function(&mut self, function: &'a decode::Function<'a>) -> Result<()> {
        let (mut signature, parameters, control) = self.signature(function)?;
        let (id, index, has_body) = (function.id, self.functions.len(), !function.blocks.is_empty());
        let mut kernels = Vec::new();
        for name in self.source.kernel_names.get(&id).into_iter().flatten().map(|name| unreserved(name)) {
            ensure!(has_body && signature.result.is_void(), "the kernel {name} must have a body, and return nothing");
            ensure!(self.claim(&name).is_none(), "two symbols have the name {name}");
            kernels.push(self.add_function(&name, self.shape(&signature, Role::Kernel)?));
        }
        let linkage = self.linkage(id)?.filter(|(name, _)| !has_body || !self.kernel_names.contains(name.as_str()));
        let linkage = linkage.or_else(|| (!has_body).then(|| (self.given_name(id), LinkageType::Import)));
        if !has_body && let Some((name, _)) = &linkage {
            let result = self.ty(function.header.operands().word()?)?;
            if let Some(callee) = self.import_intrinsic(name, &signature, result)? {
                self.functions.push(Declared {
                    callee,
                    parameters,
                    kernels,
                    callees: Vec::new(),
                    is_convergent: false,
                });
                return self.ids.define(id, Entry::Function(index));
            }
        }
        signature.builds_result_in_place = self.is_mangled(id);
        let is_addressed = self.source.addressed.contains(&id);
        if is_addressed {
            let by_name = self.shape(&signature, Role::External)?;
            let is_imported_too = linkage.as_ref().is_some_and(|(name, _)| self.symbols.contains_key(name));
            let ty = function.header.operands().peek(3)?;
            self.prepare_for_pointers(&mut signature, ty, has_body && !is_imported_too)?;
            let agrees = linkage.is_none() || by_name.agrees_with(&*self.shape(&signature, Role::External)?);
            ensure!(agrees, "C takes its result in registers, but this module's calls through pointers are C++'s");
        }
        // A GPU cannot call a kernel. One that is called, or has several names, is a function with kernels around it.
        let callee = match (&kernels[..], linkage) {
            ([kernel], None) if !self.source.calls.contains_key(&id) && !is_addressed => kernel.clone(),
            (_, Some((name, linkage))) => self.add_linked_function(function, &signature, name, linkage)?,
            (_, None) => {
                let role = if is_addressed { Role::External } else { Role::Internal };
                let callee = self.add_function(&self.private_name(id), self.shape(&signature, role)?);
                callee.function.set_linkage(self.llvm_linkage(None));
                callee
            }
        };
        let is_unoptimized = control.contains(FunctionControl::OPT_NONE_EXT);
        let stays_a_call = is_unoptimized || control.contains(FunctionControl::DONT_INLINE);
        // LLVM's producers swap Pure and Const, so both mean the weaker of the two.
        let only_reads =
            control.intersects(FunctionControl::PURE | FunctionControl::CONST) && !callee.shape.uses_memory();
        // AMDGPU's passes know OpenCL C's builtins by their mangled names.
        let looks_builtin = has_body && callee.function.name().starts_with('_');
        for (applies, attribute) in [
            (looks_builtin, Attribute::Flag("nobuiltin")),
            (is_unoptimized, Attribute::Flag("optnone")),
            (stays_a_call, Attribute::Flag("noinline")),
            (!stays_a_call && has_body && control.contains(FunctionControl::INLINE), Attribute::Flag("alwaysinline")),
            (only_reads, Attribute::only_reads()),
        ] {
            if applies {
                callee.function.add(Slot::Function, &attribute);
            }
        }
        // What another module defines may hold a barrier.
        let (callee, is_convergent) = (Callee { index: Some(index), ..callee }, !has_body);
        self.functions.push(Declared { callee, parameters, kernels, callees: Vec::new(), is_convergent });
        self.ids.define(id, Entry::Function(index))
    }

    pub(super) fn define_function(&mut self, index: usize) -> Result<()> {
        let (function, callee) = (&self.source.functions[index], self.functions[index].callee.clone());
        if function.blocks.is_empty() {
            return Ok(());
        }
        let globals = self.ids.count();
        self.begin_body(function, &callee)?;
        self.begin_places(function, callee.function)?;
        for (position, value) in self.receive(&callee)?.into_iter().enumerate() {
            let (id, ty) = self.functions[index].parameters[position];
            self.name(value, id);
            self.ids.define(id, Entry::Object(Object { id, value, ty, origin: Origin::default() }))?;
        }
        self.lower_body(function, &callee)?;
        self.ids.truncate(globals);
        let Body { callees, is_convergent, .. } = std::mem::take(&mut self.body);
        for kernel in self.functions[index].kernels.clone().iter().filter(|kernel| kernel.function != callee.function) {
            self.build.begin_function(kernel.function.add_block());
            self.begin_places(function, kernel.function)?;
            let arguments = self.receive(kernel)?;
            self.call(&callee, &arguments)?;
            self.leave(kernel, None)?;
        }
        (self.functions[index].callees, self.functions[index].is_convergent) = (callees, is_convergent);
        Ok(())
    }

    pub(super) fn call_function(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let callee = self.functions[self.function_index(it.operands.word()?)?].callee.clone();
        if callee.shape.role == Role::Intrinsic {
            return self.flushing(|this| this.call_intrinsic(&callee, it));
        }
        let arguments = self.remaining_values(it.operands)?;
        self.call(&callee, &arguments)
    }

    /// For each function, one entry for each call of it.
    pub(super) fn callers(&self) -> Vec<Vec<usize>> {
        let mut callers = vec![Vec::new(); self.functions.len()];
        for (caller, declared) in self.functions.iter().enumerate() {
            for &callee in &declared.callees {
                callers[callee].push(caller);
            }
        }
        callers
    }

    /// Those that may reach a barrier or a group operation.
    pub(super) fn mark_convergent_functions(&mut self) {
        let callers = self.callers();
        let mut pending: Vec<_> = (0..callers.len()).filter(|&index| self.functions[index].is_convergent).collect();
        while let Some(index) = pending.pop() {
            let declared = &self.functions[index];
            for callee in declared.kernels.iter().chain([&declared.callee]) {
                callee.function.add(Slot::Function, &Attribute::Flag("convergent"));
            }
            let is_news = |&caller: &usize| !std::mem::replace(&mut self.functions[caller].is_convergent, true);
            pending.extend(callers[index].iter().copied().filter(is_news));
        }
    }
}
