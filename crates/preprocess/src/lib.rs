//! The C preprocessor, as HLSL and GLSL have it.

mod condition;
mod directive;
mod expand;
mod expression;
mod include;
mod lexer;
mod macros;
mod preprocessor;
mod text;
mod token;

use base::{Diagnostics, FileId, Interner, SourceMap};

use preprocessor::Preprocessor;
pub use text::to_text;
pub use token::{Directive, Punctuation, Token, TokenKind};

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

pub struct Options<'a> {
    pub language: Language,
    /// Macros and their bodies, defined in order. A name may have parameters, as in `SQUARE(x)`.
    pub defines: &'a [(String, String)],
    pub includer: &'a mut dyn Includer,
}

/// The tokens of `file`, which always end in [`TokenKind::End`]. After an error they may be incomplete.
pub fn preprocess(
    sources: &mut SourceMap,
    interner: &mut Interner,
    file: FileId,
    options: Options<'_>,
    diagnostics: &mut Diagnostics,
) -> Vec<Token> {
    preprocess_with(sources, interner, file, options, &|_| false, diagnostics)
}

/// Like [`preprocess`]. When GLSL first uses a name that starts with `GL_`, `predefined` says whether it is a macro
/// that stands for 1.
pub fn preprocess_with(
    sources: &mut SourceMap,
    interner: &mut Interner,
    file: FileId,
    options: Options<'_>,
    predefined: &dyn Fn(&str) -> bool,
    diagnostics: &mut Diagnostics,
) -> Vec<Token> {
    let Options { language, defines, includer } = options;
    let mut preprocessor = Preprocessor::new(sources, interner, file, language, includer, predefined, diagnostics);
    preprocessor.predefine(defines);
    preprocessor.run()
}
