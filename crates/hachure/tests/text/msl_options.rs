//! What each option of MSL does to the text.

use hachure::Target;
use hachure::text::MslOptions;

use crate::{Run, read};

/// The target with these `settings`, between spaces. A version, `ios` and `argument-buffers` may be among them.
pub fn with(settings: &str) -> Target {
    let mut options = MslOptions::default();
    for setting in settings.split_whitespace() {
        match setting {
            "ios" => options.platform = hachure::text::MslPlatform::Ios,
            "argument-buffers" => options.argument_buffers = true,
            _ if let Ok(version) = setting.parse() => options.version = version,
            _ => options.set(setting).unwrap(),
        }
    }
    Target::Msl(options)
}

/// A shader in GLSL, after its `extensions`.
pub fn glsl(stage: &str, extensions: &[&str], source: &str) -> Run {
    let requests: Vec<String> = extensions
        .iter()
        .map(|name| format!("#extension GL_{name} : require\n"))
        .collect();
    read(&format!("{stage}.glsl"), &format!("#version 460\n{}{source}", requests.concat()))
}

impl Run {
    fn flat(&self, settings: &str) -> String {
        self.write(&with(settings))
            .text()
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Checks that the last of the `settings` is what brings each of the `pieces`.
    #[track_caller]
    pub fn gains(&self, settings: &str, pieces: &[&str]) -> &Self {
        self.differs(settings, settings.rsplit_once(' ').map_or("", |it| it.0), pieces)
    }

    /// Checks that the last of the `settings` takes each of the `pieces` away.
    #[track_caller]
    pub fn loses(&self, settings: &str, pieces: &[&str]) -> &Self {
        self.differs(settings.rsplit_once(' ').map_or("", |it| it.0), settings, pieces)
    }

    #[track_caller]
    fn differs(&self, having: &str, lacking: &str, pieces: &[&str]) -> &Self {
        let (has, lacks) = (self.flat(having), self.flat(lacking));
        for piece in pieces {
            assert!(has.contains(piece), "with `{having}`, `{piece}` is not in:\n{has}");
            assert!(!lacks.contains(piece), "with `{lacking}`, `{piece}` is in:\n{lacks}");
        }
        self
    }
}

#[test]
fn a_setting_is_checked() {
    let message = |setting| MslOptions::default().set(setting).unwrap_err();
    assert!(message("pad-colours").contains("pad-colors"));
    assert!(message("pad-colors=1").contains("takes no value"));
    assert!(message("views").contains("needs a value"));
    assert!(message("views=all").contains("amplified, instanced"));
    assert!(message("texel-buffer-width=0").contains("not a number that fits"));
    assert!(message("input-format=1,u8").contains("LOCATION,LANE,LANES"));
}

#[test]
fn the_manual_lists_every_setting() {
    let message = MslOptions::default().set("?").unwrap_err();
    let manual = include_str!("../../../../docs/targets/metal.md");
    for name in message.rsplit_once("which has ").unwrap().1.split(", ") {
        assert!(manual.contains(&format!("| `{name}")), "{name}");
    }
}

#[test]
fn images_are_kept_in_other_shapes() {
    let source = "layout(binding = 0) uniform sampler1D line; layout(binding = 1) uniform samplerBuffer texels;
        layout(binding = 2) uniform sampler2DArrayShadow shadows; layout(binding = 3) uniform samplerCubeArray cubes;
        layout(location = 0) in vec4 at; layout(location = 0) out vec4 c;
        void main() {
            c = textureLod(line, at.x, 2) + texelFetchOffset(line, 3, 0, 1) + texelFetch(texels, 1003);
            c += textureSize(texels) + textureSize(cubes, 0).z + textureLod(shadows, at, 3);
            c += textureGrad(cubes, vec4(4, 1, 2, 1), vec3(0, 1, 2), vec3(8, 0, 0));
        }";
    glsl("frag", &["EXT_texture_shadow_lod"], source)
        .gains(
            "textures-1d-as-2d",
            &["texture2d<float> line", "float2(in.at.x, 0.5), level(2.0))", "uint2(4u, 0u)"],
        )
        .gains(
            "texel-buffer-width=100",
            &["texels.read(uint2(3u, 10u))", "texels.get_width() * texels.get_height()"],
        )
        .gains("compare-by-gradients", &["gradient2d(float2(8.0 / "])
        .loses("compare-by-gradients", &["level(3.0)"])
        .gains(
            "project-cube-gradients",
            &["gradientcube(float3(1.0, 2.0, 2.0), float3(-2.0, -4.0, -4.0))"],
        )
        .gains(
            "cube-arrays-as-2d",
            &["texture2d_array<float> cubes", "float2(0.25, 0.375), uint(rint(6.0)), gradient2d(", "uint3(1u, 1u, 6u)"],
        );
}

#[test]
fn each_texture_has_its_own_swizzle() {
    let source = "layout(binding = 0) uniform sampler2D a; layout(binding = 1) uniform sampler2D b[2];
        layout(location = 0) out vec4 c; void main() { c = texture(b[1], vec2(0)); }";
    glsl("frag", &[], source)
        .gains("swizzle-textures", &["constant uint* swizzles [[buffer(30)]]", "uint4(swizzles[2])"])
        .gains(
            "argument-buffers spirv-cross-interface swizzle-textures",
            &["spvSwizzleConstants [[id(4)]]"],
        );
}

#[test]
fn written_textures_have_fences_and_rows() {
    let source = "layout(binding = 0, r32ui) uniform uimage2D counts;
        void main() { imageStore(counts, ivec2(0), imageLoad(counts, ivec2(1))); imageAtomicAdd(counts, ivec2(2), 1); }";
    glsl("comp", &[], source)
        .loses("no-texture-fences", &["counts.fence();"])
        .gains("row-alignment=256", &[": 256u;"])
        .gains("row-alignment-id=7", &["[[function_constant(7)]]"]);
}

#[test]
fn a_vertex_function_stands_in_for_state() {
    let source = "layout(location = 0) in ivec2 cell; layout(location = 0) out float o;
        void main() { gl_Position = vec4(cell, gl_ViewIndex, gl_InstanceIndex); o = 1; gl_ClipDistance[0] = 1; }";
    glsl("vert", &["EXT_multiview"], source)
        .gains("input-format=0,u8,3", &["uint3 cell [[attribute(0)]]", "int2(in.cell.xy)"])
        .gains("output-format=0,any32,2", &["float2 o [[user(locn0)]]", "out.o = float2(1.0, 0.0);"])
        .loses("no-clip-varyings", &["[[user(clip0)]]"])
        .gains("point-size=2", &["[[point_size]]", "out.point_size = 2.0;"])
        .loses("rasterization=off", &["return out;", "vertex main0_out"])
        .gains(
            "reversed-viewports",
            &["(reversed_viewports[0] & 1u) == 1u", "z = out.position.w - out.position.z;"],
        )
        .gains(
            "capture-vertices",
            &["vertex void", "[(instance_id - base_instance) * tessellation[0] + vertex_id - base_vertex];"],
        )
        .gains(
            "views=instanced",
            &[
                "views[0] + (instance_id - base_instance) % views[1]",
                "base_instance + (instance_id - base_instance) / views[1]",
                "out.render_target_array_index = (instance_id - base_instance) % views[1];",
            ],
        )
        .gains("views=passes", &["[[buffer(24)]]", "float(int(views[0]))"])
        .loses("views=device", &["amplification_id"]);
    glsl("vert", &[], "layout(location = 0) out float o; void main() { o = 1; }")
        .loses("rasterization=if-positioned", &["[[position]]", "return out;"]);
}

#[test]
fn a_fragment_function_stands_in_for_state() {
    let source = "layout(input_attachment_index = 0, binding = 1) uniform subpassInput under;
        layout(location = 0) out vec2 c; layout(location = 1) out float d;
        void main() { d = gl_SampleMaskIn[0]; c = subpassLoad(under).xy; gl_FragStencilRefARB = 1; }";
    glsl("frag", &["ARB_shader_stencil_export"], source)
        .loses("dropped-colors=2", &["[[color(1)]]"])
        .loses("drop-stencil", &["[[stencil]]"])
        .gains("pad-colors", &["float4 c [[color(0)]]", "float4 d [[color(1)]]"])
        .gains("sample-mask=0x22", &["sample_mask & 34u", "= 0xffffffffu;", "&= 34u;"])
        .gains("shade-samples", &["[[sample_id]]", "1u << sample_id"])
        .gains("pass-depth-through", &["out.depth = position.z;"])
        .loses("pass-depth-through drop-depth", &["[[depth(any)]]"])
        .gains("layered-subpass-inputs", &["under.read(uint2(position.xy), render_target_array_index)"])
        .gains(
            "views=instanced",
            &["under.read(uint2(position.xy), views[0] + render_target_array_index)"],
        );
}

#[test]
fn discards_are_worked_around() {
    let source = "layout(binding = 0) buffer B { uint n, m; } b;
        float f() { if (b.n == 0) discard; return 1.0; } void main() { b.m = atomicAdd(b.n, uint(f())); }";
    glsl("frag", &[], source)
        .gains("guard-discarded-stores", &["demoted = true; discard_fragment();", ")) { b.m = ", "= 0u;"])
        .gains("hide-discards", &["if (!simd_is_helper_thread()) { discard_fragment();"]);
    let source = "layout(location = 0) out float c; void main() { demote; c = float(helperInvocationEXT()); }";
    glsl("frag", &["EXT_demote_to_helper_invocation"], source).loses("no-helper-tracking", &["demoted"]);
}

#[test]
fn a_control_shader_is_fed_in_three_ways() {
    let source = "layout(vertices = 3) out; layout(location = 1) in mat2 m[]; layout(location = 0) out vec2 v[];
        void main() { v[gl_InvocationID] = m[2][1] + gl_in[0].gl_Position.xy; gl_TessLevelOuter[0] = 2; }";
    glsl("tesc", &[], source)
        .gains(
            "control-attributes",
            &[
                "[[attribute(0)]]; float2 m_0_1 [[attribute(1)]]; float2 m_1_1 [[attribute(2)]];",
                "threadgroup main0_vertices_in* vertices_in [[threadgroup(0)]]",
                "if (invocation_id < tessellation[0]) { vertices_in[invocation_id].position = in.position_1; vert",
                "threadgroup_barrier(mem_flags::mem_threadgroup); if (invocation_id >= 3u) { return; }",
                "vertices_in[2].m_1 + ",
            ],
        )
        .gains(
            "multi-patch",
            &[
                "&all_vertices_in[min(thread_position_in_grid.x / 3, tessellation[1] - 1) * tessellation[0]];",
                "TessLevelOuter[thread_position_in_grid.x / 3u % 32u][0] = 2.0;",
            ],
        )
        .gains("spirv-cross-interface", &["struct main0_vertices_in { float2x2 m; float4 position; };"])
        .gains(
            "spirv-cross-interface input-format=0,any16,2",
            &["struct main0_vertices_in { ushort2 unused; float2x2"],
        );
}

#[test]
fn an_evaluation_shader_takes_attributes() {
    let source = "layout(quads) in; layout(location = 0) in vec2 v[]; layout(location = 2) patch in float p;
        void main() {
            gl_Position = gl_in[1].gl_Position + vec4(v[0] * gl_TessCoord.xy, p * gl_TessLevelInner[1], gl_PatchVerticesIn);
        }";
    glsl("tese", &[], source)
        .gains(
            "evaluation-attributes",
            &[
                "float2 v [[attribute(0)]]; float4 position_1 [[attribute(1)]];",
                "float p [[attribute(2)]]; float2 inner_levels [[attribute(3)]]; patch_control_point<main0_vertices_in>",
                "in.p * in.inner_levels.y",
                "uint(vertices_in.size())",
            ],
        )
        .loses("evaluation-attributes", &["[[buffer("])
        .gains("lower-left-domain", &["1.0 - position_in_patch.y"]);
    glsl(
        "tese",
        &[],
        "layout(triangles) in; void main() { gl_Position = vec4(gl_TessLevelInner[0]); }",
    )
    .gains("evaluation-attributes", &["float4 levels [[attribute(0)]]", "in.levels.w"]);
}

#[test]
fn threads_are_grouped_in_other_ways() {
    let source = "layout(binding = 0) buffer B { uint a, b, c; } o;
        void main() { o.a = subgroupAdd(o.b); o.b = gl_SubgroupSize; o.c = gl_SubgroupID + gl_WorkGroupID.x; }";
    glsl("comp", &["KHR_shader_subgroup_arithmetic"], source)
        .gains("subgroups=quad", &["quad_sum(o.b)", "o.b = 4u;", "[[quadgroup_index_in_threadgroup]]"])
        .gains("subgroups=single", &["o.a = o.b; o.b = 1u; o.c = thread_index_in_threadgroup + "])
        .gains("subgroup-size=16", &["o.b = 16u;"])
        .gains("dispatch-base", &["(threadgroup_position_in_grid + grid_origin).x"])
        .gains("1.1 subgroups=single dispatch-base", &["constant uint* dispatch_base [[buffer(29)]]"]);
}

#[test]
fn arithmetic_and_arrays_are_written_in_other_ways() {
    let source = "layout(binding = 0) buffer B { float x, y[2]; int i; } o;
        void main() { float copy[2] = o.y; o.x = copy[o.i] * o.x; }";
    glsl("comp", &[], source)
        .gains("precise-arithmetic", &["precise_mul(copy[o.i], o.x)"])
        .gains("plain-arrays", &["struct Array { float elements[2]; };", "copy.elements[o.i]"])
        .loses("plain-arrays", &["array<"]);
}

#[test]
fn depths_follow_the_ranges_of_viewports() {
    let vertex = "void main() { gl_Position = vec4(gl_VertexIndex); }";
    glsl("vert", &[], vertex).gains(
        "depth-ranges",
        &[
            "depth_ranges [[buffer(17)]]",
            "if (depth_ranges[0] != 0u)",
            "z = out.position.z * (as_type<float>(depth_ranges[3]) - t) + out.position.w * t;",
        ],
    );
    glsl("frag", &[], "void main() { gl_FragDepth = 1.25; }")
        .gains(
            "depth-ranges",
            &[
                "[[viewport_array_index]]",
                "if (depth_ranges[1] != 0u)",
                "uint t = viewport_array_index * 2u; float t_1 = as_type<float>(depth_ranges[t + 2u]);",
                "out.depth = clamp(out.depth, min(t_1, t_2), max(t_1, t_2));",
            ],
        )
        .gains("1.2 depth-ranges", &["as_type<float>(depth_ranges[3])"]);
    assert!(
        !glsl("frag", &[], "void main() {}")
            .flat("depth-ranges")
            .contains("depth_ranges")
    );
}
