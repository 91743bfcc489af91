//! Parses tokens into the [syntax tree](crate::syntax).
//!
//! As in C, the grammar depends on which names are types. The parser keeps only that much about each name.

mod annotation;
mod declaration;
mod expression;
pub mod number;
mod statement;
mod types;
mod word;

use base::{Diagnostic, Diagnostics, Handle, Interner, Result, Span, Symbol, limits};
use bumpalo::Bump;
use preprocess::{Directive, Punctuation, Token, TokenKind, Unit};
use smallvec::SmallVec;

use self::word::{NameKind, Word};
use crate::Options;
use crate::dialect::Rules;
use crate::syntax::{Declaration, Ident, Modifiers};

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
pub fn parse<'a>(
    unit: Unit,
    arena: &'a Bump,
    interner: &'a Interner,
    options: &'a Options,
    diagnostics: &mut Diagnostics,
) -> Option<&'a [Declaration<'a>]> {
    let mut parser = Parser {
        packings: packings(&unit.directives, interner),
        end: *unit.tokens.last()?,
        tokens: unit.tokens,
        at: 0,
        arena,
        interner,
        options,
        rules: options.rules(),
        diagnostics: std::mem::take(diagnostics),
        words: interner.spellings().map(|text| Word::new(text, options)).collect(),
        shadowed: Vec::new(),
        depth: 0,
        in_angles: false,
    };
    let declarations = parser.many(|parser| parser.token().kind == TokenKind::End, Parser::declaration);
    *diagnostics = parser.diagnostics;
    (!diagnostics.has_errors()).then_some(declarations)
}

/// Interns the names of the operators, if the source overloads any.
pub fn intern_operators(interner: &mut Interner) {
    if interner.find("operator").is_some() {
        OVERLOADABLE.iter().for_each(|operator| _ = interner.intern(&operator_name(operator)));
    }
}

/// Each `#pragma pack_matrix`, with the token from which it holds.
fn packings(directives: &[Directive], interner: &Interner) -> Vec<(usize, Modifiers)> {
    let packing = |token: &Token| match token.kind {
        TokenKind::Word(word) if interner[word].eq_ignore_ascii_case("row_major") => Some(Modifiers::PACK_ROWS),
        TokenKind::Word(word) if interner[word].eq_ignore_ascii_case("column_major") => Some(Modifiers::PACK_COLUMNS),
        _ => None,
    };
    directives.iter().filter_map(|it| Some((it.position, it.tokens.iter().rev().find_map(packing)?))).collect()
}

struct Parser<'a> {
    tokens: Vec<Token>,
    /// The last of them.
    end: Token,
    at: usize,
    arena: &'a Bump,
    interner: &'a Interner,
    options: &'a Options,
    rules: &'static Rules,
    diagnostics: Diagnostics,
    packings: Vec<(usize, Modifiers)>,
    /// By symbol.
    words: Vec<Word<'a>>,
    /// What to restore when scopes close. The members of a struct or a namespace that are types stay known.
    shadowed: Vec<(Symbol, NameKind)>,
    depth: usize,
    /// Whether `>` ends a list of template arguments.
    in_angles: bool,
}

impl<'a> Parser<'a> {
    fn token_at(&self, at: usize) -> Token {
        self.tokens.get(at).copied().unwrap_or(self.end)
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

    fn class_at(&self, at: usize) -> &Word<'a> {
        if let TokenKind::Word(symbol) = self.token_at(at).kind { &self.words[symbol.index()] } else { &Word::NONE }
    }

    fn class(&self) -> &Word<'a> {
        self.class_at(self.at)
    }

    /// The word at `at`; empty for any other token.
    fn word_at(&self, at: usize) -> &'a str {
        self.class_at(at).text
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
        if self.class().is_reserved { Err(self.expected("a name")) } else { self.any_word() }
    }

    fn kind(&self, name: Symbol) -> NameKind {
        self.words[name.index()].kind
    }

    fn set_kind(&mut self, name: Symbol, kind: NameKind) {
        self.words[name.index()].kind = kind;
    }

    /// Says what `name` is until the innermost scope closes.
    fn shadow(&mut self, name: Symbol, kind: NameKind) {
        let old = self.kind(name);
        if old != kind {
            self.shadowed.push((name, old));
            self.set_kind(name, kind);
        }
    }

    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mark = self.shadowed.len();
        let result = self.nested(limits::BLOCK_DEPTH, parse);
        for (name, kind) in self.shadowed.drain(mark..).rev() {
            self.words[name.index()].kind = kind;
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
    fn many<T: Copy>(&mut self, is_end: impl Fn(&Self) -> bool, item: impl Fn(&mut Self) -> Result<T>) -> &'a [T] {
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
        self.arena.alloc_slice_copy(&items)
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
    fn braced<T: Copy>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<&'a [T]> {
        self.expect(Punctuation::LeftBrace)?;
        let items = self.scoped(|parser| Ok(parser.many(|parser| parser.is(Punctuation::RightBrace), item)))?;
        self.expect(Punctuation::RightBrace).map(|_| items)
    }

    /// Items between commas, up to and including `close`.
    fn separated<T: Copy>(
        &mut self,
        close: Punctuation,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<&'a [T]> {
        let outer = std::mem::replace(&mut self.in_angles, close == Punctuation::Greater);
        let mut items = SmallVec::<[T; 4]>::new();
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
        Ok(self.arena.alloc_slice_copy(&items))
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
