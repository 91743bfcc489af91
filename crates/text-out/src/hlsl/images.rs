//! Writes image operations as calls of the methods of HLSL's textures.

use base::{Diagnostic, Result};
use ir::{
    Builder, BuiltIn, Dim, Effect, Flags, ImageOp, ImageOperands, ImageType, Inst, Module, Op, Operands, ResourceKind,
    Rewrite, Scalar, Type, Value,
};
use raise::Handle;

use super::bindings::{Samplers, kind_of};
use super::native::Native;
use super::{Options, Version, was_read_for_direct3d};

pub fn lower(module: &mut Module, samplers: &Samplers, options: &Options) -> Result<()> {
    raise::refuse_raw_sampling(module, "HLSL")?;
    module.rewrite_only(raise::takes_image, |b, inst| {
        lower_one(b, inst, samplers, options).map_err(|error| error.or_at(b.span))
    })?;
    if samplers.has_retyped {
        // What loaded the old images is left, and has their old types.
        passes::remove_dead_code(module)?;
    }
    Ok(())
}

fn lower_one(b: &mut Builder<'_>, inst: Inst, samplers: &Samplers, options: &Options) -> Result<Rewrite> {
    let ir::InstData { op, ty, attributes, .. } = b.function[inst];
    let operands = b.function.copy_operands(inst);
    if op == Op::TexelPointer {
        let (image, _) = Handle::trace(b, operands[0])?;
        let operands = [image.load(b), b.convert(operands[1], Scalar::U32)];
        return Ok(Rewrite::Replace(Native::Texel.emit(b, ty, &operands)));
    }
    let Op::Image(op, mask) = op else { return Ok(Rewrite::Keep) };
    let named = ImageOperands::unpack(mask, &operands);
    let (image, mut sampler) = samplers.split.trace(b, operands[0])?;
    if let Some(sampler) = &mut sampler {
        if named.reference.is_some() {
            sampler.global = samplers.comparing_twins.get(&sampler.global).copied().unwrap_or(sampler.global);
        }
        if op == ImageOp::Lod && kind_of(b.module, sampler.global) == Some(ResourceKind::ComparisonSampler) {
            let what = "asking for the level of detail through a sampler that compares depths";
            options.require_for_direct3d(what, Version(6, 8))?;
        }
    }
    if b.module.effect(b.function, inst) == Effect::Convergent && b.module.entry_points[0].stage.has_workgroups() {
        options.require_for_direct3d("a level of detail from derivatives in a compute shader", Version(6, 6))?;
    }
    let data = &b.module.globals[image.global];
    let texel = data.resource.as_ref().and_then(|resource| resource.texel);
    let is_narrow = data.relaxed || texel.is_some_and(|texel| texel.scalar.bits() == 16);
    let texture = Texture {
        sampler: sampler.map(|sampler| sampler.load(b)),
        value: image.load(b),
        image: image.image(b.module)?,
        lanes: texel.map_or(4, |texel| texel.lanes),
        is_narrow: is_narrow && was_read_for_direct3d(b.module),
        is_volatile: attributes.flags.contains(Flags::VOLATILE),
        options,
    };
    texture.operation(b, op, ty, named).map(Rewrite::Replace)
}

/// A specialization constant is a macro here, and counts with its default.
fn is_immediate(b: &mut Builder<'_>, offset: Value) -> bool {
    let Some(constant) = offset.as_const() else { return false };
    let default = b.module.default_of(constant);
    raise::is_immediate_offset(b, default.into())
}

/// The method that samples as `operands` ask. It takes from them a level that its name says.
fn sampling_method(b: &Builder<'_>, operands: &mut ImageOperands, options: &Options) -> Result<Native> {
    let [at_level, by_gradients, with_bias, plain] = if operands.reference.is_some() {
        [Native::SampleCmpLevel, Native::SampleCmpGrad, Native::SampleCmpBias, Native::SampleCmp]
    } else {
        [Native::SampleLevel, Native::SampleGrad, Native::SampleBias, Native::Sample]
    };
    let is_zero = |value: Option<Value>| value.and_then(|it| b.module.as_splat(it)).is_some_and(|it| !it.to_bool());
    let is_level_zero = is_zero(operands.lod) || is_zero(operands.ddx) && is_zero(operands.ddy);
    if operands.reference.is_some() && is_level_zero {
        *operands = ImageOperands { lod: None, ddx: None, ddy: None, ..*operands };
        return Ok(Native::SampleCmpLevelZero);
    }
    let (method, first_to_compare) = if operands.lod.is_some() {
        (at_level, Version(6, 7))
    } else if operands.ddx.is_some() {
        (by_gradients, Version(6, 8))
    } else if operands.bias.is_some() {
        (with_bias, Version(6, 8))
    } else {
        return Ok(plain);
    };
    if operands.reference.is_some() {
        options.require("comparing depths at a chosen level", first_to_compare)?;
    }
    Ok(method)
}

