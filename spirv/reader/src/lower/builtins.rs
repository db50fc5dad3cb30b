//! Calls to functions that a library or the runtime provides.

use smallvec::SmallVec;
use spirv::AccessQualifier;

use super::ids::Object;
use super::kinds::Kind;
use super::lowering::Lowering;
use super::signatures::{Callee, Role, Signature};
use crate::decode::Operands;
use crate::error::Result;
use crate::llvm::{Attribute, IntPredicate, Slot, Type, Value};
use crate::mangle::{CType, mangle};
use crate::target::Space;

#[derive(Clone, Copy, PartialEq)]
pub enum Effects {
    None,
    Memory,
    /// It meets other work-items.
    Convergent,
}

/// SPIR-V's integers have no sign, but overloads do.
#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Signed,
    Unsigned,
}

#[derive(Clone)]
pub struct Argument<'a> {
    pub value: Value<'a>,
    pub ty: CType,
}

pub type Arguments<'a> = SmallVec<[Argument<'a>; 4]>;

pub fn number_type(ty: Type, sign: Sign) -> Result<CType> {
    let code = match (ty.is_float(), ty.bits()) {
        _ if ty.is_bfloat() => "DF16b",
        (true, 16) => "Dh",
        (true, 32) => "f",
        (true, 64) => "d",
        (false, 1) => "b",
        (false, 8) => ["c", "h"][sign as usize],
        (false, 16) => ["s", "t"][sign as usize],
        (false, 32) => ["i", "j"][sign as usize],
        (false, 64) => ["l", "m"][sign as usize],
        _ => bail!("no builtin takes {ty} there"),
    };
    Ok(ty.lanes().map_or(CType::Scalar(code), |lanes| CType::Vector(lanes, code)))
}

/// As in `uchar4`.
pub fn opencl_name(ty: Type, sign: Sign) -> Result<String> {
    let scalar = match (ty.is_float(), ty.bits()) {
        (true, 16) if !ty.is_bfloat() => "half",
        (true, 32) => "float",
        (true, 64) => "double",
        (false, 1) => "bool",
        (false, 8) => "char",
        (false, 16) => "short",
        (false, 32) => "int",
        (false, 64) => "long",
        _ => bail!("OpenCL has no type like {ty}"),
    };
    let prefix = if sign == Sign::Unsigned && ty.is_int() && !ty.is_bool() { "u" } else { "" };
    Ok(format!("{prefix}{scalar}{}", ty.lanes().map_or(String::new(), |lanes| lanes.to_string())))
}

impl<'a> Argument<'a> {
    pub fn number(value: Value<'a>, sign: Sign) -> Result<Self> {
        Ok(Self { value, ty: number_type(value.ty(), sign)? })
    }

    /// The caller widens a narrow integer.
    fn extension(&self) -> Option<&'static str> {
        match self.ty {
            CType::Scalar("c" | "s") => Some("signext"),
            CType::Scalar("b" | "h" | "t") => Some("zeroext"),
            _ => None,
        }
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn c_type(&self, id: u32, sign: Sign) -> Result<CType> {
        let ty = self.ty(id)?;
        let friendly = |name: String, space| CType::Named(format!("__spirv_{name}").into()).pointer(space, "");
        let joined = |numbers: &[u32]| numbers.iter().fold(String::new(), |text, number| format!("{text}_{number}"));
        Ok(match ty.kind {
            Kind::Void => CType::Scalar("v"),
            Kind::Scalar | Kind::Vector(_) => number_type(ty.llvm, sign)?,
            Kind::Pointer { space, .. } => {
                let pointee = ty.pointee()?;
                match self.ty(pointee)?.kind {
                    Kind::Scalar | Kind::Vector(_) | Kind::Handle(_) => self.c_type(pointee, sign)?.pointer(space, ""),
                    _ => CType::Scalar("v").pointer(space, ""),
                }
            }
            Kind::Image(image) if self.is_friendly() => {
                friendly(format!("Image__void{}", joined(&image.numbers())), Space::Global)
            }
            Kind::SampledImage(image) => {
                friendly(format!("SampledImage__void{}", joined(&image.numbers())), Space::Global)
            }
            Kind::Pipe(access) => friendly(format!("Pipe__{}", access as u32), Space::Global),
            Kind::Handle(handle) if self.is_friendly() => {
                let has_space = matches!(handle.name, "Sampler" | "PipeStorage" | "NamedBarrier");
                friendly(handle.name.to_owned(), if has_space { handle.space } else { Space::Private })
            }
            Kind::Image(image) => {
                let access = match image.access {
                    AccessQualifier::ReadOnly => "ro",
                    AccessQualifier::WriteOnly => "wo",
                    AccessQualifier::ReadWrite => "rw",
                };
                CType::Named(format!("ocl_{}_{access}", image.stem()).into())
            }
            Kind::Handle(handle) => CType::named(handle.mangled),
            _ => bail!("no builtin takes {} there", ty.llvm),
        })
    }

    pub(super) fn argument(&self, object: Object<'a>, sign: Sign) -> Result<Argument<'a>> {
        Ok(Argument { value: object.value, ty: self.c_type(object.ty, sign)? })
    }

    pub(super) fn next_argument(&mut self, operands: &mut Operands, sign: Sign) -> Result<Argument<'a>> {
        let object = self.next_object(operands)?;
        self.argument(object, sign)
    }

