//! Turns spellings into small numbers. Each compilation has its own interner, so compilations share no lock.

use crate::{Arena, HashMap, Name};

crate::handle! {
    /// An interned spelling. Symbols count up from zero, so a `SideTable` can be keyed by them.
    pub struct Symbol;
}

#[derive(Default)]
pub struct Interner {
    symbols: HashMap<Name, Symbol>,
    names: Arena<Symbol, Name>,
}

impl Interner {
    /// An interner that need not grow for the first `count` spellings.
    pub fn with_capacity(count: usize) -> Self {
        let mut interner = Self::default();
        interner.symbols.reserve(count);
        interner.names.reserve(count);
        interner
    }

    pub fn intern(&mut self, text: &str) -> Symbol {
        self.find(text).unwrap_or_else(|| {
            let name = Name::new(text);
            let symbol = self.names.push(name.clone());
            self.symbols.insert(name, symbol);
            symbol
        })
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.symbols.get(text).copied()
    }

    pub fn name(&self, symbol: Symbol) -> Name {
        self.names[symbol].clone()
    }
}

impl std::ops::Index<Symbol> for Interner {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        &self.names[symbol]
    }
}
