//! The integer functions whose types follow from those of their arguments.

use base::Result;
use ir::{Effect, Scalar};
use sema::{Arguments, Expr, Shape, Type};
use spirv::{Capability, Op as S};

use super::Action;
use super::raw::RawCall;
use crate::context::Context;
use crate::conversion::convert;
use crate::dialect::with;
use crate::expression::call::no_overload;
use crate::tokens::Identifier;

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

/// `pack32`, `unpack8` and their like. `None` if `name` is none of these functions.
pub fn packing_call(cx: &mut Context<'_>, name: Identifier<'_>, arguments: &[Expr]) -> Result<Option<Expr>> {
    let stem = name.text.strip_prefix("un").unwrap_or(name.text);
    let is_packing = stem == name.text;
    let bits = match stem {
        "pack8" => 8,
        "pack16" => 16,
        "pack32" => 32,
        "pack64" => 64,
        _ => return Ok(None),
    };
    // Packing gives a scalar, and unpacking a vector.
    if let &[argument] = arguments
        && let Some(ty) = repacked(cx.program.type_of(argument), bits)
        && is_packing == (ty.shape() == Shape::Scalar)
    {
        return cx
            .program
            .intrinsic(Action::Emit(ir::Op::Bitcast), arguments, ty, name.span)
            .map(Some);
    }
    Err(no_overload(&cx.names, &cx.program, name, arguments))
}

/// `dotEXT` and its like. `None` if `name` is none of these functions.
pub fn integer_dot_call(cx: &mut Context<'_>, name: Identifier<'_>, arguments: &[Expr]) -> Result<Option<Expr>> {
    if !matches!(name.text, "dotEXT" | "dotAccSatEXT" | "dotPacked4x8EXT" | "dotPacked4x8AccSatEXT") {
        return Ok(None);
    }
    let Context { dialect, names, program, .. } = cx;
    let span = name.span;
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
    let mut passed = Arguments::from_slice(arguments);
    if adds {
        passed[2] = convert(dialect, program, passed[2], ty)?;
    }
    let ops = match (a.is_signed(), b.is_signed()) {
        (true, true) => [S::SDot, S::SDotAccSat],
        (false, false) => [S::UDot, S::UDotAccSat],
        _ => [S::SUDot, S::SUDotAccSat],
    };
    program.require_capability(match left.shape() {
        Shape::Scalar => Capability::DotProductInput4x8BitPacked,
        Shape::Vector(4) if a.bits() == 8 => Capability::DotProductInput4x8Bit,
        _ => Capability::DotProductInputAll,
    });
    if b.is_signed() && !a.is_signed() {
        passed.swap(0, 1);
    }
    let mut call = RawCall::new(ops[usize::from(adds)], &passed).with_effect(Effect::Pure);
    if is_packed {
        call = call.literal(spirv::PackedVectorFormat::PackedVectorFormat4x8Bit.0);
    }
    call.giving(program, ty, span).map(Some)
}
