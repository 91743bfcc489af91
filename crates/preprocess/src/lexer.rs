//! Cuts text into preprocessing tokens, dropping comments and line splices.

use std::sync::Arc;

use base::{Interner, Span, Symbol, word_length};
// The searches that choose by the processor ask it first, which in a virtual machine takes longer than they save.
use memchr::arch::all::memchr::{One, Three, Two};

use crate::{Language, Punctuation, Token, TokenKind};

/// A token with what only the preprocessor needs to know. A line ends in [`TokenKind::EndOfLine`].
#[derive(Clone, Copy)]
pub struct Lexeme {
    pub kind: TokenKind,
    pub span: Span,
    /// White space comes before it.
    pub spaced: bool,
    pub mark: Mark,
}

const _: () = assert!(size_of::<Lexeme>() == 20);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Plain,
    /// A macro's name that was met inside its own expansion, and so never expands.
    Painted,
    /// Text that is no token, held as a word. It is an error only if it reaches the parser.
    Stray,
}

impl Lexeme {
    pub fn new(kind: TokenKind, span: Span) -> Self {
        Self { kind, span, spaced: false, mark: Mark::Plain }
    }

    pub fn is(&self, punctuation: Punctuation) -> bool {
        self.kind == TokenKind::Punctuation(punctuation)
    }

    pub fn word(&self) -> Option<Symbol> {
        match self.kind {
            TokenKind::Word(word) if self.mark != Mark::Stray => Some(word),
            _ => None,
        }
    }

    pub fn token(&self) -> Token {
        Token { kind: self.kind, span: self.span }
    }
}

/// The text of `lexemes`, with one space wherever there was white space between them.
pub fn spell(lexemes: &[Lexeme], interner: &Interner) -> String {
    let mut text = String::new();
    for lexeme in lexemes {
        if lexeme.spaced && !text.is_empty() {
            text.push(' ');
        }
        lexeme.kind.spell(interner, &mut text);
    }
    text
}

pub struct Lexer {
    text: Arc<str>,
    /// The position of the text in the source map.
    base: u32,
    language: Language,
    /// The offset of the next byte, which never starts a splice.
    at: usize,
    /// The offset after the last byte taken.
    end: usize,
    /// Whether a splice was passed since the token began.
    spliced: bool,
    /// Where a comment opens that never closes.
    pub open_comment: Option<Span>,
}

impl Lexer {
    pub fn new(text: Arc<str>, base: u32, language: Language) -> Self {
        let mut lexer = Self { text, base, language, at: 0, end: 0, spliced: false, open_comment: None };
        lexer.advance(0);
        lexer
    }

    /// The position after the last byte taken.
    pub fn position(&self) -> u32 {
        self.base + self.end as u32
    }

