//! Tells the words that a language keeps for itself.

const SLOTS: usize = 1024;

/// A set of words, as a hash table that is filled at compile time.
pub struct Words {
    text: &'static [u8],
    /// Where each word starts and ends in `text`. An empty slot holds an empty word.
    slots: [(u16, u16); SLOTS],
}

impl Words {
    /// `text` has white space between the words.
    pub const fn new(text: &'static str) -> Self {
        let (text, mut slots, mut start) = (text.as_bytes(), [(0, 0); SLOTS], 0);
        while start < text.len() {
            let mut end = start;
            while end < text.len() && !text[end].is_ascii_whitespace() {
                end += 1;
            }
            let mut slot = first_slot(text.split_at(end).0.split_at(start).1);
            while slots[slot].0 != slots[slot].1 {
                slot = (slot + 1) % SLOTS;
            }
            (slots[slot], start) = ((start as u16, end as u16), end + 1);
        }
        Self { text, slots }
    }

    pub fn contains(&self, word: &str) -> bool {
        let candidates = (first_slot(word.as_bytes())..).map(|slot| self.slots[slot % SLOTS]);
        let mut candidates = candidates.take_while(|(start, end)| start != end);
        candidates.any(|(start, end)| self.text[start.into()..end.into()] == *word.as_bytes())
    }
}

const fn first_slot(word: &[u8]) -> usize {
    (base::word_hash(word) >> (32 - SLOTS.ilog2())) as usize
}

/// Whether `name` is one of `stems`, alone or with the size of a vector or matrix after it.
pub fn is_numeric_type(stems: &[&str], name: &str) -> bool {
    let stem = match name.as_bytes() {
        [stem @ .., b'1'..=b'4', b'x', b'1'..=b'4'] | [stem @ .., b'1'..=b'4'] | stem => stem,
    };
    stems.iter().any(|it| it.as_bytes() == stem)
}
