//! The table of macros. Those of the language enter it only when their names are first met, which saves start-up.

use std::sync::Arc;

use base::{HashMap, Interner, Name, Result, SideTable, Span, Symbol};

use crate::definition::{Computed, DefinitionParser, Form, Macro};
use crate::lexer::{Lexeme, Lexer, Mark, spell};
use crate::{Language, Predefined, TokenKind};

pub type MacroTable = SideTable<Symbol, Entry>;
/// How a run's macros differ from those of the prefix that it stands on.
pub type Changes = HashMap<Name, Change>;

/// A `#define` or an `#undef`, as text, so that it means the same under any interner.
#[derive(Clone)]
pub struct Change {
    /// What follows the macro's name.
    pub definition: Option<Name>,
    span: Span,
    /// Whether it was made by the includer of a file that is read apart.
    pub is_inherited: bool,
}

pub struct Macros<'a> {
    table: MacroTable,
    changes: Changes,
    /// Only a run that shares headers needs its changes.
    pub records_changes: bool,
    /// What `#pragma push_macro` saved.
    saved: HashMap<Symbol, Vec<Option<Arc<Macro>>>>,
    /// `GL_EXT_spirv_intrinsics` is on, so a header may define the macros of the extensions that it implements.
    pub may_define_extensions: bool,
    parser: DefinitionParser,
    language: Language,
    pub predefined: Predefined<'a>,
}

#[derive(Clone, Default)]
pub struct Entry {
    definition: Option<Arc<Macro>>,
    /// Its expansion is being rescanned.
    is_active: bool,
    /// The name has been met, so it has had its chance to be predefined.
    is_settled: bool,
}

impl<'a> Macros<'a> {
    pub fn new(language: Language, predefined: Predefined<'a>) -> Self {
        Self {
            table: SideTable::default(),
            changes: Changes::default(),
            records_changes: false,
            saved: HashMap::default(),
            may_define_extensions: false,
            parser: DefinitionParser::default(),
            language,
            predefined,
        }
    }

    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    pub fn into_parts(self) -> (MacroTable, Changes) {
        (self.table, self.changes)
    }

    /// The same macros for a file that is read apart, from the `table` and the `interner` of the prefix. A change
    /// enters the table only when its name is met, so that the interner tells which ones mattered.
    pub fn inherited(&self, table: MacroTable, interner: &mut Interner) -> Self {
        let mut macros = Self::new(self.language, self.predefined);
        macros.records_changes = true;
        macros.changes = self.changes.clone();
        for change in macros.changes.values_mut() {
            change.span = Span::NONE;
            change.is_inherited = true;
        }
        macros.rebase(table, &[], interner);
        macros
    }

    /// Starts again from the `table` of another prefix, and makes all changes to it but the `overridden` ones.
    pub fn rebase(&mut self, table: MacroTable, overridden: &[Name], interner: &mut Interner) {
        self.table = table;
        for name in overridden {
            self.changes.remove(name);
        }
        let met: Vec<Symbol> = self.changes.keys().filter_map(|name| interner.find(name)).collect();
        for name in met {
            self.table[name] = Entry::default();
            self.settle(name, interner);
        }
    }

    /// Whether `name` is known not to be a macro.
    #[inline]
    pub fn is_plain(&self, name: Symbol) -> bool {
        let entry = &self.table[name];
        entry.is_settled && entry.definition.is_none()
    }

    /// The token that `name` stands for, if that is itself, or a lone one which needs no rescanning, as for most macros.
    #[inline(never)]
    pub fn lone_token(&mut self, name: Symbol, interner: &mut Interner) -> Option<TokenKind> {
        self.settle(name, interner);
        let Some(definition) = &self.table[name].definition else { return Some(TokenKind::Word(name)) };
        let (Form::Object, [only]) = (definition.form, &definition.body[..]) else { return None };
        let is_final = only.lexeme.mark == Mark::Plain && only.lexeme.word().is_none_or(|word| self.is_plain(word));
        is_final.then_some(only.lexeme.kind)
    }

    #[inline]
    pub fn is_active(&self, name: Symbol) -> bool {
        self.table[name].is_active
    }

    #[inline]
    pub fn activate(&mut self, name: Symbol) {
        self.table[name].is_active = true;
    }

    #[inline]
    pub fn deactivate(&mut self, name: Symbol) {
        self.table[name].is_active = false;
    }

