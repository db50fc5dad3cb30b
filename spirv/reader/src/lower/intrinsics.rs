//! Imports that are LLVM's intrinsics. DPC++ keeps their names, and clang writes `spirv.llvm_fabs_f32`.

use std::rc::Rc;

use smallvec::SmallVec;

use super::builtins::{Argument, Effects, Sign};
use super::conversions::Conversion;
use super::handler::Operation;
use super::kinds::{Kind, Ty};
use super::lowering::Lowering;
use super::signatures::{Callee, Passing, Role, Shape, Signature};
use crate::error::Result;
use crate::llvm::FloatPredicate::{LLVMRealOEQ, LLVMRealUNO};
use crate::llvm::Opcode::{LLVMFAdd, LLVMFPExt, LLVMFPTrunc, LLVMFSub};
use crate::llvm::{Function, Type, Value};
use crate::target::{Family, Space};

/// Those that take values and pointers as any function does. The rest tie into one front end, pass or kind of operand.
const PORTABLE: &str = "abs acos arithmetic.fence asin assume atan atan2 bitreverse bswap canonicalize ceil copysign \
    cos cosh ctlz ctpop cttz debugtrap exp exp10 exp2 expect expect.with.probability fabs floor fma fmuladd \
    fptosi.sat fptoui.sat frexp fshl fshr is.constant is.fpclass ldexp llrint llround log log10 log2 lrint lround \
    maximum maximumnum maxnum memcpy memcpy.inline memmove memset memset.inline minimum minimumnum minnum modf \
    nearbyint objectsize pow powi prefetch ptrmask readcyclecounter readsteadycounter rint round roundeven \
    sadd.sat sadd.with.overflow scmp sideeffect sin sincos sinh smax smin smul.with.overflow sqrt sshl.sat \
    ssub.sat ssub.with.overflow stackrestore stacksave tan tanh trap trunc uadd.sat uadd.with.overflow ubsantrap \
    ucmp umax umin umul.with.overflow ushl.sat usub.sat usub.with.overflow";

/// A CPU's code generator calls C's library for these. A GPU's has no library, and at best a rough instruction.
const TRANSCENDENTAL: &str = "acos asin atan atan2 cos cosh exp exp10 exp2 log log10 log2 pow powi sin sinh tan tanh";

const OF_A_TARGET: [(&str, Family); 2] = [("amdgcn.", Family::Amdgpu), ("nvvm.", Family::Nvptx)];

/// As `i32`, `p4` or `v4bf16`.
fn is_type_suffix(part: &str) -> bool {
    let scalar = part.strip_prefix('v').map_or(part, |lanes| lanes.trim_start_matches(char::is_numeric));
    let letters = scalar.trim_end_matches(char::is_numeric);
    letters != scalar && ["i", "f", "bf", "p"].contains(&letters)
}

/// A name without `llvm.` before it, or types after it.
fn stem(name: &str) -> &str {
    let mut stem = name.strip_prefix("llvm.").unwrap_or(name);
    while let Some((before, _)) = stem.rsplit_once('.').filter(|(_, last)| is_type_suffix(last)) {
        stem = before;
    }
    stem
}

impl<'a> Lowering<'a> {
    /// An intrinsic gives several results as a struct with no name, which has its Booleans as they are.
    fn result_members(&self, result: Ty<'a>) -> Result<Option<Vec<Ty<'a>>>> {
        let Kind::Struct { members, .. } = result.kind else { return Ok(None) };
        members.iter().map(|&member| self.ty(member)).collect::<Result<_>>().map(Some)
    }

    fn find_intrinsic(&self, name: &str, signature: &Signature<'a>, result: Ty<'a>) -> Result<Option<Function<'a>>> {
        let wanted = stem(name);
        let owner = OF_A_TARGET.iter().find(|(prefix, _)| wanted.starts_with(prefix));
        if let Some(&(_, family)) = owner {
            ensure!(!self.is_native() || self.family() == family, "the target does not have {name}");
        } else if !wanted.starts_with("vector.reduce.") && !PORTABLE.split(' ').any(|known| known == wanted) {
            return Ok(None);
        }
        let returned = match self.result_members(result)? {
            Some(members) => self.module.tuple(&members.iter().map(|member| member.llvm).collect::<Vec<_>>())?,
            None => result.llvm,
        };
        let found = self.module.find_intrinsic(name, returned.function(&signature.parameters, false)?)?;
        // LLVM takes any name that starts with an overloaded intrinsic's for that intrinsic.
        Ok(found.filter(|function| stem(&function.name()) == wanted))
    }

