//! Lists where each text target binds the resources of an entry point.

use std::collections::BTreeMap;

use base::{Result, SourceMap};
use ir::Module;
use raise::{ResourceClass, Survey};

use super::Slot;
use super::gather::binding;
use crate::{Options, Target, text};

/// The targets whose slots are listed unless [`Options::reflected_targets`] has another in their language.
pub fn default_targets() -> impl Iterator<Item = Target> {
    ["glsl:460", "msl", "hlsl", "wgsl"].into_iter().filter_map(|spelling| spelling.parse().ok())
}

/// The name under which a target's slots are listed. Those that keep Vulkan's sets and bindings have none.
fn slots_key(target: &Target) -> Option<&'static str> {
    match target {
        #[cfg(feature = "glsl-out")]
        Target::Glsl(options) if options.version.for_vulkan() != Some(options.version) => Some("opengl"),
        #[cfg(feature = "msl-out")]
        Target::Msl(_) => Some("msl"),
        #[cfg(feature = "hlsl-out")]
        Target::Hlsl(_) => Some("hlsl"),
        #[cfg(feature = "wgsl-out")]
        Target::Wgsl(_) => Some("wgsl"),
        _ => None,
    }
}

pub fn of_entry(
    module: &Module,
    entry: &ir::EntryPoint,
    sources: &SourceMap,
    options: &Options,
) -> Result<BTreeMap<&'static str, Vec<Slot>>> {
    let mut alone = module.clone();
    passes::select_entry(&mut alone, |other| other == entry)?;
    let survey = Survey::of(alone.clone(), &options.text)?;
    let mut all = BTreeMap::new();
    for default in default_targets() {
        let Some(key) = slots_key(&default) else { continue };
        let chosen = options.reflected_targets.iter().find(|target| slots_key(target) == Some(key));
        // A target that cannot bind the resources has no slots to list.
        if let Ok(slots) = text::slots(&survey, &alone, sources, chosen.unwrap_or(&default), &options.text) {
            all.insert(key, slots.into_iter().map(reflected).collect());
        }
    }
    Ok(all)
}

fn reflected(slot: text::Slot) -> Slot {
    let class = match slot.class {
        ResourceClass::UniformBuffer => "UniformBuffer",
        ResourceClass::StorageBuffer => "StorageBuffer",
        ResourceClass::PushConstants => "PushConstants",
        ResourceClass::Texture => "Texture",
        ResourceClass::StorageTexture => "StorageTexture",
        ResourceClass::Sampler => "Sampler",
        _ => "AccelerationStructure",
    };
    let (from, sampler) = (slot.binding.map(binding), slot.sampler.map(binding));
    Slot { name: slot.name, class: class.into(), index: slot.index, space: slot.space, from, sampler }
}
