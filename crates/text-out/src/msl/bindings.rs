//! Declares the resources as Metal has them, adds the parameters that stand for nothing in the input, and gives each
//! its slot. Nothing here needs the code, so reflection runs it too.

use base::{Result, SideTable};
use ir::{Global, ImageOp, ImageType, Module};
use passes::resources::Usage;
use raise::slots::{Slots, Table};
use raise::{ResourceClass, SplitSamplers, Survey};

use super::added::{self, Added};
use super::placement::{self, Twins};
use super::{Options, images};

pub struct Bindings {
    pub slots: Slots,
    pub samplers: SplitSamplers,
    /// What the input declares each image as.
    pub sources: SideTable<Global, Option<ImageType>>,
    pub added: Vec<(Added, Global)>,
    /// The added buffers that are members of argument buffers.
    pub added_to_sets: Vec<(Added, Global)>,
}

/// `atomics` has each texture that needs a buffer for its atomic operations, with that buffer.
pub fn declare(
    module: &mut Module,
    usage: &SideTable<Global, Usage>,
    atomics: &[(Global, Global)],
    common: &raise::Options,
    options: &Options,
) -> Result<Bindings> {
    let mut sources = SideTable::default();
    for global in module.globals.handles() {
        if let Some(image) = raise::image_of(module, global) {
            sources[global] = Some(image);
        }
    }
    let samplers = images::declare(module, usage, options);
    let needed = added::needed(module, usage, options);
    let twins = Twins::new(module, &samplers, atomics);
    let (slots, added_to_sets) = placement::place(module, usage, &twins, &needed, common, options)?;
    let added = needed.into_iter().map(|kind| (kind, kind.declare(module, options))).collect();
    Ok(Bindings { slots, samplers, sources, added, added_to_sets })
}

/// The table of slots that a resource is in, unless it is in an argument buffer.
pub fn table_of(module: &Module, global: Global, class: ResourceClass) -> Table {
    match class {
        _ if is_bindless(module, global) => Table::Buffers,
        ResourceClass::Texture | ResourceClass::StorageTexture => Table::Textures,
        ResourceClass::Sampler => Table::Samplers,
        _ => Table::Buffers,
    }
}

/// Whether `global` is an array of resources whose length the application picks.
pub fn is_bindless(module: &Module, global: Global) -> bool {
    raise::slots::is_unbounded(module, global) && ResourceClass::of(module, global).is_some()
}

/// The globals that the raised code would not mention, as far as `survey` tells.
pub fn unused(survey: &Survey, bindings: &Bindings) -> SideTable<Global, bool> {
    let mut is_unused = SideTable::default();
    for global in survey.declarations.globals.handles() {
        let usage = survey.resources.usage[global];
        // The length of a buffer comes from the buffer of sizes.
        let is_buffer = survey.declarations.pointer_of(global).layout.is_some();
        is_unused[global] = usage.is_empty() || is_buffer && usage == Usage::MENTIONED | Usage::MEASURED;
        if let Some(sampler) = bindings.samplers.of(global) {
            is_unused[sampler] = true;
        }
    }
    for image_use in &survey.image_uses {
        if matches!(image_use.op, Some(ImageOp::Sample | ImageOp::Gather | ImageOp::Lod))
            && let Some(sampler) = bindings.samplers.of(image_use.image)
        {
            is_unused[sampler] = false;
        }
    }
    is_unused
}
