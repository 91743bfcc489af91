//! The errors for names that mean nothing, and the one list of names that their hints come from.

use base::{Diagnostic, Span};

use crate::builtins::atomic::OPERATIONS;
use crate::builtins::functions::{FUNCTION_NAMES, function_named};
use crate::builtins::texture;
use crate::builtins::variable_table::{INT_NAMES, UINT_NAMES, VARIABLE_NAMES, variable_named};
use crate::dialect::{Dialect, only, stages};
use crate::keywords::type_named;
use crate::names::Names;
use crate::tokens::Identifier;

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

/// Adds to `error` the candidate that is nearest to `name`, if any is near.
pub fn suggest<'a>(error: Diagnostic, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    match base::closest(name, candidates) {
        Some(near) => error.hint(format!("did you mean `{near}`?")),
        None => error,
    }
}

#[cold]
fn unknown(dialect: &Dialect, names: &Names<'_>, name: Identifier<'_>, wanted: Wanted) -> Diagnostic {
    if crate::unsupported::has(name.text) {
        return Diagnostic::unsupported(name.span, format_args!("`{}`", name.text));
    }
    if names.is_excused(name.symbol) {
        // It follows from an error that has been reported.
        return Diagnostic::error(Span::NONE, "");
    }
    let complaint = if wanted == Wanted::Type { "a type" } else { "declared" };
    let error = Diagnostic::error(name.span, format!("`{}` is not {complaint}", name.text));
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
    suggest(error, name.text, visible)
}

/// Each way to join one word of each list, in their order.
fn joined(lists: &[&[&str]]) -> Vec<String> {
    let mut names = vec![String::new()];
    for list in lists {
        names = names
            .iter()
            .flat_map(|start| list.iter().map(move |word| format!("{start}{word}")))
            .collect();
    }
    names
}

/// The types that the shader may name. These are told by their parts, so [`type_named`] sifts the combinations.
fn built_in_types(dialect: &Dialect) -> Vec<String> {
    let mut names = joined(&[&[
        "void",
        "bool",
        "int",
        "uint",
        "float",
        "double",
        "sampler",
        "samplerShadow",
        "accelerationStructureEXT",
        "accelerationStructureNV",
        "rayQueryEXT",
        "hitObjectNV",
        "coopmat",
        "coopvecNV",
        "tensorARM",
    ]]);
    let prefixes = ["", "b", "i", "u", "d", "f16", "f32", "f64", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"];
    names.extend(joined(&[&["float", "int", "uint"], &["8_t", "16_t", "32_t", "64_t"]]));
    names.extend(joined(&[&prefixes, &["vec", "mat", "mat2x", "mat3x", "mat4x"], &["2", "3", "4"]]));
    names.extend(joined(&[&["", "i", "u"], &["subpassInput", "subpassInputMS"]]));
    names.extend(joined(&[
        &["", "i", "u"],
        &["sampler", "texture", "image"],
        &["1D", "2D", "2DMS", "2DRect", "3D", "Cube", "Buffer"],
        &["", "Array", "Shadow", "ArrayShadow"],
    ]));
    names.retain(|name| type_named(name).is_some_and(|(_, gate)| dialect.allows(gate)));
    names
}

/// The functions that the shader may call.
fn built_in_functions(dialect: &Dialect) -> Vec<String> {
    let mut names = joined(&[FUNCTION_NAMES]);
    names.retain(|name| function_named(name).is_some_and(|(gate, _)| dialect.allows(gate)));

    let mut on_images = joined(&[&[
        "textureSize",
        "textureSamples",
        "textureQueryLevels",
        "textureQueryLod",
        "textureGatherOffsets",
        "imageSize",
        "imageSamples",
        "imageLoad",
        "imageStore",
        "subpassLoad",
    ]]);
    on_images.extend(joined(&[&["texture", "textureProj"], &["", "Lod", "Grad"], &["", "Offset"]]));
    on_images.extend(joined(&[&["texelFetch", "textureGather"], &["", "Offset"]]));
    on_images.retain(|name| texture::name::parse(name).is_some_and(|(_, _, gate)| dialect.allows(gate)));
    names.extend(on_images);

    names.extend(joined(&[&["atomic", "imageAtomic"], &OPERATIONS.map(|(name, ..)| name)]));
    if dialect.allows(only(stages::CONTROL | stages::WORKGROUPS)) {
        names.push("barrier".into());
    }
    for (name, extension) in [("nonuniformEXT", "EXT_nonuniform_qualifier"), ("debugPrintfEXT", "EXT_debug_printf")] {
        if dialect.has(extension) {
            names.push(name.into());
        }
    }
    names
}

/// The variables of this stage, and the constants.
fn built_in_values(dialect: &Dialect) -> Vec<String> {
    let mut names = joined(&[VARIABLE_NAMES]);
    names.retain(|name| {
        variable_named(name).is_some_and(|(_, _, inputs, outputs, gate)| dialect.allows(gate.only(inputs | outputs)))
    });
    names.extend(joined(&[&["true", "false"]]));
    names.extend(joined(&[&["gl_"], INT_NAMES]));
    if dialect.has("EXT_ray_tracing") || dialect.has("EXT_ray_query") {
        names.extend(joined(&[&["gl_"], UINT_NAMES, &["EXT"]]));
    }
    if dialect.is_in(stages::WORKGROUPS) {
        names.push("gl_WorkGroupSize".into());
    }
    names
}
