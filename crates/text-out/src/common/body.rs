//! Prints the statements of a function.

use base::{HashMap, Name, Result, SideTable, Span};
use ir::{Attributes, Case, Const, Function, Inst, Local, Number, Op, Operands, Scalar, Type, Value};

use super::plan::{Plan, Role, plan};
use super::{Context, Declared, Dialect, Form, Namer, Precedence, Program, Syntax, put};

/// Appends the statements of `context.function`, indented once. `scope` has handed out the names that `parameters`
/// spell.
pub fn print_body(
    context: Context<'_>,
    dialect: &mut dyn Dialect,
    scope: Namer,
    parameters: &[Name],
    out: &mut String,
) -> Result<()> {
    let plan = plan(context, dialect)?;
    Printer::new(context, dialect, &plan, scope, parameters, out).block(&context.function[context.function.body])
}

/// Appends the expression for an operation on constants.
pub fn print_operation(
    program: Program<'_>,
    dialect: &mut dyn Dialect,
    op: Op,
    ty: Type,
    operands: &[Const],
    out: &mut String,
) -> Result<()> {
    let mut function = Function::default();
    let operands: Operands = operands.iter().map(|&operand| operand.into()).collect();
    let inst = function.create(op, ty, &operands, Attributes::default(), Span::NONE);
    let context = program.context(&function);
    let mut plan = Plan::default();
    plan.forms[inst] = match dialect.spell(context, inst)? {
        Form::Statements(_) => {
            return Err(base::Diagnostic::unsupported(
                Span::NONE,
                "changing a part of a vector in the length of an array",
            ));
        }
        form => Some(form),
    };
    Printer::new(context, dialect, &plan, program.names.scope.fresh(), &[], out)
        .expression(inst, Precedence::Conditional)
}

pub(super) struct Printer<'a> {
    pub context: Context<'a>,
    pub dialect: &'a mut dyn Dialect,
    pub plan: &'a Plan,
    pub scope: Namer,
    pub parameters: &'a [Name],
    pub locals: SideTable<Local, Name>,
    pub temporaries: HashMap<Inst, Name>,
    indent: usize,
    pub out: &'a mut String,
}

impl<'a> Printer<'a> {
    fn new(
        context: Context<'a>,
        dialect: &'a mut dyn Dialect,
        plan: &'a Plan,
        scope: Namer,
        parameters: &'a [Name],
        out: &'a mut String,
    ) -> Self {
        let (locals, temporaries) = (SideTable::with_len(context.function.locals.len()), Default::default());
        Self { context, dialect, plan, scope, parameters, locals, temporaries, indent: 1, out }
    }

    pub fn block(&mut self, insts: &[Inst]) -> Result<()> {
        let spans = &self.context.function.spans;
        let plan = self.plan;
        for inst in plan.statements(insts) {
            self.statement(inst).map_err(|error| error.or_at(spans[inst]))?;
        }
        Ok(())
    }

    pub fn start_line(&mut self, text: &str) {
        for _ in 0..self.indent {
            self.out.push_str("    ");
        }
        self.out.push_str(text);
    }

    /// Ends the open line with a braced block, and leaves the line of its `}` open.
    pub fn braced(&mut self, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.out.push_str("{\n");
        self.indent += 1;
        fill(self)?;
        self.indent -= 1;
        self.start_line("}");
        Ok(())
    }

    /// Names `value` and writes its declaration on the open line.
    pub fn declare(&mut self, declared: Declared, value: Value, fallback: &str) -> Result<()> {
        let function = self.context.function;
        let wanted = match value {
            Value::Local(local) => Some(&function.locals[local].name),
            _ => value.as_inst().and_then(|inst| function.names.get(&inst)),
        };
        let name = self
            .scope
            .name_inside(Some(&self.context.names.scope), wanted.map_or("", |name| name), fallback);
        self.dialect.write_declaration(self.context, declared, value, &name, self.out)?;
        match value {
            Value::Local(local) => self.locals[local] = name,
            Value::Inst(inst) => _ = self.temporaries.insert(inst, name),
            _ => {}
        }
        Ok(())
    }

    /// Writes a store to a local as its declaration, on the open line.
    pub fn initialization(&mut self, store: Inst, fallback: &str) -> Result<()> {
        self.declare(Declared::Variable, self.context.function.operands(store)[0], fallback)?;
        self.template(" = $1", store)
    }

