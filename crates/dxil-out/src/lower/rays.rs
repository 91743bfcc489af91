//! Turns ray queries, and the instructions of the ray tracing stages, into DXIL's calls.

use std::collections::hash_map::Entry;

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

pub fn lower(module: &mut Module, handles: &Handles) -> Result<()> {
    if module.raws.is_empty() {
        return Ok(());
    }
    let queries = allocate_queries(module)?;
    rewrite(module, is_raw, |b, &Instruction { op, ty, ref operands, .. }| {
        let Some(op) = core_op(b.module, op) else { return Ok(Rewrite::Keep) };
        let Some(&numbers) = operands.first().and_then(|&first| queries.get(&b.function.root(first))) else {
            return in_stage(b, op, ty, operands, handles).map(Rewrite::from);
        };
        let path = Path::of(b, operands[0]);
        let place = path.indices.iter().fold(numbers, |array, &index| b.element(array, index));
        let query = b.load(place);
        on_query(b, op, ty, query, &operands[1..], handles).map(Rewrite::from)
    })
}

/// Gives each query its number, at the start of the shader, and says for each variable of queries which local holds
/// their numbers. The flags of a query's type are in each trace by now.
fn allocate_queries(module: &mut Module) -> Result<HashMap<Value, Value>> {
    let function = &module.functions[module.entry_points[0].function];
    let mut variables = Vec::new();
    for inst in function.walk().filter(|&inst| is_raw(function[inst].op)) {
        if let Some(&first) = function.operands(inst).first()
            && module.types.get(module.types.pointee(module.type_of(function, first))) == TypeData::RayQuery
        {
            variables.push((function.root(first), function.spans[inst]));
        }
    }
    let mut queries = HashMap::default();
    raise::prepend(module, |b| {
        for (variable, span) in variables {
            let Entry::Vacant(entry) = queries.entry(variable) else { continue };
            b.span = span;
            let whole = b.pointee(variable);
            if b.module.types.get(b.module.types.innermost(whole)) != TypeData::RayQuery {
                return Err(Diagnostic::unsupported(span, "a ray query in this struct in DXIL"));
            }
            let ty = b.module.with_innermost(whole, Type::U32);
            let flags = b.number(0u32);
            let allocate =
                &mut |b: &mut Builder<'_>, _: &Path, ty| Ok(Operation::AllocateRayQuery.emit(b, ty, &[flags]));
            let numbers = Path::of(b, variable).load(b, ty, allocate)?;
            entry.insert(b.spill(numbers));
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
    if op == S::RayQueryGetIntersectionCandidateAABBOpaqueKHR {
        return Ok(Some(b.op(Op::Not, &[answer])));
    }
    Ok(Some(answer))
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
