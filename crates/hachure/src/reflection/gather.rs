//! Reads the interface off a module.

use std::collections::BTreeMap;

use base::{HashMap, Result, SideTable};
use ir::{
    Access, ConstKind, Dim, Global, Io, Layout, LayoutData, MatrixOrder, Module, Pointer, ResourceKind, Space, Type,
    TypeData,
};
use passes::resources::{Usage, trace_resources};
use raise::ResourceClass;
use spirv::SourceLanguage;

use super::names::{image_name, numeric_name};
use super::{Binding, EntryPoint, Field, Reflection, Resource, Scalar, SpecializationConstant, needs};
use crate::Stage;

pub fn gather(module: &mut Module) -> Result<Reflection> {
    let (mut all, resources) = gather_each(module, "")?;
    for (global, resource) in resources {
        if let Some(list) = list_of(&mut all, module, global) {
            list.push(resource);
        }
    }
    Ok(all)
}

/// Like [`gather`], but it gives the resources apart, each with its global. The keys of types start with `prefix`.
pub fn gather_each(module: &mut Module, prefix: &str) -> Result<(Reflection, Vec<(Global, Resource)>)> {
    let declared_sizes = super::sizes::declared_sizes(module)?;
    let mut uses = Vec::new();
    let mut entry_points = Vec::new();
    for entry in module.entry_points.clone() {
        let used = module.globals_used(module.callees_first([entry.function])?);
        let mut listed = entry_point(module, &entry);
        listed.built_ins = needs::built_ins(module, &used);
        if entry.stage.has_workgroups() {
            listed.workgroup_memory_size = needs::workgroup_memory_size(module, &used).ok();
        }
        entry_points.push(listed);
        uses.push(used);
    }
    let module = &*module;
    let mut gatherer = Gatherer {
        uses,
        prefix,
        usage: sampler_usage(module)?,
        module,
        declared_sizes,
        types: BTreeMap::new(),
        keys: HashMap::default(),
    };
    let mut all = Reflection {
        entry_points,
        specialization_constants: module
            .constants()
            .filter_map(|constant| specialization(module, constant))
            .collect(),
        ..Reflection::default()
    };
    let mut resources = Vec::new();
    for global in module.globals.handles() {
        if list_of(&mut all, module, global).is_some() {
            resources.push((global, gatherer.resource(global)));
        }
    }
    Ok((Reflection { types: gatherer.types, ..all }, resources))
}

fn entry_point(module: &Module, entry: &ir::EntryPoint) -> EntryPoint {
    let id = |size: ir::Const| {
        if let ConstKind::Specialization(spec) = module[size].kind {
            module.specializations[spec].id
        } else {
            None
        }
    };
    EntryPoint {
        name: entry.name.to_string(),
        mode: Stage::from_ir(entry.stage).short_name(),
        workgroup_size: entry
            .workgroup_size
            .map(|all| all.map(|it| id(it).or(module.as_u32(module.default_of(it))).unwrap_or(0))),
        workgroup_size_is_spec_constant_id: entry.workgroup_size.map(|all| all.map(|it| id(it).is_some())),
        ..EntryPoint::default()
    }
}

/// Only its uses tell whether a sampler compares, where the source does not say.
fn sampler_usage(module: &Module) -> Result<SideTable<Global, Usage>> {
    let is_sampler = |global| ResourceClass::of(module, global) == Some(ResourceClass::Sampler);
    if !module
        .globals
        .iter()
        .any(|(global, data)| data.resource.is_none() && is_sampler(global))
    {
        return Ok(SideTable::default());
    }
    Ok(trace_resources(module, module.roots())?.usage)
}

pub fn binding(ir::Binding { set, binding }: ir::Binding) -> Binding {
    Binding { set, binding }
}

fn specialization(module: &Module, constant: ir::Const) -> Option<SpecializationConstant> {
    let ConstKind::Specialization(spec) = module[constant].kind else { return None };
    let (ty, ir::Specialization { id, default, .. }) = (module[constant].ty, &module.specializations[spec]);
    let default_value = match default.scalar() {
        ir::Scalar::Bool => Scalar::Bool(default.to_bool()),
        scalar if scalar.is_float() => Scalar::Float(default.to_float()),
        _ => Scalar::Integer(default.to_integer()),
    };
    let name = module
        .constant_names
        .get(&constant)
        .map(ToString::to_string)
        .unwrap_or_default();
    Some(SpecializationConstant { name, id: (*id)?, ty: numeric_name(ty), default_value })
}

