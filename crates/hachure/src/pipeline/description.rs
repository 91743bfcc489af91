//! What an application needs to create a pipeline. As JSON it is `pipeline.json`.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::reflection::{Binding, Field, SpecializationConstant, is_default, records};

records! {
    /// A pipeline on one target.
    Description {
        /// In the order in which they run.
        stages: Vec<StageDescription>,
        /// What any stage uses, and what the target adds.
        resources: Vec<Resource>,
        /// The inputs of the vertex shader.
        vertex_attributes: Vec<Attribute>,
        /// The outputs of the fragment shader.
        color_outputs: Vec<Attribute>,
        ; optional
        /// For WGSL, one for each group from the first to the last that is used.
        bind_group_layouts: Option<Vec<BindGroupLayout>>,
        /// For WGSL, the bytes of the push constants, unless they have become a uniform buffer.
        immediate_size: Option<u32>,
        /// The structs of buffers, by the keys that [`Resource::ty`] uses.
        types: BTreeMap<String, Field>,
    }

    /// One stage.
    StageDescription {
        /// Its [name](crate::Stage::name).
        stage: &'static str,
        /// What the command calls its file.
        file: String,
        /// What the output calls its entry point.
        entry_point: String,
        ; optional
        /// As in [reflection](crate::reflection::EntryPoint), like the next two.
        workgroup_size: Option<[u32; 3]>,
        /// In bytes.
        workgroup_memory_size: Option<u32>,
        /// By SPIR-V's names.
        built_ins: Vec<String>,
        /// Those of SPIR-V that it needs.
        capabilities: Vec<String>,
        /// Those that have an id.
        specialization_constants: Vec<SpecializationConstant>,
    }

    /// Something that the application binds. One resource of the source may become several.
    Resource {
        /// What the output calls it. For a block in GLSL, that is the block's own name.
        name: String,
        /// What it is on the target: `uniform_buffer`, `storage_buffer`, `push_constants`, `uniform`, `texture`,
        /// `storage_texture`, `sampler`, `comparison_sampler` or `acceleration_structure`.
        kind: &'static str,
        /// The names of the stages that use it.
        stages: Vec<&'static str>,
        ; optional
        /// Where it is bound. Push constants have no slot, nor has a `uniform`, which OpenGL sets member by member.
        slot: Option<Slot>,
        /// What the source calls it; none for what the target adds.
        source_name: Option<String>,
        /// Where the source has it.
        from: Option<Binding>,
        /// Whether the source has it as push constants.
        push_constant: bool,
        /// The sampler that OpenGL joins to a texture.
        sampler: Option<JoinedSampler>,
        /// GLSL's name for its type in the source, or a key of [`Description::types`].
        #[serde(rename = "type")]
        ty: String,
        /// Array lengths, from the innermost out; 0 if set at run time.
        array: Vec<u32>,
        /// The bytes of a buffer, without an array that is sized at run time.
        size: Option<u32>,
        /// Whether it is storage that no stage may write.
        readonly: bool,
    }

    /// A place in one of the target's tables.
    Slot {
        /// `binding` in a descriptor set, a bind group or an argument buffer. Otherwise Metal's `buffer`, `texture` or
        /// `sampler`; Direct3D's `b`, `t`, `u` or `s`; or OpenGL's `uniform_buffer`, `storage_buffer`, `texture`,
        /// `image` or `atomic_counter`.
        table: &'static str,
        /// The binding, register or index.
        index: u32,
        ; optional
        /// The set, group, register space or argument buffer.
        space: Option<u32>,
    }

    /// A separate sampler of the source, whose state belongs on a texture's unit.
    JoinedSampler {
        /// What the source calls it.
        source_name: String,
        ; optional
        /// Where the source has it.
        from: Option<Binding>,
    }

    /// A vertex attribute or a colour output.
    Attribute {
        /// What the output calls it.
        name: String,
        /// The first that it takes. A matrix or an array takes the following ones too.
        location: u32,
        /// GLSL's name for its type.
        #[serde(rename = "type")]
        ty: String,
        ; optional
        /// The length, if it is an array.
        array: Option<u32>,
        /// For an attribute, WebGPU's name for the format that needs no conversion, such as `float32x3`.
        format: Option<String>,
        /// HLSL's name for it.
        semantic: String,
        /// Its source, in dual-source blending.
        index: Option<u32>,
    }

    /// What WebGPU's `createBindGroupLayout` takes.
    BindGroupLayout {
        /// By their bindings.
        entries: Vec<BindGroupLayoutEntry>,
    }

    /// WebGPU's `GPUBindGroupLayoutEntry`. It has one of the four layouts.
    #[serde(rename_all = "camelCase")]
    BindGroupLayoutEntry {
        /// Within its group.
        binding: u32,
        /// The sum of 1 for the vertex stage, 2 for the fragment stage and 4 for the compute stage.
        visibility: u32,
        ; optional
        /// For a buffer.
        buffer: Option<BufferLayout>,
        /// For a sampler.
        sampler: Option<SamplerLayout>,
        /// For a texture.
        texture: Option<TextureLayout>,
        /// For a storage texture.
        storage_texture: Option<StorageTextureLayout>,
    }

    /// WebGPU's `GPUBufferBindingLayout`.
    BufferLayout {
        /// `uniform`, `storage` or `read-only-storage`.
        #[serde(rename = "type")]
        ty: &'static str,
    }

    /// WebGPU's `GPUSamplerBindingLayout`.
    SamplerLayout {
        /// `filtering`, `non-filtering` or `comparison`.
        #[serde(rename = "type")]
        ty: &'static str,
    }

    /// WebGPU's `GPUTextureBindingLayout`.
    #[serde(rename_all = "camelCase")]
    TextureLayout {
        /// `float`, `unfilterable-float`, `depth`, `sint` or `uint`.
        sample_type: &'static str,
        /// Such as `2d` or `cube-array`.
        view_dimension: &'static str,
        /// Whether it has several samples for each texel.
        multisampled: bool,
    }

    /// WebGPU's `GPUStorageTextureBindingLayout`.
    #[serde(rename_all = "camelCase")]
    StorageTextureLayout {
        /// `write-only`, `read-only` or `read-write`.
        access: &'static str,
        /// Such as `rgba8unorm`.
        format: &'static str,
        /// Such as `2d`.
        view_dimension: &'static str,
    }
}

impl Description {
    /// What the command writes to `pipeline.json`.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is a string") + "\n"
    }
}
