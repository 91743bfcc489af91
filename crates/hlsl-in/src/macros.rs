//! The macros that are defined before any source is read.

use std::borrow::Cow;

use ir::Stage;

use crate::Options;

const LIBRARY: u32 = 6;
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
        "DXC_VERSION_MAJOR" => 1,
        "DXC_VERSION_MINOR" => 8,
        "DXC_VERSION_RELEASE" => 2505,
        "DXC_VERSION_COMMITS" => 0,
        "HLSL_VERSION" => options.version,
        "SHADER_TARGET_STAGE" => STAGES.iter().find(|it| it.1 == stage).map_or(LIBRARY, |it| it.2),
        "SHADER_TARGET_MAJOR" => options.shader_model.0,
        "SHADER_TARGET_MINOR" => options.shader_model.1,
        "SPIRV_MAJOR_VERSION__" if is_for_vulkan => options.spirv_version.0.into(),
        "SPIRV_MINOR_VERSION__" if is_for_vulkan => options.spirv_version.1.into(),
        other => STAGES.iter().find(|it| Some(it.0) == other.strip_prefix("SHADER_STAGE_"))?.2,
    };
    Some(format!(" {number}").into())
}
