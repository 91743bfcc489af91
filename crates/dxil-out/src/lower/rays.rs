//! Turns ray queries, and the instructions of the ray tracing stages, into DXIL's calls.

use base::{Diagnostic, HashMap, Result};
use ir::{Builder, Module, Op, Operands, Rewrite, Type, TypeData, Value};
use raise::Handle;
use spirv::Op as S;

use super::handles::Handles;
use super::path::{Path, lanes_of};
use super::{Instruction, core_op, is_raw, rewrite};
use crate::operation::Operation;

/// What can be asked of a query, and DXIL's opcodes that ask it of the candidate and of the committed hit.
const QUESTIONS: &[(S, [u32; 2])] = &[
    (S::RayQueryGetIntersectionTypeKHR, [185, 184]),
    (S::RayQueryGetIntersectionObjectToWorldKHR, [186, 188]),
    (S::RayQueryGetIntersectionWorldToObjectKHR, [187, 189]),
    (S::RayQueryGetIntersectionCandidateAABBOpaqueKHR, [190, 190]),
    (S::RayQueryGetIntersectionFrontFaceKHR, [191, 192]),
    (S::RayQueryGetIntersectionBarycentricsKHR, [193, 194]),
    (S::RayQueryGetRayFlagsKHR, [195, 195]),
    (S::RayQueryGetWorldRayOriginKHR, [196, 196]),
    (S::RayQueryGetWorldRayDirectionKHR, [197, 197]),
    (S::RayQueryGetRayTMinKHR, [198, 198]),
    (S::RayQueryGetIntersectionTKHR, [199, 200]),
    (S::RayQueryGetIntersectionInstanceIdKHR, [201, 207]),
    (S::RayQueryGetIntersectionInstanceCustomIndexKHR, [202, 208]),
    (S::RayQueryGetIntersectionGeometryIndexKHR, [203, 209]),
    (S::RayQueryGetIntersectionPrimitiveIndexKHR, [204, 210]),
    (S::RayQueryGetIntersectionObjectRayOriginKHR, [205, 211]),
    (S::RayQueryGetIntersectionObjectRayDirectionKHR, [206, 212]),
    (S::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR, [214, 215]),
];

/// The variable of a query, and the known indices into it.
type Query = (Value, Vec<u32>);

pub fn lower(module: &mut Module, handles: &Handles) -> Result<()> {
    if module.raws.is_empty() {
        return Ok(());
    }
    let queries = allocate_queries(module)?;
    rewrite(module, is_raw, |b, instruction| {
        let Some(op) = core_op(b.module, instruction.op) else { return Ok(Rewrite::Keep) };
        let Instruction { ty, ref operands, .. } = *instruction;
        let query = query_of(b, operands)?.and_then(|query| queries.get(&query).copied());
        Ok(match query {
            Some(query) => on_query(b, op, ty, query, &operands[1..], handles)?,
            None => in_stage(b, op, ty, operands, handles)?,
        }
        .into())
    })
}

/// The query that the first of these operands points to, if it is one.
fn query_of(b: &mut Builder<'_>, operands: &[Value]) -> Result<Option<Query>> {
    let Some(&first) = operands.first() else { return Ok(None) };
    if b.module.types.get(b.pointee(first)) != TypeData::RayQuery {
        return Ok(None);
    }
    let path = Path::of(b, first);
    match path.indices.iter().map(|&index| b.module.as_u32(index)).collect() {
        Some(indices) => Ok(Some((path.root, indices))),
        None => Err(Diagnostic::unsupported(b.span, "picking a ray query at run time in DXIL")),
    }
}

/// Gives each query its number, at the start of the shader. The flags of its type are in each trace by now.
fn allocate_queries(module: &mut Module) -> Result<HashMap<Query, Value>> {
    let mut found = Vec::new();
    rewrite(module, is_raw, |b, instruction| {
        found.extend(query_of(b, &instruction.operands)?.map(|query| (query, b.span)));
        Ok(Rewrite::Keep)
    })?;
    let mut queries = HashMap::default();
    raise::prepend(module, |b| {
        for (query, span) in found {
            b.span = span;
            let flags = b.number(0u32);
            queries
                .entry(query)
                .or_insert_with(|| Operation::AllocateRayQuery.emit(b, Type::U32, &[flags]));
        }
        Ok(())
    })?;
    Ok(queries)
}

