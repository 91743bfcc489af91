//! The limits of the device that glslc and shaderc assume.

/// Their names and defaults, in the order of `shaderc_limit`.
pub const ALL: &[(&str, i32)] = &[
    ("MaxLights", 8),
    ("MaxClipPlanes", 6),
    ("MaxTextureUnits", 2),
    ("MaxTextureCoords", 8),
    ("MaxVertexAttribs", 16),
    ("MaxVertexUniformComponents", 4096),
    ("MaxVaryingFloats", 60),
    ("MaxVertexTextureImageUnits", 16),
    ("MaxCombinedTextureImageUnits", 80),
    ("MaxTextureImageUnits", 16),
    ("MaxFragmentUniformComponents", 1024),
    ("MaxDrawBuffers", 8),
    ("MaxVertexUniformVectors", 256),
    ("MaxVaryingVectors", 15),
    ("MaxFragmentUniformVectors", 256),
    ("MaxVertexOutputVectors", 16),
    ("MaxFragmentInputVectors", 15),
    ("MinProgramTexelOffset", -8),
    ("MaxProgramTexelOffset", 7),
    ("MaxClipDistances", 8),
    ("MaxComputeWorkGroupCountX", 65535),
    ("MaxComputeWorkGroupCountY", 65535),
    ("MaxComputeWorkGroupCountZ", 65535),
    ("MaxComputeWorkGroupSizeX", 1024),
    ("MaxComputeWorkGroupSizeY", 1024),
    ("MaxComputeWorkGroupSizeZ", 64),
    ("MaxComputeUniformComponents", 512),
    ("MaxComputeTextureImageUnits", 16),
    ("MaxComputeImageUniforms", 8),
    ("MaxComputeAtomicCounters", 8),
    ("MaxComputeAtomicCounterBuffers", 1),
    ("MaxVaryingComponents", 60),
    ("MaxVertexOutputComponents", 64),
    ("MaxGeometryInputComponents", 64),
    ("MaxGeometryOutputComponents", 128),
    ("MaxFragmentInputComponents", 128),
    ("MaxImageUnits", 8),
    ("MaxCombinedImageUnitsAndFragmentOutputs", 8),
    ("MaxCombinedShaderOutputResources", 8),
    ("MaxImageSamples", 0),
    ("MaxVertexImageUniforms", 0),
    ("MaxTessControlImageUniforms", 0),
    ("MaxTessEvaluationImageUniforms", 0),
    ("MaxGeometryImageUniforms", 0),
    ("MaxFragmentImageUniforms", 8),
    ("MaxCombinedImageUniforms", 8),
    ("MaxGeometryTextureImageUnits", 16),
    ("MaxGeometryOutputVertices", 256),
    ("MaxGeometryTotalOutputComponents", 1024),
    ("MaxGeometryUniformComponents", 512),
    ("MaxGeometryVaryingComponents", 60),
    ("MaxTessControlInputComponents", 128),
    ("MaxTessControlOutputComponents", 128),
    ("MaxTessControlTextureImageUnits", 16),
    ("MaxTessControlUniformComponents", 1024),
    ("MaxTessControlTotalOutputComponents", 4096),
    ("MaxTessEvaluationInputComponents", 128),
    ("MaxTessEvaluationOutputComponents", 128),
    ("MaxTessEvaluationTextureImageUnits", 16),
    ("MaxTessEvaluationUniformComponents", 1024),
    ("MaxTessPatchComponents", 120),
    ("MaxPatchVertices", 32),
    ("MaxTessGenLevel", 64),
    ("MaxViewports", 16),
    ("MaxVertexAtomicCounters", 0),
    ("MaxTessControlAtomicCounters", 0),
    ("MaxTessEvaluationAtomicCounters", 0),
    ("MaxGeometryAtomicCounters", 0),
    ("MaxFragmentAtomicCounters", 8),
    ("MaxCombinedAtomicCounters", 8),
    ("MaxAtomicCounterBindings", 1),
    ("MaxVertexAtomicCounterBuffers", 0),
    ("MaxTessControlAtomicCounterBuffers", 0),
    ("MaxTessEvaluationAtomicCounterBuffers", 0),
    ("MaxGeometryAtomicCounterBuffers", 0),
    ("MaxFragmentAtomicCounterBuffers", 0),
    ("MaxCombinedAtomicCounterBuffers", 1),
    ("MaxAtomicCounterBufferSize", 32),
    ("MaxTransformFeedbackBuffers", 4),
    ("MaxTransformFeedbackInterleavedComponents", 64),
    ("MaxCullDistances", 8),
    ("MaxCombinedClipAndCullDistances", 8),
    ("MaxSamples", 4),
    ("MaxMeshOutputVerticesNV", 256),
    ("MaxMeshOutputPrimitivesNV", 512),
    ("MaxMeshWorkGroupSizeX_NV", 32),
    ("MaxMeshWorkGroupSizeY_NV", 1),
    ("MaxMeshWorkGroupSizeZ_NV", 1),
    ("MaxTaskWorkGroupSizeX_NV", 32),
    ("MaxTaskWorkGroupSizeY_NV", 1),
    ("MaxTaskWorkGroupSizeZ_NV", 1),
    ("MaxMeshViewCountNV", 4),
    ("MaxMeshOutputVerticesEXT", 256),
    ("MaxMeshOutputPrimitivesEXT", 256),
    ("MaxMeshWorkGroupSizeX_EXT", 128),
    ("MaxMeshWorkGroupSizeY_EXT", 128),
    ("MaxMeshWorkGroupSizeZ_EXT", 128),
    ("MaxTaskWorkGroupSizeX_EXT", 128),
    ("MaxTaskWorkGroupSizeY_EXT", 128),
    ("MaxTaskWorkGroupSizeZ_EXT", 128),
    ("MaxMeshViewCountEXT", 4),
    ("MaxDualSourceDrawBuffersEXT", 1),
];

