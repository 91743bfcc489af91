//! The functions on bfloat16 and the floats of 8 bits and less, whose names spell their types.

use base::{Result, Span};
use ir::{Effect, Op, Scalar};
use sema::{Expr, Type};

use super::Action;
use super::cooperative::converts_matrix;
use super::raw::{RawCall, write_argument};
use crate::context::Context;
use crate::conversion::{conversion_rank, convert};
use crate::dialect::with;
use crate::expression::call::no_overload;
use crate::keywords::{sized_gate, small_floats};
use crate::program::Program;
use crate::tokens::Identifier;

#[derive(Clone, Copy)]
enum Form {
    /// A bit cast of each lane, from one scalar to another.
    Bits(Scalar, Scalar),
    /// From so many lanes to the integers that hold them.
    Pack(u32),
    Unpack(u32),
    /// From some of the bits of each byte.
    Extract,
}

/// What a name such as `uintBitsToFloate4m3EXT` or `unpackFloat8xfe2m1EXT` does with `scalar`.
fn form_of(name: &str, scalar: Scalar) -> Option<Form> {
    let name = name.strip_suffix("EXT")?;
    if scalar.bits() < 8 {
        let stem = name.strip_suffix(scalar.name())?;
        let lanes = |prefix| {
            let lanes = stem.strip_prefix(prefix)?.strip_suffix('x')?.parse().ok()?;
            (matches!(lanes, 4 | 8 | 16) || lanes == 2 && scalar == Scalar::E2M1).then_some(lanes)
        };
        return match stem {
            "bitcastExtract" => Some(Form::Extract),
            _ => lanes("packFloat").map(Form::Pack).or(lanes("unpackFloat").map(Form::Unpack)),
        };
    }
    let float = scalar.glsl_name().strip_suffix("_t")?;
    let capitalized = float.replace("float", "Float").replace('b', "B");
    match name.split_once("BitsTo")? {
        (from, "Int") if from == float => Some(Form::Bits(scalar, scalar.to_signed())),
        (from, "Uint") if from == float => Some(Form::Bits(scalar, scalar.to_unsigned())),
        ("int", to) if to == capitalized => Some(Form::Bits(scalar.to_signed(), scalar)),
        ("uint", to) if to == capitalized => Some(Form::Bits(scalar.to_unsigned(), scalar)),
        _ => None,
    }
}

/// The integers that so many lanes fill: three for floats of 6 bits, and else as few as will do.
fn packed_type(scalar: Scalar, lanes: u32) -> Type {
    let bits = scalar.bits() * lanes;
    let count = if scalar.bits() == 6 { 3 } else { bits.div_ceil(32) };
    Type::vector(Scalar::integer(bits / count, false).unwrap_or(Scalar::U32), count)
}

/// `None` if `name` is none of these functions.
pub fn small_float_call(cx: &mut Context<'_>, name: Identifier<'_>, arguments: &[Expr]) -> Result<Option<Expr>> {
    let call = if name.text == "saturatedConvertEXT" {
        cx.dialect
            .require(with("EXT_float_e4m3 EXT_float_e5m2"), name.text, name.span)?;
        saturate(cx, arguments, name.span)?
    } else if let Some((scalar, form)) = small_floats().find_map(|scalar| Some((scalar, form_of(name.text, scalar)?))) {
        cx.dialect.require(sized_gate(scalar), name.text, name.span)?;
        cx.program.note_numeric(Type::of(scalar), name.span);
        reinterpret(cx, scalar, form, arguments, name.span)?
    } else {
        return Ok(None);
    };
    call.ok_or_else(|| no_overload(&cx.names, &cx.program, name, arguments))
        .map(Some)
}

fn reinterpret(
    cx: &mut Context<'_>,
    scalar: Scalar,
    form: Form,
    arguments: &[Expr],
    span: Span,
) -> Result<Option<Expr>> {
    let Context { dialect, program, .. } = cx;
    let Some((&value, rest)) = arguments.split_first() else { return Ok(None) };
    let given = program.type_of(value);
    let has_lanes = program.is_long_vector(given) || given.base().is_some() && !given.shape().is_matrix();
    let mut floats = |lanes: u32| {
        let length = program.tree.module.number(lanes);
        program.vector_of(scalar, length, span)
    };
    let (parameter, result) = match form {
        _ if !has_lanes => return Ok(None),
        Form::Pack(lanes) => (floats(lanes), packed_type(scalar, lanes)),
        Form::Unpack(lanes) => (packed_type(scalar, lanes), floats(lanes)),
        Form::Bits(from, to) => (program.with_scalar(given, from), program.with_scalar(given, to)),
        Form::Extract => (program.with_scalar(given, Scalar::U8), program.with_scalar(given, scalar)),
    };
    if conversion_rank(dialect, program, given, parameter).is_none() {
        return Ok(None);
    }
    let value = program.cast(value, parameter)?;
    match (form, rest) {
        (Form::Extract, &[offset]) => {
            let offset = convert(dialect, program, offset, Type::U32)?;
            let call = RawCall::new(spirv::Op::BitcastExtractEXT, &[value, offset]).with_effect(Effect::Pure);
            call.giving(program, result, span).map(Some)
        }
        (Form::Bits(..) | Form::Pack(_) | Form::Unpack(_), []) => {
            program.intrinsic(Action::Emit(Op::Bitcast), &[value], result, span).map(Some)
        }
        _ => Ok(None),
    }
}

fn saturate(cx: &mut Context<'_>, arguments: &[Expr], span: Span) -> Result<Option<Expr>> {
    let &[target, value] = arguments else { return Ok(None) };
    let program = &mut cx.program;
    let (to, from) = (program.type_of(target), program.type_of(value));
    let has_scalars = matches!(program.scalar_of(to), Some(Scalar::E5M2 | Scalar::E4M3))
        && program
            .scalar_of(from)
            .is_some_and(|it| it != Scalar::Bool && Some(it) != program.scalar_of(to));
    if !has_scalars || !program.has_same_shape(from, to) && !converts_matrix(&cx.dialect, program, from, to) {
        return Ok(None);
    }
    let converted = program.intrinsic(Action::Emit(Op::ConvertSaturated), &[value], to, span)?;
    write_argument(cx, target, converted, span).map(Some)
}

/// `dot`, if it is of two bfloat16 vectors. It is the only arithmetic that a small float has.
pub fn bfloat_dot(program: &mut Program, arguments: &[Expr], span: Span) -> Result<Option<Expr>> {
    let &[left, right] = arguments else { return Ok(None) };
    let (ty, result) = (program.type_of(left), Type::of(Scalar::BF16));
    let has_lanes = ty.base().is_some() || program.is_long_vector(ty);
    if !has_lanes || program.scalar_of(ty) != Some(Scalar::BF16) || program.type_of(right) != ty {
        return Ok(None);
    }
    if ty != result {
        return program.operation(Op::Dot, arguments, result, span).map(Some);
    }
    // SPIR-V has no product of two such scalars, and that of two floats is exact.
    let factors = [program.cast(left, Type::F32)?, program.cast(right, Type::F32)?];
    let product = program.operation(Op::Mul, &factors, Type::F32, span)?;
    program.cast(product, result).map(Some)
}
