//! Turns spellings into small numbers. Each compilation has its own interner, so compilations share no lock.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use crate::spelling::word_length_in;
use crate::{Arena, Handle, Name};

crate::handle! {
    /// An interned spelling. Symbols count up from zero, so a `SideTable` can be keyed by them.
    pub struct Symbol;
}

#[derive(Clone)]
pub struct Interner {
    /// Every spelling, end to end.
    text: String,
    entries: Arena<Symbol, Entry>,
    /// A hash table with linear probing. Its length is a power of two, and it is at most half full.
    slots: Vec<Option<Symbol>>,
    /// Recent words of under eight bytes, each as a number. Most words are those, and are found in one step.
    short_words: Box<[Option<(u64, Symbol)>; 1 << SHORT_BITS]>,
}

const SHORT_BITS: u32 = 9;

#[derive(Clone, Copy)]
struct Entry {
    hash: u32,
    start: u32,
    end: u32,
}

impl Default for Interner {
    fn default() -> Self {
        Self::with_capacity(64)
    }
}

impl Interner {
    /// An interner that need not grow for the first `count` spellings.
    pub fn with_capacity(count: usize) -> Self {
        let mut entries = Arena::default();
        entries.reserve(count);
        let slots = vec![None; (2 * count).next_power_of_two()];
        Self { text: String::with_capacity(8 * count), entries, slots, short_words: Box::new([None; _]) }
    }

    #[inline]
    pub fn intern(&mut self, text: &str) -> Symbol {
        let hash = hash(text);
        self.probe(text, hash).unwrap_or_else(|slot| self.insert(text, hash, slot))
    }

    /// Interns the ASCII letters, digits and underscores from `start` on, and gives where they end. `None` near the
    /// end of `text`, or if `ends_word` rejects the byte after them.
    #[inline(always)]
    pub fn intern_word(
        &mut self,
        text: &str,
        start: usize,
        ends_word: impl Fn(&u8) -> bool,
    ) -> Option<(Symbol, usize)> {
        let rest = &text.as_bytes()[start..];
        let chunk = u64::from_le_bytes(*rest.first_chunk()?);
        let mut length = word_length_in(chunk);
        let mut scanned = 8;
        while length == scanned {
            length += word_length_in(u64::from_le_bytes(*rest[scanned..].first_chunk()?));
            scanned += 8;
        }
        rest.get(length).filter(|byte| ends_word(byte))?;
        if length >= 8 {
            return Some((self.intern(&text[start..start + length]), start + length));
        }
        let word = chunk & ((1 << (8 * length)) - 1);
        let slot = (word.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SHORT_BITS)) as usize;
        let symbol = match self.short_words[slot] {
            Some((known, symbol)) if known == word => symbol,
            _ => self.intern(&text[start..start + length]),
        };
        self.short_words[slot] = Some((word, symbol));
        Some((symbol, start + length))
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.probe(text, hash(text)).ok()
    }

    pub fn name(&self, symbol: Symbol) -> Name {
        Name::new(&self[symbol])
    }

    /// How many spellings there are.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// The spellings after the first `count`, in the order of their symbols.
    pub fn spellings_after(&self, count: usize) -> impl ExactSizeIterator<Item = &str> {
        (count..self.count()).map(|index| &self[Symbol::from_index(index)])
    }

    /// The symbol of `text`, or else the free slot where it belongs.
    #[inline]
    fn probe(&self, text: &str, hash: u32) -> Result<Symbol, usize> {
        let mut slot = hash as usize;
        loop {
            slot &= self.slots.len() - 1;
            let symbol = self.slots[slot].ok_or(slot)?;
            let entry = self.entries[symbol];
            if entry.hash == hash && self.text.as_bytes()[entry.start as usize..entry.end as usize] == *text.as_bytes()
            {
                return Ok(symbol);
            }
            slot += 1;
        }
    }

    fn insert(&mut self, text: &str, hash: u32, slot: usize) -> Symbol {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        let symbol = self.entries.push(Entry { hash, start, end: self.text.len() as u32 });
        self.slots[slot] = Some(symbol);
        if 2 * self.entries.len() > self.slots.len() {
            self.grow();
        }
        symbol
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = vec![None; 4 * self.slots.len()];
        let mask = self.slots.len() - 1;
        for (symbol, entry) in self.entries.iter() {
            let mut slot = entry.hash as usize & mask;
            while self.slots[slot].is_some() {
                slot = (slot + 1) & mask;
            }
            self.slots[slot] = Some(symbol);
        }
    }
}

#[inline]
fn hash(text: &str) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish() as u32
}

impl std::ops::Index<Symbol> for Interner {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        let entry = self.entries[symbol];
        &self.text[entry.start as usize..entry.end as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::Interner;

    #[test]
    fn keeps_its_symbols_as_it_grows() {
        let mut interner = Interner::with_capacity(0);
        let spellings: Vec<_> = (0..500).map(|number| "é".repeat(number % 3) + &number.to_string()).collect();
        let symbols: Vec<_> = spellings.iter().map(|text| interner.intern(text)).collect();
        for (text, symbol) in spellings.iter().zip(symbols) {
            assert_eq!((interner.intern(text), &interner[symbol]), (symbol, text.as_str()));
        }
        assert_eq!(interner.find(""), None);
    }
}
