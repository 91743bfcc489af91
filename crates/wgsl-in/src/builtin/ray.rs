//! wgpu's ray queries.

use base::{Interner, Result, Span};
use ir::{Builder, Effect, Op, Scalar, Type, Value};
use spirv::Op as S;

use crate::check::{Checker, Operand, Phase, convert, fail};
use crate::types::{Array, Length, Pointer, Record, Ty, Vertices};

#[derive(Clone, Copy)]
pub enum Function {
    Initialize,
    Proceed,
    Generate,
    /// Takes only the query, and returns nothing.
    Command(S),
    Intersection(Hit),
    Positions(Hit),
}

/// Numbered as in SPIR-V.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hit {
    Candidate,
    Committed,
}

pub static ROWS: &[(&str, Function)] = &[
    ("getCandidateHitVertexPositions", Function::Positions(Hit::Candidate)),
    ("getCommittedHitVertexPositions", Function::Positions(Hit::Committed)),
    ("rayQueryConfirmIntersection", Function::Command(S::RayQueryConfirmIntersectionKHR)),
    ("rayQueryGenerateIntersection", Function::Generate),
    ("rayQueryGetCandidateIntersection", Function::Intersection(Hit::Candidate)),
    ("rayQueryGetCommittedIntersection", Function::Intersection(Hit::Committed)),
    ("rayQueryInitialize", Function::Initialize),
    ("rayQueryProceed", Function::Proceed),
    ("rayQueryTerminate", Function::Command(S::RayQueryTerminateKHR)),
];

const NONE: u32 = 0;
const TRIANGLE: u32 = 1;
const AABB: u32 = 3;

