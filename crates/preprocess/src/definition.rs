//! What a macro is made of, and how the line of a `#define` says so.

use base::{Diagnostic, HashMap, Interner, Result, Span, Symbol};

use crate::Punctuation;
use crate::lexer::Lexeme;

pub struct Macro {
    pub span: Span,
    pub form: Form,
    pub body: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Object,
    /// The count includes the variadic parameter, which is last.
    Function {
        parameters: usize,
        variadic: bool,
    },
    Computed(Computed),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Computed {
    Line,
    File,
    Counter,
    Version,
}

/// A token of a macro's body, with the `#` and `##` before it.
pub struct Part {
    pub lexeme: Lexeme,
    pub operand: Operand,
    pub stringized: bool,
    pub pasted: bool,
}

#[derive(Clone, Copy)]
pub enum Operand {
    Token,
    Parameter(usize),
    /// `__VA_OPT__`, whose content is the next so many parts.
    Optional(usize),
}

impl Macro {
    /// Whether defining this where `other` is defined changes nothing, which C allows.
    pub fn is_same(&self, other: &Macro) -> bool {
        let key = |(index, part): (usize, &Part)| {
            (
                part.lexeme.kind,
                part.lexeme.spaced && index > 0 && !part.pasted,
                part.stringized,
                part.pasted,
            )
        };
        let place = |part: &Part| if let Operand::Parameter(place) = part.operand { Some(place) } else { None };
        self.form == other.form
            && self.body.iter().enumerate().map(key).eq(other.body.iter().enumerate().map(key))
            && self.body.iter().map(place).eq(other.body.iter().map(place))
    }
}

#[derive(Default)]
pub struct DefinitionParser {
    /// The place of each parameter of the macro that is being defined. The table serves one macro after another.
    parameters: HashMap<Symbol, usize>,
}

impl DefinitionParser {
    /// Parses what follows the macro's name, which is at `span`.
    pub fn parse(&mut self, span: Span, line: &[Lexeme], interner: &mut Interner) -> Result<Macro> {
        self.parameters.clear();
        let (form, body) = match line {
            [open, rest @ ..] if open.is(Punctuation::LeftParen) && !open.spaced => {
                let close = rest.iter().position(|it| it.is(Punctuation::RightParen));
                let close = close.ok_or_else(|| Diagnostic::error(open.span, "missing `)` after the parameters"))?;
                (self.parse_parameters(&rest[..close], open.span, interner)?, &rest[close + 1..])
            }
            body => (Form::Object, body),
        };
        let mut parts = Vec::with_capacity(body.len());
        self.parse_body(body, form, &mut parts, interner)?;
        Ok(Macro { span, form, body: parts })
    }

    fn parse_parameters(&mut self, list: &[Lexeme], span: Span, interner: &mut Interner) -> Result<Form> {
        if list.is_empty() {
            return Ok(Form::Function { parameters: 0, variadic: false });
        }
        let mut variadic = false;
        for parameter in list.split(|it| it.is(Punctuation::Comma)) {
            let span = parameter.first().map_or(span, |first| first.span);
            let name = match parameter {
                _ if variadic => return Err(Diagnostic::error(span, "`...` must be the last parameter")),
                [dots] if dots.is(Punctuation::Ellipsis) => Some(interner.intern("__VA_ARGS__")),
                [name, dots] if dots.is(Punctuation::Ellipsis) => name.word(),
                [name] => name.word(),
                _ => None,
            };
            let name = name.ok_or_else(|| Diagnostic::error(span, "expected the name of a parameter"))?;
            variadic = parameter.last().is_some_and(|last| last.is(Punctuation::Ellipsis));
            if self.parameters.insert(name, self.parameters.len()).is_some() {
                return Err(Diagnostic::error(span, format!("two parameters are named `{}`", &interner[name])));
            }
        }
        Ok(Form::Function { parameters: self.parameters.len(), variadic })
    }

    fn parse_body(&self, mut body: &[Lexeme], form: Form, parts: &mut Vec<Part>, interner: &Interner) -> Result<()> {
        let start = parts.len();
        while let Some(first) = body.first() {
            let pasted = first.is(Punctuation::HashHash);
            body = &body[body.iter().take_while(|it| it.is(Punctuation::HashHash)).count()..];
            if pasted && (parts.len() == start || body.is_empty()) {
                return Err(Diagnostic::error(first.span, "`##` needs a token on either side"));
            }
            let lead = body[0];
            let stringized = form != Form::Object && lead.is(Punctuation::Hash) && body.len() > 1;
            let lexeme = Lexeme { spaced: lead.spaced, ..body[usize::from(stringized)] };
            body = &body[1 + usize::from(stringized)..];
            let place = lexeme.word().and_then(|word| self.parameters.get(&word));
            let operand = place.map_or(Operand::Token, |&place| Operand::Parameter(place));
            parts.push(Part { lexeme, operand, stringized, pasted });
            if let Form::Function { parameters, variadic: true } = form
                && lexeme.word().is_some_and(|word| &interner[word] == "__VA_OPT__")
            {
                let content = parenthesized(body);
                let content = content.ok_or_else(|| Diagnostic::error(lexeme.span, "expected `__VA_OPT__(...)`"))?;
                if let Some(inner) = content.iter().find(|it| it.kind == lexeme.kind) {
                    return Err(Diagnostic::error(inner.span, "`__VA_OPT__` cannot be nested"));
                }
                let after = parts.len();
                self.parse_body(content, Form::Function { parameters, variadic: false }, parts, interner)?;
                parts[after - 1].operand = Operand::Optional(parts.len() - after);
                body = &body[content.len() + 2..];
            } else if place.is_none() && form != Form::Object && lead.is(Punctuation::Hash) {
                return Err(Diagnostic::error(lead.span, "`#` must be followed by a parameter"));
            }
        }
        Ok(())
    }
}

/// The name with which a directive's `line` starts.
pub fn macro_name(line: &[Lexeme], directive: Span) -> Result<Symbol> {
    let span = line.first().map_or(directive, |first| first.span);
    line.first()
        .and_then(Lexeme::word)
        .ok_or_else(|| Diagnostic::error(span, "expected the name of a macro"))
}

/// What stands between the `(` that starts `lexemes` and its `)`.
fn parenthesized(lexemes: &[Lexeme]) -> Option<&[Lexeme]> {
    let mut depth = 0;
    let close = lexemes.iter().position(|lexeme| {
        depth += i32::from(lexeme.is(Punctuation::LeftParen)) - i32::from(lexeme.is(Punctuation::RightParen));
        depth <= 0
    });
    lexemes.get(1..close?)
}
