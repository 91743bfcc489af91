//! The state of a run, and the loop that pulls tokens from files through macros to the output.

use base::{Diagnostic, Diagnostics, Interner, Result, SourceMap, Span, Symbol, Warning, limits};

use crate::expand::Expansion;
use crate::files::Files;
use crate::include::{Guard, Includes, OpenFile};
use crate::lexer::{self, Lexeme, Mark};
use crate::macros::Macros;
use crate::sharing::Sharing;
use crate::spent::Spent;
use crate::version::{GivenVersion, Version};
use crate::{Includer, Input, Language, Predefined, Punctuation, Token, TokenKind, Unit};

pub const PRAGMA_OPERATOR: &str = "_Pragma";

pub struct Preprocessor<'a> {
    pub sources: &'a mut SourceMap,
    pub interner: &'a mut Interner,
    pub diagnostics: &'a mut Diagnostics,
    pub language: Language,
    pub file: OpenFile,
    pub includer: &'a mut dyn Includer,
    pub files: &'a mut Files,
    pub includes: Includes,
    pub spent: Spent,
    /// Absent if every file is to be included plainly.
    pub sharing: Option<Sharing>,
    pub macros: Macros<'a>,
    pub expansion: Expansion,
    pub expands_before_pasting: bool,
    pub version: Version,
    pub given_version: Option<GivenVersion>,
    /// Whether any token or directive has been read.
    pub begun: bool,
    pub output: Unit,
    pub pragma_operator: Symbol,
    /// Set by an error after which going on would mislead, or not end.
    pub stopped: bool,
}

impl<'a> Preprocessor<'a> {
    pub fn new(
        input: &'a mut Input<'_>,
        language: Language,
        predefined: Predefined<'a>,
        interner: &'a mut Interner,
        files: &'a mut Files,
    ) -> Self {
        let Input { sources, file, includer, diagnostics, expands_before_pasting, .. } = input;
        Self {
            file: OpenFile::new(sources, *file, language),
            includer: *includer,
            files,
            includes: Includes::default(),
            spent: Spent::default(),
            sharing: None,
            macros: Macros::new(language, predefined),
            expansion: Expansion::default(),
            expands_before_pasting: *expands_before_pasting,
            version: Version::FIRST,
            given_version: input.version,
            begun: false,
            output: Unit {
                tokens: Vec::with_capacity(limits::TOKENS.max.min(sources[*file].text.len() / 3)),
                directives: Vec::new(),
            },
            pragma_operator: interner.intern(PRAGMA_OPERATOR),
            stopped: false,
            sources,
            interner,
            diagnostics,
            language,
        }
    }

    /// Reads the file into the output. Gives the tokens that the macro `afterwards` stands for at its end.
    pub fn run(&mut self, afterwards: Option<&str>) -> Vec<Token> {
        self.assume_version();
        self.run_from(None);
        let count = self.output.tokens.len();
        if let Some(name) = afterwards {
            let word = TokenKind::Word(self.interner.intern(name));
            self.run_from(Some(Lexeme::new(word, Span::NONE)));
        }
        let expansion = self.output.tokens.split_off(count);
        self.output.tokens.shrink_to_fit();
        expansion
    }

    /// Goes on to the end of the file, as if `first` stood before the rest.
    pub fn run_from(&mut self, mut first: Option<Lexeme>) {
        loop {
            let lexeme = first
                .take()
                .or_else(|| self.copy_plain_text())
                .unwrap_or_else(|| self.next_raw());
            let lexeme = self.expand(lexeme);
            if let Some(excess) = self.output.tokens.get(self.spent.room()) {
                self.stop(limits::TOKENS.exceeded(excess.span));
                return;
            }
            match lexeme.kind {
                TokenKind::End if !self.stopped && self.close_file() => {}
                TokenKind::End => {
                    self.output.tokens.push(lexeme.token());
                    return;
                }
                TokenKind::Word(text) if lexeme.mark == Mark::Stray => {
                    let message = match self.interner[text].chars().next().unwrap_or_default() {
                        quote @ ('"' | '\'') => format!("missing the closing {quote}"),
                        other => format!("unexpected character `{}`", other.escape_debug()),
                    };
                    self.report(Diagnostic::error(lexeme.span, message));
                }
                TokenKind::Word(word) if word == self.pragma_operator => {
                    let result = self.pragma_operator(lexeme.span);
                    self.check(result);
                }
                _ => self.output.tokens.push(lexeme.token()),
            }
        }
    }

