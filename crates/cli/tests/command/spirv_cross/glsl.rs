//! The defaults for GLSL, and the effect of each of its flags.

use super::Module;

const TEXTURED: &str = "#version 310 es
    precision mediump float;
    layout(set = 0, binding = 0) uniform Frame { vec4 a; } frame;
    layout(set = 1, binding = 0) uniform Counts { ivec4 b; } counts;
    layout(push_constant) uniform Push { vec4 c; } push;
    layout(set = 1, binding = 1) uniform highp texture2D map;
    layout(set = 1, binding = 2) uniform mediump sampler near;
    layout(set = 1, binding = 3) uniform mediump sampler far;
    layout(set = 1, binding = 4) uniform mediump sampler2D video;
    layout(location = 0) out vec4 color;
    void main() {
        color = frame.a + vec4(counts.b) + push.c + texture(video, vec2(0));
        color += texture(sampler2D(map, near), vec2(0)) + texture(sampler2D(map, far), vec2(0));
    }";

#[test]
fn the_version_is_that_of_the_source() {
    let module = Module::of_glsl("frag", TEXTURED);
    module.cross("").has(&["#version 310 es"]);
    module.cross("-V").has(&["#version 310 es", "set = 1"]);
    module.cross("--no-es").has(&["#version 450"]);
    module.cross("--version 330").has(&["#version 330"]);
}

#[test]
fn bindings_are_as_declared() {
    let module = Module::of_glsl("frag", TEXTURED);
    module.cross("").has(&[
        "layout(binding = 0, std140) uniform Frame",
        "layout(binding = 0, std140) uniform Counts",
        "; uniform highp sampler2D SPIRV_Cross_Combinedmapnear; uniform highp sampler2D SPIRV_Cross_Combinedmapfar;",
    ]);
    let inherited = ["layout(binding = 1) uniform highp sampler2D SPIRV_Cross_Combinedmapfar;"];
    module.cross("--combined-samplers-inherit-bindings").has(&inherited);
}

#[test]
fn buffers_are_declared_as_asked() {
    let module = Module::of_glsl("frag", TEXTURED);
    module.cross("").has(&["uniform Push push;"]);
    module
        .cross("--glsl-emit-push-constant-as-ubo")
        .has(&["layout(std140) uniform Push {"]);
    module
        .cross("--glsl-emit-ubo-as-plain-uniforms")
        .has(&["uniform Frame frame;"])
        .lacks("std140");
    module
        .cross("--flatten-ubo")
        .has(&["uniform vec4 Frame[1];", "uniform ivec4 Counts[1];", "uniform vec4 Push[1];"]);
    module.refuses("-V --glsl-emit-ubo-as-plain-uniforms", "only OpenGL");
}

#[test]
fn a_uniform_takes_the_type_of_an_extension() {
    let module = Module::of_glsl("frag", TEXTURED);
    let flags = "--extension GL_OES_EGL_image_external_essl3 --remap-variable-type video samplerExternalOES";
    module
        .cross(flags)
        .has(&["#extension GL_OES_EGL_image_external_essl3 : require", "samplerExternalOES video;"]);
    module.refuses("--extension A\n#error", "is not a word of GLSL");
}

const VERTEX: &str = "#extension GL_EXT_multiview : require
    struct Pair { vec2 first; vec2 rest[2]; };
    layout(location = 0) in ivec2 cell;
    layout(location = 0) out mat2 turn; layout(location = 2) out Data { vec4 color; Pair pair; } data;
    void main() { turn = mat2(cell.x); data.color = vec4(1); data.pair.first = vec2(2); data.pair.rest[1] = vec2(3); gl_Position = vec4(INDEX); }";

fn vertex(index: &str) -> Module {
    Module::of_glsl("vert", &VERTEX.replace("INDEX", index))
}

#[test]
fn varyings_keep_their_names() {
    let module = vertex("1");
    let members = ["vec4 data_color;", "vec2 data_pair_first;", "vec2 data_pair_rest[2];"];
    module
        .cross("--es --version 100")
        .has(&["attribute vec2 cell;", "varying mat2 turn;", "int(cell.x)"])
        .has(&members);
    module
        .cross("--es --version 300")
        .has(&["; out mat2 turn;", "in ivec2 cell;"])
        .has(&members);
    module
        .cross("--version 330")
        .has(&["; out mat2 turn;", "; out Data {"])
        .lacks("#extension");
    module
        .cross("--glsl-force-flattened-io-blocks")
        .has(&members)
        .lacks("location = 2");
}

#[test]
fn a_separable_program_declares_its_interface() {
    let text = vertex("1").cross("--version 330 --separate-shader-objects");
    text.has(&[
        "GL_ARB_separate_shader_objects",
        "out gl_PerVertex { vec4 gl_Position;",
        "layout(location = 0) out mat2 turn;",
    ]);
}

