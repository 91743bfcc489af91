//! The table of macros. Those of the language enter it only when their names are first met, which saves start-up.

use std::rc::Rc;

use base::{HashMap, Interner, Result, SideTable, Span, Symbol};

use crate::definition::{Computed, DefinitionParser, Form, Macro};
use crate::lexer::{Lexeme, Lexer};
use crate::{Language, Predefined};

pub struct Macros<'a> {
    entries: SideTable<Symbol, Entry>,
    /// What `#pragma push_macro` saved.
    saved: HashMap<Symbol, Vec<Option<Rc<Macro>>>>,
    /// `GL_EXT_spirv_intrinsics` is on, so a header may define the macros of the extensions that it implements.
    pub may_define_extensions: bool,
    parser: DefinitionParser,
    language: Language,
    predefined: Predefined<'a>,
}

#[derive(Clone, Default)]
struct Entry {
    definition: Option<Rc<Macro>>,
    /// Its expansion is being rescanned.
    is_active: bool,
    /// The name has been met, so it has had its chance to be predefined.
    is_settled: bool,
}

impl<'a> Macros<'a> {
    pub fn new(language: Language, predefined: Predefined<'a>) -> Self {
        Self {
            entries: SideTable::default(),
            saved: HashMap::default(),
            may_define_extensions: false,
            parser: DefinitionParser::default(),
            language,
            predefined,
        }
    }

    /// Whether `name` is known not to be a macro.
    #[inline]
    pub fn is_plain(&self, name: Symbol) -> bool {
        self.entries[name].is_settled && self.entries[name].definition.is_none()
    }

    #[inline]
    pub fn is_active(&self, name: Symbol) -> bool {
        self.entries[name].is_active
    }

    #[inline]
    pub fn activate(&mut self, name: Symbol) {
        self.entries[name].is_active = true;
    }

    #[inline]
    pub fn deactivate(&mut self, name: Symbol) {
        self.entries[name].is_active = false;
    }

    pub fn definition(&mut self, name: Symbol, interner: &mut Interner) -> Option<&Rc<Macro>> {
        self.settle(name, interner);
        self.entries[name].definition.as_ref()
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
    ) -> Result<Option<Rc<Macro>>> {
        let definition = Rc::new(self.parser.parse(span, rest, interner)?);
        let earlier = self.set(name, Some(definition.clone()));
        Ok(earlier.filter(|earlier| !earlier.is_same(&definition)))
    }

    /// Defines one of the language's own macros, given what follows its name in a `#define`.
    pub fn define_by_text(&mut self, name: Symbol, text: &str, interner: &mut Interner) {
        let line = read_text(text, self.language, interner);
        let definition = self.parser.parse(Span::NONE, &line, interner).ok();
        self.set(name, definition.map(Rc::new));
    }

    pub fn undefine(&mut self, name: Symbol) {
        self.set(name, None);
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

    /// Gives `name` the meaning that the language starts it with, unless it has been met before.
    pub fn settle(&mut self, name: Symbol, interner: &mut Interner) {
        if std::mem::replace(&mut self.entries[name].is_settled, true) {
            return;
        }
        let computed = match &interner[name] {
            "__LINE__" => Computed::Line,
            "__FILE__" => Computed::File,
            "__COUNTER__" => Computed::Counter,
            "__VERSION__" if self.language == Language::Glsl => Computed::Version,
            other => {
                if let Some(text) = (self.predefined)(other) {
                    self.define_by_text(name, &text, interner);
                }
                return;
            }
        };
        self.set(
            name,
            Some(Rc::new(Macro { span: Span::NONE, form: Form::Computed(computed), body: Vec::new() })),
        );
    }

    /// Gives the earlier definition.
    fn set(&mut self, name: Symbol, definition: Option<Rc<Macro>>) -> Option<Rc<Macro>> {
        self.entries[name].is_settled = true;
        std::mem::replace(&mut self.entries[name].definition, definition)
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