/// The list in which a global belongs, if any.
fn list_of<'a>(all: &'a mut Reflection, module: &Module, global: Global) -> Option<&'a mut Vec<Resource>> {
    let pointer = module.pointer_of(global);
    Some(match (pointer.space, module.types.get(module.types.innermost(pointer.pointee))) {
        _ if module.globals[global].io.built_in.is_some() || module.globals[global].heap.is_some() => return None,
        (Space::Input, _) => &mut all.inputs,
        (Space::Output, _) => &mut all.outputs,
        (Space::Uniform, _) => &mut all.ubos,
        (Space::StorageBuffer, _) => &mut all.ssbos,
        (Space::PushConstant, _) => &mut all.push_constants,
        (Space::AtomicCounter, _) => &mut all.counters,
        (Space::ShaderRecordBufferKHR, _) => &mut all.shader_record_buffers,
        (Space::UniformConstant, TypeData::Combined(_)) => &mut all.textures,
        (Space::UniformConstant, TypeData::Image(image)) if image.dim == Dim::SubpassData => &mut all.subpass_inputs,
        (Space::UniformConstant, TypeData::Image(image)) if image.storage => &mut all.images,
        (Space::UniformConstant, TypeData::Image(_)) => &mut all.separate_images,
        (Space::UniformConstant, TypeData::Sampler) => &mut all.separate_samplers,
        (Space::UniformConstant, TypeData::AccelerationStructure) => &mut all.acceleration_structures,
        (Space::UniformConstant, TypeData::Opaque(_)) => &mut all.tensors,
        _ => return None,
    })
}

struct Gatherer<'a> {
    module: &'a Module,
    declared_sizes: SideTable<Global, Option<u32>>,
    /// For each entry point, the globals that its code mentions.
    uses: Vec<SideTable<Global, bool>>,
    usage: SideTable<Global, Usage>,
    prefix: &'a str,
    types: BTreeMap<String, Field>,
    keys: HashMap<(Type, Option<Layout>), String>,
}