/// The handle of the acceleration structure that comes first, and then the lanes of the other operands.
fn ray_operands(b: &mut Builder<'_>, operands: &[Value], handles: &Handles) -> Result<Operands> {
    let (structure, _) = Handle::trace(b, operands[0])?;
    let mut all = Operands::from_slice(&[handles.of(b, &structure)]);
    for &operand in &operands[1..] {
        all.extend(lanes_of(b, operand));
    }
    Ok(all)
}

fn on_query(
    b: &mut Builder<'_>,
    op: S,
    ty: Type,
    query: Value,
    rest: &[Value],
    handles: &Handles,
) -> Result<Option<Value>> {
    let (operation, mut operands) = match op {
        S::RayQueryInitializeKHR => (Operation::TraceRayInline, ray_operands(b, rest, handles)?),
        S::RayQueryProceedKHR => (Operation::Proceed, Operands::new()),
        S::RayQueryTerminateKHR => (Operation::Abort, Operands::new()),
        S::RayQueryConfirmIntersectionKHR => (Operation::CommitTriangle, Operands::new()),
        S::RayQueryGenerateIntersectionKHR => (Operation::CommitProcedural, rest.into()),
        _ => return ask(b, op, ty, query, rest),
    };
    operands.insert(0, query);
    Ok(Some(operation.emit(b, ty, &operands)))
}

fn ask(b: &mut Builder<'_>, op: S, ty: Type, query: Value, rest: &[Value]) -> Result<Option<Value>> {
    let Some(&(_, opcodes)) = QUESTIONS.iter().find(|&&(known, _)| known == op) else { return Ok(None) };
    let is_committed = rest.first().is_some_and(|&which| b.module.as_u32(which) == Some(1));
    let opcode = b.number(opcodes[usize::from(is_committed)]);
    let answer = Path::of(b, query).load(b, ty, &mut |b, path, scalar| {
        Ok(match path.indices[..] {
            [column, row] => Operation::QueryMatrix.emit(b, scalar, &[opcode, query, row, column]),
            [lane] => Operation::QueryVector.emit(b, scalar, &[opcode, query, lane]),
            _ => Operation::QueryScalar.emit(b, scalar, &[opcode, query]),
        })
    })?;
    // DXIL asks the opposite.
    Ok(Some(if op == S::RayQueryGetIntersectionCandidateAABBOpaqueKHR {
        b.op(Op::Not, &[answer])
    } else {
        answer
    }))
}

fn in_stage(b: &mut Builder<'_>, op: S, ty: Type, operands: &[Value], handles: &Handles) -> Result<Option<Value>> {
    Ok(Some(match op {
        S::TraceRayKHR => {
            let (ray, payload) = operands.split_at(operands.len() - 1);
            let mut operands = ray_operands(b, ray, handles)?;
            operands.extend_from_slice(payload);
            Operation::TraceRay.emit(b, ty, &operands)
        }
        S::ExecuteCallableKHR => Operation::CallShader.emit(b, ty, operands),
        S::IgnoreIntersectionKHR => Operation::IgnoreHit.emit(b, ty, &[]),
        S::TerminateRayKHR => Operation::AcceptHitAndEndSearch.emit(b, ty, &[]),
        S::ReportIntersectionKHR => {
            let attributes = super::payloads::find_or_add(b.module, ir::Space::HitAttributeKHR);
            Operation::ReportHit.emit(b, ty, &[operands[0], operands[1], attributes.into()])
        }
        S::EmitMeshTasksEXT => {
            let payload = match operands.get(3) {
                Some(&payload) => payload,
                None => super::payloads::find_or_add(b.module, ir::Space::TaskPayloadWorkgroupEXT).into(),
            };
            Operation::DispatchMesh.emit(b, ty, &[operands[0], operands[1], operands[2], payload])
        }
        _ => return Ok(None),
    }))
}
