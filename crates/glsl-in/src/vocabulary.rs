//! The one list of the names that GLSL has without a declaration, for hints and for an editor.

use base::Name;
use base::index::Kind;
use ir::ImageOp;

use crate::builtins::atomic::OPERATIONS;
use crate::builtins::functions::{FUNCTION_NAMES, function_named};
use crate::builtins::texture;
use crate::builtins::texture::name::Form;
use crate::builtins::variable_table::{INT_NAMES, UINT_NAMES, VARIABLE_NAMES, variable_named};
use crate::dialect::{Dialect, only, stages};
use crate::keywords::{small_floats, type_named};
use crate::program::Program;

const KEYWORDS: &str = "attribute break buffer case centroid coherent const continue default discard do else flat for \
    highp if in inout invariant layout lowp mediump noperspective out precise precision readonly restrict return shared \
    smooth struct switch uniform varying volatile while writeonly";

pub fn built_ins(dialect: &Dialect) -> Vec<(Name, Kind)> {
    let keywords = KEYWORDS.split(' ').filter(|word| dialect.is_keyword(word)).map(String::from);
    let lists = [
        (keywords.collect(), Kind::Keyword),
        (built_in_types(dialect), Kind::Type),
        (built_in_functions(dialect), Kind::Function),
        (built_in_values(dialect), Kind::Variable),
    ];
    let mut all = Vec::new();
    for (names, kind) in lists {
        all.extend(names.into_iter().map(|name| (Name::from(name), kind)));
    }
    all
}

/// The overloads of the built-in function `name`.
pub fn signatures(name: &str) -> Vec<String> {
    let Some((_, overloads)) = function_named(name) else { return image_signature(name).into_iter().collect() };
    let program = Program::default();
    let named = |letter| match letter {
        b'a' => "accelerationStructureEXT",
        b'q' => "rayQueryEXT",
        b'h' => "hitObject",
        b'i' => "image",
        b'r' => "array",
        _ => "T",
    };
    let describe = |(signature, _): &(sema::Signature, _)| signature.describe(name, |ty| program.describe(ty), named);
    overloads.iter().map(describe).collect()
}

/// The types of these functions follow from the image, so only the roles of their parameters are told.
fn image_signature(name: &str) -> Option<String> {
    let (op, form, _) = texture::name::parse(name)?;
    let is_storage = form.contains(Form::IMAGE);
    let is_query = matches!(op, ImageOp::Size | ImageOp::Levels | ImageOp::Samples);
    let has_level = matches!(op, ImageOp::Size | ImageOp::Read) && !is_storage;
    let roles = [
        (true, if is_storage { "image" } else { "sampler" }),
        (!is_query && !form.contains(Form::SUBPASS), "coordinate"),
        (has_level || form.contains(Form::LOD), "level"),
        (form.contains(Form::GRAD), "dx, dy"),
        (form.contains(Form::OFFSET), "offset"),
        (form.contains(Form::OFFSETS), "offsets"),
        (form.contains(Form::CLAMP), "clamp"),
        (form.contains(Form::SPARSE), "out texel"),
        (op == ImageOp::Write, "texel"),
        (op == ImageOp::Gather, "optional component"),
        (op == ImageOp::Sample && !form.intersects(Form::LOD | Form::GRAD), "optional bias"),
    ];
    let present: Vec<&str> = roles.iter().filter(|role| role.0).map(|role| role.1).collect();
    Some(format!("{name}({})", present.join(", ")))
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
pub fn built_in_types(dialect: &Dialect) -> Vec<String> {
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
        "hitObjectEXT",
        "tensorLayoutNV",
        "tensorViewNV",
        "coopmat",
        "coopvecNV",
        "tensorARM",
    ]]);
    let prefixes = ["", "b", "i", "u", "d", "f16", "f32", "f64", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"];
    names.extend(joined(&[&["float", "int", "uint"], &["8_t", "16_t", "32_t", "64_t"]]));
    names.extend(joined(&[&prefixes, &["vec", "mat", "mat2x", "mat3x", "mat4x"], &["2", "3", "4"]]));
    for scalar in small_floats() {
        names.push(scalar.glsl_name().into());
        names.extend(joined(&[&[scalar.name()], &["vec2", "vec3", "vec4"]]));
    }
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
pub fn built_in_functions(dialect: &Dialect) -> Vec<String> {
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
pub fn built_in_values(dialect: &Dialect) -> Vec<String> {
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
