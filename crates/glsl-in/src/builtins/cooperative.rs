//! Cooperative matrices and tensors, and the integer functions whose types follow from those of their arguments.

use base::Result;
use ir::{Builder, OpaqueOperand, Operands, RawOperand, Scalar, TypeData, Value};
use sema::{Arguments, Expr, Lowerer, Shape, Type};
use spirv::Op as S;

use super::Action;
use super::lower::{instruction, pointer};
use crate::builtins::raw_action;
use crate::context::Context;
use crate::conversion::convert;
use crate::dialect::Dialect;
use crate::dialect::with;
use crate::expression::access::{apply_index, check_writable};
use crate::expression::call::no_overload;
use crate::names::Names;
use crate::program::{Class, Program};
use crate::tokens::Identifier;

/// An instruction whose operands are the arguments in their order, then perhaps a literal.
#[derive(Clone, Copy)]
pub struct CooperativeCall {
    op: S,
    /// The argument that is passed as a pointer.
    place: Option<usize>,
    /// Whether the last argument takes the result.
    is_written: bool,
    literal: Option<u32>,
}

fn is_matrix(program: &Program, expr: Expr) -> bool {
    program.class_of(program.type_of(expr)) == Some(Class::Cooperative)
}

fn is_tensor(program: &Program, expr: Expr) -> bool {
    program
        .opaque_data(program.type_of(expr))
        .is_some_and(|data| data.op == S::TypeTensorARM)
}

/// Whether the components of a cooperative matrix are signed integers.
fn is_signed(program: &Program, matrix: Expr) -> bool {
    let component = program.argument_of(program.type_of(matrix), Class::Cooperative);
    component.and_then(Type::scalar).is_some_and(Scalar::is_signed)
}

/// The functions on cooperative types, tensors and packed integers, or `None` if `name` is none of them.
pub fn cooperative_call(cx: &mut Context<'_>, name: Identifier<'_>, arguments: &Arguments) -> Result<Option<Expr>> {
    let is_nv = name.text.ends_with("NV");
    let pick = |khr, nv| if is_nv { nv } else { khr };
    let mut call = CooperativeCall { op: S::Nop, place: None, is_written: false, literal: None };
    let (op, passed, ty) = match (name.text, &arguments[..]) {
        (
            "coopMatLoad" | "coopMatLoadNV" | "coopMatStore" | "coopMatStoreNV",
            &[matrix, buffer, first, stride, order],
        ) if is_matrix(&cx.program, matrix) => {
            let start = apply_index(&cx.dialect, &mut cx.program, &mut cx.interface, buffer, first)?;
            let stride = convert(&cx.dialect, &mut cx.program, stride, Type::U32)?;
            let order = convert(&cx.dialect, &mut cx.program, order, if is_nv { Type::BOOL } else { Type::I32 })?;
            cx.program.constant(order)?;
            let [a, b] = if is_nv { [stride, order] } else { [order, stride] };
            call.place = Some(0);
            call.is_written = name.text.contains("Load");
            check_writable(cx, if call.is_written { matrix } else { buffer })?;
            if call.is_written {
                (
                    pick(S::CooperativeMatrixLoadKHR, S::CooperativeMatrixLoadNV),
                    vec![start, a, b, matrix],
                    Type::Void,
                )
            } else {
                (
                    pick(S::CooperativeMatrixStoreKHR, S::CooperativeMatrixStoreNV),
                    vec![start, matrix, a, b],
                    Type::Void,
                )
            }
        }
        ("coopMatMulAdd" | "coopMatMulAddNV", &[a, b, c, ref flags @ ..])
            if [a, b, c].iter().all(|&it| is_matrix(&cx.program, it)) && flags.len() < 2 =>
        {
            // The low bits tell the signs of A, B, C and the result.
            let mut mask = 0;
            for (bit, matrix) in [a, b, c, c].into_iter().enumerate() {
                mask |= u32::from(is_signed(&cx.program, matrix)) << bit;
            }
            if let &[given] = flags {
                mask |= cx.program.known_u32(given)?;
            }
            if mask != 0 && !is_nv {
                call.literal = Some(mask);
            }
            (
                pick(S::CooperativeMatrixMulAddKHR, S::CooperativeMatrixMulAddNV),
                vec![a, b, c],
                cx.program.type_of(c),
            )
        }
        ("tensorSizeARM", &[tensor, dimension]) if is_tensor(&cx.program, tensor) => {
            cx.program.constant(dimension)?;
            let dimension = convert(&cx.dialect, &mut cx.program, dimension, Type::U32)?;
            (S::TensorQuerySizeARM, vec![tensor, dimension], Type::U32)
        }
        ("tensorReadARM" | "tensorWriteARM", &[tensor, at, data, ref rest @ ..])
            if is_tensor(&cx.program, tensor) && matches!(cx.program.type_of(at), Type::Array(_)) =>
        {
            let types = &cx.program.tree.types;
            let element = types.as_object(cx.program.type_of(tensor)).and_then(|it| it.argument);
            if element != Some(types.innermost(cx.program.type_of(data)))
                || types.part(cx.program.type_of(at), 0) != Type::U32
            {
                return Err(no_overload(&cx.names, &cx.program, name, arguments));
            }
            if let Some(&flags) = rest.first() {
                let mask = cx.program.known_u32(flags)?;
                call.literal = (mask != 0).then_some(mask);
            }
            call.is_written = name.text == "tensorReadARM";
            if call.is_written {
                check_writable(cx, data)?;
            }
            let op = if call.is_written { S::TensorReadARM } else { S::TensorWriteARM };
            (
                op,
                [tensor, at]
                    .into_iter()
                    .chain(rest.iter().skip(1).copied())
                    .chain([data])
                    .collect(),
                Type::Void,
            )
        }
        _ if name.text.starts_with("coopMat") && cx.dialect.has("KHR_cooperative_matrix") => {
            return Err(no_overload(&cx.names, &cx.program, name, arguments));
        }
        _ if name.text.starts_with("coopVec") && cx.dialect.has("NV_cooperative_vector") => {
            return vector_call(cx, name, arguments).map(Some);
        }
        _ => return integer_call(&cx.dialect, &cx.names, &mut cx.program, name, arguments),
    };
    cx.program
        .intrinsic(Action::Cooperative(CooperativeCall { op, ..call }), &passed, ty, name.span)
        .map(Some)
}

