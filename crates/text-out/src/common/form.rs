//! The spelling of one instruction, as a template.

use std::borrow::Cow;

use ir::{Inst, Op};

use super::Context;

/// How tightly an expression binds, from the loosest up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Conditional,
    /// `&&` and `||`. They, and the next three levels, are never mixed without parentheses: WGSL forbids it, and
    /// readers are glad of it.
    Logical,
    Comparison,
    Bitwise,
    Shift,
    Sum,
    Product,
    Prefix,
    Postfix,
}

/// In a template, `$0` to `$9` are operands, `$*` is all of them between commas, `$t` is the result's type, `$r` is the
/// result's name, and `$p` is the part that the instruction picks: a member's name, some lanes or a known index.
/// An operand gets parentheses where its neighbours in the template call for them. One that stands
/// twice is computed once, before; one that is left out is not computed for this instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    /// The first operand as it is.
    Transparent,
    /// An operator between the two operands.
    Binary(&'static str, Precedence),
    /// This function, called with all the operands.
    Call(Cow<'static, str>),
    /// This method of the first operand, called with the others.
    Method(&'static str),
    Expression(Cow<'static, str>, Precedence),
    /// Whole statements, one a line, with their semicolons. If there is a result, `$r` has been declared for them.
    Statements(Cow<'static, str>),
    /// What may only follow the `=` of a declaration.
    Initializer(Cow<'static, str>),
}

impl Form {
    pub const STORE: Self = Self::Statements(Cow::Borrowed(Self::STORE_TEMPLATE));
    pub(super) const STORE_TEMPLATE: &str = "$0 = $1;";

    pub fn call(function: impl Into<Cow<'static, str>>) -> Self {
        Self::Call(function.into())
    }

    /// An expression that needs no parentheses anywhere.
    pub fn postfix(template: impl Into<Cow<'static, str>>) -> Self {
        Self::Expression(template.into(), Precedence::Postfix)
    }

    pub fn prefix(template: impl Into<Cow<'static, str>>) -> Self {
        Self::Expression(template.into(), Precedence::Prefix)
    }

    pub fn statements(template: impl Into<Cow<'static, str>>) -> Self {
        Self::Statements(template.into())
    }

    /// How the form uses its operands, from one look at its template.
    #[inline]
    pub(super) fn usage(&self) -> Usage {
        let mut usage = Usage::default();
        match self {
            Self::Transparent => usage.named[0] = 1,
            Self::Binary(..) | Self::Call(_) | Self::Method(_) => usage.all = 1,
            Self::Expression(template, _) | Self::Statements(template) | Self::Initializer(template) => {
                let mut bytes = template.bytes();
                while let Some(byte) = bytes.next() {
                    match byte {
                        b'$' => match bytes.next() {
                            Some(b'*') => usage.all += 1,
                            Some(digit @ b'0'..=b'9') => usage.named[usize::from(digit - b'0')] += 1,
                            _ => {}
                        },
                        b'\n' => usage.follows_write = matches!(self, Self::Statements(_)),
                        _ => {}
                    }
                }
            }
        }
        let may_skip = matches!(self, Self::Binary(_, own) | Self::Expression(_, own) if *own <= Precedence::Logical);
        usage.is_conditional = may_skip || usage.follows_write;
        usage
    }
}

#[derive(Default)]
pub(super) struct Usage {
    /// How often every operand is written, and how often each of the first ten is besides.
    all: u16,
    named: [u16; 10],
    /// Whether an operand might not be evaluated.
    pub is_conditional: bool,
    /// Whether the operands might be evaluated after a write.
    pub follows_write: bool,
}

impl Usage {
    /// How often the operand at `index` is written.
    pub fn times(&self, index: usize) -> u32 {
        u32::from(self.all) + self.named.get(index).map_or(0, |&times| times.into())
    }
}

/// The spelling that C's descendants share, if `inst` has one. It takes no notice of types: a dialect first picks out
/// what it spells otherwise.
pub fn spell_operator(context: Context<'_>, inst: Inst) -> Option<Form> {
    use Precedence::{Bitwise, Comparison, Conditional, Logical, Product, Shift, Sum};
    let Context { module, function, names, .. } = context;
    let global = function.operands(inst).first().and_then(|first| first.as_global());
    let (op, ty) = (function[inst].op, function[inst].ty);
    let lane = |index: u32| Form::postfix(["$0.x", "$0.y", "$0.z", "$0.w"][index as usize % 4]);
    Some(match op {
        Op::Add => Form::Binary("+", Sum),
        Op::Sub => Form::Binary("-", Sum),
        Op::Mul | Op::Scale | Op::MatrixMul => Form::Binary("*", Product),
        Op::Div => Form::Binary("/", Product),
        Op::Rem => Form::Binary("%", Product),
        Op::And if ty == ir::Type::BOOL => Form::Binary("&&", Logical),
        Op::Or if ty == ir::Type::BOOL => Form::Binary("||", Logical),
        Op::And => Form::Binary("&", Bitwise),
        Op::Or => Form::Binary("|", Bitwise),
        Op::Xor => Form::Binary("^", Bitwise),
        Op::ShiftLeft => Form::Binary("<<", Shift),
        Op::ShiftRight => Form::Binary(">>", Shift),
        _ if let Some(operator) = comparison(op) => Form::Binary(operator, Comparison),
        Op::Negate => Form::prefix("-$0"),
        Op::Not => Form::prefix(if ty.is_bool() { "!$0" } else { "~$0" }),
        Op::Select if module.types.is_logical_pointer(ty) => return None,
        Op::Select => Form::Expression("$0 ? $1 : $2".into(), Conditional),
        Op::Construct | Op::Splat | Op::Convert => Form::postfix("$t($*)"),
        Op::Load => Form::Transparent,
        Op::Store => Form::STORE,
        Op::StoreLanes(_) => Form::statements("$0.$p = $1;"),
        Op::Dereference => Form::Transparent,
        Op::Member(_) if global.is_some_and(|block| names.globals[block].is_empty()) => Form::postfix("$p"),
        Op::Member(_) | Op::Swizzle(_) => Form::postfix("$0.$p"),
        Op::Element => match module.as_u32(function.operands(inst)[1]) {
            Some(index) if index < 4 && module.types.pointee(context.operand_type(inst, 0)).is_vector() => lane(index),
            Some(index) if index <= i32::MAX as u32 => Form::postfix("$0[$p]"),
            _ => Form::postfix("$0[$1]"),
        },
        Op::ExtractLane => Form::postfix("$0[$1]"),
        Op::Extract(index) => match context.operand_type(inst, 0) {
            whole if whole.is_vector() => lane(index),
            whole if module.types.as_struct(whole).is_some() => Form::postfix("$0.$p"),
            _ => Form::postfix("$0[$p]"),
        },
        Op::Insert(_) if module.types.as_struct(ty).is_some() => Form::statements("$r = $0;\n$r.$p = $1;"),
        Op::Insert(_) => Form::statements("$r = $0;\n$r[$p] = $1;"),
        Op::InsertLane => Form::statements("$r = $0;\n$r[$2] = $1;"),
        Op::Call(callee) => Form::call(names.functions[callee].to_string()),
        Op::Return => Form::statements(if function.operands(inst).is_empty() { "return;" } else { "return $0;" }),
        Op::Discard | Op::Demote => Form::statements("discard;"),
        Op::Unreachable => Form::statements(""),
        _ => return None,
    })
}

/// The name of the function for `op`, where the languages that have one agree on it.
pub fn common_function(op: Op) -> Option<&'static str> {
    use Op::*;
    Some(match op {
        Abs | Sign | Min | Max | Clamp | Step | Floor | Ceil | Trunc | Round | Radians | Degrees | Pow | Sqrt => {
            op.name()
        }
        Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh => op.name(),
        Exp | Exp2 | Log | Log2 | Any | All | Dot | Length | Distance | Cross | Normalize | Reflect | Refract => {
            op.name()
        }
        Transpose | Determinant | Fwidth => op.name(),
        SmoothStep => "smoothstep",
        FaceForward => "faceforward",
        IsNan => "isnan",
        IsInfinite => "isinf",
        _ => return None,
    })
}

/// The error for an instruction that `language` has no spelling for.
pub fn cannot_spell(context: Context<'_>, inst: Inst, language: &str) -> base::Diagnostic {
    let what = context.module.describe(context.function, inst);
    base::Diagnostic::unsupported(context.function.spans[inst], format!("{what} in {language}"))
}

/// The operator, if `op` is a comparison.
pub fn comparison(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::Equal => "==",
        Op::NotEqual => "!=",
        Op::Less => "<",
        Op::LessEqual => "<=",
        Op::Greater => ">",
        Op::GreaterEqual => ">=",
        _ => return None,
    })
}

/// Whether `inst` clamps floats to the range from zero to one.
pub fn is_saturation(context: Context<'_>, inst: Inst) -> bool {
    let bound = |index| {
        context
            .module
            .as_splat(context.function.operands(inst)[index])
            .map(ir::Number::to_float)
    };
    let data = &context.function[inst];
    matches!(data.op, Op::Clamp | Op::ClampNumber)
        && data.ty.is_float()
        && (bound(1), bound(2)) == (Some(0.0), Some(1.0))
}