struct Texture<'a> {
    value: Value,
    sampler: Option<Value>,
    image: ImageType,
    /// How many its texels are declared with.
    lanes: u32,
    /// Whether they are declared with fewer bits than the IR's 32.
    is_narrow: bool,
    is_volatile: bool,
    options: &'a Options,
}

/// A method of a texture that gives so many `lanes`, with the arguments that it has.
struct Call<'a> {
    method: Native,
    arguments: &'a [Option<Value>],
    lanes: u32,
}

impl Texture<'_> {
    fn operation(&self, b: &mut Builder<'_>, op: ImageOp, ty: Type, mut operands: ImageOperands) -> Result<Value> {
        raise::divide_projective(b, &mut operands);
        operands.offset = operands.offset.map(|offset| b.convert(offset, Scalar::I32));
        match (op, operands.offsets) {
            (ImageOp::Gather, Some(offsets)) if !operands.sparse => {
                raise::gather_each_offset(b, ty, &operands, offsets, |b, op, it| self.operation(b, op, ty, it))
            }
            (ImageOp::Gather, None) if operands.lod.or(operands.bias).is_none() => self.gather(b, ty, operands),
            (ImageOp::Gather, _) => Err(Diagnostic::unsupported(b.span, "this kind of gather in HLSL")),
            (ImageOp::Sample, _) => self.sample(b, ty, operands),
            (ImageOp::Read, _) => Ok(self.read(b, ty, operands)),
            (ImageOp::Write, _) => Ok(self.write(b, operands)),
            (ImageOp::Lod, _) => Ok(b.construct_with(ty, |b, lane| {
                let method = if lane == 0 {
                    Native::CalculateLevelOfDetail
                } else {
                    Native::CalculateLevelOfDetailUnclamped
                };
                method.emit(b, Type::F32, &self.with_arguments(&[self.sampler, operands.coordinate]))
            })),
            _ => Ok(self.measure(b, op, ty, operands.lod)),
        }
    }

    /// The operands of a method: the texture, and then the `arguments` that are there.
    fn with_arguments(&self, arguments: &[Option<Value>]) -> Operands {
        let mut operands = Operands::from_slice(&[self.value]);
        operands.extend(arguments.iter().flatten().copied());
        operands
    }

    fn sample(&self, b: &mut Builder<'_>, ty: Type, mut operands: ImageOperands) -> Result<Value> {
        if self.image.scalar.is_integer() {
            self.options
                .require_for_direct3d("sampling a texture of integers", Version(6, 7))?;
        }
        if let Some(offset) = operands.offset {
            self.check_offset(b, offset)?;
        }
        let method = sampling_method(b, &mut operands, self.options)?;
        // Where a method takes a least level, the status comes after that.
        let takes_clamp = !matches!(method, Native::SampleLevel | Native::SampleCmpLevel | Native::SampleCmpLevelZero);
        let mut clamp = operands.min_lod;
        if clamp.is_none() && operands.sparse && takes_clamp {
            clamp = Some(b.number(0f32));
        }
        let ImageOperands { coordinate, reference, bias, lod, ddx, ddy, .. } = operands;
        let arguments = &[self.sampler, coordinate, reference, bias, lod, ddx, ddy, self.offset(b, &operands), clamp];
        let lanes = if reference.is_some() { 1 } else { self.lanes };
        Ok(self.finish(b, Call { method, arguments, lanes }, ty, &operands))
    }

    fn check_offset(&self, b: &mut Builder<'_>, offset: Value) -> Result<()> {
        if offset.as_const().is_none() {
            return self
                .options
                .require_for_direct3d("sampling at an offset that is not constant", Version(6, 7));
        }
        if !self.options.vulkan_attributes && !is_immediate(b, offset) {
            return Err(Diagnostic::error(b.span, "Direct3D samples only at offsets from -8 to 7"));
        }
        Ok(())
    }

    /// The offset, which must be given if an argument follows it.
    fn offset(&self, b: &mut Builder<'_>, operands: &ImageOperands) -> Option<Value> {
        let is_followed = operands.sparse || operands.min_lod.is_some();
        let takes_offset = !self.image.storage && !matches!(self.image.dim, Dim::Cube | Dim::Buffer);
        if operands.offset.is_none() && is_followed && takes_offset {
            return Some(b.zero(Type::vector(Scalar::I32, self.image.dimensions())));
        }
        operands.offset
    }

    fn gather(&self, b: &mut Builder<'_>, ty: Type, operands: ImageOperands) -> Result<Value> {
        let method = match operands.component.map_or(Some(0), |component| b.module.as_u32(component)) {
            _ if operands.reference.is_some() => Native::GatherCmp,
            Some(0) => Native::GatherRed,
            Some(1) => Native::GatherGreen,
            Some(2) => Native::GatherBlue,
            Some(_) => Native::GatherAlpha,
            None => return Err(Diagnostic::unsupported(b.span, "gathering a channel that is not known in HLSL")),
        };
        let arguments = &[self.sampler, operands.coordinate, operands.reference, self.offset(b, &operands)];
        Ok(self.finish(b, Call { method, arguments, lanes: 4 }, ty, &operands))
    }

    fn read(&self, b: &mut Builder<'_>, ty: Type, mut operands: ImageOperands) -> Value {
        let sample = operands.sample.map(|sample| b.convert(sample, Scalar::I32));
        if self.image.dim == Dim::SubpassData {
            let position = raise::load_built_in(b, BuiltIn::FragCoord, Type::vector(Scalar::F32, 4));
            let pixel = b.resize(position, 2);
            if self.options.vulkan_attributes {
                let row = if sample.is_some() { Native::SubpassLoadSample } else { Native::SubpassLoad };
                let pixel = b.convert(pixel, Scalar::I32);
                return row.emit(b, ty, &self.with_arguments(&[Some(pixel), sample]));
            }
            operands.coordinate = Some(pixel);
        }
        let mut coordinate = b.convert(operands.coordinate.unwrap_or(self.value), Scalar::I32);
        let at = b.type_of(coordinate);
        if let Some(offset) = operands.offset.take_if(|it| self.image.storage || !is_immediate(b, *it)) {
            let offset = b.resize(offset, at.lanes());
            coordinate = b.op(Op::Add, &[coordinate, offset]);
        }
        if self.has_levels() {
            let level = operands.lod.unwrap_or_else(|| b.number(0));
            let parts = [coordinate, b.convert(level, Scalar::I32)];
            coordinate = b.construct(at.with_lanes(at.lanes() + 1), &parts);
        }
        let method = if self.image.storage { Native::Load } else { Native::Fetch };
        let arguments = &[Some(coordinate), sample, self.offset(b, &operands)];
        self.finish(b, Call { method, arguments, lanes: self.lanes }, ty, &operands)
    }

    fn write(&self, b: &mut Builder<'_>, operands: ImageOperands) -> Value {
        let coordinate = operands.coordinate.map(|coordinate| b.convert(coordinate, Scalar::U32));
        let texel = operands.texel.map(|texel| raise::lanes(b, texel, 0, self.lanes));
        let row = if operands.sample.is_some() { Native::StoreSample } else { Native::StoreTexel };
        row.emit(b, Type::VOID, &self.with_arguments(&[coordinate, texel, operands.sample]))
    }

    fn has_levels(&self) -> bool {
        (!self.image.storage || self.image.dim == Dim::SubpassData)
            && !self.image.multisampled
            && self.image.dim != Dim::Buffer
    }

    /// Makes the `call`, and gives its texel as the `ty` of the IR's operation.
    fn finish(&self, b: &mut Builder<'_>, call: Call<'_>, ty: Type, operands: &ImageOperands) -> Value {
        let status = operands.sparse.then(|| Value::Local(b.local("status", Type::U32)));
        let mut arguments = self.with_arguments(call.arguments);
        arguments.extend(status);
        let given = Type::vector(self.image.scalar, call.lanes);
        let mut texel = if operands.sparse || self.is_volatile {
            call.method.emit_in_place(b, given, &arguments)
        } else {
            call.method.emit(b, given, &arguments)
        };
        if self.is_narrow {
            texel = Native::Typed.emit(b, given, &[texel]);
        }
        let Some(status) = status else { return raise::complete_texel(b, texel, ty) };
        let wanted = b.module.types.part(ty, 1).unwrap_or_default();
        let texel = raise::complete_texel(b, texel, wanted);
        let code = b.load(status);
        raise::with_residency(b, ty, code, texel)
    }

    /// `GetDimensions` gives the size, and then the number of levels or of samples.
    fn measure(&self, b: &mut Builder<'_>, op: ImageOp, ty: Type, lod: Option<Value>) -> Value {
        // A cube that is written is declared as an array of its faces.
        let is_cube_storage = self.image.storage && self.image.dim == Dim::Cube;
        let count = if is_cube_storage { 3 } else { self.image.size_lanes() };
        let mut arguments = Operands::from_slice(&[self.value]);
        let mut last = self.image.multisampled.then_some("samples");
        if self.has_levels() {
            let level = lod.unwrap_or_else(|| b.number(0u32));
            arguments.push(b.convert(level, Scalar::U32));
            last = Some("levels");
        }
        let names = ["width", if self.image.dim == Dim::Dim1D { "layers" } else { "height" }, "depth"];
        let mut places = Operands::new();
        for name in names.into_iter().take(count as usize).chain(last) {
            places.push(b.local(name, Type::U32).into());
        }
        arguments.extend_from_slice(&places);
        Native::GetDimensions.emit(b, Type::VOID, &arguments);

        let size = b.construct_with(ty.with_scalar(Scalar::U32), |b, lane| {
            let index = if op == ImageOp::Size { lane as usize } else { places.len() - 1 };
            let value = b.load(places[index]);
            if !is_cube_storage || lane != 2 {
                return value;
            }
            let faces = b.number(6u32);
            b.op(Op::Div, &[value, faces])
        });
        b.emit(Op::Convert, ty, &[size])
    }
}