/// The common functions on cooperative vectors, or `None` if this is no call of one.
pub fn common_vector_call(program: &mut Program, name: Identifier<'_>, arguments: &Arguments) -> Result<Option<Expr>> {
    use spirv::Glsl as G;
    let Some(ty) = arguments.first().map(|&first| program.type_of(first)) else { return Ok(None) };
    let Some(scalar) = program.argument_of(ty, Class::Cooperative).and_then(Type::scalar) else { return Ok(None) };
    let is_vector = program
        .opaque_data(ty)
        .is_some_and(|data| data.op == S::TypeCooperativeVectorNV);
    if !is_vector || arguments.iter().any(|&it| program.type_of(it) != ty) {
        return Ok(None);
    }
    let pick = |float, signed, unsigned| match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    };
    let function = match (name.text, arguments.len()) {
        ("min", 2) => pick(G::FMin, G::SMin, G::UMin),
        ("max", 2) => pick(G::FMax, G::SMax, G::UMax),
        ("clamp", 3) => pick(G::FClamp, G::SClamp, G::UClamp),
        _ if !scalar.is_float() => return Ok(None),
        ("step", 2) => G::Step,
        ("exp", 1) => G::Exp,
        ("log", 1) => G::Log,
        ("tanh", 1) => G::Tanh,
        ("atan", 1) => G::Atan,
        ("fma", 3) => G::Fma,
        _ => return Ok(None),
    };
    program
        .intrinsic(Action::Extended(G::SET, function.0), arguments, ty, name.span)
        .map(Some)
}

