//! Names as text: where one ends, its hash, and what a misspelt one may mean.

/// How many of the first `bytes` are ASCII letters, digits and underscores.
#[inline]
pub fn word_length(bytes: &[u8]) -> usize {
    const IS_IN_WORD: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    bytes
        .iter()
        .position(|&byte| !IS_IN_WORD[usize::from(byte)])
        .unwrap_or(bytes.len())
}

/// The same for eight bytes at once, of which the lowest is the first.
#[inline(always)]
pub(crate) fn word_length_in(chunk: u64) -> usize {
    const EACH: u64 = u64::MAX / 0xff;
    // The high bit of each byte tells of that byte. Those below 0x80 carry nothing into the next.
    let between = |bytes: u64, low: u8, high: u8| {
        (bytes + EACH * u64::from(0x80 - low)) & !(bytes + EACH * u64::from(0x7f - high))
    };
    let ascii = chunk & (EACH * 0x7f);
    let known = between(ascii | (EACH * 0x20), b'a', b'z') | between(ascii, b'0', b'9') | between(ascii, b'_', b'_');
    ((!known | chunk) & (EACH * 0x80)).trailing_zeros() as usize / 8
}

/// A hash for tables that are filled at compile time. Its high bits are the best mixed.
#[inline]
pub const fn word_hash(mut word: &[u8]) -> u32 {
    let mut hash = 0u32;
    while let [byte, rest @ ..] = word {
        (hash, word) = (hash.wrapping_mul(31).wrapping_add(*byte as u32), rest);
    }
    hash.wrapping_mul(0x9e37_79b9)
}

/// The candidate that `name` most likely misspells, if any is near. Ties go to the first in the alphabet.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = (name.len() / 3).clamp(1, 4);
    let letters = letter_set(name);
    candidates
        .into_iter()
        .filter(|candidate| name.len() <= 128 && *candidate != name && candidate.len().abs_diff(name.len()) <= allowed)
        // One edit takes at most one letter out and puts one in.
        .filter(|candidate| (letter_set(candidate) ^ letters).count_ones() as usize <= 2 * allowed)
        .map(|candidate| (distance(name.as_bytes(), candidate.as_bytes()), candidate))
        .filter(|&(distance, _)| distance <= allowed && distance < name.len())
        .min()
        .map(|(_, candidate)| candidate)
}

/// A bit for each byte of `word`, blind to case.
fn letter_set(word: &str) -> u64 {
    word.bytes().fold(0, |set, byte| set | 1 << (byte.to_ascii_uppercase() % 64))
}

/// The edit distance, blind to case, in which swapping two neighbours is one edit.
fn distance(a: &[u8], b: &[u8]) -> usize {
    let mut older = vec![0; b.len() + 1];
    let mut previous: Vec<usize> = (0..=b.len()).collect();
    let mut row = older.clone();
    for i in 0..a.len() {
        row[0] = i + 1;
        for j in 0..b.len() {
            let replace = previous[j] + usize::from(!a[i].eq_ignore_ascii_case(&b[j]));
            row[j + 1] = replace.min(previous[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j] {
                row[j + 1] = row[j + 1].min(older[j - 1] + 1);
            }
        }
        (older, previous, row) = (previous, row, older);
    }
    previous[b.len()]
}

#[cfg(test)]
mod tests {
    use super::{closest, word_length, word_length_in};

    #[test]
    fn eight_bytes_at_once_end_a_word_where_one_at_a_time_do() {
        for position in 0..8 {
            for byte in 0..=u8::MAX {
                let mut bytes = *b"aZ_09zA_";
                bytes[position] = byte;
                assert_eq!(word_length_in(u64::from_le_bytes(bytes)), word_length(&bytes));
            }
        }
    }

    #[test]
    fn suggests_only_what_is_near() {
        assert_eq!(closest("lrep", ["lerp", "ldexp"]), Some("lerp"));
        assert_eq!(closest("COLOR", ["colour", "color"]), Some("color"));
        assert_eq!(closest("x", ["y"]), None);
    }
}
