//! Ray queries, as Metal's intersection queries.
//!
//! ```text
//! rayQueryInitializeEXT(q, scene, gl_RayFlagsOpaqueEXT, mask, origin, near, direction, far);
//! =>
//! parameters.force_opacity(forced_opacity::opaque);
//! q.reset(ray(origin, direction, near, far), scene, mask, parameters);
//! ```

use base::{Diagnostic, Result};
use ir::{Builder, Inst, Module, Op, OpaqueData, Rewrite, Scalar, Type, TypeData, Value};
use spirv::Op as S;

use super::native::Native;
use crate::common::{Context, Form};

/// The bit of each ray flag. That for skipping the closest-hit shader means nothing to a query.
const FLAGS: [(u32, Native); 9] = [
    (0x1, Native::ForceOpaque),
    (0x2, Native::ForceNonOpaque),
    (0x4, Native::AcceptAnyHit),
    (0x10, Native::CullBack),
    (0x20, Native::CullFront),
    (0x40, Native::CullOpaque),
    (0x80, Native::CullNonOpaque),
    (0x100, Native::CullTriangles),
    (0x200, Native::CullBoxes),
];

/// Whether the text needs Metal's header for ray tracing.
pub fn are_traced(module: &Module) -> bool {
    let is_for_rays = |pointer: Type| {
        let element = module.types.innermost(module.types.pointee(pointer));
        matches!(module.types.get(element), TypeData::AccelerationStructure | TypeData::RayQuery)
    };
    let mut locals = module.functions.values().flat_map(|function| function.locals.values());
    module.globals.values().any(|data| is_for_rays(data.ty))
        || !module.raws.is_empty() && locals.any(|data| is_for_rays(data.ty))
}

/// The type of a query, if `ty` is an array of those. No struct may hold one, and so no `array` can.
pub fn element_of_list(module: &Module, ty: Type) -> Option<Type> {
    let TypeData::Array { element, .. } = module.types.get(ty) else { return None };
    (module.types.get(element) == TypeData::RayQuery).then_some(element)
}

/// Rewrites the start of each query, and answers for its flags. [`spell`] has the other instructions.
pub fn lower(module: &mut Module) -> Result<()> {
    if !module.raws.values().any(|raw| raw.core() == Some(S::RayQueryInitializeKHR)) {
        return Ok(());
    }
    let common_flags = common_flags(module);
    module.rewrite_only(
        |op| matches!(op, Op::Raw(_)),
        |b, inst| {
            match (raise::core_op(b.module, b.function[inst].op), b.function.operands(inst)) {
                (Some(S::RayQueryInitializeKHR), &[query, scene, flags, mask, origin, near, direction, far]) => {
                    let parameters = parameters(b, flags);
                    // Only eight bits of the mask count, and Metal looks at more.
                    let (mask, low_byte) = (b.convert(mask, Scalar::U32), b.number(0xFFu32));
                    let mask = b.op(Op::And, &[mask, low_byte]);
                    Native::ResetQuery.emit(
                        b,
                        Type::VOID,
                        &[query, origin, direction, near, far, scene, mask, parameters],
                    );
                    Ok(Rewrite::Remove)
                }
                (Some(S::RayQueryGetRayFlagsKHR), _) => {
                    let what = "asking a ray query for flags that are not one constant, in MSL,";
                    let flags = common_flags.ok_or_else(|| Diagnostic::unsupported(b.span, what))?;
                    Ok(Rewrite::Replace(b.constant(b.function[inst].ty, flags)))
                }
                _ => Ok(Rewrite::Keep),
            }
        },
    )
}

/// The flags, if every query starts with the same.
fn common_flags(module: &Module) -> Option<u32> {
    let mut all = Vec::new();
    for function in module.functions.values() {
        for inst in function.walk() {
            if raise::core_op(module, function[inst].op) == Some(S::RayQueryInitializeKHR) {
                all.push(module.as_u32(*function.operands(inst).get(2)?)?);
            }
        }
    }
    all.dedup();
    if let [flags] = all[..] { Some(flags) } else { None }
}

