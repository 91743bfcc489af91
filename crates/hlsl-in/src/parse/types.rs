//! Names, types, and the look-ahead that tells a type from an expression.

use base::{Diagnostic, Result, limits};
use preprocess::Punctuation::*;
use preprocess::{Token, TokenKind};

use super::{NameKind, OVERLOADABLE, Parser, operator_name};
use crate::syntax::{
    Attribute, Dimensions, Enum, Ident, Modifiers, Path, Segment, Struct, TemplateArgument, TypeKind, TypeName,
};

impl<'a> Parser<'a> {
    /// Many modifiers are also plain names, so one counts only before another word.
    fn modifier_at(&self, at: usize) -> Option<Modifiers> {
        let word = self.class_at(at);
        let is_followed = || !self.word_at(at + 1).is_empty() || self.is_at(at + 1, ColonColon);
        word.modifier.filter(|_| word.kind == NameKind::Value && is_followed())
    }

    /// The next token as a name of that kind, if it is an ordinary word that qualifies no other.
    #[inline]
    pub(super) fn lone_name(&self, kind: NameKind) -> Option<Ident> {
        let Token { kind: TokenKind::Word(symbol), span } = self.token() else { return None };
        let is_lone = self.class().is_ordinary && self.kind(symbol) == kind && !self.is_at(self.at + 1, ColonColon);
        is_lone.then_some(Ident { symbol, span })
    }

    /// Where the path that starts at `at` ends, and what its last name is.
    fn path_ahead(&self, mut at: usize) -> Option<(usize, NameKind)> {
        at += usize::from(self.is_at(at, ColonColon));
        loop {
            at += usize::from(self.word_at(at) == "template");
            let TokenKind::Word(symbol) = self.token_at(at).kind else { return None };
            let kind = self.kind(symbol);
            at += 1;
            if matches!(kind, NameKind::TypeTemplate | NameKind::ValueTemplate) && self.is_at(at, Less) {
                at = self.angles_ahead(at)?;
            }
            if !self.is_at(at, ColonColon) {
                return Some((at, kind));
            }
            at += 1;
        }
    }

    /// Where the template arguments that start at `at` end; at a `>>` that also closes an outer list, before it.
    fn angles_ahead(&self, start: usize) -> Option<usize> {
        const MOST_TOKENS: usize = 4096;
        let (mut angles, mut parentheses) = (0, 0);
        for at in start..start + MOST_TOKENS {
            match self.token_at(at).kind {
                TokenKind::Punctuation(LeftParen) => parentheses += 1,
                TokenKind::Punctuation(RightParen) if parentheses > 0 => parentheses -= 1,
                TokenKind::Punctuation(RightParen | Semicolon | LeftBrace) | TokenKind::End => return None,
                _ if parentheses > 0 => {}
                TokenKind::Punctuation(Less) => angles += 1,
                TokenKind::Punctuation(Greater) => angles -= 1,
                TokenKind::Punctuation(ShiftRight) => angles -= 2,
                _ => {}
            }
            if angles <= 0 {
                return Some(at + usize::from(angles == 0));
            }
        }
        None
    }

    /// Where the type that starts at `at` ends, if one does.
    fn type_ahead(&self, mut at: usize) -> Option<usize> {
        while self.modifier_at(at).is_some() {
            at += 1;
        }
        let mut end = match self.word_at(at) {
            "typename" | "struct" | "enum" => self.path_ahead(at + 1)?.0,
            "unsigned" => self.type_ahead_of_name(at + 1).unwrap_or(at + 1),
            "decltype" | "__decltype" => return Some(at + 2),
            _ => self.type_ahead_of_name(at)?,
        };
        end += usize::from(self.word_at(end) == "const");
        while self.is_at(end, LeftBracket) {
            end += (end..self.tokens.len()).take(256).position(|at| self.is_at(at, RightBracket))? + 1;
        }
        Some(end)
    }

    fn type_ahead_of_name(&self, at: usize) -> Option<usize> {
        let (end, kind) = self.path_ahead(at)?;
        matches!(kind, NameKind::Type | NameKind::TypeTemplate).then_some(end)
    }

    pub(super) fn is_parenthesized_type(&self) -> bool {
        let is_deduced = self.word_at(self.at + 1).ends_with("decltype");
        self.type_ahead(self.at + 1).is_some_and(|end| is_deduced || self.is_at(end, RightParen))
    }

