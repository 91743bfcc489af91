//! The names that WGSL has without a declaration, for hints and for an editor.

use base::Name;
use base::index::Kind;

use crate::builtin;

const KEYWORDS: &str = "alias break case const const_assert continue continuing default diagnostic discard else enable \
    false fn for function if let loop override private read read_write requires return storage struct switch \
    task_payload true uniform var while workgroup write";

const TYPES: &str = "array atomic bool f16 f32 i32 u32 ptr sampler sampler_comparison texture_1d texture_2d \
    texture_2d_array texture_3d texture_cube texture_cube_array texture_depth_2d texture_depth_2d_array \
    texture_depth_cube texture_depth_cube_array texture_depth_multisampled_2d texture_external texture_multisampled_2d \
    texture_storage_1d texture_storage_2d texture_storage_2d_array texture_storage_3d \
    acceleration_structure binding_array f64 i64 u64 ray_query RayDesc RayIntersection";

pub fn built_ins() -> Vec<(Name, Kind)> {
    let mut names: Vec<(Name, Kind)> = KEYWORDS.split(' ').map(|word| (word.into(), Kind::Keyword)).collect();
    names.extend(TYPES.split(' ').map(|name| (name.into(), Kind::Type)));
    names.extend(builtin::names().chain(["bitcast"]).map(|name| (name.into(), Kind::Function)));
    names.extend(builtin::RAY_CONSTANTS.iter().map(|&(name, _)| (name.into(), Kind::Constant)));
    for rows in 2..=4 {
        names.extend(["", "f", "h", "i", "u"].map(|suffix| (format!("vec{rows}{suffix}").into(), Kind::Type)));
        for columns in 2..=4 {
            names.extend(["", "f", "h"].map(|suffix| (format!("mat{columns}x{rows}{suffix}").into(), Kind::Type)));
        }
    }
    names
}

/// The overloads of the built-in function `name`.
pub fn signatures(name: &str) -> Vec<String> {
    let overloads = builtin::find(name).map(builtin::Builtin::parameters).unwrap_or_default();
    overloads
        .iter()
        .map(|parameters| format!("fn {name}({})", parameters.join(", ")))
        .collect()
}
