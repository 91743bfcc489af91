//! System-value semantics, and the built-ins that they become.

use ir::{BuiltIn, ExecutionMode, Scalar};

/// A row says where a semantic may stand by letters: `v`ertex, `h`ull, patch `k`onstant, `d`omain, `g`eometry, `p`ixel,
/// `c`ompute, `a`mplification, `m`esh. A capital is an output. A letter before `[` is for each vertex or primitive.
pub struct SystemValue {
    name: &'static str,
    /// Where it is the built-in, and where it is passed like any other value.
    places: &'static str,
    plain_places: &'static str,
    pub built_in: BuiltIn,
    pub scalar: Scalar,
    pub lanes: u32,
    /// That of the array that the built-in is; 0 if it is none.
    pub length: u32,
    pub mode: Option<ExecutionMode>,
}

const fn value(
    name: &'static str,
    built_in: BuiltIn,
    (scalar, lanes): (Scalar, u32),
    places: &'static str,
    plain_places: &'static str,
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

const BOOL: (Scalar, u32) = (Scalar::Bool, 1);
const UINT: (Scalar, u32) = (Scalar::U32, 1);
const UINT3: (Scalar, u32) = (Scalar::U32, 3);
const FLOAT: (Scalar, u32) = (Scalar::F32, 1);
const FLOAT3: (Scalar, u32) = (Scalar::F32, 3);
const FLOAT4: (Scalar, u32) = (Scalar::F32, 4);
const PASSED_ON: &str = "v V h[ H[ d[ D g[ G K d";

#[rustfmt::skip]
static SYSTEM_VALUES: &[SystemValue] = &[
    value("SV_Position", BuiltIn::Position, FLOAT4, "V h[ H[ d[ D g[ G M[", "v K d"),
    value("SV_Position", BuiltIn::FragCoord, FLOAT4, "p", ""),
    value("SV_ClipDistance", BuiltIn::ClipDistance, FLOAT, "V h[ H[ d[ D g[ G M[ p", "v K d"),
    value("SV_CullDistance", BuiltIn::CullDistance, FLOAT, "V h[ H[ d[ D g[ G M[ p", "v K d"),
    value("SV_VertexID", BuiltIn::VertexIndex, UINT, "v", ""),
    value("SV_InstanceID", BuiltIn::InstanceIndex, UINT, "v", "V h[ H[ d[ D g[ G p"),
    value("SV_StartVertexLocation", BuiltIn::BaseVertex, UINT, "v", ""),
    value("SV_StartInstanceLocation", BuiltIn::BaseInstance, UINT, "v", ""),
    value("SV_PrimitiveID", BuiltIn::PrimitiveId, UINT, "h k d g G p M[", ""),
    value("SV_RenderTargetArrayIndex", BuiltIn::Layer, UINT, "V D G p M[", PASSED_ON),
    value("SV_ViewportArrayIndex", BuiltIn::ViewportIndex, UINT, "V D G p M[", PASSED_ON),
    value("SV_ViewID", BuiltIn::ViewIndex, UINT, "v h k d g p m", ""),
    value("SV_ShadingRate", BuiltIn::PrimitiveShadingRateKHR, UINT, "V G M[", PASSED_ON),
    value("SV_ShadingRate", BuiltIn::ShadingRateKHR, UINT, "p", ""),
    value("SV_CullPrimitive", BuiltIn::CullPrimitiveEXT, BOOL, "M[", ""),
    value("SV_OutputControlPointID", BuiltIn::InvocationId, UINT, "h", ""),
    value("SV_GSInstanceID", BuiltIn::InvocationId, UINT, "g", ""),
    value("SV_DomainLocation", BuiltIn::TessCoord, FLOAT3, "d", ""),
    value("SV_TessFactor", BuiltIn::TessLevelOuter, FLOAT, "K d", "").array(4),
    value("SV_InsideTessFactor", BuiltIn::TessLevelInner, FLOAT, "K d", "").array(2),
    value("SV_IsFrontFace", BuiltIn::FrontFacing, BOOL, "p", "G"),
    value("SV_SampleIndex", BuiltIn::SampleId, UINT, "p", ""),
    value("SV_Coverage", BuiltIn::SampleMask, UINT, "p P", "").array(1),
    value("SV_InnerCoverage", BuiltIn::FullyCoveredEXT, BOOL, "p", ""),
    value("SV_Barycentrics", BuiltIn::BaryCoordKHR, FLOAT3, "p", ""),
    value("SV_Depth", BuiltIn::FragDepth, FLOAT, "P", ""),
    value("SV_DepthGreaterEqual", BuiltIn::FragDepth, FLOAT, "P", "").with(ExecutionMode::DepthGreater),
    value("SV_DepthLessEqual", BuiltIn::FragDepth, FLOAT, "P", "").with(ExecutionMode::DepthLess),
    value("SV_StencilRef", BuiltIn::FragStencilRefEXT, UINT, "P", "").with(ExecutionMode::StencilRefReplacingEXT),
    value("SV_Target", BuiltIn::Position, FLOAT4, "", "P"),
    value("SV_DispatchThreadID", BuiltIn::GlobalInvocationId, UINT3, "c a m", ""),
    value("SV_GroupID", BuiltIn::WorkgroupId, UINT3, "c a m", ""),
    value("SV_GroupThreadID", BuiltIn::LocalInvocationId, UINT3, "c a m", ""),
    value("SV_GroupIndex", BuiltIn::LocalInvocationIndex, UINT, "c a m", ""),
];

pub enum Meaning {
    /// It gets a location.
    Plain,
    System(&'static SystemValue),
    Misplaced,
    Unknown,
}

pub fn is_system(semantic: &str) -> bool {
    semantic.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("SV_"))
}

/// What a semantic, without its index, means at `place`, which is spelt as in the table.
pub fn meaning(name: &str, place: &str) -> Meaning {
    if !is_system(name) {
        return Meaning::Plain;
    }
    let rows = || SYSTEM_VALUES.iter().filter(|row| row.name.eq_ignore_ascii_case(name));
    let lists = |places: &str| places.split(' ').any(|listed| listed == place);
    match rows().find(|row| lists(row.places)) {
        Some(row) => Meaning::System(row),
        None if rows().any(|row| lists(row.plain_places)) => Meaning::Plain,
        None if rows().next().is_some() => Meaning::Misplaced,
        None => Meaning::Unknown,
    }
}

pub fn names() -> impl Iterator<Item = &'static str> {
    SYSTEM_VALUES.iter().map(|row| row.name)
}

/// The name of a semantic, and the number at its end.
pub fn split(semantic: &str) -> (&str, u32) {
    let name = semantic.trim_end_matches(|last: char| last.is_ascii_digit());
    (name, semantic[name.len()..].parse().unwrap_or(0))
}

/// The system value that a semantic of Direct3D 9 is at `place`.
pub fn from_legacy<'n>(name: &'n str, place: &str) -> &'n str {
    match (name.to_ascii_uppercase().as_str(), place) {
        ("POSITION", "V") | ("VPOS", "p") => "SV_Position",
        ("COLOR", "P") => "SV_Target",
        ("DEPTH", "P") => "SV_Depth",
        _ => name,
    }
}
