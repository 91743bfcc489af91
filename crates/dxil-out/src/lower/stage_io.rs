//! Turns each access to an input or an output into DXIL's calls, which name an element, a row and a column.
//!
//! ```text
//! %v = load @uv      =>      %v = construct(loadInput(1, 0, 0), loadInput(1, 0, 1))
//! ```

use base::{Diagnostic, Result};
use ir::{Builder, BuiltIn, Global, MatrixOrder, Module, Op, Operands, Rewrite, Scalar, Space, Stage, Type, Value};
use smallvec::SmallVec;

use super::built_ins::operation_for;
use super::path::{Path, by, flat_index, lanes_of, part_type, pick};
use super::{Instruction, rewrite};
use crate::operation::{Operation, absent};
use crate::signature::{Element, Side, Signatures};

pub fn lower(module: &mut Module, signatures: &Signatures) -> Result<()> {
    let accesses = |op| matches!(op, Op::Load | Op::Store) || raise::interpolates(op);
    rewrite(module, accesses, |b, access| {
        let Value::Global(global) = b.function.root(access.operands[0]) else { return Ok(Rewrite::Keep) };
        if !matches!(b.module.pointer_of(global).space, Space::Input | Space::Output) {
            return Ok(Rewrite::Keep);
        }
        lower_access(b, access, global, signatures)
    })
}

fn lower_access(b: &mut Builder<'_>, access: &Instruction, global: Global, signatures: &Signatures) -> Result<Rewrite> {
    let &Instruction { op, ty, ref operands, .. } = access;
    let stage = b.module.entry_points[0].stage;
    let mut path = Path::of(b, operands[0]);
    let kind = b.module.globals[global].io.built_in;
    if b.module.pointer_of(global).space == Space::Input
        && let Some(operation) = kind.and_then(|kind| operation_for(stage, kind))
    {
        return path
            .load(b, ty, &mut |b, path, ty| Ok(read_built_in(b, operation, path, ty)))
            .map(Rewrite::Replace);
    }
    if op == Op::Store && matches!(kind, Some(BuiltIn::PrimitiveLineIndicesEXT | BuiltIn::PrimitiveTriangleIndicesEXT))
    {
        return emit_indices(b, &path, operands[1]);
    }
    let Some((side, element)) = signatures.find(global) else {
        // An isoline has no inner level, though the IR has a place for one.
        if kind == Some(BuiltIn::TessLevelInner) {
            return Ok(if op == Op::Store { Rewrite::Remove } else { Rewrite::Replace(b.zero(ty)) });
        }
        return Err(Diagnostic::unsupported(b.span, "this access to an input or an output in DXIL"));
    };
    let port = Port { stage, side, element, rows: signatures.rows_of(side, global) };
    if op == Op::Store {
        path.store(b, operands[1], &mut |b, path, value| {
            port.store(b, path, value);
            Ok(())
        })?;
        return Ok(Rewrite::Remove);
    }
    path.load(b, ty, &mut |b, path, ty| port.load(b, path, ty, op, operands.get(1).copied()))
        .map(Rewrite::Replace)
}

fn read_built_in(b: &mut Builder<'_>, operation: Operation, path: &Path, ty: Type) -> Value {
    let given = if ty.is_float() { Type::F32 } else { Type::U32 };
    let is_triangle = b.module.entry_points[0].mode(ir::ExecutionMode::Triangles).is_some();
    let value = match (operation.row().letters.len(), &path.indices[..]) {
        (2, &[lane]) => pick(b, lane, 3, |b, lane| {
            if operation == Operation::DomainLocation && lane == 2 && !is_triangle {
                return b.zero(given);
            }
            let lane = b.number(lane);
            operation.emit(b, given, &[lane])
        }),
        (3, &[column, row]) => pick(b, column, 4, |b, column| {
            let column = b.number(column);
            operation.emit(b, given, &[row, column])
        }),
        (2, []) => {
            let lane = b.number(0u32);
            operation.emit(b, given, &[lane])
        }
        _ => operation.emit(b, given, &[]),
    };
    b.emit(Op::Convert, ty, &[value])
}

fn emit_indices(b: &mut Builder<'_>, path: &Path, indices: Value) -> Result<Rewrite> {
    let &[primitive] = &path.indices[..] else {
        return Err(Diagnostic::error(b.span, "Direct3D writes the indices of one primitive together"));
    };
    let mut operands = Operands::from_slice(&[b.convert(primitive, Scalar::U32)]);
    operands.extend(lanes_of(b, indices));
    operands.resize(4, b.number(0u32));
    Operation::EmitIndices.emit(b, Type::VOID, &operands);
    Ok(Rewrite::Remove)
}

/// An element of a signature, as one stage sees it.
struct Port<'a> {
    stage: Stage,
    side: Side,
    /// The first, if the global has one for each of its `rows`.
    element: &'a Element,
    rows: u32,
}

/// One scalar of an element.
struct Cell {
    vertex: Option<Value>,
    row: Value,
    column: Value,
}

