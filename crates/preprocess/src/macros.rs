//! The table of macros, and how definitions enter and leave it.

use std::rc::Rc;

use base::{Diagnostic, HashMap, Result, SideTable, Span, Symbol};

use crate::lexer::{Lexeme, Lexer};
use crate::preprocessor::Preprocessor;
use crate::{Language, Punctuation};

#[derive(Default)]
pub struct Macros {
    pub entries: SideTable<Symbol, Entry>,
    /// What `#pragma push_macro` saved.
    pub saved: HashMap<Symbol, Vec<Option<Rc<Macro>>>>,
    /// `GL_EXT_spirv_intrinsics` is on, so a header may define the macros of the extensions that it implements.
    pub may_define_extensions: bool,
    /// The place of each parameter of the macro that is being defined.
    parameters: HashMap<Symbol, usize>,
}

#[derive(Clone, Default)]
pub struct Entry {
    pub definition: Option<Rc<Macro>>,
    /// Its expansion is being rescanned.
    pub active: bool,
    /// The name has been met, so it has had its chance to be predefined.
    settled: bool,
}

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

impl Macros {
    /// Whether `name` is known not to be a macro.
    #[inline]
    pub fn is_plain(&self, name: Symbol) -> bool {
        self.entries[name].settled && self.entries[name].definition.is_none()
    }

    /// Gives the earlier definition.
    fn set(&mut self, name: Symbol, definition: Option<Macro>) -> Option<Rc<Macro>> {
        self.entries[name].settled = true;
        std::mem::replace(&mut self.entries[name].definition, definition.map(Rc::new))
    }
}

impl Macro {
    fn is_same(&self, other: &Macro) -> bool {
        let key = |(index, part): (usize, &Part)| {
            (part.lexeme.kind, part.lexeme.spaced && index > 0 && !part.pasted, part.stringized, part.pasted)
        };
        let place = |part: &Part| if let Operand::Parameter(place) = part.operand { Some(place) } else { None };
        self.form == other.form
            && self.body.iter().enumerate().map(key).eq(other.body.iter().enumerate().map(key))
            && self.body.iter().map(place).eq(other.body.iter().map(place))
    }
}

