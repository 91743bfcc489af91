//! Statements.

use base::{HashSet, Result, Span};
use sema::{Branch, Expr, ExprKind, LoopTest, Shape, Stmt, StmtKind, SwitchCase, Tree, Type};

use super::{Body, Checker, Entity, error, follow_up};
use crate::scalars;
use crate::syntax::{self, Condition};

impl<'a> Checker<'a> {
    pub(super) fn statements(&mut self, statements: &'a [syntax::Stmt<'a>]) -> Vec<Stmt> {
        let mut checked = Vec::with_capacity(statements.len());
        for statement in statements {
            if self.diagnostics.is_full() {
                break;
            }
            let result = self.statement(statement, &mut checked);
            self.report(result);
        }
        checked
    }

    /// The body of a branch or a loop, in a scope of its own.
    fn child(&mut self, statement: &'a syntax::Stmt<'a>) -> Vec<Stmt> {
        self.nested(|this| match &statement.kind {
            syntax::StmtKind::Block(statements) => this.statements(statements),
            _ => this.statements(std::slice::from_ref(statement)),
        })
    }

    fn loop_body(&mut self, statement: &'a syntax::Stmt<'a>) -> Vec<Stmt> {
        let outer = self.body;
        self.body = Body { can_break: true, can_continue: true, ..outer };
        let body = self.child(statement);
        self.body = outer;
        body
    }

    fn statement(&mut self, statement: &'a syntax::Stmt<'a>, into: &mut Vec<Stmt>) -> Result<()> {
        use syntax::StmtKind as Syntax;
        let (span, hint) = (statement.span, self.hint(statement.attributes));
        if let Some(count) = self.attribute(statement.attributes, "unroll").and_then(|it| it.arguments.first()) {
            self.constant(count, None)?;
        }
        let kind = match &statement.kind {
            Syntax::Expr(expr) => StmtKind::Expr(self.expression(expr)?),
            Syntax::Declaration(declaration) => return self.declaration(declaration, into),
            Syntax::Block(_) => StmtKind::Block(self.child(statement)),
            Syntax::If(branches, otherwise) => self.nested(|this| this.branches(branches, *otherwise, hint, into))?,
            Syntax::For { start, condition, step, body } => {
                let scope = self.scopes.add(Some(self.scope));
                let mut sequence = Vec::new();
                let kind = self.within(scope, |this| {
                    start.as_ref().map_or(Ok(()), |start| this.statement(start, &mut sequence))?;
                    this.nested(|this| this.repeat(condition.as_ref(), *step, body, hint))
                })?;
                if let Some(start) =
                    start.as_ref().filter(|_| !self.is_modern() && !self.rules.always_scopes_loop_variables)
                {
                    self.leak(start, scope);
                }
                if sequence.is_empty() {
                    kind
                } else {
                    StmtKind::Block(sequence.into_iter().chain([Stmt { kind, span }]).collect())
                }
            }
            Syntax::DoWhile(body, condition) => {
                let body = self.loop_body(body);
                let test = LoopTest::After(self.expression(condition).and_then(|it| self.truth(it))?);
                StmtKind::Loop { test, step: None, body, hint }
            }
            Syntax::Switch(selector, body) => self.nested(|this| this.switch(selector, body, hint, into))?,
            Syntax::Case(_) => {
                return error(span, "a label must stand in a `switch`, outside any branch or loop there");
            }
            Syntax::Break if self.body.can_break => StmtKind::Break,
            Syntax::Break => return error(span, "`break` must be in a loop or a `switch`"),
            Syntax::Continue if self.body.can_continue => StmtKind::Continue,
            Syntax::Continue => return error(span, "`continue` must be in a loop"),
            Syntax::Discard if self.intrinsics.demotes() => StmtKind::Demote,
            Syntax::Discard => StmtKind::Discard,
            Syntax::Return(value) => self.leave(*value, span, into)?,
        };
        into.push(Stmt { kind, span });
        Ok(())
    }

    /// `hint` is that of the first branch.
    fn branches(
        &mut self,
        branches: &'a [syntax::Branch<'a>],
        otherwise: Option<&'a syntax::Stmt<'a>>,
        hint: ir::Flags,
        into: &mut Vec<Stmt>,
    ) -> Result<StmtKind> {
        let mut checked = Vec::with_capacity(branches.len());
        for (index, branch) in branches.iter().enumerate() {
            let hint = if index == 0 { hint } else { self.hint(branch.attributes) };
            let condition = self.condition(&branch.condition, into).and_then(|it| self.truth(it));
            let condition = self.report(condition);
            let body = self.child(branch.body);
            if let Some(condition) = condition {
                checked.push(Branch { condition, body, hint, span: branch.span });
            }
        }
        let otherwise = otherwise.map(|it| self.child(it)).unwrap_or_default();
        if checked.len() < branches.len() {
            return follow_up();
        }
        Ok(StmtKind::chain(checked, otherwise))
    }

    /// Before HLSL 2021, what the `start` of a loop declares in `scope` outlives it, until it is declared again.
    fn leak(&mut self, start: &syntax::Stmt, scope: sema::Scope) {
        let syntax::StmtKind::Declaration(declaration) = &start.kind else { return };
        let syntax::Declaration::Variables(variables) = declaration else { return };
        let leaked = *self.made.leaked.entry(self.scope).or_insert_with(|| self.scopes.add(None));
        self.scopes.import(self.scope, leaked);
        for name in variables.declarators.iter().filter_map(syntax::Declarator::ident) {
            self.scopes.own(scope, name.symbol).map(|entity| self.scopes.define(leaked, name.symbol, entity));
        }
    }

    fn condition(&mut self, condition: &'a Condition<'a>, into: &mut Vec<Stmt>) -> Result<Expr> {
        let variables = match condition {
            Condition::Expr(expr) => return self.expression(expr),
            Condition::Declaration(variables) => variables,
        };
        self.variables(variables, into)?;
        let name = variables.declarators.first().and_then(syntax::Declarator::ident);
        match name.and_then(|name| self.scopes.own(self.scope, name.symbol)) {
            Some(Entity::Variable(variable)) => self.read(variable, variables.ty.span),
            _ => follow_up(),
        }
    }

    fn truth(&mut self, condition: Expr) -> Result<Expr> {
        let ty = self.type_of(condition);
        if ty.shape().count() > 1 && !self.rules.takes_first_lane {
            let error = base::Diagnostic::error(
                self.tree[condition].span,
                format!("a condition must be a scalar, not `{}`", self.spell(ty)),
            );
            return Err(error.hint("use `any` or `all`"));
        }
        self.convert(condition, Type::BOOL)
    }

    fn repeat(
        &mut self,
        condition: Option<&'a Condition<'a>>,
        step: Option<&syntax::Expr>,
        body: &'a syntax::Stmt<'a>,
        hint: ir::Flags,
    ) -> Result<StmtKind> {
        let mut before = Vec::new();
        let condition =
            condition.map(|it| self.condition(it, &mut before).and_then(|it| self.truth(it))).transpose()?;
        let step = step.map(|step| self.expression(step)).transpose()?;
        let mut body = self.loop_body(body);
        let Some(condition) = condition.filter(|_| !before.is_empty()) else {
            return Ok(StmtKind::Loop { test: condition.map_or(LoopTest::Never, LoopTest::Before), step, body, hint });
        };
        let span = self.tree[condition].span;
        let otherwise = vec![Stmt { kind: StmtKind::Break, span }];
        before.push(Stmt {
            kind: StmtKind::If { condition, then: Vec::new(), otherwise, hint: ir::Flags::empty() },
            span,
        });
        before.append(&mut body);
        Ok(StmtKind::Loop { test: LoopTest::Never, step, body: before, hint })
    }

    fn switch(
        &mut self,
        selector: &'a Condition<'a>,
        body: &'a syntax::Stmt<'a>,
        hint: ir::Flags,
        into: &mut Vec<Stmt>,
    ) -> Result<StmtKind> {
        let selector = self.condition(selector, into).and_then(|it| self.concrete(it))?;
        let ty = self.type_of(selector);
        let Some(base) = ty.base().filter(|_| ty.shape().count() == 1) else {
            return error(self.tree[selector].span, format!("a `switch` needs an integer, not `{}`", self.spell(ty)));
        };
        let scalar = if base.scalar.is_float() { ir::Scalar::I32 } else { scalars::promoted(base).scalar };
        let selector = self.coerce(selector, Type::Numeric(scalar.into(), Shape::Scalar))?;
        let (outer, mut cases) = (self.body, Vec::new());
        self.body.can_break = true;
        self.cases(std::slice::from_ref(body), scalar, &mut cases, &mut HashSet::default());
        self.body = outer;
        Ok(StmtKind::Switch { selector, cases, hint })
    }

    /// Adds `statements` to the last of `cases`, starting a new one at each label. What precedes the first never runs.
    fn cases(
        &mut self,
        statements: &'a [syntax::Stmt<'a>],
        scalar: ir::Scalar,
        cases: &mut Vec<SwitchCase>,
        seen: &mut HashSet<Option<ir::Number>>,
    ) {
        for statement in statements {
            let result = match &statement.kind {
                syntax::StmtKind::Case(label) => {
                    label.as_ref().map(|label| self.integer(label)).transpose().and_then(|value| {
                        let label = value.map(|value| ir::Number::from_integer(scalar, value));
                        cases.push(SwitchCase { label, body: Vec::new(), span: statement.span });
                        if seen.insert(label) {
                            Ok(())
                        } else {
                            error(statement.span, "this label is already in the `switch`")
                        }
                    })
                }
                syntax::StmtKind::Block(inner) => {
                    self.nested(|this| this.cases(inner, scalar, cases, seen));
                    Ok(())
                }
                _ => self.statement(statement, cases.last_mut().map_or(&mut Vec::new(), |case| &mut case.body)),
            };
            self.report(result);
        }
    }

    fn leave(&mut self, value: Option<&syntax::Expr>, span: Span, into: &mut Vec<Stmt>) -> Result<StmtKind> {
        let result = self.body.function.map_or(Type::Void, |function| self.tree.functions[function].result);
        match (value, result) {
            (None, Type::Void) => Ok(StmtKind::Return(None)),
            (None, _) => error(span, format!("this function must return a `{}`", self.spell(result))),
            (Some(value), Type::Void) => {
                let checked = self.expression(value)?;
                if self.type_of(checked) != Type::Void {
                    return error(value.span, "a `void` function cannot return a value");
                }
                into.push(Stmt { kind: StmtKind::Expr(checked), span });
                Ok(StmtKind::Return(None))
            }
            (Some(value), _) => Ok(StmtKind::Return(Some(self.initializer(value, result)?))),
        }
    }
}