    /// Appends tokens of the common sort to `tokens`, while those stay within `room`: ASCII, with no splice in or near
    /// them. It stops before a `#` or anything else that needs more thought, or after a word that has no `meaning` as one
    /// token, which it gives. `at_line_start` follows the text.
    pub fn copy_simple(
        &mut self,
        interner: &mut Interner,
        mut meaning: impl FnMut(Symbol, &mut Interner) -> Option<TokenKind>,
        at_line_start: &mut bool,
        (tokens, room): (&mut Vec<Token>, usize),
    ) -> Option<Lexeme> {
        let (text, base) = (&*self.text, self.base);
        // No token is shorter than a byte, so these cannot overfill the room.
        let bytes = &text.as_bytes()[..text.len().min(self.at + room.saturating_sub(tokens.len()))];
        let mut taken = self.at;
        let mut start = taken;
        let mut stopper = None;
        while let Some(&[first, second]) = bytes.get(start..start + 2) {
            let (kind, end) = match first {
                b' ' | b'\t' => {
                    start += 1;
                    while let Some(b' ' | b'\t') = bytes.get(start) {
                        start += 1;
                    }
                    continue;
                }
                b'/' if second == b'/'
                    && let Some(end) = simple_line_end(bytes, start + 2) =>
                {
                    start = end;
                    continue;
                }
                b'\r' | b'\n' if let Some(end) = simple_ending(bytes, start) => {
                    (taken, *at_line_start) = (end, true);
                    start = end + indentation(&bytes[end..]);
                    continue;
                }
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                    let Some((word, end)) = interner.intern_word(text, start, is_simple) else { break };
                    (TokenKind::Word(word), end)
                }
                b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';' if second != b'\\' => {
                    let Some(punctuation) = Punctuation::from_text(&[first]) else { break };
                    (TokenKind::Punctuation(punctuation), start + 1)
                }
                b'0'..=b'9' => {
                    let Some(end) = simple_number_end(bytes, start) else { break };
                    (TokenKind::Number(interner.intern(&text[start..end])), end)
                }
                _ => {
                    let Some((punctuation, length)) = simple_punctuation(first, second, bytes.get(start + 2)) else {
                        break;
                    };
                    (TokenKind::Punctuation(punctuation), start + length)
                }
            };
            let span = Span::new(base + start as u32, base + end as u32);
            let spaced = start != taken;
            (taken, *at_line_start) = (end, false);
            // One blank follows so often that it is not worth a turn of the loop.
            start = end + usize::from(bytes.get(end) == Some(&b' '));
            let meant = if let TokenKind::Word(word) = kind {
                meaning(word, interner)
            } else {
                Some(kind)
            };
            let Some(kind) = meant else {
                stopper = Some(Lexeme { spaced, ..Lexeme::new(kind, span) });
                break;
            };
            tokens.push(Token { kind, span });
        }
        if taken != self.at {
            (self.at, self.end) = (taken, taken);
        }
        stopper
    }

    pub fn next(&mut self, interner: &mut Interner) -> Lexeme {
        let spaced = self.skip_space();
        let start = self.at;
        self.end = start;
        self.spliced = false;
        let (kind, mark) = match self.scan(interner) {
            Some(kind) => (kind, Mark::Plain),
            None => (TokenKind::Word(self.intern(start, 0, interner)), Mark::Stray),
        };
        Lexeme { kind, span: Span::new(self.base + start as u32, self.position()), spaced, mark }
    }

    /// Appends the rest of the line's tokens, and takes its ending.
    pub fn read_line(&mut self, interner: &mut Interner, line: &mut Vec<Lexeme>) {
        let lexemes = std::iter::repeat_with(|| self.next(interner));
        line.extend(lexemes.take_while(|it| !matches!(it.kind, TokenKind::EndOfLine | TokenKind::End)));
    }

    /// Whether `(` comes next, on this line or a later one.
    pub fn sees_parenthesis(&mut self) -> bool {
        let saved = (self.at, self.end);
        self.skip_space();
        while self.eat_newline() {
            self.skip_space();
        }
        let found = self.peek() == Some(b'(');
        (self.at, self.end) = saved;
        found
    }

    /// Takes a `<name>`, inside which nothing has its usual meaning.
    pub fn angled_name(&mut self) -> Option<String> {
        self.skip_space();
        let rest = self.text[self.at..].strip_prefix('<')?;
        let name = &rest[..rest.find(['>', '\n'])?];
        let name = rest[name.len()..].starts_with('>').then(|| name.to_owned())?;
        self.advance(name.len() + 2);
        Some(name)
    }

    /// From the start of a line, skips to just after the `#` of the next directive. False if there is none.
    pub fn skip_to_directive(&mut self) -> bool {
        loop {
            self.skip_plain_lines();
            self.skip_space();
            match self.peek() {
                None => return false,
                Some(b'#') => return self.eat(b'#'),
                Some(_) => self.skip_line(),
            }
        }
    }

    /// From the start of a line, skips those that cannot start a directive, a comment or a splice.
    fn skip_plain_lines(&mut self) {
        let rest = &self.text.as_bytes()[self.at..];
        let plain = &rest[..Three::new(b'#', b'/', b'\\').find(rest).unwrap_or(rest.len())];
        if let Some(last_ending) = Two::new(b'\n', b'\r').rfind(plain) {
            self.advance(last_ending + 1);
        }
    }

    pub fn skip_line(&mut self) {
        // Only a comment or a splice can carry a line past its end.
        let rest = &self.text.as_bytes()[self.at..];
        if let Some(length) = Two::new(b'\n', b'\r').find(rest)
            && Two::new(b'/', b'\\').find(&rest[..length]).is_none()
        {
            self.advance(length);
        }
        loop {
            self.take_while(|byte| !matches!(byte, b'\n' | b'\r' | b'"' | b'\'' | b'/' | b'\\'));
            self.skip_space();
            match self.peek() {
                None | Some(b'\n' | b'\r') => break,
                Some(quote @ (b'"' | b'\'')) => {
                    self.quoted(quote);
                }
                Some(_) => self.advance(1),
            }
        }
        self.eat_newline();
    }

    /// Takes one token, or else what is stray.
    fn scan(&mut self, interner: &mut Interner) -> Option<TokenKind> {
        let start = self.at;
        let Some(first) = self.peek() else { return Some(TokenKind::End) };
        Some(match first {
            b'\n' | b'\r' => {
                self.eat_newline();
                TokenKind::EndOfLine
            }
            b'0'..=b'9' | b'.' if first != b'.' || self.second().is_some_and(|byte| byte.is_ascii_digit()) => {
                self.number();
                TokenKind::Number(self.intern(start, 0, interner))
            }
            b'"' => self.quoted(first).then(|| TokenKind::String(self.intern(start, 1, interner)))?,
            b'\'' => self
                .quoted(first)
                .then(|| TokenKind::Character(self.intern(start, 1, interner)))?,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                self.word();
                TokenKind::Word(self.intern(start, 0, interner))
            }
            0x80.. => {
                let character = self.character()?;
                self.advance(character.len_utf8());
                if !unicode_ident::is_xid_start(character) {
                    return None;
                }
                self.word();
                TokenKind::Word(self.intern(start, 0, interner))
            }
            _ => TokenKind::Punctuation(self.punctuation(first)?),
        })
    }

    fn word(&mut self) {
        loop {
            while let length @ 1.. = word_length(&self.text.as_bytes()[self.at..]) {
                self.advance(length);
            }
            match self.character() {
                Some(wide @ '\u{80}'..) if unicode_ident::is_xid_continue(wide) => self.advance(wide.len_utf8()),
                _ => return,
            }
        }
    }

    fn number(&mut self) {
        let hexadecimal = self.peek() == Some(b'0') && matches!(self.second(), Some(b'x' | b'X'));
        let exponent = if hexadecimal { b'p' } else { b'e' };
        while let Some(byte @ (b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'.')) = self.peek() {
            self.advance(1);
            if byte.to_ascii_lowercase() == exponent && matches!(self.peek(), Some(b'+' | b'-'))
                || byte == b'.' && self.language == Language::Hlsl && self.text[self.at..].starts_with("#INF")
            {
                self.advance(1);
            }
        }
    }

    /// Takes a literal up to its closing quote, or else to the end of the line.
    fn quoted(&mut self, quote: u8) -> bool {
        self.advance(1);
        loop {
            self.take_while(|byte| byte != quote && !matches!(byte, b'\\' | b'\n' | b'\r'));
            if !self.eat(b'\\') {
                return self.eat(quote);
            }
            if !self.eat(quote) {
                self.eat(b'\\');
            }
        }
    }

    fn punctuation(&mut self, first: u8) -> Option<Punctuation> {
        self.advance(1);
        let single = Punctuation::from_text(&[first])?;
        let Some(second) = self.peek().filter(u8::is_ascii_punctuation) else { return Some(single) };
        if let Some(triple) = self.second().and_then(|third| Punctuation::from_text(&[first, second, third])) {
            self.advance(1);
            self.advance(1);
            return Some(triple);
        }
        if let Some(double) = Punctuation::from_text(&[first, second])
            && (double != Punctuation::CaretCaret || self.language == Language::Glsl)
        {
            self.advance(1);
            return Some(double);
        }
        Some(single)
    }

    /// Skips blanks and comments within the line, and says whether there were any.
    fn skip_space(&mut self) -> bool {
        let start = self.at;
        loop {
            self.take_while(|byte| matches!(byte, b' ' | b'\t' | 0x0b | 0x0c));
            match self.peek() {
                Some(b'/') if self.second() == Some(b'/') => self.line_comment(),
                Some(b'/') if self.second() == Some(b'*') => self.block_comment(),
                // Byte order marks survive in files that were joined, and no-break spaces in text from web pages.
                Some(0xc2 | 0xef) if let Some(blank @ ('\u{a0}' | '\u{feff}')) = self.character() => {
                    self.advance(blank.len_utf8());
                }
                _ => return self.at != start,
            }
        }
    }

    fn line_comment(&mut self) {
        loop {
            self.take_until(|rest| Three::new(b'\n', b'\r', b'\\').find(rest));
            if !self.eat(b'\\') {
                return;
            }
        }
    }

    fn block_comment(&mut self) {
        let start = self.base + self.at as u32;
        self.advance(1);
        self.advance(1);
        loop {
            self.take_until(|rest| One::new(b'*').find(rest));
            if !self.eat(b'*') {
                self.open_comment = Some(Span::new(start, start + 2));
                return;
            }
            if self.eat(b'/') {
                return;
            }
        }
    }

    /// Interns what was taken since `start`, less `margin` bytes at either end.
    fn intern(&self, start: usize, margin: usize, interner: &mut Interner) -> Symbol {
        let text = &self.text[start + margin..self.end - margin];
        if !self.spliced {
            return interner.intern(text);
        }
        let mut pieces = text.split('\\');
        let mut joined = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match after_line_ending(piece) {
                Some(rest) => joined.push_str(rest),
                None => joined.extend(["\\", piece]),
            }
        }
        interner.intern(&joined)
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn second(&self) -> Option<u8> {
        self.text.as_bytes().get(self.after_splices(self.at + 1)).copied()
    }

    fn character(&self) -> Option<char> {
        self.text.get(self.at..)?.chars().next()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        if found {
            self.advance(1);
        }
        found
    }

    fn eat_newline(&mut self) -> bool {
        // Both are tried, so that CRLF is one ending.
        self.eat(b'\r') | self.eat(b'\n')
    }

    #[inline]
    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) {
        while self.peek().is_some_and(&wanted) {
            self.advance(self.text.as_bytes()[self.at..].iter().take_while(|&&byte| wanted(byte)).count());
        }
    }

    /// Like [`Self::take_while`] for long runs, whose end `find` gives.
    fn take_until(&mut self, find: impl Fn(&[u8]) -> Option<usize>) {
        loop {
            let rest = &self.text.as_bytes()[self.at..];
            match find(rest).unwrap_or(rest.len()) {
                0 => return,
                length => self.advance(length),
            }
        }
    }

    #[inline]
    fn advance(&mut self, bytes: usize) {
        self.end = self.at + bytes;
        self.at = self.after_splices(self.end);
        self.spliced |= self.at != self.end;
    }

    #[inline]
    fn after_splices(&self, mut at: usize) -> usize {
        while self.text.as_bytes().get(at) == Some(&b'\\')
            && let Some(rest) = after_line_ending(&self.text[at + 1..])
        {
            at = self.text.len() - rest.len();
        }
        at
    }
}

