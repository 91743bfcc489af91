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

/// Whether `name` is a stem of one of `families` with one of that stem's endings, which have spaces between them.
pub fn is_in_family(families: &[(&[&str], &str)], name: &str) -> bool {
    families.iter().any(|(stems, endings)| {
        // The first letter rules out nearly all, without a call of `memcmp`.
        let likely = stems
            .iter()
            .filter(|stem| stem.is_empty() || stem.as_bytes().first() == name.as_bytes().first());
        let mut rests = likely.filter_map(|stem| name.strip_prefix(stem));
        rests.any(|rest| endings.split(' ').any(|ending| ending == rest))
    })
}

/// Whether clang, on which the compilers of MSL and HLSL are built, keeps `name`. C++ reserves every name that starts
/// with an underscore and a capital, but engines use such names, and they do no harm.
pub fn is_clangs(name: &str) -> bool {
    const ENDINGS: &str = "Accum Alignas Alignof Atomic BitInt Bool Complex Countof Decimal128 Decimal32 Decimal64 \
        ExtInt Float16 Fract GNU_SOURCE Generic Imaginary LP64 Nonnull Noreturn Null_unspecified Nullable \
        Nullable_result Pragma Sat Static_assert Thread_local";
    matches!(name.as_bytes(), [b'_', b'A'..=b'Z', ..]) && is_in_family(&[(&["_"], ENDINGS)], name)
}
