//! Finishes the program: sizes what has no length, lays the buffers out, and lowers `main`.

use base::{Result, Span};
use ir::{Annotation, EntryPoint, LayoutData, Module, Space, Stage};
use sema::Type;
use spirv::{Capability, Decoration};

use crate::parser::{Parser, error};
use crate::{coherence, slots};

/// How many views the per-view outputs of NVIDIA's mesh shaders have room for.
pub const MESH_VIEWS: u32 = 4;

pub fn link(parser: &mut Parser<'_>) -> Result<Module> {
    let main = parser.interner.find("main").and_then(|name| parser.overloads.get(&name)?.first().copied());
    let Some(main) = main.filter(|&main| parser.tree.functions[main].body.is_some()) else {
        return error(parser.span(), "the shader has no `void main()`");
    };
    parser.complete_modes(parser.tree.functions[main].span)?;
    let function = parser.tree.lower(&[main], &[], &parser.intrinsics)?[0];
    let reached = parser.tree.module.callees_first([function])?;
    slots::assign_bindings(parser, &reached);
    slots::assign_locations(parser)?;
    slots::assign_strides(parser);

    let stage = match parser.dialect.stage {
        Stage::Mesh if parser.dialect.has("NV_mesh_shader") => Stage::MeshNv,
        Stage::Task if parser.dialect.has("NV_mesh_shader") => Stage::TaskNv,
        stage => stage,
    };
    let mut entry = EntryPoint::new("main", stage, function);
    let has_size = stage.has_workgroups() && !parser.modes.has(ir::ExecutionMode::TileShadingRateQCOM);
    entry.workgroup_size = has_size.then(|| parser.workgroup_size());
    entry.modes = std::mem::take(&mut parser.modes.all);
    let mut module = std::mem::take(&mut parser.tree.module);
    let used = module.globals_used(reached.iter().copied());
    let is_listed = |global: &&crate::declare::Global| match global.space {
        Space::Input | Space::Output => {
            let data = &module.globals[global.handle];
            let is_passed = data.decorations.iter().any(|it| it.kind == Decoration::PassthroughNV);
            used[global.handle] || is_passed || data.io.built_in.is_none()
        }
        Space::RayPayloadKHR | Space::CallableDataKHR => parser.dialect.has("NV_ray_tracing"),
        _ => false,
    };
    entry.interface = parser.globals.iter().filter(is_listed).map(|global| global.handle).collect();
    module.entry_points.push(entry);
    if stage.is_ray_tracing() && parser.dialect.has("NV_ray_tracing") {
        module.capabilities.push(Capability::RayTracingNV);
        module.extensions.push("SPV_NV_ray_tracing".into());
    }
    if stage == Stage::Fragment && parser.dialect.has("NV_mesh_shader") {
        module.capabilities.push(Capability::MeshShadingNV);
        module.extensions.push("SPV_NV_mesh_shader".into());
    }
    module.origin.language =
        if parser.dialect.is_es { spirv::SourceLanguage::ESSL } else { spirv::SourceLanguage::GLSL };
    module.origin.version = parser.dialect.version.into();
    module.origin.extensions = parser.dialect.enabled.iter().map(|name| format!("GL_{name}").into()).collect();
    module.origin.extensions.sort();
    passes::legalize(&mut module)?;
    passes::check_stage_rules(&module, &module.entry_points[0])?;
    if module.vulkan_memory_model {
        coherence::mark_accesses(&mut module, parser.coherence);
    }
    Ok(module)
}

/// Gives each global its type in the IR.
pub fn give_types(parser: &mut Parser<'_>) -> Result<()> {
    for index in 0..parser.globals.len() {
        let span = parser.tree.module.globals[parser.globals[index].handle].span;
        give_type(parser, index).map_err(|error| error.or_at(span))?;
    }
    Ok(())
}

/// `ty` with `length` wherever it has none.
fn sized(parser: &mut Parser<'_>, ty: Type, length: u32) -> Result<Type> {
    let Some(array) = parser.tree.types.as_array(ty).filter(|_| parser.lacks_length(ty)) else { return Ok(ty) };
    let element = sized(parser, array.element, length)?;
    let length = array.length.unwrap_or_else(|| parser.tree.module.number(length));
    parser.tree.types.array(&mut parser.tree.module, element, Some(length))
}

fn give_type(parser: &mut Parser<'_>, index: usize) -> Result<()> {
    let loose = std::mem::take(&mut parser.globals[index].loose);
    if !loose.is_empty() {
        let name = parser.options.uniform_block_name.as_deref().unwrap_or("gl_DefaultUniformBlock");
        let block = parser.tree.types.declare_struct(&mut parser.tree.module, name.into(), Span::NONE);
        parser.tree.types.complete(&mut parser.tree.module, block, loose)?;
        parser.globals[index].ty = Type::Struct(block);
    }
    let is_per_view = |all: &[Annotation<Decoration>]| all.iter().any(|it| it.kind == Decoration::PerViewNV);
    let global = &parser.globals[index];
    let (handle, space, packing, inner) =
        (global.handle, global.space, global.packing, parser.tree.types.innermost(global.ty));
    if !global.is_runtime_sized {
        let length =
            if is_per_view(&parser.tree.module.globals[handle].decorations) { MESH_VIEWS } else { global.extent(None) };
        let ty = sized(parser, global.ty, length)?;
        parser.retype(index, ty);
    }
    for member in 0..parser.tree.types.fields(inner).len() {
        let field = &parser.tree.types.fields(inner)[member];
        if parser.lacks_length(field.ty) && !matches!(space, Space::StorageBuffer | Space::ShaderRecordBufferKHR) {
            let length = if is_per_view(&field.decorations) {
                MESH_VIEWS
            } else {
                parser.globals[index].extent(Some(member as u32))
            };
            let ty = sized(parser, field.ty, length)?;
            let (block, lowered) = (parser.tree.lower_type(inner), parser.tree.lower_type(ty));
            parser.tree.module.types.as_struct_mut(block).into_iter().for_each(|it| it.members[member].ty = lowered);
        }
    }
    let (pointee, block) = (parser.tree.lower_type(parser.globals[index].ty), parser.tree.lower_type(inner));
    let module = &mut parser.tree.module;
    let mut layout = packing
        .map(|(packing, order)| module.lay_out(block, packing, order))
        .transpose()?
        .map(|it| module.layouts.block(it.layout));
    let mut ty = parser.globals[index].ty;
    while let Some(array) = parser.tree.types.as_array(ty) {
        (ty, layout) = (array.element, layout.map(|it| module.layouts.intern(LayoutData::Buffers(it))));
    }
    module.globals[handle].ty = module.types.pointer(pointee, space, layout);
    if space == Space::Workgroup && layout.is_some() {
        module.globals[handle].access |= ir::Access::ALIASED;
    }
    Ok(())
}
