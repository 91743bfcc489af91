//! Writes image operations as calls of the methods of HLSL's textures.

use base::{Diagnostic, HashMap, Result, SideTable};
use ir::{
    Builder, BuiltIn, Dim, Effect, Global, ImageFormat, ImageOp, ImageOperands, ImageType, Module, Op, Operands,
    Rewrite, Scalar, Stage, Type, Value,
};
use passes::resources::{Usage, trace_resources};

use super::atomics::{finish_interlocked, interlocked_name};
use super::{Options, Version};
use crate::common::{SpeltCall, spelt};
use raise::Handle;

/// Gives which samplers compare depths.
pub fn lower(module: &mut Module, options: &Options) -> Result<SideTable<Global, bool>> {
    let usage = trace_resources(module, module.roots())?.usage;
    raise::retype_images(module, |global, image| {
        if image.format != ImageFormat::Unknown || !usage[global].contains(Usage::ATOMIC) {
            return image;
        }
        // An atomic operation needs an image of scalars.
        let format = match image.scalar {
            Scalar::I32 => ImageFormat::R32i,
            Scalar::I64 => ImageFormat::R64i,
            Scalar::U64 => ImageFormat::R64ui,
            Scalar::F32 => ImageFormat::R32f,
            _ => ImageFormat::R32ui,
        };
        ImageType { format, ..image }
    });
    let samplers = raise::split_combined(module);
    let (mut compares, mut twins) = (SideTable::default(), HashMap::default());
    let mut level_queries = Vec::new();
    module.rewrite_only(raise::uses_image, |b, inst| {
        let (op, ty, operands) =
            (b.function[inst].op, b.function[inst].ty, Operands::from_slice(b.function.operands(inst)));
        let texel =
            operands.first().and_then(|&first| b.function.definition(first)).filter(|it| it.0 == Op::TexelPointer);
        Ok(Rewrite::Replace(match (op, texel.map(|it| (it.1[0], it.1[1]))) {
            (Op::Image(op, mask), _) => {
                let (named, (image, mut sampler)) =
                    (ImageOperands::unpack(mask, &operands), samplers.trace(b, operands[0])?);
                if let Some(sampler) = sampler.as_mut().filter(|_| named.reference.is_some()) {
                    // A sampler's type says whether it compares, so one that is used both ways is declared twice.
                    let owner = if usage[sampler.global].is_empty() { image.global } else { sampler.global };
                    if usage[owner].contains(Usage::SAMPLED) {
                        let globals = &mut b.module.globals;
                        sampler.global = *twins
                            .entry(sampler.global)
                            .or_insert_with(|| globals.push(globals[sampler.global].clone()));
                    }
                    compares[sampler.global] = true;
                }
                if let (ImageOp::Lod, Some(sampler)) = (op, &sampler) {
                    level_queries.push((sampler.global, b.span));
                }
                let (sampler, effect) = (sampler.map(|it| it.load(b)), b.module.effect(b.function, inst));
                Texture { value: image.load(b), image: image.image(b.module)?, sampler, effect, options }
                    .operation(b, op, ty, named)
                    .map_err(|error| error.or_at(b.span))?
            }
            (Op::Atomic(atomic, ..), Some((image, coordinate))) => {
                let (image, _) = Handle::trace(b, image)?;
                let texel = Type::of(image.image(b.module)?.scalar);
                let mut call = SpeltCall::function(interlocked_name(atomic, texel));
                call.pass_as("$[$]", &[image.load(b), b.convert(coordinate, Scalar::U32)]);
                finish_interlocked(b, call, atomic, texel, &operands[1..])
            }
            _ => return Ok(Rewrite::Keep),
        }))
    })?;
    if let Some(&(_, span)) = level_queries.iter().find(|(sampler, _)| compares[*sampler]) {
        let what = "asking for the level of detail through a sampler that compares depths";
        options.require_for_direct3d(what, Version(6, 8)).map_err(|error| error.or_at(span))?;
    }
    Ok(compares)
}

/// How many lanes the texels of `image` are declared with.
pub fn texel_lanes(image: ImageType) -> u32 {
    let format = format!("{:?}", image.format);
    match image.format {
        ImageFormat::R11fG11fB10f if image.storage => 3,
        _ if !image.storage || format.starts_with("Rgb") || !format.starts_with('R') => 4,
        _ if format.starts_with("Rg") => 2,
        _ => 1,
    }
}

