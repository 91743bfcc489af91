//! Makes a fragment shader of a `mainImage`, by putting Shadertoy's inputs before it and a `main` after it.

use base::Interner;
use preprocess::{Input, Language, Predefined, Punctuation, TokenKind, Unit};

/// Each is preprocessed by itself, so that the shader's own macros cannot change it.
const BEFORE: &str = include_str!("before.glsl");
const AFTER: &str = include_str!("after.glsl");

pub const HINT: &str = "if the shader is for Shadertoy, read it with `--from shadertoy`";

/// Whether `name` is one that a shader gets only from Shadertoy.
pub fn provides(name: &str) -> bool {
    name.starts_with('i') && name.contains(char::is_uppercase) && BEFORE.split([' ', ';', '[']).any(|word| word == name)
}

pub fn wrap(input: &mut Input<'_>, own: Unit, predefined: Predefined<'_>, interner: &mut Interner) -> Option<Unit> {
    let mut read = |text| {
        input.file = input.diagnostics.report(input.sources.add("<shadertoy>", text))?;
        input.tokens(Language::Glsl, predefined, interner)
    };
    let (mut whole, mut after) = (read(BEFORE)?, read(AFTER)?);
    // What can be wrong there is that the shader lacks a `mainImage`.
    let end = own.tokens.last()?.span;
    for token in &mut after.tokens {
        token.span = end;
    }
    // Inside a function that is never closed, `main` would only be one more error.
    let count = |brace| {
        own.tokens
            .iter()
            .filter(|token| token.kind == TokenKind::Punctuation(brace))
            .count()
    };
    let is_closed = count(Punctuation::LeftBrace) <= count(Punctuation::RightBrace);
    for part in [own].into_iter().chain(is_closed.then_some(after)) {
        whole.tokens.pop();
        for mut directive in part.directives {
            directive.position += whole.tokens.len();
            whole.directives.push(directive);
        }
        whole.tokens.extend(part.tokens);
    }
    Some(whole)
}
