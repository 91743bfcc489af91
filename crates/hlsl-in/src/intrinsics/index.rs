//! Finds the rows of a name, through a table that is sorted while the compiler is compiled.

use super::GROUPS;

/// The hash of each row's name above its number, sorted.
static INDEX: [u64; sort_rows(&mut [])] = {
    let mut index = [0; _];
    sort_rows(&mut index);
    index
};

/// The numbers of the rows whose names hash like `name`, in the order of the tables.
pub fn numbers(name: &str) -> impl Iterator<Item = u32> {
    let hash = hash(name);
    let found = &INDEX[INDEX.partition_point(|&entry| entry >> 32 < hash)..];
    found
        .iter()
        .take_while(move |&entry| entry >> 32 == hash)
        .map(|&entry| entry as u32)
}

const fn hash(name: &str) -> u64 {
    base::word_hash(name.as_bytes()) as u64
}

/// Counts the rows, and sorts them into `index` unless that is empty.
const fn sort_rows(index: &mut [u64]) -> usize {
    let mut count = 0;
    let (mut file, mut group, mut row) = (0, 0, 0);
    // A constant function can have no `for`.
    while file < GROUPS.len() {
        if group == GROUPS[file].len() {
            file += 1;
            group = 0;
        } else if row == GROUPS[file][group].rows.len() {
            group += 1;
            row = 0;
        } else {
            assert!(row < 256, "a group has too many rows");
            if !index.is_empty() {
                index[count] = hash(GROUPS[file][group].rows[row].name) << 32 | (file << 16 | group << 8 | row) as u64;
                sink(index, count);
            }
            count += 1;
            row += 1;
        }
    }
    count
}

/// One step of an insertion sort.
const fn sink(index: &mut [u64], mut at: usize) {
    while at > 0 && index[at - 1] > index[at] {
        index.swap(at - 1, at);
        at -= 1;
    }
}
