//! What GLSL calls each built-in variable, how it is typed, and what it needs.

use base::{Diagnostic, Result, Span};
use ir::{BuiltIn as B, Module, Scalar, Space, Stage};

use super::features::{self as f, Feature, Features, NEVER};
use super::{Version, rays};

#[derive(Clone, Copy)]
enum Needs {
    Nothing,
    Feature(Feature),
    /// The name ends in the suffix of the ray tracing extension.
    Rays,
}

const fn extension(name: &'static str) -> Needs {
    Needs::Feature(Feature::extension(name))
}

/// The name after `gl_`, the scalar type where it is an integer, and what it needs in every stage.
fn row(kind: B) -> Option<(&'static str, Option<Scalar>, Needs)> {
    use Needs::{Feature as With, Nothing, Rays};
    const INT: Option<Scalar> = Some(Scalar::I32);
    const UINT: Option<Scalar> = Some(Scalar::U32);
    const SUBGROUP: Needs = extension("GL_KHR_shader_subgroup_basic");
    const BALLOT: Needs = extension("GL_KHR_shader_subgroup_ballot");
    const BARYCENTRIC: Needs = With(f::BARYCENTRICS);
    const RATE: Needs = With(f::SHADING_RATE);
    Some(match kind {
        B::Position => ("Position", None, Nothing),
        B::PointSize => ("PointSize", None, Nothing),
        B::ClipDistance => ("ClipDistance", None, With(f::CLIP_DISTANCES)),
        B::CullDistance => ("CullDistance", None, With(f::CULL_DISTANCES)),
        B::VertexId => ("VertexID", INT, With(f::VERTEX_INDEX)),
        B::InstanceId => ("InstanceID", INT, With(f::INSTANCE_INDEX)),
        B::VertexIndex => ("VertexIndex", INT, Nothing),
        B::InstanceIndex => ("InstanceIndex", INT, Nothing),
        B::BaseVertex => ("BaseVertexARB", INT, With(f::DRAW_PARAMETERS)),
        B::BaseInstance => ("BaseInstanceARB", INT, With(f::DRAW_PARAMETERS)),
        B::DrawIndex => ("DrawIDARB", INT, With(f::DRAW_PARAMETERS)),
        B::PrimitiveId => ("PrimitiveID", INT, With(f::GEOMETRY)),
        B::InvocationId => ("InvocationID", INT, Nothing),
        B::Layer => ("Layer", INT, Nothing),
        B::ViewportIndex => ("ViewportIndex", INT, With(f::VIEWPORTS)),
        B::TessLevelOuter => ("TessLevelOuter", None, Nothing),
        B::TessLevelInner => ("TessLevelInner", None, Nothing),
        B::TessCoord => ("TessCoord", None, Nothing),
        B::PatchVertices => ("PatchVerticesIn", INT, Nothing),
        B::FragCoord => ("FragCoord", None, Nothing),
        B::PointCoord => ("PointCoord", None, Nothing),
        B::FrontFacing => ("FrontFacing", None, Nothing),
        B::SampleId => ("SampleID", INT, With(f::SAMPLE_VARIABLES)),
        B::SamplePosition => ("SamplePosition", None, With(f::SAMPLE_VARIABLES)),
        B::SampleMask => ("SampleMask", INT, With(f::SAMPLE_VARIABLES)),
        B::FragDepth => ("FragDepth", None, With(f::FRAGMENT_DEPTH)),
        B::HelperInvocation => ("HelperInvocation", None, With(f::HELPER_INVOCATION)),
        B::FragStencilRefEXT => ("FragStencilRefARB", INT, With(f::STENCIL_EXPORT)),
        B::FullyCoveredEXT => ("FragFullyCoveredNV", None, With(f::FULL_COVERAGE)),
        B::BaryCoordKHR => ("BaryCoordEXT", None, BARYCENTRIC),
        B::BaryCoordNoPerspKHR => ("BaryCoordNoPerspEXT", None, BARYCENTRIC),
        B::ShadingRateKHR => ("ShadingRateEXT", INT, RATE),
        B::PrimitiveShadingRateKHR => ("PrimitiveShadingRateEXT", INT, RATE),
        B::FragSizeEXT => ("FragSizeEXT", INT, With(f::DENSITY)),
        B::FragInvocationCountEXT => ("FragInvocationCountEXT", INT, With(f::DENSITY)),
        B::ViewIndex => ("ViewIndex", INT, extension("GL_EXT_multiview")),
        B::DeviceIndex => ("DeviceIndex", INT, extension("GL_EXT_device_group")),
        B::NumWorkgroups => ("NumWorkGroups", UINT, Nothing),
        B::WorkgroupSize => ("WorkGroupSize", UINT, Nothing),
        B::WorkgroupId => ("WorkGroupID", UINT, Nothing),
        B::LocalInvocationId => ("LocalInvocationID", UINT, Nothing),
        B::GlobalInvocationId => ("GlobalInvocationID", UINT, Nothing),
        B::LocalInvocationIndex => ("LocalInvocationIndex", UINT, Nothing),
        B::SubgroupSize => ("SubgroupSize", UINT, SUBGROUP),
        B::NumSubgroups => ("NumSubgroups", UINT, SUBGROUP),
        B::SubgroupId => ("SubgroupID", UINT, SUBGROUP),
        B::SubgroupLocalInvocationId => ("SubgroupInvocationID", UINT, SUBGROUP),
        B::SubgroupEqMask => ("SubgroupEqMask", UINT, BALLOT),
        B::SubgroupGeMask => ("SubgroupGeMask", UINT, BALLOT),
        B::SubgroupGtMask => ("SubgroupGtMask", UINT, BALLOT),
        B::SubgroupLeMask => ("SubgroupLeMask", UINT, BALLOT),
        B::SubgroupLtMask => ("SubgroupLtMask", UINT, BALLOT),
        B::PrimitivePointIndicesEXT => ("PrimitivePointIndicesEXT", UINT, Nothing),
        B::PrimitiveLineIndicesEXT => ("PrimitiveLineIndicesEXT", UINT, Nothing),
        B::PrimitiveTriangleIndicesEXT => ("PrimitiveTriangleIndicesEXT", UINT, Nothing),
        B::CullPrimitiveEXT => ("CullPrimitiveEXT", None, Nothing),
        B::LaunchIdKHR => ("LaunchID", UINT, Rays),
        B::LaunchSizeKHR => ("LaunchSize", UINT, Rays),
        B::WorldRayOriginKHR => ("WorldRayOrigin", None, Rays),
        B::WorldRayDirectionKHR => ("WorldRayDirection", None, Rays),
        B::ObjectRayOriginKHR => ("ObjectRayOrigin", None, Rays),
        B::ObjectRayDirectionKHR => ("ObjectRayDirection", None, Rays),
        B::RayTminKHR => ("RayTmin", None, Rays),
        B::RayTmaxKHR => ("RayTmax", None, Rays),
        B::HitTNV => ("HitT", None, Rays),
        B::InstanceCustomIndexKHR => ("InstanceCustomIndex", INT, Rays),
        B::RayGeometryIndexKHR => ("GeometryIndex", INT, Rays),
        B::ObjectToWorldKHR => ("ObjectToWorld", None, Rays),
        B::WorldToObjectKHR => ("WorldToObject", None, Rays),
        B::HitKindKHR => ("HitKind", UINT, Rays),
        B::IncomingRayFlagsKHR => ("IncomingRayFlags", UINT, Rays),
        B::CullMaskKHR => ("CullMaskEXT", UINT, extension("GL_EXT_ray_cull_mask")),
        B::HitTriangleVertexPositionsKHR => {
            ("HitTriangleVertexPositionsEXT", None, extension("GL_EXT_ray_tracing_position_fetch"))
        }
        _ => return None,
    })
}