    pub(super) fn is_constructor(&self) -> bool {
        self.type_ahead(self.at).is_some_and(|end| self.is_at(end, LeftParen))
    }

    /// Two names in a row can only be a declaration, even if the first is no known type.
    pub(super) fn is_declaration(&self) -> bool {
        match self.word() {
            "struct" | "class" | "enum" | "typedef" | "using" | "typename" | "unsigned" | "decltype" | "__decltype"
            | "static_assert" | "_Static_assert" => true,
            "sizeof" => false,
            _ if self.modifier_at(self.at).is_some() => !self.is_constructor(),
            _ => self.path_ahead(self.at).is_some_and(|(end, _)| !self.word_at(end).is_empty()),
        }
    }

    pub(super) fn path(&mut self) -> Result<Path<'a>> {
        if let Some(name) = self.lone_name(NameKind::Value).or_else(|| self.lone_name(NameKind::Type)) {
            self.at += 1;
            return Ok(name.into());
        }
        let (is_global, mut qualifiers, mut last) = (self.eat(ColonColon), Vec::new(), self.segment()?);
        while self.eat(ColonColon) {
            qualifiers.push(std::mem::replace(&mut last, self.segment()?));
        }
        Ok(Path { is_global, qualifiers: self.arena.alloc_slice_copy(&qualifiers), last })
    }

    /// A method may be a template that is declared further on, or a built-in one.
    pub(super) fn member_path(&mut self) -> Result<&'a Path<'a>> {
        let mut path = self.path()?;
        if self.is(Less)
            && self.type_ahead(self.at + 1).is_some_and(|end| !self.is_at(end, LeftParen))
            && self.angles_ahead(self.at).is_some_and(|end| self.is_at(end, LeftParen))
        {
            path.last.arguments = Some(self.template_arguments()?);
        }
        Ok(self.arena.alloc(path))
    }

    pub(super) fn segment(&mut self) -> Result<Segment<'a>> {
        let is_marked = !self.rules.has_few_keywords && self.eat_word("template");
        let name =
            if !self.rules.has_few_keywords && self.eat_word("operator") { self.operator()? } else { self.any_word()? };
        let is_template =
            is_marked || matches!(self.kind(name.symbol), NameKind::TypeTemplate | NameKind::ValueTemplate);
        let has_arguments = is_template && self.is(Less) && self.angles_ahead(self.at).is_some();
        Ok(Segment { name, arguments: has_arguments.then(|| self.template_arguments()).transpose()? })
    }

    fn operator(&mut self) -> Result<Ident> {
        let text = if let TokenKind::Punctuation(it) = self.token().kind { it.text() } else { "" };
        let symbol = self.interner.find(&operator_name(text)).filter(|_| OVERLOADABLE.contains(&text));
        let symbol = symbol.ok_or_else(|| self.expected("an operator that can be overloaded"))?;
        let span = self.advance();
        if self.options.version < 2021 {
            return Err(Diagnostic::error(span, "overloading an operator needs HLSL 2021"));
        }
        match text {
            "(" => self.expect(RightParen)?,
            "[" => self.expect(RightBracket)?,
            _ => span,
        };
        Ok(Ident { symbol, span })
    }

    fn template_arguments(&mut self) -> Result<&'a [TemplateArgument<'a>]> {
        self.expect(Less)?;
        self.nested(limits::BLOCK_DEPTH, |parser| parser.separated(Greater, Self::template_argument))
    }

    pub(super) fn template_argument(&mut self) -> Result<TemplateArgument<'a>> {
        match self.type_ahead(self.at) {
            Some(end) if !self.is_at(end, LeftParen) => self.abstract_type().map(TemplateArgument::Type),
            _ => self.conditional().map(TemplateArgument::Value),
        }
    }

    /// A type that declares no name.
    pub(super) fn abstract_type(&mut self) -> Result<TypeName<'a>> {
        let mut ty = self.type_name(&mut Vec::new())?;
        ty.dimensions = self.dimensions()?;
        Ok(ty)
    }

    pub(super) fn dimensions(&mut self) -> Result<Dimensions<'a>> {
        let mut dimensions = Vec::new();
        while self.is(LeftBracket) && !self.is_at(self.at + 1, LeftBracket) {
            self.advance();
            dimensions.push(if self.eat(RightBracket) { None } else { Some(self.enclosed(RightBracket)?) });
        }
        Ok(self.arena.alloc_slice_copy(&dimensions))
    }

    /// Modifiers and a type. Attributes that stand among the modifiers join `attributes`.
    pub(super) fn type_name(&mut self, attributes: &mut Vec<Attribute<'a>>) -> Result<TypeName<'a>> {
        let packing = self.packings[..self.packings.partition_point(|&(from, _)| from <= self.at)].last();
        let mut modifiers = packing.map_or(Modifiers::empty(), |&(_, packing)| packing);
        loop {
            self.attributes(attributes)?;
            let is_before_attribute = self.is_at(self.at + 1, LeftBracket) && self.is_at(self.at + 2, LeftBracket);
            let next = if is_before_attribute { self.class().modifier } else { self.modifier_at(self.at) };
            let Some(next) = next else { break };
            (modifiers, self.at) = (modifiers | next, self.at + 1);
        }
        let start = self.token().span;
        let kind = self.type_kind(&mut modifiers)?;
        let span = start.to(self.previous());
        while let Some(next) = if self.word() == "const" { Some(Modifiers::CONST) } else { self.modifier_at(self.at) } {
            (modifiers, self.at) = (modifiers | next, self.at + 1);
        }
        Ok(TypeName { kind, modifiers, dimensions: &[], span })
    }

    fn type_kind(&mut self, modifiers: &mut Modifiers) -> Result<TypeKind<'a>> {
        let word = self.word();
        self.at += 1;
        Ok(match word {
            "struct" | "class" | "interface" => TypeKind::Struct(self.arena.alloc(self.structure()?)),
            "enum" => TypeKind::Enum(self.arena.alloc(self.enumeration()?)),
            "auto" => TypeKind::Auto,
            "typename" => TypeKind::Named(self.path()?),
            "decltype" | "__decltype" => TypeKind::Of(self.expect(LeftParen).and_then(|_| self.enclosed(RightParen))?),
            "unsigned" if self.type_ahead_of_name(self.at).is_none() => TypeKind::Unsigned,
            "unsigned" => {
                *modifiers |= Modifiers::UNSIGNED;
                TypeKind::Named(self.path()?)
            }
            _ => {
                self.at -= 1;
                if word.is_empty() && !self.is(ColonColon) {
                    return Err(self.expected("a type"));
                }
                TypeKind::Named(self.path()?)
            }
        })
    }

    fn structure(&mut self) -> Result<Struct<'a>> {
        self.attributes(&mut Vec::new())?;
        let span = self.token().span;
        let name = (!self.word().is_empty()).then(|| self.segment()).transpose()?;
        if let Some(name) = name.as_ref().filter(|it| it.arguments.is_none()) {
            self.declare_type(name.name);
        }
        let mut bases = Vec::new();
        while self.eat(if bases.is_empty() { Colon } else { Comma }) {
            self.eat_word("public");
            bases.push(self.nested(limits::BLOCK_DEPTH, Self::abstract_type)?);
            if !self.is(Comma) {
                break;
            }
        }
        let members = (self.is(LeftBrace) || name.is_none()).then(|| self.braced(Self::declaration)).transpose()?;
        Ok(Struct { name, bases: self.arena.alloc_slice_copy(&bases), members, span })
    }

    pub(super) fn declare_type(&mut self, name: Ident) {
        if self.kind(name.symbol) != NameKind::TypeTemplate {
            self.set_kind(name.symbol, NameKind::Type);
        }
    }

    fn enumeration(&mut self) -> Result<Enum<'a>> {
        let is_scoped = self.eat_word("class") || self.eat_word("struct");
        let name = (!self.word().is_empty()).then(|| self.ident()).transpose()?;
        name.inspect(|&name| self.declare_type(name));
        let underlying = self.eat(Colon).then(|| self.nested(limits::BLOCK_DEPTH, Self::abstract_type)).transpose()?;
        let value =
            |parser: &mut Self| Ok((parser.ident()?, parser.eat(Equal).then(|| parser.conditional()).transpose()?));
        let values = self.eat(LeftBrace).then(|| self.separated(RightBrace, value)).transpose()?;
        Ok(Enum { name, is_scoped, underlying, values })
    }
}
