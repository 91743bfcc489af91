//! Instructions that a raising pass makes in the target's own words, so that the printer need not know them.

use base::Name;
use ir::{Builder, Effect, Module, Op, RawData, RawOperand, Type, Value};

use super::{Form, Precedence};

/// Stands where a raw instruction has the name of its extended instruction set.
const SET: &str = "hachure.text";

/// Emits an instruction that is printed as `template`; see [`Form`]. A template that ends in a semicolon is statements.
/// Any other must need no parentheses, unless it starts with a prefix operator or a cast.
pub fn spelt(b: &mut Builder<'_>, template: impl Into<Name>, effect: Effect, ty: Type, operands: &[Value]) -> Value {
    let text = vec![RawOperand::String(template.into())];
    let raw = b.module.raws.push(RawData { set: Name::new_static(SET), opcode: 0, operands: text, effect });
    b.push(Op::Raw(raw), ty, operands).into()
}

/// A call in the target's words, which is put together argument by argument.
pub struct SpeltCall {
    template: String,
    operands: ir::Operands,
}

impl SpeltCall {
    pub fn function(name: &str) -> Self {
        Self { template: format!("{name}("), operands: ir::Operands::new() }
    }

    pub fn method(object: Value, name: &str) -> Self {
        Self { template: format!("$0.{name}("), operands: ir::Operands::from_slice(&[object]) }
    }

    /// Adds an argument for each of `values`.
    pub fn pass(&mut self, values: impl IntoIterator<Item = Value>) -> &mut Self {
        for value in values {
            self.pass_as("$", &[value]);
        }
        self
    }

    /// Adds one argument, in whose `text` each lone `$` stands for the next of `values`.
    pub fn pass_as(&mut self, text: &str, values: &[Value]) -> &mut Self {
        self.template.push_str(if self.template.ends_with('(') { "" } else { ", " });
        for (index, piece) in text.splitn(values.len() + 1, '$').enumerate() {
            self.template.push_str(piece);
            if let Some(&value) = values.get(index) {
                self.template.extend(['$', char::from(b'0' + self.operands.len() as u8)]);
                self.operands.push(value);
            }
        }
        self
    }

    pub fn emit(&self, b: &mut Builder<'_>, effect: Effect, ty: Type) -> Value {
        self.emit_within(b, ["", ""], effect, ty)
    }

    /// Emits the call with text before and after it.
    pub fn emit_within(&self, b: &mut Builder<'_>, [before, after]: [&str; 2], effect: Effect, ty: Type) -> Value {
        spelt(b, format!("{before}{}){after}", self.template), effect, ty, &self.operands)
    }
}

impl Form {
    /// The form of an instruction that [`spelt`] made.
    pub(super) fn of_spelt(module: &Module, op: Op) -> Option<Self> {
        let Op::Raw(raw) = op else { return None };
        let (SET, [RawOperand::String(text)]) = (&*module.raws[raw].set, &module.raws[raw].operands[..]) else {
            return None;
        };
        Some(match text.as_str() {
            "$0" => Self::Transparent,
            _ if text.is_empty() || text.ends_with(';') => Self::statements(text.to_string()),
            _ if text.starts_with(['*', '&', '(', '!']) => {
                Self::Expression(text.to_string().into(), Precedence::Prefix)
            }
            _ => Self::postfix(text.to_string()),
        })
    }
}
