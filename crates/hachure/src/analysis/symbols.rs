//! From a word to what it names, and from that to all its other mentions.

use base::index::{Definition, Kind, Mention};
use base::{HashMap, HashSet, Name, Span};

use super::{Analysis, Place, scan};

/// One thing that has a name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// All macros of one name count as one, since a configuration picks among their definitions.
    Macro(Name),
    /// By its first declaration.
    Declared(Mention),
}

/// The index, arranged for lookups. Few analyses are ever asked anything, so it is made for each question.
pub struct Symbols<'a> {
    analysis: &'a Analysis,
    pub definitions: HashMap<&'a Mention, &'a Definition>,
    /// A word in a template may have several targets.
    targets: HashMap<&'a Mention, Vec<Span>>,
    /// The macros that are expanded or asked about at each span, the inner ones too.
    macros_at: HashMap<Span, Vec<&'a Name>>,
}

impl<'a> Symbols<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let (definitions, targets, macros_at) = Default::default();
        let mut symbols = Self { analysis, definitions, targets, macros_at };
        for facts in analysis.index.facts() {
            symbols.definitions.extend(facts.definitions.iter().map(|it| (&it.at, it)));
            for it in &facts.uses {
                add_new(symbols.targets.entry(&it.at).or_default(), it.target);
            }
            for it in &facts.macro_uses {
                add_new(symbols.macros_at.entry(it.span).or_default(), &it.name);
            }
        }
        symbols
    }

    /// Each word in the body of a macro, with the macro.
    fn macro_words(&self) -> impl Iterator<Item = &'a (Name, Mention)> + use<'a> {
        self.analysis.index.facts().flat_map(|facts| &facts.macro_words)
    }

    fn declared_at(&self, name: &Name, span: Span) -> Symbol {
        let mut first = Mention { name: name.clone(), span };
        // A prototype after the definition refers to that, and the definition to the first prototype.
        for _ in 0..4 {
            match self.targets.get(&first) {
                Some(earlier) if self.definitions.contains_key(&first) => first.span = earlier[0],
                _ => break,
            }
        }
        Symbol::Declared(first)
    }

    fn symbol_of(&self, definition: &Definition) -> Symbol {
        match definition.kind {
            Kind::Macro => Symbol::Macro(definition.at.name.clone()),
            _ => self.declared_at(&definition.at.name, definition.at.span),
        }
    }

    /// What the compiler took `word` for, where it has the span of the word or of the macro that made it.
    fn recorded(&self, word: &Mention) -> Vec<Symbol> {
        if self
            .macros_at
            .get(&word.span)
            .is_some_and(|macros| macros.contains(&&word.name))
        {
            return vec![Symbol::Macro(word.name.clone())];
        }
        if let Some(definition) = self.definitions.get(word) {
            return vec![self.symbol_of(definition)];
        }
        let targets = self.targets.get(word).into_iter().flatten();
        targets.map(|&target| self.declared_at(&word.name, target)).collect()
    }

    /// All that a word of the source names. One in the body of a macro may name something else in each expansion.
    pub fn named_by(&self, word: &Mention) -> Vec<Symbol> {
        let mut found = self.recorded(word);
        if found.is_empty()
            && let Some((holder, _)) = self.macro_words().find(|(_, it)| it == word)
        {
            for (&span, _) in self.macros_at.iter().filter(|(_, macros)| macros.contains(&holder)) {
                found.extend(self.recorded(&Mention { name: word.name.clone(), span }));
            }
            let unexpanded = Symbol::Macro(word.name.clone());
            if found.is_empty() && !self.declarations(&unexpanded).is_empty() {
                found.push(unexpanded);
            }
        }
        let mut seen = HashSet::default();
        found.retain(|symbol| seen.insert(symbol.clone()));
        found
    }

    /// In the order of their positions.
    pub fn declarations(&self, symbol: &Symbol) -> Vec<&'a Definition> {
        let namesakes = self.definitions.values().copied().filter(|it| it.at.name == *symbol.name());
        let mut found: Vec<_> = namesakes.filter(|it| self.symbol_of(it) == *symbol).collect();
        found.sort_by_key(|it| it.at.span.start);
        found
    }

    /// Where the compiler met the name of `symbol`, the declarations first.
    fn mentions(&self, symbol: &Symbol) -> Vec<Span> {
        let name = symbol.name();
        let mut uses = Vec::new();
        if let Symbol::Macro(_) = symbol {
            for (&span, macros) in &self.macros_at {
                if macros.contains(&name) {
                    uses.push(span);
                }
            }
            for (_, word) in self.macro_words() {
                if word.name == *name {
                    uses.push(word.span);
                }
            }
        } else {
            for (word, targets) in &self.targets {
                if word.name == *name && targets.iter().any(|&target| self.declared_at(name, target) == *symbol) {
                    uses.push(word.span);
                }
            }
        }
        uses.sort_by_key(|span| span.start);
        self.declarations(symbol).iter().map(|it| it.at.span).chain(uses).collect()
    }

    /// Where the user wrote the `name` that the compiler met at each of `spans`: there, or in the bodies of the macros
    /// that are expanded there. A name that `##` has made is written nowhere, and keeps its span.
    fn written(&self, name: &Name, spans: Vec<Span>) -> Vec<Span> {
        let words: Vec<_> = self.macro_words().filter(|(_, word)| word.name == *name).collect();
        let mut found = Vec::new();
        for span in spans {
            let count = found.len();
            if self.analysis.sources.text(span) != name {
                let macros = self.macros_at.get(&span).map_or(&[][..], Vec::as_slice);
                for (holder, word) in &words {
                    if macros.contains(&holder) {
                        found.push(word.span);
                    }
                }
            }
            if found.len() == count {
                found.push(span);
            }
        }
        let mut seen = HashSet::default();
        found.retain(|&span| !span.is_none() && seen.insert(span));
        found
    }
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

