//! Prints the statements and expressions of a function.

use base::{Name, Result, SideTable};
use ir::{Block, Case, Inst, Local, Op, Value};

use super::plan::{Plan, Role, plan};
use super::{Context, Declared, Dialect, Form, Namer, Precedence, Syntax};

/// Appends the body of `context.function`, from `{` to `}` and its newline. `scope` has handed out the names that
/// `parameters` spell, and `prologue` is whole lines to go first.
pub fn print_body<D: Dialect>(
    context: Context<'_>,
    dialect: &mut D,
    scope: Namer,
    parameters: &[Name],
    prologue: &str,
    out: &mut String,
) -> Result<()> {
    let plan = plan(context, dialect)?;
    out.push_str("{\n");
    out.push_str(prologue);
    let (locals, temporaries) = (SideTable::default(), SideTable::default());
    let mut printer = Printer { context, dialect, plan: &plan, scope, parameters, locals, temporaries, indent: 1, out };
    printer.block(&context.function[context.function.body])?;
    out.push_str("}\n");
    Ok(())
}

struct Printer<'a, D> {
    context: Context<'a>,
    dialect: &'a mut D,
    plan: &'a Plan,
    scope: Namer,
    parameters: &'a [Name],
    locals: SideTable<Local, Name>,
    temporaries: SideTable<Inst, Name>,
    indent: usize,
    out: &'a mut String,
}

impl<'a, D: Dialect> Printer<'a, D> {
    fn block(&mut self, insts: &[Inst]) -> Result<()> {
        insts
            .iter()
            .try_for_each(|&inst| self.statement(inst).map_err(|error| error.or_at(self.context.function.spans[inst])))
    }

    fn start_line(&mut self, text: &str) {
        (0..self.indent).for_each(|_| self.out.push_str("    "));
        self.out.push_str(text);
    }

    /// Ends the open line with a braced block, and leaves the line of its `}` open.
    fn braced(&mut self, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.out.push_str("{\n");
        self.indent += 1;
        fill(self)?;
        self.indent -= 1;
        self.start_line("}");
        Ok(())
    }

