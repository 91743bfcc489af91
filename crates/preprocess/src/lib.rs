//! The C preprocessor, as HLSL and GLSL have it.

mod condition;
mod definition;
mod directive;
mod escape;
mod expand;
mod expression;
mod include;
mod lexer;
mod macros;
mod preprocessor;
mod text;
mod token;

use std::borrow::Cow;

use base::{Diagnostics, FileId, Interner, SourceMap};

pub use escape::{character_value, string_value};
use preprocessor::Preprocessor;
pub use token::{Directive, DirectiveKind, Punctuation, Token, TokenKind, Unit};

/// Finds the files that `#include` names. The preprocessor reads nothing by itself.
pub trait Includer {
    /// The file that `name` means in the file `from`: a name that is the same however the file is reached, and its
    /// bytes. `Ok(None)` if there is no such file.
    fn include(&mut self, name: &str, from: &str, quoting: Quoting) -> std::io::Result<Option<(String, Vec<u8>)>>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quoting {
    Quotes,
    Angles,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Hlsl,
    Glsl,
}

/// The macros that a language starts with. When a name is first met, this gives the rest of its `#define` line, if it
/// has one: ` 1`, or `(x) x`.
pub type Predefined<'a> = &'a dyn Fn(&str) -> Option<Cow<'static, str>>;

/// What the front ends of HLSL and GLSL are given.
pub struct Input<'a> {
    pub sources: &'a mut SourceMap,
    pub file: FileId,
    /// Macros and their bodies, defined in order. A name may have parameters, as in `SQUARE(x)`.
    pub defines: &'a [(String, String)],
    pub includer: &'a mut dyn Includer,
    pub diagnostics: &'a mut Diagnostics,
    /// Whether the operands of `##` are expanded first, as FXC does.
    pub expands_before_pasting: bool,
}

impl Input<'_> {
    /// The tokens of the file, unless there is an error.
    pub fn tokens(&mut self, language: Language, predefined: Predefined<'_>, interner: &mut Interner) -> Option<Unit> {
        self.tokens_and_macro(language, predefined, interner, None)
            .map(|(unit, _)| unit)
    }

    /// Also what the macro `name` stands for at the end of the file. If it is not defined there, that is its name.
    pub fn tokens_and_macro(
        &mut self,
        language: Language,
        predefined: Predefined<'_>,
        interner: &mut Interner,
        name: Option<&str>,
    ) -> Option<(Unit, Vec<Token>)> {
        let defines = self.defines;
        let mut preprocessor = Preprocessor::new(self, language, predefined, interner);
        preprocessor.define_all(defines);
        let tokens = preprocessor.run(name);
        if self.diagnostics.has_errors() { None } else { Some(tokens) }
    }

    /// The text of those tokens.
    pub fn text(&mut self, language: Language, predefined: Predefined<'_>) -> Option<String> {
        let mut interner = Interner::default();
        self.tokens(language, predefined, &mut interner)
            .map(|unit| text::print(&unit, self.sources, &interner))
    }

    /// An interner of a size that suits the file.
    pub fn interner(&self) -> Interner {
        Interner::with_capacity((self.sources[self.file].text.len() / 16).clamp(64, 1024))
    }
}
