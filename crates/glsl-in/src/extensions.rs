//! The extensions that are supported. Their names are kept without `GL_`.

/// One to a line, sorted.
const NAMES: &str = include_str!("extensions.txt");

pub fn all() -> impl Iterator<Item = &'static str> {
    NAMES.lines()
}

/// The extension whose full name is `name`.
pub fn named(name: &str) -> Option<&'static str> {
    let name = name.strip_prefix("GL_")?;
    let mut lines = NAMES;
    while !lines.is_empty() {
        let start = lines[..lines.len() / 2].rfind('\n').map_or(0, |newline| newline + 1);
        let (line, later) = lines[start..].split_once('\n')?;
        lines = match name.cmp(line.trim_ascii_end()) {
            std::cmp::Ordering::Less => &lines[..start],
            std::cmp::Ordering::Equal => return Some(line.trim_ascii_end()),
            std::cmp::Ordering::Greater => later,
        };
    }
    None
}

/// The same, if all of it is there. Vulkan has no atomic counters, so only a shader for OpenGL can miss them.
pub fn offered(name: &str, is_opengl: bool) -> Option<&'static str> {
    named(name).filter(|&known| !is_opengl || known != "ARB_shader_atomic_counters")
}

/// Those that `extension` turns on too, with white space between them.
pub fn implied(extension: &str) -> &'static str {
    match extension {
        "EXT_geometry_shader" | "EXT_tessellation_shader" => "EXT_shader_io_blocks",
        "OES_geometry_shader" | "OES_tessellation_shader" => "OES_shader_io_blocks",
        "EXT_buffer_reference2" | "EXT_buffer_reference_uvec2" => "EXT_buffer_reference",
        "NV_integer_cooperative_matrix" => "NV_cooperative_matrix",
        "NV_cooperative_matrix2" => "KHR_cooperative_matrix",
        "EXT_shader_invocation_reorder" | "NV_shader_invocation_reorder" => "EXT_ray_tracing",
        "ANDROID_extension_pack_es31a" => {
            "KHR_blend_equation_advanced OES_sample_variables OES_shader_image_atomic EXT_geometry_shader
            OES_shader_multisample_interpolation OES_texture_storage_multisample_2d_array EXT_gpu_shader5
            EXT_primitive_bounding_box EXT_tessellation_shader EXT_texture_buffer EXT_texture_cube_map_array"
        }
        "EXT_shader_explicit_arithmetic_types" => {
            "EXT_shader_explicit_arithmetic_types_int8 EXT_shader_explicit_arithmetic_types_int16
            EXT_shader_explicit_arithmetic_types_int32 EXT_shader_explicit_arithmetic_types_int64
            EXT_shader_explicit_arithmetic_types_float16 EXT_shader_explicit_arithmetic_types_float32
            EXT_shader_explicit_arithmetic_types_float64"
        }
        _ => match extension.strip_prefix("EXT_shader_subgroup_extended_types_") {
            Some("int8") => "EXT_shader_explicit_arithmetic_types_int8",
            Some("int16") => "EXT_shader_explicit_arithmetic_types_int16",
            Some("int64") => "EXT_shader_explicit_arithmetic_types_int64",
            Some(_) => "EXT_shader_explicit_arithmetic_types_float16",
            None if extension.contains("_shader_subgroup_") => "KHR_shader_subgroup_basic",
            None => "",
        },
    }
}

#[test]
fn every_extension_is_found() {
    assert!(all().all(|name| named(&format!("GL_{name}")) == Some(name)));
    assert_eq!(named("GL_EXT_ray"), None);
}
