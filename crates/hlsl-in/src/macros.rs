//! The macros that are defined before any source is read.

use std::borrow::Cow;

use base::{Diagnostic, Interner, Name, Result};
use ir::Stage;
use preprocess::{Token, TokenKind};

use crate::Options;

/// The number of a library, which also stands for a stage of ray tracing or one that is not known yet.
const LIBRARY: u32 = 6;
/// The name of each `__SHADER_STAGE_…`, its stage, and DXC's number for it.
const STAGES: &[(&str, Option<Stage>, u32)] = &[
    ("PIXEL", Some(Stage::Fragment), 0),
    ("VERTEX", Some(Stage::Vertex), 1),
    ("GEOMETRY", Some(Stage::Geometry), 2),
    ("HULL", Some(Stage::TessellationControl), 3),
    ("DOMAIN", Some(Stage::TessellationEvaluation), 4),
    ("COMPUTE", Some(Stage::Compute), 5),
    ("LIBRARY", None, LIBRARY),
    ("MESH", Some(Stage::Mesh), 13),
    ("AMPLIFICATION", Some(Stage::Task), 14),
];

/// The rest of the definition of `name`, if a shader for `stage` starts with such a macro.
pub fn predefined(name: &str, options: &Options, stage: Option<Stage>) -> Option<Cow<'static, str>> {
    if !options.rules().has_dxc_macros {
        return (name == "VULKAN").then(|| " 100".into());
    }
    let is_for_vulkan = !options.is_for_direct3d();
    let number = match name.strip_prefix("__")? {
        "has_feature" => return Some("(feature) __feature_##feature".into()),
        "hlsl_dx_compiler" => 1,
        "spirv__" | "feature_hlsl_vk_buffer_pointer" if is_for_vulkan => 1,
        "HLSL_ENABLE_16_BIT" if options.enable_16bit_types => 1,
        // Shaders test these to learn which features they may use.
        "DXC_VERSION_MAJOR" => 1,
        "DXC_VERSION_MINOR" => 8,
        "DXC_VERSION_RELEASE" => 2505,
        "DXC_VERSION_COMMITS" => 0,
        "HLSL_VERSION" => options.version,
        "SHADER_TARGET_STAGE" => {
            let row = STAGES.iter().find(|&&(_, listed, _)| listed == stage);
            row.map_or(LIBRARY, |&(.., number)| number)
        }
        "SHADER_TARGET_MAJOR" => options.shader_model.0,
        "SHADER_TARGET_MINOR" => options.shader_model.1,
        "SPIRV_MAJOR_VERSION__" if is_for_vulkan => options.spirv_version.0.into(),
        "SPIRV_MINOR_VERSION__" if is_for_vulkan => options.spirv_version.1.into(),
        other => {
            let wanted = other.strip_prefix("SHADER_STAGE_")?;
            let &(.., number) = STAGES.iter().find(|&&(name, ..)| name == wanted)?;
            number
        }
    };
    Some(format!(" {number}").into())
}

/// The string that is the `expansion` of the macro `name`, unless there is no such macro.
pub fn string_of(name: &str, expansion: &[Token], interner: &Interner) -> Result<Option<Name>> {
    let mut pieces = Vec::new();
    for token in expansion {
        match token.kind {
            TokenKind::String(piece) => pieces.push(piece),
            TokenKind::Word(word) if &interner[word] == name => return Ok(None),
            TokenKind::End => {}
            _ => return Err(Diagnostic::error(token.span, format!("the macro `{name}` must stand for a string"))),
        }
    }
    Ok((!pieces.is_empty()).then(|| crate::attributes::string(interner, &pieces)))
}
