//! Names and types.

use base::{Diagnostic, Result, limits};
use preprocess::Punctuation::*;
use preprocess::TokenKind;

use super::annotation::parse_attributes;
use super::declaration::parse_declaration;
use super::expression::{parse_conditional, parse_enclosed};
use super::{NameKind, OVERLOADABLE, Parser, operator_name};
use crate::syntax::{
    Attribute, Dimensions, Enum, Ident, Modifiers, Path, PathRest, Segment, Struct, TemplateArgument, TypeKind,
    TypeName,
};

/// A name that may be qualified and may have template arguments.
#[inline(always)]
pub fn parse_path<'a>(p: &mut Parser<'a>) -> Result<Path<'a>> {
    // Nearly every name is a plain one, which needs no more looking ahead.
    if let Some(name) = p
        .tokens
        .lone_name(NameKind::Value)
        .or_else(|| p.tokens.lone_name(NameKind::Type))
    {
        p.tokens.at += 1;
        return Ok(name.into());
    }
    parse_long_path(p)
}

fn parse_long_path<'a>(p: &mut Parser<'a>) -> Result<Path<'a>> {
    let is_global = p.tokens.eat(ColonColon);
    let mut qualifiers = Vec::new();
    let mut last = parse_segment(p)?;
    while p.tokens.eat(ColonColon) {
        qualifiers.push(last);
        last = parse_segment(p)?;
    }
    if !is_global && qualifiers.is_empty() && last.arguments.is_none() {
        return Ok(last.name.into());
    }
    let rest = PathRest { is_global, qualifiers: p.keep(&qualifiers), arguments: last.arguments };
    Ok(Path { name: last.name, rest: Some(p.arena.alloc(rest)) })
}

/// A method may be a template that is declared further on, or a built-in one.
pub fn parse_member_path<'a>(p: &mut Parser<'a>) -> Result<&'a Path<'a>> {
    let mut path = parse_path(p)?;
    if p.tokens.is(Less)
        && p.tokens
            .type_ahead(p.tokens.at + 1)
            .is_some_and(|end| !p.tokens.is_at(end, LeftParen))
        && p.tokens
            .angles_ahead(p.tokens.at)
            .is_some_and(|end| p.tokens.is_at(end, LeftParen))
    {
        let arguments = Some(parse_template_arguments(p)?);
        path.rest = Some(p.arena.alloc(PathRest { arguments, ..path.rest.copied().unwrap_or_default() }));
    }
    Ok(p.arena.alloc(path))
}

/// One part of a path. A `<` after it opens arguments only if the name is a template and a `>` follows.
fn parse_segment<'a>(p: &mut Parser<'a>) -> Result<Segment<'a>> {
    let is_marked = !p.rules.has_few_keywords && p.tokens.eat_word("template");
    let name = if !p.rules.has_few_keywords && p.tokens.eat_word("operator") {
        parse_operator(p)?
    } else {
        p.tokens.any_word()?
    };
    let is_template =
        is_marked || matches!(p.tokens.kind(name.symbol), NameKind::TypeTemplate | NameKind::ValueTemplate);
    let has_arguments = is_template && p.tokens.is(Less) && p.tokens.angles_ahead(p.tokens.at).is_some();
    let arguments = if has_arguments { Some(parse_template_arguments(p)?) } else { None };
    Ok(Segment { name, arguments })
}

/// What follows the keyword `operator`, as the name that [`operator_name`] gives it.
fn parse_operator(p: &mut Parser<'_>) -> Result<Ident> {
    let text = if let TokenKind::Punctuation(it) = p.tokens.token().kind {
        it.text()
    } else {
        ""
    };
    let symbol = match p.interner.find(&operator_name(text)) {
        Some(symbol) if OVERLOADABLE.contains(&text) => symbol,
        _ => return Err(p.tokens.expected("an operator that can be overloaded")),
    };
    let span = p.tokens.advance();
    if p.options.version < 2021 {
        return Err(Diagnostic::error(span, "overloading an operator needs HLSL 2021"));
    }
    if text == "(" {
        p.tokens.expect(RightParen)?;
    } else if text == "[" {
        p.tokens.expect(RightBracket)?;
    }
    Ok(Ident { symbol, span })
}

fn parse_template_arguments<'a>(p: &mut Parser<'a>) -> Result<&'a [TemplateArgument<'a>]> {
    p.tokens.expect(Less)?;
    p.nested(limits::BLOCK_DEPTH, |p| p.separated(Greater, parse_template_argument))
}

/// A type, unless it is called as a constructor, and otherwise a value.
pub fn parse_template_argument<'a>(p: &mut Parser<'a>) -> Result<TemplateArgument<'a>> {
    match p.tokens.type_ahead(p.tokens.at) {
        Some(end) if !p.tokens.is_at(end, LeftParen) => parse_abstract_type(p).map(TemplateArgument::Type),
        _ => parse_conditional(p).map(TemplateArgument::Value),
    }
}

/// A type that declares no name.
pub fn parse_abstract_type<'a>(p: &mut Parser<'a>) -> Result<TypeName<'a>> {
    let mut ty = parse_type_name(p, &mut Vec::new())?;
    ty.dimensions = parse_dimensions(p)?;
    Ok(ty)
}

/// Any number of `[length]` or `[]`. A `[[` opens an attribute.
#[inline]
pub fn parse_dimensions<'a>(p: &mut Parser<'a>) -> Result<Dimensions<'a>> {
    if p.tokens.is(LeftBracket) { parse_some_dimensions(p) } else { Ok(&[]) }
}

