//! Makes a fragment shader of a `mainImage`, by putting Shadertoy's inputs before it and a `main` after it.

use base::Interner;
use preprocess::{Input, Language, Predefined, Unit};

/// Each is preprocessed by itself, so that the shader's own macros cannot change it.
const BEFORE: &str = include_str!("before.glsl");
const AFTER: &str = include_str!("after.glsl");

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
    // What is wrong there is that the shader lacks a `mainImage` or a closing brace.
    let end = own.tokens.last()?.span;
    for token in &mut after.tokens {
        token.span = end;
    }
    for part in [own, after] {
        whole.tokens.pop();
        for mut directive in part.directives {
            directive.position += whole.tokens.len();
            whole.directives.push(directive);
        }
        whole.tokens.extend(part.tokens);
    }
    Some(whole)
}