/// A new variable that says what `flags` do.
fn parameters(b: &mut Builder<'_>, flags: Value) -> Value {
    let ty = b
        .module
        .types
        .opaque(OpaqueData { op: S::RayQueryInitializeKHR, operands: Vec::new() });
    let parameters = Value::Local(b.local("parameters", ty));
    let defaults = Native::NewRayParameters.emit(b, ty, &[]);
    b.store(parameters, defaults);
    let flags = b.convert(flags, Scalar::U32);
    for (bit, setter) in FLAGS {
        let set = |b: &mut Builder<'_>| _ = setter.emit(b, Type::VOID, &[parameters]);
        match b.module.as_u32(flags) {
            Some(known) if known & bit == 0 => {}
            Some(_) => set(b),
            None => {
                let bit = b.number(bit);
                let masked = b.op(Op::And, &[flags, bit]);
                let is_set = b.op(Op::Equal, &[masked, bit]);
                b.if_then(is_set, set);
            }
        }
    }
    parameters
}

/// The spelling of `inst`, if `op` is a method that Metal's queries have.
pub fn spell(context: Context<'_>, inst: Inst, op: S) -> Option<Form> {
    let is_committed = || Some(context.module.as_number(*context.function.operands(inst).get(1)?)?.to_bool());
    let hit = || Some(if is_committed()? { "committed" } else { "candidate" });
    let value = |name: &str| Some(Form::postfix(format!("$0.get_{}_{name}()", hit()?)));
    // Those are unsigned in Metal, and of either sign in the IR.
    let index = |name: &str| Some(Form::postfix(format!("$t($0.get_{}_{name}())", hit()?)));
    Some(match op {
        S::RayQueryProceedKHR => Form::Method("next"),
        S::RayQueryTerminateKHR => Form::Method("abort"),
        S::RayQueryConfirmIntersectionKHR => Form::Method("commit_triangle_intersection"),
        S::RayQueryGenerateIntersectionKHR => Form::Method("commit_bounding_box_intersection"),
        S::RayQueryGetRayTMinKHR => Form::Method("get_ray_min_distance"),
        S::RayQueryGetWorldRayOriginKHR => Form::Method("get_world_space_ray_origin"),
        S::RayQueryGetWorldRayDirectionKHR => Form::Method("get_world_space_ray_direction"),
        S::RayQueryGetIntersectionCandidateAABBOpaqueKHR => Form::prefix("!$0.is_candidate_non_opaque_bounding_box()"),
        // Metal counts none, a triangle and a box, as the IR does for what is committed. A candidate is never none.
        S::RayQueryGetIntersectionTypeKHR if is_committed()? => index("intersection_type")?,
        S::RayQueryGetIntersectionTypeKHR => {
            Form::postfix("$t($0.get_candidate_intersection_type() == raytracing::intersection_type::bounding_box)")
        }
        S::RayQueryGetIntersectionTKHR => value(if is_committed()? { "distance" } else { "triangle_distance" })?,
        S::RayQueryGetIntersectionInstanceCustomIndexKHR => index("user_instance_id")?,
        S::RayQueryGetIntersectionInstanceIdKHR => index("instance_id")?,
        S::RayQueryGetIntersectionGeometryIndexKHR => index("geometry_id")?,
        S::RayQueryGetIntersectionPrimitiveIndexKHR => index("primitive_id")?,
        S::RayQueryGetIntersectionBarycentricsKHR => value("triangle_barycentric_coord")?,
        S::RayQueryGetIntersectionFrontFaceKHR => Form::postfix(format!("$0.is_{}_triangle_front_facing()", hit()?)),
        S::RayQueryGetIntersectionObjectRayOriginKHR => value("ray_origin")?,
        S::RayQueryGetIntersectionObjectRayDirectionKHR => value("ray_direction")?,
        S::RayQueryGetIntersectionObjectToWorldKHR => value("object_to_world_transform")?,
        S::RayQueryGetIntersectionWorldToObjectKHR => value("world_to_object_transform")?,
        _ => return None,
    })
}
