//! Images and samplers.

use spirv::{Dim, ImageOperands, Op};

use super::builtins::{Argument, Arguments, Effects, Sign};
use super::handler::Operation;
use super::ids::{Entry, Object};
use super::kinds::{Image, Kind};
use super::lowering::Lowering;
use crate::decode::Operands;
use crate::error::Result;
use crate::llvm::{Opcode, Type, Value};

/// The last letters of `read_imagef` and its like.
fn texel_suffix(texel: Type, sign: Sign) -> Result<&'static str> {
    Ok(match (texel.is_float(), texel.bits(), sign) {
        (true, 32, _) => "f",
        (true, 16, _) if !texel.is_bfloat() => "h",
        (false, 32, Sign::Signed) => "i",
        (false, 32, Sign::Unsigned) => "ui",
        _ => bail!("an image has no texels of {texel}"),
    })
}

/// Takes the mask of image operands, if there is one.
pub fn image_mask(operands: &mut Operands) -> Result<(ImageOperands, Sign)> {
    use ImageOperands as Mask;
    let mask = Mask::from_bits_retain(operands.optional().unwrap_or(0));
    let known = Mask::LOD | Mask::GRAD | Mask::SAMPLE | Mask::SIGN_EXTEND | Mask::ZERO_EXTEND | Mask::NONTEMPORAL;
    ensure!(known.contains(mask), "the image operands {:#x} are not supported", mask.bits());
    Ok((mask, if mask.contains(Mask::ZERO_EXTEND) { Sign::Unsigned } else { Sign::Signed }))
}

impl<'a> Lowering<'a> {
    /// The image, and its sampler if it is a sampled one.
    fn next_image(&mut self, operands: &mut Operands) -> Result<(Image, Object<'a>, Option<Object<'a>>)> {
        let id = operands.word()?;
        let (object, sampler) = match *self.ids.get(id)? {
            Entry::SampledImage(image, sampler) => (self.object(image)?, Some(self.object(sampler)?)),
            _ => (self.object(id)?, None),
        };
        let Kind::Image(image) = self.ty(object.ty)?.kind else {
            bail!("%{id} is not an image, or the result of an OpSampledImage")
        };
        Ok((image, object, sampler))
    }

    pub(super) fn image_of_sampled(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        Ok(self.next_image(it.operands)?.1.value)
    }

    /// Adds the level of detail, the gradients or the sample. Level zero needs no argument.
    fn add_image_operands(&mut self, operands: &mut Operands, arguments: &mut Arguments<'a>) -> Result<Sign> {
        let (mask, sign) = image_mask(operands)?;
        for kind in [ImageOperands::LOD, ImageOperands::GRAD, ImageOperands::GRAD, ImageOperands::SAMPLE] {
            if mask.contains(kind) {
                let argument = self.next_argument(operands, Sign::Signed)?;
                arguments.extend((kind != ImageOperands::LOD || !argument.value.is_zero()).then_some(argument));
            }
        }
        Ok(sign)
    }

    pub(super) fn read_image(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let ((image, object, sampler), ty) = (self.next_image(it.operands)?, it.ty.llvm);
        let mut arguments = [Some(object), sampler]
            .into_iter()
            .flatten()
            .map(|one| self.argument(one, Sign::Signed))
            .collect::<Result<Arguments>>()?;
        arguments.push(self.next_argument(it.operands, Sign::Signed)?);
        let name = format!("read_image{}", texel_suffix(ty, self.add_image_operands(it.operands, &mut arguments)?)?);
        let texel = self.call_builtin(
            &name,
            &arguments,
            if image.depth { ty.scalar() } else { ty.scalar().vector(4)? },
            Effects::Memory,
        )?;
        match (image.depth, ty.lanes()) {
            (true, Some(_)) => self.build.broadcast(texel, ty),
            (false, None) => self.build.extract(texel, 0),
            _ => Ok(texel),
        }
    }

    pub(super) fn write_image(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let ((_, object, _), mut arguments) = (self.next_image(it.operands)?, Arguments::new());
        arguments.extend([self.argument(object, Sign::Signed)?, self.next_argument(it.operands, Sign::Signed)?]);
        let (texel, sign) = (self.next_value(it.operands)?, self.add_image_operands(it.operands, &mut arguments)?);
        arguments.push(Argument::number(texel, sign)?);
        self.call_builtin(
            &format!("write_image{}", texel_suffix(texel.ty(), sign)?),
            &arguments,
            it.ty.llvm,
            Effects::Memory,
        )
    }

    fn ask_image(&mut self, property: &str, image: Object<'a>, to: Type<'a>) -> Result<Value<'a>> {
        let result = if property == "array_size" { self.size_type() } else { self.module.int(32) };
        let answer = self.call_builtin(
            &format!("get_image_{property}"),
            &[self.argument(image, Sign::Signed)?],
            result,
            Effects::None,
        )?;
        self.build.resize(answer, to, false)
    }

    pub(super) fn image_size(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let ((image, object, _), ty) = (self.next_image(it.operands)?, it.ty.llvm);
        let level = (it.op == Op::ImageQuerySizeLod).then(|| self.next_value(it.operands)).transpose()?;
        let dimensions = match image.dim {
            Dim::Dim2D => 2,
            Dim::Dim3D => 3,
            _ => 1,
        };
        let properties =
            ["width", "height", "depth"][..dimensions].iter().copied().chain(image.arrayed.then_some("array_size"));
        let sizes = properties
            .take(ty.lanes().unwrap_or(1) as usize)
            .map(|property| self.ask_image(property, object, ty.scalar()));
        let mut sizes = sizes.collect::<Result<Vec<_>>>()?;
        // OpenCL C gives the size of level 0. Each later one is half as large, with as many layers.
        if let Some(level) = level.filter(|level| !level.is_zero()) {
            for size in sizes.iter_mut().take(dimensions) {
                let halved = self.shift(Opcode::LLVMLShr, *size, level)?;
                *size = self.build.intrinsic("llvm.umax", &[size.ty()], &[halved, size.ty().with_bits(1)?])?;
            }
        }
        let Some(lanes) = ty.lanes() else { return Ok(sizes[0]) };
        sizes.resize(lanes as usize, ty.scalar().zero()?);
        self.build.assemble(ty, &sizes)
    }

    pub(super) fn image_property(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        // OpenCL's enumerations do not start at zero.
        let (property, first) = match it.op {
            Op::ImageQueryFormat => ("channel_data_type", 0x10d0),
            Op::ImageQueryOrder => ("channel_order", 0x10b0),
            Op::ImageQueryLevels => ("num_mip_levels", 0),
            _ => ("num_samples", 0),
        };
        let image = self.next_image(it.operands)?.1;
        let answer = self.ask_image(property, image, it.ty.llvm)?;
        if first == 0 { Ok(answer) } else { self.build.binary_with(Opcode::LLVMSub, answer, first) }
    }
}
