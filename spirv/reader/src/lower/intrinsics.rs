//! Imports that are LLVM's intrinsics. DPC++ keeps their names, and clang writes `spirv.llvm_fabs_f32`.

use std::rc::Rc;

use smallvec::SmallVec;

use super::handler::Operation;
use super::kinds::{Kind, Ty};
use super::lowering::Lowering;
use super::signatures::{Callee, Passing, Role, Shape, Signature};
use crate::error::Result;
use crate::llvm::{Function, Value};
use crate::target::Family;

/// Those that take values and pointers as any function does. The rest tie into one front end, pass or kind of operand.
const PORTABLE: &str = "abs acos arithmetic.fence asin assume atan atan2 bitreverse bswap canonicalize ceil copysign \
    cos cosh ctlz ctpop cttz debugtrap exp exp10 exp2 expect expect.with.probability fabs floor fma fmuladd \
    fptosi.sat fptoui.sat frexp fshl fshr is.constant is.fpclass ldexp llrint llround log log10 log2 lrint lround \
    maximum maximumnum maxnum memcpy memcpy.inline memmove memset memset.inline minimum minimumnum minnum modf \
    nearbyint objectsize pow powi prefetch ptrmask readcyclecounter readsteadycounter rint round roundeven \
    sadd.sat sadd.with.overflow scmp sideeffect sin sincos sinh smax smin smul.with.overflow sqrt sshl.sat \
    ssub.sat ssub.with.overflow stackrestore stacksave tan tanh trap trunc uadd.sat uadd.with.overflow ubsantrap \
    ucmp umax umin umul.with.overflow ushl.sat usub.sat usub.with.overflow";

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
        let result = self.build.call(callee.function.into(), &arguments, &[])?;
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