/// The scalar type of a built-in that is an integer.
pub fn scalar(kind: B, version: Version) -> Option<Scalar> {
    let (_, scalar, _) = row(kind)?;
    if kind == B::ViewIndex && !version.vulkan { Some(Scalar::U32) } else { scalar }
}

/// The name of `global`, which is the built-in `kind`. It requires what that needs.
pub fn name(module: &Module, global: ir::Global, kind: B, features: &mut Features) -> Result<String> {
    let version = features.version;
    let kind = match kind {
        B::VertexIndex if !version.vulkan => B::VertexId,
        B::InstanceIndex if !version.vulkan => B::InstanceId,
        _ => kind,
    };
    let Some((name, _, needs)) = row(kind) else {
        return Err(Diagnostic::unsupported(Span::NONE, format!("{} in GLSL", module.describe_built_in(kind))));
    };
    let stage = module.entry_points[0].stage;
    require_in_stage(kind, stage, features)?;
    let (name, needs) = match (kind, stage, module.pointer_of(global).space) {
        (B::PrimitiveId, Stage::Geometry, Space::Input) => ("PrimitiveIDIn", needs),
        (B::PrimitiveId, Stage::TessellationControl | Stage::TessellationEvaluation, _) => (name, Needs::Nothing),
        (B::SampleMask, _, Space::Input) if version.es => ("SampleMaskIn", needs),
        (B::SampleMask, _, Space::Input) => ("SampleMaskIn", Needs::Feature(f::INTERPOLATION)),
        (B::FragDepth, ..) if version.es && version.is_legacy() => ("FragDepthEXT", needs),
        (B::ViewIndex, ..) if !version.vulkan => ("ViewID_OVR", Needs::Feature(f::OPENGL_MULTIVIEW)),
        (B::BaseVertex, ..) if version.at_least(460, NEVER) => ("BaseVertex", Needs::Nothing),
        (B::BaseInstance, ..) if version.at_least(460, NEVER) => ("BaseInstance", Needs::Nothing),
        (B::DrawIndex, ..) if version.at_least(460, NEVER) => ("DrawID", Needs::Nothing),
        _ => (name, needs),
    };
    let mut suffix = "";
    match needs {
        Needs::Nothing => {}
        Needs::Feature(feature) => features.require(feature)?,
        Needs::Rays => suffix = rays::suffix(module),
    }
    Ok(format!("gl_{name}{suffix}"))
}

