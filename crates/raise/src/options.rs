//! What the user may ask of any text target, and how its resources are bound.

use ir::{Binding, Global, Module, Space, TypeData};

use crate::pins::{Claim, Pins};
use crate::settings::Setter::{self, Switch, Value};
use crate::settings::{self, Outcome, add, number, parts, word};

/// The options that every text target shares.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Slots that the user picks. The first entry that matches a resource wins.
    pub remap: Vec<Remap>,
    /// A target with flat slots uses the binding number as the slot, instead of packing.
    pub keep_bindings: bool,
    /// Packs slots in the order of declaration, not of sets and bindings, and gives none to unused resources.
    pub pack_in_declaration_order: bool,
    /// Leaves out the resources and inputs that no code uses. The others keep their slots.
    pub strip_unused: bool,
    /// Negates the Y of the position that the stage writes.
    pub flip_y: bool,
    /// Converts the depth of the position that the stage writes.
    pub clip_depth: ClipDepth,
    /// Writes `#line` directives that point at the source.
    pub line_directives: bool,
    /// Gives every loop an end, in a target whose compiler may assume one. Robust access turns this on.
    pub bound_loops: bool,
    /// Leaves out the resources, inputs and colour outputs that no instruction names, before slots are given.
    pub strip_unmentioned: bool,
    /// Leaves out the unused resources that the entry point of a module of SPIR-V 1.4 or later does not list.
    pub strip_unlisted: bool,
    /// Makes each variable that may be read before it is written start as zero. Workgroup memory is left alone.
    pub zero_variables: bool,
    /// Assumes that no operand of a comparison, a minimum or a maximum is a NaN, which makes some of them shorter.
    pub ignore_nans: bool,
    /// Declares each array of arrays as one array, with its last index varying fastest.
    pub flatten_arrays: bool,
    /// Outputs that the next stage does not get.
    pub dropped_outputs: Vec<StageOutput>,
    /// New names for the inputs at these locations.
    pub input_names: Vec<(u32, String)>,
    /// New names for the outputs at these locations.
    pub output_names: Vec<(u32, String)>,
    /// Names what SPIR-V leaves unnamed as SPIRV-Cross does: a variable `_12` by its id, and a member `_m0` by its index.
    pub name_by_ids: bool,
    /// Slots that the compiler has settled before it raises the module.
    #[doc(hidden)]
    pub pins: Option<Pins>,
}

const SETTINGS: &[(&str, Setter<Options>)] = &[
    ("name-by-ids", Switch(|it| &mut it.name_by_ids)),
    ("strip-unmentioned", Switch(|it| &mut it.strip_unmentioned)),
    ("strip-unlisted", Switch(|it| &mut it.strip_unlisted)),
    ("pack-in-declaration-order", Switch(|it| &mut it.pack_in_declaration_order)),
    ("input-name", Value(|it, text| add(&mut it.input_names, located_name(text)?))),
    ("output-name", Value(|it, text| add(&mut it.output_names, located_name(text)?))),
    ("drop-output", Value(|it, text| add(&mut it.dropped_outputs, stage_output(text)?))),
];

impl Options {
    /// Applies a setting such as `name-by-ids` or `drop-output=2`. The manual's page on text targets lists them.
    pub fn set(&mut self, setting: &str) -> Result<(), String> {
        settings::apply(self, setting, SETTINGS, "every text target")
    }
}

fn located_name(text: &str) -> Outcome<(u32, String)> {
    let [location, name] = parts(text, "LOCATION,NAME")?;
    Ok((number(location)?, name.into()))
}

fn stage_output(text: &str) -> Outcome<StageOutput> {
    const BUILT_INS: &[(&str, StageOutput)] = &[
        ("position", StageOutput::Position),
        ("point-size", StageOutput::PointSize),
        ("clip-distance", StageOutput::ClipDistance),
        ("cull-distance", StageOutput::CullDistance),
    ];
    if !text.starts_with(|first: char| first.is_ascii_digit()) {
        return word(BUILT_INS, text);
    }
    let (location, component) = text.split_once(',').unwrap_or((text, "0"));
    Ok(StageOutput::At { location: number(location)?, component: number(component)? })
}

/// Something that a stage hands to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StageOutput {
    /// The variable, or the member of a block, that starts there.
    At {
        /// Its first location.
        location: u32,
        /// Its first component.
        component: u32,
    },
    /// The position.
    Position,
    /// The size of a point.
    PointSize,
    /// All the clip distances.
    ClipDistance,
    /// All the cull distances.
    CullDistance,
}

