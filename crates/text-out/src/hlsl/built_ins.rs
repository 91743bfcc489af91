//! The built-ins that are system values in HLSL, and those that it must compute.

use base::{Diagnostic, Result, Span};
use ir::{Builder, BuiltIn as B, ExecutionMode, Global, Module, Op, Scalar, Space, Stage, Type, Value};

use super::native::Native;
use super::{Options, Version, was_read_for_direct3d};

/// Replaces the reads of those that have no system value. `group_counts` is the buffer of the dispatch's size.
pub fn compute(module: &mut Module, group_counts: Option<Global>, options: &Options) -> Result<()> {
    if !options.vulkan_attributes
        && let Some(size) = raise::find_built_in(module, B::PointSize, Space::Output)
    {
        // Direct3D draws every point one pixel wide.
        raise::move_to(module, size, Space::Private);
    }
    raise::replace_built_ins(module, |b, kind| Ok(raise::subgroup_mask(b, kind)))?;
    raise::replace_built_ins(module, |b, kind| {
        value_of(b, kind, group_counts, options).map_err(|error| error.or_at(b.span))
    })
}

fn value_of(b: &mut Builder<'_>, kind: B, group_counts: Option<Global>, options: &Options) -> Result<Option<Value>> {
    Ok(Some(match kind {
        B::SubgroupSize => {
            options.require("the size of a subgroup", Version(6, 0))?;
            Native::WaveGetLaneCount.emit(b, Type::U32, &[])
        }
        B::SubgroupLocalInvocationId => {
            options.require("an index within a subgroup", Version(6, 0))?;
            Native::WaveGetLaneIndex.emit(b, Type::U32, &[])
        }
        B::HelperInvocation => {
            options.require("asking for helper invocations", Version(6, 6))?;
            Native::IsHelperLane.emit(b, Type::BOOL, &[])
        }
        B::NumWorkgroups if let Some(buffer) = group_counts => {
            let place = b.access(buffer.into(), 0);
            b.load(place)
        }
        B::SamplePosition if !options.vulkan_attributes => {
            let sample = raise::load_built_in(b, B::SampleId, Type::U32);
            Native::SamplePosition.emit(b, Type::vector(Scalar::F32, 2), &[sample])
        }
        // Direct3D gives W, where the others give its reciprocal.
        B::FragCoord if !options.vulkan_attributes && !was_read_for_direct3d(b.module) => {
            let position = raise::load_built_in(b, kind, Type::vector(Scalar::F32, 4));
            let one = b.number(1f32);
            let w = b.extract(position, 3);
            let reciprocal = b.op(Op::Div, &[one, w]);
            b.op(Op::Insert(3), &[position, reciprocal])
        }
        _ => return Ok(None),
    }))
}

/// The scalar that a built-in must be declared with, if it is a number: every integer is unsigned.
pub fn scalar(kind: B) -> Option<Scalar> {
    match kind {
        B::Position | B::FragCoord | B::PointSize | B::ClipDistance | B::CullDistance | B::FragDepth => None,
        B::FrontFacing | B::BaryCoordKHR | B::BaryCoordNoPerspKHR | B::PointCoord | B::SamplePosition => None,
        B::TessCoord | B::TessLevelOuter | B::TessLevelInner => None,
        _ => Some(Scalar::U32),
    }
}

/// The semantic that goes with `[[vk::builtin]]`, if that is how the built-in is declared for Vulkan.
pub fn vulkan_semantic(kind: B) -> Option<&'static str> {
    Some(match kind {
        B::PointSize => "PSIZE",
        B::BaseVertex => "BASE_VERTEX",
        B::BaseInstance => "BASE_INSTANCE",
        B::DrawIndex => "DRAW_INDEX",
        B::DeviceIndex => "DEVICE_INDEX",
        _ => return None,
    })
}

/// The semantic of a built-in other than a clip or cull distance.
pub fn semantic(module: &Module, kind: B, options: &Options) -> Result<&'static str> {
    if options.vulkan_attributes
        && let Some(semantic) = vulkan_semantic(kind)
    {
        return Ok(semantic);
    }
    let Some(semantic) = system_value(module, kind) else {
        let what = module.describe_built_in(kind);
        return Err(Diagnostic::error(Span::NONE, format!("HLSL has no system value for {what}")));
    };
    let first = first_model(kind);
    if options.version < first {
        options.require(&format!("the system value `{semantic}`"), first)?;
    }
    Ok(semantic)
}

fn system_value(module: &Module, kind: B) -> Option<&'static str> {
    let entry = &module.entry_points[0];
    Some(match kind {
        B::Position | B::FragCoord => "SV_Position",
        B::VertexIndex | B::VertexId => "SV_VertexID",
        B::InstanceIndex | B::InstanceId => "SV_InstanceID",
        B::PrimitiveId => "SV_PrimitiveID",
        B::TessLevelOuter => "SV_TessFactor",
        B::TessLevelInner => "SV_InsideTessFactor",
        B::TessCoord => "SV_DomainLocation",
        B::InvocationId if entry.stage == Stage::TessellationControl => "SV_OutputControlPointID",
        B::InvocationId => "SV_GSInstanceID",
        B::Layer => "SV_RenderTargetArrayIndex",
        B::ViewportIndex => "SV_ViewportArrayIndex",
        B::FrontFacing => "SV_IsFrontFace",
        B::SampleId => "SV_SampleIndex",
        B::FullyCoveredEXT => "SV_InnerCoverage",
        B::SampleMask => "SV_Coverage",
        B::FragDepth if entry.mode(ExecutionMode::DepthGreater).is_some() => "SV_DepthGreaterEqual",
        B::FragDepth if entry.mode(ExecutionMode::DepthLess).is_some() => "SV_DepthLessEqual",
        B::FragDepth => "SV_Depth",
        B::FragStencilRefEXT => "SV_StencilRef",
        B::WorkgroupId => "SV_GroupID",
        B::LocalInvocationId => "SV_GroupThreadID",
        B::GlobalInvocationId => "SV_DispatchThreadID",
        B::LocalInvocationIndex => "SV_GroupIndex",
        B::ViewIndex => "SV_ViewID",
        B::BaryCoordNoPerspKHR if raise::find_built_in(module, B::BaryCoordKHR, Space::Input).is_some() => {
            "SV_Barycentrics1"
        }
        B::BaryCoordKHR | B::BaryCoordNoPerspKHR => "SV_Barycentrics",
        B::ShadingRateKHR | B::PrimitiveShadingRateKHR => "SV_ShadingRate",
        B::BaseVertex => "SV_StartVertexLocation",
        B::BaseInstance => "SV_StartInstanceLocation",
        _ => return None,
    })
}

/// The shader model that brought the system value.
fn first_model(kind: B) -> Version {
    match kind {
        B::ViewIndex | B::BaryCoordKHR | B::BaryCoordNoPerspKHR => Version(6, 1),
        B::ShadingRateKHR | B::PrimitiveShadingRateKHR => Version(6, 4),
        B::BaseVertex | B::BaseInstance => Version(6, 8),
        _ => Version(5, 0),
    }
}
