//! Declares images as GLSL wants them, and finds the first argument of the call for each image operation.

use base::{Diagnostic, Result, SideTable, Warning};
use ir::{
    Access, Builder, Dim, Global, ImageFormat, ImageOp, ImageOperands, ImageType, Inst, Module, Op, Rewrite, Type,
    TypeData, Value,
};
use passes::resources::Usage;
use raise::{Handle, ImageUse, image_of};

use super::Options;
use super::dialect::require_image;
use super::features::{self as f, Features};
use super::native::Native;
use super::textures::{Call, fragment_position};
use super::views::Views;

/// Gives the images that had no format and have one now. The instructions that use images are [`lower`]'s to replace.
pub fn declare(module: &mut Module, usage: &SideTable<Global, Usage>, options: &Options) -> Vec<Global> {
    let version = options.version;
    let mut supplied = Vec::new();
    for global in module.globals.handles() {
        let Some(image) = image_of(module, global) else { continue };
        if !image.storage || image.dim == Dim::SubpassData || options.keep_image_access {
            continue;
        }
        // A storage image must say that it is only written if it has no format, and in ESSL for most formats.
        let has_format = image.format != ImageFormat::Unknown;
        let access = &mut module.globals[global].access;
        if !usage[global].contains(Usage::READ) && (version.es || !has_format) {
            *access |= Access::WRITE_ONLY;
        } else if !usage[global].intersects(Usage::WRITTEN | Usage::ATOMIC) && version.es {
            *access |= Access::READ_ONLY;
        }
        // ESSL wants a format even so. It gets the one that holds any texel.
        if version.es && !version.vulkan && !has_format && access.contains(Access::WRITE_ONLY) {
            supplied.push(global);
        }
    }
    // Only a view says whether it compares depths.
    raise::retype_images(module, |global, image| {
        let format = if supplied.contains(&global) { widest_format(image) } else { image.format };
        ImageType { depth: false, format, ..image }
    });
    supplied
}

fn widest_format(image: ImageType) -> ImageFormat {
    if image.scalar.is_float() {
        ImageFormat::Rgba32f
    } else if image.scalar.is_signed() {
        ImageFormat::Rgba32i
    } else {
        ImageFormat::Rgba32ui
    }
}

/// The warning for an image that [`declare`] gave a format, which the application must bind it with.
pub fn supplied_format(module: &Module, global: Global) -> Option<Diagnostic> {
    let format = ir::FormatData::of(image_of(module, global)?.format)?.name;
    let image = raise::slots::describe(module, global);
    let message = format!("ESSL needs a format on every storage image, so {image} is declared as `{format}`");
    let warning = Diagnostic::warning(Warning::ImageFormat, module.globals[global].span, message);
    Some(warning.hint("declare the format that the application binds it with"))
}

pub fn lower(module: &mut Module, views: &mut Views<'_>, features: &mut Features) -> Result<()> {
    let mut lowering = Lowering { views, features };
    let is_wanted = |op| raise::uses_image(op) || matches!(op, Op::Raw(_));
    module.rewrite_only(is_wanted, |b, inst| lowering.visit(b, inst))
}

struct Lowering<'a, 'r> {
    views: &'a mut Views<'r>,
    features: &'a mut Features,
}

impl Lowering<'_, '_> {
    fn visit(&mut self, b: &mut Builder<'_>, inst: Inst) -> Result<Rewrite> {
        let result = b.function[inst].ty;
        match (b.function[inst].op, b.function.operands(inst)) {
            (Op::Image(op, mask), operands) => {
                let handle = operands[0];
                let mut operands = ImageOperands::unpack(mask, operands);
                let effect = b.module.effect(b.function, inst);
                let (texture, image) = self.texture(b, handle, |image, sampler| ImageUse {
                    op: Some(op),
                    image,
                    sampler,
                    compares: operands.reference.is_some(),
                })?;
                if is_subpass(b, b.type_of(handle)) && !self.features.version.vulkan {
                    operands.coordinate = Some(fragment_position(b));
                }
                let mut call = Call { texture, image, result, effect, features: self.features };
                Ok(Rewrite::Replace(call.operation(b, op, operands)?))
            }
            (Op::Atomic(atomic, ..), &[pointer, ..])
                if let Some((Op::TexelPointer, &[image, coordinate, sample])) = b.function.definition(pointer) =>
            {
                let (handle, _) = Handle::trace(b, image)?;
                let image = handle.image(b.module)?;
                let effect = ir::Effect::Write;
                let mut call = Call { texture: handle.load(b), image, result, effect, features: self.features };
                Ok(Rewrite::Replace(call.atomic(b, inst, atomic, [coordinate, sample])?))
            }
            (Op::Raw(_), _) => {
                self.combine_operands(b, inst)?;
                Ok(Rewrite::Keep)
            }
            _ => Ok(Rewrite::Keep),
        }
    }

    /// Gives an instruction of an extension its combined samplers.
    fn combine_operands(&mut self, b: &mut Builder<'_>, inst: Inst) -> Result<()> {
        for index in 0..b.function.operands(inst).len() {
            let operand = b.function.operands(inst)[index];
            if let TypeData::Combined(_) = b.module.types.get(b.type_of(operand)) {
                let sampling = |image, sampler| ImageUse { op: Some(ImageOp::Sample), image, sampler, compares: false };
                let (texture, _) = self.texture(b, operand, sampling)?;
                b.function.operands_mut(inst)[index] = texture;
            }
        }
        Ok(())
    }

    /// The first argument of a call on the handle `value`, and its type. `describe` says how the globals behind that
    /// are used.
    fn texture(
        &mut self,
        b: &mut Builder<'_>,
        value: Value,
        describe: impl FnOnce(Global, Option<Global>) -> ImageUse,
    ) -> Result<(Value, ImageType)> {
        let (handle, sampler) = Handle::trace(b, value)?;
        let image = handle.image(b.module)?;
        let image_use = describe(handle.global, sampler.as_ref().map(|sampler| sampler.global));
        if let Some(global) = self.views.find(b.module, image_use) {
            let view = super::views::pick(b, global, &handle, sampler.as_ref());
            let is_indexed = view.indices.iter().any(|index| index.as_const().is_none());
            if is_indexed && self.features.offers(f::SHADER5) {
                self.features.require(f::SHADER5)?;
            }
            return Ok((view.load(b), view.image(b.module)?));
        }
        let added = || {
            self.views
                .sampler_for(b.module, image_use)
                .map(|global| Handle { global, indices: Default::default() })
        };
        let Some(sampler) = sampler.or_else(added) else {
            if !image.storage && image.dim != Dim::Buffer {
                self.features.vulkan_extension("GL_EXT_samplerless_texture_functions")?;
            }
            return Ok((handle.load(b), image));
        };

        let image = ImageType { depth: image_use.compares, ..image };
        require_image(image, self.features)?;
        let is_marked = |&index: &Value| matches!(b.function.definition(index), Some((Op::NonUniform, _)));
        let is_divergent = handle.indices.iter().chain(&sampler.indices).any(is_marked);
        let combine = if is_divergent { Native::CombineNonUniform } else { Native::Combine };
        let parts = [handle.load(b), sampler.load(b)];
        let ty = b.module.types.intern(TypeData::Combined(image));
        Ok((combine.emit(b, ty, &parts), image))
    }
}

fn is_subpass(b: &Builder<'_>, ty: Type) -> bool {
    b.module.types.as_image(ty).is_some_and(|image| image.dim == Dim::SubpassData)
}
