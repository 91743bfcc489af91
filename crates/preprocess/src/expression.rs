//! The 64-bit integer expressions of `#if` and `#line`.

use base::{Diagnostic, Interner, Result, Span, limits};

use crate::lexer::Lexeme;
use crate::version::Version;
use crate::{Punctuation as P, TokenKind};

/// Takes one expression from the front of `lexemes`, whose macros have been expanded.
pub fn evaluate(lexemes: &mut &[Lexeme], span: Span, interner: &Interner, version: Version) -> Result<i64> {
    let mut evaluator = Evaluator { interner, rest: lexemes, span, names_are_errors: version.es, unused: 0 };
    let value = evaluator.expression(0, 0)?;
    *lexemes = &lexemes[lexemes.len() - evaluator.rest.len()..];
    Ok(value.bits)
}

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self { bits: truth.into(), unsigned: false }
    }
}

struct Evaluator<'a> {
    interner: &'a Interner,
    rest: &'a [Lexeme],
    /// Of the last token taken.
    span: Span,
    names_are_errors: bool,
    /// How many of the enclosing operands are short-circuited.
    unused: usize,
}

impl Evaluator<'_> {
    /// Reads an expression whose operators bind at least as tightly as `weakest`.
    fn expression(&mut self, weakest: u8, depth: usize) -> Result<Value> {
        let mut left = self.operand(depth + 1)?;
        while let Some(&Lexeme { kind: TokenKind::Punctuation(operator), span, .. }) = self.rest.first()
            && let Some(strength) = strength(operator).filter(|&strength| strength >= weakest)
        {
            self.expect(operator)?;
            let holds = left.bits != 0;
            left = if operator == P::Question {
                let yes = self.branch(holds, 0, depth)?;
                self.expect(P::Colon)?;
                let no = self.branch(!holds, 0, depth)?;
                Value { bits: if holds { yes.bits } else { no.bits }, unsigned: yes.unsigned || no.unsigned }
            } else {
                let used = !matches!((operator, holds), (P::AmpAmp, false) | (P::PipePipe, true));
                let right = self.branch(used, strength + 1, depth)?;
                match apply(operator, left, right) {
                    Some(value) => value,
                    // What is not evaluated cannot fail.
                    None if self.unused > 0 => left,
                    None => return Err(Diagnostic::error(span, "division by zero in a directive")),
                }
            };
        }
        Ok(left)
    }

    /// An operand whose value may not be `used`, in which case its errors of arithmetic do not count.
    fn branch(&mut self, used: bool, weakest: u8, depth: usize) -> Result<Value> {
        self.unused += usize::from(!used);
        let value = self.expression(weakest, depth + 1);
        self.unused -= usize::from(!used);
        value
    }

    fn operand(&mut self, depth: usize) -> Result<Value> {
        limits::EXPRESSION_DEPTH.check(depth, self.span)?;
        let Some(lexeme) = self.rest.split_off_first() else { return Err(self.error("expected a value after this")) };
        self.span = lexeme.span;
        match lexeme.kind {
            TokenKind::Number(text) => integer(&self.interner[text]).ok_or_else(|| self.error("expected an integer")),
            TokenKind::Character(text) => crate::character_value(&self.interner[text])
                .map(|bits| Value { bits, unsigned: false })
                .ok_or_else(|| self.error("expected one character")),
            TokenKind::Word(_) if let Some(name) = lexeme.word() => {
                if self.names_are_errors && self.unused == 0 {
                    Err(self.error(&format!("`{}` is not defined, which GLSL ES forbids", &self.interner[name])))
                } else {
                    Ok(false.into())
                }
            }
            TokenKind::Punctuation(P::LeftParen) => {
                let value = self.expression(0, depth)?;
                self.expect(P::RightParen)?;
                Ok(value)
            }
            TokenKind::Punctuation(operator @ (P::Plus | P::Minus | P::Tilde | P::Bang)) => {
                let value = self.operand(depth + 1)?;
                Ok(match operator {
                    P::Minus => Value { bits: value.bits.wrapping_neg(), ..value },
                    P::Tilde => Value { bits: !value.bits, ..value },
                    P::Bang => (value.bits == 0).into(),
                    _ => value,
                })
            }
            _ => Err(self.error("expected a value")),
        }
    }

    fn expect(&mut self, punctuation: P) -> Result<()> {
        match self.rest.split_off_first() {
            Some(next) if next.is(punctuation) => self.span = next.span,
            _ => return Err(self.error(&format!("expected `{}` after this", punctuation.text()))),
        }
        Ok(())
    }

    fn error(&self, message: &str) -> Diagnostic {
        Diagnostic::error(self.span, message)
    }
}

fn strength(operator: P) -> Option<u8> {
    Some(match operator {
        P::Question => 0,
        P::PipePipe => 1,
        P::AmpAmp => 2,
        P::Pipe => 3,
        P::Caret => 4,
        P::Amp => 5,
        P::EqualEqual | P::BangEqual => 6,
        P::Less | P::Greater | P::LessEqual | P::GreaterEqual => 7,
        P::ShiftLeft | P::ShiftRight => 8,
        P::Plus | P::Minus => 9,
        P::Star | P::Slash | P::Percent => 10,
        _ => return None,
    })
}

/// `None` for a division by zero.
fn apply(operator: P, left: Value, right: Value) -> Option<Value> {
    let shifts = matches!(operator, P::ShiftLeft | P::ShiftRight);
    let unsigned = left.unsigned || right.unsigned && !shifts;
    let [a, b] = [left, right].map(|it| if unsigned { i128::from(it.bits as u64) } else { i128::from(it.bits) });
    let wrapped = |wide: i128| Value { bits: wide as i64, unsigned };
    Some(match operator {
        P::PipePipe => (a != 0 || b != 0).into(),
        P::AmpAmp => (a != 0 && b != 0).into(),
        P::EqualEqual => (a == b).into(),
        P::BangEqual => (a != b).into(),
        P::Less => (a < b).into(),
        P::Greater => (a > b).into(),
        P::LessEqual => (a <= b).into(),
        P::GreaterEqual => (a >= b).into(),
        P::Pipe => wrapped(a | b),
        P::Caret => wrapped(a ^ b),
        P::Amp => wrapped(a & b),
        P::ShiftLeft => wrapped(a << (b as u64).min(64)),
        P::ShiftRight => wrapped(a >> (b as u64).min(64)),
        P::Plus => wrapped(a + b),
        P::Minus => wrapped(a - b),
        P::Star => wrapped(a.wrapping_mul(b)),
        P::Slash => wrapped(a.checked_div(b)?),
        _ => wrapped(a.checked_rem(b)?),
    })
}

fn integer(text: &str) -> Option<Value> {
    let number = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let (digits, radix) = match number.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&number[2..], 16),
        [b'0', b'b' | b'B', ..] => (&number[2..], 2),
        [b'0', ..] => (number, 8),
        _ => (number, 10),
    };
    let bits = u64::from_str_radix(digits, radix).ok()? as i64;
    Some(Value { bits, unsigned: bits < 0 || text.contains(['u', 'U']) })
}
