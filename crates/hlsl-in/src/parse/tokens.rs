//! Where the parser stands in the tokens, and what each word names there.

use base::{Diagnostic, Fix, Handle, Interner, Result, Span, Symbol};
use preprocess::{Punctuation, Token, TokenKind};

use super::NameKind;
use super::word::Word;
use crate::Options;
use crate::syntax::Ident;

pub struct Tokens<'a> {
    pub list: Vec<Token>,
    /// The last of them, which also stands for every position past it, so that looking ahead needs no bounds.
    end: Token,
    /// The position of the next token.
    pub at: usize,
    interner: &'a Interner,
    /// By symbol.
    pub words: Vec<Word<'a>>,
    /// What to restore when scopes close. The members of a struct or a namespace that are types stay known.
    shadowed: Vec<(Symbol, NameKind)>,
}

impl<'a> Tokens<'a> {
    /// `words` has what earlier text made of the first symbols.
    pub fn new(list: Vec<Token>, mut words: Vec<Word<'a>>, interner: &'a Interner, options: &Options) -> Option<Self> {
        let end = *list.last()?;
        words.extend(interner.spellings_after(words.len()).map(|text| Word::new(text, options)));
        Some(Self { list, end, at: 0, interner, words, shadowed: Vec::new() })
    }

    pub fn token_at(&self, at: usize) -> Token {
        self.list.get(at).copied().unwrap_or(self.end)
    }

    pub fn token(&self) -> Token {
        self.token_at(self.at)
    }

    /// Takes the next token, and gives its span.
    pub fn advance(&mut self) -> Span {
        self.at += 1;
        self.previous()
    }

    /// The span of the token that was taken last.
    pub fn previous(&self) -> Span {
        self.token_at(self.at.saturating_sub(1)).span
    }

    /// What is known of the word at `at`.
    pub fn class_at(&self, at: usize) -> &Word<'a> {
        if let Some(Token { kind: TokenKind::Word(symbol), .. }) = self.list.get(at) {
            &self.words[symbol.index()]
        } else {
            &Word::NONE
        }
    }

    pub fn class(&self) -> &Word<'a> {
        self.class_at(self.at)
    }

    /// The word at `at`; empty for any other token.
    pub fn word_at(&self, at: usize) -> &'a str {
        self.class_at(at).text
    }

    pub fn word(&self) -> &'a str {
        self.word_at(self.at)
    }

    #[inline]
    pub fn is_at(&self, at: usize, punctuation: Punctuation) -> bool {
        matches!(self.list.get(at), Some(Token { kind: TokenKind::Punctuation(found), .. }) if *found == punctuation)
    }

    pub fn is(&self, punctuation: Punctuation) -> bool {
        self.is_at(self.at, punctuation)
    }

    /// Takes the next token if it is this one.
    pub fn eat(&mut self, punctuation: Punctuation) -> bool {
        let found = self.is(punctuation);
        self.at += usize::from(found);
        found
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.word() == word;
        self.at += usize::from(found);
        found
    }

    #[inline]
    pub fn expect(&mut self, punctuation: Punctuation) -> Result<Span> {
        if self.is(punctuation) {
            Ok(self.advance())
        } else {
            Err(self.missing(punctuation))
        }
    }

    #[cold]
    fn missing(&self, punctuation: Punctuation) -> Diagnostic {
        let mut error = self.expected(&format!("`{}`", punctuation.text()));
        // The next token is usually on another line, and the mistake is on this one.
        if punctuation == Punctuation::Semicolon {
            error.span = self.previous();
            error.fix = Some(Fix::Terminate(self.previous()));
        }
        error
    }

    /// The error for finding the next token in place of `what`.
    #[cold]
    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = match self.token().kind {
            TokenKind::Word(text) | TokenKind::Number(text) => format!("`{}`", &self.interner[text]),
            TokenKind::Punctuation(punctuation) => format!("`{}`", punctuation.text()),
            TokenKind::String(_) | TokenKind::Character(_) => "quoted text".to_owned(),
            _ => "the end of the file".to_owned(),
        };
        Diagnostic::error(self.token().span.or(self.previous()), format!("expected {what}, found {found}"))
    }

    /// Any word, even a keyword.
    pub fn any_word(&mut self) -> Result<Ident> {
        let TokenKind::Word(symbol) = self.token().kind else { return Err(self.expected("a name")) };
        Ok(Ident { symbol, span: self.advance() })
    }

    /// A word that is not reserved.
    pub fn ident(&mut self) -> Result<Ident> {
        if self.class().is_reserved {
            Err(self.expected("a name"))
        } else {
            self.any_word()
        }
    }

    /// A name, if a word comes next.
    pub fn optional_ident(&mut self) -> Result<Option<Ident>> {
        if self.word().is_empty() { Ok(None) } else { Ok(Some(self.ident()?)) }
    }

    /// Takes the next token if it is a string.
    pub fn string(&mut self) -> Option<Symbol> {
        let TokenKind::String(text) = self.token().kind else { return None };
        self.advance();
        Some(text)
    }

    /// Takes the first half of a `>>` for a `>`.
    pub fn eat_closing(&mut self, close: Punctuation) -> bool {
        let is_double = close == Punctuation::Greater && self.is(Punctuation::ShiftRight);
        if is_double {
            self.list[self.at].kind = TokenKind::Punctuation(close);
        }
        is_double || self.eat(close)
    }

    /// Skips from `open` to the `close` that matches it.
    pub fn skip_group(&mut self, open: Punctuation, close: Punctuation) -> Result<()> {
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

    /// What `name` is where the parser stands.
    pub fn kind(&self, name: Symbol) -> NameKind {
        self.words[name.index()].kind
    }

    /// Says what `name` is from here on, even after its scope closes.
    pub fn set_kind(&mut self, name: Symbol, kind: NameKind) {
        self.words[name.index()].kind = kind;
    }

    /// Says what `name` is until the innermost scope closes.
    pub fn shadow(&mut self, name: Symbol, kind: NameKind) {
        let old = self.kind(name);
        if old != kind {
            self.shadowed.push((name, old));
            self.set_kind(name, kind);
        }
    }

    /// The definition of a struct template leaves its name a template.
    pub fn declare_type(&mut self, name: Ident) {
        if self.kind(name.symbol) != NameKind::TypeTemplate {
            self.set_kind(name.symbol, NameKind::Type);
        }
    }

    /// What [`Self::unshadow`] takes to close the scope that opens now.
    pub fn shadow_mark(&self) -> usize {
        self.shadowed.len()
    }

    pub fn unshadow(&mut self, mark: usize) {
        for (name, kind) in self.shadowed.drain(mark..).rev() {
            self.words[name.index()].kind = kind;
        }
    }
}
