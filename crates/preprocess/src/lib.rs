//! The C preprocessor, as HLSL and GLSL have it.

mod token;

pub use token::{Directive, Punctuation, Token, TokenKind};

/// Finds the files that `#include` names. The preprocessor reads nothing by itself.
pub trait Includer {
    /// The file that `name` means in the file `from`: a name that is the same however the file is reached, and its
    /// bytes. `Ok(None)` if there is no such file.
    fn include(&mut self, name: &str, from: &str, quoting: Quoting) -> std::io::Result<Option<(String, Vec<u8>)>>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