impl Gatherer<'_> {
    fn resource(&mut self, global: Global) -> Resource {
        let module = self.module;
        let (data, pointer) = (&module.globals[global], module.pointer_of(global));
        let (inner, layout) = (
            module.types.innermost(pointer.pointee),
            pointer.layout.map(|it| module.layouts.one_buffer(it)),
        );
        let block = module
            .types
            .as_struct(inner)
            .filter(|it| it.io_block || matches!(pointer.space, Space::Uniform | Space::StorageBuffer));
        // HLSL's buffers share their types, so they go by their own names.
        let is_shared = || module.globals.values().filter(|it| it.ty == data.ty).count() > 1;
        let is_hlsl = module.origin.language == SourceLanguage::HLSL
            || module.origin.language == SourceLanguage::Unknown && is_shared();
        let goes_by_own = pointer.space == Space::StorageBuffer && is_hlsl;
        let name = block
            .map(|it| &it.name)
            .filter(|it| !it.is_empty() && !goes_by_own)
            .unwrap_or(&data.name);
        let users = module.entry_points.iter().zip(&self.uses).filter(|(_, uses)| uses[global]);
        Resource {
            used_by: users.map(|(entry, _)| entry.name.to_string()).collect(),
            field: self.field(name, pointer.pointee, pointer.layout, &data.io),
            binding: data.binding.map(binding),
            instance_name: block.map(|_| data.name.to_string()),
            block_size: self.declared_sizes[global].or(layout.map(|layout| module.extent(inner, layout))),
            push_constant: pointer.space == Space::PushConstant,
            input_attachment_index: data.input_attachment,
            format: module
                .types
                .as_image(inner)
                .and_then(|image| ir::FormatData::of(image.format))
                .map(|format| format.name.into()),
            counter: data.counter.map(|counter| module.globals[counter].name.to_string()),
            comparison: match module.types.get(inner) {
                TypeData::Combined(image) => image.depth,
                TypeData::Sampler => {
                    self.usage[global].contains(Usage::COMPARED)
                        || data.resource.is_some_and(|it| it.kind == ResourceKind::ComparisonSampler)
                }
                _ => false,
            },
            readonly: data.access.contains(Access::READ_ONLY),
            writeonly: data.access.contains(Access::WRITE_ONLY),
            restrict: data.access.contains(Access::RESTRICT),
            coherent: data.access.contains(Access::COHERENT),
            volatile: data.access.contains(Access::VOLATILE),
        }
    }

    fn field(&mut self, name: &str, mut ty: Type, mut layout: Option<Layout>, io: &Io) -> Field {
        let (module, &Io { location, component, index, .. }) = (self.module, io);
        let mut field = Field {
            name: name.into(),
            location,
            component,
            index,
            semantic: io.semantic.to_string(),
            ..Field::default()
        };
        while let TypeData::Array { element, length } = module.types.get(ty) {
            field.array.insert(0, module.part_count(ty).unwrap_or(0));
            field
                .array_size_is_literal
                .insert(0, length.is_none_or(|length| module.is_known(length)));
            ty = element;
            match layout.map(|it| &module.layouts[it]) {
                Some(&LayoutData::Array { stride, element }) => {
                    field.array_stride.get_or_insert(stride);
                    layout = Some(element);
                }
                Some(&LayoutData::Buffers(element)) => layout = Some(element),
                _ => {}
            }
        }
        if let Some(&LayoutData::Matrix { stride, order }) = layout.map(|it| &module.layouts[it]) {
            (field.matrix_stride, field.row_major) = (Some(stride), order == MatrixOrder::RowMajor);
        }
        Field { ty: self.type_name(ty, layout), physical_pointer: module.types.as_pointer(ty).is_some(), ..field }
    }

    /// GLSL's name for a type, or its key among the types.
    fn type_name(&mut self, ty: Type, layout: Option<Layout>) -> String {
        let types = &self.module.types;
        match types.get(ty) {
            TypeData::Pointer(Pointer { pointee, layout, .. })
                if types.is_array(pointee) || types.as_pointer(pointee).is_some() =>
            {
                self.keyed(pointee, layout, Self::indirect)
            }
            TypeData::Pointer(pointer) => self.type_name(pointer.pointee, pointer.layout),
            TypeData::Struct(_) => self.keyed(ty, layout, Self::structure),
            TypeData::Image(image) => image_name(image, if image.storage { "image" } else { "texture" }),
            TypeData::Combined(image) => image_name(image, "sampler") + if image.depth { "Shadow" } else { "" },
            TypeData::Sampler => "sampler".into(),
            TypeData::AccelerationStructure => "accelerationStructureNV".into(),
            _ if let Some((scalar, lanes)) = self.module.long_vector_lanes(ty) => {
                format!("vector<{}, {lanes}>", scalar.glsl_name())
            }
            TypeData::Opaque(handle) => match types[handle].operands[..] {
                [ir::OpaqueOperand::Type(element), ir::OpaqueOperand::Const(rank), ..] => {
                    format!("tensorARM<{}, {}u>", numeric_name(element), self.module.as_u32(rank).unwrap_or(0))
                }
                _ => types[handle].op.to_string(),
            },
            _ => numeric_name(ty),
        }
    }

    fn keyed(
        &mut self,
        ty: Type,
        layout: Option<Layout>,
        describe: fn(&mut Self, Type, Option<Layout>) -> Field,
    ) -> String {
        if let Some(key) = self.keys.get(&(ty, layout)) {
            return key.clone();
        }
        // The key is there before the description, since a struct may point to itself.
        let key = format!("{}_{}", self.prefix, self.keys.len() + 1);
        self.keys.insert((ty, layout), key.clone());
        let field = describe(self, ty, layout);
        self.types.insert(key.clone(), field);
        key
    }

    /// An array or a pointer that a device address points to is a type of its own, named after what it leads to.
    fn indirect(&mut self, ty: Type, layout: Option<Layout>) -> Field {
        let (types, element) = (&self.module.types, self.module.types.innermost(ty));
        let mut end = element;
        while let Some(pointer) = types.as_pointer(end) {
            end = types.innermost(pointer.pointee);
        }
        let name = types
            .as_struct(end)
            .map_or_else(|| numeric_name(end), |data| data.name.to_string());
        match self.field(&name, ty, layout, &Io::default()) {
            field if field.physical_pointer && element != ty => {
                Field { ty: self.keyed(element, Some(Layout::PLAIN), Self::indirect), physical_pointer: false, ..field }
            }
            field => field,
        }
    }

    fn structure(&mut self, ty: Type, layout: Option<Layout>) -> Field {
        let module = self.module;
        let places = layout.map_or(&[][..], |layout| module.layouts.members(layout));
        let member = |(index, member): (usize, &ir::Member)| {
            let (offset, layout) = places.get(index).copied().unzip();
            Field { offset, ..self.field(&member.name, member.ty, layout, &member.io) }
        };
        let members = Some(module.types.members(ty).iter().enumerate().map(member).collect());
        Field {
            name: module.types.as_struct(ty).map(|data| data.name.to_string()).unwrap_or_default(),
            members,
            ..Field::default()
        }
    }
}