/// Requires what a built-in needs in some stages only.
fn require_in_stage(kind: B, stage: Stage, features: &mut Features) -> Result<()> {
    match (kind, stage) {
        (B::ViewIndex, Stage::Vertex | Stage::Fragment) => Ok(()),
        (B::ViewIndex, _) => features.vulkan_extension("GL_EXT_multiview"),
        (B::InvocationId, Stage::Geometry) => features.require(f::SHADER5),
        (B::PointSize, Stage::Geometry) => features.require(f::GEOMETRY_POINT_SIZE),
        (B::PointSize, Stage::TessellationControl | Stage::TessellationEvaluation) => {
            features.require(f::TESSELLATION_POINT_SIZE)
        }
        (B::Layer | B::ViewportIndex, Stage::Fragment) => features.require(f::FRAGMENT_LAYER),
        (B::Layer | B::ViewportIndex, Stage::Vertex | Stage::TessellationEvaluation) => {
            features.require(f::VERTEX_LAYER)
        }
        _ => Ok(()),
    }
}

/// The array of blocks that holds a built-in which has a value for each vertex or primitive.
pub fn array_of(kind: B, stage: Stage, space: Space) -> Option<&'static str> {
    let is_per_vertex = matches!(kind, B::Position | B::PointSize | B::ClipDistance | B::CullDistance);
    match (stage, space) {
        (Stage::Mesh, _) if is_per_vertex => Some("gl_MeshVerticesEXT"),
        (Stage::Mesh, _) => {
            let is_index = matches!(
                kind,
                B::PrimitivePointIndicesEXT | B::PrimitiveLineIndicesEXT | B::PrimitiveTriangleIndicesEXT
            );
            (!is_index).then_some("gl_MeshPrimitivesEXT")
        }
        (_, Space::Input) => is_per_vertex.then_some("gl_in"),
        _ => is_per_vertex.then_some("gl_out"),
    }
}
