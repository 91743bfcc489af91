//! The macros that are defined before any source is read.

use ir::Stage;

use crate::{Dialect, Options};

const STAGES: &[(&str, Option<Stage>, u32)] = &[
    ("PIXEL", Some(Stage::Fragment), 0),
    ("VERTEX", Some(Stage::Vertex), 1),
    ("GEOMETRY", Some(Stage::Geometry), 2),
    ("HULL", Some(Stage::TessellationControl), 3),
    ("DOMAIN", Some(Stage::TessellationEvaluation), 4),
    ("COMPUTE", Some(Stage::Compute), 5),
    ("LIBRARY", None, 6),
    ("MESH", Some(Stage::Mesh), 13),
    ("AMPLIFICATION", Some(Stage::Task), 14),
];

/// The names and bodies of the macros that a shader for `stage` starts with.
pub fn predefined(options: &Options, stage: Option<Stage>) -> Vec<(String, String)> {
    if options.dialect == Dialect::Glslang {
        return vec![("VULKAN".into(), "100".into())];
    }
    let target = STAGES.iter().find(|it| it.1 == stage).map_or(6, |it| it.2);
    let numbers = [
        ("__hlsl_dx_compiler", 1),
        ("__DXC_VERSION_MAJOR", 1),
        ("__DXC_VERSION_MINOR", 8),
        ("__DXC_VERSION_RELEASE", 2505),
        ("__DXC_VERSION_COMMITS", 0),
        ("__spirv__", 1),
        ("__HLSL_VERSION", options.version),
        ("__SHADER_TARGET_STAGE", target),
        ("__SHADER_TARGET_MAJOR", options.shader_model.0),
        ("__SHADER_TARGET_MINOR", options.shader_model.1),
        ("__SPIRV_MAJOR_VERSION__", options.spirv_version.0.into()),
        ("__SPIRV_MINOR_VERSION__", options.spirv_version.1.into()),
    ];
    let narrow = options.enable_16bit_types.then_some(("__HLSL_ENABLE_16_BIT", 1));
    let numbers = numbers.into_iter().chain(narrow).map(|(name, value)| (name.to_owned(), value.to_string()));
    let features = [("__has_feature(feature)", "__feature_##feature"), ("__feature_hlsl_vk_buffer_pointer", "1")];
    let numbers = numbers.chain(features.map(|(name, body)| (name.to_owned(), body.to_owned())));
    numbers
        .chain(STAGES.iter().map(|(name, _, number)| (format!("__SHADER_STAGE_{name}"), number.to_string())))
        .collect()
}
