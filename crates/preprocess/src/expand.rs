//! Replaces macros by their bodies.
//!
//! A replacement is pushed, last token first, onto one stack of tokens to rescan. Its macro stays active until a token
//! from below the replacement is read. An argument is expanded on the same stack, above an `End` that fences it off.

use std::ops::Range;

use base::{Diagnostic, Result, Span, Symbol, limits};

use crate::definition::{Computed, Form, Macro, Operand, Part};
use crate::escape::escape;
use crate::lexer::{Lexeme, Lexer, Mark};
use crate::macros::Macros;
use crate::preprocessor::Preprocessor;
use crate::{Language, Punctuation, TokenKind};

#[derive(Default)]
pub struct Expansion {
    pending: Vec<Lexeme>,
    /// Each active macro, with the height of `pending` below its replacement.
    active: Vec<(Symbol, usize)>,
    /// How many macros and `_Pragma`s are having their arguments read or expanded.
    pub depth: usize,
    /// The next value of `__COUNTER__`.
    pub counter: u32,
    spare_calls: Vec<Call>,
    pub spare_lines: Vec<Vec<Lexeme>>,
}

impl Expansion {
    pub fn is_idle(&self) -> bool {
        self.pending.is_empty() && self.active.is_empty()
    }

    /// Ends the macros whose replacements have been read, since the next token is about to be.
    #[inline]
    pub fn end_spent(&mut self, macros: &mut Macros<'_>) {
        while let Some((name, _)) = self.active.pop_if(|&mut (_, below)| below >= self.pending.len()) {
            macros.deactivate(name);
        }
    }

    #[inline]
    pub fn pop(&mut self, macros: &mut Macros<'_>) -> Option<Lexeme> {
        self.end_spent(macros);
        let mut lexeme = self.pending.pop()?;
        if lexeme.word().is_some_and(|word| macros.is_active(word)) {
            lexeme.mark = Mark::Painted;
        }
        Some(lexeme)
    }

    /// Makes `lexemes` the next tokens, followed by an `End` at `span` that the caller must read.
    pub fn push_fenced(&mut self, lexemes: &[Lexeme], span: Span) {
        self.pending.push(Lexeme::new(TokenKind::End, span));
        self.pending.extend(lexemes.iter().rev());
    }
}

/// One use of a macro. Its buffers serve a later one.
#[derive(Default)]
struct Call {
    span: Span,
    /// The arguments as written, then as expanded.
    lexemes: Vec<Lexeme>,
    arguments: Vec<Argument>,
    variadic: Option<usize>,
    replacement: Vec<Lexeme>,
}

struct Argument {
    written: Range<usize>,
    expanded: Option<Range<usize>>,
}

impl Call {
    fn end_argument(&mut self) {
        let start = self.arguments.last().map_or(0, |last| last.written.end);
        self.arguments
            .push(Argument { written: start..self.lexemes.len(), expanded: None });
    }
}

