//! Declares what the host binds: resources, constant buffers, push constants, and the uniforms outside any buffer.

use base::{Interner, Name, Result, limits};
use ir::{Access, BindingRequest, RegisterClass, ResourceRole, Space};
use sema::{Field, Function, Storage, Type, Variable, VariableData};

use super::attribute::{attribute_number, number_argument, read_decorations};
use super::declaration::check_declarations;
use super::expression::check_unsigned;
use super::variable::Site;
use super::{Checker, index};
use crate::declared::Declarations;
use crate::declared::blocks::{close_block, open_block, place_after_registers};
use crate::declared::layout::{buffer_pointer, needs_transposing, placement_of, stored_in_registers};
use crate::declared::objects::with_format;
use crate::declared::resources::{ResourceGroup, holds_resources, resource_global};
use crate::declared::types::Declared;
use crate::error::{error, follow_up};
use crate::objects::Kind;
use crate::syntax::{Annotations, Attribute, Modifiers};
use crate::{attributes, syntax};

/// The space that attributes ask for in place of a binding.
fn special_space(interner: &Interner, attributes: &[Attribute]) -> Option<Space> {
    let has = |name| attributes::has(interner, attributes, name);
    if has("vk::push_constant") {
        Some(Space::PushConstant)
    } else if has("vk::shader_record_ext") || has("vk::shader_record_nv") {
        Some(Space::ShaderRecordBufferKHR)
    } else {
        None
    }
}

/// A `cbuffer` or a `tbuffer`. Its members are plain declarations, which join it because it is open.
pub fn declare_buffer<'a>(c: &mut Checker<'_, 'a>, buffer: &'a syntax::Buffer<'a>) -> Result<()> {
    let (space, kind) = if buffer.is_texture {
        (Space::StorageBuffer, Kind::TextureBuffer)
    } else {
        (Space::Uniform, Kind::ConstantBuffer)
    };
    let special = special_space(c.interner, buffer.attributes).or(special_space(c.interner, buffer.annotations.layout));
    let request = binding_request(c, buffer.attributes, buffer.annotations, kind.resource_class())?;
    let block = open_block(c.file, c.file.name(buffer.name), special.unwrap_or(space), buffer.span);
    index::buffer(c, buffer);
    // A buffer inside another is a buffer of its own.
    let outer = c.file.resources.open_buffer.replace(block);
    check_declarations(c, buffer.members);
    let Some(mut block) = std::mem::replace(&mut c.file.resources.open_buffer, outer) else { return Ok(()) };
    // An empty buffer takes no binding.
    if special.is_none() && !block.fields.is_empty() {
        let globals = vec![(block.global, kind)];
        c.file.resources.record(
            &mut c.file.tree.module,
            ResourceGroup { role: ResourceRole::Block, request, globals },
            &[],
        );
    }
    // For Direct3D, the members without a `packoffset` follow those that have one.
    if c.options.is_for_direct3d() {
        block = place_after_registers(c.file, block)?;
    }
    close_block(c.file, block)
}

/// What a declaration says about its bindings. One of a struct has no `class`.
fn binding_request(
    c: &mut Checker<'_, '_>,
    attributes: &[Attribute],
    annotations: &Annotations,
    class: Option<RegisterClass>,
) -> Result<BindingRequest> {
    let mut request = BindingRequest::default();
    if let Some(register) = annotations.register {
        request.space = register.space;
        if let Some((letter, number)) = register.slot
            && let Some(written) = RegisterClass::of_letter(letter)
        {
            // Direct3D 9 had one kind of register for textures and samplers.
            let is_shared = |it| matches!(it, RegisterClass::Sampler | RegisterClass::ShaderResource);
            let is_legacy = is_shared(written) && class.is_some_and(is_shared);
            if class.is_some_and(|class| class != written) && !is_legacy && !c.rules.ignores_register_classes {
                return error(register.span, "this kind of resource cannot go in this kind of register");
            }
            request.register = Some((written, number));
        }
    }
    for attributes in [attributes, annotations.layout] {
        if let Some(attribute) = attributes::find(c.interner, attributes, "vk::binding") {
            request.binding = Some(number_argument(c, attribute, 0)?);
            request.set = set_argument(c, attribute)?;
        }
        request.set = attribute_number(c, attributes, "vk::set")?.or(request.set);
    }
    request.counter_binding = attribute_number(c, attributes, "vk::counter_binding")?;
    request.is_combined = attributes::has(c.interner, attributes, "vk::combinedImageSampler");
    Ok(request)
}

