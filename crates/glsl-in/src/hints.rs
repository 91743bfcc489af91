//! The errors for names that mean nothing, each with a hint from the names that the user could have meant.

use base::Diagnostic;

use crate::dialect::Dialect;
use crate::names::Names;
use crate::tokens::Identifier;
use crate::vocabulary::{built_in_functions, built_in_types, built_in_values};

/// What the grammar wanted where a name stands.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Type,
    /// A variable, a function or a constructor.
    Anything,
}

/// The error for a name in an expression.
pub fn undeclared(dialect: &Dialect, names: &Names<'_>, name: Identifier<'_>) -> Diagnostic {
    unknown(dialect, names, name, Wanted::Anything)
}

/// The error for a name that should have been a type.
pub fn not_a_type(dialect: &Dialect, names: &Names<'_>, name: Identifier<'_>) -> Diagnostic {
    unknown(dialect, names, name, Wanted::Type)
}

#[cold]
fn unknown(dialect: &Dialect, names: &Names<'_>, name: Identifier<'_>, wanted: Wanted) -> Diagnostic {
    if crate::unsupported::has(name.text) {
        return Diagnostic::unsupported(name.span, format_args!("`{}`", name.text));
    }
    if names.is_excused(name.symbol) {
        return Diagnostic::follow_up();
    }
    let complaint = if wanted == Wanted::Type { "a type" } else { "declared" };
    let error = Diagnostic::error(name.span, format!("`{}` is not {complaint}", name.text));
    if crate::shadertoy::provides(name.text) {
        return error.hint(crate::shadertoy::HINT);
    }
    let mut built_in = built_in_types(dialect);
    if wanted == Wanted::Anything {
        built_in.extend(built_in_functions(dialect));
        built_in.extend(built_in_values(dialect));
    }
    // A word that is only misplaced is not misspelt: `in` does not mean `int`, nor `main` `min`.
    if name.text == "main" || dialect.is_keyword(name.text) || built_in.iter().any(|known| known == name.text) {
        built_in.clear();
    }
    let mut visible: Vec<&str> = names.visible().collect();
    visible.extend(built_in.iter().map(String::as_str));
    error.suggest(name.text, visible)
}
