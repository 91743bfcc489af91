//! Splits text into tokens, and tells the brackets of template lists from comparisons on the way.

use base::{Diagnostic, Diagnostics, File, Interner, Span};

use super::number;
use super::token::{Kind, Token, keyword};
use super::tree::Binary;

/// The last token is [`Kind::End`].
pub fn tokenize(file: &File, names: &mut Interner, diagnostics: &mut Diagnostics) -> Vec<Token> {
    let text = &*file.text;
    let span = |start: usize, end: usize| Span::new(file.start + start as u32, file.start + end as u32);
    let mut tokens = Vec::with_capacity(text.len() / 4 + 1);
    let mut templates = Templates::default();
    let mut at = 0;
    while let Some(&byte) = text.as_bytes().get(at) {
        if matches!(byte, b' ' | b'\t'..=b'\r') {
            at += 1;
            continue;
        }
        let rest = &text[at..];
        let (kind, length) = match rest.as_bytes() {
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => word(rest, names),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number::length(rest.as_bytes())),
            [b'/', b'/', ..] => {
                at += line_length(rest);
                continue;
            }
            [b'/', b'*', ..] => {
                let Some(length) = block_comment(rest.as_bytes()) else {
                    diagnostics.push(Diagnostic::error(span(at, at + 2), "this comment never ends"));
                    break;
                };
                at += length;
                continue;
            }
            // This comes before `>>` and `>=`, whose first character may end a list.
            [b'>', ..] if templates.close(&mut tokens) => (Kind::TemplateEnd, 1),
            bytes => match (punctuation(bytes), rest.chars().next().unwrap_or_default()) {
                (Some(token), _) => token,
                (None, first) if unicode_ident::is_xid_start(first) => word(rest, names),
                // The marks of writing direction count as blank space.
                (None, first) if is_line_break(first) || matches!(first, '\u{200e}' | '\u{200f}') => {
                    at += first.len_utf8();
                    continue;
                }
                (None, first) => {
                    let message = format!("unexpected character {first:?}");
                    diagnostics.push(Diagnostic::error(span(at, at + first.len_utf8()), message));
                    at = if diagnostics.is_full() { text.len() } else { at + first.len_utf8() };
                    continue;
                }
            },
        };
        templates.observe(kind, &tokens);
        tokens.push(Token { kind, span: span(at, at + length) });
        at += length;
    }
    let end = text.trim_end().len();
    tokens.push(Token { kind: Kind::End, span: span(end, end) });
    tokens
}