    fn statement(&mut self, inst: Inst) -> Result<()> {
        let (function, role) = (self.context.function, self.plan.roles[inst]);
        let (op, operands) = (function[inst].op, function.operands(inst));
        if role > Role::Inline {
            self.dialect.write_line_directive(function.spans[inst], self.out);
        }
        let mut initializes = false;
        for &(_, local) in self.plan.declared_at(inst) {
            if self.plan.is_plain_store(inst) && operands[0] == local.into() {
                initializes = true;
            } else {
                self.start_line("");
                self.declare(Declared::Variable, local.into(), "t")?;
                self.dialect.write_start_value(self.context, local, self.out)?;
                self.out.push_str(";\n");
            }
        }
        let (Role::Temporary | Role::Statement, Some(form)) = (role, &self.plan.forms[inst]) else { return Ok(()) };
        if let (Form::Statements(lines), false) = (form, self.plan.is_plain_store(inst)) {
            return self.lines(lines, inst);
        }
        self.start_line("");
        match op {
            Op::If { .. } | Op::Switch(_) | Op::Loop { .. } | Op::Scope(_) => {
                let hint = self.dialect.hint(self.context, inst);
                self.out.push_str(hint);
                self.construct(inst)?;
                self.out.push('\n');
                return Ok(());
            }
            Op::Break(_) => self.out.push_str("break"),
            Op::Continue(_) => self.out.push_str("continue"),
            Op::BreakIf if self.dialect.syntax() == Syntax::Wgsl => self.template("break if ($0)", inst)?,
            Op::BreakIf => self.template("if ($0) break", inst)?,
            Op::Store if initializes => self.initialization(inst, "t")?,
            Op::Store if self.plan.is_plain_store(inst) => self.assignment(inst)?,
            _ => {
                if role == Role::Temporary {
                    self.declare(Declared::Temporary, inst.into(), "t")?;
                    self.out.push_str(" = ");
                } else if self.dialect.syntax() == Syntax::Wgsl && function[inst].ty != Type::VOID {
                    self.out.push_str("_ = ");
                }
                self.expression(inst, Precedence::Conditional)?;
            }
        }
        self.out.push_str(";\n");
        Ok(())
    }

    fn lines(&mut self, mut lines: &str, inst: Inst) -> Result<()> {
        if self.context.function[inst].ty != Type::VOID {
            self.start_line("");
            self.declare(Declared::Variable, inst.into(), "t")?;
            let (first, rest) = lines.split_once('\n').unwrap_or((lines, ""));
            let initializer = first.strip_prefix("$r").filter(|it| it.starts_with(" = "));
            self.template(initializer.unwrap_or(";"), inst)?;
            self.out.push('\n');
            lines = initializer.map_or(lines, |_| rest);
        }
        for line in lines.lines() {
            self.start_line("");
            self.template(line, inst)?;
            self.out.push('\n');
        }
        Ok(())
    }

    fn construct(&mut self, inst: Inst) -> Result<()> {
        let function = self.context.function;
        match function[inst].op {
            Op::If { then, otherwise } => self.branch(inst, &function[then], &function[otherwise]),
            Op::Switch(cases) => {
                let scalar = self.context.operand_type(inst, 0).scalar().unwrap_or(Scalar::I32);
                self.template("switch ($0) ", inst)?;
                self.braced(|p| {
                    for case in &function.cases[cases] {
                        p.case(case, scalar)?;
                    }
                    Ok(())
                })
            }
            Op::Scope(body) if self.dialect.syntax() == Syntax::Wgsl => {
                self.out.push_str("switch (0) { default ");
                self.braced(|p| p.block(&function[body]))?;
                self.out.push_str(" }");
                Ok(())
            }
            Op::Scope(body) if !self.dialect.has_do_while() => {
                let once = self.scope.name_inside(Some(&self.context.names.scope), "once", "");
                put!(self.out, "for (int {once} = 0; {once} < 1; {once}++) ");
                self.braced(|p| p.block(&function[body]))
            }
            Op::Scope(body) => {
                self.out.push_str("do ");
                self.braced(|p| p.block(&function[body]))?;
                self.out.push_str(" while (false);");
                Ok(())
            }
            Op::Loop { body, continuing } => self.repeat(inst, body, continuing),
            _ => Ok(()),
        }
    }

    fn branch(&mut self, inst: Inst, then: &'a [Inst], otherwise: &'a [Inst]) -> Result<()> {
        let function = self.context.function;
        let rest: smallvec::SmallVec<[Inst; 2]> = self.plan.statements(otherwise).take(2).collect();
        if self.plan.statements(then).next().is_none() && !rest.is_empty() {
            self.out.push_str("if (");
            self.negation(function.operands(inst)[0])?;
            self.out.push_str(") ");
            return self.braced(|p| p.block(otherwise));
        }
        self.template("if ($0) ", inst)?;
        self.braced(|p| p.block(then))?;
        self.out.push_str(if rest.is_empty() { "" } else { " else " });
        match rest[..] {
            [] => Ok(()),
            [only] if matches!(function[only].op, Op::If { .. }) && self.plan.declared_at(only).is_empty() => {
                self.construct(only)
            }
            _ => self.braced(|p| p.block(otherwise)),
        }
    }

    fn case(&mut self, case: &Case, scalar: Scalar) -> Result<()> {
        let function = self.context.function;
        let labels = case.values.iter().map(Some).chain(case.is_default.then_some(None));
        for (index, bits) in labels.enumerate() {
            match self.dialect.syntax() {
                Syntax::Wgsl if index > 0 => self.out.push_str(", "),
                Syntax::Wgsl => self.start_line("case "),
                Syntax::C => {
                    self.out.push_str(if index > 0 { ":\n" } else { "" });
                    self.start_line(if bits.is_some() { "case " } else { "" });
                }
            }
            match bits {
                Some(&bits) => self.dialect.write_number(Number::from_bits(scalar, bits), self.out)?,
                None => self.out.push_str("default"),
            }
        }
        self.out.push_str(": ");
        self.braced(|p| {
            p.block(&function[case.body])?;
            let ends_unreachable = function[case.body]
                .last()
                .is_some_and(|&last| function[last].op == Op::Unreachable);
            let runs_on = !case.falls_through && !function.ends_in_exit(case.body);
            if p.dialect.syntax() == Syntax::C && (ends_unreachable || runs_on) {
                p.start_line("break;\n");
            }
            Ok(())
        })?;
        self.out.push('\n');
        Ok(())
    }
}
