//! Ray tracing and ray queries.

use base::Result;
use ir::{BuiltIn, Effect, Op, Operands, Scalar, Space, Value};
use spirv::Op as Spirv;

use super::Action::{Orders, Reads, Writes};
use super::{Call, Group, table};
use crate::objects::Kind;

/// The value of a predefined constant that is in no namespace.
pub fn constant(name: &str) -> Option<u32> {
    /// By the number of the bit.
    const FLAGS: &[&str] = &[
        "FORCE_OPAQUE",
        "FORCE_NON_OPAQUE",
        "ACCEPT_FIRST_HIT_AND_END_SEARCH",
        "SKIP_CLOSEST_HIT_SHADER",
        "CULL_BACK_FACING_TRIANGLES",
        "CULL_FRONT_FACING_TRIANGLES",
        "CULL_OPAQUE",
        "CULL_NON_OPAQUE",
        "SKIP_TRIANGLES",
        "SKIP_PROCEDURAL_PRIMITIVES",
        "FORCE_OMM_2_STATE",
    ];

    match name {
        "RAY_FLAG_NONE" | "RAYQUERY_FLAG_NONE" | "COMMITTED_NOTHING" | "CANDIDATE_NON_OPAQUE_TRIANGLE" => Some(0),
        "COMMITTED_TRIANGLE_HIT" | "CANDIDATE_PROCEDURAL_PRIMITIVE" | "RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS" => {
            Some(1)
        }
        "COMMITTED_PROCEDURAL_PRIMITIVE_HIT" => Some(2),
        // The misspelling is DXC's.
        "STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS"
        | "STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS" => Some(1),
        "STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS"
        | "STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS" => Some(2),
        "RAYTRACING_PIPELINE_FLAG_NONE" => Some(0),
        "RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES" => Some(0x100),
        "RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES" => Some(0x200),
        "HIT_KIND_TRIANGLE_FRONT_FACE" => Some(0xfe),
        "HIT_KIND_TRIANGLE_BACK_FACE" => Some(0xff),
        _ => position(FLAGS, name.strip_prefix("RAY_FLAG_")?).map(|bit| 1 << bit),
    }
}

/// The value of a predefined constant in the namespace `vk`, which has only the scopes.
pub fn vulkan_constant(name: &str) -> Option<u32> {
    // By SPIR-V's number.
    const SCOPES: &[&str] = &["CrossDevice", "Device", "Workgroup", "Subgroup", "Invocation", "QueueFamily"];
    position(SCOPES, name.strip_suffix("Scope")?)
}

fn position(list: &[&str], item: &str) -> Option<u32> {
    list.iter().position(|&it| it == item).map(|at| at as u32)
}

macro_rules! intersections {
    ($($candidate:literal $committed:literal $notation:literal $op:ident)*; $($rest:tt)*) => { table! {
        $($candidate $notation => Reads(|call| query(call, Spirv::$op, Some(0)));
        $committed $notation => Reads(|call| query(call, Spirv::$op, Some(1)));)*
        $($rest)*
    } };
}

