//! The C preprocessor, as HLSL and GLSL have it.

mod condition;
mod definition;
mod directive;
mod escape;
mod expand;
mod expression;
mod files;
mod include;
mod index;
mod lexer;
mod macros;
mod preprocessor;
mod sharing;
mod spent;
mod text;
mod token;
mod version;

use std::borrow::Cow;
use std::sync::Arc;

use base::{Diagnostics, FileId, Interner, SourceMap};

pub use escape::{character_value, string_value};
use files::Files;
use preprocessor::Preprocessor;
use sharing::Sharing;
pub use sharing::{Checked, FrontEnd, Headers};
pub use token::{Directive, DirectiveKind, Punctuation, Token, TokenKind, Unit};
pub use version::{GivenVersion, Version};

/// Finds the files that `#include` names. The preprocessor reads nothing by itself.
pub trait Includer {
    /// The file that `name` means in the file `from`: a name that is the same however the file is reached, and its
    /// bytes. `Ok(None)` if there is no such file.
    fn include(&mut self, name: &str, from: &str, quoting: Quoting) -> std::io::Result<Option<(String, Vec<u8>)>>;

    /// The same, but the bytes may be left out if the file's name `is_known`. Most includes are of files that have
    /// been read already.
    #[doc(hidden)]
    fn include_new(
        &mut self,
        name: &str,
        from: &str,
        quoting: Quoting,
        _is_known: &dyn Fn(&str) -> bool,
    ) -> std::io::Result<Option<(String, Vec<u8>)>> {
        self.include(name, from, quoting)
    }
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
    /// For GLSL, which is otherwise 1.10 until it says more.
    pub version: Option<GivenVersion>,
    /// Macros and their bodies, defined in order. A name may have parameters, as in `SQUARE(x)`.
    pub defines: &'a [(String, String)],
    pub includer: &'a mut dyn Includer,
    pub diagnostics: &'a mut Diagnostics,
    /// Whether the operands of `##` are expanded first, as FXC does.
    pub expands_before_pasting: bool,
    /// Where earlier compilations have left their work, and this one leaves its own.
    pub headers: Option<&'a Headers>,
}

/// A file after preprocessing, of which a front end `F` may have checked the start already.
pub struct Preprocessed<F> {
    pub start: Option<Arc<F>>,
    /// What follows the start.
    pub unit: Unit,
    pub interner: Interner,
    /// What the macro that was asked for stands for at the end of the file. If it is not defined there, its name.
    pub expansion: Vec<Token>,
}

impl Input<'_> {
    /// All the tokens of the file, unless there is an error.
    pub fn tokens(&mut self, language: Language, predefined: Predefined<'_>, interner: &mut Interner) -> Option<Unit> {
        let (defines, files) = (self.defines, &mut Files::new(self.file));
        let mut preprocessor = Preprocessor::new(self, language, predefined, interner, files);
        preprocessor.define_all(defines);
        preprocessor.run(None);
        let unit = preprocessor.output;
        if self.diagnostics.has_errors() { None } else { Some(unit) }
    }

    /// Like [`Self::tokens`], but leaves out what has been checked in this `setting`, and expands the macro `name`. Only
    /// an error that ends the run, such as a missing file, gives `None`, so that the others hide none of the parser's.
    pub fn tokens_after_headers<F: FrontEnd>(
        &mut self,
        language: Language,
        predefined: Predefined<'_>,
        setting: &F::Setting,
        name: Option<&str>,
    ) -> Option<Preprocessed<F>> {
        let is_indexing = self.diagnostics.is_indexing();
        let sharing = self.headers.map(|headers| Sharing::start::<F>(headers, setting, is_indexing));
        let mut interner = match &sharing {
            Some(sharing) => Interner::clone(&sharing.prefix.interner),
            None => Interner::with_capacity((self.sources[self.file].text.len() / 16).clamp(64, 1024)),
        };
        let (defines, files) = (self.defines, &mut Files::new(self.file));
        let mut preprocessor = Preprocessor::new(self, language, predefined, &mut interner, files);
        preprocessor.macros.records_changes = sharing.is_some();
        preprocessor.sharing = sharing;
        preprocessor.define_all(defines);
        let expansion = preprocessor.run(name);
        if preprocessor.stopped {
            return None;
        }
        let (start, unit) = (preprocessor.sharing.and_then(Sharing::into_checked), preprocessor.output);
        Some(Preprocessed { start, unit, interner, expansion })
    }

    /// The text of those tokens.
    pub fn text(&mut self, language: Language, predefined: Predefined<'_>) -> Option<String> {
        let mut interner = Interner::default();
        self.tokens(language, predefined, &mut interner)
            .map(|unit| text::print(&unit, self.sources, &interner))
    }
}