#[inline(never)]
fn parse_some_dimensions<'a>(p: &mut Parser<'a>) -> Result<Dimensions<'a>> {
    let mut dimensions = Vec::new();
    while p.tokens.is(LeftBracket) && !p.tokens.is_at(p.tokens.at + 1, LeftBracket) {
        p.tokens.advance();
        dimensions.push(if p.tokens.eat(RightBracket) {
            None
        } else {
            Some(parse_enclosed(p, RightBracket)?)
        });
    }
    Ok(p.arena.alloc_slice_copy(&dimensions))
}

/// Modifiers and a type. Attributes that stand among the modifiers join `attributes`.
pub fn parse_type_name<'a>(p: &mut Parser<'a>, attributes: &mut Vec<Attribute<'a>>) -> Result<TypeName<'a>> {
    // The last `#pragma pack_matrix` before this token travels with the type as a modifier.
    let packing = p.packings[..p.packings.partition_point(|&(from, _)| from <= p.tokens.at)].last();
    let mut modifiers = packing.map_or(Modifiers::empty(), |&(_, packing)| packing);
    // Most types are one word, between two that are no modifiers.
    if let Some(name) = p.tokens.lone_name(NameKind::Type)
        && p.tokens.class_at(p.tokens.at + 1).modifier.is_none()
    {
        p.tokens.at += 1;
        return Ok(TypeName { kind: TypeKind::Named(name.into()), modifiers, dimensions: &[], span: name.span });
    }
    loop {
        parse_attributes(p, attributes)?;
        let is_before_attribute =
            p.tokens.is_at(p.tokens.at + 1, LeftBracket) && p.tokens.is_at(p.tokens.at + 2, LeftBracket);
        let next = if is_before_attribute {
            p.tokens.class().modifier
        } else {
            p.tokens.modifier_at(p.tokens.at)
        };
        let Some(next) = next else { break };
        modifiers |= next;
        p.tokens.advance();
    }
    let start = p.tokens.token().span;
    let kind = parse_type_kind(p, &mut modifiers)?;
    let span = start.to(p.tokens.previous());
    // Modifiers may follow the type too, as in `float const x`.
    while let Some(next) = trailing_modifier(p) {
        modifiers |= next;
        p.tokens.advance();
    }
    Ok(TypeName { kind, modifiers, dimensions: &[], span })
}

/// After a type, `const` is a modifier even if no word follows it, as in `(float const)x`.
fn trailing_modifier(p: &Parser<'_>) -> Option<Modifiers> {
    if p.tokens.word() == "const" {
        Some(Modifiers::CONST)
    } else {
        p.tokens.modifier_at(p.tokens.at)
    }
}

/// The type itself. An `unsigned` before another type's name joins the `modifiers`.
fn parse_type_kind<'a>(p: &mut Parser<'a>, modifiers: &mut Modifiers) -> Result<TypeKind<'a>> {
    let word = p.tokens.word();
    p.tokens.at += 1;
    Ok(match word {
        "struct" | "class" | "interface" => TypeKind::Struct(p.arena.alloc(parse_struct(p)?)),
        "enum" => TypeKind::Enum(p.arena.alloc(parse_enum(p)?)),
        "auto" => TypeKind::Auto,
        "typename" => TypeKind::Named(parse_path(p)?),
        "decltype" | "__decltype" => {
            p.tokens.expect(LeftParen)?;
            TypeKind::Of(parse_enclosed(p, RightParen)?)
        }
        "unsigned" if p.tokens.type_ahead_of_name(p.tokens.at).is_none() => TypeKind::Unsigned,
        "unsigned" => {
            *modifiers |= Modifiers::UNSIGNED;
            TypeKind::Named(parse_path(p)?)
        }
        _ => {
            p.tokens.at -= 1;
            if word.is_empty() && !p.tokens.is(ColonColon) {
                return Err(p.tokens.expected("a type"));
            }
            TypeKind::Named(parse_path(p)?)
        }
    })
}

/// From after the keyword.
fn parse_struct<'a>(p: &mut Parser<'a>) -> Result<Struct<'a>> {
    // Such as `[raypayload]`, which say nothing that is needed.
    parse_attributes(p, &mut Vec::new())?;
    let span = p.tokens.token().span;
    let name = if p.tokens.word().is_empty() { None } else { Some(parse_segment(p)?) };
    if let Some(Segment { name, arguments: None }) = name {
        p.tokens.declare_type(name);
    }
    let mut bases = Vec::new();
    let mut separator = Colon;
    while p.tokens.eat(separator) {
        p.tokens.eat_word("public");
        bases.push(p.nested(limits::BLOCK_DEPTH, parse_abstract_type)?);
        separator = Comma;
    }
    let is_definition = p.tokens.is(LeftBrace) || name.is_none();
    let members = if is_definition { Some(p.braced(parse_declaration)?) } else { None };
    Ok(Struct { name, bases: p.keep(&bases), members, span })
}

/// From after the keyword.
fn parse_enum<'a>(p: &mut Parser<'a>) -> Result<Enum<'a>> {
    let is_scoped = p.tokens.eat_word("class") || p.tokens.eat_word("struct");
    let name = p.tokens.optional_ident()?;
    if let Some(name) = name {
        p.tokens.declare_type(name);
    }
    let underlying = if p.tokens.eat(Colon) {
        Some(p.nested(limits::BLOCK_DEPTH, parse_abstract_type)?)
    } else {
        None
    };
    let values = if p.tokens.eat(LeftBrace) {
        Some(p.separated(RightBrace, parse_enumerator)?)
    } else {
        None
    };
    Ok(Enum { name, is_scoped, underlying, values })
}

fn parse_enumerator<'a>(p: &mut Parser<'a>) -> Result<(Ident, Option<&'a crate::syntax::Expr<'a>>)> {
    let name = p.tokens.ident()?;
    let value = if p.tokens.eat(Equal) { Some(parse_conditional(p)?) } else { None };
    Ok((name, value))
}
