//! The built-ins that DXIL reads by an operation of their own, and those that it must compute.

use base::Result;
use ir::{Builder, BuiltIn as B, Global, Module, Op, Scalar, Space, Stage, Type, Value};
use raise::direct3d::was_read_for_direct3d;

use crate::operation::Operation;

/// The operation that reads the input `kind`, unless that is an element of the signature.
pub fn operation_for(stage: Stage, kind: B) -> Option<Operation> {
    Some(match kind {
        B::GlobalInvocationId => Operation::ThreadId,
        B::WorkgroupId => Operation::GroupId,
        B::LocalInvocationId => Operation::ThreadIdInGroup,
        B::LocalInvocationIndex => Operation::FlattenedThreadIdInGroup,
        B::SubgroupSize => Operation::WaveGetLaneCount,
        B::SubgroupLocalInvocationId => Operation::WaveGetLaneIndex,
        B::SampleId => Operation::SampleIndex,
        B::SampleMask => Operation::Coverage,
        B::FullyCoveredEXT => Operation::InnerCoverage,
        B::ViewIndex => Operation::ViewId,
        B::BaseVertex => Operation::StartVertexLocation,
        B::BaseInstance => Operation::StartInstanceLocation,
        B::TessCoord => Operation::DomainLocation,
        B::InvocationId if stage == Stage::Geometry => Operation::GsInstanceId,
        B::InvocationId => Operation::OutputControlPointId,
        B::PrimitiveId if stage.is_ray_tracing() => Operation::PrimitiveIndex,
        B::PrimitiveId if stage != Stage::Fragment => Operation::PrimitiveId,
        B::InstanceId if stage.is_ray_tracing() => Operation::InstanceIndex,
        B::InstanceCustomIndexKHR => Operation::InstanceId,
        B::RayGeometryIndexKHR => Operation::GeometryIndex,
        B::HitKindKHR => Operation::HitKind,
        B::IncomingRayFlagsKHR => Operation::RayFlags,
        B::LaunchIdKHR => Operation::DispatchRaysIndex,
        B::LaunchSizeKHR => Operation::DispatchRaysDimensions,
        B::WorldRayOriginKHR => Operation::WorldRayOrigin,
        B::WorldRayDirectionKHR => Operation::WorldRayDirection,
        B::ObjectRayOriginKHR => Operation::ObjectRayOrigin,
        B::ObjectRayDirectionKHR => Operation::ObjectRayDirection,
        B::ObjectToWorldKHR => Operation::ObjectToWorld,
        B::WorldToObjectKHR => Operation::WorldToObject,
        B::RayTminKHR => Operation::RayTMin,
        B::RayTmaxKHR => Operation::RayTCurrent,
        _ => return None,
    })
}

/// Replaces the reads of those that Direct3D lacks. `group_counts` is the buffer of the dispatch's size.
pub fn compute(module: &mut Module, group_counts: Option<Global>) -> Result<()> {
    if let Some(size) = raise::find_built_in(module, B::PointSize, Space::Output)
        && !was_read_for_direct3d(module)
    {
        // Direct3D draws every point one pixel wide.
        raise::move_to(module, size, Space::Private);
    }
    raise::replace_built_ins(module, |b, kind| {
        Ok(raise::subgroup_mask(b, kind).or_else(|| value_of(b, kind, group_counts)))
    })
}

fn value_of(b: &mut Builder<'_>, kind: B, group_counts: Option<Global>) -> Option<Value> {
    Some(match kind {
        B::HelperInvocation => b.op(Op::IsHelper, &[]),
        B::NumWorkgroups => {
            let place = b.access(group_counts?.into(), 0);
            b.load(place)
        }
        B::SamplePosition => {
            // Direct3D measures from the centre of the pixel.
            let sample = raise::load_built_in(b, B::SampleId, Type::U32);
            let offsets = Operation::SamplePosition.emit_parts(b, Scalar::F32, 2, &[sample]);
            b.construct_with(Type::vector(Scalar::F32, 2), |b, lane| {
                let offset = b.extract(offsets, lane);
                super::path::by(b, Op::Add, offset, 0.5f32)
            })
        }
        // Direct3D gives W, where the others give its reciprocal.
        B::FragCoord if !was_read_for_direct3d(b.module) => {
            let position = raise::load_built_in(b, kind, Type::vector(Scalar::F32, 4));
            let quotient = [b.number(1f32), b.extract(position, 3)];
            let reciprocal = b.op(Op::Div, &quotient);
            b.op(Op::Insert(3), &[position, reciprocal])
        }
        _ => return None,
    })
}
