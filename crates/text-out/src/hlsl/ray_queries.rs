//! Spells the instructions of ray queries as methods of `RayQuery`.
//!
//! ```text
//! rayQueryGetIntersectionTEXT(query, true)      =>      query.CommittedRayT()
//! ```

use ir::{Inst, Op};
use spirv::Op as Spirv;

use super::spell::converted;
use crate::common::{Context, Form};

/// The spelling of `inst`, if it works on a ray query.
pub fn spell_ray_query(context: Context<'_>, inst: Inst) -> Option<Form> {
    let data = &context.function[inst];
    let Op::Raw(raw) = data.op else { return None };
    let call = match context.module.raws[raw].core()? {
        Spirv::RayQueryInitializeKHR => {
            let text = "{ RayDesc scratch = { $4, $5, $6, $7 }; $0.TraceRayInline($1, $2, $3, scratch); }";
            return Some(Form::statements(text));
        }
        Spirv::RayQueryGetIntersectionCandidateAABBOpaqueKHR => {
            return Some(Form::prefix("!$0.CandidateProceduralPrimitiveNonOpaque()"));
        }
        Spirv::RayQueryGenerateIntersectionKHR => return Some(Form::Method("CommitProceduralPrimitiveHit")),
        op if let Some(method) = plain_method(op) => format!("$0.{method}()"),
        op => {
            let [candidate, committed] = intersection_methods(op)?;
            match context.module.as_u32(*context.function.operands(inst).get(1)?)? {
                0 => format!("$0.Candidate{candidate}()"),
                _ => format!("$0.Committed{committed}()"),
            }
        }
    };
    // SPIR-V lets an integer result have either sign.
    Some(if data.ty.is_signed() {
        converted(&call, data.ty)
    } else {
        Form::postfix(call)
    })
}

fn plain_method(op: Spirv) -> Option<&'static str> {
    Some(match op {
        Spirv::RayQueryProceedKHR => "Proceed",
        Spirv::RayQueryTerminateKHR => "Abort",
        Spirv::RayQueryConfirmIntersectionKHR => "CommitNonOpaqueTriangleHit",
        Spirv::RayQueryGetRayTMinKHR => "RayTMin",
        Spirv::RayQueryGetRayFlagsKHR => "RayFlags",
        Spirv::RayQueryGetWorldRayOriginKHR => "WorldRayOrigin",
        Spirv::RayQueryGetWorldRayDirectionKHR => "WorldRayDirection",
        _ => return None,
    })
}

/// What follows `Candidate`, and what follows `Committed`.
fn intersection_methods(op: Spirv) -> Option<[&'static str; 2]> {
    Some(match op {
        Spirv::RayQueryGetIntersectionTypeKHR => ["Type", "Status"],
        Spirv::RayQueryGetIntersectionTKHR => ["TriangleRayT", "RayT"],
        // Direct3D's ID is the application's number for an instance, and its index is Vulkan's ID.
        Spirv::RayQueryGetIntersectionInstanceCustomIndexKHR => ["InstanceID"; 2],
        Spirv::RayQueryGetIntersectionInstanceIdKHR => ["InstanceIndex"; 2],
        Spirv::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR => {
            ["InstanceContributionToHitGroupIndex"; 2]
        }
        Spirv::RayQueryGetIntersectionGeometryIndexKHR => ["GeometryIndex"; 2],
        Spirv::RayQueryGetIntersectionPrimitiveIndexKHR => ["PrimitiveIndex"; 2],
        Spirv::RayQueryGetIntersectionBarycentricsKHR => ["TriangleBarycentrics"; 2],
        Spirv::RayQueryGetIntersectionFrontFaceKHR => ["TriangleFrontFace"; 2],
        Spirv::RayQueryGetIntersectionObjectRayOriginKHR => ["ObjectRayOrigin"; 2],
        Spirv::RayQueryGetIntersectionObjectRayDirectionKHR => ["ObjectRayDirection"; 2],
        Spirv::RayQueryGetIntersectionObjectToWorldKHR => ["ObjectToWorld4x3"; 2],
        Spirv::RayQueryGetIntersectionWorldToObjectKHR => ["WorldToObject4x3"; 2],
        _ => return None,
    })
}
