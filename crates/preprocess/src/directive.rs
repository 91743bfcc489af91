//! Dispatches directives, and carries out all but the conditionals.

use base::{Diagnostic, Result, Span, Symbol, Warning};

use crate::definition::macro_name;
use crate::escape::unescape;
use crate::expression::evaluate;
use crate::include::{Guard, OpenFile};
use crate::lexer::{Lexeme, Mark};
use crate::macros::read_text;
use crate::preprocessor::Preprocessor;
use crate::{Directive, DirectiveKind, Language, Punctuation, Quoting, TokenKind};

impl Preprocessor<'_> {
    /// Reads and obeys the line that starts with the `#` at `hash`.
    pub fn directive(&mut self, hash: Span) {
        let first = self.file.lexer.next(self.interner);
        let mut line = self.expansion.spare_lines.pop().unwrap_or_default();
        let result = self.obey(first, hash.to(first.span), &mut line);
        self.check(result);
        self.begun = true;
        line.clear();
        self.expansion.spare_lines.push(line);
    }

    fn obey(&mut self, first: Lexeme, span: Span, line: &mut Vec<Lexeme>) -> Result<()> {
        let name = match first.kind {
            TokenKind::EndOfLine | TokenKind::End => return Ok(()),
            TokenKind::Word(word) => self.interner.name(word),
            TokenKind::Number(_) => {
                line.push(first);
                "line".into()
            }
            _ => self.spell(&[first]).into(),
        };
        let angled = if name == "include" { self.file.lexer.angled_name() } else { None };
        self.file.lexer.read_line(self.interner, line);
        if self.file.conditionals.is_empty() {
            self.file.guard = match (&self.file.guard, line.first().and_then(Lexeme::word)) {
                (Guard::Unknown, Some(guard)) if name == "ifndef" => Guard::Macro(self.interner.name(guard)),
                _ => Guard::None,
            };
        }
        let glsl = self.language == Language::Glsl;
        match name.as_str() {
            "define" => self.define(line, span)?,
            "undef" => self.undefine(line, span)?,
            "include" => self.include(angled, line, span).unwrap_or_else(|error| self.stop(error)),
            "if" | "ifdef" | "ifndef" => self.open_conditional(&name, line, span),
            "elif" | "else" | "endif" => self.continue_conditional(&name, line, span)?,
            "line" => self.renumber(line, first, span)?,
            "error" => return Err(Diagnostic::error(span, format!("#error {}", self.spell(line)).trim_end())),
            "warning" => {
                return Err(Diagnostic::warning(
                    Warning::Directive,
                    span,
                    format!("#warning {}", self.spell(line)).trim_end(),
                ));
            }
            "pragma" => self.pragma(line, span)?,
            "version" if glsl => self.state_version(line, span).unwrap_or_else(|error| self.stop(error)),
            "extension" if glsl => self.extension(line, span),
            _ => return Err(Diagnostic::error(span, format!("unknown directive `#{name}`"))),
        }
        Ok(())
    }

    pub fn expect_no_more(&mut self, rest: &[Lexeme]) {
        if let Some(extra) = rest.first() {
            self.report(self.objection(Warning::ExtraTokens, extra.span, "extra tokens at the end of the directive"));
        }
    }

    /// Defines the macros that the user gives.
    pub fn define_all(&mut self, defines: &[(String, String)]) {
        for (name, body) in defines {
            let text = format!("{name} {body}").replace(['\r', '\n'], " ");
            let line = read_text(&text, self.language, self.interner);
            let defined = macro_name(&line, Span::NONE)
                .and_then(|symbol| self.macros.define(symbol, Span::NONE, &line[1..], self.interner));
            if let Err(error) = defined {
                self.report(error.note(Span::NONE, format!("in the definition of `{name}`")));
            }
        }
    }

    fn define(&mut self, line: &[Lexeme], span: Span) -> Result<()> {
        let name = self.changeable_name(line, span)?;
        if !self.macros.may_define_extensions {
            self.macros.settle(name, self.interner);
        }
        let earlier = self.macros.define(name, line[0].span, &line[1..], self.interner)?;
        self.index_macro(name, line);
        if let Some(earlier) = earlier {
            let message = format!("the macro `{}` is redefined differently", &self.interner[name]);
            return Err(self
                .objection(Warning::MacroRedefined, line[0].span, message)
                .note(earlier.span, "it was defined before"));
        }
        Ok(())
    }

    fn undefine(&mut self, line: &[Lexeme], span: Span) -> Result<()> {
        let name = self.changeable_name(line, span)?;
        self.macros.undefine(name, self.interner);
        self.index_macro_use(name, line[0].span);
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

    /// Obeys an `#include` of the name `angled`, or else of what `line` names.
    fn include(&mut self, angled: Option<String>, line: &[Lexeme], span: Span) -> Result<()> {
        let line = self.expand_line(line, span);
        let header = angled
            .map(|name| (name, Quoting::Angles, &line[..]))
            .or_else(|| self.header_name(&line));
        let (name, quoting, rest) =
            header.ok_or_else(|| Diagnostic::error(span, "expected \"FILE\" or <FILE> after `#include`"))?;
        self.expect_no_more(rest);
        let id = self
            .find_file(&name, quoting, self.file.id)
            .map_err(|error| error.or_at(span))?;
        let id = id.ok_or_else(|| Diagnostic::error(span, format!("cannot find the included file `{name}`")))?;
        let is_needless = match &self.includes.guards[id] {
            Guard::Macro(guard) => self.macros.is_defined(self.interner.intern(guard), self.interner),
            guard => *guard == Guard::Once,
        };
        if is_needless || self.share(id) {
            return Ok(());
        }
        self.spent.include(self.sources[id].text.len(), self.includes.depth(), span)?;
        // A long header mostly includes several times its own length. One large step spares copying the tokens often.
        let (tokens, length) = (&mut self.output.tokens, self.sources[id].text.len());
        if tokens.capacity() - tokens.len() < length / 4 {
            tokens.reserve(length.min(1 << 20));
        }
        self.includes
            .enter(&mut self.file, OpenFile::new(self.sources, id, self.language));
        Ok(())
    }

    /// The file's name at the start of `lexemes`, and the tokens after it.
    pub fn header_name<'l>(&self, lexemes: &'l [Lexeme]) -> Option<(String, Quoting, &'l [Lexeme])> {
        let (first, rest) = lexemes.split_first()?;
        if let TokenKind::String(name) = first.kind {
            return Some((self.interner[name].to_owned(), Quoting::Quotes, rest));
        }
        if !first.is(Punctuation::Less) {
            return None;
        }
        let close = rest.iter().position(|it| it.is(Punctuation::Greater))?;
        Some((self.spell(&rest[..close]), Quoting::Angles, &rest[close + 1..]))
    }

    fn renumber(&mut self, line: &[Lexeme], first: Lexeme, span: Span) -> Result<()> {
        let line = self.expand_line(line, span);
        let mut rest = &line[..];
        let mut number = self.line_operand(&mut rest, span)?;
        let file = match rest.first().map(|next| next.kind) {
            Some(TokenKind::String(name)) => {
                rest = &rest[1..];
                Some(unescape(&self.interner[name]))
            }
            Some(_) if self.language == Language::Glsl => Some(self.line_operand(&mut rest, span)?.to_string()),
            _ => None,
        };
        // The short form, as in `# 12 "file" 2`, may end in flags.
        if first.word().is_some() {
            self.expect_no_more(rest);
            // Before GLSL 3.30 the number is that of the directive's own line.
            number += u32::from(self.language == Language::Glsl && !self.version.es && self.version.number < 330);
        }
        if self.file.id != self.files.root {
            self.stray();
        }
        self.sources.renumber(self.file.lexer.position(), number, file.as_deref());
        Ok(())
    }

    fn line_operand(&self, rest: &mut &[Lexeme], span: Span) -> Result<u32> {
        match evaluate(rest, span, self.interner, self.version)? {
            value @ 0..=0x7fff_ffff => Ok(value as u32),
            _ => Err(Diagnostic::error(span, "the number in `#line` is out of range")),
        }
    }

    fn pragma(&mut self, line: &[Lexeme], span: Span) -> Result<()> {
        match line.first().and_then(Lexeme::word).map(|word| &self.interner[word]) {
            Some("once") => self.includes.guards[self.file.id] = Guard::Once,
            Some(action @ ("push_macro" | "pop_macro")) => {
                let name = string_operand(&line[1..]);
                let name = name.ok_or_else(|| Diagnostic::error(span, format!("expected `{action}(\"NAME\")`")))?;
                if action == "push_macro" {
                    self.macros.push(name, self.interner);
                } else {
                    self.macros.pop(name);
                }
                self.stray();
            }
            _ => self.pass_on(DirectiveKind::Pragma, line, span),
        }
        Ok(())
    }

    /// Obeys the `_Pragma` at `span`.
    pub fn pragma_operator(&mut self, span: Span) -> Result<()> {
        self.expansion.depth += 1;
        let lexemes = [self.next_expanded(), self.next_expanded(), self.next_expanded()];
        self.expansion.depth -= 1;
        let operand = string_operand(&lexemes);
        let operand = operand.ok_or_else(|| Diagnostic::error(span, "expected `_Pragma(\"...\")`"))?;
        let mut line = read_text(&unescape(&self.interner[operand]), self.language, self.interner);
        for lexeme in &mut line {
            lexeme.span = span;
        }
        self.pragma(&line, span)
    }

    fn extension(&mut self, line: &[Lexeme], span: Span) {
        let word = |place: usize| line.get(place).and_then(Lexeme::word).map(|word| &self.interner[word]);
        if word(0) == Some("GL_EXT_spirv_intrinsics") {
            self.macros.may_define_extensions = word(2) != Some("disable");
            self.stray();
        }
        self.pass_on(DirectiveKind::Extension, line, span);
    }

    /// Hands a directive to the parser. An unknown pragma may hold any text, so what is stray in one is dropped.
    pub fn pass_on(&mut self, kind: DirectiveKind, line: &[Lexeme], span: Span) {
        let kept = line
            .iter()
            .filter(|lexeme| lexeme.mark != Mark::Stray || kind != DirectiveKind::Pragma);
        let tokens = kept.map(Lexeme::token).collect();
        let position = self.output.tokens.len();
        self.output.directives.push(Directive { kind, span, tokens, position });
    }
}

/// The string in `("...")`.
fn string_operand(lexemes: &[Lexeme]) -> Option<Symbol> {
    let [open, Lexeme { kind: TokenKind::String(text), .. }, close] = lexemes else { return None };
    (open.is(Punctuation::LeftParen) && close.is(Punctuation::RightParen)).then_some(*text)
}
