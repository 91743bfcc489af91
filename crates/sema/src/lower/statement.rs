//! Statements, as the IR's nested regions.

use base::{Result, limits};
use ir::{Block, Case, Flags, Inst, Op, Value};

use super::Lowerer;
use crate::{Branch, Expr, LoopTest, Stmt, StmtKind, SwitchCase};

impl Lowerer<'_> {
    pub(super) fn statements(&mut self, statements: &[Stmt]) -> Result<()> {
        // A `for` loop is two levels.
        if self.nesting > 2 * limits::BLOCK_DEPTH.max + limits::EXPANDED_CALLS.max {
            return Err(limits::BLOCK_DEPTH.exceeded(self.b.span));
        }
        self.nesting += 1;
        if !self.expanding.is_empty() {
            self.program.expanded += statements.len();
        }
        let mut result = Ok(());
        for statement in statements {
            result = self.statement(statement);
            if result.is_err() {
                break;
            }
        }
        self.nesting -= 1;
        result
    }

    /// A new block with what `fill` emits.
    pub fn block(&mut self, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<Block> {
        limits::BLOCK_DEPTH.check(self.b.depth(), self.b.span)?;
        let span = self.b.span;
        self.b.begin_block();
        fill(self)?;
        self.b.span = span;
        Ok(self.b.end_block())
    }

    fn statement(&mut self, statement: &Stmt) -> Result<()> {
        self.b.span = statement.span;
        match statement.kind {
            StmtKind::Expr(expr) => self.effect(expr)?,
            StmtKind::Declare(variable, Some(initializer)) if self.keeps_place(variable) => {
                let place = self.place(initializer)?;
                self.bind_place(variable, place)?;
            }
            StmtKind::Declare(variable, initializer) => {
                let ty = self.lower_type(self.variables[variable].ty);
                let pointer = self.allocate(variable, ty);
                if let Some(initializer) = initializer {
                    let value = self.value(initializer)?;
                    self.store_pointer(pointer, value)?;
                }
            }
            StmtKind::Block(ref statements) => self.statements(statements)?,
            StmtKind::If { condition, ref then, ref otherwise, hint } => {
                self.branch(condition, then, otherwise, hint)?
            }
            StmtKind::Chain(ref branches, ref otherwise) => self.first_that_holds(branches, otherwise)?,
            StmtKind::Loop { test, step, ref body, hint } => self.repeat(test, step, body, hint)?,
            StmtKind::Switch { selector, ref cases, hint } => self.switch(selector, cases, hint)?,
            StmtKind::Break => self.b.exit(self.break_target.map_or(Op::Unreachable, Op::Break)),
            StmtKind::Continue => self.b.exit(self.continue_target.map_or(Op::Unreachable, Op::Continue)),
            StmtKind::Return(expr) => {
                let value = expr.map(|expr| self.value(expr)).transpose()?;
                self.leave(value)?;
            }
            StmtKind::Discard => self.b.exit(Op::Discard),
            StmtKind::Demote => {
                self.b.op(Op::Demote, &[]);
            }
        }
        Ok(())
    }

    fn leave(&mut self, value: Option<Value>) -> Result<()> {
        let Some((scope, result)) = self.return_target else {
            self.b.push(Op::Return, ir::Type::VOID, value.as_slice());
            return Ok(());
        };
        if let Some((result, value)) = result.zip(value) {
            self.store_pointer(result, value)?;
        }
        self.b.exit(Op::Break(scope));
        Ok(())
    }

    fn branch(&mut self, condition: Expr, then: &[Stmt], otherwise: &[Stmt], hint: Flags) -> Result<()> {
        let condition = self.value(condition)?;
        if let Some(known) = self.b.module.as_number(condition) {
            return self.statements(if known.to_bool() { then } else { otherwise });
        }
        let then = self.block(|this| this.statements(then))?;
        let otherwise = self.block(|this| this.statements(otherwise))?;
        let inst = self.b.branch(condition, then, otherwise);
        self.b.function[inst].attributes.flags = hint;
        Ok(())
    }

    /// The branches stand one after another in a scope, which each of them leaves.
    fn first_that_holds(&mut self, branches: &[Branch], otherwise: &[Stmt]) -> Result<()> {
        let scope = self.b.reserve();
        let body = self.block(|this| {
            for branch in branches {
                this.b.span = branch.span;
                let condition = this.value(branch.condition)?;
                match this.b.module.as_number(condition).map(ir::Number::to_bool) {
                    Some(true) => return this.statements(&branch.body),
                    Some(false) => continue,
                    None => {}
                }
                let then = this.block(|this| {
                    this.statements(&branch.body)?;
                    this.b.exit(Op::Break(scope));
                    Ok(())
                })?;
                let nothing = this.b.block(|_| {});
                let inst = this.b.branch(condition, then, nothing);
                this.b.function[inst].attributes.flags = branch.hint;
            }
            this.statements(otherwise)
        })?;
        self.b.finish(scope, Op::Scope(body), &[]);
        Ok(())
    }

    fn reserve(&mut self, hint: Flags) -> Inst {
        let inst = self.b.reserve();
        self.b.function[inst].attributes.flags = hint;
        inst
    }

    /// Whether a loop is done, unless it never is.
    fn is_done(&mut self, condition: Expr) -> Result<Option<Value>> {
        let condition = self.value(condition)?;
        let is_endless = self.b.module.as_number(condition).is_some_and(ir::Number::to_bool);
        Ok((!is_endless).then(|| self.b.op(Op::Not, &[condition])))
    }

    fn repeat(&mut self, test: LoopTest, step: Option<Expr>, body: &[Stmt], hint: Flags) -> Result<()> {
        let target = self.reserve(hint);
        let outer = (self.break_target.replace(target), self.continue_target.replace(target));
        let body = self.block(|this| {
            if let LoopTest::Before(condition) = test
                && let Some(done) = this.is_done(condition)?
            {
                this.b.if_then(done, |b| b.exit(Op::Break(target)));
            }
            this.statements(body)
        })?;
        let continuing = self.block(|this| {
            if let Some(step) = step {
                this.effect(step)?;
            }
            if let LoopTest::After(condition) = test
                && let Some(done) = this.is_done(condition)?
            {
                this.b.push(Op::BreakIf, ir::Type::VOID, &[done]);
            }
            Ok(())
        })?;
        (self.break_target, self.continue_target) = outer;
        self.b.finish(target, Op::Loop { body, continuing }, &[]);
        Ok(())
    }

    fn switch(&mut self, selector: Expr, cases: &[SwitchCase], hint: Flags) -> Result<()> {
        let selector = self.value(selector)?;
        let target = self.reserve(hint);
        let outer = self.break_target.replace(target);
        let mut lowered = Vec::new();
        // Labels without statements share the body that follows them.
        for group in cases.split_inclusive(|case| !case.body.is_empty()) {
            let body = self.block(|this| {
                for case in group {
                    this.statements(&case.body)?;
                }
                Ok(())
            })?;
            lowered.push(Case {
                values: group.iter().filter_map(|case| case.label).map(ir::Number::bits).collect(),
                is_default: group.iter().any(|case| case.label.is_none()),
                falls_through: !self.b.function.ends_in_exit(body),
                body,
            });
        }
        if let Some(last) = lowered.last_mut() {
            last.falls_through = false;
        }
        self.break_target = outer;
        self.b.finish_switch(target, selector, lowered);
        Ok(())
    }
}
