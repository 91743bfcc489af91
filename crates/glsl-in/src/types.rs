//! The grammar of types.

use base::{Diagnostic, Result, Span, limits};
use ir::{OpaqueData, OpaqueOperand, Scalar, TypeData};
use preprocess::{Punctuation as P, TokenKind};
use sema::{ObjectType, Shape, Type};
use smallvec::SmallVec;

use crate::declare::block::parse_struct;
use crate::declare::spirv_intrinsics::parse_spirv_type;
use crate::dialect::since;
use crate::error::{ensure, error};
use crate::expression::{parse_conditional, parse_known_integer, parse_type_argument};
use crate::hints::not_a_type;
use crate::keywords::{Keyword, type_named};
use crate::names::Entity;
use crate::parser::Parser;
use crate::program::Class;

pub type Lengths = SmallVec<[Option<ir::Const>; 2]>;

pub fn at_type(p: &Parser<'_, '_>) -> bool {
    p.tokens.peek_word().is_some_and(|word| match p.cx.names.find(word.symbol) {
        Some(entity) => matches!(entity, Entity::Type(_)),
        None if p.cx.dialect.is_free_in_opengl(word.text) && !matches!(p.tokens.peek_at(1), TokenKind::Word(_)) => {
            false
        }
        None => matches!(word.text, "struct" | "spirv_type") || type_named(word.text).is_some(),
    })
}

/// A type with its array dimensions.
pub fn parse_type(p: &mut Parser<'_, '_>) -> Result<Type> {
    let Some(word) = p.tokens.peek_word() else { return p.tokens.expected("a type") };
    p.tokens.advance();
    let ty = match p.cx.names.find(word.symbol) {
        Some(Entity::Type(ty)) => {
            p.cx.index_type_use(word, ty);
            ty
        }
        None if word.text == "struct" => p.nested(&limits::BLOCK_DEPTH, parse_struct)?,
        None if word.text == "spirv_type" => p.nested(&limits::BLOCK_DEPTH, parse_spirv_type)?,
        None if let Some((keyword, gate)) = type_named(word.text) => {
            p.cx.dialect.require(gate, word.text, word.span)?;
            if is_vulkans(keyword) {
                p.cx.dialect.require_vulkan(word.text, word.span)?;
            }
            parse_keyword_type(p, keyword, word.span)?
        }
        _ => return Err(not_a_type(&p.cx.dialect, &p.cx.names, word)),
    };
    parse_dimensions(p, ty)
}

/// Whether a type is a sampler, or an image that is read without being one.
fn is_vulkans(keyword: Keyword) -> bool {
    match keyword {
        Keyword::ShadowSampler | Keyword::Handle(TypeData::Sampler) => true,
        Keyword::Handle(TypeData::Image(image)) => !image.storage || image.dim == ir::Dim::SubpassData,
        _ => false,
    }
}

fn parse_keyword_type(p: &mut Parser<'_, '_>, keyword: Keyword, span: Span) -> Result<Type> {
    Ok(match keyword {
        Keyword::Plain(ty) => ty,
        Keyword::Handle(TypeData::Image(image)) if p.cx.dialect.combines_samplers && !image.storage => {
            p.cx.program.handle(TypeData::Combined(image))
        }
        Keyword::Handle(data) => p.cx.program.handle(data),
        Keyword::ShadowSampler => {
            let lowered = p.cx.program.tree.module.types.intern(TypeData::Sampler);
            p.cx.program.tree.types.object(ObjectType {
                class: Class::Handle as u32,
                argument: None,
                count: 1,
                lowered,
            })
        }
        Keyword::Opaque(op) => {
            let lowered = p.cx.program.tree.module.types.opaque(OpaqueData { op, operands: Vec::new() });
            p.cx.program.object(Class::Query, None, lowered)
        }
        Keyword::Parametric(op, scalar) => p.nested(&limits::BLOCK_DEPTH, |p| parse_parametric(p, op, scalar, span))?,
        Keyword::AtomicCounter if p.cx.dialect.is_opengl => {
            return Err(Diagnostic::unsupported(span, "`atomic_uint`"));
        }
        Keyword::AtomicCounter => return error(span, "Vulkan has no atomic counters; use a `uint` in a buffer"),
    })
}