/// The set that may follow the binding in an attribute.
fn set_argument(c: &mut Checker<'_, '_>, attribute: &Attribute) -> Result<Option<u32>> {
    match attribute.arguments.get(1) {
        Some(set) => Ok(Some(check_unsigned(c, set)?)),
        None => Ok(None),
    }
}

/// A variable outside any function that is not `static`.
pub fn declare_uniform(c: &mut Checker<'_, '_>, site: &Site<'_>) -> Result<VariableData> {
    let mut ty = site.declared.ty;
    if let Some(space) = special_space(c.interner, site.attributes) {
        return declare_unbound_buffer(c.file, site, space);
    }
    if !holds_resources(&c.file.tree, ty) {
        return add_buffer_member(c, site, site.name.clone(), ty);
    }
    if let Some(format) = image_format(c.interner, site.attributes)? {
        ty = with_format(c.file, ty, format)?;
    }
    let class = c.kind_of(c.file.tree.types.innermost(ty)).and_then(Kind::resource_class);
    let annotations = site.declarator.annotations;
    let mut group = ResourceGroup {
        role: if class.is_some() { ResourceRole::Variable } else { ResourceRole::Member },
        request: binding_request(c, site.attributes, annotations, class)?,
        globals: Vec::new(),
    };
    let data = split_resources(c, site, site.name.clone(), ty, &mut group)?;
    c.file.resources.record(&mut c.file.tree.module, group, annotations.registers);
    Ok(data)
}

/// A push constant or a shader record, which is written as a struct or as a `ConstantBuffer` of one.
fn declare_unbound_buffer(file: &mut Declarations<'_>, site: &Site<'_>, space: Space) -> Result<VariableData> {
    let span = site.span;
    let mut ty = site.declared.ty;
    if file.kind_of(ty) == Some(Kind::ConstantBuffer) {
        ty = file.argument_of(ty);
    }
    if !matches!(ty, Type::Struct(_)) {
        return error(span, "a push constant or a shader record must be a struct");
    }
    let pointer = buffer_pointer(file, ty, space).map_err(|error| error.or_at(span))?;
    let data = ir::GlobalData { name: site.name.clone(), ty: pointer, span, ..Default::default() };
    let global = file.tree.module.globals.push(data);
    Ok(VariableData { is_const: true, ..VariableData::new(site.name.clone(), ty, Storage::Global(global), span) })
}

/// Declares as uniforms the parameters of the entry function that are marked so or are resources, as glslang does.
pub fn declare_entry_uniforms(c: &mut Checker<'_, '_>, entry: &str) -> Result<()> {
    let is_entry = |function: &&Function| c.file.tree.functions[**function].name == entry;
    let Some(&function) = c.file.functions.free.iter().rfind(is_entry) else { return Ok(()) };
    let Some(syntax) = c.file.functions.syntax_of(function) else { return Ok(()) };
    for (source, parameter) in syntax.parameters.iter().zip(c.file.tree.functions[function].parameters.clone()) {
        let VariableData { ty, name, span, .. } = c.file.tree.variables[parameter].clone();
        if source.ty.modifiers.contains(Modifiers::UNIFORM) || holds_resources(&c.file.tree, ty) {
            let syntax::Parameter { attributes, declarator, .. } = source;
            let modifiers = source.ty.modifiers;
            let declared = Declared { is_coherent: modifiers.contains(Modifiers::COHERENT), ..ty.into() };
            let data = declare_uniform(c, &Site { attributes, modifiers, declarator, declared, name, span })?;
            c.file
                .resources
                .entry_uniforms
                .insert(parameter, c.file.tree.variables.push(data));
        }
    }
    Ok(())
}

