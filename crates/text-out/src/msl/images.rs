//! Declares images as Metal's textures and samplers, and finds those behind each image operation.

use base::{Result, SideTable};
use ir::{Builder, Dim, Global, ImageMask, ImageOp, ImageOperands, ImageType, Inst, Module, Op, Rewrite, Scalar};
use passes::resources::Usage;
use raise::{Handle, SplitSamplers};

use super::Options;
use super::native::Native;
use super::textures::Texture;

/// Whether `global` is a subpass input that is read straight from its attachment.
pub fn is_fetched(module: &Module, global: Global, options: &Options) -> bool {
    options.framebuffer_fetch
        && module
            .types
            .as_image(module.pointer_of(global).pointee)
            .is_some_and(|it| it.dim == Dim::SubpassData)
}

/// Decides which images are depth textures, and splits off their samplers.
///
/// An array may hold both kinds. If the code also reads colours from it, it is one of colour textures, and each
/// comparison takes another view of its element.
pub fn declare(module: &mut Module, usage: &SideTable<Global, Usage>) -> SplitSamplers {
    let mut is_mixed = SideTable::<Global, bool>::default();
    for global in module.globals.handles() {
        if usage[global].contains(Usage::COMPARED) && module.types.is_array(module.pointer_of(global).pointee) {
            is_mixed[global] = usage[global].contains(Usage::SAMPLED) || has_texel_read(module, global);
        }
    }
    raise::retype_images(module, |global, image| {
        let may_be_depth = matches!(image.dim, Dim::Dim2D | Dim::Cube) && !image.storage && image.scalar == Scalar::F32;
        let is_compared = usage[global].contains(Usage::COMPARED);
        let depth = if may_be_depth {
            !is_mixed[global] && (image.depth || is_compared)
        } else {
            is_compared
        };
        ImageType { depth, ..image }
    });
    raise::split_combined(module)
}

fn has_texel_read(module: &Module, global: Global) -> bool {
    let reads_it = |function: &ir::Function, inst: Inst| {
        let Some((Op::Image(ImageOp::Read, _), &[mut image, ..])) = function.definition(inst.into()) else {
            return false;
        };
        while let Some((_, &[inner, ..])) = function.definition(image) {
            image = inner;
        }
        image == global.into()
    };
    module
        .functions
        .values()
        .any(|function| function.walk().any(|inst| reads_it(function, inst)))
}

/// Gives the kinds of colour texture that need a view as a depth texture.
pub fn lower(
    module: &mut Module,
    samplers: &SplitSamplers,
    usage: &SideTable<Global, Usage>,
    options: &Options,
) -> Result<Vec<ImageType>> {
    let mut lowering = Lowering { samplers, usage, options, depth_views: Vec::new() };
    module.rewrite_only(raise::uses_image, |b, inst| lowering.visit(b, inst))?;
    Ok(lowering.depth_views)
}

struct Lowering<'a> {
    samplers: &'a SplitSamplers,
    usage: &'a SideTable<Global, Usage>,
    options: &'a Options,
    depth_views: Vec<ImageType>,
}

impl<'a> Lowering<'a> {
    fn visit(&mut self, b: &mut Builder<'_>, inst: Inst) -> Result<Rewrite> {
        let value = match (b.function[inst].op, b.function.operands(inst)) {
            (Op::Image(op, mask), operands) => {
                let named = ImageOperands::unpack(mask, operands);
                let (image, sampler) = self.samplers.trace(b, operands[0])?;
                let mut texture = self.load(b, inst, &image, sampler)?;
                if mask.contains(ImageMask::REFERENCE) && !texture.image.depth {
                    self.view_as_depth(b, &mut texture);
                }
                texture.operation(b, op, b.function[inst].ty, named)?
            }
            (Op::Atomic(atomic, ..), &[pointer, ..])
                if let Some((Op::TexelPointer, &[image, coordinate, _])) = b.function.definition(pointer) =>
            {
                let (image, _) = Handle::trace(b, image)?;
                self.load(b, inst, &image, None)?.atomic(b, inst, atomic, coordinate)
            }
            _ => return Ok(Rewrite::Keep),
        };
        Ok(Rewrite::Replace(value))
    }

    /// Loads the texture and the sampler that `inst` works on.
    fn load(&self, b: &mut Builder<'_>, inst: Inst, handle: &Handle, sampler: Option<Handle>) -> Result<Texture<'a>> {
        Ok(Texture {
            image: handle.image(b.module)?,
            sampler: sampler.map(|sampler| sampler.load(b)),
            value: handle.load(b),
            usage: self.usage[handle.global],
            effect: b.module.effect(b.function, inst),
            options: self.options,
        })
    }

    fn view_as_depth(&mut self, b: &mut Builder<'_>, texture: &mut Texture<'_>) {
        let ImageType { dim, arrayed, .. } = texture.image;
        if !self
            .depth_views
            .iter()
            .any(|known| known.dim == dim && known.arrayed == arrayed)
        {
            self.depth_views.push(texture.image);
        }
        texture.image.depth = true;
        texture.value = Native::AsDepth.emit(b, b.type_of(texture.value), &[texture.value]);
    }
}
