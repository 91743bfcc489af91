//! Statements.

use base::{HashSet, Result, Span, limits};
use ir::Flags;
use preprocess::{Punctuation as P, TokenKind};
use sema::{Branch, Expr, ExprKind, Function, LoopTest, Stmt, StmtKind, SwitchCase, Type};
use spirv::ExecutionMode;

use crate::builtins::Action;
use crate::dialect::{only, since, stages, with};
use crate::parser::{Parser, ensure, error};

/// Where the parser stands in a function.
#[derive(Clone, Copy, Default)]
pub struct Body {
    pub function: Option<Function>,
    pub has_returned: bool,
    /// How many loops, switches and constructs of any kind are open.
    loops: u32,
    switches: u32,
    pub constructs: u32,
}

impl Body {
    pub fn of(function: Function) -> Self {
        Self { function: Some(function), ..Self::default() }
    }
}

impl Parser<'_> {
    /// The statements up to and with a `}`.
    pub fn statements(&mut self) -> Result<Vec<Stmt>> {
        let mut statements = Vec::new();
        while !self.eat(P::RightBrace) {
            if self.peek() == TokenKind::End {
                return self.expected("`}`");
            }
            self.recovering(|this| this.statement(&mut statements));
        }
        Ok(statements)
    }

    fn statement(&mut self, out: &mut Vec<Stmt>) -> Result<()> {
        self.follow_directives()?;
        let (hint, span) = (self.attributes()?, self.span());
        let kind = match self.peek_word().map_or("", |word| word.text) {
            keyword @ ("if" | "for" | "while" | "do" | "switch") => {
                self.advance();
                self.body.constructs += 1;
                let kind = self.nested(&limits::BLOCK_DEPTH, |this| match keyword {
                    "if" => this.selection(hint, span),
                    "switch" => this.switch(hint, span),
                    _ => this.scoped(|this| this.iteration(keyword, hint, span)),
                })?;
                self.body.constructs -= 1;
                kind
            }
            "case" | "default" => return error(span, "a label must stand directly in a `switch`"),
            keyword if let Some(kind) = self.jump(keyword, span)? => self.expect(P::Semicolon).map(|()| kind)?,
            _ if self.eat(P::LeftBrace) => {
                StmtKind::Block(self.nested(&limits::BLOCK_DEPTH, |this| this.scoped(Self::statements))?)
            }
            _ => return self.simple_statement(out),
        };
        out.push(Stmt { kind, span });
        Ok(())
    }

    /// A declaration, an expression or nothing, with its `;`.
    fn simple_statement(&mut self, out: &mut Vec<Stmt>) -> Result<()> {
        if self.at_declaration()? {
            return self.declaration(out);
        }
        if !self.at(P::Semicolon) {
            let span = self.span();
            out.push(Stmt { kind: StmtKind::Expr(self.expression()?), span });
        }
        self.expect(P::Semicolon)
    }

    /// Tells a declaration from an expression, which may start with a constructor.
    fn at_declaration(&mut self) -> Result<bool> {
        let Some(word) = self.peek_word() else { return Ok(false) };
        match self.peek_at(1) {
            TokenKind::Word(_) => Ok(true),
            TokenKind::Punctuation(P::LeftBracket | P::Less) if self.at_type() => {
                let start = self.position;
                let is_constructor = self.parse_type().map(|_| self.at(P::LeftParen))?;
                self.position = start;
                Ok(!is_constructor)
            }
            TokenKind::Punctuation(P::LeftParen) => Ok(word.text == "layout" || word.text.starts_with("spirv_")),
            _ => Ok(self.at_type()),
        }
    }

    /// Any number of `[[...]]`.
    pub fn attributes(&mut self) -> Result<Flags> {
        let mut hint = Flags::empty();
        while self.at(P::LeftBracket) && self.peek_at(1) == TokenKind::Punctuation(P::LeftBracket) {
            let gate = with(
                "EXT_control_flow_attributes EXT_control_flow_attributes2 EXT_subgroup_uniform_control_flow \
                EXT_maximal_reconvergence EXT_function_control_attributes",
            );
            self.require(gate, "[[", self.span())?;
            self.position += 2;
            self.list(P::RightBracket, |this| {
                let name = this.word()?;
                match name.text {
                    "unroll" | "flatten" | "inline" => hint = Flags::EXPAND,
                    "dont_unroll" | "loop" | "dont_flatten" | "branch" | "noinline" => hint = Flags::DONT_EXPAND,
                    "subgroup_uniform_control_flow" => this.modes.add(ExecutionMode::SubgroupUniformControlFlowKHR),
                    "maximally_reconverges" => this.modes.add(ExecutionMode::MaximallyReconvergesKHR),
                    _ => this.ignore_hint(name),
                }
                if this.eat(P::LeftParen) { this.arguments().map(drop) } else { Ok(()) }
            })?;
            self.expect(P::RightBracket)?;
        }
        Ok(hint)
    }

    fn jump(&mut self, keyword: &str, span: Span) -> Result<Option<StmtKind>> {
        let ray = with("EXT_ray_tracing").only(stages::ANY_HIT);
        let (gate, op) = match keyword {
            "break" | "continue" | "return" => (only(u16::MAX), None),
            "discard" => (only(stages::FRAGMENT), None),
            "demote" if self.dialect.has("EXT_demote_to_helper_invocation") => (only(stages::FRAGMENT), None),
            "terminateInvocation" => (with("EXT_terminate_invocation").only(stages::FRAGMENT), None),
            "terminateRayEXT" => (ray, Some(spirv::Op::TerminateRayKHR)),
            "ignoreIntersectionEXT" => (ray, Some(spirv::Op::IgnoreIntersectionKHR)),
            _ => return Ok(None),
        };
        self.require(gate, keyword, span)?;
        self.advance();
        Ok(Some(match keyword {
            _ if let Some(op) = op => StmtKind::Expr(self.intrinsic(Action::Terminate(op), &[], Type::Void, span)?),
            "break" if self.body.loops + self.body.switches > 0 => StmtKind::Break,
            "break" => return error(span, "`break` must be in a loop or a `switch`"),
            "continue" if self.body.loops > 0 => StmtKind::Continue,
            "continue" => return error(span, "`continue` must be in a loop"),
            "return" => StmtKind::Return(self.returned(span)?),
            "demote" => StmtKind::Demote,
            _ => StmtKind::Discard,
        }))
    }

    fn returned(&mut self, span: Span) -> Result<Option<Expr>> {
        let result = self.body.function.map_or(Type::Void, |function| self.tree.functions[function].result);
        self.body.has_returned = true;
        if self.at(P::Semicolon) {
            ensure!(result == Type::Void, span, "this function must return a `{}`", self.describe(result));
            return Ok(None);
        }
        ensure!(result != Type::Void, span, "a `void` function cannot return a value");
        let value = self.expression()?;
        self.convert(value, result).map(Some)
    }

    /// The statement that a construct governs.
    fn governed(&mut self) -> Result<Vec<Stmt>> {
        if self.eat(P::LeftBrace) {
            return self.statements();
        }
        let mut statements = Vec::new();
        self.statement(&mut statements).map(|()| statements)
    }

    fn parenthesized(&mut self, parse: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        self.expect(P::LeftParen)?;
        let expr = parse(self)?;
        self.expect(P::RightParen).map(|()| expr)
    }

    fn boolean(&mut self) -> Result<Expr> {
        self.expression().and_then(|condition| self.convert(condition, Type::BOOL))
    }

    /// That of a loop, which may declare a variable.
    fn condition(&mut self) -> Result<Expr> {
        if !self.at_declaration()? {
            return self.boolean();
        }
        let (qualifiers, ty, name) = (self.qualifiers()?, self.parse_type()?, self.identifier()?);
        self.expect(P::Equal)?;
        let value = self.assignment().and_then(|value| self.convert(value, Type::BOOL))?;
        ensure!(ty == Type::BOOL, name.span, "a condition must be a `bool`");
        let variable = self.local(name, ty, &qualifiers)?;
        let target = self.tree.add(ExprKind::Variable(variable), ty, name.span)?;
        self.tree.add(ExprKind::Assign(target, value), ty, name.span)
    }

    /// From after an `if` to the end of its chain of `else if`s.
    fn selection(&mut self, mut hint: Flags, mut span: Span) -> Result<StmtKind> {
        let mut branches = Vec::new();
        loop {
            let condition = self.parenthesized(Self::boolean)?;
            let body = self.scoped(Self::governed)?;
            branches.push(Branch { condition, body, hint, span });
            if !self.eat_word("else") {
                return Ok(StmtKind::chain(branches, Vec::new()));
            }
            self.follow_directives()?;
            let start = self.position;
            hint = self.attributes()?;
            span = self.span();
            if !self.eat_word("if") {
                self.position = start;
                return Ok(StmtKind::chain(branches, self.scoped(Self::governed)?));
            }
        }
    }

    fn iteration(&mut self, keyword: &str, hint: Flags, span: Span) -> Result<StmtKind> {
        let (mut statements, mut test, mut step) = (Vec::new(), LoopTest::Never, None);
        if keyword == "while" {
            test = LoopTest::Before(self.parenthesized(Self::condition)?);
        } else if keyword == "for" {
            self.expect(P::LeftParen)?;
            self.simple_statement(&mut statements)?;
            if !self.at(P::Semicolon) {
                test = LoopTest::Before(self.condition()?);
            }
            self.expect(P::Semicolon)?;
            step = (!self.at(P::RightParen)).then(|| self.expression()).transpose()?;
            self.expect(P::RightParen)?;
        }
        self.body.loops += 1;
        let body = if keyword == "do" { self.scoped(Self::governed)? } else { self.governed()? };
        self.body.loops -= 1;
        if keyword == "do" {
            if !self.eat_word("while") {
                return self.expected("`while`");
            }
            test = LoopTest::After(self.parenthesized(Self::boolean)?);
            self.expect(P::Semicolon)?;
        }
        statements.push(Stmt { kind: StmtKind::Loop { test, step, body, hint }, span });
        Ok(StmtKind::Block(statements))
    }

    fn switch(&mut self, hint: Flags, span: Span) -> Result<StmtKind> {
        self.require(since(130, 300), "switch", span)?;
        let selector = self.parenthesized(Self::expression)?;
        self.require_integer(selector)?;
        self.expect(P::LeftBrace)?;
        self.body.switches += 1;
        let (mut cases, mut labels) = (Vec::<SwitchCase>::new(), HashSet::default());
        self.scoped(|this| {
            while !this.eat(P::RightBrace) {
                let span = this.span();
                let label = match cases.last_mut() {
                    _ if this.eat_word("case") => Some(this.label(this.type_of(selector))?),
                    _ if this.eat_word("default") => None,
                    Some(case) if this.peek() != TokenKind::End => {
                        this.recovering(|this| this.statement(&mut case.body));
                        continue;
                    }
                    _ => return this.expected("`case` or `default`"),
                };
                this.expect(P::Colon)?;
                ensure!(labels.insert(label), span, "this `switch` already has such a label");
                cases.push(SwitchCase { label, body: Vec::new(), span });
            }
            Ok(())
        })?;
        self.body.switches -= 1;
        Ok(StmtKind::Switch { selector, cases, hint })
    }

    fn label(&mut self, selector: Type) -> Result<ir::Number> {
        let (span, label) = (self.span(), self.expression()?);
        self.require_integer(label)?;
        let label = if self.dialect.is_es { self.convert(label, selector)? } else { self.cast(label, selector)? };
        self.known(label).map_or_else(|| error(span, "a label must be a constant expression"), Ok)
    }
}