/// The format that `vk::image_format("rgba8")` names, or else glslang's `spv::format_rgba8`.
fn image_format(interner: &Interner, attributes: &[Attribute]) -> Result<Option<ir::ImageFormat>> {
    let by_name = |attribute: &Attribute| {
        let name = interner[attribute.name.symbol].strip_prefix("format_")?;
        Some((Name::from(name), attribute.name.span))
    };
    let written = match attributes::find(interner, attributes, "vk::image_format") {
        Some(attribute) => Some((attributes::text_argument(interner, attribute, 0)?, attribute.name.span)),
        None => attributes.iter().find_map(by_name),
    };
    let Some((name, span)) = written else { return Ok(None) };
    // But for these and for case, the names are SPIR-V's.
    let name = name.replace('_', "").replace("r11g11b10f", "r11fg11fb10f");
    let formats = spirv::Kind::ImageFormat.table().enumerants;
    match formats.iter().find(|format| format.name().eq_ignore_ascii_case(&name)) {
        Some(format) => Ok(Some(ir::ImageFormat(format.number))),
        None => error(span, format!("unknown image format `{name}`")),
    }
}

/// Adds a member to the open `cbuffer`, or else to the buffer of loose uniforms.
fn add_buffer_member(c: &mut Checker<'_, '_>, site: &Site<'_>, name: Name, ty: Type) -> Result<VariableData> {
    let span = site.span;
    c.file.require_sized(ty, span)?;
    if c.file.resources.open_buffer.is_none() && c.file.resources.loose_uniforms.is_none() {
        let block = open_block(c.file, c.rules.loose_uniforms_name.into(), Space::Uniform, span);
        let group = ResourceGroup::implied(ResourceRole::LooseUniforms, block.global, Kind::ConstantBuffer);
        c.file.resources.record(&mut c.file.tree.module, group, &[]);
        c.file.resources.loose_uniforms = Some(block);
    }
    if let Some(attribute) = attributes::find(c.interner, site.attributes, "vk::global_cbuffer_binding") {
        bind_loose_uniforms(c, attribute)?;
    }
    let stored = stored_in_registers(c.file, ty, site.declared.order)?;
    let is_transposed = needs_transposing(c.file, stored, site.declared.order);
    let mut field = Field::new(name.clone(), stored, span);
    field.is_transposed = is_transposed;
    field.placement = place_member(c, site, ty)?;

    let resources = &mut c.file.resources;
    let Some(block) = resources.open_buffer.as_mut().or(resources.loose_uniforms.as_mut()) else { return follow_up() };
    // DXC starts a new register wherever minimum precision begins or ends.
    let is_relaxed = ty.base().is_some_and(|base| base.flavor.is_relaxed());
    let was_relaxed = std::mem::replace(&mut block.ends_relaxed, is_relaxed);
    if is_relaxed != was_relaxed && field.placement.offset.is_none() && c.options.is_for_direct3d() {
        field.placement.alignment = Some(16);
    }
    let mut storage = Storage::Member(block.global, block.fields.len() as u32);
    block.fields.push(field);

    // The user's variable is a view of the member, through each way in which that is stored differently.
    let mut stored_as = |storage| {
        c.file
            .tree
            .variables
            .push(VariableData::new(name.clone(), stored, storage, span))
    };
    if is_transposed {
        storage = Storage::Transposed(stored_as(storage));
    }
    if stored != ty {
        storage = Storage::Converted(stored_as(storage));
    }
    Ok(VariableData { is_const: true, ..VariableData::new(name, ty, storage, span) })
}

/// Any one of the loose uniforms may say where the buffer of them all goes.
fn bind_loose_uniforms(c: &mut Checker<'_, '_>, attribute: &Attribute) -> Result<()> {
    let binding = number_argument(c, attribute, 0)?;
    let set = set_argument(c, attribute)?.unwrap_or(0);
    if let Some(block) = &c.file.resources.loose_uniforms
        && let Some(resource) = &mut c.file.tree.module.globals[block.global].resource
    {
        resource.request.binding = Some(binding);
        resource.request.set = Some(set);
    }
    Ok(())
}

/// What the source and the dialect say about where a member of type `ty` goes in its buffer.
fn place_member(c: &mut Checker<'_, '_>, site: &Site<'_>, ty: Type) -> Result<ir::Placement> {
    let annotations = site.declarator.annotations;
    let is_loose = c.file.resources.open_buffer.is_none();
    let mut placement = placement_of(c.file, Declared { ty, ..site.declared });
    if is_loose && c.rules.aligns_loose_uniforms_strictly && !ty.shape().is_grid() {
        placement.alignment = ty
            .scalar()
            .map(|scalar| scalar.bytes() * ty.shape().count().next_power_of_two());
    }
    // The register of a struct that also holds resources is meant for those.
    let is_whole = ty == site.declared.ty;
    if let Some(register) = annotations.register {
        match register.slot {
            Some(('t' | 's' | 'u', _)) if is_whole && !c.rules.ignores_register_classes => {
                return error(register.span, "only a resource can go in this kind of register");
            }
            Some(('c', number)) if is_loose => placement.offset = Some(number.saturating_mul(16)),
            _ => {}
        }
    }
    let offset = attribute_number(c, site.attributes, "vk::offset")?;
    placement.offset = offset.or(annotations.pack_offset).or(placement.offset);
    Ok(placement)
}

