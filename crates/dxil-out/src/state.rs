//! What a stage declares beside its signatures, in DXIL's numbers.

use base::{Diagnostic, Result};
use ir::{ExecutionMode as M, Module, Space, Stage};
use raise::direct3d::tessellation;

use crate::signature::{Side, Signatures};

#[derive(Clone, Copy)]
pub enum State {
    /// The stage has none, or only the size of its group.
    Plain,
    Geometry {
        input: u32,
        most_vertices: u32,
        streams: u32,
        topology: u32,
        instances: u32,
    },
    Hull {
        points_in: u32,
        points_out: u32,
        domain: Domain,
        partitioning: u32,
        output: u32,
        greatest_factor: u32,
    },
    Domain {
        domain: Domain,
        points_in: u32,
    },
    Mesh {
        most_vertices: u32,
        most_primitives: u32,
        topology: u32,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Domain {
    Isoline = 1,
    Triangle,
    Quad,
}

/// What a geometry shader or the tessellator makes. Only the latter makes plain lines.
pub const POINTS: u32 = 1;
pub const LINES: u32 = 2;

const INPUT_PRIMITIVES: &[(M, u32)] = &[
    (M::InputPoints, 1),
    (M::InputLines, 2),
    (M::Triangles, 3),
    (M::InputLinesAdjacency, 6),
    (M::InputTrianglesAdjacency, 7),
];
/// The primitive that is a patch of one control point. Those of more follow.
const FIRST_PATCH: u32 = 8;
const STRIPS: &[(M, u32)] = &[(M::OutputPoints, POINTS), (M::OutputLineStrip, 3), (M::OutputTriangleStrip, 5)];
const MESH_TOPOLOGIES: &[(M, u32)] = &[(M::OutputLinesEXT, 1), (M::OutputTrianglesEXT, 2)];

/// DXIL's number for a stage.
pub fn shader_kind(stage: Stage) -> u32 {
    match stage {
        Stage::Fragment => 0,
        Stage::Vertex => 1,
        Stage::Geometry => 2,
        Stage::TessellationControl => 3,
        Stage::TessellationEvaluation => 4,
        Stage::Compute => 5,
        Stage::RayGeneration => 7,
        Stage::Intersection => 8,
        Stage::AnyHit => 9,
        Stage::ClosestHit => 10,
        Stage::Miss => 11,
        Stage::Callable => 12,
        Stage::Mesh | Stage::MeshNv => 13,
        Stage::Task | Stage::TaskNv => 14,
    }
}

pub const LIBRARY_KIND: u32 = 6;

/// What profiles call each kind of shader.
pub fn profile_name(kind: u32) -> &'static str {
    match kind {
        0..=5 => ["ps", "vs", "gs", "hs", "ds", "cs"][kind as usize],
        13 => "ms",
        14 => "as",
        _ => "lib",
    }
}

pub fn group_size(module: &Module) -> Option<[u32; 3]> {
    let entry = &module.entry_points[0];
    let size = entry
        .workgroup_size
        .map_or([1; 3], |size| size.map(|length| module.as_u32(length).unwrap_or(1)));
    entry.stage.has_workgroups().then_some(size)
}

impl State {
    /// Comes before optimizing, while the inputs are all there.
    pub fn of(module: &Module, signatures: &Signatures) -> Result<Self> {
        let entry = &module.entry_points[0];
        let refuse = |message: &str| Diagnostic::error(module.functions[entry.function].span, message);
        let count = |mode| entry.mode(mode).and_then(|words| words.first().copied());
        let among = |choices: &[(M, u32)]| choices.iter().find(|it| entry.mode(it.0).is_some()).map(|it| it.1);
        let is_point_input =
            |&global: &ir::Global| module.pointer_of(global).space == Space::Input && raise::is_arrayed(module, global);
        let points_in = module
            .globals
            .handles()
            .find(is_point_input)
            .and_then(|it| module.part_count(module.pointer_of(it).pointee));
        let domain = || {
            let domains = [Domain::Isoline, Domain::Triangle, Domain::Quad];
            tessellation::domain(module).map(|domain| domains[domain.inner_levels as usize])
        };
        Ok(match entry.stage {
            Stage::Geometry => Self::Geometry {
                input: among(INPUT_PRIMITIVES).unwrap_or(FIRST_PATCH - 1 + points_in.unwrap_or(1)),
                most_vertices: count(M::OutputVertices).unwrap_or(0),
                streams: signatures[Side::Output]
                    .iter()
                    .fold(1, |mask, element| mask | 1 << element.stream),
                topology: among(STRIPS).unwrap_or(POINTS),
                instances: count(M::Invocations).unwrap_or(1).max(1),
            },
            Stage::TessellationControl => Self::Hull {
                points_in: points_in.unwrap_or(1),
                points_out: count(M::OutputVertices).unwrap_or(1),
                domain: domain()?,
                partitioning: number_of(
                    tessellation::partitioning(module)?,
                    &["integer", "pow2", "fractional_odd", "fractional_even"],
                ),
                output: number_of(tessellation::topology(module)?, &["point", "line", "triangle_cw", "triangle_ccw"]),
                greatest_factor: entry.direct3d.max_tessellation_factor.unwrap_or(64f32.to_bits()),
            },
            Stage::TessellationEvaluation => {
                Self::Domain { domain: domain()?, points_in: count(M::OutputVertices).or(points_in).unwrap_or(0) }
            }
            Stage::Mesh => Self::Mesh {
                most_vertices: count(M::OutputVertices).unwrap_or(0),
                most_primitives: count(M::OutputPrimitivesEXT).unwrap_or(0),
                topology: among(MESH_TOPOLOGIES)
                    .ok_or_else(|| refuse("a mesh in Direct3D is made of lines or triangles"))?,
            },
            _ => Self::Plain,
        })
    }

    pub fn domain(self) -> Option<Domain> {
        if let Self::Hull { domain, .. } | Self::Domain { domain, .. } = self {
            Some(domain)
        } else {
            None
        }
    }
}

/// DXIL numbers the `choices` from 1.
fn number_of(choice: &str, choices: &[&str]) -> u32 {
    choices
        .iter()
        .position(|&it| it == choice)
        .map_or(0, |position| position as u32 + 1)
}