fn is_line_break(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Comments are much of a shader, so this passes over printable ASCII many bytes at a time.
fn line_length(text: &str) -> usize {
    let is_printable = |byte: &u8| (b' '..=b'~').contains(byte);
    // A fold, unlike `all`, has no early exit, and so becomes vector code.
    let is_plain = |chunk: &&[u8; 16]| chunk.iter().fold(true, |all, byte| all & is_printable(byte));
    let (chunks, _) = text.as_bytes().as_chunks();
    let mut passed = 16 * chunks.iter().take_while(is_plain).count();
    passed += text.as_bytes()[passed..].iter().take_while(|byte| is_printable(byte)).count();
    text[passed..].find(is_line_break).map_or(text.len(), |length| passed + length)
}

/// The identifier or keyword at the start of `text`, and its length.
fn word(text: &str, names: &mut Interner) -> (Kind, usize) {
    let mut length = base::word_length(text.as_bytes());
    if text.as_bytes().get(length).is_some_and(|byte| !byte.is_ascii()) {
        length = text.find(|next| !unicode_ident::is_xid_continue(next)).unwrap_or(text.len());
    }
    let word = &text[..length];
    // Keywords are never interned, so a name that has been seen before need not be compared with them.
    if let Some(symbol) = names.find(word) {
        return (Kind::Identifier(symbol), length);
    }
    let kind = keyword(word).unwrap_or_else(|| Kind::Identifier(names.intern(word)));
    (kind, length)
}

/// The length of a comment, in which others may nest.
fn block_comment(bytes: &[u8]) -> Option<usize> {
    let mut at = 2;
    let mut depth = 1;
    while depth > 0 {
        match bytes.get(at..at + 2)? {
            b"/*" => {
                at += 2;
                depth += 1;
            }
            b"*/" => {
                at += 2;
                depth -= 1;
            }
            _ => at += 1,
        }
    }
    Some(at)
}

/// The longest operator or punctuation mark at the start of `bytes`, and its length.
fn punctuation(bytes: &[u8]) -> Option<(Kind, usize)> {
    let arithmetic = |op, length: usize| match bytes.get(length) {
        Some(b'=') => (Kind::Compound(op), length + 1),
        _ => (Kind::Operator(op), length),
    };
    Some(match bytes {
        [b'(', ..] => (Kind::OpenParen, 1),
        [b')', ..] => (Kind::CloseParen, 1),
        [b'[', ..] => (Kind::OpenBracket, 1),
        [b']', ..] => (Kind::CloseBracket, 1),
        [b'{', ..] => (Kind::OpenBrace, 1),
        [b'}', ..] => (Kind::CloseBrace, 1),
        [b'@', ..] => (Kind::At, 1),
        [b':', ..] => (Kind::Colon, 1),
        [b',', ..] => (Kind::Comma, 1),
        [b'.', ..] => (Kind::Dot, 1),
        [b';', ..] => (Kind::Semicolon, 1),
        [b'~', ..] => (Kind::Tilde, 1),
        [b'-', b'>', ..] => (Kind::Arrow, 2),
        [b'-', b'-', ..] => (Kind::Decrement, 2),
        [b'+', b'+', ..] => (Kind::Increment, 2),
        [b'&', b'&', ..] => (Kind::Operator(Binary::LogicalAnd), 2),
        [b'|', b'|', ..] => (Kind::Operator(Binary::LogicalOr), 2),
        [b'=', b'=', ..] => (Kind::Operator(Binary::Equal), 2),
        [b'!', b'=', ..] => (Kind::Operator(Binary::NotEqual), 2),
        [b'<', b'=', ..] => (Kind::Operator(Binary::LessEqual), 2),
        [b'>', b'=', ..] => (Kind::Operator(Binary::GreaterEqual), 2),
        [b'<', b'<', ..] => arithmetic(Binary::ShiftLeft, 2),
        [b'>', b'>', ..] => arithmetic(Binary::ShiftRight, 2),
        [b'<', ..] => (Kind::Operator(Binary::Less), 1),
        [b'>', ..] => (Kind::Operator(Binary::Greater), 1),
        [b'=', ..] => (Kind::Equals, 1),
        [b'!', ..] => (Kind::Bang, 1),
        [b'+', ..] => arithmetic(Binary::Add, 1),
        [b'-', ..] => arithmetic(Binary::Sub, 1),
        [b'*', ..] => arithmetic(Binary::Mul, 1),
        [b'/', ..] => arithmetic(Binary::Div, 1),
        [b'%', ..] => arithmetic(Binary::Rem, 1),
        [b'&', ..] => arithmetic(Binary::And, 1),
        [b'|', ..] => arithmetic(Binary::Or, 1),
        [b'^', ..] => arithmetic(Binary::Xor, 1),
        _ => return None,
    })
}

/// The specification's template list discovery.
#[derive(Default)]
struct Templates {
    /// Each `<` that may yet turn out to open a list, with the depth of brackets around it.
    candidates: Vec<(usize, u32)>,
    /// How many parentheses and square brackets are open.
    depth: u32,
}

impl Templates {
    /// Notes a token that is about to be added after `earlier`.
    fn observe(&mut self, kind: Kind, earlier: &[Token]) {
        match kind {
            Kind::Operator(Binary::Less) if let [.., Token { kind: Kind::Identifier(_) | Kind::Var, .. }] = earlier => {
                self.candidates.push((earlier.len(), self.depth));
            }
            Kind::OpenParen | Kind::OpenBracket => self.depth += 1,
            Kind::CloseParen | Kind::CloseBracket => {
                self.abandon_innermost();
                self.depth = self.depth.saturating_sub(1);
            }
            Kind::Operator(Binary::LogicalAnd | Binary::LogicalOr) => self.abandon_innermost(),
            Kind::Semicolon | Kind::OpenBrace | Kind::Colon | Kind::Equals | Kind::Compound(_) => {
                self.candidates.clear();
                self.depth = 0;
            }
            _ => {}
        }
    }

    /// Drops the candidates within the innermost brackets, which have turned out to be comparisons.
    fn abandon_innermost(&mut self) {
        while self.candidates.pop_if(|&mut (_, depth)| depth >= self.depth).is_some() {}
    }

    /// Whether a `>` here ends a list, whose start is then marked.
    fn close(&mut self, tokens: &mut [Token]) -> bool {
        let Some((index, _)) = self.candidates.pop_if(|&mut (_, depth)| depth == self.depth) else { return false };
        tokens[index].kind = Kind::TemplateStart;
        true
    }
}
