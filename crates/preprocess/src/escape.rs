//! C's escapes, as they stand in characters and strings.

/// The bytes that the text between quotes stands for.
fn bytes(spelling: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(spelling.len());
    let mut rest = spelling;
    while let Some((before, escape)) = rest.split_once('\\') {
        bytes.extend_from_slice(before.as_bytes());
        rest = read_escape(escape, &mut bytes);
    }
    bytes.extend_from_slice(rest.as_bytes());
    bytes
}

/// Appends what the escape at the start of `text` stands for, and gives the text after it.
fn read_escape<'a>(text: &'a str, bytes: &mut Vec<u8>) -> &'a str {
    let mut characters = text.chars();
    let first = characters.next().unwrap_or('\\');
    let after = characters.as_str();
    let character = match first {
        '0'..='7' | 'x' => {
            let number = if first == 'x' {
                read_digits(after, 16, usize::MAX)
            } else {
                read_digits(text, 8, 3)
            };
            if let Some((code, rest)) = number {
                bytes.push(code as u8);
                return rest;
            }
            first
        }
        'u' | 'U' => {
            if let Some((code, rest)) = read_digits(after, 16, if first == 'u' { 4 } else { 8 }) {
                push_character(bytes, char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER));
                return rest;
            }
            first
        }
        'a' => '\x07',
        'b' => '\x08',
        'e' => '\x1b',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        _ => first,
    };
    push_character(bytes, character);
    after
}

fn push_character(bytes: &mut Vec<u8>, character: char) {
    bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
}

/// The number that up to `most` digits at the start of `text` spell, and the text after them.
fn read_digits(text: &str, radix: u32, most: usize) -> Option<(u32, &str)> {
    let mut number = 0u32;
    let mut count = 0;
    for digit in text.chars().take(most).map_while(|it| it.to_digit(radix)) {
        number = number.wrapping_mul(radix).wrapping_add(digit);
        count += 1;
    }
    if count == 0 { None } else { Some((number, &text[count..])) }
}

/// The text of a string, given what stands between its quotes.
pub fn string_value(spelling: &str) -> String {
    String::from_utf8_lossy(&bytes(spelling)).into_owned()
}

/// The number that a character is, given what stands between its quotes. `None` unless that is a single byte.
pub fn character_value(spelling: &str) -> Option<i64> {
    match bytes(spelling)[..] {
        // DXC's `char` is signed.
        [byte] => Some((byte as i8).into()),
        _ => None,
    }
}

/// `text` as it is spelt between quotes.
pub fn escape(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('\n', "\\n")
        .replace('\r', "\\r")
}

/// The text between quotes, with its escaped quotes and backslashes restored.
pub fn unescape(text: &str) -> String {
    text.split("\\\\")
        .map(|piece| piece.replace("\\\"", "\""))
        .collect::<Vec<_>>()
        .join("\\")
}

#[cfg(test)]
mod tests {
    use super::{character_value, string_value};

    #[test]
    fn strings() {
        assert_eq!(string_value(r#"\x41\1011\n\"\\n\q"#), "AA1\n\"\\nq");
        assert_eq!(string_value(r"\xc3\xa9\u00e9é\é\x"), "ééééx");
    }

    #[test]
    fn characters() {
        let values = [r"a", r"\x041", r"\0", r"\377", r"\'", "", "ab"].map(character_value);
        assert_eq!(values, [Some(97), Some(65), Some(0), Some(-1), Some(39), None, None]);
    }
}
