//! The instructions that define types, and the forms that values take in memory.

use spirv::{AccessQualifier, Decoration, Dim, FPEncoding, Op, StorageClass};

use super::ids::{Entry, Object};
use super::kinds::{HANDLES, Image, Kind, Ty};
use super::lowering::Lowering;
use crate::decode::Operands;
use crate::error::Result;
use crate::limits::{ARRAY_LENGTH, INTEGER_BITS, LANES, TYPE_BYTES};
use crate::llvm::{Opcode, Type, Value};
use crate::target::{Family, Space};

impl<'a> Lowering<'a> {
    pub(super) fn storage_space(&self, operands: &mut Operands) -> Result<Space> {
        Ok(match operands.choice("storage class", StorageClass::from_u32)? {
            // Each function makes a private copy of the builtin variables that it reads.
            StorageClass::Function | StorageClass::Input => Space::Private,
            StorageClass::CrossWorkgroup | StorageClass::DeviceOnlyALTERA | StorageClass::HostOnlyALTERA => {
                Space::Global
            }
            StorageClass::UniformConstant => Space::Constant,
            StorageClass::Workgroup => Space::Local,
            StorageClass::Generic => Space::Generic,
            StorageClass::CodeSectionINTEL => self.family().code_space(),
            other => bail!("the storage class {other:?} is not supported"),
        })
    }

    pub(super) fn define_type(&mut self, op: Op, operands: &mut Operands<'a>) -> Result<()> {
        let (id, module) = (operands.word()?, self.module);
        let ty = match op {
            Op::TypeVoid => Ty::new(Kind::Void, module.void()),
            Op::TypeBool => self.number(Kind::Scalar, module.int(1)),
            Op::TypeInt => {
                let (bits, _signed) = (operands.word()?, operands.word()?);
                ensure!((1..=INTEGER_BITS).contains(&bits), "an integer has 1 to {INTEGER_BITS} bits, and not {bits}");
                self.number(Kind::Scalar, module.int(bits))
            }
            Op::TypeFloat => Ty::new(Kind::Scalar, self.float(operands)?),
            Op::TypeVector => {
                let (lane, lanes) = (operands.word()?, operands.word()?);
                ensure!(lanes <= LANES, "{lanes} lanes are over the limit of {LANES}");
                ensure!(self.ty(lane)?.llvm.bits() <= 64, "a lane has more than the limit of 64 bits");
                self.number(Kind::Vector(lane), self.ty(lane)?.llvm.vector(lanes)?)
            }
            Op::TypeArray => {
                let (element, length) = (operands.word()?, self.constant_number(operands.word()?)?);
                // SPIR-V has no empty array, and `extern __shared__` needs one.
                let is_empty = self.source.is_for_amd() && [u32::MAX.into(), u64::MAX].contains(&length);
                self.array(element, if is_empty { 0 } else { length })?
            }
            Op::TypeRuntimeArray => self.array(operands.word()?, 0)?,
            Op::TypeStruct => self.structure(id, operands.rest())?,
            Op::TypeOpaque => {
                Ty::new(Kind::OpaqueStruct, module.opaque_struct(&format!("{}.opaque", operands.string()?)))
            }
            Op::TypeForwardPointer => self.pointer(self.storage_space(operands)?, None),
            Op::TypePointer => {
                let ty = self.pointer(self.storage_space(operands)?, Some(operands.word()?));
                if let Some(Entry::Type(forward @ Ty { kind: Kind::Pointer { pointee: None, .. }, .. })) =
                    self.ids.find_mut(id)
                {
                    ensure!(forward.space()? == ty.space()?, "its OpTypeForwardPointer has another storage class");
                    *forward = ty;
                    return Ok(());
                }
                ty
            }
            Op::TypeFunction => {
                Ty::new(Kind::Function { result: operands.word()?, parameters: operands.rest() }, module.void())
            }
            Op::TypeImage => self.image(operands)?,
            Op::TypeSampledImage => {
                let Kind::Image(image) = self.ty(operands.word()?)?.kind else { bail!("its operand is not an image") };
                let llvm = self.opaque("SampledImage", &[module.void()], &image.numbers(), Space::Global);
                Ty::new(Kind::SampledImage(image), llvm)
            }
            Op::TypePipe => {
                let access = operands.choice("access qualifier", AccessQualifier::from_u32)?;
                Ty::new(Kind::Pipe(access), self.opaque("Pipe", &[], &[access as u32], Space::Global))
            }
            _ => {
                let Some(handle) = HANDLES.iter().find(|handle| handle.op == op) else {
                    bail!("the type is not supported")
                };
                let llvm = match op {
                    Op::TypePipeStorage => self.pointer_type(handle.space),
                    Op::TypeQueue | Op::TypeDeviceEvent | Op::TypeReserveId if self.family() == Family::Nvptx => {
                        self.pointer_type(Space::Generic)
                    }
                    Op::TypeQueue | Op::TypeDeviceEvent | Op::TypeReserveId | Op::TypeEvent if !self.is_native() => {
                        self.opaque(handle.name, &[], &[], Space::Private)
                    }
                    Op::TypeEvent => self.opaque(handle.name, &[], &[], self.family().event_space()),
                    Op::TypeNamedBarrier if self.is_native() => self.pointer_type(Space::Generic),
                    _ => self.opaque(handle.name, &[], &[], handle.space),
                };
                Ty::new(Kind::Handle(handle), llvm)
            }
        };
        self.ids.define(id, Entry::Type(ty))
    }

