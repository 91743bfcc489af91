//! Fills in the description of a pipeline.

use base::HashMap;
use ir::{Global, Scalar, Stage, Type};
use link::{Api, View};
use raise::slots::Table;
use raise::{Outside, Port, ResourceClass};

use super::slots::{Settled, number_of};
use super::stages::Stages;
use super::{Attribute, Description, JoinedSampler, Resource, Slot, StageDescription};
use crate::Error;
use crate::reflection::{self, Binding, numeric_name};

/// Describes the resources. They are as the stages declare them before optimising.
pub fn resources(
    stages: &mut Stages<'_>,
    linked: &[link::Resource],
    settled: &[Settled],
    api: Api,
) -> Result<Description, Error> {
    let mut description = Description::default();
    let mut declared = HashMap::default();
    for stage in 0..stages.modules.len() {
        let prefix = stages.stage(stage).name();
        let gathered = reflection::gather_each(&mut stages.modules[stage], prefix);
        let (mut all, resources) = gathered.map_err(|error| stages.error_in(stage, error))?;
        description.types.append(&mut all.types);
        declared.extend(resources.into_iter().map(|(global, resource)| ((stage, global), resource)));
    }
    let describer = Describer { stages, linked, declared, api };
    for (number, resource) in (0..).zip(linked) {
        let mut entries = Vec::new();
        for &view in &resource.views {
            for entry in describer.entries_of(number, view, settled.get(view.stage)) {
                merge(&mut entries, entry);
            }
        }
        description.resources.append(&mut entries);
    }
    let mut added = Vec::new();
    for (stage, settled) in settled.iter().enumerate() {
        for slot in settled.slots.iter().filter(|slot| number_of(slot).is_none()) {
            let entry = Resource { stages: vec![stages.stage(stage).name()], ..Resource::default() };
            merge(&mut added, describer.in_slot(entry, slot));
        }
    }
    description.resources.append(&mut added);
    Ok(description)
}

/// Adds what one stage says of a resource to what the others have said. The largest view of a buffer stands for all.
fn merge(entries: &mut Vec<Resource>, new: Resource) {
    let Some(known) = entries
        .iter_mut()
        .find(|known| (&known.name, &known.slot) == (&new.name, &new.slot))
    else {
        return entries.push(new);
    };
    known.stages.extend(new.stages);
    if new.size > known.size {
        (known.size, known.ty) = (new.size, new.ty);
    }
}

struct Describer<'a> {
    stages: &'a Stages<'a>,
    linked: &'a [link::Resource],
    declared: HashMap<(usize, Global), reflection::Resource>,
    api: Api,
}

impl Describer<'_> {
    /// What one stage's declaration of a resource becomes on the target.
    fn entries_of(&self, number: u32, view: View, settled: Option<&Settled>) -> Vec<Resource> {
        let module = &self.stages.modules[view.stage];
        let (Some(declared), Some(class)) =
            (self.declared.get(&(view.stage, view.global)), ResourceClass::of(module, view.global))
        else {
            return Vec::new();
        };
        let entry = Resource {
            name: raise::slots::outside_name(module, view.global).to_string(),
            kind: kind_of(class, declared.comparison),
            stages: vec![self.stages.stage(view.stage).name()],
            source_name: Some(self.linked[number as usize].name.to_string()),
            from: declared.binding.clone(),
            push_constant: declared.push_constant,
            ty: declared.field.ty.clone(),
            array: declared.field.array.clone(),
            size: declared.block_size,
            readonly: declared.readonly,
            ..Resource::default()
        };
        let Some(settled) = settled else {
            let slot = entry
                .from
                .as_ref()
                .map(|it| Slot { table: "binding", index: it.binding, space: Some(it.set) });
            return vec![Resource { slot, ..entry }];
        };
        let slots = settled.slots.iter().filter(|slot| number_of(slot) == Some(number));
        let entries: Vec<_> = slots.map(|slot| self.in_slot(entry.clone(), slot)).collect();
        let is_constants = matches!(class, ResourceClass::PushConstants | ResourceClass::UniformBuffer);
        if entries.is_empty() && is_constants {
            let name = crate::text::slotless_name(module, view.global, &self.stages.settings[view.stage].target);
            let kind = if self.api == Api::OpenGl { "uniform" } else { entry.kind };
            return vec![Resource { name: name.into(), kind, ..entry }];
        }
        entries
    }

    fn in_slot(&self, entry: Resource, slot: &raise::Slot) -> Resource {
        let key = slot.claim.as_ref().and_then(|claim| claim.key.as_ref());
        let joined = key.and_then(|key| self.linked.get(key.sampler? as usize));
        let table = slot.claim.as_ref().map_or(Table::Buffers, |claim| claim.table);
        // Every target but Vulkan rounds the size of such a block up, and refuses a smaller buffer.
        let is_rounded = matches!(slot.class, ResourceClass::UniformBuffer | ResourceClass::PushConstants);
        let alignment = if is_rounded && self.api != Api::Vulkan { 16 } else { 1 };
        Resource {
            size: entry.size.and_then(|size| size.checked_next_multiple_of(alignment)),
            name: slot.name.clone(),
            kind: kind_of(slot.class, slot.claim.as_ref().is_some_and(|claim| claim.compares)),
            slot: Some(Slot { table: table_name(table, self.api), index: slot.index, space: slot.space }),
            sampler: joined.map(|sampler| JoinedSampler {
                source_name: sampler.name.to_string(),
                from: slot.sampler.map(|it| Binding { set: it.set, binding: it.binding }),
            }),
            ..entry
        }
    }
}

