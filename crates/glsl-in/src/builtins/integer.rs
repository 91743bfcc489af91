//! The integer functions whose types follow from those of their arguments.

use base::Result;
use ir::{Effect, Scalar};
use sema::{Arguments, Expr, Shape, Type};
use spirv::{Capability, Op as S};

use super::Action;
use super::raw::RawCall;
use crate::conversion::convert;
use crate::dialect::{Dialect, with};
use crate::expression::call::no_overload;
use crate::names::Names;
use crate::program::Program;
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

/// `pack32`, `unpack8`, `dotEXT` and their like.
pub fn integer_call(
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
