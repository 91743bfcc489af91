//! What belongs to one stage or another: derivatives, interpolation, barriers, streams, meshes and debugging.

use base::{Diagnostic, Result};
use ir::{Builder, Effect, Op, RawData, RawOperand, Scalar, Scope, Semantics, Space, Value};
use sema::{ExprKind, Place};

use super::Action::{self, Convergent, Orders, Reads, Writes};
use super::math::scale;
use super::packing::with_number;
use super::{Call, Group, Special, table};
use crate::objects::Kind;

/// The memory that Direct3D calls the device's: every writable resource.
const DEVICE: Semantics = Semantics::BUFFER.union(Semantics::IMAGE);
const ALL: Semantics = DEVICE.union(Semantics::WORKGROUP);

pub(super) const GROUPS: &[Group] = &[
    Group {
        receiver: None,
        rows: table! {
            "ddx" "float* (float*)" => Convergent(Op::Ddx);
            "ddy" "float* (float*)" => Convergent(Op::Ddy);
            "ddx_fine" "float* (float*)" => Convergent(Op::DdxFine);
            "ddy_fine" "float* (float*)" => Convergent(Op::DdyFine);
            "ddx_coarse" "float* (float*)" => Convergent(Op::DdxCoarse);
            "ddy_coarse" "float* (float*)" => Convergent(Op::DdyCoarse);
            "fwidth" "float* (float*)" => Convergent(Op::Fwidth);
            "clip" "void (T*) signed" => Writes(clip);
            "IsHelperLane" "bool ()" => Reads(|call| Ok(call.l.b.op(Op::IsHelper, &[])));
            "EvaluateAttributeCentroid" | "EvaluateAttributeAtCentroid" "T* (T*) number" => Orders(|call| interpolate(call, Op::InterpolateAtCentroid));
            "EvaluateAttributeAtSample" "T* (T*, uint) number" => Orders(|call| interpolate(call, Op::InterpolateAtSample));
            "EvaluateAttributeSnapped" "T* (T*, int2) number" => Orders(|call| interpolate(call, Op::InterpolateAtOffset));
            "GetAttributeAtVertex" "T* (T*, uint)" => Action::Special(Special::AttributeAtVertex);
            "GroupMemoryBarrier" "void ()" => Orders(|call| barrier(call, None, Semantics::WORKGROUP));
            "DeviceMemoryBarrier" "void ()" => Orders(|call| barrier(call, None, DEVICE));
            "AllMemoryBarrier" "void ()" => Orders(|call| barrier(call, None, ALL));
            "GroupMemoryBarrierWithGroupSync" "void ()" => Orders(|call| barrier(call, Some(Scope::Workgroup), Semantics::WORKGROUP));
            "DeviceMemoryBarrierWithGroupSync" "void ()" => Orders(|call| barrier(call, Some(Scope::Workgroup), DEVICE));
            "AllMemoryBarrierWithGroupSync" "void ()" => Orders(|call| barrier(call, Some(Scope::Workgroup), ALL));
            "patch barrier" "void ()" => Writes(|call| {
                Ok(call.l.b.op(Op::Barrier { execution: Some(Scope::Workgroup), memory: Scope::Invocation, semantics: Semantics::empty() }, &[]))
            });
            "start of the control point" "void ()" => Writes(|call| {
                Ok(call.l.b.op(Op::Barrier { execution: None, memory: Scope::Invocation, semantics: Semantics::empty() }, &[]))
            });
            "SetMeshOutputCounts" "void (uint, uint)" => Writes(|call| call.raw_on_arguments(spirv::Op::SetMeshOutputsEXT, Effect::Write));
            "DispatchMesh" "void (uint, uint, uint, @x)" => Action::Special(Special::DispatchMesh);
            "printf" "void (@q)" => Action::Special(Special::Printf);
            "DebugBreak" "void ()" => Writes(|call| Ok(debug(call, "NonSemantic.DebugBreak", Vec::new(), &[])));
            "vk::ReadClock" "ulong (uint)" => Writes(|call| call.raw_on_arguments(spirv::Op::ReadClockKHR, Effect::Write));
        },
    },
    Group {
        receiver: Some(|kind| matches!(kind, Kind::Stream(_))),
        rows: table! {
            "Append" "void (@e)" => Action::Special(Special::Append);
            "RestartStrip" "void ()" => Action::Special(Special::RestartStrip);
        },
    },
];

/// Orders the memory that `semantics` names, and with an `execution` scope also waits for its invocations.
fn barrier(call: &mut Call<'_, '_>, execution: Option<Scope>, semantics: Semantics) -> Result<Value> {
    let memory = if semantics == Semantics::WORKGROUP { Scope::Workgroup } else { Scope::Device };
    Ok(call
        .l
        .b
        .op(Op::Barrier { execution, memory, semantics: semantics | Semantics::ACQUIRE_RELEASE }, &[]))
}

/// Discards if any scalar of the argument is negative.
fn clip(call: &mut Call<'_, '_>) -> Result<Value> {
    let value = call.value(0)?;
    let shape = call.type_of(0).shape();
    let demotes = call.intrinsics.demotes();
    let b = &mut call.l.b;
    let rows = if shape.is_grid() { shape.extent().0 } else { 1 };
    for row in 0..rows {
        let row = if shape.is_grid() { b.extract(value, row) } else { value };
        let negative = with_number(b, Op::Less, row, 0);
        let any = b.op(Op::Any, &[negative]);
        b.if_then(any, |b| {
            if demotes {
                b.op(Op::Demote, &[]);
            } else {
                b.exit(Op::Discard);
            }
        });
    }
    Ok(value)
}