fn kind_of(class: ResourceClass, compares: bool) -> &'static str {
    match class {
        ResourceClass::UniformBuffer => "uniform_buffer",
        ResourceClass::StorageBuffer => "storage_buffer",
        ResourceClass::PushConstants => "push_constants",
        ResourceClass::Texture => "texture",
        ResourceClass::StorageTexture => "storage_texture",
        ResourceClass::Sampler if compares => "comparison_sampler",
        ResourceClass::Sampler => "sampler",
        _ => "acceleration_structure",
    }
}

fn table_name(table: Table, api: Api) -> &'static str {
    let (usual, register) = match table {
        Table::Bindings => ("binding", "binding"),
        Table::Buffers => ("buffer", "buffer"),
        Table::UniformBuffers => ("uniform_buffer", "b"),
        Table::StorageBuffers => ("storage_buffer", "u"),
        Table::AtomicCounters => ("atomic_counter", "u"),
        Table::Textures => ("texture", "t"),
        Table::Images => ("image", "u"),
        Table::Samplers => ("sampler", "s"),
    };
    if api == Api::Direct3D { register } else { usual }
}

/// Describes a stage that is about to be written, and gives what the source has for its inputs and outputs.
pub fn stage(stages: &mut Stages<'_>, index: usize, description: &mut Description) -> Result<Outside, Error> {
    let gathered = reflection::gather(&mut stages.modules[index]);
    let mut all = gathered.map_err(|error| stages.error_in(index, error))?;
    let (module, setting) = (&stages.modules[index], &stages.settings[index]);
    reflection::find_requirements(&mut all, module, &setting.sources);
    let entry = all.entry_points.swap_remove(0);
    let stage = stages.stage(index).name();
    description.stages.push(StageDescription {
        stage,
        file: format!("{stage}.{}", setting.target.extension()),
        entry_point: entry.name,
        workgroup_size: entry.workgroup_size,
        workgroup_memory_size: entry.workgroup_memory_size,
        built_ins: entry.built_ins,
        capabilities: all.capabilities,
        specialization_constants: all.specialization_constants,
    });
    let mut before = Outside::as_named(module);
    if module.entry_points[0].stage != Stage::Fragment {
        before.outputs.clear();
    }
    Ok(before)
}

/// Adds what only the written stage tells. `before` is what [`stage`] gave.
pub fn outside(description: &mut Description, index: usize, before: &Outside, written: &Outside) {
    let stage = &mut description.stages[index];
    stage.entry_point = written.entry.to_string();
    if stage.stage == crate::Stage::Vertex.name() {
        for port in &written.inputs {
            description
                .vertex_attributes
                .push(Attribute { format: vertex_format(port.ty), ..attribute(port) });
        }
    } else if stage.stage == crate::Stage::Fragment.name() {
        if written.outputs.iter().all(|port| port.io.location.is_some()) {
            description.color_outputs.extend(written.outputs.iter().map(attribute));
        } else {
            // The oldest GLSL has one array for all the colours.
            for color in before.outputs.iter().map(attribute) {
                let name = format!("{}[{}]", written.outputs[0].name, color.location);
                description.color_outputs.push(Attribute { name, ..color });
            }
        }
    }
    description.vertex_attributes.sort_by_key(|attribute| attribute.location);
    description
        .color_outputs
        .sort_by_key(|attribute| (attribute.location, attribute.index));
}

fn attribute(port: &Port) -> Attribute {
    Attribute {
        name: port.name.to_string(),
        location: port.io.location.unwrap_or(0),
        ty: numeric_name(port.ty),
        array: port.length,
        format: None,
        semantic: port.io.semantic.to_string(),
        index: port.io.index,
    }
}

/// For a matrix, that of a column.
fn vertex_format(ty: Type) -> Option<String> {
    let stem = match ty.scalar()? {
        Scalar::F32 => "float32",
        Scalar::I32 => "sint32",
        Scalar::U32 => "uint32",
        Scalar::F16 if ty.lanes() != 3 => "float16",
        _ => return None,
    };
    Some(if ty.lanes() == 1 { stem.into() } else { format!("{stem}x{}", ty.lanes()) })
}
