//! What MSL calls each built-in variable, and how the rest are computed.

use base::{Diagnostic, Result, Span};
use ir::{BuiltIn as B, ExecutionMode, Global, Module, Scalar, Space, Stage};
use raise::{replace_built_ins, subgroup_mask};

use super::fragments::sample_position;
use super::version::Since;
use super::{Options, Subgroups, added};

/// The attribute, which also names the variable, and the versions that brought it to macOS and iOS.
fn row(kind: B) -> Option<(&'static str, Since)> {
    const ALWAYS: Since = [(1, 1); 2];
    const SIMD: Since = [(2, 0), (2, 2)];
    const PRIMITIVES: Since = [(2, 2), (2, 3)];
    Some(match kind {
        B::Position | B::FragCoord => ("position", ALWAYS),
        B::PointSize => ("point_size", ALWAYS),
        B::ClipDistance => ("clip_distance", ALWAYS),
        B::VertexIndex | B::VertexId => ("vertex_id", ALWAYS),
        B::InstanceIndex | B::InstanceId => ("instance_id", ALWAYS),
        B::BaseVertex => ("base_vertex", ALWAYS),
        B::BaseInstance => ("base_instance", ALWAYS),
        B::PrimitiveId => ("primitive_id", PRIMITIVES),
        B::Layer => ("render_target_array_index", [(1, 1), (2, 1)]),
        B::ViewportIndex => ("viewport_array_index", [(2, 0), (2, 1)]),
        B::ViewIndex => ("amplification_id", [(2, 3), (2, 2)]),
        B::TessCoord => ("position_in_patch", ALWAYS),
        B::PointCoord => ("point_coord", ALWAYS),
        B::FrontFacing => ("front_facing", ALWAYS),
        B::SampleId => ("sample_id", ALWAYS),
        B::SampleMask => ("sample_mask", ALWAYS),
        B::FragDepth => ("depth", ALWAYS),
        B::FragStencilRefEXT => ("stencil", [(2, 1); 2]),
        B::BaryCoordKHR | B::BaryCoordNoPerspKHR => ("barycentric_coord", PRIMITIVES),
        B::CullPrimitiveEXT => ("primitive_culled", [(3, 0); 2]),
        B::NumWorkgroups => ("threadgroups_per_grid", ALWAYS),
        B::WorkgroupSize => ("threads_per_threadgroup", ALWAYS),
        B::WorkgroupId => ("threadgroup_position_in_grid", ALWAYS),
        B::LocalInvocationId => ("thread_position_in_threadgroup", ALWAYS),
        B::GlobalInvocationId => ("thread_position_in_grid", ALWAYS),
        B::GlobalSize => ("grid_size", [(1, 2); 2]),
        B::GlobalOffset => ("grid_origin", [(1, 2); 2]),
        B::LocalInvocationIndex | B::InvocationId => ("thread_index_in_threadgroup", ALWAYS),
        B::SubgroupSize => ("threads_per_simdgroup", SIMD),
        B::NumSubgroups => ("simdgroups_per_threadgroup", SIMD),
        B::SubgroupId => ("simdgroup_index_in_threadgroup", SIMD),
        B::SubgroupLocalInvocationId => ("thread_index_in_simdgroup", SIMD),
        _ => return None,
    })
}

/// The attribute where a subgroup is a quad.
fn in_quads(kind: B) -> Option<&'static str> {
    match kind {
        B::NumSubgroups => Some("quadgroups_per_threadgroup"),
        B::SubgroupId => Some("quadgroup_index_in_threadgroup"),
        B::SubgroupLocalInvocationId => Some("thread_index_in_quadgroup"),
        _ => None,
    }
}

pub fn name(kind: B) -> &'static str {
    match kind {
        B::InvocationId => "invocation_id",
        B::CullDistance => "cull_distance",
        _ => row(kind).map_or("built_in", |(name, _)| name),
    }
}

/// Every integer is unsigned.
pub fn scalar(kind: B) -> Option<Scalar> {
    match kind {
        B::Position | B::FragCoord | B::PointSize | B::ClipDistance | B::TessCoord | B::PointCoord => None,
        B::FragDepth | B::BaryCoordKHR | B::BaryCoordNoPerspKHR | B::FrontFacing | B::CullPrimitiveEXT => None,
        _ => row(kind).is_some().then_some(Scalar::U32),
    }
}

/// What stands between the brackets after the variable.
pub fn attribute(module: &Module, kind: B, space: Space, options: &Options) -> Result<&'static str> {
    let entry = &module.entry_points[0];
    let has = |mode| entry.mode(mode).is_some();
    let is_simd = matches!(kind, B::SubgroupSize | B::SubgroupLocalInvocationId);
    let is_absent =
        is_simd && entry.stage == Stage::Vertex || kind == B::ViewIndex && entry.stage == Stage::TessellationControl;
    let (name, since) = match row(kind) {
        _ if let (Some(name), Subgroups::Quad, false) = (in_quads(kind), options.subgroups, is_absent) => {
            (name, if entry.stage == Stage::Fragment { [(2, 2); 2] } else { [(2, 1), (2, 0)] })
        }
        Some((name, _)) if is_simd && entry.stage == Stage::Fragment => (name, [(2, 2); 2]),
        Some(row) if !is_absent => row,
        _ => {
            let what = module.describe_built_in(kind);
            let message = format!("Metal's {} stage has nothing like {what}", entry.stage.name());
            return Err(Diagnostic::error(Span::NONE, message));
        }
    };
    match (kind, entry.stage) {
        (B::BaryCoordNoPerspKHR, _) if raise::find_built_in(module, B::BaryCoordKHR, space).is_some() => Err(
            Diagnostic::error(Span::NONE, "Metal gives barycentrics with perspective or without, not both"),
        ),
        (B::PrimitiveId, Stage::TessellationControl) => Ok("threadgroup_position_in_grid"),
        (B::PrimitiveId, Stage::TessellationEvaluation) => Ok("patch_id"),
        (B::FragDepth, _) if has(ExecutionMode::DepthGreater) => Ok("depth(greater)"),
        (B::FragDepth, _) if has(ExecutionMode::DepthLess) => Ok("depth(less)"),
        (B::FragDepth, _) => Ok("depth(any)"),
        (B::SampleMask, _) if space == Space::Input && has(ExecutionMode::PostDepthCoverage) => {
            options.require("coverage after the depth test", [(2, 3), (2, 0)])?;
            Ok("sample_mask, post_depth_coverage")
        }
        _ if !options.offers(since) => Err(options.refuse(&module.describe_built_in(kind), since)),
        (B::BaryCoordNoPerspKHR, _) => Ok("barycentric_coord, center_no_perspective"),
        _ => Ok(name),
    }
}

/// Replaces the built-ins that Metal has functions for, or that follow from others. `draw_index` is a buffer.
pub fn compute(module: &mut Module, draw_index: Option<Global>) -> Result<()> {
    replace_built_ins(module, |b, kind| {
        Ok(match kind {
            B::SamplePosition => Some(sample_position(b)),
            B::DrawIndex => draw_index.map(|buffer| added::word(b, buffer, 0)),
            // A Metal device is never one of a group.
            B::DeviceIndex => Some(b.number(0u32)),
            _ => subgroup_mask(b, kind),
        })
    })
}