/// Makes a global of each resource in a `ty`, which get bindings in a row. What else it holds joins a buffer.
fn split_resources(
    c: &mut Checker<'_, '_>,
    site: &Site<'_>,
    name: Name,
    ty: Type,
    group: &mut ResourceGroup,
) -> Result<VariableData> {
    if !holds_resources(&c.file.tree, ty) {
        return add_buffer_member(c, site, name, ty);
    }
    let types = &c.file.tree.types;
    let element = types.innermost(ty);
    let summary = types.summary(ty);
    let is_flattened = c.options.flatten_resource_arrays && types.as_array(ty).is_some_and(|it| it.length.is_some());
    let storage = match c.kind_of(element) {
        // Vulkan has no arrays of arrays of resources.
        Some(_) if !is_flattened && summary.depth > 1 => {
            limits::TYPE_BYTES.check(summary.leaves, site.span)?;
            let tree = &mut c.file.tree;
            let length = (summary.leaves > 0).then(|| tree.module.number(summary.leaves as u32));
            let linear = tree.types.array(&mut tree.module, element, length)?;
            let all = split_resources(c, site, name.clone(), linear, group)?;
            Storage::Linear(c.file.tree.variables.push(all))
        }
        Some(kind) if !is_flattened => {
            let (global, storage) = resource_global(c.file, name.clone(), ty, site.declared.range, site.span)?;
            qualify_resource(c, site, global, kind)?;
            group.globals.push((global, kind));
            storage
        }
        _ => Storage::Parts(split_parts(c, site, &name, ty, group)?),
    };
    Ok(VariableData { is_const: true, ..VariableData::new(name, ty, storage, site.span) })
}

/// A variable for each field or element of a `ty`, named as the source would reach it.
fn split_parts(
    c: &mut Checker<'_, '_>,
    site: &Site<'_>,
    name: &str,
    ty: Type,
    group: &mut ResourceGroup,
) -> Result<Vec<Variable>> {
    c.file.require_sized(ty, site.span)?;
    limits::UNROLL_ITERATIONS.check(group.globals.len() / 64, site.span)?;
    let mut parts = Vec::new();
    for index in 0..c.file.tree.types.part_count(ty).unwrap_or(0) {
        let name = match c.file.tree.types.fields(ty).get(index as usize) {
            Some(field) => format!("{name}.{}", field.name),
            None => format!("{name}[{index}]"),
        };
        let mut declared = site.declared;
        if let Type::Struct(id) = ty
            && let Some(field) = c.file.resources.qualified_fields.get(&(id, index))
        {
            declared.is_coherent |= field.is_coherent;
            declared.range = field.range;
        }
        let site = Site { declared, name: site.name.clone(), ..*site };
        let part = split_resources(c, &site, name.into(), c.file.tree.types.part(ty, index), group)?;
        parts.push(c.file.tree.variables.push(part));
    }
    Ok(parts)
}

/// Gives the global of a resource what the attributes and modifiers of its declaration say.
fn qualify_resource(c: &mut Checker<'_, '_>, site: &Site<'_>, global: ir::Global, kind: Kind) -> Result<()> {
    let decorations = read_decorations(c, site.attributes)?;
    let attachment = attribute_number(c, site.attributes, "vk::input_attachment_index")?;
    let data = &mut c.file.tree.module.globals[global];
    data.decorations.extend(decorations);
    data.input_attachment = attachment;
    data.access
        .set(Access::COHERENT, site.declared.is_coherent || kind.is_ordered());
    if attributes::has(c.interner, site.attributes, "vk::nonwritable") {
        data.access |= Access::READ_ONLY;
    }
    if attributes::has(c.interner, site.attributes, "vk::nonreadable") {
        data.access |= Access::WRITE_ONLY;
    }
    Ok(())
}
