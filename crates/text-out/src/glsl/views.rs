//! Makes the globals through which GLSL samples.
//!
//! The type of a combined sampler says whether it compares depths, so an image that is used both ways needs two. And
//! OpenGL has no separate samplers, so each pair of an image and a sampler that is used together becomes one global.

use base::{HashMap, SideTable};
use ir::{Binding, Builder, Dim, Global, GlobalData, ImageOp, ImageType, Module, Op, Scalar, Space, TypeData, Value};
use passes::resources::{Resources, Usage};
use raise::slots::slot_count;
use raise::{Handle, ImageUse};

use super::Options;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    image: Global,
    sampler: Option<Global>,
    compares: bool,
}

pub struct Views<'a> {
    resources: &'a Resources,
    options: &'a Options,
    made: HashMap<Key, Global>,
    has_view: SideTable<Global, bool>,
    dummy_sampler: Option<Global>,
    /// Each view that holds a separate sampler, with that sampler's binding.
    pub joined: Vec<(Global, Binding)>,
}

impl<'a> Views<'a> {
    pub fn new(resources: &'a Resources, options: &'a Options) -> Self {
        Self {
            resources,
            options,
            made: HashMap::default(),
            has_view: SideTable::default(),
            dummy_sampler: None,
            joined: Vec::new(),
        }
    }

    /// The combined sampler for a use of an image, unless the image will do as it is.
    pub fn find(&mut self, module: &mut Module, image_use: ImageUse) -> Option<Global> {
        let ImageUse { image, .. } = image_use;
        let declared = match element_type(module, image) {
            TypeData::Combined(declared) => declared,
            TypeData::Image(declared) if self.is_joined(declared) => declared,
            _ => {
                self.sampler_for(module, image_use);
                return None;
            }
        };
        // A query can go through the view that is there anyway.
        let is_query = !matches!(image_use.op?, ImageOp::Sample | ImageOp::Gather | ImageOp::Read);
        let compares = image_use.compares || is_query && self.only_compares(image);
        let mut sampler = None;
        if !self.options.version.vulkan {
            sampler = image_use.sampler;
            // HLSL reads texels without a sampler, and SPIRV-Cross's callers bind the texture once more for that.
            let is_bound_apart = self.options.spirv_cross_names && module.origin.language == ir::SourceLanguage::HLSL;
            if sampler.is_none() && !is_bound_apart {
                sampler = self.borrow_sampler(module, image, compares);
            }
        }
        let key = Key { image, sampler, compares };
        Some(self.made.get(&key).copied().unwrap_or_else(|| self.make(module, key, declared)))
    }

    /// Makes a view for each of `uses` whose image would otherwise go without a trace.
    pub fn add_for_dead_uses(&mut self, module: &mut Module, uses: &[ImageUse]) {
        let is_dead =
            |image| module.globals.contains(image) && !self.has_view[image] && self.is_replaced(module, image);
        let dead: Vec<ImageUse> = uses.iter().copied().filter(|it| is_dead(it.image)).collect();
        for image_use in dead {
            self.find(module, image_use);
        }
    }

    /// The sampler that Vulkan's dialect is to join an image with, if any.
    pub fn sampler_for(&mut self, module: &mut Module, image_use: ImageUse) -> Option<Global> {
        let is_texture = matches!(element_type(module, image_use.image), TypeData::Image(it) if needs_sampler(it));
        if image_use.sampler.is_some() || !is_texture || !self.options.no_samplerless_functions {
            return image_use.sampler;
        }
        Some(*self.dummy_sampler.get_or_insert_with(|| {
            let name = if self.options.spirv_cross_names {
                "SPIRV_Cross_DummySampler"
            } else {
                "dummy_sampler"
            };
            let ty = module.types.intern(TypeData::Sampler);
            let sampler = module.add_global(name, ty, Space::UniformConstant);
            module.globals[sampler].binding = Some(Binding::default());
            sampler
        }))
    }

    /// Whether the dialect has `image` only together with a sampler.
    fn is_joined(&self, image: ImageType) -> bool {
        !self.options.version.vulkan && (!image.storage || image.dim == Dim::SubpassData)
    }

    fn only_compares(&self, global: Global) -> bool {
        self.resources.usage[global] & (Usage::COMPARED | Usage::SAMPLED) == Usage::COMPARED
    }

    /// What needs no sampler borrows one that `image` is used with anyway.
    fn borrow_sampler(&self, module: &Module, image: Global, compares: bool) -> Option<Global> {
        let samplers = self
            .resources
            .pairs
            .iter()
            .filter(|pair| pair.image == image)
            .map(|pair| pair.sampler);
        let mut single = samplers.filter(|&sampler| !module.types.is_array(module.pointer_of(sampler).pointee));
        single.find(|&sampler| self.only_compares(sampler) == compares)
    }

