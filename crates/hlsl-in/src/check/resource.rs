//! What the host binds: resources, constant buffers, push constants, and the uniforms outside any buffer.

use base::{Diagnostic, Interner, Name, Result, limits};
use ir::{Access, BindingRequest, RegisterClass, ResourceRole, Space};
use sema::{Field, Storage, Type, VariableData};

use super::Checker;
use super::attribute::{attribute_number, number_argument, read_decorations};
use super::declaration::check_declarations;
use super::expression::check_unsigned;
use super::variable::Site;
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
    let is_record =
        ["vk::shader_record_ext", "vk::shader_record_nv"].iter().any(|it| attributes::has(interner, attributes, it));
    let is_pushed = attributes::has(interner, attributes, "vk::push_constant");
    is_pushed.then_some(Space::PushConstant).or(is_record.then_some(Space::ShaderRecordBufferKHR))
}

pub fn declare_buffer<'a>(c: &mut Checker<'_, 'a>, buffer: &'a syntax::Buffer<'a>) -> Result<()> {
    let (space, kind) = if buffer.is_texture {
        (Space::StorageBuffer, Kind::TextureBuffer)
    } else {
        (Space::Uniform, Kind::ConstantBuffer)
    };
    let special = special_space(c.interner, buffer.attributes).or(special_space(c.interner, buffer.annotations.layout));
    let request = binding_request(c, buffer.attributes, buffer.annotations, kind.resource_class())?;
    let block = open_block(c.file, c.file.name(buffer.name), special.unwrap_or(space), buffer.span);
    let outer = c.file.resources.open_buffer.replace(block);
    check_declarations(c, buffer.members);
    let Some(mut block) = std::mem::replace(&mut c.file.resources.open_buffer, outer) else { return Ok(()) };
    if special.is_none() && !block.fields.is_empty() {
        let globals = vec![(block.global, kind)];
        c.file.resources.record(
            &mut c.file.tree.module,
            ResourceGroup { role: ResourceRole::Block, request, globals },
            &[],
        );
    }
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
        let written = register.slot.and_then(|(letter, number)| Some((RegisterClass::of_letter(letter)?, number)));
        // Direct3D 9 kept textures in the samplers' registers.
        let is_legacy = |pair| pair == (RegisterClass::Sampler, RegisterClass::ShaderResource);
        if written.zip(class).is_some_and(|((written, _), class)| written != class && !is_legacy((written, class)))
            && !c.rules.ignores_register_classes
        {
            return error(register.span, "this kind of resource cannot go in this kind of register");
        }
        (request.register, request.space) = (written, register.space);
    }
    for attributes in [attributes, annotations.layout] {
        if let Some(attribute) = attributes::find(c.interner, attributes, "vk::binding") {
            request.binding = Some(number_argument(c, attribute, 0)?);
            request.set = attribute.arguments.get(1).map(|set| check_unsigned(c, set)).transpose()?;
        }
        request.set = attribute_number(c, attributes, "vk::set")?.or(request.set);
    }
    request.counter_binding = attribute_number(c, attributes, "vk::counter_binding")?;
    request.is_combined = attributes::has(c.interner, attributes, "vk::combinedImageSampler");
    Ok(request)
}

/// A variable outside any function that is not `static`.
pub fn declare_uniform(c: &mut Checker<'_, '_>, site: &Site<'_>) -> Result<VariableData> {
    let (mut ty, span) = (site.declared.ty, site.span);
    if let Some(space) = special_space(c.interner, site.attributes) {
        ty = if c.kind_of(ty) == Some(Kind::ConstantBuffer) { c.file.argument_of(ty) } else { ty };
        if !matches!(ty, Type::Struct(_)) {
            return error(span, "a push constant or a shader record must be a struct");
        }
        let pointer = buffer_pointer(c.file, ty, space).map_err(|error| error.or_at(span))?;
        let global = c.file.tree.module.globals.push(ir::GlobalData {
            name: site.name.clone(),
            ty: pointer,
            span,
            ..Default::default()
        });
        return Ok(VariableData {
            is_const: true,
            ..VariableData::new(site.name.clone(), ty, Storage::Global(global), span)
        });
    }
    if !holds_resources(&c.file.tree, ty) {
        return add_buffer_member(c, site, site.name.clone(), ty);
    }
    if let Some(format) = image_format(c.file, site.attributes)? {
        ty = with_format(c.file, ty, format)?;
    }
    let class = c.kind_of(c.file.tree.types.innermost(ty)).and_then(Kind::resource_class);
    let annotations = site.declarator.annotations;
    let mut declaration = ResourceGroup {
        role: if class.is_some() { ResourceRole::Variable } else { ResourceRole::Member },
        request: binding_request(c, site.attributes, annotations, class)?,
        globals: Vec::new(),
    };
    let data = split_resources(c, site, site.name.clone(), ty, &mut declaration)?;
    c.file.resources.record(&mut c.file.tree.module, declaration, annotations.registers);
    Ok(data)
}

