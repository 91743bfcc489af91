//! The parser's state: its place among the tokens, and the local names in scope.

use std::ops::Range;

use base::index;
use base::{Diagnostic, Diagnostics, File, Handle, Interner, Result, SideTable, Span, Symbol};

use super::token::{Kind, Token};
use super::tree::{Identifier, Local, Tree};

pub struct Parser<'a> {
    pub tree: Tree,
    pub scopes: Scopes,
    pub diagnostics: &'a mut Diagnostics,
    /// How deeply the parser has recursed, into expressions and into blocks. Both are limited.
    pub expression_depth: usize,
    pub block_depth: usize,
    file: &'a File,
    pub tokens: Vec<Token>,
    /// The next token. It never moves past [`Kind::End`].
    pub at: usize,
}

impl<'a> Parser<'a> {
    pub fn new(file: &'a File, tokens: Vec<Token>, names: Interner, diagnostics: &'a mut Diagnostics) -> Self {
        let mut tree = Tree { names, ..Tree::default() };
        tree.reserve_for(tokens.len());
        Self { tree, scopes: Scopes::default(), diagnostics, expression_depth: 0, block_depth: 0, file, tokens, at: 0 }
    }

    pub fn peek(&self) -> Kind {
        self.tokens[self.at].kind
    }

    pub fn peek_second(&self) -> Kind {
        self.tokens.get(self.at + 1).map_or(Kind::End, |token| token.kind)
    }

    /// The span of the next token.
    pub fn span(&self) -> Span {
        self.tokens[self.at].span
    }

    /// From `start` to the last token taken.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].span)
    }

    pub fn text(&self, span: Span) -> &'a str {
        &self.file.text[(span.start - self.file.start) as usize..(span.end - self.file.start) as usize]
    }

    pub fn advance(&mut self) -> Kind {
        let kind = self.peek();
        self.at += usize::from(kind != Kind::End);
        kind
    }

    /// Takes the first character of the next token, and leaves the rest as a token of kind `rest`.
    pub fn split(&mut self, rest: Kind) {
        let token = &mut self.tokens[self.at];
        token.kind = rest;
        token.span.start += 1;
    }

    /// Takes the next token if it is a `kind`, and says whether it was.
    pub fn eat(&mut self, kind: Kind) -> bool {
        let found = self.peek() == kind;
        self.at += usize::from(found);
        found
    }

    /// Takes a `kind`, which the error for any other token calls `what`.
    pub fn expect(&mut self, kind: Kind, what: &str) -> Result<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.unexpected(what)) }
    }

    #[cold]
    pub fn unexpected(&self, what: &str) -> Diagnostic {
        let text = self.text(self.span());
        let message = match self.peek() {
            Kind::End => format!("expected {what}, found the end of the file"),
            Kind::Reserved => format!("expected {what}, found the reserved word `{text}`"),
            _ => format!("expected {what}, found `{text}`"),
        };
        Diagnostic::error(self.span(), message)
    }

    pub fn identifier(&mut self) -> Result<Identifier> {
        let Kind::Identifier(symbol) = self.peek() else { return Err(self.unexpected("a name")) };
        let span = self.span();
        self.advance();
        Ok(Identifier { symbol, span })
    }

    /// Items with commas between them, and perhaps after the last, and then `close`.
    pub fn separated(&mut self, close: Kind, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        while !self.eat(close) {
            item(self)?;
            if self.peek() != close && !self.eat(Kind::Comma) {
                return Err(self.unexpected(match close {
                    Kind::CloseParen => "`,` or `)`",
                    Kind::CloseBrace => "`,` or `}`",
                    Kind::TemplateEnd => "`,` or `>`",
                    _ => "`,` or `;`",
                }));
            }
        }
        Ok(())
    }

    /// Adds a local to the innermost scope.
    pub fn declare(&mut self, name: Identifier) -> Result<Local> {
        self.index_definition(name, index::Kind::Local);
        let scopes = &mut self.scopes;
        let shadowed = scopes.visible[name.symbol];
        if let Some(earlier) = shadowed.filter(|earlier| earlier.index() >= scopes.first) {
            return Err(self.redeclared(name, self.scopes.spans[earlier.index()]));
        }
        let local = Local::from_index(scopes.spans.len());
        scopes.spans.push(name.span);
        scopes.shadowed.push((name.symbol, shadowed));
        scopes.visible[name.symbol] = Some(local);
        Ok(local)
    }

    /// Tells an editor of a declaration. The checker says more, if it gets there.
    pub fn index_definition(&mut self, name: Identifier, kind: index::Kind) {
        if let Some(facts) = self.diagnostics.facts() {
            let text = &self.tree.names[name.symbol];
            let definition = index::Definition::new(text, name.span, kind, text.into());
            facts
                .definitions
                .push(index::Definition { is_global: kind != index::Kind::Local, ..definition });
        }
    }

    #[inline]
    pub fn index_use(&mut self, name: Identifier, target: Span) {
        if let Some(facts) = self.diagnostics.facts() {
            facts.add_use(&self.tree.names[name.symbol], name.span, target);
        }
    }

    pub fn redeclared(&self, name: Identifier, earlier: Span) -> Diagnostic {
        Diagnostic::error(name.span, format!("`{}` is declared twice", self.text(name.span)))
            .note(earlier, "first declared here")
    }

    /// Runs `parse` in a scope of its own.
    pub fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mark = self.scopes.shadowed.len();
        let first = self.scopes.first;
        self.scopes.first = self.scopes.spans.len();
        let result = parse(self);
        for (symbol, shadowed) in self.scopes.shadowed.drain(mark..).rev() {
            self.scopes.visible[symbol] = shadowed;
        }
        self.scopes.first = first;
        result
    }
}

/// One table serves all open scopes: a declaration overwrites what it hides, and the end of its scope puts that back.
#[derive(Default)]
pub struct Scopes {
    /// The local that each name stands for now.
    pub visible: SideTable<Symbol, Option<Local>>,
    /// Where each local of this function is declared.
    pub spans: Vec<Span>,
    /// How many locals there were at the first `continue` of the innermost loop.
    pub first_continue: Option<usize>,
    /// For each enclosing `continuing`, the locals whose declarations a `continue` skips.
    pub bypassed: Vec<Range<usize>>,
    /// What each declaration in the open scopes has overwritten in `visible`.
    shadowed: Vec<(Symbol, Option<Local>)>,
    /// The first local of the innermost scope.
    first: usize,
}
