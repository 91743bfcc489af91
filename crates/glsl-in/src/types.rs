//! The grammar of types.

use base::{Diagnostic, Result, Span, limits};
use ir::{OpaqueData, TypeData};
use preprocess::{Punctuation as P, TokenKind};
use sema::{ObjectType, Type};
use smallvec::SmallVec;

use crate::builtins::texture::footprint::footprint_type;
use crate::declare::block::parse_struct;
use crate::declare::spirv_intrinsics::parse_spirv_type;
use crate::dialect::since;
use crate::error::{ensure, error};
use crate::expression::parse_conditional;
use crate::hints::not_a_type;
use crate::keywords::{Keyword, type_named};
use crate::names::Entity;
use crate::parametric::{parse_long_vector, parse_parametric};
use crate::parser::Parser;
use crate::program::Class;

pub type Lengths = SmallVec<[Option<ir::Const>; 2]>;

pub fn at_type(p: &Parser<'_, '_>) -> bool {
    p.tokens.peek_word().is_some_and(|word| match p.cx.names.find(word.symbol) {
        Some(entity) => matches!(entity, Entity::Type(_)),
        None if p.cx.dialect.is_free_in_opengl(word.text) && !matches!(p.tokens.peek_at(1), TokenKind::Word(_)) => {
            false
        }
        // Without the extension, it may be the name of a block.
        None if word.text == "vector" => p.tokens.second_is(P::Less),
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
        Keyword::Plain(ty) => p.cx.program.note_numeric(ty, span),
        Keyword::LongVector => p.nested(&limits::BLOCK_DEPTH, |p| parse_long_vector(p, span))?,
        Keyword::Footprint(dimensions) => footprint_type(&mut p.cx.program, dimensions)?,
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

/// Any number of `[length]`, outermost first.
pub fn parse_lengths(p: &mut Parser<'_, '_>) -> Result<Lengths> {
    let mut lengths = Lengths::new();
    while p.tokens.eat(P::LeftBracket) {
        let span = p.tokens.span();
        let mut length = None;
        if !p.tokens.at(P::RightBracket) {
            let outer = std::mem::replace(&mut p.cx.body.is_in_length, true);
            let expr = parse_conditional(p)?;
            p.cx.body.is_in_length = outer;
            length = Some(p.cx.program.integer_constant(expr)?);
        }
        let is_valid = length.is_none_or(|length| is_length(&p.cx.program.tree.module, length));
        ensure!(is_valid, span, "the length of an array must be positive");
        lengths.push(length);
        p.tokens.expect(P::RightBracket)?;
    }
    Ok(lengths)
}

fn is_length(module: &ir::Module, length: ir::Const) -> bool {
    let Some(default) = module.as_number(module.default_of(length)) else { return true };
    // What follows from specialization constants need only be positive once the application has set them.
    let is_derived = !module.is_known(length) && !matches!(module[length].kind, ir::ConstKind::Specialization(_));
    let least = if is_derived { 0 } else { 1 };
    (least..=i32::MAX.into()).contains(&default.to_integer())
}

pub fn array_of(p: &mut Parser<'_, '_>, mut ty: Type, lengths: &Lengths) -> Result<Type> {
    let span = p.tokens.span();
    for &length in lengths.iter().rev() {
        ensure!(ty != Type::Void, span, "an array cannot hold `void`");
        if matches!(ty, Type::Array(_)) {
            let gate = since(150, 310).or("ARB_arrays_of_arrays");
            p.cx.dialect.require(gate, "[][]", span)?;
        }
        ty = p.cx.program.array(ty, length).map_err(|it| it.or_at(span))?;
    }
    Ok(ty)
}

/// `ty`, in the array dimensions that follow.
pub fn parse_dimensions(p: &mut Parser<'_, '_>, ty: Type) -> Result<Type> {
    if !p.tokens.at(P::LeftBracket) {
        return Ok(ty);
    }
    let lengths = parse_lengths(p)?;
    array_of(p, ty, &lengths)
}