impl Symbol {
    fn name(&self) -> &Name {
        match self {
            Self::Macro(name) | Self::Declared(Mention { name, .. }) => name,
        }
    }
}

impl Analysis {
    pub(super) fn word(&self, file: &str, offset: usize) -> Option<Mention> {
        let file = self.file(file)?;
        let range = scan::word_at(&file.text, offset);
        let span = Span::new(file.start + range.start as u32, file.start + range.end as u32);
        if range.is_empty() {
            None
        } else {
            Some(Mention::new(&file.text[range], span))
        }
    }

    /// The places that `find` gives for each thing that the word at `offset` names.
    fn places(&self, file: &str, offset: usize, find: impl Fn(&Symbols<'_>, &Symbol) -> Vec<Span>) -> Vec<Place> {
        let Some(word) = self.word(file, offset) else { return Vec::new() };
        let symbols = Symbols::new(self);
        let spans = symbols
            .named_by(&word)
            .iter()
            .flat_map(|symbol| find(&symbols, symbol))
            .collect();
        let written = symbols.written(&word.name, spans);
        written.into_iter().filter_map(|span| self.place(span)).collect()
    }

    /// Where what is named at `offset` is declared. A function may be so more than once.
    pub fn definitions(&self, file: &str, offset: usize) -> Vec<Place> {
        self.places(file, offset, |symbols, symbol| {
            symbols.declarations(symbol).iter().map(|it| it.at.span).collect()
        })
    }

    /// Every mention of what is named at `offset`, the declarations first. Those in the bodies of macros count.
    pub fn references(&self, file: &str, offset: usize) -> Vec<Place> {
        self.places(file, offset, |symbols, symbol| symbols.mentions(symbol))
    }

    /// The words to replace in order to rename what is named at `offset`, or why that cannot be done safely.
    ///
    /// Lines that a conditional skips are not looked at, nor are templates that nothing uses.
    pub fn rename(&self, file: &str, offset: usize) -> Result<Vec<Place>, String> {
        if self.error_count() > 0 {
            return Err("an error may hide some uses of the name; mend it first".into());
        }
        let symbols = Symbols::new(self);
        let word = self.word(file, offset).ok_or("there is no name here")?;
        let name = &word.name;
        let named = symbols.named_by(&word);
        let Some(symbol) = named.first().filter(|symbol| !symbols.declarations(symbol).is_empty()) else {
            return Err(format!("`{name}` is not declared in the source"));
        };
        let mut places = Vec::new();
        for span in symbols.written(name, symbols.mentions(symbol)) {
            let line = self
                .sources
                .locate(span)
                .map(|at| format!("{}:{}", at.file, at.line))
                .unwrap_or_default();
            if self.sources.text(span) != name {
                return Err(format!("a macro pastes the name `{name}` together, at {line}"));
            }
            if symbols.named_by(&Mention { name: name.clone(), span }).len() > 1 {
                return Err(format!("the `{name}` at {line} names something else too"));
            }
            places.extend(self.place(span));
        }
        Ok(places)
    }
}
