//! What WebGPU's bind group layouts must say of each resource.

use base::{Result, SideTable};
use ir::{Access, Dim, Global, ImageType, Module, Space, TypeData};
use passes::resources::Usage;
use raise::Survey;

use super::arrays::{Elements, single_resources};
use super::bindings::{self, Bindings};
use super::{Options, formats};

/// What one binding holds. The words are WebGPU's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingLayout {
    Buffer { kind: &'static str },
    Sampler { kind: &'static str },
    Texture { sample_type: &'static str, dimension: &'static str, multisampled: bool },
    StorageTexture { access: &'static str, format: &'static str, dimension: &'static str },
}

impl BindingLayout {
    /// The one kind of sampler that may be used with any texture.
    const NON_FILTERING: Self = Self::Sampler { kind: "non-filtering" };
    const FILTERING: Self = Self::Sampler { kind: "filtering" };

    /// The layout that serves two stages, if one does.
    pub fn for_both(self, other: Self) -> Option<Self> {
        let pair = [self, other];
        if pair.contains(&Self::FILTERING) && pair.contains(&Self::NON_FILTERING) {
            return Some(Self::NON_FILTERING);
        }
        (self == other).then_some(self)
    }
}

/// The group, the binding and the layout of each resource that the output declares.
pub fn binding_layouts(
    survey: &Survey,
    common: &raise::Options,
    options: &Options,
) -> Result<Vec<(u32, u32, BindingLayout)>> {
    let mut module = survey.declarations.clone();
    let (bindings, elements) = bindings::declare_surveyed(&mut module, survey, common, options)?;
    let must_not_filter = non_filtering_samplers(&module, survey, &bindings, &elements);
    let mut layouts = Vec::new();
    for (global, data) in module.globals.iter() {
        let Some(slot) = bindings.slots.get(global) else { continue };
        let pointer = module.pointer_of(global);
        let layout = match module.types.get(pointer.pointee) {
            TypeData::Sampler if bindings.samplers.compares[global] => BindingLayout::Sampler { kind: "comparison" },
            TypeData::Sampler if must_not_filter[global] => BindingLayout::NON_FILTERING,
            TypeData::Sampler => BindingLayout::FILTERING,
            TypeData::Image(image) if image.storage => storage_texture(image, data.access),
            TypeData::Image(image) => texture(image, bindings.usage[global]),
            _ if pointer.space == Space::Uniform => BindingLayout::Buffer { kind: "uniform" },
            _ if data.access.contains(Access::READ_ONLY) => BindingLayout::Buffer { kind: "read-only-storage" },
            _ => BindingLayout::Buffer { kind: "storage" },
        };
        layouts.push((slot.space.unwrap_or(0), slot.index, layout));
    }
    Ok(layouts)
}

/// WebGPU filters neither integers nor depths.
fn non_filtering_samplers(
    module: &Module,
    survey: &Survey,
    bindings: &Bindings,
    elements: &Elements,
) -> SideTable<Global, bool> {
    let mut must_not_filter = SideTable::default();
    for image_use in survey.image_uses.iter().filter(|it| !it.compares) {
        for texture in single_resources(elements, image_use.image) {
            if raise::image_of(module, texture).is_none_or(|image| image.scalar.is_float() && !image.depth) {
                continue;
            }
            let Some(samplers) = image_use.sampler.or(bindings.samplers.split.of(texture)) else { continue };
            for sampler in single_resources(elements, samplers) {
                must_not_filter[sampler] = true;
            }
        }
    }
    must_not_filter
}

/// A texture that is only loaded from asks for no filtering, so that it takes any format of floats.
fn texture(image: ImageType, usage: Usage) -> BindingLayout {
    let sample_type = match image.scalar {
        _ if image.depth => "depth",
        scalar if scalar.is_float() && usage.contains(Usage::SAMPLED) => "float",
        scalar if scalar.is_float() => "unfilterable-float",
        scalar if scalar.is_signed() => "sint",
        _ => "uint",
    };
    BindingLayout::Texture { sample_type, dimension: dimension(image), multisampled: image.multisampled }
}

fn storage_texture(image: ImageType, access: Access) -> BindingLayout {
    let access = if access.contains(Access::READ_ONLY) {
        "read-only"
    } else if access.contains(Access::WRITE_ONLY) {
        "write-only"
    } else {
        "read-write"
    };
    let format = formats::name(image.format).unwrap_or_default();
    BindingLayout::StorageTexture { access, format, dimension: dimension(image) }
}

fn dimension(image: ImageType) -> &'static str {
    match (image.dim, image.arrayed) {
        (Dim::Dim1D, _) => "1d",
        (Dim::Dim3D, _) => "3d",
        (Dim::Cube, false) => "cube",
        (Dim::Cube, true) => "cube-array",
        (_, false) => "2d",
        (_, true) => "2d-array",
    }
}