pub(super) const GROUPS: &[Group] = &[
    Group {
        receiver: None,
        rows: table! {
            "TraceRay" "void (@a, uint, uint, uint, uint, uint, @r, inout @x)" => Writes(trace);
            "CallShader" "void (uint, inout @x)" => Writes(|call| {
                let index = call.value(0)?;
                with_payload(call, [Spirv::ExecuteCallableKHR, Spirv::ExecuteCallableNV], Space::CallableDataKHR, [index][..].into())
            });
            "ReportHit" "bool (float, uint, @x)" => Writes(report_hit);
            "IgnoreHit" "void ()" => Orders(|call| end(call, [Spirv::IgnoreIntersectionKHR, Spirv::IgnoreIntersectionNV]));
            "AcceptHitAndEndSearch" "void ()" => Orders(|call| end(call, [Spirv::TerminateRayKHR, Spirv::TerminateRayNV]));
            "DispatchRaysIndex" "uint3 ()" => Reads(|call| call.built_in(BuiltIn::LaunchIdKHR));
            "DispatchRaysDimensions" "uint3 ()" => Reads(|call| call.built_in(BuiltIn::LaunchSizeKHR));
            "WorldRayOrigin" "float3 ()" => Reads(|call| call.built_in(BuiltIn::WorldRayOriginKHR));
            "WorldRayDirection" "float3 ()" => Reads(|call| call.built_in(BuiltIn::WorldRayDirectionKHR));
            "ObjectRayOrigin" "float3 ()" => Reads(|call| call.built_in(BuiltIn::ObjectRayOriginKHR));
            "ObjectRayDirection" "float3 ()" => Reads(|call| call.built_in(BuiltIn::ObjectRayDirectionKHR));
            "RayTMin" "float ()" => Reads(|call| call.built_in(BuiltIn::RayTminKHR));
            "RayTCurrent" "float ()" => Reads(|call| call.built_in(BuiltIn::RayTmaxKHR));
            "RayFlags" "uint ()" => Reads(|call| call.built_in(BuiltIn::IncomingRayFlagsKHR));
            "InstanceIndex" "uint ()" => Reads(|call| call.built_in(BuiltIn::InstanceId));
            "InstanceID" "uint ()" => Reads(|call| call.built_in(BuiltIn::InstanceCustomIndexKHR));
            "GeometryIndex" "uint ()" => Reads(|call| call.built_in(BuiltIn::RayGeometryIndexKHR));
            "PrimitiveIndex" "uint ()" => Reads(|call| call.built_in(BuiltIn::PrimitiveId));
            "HitKind" "uint ()" => Reads(|call| call.built_in(BuiltIn::HitKindKHR));
            "ObjectToWorld4x3" "float<43> ()" => Reads(|call| call.built_in(BuiltIn::ObjectToWorldKHR));
            "WorldToObject4x3" "float<43> ()" => Reads(|call| call.built_in(BuiltIn::WorldToObjectKHR));
            "ObjectToWorld3x4" | "ObjectToWorld" "float<34> ()" => Reads(|call| transposed(call, |call| call.built_in(BuiltIn::ObjectToWorldKHR)));
            "WorldToObject3x4" | "WorldToObject" "float<34> ()" => Reads(|call| transposed(call, |call| call.built_in(BuiltIn::WorldToObjectKHR)));
        },
    },
    Group {
        receiver: Some(|kind| kind == Kind::RayQuery),
        rows: intersections! {
            "CandidateType" "CommittedStatus" "uint ()" RayQueryGetIntersectionTypeKHR
            "CandidateTriangleRayT" "CommittedRayT" "float ()" RayQueryGetIntersectionTKHR
            "CandidateInstanceIndex" "CommittedInstanceIndex" "uint ()" RayQueryGetIntersectionInstanceIdKHR
            "CandidateInstanceID" "CommittedInstanceID" "uint ()" RayQueryGetIntersectionInstanceCustomIndexKHR
            "CandidateInstanceContributionToHitGroupIndex" "CommittedInstanceContributionToHitGroupIndex" "uint ()"
                RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
            "CandidateGeometryIndex" "CommittedGeometryIndex" "uint ()" RayQueryGetIntersectionGeometryIndexKHR
            "CandidatePrimitiveIndex" "CommittedPrimitiveIndex" "uint ()" RayQueryGetIntersectionPrimitiveIndexKHR
            "CandidateTriangleBarycentrics" "CommittedTriangleBarycentrics" "float2 ()" RayQueryGetIntersectionBarycentricsKHR
            "CandidateTriangleFrontFace" "CommittedTriangleFrontFace" "bool ()" RayQueryGetIntersectionFrontFaceKHR
            "CandidateObjectRayOrigin" "CommittedObjectRayOrigin" "float3 ()" RayQueryGetIntersectionObjectRayOriginKHR
            "CandidateObjectRayDirection" "CommittedObjectRayDirection" "float3 ()" RayQueryGetIntersectionObjectRayDirectionKHR
            "CandidateObjectToWorld4x3" "CommittedObjectToWorld4x3" "float<43> ()" RayQueryGetIntersectionObjectToWorldKHR
            "CandidateWorldToObject4x3" "CommittedWorldToObject4x3" "float<43> ()" RayQueryGetIntersectionWorldToObjectKHR
            "CandidateObjectToWorld3x4" "CommittedObjectToWorld3x4" "float<34> ()" RayQueryGetIntersectionObjectToWorldKHR
            "CandidateWorldToObject3x4" "CommittedWorldToObject3x4" "float<34> ()" RayQueryGetIntersectionWorldToObjectKHR;
            "RayFlags" "uint ()" => Reads(|call| query(call, Spirv::RayQueryGetRayFlagsKHR, None));
            "RayTMin" "float ()" => Reads(|call| query(call, Spirv::RayQueryGetRayTMinKHR, None));
            "WorldRayOrigin" "float3 ()" => Reads(|call| query(call, Spirv::RayQueryGetWorldRayOriginKHR, None));
            "WorldRayDirection" "float3 ()" => Reads(|call| query(call, Spirv::RayQueryGetWorldRayDirectionKHR, None));
            "CandidateProceduralPrimitiveNonOpaque" "bool ()" => Reads(|call| {
                query(call, Spirv::RayQueryGetIntersectionCandidateAABBOpaqueKHR, None).map(|opaque| call.l.b.op(Op::Not, &[opaque]))
            });
            "TraceRayInline" "void (@a, uint, uint, @r)" => Writes(trace_inline);
            "Proceed" "bool ()" => Writes(|call| query(call, Spirv::RayQueryProceedKHR, None));
            "Abort" "void ()" => Writes(|call| query(call, Spirv::RayQueryTerminateKHR, None));
            "CommitNonOpaqueTriangleHit" "void ()" => Writes(|call| query(call, Spirv::RayQueryConfirmIntersectionKHR, None));
            "CommitProceduralPrimitiveHit" "void (float)" => Writes(|call| query(call, Spirv::RayQueryGenerateIntersectionKHR, None));
        },
    },
];