/// Whether a token that ends before `byte` is sure to end there.
fn is_simple(byte: &u8) -> bool {
    byte.is_ascii() && *byte != b'\\'
}

/// Where the line ending at `start` ends, unless a backslash follows it.
#[inline]
fn simple_ending(bytes: &[u8], start: usize) -> Option<usize> {
    let end = start + 1 + usize::from(bytes[start] == b'\r');
    (bytes[end - 1] == b'\n' && *bytes.get(end)? != b'\\').then_some(end)
}

/// How many of the first `bytes` are tabs, or else are spaces, up to 16. It takes no branch on them.
#[inline]
fn indentation(bytes: &[u8]) -> usize {
    let Some(&chunk) = bytes.first_chunk() else { return 0 };
    let run_of = |blank: u8| (u128::from_le_bytes(chunk) ^ u128::from_le_bytes([blank; 16])).trailing_zeros() / 8;
    run_of(b'\t').max(run_of(b' ')) as usize
}

/// Where the line ends, unless it has a backslash.
fn simple_line_end(bytes: &[u8], start: usize) -> Option<usize> {
    let end = start + Three::new(b'\n', b'\r', b'\\').find(&bytes[start..])?;
    (bytes[end] != b'\\').then_some(end)
}

/// Where a number such as `12u` or `0.5f` ends, unless an exponent's sign or `#INF` may go on with it.
#[inline]
fn simple_number_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut end = start + word_length(&bytes[start..]);
    while bytes.get(end) == Some(&b'.') {
        end += 1 + word_length(&bytes[end + 1..]);
    }
    let after = bytes.get(end)?;
    (is_simple(after) && !matches!(after, b'+' | b'-' | b'#')).then_some(end)
}

/// The punctuation that starts with these bytes and its length, unless it takes a closer look.
#[inline]
fn simple_punctuation(first: u8, second: u8, third: Option<&u8>) -> Option<(Punctuation, usize)> {
    let is_alone = match (first, second) {
        (_, b'\\') | (b'#', _) | (b'.', b'0'..=b'9' | b'.') | (b'/', b'/' | b'*') | (b'^', b'^') => return None,
        (b'.', _) => true,
        _ => !second.is_ascii_punctuation(),
    };
    if !is_alone && let Some(double) = Punctuation::from_text(&[first, second]) {
        let is_whole = third.is_some_and(|third| is_simple(third) && *third != b'=');
        return is_whole.then_some((double, 2));
    }
    Some((Punctuation::from_text(&[first])?, 1))
}

/// What follows the line ending with which `text` starts. As in Clang, unseen blanks do not spoil a splice.
fn after_line_ending(text: &str) -> Option<&str> {
    let text = text.trim_start_matches([' ', '\t']);
    text.strip_prefix("\r\n").or_else(|| text.strip_prefix(['\n', '\r']))
}
