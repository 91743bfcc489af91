//! Declares images as Metal's textures and samplers, and finds those behind each image operation.

use base::{Result, SideTable};
use ir::{
    Builder, Dim, Global, ImageMask, ImageOp, ImageOperands, ImageType, Inst, Module, Op, Rewrite, Scalar, Value,
};
use passes::resources::Usage;
use raise::{Handle, SplitSamplers};

use super::added::Added;
use super::bindings::Bindings;
use super::emulate::{shapes, swizzles};
use super::native::Native;
use super::textures::Texture;
use super::{Options, descriptions};

/// Whether `global` is a subpass input that is read straight from its attachment.
pub fn is_fetched(module: &Module, global: Global, options: &Options) -> bool {
    options.framebuffer_fetch
        && module
            .types
            .as_image(module.pointer_of(global).pointee)
            .is_some_and(|it| it.dim == Dim::SubpassData)
}

/// Decides which images are depth textures and what shape each has, and splits off their samplers.
///
/// An array may hold both kinds. If the code also reads colours from it, it is one of colour textures, and each
/// comparison takes another view of its element.
pub fn declare(module: &mut Module, usage: &SideTable<Global, Usage>, options: &Options) -> SplitSamplers {
    let mut is_mixed = SideTable::<Global, bool>::default();
    for global in module.globals.handles() {
        if usage[global].contains(Usage::COMPARED) && module.types.is_array(module.pointer_of(global).pointee) {
            is_mixed[global] = usage[global].contains(Usage::SAMPLED) || has_texel_read(module, global);
        }
    }
    let samplers = split_samplers(module, options);
    raise::retype_images(module, |global, image| {
        let may_be_depth = matches!(image.dim, Dim::Dim2D | Dim::Cube) && !image.storage && image.scalar == Scalar::F32;
        let is_compared = usage[global].contains(Usage::COMPARED);
        let depth = if may_be_depth {
            !is_mixed[global] && (image.depth || is_compared)
        } else {
            is_compared
        };
        shapes::stored(ImageType { depth, ..image }, options)
    });
    samplers
}

fn split_samplers(module: &mut Module, options: &Options) -> SplitSamplers {
    // A multisampled texture is never sampled, but SPIRV-Cross gives its sampler a slot.
    let has_sampler =
        |image: ImageType| image.dim != Dim::Buffer && (!image.multisampled || options.spirv_cross_interface);
    let samplers = raise::split_combined_if(module, has_sampler);
    if let Some(suffix) = &options.sampler_suffix {
        for texture in module.globals.handles() {
            if let Some(sampler) = samplers.of(texture) {
                module.globals[sampler].name = format!("{}{suffix}", module.globals[texture].name).into();
            }
        }
    }
    samplers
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
    bindings: &Bindings,
    usage: &SideTable<Global, Usage>,
    options: &Options,
) -> Result<Vec<ImageType>> {
    raise::refuse_raw_sampling(module, "MSL")?;
    let mut lowering = Lowering { bindings, usage, options, depth_views: Vec::new() };
    module.rewrite_only(raise::uses_image, |b, inst| lowering.visit(b, inst))?;
    Ok(lowering.depth_views)
}

struct Lowering<'a> {
    bindings: &'a Bindings,
    usage: &'a SideTable<Global, Usage>,
    options: &'a Options,
    depth_views: Vec<ImageType>,
}

impl<'a> Lowering<'a> {
    fn visit(&mut self, b: &mut Builder<'_>, inst: Inst) -> Result<Rewrite> {
        let value = match (b.function[inst].op, b.function.operands(inst)) {
            (Op::Image(op, mask), operands) => {
                let named = ImageOperands::unpack(mask, operands);
                let (image, sampler) = self.bindings.samplers.trace(b, operands[0])?;
                let mut texture = self.load(b, inst, &image, sampler)?;
                if mask.contains(ImageMask::REFERENCE) && !texture.image.depth {
                    self.view_as_depth(b, &mut texture);
                }
                let (source, ty) = (self.source(&image, &texture), b.function[inst].ty);
                let emit = |b: &mut Builder<'_>, operands| shapes::operation(b, &texture, source, op, ty, operands);
                match self.swizzle(b, op, &image) {
                    Some(word) => swizzles::operation(b, word, op, named, emit)?,
                    None => emit(b, named)?,
                }
            }
            (Op::Atomic(atomic, ..), &[pointer, ..])
                if let Some((Op::TexelPointer, &[image, coordinate, _])) = b.function.definition(pointer) =>
            {
                let (image, _) = Handle::trace(b, image)?;
                let texture = self.load(b, inst, &image, None)?;
                let coordinate = shapes::texel_coordinate(b, &texture, self.source(&image, &texture), coordinate);
                texture.atomic(b, inst, atomic, coordinate)
            }
            _ => return Ok(Rewrite::Keep),
        };
        Ok(Rewrite::Replace(value))
    }

    /// What the input declares the image as.
    fn source(&self, handle: &Handle, texture: &Texture<'_>) -> ImageType {
        self.bindings.sources[handle.global].unwrap_or(texture.image)
    }

    /// The word that says how to rearrange what `op` reads from `image`, if there is one.
    fn swizzle(&self, b: &mut Builder<'_>, op: ImageOp, image: &Handle) -> Option<Value> {
        let reads = matches!(op, ImageOp::Sample | ImageOp::Gather | ImageOp::Read);
        if !reads || !Added::Swizzles.describes(b.module, image.global, self.usage[image.global], self.options) {
            return None;
        }
        descriptions::load(b, Added::Swizzles, image.global, &image.indices, self.bindings, self.options)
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
