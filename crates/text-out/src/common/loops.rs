//! Prints a loop as `while`, `for` or `do`, where its parts fit in their headers.

use base::{Result, SideTable};
use ir::{Block, Function, Inst, Local, Op, Value};

use super::body::Printer;
use super::plan::{Plan, Role};
use super::{Context, Syntax, put};

impl Plan {
    /// Whether the statements of `continuing` can stand after the second semicolon of a `for`.
    fn fits_header(&self, context: Context<'_>, steps: &[Inst], syntax: Syntax) -> bool {
        let is_plain = |&step: &Inst| self.is_plain_store(step) && self.declared_at(step).is_empty();
        // DXC's SPIR-V mode has no comma operator for matrices, and WebGL has none for arrays.
        let takes_comma = |&step: &Inst| {
            let ty = context.operand_type(step, 1);
            syntax == Syntax::C && (ty.is_scalar() || ty.is_vector())
        };
        steps.iter().all(is_plain) && (steps.len() < 2 || steps.iter().all(takes_comma))
    }

    /// Moves the declaration of each loop's counter into its header, if nothing after the loop needs it.
    pub(super) fn move_counters(&mut self, context: Context<'_>, syntax: Syntax) {
        let function = context.function;
        if !function.may_hold(|op| matches!(op, Op::Loop { .. })) {
            return;
        }
        let mut mentions = SideTable::<Local, usize>::default();
        let mut blocks = vec![function.body];
        for inst in function.walk() {
            for local in self.locals_of(function, inst) {
                mentions[local] += 1;
            }
            blocks.extend_from_slice(&function.children(inst));
        }
        for insts in blocks.into_iter().map(|block| &function[block]) {
            for (position, &inst) in insts.iter().enumerate() {
                let Op::Loop { body, continuing } = function[inst].op else { continue };
                let steps: Vec<Inst> = self.statements(&function[continuing]).collect();
                if !self.fits_header(context, &steps, syntax) {
                    continue;
                }
                let is_counter = |&(nearness, store): &(usize, Inst)| {
                    let &[Value::Local(local), value] = function.operands(store) else { return false };
                    let round = function.walk_block(body).chain(function.walk_block(continuing));
                    let mentions_inside = || {
                        round
                            .flat_map(|it| self.locals_of(function, it))
                            .filter(|&it| it == local)
                            .count()
                    };
                    self.is_plain_store(store)
                        && self.declared_at(store) == [(store, local)]
                        // Only a constant can be moved past the statements between.
                        && (nearness == 0 || value.as_const().is_some())
                        && steps.iter().any(|&step| function.operands(step)[0] == local.into())
                        && mentions[local] == mentions_inside() + 1
                };
                let earlier = self.statements(&insts[position.saturating_sub(64)..position]).rev().take(8);
                let counter = earlier.enumerate().find(is_counter);
                if let Some((_, store)) = counter {
                    self.roles[store] = Role::Dead;
                    self.initializers[inst] = Some(store);
                }
            }
        }
        self.declarations.retain(|&(statement, _)| self.roles[statement] != Role::Dead);
    }

    fn locals_of<'a>(&self, function: &'a Function, inst: Inst) -> impl Iterator<Item = Local> + use<'a> {
        let operands = if self.roles[inst] == Role::Dead { &[] } else { function.operands(inst) };
        operands.iter().filter_map(|operand| operand.as_local())
    }
}

impl Printer<'_> {
    pub(super) fn repeat(&mut self, inst: Inst, body: Block, continuing: Block) -> Result<()> {
        let function = self.context.function;
        let steps: Vec<Inst> = self.plan.statements(&function[continuing]).collect();
        match (self.dialect.syntax(), &steps[..]) {
            _ if self.plan.fits_header(self.context, &steps, self.dialect.syntax()) => {
                self.with_header(inst, body, &steps)
            }
            (Syntax::Wgsl, _) => {
                self.out.push_str("loop ");
                self.braced(|p| {
                    p.block(&function[body])?;
                    p.start_line("continuing ");
                    p.braced(|p| p.block(&function[continuing]))?;
                    p.out.push('\n');
                    Ok(())
                })
            }
            (Syntax::C, &[only]) if function[only].op == Op::BreakIf && self.plan.declared_at(only).is_empty() => {
                self.out.push_str("do ");
                self.braced(|p| p.block(&function[body]))?;
                self.out.push_str(" while (");
                self.negation(function.operands(only)[0])?;
                self.out.push_str(");");
                Ok(())
            }
            (Syntax::C, _) if !function.walk_block(body).any(|it| function[it].op == Op::Continue(inst)) => {
                let rest = self.while_header(inst, body)?;
                self.braced(|p| {
                    p.block(&function[body][rest..])?;
                    p.block(&function[continuing])
                })
            }
            // A `continue` must reach the continuing part, so that goes first and is skipped once.
            (Syntax::C, _) => {
                let again = self.scope.name_inside(Some(&self.context.names.scope), "again", "");
                put!(self.out, "for (bool {again} = false; ; {again} = true) ");
                self.braced(|p| {
                    p.start_line(&format!("if ({again}) "));
                    p.braced(|p| p.block(&function[continuing]))?;
                    p.out.push('\n');
                    p.block(&function[body])
                })
            }
        }
    }

    fn with_header(&mut self, inst: Inst, body: Block, steps: &[Inst]) -> Result<()> {
        let function = self.context.function;
        if steps.is_empty() {
            let rest = self.while_header(inst, body)?;
            return self.braced(|p| p.block(&function[body][rest..]));
        }
        let test = self.loop_test(inst, body);
        self.out.push_str("for (");
        if let Some(store) = self.plan.initializers[inst] {
            self.initialization(store, "i")?;
        }
        self.out.push_str("; ");
        match test {
            Some((condition, _)) => self.negation(condition)?,
            // WGSL wants a way out of every loop, though it need never be taken.
            None if self.dialect.syntax() == Syntax::Wgsl => self.out.push_str("true"),
            None => {}
        }
        for (index, &step) in steps.iter().enumerate() {
            self.out.push_str(if index == 0 { "; " } else { ", " });
            self.assignment(step)?;
        }
        self.out.push_str(") ");
        self.braced(|p| p.block(&function[body][test.map_or(0, |(_, rest)| rest)..]))
    }

    /// Writes `while (..) `, and gives the index of the first instruction of the body that it does not cover.
    fn while_header(&mut self, inst: Inst, body: Block) -> Result<usize> {
        let test = self.loop_test(inst, body);
        self.out.push_str("while (");
        match test {
            Some((condition, _)) => self.negation(condition)?,
            None => self.out.push_str("true"),
        }
        self.out.push_str(") ");
        Ok(test.map_or(0, |(_, rest)| rest))
    }

    /// If the loop starts with `if (condition) break;`, the condition and the index of what follows.
    fn loop_test(&self, target: Inst, body: Block) -> Option<(Value, usize)> {
        let function = self.context.function;
        let first = self
            .plan
            .statements(&function[body])
            .next()
            .filter(|&it| self.plan.declared_at(it).is_empty())?;
        let Op::If { then, otherwise } = function[first].op else { return None };
        let only_breaks = matches!(function[then], [only] if function[only].op == Op::Break(target));
        let rest = function[body].iter().position(|&inst| inst == first)? + 1;
        (only_breaks && function[otherwise].is_empty()).then(|| (function.operands(first)[0], rest))
    }
}