    fn float(&self, operands: &mut Operands) -> Result<Type<'a>> {
        let bits = operands.word()?;
        if operands.is_empty() {
            return self.module.float(bits);
        }
        let encoding = operands.choice("encoding of floats", FPEncoding::from_u32)?;
        ensure!((encoding, bits) == (FPEncoding::BFloat16KHR, 16), "{encoding:?} of {bits} bits is not supported");
        Ok(self.module.bfloat())
    }

    fn opaque(&self, name: &str, types: &[Type<'a>], numbers: &[u32], space: Space) -> Type<'a> {
        if self.is_native() || self.options.has_images_as_pointers && !self.is_friendly() {
            self.pointer_type(space)
        } else {
            self.module.target_type(&format!("spirv.{name}"), types, numbers)
        }
    }

    /// Widens an integer or Boolean, or each lane of a vector of them, to the size that it has in an array. LLVM packs
    /// narrower lanes into bits, where no pointer can name them. A wide integer is an array of words, since some targets would
    /// align it more strictly than SPIR does.
    pub(super) fn in_whole_bytes(&self, ty: Type<'a>) -> Type<'a> {
        if ty.bits() > 64 {
            return self.module.int(64).array(ty.bits().div_ceil(64).into()).expect("a word has a size");
        }
        if ty.is_int() { ty.with_scalar(self.module.int(ty.bits().next_power_of_two().max(8))) } else { ty }
    }

    fn number(&self, kind: Kind<'a>, llvm: Type<'a>) -> Ty<'a> {
        Ty { stored: self.in_whole_bytes(llvm), ..Ty::new(kind, llvm) }
    }

    fn pointer(&self, space: Space, pointee: Option<u32>) -> Ty<'a> {
        let stored = self.pointer_type(self.family().stored_space(space));
        Ty { stored, ..Ty::new(Kind::Pointer { space, pointee }, self.pointer_type(space)) }
    }

    fn expect_small(bytes: u128) -> Result<()> {
        ensure!(bytes <= TYPE_BYTES.into(), "the type is larger than the limit of {TYPE_BYTES} bytes");
        Ok(())
    }

    fn array(&self, element_id: u32, length: u64) -> Result<Ty<'a>> {
        let element = self.ty(element_id)?;
        ensure!(length <= ARRAY_LENGTH, "the length {length} is over the limit of {ARRAY_LENGTH}");
        Self::expect_small(u128::from(self.module.size_of(element.stored)?) * u128::from(length))?;
        Ty::new(Kind::Array(element_id), element.stored.array(length)?).holding(&[element])
    }

    fn structure(&self, id: u32, members: &'a [u32]) -> Result<Ty<'a>> {
        let parts = members.iter().map(|&member| self.ty(member)).collect::<Result<Vec<_>>>()?;
        let stored: Vec<_> = parts.iter().map(|part| part.stored).collect();
        Self::expect_small(stored.iter().map(|&part| self.module.size_of(part).map(u128::from)).sum::<Result<_>>()?)?;
        let packed = self.source.decorations.has(id, Decoration::CPacked);
        let name = self.source.names.get(&id).filter(|name| !name.is_empty()).map_or("structtype", String::as_str);
        let ty = Ty::new(Kind::Struct { id, members, packed }, self.module.structure(name, &stored, packed)?);
        let is_volatile = |position| self.source.decorations.volatile_members.contains(&(id, position));
        Ty { holds_volatile: (0..members.len() as u32).any(is_volatile), ..ty }.holding(&parts)
    }

    fn image(&self, operands: &mut Operands) -> Result<Ty<'a>> {
        let (_sampled_type, dim) = (operands.word()?, operands.choice("dimensionality", Dim::from_u32)?);
        ensure!(matches!(dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::DimBuffer), "OpenCL has no image of {dim:?}");
        let (depth, arrayed, multisampled) = (operands.word()? == 1, operands.word()? == 1, operands.word()? == 1);
        let (_sampled, _format) = (operands.word()?, operands.word()?);
        let access = match operands.is_empty() {
            true => AccessQualifier::ReadOnly,
            false => operands.choice("access qualifier", AccessQualifier::from_u32)?,
        };
        let image = Image { dim, depth, arrayed, multisampled, access };
        let space = if self.family() == Family::Amdgpu { Space::Constant } else { Space::Global };
        Ok(Ty::new(Kind::Image(image), self.opaque("Image", &[self.module.void()], &image.numbers(), space)))
    }

    fn split_into_words(&self, wide: Value<'a>, array: Type<'a>) -> Result<Value<'a>> {
        let word = |low: u32| {
            self.build.resize(self.build.binary_with(Opcode::LLVMLShr, wide, low.into())?, self.module.int(64), false)
        };
        self.build.assemble(array, &(0..wide.ty().bits()).step_by(64).map(word).collect::<Result<Vec<_>>>()?)
    }

    fn join_words(&self, array: Value<'a>, wide: Type<'a>) -> Result<Value<'a>> {
        let (build, mut joined) = (&self.build, wide.zero()?);
        for position in 0..wide.bits().div_ceil(64) {
            let word = build.resize(build.extract(array, position)?, wide, false)?;
            let in_place = build.binary_with(Opcode::LLVMShl, word, (64 * position).into())?;
            joined = build.binary(Opcode::LLVMOr, joined, in_place)?;
        }
        Ok(joined)
    }

    /// Between the two forms of a pointer or an integer of an odd width. Any other value must have the type already.
    pub(super) fn reform(&self, value: Value<'a>, to: Type<'a>) -> Result<Value<'a>> {
        let from = value.ty();
        if from == to {
            return Ok(value);
        }
        if from.is_pointer() && to.is_pointer() {
            return self.build.cast(Opcode::LLVMAddrSpaceCast, value, to);
        }
        if self.in_whole_bytes(from) == to || from == self.in_whole_bytes(to) {
            return match (from.is_int(), to.is_int()) {
                (true, false) => self.split_into_words(value, to),
                (false, true) => self.join_words(value, to),
                _ => self.build.resize(value, to, false),
            };
        }
        value.expect_type(to)
    }

    pub(super) fn to_stored(&self, object: Object<'a>) -> Result<Value<'a>> {
        let ty = self.ty(object.ty)?;
        self.reform(object.value.expect_type(ty.llvm)?, ty.stored)
    }
}