impl Preprocessor<'_> {
    /// Defines the macros that the user gives.
    pub fn define_all(&mut self, defines: &[(String, String)]) {
        for (name, body) in defines {
            let line = self.read_text(&format!("{name} {body}").replace(['\r', '\n'], " "));
            match macro_name(&line, Span::NONE).and_then(|name| Ok((name, self.parse_macro(Span::NONE, &line[1..])?))) {
                Ok((name, definition)) => {
                    self.macros.set(name, Some(definition));
                }
                Err(error) => self.report(error.note(Span::NONE, format!("in the definition of `{name}`"))),
            }
        }
    }

    /// The tokens of a line that is in no file.
    pub fn read_text(&mut self, text: &str) -> Vec<Lexeme> {
        let mut line = Vec::new();
        Lexer::new(text.into(), 0, self.language).read_line(self.interner, &mut line);
        for lexeme in line.iter_mut() {
            lexeme.span = Span::NONE;
        }
        line
    }

    /// Defines one of the language's own macros, given what follows its name in a `#define`.
    pub fn define_by_text(&mut self, name: Symbol, text: &str) {
        let line = self.read_text(text);
        let definition = self.parse_macro(Span::NONE, &line).ok();
        self.macros.set(name, definition);
    }

    /// Gives `name` the meaning that the language starts it with, unless it has been met before.
    pub fn settle(&mut self, name: Symbol) {
        if std::mem::replace(&mut self.macros.entries[name].settled, true) {
            return;
        }
        let computed = match &self.interner[name] {
            "__LINE__" => Computed::Line,
            "__FILE__" => Computed::File,
            "__COUNTER__" => Computed::Counter,
            "__VERSION__" if self.language == Language::Glsl => Computed::Version,
            text => return (self.predefined)(text).map_or((), |text| self.define_by_text(name, &text)),
        };
        self.macros.set(name, Some(Macro { span: Span::NONE, form: Form::Computed(computed), body: Vec::new() }));
    }

    pub fn definition(&mut self, name: Symbol) -> Option<&Rc<Macro>> {
        self.settle(name);
        self.macros.entries[name].definition.as_ref()
    }

    pub fn is_defined(&mut self, name: Symbol) -> bool {
        self.definition(name).is_some() || &self.interner[name] == "__has_include"
    }

    pub fn define(&mut self, line: &[Lexeme], span: Span) -> Result<()> {
        let name = self.changeable_name(line, span)?;
        if !self.macros.may_define_extensions {
            self.settle(name);
        }
        let definition = self.parse_macro(line[0].span, &line[1..])?;
        let is_same = self.macros.entries[name].definition.as_ref().is_some_and(|it| it.is_same(&definition));
        match self.macros.set(name, Some(definition)) {
            Some(earlier) if !is_same => {
                let message = format!("the macro `{}` is redefined differently", &self.interner[name]);
                Err(self.objection(line[0].span, message).note(earlier.span, "it was defined before"))
            }
            _ => Ok(()),
        }
    }

    pub fn undefine(&mut self, line: &[Lexeme], span: Span) -> Result<()> {
        let name = self.changeable_name(line, span)?;
        self.macros.set(name, None);
        self.expect_no_more(&line[1..]);
        Ok(())
    }

    fn changeable_name(&self, line: &[Lexeme], span: Span) -> Result<Symbol> {
        let name = macro_name(line, span)?;
        let text = &self.interner[name];
        let built_in = self.version.es && matches!(text, "__LINE__" | "__FILE__" | "__VERSION__");
        let extension = self.language == Language::Glsl && text.starts_with("GL_");
        if text == "defined" || built_in || extension && !self.macros.may_define_extensions {
            return Err(Diagnostic::error(line[0].span, format!("the macro name `{text}` is reserved")));
        }
        Ok(name)
    }

    /// Parses what follows the macro's name, which is at `span`.
    fn parse_macro(&mut self, span: Span, line: &[Lexeme]) -> Result<Macro> {
        self.macros.parameters.clear();
        let (form, body) = match line {
            [open, rest @ ..] if open.is(Punctuation::LeftParen) && !open.spaced => {
                let close = rest.iter().position(|it| it.is(Punctuation::RightParen));
                let close = close.ok_or_else(|| Diagnostic::error(open.span, "missing `)` after the parameters"))?;
                (self.parse_parameters(&rest[..close], open.span)?, &rest[close + 1..])
            }
            body => (Form::Object, body),
        };
        let mut parts = Vec::with_capacity(body.len());
        self.parse_body(body, form, &mut parts)?;
        Ok(Macro { span, form, body: parts })
    }

    fn parse_parameters(&mut self, list: &[Lexeme], span: Span) -> Result<Form> {
        if list.is_empty() {
            return Ok(Form::Function { parameters: 0, variadic: false });
        }
        let mut variadic = false;
        for parameter in list.split(|it| it.is(Punctuation::Comma)) {
            let span = parameter.first().map_or(span, |first| first.span);
            let name = match parameter {
                _ if variadic => return Err(Diagnostic::error(span, "`...` must be the last parameter")),
                [dots] if dots.is(Punctuation::Ellipsis) => Some(self.interner.intern("__VA_ARGS__")),
                [name, dots] if dots.is(Punctuation::Ellipsis) => name.word(),
                [name] => name.word(),
                _ => None,
            };
            let name = name.ok_or_else(|| Diagnostic::error(span, "expected the name of a parameter"))?;
            variadic = parameter.last().is_some_and(|last| last.is(Punctuation::Ellipsis));
            if self.macros.parameters.insert(name, self.macros.parameters.len()).is_some() {
                return Err(Diagnostic::error(span, format!("two parameters are named `{}`", &self.interner[name])));
            }
        }
        Ok(Form::Function { parameters: self.macros.parameters.len(), variadic })
    }

    fn parse_body(&self, mut body: &[Lexeme], form: Form, parts: &mut Vec<Part>) -> Result<()> {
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
            let place = lexeme.word().and_then(|word| self.macros.parameters.get(&word));
            let operand = place.map_or(Operand::Token, |&place| Operand::Parameter(place));
            parts.push(Part { lexeme, operand, stringized, pasted });
            if let Form::Function { parameters, variadic: true } = form
                && lexeme.word().is_some_and(|word| &self.interner[word] == "__VA_OPT__")
            {
                let content = parenthesized(body);
                let content = content.ok_or_else(|| Diagnostic::error(lexeme.span, "expected `__VA_OPT__(...)`"))?;
                if let Some(inner) = content.iter().find(|it| it.kind == lexeme.kind) {
                    return Err(Diagnostic::error(inner.span, "`__VA_OPT__` cannot be nested"));
                }
                let after = parts.len();
                self.parse_body(content, Form::Function { parameters, variadic: false }, parts)?;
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
    line.first().and_then(Lexeme::word).ok_or_else(|| Diagnostic::error(span, "expected the name of a macro"))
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
