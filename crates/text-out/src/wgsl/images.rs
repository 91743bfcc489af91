//! Spells the operations on images as calls of WGSL's texture functions.

use base::{Diagnostic, Result};
use ir::{
    Builder, BuiltIn, Dim, ImageOp, ImageOperands, ImageType, Module, Op, Operands, Rewrite, Scalar, Stage, Type, Value,
};
use raise::lanes;

use super::absent;
use super::bindings::{Samplers, is_texel_buffer};
use super::native::Native;

pub fn lower(module: &mut Module, samplers: &Samplers) -> Result<()> {
    raise::refuse_raw_sampling(module, "WGSL")?;
    module.rewrite_only(raise::takes_image, |b, inst| lower_one(b, inst, samplers))
}

fn lower_one(b: &mut Builder<'_>, inst: ir::Inst, samplers: &Samplers) -> Result<Rewrite> {
    let (op, ty) = (b.function[inst].op, b.function[inst].ty);
    if !raise::takes_image(op) {
        return Ok(Rewrite::Keep);
    }
    let values = b.function.copy_operands(inst);
    let (handle, mut sampler) = samplers.split.trace(b, values[0])?;
    let is_buffer = is_texel_buffer(b.module, handle.global);
    let Op::Image(op, mask) = op else {
        if !is_buffer {
            return Err(absent(b.span, "an atomic operation on a texel"));
        }
        return Ok(Rewrite::Replace(b.element(handle.global.into(), values[1])));
    };
    let mut operands = ImageOperands::unpack(mask, &values);
    if operands.sparse || operands.min_lod.is_some() {
        return Err(absent(b.span, "sparse residency, or a least level of detail"));
    } else if is_buffer {
        return Ok(buffer_access(b, op, ty, handle.global.into(), &operands));
    }
    if operands.reference.is_some()
        && let Some(sampler) = &mut sampler
    {
        sampler.global = samplers.comparing[sampler.global].unwrap_or(sampler.global);
    }
    let image = handle.image(b.module)?;
    let source = b.module.types.as_image(b.type_of(values[0])).unwrap_or(image);
    raise::divide_projective(b, &mut operands);
    if source.dim == Dim::Dim1D && image.dim == Dim::Dim2D {
        raise::lift_1d(b, &mut operands);
    }
    let (texture, sampler) = (handle.load(b), sampler.map(|it| it.load(b)));
    let access = Texture { texture, sampler, image, source };
    let value = match (op, operands.offsets) {
        (_, Some(offsets)) => {
            raise::gather_each_offset(b, ty, &operands, offsets, |b, op, it| access.sample(b, op, it))?
        }
        (ImageOp::Sample | ImageOp::Gather, _) => access.sample(b, op, operands)?,
        (ImageOp::Read, _) => access.read(b, operands),
        (ImageOp::Write, _) => return Ok(access.write(b, operands)),
        (ImageOp::Size, _) => access.size(b, operands.lod),
        (ImageOp::Levels, _) => Native::Levels.emit(b, Type::U32, &[texture]),
        (ImageOp::Samples, _) => Native::Samples.emit(b, Type::U32, &[texture]),
        (ImageOp::Lod, _) => return Err(absent(b.span, "asking for the level of detail")),
    };
    Ok(Rewrite::Replace(raise::complete_texel(b, value, ty)))
}

/// A texel buffer gives zero outside its bounds and drops a write there, where a storage buffer might clamp.
fn buffer_access(b: &mut Builder<'_>, op: ImageOp, ty: Type, buffer: Value, operands: &ImageOperands) -> Rewrite {
    let length = b.op(Op::ArrayLength, &[buffer]);
    let Some(coordinate) = operands.coordinate else { return Rewrite::Replace(b.emit(Op::Convert, ty, &[length])) };
    let index = b.convert(coordinate, Scalar::U32);
    let (place, is_inside) = (b.element(buffer, index), b.op(Op::Less, &[index, length]));
    let stored = b.pointee(place);
    if let (ImageOp::Write, Some(texel)) = (op, operands.texel) {
        let texel = lanes(b, texel, 0, stored.lanes());
        let texel = b.emit(Op::Convert, stored, &[texel]);
        b.if_then(is_inside, |b| b.store(place, texel));
        return Rewrite::Remove;
    }
    let (texel, zero) = (b.load(place), b.zero(stored));
    let texel = b.select(is_inside, texel, zero);
    Rewrite::Replace(raise::complete_texel(b, texel, ty))
}

