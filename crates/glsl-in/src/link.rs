//! Finishes the program: sizes what has no length, lays the buffers out, and lowers `main`.

use base::{Result, SideTable, Span};
use ir::{EntryPoint, LayoutData, Module, Space, Stage};
use sema::Type;
use spirv::{Capability, Decoration};

use crate::context::Context;
use crate::declare::modes::{complete_modes, workgroup_size};
use crate::dialect::Dialect;
use crate::error::error;
use crate::interface::{Global, Interface, is_per_view};
use crate::program::Program;
use crate::slots::{assign_bindings, assign_locations, assign_strides};
use crate::{Client, coherence, opengl};

/// How many views the per-view outputs of NVIDIA's mesh shaders have room for.
pub const MESH_VIEWS: u32 = 4;

/// Makes the module. `end` is where a missing `main` is reported.
pub fn link(cx: &mut Context<'_>, end: Span) -> Result<Module> {
    if cx.options.glslang.is_unlinked {
        assign_locations(cx)?;
        return Ok(Module::default());
    }
    let main = cx.names.main();
    let Some(main) = main.filter(|&main| cx.program.tree.functions[main].body.is_some()) else {
        if cx.diagnostics.is_indexing() {
            assign_bindings(cx.options, &mut cx.program, &cx.interface, &[]);
            return Ok(std::mem::take(&mut cx.program.tree.module));
        }
        return error(end, "the shader has no `void main()`");
    };
    let span = cx.program.tree.functions[main].span;
    complete_modes(&cx.dialect, &cx.program, &mut cx.interface, span)?;
    let function = lower_functions(cx, main)?;
    let reached = cx.program.tree.module.callees_first([function])?;
    assign_bindings(cx.options, &mut cx.program, &cx.interface, &reached);
    assign_locations(cx)?;
    if cx.dialect.client == Client::OpenGl {
        opengl::assign_uniform_locations(cx)?;
    }
    assign_strides(&mut cx.program, &cx.interface);

    let stage = match cx.dialect.stage {
        Stage::Mesh if cx.dialect.has("NV_mesh_shader") => Stage::MeshNv,
        Stage::Task if cx.dialect.has("NV_mesh_shader") => Stage::TaskNv,
        stage => stage,
    };
    let mut entry = EntryPoint::new("main", stage, function);
    let has_size = stage.has_workgroups() && !cx.interface.modes.has(ir::ExecutionMode::TileShadingRateQCOM);
    if has_size {
        entry.workgroup_size = Some(workgroup_size(&mut cx.program, &mut cx.interface));
    }
    entry.modes = std::mem::take(&mut cx.interface.modes.all);
    let mut module = std::mem::take(&mut cx.program.tree.module);
    let used = module.globals_used(reached.iter().copied());
    for global in &cx.interface.globals {
        if is_listed(&cx.dialect, &module, global, &used) {
            entry.interface.push(global.handle);
        }
    }
    module.entry_points.push(entry);
    record_dialect(&cx.dialect, &mut module);
    passes::legalize(&mut module)?;
    if cx.dialect.client == Client::OpenGl {
        opengl::follow_conventions(&mut module, &cx.interface);
    }
    if cx.dialect.combines_samplers {
        drop_samplers(&mut module)?;
    }
    passes::check_stage_rules(&module, &module.entry_points[0])?;
    if module.vulkan_memory_model {
        coherence::mark_accesses(&mut module, cx.interface.coherence);
    }
    Ok(module)
}

/// Lowers `main`, what it calls, and the others if they are to stay.
fn lower_functions(cx: &mut Context<'_>, main: sema::Function) -> Result<ir::FunctionId> {
    let mut others = Vec::new();
    if cx.options.glslang.keeps_uncalled {
        let defined = cx.program.tree.functions.iter().filter(|(_, data)| data.body.is_some());
        others.extend(defined.map(|(function, _)| function).filter(|&function| function != main));
    }
    let lowered = cx.program.tree.lower(&[main], &others, &cx.program.intrinsics)?;
    for &function in &lowered[1..] {
        cx.program.tree.module.functions[function].flags |= ir::Flags::KEPT;
    }
    Ok(lowered[0])
}

/// Removes the separate samplers, which no texture needs any more.
fn drop_samplers(module: &mut Module) -> Result<()> {
    let used = module.globals_used(module.functions.handles());
    let mut is_sampler = SideTable::<ir::Global, bool>::default();
    for (global, data) in module.globals.iter() {
        let held = module.types.innermost(module.pointer_of(global).pointee);
        is_sampler[global] = module.types.get(held) == ir::TypeData::Sampler;
        if is_sampler[global] && used[global] {
            return Err(base::Diagnostic::unsupported(
                data.span,
                "removing a sampler that is passed to a function",
            ));
        }
    }
    module.retain_globals(|global, _| !is_sampler[global]);
    Ok(())
}

