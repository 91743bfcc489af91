//! From text to a [`tree::Tree`].

mod declaration;
mod expression;
mod lexer;
mod number;
mod parser;
mod recovery;
mod statement;
mod token;
pub mod tree;

use base::{Diagnostics, File, Interner};

/// Leaves out what has an error. Local names are resolved on the way; those at module scope are left to the checker.
pub fn parse(file: &File, diagnostics: &mut Diagnostics) -> tree::Tree {
    let mut names = Interner::with_capacity((file.text.len() / 32).clamp(64, 1024));
    let tokens = lexer::tokenize(file, &mut names, diagnostics);
    let mut parser = parser::Parser::new(file, tokens, names, diagnostics);
    declaration::translation_unit(&mut parser);
    parser.tree
}
