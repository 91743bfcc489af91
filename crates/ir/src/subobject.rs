//! The parts of a ray tracing pipeline that a library for Direct3D can declare beside its shaders.

use base::{Name, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subobject {
    pub name: Name,
    pub kind: SubobjectKind,
    /// The fields of a kind are either all strings or all numbers.
    pub texts: Vec<Name>,
    pub numbers: Vec<u32>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SubobjectKind {
    /// Flags.
    StateObjectConfig,
    /// Its text.
    GlobalRootSignature,
    LocalRootSignature,
    /// The name of a subobject, and those of shaders with `;` between them.
    Association,
    /// The greatest sizes of a payload and of a hit's attributes.
    ShaderConfig,
    /// The greatest depth of recursion.
    PipelineConfig,
    /// That, and flags.
    PipelineConfigWithFlags,
    /// The names of the shaders for any hit and for the closest.
    TriangleHitGroup,
    /// Those, and the one for intersections.
    ProceduralHitGroup,
}
