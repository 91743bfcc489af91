//! The defaults for HLSL, and the effect of each of its flags.

use super::Module;

const COMPUTE: &str = "--from hlsl --stage comp";

const RESOURCES: &str = "layout(binding = 1) uniform Scene { vec4 tint; } scene;
    layout(push_constant) uniform Push { ivec4 steps; } push;
    layout(binding = 2) uniform sampler2D albedo;
    layout(binding = 3) readonly buffer Weights { vec4 weight; } weights;
    layout(binding = 4, r32f) readonly uniform image2D heights;
    layout(binding = 5) buffer Sum { vec4 total; } sum;
    void main() {
        sum.total = scene.tint + push.steps + textureLod(albedo, vec2(0), 0) + weights.weight;
        sum.total += imageLoad(heights, ivec2(gl_NumWorkGroups));
    }";

#[test]
fn resources_have_the_names_and_registers_that_callers_expect() {
    Module::of_glsl("comp", RESOURCES).cross("--hlsl").has(&[
        "cbuffer Scene : register(b1) { float4 scene_tint",
        "cbuffer Push { int4 push_steps",
        "cbuffer SPIRV_Cross_NumWorkgroups { uint3 SPIRV_Cross_NumWorkgroups_1_count",
        "SamplerState _albedo_sampler : register(s2);",
        " ByteAddressBuffer weights : register(t3);",
        "RWTexture2D<float> heights : register(u4);",
    ]);
}

#[test]
fn resources_are_declared_as_asked() {
    let module = Module::of_glsl("comp", RESOURCES);
    module
        .cross("--hlsl --hlsl-force-storage-buffer-as-uav")
        .has(&["RWByteAddressBuffer weights : register(u3);"]);
    module
        .cross("--hlsl --hlsl-nonwritable-uav-texture-as-srv")
        .has(&[" Texture2D<float4> heights : register(t4);", "heights.Load(int3("]);
    module.cross("--hlsl --hlsl-auto-binding srv --hlsl-auto-binding cbv").has(&[
        "albedo;",
        "weights;",
        "cbuffer Scene {",
        "(s2)",
        "(u5)",
    ]);
    module.cross("--hlsl --hlsl-auto-binding all").lacks("register");
}

#[test]
fn uniform_buffers_are_flattened() {
    let source = "layout(binding = 1) uniform Steps { int first; ivec2 next; } steps; layout(binding = 0) buffer Sum { int total; } sum;
        void main() { sum.total = steps.first * steps.next.y; }";
    let text = Module::of_glsl("comp", source)
        .cross("--hlsl --flatten-ubo")
        .has(&["uniform int4 Steps[1];"]);
    text.gives(&format!("{COMPUTE} --set Steps=[[3,0,0,4]] --print sum"), "[12]");
}

#[test]
fn structured_buffers_keep_their_strides() {
    let source = "struct Item { float3 at; }; StructuredBuffer<Item> items : register(t1); RWStructuredBuffer<float> found : register(u0);
        [numthreads(1, 1, 1)] void main() { found[0] = items[1].at.y; }";
    let module = Module(super::run("dxc -spirv -fspv-reflect -T cs_6_0 - -Fo -", source.as_bytes()).unwrap());
    module.cross("--hlsl").has(&["ByteAddressBuffer items"]);
    // Vulkan's stride is 16, and that of three floats in Direct3D is 12.
    module.cross("--hlsl --hlsl-preserve-structured-buffers").has(&[
        "struct Padded { Item value; float padding; };",
        "StructuredBuffer<Padded> items : register(t1);",
        "RWStructuredBuffer<float> found",
        "found[0] = items[1].value.at.y;",
    ]);
}

#[test]
fn short_integers_are_native_if_asked() {
    let source = "#extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(binding = 0) buffer B { uint word; } b; void main() { uint16_t x = uint16_t(b.word); b.word = x * x; }";
    let module = Module::of_glsl("comp", source);
    module.cross("--hlsl --shader-model 62").lacks("uint16_t");
    let text = module
        .cross("--hlsl --shader-model 62 --hlsl-enable-16bit-types")
        .has(&["uint16_t x"]);
    text.gives(&format!("{COMPUTE} --hlsl 16bit-types --set b=[257] --print b"), "[513]");
    module.refuses("--hlsl --hlsl-enable-16bit-types", "shader model 6.2 can");
}

const VERTEX: &str = "struct Pair { vec2 a; int b; };
    layout(location = 0) in vec4 place; layout(location = 1) in mat2 turn; layout(location = 3) in vec2 steps[2];
    layout(location = 0) out Pair pair; layout(location = 2) out Data { mat2 turn; flat float size; } data;
    void main() { pair = Pair(steps[1], 1); data.turn = turn; data.size = 1; gl_Position = vec4(gl_VertexIndex, gl_InstanceIndex, place.zw); }";

