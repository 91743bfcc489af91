//! Finds the globals behind images and samplers, and keeps the two apart for the targets that do.

use base::{Diagnostic, Result, SideTable};
use ir::{Builder, Global, GlobalData, ImageType, Module, Op, Space, Type, TypeData, Value};
use smallvec::SmallVec;

use super::retype;

/// One image or sampler: a global, or an element of one.
#[derive(Clone)]
pub struct Handle {
    pub global: Global,
    pub indices: SmallVec<[Value; 2]>,
}

impl Handle {
    /// The image that `value` is or points to, and the separate sampler that it is combined with.
    pub fn trace(b: &mut Builder<'_>, value: Value) -> Result<(Self, Option<Self>)> {
        let (mut image, mut sampler) = match (value, b.function.definition(value)) {
            (Value::Global(global), _) => return Ok((Self { global, indices: SmallVec::new() }, None)),
            (_, Some((Op::Combine, &[image, sampler]))) => (Self::trace(b, image)?.0, Some(Self::trace(b, sampler)?.0)),
            (_, Some((Op::ImageOf, &[combined]))) => (Self::trace(b, combined)?.0, None),
            (_, Some((Op::Load | Op::Element | Op::Extract(_) | Op::NonUniform, &[inner, ..]))) => {
                Self::trace(b, inner)?
            }
            _ => return Err(Diagnostic::unsupported(b.span, "picking a texture or a sampler other than by an index")),
        };
        match b.function.definition(value) {
            Some((Op::Element, &[_, index])) => image.indices.push(index),
            Some((Op::Extract(index), _)) => image.indices.push(b.number(index)),
            Some((Op::NonUniform, _)) => {
                for index in image
                    .indices
                    .iter_mut()
                    .chain(sampler.iter_mut().flat_map(|it| &mut it.indices))
                {
                    *index = b.op(Op::NonUniform, &[*index]);
                }
            }
            _ => {}
        }
        Ok((image, sampler))
    }

    pub fn pointer(&self, b: &mut Builder<'_>) -> Value {
        self.indices
            .iter()
            .fold(self.global.into(), |array, &index| b.element(array, index))
    }

    pub fn load(&self, b: &mut Builder<'_>) -> Value {
        let pointer = self.pointer(b);
        b.load(pointer)
    }

    /// The type that the image is declared with.
    pub fn image(&self, module: &Module) -> Result<ImageType> {
        let image = crate::image_of(module, self.global);
        image.ok_or_else(|| Diagnostic::unsupported(module.globals[self.global].span, "an image that is no global"))
    }
}

/// The sampler that was split from each combined image.
pub struct SplitSamplers(SideTable<Global, Option<Global>>);

impl SplitSamplers {
    pub fn of(&self, image: Global) -> Option<Global> {
        self.0[image]
    }

    /// Like [`Handle::trace`], but it also finds the sampler of what was a combined image.
    pub fn trace(&self, b: &mut Builder<'_>, value: Value) -> Result<(Handle, Option<Handle>)> {
        let (image, sampler) = Handle::trace(b, value)?;
        let own = self.0[image.global].map(|global| Handle { global, indices: image.indices.clone() });
        Ok((image, sampler.or(own)))
    }
}

/// Makes each combined image a plain one, and adds a sampler with the same binding. The instructions that use them
/// are the caller's to replace.
pub fn split_combined(module: &mut Module) -> SplitSamplers {
    split_combined_if(module, |image| image.dim != ir::Dim::Buffer && !image.multisampled)
}

/// Like [`split_combined`], where `has_sampler` says which images get one.
pub fn split_combined_if(module: &mut Module, has_sampler: impl Fn(ImageType) -> bool) -> SplitSamplers {
    let mut samplers = SideTable::default();
    for global in module.globals.handles() {
        let ty = module.pointer_of(global).pointee;
        let TypeData::Combined(image) = module.types.get(module.types.innermost(ty)) else { continue };
        let [plain, sampler] = [TypeData::Image(image), TypeData::Sampler].map(|data| {
            let element = module.types.intern(data);
            module.with_innermost(ty, element)
        });
        retype(module, global, plain, Space::UniformConstant);
        if has_sampler(image) {
            let data = module.globals[global].clone();
            let twin = module
                .globals
                .push(GlobalData { name: format!("{}_sampler", data.name).into(), ..data });
            retype(module, twin, sampler, Space::UniformConstant);
            samplers[global] = Some(twin);
        }
    }
    SplitSamplers(samplers)
}

/// Declares each image as `change` says.
pub fn retype_images(module: &mut Module, change: impl Fn(Global, ImageType) -> ImageType) {
    for global in module.globals.handles() {
        let pointer = module.pointer_of(global);
        let element: Type = match module.types.get(module.types.innermost(pointer.pointee)) {
            TypeData::Image(image) => module.types.intern(TypeData::Image(change(global, image))),
            TypeData::Combined(image) => module.types.intern(TypeData::Combined(change(global, image))),
            _ => continue,
        };
        let pointee = module.with_innermost(pointer.pointee, element);
        retype(module, global, pointee, pointer.space);
    }
}