    pub fn definition(&mut self, name: Symbol, interner: &mut Interner) -> Option<&Arc<Macro>> {
        self.settle(name, interner);
        self.table[name].definition.as_ref()
    }

    pub fn is_defined(&mut self, name: Symbol, interner: &mut Interner) -> bool {
        self.definition(name, interner).is_some() || &interner[name] == "__has_include"
    }

    /// Defines `name`, which is at `span`, by the `rest` of its line. Gives an earlier definition that said otherwise.
    pub fn define(
        &mut self,
        name: Symbol,
        span: Span,
        rest: &[Lexeme],
        interner: &mut Interner,
    ) -> Result<Option<Arc<Macro>>> {
        let definition = Arc::new(self.parser.parse(span, rest, interner)?);
        let earlier = self.set(name, Some(definition.clone()));
        if self.records_changes {
            let space = if rest.first().is_some_and(|first| first.spaced) { " " } else { "" };
            self.record(name, Some(&[space, &spell(rest, interner)].concat()), span, interner);
        }
        Ok(earlier.filter(|earlier| !earlier.is_same(&definition)))
    }

    /// Defines one of the language's own macros, given what follows its name in a `#define`.
    pub fn define_by_text(&mut self, name: Symbol, text: &str, interner: &mut Interner) {
        self.set_by_text(name, text, Span::NONE, interner);
        self.record(name, Some(text), Span::NONE, interner);
    }

    pub fn undefine(&mut self, name: Symbol, interner: &Interner) {
        self.set(name, None);
        self.record(name, None, Span::NONE, interner);
    }

    /// Saves the definition of `name`, or that it has none.
    pub fn push(&mut self, name: Symbol, interner: &mut Interner) {
        let definition = self.definition(name, interner).cloned();
        self.saved.entry(name).or_default().push(definition);
    }

    /// Brings back what [`Self::push`] saved last, if anything.
    pub fn pop(&mut self, name: Symbol) {
        if let Some(earlier) = self.saved.get_mut(&name).and_then(Vec::pop) {
            self.set(name, earlier);
        }
    }

    /// Gives `name` the meaning that a change or else the language has for it, unless it has been met before.
    #[inline]
    pub fn settle(&mut self, name: Symbol, interner: &mut Interner) {
        if !std::mem::replace(&mut self.table[name].is_settled, true) {
            self.meet(name, interner);
        }
    }

    fn meet(&mut self, name: Symbol, interner: &mut Interner) {
        if let Some(change) = self.changes.get(&interner[name]) {
            if let Change { definition: Some(text), span, .. } = change.clone() {
                self.set_by_text(name, &text, span, interner);
            }
            return;
        }
        let computed = match &interner[name] {
            "__LINE__" => Computed::Line,
            "__FILE__" => Computed::File,
            "__COUNTER__" => Computed::Counter,
            "__VERSION__" if self.language == Language::Glsl => Computed::Version,
            other => {
                if let Some(text) = (self.predefined)(other) {
                    self.set_by_text(name, &text, Span::NONE, interner);
                }
                return;
            }
        };
        self.set(
            name,
            Some(Arc::new(Macro { span: Span::NONE, form: Form::Computed(computed), body: Vec::new() })),
        );
    }

    fn set_by_text(&mut self, name: Symbol, text: &str, span: Span, interner: &mut Interner) {
        let line = read_text(text, self.language, interner);
        let definition = self.parser.parse(span, &line, interner).ok();
        self.set(name, definition.map(Arc::new));
    }

    fn record(&mut self, name: Symbol, definition: Option<&str>, span: Span, interner: &Interner) {
        if self.records_changes {
            let change = Change { definition: definition.map(Name::from), span, is_inherited: false };
            self.changes.insert(interner.name(name), change);
        }
    }

    /// Gives the earlier definition.
    fn set(&mut self, name: Symbol, definition: Option<Arc<Macro>>) -> Option<Arc<Macro>> {
        self.table[name].is_settled = true;
        std::mem::replace(&mut self.table[name].definition, definition)
    }
}

/// The tokens of a line that is in no file.
pub fn read_text(text: &str, language: Language, interner: &mut Interner) -> Vec<Lexeme> {
    let mut line = Vec::new();
    Lexer::new(text.into(), 0, language).read_line(interner, &mut line);
    for lexeme in &mut line {
        lexeme.span = Span::NONE;
    }
    line
}