/// A conversion between the two conventions for depth in clip space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClipDepth {
    /// The position stays as the shader writes it.
    #[default]
    Unchanged,
    /// From `0..w`, as in Vulkan, Direct3D and Metal, to OpenGL's `-w..w`.
    ToNegativeOneToOne,
    /// From OpenGL's `-w..w` to `0..w`.
    ToZeroToOne,
}

/// The kind of a resource. HLSL's registers `b`, `t`, `s` and `u` often share a set and a binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ResourceClass {
    /// A uniform buffer or constant buffer.
    UniformBuffer,
    /// A storage, structured or byte-address buffer, or an atomic counter.
    StorageBuffer,
    /// The push constants, which have no binding.
    PushConstants,
    /// A sampled image, a uniform texel buffer or a subpass input.
    Texture,
    /// A storage image or a storage texel buffer.
    StorageTexture,
    /// A sampler, or the sampler half of a combined image.
    Sampler,
    /// What rays are traced against.
    AccelerationStructure,
}

impl ResourceClass {
    /// The class of `global`, if it is a resource. A combined image counts as a texture.
    #[doc(hidden)]
    pub fn of(module: &Module, global: Global) -> Option<Self> {
        let pointer = module.pointer_of(global);
        Some(match (pointer.space, module.types.get(module.types.innermost(pointer.pointee))) {
            (Space::Uniform, _) => Self::UniformBuffer,
            (Space::StorageBuffer | Space::AtomicCounter, _) => Self::StorageBuffer,
            (Space::PushConstant, _) => Self::PushConstants,
            (Space::UniformConstant, TypeData::Image(image)) if image.storage && image.dim != ir::Dim::SubpassData => {
                Self::StorageTexture
            }
            (Space::UniformConstant, TypeData::Image(_) | TypeData::Combined(_)) => Self::Texture,
            (Space::UniformConstant, TypeData::Sampler) => Self::Sampler,
            (Space::UniformConstant, TypeData::AccelerationStructure) => Self::AccelerationStructure,
            _ => return None,
        })
    }
}

/// Puts one resource in a slot of the user's choice.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remap {
    name: Option<String>,
    binding: Option<Binding>,
    class: Option<ResourceClass>,
    pub(crate) slot: u32,
    pub(crate) space: Option<u32>,
}

impl Remap {
    /// The resource at `set` and `binding` gets `slot`.
    pub fn binding(set: u32, binding: u32, slot: u32) -> Self {
        Self { name: None, binding: Some(Binding { set, binding }), class: None, slot, space: None }
    }

    /// The resource called `name` gets `slot`. A buffer also answers to the name of its block.
    pub fn name(name: impl Into<String>, slot: u32) -> Self {
        Self { name: Some(name.into()), binding: None, class: None, slot, space: None }
    }

    /// The push constants get `slot`.
    pub fn push_constants(slot: u32) -> Self {
        Self { name: None, binding: None, class: Some(ResourceClass::PushConstants), slot, space: None }
    }

    /// Matches only resources of `class`.
    pub fn of_class(self, class: ResourceClass) -> Self {
        Self { class: Some(class), ..self }
    }

    /// Also picks the descriptor set, register space or argument buffer, in targets that have those.
    pub fn in_space(self, space: u32) -> Self {
        Self { space: Some(space), ..self }
    }

    pub(crate) fn matches(&self, names: [&str; 2], binding: Option<Binding>, class: ResourceClass) -> bool {
        self.class.is_none_or(|wanted| wanted == class)
            && self.binding.is_none_or(|wanted| Some(wanted) == binding)
            && self.name.as_deref().is_none_or(|wanted| names.contains(&wanted))
    }
}

/// Where one resource is bound. A combined image has two, where the target keeps textures and samplers apart.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slot {
    /// What the output calls it.
    pub name: String,
    /// The set and binding that it had in the input; none for push constants and for what the back end adds.
    pub binding: Option<Binding>,
    /// What it is.
    pub class: ResourceClass,
    /// The descriptor set, register space or argument buffer, in targets that have those.
    pub space: Option<u32>,
    /// The binding, register or index. An array takes the following ones too, except in Vulkan GLSL.
    pub index: u32,
    /// For a texture that OpenGL gets joined with a separate sampler, the sampler's set and binding.
    pub sampler: Option<Binding>,
    /// How it came by the slot. What has a fixed one has none.
    #[doc(hidden)]
    pub claim: Option<Claim>,
}

impl Slot {
    /// The slot of a resource that a back end adds, in a flat table.
    #[doc(hidden)]
    pub fn added(name: String, class: ResourceClass, index: u32) -> Self {
        Self { name, binding: None, class, space: None, index, sampler: None, claim: None }
    }
}
