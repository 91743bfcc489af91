//! Writes types as the source does.

use ir::Dim;

use super::{Array, Flavor, Leaf, Length, Pointer, Texture, Ty, Types, space_name};

impl Types {
    /// `ty` as messages write it.
    pub fn spell(&self, ty: Ty) -> String {
        match ty {
            Ty::Void => "nothing".into(),
            Ty::Numeric(shape) | Ty::Abstract(shape) => {
                match (ty.leaf().map_or("nothing", Leaf::name), shape.columns(), shape.lanes()) {
                    (name, 1, 1) => name.into(),
                    (name, 1, lanes) => format!("vec{lanes}<{name}>"),
                    (name, columns, rows) => format!("mat{columns}x{rows}<{name}>"),
                }
            }
            Ty::Atomic(scalar) => format!("atomic<{}>", scalar.name()),
            Ty::Array(id) => match self.arrays[id].0 {
                Array { element, length: Length::Fixed(count) } => format!("array<{}, {count}>", self.spell(element)),
                Array { element, length: Length::Override(_) } => format!("array<{}, override>", self.spell(element)),
                Array { element, length: Length::Runtime } => format!("array<{}>", self.spell(element)),
            },
            Ty::Bindings(id) => match self.bindings[id] {
                Array { element, length: Length::Fixed(count) } => {
                    format!("binding_array<{}, {count}>", self.spell(element))
                }
                Array { element, .. } => format!("binding_array<{}>", self.spell(element)),
            },
            Ty::AccelerationStructure(vertices) => format!("acceleration_structure{}", vertices.template()),
            Ty::RayQuery(vertices) => format!("ray_query{}", vertices.template()),
            Ty::Struct(id) => self.structs[id].name.to_string(),
            Ty::Pointer(id) => {
                let Pointer { pointee, space, access } = self.pointers[id];
                let access = if access.is_empty() { "read_write" } else { "read" };
                format!("ptr<{}, {}, {access}>", space_name(space), self.spell(pointee))
            }
            Ty::Sampler => "sampler".into(),
            Ty::ComparisonSampler => "sampler_comparison".into(),
            Ty::Texture(Texture { flavor: Flavor::External, .. }) => "texture_external".into(),
            Ty::Texture(Texture { image, .. }) => {
                let word = |holds: bool, word: &'static str| if holds { word } else { "" };
                let kind = [
                    word(image.storage, "storage_"),
                    word(image.depth, "depth_"),
                    word(image.multisampled, "multisampled_"),
                ];
                let dim = if image.dim == Dim::Cube {
                    "cube"
                } else {
                    ["1d", "2d", "3d"][image.dimensions() as usize - 1]
                };
                let texel = if image.depth || image.storage {
                    String::new()
                } else {
                    format!("<{}>", image.scalar.name())
                };
                format!("texture_{}{dim}{}{texel}", kind.concat(), word(image.arrayed, "_array"))
            }
        }
    }
}
