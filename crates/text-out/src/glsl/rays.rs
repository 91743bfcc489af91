//! Spells the instructions of ray tracing and of ray queries.

use base::Result;
use ir::{Global, Inst, Module, Space};
use spirv::{Capability, Op as S};

use super::dialect::Glsl;
use super::instructions::unsigned_operands;
use crate::common::{Context, Form};

/// Whether the module is made for the first ray tracing extension, whose instructions differ.
pub fn is_nv(module: &Module) -> bool {
    let has = |capability| module.capabilities.contains(&capability);
    has(Capability::RayTracingNV) && !has(Capability::RayTracingKHR)
}

/// What the words of the module's ray tracing extension end in.
pub fn suffix(module: &Module) -> &'static str {
    if is_nv(module) { "NV" } else { "EXT" }
}

/// The number by which GLSL names a ray's payload or a callable shader's data.
pub fn payload_location(module: &Module, global: Global) -> u32 {
    if let Some(location) = module.globals[global].io.location
        && is_nv(module)
    {
        return location;
    }
    let is_payload = |&other: &Global| {
        matches!(
            module.pointer_of(other).space,
            Space::RayPayloadKHR
                | Space::IncomingRayPayloadKHR
                | Space::CallableDataKHR
                | Space::IncomingCallableDataKHR
        )
    };
    module
        .globals
        .handles()
        .take_while(|&other| other != global)
        .filter(is_payload)
        .count() as u32
}

/// The spelling of `inst`, if `op` belongs to a ray tracing pipeline.
pub fn tracing(context: Context<'_>, inst: Inst, op: S) -> Option<Form> {
    let module = context.module;
    let suffix = suffix(module);
    let uints = |range| unsigned_operands(context, inst, range);
    // The last operand is the payload, or in the first extension its location.
    let payload = || {
        let &last = context.function.operands(inst).last()?;
        last.as_global()
            .map(|global| payload_location(module, global))
            .or(module.as_u32(last))
    };
    Some(match op {
        S::TraceRayKHR | S::TraceNV => {
            let function = if is_nv(module) { "traceNV" } else { "traceRayEXT" };
            Form::postfix(format!("{function}($0, {}, $6, $7, $8, $9, {})", uints(1..6), payload()?))
        }
        S::ExecuteCallableKHR | S::ExecuteCallableNV => {
            Form::postfix(format!("executeCallable{suffix}({}, {})", uints(0..1), payload()?))
        }
        S::ReportIntersectionKHR => Form::postfix(format!("reportIntersection{suffix}($0, {})", uints(1..2))),
        S::IgnoreIntersectionKHR => Form::postfix("ignoreIntersectionEXT"),
        S::TerminateRayKHR => Form::postfix("terminateRayEXT"),
        S::IgnoreIntersectionNV => Form::postfix("ignoreIntersectionNV()"),
        S::TerminateRayNV => Form::postfix("terminateRayNV()"),
        S::ConvertUToAccelerationStructureKHR => Form::postfix("$t($0)"),
        _ => return None,
    })
}

/// The functions that ask about the candidate or the committed intersection, between `rayQueryGetIntersection` and `EXT`.
fn intersection_getter(op: S) -> Option<&'static str> {
    Some(match op {
        S::RayQueryGetIntersectionTypeKHR => "Type",
        S::RayQueryGetIntersectionTKHR => "T",
        S::RayQueryGetIntersectionInstanceCustomIndexKHR => "InstanceCustomIndex",
        S::RayQueryGetIntersectionInstanceIdKHR => "InstanceId",
        S::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR => "InstanceShaderBindingTableRecordOffset",
        S::RayQueryGetIntersectionGeometryIndexKHR => "GeometryIndex",
        S::RayQueryGetIntersectionPrimitiveIndexKHR => "PrimitiveIndex",
        S::RayQueryGetIntersectionBarycentricsKHR => "Barycentrics",
        S::RayQueryGetIntersectionFrontFaceKHR => "FrontFace",
        S::RayQueryGetIntersectionObjectRayDirectionKHR => "ObjectRayDirection",
        S::RayQueryGetIntersectionObjectRayOriginKHR => "ObjectRayOrigin",
        S::RayQueryGetIntersectionObjectToWorldKHR => "ObjectToWorld",
        S::RayQueryGetIntersectionWorldToObjectKHR => "WorldToObject",
        _ => return None,
    })
}

/// The calls that take their operands as they are.
fn plain_query(op: S) -> Option<&'static str> {
    Some(match op {
        S::RayQueryProceedKHR => "rayQueryProceedEXT($*)",
        S::RayQueryTerminateKHR => "rayQueryTerminateEXT($*)",
        S::RayQueryConfirmIntersectionKHR => "rayQueryConfirmIntersectionEXT($*)",
        S::RayQueryGenerateIntersectionKHR => "rayQueryGenerateIntersectionEXT($*)",
        S::RayQueryGetRayTMinKHR => "rayQueryGetRayTMinEXT($*)",
        S::RayQueryGetRayFlagsKHR => "rayQueryGetRayFlagsEXT($*)",
        S::RayQueryGetWorldRayOriginKHR => "rayQueryGetWorldRayOriginEXT($*)",
        S::RayQueryGetWorldRayDirectionKHR => "rayQueryGetWorldRayDirectionEXT($*)",
        S::RayQueryGetIntersectionCandidateAABBOpaqueKHR => "rayQueryGetIntersectionCandidateAABBOpaqueEXT($*)",
        _ => return None,
    })
}

impl Glsl<'_> {
    /// The spelling of `inst`, if `op` works on a ray query.
    pub fn ray_query(&mut self, context: Context<'_>, inst: Inst, op: S) -> Result<Option<Form>> {
        let which = context
            .function
            .operands(inst)
            .get(1)
            .and_then(|&which| context.module.as_u32(which));
        let is_committed = which == Some(1);
        if op == S::RayQueryGetIntersectionTriangleVertexPositionsKHR {
            self.features.vulkan_extension("GL_EXT_ray_query")?;
            self.features.extension("GL_EXT_ray_tracing_position_fetch")?;
            let call = format!("rayQueryGetIntersectionTriangleVertexPositionsEXT($0, {is_committed}, $r);");
            return Ok(Some(Form::statements(call)));
        }
        let call = if op == S::RayQueryInitializeKHR {
            format!(
                "rayQueryInitializeEXT($0, $1, {}, $4, $5, $6, $7)",
                unsigned_operands(context, inst, 2..4)
            )
        } else if let Some(what) = intersection_getter(op) {
            format!("rayQueryGetIntersection{what}EXT($0, {is_committed})")
        } else if let Some(call) = plain_query(op) {
            call.to_owned()
        } else {
            return Ok(None);
        };
        self.features.vulkan_extension("GL_EXT_ray_query")?;
        // SPIR-V lets the result have either sign.
        let is_integer = context.function[inst].ty.is_integer();
        Ok(Some(Form::postfix(if is_integer { format!("$t({call})") } else { call })))
    }
}