impl Preprocessor<'_> {
    pub fn next_expanded(&mut self) -> Lexeme {
        let lexeme = self.next_raw();
        self.expand(lexeme)
    }

    /// The first token that is left when `lexeme`, which has just been read, and what it leads to are expanded.
    pub fn expand(&mut self, mut lexeme: Lexeme) -> Lexeme {
        loop {
            let (TokenKind::Word(name), Mark::Plain) = (lexeme.kind, lexeme.mark) else { return lexeme };
            let Some(definition) = self.macros.definition(name, self.interner).cloned() else { return lexeme };
            match definition.form {
                Form::Computed(computed) => return Lexeme { kind: self.compute(computed, lexeme.span), ..lexeme },
                Form::Function { .. } if !self.sees_parenthesis() => return lexeme,
                _ => {}
            }
            if let Err(error) = self.replace(name, lexeme, &definition) {
                self.stop(error);
            }
            lexeme = self.next_raw();
        }
    }

    /// Expands the macros in a directive's line.
    pub fn expand_line(&mut self, line: &[Lexeme], span: Span) -> Vec<Lexeme> {
        self.expansion.push_fenced(line, span);
        std::iter::repeat_with(|| self.next_expanded())
            .take_while(|it| it.kind != TokenKind::End)
            .collect()
    }

    fn sees_parenthesis(&mut self) -> bool {
        match self.expansion.pending.last() {
            Some(next) => next.is(Punctuation::LeftParen),
            None => self.file.lexer.sees_parenthesis(),
        }
    }

    fn compute(&mut self, computed: Computed, span: Span) -> TokenKind {
        let location = || self.sources.locate(span);
        let number = match computed {
            Computed::Line => location().map_or(0, |it| it.line),
            Computed::File if self.language == Language::Glsl => {
                location().and_then(|it| it.file.parse().ok()).unwrap_or(0)
            }
            Computed::File => {
                return TokenKind::String(self.interner.intern(&escape(location().map_or("", |it| it.file))));
            }
            Computed::Counter => {
                self.expansion.counter += 1;
                self.expansion.counter - 1
            }
            Computed::Version => self.version.number,
        };
        TokenKind::Number(self.interner.intern(&number.to_string()))
    }

    fn replace(&mut self, name: Symbol, used: Lexeme, definition: &Macro) -> Result<()> {
        self.index_macro_use(name, used.span);
        self.expansion.depth += 1;
        limits::MACRO_DEPTH.check(self.expansion.depth.max(self.expansion.active.len()), used.span)?;
        let mut call = self.expansion.spare_calls.pop().unwrap_or_default();
        call.span = used.span;
        if let Form::Function { parameters, variadic } = definition.form {
            call.variadic = variadic.then(|| parameters - 1);
            self.read_arguments(name, parameters, &mut call)?;
        }
        self.substitute(&definition.body, &mut call)?;
        if let Some(first) = call.replacement.first_mut() {
            first.spaced = used.spaced;
        }
        self.macros.activate(name);
        let expansion = &mut self.expansion;
        expansion.active.push((name, expansion.pending.len()));
        expansion.pending.extend(call.replacement.drain(..).rev());
        expansion.depth -= 1;
        call.lexemes.clear();
        call.arguments.clear();
        expansion.spare_calls.push(call);
        Ok(())
    }

    fn read_arguments(&mut self, name: Symbol, parameters: usize, call: &mut Call) -> Result<()> {
        self.next_raw();
        let mut depth = 0usize;
        loop {
            let lexeme = self.next_raw();
            match lexeme.kind {
                TokenKind::End => {
                    let message = format!("missing `)` after the arguments of the macro `{}`", &self.interner[name]);
                    return Err(Diagnostic::error(call.span, message));
                }
                TokenKind::Punctuation(Punctuation::LeftParen) => depth += 1,
                TokenKind::Punctuation(Punctuation::RightParen) if depth == 0 => break,
                TokenKind::Punctuation(Punctuation::RightParen) => depth -= 1,
                TokenKind::Punctuation(Punctuation::Comma)
                    if depth == 0 && call.variadic != Some(call.arguments.len()) =>
                {
                    call.end_argument();
                    continue;
                }
                _ => {}
            }
            call.lexemes.push(lexeme);
        }
        if parameters > 0 || !call.lexemes.is_empty() || !call.arguments.is_empty() {
            call.end_argument();
        }
        if call.variadic == Some(call.arguments.len()) {
            call.end_argument();
        }
        if call.arguments.len() != parameters {
            let amount = if call.arguments.len() < parameters { "few" } else { "many" };
            let name = &self.interner[name];
            let wanted = call.variadic.unwrap_or(parameters);
            let message = format!("too {amount} arguments for the macro `{name}`, which takes {wanted}");
            return Err(Diagnostic::error(call.span, message));
        }
        self.spent.expand(call.lexemes.len(), call.span)
    }

    fn expanded_argument(&mut self, place: usize, call: &mut Call) -> Range<usize> {
        let argument = &mut call.arguments[place];
        let expanded = argument.expanded.get_or_insert_with(|| {
            let start = call.lexemes.len();
            self.expansion.push_fenced(&call.lexemes[argument.written.clone()], call.span);
            loop {
                match self.next_expanded() {
                    Lexeme { kind: TokenKind::End, .. } => break start..call.lexemes.len(),
                    lexeme => call.lexemes.push(lexeme),
                }
            }
        });
        expanded.clone()
    }

    /// Appends `parts` to the call's replacement.
    fn substitute(&mut self, mut parts: &[Part], call: &mut Call) -> Result<()> {
        // Where the current run of operands joined by `##` starts. Those before this one may all have been empty.
        let mut run = 0;
        while let Some(part) = parts.split_off_first() {
            let start = call.replacement.len();
            if !part.pasted {
                run = start;
            }
            match part.operand {
                Operand::Token => call.replacement.push(Lexeme { span: call.span, ..part.lexeme }),
                Operand::Parameter(place) => {
                    let is_pasted = part.pasted || parts.first().is_some_and(|next| next.pasted);
                    let as_written = part.stringized || is_pasted && !self.expands_before_pasting;
                    let range = if as_written {
                        call.arguments[place].written.clone()
                    } else {
                        self.expanded_argument(place, call)
                    };
                    call.replacement.extend_from_slice(&call.lexemes[range]);
                }
                Operand::Optional(length) => {
                    let content = parts.split_off(..length).unwrap_or_default();
                    if call
                        .variadic
                        .is_some_and(|place| !self.expanded_argument(place, call).is_empty())
                    {
                        self.substitute(content, call)?;
                    }
                }
            }
            self.spent.expand((call.replacement.len() - start).max(1), call.span)?;
            if part.stringized {
                self.stringize(start, call)?;
            }
            if let Some(first) = call.replacement.get_mut(start) {
                first.spaced = part.lexeme.spaced && (!part.pasted || run == start);
            }
            if run < start {
                self.join(part, start, call)?;
            }
        }
        Ok(())
    }

    /// Turns the replacement from `start` on into one string.
    fn stringize(&mut self, start: usize, call: &mut Call) -> Result<()> {
        let mut text = String::new();
        for lexeme in call.replacement.drain(start..) {
            if lexeme.spaced && !text.is_empty() {
                text.push(' ');
            }
            let before = text.len();
            match lexeme.kind {
                TokenKind::String(_) | TokenKind::Character(_) => text.push_str(&escape(&self.spell(&[lexeme]))),
                kind => kind.spell(self.interner, &mut text),
            }
            self.spent.expand(text.len() - before, call.span)?;
        }
        call.replacement
            .push(Lexeme::new(TokenKind::String(self.interner.intern(&text)), call.span));
        Ok(())
    }

    /// Applies the `##` before `part`, whose tokens begin at `start`.
    fn join(&mut self, part: &Part, start: usize, call: &mut Call) -> Result<()> {
        let left = call.replacement[start - 1];
        let right = call.replacement.get(start).copied();
        let is_variadic = matches!(part.operand, Operand::Parameter(place) if call.variadic == Some(place));
        if is_variadic && left.is(Punctuation::Comma) {
            // As in GCC, `, ## __VA_ARGS__` joins nothing, and drops the comma if there are no such arguments.
            if right.is_none() {
                call.replacement.pop();
            }
        } else if let Some(right) = right {
            let text = self.spell(&[left, right]);
            self.spent.expand(text.len(), call.span)?;
            if let Some(kind) = self.single_token(&text, left, right) {
                call.replacement[start - 1] = Lexeme { spaced: left.spaced, ..Lexeme::new(kind, call.span) };
                call.replacement.remove(start);
            } else if self.language == Language::Glsl {
                // HLSL keeps both tokens, as Microsoft's compilers do.
                self.report(Diagnostic::error(call.span, format!("`##` makes `{text}`, which is not one token")));
            }
        }
        Ok(())
    }

    /// The token that `text`, the spelling of `left` and `right`, is.
    fn single_token(&mut self, text: &str, left: Lexeme, right: Lexeme) -> Option<TokenKind> {
        if left.word().is_some() && right.word().is_some() {
            return Some(TokenKind::Word(self.interner.intern(text)));
        }
        let lexeme = Lexer::new(text.into(), 0, self.language).next(self.interner);
        let whole = lexeme.span == Span::new(0, text.len() as u32);
        (whole && lexeme.mark == Mark::Plain).then_some(lexeme.kind)
    }
}
