//! Declarations, in any scope.

use base::{Diagnostic, Result};
use preprocess::Punctuation::*;
use preprocess::TokenKind;

use super::{NameKind, Parser};
use crate::syntax::{
    Annotations, Attribute, Buffer, Declaration, Declarator, Function, Parameter, Path, TemplateParameter, TypeKind,
    TypeName, Variables,
};

impl<'a> Parser<'a> {
    pub(super) fn declaration(&mut self) -> Result<Declaration<'a>> {
        let mut attributes = Vec::new();
        self.attributes(&mut attributes)?;
        self.declaration_with(attributes)
    }

    pub(super) fn declaration_with(&mut self, mut attributes: Vec<Attribute<'a>>) -> Result<Declaration<'a>> {
        while self.rules.allows_loose_declarations
            && matches!(self.word_at(self.at + 1), "cbuffer" | "tbuffer")
            && !self.word().is_empty()
        {
            self.advance();
        }
        match self.word() {
            "" if self.eat(Semicolon) => Ok(Declaration::Empty),
            "cbuffer" | "tbuffer" => self.buffer(attributes),
            "namespace" => self.namespace(),
            "template" => self.scoped(|parser| parser.template(attributes)),
            "using" => self.using(attributes),
            "static_assert" | "_Static_assert" => self.static_assert(),
            "technique" | "technique10" | "technique11" | "Technique" => {
                while !self.is(LeftBrace) && self.token().kind != TokenKind::End {
                    self.advance();
                }
                self.skip_group(LeftBrace, RightBrace).map(|()| Declaration::Empty)
            }
            "typedef" => {
                self.advance();
                let ty = self.type_name(&mut attributes)?;
                let first = self.ident()?.into();
                let variables = self.variables(attributes, ty, first)?;
                variables
                    .declarators
                    .iter()
                    .filter_map(Declarator::ident)
                    .for_each(|name| self.set_kind(name.symbol, NameKind::Type));
                self.expect(Semicolon).map(|_| Declaration::Typedef(variables))
            }
            _ => self.function_or_variables(attributes),
        }
    }

    /// From the keyword, or from the `::` before the name of a nested one.
    fn namespace(&mut self) -> Result<Declaration<'a>> {
        self.advance();
        let name = (!self.is(LeftBrace)).then(|| self.ident()).transpose()?;
        let members = if self.is(ColonColon) {
            std::slice::from_ref(self.arena.alloc(self.scoped(Self::namespace)?))
        } else {
            self.braced(Self::declaration)?
        };
        Ok(Declaration::Namespace(name, members))
    }

    fn function_or_variables(&mut self, mut attributes: Vec<Attribute<'a>>) -> Result<Declaration<'a>> {
        let ty = self.type_name(&mut attributes)?;
        let is_definition = matches!(ty.kind, TypeKind::Struct(_) | TypeKind::Enum(_));
        if (is_definition || self.rules.allows_loose_declarations) && self.eat(Semicolon) {
            return Ok(Declaration::Variables(self.declared(&attributes, ty, &[])));
        }
        let name = self.declared_name()?;
        if self.is(LeftParen) {
            return self.scoped(|parser| parser.function(attributes, ty, name));
        }
        let variables = self.variables(attributes, ty, name)?;
        if !(self.rules.allows_loose_declarations && self.is_at(self.at - 1, RightBrace) && !self.is(Semicolon)) {
            self.expect(Semicolon)?;
        }
        Ok(Declaration::Variables(variables))
    }

    fn declared_name(&mut self) -> Result<Path<'a>> {
        let is_name = !self.word().is_empty() && (self.word() == "operator" || !self.class().is_reserved);
        if is_name { self.path() } else { Err(self.expected("a name")) }
    }

    /// The variable of a condition, as in `if (int i = f())`.
    pub(super) fn condition_variable(&mut self) -> Result<&'a Variables<'a>> {
        let (ty, name) = (self.type_name(&mut Vec::new())?, self.ident()?.into());
        if self.is(Equal) { self.variables(Vec::new(), ty, name) } else { Err(self.expected("`=`")) }
    }

    fn variables(
        &mut self,
        mut attributes: Vec<Attribute<'a>>,
        ty: TypeName<'a>,
        first: Path<'a>,
    ) -> Result<&'a Variables<'a>> {
        let mut declarators = smallvec::SmallVec::from_buf([self.declarator(Some(first), &mut attributes)?]);
        while self.eat(Comma) {
            let name = self.declared_name()?;
            declarators.push(self.declarator(Some(name), &mut attributes)?);
        }
        Ok(self.declared(&attributes, ty, &declarators))
    }

    fn declared(
        &self,
        attributes: &[Attribute<'a>],
        ty: TypeName<'a>,
        declarators: &[Declarator<'a>],
    ) -> &'a Variables<'a> {
        let (attributes, declarators) =
            (self.arena.alloc_slice_copy(attributes), self.arena.alloc_slice_copy(declarators));
        self.arena.alloc(Variables { attributes, ty, declarators })
    }

    fn declarator(&mut self, name: Option<Path<'a>>, attributes: &mut Vec<Attribute<'a>>) -> Result<Declarator<'a>> {
        let span = name.as_ref().map_or(self.previous(), Path::span);
        let dimensions = self.dimensions()?;
        self.attributes(attributes)?;
        let annotations = self.annotations()?;
        if let Some(name) = name.as_ref().and_then(Path::as_plain) {
            self.shadow(name.symbol, NameKind::Value);
        }
        // The states of the effects framework mean nothing to a shader.
        if self.is(Equal) && self.word_at(self.at + 1) == "sampler_state" {
            self.at += 2;
        }
        if self.is(LeftBrace) {
            self.skip_group(LeftBrace, RightBrace)?;
        }
        let initializer = self.eat(Equal).then(|| self.initializer()).transpose()?;
        Ok(Declarator { name, dimensions, annotations, initializer, span })
    }

    fn function(
        &mut self,
        mut attributes: Vec<Attribute<'a>>,
        mut result: TypeName<'a>,
        name: Path<'a>,
    ) -> Result<Declaration<'a>> {
        self.expect(LeftParen)?;
        self.at += usize::from(self.word() == "void" && self.is_at(self.at + 1, RightParen));
        let parameters = self.separated(RightParen, Self::parameter)?;
        result.dimensions = self.dimensions()?;
        let is_const = self.eat_word("const");
        self.attributes(&mut attributes)?;
        let annotations = self.annotations()?;
        let opening = self.token().span;
        let body = if self.eat(Semicolon) { None } else { Some(self.braced(Self::listed_statement)?) };
        Ok(Declaration::Function(self.arena.alloc(Function {
            attributes: self.arena.alloc_slice_copy(&attributes),
            result,
            name,
            parameters,
            is_const,
            annotations,
            body,
            opening,
        })))
    }

    fn parameter(&mut self) -> Result<Parameter<'a>> {
        let mut attributes = Vec::new();
        let ty = self.type_name(&mut attributes)?;
        let name = (!self.word().is_empty()).then(|| self.ident()).transpose()?;
        let declarator = self.declarator(name.map(Path::from), &mut attributes)?;
        Ok(Parameter { attributes: self.arena.alloc_slice_copy(&attributes), ty, declarator })
    }

    fn buffer(&mut self, attributes: Vec<Attribute<'a>>) -> Result<Declaration<'a>> {
        let (is_texture, span) = (self.word() == "tbuffer", self.advance());
        let name =
            (!self.word().is_empty() || !self.rules.allows_loose_declarations).then(|| self.ident()).transpose()?;
        let annotations = self.annotations()?;
        let (attributes, members) = (self.arena.alloc_slice_copy(&attributes), self.braced(Self::declaration)?);
        Ok(Declaration::Buffer(self.arena.alloc(Buffer { attributes, is_texture, name, annotations, members, span })))
    }

    fn using(&mut self, mut attributes: Vec<Attribute<'a>>) -> Result<Declaration<'a>> {
        self.advance();
        let declaration = if self.eat_word("namespace") {
            Declaration::UsingNamespace(self.arena.alloc(self.path()?))
        } else {
            let name = self.path()?;
            self.attributes(&mut attributes)?;
            if self.eat(Equal) {
                let ty = self.abstract_type()?;
                self.declare_type(name.last.name);
                let (span, annotations) = (name.span(), &Annotations::NONE);
                let alias = Declarator { name: Some(name), dimensions: &[], annotations, initializer: None, span };
                Declaration::Typedef(self.declared(&attributes, ty, &[alias]))
            } else {
                Declaration::Using(self.arena.alloc(name))
            }
        };
        self.expect(Semicolon).map(|_| declaration)
    }

    fn static_assert(&mut self) -> Result<Declaration<'a>> {
        self.advance();
        self.expect(LeftParen)?;
        let condition = self.assignment()?;
        let message = if self.eat(Comma) { self.string() } else { None };
        self.expect(RightParen)?;
        self.expect(Semicolon).map(|_| Declaration::StaticAssert(condition, message))
    }

    fn template(&mut self, attributes: Vec<Attribute<'a>>) -> Result<Declaration<'a>> {
        let span = self.advance();
        if self.options.version < 2021 {
            return Err(Diagnostic::error(span, "templates need HLSL 2021").hint("pass `-HV 2021`"));
        }
        if !self.eat(Less) {
            // An explicit instantiation adds nothing, since each use instantiates.
            return self.declaration_with(attributes).map(|_| Declaration::Empty);
        }
        let parameters = self.separated(Greater, Self::template_parameter)?;
        let mut attributes = attributes;
        self.attributes(&mut attributes)?;
        self.declare_template();
        Ok(Declaration::Template(parameters, self.arena.alloc(self.declaration_with(attributes)?)))
    }

    /// Marks the name that the next declaration declares, so that its own body can give it arguments.
    fn declare_template(&mut self) {
        let is_type = matches!(self.word(), "struct" | "class" | "using");
        let ends_name = |at| [LeftParen, Equal, Semicolon, LeftBrace].iter().any(|&it| self.is_at(at, it));
        let end = if is_type { Some(self.at + 2) } else { (self.at + 1..self.tokens.len()).find(|&at| ends_name(at)) };
        let name = end.map(|end| (end - 1, self.token_at(end - 1).kind));
        if let Some((at, TokenKind::Word(name))) = name.filter(|&(at, _)| !self.is_at(at - 1, ColonColon))
            && self.word_at(at) != "operator"
        {
            self.set_kind(name, if is_type { NameKind::TypeTemplate } else { NameKind::ValueTemplate });
        }
    }

    fn template_parameter(&mut self) -> Result<TemplateParameter<'a>> {
        let is_qualified = self.is_at(self.at + 2, ColonColon) || self.is_at(self.at + 2, Less);
        let is_type = !is_qualified && (self.eat_word("typename") || self.eat_word("class"));
        let ty = (!is_type).then(|| self.type_name(&mut Vec::new())).transpose()?;
        let name = (!self.word().is_empty()).then(|| self.ident()).transpose()?;
        name.inspect(|name| self.shadow(name.symbol, if is_type { NameKind::Type } else { NameKind::Value }));
        let default = self.eat(Equal).then(|| self.template_argument()).transpose()?;
        Ok(TemplateParameter { name, ty, default })
    }
}