/// The functions of `GL_NV_cooperative_vector`, whose buffers are passed whole.
fn vector_call(cx: &mut Context<'_>, name: Identifier<'_>, arguments: &Arguments) -> Result<Expr> {
    // The arguments in the order of the operands, and whether the first is the result.
    let (op, order, is_written): (S, &[usize], bool) = match (name.text, arguments.len()) {
        ("coopVecLoadNV", 3) => (S::CooperativeVectorLoadNV, &[1, 2, 0], true),
        ("coopVecStoreNV", 3) => (S::CooperativeVectorStoreNV, &[1, 2, 0], false),
        ("coopVecMatMulNV", 11) => (S::CooperativeVectorMatrixMulNV, &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0], true),
        ("coopVecMatMulAddNV", 14) => {
            (S::CooperativeVectorMatrixMulAddNV, &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 0], true)
        }
        ("coopVecOuterProductAccumulateNV", 7) => {
            (S::CooperativeVectorOuterProductAccumulateNV, &[2, 3, 0, 1, 5, 6, 4], false)
        }
        ("coopVecReduceSumAccumulateNV", 3) => (S::CooperativeVectorReduceSumAccumulateNV, &[1, 2, 0], false),
        _ => return Err(no_overload(&cx.names, &cx.program, name, arguments)),
    };
    if cx.program.class_of(cx.program.type_of(arguments[0])) != Some(Class::Cooperative) {
        return Err(no_overload(&cx.names, &cx.program, name, arguments));
    }
    if is_written {
        check_writable(cx, arguments[0])?;
    }
    let passed: Arguments = order.iter().map(|&index| arguments[index]).collect();
    let mut places = 0u64;
    for (index, &argument) in passed.iter().enumerate() {
        if matches!(cx.program.type_of(argument), Type::Array(_)) {
            places |= 1 << index;
        }
    }
    let action = if is_written {
        Action::Written(op, places)
    } else {
        raw_action(&mut cx.program, op, passed.len(), places)
    };
    cx.program.intrinsic(action, &passed, Type::Void, name.span)
}

/// The bits of an integer vector as one integer of `bits` bits, or those of an integer as a vector of such.
fn repacked(ty: Type, bits: u32) -> Option<Type> {
    let from = ty.scalar().filter(|scalar| scalar.is_integer())?;
    let to = Scalar::integer(bits, from.is_signed())?;
    let total = from.bits() * ty.shape().count();
    let fits = if ty.shape() == Shape::Scalar {
        (2..=4).contains(&(total / bits))
    } else {
        total == bits
    };
    fits.then(|| Type::vector(to, total / bits))
}

/// `pack32`, `unpack8`, `dotEXT` and their like.
fn integer_call(
    dialect: &Dialect,
    names: &Names<'_>,
    program: &mut Program,
    name: Identifier<'_>,
    arguments: &Arguments,
) -> Result<Option<Expr>> {
    let span = name.span;
    let is_packing = name.text.starts_with("pack");
    if let Some(bits @ (8 | 16 | 32 | 64)) = name
        .text
        .trim_start_matches("un")
        .strip_prefix("pack")
        .and_then(|it| it.parse().ok())
    {
        let ty = match arguments[..] {
            [argument] => repacked(program.type_of(argument), bits),
            _ => None,
        };
        // Packing gives a scalar, and unpacking a vector.
        let ty = ty.filter(|ty| is_packing == (ty.shape() == Shape::Scalar));
        let ty = ty.ok_or_else(|| no_overload(names, program, name, arguments))?;
        return program.intrinsic(Action::Emit(ir::Op::Bitcast), arguments, ty, span).map(Some);
    }
    if !matches!(name.text, "dotEXT" | "dotAccSatEXT" | "dotPacked4x8EXT" | "dotPacked4x8AccSatEXT") {
        return Ok(None);
    }
    dialect.require(with("EXT_integer_dot_product"), name.text, span)?;
    let is_packed = name.text.contains("Packed");
    let adds = name.text.contains("Acc");
    if arguments.len() != 2 + usize::from(adds) {
        return Err(no_overload(names, program, name, arguments));
    }
    let (left, right) = (program.type_of(arguments[0]), program.type_of(arguments[1]));
    let shapes_fit = left.shape() == right.shape() && is_packed == (left.shape() == Shape::Scalar);
    let (a, b) = match (left.scalar(), right.scalar()) {
        (Some(a), Some(b)) if shapes_fit && a.is_integer() && b.is_integer() && a.bits() == b.bits() => (a, b),
        _ => return Err(no_overload(names, program, name, arguments)),
    };
    let ty = Type::of(Scalar::integer(a.bits().max(32), a.is_signed() || b.is_signed()).unwrap_or(a));
    let mut passed = arguments.clone();
    if adds {
        passed[2] = convert(dialect, program, passed[2], ty)?;
    }
    let ops = match (a.is_signed(), b.is_signed()) {
        (true, true) => [S::SDot, S::SDotAccSat],
        (false, false) => [S::UDot, S::UDotAccSat],
        _ => [S::SUDot, S::SUDotAccSat],
    };
    program
        .tree
        .module
        .capabilities
        .push(match program.type_of(arguments[0]).shape() {
            Shape::Scalar => spirv::Capability::DotProductInput4x8BitPacked,
            Shape::Vector(4) if a.bits() == 8 => spirv::Capability::DotProductInput4x8Bit,
            _ => spirv::Capability::DotProductInputAll,
        });
    if b.is_signed() && !a.is_signed() {
        passed.swap(0, 1);
    }
    let call =
        CooperativeCall { op: ops[usize::from(adds)], place: None, is_written: false, literal: is_packed.then_some(0) };
    program.intrinsic(Action::Cooperative(call), &passed, ty, span).map(Some)
}

