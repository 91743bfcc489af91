//! The values of built-in inputs.

use ir::{BuiltIn, Stage};

use crate::code::first;

/// Where an invocation stands.
#[derive(Clone, Copy, Default)]
pub struct Position {
    /// In the dispatch or in the picture; a vertex has only its index.
    pub global: [u32; 3],
    pub local: [u32; 3],
    pub group: [u32; 3],
    /// Within the workgroup or the wave.
    pub index: u32,
    pub groups: [u32; 3],
    pub workgroup_size: [u32; 3],
    pub subgroup_size: u32,
    pub is_helper: bool,
    /// How far across and down the picture the centre of a fragment is, from 0 to 1.
    pub fraction: [f64; 2],
    /// Picks what the application or the rasterizer would: the instance, the view, the face and so on. With 0 they are
    /// the first, and the front.
    pub variant: u32,
}

pub fn is_supplied(built_in: BuiltIn, stage: Stage) -> bool {
    let position = Position { subgroup_size: 1, ..Position::default() };
    value(built_in, 0, &position).is_some() && (stage == Stage::Fragment || built_in != BuiltIn::FragCoord)
}

pub fn tells_of_subgroup(built_in: BuiltIn) -> bool {
    matches!(built_in, BuiltIn::SubgroupId | BuiltIn::SubgroupLocalInvocationId)
}

/// One scalar of a built-in input.
pub fn value(built_in: BuiltIn, lane: u32, at: &Position) -> Option<f64> {
    let of = |vector: [u32; 3]| vector.get(lane as usize).copied().unwrap_or(0);
    let in_subgroup = (at.index % at.subgroup_size) as usize;
    let ballot = |mask: u64| (mask & first(at.subgroup_size as usize)).unbounded_shr(32 * lane) as u32;
    let integer = match built_in {
        BuiltIn::GlobalInvocationId => of(at.global),
        BuiltIn::LocalInvocationId => of(at.local),
        BuiltIn::LocalInvocationIndex => at.index,
        BuiltIn::WorkgroupId => of(at.group),
        BuiltIn::NumWorkgroups => of(at.groups),
        BuiltIn::WorkgroupSize => of(at.workgroup_size),
        BuiltIn::SubgroupSize => at.subgroup_size,
        BuiltIn::SubgroupId => at.index / at.subgroup_size,
        BuiltIn::NumSubgroups => at.workgroup_size.iter().product::<u32>().div_ceil(at.subgroup_size),
        BuiltIn::SubgroupLocalInvocationId => in_subgroup as u32,
        BuiltIn::SubgroupEqMask => ballot(1 << in_subgroup),
        BuiltIn::SubgroupLtMask => ballot(first(in_subgroup)),
        BuiltIn::SubgroupLeMask => ballot(first(in_subgroup + 1)),
        BuiltIn::SubgroupGeMask => ballot(!first(in_subgroup)),
        BuiltIn::SubgroupGtMask => ballot(!first(in_subgroup + 1)),
        BuiltIn::VertexIndex | BuiltIn::VertexId => at.global[0],
        BuiltIn::InstanceIndex | BuiltIn::InstanceId | BuiltIn::PrimitiveId => at.variant % 3,
        BuiltIn::ViewIndex | BuiltIn::Layer | BuiltIn::ViewportIndex => at.variant / 2 % 2,
        BuiltIn::BaseVertex | BuiltIn::BaseInstance | BuiltIn::DrawIndex | BuiltIn::DeviceIndex => 0,
        BuiltIn::SampleId | BuiltIn::ShadingRateKHR => 0,
        BuiltIn::FrontFacing => (at.variant % 4 != 3).into(),
        BuiltIn::HelperInvocation => at.is_helper.into(),
        BuiltIn::SampleMask => (lane == 0 && !at.is_helper).into(),
        BuiltIn::FragCoord if lane < 2 => return Some(f64::from(of(at.global)) + 0.5),
        BuiltIn::FragCoord if lane == 2 => return Some(0.5),
        BuiltIn::FragCoord => return Some(1.0 / f64::from(1 + at.variant % 2)),
        BuiltIn::PointCoord => return Some(at.fraction[lane as usize % 2]),
        BuiltIn::SamplePosition | BuiltIn::ClipDistance | BuiltIn::CullDistance => return Some(0.5),
        _ => return None,
    };
    Some(integer.into())
}