/// glslang holds a shader to these, and hachure does not. Lowering one would let a shader pass that should not.
const UNCHECKED: &[&str] = &[
    "MaxTextureCoords",
    "MaxDrawBuffers",
    "MaxClipDistances",
    "MaxCullDistances",
    "MaxCombinedClipAndCullDistances",
    "MaxCombinedTextureImageUnits",
    "MaxTransformFeedbackBuffers",
    "MaxTransformFeedbackInterleavedComponents",
    "MaxMeshViewCountNV",
    "MaxDualSourceDrawBuffersEXT",
];

/// The limit called `name`, with a new `value`.
pub fn changed(name: &str, value: i32) -> Result<(&'static str, i32), String> {
    let &(known, default) = ALL
        .iter()
        .find(|it| it.0 == name)
        .ok_or(format!("there is no limit `{name}`"))?;
    if value < default && UNCHECKED.contains(&known) {
        return Err(format!("lowering the limit `{name}` is not supported"));
    }
    Ok((known, value))
}

/// The limits in a `text` of names and numbers.
pub fn parse(text: &str) -> Result<Vec<(&'static str, i32)>, String> {
    let mut limits = Vec::new();
    let mut words = text.split_whitespace();
    while let Some(name) = words.next() {
        let value = words.next().and_then(|word| word.parse().ok());
        limits.push(changed(name, value.ok_or(format!("the limit `{name}` needs a number"))?)?);
    }
    Ok(limits)
}

/// The limits that glslang's own command checks, where it is not given any.
pub fn of_glslang() -> Vec<(&'static str, i32)> {
    let is_checked = |name: &str| {
        ["TexelOffset", "WorkGroupSize", "Vertices", "Primitives"]
            .iter()
            .any(|it| name.contains(it))
    };
    ALL.iter().copied().filter(|it| is_checked(it.0)).collect()
}
