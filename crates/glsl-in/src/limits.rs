//! Holds a shader to the limits of a device, where the options give any.

use base::{Result, Span};
use ir::{ExecutionMode as Mode, Stage};
use sema::Expr;

use crate::context::Context;
use crate::declare::layout::Id;
use crate::error::ensure;

/// Checks the `value` of a layout qualifier.
pub fn check_layout(cx: &Context<'_>, id: Id, value: u32, span: Span) -> Result<()> {
    let is_nv = || cx.dialect.has("NV_mesh_shader");
    let vendor = || if is_nv() { "NV" } else { "EXT" };
    let axis = |axis: usize| ["X", "Y", "Z"][axis];
    let name = match (id, cx.dialect.stage) {
        (Id::LocalSize(at), Stage::Compute) => format!("MaxComputeWorkGroupSize{}", axis(at)),
        (Id::LocalSize(at), Stage::Mesh) => format!("MaxMeshWorkGroupSize{}_{}", axis(at), vendor()),
        (Id::LocalSize(at), Stage::Task) => format!("MaxTaskWorkGroupSize{}_{}", axis(at), vendor()),
        (Id::Count(Mode::OutputVertices), Stage::Geometry) => "MaxGeometryOutputVertices".into(),
        (Id::Count(Mode::OutputVertices), Stage::TessellationControl) => "MaxPatchVertices".into(),
        (Id::Count(Mode::OutputVertices), Stage::Mesh) => format!("MaxMeshOutputVertices{}", vendor()),
        (Id::Count(Mode::OutputPrimitivesEXT), _) => format!("MaxMeshOutputPrimitives{}", vendor()),
        _ => return Ok(()),
    };
    if let Some(most) = cx.options.glslang.limit(&name) {
        ensure!(i64::from(value) <= most.into(), span, "{value} is more than `{name}`, which is {most}");
    }
    Ok(())
}

/// Checks each lane of the offset of a texel, as far as it is known.
pub fn check_texel_offset(cx: &mut Context<'_>, offset: Expr) -> Result<()> {
    let limit = |name| cx.options.glslang.limit(name).map(i128::from);
    let Some((least, most)) = limit("MinProgramTexelOffset").zip(limit("MaxProgramTexelOffset")) else { return Ok(()) };
    let Some(constant) = cx.program.evaluate(offset) else { return Ok(()) };
    let span = cx.program.tree[offset].span;
    let module = &mut cx.program.tree.module;
    let lanes = module[constant].ty.lanes();
    for lane in 0..lanes {
        let part = if lanes == 1 { Some(constant) } else { module.constant_part(constant, lane) };
        if let Some(number) = part.and_then(|part| module.as_number(part)) {
            let is_within = (least..=most).contains(&number.to_integer());
            ensure!(is_within, span, "the offset of a texel must be from {least} to {most}");
        }
    }
    Ok(())
}
