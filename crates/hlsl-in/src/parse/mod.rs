//! Parses tokens into the [syntax tree](crate::syntax).
//!
//! As in C, the grammar depends on which names are types. The parser keeps only that much about each name.

mod annotation;
mod declaration;
mod expression;
pub mod number;
mod statement;
mod types;

use base::{Diagnostic, Diagnostics, Interner, Result, SideTable, Span, Symbol, limits};
use preprocess::{Punctuation, Token, TokenKind};

use crate::syntax::{Declaration, Ident, Modifiers};
use crate::{Dialect, Options, objects, scalars};

/// The operators that a struct may overload. `()` and `[]` are listed by their first half.
pub const OVERLOADABLE: &[&str] = &[
    "+", "-", "*", "/", "%", "&", "|", "^", "~", "!", "<<", ">>", "<", ">", "<=", ">=", "==", "!=", "&&", "||", "(",
    "[",
];

/// The name under which the overloads of an operator are declared.
pub fn operator_name(operator: &str) -> String {
    format!("operator{}", operator.replace('(', "()").replace('[', "[]"))
}

/// Gives `None` after a syntax error.
pub fn parse(
    tokens: Vec<Token>,
    interner: &mut Interner,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Declaration>> {
    if interner.find("operator").is_some() {
        OVERLOADABLE.iter().for_each(|operator| _ = interner.intern(&operator_name(operator)));
    }
    let (tokens, packings) = take_pragmas(tokens, interner);
    let errors = diagnostics.error_count();
    let (kinds, shadowed) = Default::default();
    let mut parser =
        Parser { tokens, at: 0, interner, options, diagnostics, packings, kinds, shadowed, depth: 0, in_angles: false };
    let declarations = parser.many(|parser| parser.token().kind == TokenKind::End, Parser::declaration);
    (parser.diagnostics.error_count() == errors).then_some(declarations)
}

/// Removes the directives, and lists the token from which each `#pragma pack_matrix` holds.
fn take_pragmas(mut tokens: Vec<Token>, interner: &Interner) -> (Vec<Token>, Vec<(usize, Modifiers)>) {
    let (mut packings, mut kept, mut in_directive) = (Vec::new(), 0, false);
    tokens.retain(|token| {
        match token.kind {
            TokenKind::Directive(_) => in_directive = true,
            TokenKind::EndOfDirective => in_directive = false,
            TokenKind::Word(word) if in_directive => match interner[word].to_ascii_lowercase().as_str() {
                "row_major" => packings.push((kept, Modifiers::PACK_ROWS)),
                "column_major" => packings.push((kept, Modifiers::PACK_COLUMNS)),
                _ => {}
            },
            _ if in_directive => {}
            _ => {
                kept += 1;
                return true;
            }
        }
        false
    });
    (tokens, packings)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum NameKind {
    Value,
    Type,
    TypeTemplate,
    /// A function or a variable.
    ValueTemplate,
}

struct Parser<'a> {
    tokens: Vec<Token>,
    at: usize,
    interner: &'a Interner,
    options: &'a Options,
    diagnostics: &'a mut Diagnostics,
    packings: Vec<(usize, Modifiers)>,
    kinds: SideTable<Symbol, Option<NameKind>>,
    /// What to restore when scopes close. The members of a struct or a namespace that are types stay known.
    shadowed: Vec<(Symbol, NameKind)>,
    depth: usize,
    /// Whether `>` ends a list of template arguments.
    in_angles: bool,
}

impl<'a> Parser<'a> {
    fn token_at(&self, at: usize) -> Token {
        self.tokens[at.min(self.tokens.len() - 1)]
    }

    fn token(&self) -> Token {
        self.token_at(self.at)
    }

    fn advance(&mut self) -> Span {
        self.at += 1;
        self.previous()
    }

    fn previous(&self) -> Span {
        self.token_at(self.at.saturating_sub(1)).span
    }

    /// The word at `at`; empty for any other token.
    fn word_at(&self, at: usize) -> &'a str {
        if let TokenKind::Word(symbol) = self.token_at(at).kind { &self.interner[symbol] } else { "" }
    }

    fn word(&self) -> &'a str {
        self.word_at(self.at)
    }

    fn is_at(&self, at: usize, punctuation: Punctuation) -> bool {
        self.token_at(at).kind == TokenKind::Punctuation(punctuation)
    }

    fn is(&self, punctuation: Punctuation) -> bool {
        self.is_at(self.at, punctuation)
    }

    fn eat(&mut self, punctuation: Punctuation) -> bool {
        let found = self.is(punctuation);
        self.at += usize::from(found);
        found
    }

    fn eat_word(&mut self, word: &str) -> bool {
        let found = self.word() == word;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, punctuation: Punctuation) -> Result<Span> {
        if self.is(punctuation) {
            return Ok(self.advance());
        }
        let mut error = self.expected(&format!("`{}`", punctuation.text()));
        if punctuation == Punctuation::Semicolon {
            error.span = self.previous();
        }
        Err(error)
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let found = match self.token().kind {
            TokenKind::Word(text) | TokenKind::Number(text) => format!("`{}`", &self.interner[text]),
            TokenKind::Punctuation(punctuation) => format!("`{}`", punctuation.text()),
            TokenKind::String(_) | TokenKind::Character(_) => "quoted text".to_owned(),
            _ => "the end of the file".to_owned(),
        };
        Diagnostic::error(self.token().span.or(self.previous()), format!("expected {what}, found {found}"))
    }

    /// Any word, even a keyword.
    fn any_word(&mut self) -> Result<Ident> {
        let TokenKind::Word(symbol) = self.token().kind else { return Err(self.expected("a name")) };
        Ok(Ident { symbol, span: self.advance() })
    }

    fn ident(&mut self) -> Result<Ident> {
        if self.is_reserved(self.word()) { Err(self.expected("a name")) } else { self.any_word() }
    }

    fn is_reserved(&self, word: &str) -> bool {
        self.is_keyword(word)
            || !self.is_lax() && scalars::named(word, self.options).is_some_and(|ty| ty.shape() != sema::Shape::Scalar)
    }

    fn is_keyword(&self, word: &str) -> bool {
        match word {
            "break" | "case" | "cbuffer" | "class" | "const" | "continue" | "default" | "discard" | "do" | "else"
            | "enum" | "extern" | "false" | "for" | "groupshared" | "if" | "in" | "inline" | "inout" | "namespace"
            | "out" | "return" | "static" | "struct" | "switch" | "tbuffer" | "true" | "typedef" | "uniform"
            | "while" => true,
            "bool" | "centroid" | "column_major" | "double" | "export" | "float" | "goto" | "half" | "int" | "line"
            | "lineadj" | "linear" | "nointerpolation" | "noperspective" | "operator" | "point" | "register"
            | "row_major" | "shared" | "sizeof" | "snorm" | "template" | "this" | "triangle" | "triangleadj"
            | "typename" | "union" | "unorm" | "unsigned" | "using" | "void" | "volatile" => !self.is_lax(),
            _ => false,
        }
    }

    fn is_lax(&self) -> bool {
        self.options.dialect == Dialect::Glslang
    }

    fn kind(&mut self, symbol: Symbol) -> NameKind {
        let (name, options) = (&self.interner[symbol], self.options);
        *self.kinds[symbol].get_or_insert_with(|| match name {
            "vector" | "matrix" | "integral_constant" | "Literal" | "SpirvType" | "SpirvOpaqueType"
            | "ext_result_id" | "ext_type" => NameKind::TypeTemplate,
            "RayDesc" | "BuiltInTriangleIntersectionAttributes" => NameKind::Type,
            "static_cast" | "RawBufferLoad" | "RawBufferStore" | "static_pointer_cast" | "reinterpret_pointer_cast" => {
                NameKind::ValueTemplate
            }
            _ if scalars::named(name, options).is_some() => NameKind::Type,
            _ if objects::class_named(objects::modern_name(name, options)).is_some() => NameKind::TypeTemplate,
            _ => NameKind::Value,
        })
    }

    /// Says what `name` is until the innermost scope closes.
    fn shadow(&mut self, name: Symbol, kind: NameKind) {
        let old = self.kind(name);
        if old != kind {
            self.shadowed.push((name, old));
            self.kinds[name] = Some(kind);
        }
    }

    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mark = self.shadowed.len();
        let result = self.nested(limits::BLOCK_DEPTH, parse);
        for (name, kind) in self.shadowed.drain(mark..).rev() {
            self.kinds[name] = Some(kind);
        }
        result
    }

    fn nested<T>(&mut self, limit: limits::Limit, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        limit.check(self.depth + 1, self.token().span)?;
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Items up to the end of a list, going on after one that is wrong.
    fn many<T>(&mut self, is_end: impl Fn(&Self) -> bool, item: impl Fn(&mut Self) -> Result<T>) -> Vec<T> {
        let mut items = Vec::new();
        while !is_end(self) && self.token().kind != TokenKind::End {
            let start = self.at;
            match item(self) {
                Ok(item) => items.push(item),
                Err(error) => {
                    self.diagnostics.push(error);
                    self.recover(start);
                }
            }
        }
        items
    }

    /// Skips the rest of the statement or declaration that began at `start`.
    fn recover(&mut self, start: usize) {
        let (failed, mut open) = (self.at, 0usize);
        (self.at, self.in_angles) = (if self.diagnostics.is_full() { self.tokens.len() } else { start }, false);
        while self.token().kind != TokenKind::End {
            if self.is(Punctuation::RightBrace) && open == 0 && self.at > start {
                return;
            }
            open = (open + usize::from(self.is(Punctuation::LeftBrace)))
                .saturating_sub(self.is(Punctuation::RightBrace).into());
            let is_last = open == 0 && (self.is(Punctuation::Semicolon) || self.is(Punctuation::RightBrace));
            self.at += 1;
            if is_last && self.at > failed {
                return;
            }
        }
    }

    /// `{`, items in a scope of their own, and `}`.
    fn braced<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect(Punctuation::LeftBrace)?;
        let items = self.scoped(|parser| Ok(parser.many(|parser| parser.is(Punctuation::RightBrace), item)))?;
        self.expect(Punctuation::RightBrace).map(|_| items)
    }

    /// Items between commas, up to and including `close`.
    fn separated<T>(&mut self, close: Punctuation, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let outer = std::mem::replace(&mut self.in_angles, close == Punctuation::Greater);
        let mut items = Vec::new();
        while !self.eat_closing(close) {
            if !items.is_empty() && !self.eat(Punctuation::Comma) {
                return Err(self.expected(&format!("`,` or `{}`", close.text())));
            }
            if !items.is_empty() && close == Punctuation::RightBrace && self.eat(close) {
                break;
            }
            items.push(item(self)?);
        }
        self.in_angles = outer;
        Ok(items)
    }

    /// Takes the first half of a `>>` for a `>`.
    fn eat_closing(&mut self, close: Punctuation) -> bool {
        let is_double = close == Punctuation::Greater && self.is(Punctuation::ShiftRight);
        if is_double {
            self.tokens[self.at].kind = TokenKind::Punctuation(close);
        }
        is_double || self.eat(close)
    }

    /// Skips from `open` to the `close` that matches it.
    fn skip_group(&mut self, open: Punctuation, close: Punctuation) -> Result<()> {
        self.expect(open)?;
        let mut depth = 1;
        while depth > 0 {
            if self.token().kind == TokenKind::End {
                self.expect(close)?;
            }
            depth = depth + usize::from(self.is(open)) - usize::from(self.is(close));
            self.at += 1;
        }
        Ok(())
    }
}
