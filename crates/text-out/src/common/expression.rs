//! Prints expressions, with no more parentheses than they need.

use base::Result;
use ir::{Inst, Op, Value};

use super::body::Printer;
use super::form::comparison;
use super::plan::Role;
use super::{Context, Form, Precedence, Syntax, write_constant};

impl Printer<'_> {
    /// Writes `value`, in parentheses if it binds less tightly than `least`.
    pub(super) fn operand(&mut self, value: Value, least: Precedence) -> Result<()> {
        let name = match value {
            Value::Inst(inst) if self.plan.roles[inst] == Role::Inline => return self.expression(inst, least),
            Value::Inst(inst) => &self.temporaries[&inst],
            Value::Local(local) => &self.locals[local],
            Value::Global(global) => &self.context.names.globals[global],
            Value::Parameter(index) => &self.parameters[index as usize],
            Value::Const(constant) => {
                let start = self.out.len();
                if write_constant(self.context.program(), self.dialect, constant, self.out)? < least {
                    self.out.insert(start, '(');
                    self.out.push(')');
                }
                return Ok(());
            }
        };
        self.out.push_str(name);
        Ok(())
    }

    pub(super) fn expression(&mut self, inst: Inst, least: Precedence) -> Result<()> {
        let operands = self.context.function.operands(inst);
        let Some(form) = &self.plan.forms[inst] else { return Ok(()) };
        let is_loose = matches!(form, Form::Binary(_, own) | Form::Expression(_, own) if *own < least);
        if is_loose {
            self.out.push('(');
        }
        match form {
            Form::Transparent => self.operand(operands[0], least)?,
            &Form::Binary(operator, own) => self.binary(inst, operator, own)?,
            Form::Call(callee) => {
                self.out.push_str(callee);
                self.out.push('(');
                self.arguments(operands)?;
                self.out.push(')');
            }
            Form::Method(method) => {
                self.operand(operands[0], Precedence::Postfix)?;
                self.out.extend([".", method, "("]);
                self.arguments(&operands[1..])?;
                self.out.push(')');
            }
            Form::Expression(text, _) | Form::Statements(text) | Form::Initializer(text) => {
                self.template(text, inst)?
            }
        }
        if is_loose {
            self.out.push(')');
        }
        Ok(())
    }

    fn binary(&mut self, inst: Inst, operator: &str, own: Precedence) -> Result<()> {
        use Precedence::{Bitwise, Comparison, Logical, Postfix, Prefix, Product, Shift, Sum};
        let (operands, forms) = (self.context.function.operands(inst), &self.plan.forms);
        let is_chain = || operands[0].as_inst().is_some_and(|left| forms[left] == forms[inst]);
        let (left, right) = match own {
            Logical => (if is_chain() { Logical } else { Comparison }, Comparison),
            Comparison => (Sum, Sum),
            Bitwise => (if is_chain() { Bitwise } else { Prefix }, Prefix),
            Shift => (Prefix, Prefix),
            Sum => (Sum, Product),
            Product => (Product, Prefix),
            _ => (Postfix, Postfix),
        };
        self.operand(operands[0], left)?;
        self.out.push(' ');
        write_piece(operator, self.out);
        self.out.push(' ');
        self.operand(operands[1], right)
    }

    pub(super) fn template(&mut self, text: &str, inst: Inst) -> Result<()> {
        let operands = self.context.function.operands(inst);
        let mut rest = text;
        while let Some(at) = rest.bytes().position(|byte| byte == b'$') {
            let (before, hole) = (&rest[..at], rest.as_bytes()[at + 1]);
            write_piece(before, self.out);
            rest = &rest[at + 2..];
            match hole {
                b'p' => self.part(inst),
                b't' => self.dialect.write_type(self.context.function[inst].ty, self.out)?,
                b'r' => self.out.push_str(&self.temporaries[&inst]),
                b'*' => self.arguments(operands)?,
                digit => {
                    self.argument(operands[usize::from(digit - b'0')], demanded(before, rest), rest.starts_with(','))?
                }
            }
        }
        write_piece(rest, self.out);
        Ok(())
    }

    fn arguments(&mut self, operands: &[Value]) -> Result<()> {
        for (index, &operand) in operands.iter().enumerate() {
            if index > 0 {
                self.out.push_str(", ");
            }
            if self.dialect.syntax() == Syntax::Wgsl
                && self.context.module.types.is_logical_pointer(self.context.type_of(operand))
            {
                self.out.push('&');
            }
            self.argument(operand, Precedence::Conditional, index + 1 < operands.len())?;
        }
        Ok(())
    }

    /// Writes which member, lanes or element `inst` picks.
    fn part(&mut self, inst: Inst) {
        let (Context { module, function, names, .. }, whole) = (self.context, self.context.operand_type(inst, 0));
        let index = match function[inst].op {
            Op::Swizzle(lanes) | Op::StoreLanes(lanes) => {
                for letter in lanes.letters() {
                    self.out.push(letter);
                }
                return;
            }
            Op::Member(index) => return self.out.push_str(names.member(module.types.pointee(whole), index)),
            Op::Extract(index) | Op::Insert(index) if module.types.as_struct(whole).is_some() => {
                return self.out.push_str(names.member(whole, index));
            }
            Op::Extract(index) | Op::Insert(index) => index,
            _ => module.as_u32(function.operands(inst)[1]).unwrap_or(0),
        };
        self.out.push_str(itoa::Buffer::new().format(index));
    }

    /// An operand in a template. WGSL would read `a < b, c > d` as the arguments of a type.
    fn argument(&mut self, value: Value, least: Precedence, is_before_comma: bool) -> Result<()> {
        let is_ambiguous = self.dialect.syntax() == Syntax::Wgsl && is_before_comma;
        self.operand(value, if is_ambiguous { least.max(Precedence::Bitwise) } else { least })
    }

    /// The instruction that gives `value`, if it is written where it is used.
    fn inline(&self, value: Value) -> Option<Inst> {
        value.as_inst().filter(|&inst| self.plan.roles[inst] == Role::Inline)
    }

    /// Writes the opposite of `condition`.
    pub(super) fn negation(&mut self, condition: Value) -> Result<()> {
        if let Some(known) = self.context.module.as_number(condition) {
            return self.dialect.write_number((!known.to_bool()).into(), self.out);
        }
        if let Some(inst) = self.inline(condition) {
            let op = self.context.function[inst].op;
            if op == Op::Not {
                return self.operand(self.context.function.operands(inst)[0], Precedence::Conditional);
            } else if let Some(Form::Binary(..)) = self.plan.forms[inst]
                && let Some(operator) = op.opposite(self.context.operand_type(inst, 0)).and_then(comparison)
            {
                return self.binary(inst, operator, Precedence::Comparison);
            }
        }
        self.out.push('!');
        self.operand(condition, Precedence::Postfix)
    }

    /// Writes a plain store without its semicolon, as `x += y` or `x++` where that says the same.
    pub(super) fn assignment(&mut self, store: Inst) -> Result<()> {
        let operands = self.context.function.operands(store);
        let Some((operator, right)) = self.update(store) else {
            self.operand(operands[0], Precedence::Prefix)?;
            self.out.push_str(" = ");
            return self.operand(operands[1], Precedence::Conditional);
        };
        let ty = self.context.type_of(right);
        let is_one = self.context.module.as_u32(right) == Some(1) && ty.is_integer();
        let can_step = self.dialect.syntax() == Syntax::C || self.context.type_of(operands[1]).is_scalar();
        self.operand(operands[0], Precedence::Postfix)?;
        if is_one && can_step && matches!(operator, "+" | "-") {
            self.out.extend([operator, operator]);
            return Ok(());
        }
        self.out.extend([" ", operator, "= "]);
        self.operand(right, Precedence::Conditional)
    }

    /// If `store` puts `x op y` back into `x`, the operator and `y`.
    fn update(&self, store: Inst) -> Option<(&'static str, Value)> {
        let function = self.context.function;
        let &[place, value] = function.operands(store) else { return None };
        let operation = self.inline(value)?;
        let &Some(Form::Binary(operator, own)) = &self.plan.forms[operation] else { return None };
        let load = self
            .inline(function.operands(operation)[0])
            .filter(|&it| function[it].op == Op::Load)?;
        let is_simple = own > Precedence::Comparison && function[load].ty == function[operation].ty;
        let is_allowed = self.dialect.syntax() == Syntax::Wgsl || function[operation].op != Op::MatrixMul;
        (is_simple && is_allowed && self.is_same_text(function.operands(load)[0], place))
            .then(|| (operator, function.operands(operation)[1]))
    }

    /// Whether two values of one statement are spelt alike, and so are equal.
    fn is_same_text(&self, left: Value, right: Value) -> bool {
        let function = self.context.function;
        left == right
            || self.inline(left).zip(self.inline(right)).is_some_and(|(left, right)| {
                let mut pairs = function.operands(left).iter().zip(function.operands(right));
                matches!(function[left].op, Op::Load | Op::Member(_) | Op::Element | Op::Extract(_))
                    && function[left].op == function[right].op
                    && pairs.all(|(&left, &right)| self.is_same_text(left, right))
            })
    }
}

/// Most pieces of a template are too short to be worth a call of `memcpy`.
#[inline]
fn write_piece(piece: &str, out: &mut String) {
    match *piece.as_bytes() {
        [] => {}
        [byte] => out.push((byte & 0x7f).into()),
        _ => out.push_str(piece),
    }
}

/// How tightly an operand must bind to stand between these two pieces of a template.
fn demanded(before: &str, after: &str) -> Precedence {
    match (before.as_bytes(), after.as_bytes()) {
        (_, [b'.' | b'[', ..] | [b'-', b'>', ..]) | ([.., b'-' | b'+'], _) => Precedence::Postfix,
        (
            [.., b'(' | b'[' | b'{'] | [.., b',' | b'{', b' '] | [.., b' ', b'=', b' '] | b"return ",
            [] | [b')' | b']' | b',' | b';' | b'}', ..] | [b' ', b'}', ..],
        ) => Precedence::Conditional,
        (_, [b' ', b'?', b' ', ..]) | ([.., b' ', b'?' | b':', b' '], _) => Precedence::Logical,
        _ => Precedence::Prefix,
    }
}
