//! Prototypes and definitions of functions.

use std::collections::hash_map::Entry;

use base::Result;
use preprocess::{Punctuation as P, TokenKind};
use sema::{Direction, Function, FunctionData, Storage, Type, Variable};

use super::layout::Sites;
use super::{Qualifiers, Words};
use crate::parser::{Entity, Identifier, Parser, ensure};
use crate::statement::Body;
use crate::types::Class;

impl<'a> Parser<'a> {
    /// From the function's name on.
    pub(super) fn function(&mut self, qualifiers: Qualifiers, result: Type, hint: ir::Flags) -> Result<()> {
        let name = self.identifier()?;
        qualifiers.permit(Words::VALUE | Words::CONST | self.memory_words(result), "a result")?;
        self.check_layout(&qualifiers, Sites::empty())?;
        self.is_relaxed(result, &qualifiers, name.span)?;
        ensure!(qualifiers.space.is_none(), name.span, "a result has no storage");
        ensure!(
            !self.lacks_length(result) && !self.is_opaque(result),
            name.span,
            "a function cannot return `{}`",
            self.describe(result)
        );
        let is_global = self.is_global_scope();
        self.define(name, Entity::Functions)?;
        self.scoped(|this| {
            let (parameters, hint) = (this.parameters()?, hint | this.attributes()?);
            let is_plain = parameters.is_empty() && result == Type::Void;
            ensure!(is_plain || name.text != "main", name.span, "`main` takes nothing and returns `void`");
            let function = this.overload(name, &parameters, result)?;
            this.tree.functions[function].hint |= hint;
            this.tree.functions[function].is_precise |= qualifiers.words.contains(Words::PRECISE);
            this.instructions.extend(qualifiers.instruction.map(|instruction| (function, instruction)));
            if !is_global || !this.eat(P::LeftBrace) {
                return this.expect(P::Semicolon);
            }
            let data = &mut this.tree.functions[function];
            ensure!(data.body.is_none(), name.span, "`{}` already has a body", name.text);
            (data.parameters, data.span) = (parameters, name.span);
            this.body = Body::of(function);
            this.tree.functions[function].body = Some(this.statements()?);
            let may_return = result == Type::Void || this.body.has_returned || this.diagnostics.has_errors();
            ensure!(may_return, name.span, "`{}` never returns a value", name.text);
            this.body = Body::default();
            Ok(())
        })
    }

    fn parameters(&mut self) -> Result<Vec<Variable>> {
        self.expect(P::LeftParen)?;
        if self.peek_at(1) == TokenKind::Punctuation(P::RightParen) {
            self.eat_word("void");
        }
        let mut parameters = Vec::new();
        self.list(P::RightParen, |this| this.parameter().map(|parameter| parameters.push(parameter)))?;
        Ok(parameters)
    }

    fn parameter(&mut self) -> Result<Variable> {
        let (qualifiers, span, base) = (self.qualifiers()?, self.span(), self.parse_type()?);
        let name = self.peek_word().map(|_| self.identifier()).transpose()?;
        let (ty, words) = (self.dimensions(base)?, qualifiers.words);
        qualifiers.permit(Words::all() - Words::INTERFACE, "a parameter")?;
        self.check_layout(&qualifiers, Sites::PARAMETER)?;
        let is_relaxed = self.is_relaxed(ty, &qualifiers, span)?;
        ensure!(qualifiers.space.is_none(), span, "a parameter cannot have that storage");
        ensure!(ty != Type::Void && !self.lacks_length(ty), span, "a parameter cannot be `{}`", self.describe(ty));
        let direction = match words & Words::INOUT {
            _ if words.contains(Words::BY_REFERENCE) => Direction::Reference,
            _ if self.class_of(self.tree.types.innermost(ty)) == Some(Class::Query) => Direction::Reference,
            Words::INOUT => Direction::InOut,
            Words::OUT => Direction::Out,
            _ => Direction::In,
        };
        let is_fixed = words.contains(Words::CONST) || self.is_opaque(ty);
        ensure!(
            !is_fixed || !matches!(direction, Direction::Out | Direction::InOut),
            span,
            "this parameter can only go in"
        );
        let (text, span) = name.map_or(("", span), |name| (name.text, name.span));
        let variable = self.add_variable(text, ty, Storage::Parameter(direction), words, span);
        self.traits[variable].is_relaxed = is_relaxed;
        name.map_or(Ok(()), |name| self.define(name, Entity::Variable(variable))).map(|()| variable)
    }

    /// The function with this signature, which is new unless it has a prototype.
    fn overload(&mut self, name: Identifier<'a>, parameters: &[Variable], result: Type) -> Result<Function> {
        let (variables, functions) = (&self.tree.variables, &mut self.tree.functions);
        let types = parameters.iter().map(|&it| variables[it].ty).collect();
        let earlier = match self.signatures.entry((name.symbol, types)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(unknown) => {
                let function = functions.push(FunctionData::new(name.text, parameters.to_vec(), result, name.span));
                self.overloads.entry(name.symbol).or_default().push(function);
                return Ok(*unknown.insert(function));
            }
        };
        let passing = |&it: &Variable| (variables[it].direction(), variables[it].is_const);
        let agrees = functions[earlier].result == result
            && functions[earlier].parameters.iter().map(passing).eq(parameters.iter().map(passing));
        ensure!(agrees, name.span, "`{}` was declared with another result or other qualifiers", name.text);
        Ok(earlier)
    }
}
