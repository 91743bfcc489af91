//! The stages of a ray tracing pipeline.
//!
//! What comes in is a parameter of the entry point, and what goes out is an argument. Both must be structs.
//!
//! ```text
//! rayPayloadInEXT vec3 color;  hitAttributeEXT vec2 at;      =>      struct Payload { float3 value; };  ...
//! void main() { color = f(at); }                                     void main(inout Payload color, Attributes at)
//! ```

use base::{Diagnostic, Result};
use ir::{Builder, BuiltIn, Global, Inst, Member, Module, Op, Rewrite, Scalar, Space, Stage, StructData, Type, Value};
use spirv::Op as Spirv;

use super::native::Native;

/// What the printer must know of a ray stage.
#[derive(Default)]
pub struct Declarations {
    /// The structs that travel with rays.
    pub payloads: Vec<Type>,
    pub shader_record: Option<Global>,
}

pub fn raise(module: &mut Module) -> Result<Declarations> {
    let shader_record = declare_shader_record(module);
    let stage = module.entry_points[0].stage;
    for &space in parameter_spaces(stage) {
        declare_one(module, space);
    }
    let reported = (stage == Stage::Intersection).then(|| declare_one(module, Space::HitAttributeKHR));
    module.rewrite_only(|op| matches!(op, Op::Raw(_)), |b, inst| lower(b, inst, reported))?;

    let mut payloads = Vec::new();
    let mut outgoing = Vec::from_iter(reported);
    for global in module.globals.handles() {
        let space = module.pointer_of(global).space;
        let name = match space {
            Space::RayPayloadKHR | Space::IncomingRayPayloadKHR => "Payload",
            Space::CallableDataKHR | Space::IncomingCallableDataKHR => "Arguments",
            Space::HitAttributeKHR => "Attributes",
            _ => continue,
        };
        make_struct(module, global, name)?;
        if name == "Payload" {
            payloads.push(module.pointer_of(global).pointee);
        }
        if matches!(space, Space::RayPayloadKHR | Space::CallableDataKHR) {
            outgoing.push(global);
        }
    }
    raise::move_all_to(module, &outgoing, Space::Private);
    raise::bring_uses_into_entry(module, |module, global| {
        parameter_spaces(stage).contains(&module.pointer_of(global).space)
    })?;
    passes::limit_exits(module, passes::Fallthrough::Forbidden)?;
    Ok(Declarations { payloads, shader_record })
}

/// The spaces of the globals that the entry point of `stage` takes as they are, in the order of its parameters.
pub fn parameter_spaces(stage: Stage) -> &'static [Space] {
    match stage {
        Stage::AnyHit | Stage::ClosestHit => &[Space::IncomingRayPayloadKHR, Space::HitAttributeKHR],
        Stage::Miss => &[Space::IncomingRayPayloadKHR],
        Stage::Callable => &[Space::IncomingCallableDataKHR],
        Stage::Mesh => &[Space::TaskPayloadWorkgroupEXT],
        _ => &[],
    }
}

/// What `[shader]` calls a stage of ray tracing.
pub fn stage_name(stage: Stage) -> Option<&'static str> {
    Some(match stage {
        Stage::RayGeneration => "raygeneration",
        Stage::Intersection => "intersection",
        Stage::AnyHit => "anyhit",
        Stage::ClosestHit => "closesthit",
        Stage::Miss => "miss",
        Stage::Callable => "callable",
        _ => return None,
    })
}

/// Makes the shader's record a constant buffer without a binding. In Direct3D a local root signature fills it.
pub fn declare_shader_record(module: &mut Module) -> Option<Global> {
    let record = find_in(module, Space::ShaderRecordBufferKHR)?;
    let pointer = module.pointer_of(record);
    module.globals[record].ty = module.types.pointer(pointer.pointee, Space::PushConstant, pointer.layout);
    raise::follow_spaces(module);
    Some(record)
}

pub fn find_in(module: &Module, space: Space) -> Option<Global> {
    raise::globals_in(module, space).next()
}

/// The one global of `space`, which HLSL wants even if the shader has no use for it.
pub fn declare_one(module: &mut Module, space: Space) -> Global {
    let used = module.globals_used(module.functions.handles());
    let all = || raise::globals_in(module, space);
    let known = all().find(|&global| used[global]).or(all().next());
    let spare: Vec<Global> = all().filter(|&global| Some(global) != known && !used[global]).collect();
    module.retain_globals(|global, _| !spare.contains(&global));
    known.unwrap_or_else(|| match space {
        // These are what a triangle has.
        Space::HitAttributeKHR => module.add_global("attributes", Type::vector(Scalar::F32, 2), space),
        _ => module.add_global("payload", Type::U32, space),
    })
}

