//! What MSL calls each built-in variable, and how the rest are computed.

use base::{Diagnostic, Result, Span};
use ir::{BuiltIn as B, ExecutionMode, Global, Module, Scalar, Space, Stage};

use super::Options;
use super::fragments::sample_position;
use super::pipeline::{Added, Raised};
use crate::common::describe_built_in;
use raise::{replace_built_ins, subgroup_mask};

/// The attribute, which also names the variable, and the versions that brought it to macOS and iOS.
fn row(kind: B) -> Option<(&'static str, [(u32, u32); 2])> {
    const ALWAYS: [(u32, u32); 2] = [(1, 2); 2];
    const SIMD: [(u32, u32); 2] = [(2, 0), (2, 2)];
    const PRIMITIVES: [(u32, u32); 2] = [(2, 2), (2, 3)];
    Some(match kind {
        B::Position | B::FragCoord => ("position", ALWAYS),
        B::PointSize => ("point_size", ALWAYS),
        B::ClipDistance => ("clip_distance", ALWAYS),
        B::VertexIndex | B::VertexId => ("vertex_id", ALWAYS),
        B::InstanceIndex | B::InstanceId => ("instance_id", ALWAYS),
        B::BaseVertex => ("base_vertex", ALWAYS),
        B::BaseInstance => ("base_instance", ALWAYS),
        B::PrimitiveId => ("primitive_id", PRIMITIVES),
        B::Layer => ("render_target_array_index", [(1, 2), (2, 1)]),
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
        B::GlobalSize => ("grid_size", ALWAYS),
        B::GlobalOffset => ("grid_origin", ALWAYS),
        B::LocalInvocationIndex | B::InvocationId => ("thread_index_in_threadgroup", ALWAYS),
        B::SubgroupSize => ("threads_per_simdgroup", SIMD),
        B::NumSubgroups => ("simdgroups_per_threadgroup", SIMD),
        B::SubgroupId => ("simdgroup_index_in_threadgroup", SIMD),
        B::SubgroupLocalInvocationId => ("thread_index_in_simdgroup", SIMD),
        _ => return None,
    })
}

pub fn name(kind: B) -> &'static str {
    match kind {
        B::InvocationId => "invocation_id",
        B::CullDistance => "cull_distance",
        _ => row(kind).map_or("built_in", |it| it.0),
    }
}

/// Every integer is unsigned.
pub fn scalar(kind: B) -> Option<Scalar> {
    use B as K;
    let is_other =
        matches!(kind, K::Position | K::FragCoord | K::PointSize | K::ClipDistance | K::TessCoord | K::PointCoord)
            || matches!(
                kind,
                K::FrontFacing | K::FragDepth | K::BaryCoordKHR | K::BaryCoordNoPerspKHR | K::CullPrimitiveEXT
            );
    row(kind).filter(|_| !is_other).map(|_| Scalar::U32)
}

/// What stands between the brackets after the variable.
pub fn attribute(module: &Module, global: Global, kind: B, options: &Options) -> Result<&'static str> {
    let (entry, space) = (&module.entry_points[0], module.pointer_of(global).space);
    let has = |mode| entry.mode(mode).is_some();
    let is_simd = matches!(kind, B::SubgroupSize | B::SubgroupLocalInvocationId);
    let is_absent =
        is_simd && entry.stage == Stage::Vertex || kind == B::ViewIndex && entry.stage == Stage::TessellationControl;
    let Some((name, since)) = row(kind).filter(|_| !is_absent) else {
        return Err(Diagnostic::error(
            Span::NONE,
            format!("Metal's {} stage has nothing like {}", entry.stage.name(), describe_built_in(module, global)),
        ));
    };
    Ok(match (kind, entry.stage) {
        (B::BaryCoordNoPerspKHR, _) if raise::find_built_in(module, B::BaryCoordKHR, space).is_some() => {
            return Err(Diagnostic::error(
                Span::NONE,
                "Metal gives barycentrics with perspective or without, not both",
            ));
        }
        (B::PrimitiveId, Stage::TessellationControl) => "threadgroup_position_in_grid",
        (B::PrimitiveId, Stage::TessellationEvaluation) => "patch_id",
        (B::FragDepth, _) if has(ExecutionMode::DepthGreater) => "depth(greater)",
        (B::FragDepth, _) if has(ExecutionMode::DepthLess) => "depth(less)",
        (B::FragDepth, _) => "depth(any)",
        (B::SampleMask, _) if space == Space::Input && has(ExecutionMode::PostDepthCoverage) => options
            .require("coverage after the depth test", [(2, 3), (2, 0)])
            .map(|()| "sample_mask, post_depth_coverage")?,
        _ => {
            let since = if is_simd && entry.stage == Stage::Fragment { [(2, 2); 2] } else { since };
            options.require(&describe_built_in(module, global), since)?;
            if kind == B::BaryCoordNoPerspKHR { "barycentric_coord, center_no_perspective" } else { name }
        }
    })
}

/// Replaces the built-ins that Metal has functions for, or that follow from others.
pub fn compute(module: &mut Module, raised: &mut Raised) -> Result<()> {
    replace_built_ins(module, |b, kind| {
        Ok(match kind {
            B::SamplePosition => Some(sample_position(b)),
            B::DrawIndex => {
                let buffer = raised.add(b.module, Added::DrawIndex, "draw_index");
                let place = b.access(buffer.into(), 0);
                Some(b.load(place))
            }
            // A Metal device is never one of a group.
            B::DeviceIndex => Some(b.number(0u32)),
            _ => subgroup_mask(b, kind),
        })
    })
}