#[test]
fn the_first_instance_comes_from_the_driver_or_a_uniform() {
    let module = vertex("gl_InstanceIndex");
    module.cross("").has(&[
        "#ifdef GL_ARB_shader_draw_parameters #define SPIRV_Cross_BaseInstance gl_BaseInstanceARB #else uniform int SPIRV_Cross_BaseInstance; #endif",
        "gl_InstanceID + SPIRV_Cross_BaseInstance",
    ]);
    module
        .cross("--no-support-nonzero-baseinstance")
        .has(&["gl_InstanceID"])
        .lacks("BaseInstance");
}

#[test]
fn views_are_counted() {
    let text = vertex("gl_ViewIndex").cross("--es --version 300 --glsl-ovr-multiview-view-count 2");
    text.has(&["GL_OVR_multiview2", "layout(num_views = 2) in;", "gl_ViewID_OVR"]);
}

const BLEND: &str = "#version 310 es
    precision highp float;
    layout(input_attachment_index = 3, binding = 0) uniform highp subpassInput before;
    layout(location = 0) in vec2 tint;
    layout(location = 1) out vec3 color;
    void main() { color = vec3(tint, 9); color += subpassLoad(before).xyz; }";

#[test]
fn a_subpass_input_is_fetched_before_its_colour_is_written() {
    let module = Module::of_glsl("frag", BLEND);
    let fetch = "--glsl-remap-ext-framebuffer-fetch 3 1";
    module
        .cross(fetch)
        .has(&[
            "GL_EXT_shader_framebuffer_fetch : require",
            "layout(location = 1) inout vec3 color;",
            "void main() { before = vec4(color, 1.0);",
        ])
        .lacks("uniform");
    let noncoherent = format!("{fetch} --glsl-ext-framebuffer-fetch-noncoherent");
    module
        .cross(&noncoherent)
        .has(&["fetch_non_coherent : require", "layout(noncoherent, location = 1) inout"]);
    module
        .cross(&format!("{noncoherent} --version 100"))
        .has(&["before = gl_LastFragData[1];", "layout(noncoherent) mediump vec4 gl_LastFragData"]);
    module.refuses("--glsl-remap-ext-framebuffer-fetch 3 0", "no colour output at location 0");
}

#[test]
fn inputs_and_outputs_move_to_local_storage() {
    let module = Module::of_glsl("frag", BLEND);
    module
        .cross("--pls-in rg16f tint --pls-in r32f before --pls-out rgba8 color")
        .has(&[
            "__pixel_local_inEXT _PLSIn { layout(rg16f) vec2 tint; layout(r32f) float before; };",
            "__pixel_local_outEXT _PLSOut { layout(rgba8) vec4 color; };",
            "vec4(before, 0.0, 0.0, 1.0)",
            "color = vec4(color_value, 1.0); }",
        ])
        .lacks("location");
    module.refuses("--pls-in rgb9 tint", "`rgb9` is not one of");
    module.refuses("--pls-out r32f tint", "cannot be written to local storage");
}

#[test]
fn a_variable_gives_way_to_what_the_driver_declares() {
    let module = Module::of_glsl("frag", BLEND);
    let text = module.cross("--remap before gl_LastFragDepthARM 1 --remap tint gl_PointCoord 2");
    text.has(&["vec4(gl_LastFragDepthARM, 0.0, 0.0, 1.0)", "vec3(gl_PointCoord, 9.0)"])
        .lacks("uniform")
        .lacks("in vec2");
    module.refuses("--remap absent x 1", "called `absent`");
}

#[test]
fn a_texture_without_a_sampler_gets_a_dummy() {
    let source = "Texture2D map : register(t3); float4 main() : SV_Target { return map.Load(0); }";
    let module = Module::of("--from hlsl --stage frag", source);
    module
        .cross("")
        .has(&["uniform sampler2D SPIRV_Cross_CombinedmapSPIRV_Cross_DummySampler;"])
        .lacks("binding");
    module.cross("-V").has(&["GL_EXT_samplerless_texture_functions"]);
    module
        .cross("-V --vulkan-glsl-disable-ext-samplerless-texture-functions")
        .has(&[
            "layout(set = 0, binding = 0) uniform sampler SPIRV_Cross_DummySampler;",
            "texelFetch(sampler2D(map, SPIRV_Cross_DummySampler)",
        ])
        .lacks("samplerless");
}

#[test]
fn the_access_to_an_image_is_deduced_unless_that_is_disabled() {
    let source = "layout(binding = 0, r32f) uniform image2D sink; void main() { imageStore(sink, ivec2(0), vec4(1)); }";
    let module = Module::of_glsl("comp", source);
    module.cross("--es").has(&["writeonly"]);
    module
        .cross("--es --disable-storage-image-qualifier-deduction")
        .lacks("writeonly");
}