/// Puts `global` in a struct called `name`, unless it is one.
pub fn make_struct(module: &mut Module, global: Global, name: &str) -> Result<()> {
    let ty = module.pointer_of(global).pointee;
    if module.types.as_struct(ty).is_some() {
        return Ok(());
    }
    let members = vec![Member::new("value", ty)];
    let wrapper = module
        .types
        .add_struct(StructData { name: name.into(), members, ..StructData::default() });
    // What passes the whole variable on must get the wrapper, so only accesses are redirected.
    raise::retype(module, global, wrapper, module.pointer_of(global).space);
    module.rewrite(|b, inst| {
        if !matches!(b.function[inst].op, Op::Native(_)) && b.function.operands(inst).first() == Some(&global.into()) {
            b.function.operands_mut(inst)[0] = b.access(global.into(), 0);
        }
        Ok(Rewrite::Keep)
    })
}

fn lower(b: &mut Builder<'_>, inst: Inst, reported: Option<Global>) -> Result<Rewrite> {
    let mut operands = b.function.copy_operands(inst);
    let row = match (raise::core_op(b.module, b.function[inst].op), &operands[..]) {
        (Some(Spirv::TraceRayKHR | Spirv::TraceNV), &[.., origin, start, direction, end, payload]) => {
            let half = Type::vector(Scalar::F32, 4);
            operands.truncate(6);
            operands.push(b.construct(half, &[origin, start]));
            operands.push(b.construct(half, &[direction, end]));
            operands.push(variable(b, payload, Space::RayPayloadKHR)?);
            Native::TraceRay
        }
        (Some(Spirv::ExecuteCallableKHR | Spirv::ExecuteCallableNV), &[_, data]) => {
            operands[1] = variable(b, data, Space::CallableDataKHR)?;
            Native::CallShader
        }
        (Some(Spirv::ReportIntersectionKHR), _) => {
            operands.extend(reported.map(Value::Global));
            Native::ReportHit
        }
        (Some(Spirv::IgnoreIntersectionKHR | Spirv::IgnoreIntersectionNV), _) => Native::IgnoreHit,
        (Some(Spirv::TerminateRayKHR | Spirv::TerminateRayNV), _) => Native::AcceptHitAndEndSearch,
        _ => return Ok(Rewrite::Keep),
    };
    Ok(Rewrite::Replace(row.emit(b, b.function[inst].ty, &operands)))
}

/// The variable that `operand` is. The first extension gives its location in `space` instead.
fn variable(b: &Builder<'_>, operand: Value, space: Space) -> Result<Value> {
    let Some(location) = b.module.as_u32(operand) else { return Ok(operand) };
    let located = || {
        b.module
            .globals
            .handles()
            .filter(|&it| b.module.globals[it].io.location == Some(location))
    };
    let found = located()
        .find(|&global| b.module.pointer_of(global).space == space)
        .or(located().next());
    found
        .map(Value::Global)
        .ok_or_else(|| Diagnostic::error(b.span, format!("no payload has the location {location}")))
}

/// The function that gives the built-in `kind` in a stage of ray tracing, and the type of its result.
pub fn system_value(kind: BuiltIn) -> Option<(Native, Type)> {
    const COUNTS: Type = Type::vector(Scalar::U32, 3);
    const VECTOR: Type = Type::vector(Scalar::F32, 3);
    const TRANSFORM: Type = Type::matrix(Scalar::F32, 4, 3);
    Some(match kind {
        BuiltIn::LaunchIdKHR => (Native::DispatchRaysIndex, COUNTS),
        BuiltIn::LaunchSizeKHR => (Native::DispatchRaysDimensions, COUNTS),
        BuiltIn::WorldRayOriginKHR => (Native::WorldRayOrigin, VECTOR),
        BuiltIn::WorldRayDirectionKHR => (Native::WorldRayDirection, VECTOR),
        BuiltIn::ObjectRayOriginKHR => (Native::ObjectRayOrigin, VECTOR),
        BuiltIn::ObjectRayDirectionKHR => (Native::ObjectRayDirection, VECTOR),
        BuiltIn::RayTminKHR => (Native::RayTMin, Type::F32),
        BuiltIn::RayTmaxKHR | BuiltIn::HitTNV => (Native::RayTCurrent, Type::F32),
        BuiltIn::IncomingRayFlagsKHR => (Native::RayFlags, Type::U32),
        BuiltIn::InstanceCustomIndexKHR => (Native::InstanceID, Type::U32),
        BuiltIn::InstanceId => (Native::InstanceIndex, Type::U32),
        BuiltIn::RayGeometryIndexKHR => (Native::GeometryIndex, Type::U32),
        BuiltIn::PrimitiveId => (Native::PrimitiveIndex, Type::U32),
        BuiltIn::ObjectToWorldKHR => (Native::ObjectToWorld4x3, TRANSFORM),
        BuiltIn::WorldToObjectKHR => (Native::WorldToObject4x3, TRANSFORM),
        BuiltIn::HitKindKHR => (Native::HitKind, Type::U32),
        _ => return None,
    })
}
