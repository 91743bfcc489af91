//! Writes image operations as calls of GLSL's functions.

use base::{Diagnostic, Result};
use ir::{
    Access, Builder, BuiltIn, Dim, Effect, ImageFormat, ImageOp, ImageOperands, ImageType, Inst, Lanes, Module, Op,
    Operands, Rewrite, Scalar, Type, TypeData, Value,
};
use passes::resources::Usage;

use super::Options;
use super::dialect::image_name;
use super::features::{self as f, Features};
use super::views::Views;
use crate::common::{SpeltCall, spelt};
use raise::Handle;

pub fn lower(module: &mut Module, options: &Options, features: &mut Features) -> Result<Views> {
    let views = Views::new(module, options)?;
    declare_access(module, &views, features);
    raise::retype_images(module, |_, image| ImageType { depth: false, ..image });
    let mut lowering = Lowering { views, features };
    let is_wanted = |op| raise::uses_image(op) || matches!(op, Op::Raw(_));
    module.rewrite_only(is_wanted, |b, inst| match (b.function[inst].op, b.function.operands(inst)) {
        (Op::Image(op, mask), operands) => {
            let (image, named) = (operands[0], ImageOperands::unpack(mask, operands));
            let site = Site { op, ty: b.function[inst].ty, effect: b.module.effect(b.function, inst) };
            lowering.operation(b, site, image, named).map(Rewrite::Replace)
        }
        (Op::Atomic(..), &[pointer, ..])
            if let Some((Op::TexelPointer, &[image, coordinate, sample])) = b.function.definition(pointer) =>
        {
            lowering.atomic(b, inst, image, coordinate, sample).map(Rewrite::Replace)
        }
        (Op::Raw(_), _) => lowering.extension(b, inst).map(|()| Rewrite::Keep),
        _ => Ok(Rewrite::Keep),
    })?;
    Ok(lowering.views)
}

/// A storage image must say that it is only written if it has no format, and in ESSL for most formats.
fn declare_access(module: &mut Module, views: &Views, features: &Features) {
    for global in module.globals.handles() {
        let image = module.types.as_image(module.types.innermost(module.pointer_of(global).pointee));
        let Some(image) = image.filter(|it| it.storage && it.dim != Dim::SubpassData) else { continue };
        let (usage, access) = (views.resources.usage[global], &mut module.globals[global].access);
        if !usage.contains(Usage::READ) && (features.version.es || image.format == ImageFormat::Unknown) {
            *access |= Access::WRITE_ONLY;
        } else if !usage.contains(Usage::WRITTEN) && !usage.contains(Usage::ATOMIC) && features.version.es {
            *access |= Access::READ_ONLY;
        }
    }
}

/// ESSL wants a format even on an image that is only written. It gets the one that holds any texel, and the user is
/// warned, because the application must bind it with that.
pub fn supply_formats(module: &mut Module) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for global in module.globals.handles() {
        let pointer = module.pointer_of(global);
        let Some(image) = module.types.as_image(module.types.innermost(pointer.pointee)) else { continue };
        let is_write_only = module.globals[global].access.contains(Access::WRITE_ONLY);
        if !image.storage || !is_write_only || image.format != ImageFormat::Unknown {
            continue;
        }
        let (format, name) = match image.scalar {
            scalar if scalar.is_float() => (ImageFormat::Rgba32f, "rgba32f"),
            scalar if scalar.is_signed() => (ImageFormat::Rgba32i, "rgba32i"),
            _ => (ImageFormat::Rgba32ui, "rgba32ui"),
        };
        let element = module.types.intern(TypeData::Image(ImageType { format, ..image }));
        let pointee = raise::with_innermost(module, pointer.pointee, element);
        raise::retype(module, global, pointee, pointer.space);
        let image = raise::slots::describe(module, global);
        let message = format!("ESSL needs a format on every storage image, so {image} is declared as `{name}`");
        let warning = Diagnostic::warning(module.globals[global].span, message);
        warnings.push(warning.hint("declare the format that the application binds it with"));
    }
    warnings
}