    /// Most text goes straight from the file to the output. This copies it up to something that needs more thought, and
    /// gives the word that it has taken if that is what stopped it.
    fn copy_plain_text(&mut self) -> Option<Lexeme> {
        self.expansion.end_spent(&mut self.macros);
        if self.stopped || !self.expansion.is_idle() || !self.begun || !self.file.is_guard_known() {
            return None;
        }
        let is_indexing = self.diagnostics.is_indexing();
        let meaning = |word, interner: &mut Interner| {
            let kind = if self.macros.is_plain(word) {
                TokenKind::Word(word)
            } else if is_indexing {
                // The index wants to know of each use of a macro.
                return None;
            } else {
                self.macros.lone_token(word, interner)?
            };
            (kind != TokenKind::Word(self.pragma_operator)).then_some(kind)
        };
        let output = (&mut self.output.tokens, self.spent.room());
        self.file
            .lexer
            .copy_simple(self.interner, meaning, &mut self.file.at_line_start, output)
    }

    /// The next token before expansion. A file's end is returned until [`Self::run`] closes it, so that the arguments
    /// of a macro cannot run past it.
    pub fn next_raw(&mut self) -> Lexeme {
        let mut spaced = false;
        while !self.stopped {
            if let Some(lexeme) = self.expansion.pop(&mut self.macros) {
                return lexeme;
            }
            let mut lexeme = self.file.lexer.next(self.interner);
            match lexeme.kind {
                TokenKind::EndOfLine => {
                    self.file.at_line_start = true;
                    spaced = true;
                }
                TokenKind::End => return lexeme,
                TokenKind::Punctuation(Punctuation::Hash) if self.file.at_line_start => self.directive(lexeme.span),
                _ => {
                    self.file.at_line_start = false;
                    self.begun = true;
                    if self.file.conditionals.is_empty() {
                        self.file.guard = Guard::None;
                    }
                    lexeme.spaced |= spaced;
                    return lexeme;
                }
            }
        }
        let position = self.file.lexer.position();
        Lexeme::new(TokenKind::End, Span::new(position, position))
    }

    /// Ends the current file, and says whether another goes on.
    fn close_file(&mut self) -> bool {
        if let Some(span) = self.file.lexer.open_comment {
            self.stop(Diagnostic::error(span, "this comment is never closed"));
        }
        if let Some(open) = self.file.conditionals.last() {
            self.report(Diagnostic::error(open.span, "this conditional has no `#endif`"));
        }
        self.includes.leave(&mut self.file)
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.stopped {
            self.diagnostics.push(diagnostic);
            self.stopped = self.diagnostics.is_full();
        }
    }

    /// Reports the error of `result`, if it has one.
    pub fn check<T>(&mut self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.report(error);
                None
            }
        }
    }

    /// Reports an error, and ends the run.
    pub fn stop(&mut self, error: Diagnostic) {
        self.report(error);
        self.stopped = true;
    }

    /// What GLSL forbids and HLSL only warns of.
    pub fn objection(&self, kind: Warning, span: Span, message: impl Into<String>) -> Diagnostic {
        match self.language {
            Language::Hlsl => Diagnostic::warning(kind, span, message),
            Language::Glsl => Diagnostic::error(span, message),
        }
    }

    pub fn spell(&self, lexemes: &[Lexeme]) -> String {
        lexer::spell(lexemes, self.interner)
    }
}
