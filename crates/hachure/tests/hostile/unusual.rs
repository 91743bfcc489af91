//! Input that is wrong, or beyond a target, in a way that few shaders are. Each gets the message that names its fault.

use hachure::{Options, ReadOptions, Shader};

#[track_caller]
fn refuses(name: &str, source: &str, target: &str, expected: &str) {
    let shader = Shader::read(name, source.as_bytes(), &ReadOptions::default());
    let written = shader.and_then(|it| it.write(&target.parse().unwrap(), &Options::default()));
    let message = written.map(drop).unwrap_err().to_string();
    assert!(message.contains(expected) && !message.contains("internal error"), "{message}");
}

/// A module of that `stage`, whose `body` follows its `declarations`.
fn module(stage: &str, annotations: &str, declarations: &str, body: &str) -> String {
    format!(
        r#"OpCapability Shader
        OpCapability Tessellation
        OpMemoryModel Logical GLSL450
        OpEntryPoint {stage} %main "main" %it
        {annotations}
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %float = OpTypeFloat 32
        %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0
        %one = OpConstant %float 1
        {declarations}
        %main = OpFunction %void None %action
        %start = OpLabel
        {body}
        OpReturn
        OpFunctionEnd"#
    )
}

#[test]
fn wgsl_goes_on_past_a_lost_declaration() {
    let source = "fn first() { var a: array<i32, 2>; let p = &a; }
        fn second() { var a: array<i32 2>; let p = &a; (*p)[0] = 1; }
        @compute @workgroup_size(1) fn main() { first(); second(); }";
    refuses("a.wgsl", source, "spirv", "a.wgsl:2:");
    let source = "enable subgroups; var<private> early: i32 = subgroupShuffleUp(1i, 1u);
        @group(0) @binding(0) var<storage, read_write> o: i32;
        @compute @workgroup_size(1) fn main() { o = o + 1; }";
    refuses("a.wgsl", source, "spirv", "a.wgsl:1:");
}

#[test]
fn a_vendors_instruction_is_refused_by_name() {
    let fetch = "#version 450
        #extension GL_AMD_shader_fragment_mask : require
        layout(binding = 0) uniform sampler2DMS picture;
        layout(location = 0) out uint mask;
        void main() { mask = fragmentMaskFetchAMD(picture, ivec2(1)); }";
    for target in ["msl", "hlsl", "wgsl", "dxil"] {
        refuses("a.frag", fetch, target, "FragmentMaskFetchAMD");
    }
    let trace = "#version 460
        #extension GL_EXT_ray_tracing : require
        #extension GL_NV_ray_tracing_motion_blur : require
        layout(binding = 0) uniform accelerationStructureEXT scene;
        layout(location = 0) rayPayloadEXT float found;
        void main() { traceRayMotionNV(scene, 0u, 1u, 0u, 0u, 0u, vec3(0), 0.0, vec3(1), 9.0, 0.5, 0); }";
    refuses("a.rgen", trace, "dxil:6.5", "TraceRayMotionNV");
}

#[test]
fn an_image_that_no_api_has() {
    for (image, expected) in [("1D 0 0 1", "multisampled"), ("Buffer 0 1 0", "has layers")] {
        let declarations = format!(
            "%image = OpTypeImage %float {image} 1 Unknown
            %pointer = OpTypePointer UniformConstant %image
            %it = OpVariable %pointer UniformConstant"
        );
        refuses(
            "a.spvasm",
            &module("Vertex", "", &declarations, "%x = OpLoad %image %it"),
            "msl",
            expected,
        );
    }
}

#[test]
fn sampling_a_multisampled_image() {
    let declarations = "%image = OpTypeImage %float 2D 0 0 1 1 Unknown
        %texture = OpTypeSampledImage %image
        %pointer = OpTypePointer UniformConstant %texture
        %it = OpVariable %pointer UniformConstant
        %pair = OpTypeVector %float 2
        %texel = OpTypeVector %float 4
        %at = OpConstantComposite %pair %one %one";
    let body = "%x = OpLoad %texture %it\n%y = OpImageSampleExplicitLod %texel %x %at Lod %one";
    refuses("a.spvasm", &module("Vertex", "", declarations, body), "dxil", "wrong types");
}