struct Texture {
    texture: Value,
    sampler: Option<Value>,
    /// What it is declared as.
    image: ImageType,
    /// What the operands were written for.
    source: ImageType,
}

impl Texture {
    /// The coordinate, and the layer if there is one.
    fn position(&self, b: &mut Builder<'_>, operands: &ImageOperands) -> (Value, Option<Value>) {
        let (whole, count) = (operands.coordinate.unwrap_or(self.texture), self.image.dimensions());
        let layer = self.image.arrayed.then(|| {
            let layer = b.extract(whole, count);
            if !b.type_of(layer).is_float() {
                return layer;
            }
            let nearest = b.op(Op::RoundEven, &[layer]);
            b.convert(nearest, Scalar::I32)
        });
        (lanes(b, whole, 0, count), layer)
    }

    fn texel_type(&self) -> Type {
        Type::vector(self.image.scalar, if self.image.depth { 1 } else { 4 })
    }

    fn sample(&self, b: &mut Builder<'_>, op: ImageOp, mut operands: ImageOperands) -> Result<Value> {
        let sampler = self
            .sampler
            .ok_or_else(|| Diagnostic::unsupported(b.span, "sampling without a sampler"))?;
        if op == ImageOp::Sample && !self.image.scalar.is_float() {
            return Err(absent(b.span, "sampling a texture of integers"));
        }
        let (mut coordinate, layer) = self.position(b, &operands);
        coordinate = b.convert(coordinate, Scalar::F32);
        let is_1d = self.image.dim == Dim::Dim1D;
        let mut offset = operands.offset.map(|offset| b.convert(offset, Scalar::I32));
        if let Some(steps) = offset.take_if(|&mut offset| is_1d || !raise::is_immediate_offset(b, offset)) {
            if op == ImageOp::Sample && !is_1d {
                return Err(absent(b.span, "an offset that is no constant from -8 to 7"));
            }
            let parts = [steps, self.dimensions(b, None)].map(|it| b.convert(it, Scalar::F32));
            let shift = b.op(Op::Div, &parts);
            coordinate = b.op(Op::Add, &[coordinate, shift]);
        }
        // A 1D texture has one level, and only a fragment has derivatives.
        let is_fragment = b.module.entry_points[0].stage == Stage::Fragment;
        let is_flat = [operands.ddx, operands.ddy]
            .into_iter()
            .all(|it| it.is_some_and(|it| is_zero(b, it)));
        let is_first_level = is_1d && operands.bias.or(operands.ddx).is_some()
            || is_flat && self.image.depth
            || !is_fragment && operands.lod.or(operands.ddx).is_none();
        if op == ImageOp::Sample && is_first_level {
            operands = ImageOperands { lod: Some(b.number(0f32)), bias: None, ddx: None, ddy: None, ..operands };
        }
        let (function, [first, second]) = self.sampling_function(b, op, &operands)?;
        let component = if self.image.depth { None } else { operands.component };
        let arguments = [component, Some(self.texture), Some(sampler), Some(coordinate), layer, first, second, offset];
        let ty = if op == ImageOp::Gather {
            self.texel_type().with_lanes(4)
        } else {
            self.texel_type()
        };
        Ok(call(b, function, ty, &arguments))
    }

