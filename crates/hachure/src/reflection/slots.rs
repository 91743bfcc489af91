//! Lists where each text target binds the resources of an entry point.

use ir::{Global, Module};
use raise::{ResourceClass, Survey};

use super::gather::binding;
use super::{EntryPoint, Reflection, Slot};
use crate::{Options, Target, steady, text};

/// The targets whose slots are listed unless [`Options::reflected_targets`] has another in their language.
pub fn default_targets() -> impl Iterator<Item = Target> {
    ["glsl:460", "msl", "hlsl", "wgsl"]
        .into_iter()
        .filter_map(|spelling| spelling.parse().ok())
}

/// The name under which a target's slots are listed. Those that keep Vulkan's sets and bindings have none.
fn slots_key(target: &Target) -> Option<&'static str> {
    match target {
        _ if target.is_opengl() => Some("opengl"),
        #[cfg(feature = "msl-out")]
        Target::Msl(_) => Some("msl"),
        #[cfg(feature = "hlsl-out")]
        Target::Hlsl(_) => Some("hlsl"),
        #[cfg(feature = "wgsl-out")]
        Target::Wgsl(_) => Some("wgsl"),
        _ => None,
    }
}

/// One target for each language whose slots are listed.
pub fn slot_targets(options: &Options) -> impl Iterator<Item = Target> {
    default_targets().map(|default| {
        let chosen = options
            .reflected_targets
            .iter()
            .find(|target| slots_key(target) == slots_key(&default));
        chosen.cloned().unwrap_or(default)
    })
}

/// Lists the slots of each entry point of `module` in `targets`. A target that cannot bind its resources has none.
/// Optimising moves no slot, but those are left out whose resources are gone from the `optimized` module.
pub fn add_slots(
    reflection: &mut Reflection,
    mut module: Module,
    optimized: Option<&Module>,
    targets: &[Target],
    options: &text::Options,
) {
    let entries = module.entry_points.clone();
    for (index, (entry, listed)) in entries.iter().zip(&mut reflection.entry_points).enumerate() {
        let is_last = index + 1 == entries.len();
        let mut alone = if is_last { std::mem::take(&mut module) } else { module.clone() };
        if passes::select_entry(&mut alone, |other| other == entry).is_err() {
            continue;
        }
        for target in targets {
            let renamed = text::renamed(&alone, target);
            if let Some(key) = slots_key(target)
                && !renamed.is_empty()
            {
                listed
                    .renamed
                    .insert(key, renamed.into_iter().map(|(old, new)| (old.into(), new.into())).collect());
            }
        }
        let is_declared = |global| optimized.unwrap_or(&alone).globals.contains(global);
        let mut pending = targets.to_vec();
        if optimized.is_some() || alone.globals.has_held() {
            // As in writing, the slots are those of the whole, unless a target cannot bind all that.
            if let Ok(survey) = steady::survey_whole(alone.clone(), options) {
                let is_unused_texture =
                    |global| survey.declarations.globals[global].is_held && survey.resources.usage[global].is_empty();
                pending.retain(|target| {
                    let is_listed = |global| is_declared(global) && !(target.is_opengl() && is_unused_texture(global));
                    !list(listed, &survey, target, options, is_listed)
                });
            }
        }
        if !pending.is_empty()
            && let Ok(survey) = Survey::of(alone, options)
        {
            for target in &pending {
                list(listed, &survey, target, options, |_| true);
            }
        }
    }
}

/// Says whether the target can bind the resources.
fn list(
    listed: &mut EntryPoint,
    survey: &Survey,
    target: &Target,
    options: &text::Options,
    is_listed: impl Fn(Global) -> bool,
) -> bool {
    let (Some(key), Ok(mut slots)) = (slots_key(target), text::slots(survey, target, options)) else { return false };
    slots.retain(|slot| steady::resource_of(slot).is_none_or(&is_listed));
    listed.slots.insert(key, slots.into_iter().map(Slot::from).collect());
    true
}

impl From<text::Slot> for Slot {
    fn from(slot: text::Slot) -> Self {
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
        Self { name: slot.name, class: class.into(), index: slot.index, space: slot.space, from, sampler }
    }
}