    /// `None` if the import is no intrinsic that this LLVM has. Its name has been through `unreserved`.
    pub(super) fn import_intrinsic(
        &self,
        name: &str,
        signature: &Signature<'a>,
        result: Ty<'a>,
    ) -> Result<Option<Callee<'a>>> {
        let name = match name.strip_prefix("spirv.") {
            Some(name) if name.starts_with("llvm.") => name.to_owned(),
            Some(name) if name.starts_with("llvm_") => name.replace('_', "."),
            _ => return Ok(None),
        };
        let Some(function) = self.find_intrinsic(&name, signature, result)? else { return Ok(None) };
        let shape = Rc::new(Shape {
            ty: function.signature(),
            role: Role::Intrinsic,
            result: (result.llvm, Passing::Direct),
            parameters: Vec::new(),
            attributes: Vec::new(),
        });
        let is_convergent = OF_A_TARGET.iter().any(|(prefix, _)| stem(&name).starts_with(prefix));
        Ok(Some(Callee { function, shape, index: None, is_convergent }))
    }

    /// Refuses the overloads that pass LLVM's verifier and that a code generator then fails on.
    fn check_overload(&self, stem: &str, arguments: &[Value<'a>], callee: &Callee<'a>) -> Result<()> {
        let (family, result) = (self.family(), callee.shape.result.0);
        let first = arguments.first().map_or(result, |argument| argument.ty());
        // C's library has an `int` for an exponent.
        let is_int = |exponent: Type| exponent.bits() == 32;
        let has_scaling = family != Family::Aarch64 || !first.is_bfloat();
        let is_served = match stem {
            "powi" => is_int(arguments[1].ty()),
            "ldexp" => has_scaling && is_int(arguments[1].ty()),
            "frexp" => has_scaling && is_int(result.part(1)?) && (family != Family::X86_64 || first.lanes().is_none()),
            "fshl" | "fshr" => !family.is_gpu() || first.bits() <= 64 || first.bits().is_power_of_two(),
            "stacksave" | "stackrestore" => family.saves_stack() && first == self.pointer_type(Space::Private),
            _ => true,
        };
        ensure!(is_served, "the target does not have {}", callee.function.name());
        Ok(())
    }

    /// Calls OpenCL's builtin for one of `TRANSCENDENTAL`. No builtin takes a bfloat16, or a scalar beside a vector.
    fn call_transcendental(&mut self, stem: &str, operands: &[Value<'a>]) -> Result<Value<'a>> {
        let ty = operands[0].ty();
        let computed = if ty.is_bfloat() { ty.with_scalar(self.module.float(32)?) } else { ty };
        let mut arguments = SmallVec::<[_; 2]>::new();
        for &operand in operands {
            let operand = match operand.ty().is_float() {
                true => self.build.cast(LLVMFPExt, operand, computed)?,
                false => self.build.broadcast(operand, ty.with_scalar(operand.ty()))?,
            };
            arguments.push(Argument::number(operand, Sign::Signed)?);
        }
        let prefix = if self.is_friendly() { "__spirv_ocl_" } else { "" };
        let name = format!("{prefix}{}", if stem == "powi" { "pown" } else { stem });
        let result = self.call_builtin(&name, &arguments, computed, Effects::None)?;
        self.build.cast(LLVMFPTrunc, result, ty)
    }

    /// The same value by other means, for an intrinsic that some code generator of some version lacks.
    fn substitute(&mut self, stem: &str, arguments: &[Value<'a>], result: Type<'a>) -> Result<Option<Value<'a>>> {
        let Some(&first) = arguments.first() else { return Ok(None) };
        let (build, family, ty) = (&self.build, self.family(), first.ty());
        let apply = |name, operands: &[_]| build.intrinsic(name, &[ty], operands);
        let to_int =
            |to_signed, saturates| Conversion { to: result, from_signed: true, to_signed, saturates, rounding: None };
        // AMDGPU expands these accurately, for all but doubles.
        let is_expanded =
            family == Family::Amdgpu && ty.bits() < 64 && (stem.starts_with("exp") || stem.starts_with("log"));
        let value = match stem {
            "expect.with.probability" => first,
            "lrint" | "llrint" => self.float_to_int(apply("llvm.rint", &[first])?, &to_int(true, false))?,
            "lround" | "llround" => self.float_to_int(apply("llvm.round", &[first])?, &to_int(true, false))?,
            "fptosi.sat" | "fptoui.sat" => self.float_to_int(first, &to_int(stem == "fptosi.sat", true))?,
            // Where no mode flushes denormals, all that it does is to make a NaN quiet.
            "canonicalize" if family != Family::Amdgpu => {
                let is_nan = build.compare_floats(LLVMRealUNO, first, first)?;
                build.select(is_nan, build.binary(LLVMFAdd, first, first)?, first)?
            }
            "modf" => {
                let whole = apply("llvm.trunc", &[first])?;
                // Infinity has no fraction, though the difference is a NaN.
                let is_whole = build.compare_floats(LLVMRealOEQ, first, whole)?;
                let fraction = build.select(is_whole, ty.zero()?, build.binary(LLVMFSub, first, whole)?)?;
                build.assemble(self.module.tuple(&[ty, ty])?, &[apply("llvm.copysign", &[fraction, first])?, whole])?
            }
            "sincos" if family.is_gpu() => {
                let both = [self.call_transcendental("sin", arguments)?, self.call_transcendental("cos", arguments)?];
                self.build.assemble(self.module.tuple(&[ty, ty])?, &both)?
            }
            _ if family.is_gpu() && !is_expanded && TRANSCENDENTAL.split(' ').any(|known| known == stem) => {
                self.call_transcendental(stem, arguments)?
            }
            _ => return Ok(None),
        };
        Ok(Some(value))
    }

    fn call_or_substitute(&mut self, callee: &Callee<'a>, arguments: &[Value<'a>]) -> Result<Value<'a>> {
        // The call itself reports arguments that do not suit it.
        if self.is_native() && arguments.iter().map(|argument| argument.ty()).eq(callee.shape.ty.parameters()) {
            let name = callee.function.name();
            self.check_overload(stem(&name), arguments, callee)?;
            if let Some(value) = self.substitute(stem(&name), arguments, callee.shape.result.0)? {
                return Ok(value);
            }
        }
        self.build.call(callee.function.into(), arguments, &[])
    }

    /// The module's address spaces are SPIR's, where a target's intrinsic has its own.
    pub(super) fn call_intrinsic(&mut self, callee: &Callee<'a>, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let mut arguments = self.remaining_values(it.operands)?;
        for (argument, wanted) in arguments.iter_mut().zip(callee.shape.ty.parameters()) {
            if argument.ty().is_pointer() && argument.ty() != wanted {
                // For AMDGPU's flat space, which has the number of SPIR's private one, clang casts a generic pointer.
                let source = argument.cast_from().filter(|source| source.ty() == wanted);
                *argument = source.map_or_else(|| self.cast_pointer(*argument, wanted), Ok)?;
            }
        }
        self.body.is_convergent |= callee.is_convergent;
        let result = self.call_or_substitute(callee, &arguments)?;
        let Some(members) = self.result_members(it.ty)? else {
            return if result.ty().is_pointer() { self.cast_pointer(result, it.ty.llvm) } else { Ok(result) };
        };
        let mut parts = SmallVec::<[_; 2]>::new();
        for (position, member) in (0..).zip(members) {
            parts.push(self.reform(self.build.extract(result, position)?, member.stored)?);
        }
        self.build.assemble(it.ty.llvm, &parts)
    }
}
