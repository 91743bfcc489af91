//! Names and types.

use base::{Diagnostic, Result, limits};
use preprocess::Punctuation::*;
use preprocess::TokenKind;

use super::annotation::parse_attributes;
use super::declaration::parse_declaration;
use super::expression::{parse_conditional, parse_enclosed};
use super::{NameKind, OVERLOADABLE, Parser, operator_name};
use crate::syntax::{
    Attribute, Dimensions, Enum, Ident, Modifiers, Path, Segment, Struct, TemplateArgument, TypeKind, TypeName,
};

pub fn parse_path<'a>(p: &mut Parser<'a>) -> Result<Path<'a>> {
    if let Some(name) = p.tokens.lone_name(NameKind::Value).or_else(|| p.tokens.lone_name(NameKind::Type)) {
        p.tokens.at += 1;
        return Ok(name.into());
    }
    let (is_global, mut qualifiers, mut last) = (p.tokens.eat(ColonColon), Vec::new(), parse_segment(p)?);
    while p.tokens.eat(ColonColon) {
        qualifiers.push(std::mem::replace(&mut last, parse_segment(p)?));
    }
    Ok(Path { is_global, qualifiers: p.arena.alloc_slice_copy(&qualifiers), last })
}

/// A method may be a template that is declared further on, or a built-in one.
pub fn parse_member_path<'a>(p: &mut Parser<'a>) -> Result<&'a Path<'a>> {
    let mut path = parse_path(p)?;
    if p.tokens.is(Less)
        && p.tokens.type_ahead(p.tokens.at + 1).is_some_and(|end| !p.tokens.is_at(end, LeftParen))
        && p.tokens.angles_ahead(p.tokens.at).is_some_and(|end| p.tokens.is_at(end, LeftParen))
    {
        path.last.arguments = Some(parse_template_arguments(p)?);
    }
    Ok(p.arena.alloc(path))
}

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
    Ok(Segment { name, arguments: has_arguments.then(|| parse_template_arguments(p)).transpose()? })
}

fn parse_operator(p: &mut Parser<'_>) -> Result<Ident> {
    let text = if let TokenKind::Punctuation(it) = p.tokens.token().kind { it.text() } else { "" };
    let symbol = p.interner.find(&operator_name(text)).filter(|_| OVERLOADABLE.contains(&text));
    let symbol = symbol.ok_or_else(|| p.tokens.expected("an operator that can be overloaded"))?;
    let span = p.tokens.advance();
    if p.options.version < 2021 {
        return Err(Diagnostic::error(span, "overloading an operator needs HLSL 2021"));
    }
    match text {
        "(" => p.tokens.expect(RightParen)?,
        "[" => p.tokens.expect(RightBracket)?,
        _ => span,
    };
    Ok(Ident { symbol, span })
}

fn parse_template_arguments<'a>(p: &mut Parser<'a>) -> Result<&'a [TemplateArgument<'a>]> {
    p.tokens.expect(Less)?;
    p.nested(limits::BLOCK_DEPTH, |p| p.separated(Greater, parse_template_argument))
}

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

pub fn parse_dimensions<'a>(p: &mut Parser<'a>) -> Result<Dimensions<'a>> {
    let mut dimensions = Vec::new();
    while p.tokens.is(LeftBracket) && !p.tokens.is_at(p.tokens.at + 1, LeftBracket) {
        p.tokens.advance();
        dimensions.push(if p.tokens.eat(RightBracket) { None } else { Some(parse_enclosed(p, RightBracket)?) });
    }
    Ok(p.arena.alloc_slice_copy(&dimensions))
}

/// Modifiers and a type. Attributes that stand among the modifiers join `attributes`.
pub fn parse_type_name<'a>(p: &mut Parser<'a>, attributes: &mut Vec<Attribute<'a>>) -> Result<TypeName<'a>> {
    let packing = p.packings[..p.packings.partition_point(|&(from, _)| from <= p.tokens.at)].last();
    let mut modifiers = packing.map_or(Modifiers::empty(), |&(_, packing)| packing);
    loop {
        parse_attributes(p, attributes)?;
        let is_before_attribute =
            p.tokens.is_at(p.tokens.at + 1, LeftBracket) && p.tokens.is_at(p.tokens.at + 2, LeftBracket);
        let next = if is_before_attribute { p.tokens.class().modifier } else { p.tokens.modifier_at(p.tokens.at) };
        let Some(next) = next else { break };
        (modifiers, p.tokens.at) = (modifiers | next, p.tokens.at + 1);
    }
    let start = p.tokens.token().span;
    let kind = parse_type_kind(p, &mut modifiers)?;
    let span = start.to(p.tokens.previous());
    while let Some(next) =
        if p.tokens.word() == "const" { Some(Modifiers::CONST) } else { p.tokens.modifier_at(p.tokens.at) }
    {
        (modifiers, p.tokens.at) = (modifiers | next, p.tokens.at + 1);
    }
    Ok(TypeName { kind, modifiers, dimensions: &[], span })
}

fn parse_type_kind<'a>(p: &mut Parser<'a>, modifiers: &mut Modifiers) -> Result<TypeKind<'a>> {
    let word = p.tokens.word();
    p.tokens.at += 1;
    Ok(match word {
        "struct" | "class" | "interface" => TypeKind::Struct(p.arena.alloc(parse_struct(p)?)),
        "enum" => TypeKind::Enum(p.arena.alloc(parse_enum(p)?)),
        "auto" => TypeKind::Auto,
        "typename" => TypeKind::Named(parse_path(p)?),
        "decltype" | "__decltype" => {
            TypeKind::Of(p.tokens.expect(LeftParen).and_then(|_| parse_enclosed(p, RightParen))?)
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

fn parse_struct<'a>(p: &mut Parser<'a>) -> Result<Struct<'a>> {
    parse_attributes(p, &mut Vec::new())?;
    let span = p.tokens.token().span;
    let name = (!p.tokens.word().is_empty()).then(|| parse_segment(p)).transpose()?;
    if let Some(name) = name.as_ref().filter(|it| it.arguments.is_none()) {
        p.tokens.declare_type(name.name);
    }
    let mut bases = Vec::new();
    while p.tokens.eat(if bases.is_empty() { Colon } else { Comma }) {
        p.tokens.eat_word("public");
        bases.push(p.nested(limits::BLOCK_DEPTH, parse_abstract_type)?);
        if !p.tokens.is(Comma) {
            break;
        }
    }
    let members = (p.tokens.is(LeftBrace) || name.is_none()).then(|| p.braced(parse_declaration)).transpose()?;
    Ok(Struct { name, bases: p.arena.alloc_slice_copy(&bases), members, span })
}

fn parse_enum<'a>(p: &mut Parser<'a>) -> Result<Enum<'a>> {
    let is_scoped = p.tokens.eat_word("class") || p.tokens.eat_word("struct");
    let name = (!p.tokens.word().is_empty()).then(|| p.tokens.ident()).transpose()?;
    name.inspect(|&name| p.tokens.declare_type(name));
    let underlying = p.tokens.eat(Colon).then(|| p.nested(limits::BLOCK_DEPTH, parse_abstract_type)).transpose()?;
    let value =
        |p: &mut Parser<'a>| Ok((p.tokens.ident()?, p.tokens.eat(Equal).then(|| parse_conditional(p)).transpose()?));
    let values = p.tokens.eat(LeftBrace).then(|| p.separated(RightBrace, value)).transpose()?;
    Ok(Enum { name, is_scoped, underlying, values })
}
