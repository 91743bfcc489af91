//! Where the SPIR-V of `GL_ARB_gl_spirv` differs from Vulkan's.

use base::{Result, limits};
use ir::{BuiltIn, ExecutionMode, Module, Space, Stage};
use sema::Type;

use crate::context::Context;
use crate::error::ensure;
use crate::interface::Interface;
use crate::program::Program;

/// A uniform takes a location for each scalar, vector, matrix or sampler in it.
fn location_count(program: &Program, ty: Type) -> u32 {
    let types = &program.tree.types;
    match (types.as_array(ty), ty) {
        (Some(array), _) => array.count.max(1).saturating_mul(location_count(program, array.element)),
        (_, Type::Struct(_)) => {
            let counts = types.fields(ty).iter().map(|field| location_count(program, field.ty));
            counts.fold(0, u32::saturating_add)
        }
        _ => 1,
    }
}

/// Checks the locations of the uniforms outside blocks, and maps the rest if the options say so.
pub fn assign_uniform_locations(cx: &mut Context<'_>) -> Result<()> {
    let mut taken: Vec<std::ops::Range<u32>> = Vec::new();
    let mut uniforms: Vec<_> = cx
        .interface
        .globals
        .iter()
        .filter(|it| it.space == Space::UniformConstant)
        .collect();
    uniforms.sort_by_key(|it| cx.program.tree.module.globals[it.handle].io.location.is_none());
    for uniform in uniforms {
        let count = location_count(&cx.program, uniform.ty);
        let data = &mut cx.program.tree.module.globals[uniform.handle];
        limits::EXPANDED_PARTS.check(taken.len(), data.span)?;
        if data.io.location.is_none() && cx.options.auto_map_locations {
            let mut first: u32 = 0;
            for range in &taken {
                if range.start < first.saturating_add(count) {
                    first = range.end;
                }
            }
            data.io.location = Some(first);
        }
        let Some(first) = data.io.location else { continue };
        let wanted = first..first.saturating_add(count);
        let place = taken.partition_point(|range| range.end <= first);
        let is_free = taken.get(place).is_none_or(|next| wanted.end <= next.start);
        ensure!(is_free, data.span, "the location {first} is already taken");
        taken.insert(place, wanted);
    }
    Ok(())
}

/// OpenGL has indices of its own for vertices and instances, and counts rows from the bottom.
pub fn follow_conventions(module: &mut Module, interface: &Interface) {
    for data in module.globals.values_mut() {
        let (name, built_in) = match data.io.built_in {
            Some(BuiltIn::VertexIndex) => ("gl_VertexID", BuiltIn::VertexId),
            Some(BuiltIn::InstanceIndex) => ("gl_InstanceID", BuiltIn::InstanceId),
            _ => continue,
        };
        (data.name, data.io.built_in) = (name.into(), Some(built_in));
    }
    let entry = &mut module.entry_points[0];
    if entry.stage == Stage::Fragment && !interface.has_upper_origin {
        entry.set_mode(ExecutionMode::OriginLowerLeft, &[]);
    }
}