/// Whether the entry point names a global by itself. An input or output counts even if unused, unless it is built in.
fn is_listed(dialect: &Dialect, module: &Module, global: &Global, used: &SideTable<ir::Global, bool>) -> bool {
    match global.space {
        Space::Input | Space::Output => {
            let data = &module.globals[global.handle];
            let is_passed = data.decorations.iter().any(|it| it.kind == Decoration::PassthroughNV);
            used[global.handle] || is_passed || data.io.built_in.is_none()
        }
        Space::RayPayloadKHR | Space::CallableDataKHR => dialect.has("NV_ray_tracing"),
        _ => false,
    }
}

/// Notes the source's version and extensions, and asks for NVIDIA's where no instruction would show the need.
fn record_dialect(dialect: &Dialect, module: &mut Module) {
    let stage = dialect.stage;
    if stage.is_ray_tracing() && dialect.has("NV_ray_tracing") {
        module.capabilities.push(Capability::RayTracingNV);
        module.extensions.push("SPV_NV_ray_tracing".into());
    }
    if stage == Stage::Fragment && dialect.has("NV_mesh_shader") {
        module.capabilities.push(Capability::MeshShadingNV);
        module.extensions.push("SPV_NV_mesh_shader".into());
    }
    module.origin.language = if dialect.is_es {
        spirv::SourceLanguage::ESSL
    } else {
        spirv::SourceLanguage::GLSL
    };
    module.origin.is_opengl = dialect.is_opengl;
    module.origin.version = dialect.version.into();
    module.origin.extensions = dialect.enabled.iter().map(|name| format!("GL_{name}").into()).collect();
    module.origin.extensions.sort();
}

/// Gives each global its type in the IR.
pub fn give_types(cx: &mut Context<'_>) -> Result<()> {
    for index in 0..cx.interface.globals.len() {
        let span = cx.program.tree.module.globals[cx.interface.globals[index].handle].span;
        give_type(cx, index).map_err(|error| error.or_at(span))?;
    }
    Ok(())
}

/// `ty` with `length` wherever it has none.
fn sized(program: &mut Program, ty: Type, length: u32) -> Result<Type> {
    if !program.lacks_length(ty) {
        return Ok(ty);
    }
    let Some(array) = program.tree.types.as_array(ty) else { return Ok(ty) };
    let element = sized(program, array.element, length)?;
    let length = array.length.unwrap_or_else(|| program.tree.module.number(length));
    program.array(element, Some(length))
}

fn give_type(cx: &mut Context<'_>, index: usize) -> Result<()> {
    let Context { options, program, interface, .. } = cx;
    let loose = std::mem::take(&mut interface.globals[index].loose);
    if !loose.is_empty() {
        let name = options.uniform_block_name.as_deref().unwrap_or("gl_DefaultUniformBlock");
        let block = program.declare_struct(name, Span::NONE);
        program.tree.types.complete(&mut program.tree.module, block, loose)?;
        interface.globals[index].ty = Type::Struct(block);
    }
    settle_lengths(program, interface, index)?;
    lay_out(program, &interface.globals[index])
}

/// Gives a global and its members the lengths that they lack, from the indices that the shader has used.
fn settle_lengths(program: &mut Program, interface: &mut Interface, index: usize) -> Result<()> {
    let global = &interface.globals[index];
    let Global { handle, space, .. } = *global;
    let inner = program.tree.types.innermost(global.ty);
    if !global.is_runtime_sized {
        let length = if is_per_view(&program.tree.module.globals[handle].decorations) {
            MESH_VIEWS
        } else {
            global.extent(None)
        };
        let ty = sized(program, global.ty, length)?;
        interface.retype(program, index, ty);
    }
    let may_end_open = matches!(space, Space::StorageBuffer | Space::ShaderRecordBufferKHR);
    for member in 0..program.tree.types.fields(inner).len().saturating_sub(may_end_open.into()) {
        let field = &program.tree.types.fields(inner)[member];
        if program.lacks_length(field.ty) {
            let length = if is_per_view(&field.decorations) {
                MESH_VIEWS
            } else {
                interface.globals[index].extent(Some(member as u32))
            };
            let ty = sized(program, field.ty, length)?;
            let (block, lowered) = (program.tree.lower_type(inner), program.tree.lower_type(ty));
            if let Some(block) = program.tree.module.types.as_struct_mut(block) {
                block.members[member].ty = lowered;
            }
        }
    }
    Ok(())
}

/// Makes the pointer that is a global's type in the IR.
fn lay_out(program: &mut Program, global: &Global) -> Result<()> {
    let Global { handle, space, packing, .. } = *global;
    let pointee = program.tree.lower_type(global.ty);
    let block = program.tree.lower_type(program.tree.types.innermost(global.ty));
    let module = &mut program.tree.module;
    let mut layout = None;
    if let Some((packing, order)) = packing {
        let placed = module.lay_out(block, packing, order)?;
        layout = Some(module.layouts.block(placed.layout));
    }
    let mut ty = global.ty;
    while let Some(array) = program.tree.types.as_array(ty) {
        ty = array.element;
        layout = layout.map(|it| module.layouts.intern(LayoutData::Buffers(it)));
    }
    module.globals[handle].ty = module.types.pointer(pointee, space, layout);
    if space == Space::Workgroup && layout.is_some() {
        module.globals[handle].access |= ir::Access::ALIASED;
    }
    Ok(())
}
