//! With the settings that the manual names, the plain command writes what the drop-in does.

use super::{Module, run, shows};

/// The drop-in's defaults.
const TEXT: &str = "text:name-by-ids text:strip-unlisted";
const GLSL: &str =
    "--keep-varying-names glsl:spirv-cross-names glsl:declared-bindings glsl:base-instance=driver-or-uniform";
const HLSL: &str = "--rename-entry main hlsl:raise-version hlsl:spirv-cross-names hlsl:whole-varyings \
    hlsl:automatic-registers=unbound hlsl:ignore-semantics hlsl:subscript-matrix-attributes";

impl Module {
    /// For each row, the drop-in's flags change its text, and the plain command's change it alike. Those are given as
    /// they are, or as `glsl:NAME` for `--glsl-option NAME`.
    #[track_caller]
    fn agrees(&self, [target, plain_target]: [&str; 2], rows: &[(&str, &str)]) {
        let defaults = if target.contains("hlsl") { HLSL } else { GLSL };
        let plain = |flags: &str| {
            let mut arguments = format!("- --from spirv --to {plain_target}");
            for word in [TEXT, defaults, flags].into_iter().flat_map(str::split_whitespace) {
                match word.split_once(':') {
                    Some((family, setting)) => arguments += &format!(" --{family}-option {setting}"),
                    None => arguments += &format!(" {word}"),
                }
            }
            String::from_utf8(run(&arguments, &self.0).unwrap()).unwrap()
        };
        let unchanged = self.cross(target).0;
        assert_eq!(plain(""), unchanged);
        for (theirs, ours) in rows {
            let text = self.cross(&format!("{target} {theirs}")).0;
            assert_ne!(text, unchanged, "{theirs}");
            assert_eq!(plain(ours), text, "{ours}");
        }
    }
}

const VERTEX: &str = "layout(binding = 1) uniform Scene { vec4 wind; } scene;
    layout(push_constant) uniform Push { vec4 step_; } push;
    layout(binding = 2) uniform texture2D map; layout(binding = 3) uniform sampler smoothly;
    layout(binding = 4) readonly buffer Weights { vec4 weight; };
    layout(binding = 5, r32f) readonly uniform image2D heights; layout(binding = 6, r32f) uniform image2D depths;
    layout(location = 0) in vec4 point; layout(location = 1) in vec4 spare; layout(location = 2) in mat2 turn;
    layout(location = 0) out vec4 color; layout(location = 1) out Data { float size; } data;
    void main() {
        color = point + scene.wind + push.step_ + weight + imageLoad(heights, ivec2(0)) + imageLoad(depths, ivec2(0));
        data.size = turn[1].x + gl_InstanceIndex;
        gl_Position = textureLod(sampler2D(map, smoothly), point.xy, 0); gl_PointSize = 2;
    }";

#[test]
fn for_every_language() {
    Module::of_glsl("vert", VERTEX).agrees(
        ["-V --version 460", "glsl:vulkan"],
        &[
            ("--remove-unused-variables", "text:strip-unmentioned"),
            ("--rename-interface-variable in 0 at", "text:input-name=0,at"),
            ("--rename-interface-variable out 0 tint", "text:output-name=0,tint"),
            ("--mask-stage-output-location 1 0", "text:drop-output=1"),
            ("--mask-stage-output-location 0 0", "text:drop-output=0,0"),
            ("--mask-stage-output-builtin PointSize", "text:drop-output=point-size"),
        ],
    );
    shows("- --from spirv --to glsl --first-entry", &["gl_Position ="]);
}

