//! `#if` and its kin: chooses a group of lines, and skips the others.

use base::{Diagnostic, Result, Span};

use crate::definition::macro_name;
use crate::expression::evaluate;
use crate::include::Guard;
use crate::lexer::Lexeme;
use crate::preprocessor::Preprocessor;
use crate::{Language, Punctuation, TokenKind};

/// An `#if` whose `#endif` is still to come.
pub struct Conditional {
    pub span: Span,
    /// One of its groups has been chosen.
    taken: bool,
    after_else: bool,
}

impl Preprocessor<'_> {
    pub fn open_conditional(&mut self, directive: &str, line: &[Lexeme], span: Span) {
        let holds = match directive {
            "if" => self.condition(line, span),
            _ => macro_name(line, span).map(|name| {
                self.expect_no_more(&line[1..]);
                self.index_macro_use(name, line[0].span);
                self.macros.is_defined(name, self.interner) == (directive == "ifdef")
            }),
        };
        let taken = self.check(holds).unwrap_or(false);
        self.file.conditionals.push(Conditional { span, taken, after_else: false });
        if !taken {
            self.skip_groups();
        }
    }

    pub fn continue_conditional(&mut self, directive: &str, line: &[Lexeme], span: Span) -> Result<()> {
        if self.file.conditionals.is_empty() {
            return Err(Diagnostic::error(span, format!("`#{directive}` without `#if`")));
        }
        if !self.end_group(directive, line, span) {
            self.skip_groups();
        }
        Ok(())
    }

    /// Obeys an `#elif`, `#else` or `#endif`, and says whether the lines after it are to be read.
    fn end_group(&mut self, directive: &str, line: &[Lexeme], span: Span) -> bool {
        if directive != "elif" {
            self.expect_no_more(line);
        }
        let Some(open) = self.file.conditionals.pop() else { return true };
        if directive == "endif" {
            return true;
        }
        if open.after_else {
            self.report(Diagnostic::error(span, format!("`#{directive}` after `#else`")));
        }
        if self.file.conditionals.is_empty() {
            self.file.guard = Guard::None;
        }
        let after_else = directive == "else";
        let holds = if open.taken || after_else {
            Ok(!open.taken)
        } else {
            self.condition(line, span)
        };
        let chosen = self.check(holds).unwrap_or(false);
        self.file
            .conditionals
            .push(Conditional { taken: open.taken || chosen, after_else, ..open });
        chosen
    }

    /// Skips to the next group that is chosen, or past the `#endif`.
    fn skip_groups(&mut self) {
        let mut depth = 0usize;
        let mut start = self.file.lexer.position();
        while self.file.lexer.skip_to_directive() {
            let mut first = self.file.lexer.next(self.interner);
            // glslang takes a skipped `##else` for `#else`, and there are shaders that rely on that.
            if self.language == Language::Glsl && first.is(Punctuation::Hash) {
                first = self.file.lexer.next(self.interner);
            }
            if first.kind == TokenKind::EndOfLine {
                continue;
            }
            match first.word().map(|word| self.interner.name(word)).as_deref() {
                Some("if" | "ifdef" | "ifndef") => depth += 1,
                Some("endif") if depth > 0 => depth -= 1,
                Some(directive @ ("elif" | "else" | "endif")) if depth == 0 => {
                    self.index_skipped(start, first.span.start);
                    let mut line = Vec::new();
                    self.file.lexer.read_line(self.interner, &mut line);
                    if self.end_group(directive, &line, first.span) {
                        return;
                    }
                    start = self.file.lexer.position();
                    continue;
                }
                _ => {}
            }
            self.file.lexer.skip_line();
        }
    }

    fn condition(&mut self, line: &[Lexeme], span: Span) -> Result<bool> {
        self.expansion.push_fenced(line, span);
        let mut expanded = Vec::with_capacity(line.len());
        loop {
            let mut lexeme = self.next_expanded();
            if lexeme.kind == TokenKind::End {
                break;
            }
            let truth = match lexeme.word().map(|word| &self.interner[word]) {
                Some("defined") => Some(self.defined_operator(lexeme.span)?),
                Some("__has_include") => Some(self.has_include_operator(lexeme.span)?),
                Some(word @ ("true" | "false")) if self.language == Language::Hlsl => Some(word == "true"),
                _ => None,
            };
            if let Some(truth) = truth {
                lexeme.kind = TokenKind::Number(self.interner.intern(if truth { "1" } else { "0" }));
            }
            expanded.push(lexeme);
        }
        let mut rest = &expanded[..];
        let value = evaluate(&mut rest, span, self.interner, self.version)?;
        match rest.first() {
            Some(extra) => Err(Diagnostic::error(extra.span, "expected an operator or the end of the line")),
            None => Ok(value != 0),
        }
    }

    fn defined_operator(&mut self, span: Span) -> Result<bool> {
        let mut last = self.next_raw();
        let (mut name, mut place) = (last.word(), last.span);
        if last.is(Punctuation::LeftParen) {
            last = self.next_raw();
            if let Some(word) = last.word() {
                place = last.span;
                last = self.next_raw();
                name = last.is(Punctuation::RightParen).then_some(word);
            }
        }
        let name = name.ok_or_else(|| self.abandon_line(last, span, "expected `defined NAME` or `defined(NAME)`"))?;
        self.index_macro_use(name, place);
        Ok(self.macros.is_defined(name, self.interner))
    }

    fn has_include_operator(&mut self, span: Span) -> Result<bool> {
        let mut operand = Vec::new();
        let mut last = self.next_raw();
        while last.kind != TokenKind::End && !last.is(Punctuation::RightParen) {
            operand.push(last);
            let angled = operand.get(1).is_some_and(|first| first.is(Punctuation::Less));
            last = if angled { self.next_raw() } else { self.next_expanded() };
        }
        if let [open, header @ ..] = &operand[..]
            && open.is(Punctuation::LeftParen)
            && last.is(Punctuation::RightParen)
            && let Some((name, quoting, [])) = self.header_name(header)
        {
            return Ok(!matches!(self.find_file(&name, quoting, self.file.id), Ok(None)));
        }
        Err(self.abandon_line(last, span, "expected `__has_include(\"FILE\")` or `__has_include(<FILE>)`"))
    }

    /// Drops what follows `last` in a condition that is wrong.
    fn abandon_line(&mut self, mut last: Lexeme, span: Span, message: &str) -> Diagnostic {
        while last.kind != TokenKind::End {
            last = self.next_raw();
        }
        Diagnostic::error(span, message)
    }
}
