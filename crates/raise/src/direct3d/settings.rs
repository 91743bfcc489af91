//! Sets the options by their names, for command lines.

use super::{Attribute, Options, RegisterKind};
use crate::settings::Setter::{self, Switch, Value};
use crate::settings::{self, Outcome, add, binding, parts, put, word};

const SETTINGS: &[(&str, Setter<Options>)] = &[
    ("raise-version", Switch(|it| &mut it.raise_version)),
    ("spirv-cross-names", Switch(|it| &mut it.spirv_cross_names)),
    (
        "automatic-registers",
        Value(|it, text| add(&mut it.automatic_registers, word(REGISTERS, text)?)),
    ),
    ("flatten-uniform-buffers", Switch(|it| &mut it.flatten_uniform_buffers)),
    ("writable-buffers", Switch(|it| &mut it.writable_buffers)),
    ("read-only-images-as-textures", Switch(|it| &mut it.read_only_images_as_textures)),
    ("structured-buffers", Switch(|it| &mut it.structured_buffers)),
    (
        "draw-bases-binding",
        Value(|it, text| put(&mut it.draw_bases_binding, Some(binding(text)?))),
    ),
    ("central-point-coordinate", Switch(|it| &mut it.central_point_coordinate)),
    ("ignore-semantics", Switch(|it| &mut it.ignore_semantics)),
    (
        "attribute-semantic",
        Value(|it, text| add(&mut it.attribute_semantics, attribute_semantic(text)?)),
    ),
    ("subscript-matrix-attributes", Switch(|it| &mut it.subscript_matrix_attributes)),
    ("whole-varyings", Switch(|it| &mut it.whole_varyings)),
];

const REGISTERS: &[(&str, RegisterKind)] = &[
    ("unbound", RegisterKind::Unbound),
    ("b", RegisterKind::ConstantBuffer),
    ("t", RegisterKind::ShaderResource),
    ("u", RegisterKind::UnorderedAccess),
    ("s", RegisterKind::Sampler),
];

impl Options {
    /// Applies a setting such as `writable-buffers` or `automatic-registers=t`. The manual's page on HLSL lists them.
    pub fn set(&mut self, setting: &str) -> Result<(), String> {
        settings::apply(self, setting, SETTINGS, "HLSL")
    }
}

fn attribute_semantic(text: &str) -> Outcome<(Attribute, String)> {
    let [input, semantic] = parts(text, "LOCATION,SEMANTIC or NAME,SEMANTIC")?;
    let attribute = match input.parse() {
        Ok(location) => Attribute::At(location),
        Err(_) => Attribute::Named(input.into()),
    };
    Ok((attribute, semantic.into()))
}