/// Declares as uniforms the parameters of the entry function that are marked so or are resources, as glslang does.
pub fn declare_entry_uniforms(c: &mut Checker<'_, '_>, entry: &str) -> Result<()> {
    let function = c.file.functions.free.iter().copied().rfind(|&it| c.file.tree.functions[it].name == entry);
    let Some((function, syntax)) = function.and_then(|it| Some((it, c.file.functions.syntax_of(it)?))) else {
        return Ok(());
    };
    for (source, parameter) in syntax.parameters.iter().zip(c.file.tree.functions[function].parameters.clone()) {
        let VariableData { ty, name, span, .. } = c.file.tree.variables[parameter].clone();
        if source.ty.modifiers.contains(Modifiers::UNIFORM) || holds_resources(&c.file.tree, ty) {
            let (attributes, modifiers, declarator) = (source.attributes, source.ty.modifiers, &source.declarator);
            let declared = Declared { is_coherent: modifiers.contains(Modifiers::COHERENT), ..ty.into() };
            let data = declare_uniform(c, &Site { attributes, modifiers, declarator, declared, name, span })?;
            c.file.resources.entry_uniforms.insert(parameter, c.file.tree.variables.push(data));
        }
    }
    Ok(())
}

fn image_format(file: &mut Declarations<'_>, attributes: &[Attribute]) -> Result<Option<ir::ImageFormat>> {
    let spelt =
        attributes.iter().find_map(|it| file.text(it.name).strip_prefix("format_").map(|name| (Name::from(name), it)));
    let named = attributes::find(file.interner, attributes, "vk::image_format")
        .map(|it| attributes::text_argument(file.interner, it, 0).map(|name| (name, it)))
        .transpose()?;
    let Some((name, attribute)) = named.or(spelt) else { return Ok(None) };
    let name = name.replace('_', "").replace("r11g11b10f", "r11fg11fb10f");
    let formats = spirv::Kind::ImageFormat.table().enumerants;
    let format =
        formats.iter().find(|format| format.name().eq_ignore_ascii_case(&name)).map(|it| ir::ImageFormat(it.number));
    format.map(Some).ok_or_else(|| Diagnostic::error(attribute.name.span, format!("unknown image format `{name}`")))
}

/// Adds a member to the open `cbuffer`, or else to the buffer of loose uniforms.
fn add_buffer_member(c: &mut Checker<'_, '_>, site: &Site<'_>, name: Name, ty: Type) -> Result<VariableData> {
    c.file.require_sized(ty, site.span)?;
    if c.file.resources.open_buffer.is_none() && c.file.resources.loose_uniforms.is_none() {
        let block = open_block(c.file, c.rules.loose_uniforms_name.into(), Space::Uniform, site.span);
        let declaration = ResourceGroup::implied(ResourceRole::LooseUniforms, block.global, Kind::ConstantBuffer);
        c.file.resources.record(&mut c.file.tree.module, declaration, &[]);
        c.file.resources.loose_uniforms = Some(block);
    }
    if let Some(attribute) = attributes::find(c.interner, site.attributes, "vk::global_cbuffer_binding") {
        let binding = number_argument(c, attribute, 0)?;
        let set = attribute.arguments.get(1).map_or(Ok(0), |set| check_unsigned(c, set))?;
        if let Some(block) = &c.file.resources.loose_uniforms
            && let Some(resource) = &mut c.file.tree.module.globals[block.global].resource
        {
            resource.request.binding = Some(binding);
            resource.request.set = Some(set);
        }
    }
    let stored = stored_in_registers(c.file, ty, site.declared.order)?;
    let mut field = Field::new(name.clone(), stored, site.span);
    let is_transposed = needs_transposing(c.file, stored, site.declared.order);
    field.is_transposed = is_transposed;
    field.placement = placement_of(c.file, Declared { ty, ..site.declared });
    if c.rules.aligns_loose_uniforms_strictly && c.file.resources.open_buffer.is_none() && !ty.shape().is_grid() {
        // glslang packs its buffer of loose uniforms by plain std140.
        field.placement.alignment = ty.scalar().map(|scalar| scalar.bytes() * ty.shape().count().next_power_of_two());
    }
    let annotations = site.declarator.annotations;
    let is_misplaced = |it: &syntax::Register| it.slot.is_some_and(|(letter, _)| "tsu".contains(letter));
    if let Some(register) = annotations
        .register
        .filter(|it| is_misplaced(it) && ty == site.declared.ty && !c.rules.ignores_register_classes)
    {
        return error(register.span, "only a resource can go in this kind of register");
    }
    let register = annotations
        .register
        .and_then(|it| it.slot)
        .filter(|&(letter, _)| letter == 'c' && c.file.resources.open_buffer.is_none());
    let offset = attribute_number(c, site.attributes, "vk::offset")?.or(annotations.pack_offset);
    field.placement.offset = offset.or(register.map(|(_, number)| number.saturating_mul(16)));
    let Some(block) = c.file.resources.open_buffer.as_mut().or(c.file.resources.loose_uniforms.as_mut()) else {
        return follow_up();
    };
    // DXC starts a new register wherever minimum precision begins or ends.
    let is_relaxed = ty.base().is_some_and(|base| base.flavor.is_relaxed());
    let was_relaxed = std::mem::replace(&mut block.ends_relaxed, is_relaxed);
    if is_relaxed != was_relaxed && field.placement.offset.is_none() && c.options.is_for_direct3d() {
        field.placement.alignment = Some(16);
    }
    block.fields.push(field);
    let mut storage = Storage::Member(block.global, block.fields.len() as u32 - 1);
    if is_transposed {
        let member = VariableData::new(name.clone(), stored, storage, site.span);
        storage = Storage::Transposed(c.file.tree.variables.push(member));
    }
    if stored != ty {
        storage =
            Storage::Converted(c.file.tree.variables.push(VariableData::new(name.clone(), stored, storage, site.span)));
    }
    Ok(VariableData { is_const: true, ..VariableData::new(name, ty, storage, site.span) })
}