    fn declared_at(&self, inst: Inst) -> &'a [(Inst, Local)] {
        let all = &self.plan.declarations;
        &all[all.partition_point(|it| it.0 < inst)..all.partition_point(|it| it.0 <= inst)]
    }

    /// The instructions of `insts` that print something by themselves.
    fn statements(&self, insts: &'a [Inst]) -> impl Iterator<Item = Inst> + use<'a, '_, D> {
        let prints = |&inst: &Inst| self.plan.roles[inst] > Role::Inline || !self.declared_at(inst).is_empty();
        insts.iter().copied().filter(prints)
    }

    fn declare(&mut self, declared: Declared, value: Value) -> Result<()> {
        let function = self.context.function;
        let wanted = match value {
            Value::Local(local) => Some(&function.locals[local].name),
            _ => value.as_inst().and_then(|inst| function.names.get(&inst)),
        };
        let name = self.scope.name_inside(Some(&self.context.names.scope), wanted.map_or("", |name| name), "t");
        self.start_line("");
        self.dialect.write_declaration(self.context, declared, value, &name, self.out)?;
        match value {
            Value::Local(local) => self.locals[local] = name,
            Value::Inst(inst) => self.temporaries[inst] = name,
            _ => {}
        }
        Ok(())
    }

    fn statement(&mut self, inst: Inst) -> Result<()> {
        let (function, role) = (self.context.function, self.plan.roles[inst]);
        let (op, operands) = (function[inst].op, function.operands(inst));
        if role > Role::Inline {
            self.dialect.write_line_directive(function.spans[inst], self.out);
        }
        let mut initialized = None;
        for &(_, local) in self.declared_at(inst) {
            if op == Op::Store
                && operands[0] == local.into()
                && self.plan.forms[inst] == Some(Form::statements("$0 = $1;"))
            {
                initialized = Some((Declared::Variable, local.into()));
            } else {
                self.declare(Declared::Variable, local.into())?;
                self.out.push_str(";\n");
            }
        }
        match (role, op, &self.plan.forms[inst]) {
            (Role::Dead | Role::Inline, ..) | (.., None) => return Ok(()),
            (_, Op::If { .. } | Op::Switch(_) | Op::Loop { .. } | Op::Scope(_), _) => {
                let hint = self.dialect.hint(self.context, inst);
                self.start_line(hint);
                self.construct(inst)?;
                self.out.push('\n');
                return Ok(());
            }
            (_, Op::Break(_), _) => self.start_line("break"),
            (_, Op::Continue(_), _) => self.start_line("continue"),
            (_, Op::BreakIf, _) => {
                self.start_line(if D::SYNTAX == Syntax::Wgsl { "break if " } else { "if (" });
                self.operand(operands[0], Precedence::Conditional)?;
                self.out.push_str(if D::SYNTAX == Syntax::Wgsl { "" } else { ") break" });
            }
            (_, _, Some(Form::Statements(lines))) if initialized.is_none() => {
                if function[inst].ty != ir::Type::VOID {
                    self.declare(Declared::Variable, inst.into())?;
                    self.out.push_str(";\n");
                }
                return lines.lines().try_for_each(|line| {
                    self.start_line("");
                    self.template(line, inst).map(|()| self.out.push('\n'))
                });
            }
            _ => match initialized.or((role == Role::Temporary).then_some((Declared::Temporary, inst.into()))) {
                Some((declared, value)) => {
                    self.declare(declared, value)?;
                    self.out.push_str(" = ");
                    match declared {
                        Declared::Variable => self.operand(operands[1], Precedence::Conditional)?,
                        Declared::Temporary => self.expression(inst, Precedence::Conditional)?,
                    }
                }
                None => {
                    self.start_line(if D::SYNTAX == Syntax::Wgsl && function[inst].ty != ir::Type::VOID {
                        "_ = "
                    } else {
                        ""
                    });
                    self.expression(inst, Precedence::Conditional)?;
                }
            },
        }
        self.out.push_str(";\n");
        Ok(())
    }

    fn construct(&mut self, inst: Inst) -> Result<()> {
        let function = self.context.function;
        match function[inst].op {
            Op::If { then, otherwise } => {
                self.header("if", function.operands(inst)[0])?;
                self.braced(|p| p.block(&function[then]))?;
                let rest: smallvec::SmallVec<[Inst; 2]> = self.statements(&function[otherwise]).take(2).collect();
                self.out.push_str(if rest.is_empty() { "" } else { " else " });
                match rest[..] {
                    [] => Ok(()),
                    [only] if matches!(function[only].op, Op::If { .. }) && self.declared_at(only).is_empty() => {
                        self.construct(only)
                    }
                    _ => self.braced(|p| p.block(&function[otherwise])),
                }
            }
            Op::Switch(cases) => {
                let selector = function.operands(inst)[0];
                self.header("switch", selector)?;
                self.braced(|p| function.cases[cases].iter().try_for_each(|case| p.case(case, selector)))
            }
            Op::Scope(body) if D::SYNTAX == Syntax::Wgsl => {
                self.out.push_str("switch (0) { default ");
                self.braced(|p| p.block(&function[body])).map(|()| self.out.push_str(" }"))
            }
            Op::Scope(body) => {
                self.out.push_str("do ");
                self.braced(|p| p.block(&function[body])).map(|()| self.out.push_str(" while (false);"))
            }
            Op::Loop { body, continuing } => self.repeat(inst, body, continuing),
            _ => Ok(()),
        }
    }

    fn header(&mut self, keyword: &str, value: Value) -> Result<()> {
        self.out.push_str(keyword);
        self.out.push_str(" (");
        self.operand(value, Precedence::Conditional).map(|()| self.out.push_str(") "))
    }

    fn case(&mut self, case: &Case, selector: Value) -> Result<()> {
        let function = self.context.function;
        let scalar = self.context.type_of(selector).scalar().unwrap_or(ir::Scalar::I32);
        let suffix = if scalar.is_signed() { "" } else { "u" };
        let values =
            case.values.iter().map(|&bits| format!("{}{suffix}", ir::Number::from_bits(scalar, bits).to_integer()));
        let labels: Vec<String> = match D::SYNTAX {
            Syntax::C => {
                values.map(|value| format!("case {value}:")).chain(case.is_default.then(|| "default:".into())).collect()
            }
            Syntax::Wgsl => vec![format!(
                "case {}:",
                values.chain(case.is_default.then(|| "default".into())).collect::<Vec<_>>().join(", ")
            )],
        };
        self.start_line(&labels.join(" "));
        self.out.push(' ');
        self.braced(|p| {
            p.block(&function[case.body])?;
            let ends_unreachable = function[case.body].last().is_some_and(|&last| function[last].op == Op::Unreachable);
            if D::SYNTAX == Syntax::C && (ends_unreachable || !case.falls_through && !function.ends_in_exit(case.body))
            {
                p.start_line("break;\n");
            }
            Ok(())
        })?;
        self.out.push('\n');
        Ok(())
    }

    /// A loop, as `while`, `for` or `do` where its parts fit in their headers.
    fn repeat(&mut self, inst: Inst, body: Block, continuing: Block) -> Result<()> {
        let function = self.context.function;
        let steps: Vec<Inst> = self.statements(&function[continuing]).collect();
        let fits_header = |&step: &Inst| {
            let is_one_line = matches!(&self.plan.forms[step], Some(Form::Statements(text)) if !text.contains('\n'));
            function[step].op == Op::Store && is_one_line && self.declared_at(step).is_empty()
        };
        if steps.iter().all(fits_header) && (D::SYNTAX == Syntax::C || steps.len() < 2) {
            let test = self.loop_test(inst, body);
            self.out.push_str(if steps.is_empty() && test.is_some() { "while (" } else { "for (; " });
            test.map_or(Ok(()), |(condition, _)| self.negation(condition))?;
            self.out.push_str(if steps.is_empty() && test.is_some() { "" } else { "; " });
            for (index, &step) in steps.iter().enumerate() {
                self.out.push_str(if index == 0 { "" } else { ", " });
                if let Some(Form::Statements(text)) = &self.plan.forms[step] {
                    self.template(text.trim_end_matches(';'), step)?;
                }
            }
            self.out.push_str(") ");
            return self.braced(|p| p.block(&function[body][test.map_or(0, |(_, rest)| rest)..]));
        }
        match (D::SYNTAX, &steps[..]) {
            (Syntax::Wgsl, _) => {
                self.out.push_str("loop ");
                self.braced(|p| {
                    p.block(&function[body])?;
                    p.start_line("continuing ");
                    p.braced(|p| p.block(&function[continuing])).map(|()| p.out.push('\n'))
                })
            }
            (Syntax::C, &[only]) if function[only].op == Op::BreakIf && self.declared_at(only).is_empty() => {
                self.out.push_str("do ");
                self.braced(|p| p.block(&function[body]))?;
                self.out.push_str(" while (");
                self.negation(function.operands(only)[0]).map(|()| self.out.push_str(");"))
            }
            (Syntax::C, _) if !function.walk_block(body).any(|it| function[it].op == Op::Continue(inst)) => {
                self.out.push_str("for (;;) ");
                self.braced(|p| p.block(&function[body]).and_then(|()| p.block(&function[continuing])))
            }
            // A `continue` must reach the continuing part, so that goes first and is skipped once.
            (Syntax::C, _) => {
                let again = self.scope.name_inside(Some(&self.context.names.scope), "again", "");
                self.out.push_str(&format!("for (bool {again} = false; ; {again} = true) "));
                self.braced(|p| {
                    p.start_line(&format!("if ({again}) "));
                    p.braced(|p| p.block(&function[continuing]))?;
                    p.out.push('\n');
                    p.block(&function[body])
                })
            }
        }
    }

    /// If the loop starts with `if (condition) break;`, the condition and the index of what follows.
    fn loop_test(&self, target: Inst, body: Block) -> Option<(Value, usize)> {
        let function = self.context.function;
        let first = self.statements(&function[body]).next().filter(|&first| self.declared_at(first).is_empty())?;
        let Op::If { then, otherwise } = function[first].op else { return None };
        let only_breaks = matches!(function[then], [only] if function[only].op == Op::Break(target));
        let rest = function[body].iter().position(|&inst| inst == first)? + 1;
        (only_breaks && function[otherwise].is_empty()).then(|| (function.operands(first)[0], rest))
    }

    fn negation(&mut self, condition: Value) -> Result<()> {
        match self.context.function.definition(condition) {
            Some((Op::Not, &[inner])) if condition.as_inst().is_some_and(|it| self.plan.roles[it] == Role::Inline) => {
                self.operand(inner, Precedence::Conditional)
            }
            _ => {
                self.out.push('!');
                self.operand(condition, Precedence::Postfix)
            }
        }
    }

    /// Writes `value`, in parentheses if it binds less tightly than `least`.
    fn operand(&mut self, value: Value, least: Precedence) -> Result<()> {
        let names = self.context.names;
        let name = match value {
            Value::Inst(inst) if self.plan.roles[inst] == Role::Inline => return self.expression(inst, least),
            Value::Inst(inst) => &self.temporaries[inst],
            Value::Local(local) => &self.locals[local],
            Value::Global(global) => &names.globals[global],
            Value::Parameter(index) => &self.parameters[index as usize],
            Value::Const(constant) => match names.constants.get(&constant) {
                Some(name) => name,
                None => {
                    let start = self.out.len();
                    if self.dialect.write_constant(self.context, constant, self.out)? < least {
                        self.out.insert(start, '(');
                        self.out.push(')');
                    }
                    return Ok(());
                }
            },
        };
        self.out.push_str(name);
        Ok(())
    }

    fn expression(&mut self, inst: Inst, least: Precedence) -> Result<()> {
        use Precedence::{Bitwise, Comparison, Logical, Postfix, Prefix, Product, Shift, Sum};
        let operands = self.context.function.operands(inst);
        let Some(form) = &self.plan.forms[inst] else { return Ok(()) };
        let is_loose = matches!(form, Form::Binary(_, own) | Form::Expression(_, own) if *own < least);
        self.out.push_str(if is_loose { "(" } else { "" });
        match form {
            Form::Transparent => self.operand(operands[0], least)?,
            Form::Binary(operator, own) => {
                let is_chain = operands[0].as_inst().is_some_and(|left| self.plan.forms[left].as_ref() == Some(form));
                let (left, right) = match own {
                    Logical => (if is_chain { Logical } else { Comparison }, Comparison),
                    Comparison => (Sum, Sum),
                    Bitwise => (if is_chain { Bitwise } else { Prefix }, Prefix),
                    Shift => (Prefix, Prefix),
                    Sum => (Sum, Product),
                    Product => (Product, Prefix),
                    _ => (Postfix, Postfix),
                };
                self.operand(operands[0], left)?;
                self.out.extend([" ", operator, " "]);
                self.operand(operands[1], right)?;
            }
            Form::Call(callee) => {
                self.out.push_str(callee);
                self.template("($*)", inst)?;
            }
            Form::Expression(text, _) | Form::Statements(text) => self.template(text, inst)?,
        }
        self.out.push_str(if is_loose { ")" } else { "" });
        Ok(())
    }

    fn template(&mut self, text: &str, inst: Inst) -> Result<()> {
        let operands = self.context.function.operands(inst);
        let mut rest = text;
        while let Some((before, hole)) = rest.split_once('$') {
            self.out.push_str(before);
            rest = &hole[1..];
            match hole.as_bytes()[0] {
                b't' => self.dialect.write_type(self.context, self.context.function[inst].ty, self.out)?,
                b'r' => self.out.push_str(&self.temporaries[inst]),
                b'*' => {
                    for (index, &operand) in operands.iter().enumerate() {
                        self.out.push_str(if index == 0 { "" } else { ", " });
                        self.operand(operand, Precedence::Conditional)?;
                    }
                }
                digit => self.operand(operands[usize::from(digit - b'0')], demanded(before, rest))?,
            }
        }
        self.out.push_str(rest);
        Ok(())
    }
}

/// How tightly an operand must bind to stand between these two pieces of a template.
fn demanded(before: &str, after: &str) -> Precedence {
    let opens = ["(", "[", ", ", "{", "{ ", " = ", "return "].iter().any(|it| before.ends_with(it));
    let closes = after.is_empty() || after.starts_with([')', ']', ',', ';', '}']) || after.starts_with(" }");
    match () {
        () if after.starts_with(['.', '[']) || after.starts_with("->") || before.ends_with(['-', '+']) => {
            Precedence::Postfix
        }
        () if opens && closes => Precedence::Conditional,
        () if after.starts_with(" ? ") || before.ends_with(" ? ") || before.ends_with(" : ") => Precedence::Logical,
        () => Precedence::Prefix,
    }
}