    /// The builtin, and not the module, says what the pointer points to: producers leave out casts.
    pub(super) fn pointer_argument(
        &self,
        pointer: Object<'a>,
        pointee: CType,
        qualifiers: &'static str,
    ) -> Result<Argument<'a>> {
        Ok(Argument { value: pointer.value, ty: pointee.pointer(self.ty(pointer.ty)?.space()?, qualifiers) })
    }

    pub(super) fn generic_argument(
        &self,
        pointer: Value<'a>,
        pointee: CType,
        qualifiers: &'static str,
    ) -> Result<Argument<'a>> {
        Ok(Argument { value: self.to_space(pointer, Space::Generic)?, ty: pointee.pointer(Space::Generic, qualifiers) })
    }

    pub(super) fn size_argument(&self, value: Value<'a>) -> Result<Argument<'a>> {
        Argument::number(self.build.resize(value, self.size_type(), false)?, Sign::Unsigned)
    }

    pub(super) fn enumerator(&self, enumeration: &'static str, number: u32) -> Argument<'a> {
        Argument { value: self.word(number), ty: CType::named(enumeration) }
    }

    /// The function that the module declares under a name, or else a new declaration.
    fn declare_builtin(&mut self, name: String, signature: &Signature<'a>, effects: Effects) -> Result<Callee<'a>> {
        let shape = self.shape(signature, Role::External)?;
        let callee = match self.claim(&name) {
            Some(_) => {
                let Some(&index) = self.symbols.get(&name) else {
                    bail!("it needs the builtin {name}, but a kernel or a variable has that name")
                };
                self.expect_builtin(index, &name)?;
                let callee = self.functions[index].callee.clone();
                ensure!(callee.shape.agrees_with(&shape), "the module declares {name} with another type");
                Callee { is_convergent: effects == Effects::Convergent, ..callee }
            }
            None => {
                let callee = self.add_function(&name, shape);
                let attributes: &[_] = match effects {
                    Effects::None if !callee.shape.uses_memory() => {
                        &[Attribute::NO_MEMORY, Attribute::Flag("willreturn")]
                    }
                    Effects::Convergent => &[Attribute::Flag("convergent")],
                    _ => &[],
                };
                attributes.iter().for_each(|attribute| callee.function.add(Slot::Function, attribute));
                Callee { is_convergent: effects == Effects::Convergent, ..callee }
            }
        };
        self.builtins.insert(name, callee.clone());
        Ok(callee)
    }

    pub(super) fn call_by_name(
        &mut self,
        name: String,
        values: &[Value<'a>],
        effects: Effects,
        signature: impl FnOnce() -> Signature<'a>,
    ) -> Result<Value<'a>> {
        let callee = match self.builtins.get(&name) {
            Some(callee) => callee.clone(),
            None => self.declare_builtin(name, &signature(), effects)?,
        };
        self.call(&callee, values)
    }

    /// Calls an overloaded function of OpenCL C.
    pub(super) fn call_builtin(
        &mut self,
        name: &str,
        arguments: &[Argument<'a>],
        result: Type<'a>,
        effects: Effects,
    ) -> Result<Value<'a>> {
        let name = mangle(name, arguments.iter().map(|argument| &argument.ty), self.family());
        let values: SmallVec<[_; 8]> = arguments.iter().map(|argument| argument.value).collect();
        let extension = |(position, argument): (u32, &Argument)| {
            Some((Slot::Parameter(position), Attribute::Flag(argument.extension()?)))
        };
        let attributes = || (0..).zip(arguments).filter_map(extension).collect();
        self.call_by_name(name, &values, effects, || Signature {
            attributes: attributes(),
            ..Signature::of(&values, result)
        })
    }

    /// Calls a function whose name is not mangled.
    pub(super) fn call_runtime(
        &mut self,
        name: &str,
        values: &[Value<'a>],
        result: Type<'a>,
        effects: Effects,
    ) -> Result<Value<'a>> {
        self.call_by_name(name.to_owned(), values, effects, || Signature::of(values, result))
    }

    /// For a builtin that takes and gives `int` where SPIR-V has a Boolean.
    pub(super) fn call_with_int_for_bool(
        &mut self,
        name: &str,
        arguments: &mut [Argument<'a>],
        result: Type<'a>,
        effects: Effects,
    ) -> Result<Value<'a>> {
        let as_int = |ty: Type<'a>| if ty.is_bool() { ty.with_scalar(self.module.int(32)) } else { ty };
        for argument in arguments.iter_mut().filter(|argument| argument.value.ty().is_bool()) {
            *argument =
                Argument::number(self.build.resize(argument.value, as_int(argument.value.ty()), false)?, Sign::Signed)?;
        }
        let answer = self.call_builtin(name, arguments, as_int(result), effects)?;
        if result.is_bool() {
            self.build.compare(IntPredicate::LLVMIntNE, answer, answer.ty().zero()?)
        } else {
            Ok(answer)
        }
    }
}

impl<'a> Signature<'a> {
    pub fn of(values: &[Value<'a>], result: Type<'a>) -> Self {
        Self {
            result,
            parameters: values.iter().map(|value| value.ty()).collect(),
            is_variadic: false,
            builds_result_in_place: false,
            attributes: Vec::new(),
        }
    }
}