pub fn lower(l: &mut Lowerer<'_>, call: CooperativeCall, arguments: &[Expr], mut ty: ir::Type) -> Result<Value> {
    let (inputs, target) = arguments.split_at(arguments.len() - usize::from(call.is_written));
    let value = |(index, &it): (usize, &Expr)| if call.place == Some(index) { pointer(l, it) } else { l.value(it) };
    let values = inputs.iter().enumerate().map(value).collect::<Result<Operands>>()?;
    let mut operands = vec![RawOperand::Value; values.len()];
    if let Some(literal) = call.literal {
        operands.insert(if call.op == S::TensorReadARM { 2 } else { values.len() }, RawOperand::Literal(literal));
    }
    let is_address = |it: ir::Pointer| it.space == ir::Space::PhysicalStorageBuffer;
    if call
        .place
        .and_then(|it| l.b.module.types.as_pointer(l.b.type_of(values[it])))
        .is_some_and(is_address)
    {
        const ALIGNED: u32 = 2;
        operands.extend([RawOperand::Literal(ALIGNED), RawOperand::Literal(16)]);
    }
    if let &[target] = target {
        ty = l.lower_type(l.exprs[target].ty);
    }
    let result = instruction(&mut l.b, "", call.op.0, operands, ty, &values);
    if let &[target] = target {
        l.assign(target, result, l.exprs[target].ty)?;
    }
    Ok(result)
}

pub fn length(l: &mut Lowerer<'_>, matrix: Expr) -> Value {
    let ty = l.lower_type(l.exprs[matrix].ty);
    let is_nv = opaque(&l.b, ty).is_some_and(|it| it.op == S::TypeCooperativeMatrixNV);
    let op = if is_nv { S::CooperativeMatrixLengthNV } else { S::CooperativeMatrixLengthKHR };
    let length = instruction(&mut l.b, "", op.0, vec![RawOperand::Type(ty)], ir::Type::U32, &[]);
    l.b.convert(length, Scalar::I32)
}

fn opaque<'a>(b: &'a Builder<'_>, ty: ir::Type) -> Option<&'a ir::OpaqueData> {
    if let TypeData::Opaque(it) = b.module.types.get(ty) {
        Some(&b.module.types[it])
    } else {
        None
    }
}

pub fn on_values(b: &mut Builder<'_>, action: Action, values: &[Value], ty: ir::Type) -> Value {
    let length = opaque(b, ty).and_then(|it| {
        if let [_, OpaqueOperand::Const(length)] = it.operands[..] {
            Some(length)
        } else {
            None
        }
    });
    match (action, length) {
        (Action::Fill, _) => {
            let mut parts = Operands::new();
            for &value in values {
                parts.extend((0..b.type_of(value).lanes()).map(|lane| b.extract(value, lane)));
            }
            parts.truncate(length.and_then(|it| b.module.as_u32(it)).unwrap_or(u32::MAX) as usize);
            b.emit(ir::Op::Construct, ty, &parts)
        }
        (_, Some(_)) => {
            let factor = b.emit(ir::Op::Construct, ty, &values[1..]);
            b.emit(ir::Op::Mul, ty, &[values[0], factor])
        }
        _ => b.raw(S::MatrixTimesScalar, ir::Effect::Pure, ty, values),
    }
}
