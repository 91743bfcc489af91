//! The arrays that the grammar's entries share, so that an entry holds no pointer.

use std::cell::RefCell;
use std::fmt::Write;

#[derive(Default)]
pub struct Pools {
    names: RefCell<Vec<String>>,
    pub slots: Pool,
    pub capabilities: Pool,
    pub words: Pool,
}

/// The items of one array, as Rust.
#[derive(Default)]
pub struct Pool(RefCell<Vec<String>>);

impl Pool {
    /// The start and length of `items`, which are added unless they are there.
    pub fn run(&self, items: Vec<String>) -> String {
        let (mut all, length) = (self.0.borrow_mut(), items.len());
        let start = (0..all.len())
            .find(|&start| all[start..].starts_with(&items))
            .unwrap_or_else(|| {
                all.extend(items);
                all.len() - length
            });
        format!("({start}, {length})")
    }
}

impl Pools {
    /// The start and length of `name` in one string of them all.
    pub fn name(&self, name: &str) -> String {
        let mut names = self.names.borrow_mut();
        let start: usize = names.iter().take_while(|&other| other != name).map(String::len).sum();
        if !names.iter().any(|other| other == name) {
            names.push(name.into());
        }
        format!("({start}, {})", name.len())
    }

    pub fn write(&self, out: &mut String) -> std::fmt::Result {
        let rows = |items: &[String], within, between| {
            items.chunks(6).map(|row| row.join(within)).collect::<Vec<_>>().join(between)
        };
        writeln!(out, "\npub static NAMES: &str = \"\\\n{}\";", rows(&self.names.borrow(), "", "\\\n"))?;
        let arrays = [
            ("SLOTS: &[Slot]", &self.slots),
            ("CAPABILITIES: &[C]", &self.capabilities),
            ("WORDS: &[&str]", &self.words),
        ];
        for (declaration, pool) in &arrays {
            writeln!(
                out,
                "\npub static {declaration} = &[\n    {}\n];",
                rows(&pool.0.borrow(), ", ", ",\n    ")
            )?;
        }
        Ok(())
    }
}
