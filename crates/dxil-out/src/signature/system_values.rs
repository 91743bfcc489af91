//! The system values that can be elements of a signature.

/// How an element is given its place. The first three are in the order in which they may share a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Packing {
    Arbitrary,
    System,
    /// The hardware may make it up, so it comes last.
    Generated,
    /// Clip and cull distances share at most two rows, and those with nothing else.
    Distance,
    /// A level of tessellation.
    Level,
    /// Its index is its row.
    Target,
    /// It has no row.
    Apart,
}

#[derive(Debug)]
pub struct SystemValue {
    pub name: &'static str,
    /// Its number in the module.
    pub kind: u8,
    /// Its number in the container's signatures.
    pub code: u32,
    pub packing: Packing,
}

const fn value(name: &'static str, kind: u8, code: u32, packing: Packing) -> SystemValue {
    SystemValue { name, kind, code, packing }
}

pub static ARBITRARY: SystemValue = value("", 0, 0, Packing::Arbitrary);

static SYSTEM_VALUES: &[SystemValue] = &[
    value("SV_VertexID", 1, 6, Packing::System),
    value("SV_InstanceID", 2, 8, Packing::System),
    value("SV_Position", 3, 1, Packing::System),
    value("SV_RenderTargetArrayIndex", 4, 4, Packing::System),
    value("SV_ViewportArrayIndex", 5, 5, Packing::System),
    value("SV_ClipDistance", 6, 2, Packing::Distance),
    value("SV_CullDistance", 7, 3, Packing::Distance),
    value("SV_PrimitiveID", 10, 7, Packing::Generated),
    value("SV_SampleIndex", 12, 10, Packing::Apart),
    value("SV_IsFrontFace", 13, 9, Packing::Generated),
    value("SV_Coverage", 14, 66, Packing::Apart),
    value("SV_Target", 16, 64, Packing::Target),
    value("SV_Depth", 17, 65, Packing::Apart),
    value("SV_DepthLessEqual", 18, 68, Packing::Apart),
    value("SV_DepthGreaterEqual", 19, 67, Packing::Apart),
    value("SV_StencilRef", 20, 69, Packing::Apart),
    // The codes of these two depend on the domain.
    value("SV_TessFactor", 25, 0, Packing::Level),
    value("SV_InsideTessFactor", 26, 0, Packing::Level),
    value("SV_Barycentrics", 28, 23, Packing::Apart),
    value("SV_ShadingRate", 29, 24, Packing::System),
    value("SV_CullPrimitive", 30, 25, Packing::Apart),
];

/// `name` has no index.
pub fn named(name: &str) -> &'static SystemValue {
    SYSTEM_VALUES
        .iter()
        .find(|it| it.name.eq_ignore_ascii_case(name))
        .unwrap_or(&ARBITRARY)
}