#[test]
fn a_store_to_a_uniform_buffer() {
    let declarations = "%block = OpTypeStruct %float
        %pointer = OpTypePointer Uniform %block
        %part = OpTypePointer Uniform %float
        %it = OpVariable %pointer Uniform";
    let annotations = "OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0";
    let source = module(
        "Vertex",
        annotations,
        declarations,
        "%at = OpAccessChain %part %it %zero\nOpStore %at %one",
    );
    refuses("a.spvasm", &source, "glsl:460", "a uniform buffer is stored to");
}

#[test]
fn a_control_point_outside_an_array() {
    let annotations = "OpExecutionMode %main Quads\nOpDecorate %it Location 0";
    let declarations = "%pointer = OpTypePointer Output %float\n%it = OpVariable %pointer Output";
    let source = module("TessellationControl", annotations, declarations, "OpStore %it %one");
    refuses("a.spvasm", &source, "hlsl", "must be an array");
}

#[test]
fn a_built_in_of_the_wrong_type() {
    let annotations = "OpExecutionMode %main LocalSize 1 1 1\nOpDecorate %it BuiltIn NumWorkgroups";
    let declarations = "%pointer = OpTypePointer Input %uint
        %it = OpVariable %pointer Input
        %shared = OpTypePointer Workgroup %uint
        %copy = OpVariable %shared Workgroup";
    let source = module("GLCompute", annotations, declarations, "%count = OpLoad %uint %it\nOpStore %copy %count");
    refuses("a.spvasm", &source, "hlsl", "has the wrong type");
}

#[test]
fn a_variable_pointer_to_an_input() {
    let declarations = "%pointer = OpTypePointer Input %float
        %it = OpVariable %pointer Input
        %holder = OpTypePointer Function %pointer";
    let body = "%kept = OpVariable %holder Function\nOpStore %kept %it";
    let source = module("Vertex", "OpDecorate %it Location 0", declarations, body);
    refuses("a.spvasm", &source, "wgsl", "a pointer to an input");
}

#[test]
fn a_count_of_vertices_that_is_no_integer() {
    let declarations = "%pointer = OpTypePointer Workgroup %uint\n%it = OpVariable %pointer Workgroup";
    let source = module("MeshEXT", "", declarations, "OpSetMeshOutputsEXT %it %zero");
    refuses("a.spvasm", &source, "msl", "wrong types");
}

#[test]
fn a_decoration_in_a_function() {
    let declarations = "%pointer = OpTypePointer Input %float\n%it = OpVariable %pointer Input";
    let source = module("Vertex", "", declarations, "OpDecorate %it Location 0");
    refuses("a.spvasm", &source, "msl", "OpDecorate stands in a function");
}

#[test]
fn what_the_validator_of_dxil_would_refuse() {
    let row = "float4 tint;\nfloat main() : SV_Target { uint far = 5;\nreturn tint[far]; }";
    refuses("a.frag.hlsl", row, "dxil", ":3:8: error: this reads past the end");
    let level = "#version 450
        #extension GL_AMD_shader_image_load_store_lod : require
        layout(binding = 0, r32f) uniform image2D picture;
        void main() { imageStoreLodAMD(picture, ivec2(1), 2, vec4(0)); }";
    refuses("a.comp", level, "dxil", "has only one level");
    let stream = "#version 450
        layout(points) in;
        layout(points, max_vertices = 1) out;
        void main() { gl_Position = vec4(1); EmitStreamVertex(0); EmitStreamVertex(1); }";
    refuses("a.geom", stream, "dxil", "a stream that has no outputs");
}
