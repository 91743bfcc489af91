//! The errors for names that mean nothing, each with a suggestion from the names that the user could have meant.

use base::Diagnostic;
use sema::Type;

use super::{Checker, index};
use crate::syntax::{Ident, Path};
use crate::{intrinsics, objects};

/// The functions that Direct3D has and that have no counterpart in Vulkan here.
const UNSUPPORTED: &[&str] = &["abort", "Barrier"];

/// How the names start of whole families of such functions and types.
const UNSUPPORTED_STEMS: &[&str] = &[
    "FeedbackTexture2D",
    "GetRenderTargetSample",
    "Process2DQuadTessFactors",
    "ProcessIsolineTessFactors",
    "ProcessQuadTessFactors",
    "ProcessTriTessFactors",
];

/// The numeric types are hundreds of names that are all near one another, so only these are suggested.
const COMMON_TYPES: &[&str] = &["float", "float2", "float3", "float4", "float4x4", "half", "int", "uint", "bool"];

/// Every name that means something where the checker stands: the user's, and then the built-in ones.
fn visible_names<'a>(c: &Checker<'_, 'a>) -> Vec<&'a str> {
    let mut names = Vec::new();
    for symbol in c.file.scopes.visible(c.scope) {
        names.push(&c.interner[symbol]);
    }
    for name in intrinsics::names(None) {
        names.push(name);
    }
    for &(name, _) in objects::CLASSES {
        names.push(name);
    }
    names.extend_from_slice(COMMON_TYPES);
    names
}

/// The error for a name that was expected to be a `what`, such as a type or a function.
pub fn unknown(c: &Checker<'_, '_>, name: Ident, what: &str) -> Diagnostic {
    let text = c.text(name);
    if UNSUPPORTED.contains(&text) || UNSUPPORTED_STEMS.iter().any(|stem| text.starts_with(stem)) {
        return Diagnostic::unsupported(name.span, format_args!("`{text}`"));
    }
    if c.file.excused.contains(&name.symbol) {
        return Diagnostic::follow_up();
    }
    let error = Diagnostic::error(name.span, format!("unknown {what} `{text}`"));
    // A suggestion costs a look at every name, which an error that will not be shown does not deserve.
    if c.diagnostics.is_full() {
        return error;
    }
    error.suggest(text, visible_names(c))
}

/// The error for a name that is neither a field of `ty` nor one of the built-in `methods`.
pub fn no_member(
    c: &mut Checker<'_, '_>,
    ty: Type,
    path: &Path,
    methods: impl Iterator<Item = &'static str>,
) -> Diagnostic {
    index::missing_member(c, ty, path.span());
    let file = &*c.file;
    if file.excused.contains(&path.name.symbol) {
        return Diagnostic::follow_up();
    }
    let name = file.text(path.name);
    let error = Diagnostic::error(path.span(), format!("`{}` has no member `{name}`", file.spell(ty)));
    let mut members: Vec<&str> = file.tree.types.fields(ty).iter().map(|field| field.name.as_str()).collect();
    for method in methods {
        members.push(method);
    }
    error.suggest(name, members)
}
