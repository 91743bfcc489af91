//! The types whose arguments stand in angle brackets: cooperative matrices, long vectors and tensors.

use base::{Result, Span};
use ir::{OpaqueData, OpaqueOperand, Scalar};
use preprocess::Punctuation as P;
use sema::{Arguments, Expr, Shape, Type};
use spirv::{Capability, Op};

use crate::dialect::with;
use crate::error::{ensure, error};
use crate::expression::{parse_known_integer, parse_type_argument};
use crate::parser::Parser;
use crate::program::{Class, Program};
use crate::types::parse_type;

/// What follows `coopmat` and the like. Where the name `implies` a kind of component, its width comes first.
pub fn parse_parametric(p: &mut Parser<'_, '_>, op: Op, implies: Option<Scalar>, span: Span) -> Result<Type> {
    p.tokens.expect(P::Less)?;
    if matches!(op, Op::TypeTensorLayoutNV | Op::TypeTensorViewNV) {
        let mut arguments = Arguments::from_slice(&[parse_type_argument(p)?]);
        arguments.extend(parse_further_arguments(p)?);
        return addressing_type(&mut p.cx.program, op, &arguments, span);
    }
    let scalar = match implies {
        Some(kind) if kind.is_float() => Scalar::float(parse_known_integer(p, parse_type_argument)?),
        Some(kind) => Scalar::integer(parse_known_integer(p, parse_type_argument)?, kind.is_signed()),
        None => parse_component(p)?,
    };
    let is_tensor = op == Op::TypeTensorARM;
    let Some(scalar) = scalar.filter(|&it| is_tensor || it != Scalar::Bool) else {
        return error(span, "the components must be numbers");
    };
    let extension = match scalar {
        Scalar::BF16 => Some("ARM_tensors_bfloat16"),
        Scalar::E5M2 => Some("ARM_tensors_float_e5m2"),
        Scalar::E4M3 => Some("ARM_tensors_float_e4m3"),
        _ if scalar.is_small_float() => {
            return error(span, format!("the components cannot be `{}`", scalar.glsl_name()));
        }
        _ => None,
    };
    if let Some(extension) = extension.filter(|_| is_tensor) {
        p.cx.dialect.require(with(extension), scalar.glsl_name(), span)?;
    }
    let mut operands = vec![OpaqueOperand::Type(ir::Type::of(scalar))];
    for argument in parse_further_arguments(p)? {
        operands.push(OpaqueOperand::Const(count_argument(&mut p.cx.program, argument)?));
    }
    let program = &mut p.cx.program;
    let count = match op {
        Op::TypeCooperativeMatrixKHR => 5,
        Op::TypeCooperativeMatrixNV => 4,
        _ => 2,
    };
    ensure!(operands.len() == count, span, "this type takes {count} arguments");
    program.tree.module.vulkan_memory_model |= op == Op::TypeCooperativeMatrixKHR;
    // SPIR-V has one type for long and for cooperative vectors, so nothing else would tell which is meant.
    if op == Op::TypeVectorIdEXT {
        program.require_capability(Capability::CooperativeVectorNV);
    }
    let lowered = program.tree.module.types.opaque(OpaqueData { op, operands });
    let class = if is_tensor { Class::Handle } else { Class::Cooperative };
    Ok(program.object(class, Some(Type::of(scalar)), lowered))
}

/// What follows `vector`.
pub fn parse_long_vector(p: &mut Parser<'_, '_>, span: Span) -> Result<Type> {
    p.tokens.expect(P::Less)?;
    let Some(scalar) = parse_component(p)? else { return error(span, "the components must be numbers or booleans") };
    let [length] = parse_further_arguments(p)?[..] else { return error(span, "this type takes 2 arguments") };
    let length = count_argument(&mut p.cx.program, length)?;
    Ok(p.cx.program.vector_of(scalar, length, span))
}

fn parse_component(p: &mut Parser<'_, '_>) -> Result<Option<Scalar>> {
    let ty = parse_type(p)?;
    Ok(match p.cx.program.class_of(ty) {
        Some(Class::Foreign) => p.cx.program.tree.lower_type(ty).as_scalar(),
        _ => ty.scalar().filter(|_| ty.shape() == Shape::Scalar),
    })
}

/// The arguments after the first, and the closing bracket.
fn parse_further_arguments(p: &mut Parser<'_, '_>) -> Result<Arguments> {
    let mut arguments = Arguments::new();
    while p.tokens.eat(P::Comma) {
        arguments.push(parse_type_argument(p)?);
    }
    p.tokens.expect(P::Greater)?;
    Ok(arguments)
}

/// An integer that is a part of a type. A known one is a `uint`, so that its spelling makes no other type.
fn count_argument(program: &mut Program, argument: Expr) -> Result<ir::Const> {
    let constant = program.integer_constant(argument)?;
    if !program.tree.module.is_known(constant) {
        return Ok(constant);
    }
    let count = program.known_u32(argument)?;
    Ok(program.tree.module.number(count))
}

/// A tensor's layout or view, from its number of dimensions and as many of the other arguments as are given.
pub fn addressing_type(program: &mut Program, op: Op, arguments: &[Expr], span: Span) -> Result<Type> {
    let Some((&first, rest)) = arguments.split_first() else { return error(span, "expected a number of dimensions") };
    let dimensions = count_argument(program, first)?;
    let module = &mut program.tree.module;
    let Some(count @ 1..=5) = module.as_u32(module.default_of(dimensions)) else {
        return error(span, "a tensor has from 1 to 5 dimensions");
    };
    // A layout has a way to clamp. A view may have dimensions of its own, and has an order for them.
    let mut constants = Vec::new();
    if op == Op::TypeTensorLayoutNV {
        constants.push(module.number(0u32));
    } else {
        constants.push(module.number(false));
        constants.extend((0..count).map(|dimension| module.number(dimension)));
    }
    ensure!(
        rest.len() <= constants.len(),
        span,
        "this type takes at most {} arguments",
        constants.len() + 1
    );
    for (constant, &argument) in constants.iter_mut().zip(rest) {
        *constant = if program.tree.module[*constant].ty.is_bool() {
            ensure!(program.type_of(argument) == Type::BOOL, program.tree[argument].span, "expected a `bool`");
            program.constant(argument)?
        } else {
            count_argument(program, argument)?
        };
    }
    let operands = [dimensions].into_iter().chain(constants).map(OpaqueOperand::Const).collect();
    let lowered = program.tree.module.types.opaque(OpaqueData { op, operands });
    Ok(program.object(Class::Addressing, None, lowered))
}
