//! Gathers the bind group layouts of a pipeline in WGSL.

use std::collections::BTreeMap;

use base::{Diagnostic, Span};
use text_out::wgsl::{BindingLayout, binding_layouts};

use super::slots::{Settled, conflict};
use super::stages::Stages;
use super::{
    BindGroupLayout, BindGroupLayoutEntry, BufferLayout, Description, SamplerLayout, StorageTextureLayout,
    TextureLayout,
};
use crate::{Error, Stage, Target};

/// Far more than any device has, and few enough that the empty ones before the last can be listed.
const MOST_GROUPS: u32 = 256;

/// The bytes of immediates that every device which has them allows.
const MOST_IMMEDIATE_BYTES: u32 = 64;

/// A binding's layout, the stages that see it as WebGPU's flags, and the first of those.
struct Entry {
    layout: BindingLayout,
    visibility: u32,
    first_stage: usize,
}

/// Makes the push constants a uniform buffer in all the stages, if they are too large for immediates in any.
pub fn place_push_constants(stages: &mut Stages<'_>) {
    let is_too_large = |module: &ir::Module| {
        let pointers = module.globals.handles().map(|global| module.pointer_of(global));
        let mut blocks = pointers.filter(|pointer| pointer.space == ir::Space::PushConstant);
        blocks.any(|it| {
            it.layout
                .is_some_and(|layout| module.extent(it.pointee, layout) > MOST_IMMEDIATE_BYTES)
        })
    };
    if stages.modules.iter().any(is_too_large) {
        for setting in &mut stages.settings {
            if let Target::Wgsl(options) = &mut setting.target {
                options.push_constants_as_uniform = true;
            }
        }
    }
}

pub fn describe(stages: &Stages<'_>, settled: &[Settled], description: &mut Description) -> Result<(), Error> {
    if !matches!(stages.settings[0].target, Target::Wgsl(_)) {
        return Ok(());
    }
    let mut groups = Vec::new();
    for ((group, binding), entry) in entries(stages, settled)? {
        if group >= MOST_GROUPS {
            let error = Diagnostic::error(Span::NONE, format!("WebGPU has no bind group {group}"));
            return Err(stages.error_in(entry.first_stage, error));
        }
        groups.resize_with(group as usize + 1, BindGroupLayout::default);
        groups[group as usize].entries.push(as_webgpu(binding, &entry));
    }
    description.bind_group_layouts = Some(groups);
    let immediates = description
        .resources
        .iter()
        .filter(|resource| resource.kind == "push_constants");
    // WGSL rounds the size of a struct up to its alignment.
    description.immediate_size = immediates.filter_map(|it| it.size?.checked_next_multiple_of(16)).max();
    Ok(())
}

/// By group and binding.
fn entries(stages: &Stages<'_>, settled: &[Settled]) -> Result<BTreeMap<(u32, u32), Entry>, Error> {
    let mut entries = BTreeMap::new();
    for (stage, setting) in stages.settings.iter().enumerate() {
        let Target::Wgsl(options) = &setting.target else { continue };
        let layouts = binding_layouts(&settled[stage].survey, &setting.common, options);
        for (group, binding, layout) in layouts.map_err(|error| stages.error_in(stage, error))? {
            let entry = entries
                .entry((group, binding))
                .or_insert(Entry { layout, visibility: 0, first_stage: stage });
            entry.visibility |= match stages.stage(stage) {
                Stage::Vertex => 1,
                Stage::Fragment => 2,
                _ => 4,
            };
            if let Some(both) = entry.layout.for_both(layout) {
                entry.layout = both;
                continue;
            }
            let slot_in = |stage: usize| {
                let mut slots = settled[stage].slots.iter();
                Some((stage, slots.find(|slot| (slot.space, slot.index) == (Some(group), binding))?))
            };
            let message =
                format!("no layout of WebGPU's fits what both stages have in group {group}, binding {binding}");
            let error = |span| Diagnostic::error(span, message);
            return Err(match slot_in(stage).zip(slot_in(entry.first_stage)) {
                Some((one, another)) => conflict(stages, one, another, error),
                None => stages.error_in(stage, error(Span::NONE)),
            });
        }
    }
    Ok(entries)
}

fn as_webgpu(binding: u32, &Entry { layout, visibility, .. }: &Entry) -> BindGroupLayoutEntry {
    let mut entry = BindGroupLayoutEntry { binding, visibility, ..Default::default() };
    match layout {
        BindingLayout::Buffer { kind } => entry.buffer = Some(BufferLayout { ty: kind }),
        BindingLayout::Sampler { kind } => entry.sampler = Some(SamplerLayout { ty: kind }),
        BindingLayout::Texture { sample_type, dimension, multisampled } => {
            entry.texture = Some(TextureLayout { sample_type, view_dimension: dimension, multisampled });
        }
        BindingLayout::StorageTexture { access, format, dimension } => {
            entry.storage_texture = Some(StorageTextureLayout { access, format, view_dimension: dimension });
        }
    }
    entry
}
