//! From text to a [`tree::Tree`].

mod declaration;
mod expression;
mod lexer;
mod number;
mod parser;
mod statement;
mod token;
pub mod tree;

use base::{File, Interner, Result};

/// Stops at the first error. Local names are resolved on the way; those at module scope are left to the checker.
pub fn parse(file: &File) -> Result<tree::Tree> {
    let mut names = Interner::with_capacity((file.text.len() / 32).clamp(64, 1024));
    let tokens = lexer::tokenize(file, &mut names)?;
    let mut parser = parser::Parser::new(file, tokens, names);
    declaration::translation_unit(&mut parser)?;
    Ok(parser.tree)
}