/// Reads the input in `place` by running `read` on the pointer to it, and then swizzles and converts as `place` does.
fn read_input(
    call: &mut Call<'_, '_>,
    place: &Place,
    read: &dyn Fn(&mut Builder<'_>, Value) -> Option<Value>,
) -> Result<Value> {
    match *place {
        Place::Pointer(pointer) => {
            let b = &mut call.l.b;
            let is_input = b
                .module
                .types
                .as_pointer(b.type_of(pointer))
                .is_some_and(|it| it.space == Space::Input);
            if is_input && let Some(value) = read(b, pointer) {
                return Ok(value);
            }
        }
        Place::Lanes(ref whole, lanes) => {
            let whole = read_input(call, whole, read)?;
            return Ok(call.l.b.swizzle(whole, lanes));
        }
        Place::Converted(ref inner, stored, seen) => {
            let value = read_input(call, inner, read)?;
            return call.l.convert(value, stored, seen);
        }
        _ => {}
    }
    Err(Diagnostic::unsupported(
        call.l.b.span,
        "evaluating an attribute through a copy of the pixel shader's input",
    ))
}

/// `EvaluateAttribute…`. An integer is not interpolated, and a matrix is interpolated column by column.
fn interpolate(call: &mut Call<'_, '_>, op: Op) -> Result<Value> {
    let place = call.l.place(call.arguments[0])?;
    let mut at = call.l.values(&call.arguments[1..])?.pop();
    if op == Op::InterpolateAtOffset
        && let Some(offset) = &mut at
    {
        // The offset is the low four bits, signed, in sixteenths of a pixel.
        let b = &mut call.l.b;
        let raised = with_number(b, Op::ShiftLeft, *offset, 28);
        let signed = with_number(b, Op::ShiftRight, raised, 28);
        let float = b.convert(signed, Scalar::F32);
        *offset = scale(b, float, 1.0 / 16.0);
    }
    let read = |b: &mut Builder<'_>, pointer: Value| match b.pointee(pointer) {
        ty if ty.is_float() => b.op(op, &[pointer].into_iter().chain(at).collect::<ir::Operands>()),
        _ => b.load(pointer),
    };
    read_input(call, &place, &|b, pointer| {
        let column = |b: &mut Builder<'_>, index| {
            let column = b.access(pointer, index);
            read(b, column)
        };
        Some(if b.pointee(pointer).is_matrix() {
            b.construct_with(b.pointee(pointer), column)
        } else {
            read(b, pointer)
        })
    })
}

/// `pointer`, which leads into the first vertex of an input, for another `vertex`.
fn at_vertex(b: &mut Builder<'_>, pointer: Value, vertex: Value) -> Option<Value> {
    let (op, operands) = b.function.definition(pointer)?;
    let mut operands = ir::Operands::from_slice(operands);
    match operands[0] {
        Value::Global(global) if b.module.globals[global].io.interpolation == ir::Interpolation::PerVertex => {
            operands[1] = vertex
        }
        whole => operands[0] = at_vertex(b, whole, vertex)?,
    }
    Some(b.op(op, &operands))
}

/// `GetAttributeAtVertex`.
pub fn attribute_at_vertex(call: &mut Call<'_, '_>) -> Result<Value> {
    let place = call.l.place(call.arguments[0])?;
    let vertex = call.value(1)?;
    read_input(call, &place, &|b, pointer| at_vertex(b, pointer, vertex).map(|pointer| b.load(pointer)))
}

/// In Direct3D it implies a barrier, and in Vulkan it ends the shader. A payload that is elsewhere is copied.
pub fn dispatch_mesh(call: &mut Call<'_, '_>) -> Result<Value> {
    let mut operands = call.l.values(&call.arguments[..3])?;
    let place = call.l.place(call.arguments[3])?;
    barrier(call, Some(Scope::Workgroup), Semantics::WORKGROUP)?;
    operands.push(match place {
        Place::Pointer(Value::Global(global))
            if call.l.b.module.pointer_of(global).space == Space::TaskPayloadWorkgroupEXT =>
        {
            global.into()
        }
        _ => {
            let value = call.l.load(&place)?;
            let payload = call.shared_global("payload", call.l.b.type_of(value), Space::TaskPayloadWorkgroupEXT, None);
            call.l.b.store(payload, value);
            payload
        }
    });
    let result = call.raw(spirv::Op::EmitMeshTasksEXT, Effect::Write, &operands);
    call.l.b.exit(Op::Unreachable);
    Ok(result)
}

/// The one instruction of a non-semantic `set`.
fn debug(call: &mut Call<'_, '_>, set: &str, operands: Vec<RawOperand>, values: &[Value]) -> Value {
    let raw = call
        .l
        .b
        .module
        .raws
        .push(RawData { set: set.into(), opcode: 1, operands, effect: Effect::Write });
    call.l.b.push(Op::Raw(raw), ir::Type::VOID, values).into()
}

/// The format and any other strings are operands of the instruction, and not values.
pub fn printf(call: &mut Call<'_, '_>) -> Result<Value> {
    let mut operands = Vec::new();
    let mut values = Vec::new();
    for &argument in call.arguments {
        let data = &call.l.exprs[argument];
        if let ExprKind::String(text) = data.kind {
            operands.push(RawOperand::String(call.l.exprs[text].clone()));
        } else if data.ty == sema::Type::String {
            return call.error("a string must be a literal or a variable that holds one");
        } else {
            values.push(call.l.value(argument)?);
            operands.push(RawOperand::Value);
        }
    }
    Ok(debug(call, "NonSemantic.DebugPrintf", operands, &values))
}