impl Port<'_> {
    /// `None` for a row that the element lacks, as the levels of a triangle lack some of the IR's.
    fn cell(&self, b: &mut Builder<'_>, path: &Path) -> Option<Cell> {
        let mut ty = b.pointee(path.root);
        let mut steps = SmallVec::<[(Value, u32); 4]>::new();
        let mut is_matrix = false;
        let mut has_lanes = false;
        for &index in &path.indices {
            steps.push((index, b.module.part_count(ty).unwrap_or(1)));
            is_matrix |= ty.is_matrix();
            has_lanes = ty.is_vector();
            ty = part_type(b.module, ty, 0);
        }
        if is_matrix
            && self.element.order == MatrixOrder::RowMajor
            && let [.., column, row] = &mut steps[..]
        {
            std::mem::swap(column, row);
        }
        let vertex = self.element.is_arrayed.then(|| b.convert(steps.remove(0).0, Scalar::U32));
        let lane = if has_lanes { steps.pop() } else { None };
        let column = lane.map_or_else(|| b.number(0u32), |(lane, _)| lane);
        let row = flat_index(b, &steps);
        let is_outside = b.module.as_u32(row).is_some_and(|row| row >= self.rows);
        (!is_outside).then_some(Cell { vertex, row, column })
    }

    /// `op` is a load or an interpolation, and `at` is where the latter is done.
    fn load(&self, b: &mut Builder<'_>, path: &Path, ty: Type, op: Op, at: Option<Value>) -> Result<Value> {
        let Some(Cell { vertex, row, column }) = self.cell(b, path) else { return Ok(b.zero(ty)) };
        // What is flat is the same everywhere.
        let op = if self.element.is_flat() { Op::Load } else { op };
        let mut rest = Operands::new();
        let operation = match (op, self.side, self.stage) {
            (Op::InterpolateAtCentroid, ..) => Operation::EvalCentroid,
            (Op::InterpolateAtSample, ..) => {
                rest.extend(at.map(|sample| b.convert(sample, Scalar::I32)));
                Operation::EvalSampleIndex
            }
            (Op::InterpolateAtOffset, ..) => {
                rest.extend(at.map(|offset| in_sixteenths(b, offset)).unwrap_or_default());
                Operation::EvalSnapped
            }
            (_, Side::Input, Stage::Fragment) if vertex.is_some() => Operation::AttributeAtVertex,
            (_, Side::Input, _) => {
                rest.push(vertex.unwrap_or_else(|| absent(b)));
                Operation::LoadInput
            }
            (_, Side::Output, Stage::TessellationControl) => {
                rest.extend(vertex);
                Operation::LoadOutputControlPoint
            }
            (_, Side::Patch, Stage::TessellationEvaluation) => Operation::LoadPatchConstant,
            _ => return Err(Diagnostic::unsupported(b.span, "reading an output of this stage in DXIL")),
        };
        if op != Op::Load && self.element.system_value.name == "SV_Position" {
            return Err(Diagnostic::error(b.span, "Direct3D cannot interpolate the position anew"));
        }
        let stored = Type::of(self.element.stored());
        let value = pick(b, column, self.element.columns, |b, column| {
            let mut operands = Operands::from_slice(&[b.number(self.element.id), row, b.number(column)]);
            operands.extend_from_slice(&rest);
            match vertex {
                Some(vertex) if operation == Operation::AttributeAtVertex => pick(b, vertex, 3, |b, vertex| {
                    let vertex = b.number(vertex);
                    operation.emit(b, stored, &[operands[0], operands[1], operands[2], vertex])
                }),
                _ => operation.emit(b, stored, &operands),
            }
        });
        Ok(b.emit(Op::Convert, ty, &[value]))
    }

    fn store(&self, b: &mut Builder<'_>, path: &Path, value: Value) {
        let Some(Cell { vertex, row, column }) = self.cell(b, path) else { return };
        let operation = match (self.side, self.stage) {
            (Side::Patch, Stage::Mesh) => Operation::StorePrimitiveOutput,
            (_, Stage::Mesh) => Operation::StoreVertexOutput,
            (Side::Patch, _) => Operation::StorePatchConstant,
            _ => Operation::StoreOutput,
        };
        let value = b.convert(value, self.element.stored());
        let store = |b: &mut Builder<'_>, id: u32, row: Value| {
            for_meant(b, column, self.element.columns, |b, column| {
                let mut operands = Operands::from_slice(&[b.number(id), row, column, value]);
                // An invocation of a hull shader only writes its own control point.
                if self.stage == Stage::Mesh {
                    operands.extend(vertex);
                }
                operation.emit(b, Type::VOID, &operands);
            });
        };
        if self.element.rows == self.rows {
            return store(b, self.element.id, row);
        }
        let first = b.number(0u32);
        for_meant(b, row, self.rows, |b, row| {
            store(b, self.element.id + b.module.as_u32(row).unwrap_or(0), first)
        });
    }
}

/// Has `fill` emit code for the constant that `index` is. If that is not known, it branches to each below `count`.
fn for_meant(b: &mut Builder<'_>, index: Value, count: u32, fill: impl Fn(&mut Builder<'_>, Value)) {
    if let Some(known) = b.module.as_u32(index) {
        let known = b.number(known.min(count - 1));
        return fill(b, known);
    }
    for candidate in 0..count {
        let is_meant = by(b, Op::Equal, index, candidate);
        let candidate = b.number(candidate);
        b.if_then(is_meant, |b| fill(b, candidate));
    }
}

/// Direct3D's offsets lie on a grid of sixteenths of a pixel.
fn in_sixteenths(b: &mut Builder<'_>, offset: Value) -> Operands {
    let offset = b.convert(offset, Scalar::F32);
    let scaled = by(b, Op::Mul, offset, 16);
    let snapped = b.op(Op::Floor, &[scaled]);
    let snapped = b.convert(snapped, Scalar::I32);
    let snapped = by(b, Op::Min, snapped, 7);
    lanes_of(b, snapped)
}