#[test]
fn signatures_have_the_semantics_that_callers_expect() {
    let module = Module::of_glsl("vert", VERTEX);
    module.cross("--hlsl").has(&[
        "turn_0 : TEXCOORD1_0; float2 turn_1 : TEXCOORD1_1; float2 steps[2] : TEXCOORD3;",
        "nointerpolation Pair pair : TEXCOORD0; row_major float2x2 data_turn : TEXCOORD2; nointerpolation float data_size : TEXCOORD4;",
    ]);
    let chosen = "--hlsl --set-hlsl-vertex-input-semantic 1 TURN --set-hlsl-named-vertex-input-semantic place POSITION";
    module
        .cross(chosen)
        .has(&["place : POSITION;", "turn_1 : TURN_1;", "steps[2] : TEXCOORD3;"]);
    module
        .cross("--hlsl --hlsl-flatten-matrix-vertex-input-semantics --set-hlsl-vertex-input-semantic 2 ROW")
        .has(&["turn_0 : TEXCOORD1;", "turn_1 : ROW;"]);
    module.refuses("--hlsl --set-hlsl-vertex-input-semantic 0 TEXCOORD3", "two attributes");
    module.refuses("--hlsl --set-hlsl-vertex-input-semantic 0 A;B", "cannot be an attribute's semantic");
}

#[test]
fn the_semantics_of_a_source_stay_only_if_asked() {
    let source = b"float4 main(float4 at : PLACE) : SV_Position { return at; }";
    let module = Module(super::run("dxc -spirv -fspv-reflect -T vs_6_0 - -Fo -", source).unwrap());
    module.cross("--hlsl").has(&[": TEXCOORD0;"]);
    module.cross("--hlsl --hlsl-user-semantic").has(&[": PLACE;"]);
}

#[test]
fn indices_count_from_the_bases_of_the_draw() {
    let flags = "--hlsl --shader-model 51 --hlsl-support-nonzero-basevertex-baseinstance --hlsl-basevertex-baseinstance-binding 6 2";
    let text = Module::of_glsl("vert", VERTEX)
        .cross(flags)
        .has(&["cbuffer SPIRV_Cross_VertexInfo : register(b6, space2)"]);
    let bases = "--set SPIRV_Cross_BaseVertex=10 --set SPIRV_Cross_BaseInstance=20";
    text.gives(
        &format!("--from hlsl --stage vert --size 2 {bases} --print Position[1]"),
        "[11.0, 20.0, 0.0, 0.0]",
    );
}

#[test]
fn the_coordinate_in_a_point_is_its_centre() {
    let module = Module::of_glsl("frag", "layout(location = 0) out vec2 color; void main() { color = gl_PointCoord; }");
    module
        .cross("--hlsl --hlsl-enable-compat")
        .gives("--from hlsl --stage frag --size 1x1 --print SV_Target0[0][0]", "[0.5, 0.5]");
    let folder = crate::Folder::with(&[("point.spv", &module.0)]);
    assert!(folder.output("spirv-cross point.spv --hlsl").contains("warning"));
    assert!(
        !folder
            .output("spirv-cross point.spv --hlsl --hlsl-enable-compat")
            .contains("warning")
    );
}

#[test]
fn only_what_the_critical_section_touches_is_ordered() {
    let source = "#extension GL_ARB_fragment_shader_interlock : require
        layout(pixel_interlock_ordered) in;
        layout(binding = 0) buffer A { int a; } outer; layout(binding = 1) buffer B { int b; } inner;
        void count() { inner.b++; }
        void main() { outer.a = 1; beginInvocationInterlockARB(); count(); endInvocationInterlockARB(); }";
    Module::of_glsl("frag", source)
        .cross("--hlsl --shader-model 51")
        .has(&["RWByteAddressBuffer outer", "RasterizerOrderedByteAddressBuffer inner"]);
}

#[test]
fn scans_that_hlsl_lacks_are_computed() {
    let source = "#extension GL_KHR_shader_subgroup_arithmetic : require
        layout(local_size_x = 4) in; layout(binding = 0) buffer B { int words[8]; } b;
        void main() { uint i = gl_LocalInvocationIndex; int x = b.words[i];
            if (i != 1) { b.words[i] = subgroupInclusiveMin(x); b.words[i + 4] = subgroupExclusiveMax(x); } }";
    let text = Module::of_glsl("comp", source).cross("--hlsl --shader-model 60");
    text.gives(
        &format!("{COMPUTE} --set b=[5,1,7,3,0,0,0,0] --print b"),
        "[5, 1, 5, 3, 2147483648, 0, 5, 7]",
    );
}

#[test]
fn shader_model_4_has_less() {
    let fragment = |body| {
        let head = "layout(binding = 0) uniform sampler2D map; layout(location = 0) in vec2 at; layout(location = 0) out vec4 color;";
        Module::of_glsl("frag", &format!("{head} void main() {{ color = vec4({body}); }}"))
    };
    fragment("texture(map, at)")
        .cross("--hlsl --shader-model 40")
        .has(&["map.Sample("]);
    fragment("textureQueryLod(map, at).x").refuses("--hlsl --shader-model 40", "shader model 4.1 can");
    fragment("bitCount(int(at.x))").refuses("--hlsl --shader-model 41", "shader model 5.0 can");
    Module::of_glsl("comp", RESOURCES).refuses("--hlsl --shader-model 41", "the compute stage");
    fragment("1").refuses("--hlsl --shader-model 30", "not supported");
}