/// Whether the end of `statements` may be reached.
pub fn can_finish(tree: &Tree, statements: &[Stmt]) -> bool {
    let known = |expr: Expr| match tree[expr].kind {
        ExprKind::Constant(constant) => tree.module.as_number(constant).map(ir::Number::to_bool),
        _ => None,
    };
    // Whatever the checker cannot settle by itself, such as a condition that is only constant, counts as the user wants.
    let is_constant = |expr: Expr| tree[expr].purity == sema::Purity::Constant;
    statements.iter().all(|statement| match &statement.kind {
        StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue => false,
        StmtKind::Block(body) => can_finish(tree, body),
        StmtKind::If { condition, then, otherwise, .. } => match known(*condition) {
            Some(holds) => can_finish(tree, if holds { then } else { otherwise }),
            None if is_constant(*condition) => can_finish(tree, then) && can_finish(tree, otherwise),
            None => can_finish(tree, then) || can_finish(tree, otherwise),
        },
        StmtKind::Chain(..) => statement.kind.bodies().into_iter().any(|body| can_finish(tree, body)),
        StmtKind::Loop { test, body, .. } => match *test {
            _ if breaks(body) => true,
            LoopTest::Never => false,
            LoopTest::Before(condition) => known(condition) != Some(true),
            LoopTest::After(condition) => known(condition) != Some(true) && can_finish(tree, body),
        },
        StmtKind::Switch { selector, cases, .. } => {
            let is_total =
                cases.iter().any(|it| it.label.is_none()) || is_constant(*selector) || names_a_type(tree, *selector);
            let leaves = |case: &SwitchCase| breaks(&case.body) && can_reach_break(tree, &case.body);
            !is_total || cases.iter().any(leaves) || cases.last().is_none_or(|last| can_finish(tree, &last.body))
        }
        _ => true,
    })
}

/// A switch on an enumeration is taken to list all of its values.
fn names_a_type(tree: &Tree, selector: Expr) -> bool {
    matches!(tree[selector].kind, ExprKind::Convert(inner) if matches!(tree[inner].ty.flavor(), sema::Flavor::Named(_)))
}

fn can_reach_break(tree: &Tree, body: &[Stmt]) -> bool {
    let first = body.iter().position(|statement| breaks(std::slice::from_ref(statement)));
    first.is_some_and(|first| can_finish(tree, &body[..first]))
}

fn breaks(statements: &[Stmt]) -> bool {
    statements.iter().any(|statement| match &statement.kind {
        StmtKind::Break => true,
        StmtKind::Loop { .. } | StmtKind::Switch { .. } => false,
        kind => kind.bodies().into_iter().any(breaks),
    })
}