#[derive(Clone, Copy)]
struct Site {
    op: ImageOp,
    ty: Type,
    effect: Effect,
}

struct Lowering<'a> {
    views: Views,
    features: &'a mut Features,
}

impl Lowering<'_> {
    /// The first argument of the call, and its type.
    fn texture(
        &mut self,
        b: &mut Builder<'_>,
        op: ImageOp,
        value: Value,
        compares: bool,
    ) -> Result<(Value, ImageType)> {
        let (handle, sampler) = Handle::trace(b, value)?;
        let (image, version) = (handle.image(b.module)?, self.features.version);
        let declared = b.module.types.get(b.module.types.innermost(b.module.pointer_of(handle.global).pointee));
        if matches!(declared, TypeData::Combined(_))
            || !version.vulkan && (!image.storage || image.dim == Dim::SubpassData)
        {
            let view = self.views.find(b, op, &handle, sampler.as_ref(), compares)?;
            if !version.at_least(400, 320)
                && view.indices.iter().any(|index| index.as_const().is_none())
                && self.features.offers(f::SHADER5)
            {
                self.features.require(f::SHADER5)?;
            }
            return Ok((view.load(b), view.image(b.module)?));
        }
        let Some(sampler) = sampler else {
            if !image.storage && image.dim != Dim::Buffer {
                self.features.vulkan_extension("GL_EXT_samplerless_texture_functions")?;
            }
            return Ok((handle.load(b), image));
        };
        let (image, parts) = (ImageType { depth: compares, ..image }, [handle.load(b), sampler.load(b)]);
        let mut template = format!("{}($0, $1)", image_name(image, "sampler", self.features)?);
        let is_marked = |&index: &Value| matches!(b.function.definition(index), Some((Op::NonUniform, _)));
        if handle.indices.iter().chain(&sampler.indices).any(is_marked) {
            template = format!("nonuniformEXT({template})");
        }
        let ty = b.module.types.intern(TypeData::Combined(image));
        Ok((spelt(b, template, Effect::Pure, ty, &parts), image))
    }

    /// Gives an instruction of an extension its combined samplers.
    fn extension(&mut self, b: &mut Builder<'_>, inst: Inst) -> Result<()> {
        for index in 0..b.function.operands(inst).len() {
            let operand = b.function.operands(inst)[index];
            if let TypeData::Combined(_) = b.module.types.get(b.type_of(operand)) {
                b.function.operands_mut(inst)[index] = self.texture(b, ImageOp::Sample, operand, false)?.0;
            }
        }
        Ok(())
    }

    fn operation(
        &mut self,
        b: &mut Builder<'_>,
        site: Site,
        value: Value,
        mut operands: ImageOperands,
    ) -> Result<Value> {
        let is_subpass = b.module.types.as_image(b.type_of(value)).is_some_and(|it| it.dim == Dim::SubpassData);
        let (texture, image) = self.texture(b, site.op, value, operands.reference.is_some())?;
        if operands.sparse && matches!(image.dim, Dim::Dim1D | Dim::Buffer) {
            return Err(Diagnostic::error(b.span, "GLSL has no sparse 1D textures or texel buffers"));
        }
        if self.is_lifted(image) {
            raise::lift_1d(b, &mut operands);
        }
        for operand in [&mut operands.offset, &mut operands.sample, &mut operands.component].into_iter().flatten() {
            *operand = b.convert(*operand, Scalar::I32);
        }
        if is_subpass && !self.features.version.vulkan {
            let position = raise::load_built_in(b, BuiltIn::FragCoord, Type::vector(Scalar::F32, 4));
            operands.coordinate = Some(b.resize(position, 2));
        }
        match site.op {
            ImageOp::Sample => self.sample(b, site, texture, image, operands),
            ImageOp::Gather => self.gather(b, site, texture, operands),
            ImageOp::Read | ImageOp::Write => self.texel(b, site, texture, image, operands),
            _ => self.query(b, site, texture, image, operands),
        }
    }

    /// ESSL has no 1D textures, so they are 2D.
    fn is_lifted(&self, image: ImageType) -> bool {
        self.features.version.es && image.dim == Dim::Dim1D
    }

    fn sample(
        &mut self,
        b: &mut Builder<'_>,
        site: Site,
        texture: Value,
        image: ImageType,
        mut operands: ImageOperands,
    ) -> Result<Value> {
        if image.depth || operands.sparse || operands.min_lod.is_some() {
            raise::divide_projective(b, &mut operands);
        }
        let is_layered = image.depth
            && (image.dim == Dim::Cube || image.arrayed && (image.dim != Dim::Dim1D || self.is_lifted(image)));
        let is_cube_array = image.dim == Dim::Cube && image.arrayed;
        if is_layered
            && !is_cube_array
            && operands.lod.and_then(|lod| b.module.as_number(lod)).is_some_and(|it| !it.to_bool())
        {
            // These samplers take a level only through an extension, and no gradient picks the first level too.
            let none = Some(b.zero(Type::vector(Scalar::F32, image.dimensions().max(2))));
            (operands.lod, operands.ddx, operands.ddy) = (None, none, none);
        }
        let is_plain_offset =
            operands.offset.is_some() && operands.ddx.is_none() && !self.features.version.at_least(430, u32::MAX);
        if is_layered && (operands.lod.is_some() || image.arrayed && (operands.bias.is_some() || is_plain_offset)) {
            if operands.sparse {
                return Err(Diagnostic::error(
                    b.span,
                    "GLSL cannot compare sparse depths of this texture at a chosen level",
                ));
            }
            self.features.require(f::SHADOW_LOD)?;
        }
        let mut call = SpeltCall::function(&self.sampling_name(b, image, &operands)?);
        call.pass([texture]);
        match (operands.coordinate, operands.reference) {
            (Some(coordinate), Some(reference)) if !is_cube_array => {
                let lanes = b.type_of(coordinate).lanes().max(2);
                let parts = [b.resize(coordinate, lanes), reference];
                call.pass([b.construct(Type::vector(Scalar::F32, lanes + 1), &parts)]);
            }
            (coordinate, reference) => _ = call.pass(coordinate).pass(reference),
        }
        call.pass([operands.lod, operands.ddx, operands.ddy, operands.offset, operands.min_lod].into_iter().flatten());
        if image.depth && self.features.version.is_legacy() && !self.features.version.es {
            return Ok(call.pass(operands.bias).emit_within(b, ["", ".x"], site.effect, site.ty));
        }
        self.finish(b, site, call, &operands, operands.bias)
    }

    fn sampling_name(&mut self, b: &Builder<'_>, image: ImageType, operands: &ImageOperands) -> Result<String> {
        let version = self.features.version;
        let projective = if operands.projective { "Proj" } else { "" };
        let level = if operands.lod.is_some() { "Lod" } else { operands.ddx.map_or("", |_| "Grad") };
        if operands.offset.is_some() {
            self.features.require(f::TEXEL_ACCESS)?;
        }
        if version.is_legacy() {
            let needs_extension = level == "Grad"
                || level == "Lod" && (!version.es || b.module.entry_points[0].stage == ir::Stage::Fragment);
            if image.depth && (image.dim == Dim::Cube || version.es && !level.is_empty()) {
                self.features.require(f::SHADOW_VARIANTS)?;
            }
            if needs_extension {
                self.features.require(f::TEXTURE_LOD)?;
            }
            let suffix = match version.es {
                true if needs_extension || image.depth => "EXT",
                false if level == "Grad" => "ARB",
                _ => "",
            };
            let stem = image_name(
                ImageType { depth: false, ..image },
                if image.depth { "shadow" } else { "texture" },
                self.features,
            )?;
            return Ok(format!("{stem}{projective}{level}{suffix}"));
        }
        if operands.offset.is_some_and(|offset| offset.as_const().is_none()) {
            self.features.extension("GL_EXT_texture_offset_non_const")?;
        }
        if operands.min_lod.is_some() {
            self.features.require(f::LOD_CLAMP)?;
        }
        let (offset, clamp) = (operands.offset.map_or("", |_| "Offset"), operands.min_lod.map_or("", |_| "Clamp"));
        Ok(decorated(&format!("texture{projective}{level}{offset}{clamp}"), operands))
    }

    fn gather(&mut self, b: &mut Builder<'_>, site: Site, texture: Value, operands: ImageOperands) -> Result<Value> {
        self.features.require(f::GATHER)?;
        if operands.bias.or(operands.lod).is_some() {
            return Err(Diagnostic::unsupported(b.span, "gathering at a chosen level in GLSL"));
        }
        if operands.offsets.is_some() || operands.offset.is_some_and(|offset| offset.as_const().is_none()) {
            self.features.require(f::SHADER5)?;
        }
        let offsets = operands.offsets.map(|offsets| {
            let ty = b.module.array(Type::vector(Scalar::I32, 2), 4);
            b.construct_with(ty, |b, index| {
                let offset = b.extract(offsets, index);
                b.convert(offset, Scalar::I32)
            })
        });
        let suffix = if offsets.is_some() { "Offsets" } else { operands.offset.map_or("", |_| "Offset") };
        let mut call = SpeltCall::function(&decorated(&format!("textureGather{suffix}"), &operands));
        call.pass(
            [Some(texture), operands.coordinate, operands.reference, operands.offset, offsets].into_iter().flatten(),
        );
        let component = operands.component.filter(|&it| b.module.as_u32(it) != Some(0));
        self.finish(b, site, call, &operands, component)
    }

    fn texel(
        &mut self,
        b: &mut Builder<'_>,
        site: Site,
        texture: Value,
        image: ImageType,
        mut operands: ImageOperands,
    ) -> Result<Value> {
        self.features.require(f::TEXEL_ACCESS)?;
        let mut coordinate = operands.coordinate.map(|it| b.convert(it, Scalar::I32));
        if let Some((at, offset)) =
            coordinate.zip(operands.offset.take_if(|it| it.as_const().is_none() || image.multisampled || image.storage))
        {
            let offset = b.resize(offset, b.type_of(at).lanes());
            coordinate = Some(b.op(Op::Add, &[at, offset]));
        }
        let name = match (site.op, image.dim) {
            (ImageOp::Write, _) => "imageStore",
            (_, Dim::SubpassData) => "subpassLoad",
            _ if image.storage => "imageLoad",
            _ => operands.offset.map_or("texelFetch", |_| "texelFetchOffset"),
        };
        let level = self.level(b, image, operands.lod)?;
        let mut call = SpeltCall::function(&decorated(name, &operands));
        call.pass([texture]).pass(coordinate.filter(|_| image.dim != Dim::SubpassData));
        call.pass([level, operands.sample, operands.offset, operands.texel].into_iter().flatten());
        self.finish(b, site, call, &operands, None)
    }

    /// The argument that picks a level, if the image has levels.
    fn level(&self, b: &mut Builder<'_>, image: ImageType, lod: Option<Value>) -> Result<Option<Value>> {
        if image.storage && lod.is_some_and(|lod| b.module.as_u32(lod) != Some(0)) {
            return Err(Diagnostic::unsupported(b.span, "a level of a storage image in GLSL"));
        }
        let has_levels = !image.storage && !image.multisampled && !matches!(image.dim, Dim::Buffer | Dim::Rect);
        let zero = b.number(0);
        Ok(has_levels.then(|| b.convert(lod.unwrap_or(zero), Scalar::I32)))
    }

    fn query(
        &mut self,
        b: &mut Builder<'_>,
        site: Site,
        texture: Value,
        image: ImageType,
        operands: ImageOperands,
    ) -> Result<Value> {
        let version = self.features.version;
        let (name, feature) = match (site.op, image.storage) {
            (ImageOp::Lod, _) if version.at_least(400, u32::MAX) => ("textureQueryLod", f::QUERY_LOD),
            (ImageOp::Lod, _) => ("textureQueryLOD", f::QUERY_LOD),
            (ImageOp::Levels, _) => ("textureQueryLevels", f::QUERY_LEVELS),
            (ImageOp::Samples, true) => ("imageSamples", f::QUERY_SAMPLES),
            (ImageOp::Samples, false) => ("textureSamples", f::QUERY_SAMPLES),
            (_, true) => ("imageSize", f::IMAGE_SIZE),
            (_, false) => ("textureSize", f::TEXEL_ACCESS),
        };
        self.features.require(feature)?;
        let mut call = SpeltCall::function(name);
        call.pass([texture]).pass(operands.coordinate);
        if site.op == ImageOp::Lod {
            return Ok(call.emit(b, site.effect, site.ty));
        }
        let is_lifted = site.op == ImageOp::Size && self.is_lifted(image);
        if site.op == ImageOp::Size {
            call.pass(self.level(b, image, operands.lod)?);
        }
        let mut result = call.emit(b, site.effect, Type::vector(Scalar::I32, site.ty.lanes() + u32::from(is_lifted)));
        if is_lifted {
            result = b.swizzle(result, [0, 2].into_iter().take(site.ty.lanes() as usize).collect::<Lanes>());
        }
        Ok(b.emit(Op::Convert, site.ty, &[result]))
    }

    /// Emits `call`, whose `last` argument follows the one that a sparse function leaves its texel in.
    fn finish(
        &mut self,
        b: &mut Builder<'_>,
        site: Site,
        mut call: SpeltCall,
        operands: &ImageOperands,
        last: Option<Value>,
    ) -> Result<Value> {
        if !operands.sparse {
            let is_narrow = site.ty.scalar().is_some_and(|scalar| scalar.bits() < 32);
            return Ok(call.pass(last).emit_within(
                b,
                if is_narrow { ["$t(", ")"] } else { ["", ""] },
                site.effect,
                site.ty,
            ));
        }
        self.features.require(f::SPARSE)?;
        let texel = b.local("texel", b.module.types.part(site.ty, 1).unwrap_or_default()).into();
        let code = call.pass([texel]).pass(last).emit(b, Effect::Write, Type::I32);
        let texel = b.load(texel);
        Ok(raise::with_residency(b, site.ty, code, texel))
    }

    fn atomic(
        &mut self,
        b: &mut Builder<'_>,
        inst: Inst,
        image: Value,
        coordinate: Value,
        sample: Value,
    ) -> Result<Value> {
        self.features.require(f::IMAGE_ATOMICS)?;
        let Op::Atomic(atomic, ..) = b.function[inst].op else { return Ok(inst.into()) };
        let (handle, _) = Handle::trace(b, image)?;
        let image = handle.image(b.module)?;
        let mut at = ImageOperands { coordinate: Some(b.convert(coordinate, Scalar::I32)), ..ImageOperands::default() };
        if self.is_lifted(image) {
            raise::lift_1d(b, &mut at);
        }
        let (name, arguments) = super::spell::atomic_function(atomic, image.scalar, self.features)?;
        let mut values = Operands::from_slice(&b.function.operands(inst)[1..]);
        values.reverse();
        let mut call = SpeltCall::function(&format!("imageAtomic{name}"));
        call.pass([handle.load(b)])
            .pass(at.coordinate)
            .pass(image.multisampled.then(|| b.convert(sample, Scalar::I32)));
        call.pass_as(&arguments.replace("$1", "$").replace("$2", "$"), &values);
        Ok(call.emit(b, Effect::Write, b.function[inst].ty))
    }
}

/// The name of the function that also tells residency or takes a least level, if `operands` ask for that.
fn decorated(name: &str, operands: &ImageOperands) -> String {
    match (operands.sparse, operands.min_lod) {
        (true, _) => format!("sparse{}{}ARB", name[..1].to_ascii_uppercase(), &name[1..]),
        (false, Some(_)) => format!("{name}ARB"),
        (false, None) => name.to_owned(),
    }
}
