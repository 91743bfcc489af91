//! What the stage and its execution modes make of inputs and outputs.

use base::{Result, Span, limits};
use ir::{BuiltIn, ExecutionMode, Global, Interpolation, Module, Space, Stage, Type};

use crate::element_of;

/// The number that the entry point gives with `mode`, if it has that mode.
pub fn mode_count(module: &Module, mode: ExecutionMode) -> Option<u32> {
    module.entry_points[0].mode(mode)?.first().copied()
}

/// Whether overlapping fragments take turns in a critical section.
pub fn has_interlock(module: &Module) -> bool {
    use ExecutionMode as M;
    let modes = [
        M::PixelInterlockOrderedEXT,
        M::PixelInterlockUnorderedEXT,
        M::SampleInterlockOrderedEXT,
        M::SampleInterlockUnorderedEXT,
    ];
    modes.into_iter().any(|mode| module.entry_points[0].mode(mode).is_some())
}

/// Whether `global` has an element for each vertex or primitive.
pub fn is_arrayed(module: &Module, global: Global) -> bool {
    let (pointer, io) = (module.pointer_of(global), &module.globals[global].io);
    let is_shared = || is_level(module, global) || is_patch(module, global);
    module.types.is_array(pointer.pointee)
        && match (module.entry_points[0].stage, pointer.space) {
            (Stage::TessellationControl, Space::Input | Space::Output) => !is_shared(),
            (Stage::TessellationEvaluation | Stage::Geometry, Space::Input) => !is_shared(),
            (Stage::Mesh | Stage::MeshNv, Space::Output) => true,
            (Stage::Fragment, Space::Input) => io.interpolation == Interpolation::PerVertex,
            _ => false,
        }
}

/// Whether `global` has one value for a whole patch. A block says so on its members.
pub fn is_patch(module: &Module, global: Global) -> bool {
    let members = module.types.members(element_of(module, global));
    module.globals[global].io.patch || members.first().is_some_and(|member| member.io.patch)
}

/// Whether `global` holds the inner or the outer levels of tessellation.
pub fn is_level(module: &Module, global: Global) -> bool {
    matches!(
        module.globals[global].io.built_in,
        Some(BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner)
    )
}

/// Whether `global` holds clip or cull distances.
pub fn is_distance(module: &Module, global: Global) -> bool {
    matches!(module.globals[global].io.built_in, Some(BuiltIn::ClipDistance | BuiltIn::CullDistance))
}

/// Whether `global` is an input of a vertex shader.
pub fn is_attribute(module: &Module, global: Global) -> bool {
    module.entry_points[0].stage == Stage::Vertex && module.pointer_of(global).space == Space::Input
}

/// How many vertices there are, if the input or output `global` has a value for each.
pub fn vertex_count(module: &Module, global: Global) -> Option<u32> {
    is_arrayed(module, global).then(|| module.part_count(module.pointer_of(global).pointee).unwrap_or(1))
}

/// What `global` points to, without the dimension that is for vertices or primitives.
pub fn type_for_one_vertex(module: &Module, global: Global) -> Type {
    let ty = module.pointer_of(global).pointee;
    if is_arrayed(module, global) {
        module.types.part(ty, 0).unwrap_or(ty)
    } else {
        ty
    }
}

/// Bounds what passes and printers do once for each vertex.
pub fn check_vertex_counts(module: &Module) -> Result<()> {
    let made = mode_count(module, ExecutionMode::OutputVertices);
    let arrays = module.globals.handles().filter(|&global| is_arrayed(module, global));
    let counts = arrays.filter_map(|global| module.part_count(module.pointer_of(global).pointee));
    limits::VARYING_PARTS.check(counts.chain(made).max().unwrap_or(0) as usize, Span::NONE)
}
