//! A shader's interface. As JSON it has SPIRV-Cross's fields, and also who uses what, semantics, and each target's slots.

mod gather;
mod host;
mod host_language;
mod names;
mod needs;
mod sizes;
mod slots;

use std::collections::BTreeMap;

pub(crate) use gather::{gather, gather_each};
pub(crate) use host::host_structs;
pub(crate) use host_language::HostLanguage;
pub(crate) use names::numeric_name;
pub(crate) use needs::{add_requirements, declared_extensions, find_requirements};
use serde::Serialize;
pub use slots::default_targets;
pub(crate) use slots::{add_slots, slot_targets};

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares structs whose fields marked `optional` are left out of the JSON while they have their default value.
macro_rules! records {
    ($($(#[$meta:meta])* $name:ident {
        $($(#[$always_meta:meta])* $always:ident: $always_type:ty,)*
        $(; optional $($(#[$field_meta:meta])* $field:ident: $ty:ty,)*)?
    })*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Serialize)]
        $(#[$meta])*
        #[non_exhaustive]
        pub struct $name {
            $($(#[$always_meta])* pub $always: $always_type,)*
            $($($(#[$field_meta])* #[serde(skip_serializing_if = "is_default")] pub $field: $ty,)*)?
        }
    )*};
}
pub(crate) use records;

records! {
    /// What a shader shows to the application. Lists are in the order of declaration.
    Reflection {
        /// Its entry points.
        #[serde(rename = "entryPoints")]
        entry_points: Vec<EntryPoint>,
        /// The structs, and what else device addresses point to, by the keys that [`Field::ty`] uses.
        types: BTreeMap<String, Field>,
        ; optional
        /// Stage inputs that are not built in.
        inputs: Vec<Resource>,
        /// Stage outputs that are not built in.
        outputs: Vec<Resource>,
        /// Uniform buffers.
        ubos: Vec<Resource>,
        /// Storage buffers.
        ssbos: Vec<Resource>,
        /// Blocks of push constants.
        push_constants: Vec<Resource>,
        /// Shader records, in ray tracing.
        shader_record_buffers: Vec<Resource>,
        /// Images that are combined with a sampler.
        textures: Vec<Resource>,
        /// Sampled images.
        separate_images: Vec<Resource>,
        /// Samplers.
        separate_samplers: Vec<Resource>,
        /// Storage images.
        images: Vec<Resource>,
        /// Input attachments.
        subpass_inputs: Vec<Resource>,
        /// What rays are traced against.
        acceleration_structures: Vec<Resource>,
        /// Tensors.
        tensors: Vec<Resource>,
        /// OpenGL's atomic counters.
        counters: Vec<Resource>,
        /// Those that have an id.
        specialization_constants: Vec<SpecializationConstant>,
        /// The capabilities of SPIR-V that it needs, by their names there.
        capabilities: Vec<String>,
        /// The extensions of SPIR-V that it needs, in the oldest version that it can be written in.
        extensions: Vec<String>,
    }

    /// One entry point.
    EntryPoint {
        /// Its name.
        name: String,
        /// Its stage's [short name](crate::Stage::short_name).
        mode: &'static str,
        /// For each of `opengl`, `msl`, `hlsl` and `wgsl` that can express it, where each resource is bound.
        slots: BTreeMap<&'static str, Vec<Slot>>,
        ; optional
        /// Each is a size, or the id of the specialization constant that gives it.
        workgroup_size: Option<[u32; 3]>,
        /// Which of the two each is.
        workgroup_size_is_spec_constant_id: Option<[bool; 3]>,
        /// The bytes of workgroup memory that its code uses, laid out as `std430`.
        workgroup_memory_size: Option<u32>,
        /// The built-in inputs and outputs that its code uses, by SPIR-V's names.
        built_ins: Vec<String>,
        /// For each target of [`Self::slots`], the names that it cannot keep, and what it has in their place.
        renamed: BTreeMap<&'static str, BTreeMap<String, String>>,
    }

    /// Where one target binds one resource.
    Slot {
        /// What the output calls it.
        name: String,
        /// The name of its [`ResourceClass`](crate::text::ResourceClass).
        class: String,
        /// The binding, register or index.
        index: u32,
        ; optional
        /// The set, register space or argument buffer.
        space: Option<u32>,
        /// Where it was in the input; none for what the back end adds.
        from: Option<Binding>,
        /// The sampler that OpenGL joins to a texture.
        sampler: Option<Binding>,
    }

    /// A place in Vulkan's descriptor sets.
    Binding {
        /// The set.
        set: u32,
        /// The binding within it.
        binding: u32,
    }

    /// A name with a type: a member, a variable or a struct.
    Field {
        /// Its name, or a block's.
        name: String,
        ; optional
        /// GLSL's name for its type, or a key of [`Reflection::types`]. Empty for a struct itself.
        #[serde(rename = "type")]
        ty: String,
        /// A struct's members.
        members: Option<Vec<Field>>,
        /// Array lengths, from the innermost out; 0 if set at run time.
        array: Vec<u32>,
        /// False for each length that can be specialized, whose default is given.
        array_size_is_literal: Vec<bool>,
        /// In bytes, from the start of its struct.
        offset: Option<u32>,
        /// Of the outermost dimension, in bytes.
        array_stride: Option<u32>,
        /// In bytes.
        matrix_stride: Option<u32>,
        /// In SPIR-V's terms, which are the reverse of HLSL's.
        row_major: bool,
        /// Whether it is a device address of its type.
        physical_pointer: bool,
        /// Between stages.
        location: Option<u32>,
        /// Within its location.
        component: Option<u32>,
        /// Its source, in dual-source blending.
        index: Option<u32>,
        /// HLSL's name for it.
        semantic: String,
    }

    /// A resource, an input or an output.
    Resource {
        /// Its name and type.
        #[serde(flatten)]
        field: Field,
        /// Where it is bound.
        #[serde(flatten)]
        binding: Option<Binding>,
        /// The entry points whose code mentions it.
        used_by: Vec<String>,
        ; optional
        /// The variable's name, where [`Field::name`] is its block's.
        instance_name: Option<String>,
        /// In bytes, without an array that is sized at run time.
        block_size: Option<u32>,
        /// Whether it holds push constants.
        push_constant: bool,
        /// Of a subpass input.
        input_attachment_index: Option<u32>,
        /// A storage image's, as GLSL spells it.
        format: Option<String>,
        /// The buffer that holds a structured buffer's hidden counter.
        counter: Option<String>,
        /// Whether it is a sampler that compares depths, or is combined with one.
        comparison: bool,
        /// Declared as never written.
        readonly: bool,
        /// Declared as never read.
        writeonly: bool,
        /// Declared not to alias.
        restrict: bool,
        /// Declared coherent.
        coherent: bool,
        /// Declared volatile.
        volatile: bool,
    }

    /// A value that the application may set when it makes a pipeline.
    SpecializationConstant {
        /// Its name.
        name: String,
        /// Its id.
        id: u32,
        /// GLSL's name for its type.
        #[serde(rename = "type")]
        ty: String,
        /// What it is unless it is set.
        default_value: Scalar,
    }
}

/// The value of a constant.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Scalar {
    /// A boolean.
    Bool(bool),
    /// An integer of any type.
    Integer(i128),
    /// A float of any width.
    Float(f64),
}

impl Default for Scalar {
    fn default() -> Self {
        Self::Integer(0)
    }
}

impl Reflection {
    /// What `--to reflect` writes.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is a string") + "\n"
    }
}
