//! Finds an instruction or an enumerant by name, through a hash table that is filled at compile time.
//!
//! One table serves every list of the grammar. A slot holds a position without saying in which list, so a lookup tries
//! it in the list that it was asked about, and goes on to the next slot if the name there is another.

use crate::generated::tables::{INSTRUCTIONS, KINDS, SETS};
use crate::grammar::Entry;

const SLOTS: usize = 1 << 13;
const EMPTY: u16 = u16::MAX;

static POSITIONS: [u16; SLOTS] = {
    let mut table = [EMPTY; SLOTS];
    insert_all(&mut table, INSTRUCTIONS);
    let mut list = 0;
    while list < KINDS.len() + SETS.len() {
        let entries = if list < KINDS.len() {
            KINDS[list].enumerants
        } else {
            SETS[list - KINDS.len()].instructions
        };
        insert_all(&mut table, entries);
        list += 1;
    }
    table
};

pub(crate) fn named(entries: &'static [Entry], name: &str) -> Option<&'static Entry> {
    (first_slot(name)..)
        .map(|slot| POSITIONS[slot % SLOTS])
        .take_while(|&position| position != EMPTY)
        .filter_map(|position| entries.get(position as usize))
        .find(|entry| entry.name() == name || entry.aliases().contains(&name))
}

const fn insert_all(table: &mut [u16; SLOTS], entries: &[Entry]) {
    let mut position = 0;
    while position < entries.len() {
        insert(table, entries[position].name(), position);
        let mut aliases = entries[position].aliases();
        while let [alias, rest @ ..] = aliases {
            insert(table, alias, position);
            aliases = rest;
        }
        position += 1;
    }
}

const fn insert(table: &mut [u16; SLOTS], name: &str, position: usize) {
    let mut slot = first_slot(name);
    while table[slot] != EMPTY && table[slot] != position as u16 {
        slot = (slot + 1) % SLOTS;
    }
    table[slot] = position as u16;
}

const fn first_slot(name: &str) -> usize {
    (base::word_hash(name.as_bytes()) >> (32 - SLOTS.ilog2())) as usize
}