/// What follows `coopmat` and the like.
fn parse_parametric(p: &mut Parser<'_, '_>, op: spirv::Op, implied: Option<Scalar>, span: Span) -> Result<Type> {
    p.tokens.expect(P::Less)?;
    let scalar = match implied {
        Some(kind) if kind.is_float() => Scalar::float(parse_known_integer(p, parse_type_argument)?),
        Some(kind) => Scalar::integer(parse_known_integer(p, parse_type_argument)?, kind.is_signed()),
        None => Some(parse_type(p)?)
            .filter(|ty| ty.shape() == Shape::Scalar)
            .and_then(Type::scalar),
    };
    let is_tensor = op == spirv::Op::TypeTensorARM;
    let Some(scalar) = scalar.filter(|&it| is_tensor || it != Scalar::Bool) else {
        return error(span, "the components must be numbers");
    };
    let mut operands = vec![OpaqueOperand::Type(ir::Type::of(scalar))];
    while p.tokens.eat(P::Comma) {
        let argument = parse_type_argument(p)?;
        let constant = p.cx.program.integer_constant(argument)?;
        let known = p.cx.program.tree.module.as_u32(constant);
        operands.push(OpaqueOperand::Const(
            known.map_or(constant, |known| p.cx.program.tree.module.number(known)),
        ));
    }
    p.tokens.expect(P::Greater)?;
    let count = match op {
        spirv::Op::TypeCooperativeMatrixKHR => 5,
        spirv::Op::TypeCooperativeMatrixNV => 4,
        _ => 2,
    };
    ensure!(operands.len() == count, span, "this type takes {count} arguments");
    p.cx.program.tree.module.vulkan_memory_model |= op == spirv::Op::TypeCooperativeMatrixKHR;
    let lowered = p.cx.program.tree.module.types.opaque(OpaqueData { op, operands });
    Ok(p.cx.program.object(
        if is_tensor { Class::Handle } else { Class::Cooperative },
        Some(Type::of(scalar)),
        lowered,
    ))
}

/// Any number of `[length]`, outermost first.
pub fn parse_lengths(p: &mut Parser<'_, '_>) -> Result<Lengths> {
    let mut lengths = Lengths::new();
    while p.tokens.eat(P::LeftBracket) {
        let span = p.tokens.span();
        let mut length = None;
        if !p.tokens.at(P::RightBracket) {
            let expr = parse_conditional(p)?;
            length = Some(p.cx.program.integer_constant(expr)?);
        }
        let default = length.and_then(|it| p.cx.program.tree.module.as_number(p.cx.program.tree.module.default_of(it)));
        // What follows from specialization constants need only be positive once the application has set them.
        let module = &p.cx.program.tree.module;
        let is_derived = length
            .is_some_and(|it| !module.is_known(it) && !matches!(module[it].kind, ir::ConstKind::Specialization(_)));
        let least = if is_derived { 0 } else { 1 };
        let is_valid = default.is_none_or(|it| (least..=i32::MAX.into()).contains(&it.to_integer()));
        ensure!(is_valid, span, "the length of an array must be positive");
        lengths.push(length);
        p.tokens.expect(P::RightBracket)?;
    }
    Ok(lengths)
}

pub fn array_of(p: &mut Parser<'_, '_>, mut ty: Type, lengths: &Lengths) -> Result<Type> {
    let span = p.tokens.span();
    for &length in lengths.iter().rev() {
        ensure!(ty != Type::Void, span, "an array cannot hold `void`");
        if matches!(ty, Type::Array(_)) {
            let gate = since(150, 310).or("ARB_arrays_of_arrays");
            p.cx.dialect.require(gate, "[][]", span)?;
        }
        ty =
            p.cx.program
                .tree
                .types
                .array(&mut p.cx.program.tree.module, ty, length)
                .map_err(|it| it.or_at(span))?;
    }
    Ok(ty)
}

/// `ty`, in the array dimensions that follow.
pub fn parse_dimensions(p: &mut Parser<'_, '_>, ty: Type) -> Result<Type> {
    if p.tokens.peek() != TokenKind::Punctuation(P::LeftBracket) {
        return Ok(ty);
    }
    let lengths = parse_lengths(p)?;
    array_of(p, ty, &lengths)
}