/// Whether `offset` is a constant that fits the four bits a lane which Direct3D's instructions have for one.
fn is_immediate(b: &mut Builder<'_>, offset: Value) -> bool {
    let Some(constant) = offset.as_const() else { return false };
    let constant = Value::Const(b.module.default_of(constant));
    (0..b.type_of(offset).lanes()).all(|index| {
        let lane = b.extract(constant, index);
        b.module.as_number(lane).is_some_and(|it| (-8..8).contains(&it.to_integer()))
    })
}

struct Texture<'a> {
    value: Value,
    sampler: Option<Value>,
    image: ImageType,
    effect: Effect,
    options: &'a Options,
}

impl Texture<'_> {
    fn operation(&self, b: &mut Builder<'_>, op: ImageOp, ty: Type, mut operands: ImageOperands) -> Result<Value> {
        if self.effect == Effect::Convergent && b.module.entry_points[0].stage == Stage::Compute {
            self.options
                .require_for_direct3d("a level of detail from derivatives in a compute shader", Version(6, 6))?;
        }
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
            (ImageOp::Write, _) => {
                let coordinate = b.convert(operands.coordinate.unwrap_or(self.value), Scalar::U32);
                let texel = raise::lanes(b, operands.texel.unwrap_or(self.value), 0, texel_lanes(self.image));
                let template = operands.sample.map_or("$0[$1] = $2;", |_| "$0.sample[$3][$1] = $2;");
                let all: Operands = [self.value, coordinate, texel].into_iter().chain(operands.sample).collect();
                Ok(spelt(b, template, Effect::Write, ty, &all))
            }
            (ImageOp::Lod, _) => Ok(b.construct_with(ty, |b, lane| {
                let mut call = SpeltCall::method(
                    self.value,
                    ["CalculateLevelOfDetail", "CalculateLevelOfDetailUnclamped"][lane as usize % 2],
                );
                call.pass(self.sampler).pass(operands.coordinate).emit(b, self.effect, Type::F32)
            })),
            _ => Ok(self.measure(b, op, ty, operands.lod)),
        }
    }

    fn sample(&self, b: &mut Builder<'_>, ty: Type, mut operands: ImageOperands) -> Result<Value> {
        if self.image.scalar.is_integer() {
            self.options.require_for_direct3d("sampling a texture of integers", Version(6, 7))?;
        }
        if let Some(offset) = operands.offset {
            self.check_offset(b, offset)?;
        }
        let is_zero = |value: Option<Value>| value.and_then(|it| b.module.as_splat(it)).is_some_and(|it| !it.to_bool());
        let level = match (operands.lod, operands.ddx, operands.bias) {
            _ if operands.reference.is_some()
                && (is_zero(operands.lod) || is_zero(operands.ddx) && is_zero(operands.ddy)) =>
            {
                (operands.lod, operands.ddx, operands.ddy) = (None, None, None);
                "LevelZero"
            }
            (Some(_), ..) => "Level",
            (_, Some(_), _) => "Grad",
            (.., Some(_)) => "Bias",
            _ => "",
        };
        if operands.reference.is_some() && !matches!(level, "" | "LevelZero") {
            self.options
                .require("comparing depths at a chosen level", Version(6, if level == "Level" { 7 } else { 8 }))?;
        }
        let mut call =
            SpeltCall::method(self.value, &format!("Sample{}{level}", operands.reference.map_or("", |_| "Cmp")));
        call.pass(
            [
                self.sampler,
                operands.coordinate,
                operands.reference,
                operands.bias,
                operands.lod,
                operands.ddx,
                operands.ddy,
            ]
            .into_iter()
            .flatten(),
        );
        let clamp = operands.min_lod.or((operands.sparse && !level.starts_with("Level")).then(|| b.number(0f32)));
        call.pass(self.offset(b, &operands)).pass(clamp);
        Ok(self.finish(b, call, ty, if operands.reference.is_some() { 1 } else { 4 }, operands.sparse))
    }

    fn check_offset(&self, b: &mut Builder<'_>, offset: Value) -> Result<()> {
        if offset.as_const().is_none() {
            return self.options.require_for_direct3d("sampling at an offset that is not constant", Version(6, 7));
        }
        if !self.options.vulkan_attributes && !is_immediate(b, offset) {
            return Err(Diagnostic::error(b.span, "Direct3D samples only at offsets from -8 to 7"));
        }
        Ok(())
    }

    /// The offset, which must be given if an argument follows it.
    fn offset(&self, b: &mut Builder<'_>, operands: &ImageOperands) -> Option<Value> {
        let is_followed =
            (operands.sparse || operands.min_lod.is_some()) && !matches!(self.image.dim, Dim::Cube | Dim::Buffer);
        operands
            .offset
            .or((is_followed && !self.image.storage)
                .then(|| b.zero(Type::vector(Scalar::I32, self.image.dimensions()))))
    }

    fn gather(&self, b: &mut Builder<'_>, ty: Type, operands: ImageOperands) -> Result<Value> {
        let name = match operands.component.map(|component| b.module.as_u32(component)) {
            _ if operands.reference.is_some() => "GatherCmp",
            Some(None) => return Err(Diagnostic::unsupported(b.span, "gathering a channel that is not known in HLSL")),
            lane => ["GatherRed", "GatherGreen", "GatherBlue", "GatherAlpha"][lane.flatten().unwrap_or(0) as usize % 4],
        };
        let mut call = SpeltCall::method(self.value, name);
        call.pass(
            [self.sampler, operands.coordinate, operands.reference, self.offset(b, &operands)].into_iter().flatten(),
        );
        Ok(self.finish(b, call, ty, 4, operands.sparse))
    }

    fn read(&self, b: &mut Builder<'_>, ty: Type, mut operands: ImageOperands) -> Value {
        let sample = operands.sample.map(|sample| b.convert(sample, Scalar::I32));
        let is_subpass = self.image.dim == Dim::SubpassData;
        if is_subpass && self.options.vulkan_attributes {
            return SpeltCall::method(self.value, "SubpassLoad").pass(sample).emit(b, Effect::Pure, ty);
        } else if is_subpass {
            let position = raise::load_built_in(b, BuiltIn::FragCoord, Type::vector(Scalar::F32, 4));
            operands.coordinate = Some(b.resize(position, 2));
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
        let mut call = SpeltCall::method(self.value, "Load");
        call.pass([Some(coordinate), sample, self.offset(b, &operands)].into_iter().flatten());
        self.finish(b, call, ty, texel_lanes(self.image), operands.sparse)
    }

    fn has_levels(&self) -> bool {
        (!self.image.storage || self.image.dim == Dim::SubpassData)
            && !self.image.multisampled
            && self.image.dim != Dim::Buffer
    }

    fn finish(&self, b: &mut Builder<'_>, mut call: SpeltCall, ty: Type, lanes: u32, sparse: bool) -> Value {
        let status = sparse.then(|| b.local("status", Type::U32).into());
        let wanted = if sparse { b.module.types.part(ty, 1).unwrap_or_default() } else { ty };
        let texel = call.pass(status).emit(
            b,
            if sparse { Effect::Write } else { self.effect },
            Type::vector(self.image.scalar, lanes),
        );
        let texel = raise::complete_texel(b, texel, wanted);
        status.map_or(texel, |status| {
            let code = b.load(status);
            raise::with_residency(b, ty, code, texel)
        })
    }

    fn measure(&self, b: &mut Builder<'_>, op: ImageOp, ty: Type, lod: Option<Value>) -> Value {
        let is_cube_storage = self.image.storage && self.image.dim == Dim::Cube;
        let count = if is_cube_storage { 3 } else { self.image.size_lanes() };
        let level =
            self.has_levels().then(|| lod.map(|lod| b.convert(lod, Scalar::U32)).unwrap_or_else(|| b.number(0u32)));
        let last = if self.image.multisampled { Some("samples") } else { level.map(|_| "levels") };
        let names = ["width", if self.image.dim == Dim::Dim1D { "layers" } else { "height" }, "depth"];
        let places: Operands =
            names.into_iter().take(count as usize).chain(last).map(|name| b.local(name, Type::U32).into()).collect();
        SpeltCall::method(self.value, "GetDimensions").pass(level).pass(places.iter().copied()).emit(
            b,
            Effect::Write,
            Type::VOID,
        );
        let size = b.construct_with(ty.with_scalar(Scalar::U32), |b, lane| {
            let (value, faces) =
                (b.load(places[if op == ImageOp::Size { lane as usize } else { places.len() - 1 }]), b.number(6u32));
            if is_cube_storage && lane == 2 { b.op(Op::Div, &[value, faces]) } else { value }
        });
        b.emit(Op::Convert, ty, &[size])
    }
}
