//! Splits assembly into words. Line ends mean nothing, so telling where an instruction ends takes two words of lookahead.

use base::{Diagnostic, File, Span};

#[derive(Clone, Copy, Default)]
pub struct Token<'a> {
    /// Empty at the end of the file. A string keeps its quotes.
    pub text: &'a str,
    start: u32,
}

impl Token<'_> {
    pub fn span(self) -> Span {
        Span::new(self.start, self.start + self.text.len() as u32)
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.span(), message)
    }

    pub fn expected(self, what: impl std::fmt::Display) -> Diagnostic {
        match self.text.lines().next() {
            Some(text) => self.error(format!("expected {what}, found `{text:.80}`")),
            None => self.error(format!("expected {what}, found the end of the file")),
        }
    }
}

#[derive(Clone)]
pub struct Lexer<'a> {
    rest: &'a str,
    /// The position of the end of the file.
    end: u32,
    pub next: Token<'a>,
    after_next: Token<'a>,
}

impl<'a> Lexer<'a> {
    pub fn new(file: &'a File) -> Self {
        let end = file.start + file.text.len() as u32;
        let mut lexer = Self { rest: &file.text, end, next: Token::default(), after_next: Token::default() };
        (lexer.next, lexer.after_next) = (lexer.scan(), lexer.scan());
        lexer
    }

    pub fn take(&mut self) -> Token<'a> {
        let token = self.next;
        (self.next, self.after_next) = (self.after_next, self.scan());
        token
    }

    /// Whether the next word is the name of a result.
    pub fn at_result(&self) -> bool {
        self.after_next.text == "="
    }

    pub fn at_operand(&self) -> bool {
        !matches!(self.next.text.as_bytes(), [] | [b'O', b'p', b'A'..=b'Z', ..]) && !self.at_result()
    }

    fn scan(&mut self) -> Token<'a> {
        let mut rest = self.rest.trim_ascii_start();
        while rest.starts_with(';') {
            rest = rest.split_once(['\n', '\r']).map_or("", |(_, after)| after.trim_ascii_start());
        }
        let bytes = rest.as_bytes();
        let length = match bytes.first() {
            None => Some(0),
            Some(b'=') => Some(1),
            Some(b'"') => string_length(bytes),
            _ => bytes
                .iter()
                .position(|&byte| byte.is_ascii_whitespace() || byte == b';' || byte == b'='),
        };
        let (text, after) = rest.split_at(length.unwrap_or(rest.len()));
        self.rest = after;
        Token { text, start: self.end - rest.len() as u32 }
    }
}

/// The length, with its quotes, of the string that starts `bytes`, if it ends.
pub fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match bytes.get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}