/// Makes a global of each resource in a `ty`, which get bindings in a row.
fn split_resources(
    c: &mut Checker<'_, '_>,
    site: &Site<'_>,
    name: Name,
    ty: Type,
    declaration: &mut ResourceGroup,
) -> Result<VariableData> {
    let types = &c.file.tree.types;
    let is_whole = types.as_array(ty).is_none_or(|array| !c.options.flatten_resource_arrays || array.length.is_none());
    let storage = match c.kind_of(types.innermost(ty)).filter(|kind| kind.resource_class().is_some()) {
        _ if !holds_resources(&c.file.tree, ty) => return add_buffer_member(c, site, name, ty),
        // Vulkan has no arrays of arrays of resources.
        Some(_) if is_whole && types.summary(ty).depth > 1 => {
            let (element, count) = (types.innermost(ty), types.summary(ty).leaves);
            limits::TYPE_BYTES.check(count, site.span)?;
            let length = (count > 0).then(|| c.file.tree.module.number(count as u32));
            let all = c.file.tree.types.array(&mut c.file.tree.module, element, length)?;
            let all = split_resources(c, site, name.clone(), all, declaration)?;
            Storage::Linear(c.file.tree.variables.push(all))
        }
        Some(kind) if is_whole => {
            let (global, storage) = resource_global(c.file, name.clone(), ty, site.declared.range, site.span)?;
            let decorations = read_decorations(c, site.attributes)?;
            let limits = [("vk::nonwritable", Access::READ_ONLY), ("vk::nonreadable", Access::WRITE_ONLY)];
            let access: Access = limits
                .into_iter()
                .filter(|it| attributes::has(c.interner, site.attributes, it.0))
                .map(|it| it.1)
                .collect();
            let attachment = attribute_number(c, site.attributes, "vk::input_attachment_index")?;
            let data = &mut c.file.tree.module.globals[global];
            data.access.set(Access::COHERENT, site.declared.is_coherent || kind.is_ordered());
            data.access |= access;
            (data.decorations, data.input_attachment) =
                ([std::mem::take(&mut data.decorations), decorations].concat(), attachment);
            declaration.globals.push((global, kind));
            storage
        }
        _ => {
            c.file.require_sized(ty, site.span)?;
            limits::UNROLL_ITERATIONS.check(declaration.globals.len() / 64, site.span)?;
            let mut parts = Vec::new();
            for index in 0..c.file.tree.types.part_count(ty).unwrap_or(0) {
                let field = c.file.tree.types.fields(ty).get(index as usize);
                let name = field.map_or_else(|| format!("{name}[{index}]"), |field| format!("{name}.{}", field.name));
                let mut declared = site.declared;
                if let Type::Struct(id) = ty
                    && let Some(field) = c.file.resources.qualified_fields.get(&(id, index))
                {
                    declared.is_coherent |= field.is_coherent;
                    declared.range = field.range;
                }
                let site = &Site { declared, name: site.name.clone(), ..*site };
                let part = split_resources(c, site, name.into(), c.file.tree.types.part(ty, index), declaration)?;
                parts.push(c.file.tree.variables.push(part));
            }
            Storage::Parts(parts)
        }
    };
    Ok(VariableData { is_const: true, ..VariableData::new(name, ty, storage, site.span) })
}