/// Vulkan gives a transform only as what HLSL calls a `float4x3`. This has `read` give that, and transposes it.
fn transposed(call: &mut Call<'_, '_>, read: impl FnOnce(&mut Call<'_, '_>) -> Result<Value>) -> Result<Value> {
    call.ty = sema::Type::Numeric(Scalar::F32.into(), sema::Shape::Matrix { vectors: 4, lanes: 3 });
    let matrix = read(call)?;
    Ok(call.l.b.op(Op::Transpose, &[matrix]))
}

/// Only Khronos's instruction ends its block.
fn end(call: &mut Call<'_, '_>, [khronos, nvidia]: [Spirv; 2]) -> Result<Value> {
    let is_nvidia = call.intrinsics.options.nv_ray_tracing;
    let result = call.raw(if is_nvidia { nvidia } else { khronos }, Effect::Write, &[]);
    if !is_nvidia {
        call.l.b.exit(Op::Unreachable);
    }
    Ok(result)
}

/// The values of the arguments in `range`, of which the last is a `RayDesc` and is spread out.
fn with_ray(call: &mut Call<'_, '_>, range: std::ops::Range<usize>) -> Result<Operands> {
    let mut operands = call.l.values(&call.arguments[range])?;
    if let Some(ray) = operands.pop() {
        for field in 0..4 {
            operands.push(call.l.b.extract(ray, field));
        }
    }
    Ok(operands)
}

fn trace(call: &mut Call<'_, '_>) -> Result<Value> {
    let operands = with_ray(call, 0..7)?;
    with_payload(call, [Spirv::TraceRayKHR, Spirv::TraceNV], Space::RayPayloadKHR, operands)
}

/// Runs an instruction with the last argument copied into `space` and back.
fn with_payload(
    call: &mut Call<'_, '_>,
    [khronos, nvidia]: [Spirv; 2],
    space: Space,
    mut operands: Operands,
) -> Result<Value> {
    let place = call.l.target(call.arguments[call.arguments.len() - 1])?;
    let value = call.l.load(&place)?;
    let payload = call.shared_global("payload", call.l.b.type_of(value), space, None);
    call.l.b.store(payload, value);
    let is_nvidia = call.intrinsics.options.nv_ray_tracing;
    operands.push(match payload {
        Value::Global(global) if is_nvidia => {
            // NVIDIA's instructions name the payload by a location.
            let location = *call.l.b.module.globals[global]
                .io
                .location
                .get_or_insert(base::Handle::index(global) as u32);
            call.l.b.number(location)
        }
        _ => payload,
    });
    call.raw(if is_nvidia { nvidia } else { khronos }, Effect::Write, &operands);
    let value = call.l.b.load(payload);
    call.l.store(&place, value)?;
    Ok(value)
}

/// Vulkan takes the attributes of a hit from a global, and not as an operand.
fn report_hit(call: &mut Call<'_, '_>) -> Result<Value> {
    let x = call.values()?;
    let attributes = call.shared_global("attributes", call.l.b.type_of(x[2]), Space::HitAttributeKHR, None);
    call.l.b.store(attributes, x[2]);
    Ok(call.raw(Spirv::ReportIntersectionKHR, Effect::Write, &x[..2]))
}

/// A query is worked on where it is, and never loaded.
fn query_pointer(call: &mut Call<'_, '_>) -> Result<Value> {
    let place = call.l.place(call.arguments[0])?;
    match call.l.pointer(&place)? {
        Some(pointer) => Ok(pointer),
        None => call.error("a ray query must be a variable"),
    }
}

fn trace_inline(call: &mut Call<'_, '_>) -> Result<Value> {
    let query = query_pointer(call)?;
    let mut operands = with_ray(call, 1..5)?;
    // The flags in the query's type are added to those of the call.
    let flags = call.l.types.as_object(call.type_of(0)).map_or(0, |object| object.count);
    operands[1] = super::packing::with_number(&mut call.l.b, Op::Or, operands[1], flags);
    operands.insert(0, query);
    Ok(call.raw(Spirv::RayQueryInitializeKHR, Effect::Write, &operands))
}

/// An instruction on a ray query, for its candidate (0) or its committed (1) `intersection`.
fn query(call: &mut Call<'_, '_>, op: Spirv, intersection: Option<u32>) -> Result<Value> {
    if call.ty.shape().extent() == (3, 4) {
        return transposed(call, |call| query(call, op, intersection));
    }
    let mut operands = Operands::from_slice(&[query_pointer(call)?]);
    operands.extend(call.l.values(&call.arguments[1..])?);
    if let Some(which) = intersection {
        operands.push(call.l.b.number(which));
    }
    Ok(call.raw(op, Effect::Write, &operands))
}
