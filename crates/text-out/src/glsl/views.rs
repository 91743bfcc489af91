//! Makes the globals through which GLSL samples.
//!
//! The type of a combined sampler says whether it compares depths, so an image that is used both ways needs two. And
//! OpenGL has no separate samplers, so each pair of an image and a sampler that is used together becomes one global.

use base::{Diagnostic, HashMap, Result, SideTable};
use ir::{Binding, Builder, Dim, Global, GlobalData, ImageOp, ImageType, Module, Op, Scalar, Space, TypeData, Value};
use passes::resources::{Resources, Usage};

use super::Options;
use raise::slots::{Slots, describe};
use raise::{Handle, with_innermost};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    image: Global,
    sampler: Option<Global>,
    compares: bool,
}

pub struct Views {
    pub resources: Resources,
    made: HashMap<Key, Global>,
    has_view: SideTable<Global, bool>,
    joins: bool,
    spirv_cross_names: bool,
    joined: Vec<(Global, Binding)>,
}

impl Views {
    pub fn new(module: &Module, options: &Options) -> Result<Self> {
        let resources = passes::resources::trace_resources(module, module.roots())?;
        let (made, has_view, joined) = Default::default();
        Ok(Self {
            resources,
            made,
            has_view,
            joins: !options.version.vulkan,
            spirv_cross_names: options.spirv_cross_names,
            joined,
        })
    }

    /// The combined sampler for `op` on `image`.
    pub fn find(
        &mut self,
        b: &mut Builder<'_>,
        op: ImageOp,
        image: &Handle,
        sampler: Option<&Handle>,
        compares: bool,
    ) -> Result<Handle> {
        let only_compares =
            |global| self.resources.usage[global] & (Usage::COMPARED | Usage::SAMPLED) == Usage::COMPARED;
        let compares =
            compares || !matches!(op, ImageOp::Sample | ImageOp::Gather | ImageOp::Read) && only_compares(image.global);
        // What needs no sampler borrows one that is there anyway.
        let is_lendable = |sampler| {
            only_compares(sampler) == compares && !b.module.types.is_array(b.module.pointer_of(sampler).pointee)
        };
        let borrowed = self.resources.pairs.iter().find(|pair| pair.image == image.global && is_lendable(pair.sampler));
        let sampler_global = sampler.map(|it| it.global).or(borrowed.map(|pair| pair.sampler)).filter(|_| self.joins);
        let key = Key { image: image.global, sampler: sampler_global, compares };
        let declared = image.image(b.module)?;
        let global = self.made.get(&key).copied().unwrap_or_else(|| self.make(b.module, key, declared));
        let Some(sampler) = sampler.filter(|it| !it.indices.is_empty()) else {
            return Ok(Handle { global, indices: image.indices.clone() });
        };
        let indices = flat_index(b, &[image, sampler]).into_iter().collect();
        Ok(Handle { global, indices })
    }

    fn make(&mut self, module: &mut Module, key: Key, declared: ImageType) -> Global {
        let is_subpass = declared.dim == Dim::SubpassData;
        let dim = if is_subpass { Dim::Dim2D } else { declared.dim };
        let element =
            module.types.intern(TypeData::Combined(ImageType { depth: key.compares, storage: false, dim, ..declared }));
        let mut data = GlobalData { input_attachment: None, ..module.globals[key.image].clone() };
        let mut ty = with_innermost(module, module.pointer_of(key.image).pointee, element);
        if let Some(sampler) = key.sampler {
            let other = &module.globals[sampler];
            data.name = match self.spirv_cross_names {
                true => format!("SPIRV_Cross_Combined{}{}", data.name, other.name).into(),
                false => format!("{}_{}", data.name, other.name).into(),
            };
            if module.types.is_array(module.pointer_of(sampler).pointee) {
                let counts = [key.image, sampler].map(|it| raise::slots::slot_count(module, it));
                ty = module.array(element, counts[0].saturating_mul(counts[1]));
            }
        }
        data.ty = module.types.pointer(ty, Space::UniformConstant, None);
        let global = module.globals.push(data);
        self.joined.extend(key.sampler.and_then(|sampler| Some((global, module.globals[sampler].binding?))));
        self.has_view[key.image] = true;
        self.made.insert(key, global);
        global
    }

    /// Whether `global` is to go: views stand for it, or the dialect has no type for it.
    pub fn is_replaced(&self, module: &Module, global: Global) -> bool {
        self.has_view[global]
            || self.joins
                && match module.types.get(module.types.innermost(module.pointer_of(global).pointee)) {
                    TypeData::Image(image) => !image.storage || image.dim == Dim::SubpassData,
                    data => data == TypeData::Sampler,
                }
    }

    /// Each view that holds a separate sampler, with that sampler's binding.
    pub fn joined(self) -> Vec<(Global, Binding)> {
        self.joined.into_iter().collect()
    }
}

/// One index for all the dimensions of the `handles`, the last of which varies fastest.
fn flat_index(b: &mut Builder<'_>, handles: &[&Handle]) -> Option<Value> {
    let mut flat = None;
    for handle in handles {
        let mut ty = b.module.pointer_of(handle.global).pointee;
        for &index in &handle.indices {
            let (index, count) = (b.convert(index, Scalar::U32), b.number(b.module.part_count(ty).unwrap_or(1)));
            let start = flat.map(|outer| b.op(Op::Mul, &[outer, count]));
            flat = Some(start.map_or(index, |start| b.op(Op::Add, &[start, index])));
            ty = b.module.types.part(ty, 0)?;
        }
    }
    flat
}

/// Refuses one texture unit for an image that is joined with two samplers.
pub fn check_distinct(module: &Module, slots: &Slots, joined: &[(Global, Binding)]) -> Result<()> {
    let mut units = HashMap::default();
    for &(global, sampler) in joined {
        let Some(unit) = slots.get(global).map(|slot| slot.index) else { continue };
        if let Some((other, _)) = units.insert(unit, (global, sampler)).filter(|other| other.1 != sampler) {
            let message = format!("{} and {} both need slot {unit}", describe(module, global), describe(module, other));
            return Err(Diagnostic::error(module.globals[global].span, message).hint("remap one of them by name"));
        }
    }
    Ok(())
}