    /// The function, and the arguments that it takes between the position and the offset.
    fn sampling_function(
        &self,
        b: &mut Builder<'_>,
        op: ImageOp,
        operands: &ImageOperands,
    ) -> Result<(Native, [Option<Value>; 2])> {
        let [reference, bias, lod, ddx, ddy] =
            [operands.reference, operands.bias, operands.lod, operands.ddx, operands.ddy]
                .map(|it| it.map(|it| b.convert(it, Scalar::F32)));
        let (function, last) = match (op, reference, lod) {
            (ImageOp::Gather, ..) if bias.or(lod).is_some() => return Err(absent(b.span, "gathering at a level")),
            (ImageOp::Gather, None, _) => (Native::Gather, None),
            (ImageOp::Gather, ..) => (Native::GatherCompare, reference),
            _ if self.image.depth && bias.or(ddx).is_some() => {
                return Err(absent(b.span, "sampling depths with a bias or with gradients"));
            }
            (_, Some(_), None) => (Native::SampleCompare, reference),
            (_, Some(_), Some(lod)) if is_zero(b, lod) => (Native::SampleCompareLevel, reference),
            (_, Some(_), Some(_)) => return Err(absent(b.span, "comparing depths at a level other than 0")),
            (_, _, Some(lod)) if self.image.depth => {
                let nearest = b.op(Op::RoundEven, &[lod]);
                (Native::SampleLevel, Some(b.convert(nearest, Scalar::I32)))
            }
            (_, _, Some(_)) => (Native::SampleLevel, lod),
            _ if ddx.is_some() => (Native::SampleGrad, ddx),
            _ if bias.is_some() => (Native::SampleBias, bias),
            _ => (Native::Sample, None),
        };
        Ok((function, [last, ddy]))
    }

    fn read(&self, b: &mut Builder<'_>, operands: ImageOperands) -> Value {
        let (mut coordinate, layer) = self.position(b, &operands);
        if self.source.dim == Dim::SubpassData {
            let position = raise::load_built_in(b, BuiltIn::FragCoord, Type::vector(Scalar::F32, 4));
            let pixel = lanes(b, position, 0, 2);
            coordinate = b.convert(pixel, Scalar::I32);
        }
        if let Some(offset) = operands.offset {
            let offset = b.emit(Op::Convert, b.type_of(coordinate), &[offset]);
            coordinate = b.op(Op::Add, &[coordinate, offset]);
        }
        let level = (!self.image.storage).then(|| operands.sample.or(operands.lod).unwrap_or_else(|| b.number(0)));
        let function = if self.image.storage { Native::Load } else { Native::Fetch };
        call(b, function, self.texel_type(), &[Some(self.texture), Some(coordinate), layer, level])
    }

    fn write(&self, b: &mut Builder<'_>, operands: ImageOperands) -> Rewrite {
        let (coordinate, layer) = self.position(b, &operands);
        let texel = operands.texel.map(|texel| b.convert(texel, self.image.scalar));
        call(b, Native::Store, Type::VOID, &[Some(self.texture), Some(coordinate), layer, texel]);
        Rewrite::Remove
    }

    fn dimensions(&self, b: &mut Builder<'_>, level: Option<Value>) -> Value {
        let ty = Type::vector(Scalar::U32, self.image.size_lanes() - u32::from(self.image.arrayed));
        let level = level.filter(|&level| !self.image.storage && !self.image.multisampled && !is_zero(b, level));
        call(b, Native::Dimensions, ty, &[Some(self.texture), level])
    }

    fn size(&self, b: &mut Builder<'_>, level: Option<Value>) -> Value {
        let (all, count) = (self.dimensions(b, level), self.source.size_lanes());
        let size = lanes(b, all, 0, count - u32::from(self.source.arrayed));
        if !self.source.arrayed {
            return size;
        }
        let layers = Native::Layers.emit(b, Type::U32, &[self.texture]);
        b.construct(Type::vector(Scalar::U32, count), &[size, layers])
    }
}

/// Calls `function` with those of the `arguments` that there are.
fn call(b: &mut Builder<'_>, function: Native, ty: Type, arguments: &[Option<Value>]) -> Value {
    let operands: Operands = arguments.iter().copied().flatten().collect();
    function.emit(b, ty, &operands)
}

fn is_zero(b: &Builder<'_>, value: Value) -> bool {
    b.module.as_splat(value).is_some_and(|number| number.bits() == 0)
}
