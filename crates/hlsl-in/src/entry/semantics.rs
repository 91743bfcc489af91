//! System-value semantics, and the built-ins that they become.

use ir::{BuiltIn, ExecutionMode, Scalar};

use self::Place::*;

/// A signature in which a semantic can stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    VertexIn,
    VertexOut,
    /// What a hull shader gets beside its patch.
    HullIn,
    HullPointIn,
    HullPointOut,
    /// What a patch constant function gets beside its patches.
    PatchIn,
    PatchOut,
    /// What a domain shader gets beside its patch, which includes the patch constants.
    DomainIn,
    DomainPointIn,
    DomainOut,
    /// What a geometry shader gets beside its vertices.
    GeometryIn,
    GeometryVertexIn,
    GeometryOut,
    PixelIn,
    PixelOut,
    ComputeIn,
    AmplificationIn,
    MeshIn,
    /// For each vertex or primitive.
    MeshOut,
    /// The result of a stage that has no outputs.
    Nowhere,
}

impl Place {
    /// Whether the user's own semantics can stand here.
    pub fn has_locations(self) -> bool {
        !matches!(
            self,
            HullIn | PatchIn | GeometryIn | PixelOut | ComputeIn | AmplificationIn | MeshIn | Nowhere
        )
    }
}

/// What one semantic means in some places. A semantic that is another built-in elsewhere has another row.
pub struct SystemValue {
    name: &'static str,
    /// Where it is the built-in, and where it is passed like any other value.
    places: &'static [Place],
    plain_places: &'static [Place],
    pub built_in: BuiltIn,
    pub scalar: Scalar,
    pub lanes: u32,
    /// That of the array that the built-in is; 0 if it is none.
    pub length: u32,
    pub mode: Option<ExecutionMode>,
}

/// A row for a built-in that is no array and needs no mode.
const fn value(
    name: &'static str,
    built_in: BuiltIn,
    (scalar, lanes): (Scalar, u32),
    places: &'static [Place],
    plain_places: &'static [Place],
) -> SystemValue {
    SystemValue { name, places, plain_places, built_in, scalar, lanes, length: 0, mode: None }
}

impl SystemValue {
    const fn array(self, length: u32) -> Self {
        Self { length, ..self }
    }

    const fn with(self, mode: ExecutionMode) -> Self {
        Self { mode: Some(mode), ..self }
    }
}

/// The scalar and the lanes of a built-in.
const BOOL: (Scalar, u32) = (Scalar::Bool, 1);
const UINT: (Scalar, u32) = (Scalar::U32, 1);
const UINT3: (Scalar, u32) = (Scalar::U32, 3);
const FLOAT: (Scalar, u32) = (Scalar::F32, 1);
const FLOAT3: (Scalar, u32) = (Scalar::F32, 3);
const FLOAT4: (Scalar, u32) = (Scalar::F32, 4);

/// Where a value belongs to a vertex that is on its way to the rasterizer.
const ON_VERTICES: &[Place] =
    &[VertexOut, HullPointIn, HullPointOut, DomainPointIn, DomainOut, GeometryVertexIn, GeometryOut, MeshOut];
/// The same, and the pixel shader, which can read the distances.
const DISTANCES: &[Place] =
    &[VertexOut, HullPointIn, HullPointOut, DomainPointIn, DomainOut, GeometryVertexIn, GeometryOut, MeshOut, PixelIn];
/// Where a position or a distance is only a number.
const BESIDE_VERTICES: &[Place] = &[VertexIn, PatchOut, DomainIn];
/// The stages that run in groups.
const IN_GROUPS: &[Place] = &[ComputeIn, AmplificationIn, MeshIn];
/// The stages that can choose a layer or a viewport, and the one that learns which.
const LAYERS: &[Place] = &[VertexOut, DomainOut, GeometryOut, PixelIn, MeshOut];
/// Where a value that only the vertex shader is given can be passed on.
const AFTER_VERTEX_INPUT: &[Place] =
    &[VertexOut, HullPointIn, HullPointOut, DomainPointIn, DomainOut, GeometryVertexIn, GeometryOut, PixelIn];
/// Where a value that only the last stage before the rasterizer gives can be passed to that stage.
const PASSED_ON: &[Place] = &[
    VertexIn,
    VertexOut,
    HullPointIn,
    HullPointOut,
    DomainPointIn,
    DomainOut,
    GeometryVertexIn,
    GeometryOut,
    PatchOut,
    DomainIn,
];