pub static CONSTANTS: &[(&str, u32)] = &[
    ("RAY_FLAG_NONE", 0),
    ("RAY_FLAG_FORCE_OPAQUE", 0x1),
    ("RAY_FLAG_FORCE_NO_OPAQUE", 0x2),
    ("RAY_FLAG_TERMINATE_ON_FIRST_HIT", 0x4),
    ("RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8),
    ("RAY_FLAG_CULL_BACK_FACING", 0x10),
    ("RAY_FLAG_CULL_FRONT_FACING", 0x20),
    ("RAY_FLAG_CULL_OPAQUE", 0x40),
    ("RAY_FLAG_CULL_NO_OPAQUE", 0x80),
    ("RAY_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAY_FLAG_SKIP_AABBS", 0x200),
    ("RAY_QUERY_INTERSECTION_NONE", NONE),
    ("RAY_QUERY_INTERSECTION_TRIANGLE", TRIANGLE),
    ("RAY_QUERY_INTERSECTION_GENERATED", 2),
    ("RAY_QUERY_INTERSECTION_AABB", AABB),
];

/// The members of `RayIntersection` that any hit has, and that a triangle has.
const OF_ANY_HIT: &[(&str, S)] = &[
    ("instance_custom_data", S::RayQueryGetIntersectionInstanceCustomIndexKHR),
    ("instance_index", S::RayQueryGetIntersectionInstanceIdKHR),
    ("sbt_record_offset", S::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR),
    ("geometry_index", S::RayQueryGetIntersectionGeometryIndexKHR),
    ("primitive_index", S::RayQueryGetIntersectionPrimitiveIndexKHR),
    ("object_to_world", S::RayQueryGetIntersectionObjectToWorldKHR),
    ("world_to_object", S::RayQueryGetIntersectionWorldToObjectKHR),
];
const OF_TRIANGLE: &[(&str, S)] = &[
    ("barycentrics", S::RayQueryGetIntersectionBarycentricsKHR),
    ("front_face", S::RayQueryGetIntersectionFrontFaceKHR),
];
/// A box that is only a candidate has no distance yet.
const DISTANCE: &[(&str, S)] = &[("t", S::RayQueryGetIntersectionTKHR)];

impl Function {
    pub fn describe_parameters(self) -> Vec<String> {
        let rest: &[&str] = match self {
            Self::Initialize => &["acceleration_structure", "RayDesc"],
            Self::Generate => &["f32"],
            _ => &[],
        };
        ["ptr<function, ray_query>"]
            .iter()
            .chain(rest)
            .copied()
            .map(String::from)
            .collect()
    }
}

pub fn call(c: &mut Checker, name: &str, function: Function, operands: &[Operand], span: Span) -> Result<Operand> {
    let pointer = operands.first().and_then(|first| c.types.as_pointer(first.ty));
    let Some(Pointer { pointee: Ty::RayQuery(vertices), .. }) = pointer else {
        return Err(c.no_overload(name, operands, span));
    };
    let query = operands[0].value;
    let command = |b: &mut Builder, op, values: &[Value]| (b.raw(op, Effect::Write, Type::VOID, values), Ty::Void);
    let (value, ty) = match (function, &operands[1..]) {
        (Function::Initialize, &[scene, ray]) => {
            let scene = convert::to_type(c, scene, Ty::AccelerationStructure(vertices))?.value;
            let description = c.types.record(c.b.module, Record::RayDesc);
            let ray = convert::to_type(c, ray, description)?.value;
            let [flags, mask, near, far, origin, direction] = [0, 1, 2, 3, 4, 5].map(|member| c.b.extract(ray, member));
            command(
                &mut c.b,
                S::RayQueryInitializeKHR,
                &[query, scene, flags, mask, origin, near, direction, far],
            )
        }
        (Function::Proceed, []) => (c.b.raw(S::RayQueryProceedKHR, Effect::Write, Type::BOOL, &[query]), Ty::BOOL),
        (Function::Generate, &[distance]) => {
            let distance = convert::to_type(c, distance, Ty::F32)?.value;
            command(&mut c.b, S::RayQueryGenerateIntersectionKHR, &[query, distance])
        }
        (Function::Command(op), []) => command(&mut c.b, op, &[query]),
        (Function::Intersection(hit), []) => {
            let ty = c.types.record(c.b.module, Record::RayIntersection);
            (intersection(&mut c.b, &c.tree.names, query, hit, c.types.facts(ty).ir), ty)
        }
        (Function::Positions(_), []) if vertices == Vertices::Hidden => {
            return fail(span, format!("`{name}` needs a `ray_query<vertex_return>`"));
        }
        (Function::Positions(hit), []) => {
            let element = Ty::Numeric(Type::vector(Scalar::F32, 3));
            let ty = c.types.array(c.b.module, Array { element, length: Length::Fixed(3) });
            let op = S::RayQueryGetIntersectionTriangleVertexPositionsKHR;
            (ask(&mut c.b, op, c.types.facts(ty).ir, query, hit), ty)
        }
        _ => return Err(c.no_overload(name, operands, span)),
    };
    Ok(Operand::new(value, ty, Phase::Runtime, span))
}

fn ask(b: &mut Builder, op: S, ty: Type, query: Value, hit: Hit) -> Value {
    let which = b.number(hit as i32);
    b.raw(op, Effect::Write, ty, &[query, which])
}

/// A `RayIntersection`. What this kind of hit lacks must not be asked for, and stays zero. So does a member that is
/// not among the shader's `names`: nothing can read it, and Metal does not have them all.
fn intersection(b: &mut Builder, names: &Interner, query: Value, hit: Hit, ty: Type) -> Value {
    let zero = b.zero(ty);
    let result = b.spill(zero);
    let mut kind = ask(b, S::RayQueryGetIntersectionTypeKHR, Type::U32, query, hit);
    if hit == Hit::Candidate {
        let is_triangle = b.equals_any(kind, [0]);
        let (triangle, other) = (b.number(TRIANGLE), b.number(AABB));
        kind = b.select(is_triangle, triangle, other);
    }
    let target = b.access(result, 0);
    b.store(target, kind);
    let fill = |b: &mut Builder, members: &[(&str, S)]| {
        for &(name, op) in members.iter().filter(|(name, _)| names.find(name).is_some()) {
            let all = b.module.types.members(ty);
            let member = all
                .iter()
                .position(|member| member.name == name)
                .expect("the tables name its members");
            let target = b.access(result, member as u32);
            let value = ask(b, op, b.pointee(target), query, hit);
            b.store(target, value);
        }
    };
    if hit == Hit::Candidate {
        fill(b, OF_ANY_HIT);
    } else {
        let none = b.number(NONE);
        let is_hit = b.op(Op::NotEqual, &[kind, none]);
        b.if_then(is_hit, |b| {
            fill(b, DISTANCE);
            fill(b, OF_ANY_HIT);
        });
    }
    let is_triangle = b.equals_any(kind, [TRIANGLE.into()]);
    b.if_then(is_triangle, |b| {
        if hit == Hit::Candidate {
            fill(b, DISTANCE);
        }
        fill(b, OF_TRIANGLE);
    });
    b.load(result)
}
