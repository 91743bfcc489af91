//! What the numbers of the header's enumerations stand for.

use std::ffi::c_int;

use drop_in::glslang::Resource;
use hachure::Stage::{self, *};

/// `shaderc_profile`.
pub const PROFILES: [&str; 4] = ["", "core", "compatibility", "es"];

/// `shaderc_uniform_kind`.
pub const RESOURCES: [Resource; 6] = [
    Resource::Image,
    Resource::Sampler,
    Resource::Texture,
    Resource::UniformBuffer,
    Resource::StorageBuffer,
    Resource::UnorderedAccess,
];

/// `shaderc_shader_kind`.
#[derive(Clone, Copy)]
pub enum Kind {
    Forced(Stage),
    /// It yields to `#pragma shader_stage`.
    Default(Stage),
    Inferred,
}

impl Kind {
    pub fn numbered(number: c_int) -> Option<Self> {
        const CLASSIC: [Stage; 6] = [Vertex, Fragment, Compute, Geometry, TessellationControl, TessellationEvaluation];
        const RAYS: [Stage; 6] = [RayGeneration, AnyHit, ClosestHit, Miss, Intersection, Callable];
        const MESHES: [Stage; 2] = [Task, Mesh];
        Some(match usize::try_from(number).ok()? {
            at @ 0..6 => Self::Forced(CLASSIC[at]),
            6 => Self::Inferred,
            at @ 7..13 => Self::Default(CLASSIC[at - 7]),
            // SPIR-V assembly has a function of its own.
            13 => return None,
            at @ 14..20 => Self::Forced(RAYS[at - 14]),
            at @ 20..26 => Self::Default(RAYS[at - 20]),
            at @ 26..28 => Self::Forced(MESHES[at - 26]),
            at @ 28..30 => Self::Default(MESHES[at - 28]),
            _ => return None,
        })
    }

    pub fn stage(self) -> Option<Stage> {
        match self {
            Self::Forced(stage) | Self::Default(stage) => Some(stage),
            Self::Inferred => None,
        }
    }
}

/// The row of a `table` that a number from C picks.
pub fn row<T: Copy>(table: &[T], number: c_int, what: &str) -> Result<T, String> {
    let found = usize::try_from(number).ok().and_then(|at| table.get(at));
    found.copied().ok_or_else(|| format!("there is no {what} {number}"))
}