    fn make(&mut self, module: &mut Module, key: Key, declared: ImageType) -> Global {
        let dim = if declared.dim == Dim::SubpassData { Dim::Dim2D } else { declared.dim };
        let image = ImageType { depth: key.compares, storage: false, dim, ..declared };
        let element = module.types.intern(TypeData::Combined(image));
        let mut data = GlobalData { input_attachment: None, ..module.globals[key.image].clone() };
        let mut ty = module.with_innermost(module.pointer_of(key.image).pointee, element);
        if let Some(sampler) = key.sampler {
            if let (Some(own), Some(samplers)) = (&mut data.identity, module.globals[sampler].identity) {
                own.sampler = Some(samplers.number);
            }
            let sampler_name = &module.globals[sampler].name;
            data.name = if self.options.spirv_cross_names {
                format!("SPIRV_Cross_Combined{}{}", given_name(module, key.image), given_name(module, sampler)).into()
            } else {
                format!("{}_{sampler_name}", data.name).into()
            };
            if module.types.is_array(module.pointer_of(sampler).pointee) {
                let pairs = slot_count(module, key.image).saturating_mul(slot_count(module, sampler));
                ty = module.array(element, pairs);
            }
        }
        let is_separate = matches!(element_type(module, key.image), TypeData::Image(it) if needs_sampler(it));
        if is_separate && key.sampler.is_none() && self.options.spirv_cross_names {
            data.name = format!("SPIRV_Cross_Combined{}SPIRV_Cross_DummySampler", given_name(module, key.image)).into();
        }
        if is_separate && self.options.declared_bindings && !self.options.joined_textures_keep_bindings {
            data.binding = None;
        }
        let name_of = |global: Global| module.globals[global].name.as_str();
        let is_named =
            |it: &&super::Joined| it.image == name_of(key.image) && it.sampler.as_deref() == key.sampler.map(name_of);
        if let Some(joined) = self.options.joined.iter().find(is_named) {
            (data.name, data.binding) = (joined.name.as_str().into(), joined.binding);
        }
        // Stages link by names, so which view gets the plain one must not depend on which a stage makes first.
        if key.compares
            && data
                .identity
                .is_some_and(|it| it.is_shared && it.usage.contains(Usage::SAMPLED))
        {
            data.name = format!("{}_shadow", data.name).into();
        }
        data.ty = module.types.pointer(ty, Space::UniformConstant, None);
        let view = module.globals.push(data);
        if let Some(binding) = key.sampler.and_then(|sampler| module.globals[sampler].binding) {
            self.joined.push((view, binding));
        }
        self.has_view[key.image] = true;
        self.made.insert(key, view);
        view
    }

    /// Whether `global` is to go: views stand for it, or the dialect has no type for it.
    pub fn is_replaced(&self, module: &Module, global: Global) -> bool {
        match element_type(module, global) {
            TypeData::Image(image) => self.is_joined(image),
            TypeData::Sampler => !self.options.version.vulkan,
            _ => self.has_view[global],
        }
    }
}

/// The name of `global`, unless that was made from its id.
fn given_name(module: &Module, global: Global) -> &str {
    let is_unnamed = module
        .origin
        .unnamed
        .binary_search_by_key(&global, |&(unnamed, _)| unnamed)
        .is_ok();
    if is_unnamed { "" } else { &module.globals[global].name }
}

/// Whether GLSL without extensions has functions for `image` only with a sampler.
fn needs_sampler(image: ImageType) -> bool {
    !image.storage && !matches!(image.dim, Dim::Buffer | Dim::SubpassData)
}

fn element_type(module: &Module, global: Global) -> TypeData {
    module.types.get(raise::element_of(module, global))
}

/// The element of `view` that stands for `image` with `sampler`.
pub fn pick(b: &mut Builder<'_>, view: Global, image: &Handle, sampler: Option<&Handle>) -> Handle {
    let indices = match sampler {
        Some(sampler) if !sampler.indices.is_empty() => flat_index(b, &[image, sampler]).into_iter().collect(),
        _ => image.indices.clone(),
    };
    Handle { global: view, indices }
}

/// One index for all the dimensions of the `handles`, the last of which varies fastest.
fn flat_index(b: &mut Builder<'_>, handles: &[&Handle]) -> Option<Value> {
    let mut flat = None;
    for handle in handles {
        let mut ty = b.module.pointer_of(handle.global).pointee;
        for &index in &handle.indices {
            let mut index = b.convert(index, Scalar::U32);
            if let Some(outer) = flat {
                let count = b.number(b.module.part_count(ty).unwrap_or(1));
                let start = b.op(Op::Mul, &[outer, count]);
                index = b.op(Op::Add, &[start, index]);
            }
            flat = Some(index);
            ty = b.module.types.part(ty, 0)?;
        }
    }
    flat
}