/// The columns are the semantic, the built-in, its type, where it is that built-in, and where it is a plain value.
/// `SV_Target` is plain wherever it can be, so its built-in is never used.
#[rustfmt::skip]
static SYSTEM_VALUES: &[SystemValue] = &[
    value("SV_Position", BuiltIn::Position, FLOAT4, ON_VERTICES, BESIDE_VERTICES),
    value("SV_Position", BuiltIn::FragCoord, FLOAT4, &[PixelIn], &[]),
    value("SV_ClipDistance", BuiltIn::ClipDistance, FLOAT, DISTANCES, BESIDE_VERTICES),
    value("SV_CullDistance", BuiltIn::CullDistance, FLOAT, DISTANCES, BESIDE_VERTICES),
    value("SV_VertexID", BuiltIn::VertexIndex, UINT, &[VertexIn], &[]),
    value("SV_InstanceID", BuiltIn::InstanceIndex, UINT, &[VertexIn], AFTER_VERTEX_INPUT),
    value("SV_StartVertexLocation", BuiltIn::BaseVertex, UINT, &[VertexIn], &[]),
    value("SV_StartInstanceLocation", BuiltIn::BaseInstance, UINT, &[VertexIn], &[]),
    value("SV_PrimitiveID", BuiltIn::PrimitiveId, UINT,
        &[HullIn, PatchIn, DomainIn, GeometryIn, GeometryOut, PixelIn, MeshOut], &[]),
    value("SV_RenderTargetArrayIndex", BuiltIn::Layer, UINT, LAYERS, PASSED_ON),
    value("SV_ViewportArrayIndex", BuiltIn::ViewportIndex, UINT, LAYERS, PASSED_ON),
    value("SV_ViewID", BuiltIn::ViewIndex, UINT,
        &[VertexIn, HullIn, PatchIn, DomainIn, GeometryIn, PixelIn, MeshIn], &[]),
    value("SV_ShadingRate", BuiltIn::PrimitiveShadingRateKHR, UINT, &[VertexOut, GeometryOut, MeshOut], PASSED_ON),
    value("SV_ShadingRate", BuiltIn::ShadingRateKHR, UINT, &[PixelIn], &[]),
    value("SV_CullPrimitive", BuiltIn::CullPrimitiveEXT, BOOL, &[MeshOut], &[]),
    value("SV_OutputControlPointID", BuiltIn::InvocationId, UINT, &[HullIn], &[]),
    value("SV_GSInstanceID", BuiltIn::InvocationId, UINT, &[GeometryIn], &[]),
    value("SV_DomainLocation", BuiltIn::TessCoord, FLOAT3, &[DomainIn], &[]),
    value("SV_TessFactor", BuiltIn::TessLevelOuter, FLOAT, &[PatchOut, DomainIn], &[]).array(4),
    value("SV_InsideTessFactor", BuiltIn::TessLevelInner, FLOAT, &[PatchOut, DomainIn], &[]).array(2),
    value("SV_IsFrontFace", BuiltIn::FrontFacing, BOOL, &[PixelIn], &[GeometryOut]),
    value("SV_SampleIndex", BuiltIn::SampleId, UINT, &[PixelIn], &[]),
    value("SV_Coverage", BuiltIn::SampleMask, UINT, &[PixelIn, PixelOut], &[]).array(1),
    value("SV_InnerCoverage", BuiltIn::FullyCoveredEXT, BOOL, &[PixelIn], &[]),
    value("SV_Barycentrics", BuiltIn::BaryCoordKHR, FLOAT3, &[PixelIn], &[]),
    value("SV_Depth", BuiltIn::FragDepth, FLOAT, &[PixelOut], &[]),
    value("SV_DepthGreaterEqual", BuiltIn::FragDepth, FLOAT, &[PixelOut], &[]).with(ExecutionMode::DepthGreater),
    value("SV_DepthLessEqual", BuiltIn::FragDepth, FLOAT, &[PixelOut], &[]).with(ExecutionMode::DepthLess),
    value("SV_StencilRef", BuiltIn::FragStencilRefEXT, UINT, &[PixelOut], &[])
        .with(ExecutionMode::StencilRefReplacingEXT),
    value("SV_Target", BuiltIn::Position, FLOAT4, &[], &[PixelOut]),
    value("SV_DispatchThreadID", BuiltIn::GlobalInvocationId, UINT3, IN_GROUPS, &[]),
    value("SV_GroupID", BuiltIn::WorkgroupId, UINT3, IN_GROUPS, &[]),
    value("SV_GroupThreadID", BuiltIn::LocalInvocationId, UINT3, IN_GROUPS, &[]),
    value("SV_GroupIndex", BuiltIn::LocalInvocationIndex, UINT, IN_GROUPS, &[]),
];

pub enum Meaning {
    /// It gets a location.
    Plain,
    System(&'static SystemValue),
    /// A system value that cannot stand there.
    Misplaced,
    /// It starts with `SV_`, but is no system value.
    Unknown,
}

/// Whether the name is reserved for system values, whether or not there is such a one.
pub fn is_system(semantic: &str) -> bool {
    semantic.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("SV_"))
}

/// What a semantic, without its index, means at `place`.
pub fn meaning(name: &str, place: Place) -> Meaning {
    if !is_system(name) {
        return Meaning::Plain;
    }
    let rows = || SYSTEM_VALUES.iter().filter(|row| row.name.eq_ignore_ascii_case(name));
    match rows().find(|row| row.places.contains(&place)) {
        Some(row) => Meaning::System(row),
        None if rows().any(|row| row.plain_places.contains(&place)) => Meaning::Plain,
        None if rows().next().is_some() => Meaning::Misplaced,
        None => Meaning::Unknown,
    }
}

/// Those to suggest for one that is misspelt.
pub fn names() -> impl Iterator<Item = &'static str> {
    SYSTEM_VALUES.iter().map(|row| row.name)
}

/// The system value that a semantic of Direct3D 9 is at `place`.
pub fn from_legacy(name: &str, place: Place) -> &str {
    match (name.to_ascii_uppercase().as_str(), place) {
        ("POSITION", VertexOut) | ("VPOS", PixelIn) => "SV_Position",
        ("COLOR", PixelOut) => "SV_Target",
        ("DEPTH", PixelOut) => "SV_Depth",
        _ => name,
    }
}
