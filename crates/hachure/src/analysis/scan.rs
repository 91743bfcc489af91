//! What brackets alone tell of a text. Half-typed code has no syntax tree, but it has these.

use std::ops::Range;

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The word that holds `offset` or ends there. It may be empty.
pub fn word_at(text: &str, offset: usize) -> Range<usize> {
    let offset = text.floor_char_boundary(offset);
    let rest = text[offset..].trim_start_matches(is_in_word);
    text[..offset].trim_end_matches(is_in_word).len()..text.len() - rest.len()
}

/// A text with a space for each byte of a comment or a string, so that offsets stay.
pub struct Code(String);

impl Code {
    pub fn new(text: &str) -> Self {
        let mut code = String::with_capacity(text.len());
        let mut rest = text;
        while let Some(start) = rest.find(['/', '"']) {
            code.push_str(&rest[..start]);
            rest = &rest[start..];
            let length = match rest.as_bytes() {
                [b'/', b'/', ..] => rest.find(['\n', '\r']),
                [b'/', b'*', ..] => rest[2..].find("*/").map(|end| end + 4),
                [b'"', ..] => rest[1..].find(['"', '\n']).map(|end| end + 2),
                _ => {
                    code.push('/');
                    rest = &rest[1..];
                    continue;
                }
            };
            let length = length.unwrap_or(rest.len());
            code.extend(std::iter::repeat_n(' ', length));
            rest = &rest[length..];
        }
        Self(code + rest)
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    fn bytes_from(&self, start: usize) -> impl Iterator<Item = (usize, u8)> {
        (start..).zip(self.0.as_bytes().get(start..).unwrap_or_default().iter().copied())
    }

    /// Where the declaration ends whose name ends at `start`. A comma ends that of a member of a list.
    pub fn end_of_declaration(&self, start: usize, is_listed: bool) -> usize {
        let mut depth = 0;
        for (at, byte) in self.bytes_from(start) {
            match byte {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' if depth == 0 => return self.0[..at].trim_end().len().max(start),
                b'}' if depth == 1 => return at + 1,
                b')' | b']' | b'}' => depth -= 1,
                b';' if depth == 0 => return at + 1,
                b',' if depth == 0 && is_listed => return at,
                _ => {}
            }
        }
        self.0.len()
    }

    /// Whether a name that is declared at `start` is still in scope at `offset`.
    pub fn reaches(&self, start: usize, offset: usize) -> bool {
        let (mut braces, mut parentheses) = (0, 0);
        // A name in the head of a function or a loop lives to the end of what follows the head.
        let mut was_in_head = false;
        for (_, byte) in self.bytes_from(start).take_while(|&(at, _)| at < offset) {
            match byte {
                b'{' => braces += 1,
                b'}' if braces <= usize::from(was_in_head) => return false,
                b'}' => braces -= 1,
                _ if braces > 0 => {}
                b'(' => parentheses += 1,
                b')' if parentheses == 0 => was_in_head = true,
                b')' => parentheses -= 1,
                b';' if was_in_head && parentheses == 0 => return false,
                _ => {}
            }
        }
        start < offset
    }

    /// Where the statement that holds `offset` starts.
    pub fn start_of_statement(&self, offset: usize) -> usize {
        self.0[..offset].rfind([';', '{', '}']).map_or(0, |end| end + 1)
    }

    /// Where the chain of names, calls and indices starts that ends at `end`, as `a.b[i].` does.
    pub fn start_of_operand(&self, end: usize) -> usize {
        let mut depth = 0;
        for (at, character) in self.0[..end].char_indices().rev() {
            match character {
                ')' | ']' => depth += 1,
                '(' | '[' if depth > 0 => depth -= 1,
                ';' | '{' | '}' => return at + 1,
                _ if depth > 0 || is_in_word(character) || character == '.' => {}
                ':' if self.0[at..].starts_with("::") || self.0[..at].ends_with(':') => {}
                _ => return at + character.len_utf8(),
            }
        }
        0
    }

    /// The name before the parenthesis that is open at `offset`, and how many arguments have ended since.
    pub fn call_at(&self, offset: usize) -> Option<(&str, usize)> {
        let (mut depth, mut commas) = (0, 0);
        let start = self.start_of_statement(offset);
        for at in (start..offset).rev() {
            match self.0.as_bytes()[at] {
                b')' | b']' => depth += 1,
                b'(' | b'[' if depth > 0 => depth -= 1,
                b',' if depth == 0 => commas += 1,
                bracket @ (b'(' | b'[') => {
                    let name = &self.0[word_at(&self.0, self.0[..at].trim_end().len())];
                    if bracket == b'(' && !name.is_empty() {
                        return Some((name, commas));
                    }
                    commas = 0;
                }
                _ => {}
            }
        }
        None
    }
}

/// The `//` comment that stands on the lines just above the one with `offset`, or else at the end of that line.
pub fn comment_on(text: &str, offset: usize) -> String {
    let clean = |line: &str| line.trim_start_matches(['/', '!']).trim().to_owned();
    let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    let above = text[..start].lines().rev().map(str::trim_start);
    // Attributes may stand between.
    let comment = above
        .skip_while(|line| line.starts_with(['[', '@']) && line.trim_end().ends_with([']', ')']))
        .take_while(|line| line.starts_with("//"));
    let mut lines: Vec<String> = comment.take(40).map(clean).collect();
    lines.reverse();
    if lines.is_empty() {
        let own = text[offset..].lines().next().unwrap_or_default();
        lines.extend(own.split_once("//").map(|(_, comment)| clean(comment)));
    }
    lines.join("\n")
}