#[test]
fn for_glsl() {
    Module::of_glsl("vert", VERTEX).agrees(
        ["--version 320 --es", "glsl:es320"],
        &[
            ("--extension GL_X_y", "glsl:extension=GL_X_y"),
            ("--combined-samplers-inherit-bindings", "glsl:joined-textures-keep-bindings"),
            ("--glsl-emit-push-constant-as-ubo", "glsl:push-constants-as-uniform-buffer"),
            ("--glsl-emit-ubo-as-plain-uniforms", "glsl:plain-uniforms"),
            ("--disable-storage-image-qualifier-deduction", "glsl:keep-image-access"),
            ("--remap-variable-type heights image2DRect", "glsl:uniform-type=heights,image2DRect"),
            ("--glsl-force-flattened-io-blocks", "glsl:flatten-varyings"),
            ("--no-support-nonzero-baseinstance", "glsl:base-instance=zero"),
        ],
    );
    let source = "#version 310 es\nprecision highp float;
        layout(binding = 0, input_attachment_index = 1) uniform highp subpassInput below;
        layout(location = 0) out vec4 color; void main() { color = subpassLoad(below); }";
    Module::of_glsl("frag", source).agrees(
        ["--stage frag", "glsl:450 --glsl-option follow-source=dialect"],
        &[
            ("--glsl-remap-ext-framebuffer-fetch 1 0", "glsl:fetched-color=1,0"),
            (
                "--glsl-remap-ext-framebuffer-fetch 1 0 --glsl-ext-framebuffer-fetch-noncoherent",
                "glsl:fetched-color=1,0 glsl:noncoherent-fetch",
            ),
            ("--pls-in rgba8 below", "glsl:pixel-storage-input=rgba8,below"),
            ("--pls-out rgba8 color", "glsl:pixel-storage-output=rgba8,color"),
            ("--remap below gl_LastFragDepthARM 1", "glsl:substitute=below,gl_LastFragDepthARM,1"),
        ],
    );
}

#[test]
fn for_vulkans_glsl() {
    let source = "#extension GL_EXT_descriptor_heap : require
        #extension GL_EXT_samplerless_texture_functions : require
        layout(descriptor_heap) uniform texture2D flats[]; layout(descriptor_heap) uniform texture3D solids[];
        layout(set = 3, binding = 1) uniform texture2D map; layout(location = 0) out vec4 color;
        void main() { color = texelFetch(flats[1], textureSize(map, 0), 0) + texelFetch(solids[2], ivec3(0), 0); }";
    let module = Module::of_glsl("frag", source);
    module.agrees(
        ["-V --version 460", "glsl:vulkan"],
        &[
            ("--glsl-descriptor-heap-set-binding 1 2", "glsl:heap-binding=1.2"),
            ("--vulkan-glsl-disable-ext-samplerless-texture-functions", "glsl:no-samplerless-functions"),
        ],
    );
    module
        .cross("-V --glsl-descriptor-heap-set-binding 1 2")
        .has(&["layout(set = 1, binding = 2) uniform texture2D", "layout(set = 1, binding = 2) uniform texture3D"])
        .lacks("descriptor_heap");
}

#[test]
fn for_hlsl() {
    const BASES: &str = "--hlsl-support-nonzero-basevertex-baseinstance --hlsl-basevertex-baseinstance-binding 7 2";
    Module::of_glsl("vert", VERTEX).agrees(
        ["--hlsl --shader-model 60", "hlsl:6.0"],
        &[
            ("--hlsl-auto-binding srv", "hlsl:automatic-registers=t"),
            ("--flatten-ubo", "hlsl:flatten-uniform-buffers"),
            ("--hlsl-force-storage-buffer-as-uav", "hlsl:writable-buffers"),
            ("--hlsl-nonwritable-uav-texture-as-srv", "hlsl:read-only-images-as-textures"),
            (BASES, "--draw-bases hlsl:draw-bases-binding=2.7"),
            ("--set-hlsl-vertex-input-semantic 0 POSITION", "hlsl:attribute-semantic=0,POSITION"),
            (
                "--set-hlsl-named-vertex-input-semantic point COLOR",
                "hlsl:attribute-semantic=point,COLOR",
            ),
        ],
    );
}

#[test]
fn a_wrong_setting_is_refused_whatever_the_target() {
    shows(
        "- --to wgsl --glsl-option flat",
        &["`flat` is no option of GLSL, which has spirv-cross-names,"],
    );
    shows("- --to wgsl --hlsl-option whole-varyings=1", &["takes no value"]);
    shows("- --to wgsl --text-option input-name=1", &["expected LOCATION,NAME"]);
}

#[test]
fn each_flag_for_help_gives_all_of_it() {
    for flag in ["--help-all", "--help-msl", "--help-obscure"] {
        shows(&format!("spirv-cross {flag}"), &["--msl-version", "--shader-model"]);
    }
}
