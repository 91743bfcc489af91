//! GLSL input, seen from outside: what shaders compute, what they show to the pipeline, and what is refused.

use hachure::glsl::ReadOptions as GlslOptions;
use hachure::{Optimization, Options, ReadOptions, Shader, Target};

fn compile(
    name: &str,
    source: &str,
    optimization: Optimization,
    configure: impl FnOnce(&mut GlslOptions),
) -> Result<String, String> {
    let (mut read, mut options) = (ReadOptions::default(), Options::default());
    configure(&mut read.glsl);
    read.keep_tree = true;
    options.optimization = optimization;
    let shader = Shader::read(name, source.as_bytes(), &read).map_err(|error| error.to_string())?;
    Ok(shader
        .write(&Target::SpirvAssembly(None), &options)
        .unwrap()
        .text()
        .unwrap()
        .to_owned())
}

#[track_caller]
fn assert_has(name: &str, source: &str, configure: impl FnOnce(&mut GlslOptions), parts: &[&str]) {
    let text = compile(name, source, Optimization::None, configure).unwrap_or_else(|error| panic!("{error}"));
    for part in parts {
        assert!(text.contains(part), "`{part}` is missing from:\n{text}");
    }
}

/// The numbers that `body` hands to `put`, once the optimiser has worked them out.
fn results(declarations: &str, body: &str) -> Vec<i32> {
    let source = format!(
        "#version 450\nlayout(binding = 0) coherent buffer B {{ int results[]; }}; int count = 0;
        void put(int value) {{ results[count++] = value; }} {declarations} void main() {{ {body} }}"
    );
    let text = compile("a.comp", &source, Optimization::Speed, |_| {}).unwrap_or_else(|error| panic!("{error}"));
    let stored = text
        .lines()
        .filter(|line| line.contains("OpStore"))
        .filter_map(|line| line.rsplit(' ').next());
    let number = |id: &str| id.strip_prefix("%int_")?.replace('n', "-").parse().ok();
    stored
        .map(|id| number(id).unwrap_or_else(|| panic!("{id} is no constant in:\n{text}")))
        .collect()
}

#[test]
fn constructors_fill_by_columns_and_pad_with_the_identity() {
    let body = "mat3 m = mat3(mat2(1, 2, 3, 4)); put(int(m[1][0])); put(int(m[2][2])); put(int(m[2][0]));
        put(int((mat2(5) * vec2(1, 2)).y)); put(int[](7, 8, 9).length());";
    assert_eq!(results("", body), [3, 1, 0, 10, 3]);
}

#[test]
fn overloads_prefer_the_nearest_conversion() {
    let overloads = "int f(float x) { return 1; } int f(double x) { return 2; } int g(uint x) { return 3; }";
    assert_eq!(results(overloads, "put(f(1)); put(f(1.0lf)); put(g(1));"), [1, 2, 3]);
}

#[test]
fn a_target_is_evaluated_before_its_value() {
    assert_eq!(
        results("", "int a[2] = int[](0, 0), i = 0; a[i++] = i + 4; put(a[0]); put(a[1]);"),
        [5, 0]
    );
}

#[test]
fn equality_compares_whole_values() {
    let body = "put(int(S(1, vec2(2)) == S(1, vec2(2)))); put(int(S(1, vec2(2)) != S(1, vec2(2, 3))));";
    assert_eq!(results("struct S { int a; vec2 b; };", body), [1, 1]);
}

#[test]
fn second_results_come_back() {
    let body = "uint carry; put(int(uaddCarry(0xffffffffu, 3u, carry))); put(int(carry));
        float whole; put(int(modf(-2.5, whole) * 2.0)); put(int(whole));";
    assert_eq!(results("", body), [2, 1, -1, -2]);
}

#[test]
fn a_later_layout_sizes_the_inputs_of_a_geometry_shader() {
    let source =
        "#version 450\nlayout(location = 0) in vec4 v[]; layout(lines) in; layout(points, max_vertices = 1) out;
        void main() { gl_Position = v[1] + gl_in[0].gl_Position; EmitVertex(); }";
    assert_has("a.geom", source, |_| {}, &["OpTypeArray %v4float %uint_2", "InputLines", "Invocations 1"]);
}

#[test]
fn a_webgl_shader_gets_a_block_bindings_and_locations() {
    let source = "#version 100\nprecision mediump float; uniform float gain; uniform vec3 tint; uniform sampler2D map;
        varying vec2 uv; void main() { gl_FragColor = texture2D(map, uv) * vec4(tint, gain); }";
    let parts = ["%gl_DefaultUniformBlock 1 Offset 16", "%map Binding 1", "%uv Location 0", "%FragColor Location 0"];
    assert_has("a.frag", source, |_| {}, &parts);
}

#[test]
fn a_uniform_struct_with_a_sampler_is_taken_apart() {
    let source = "#version 330\nstruct M { sampler2D map; float gain; }; uniform M m; in vec2 uv; out vec4 c;
        vec4 shade(M it) { return texture(it.map, uv) * it.gain; } void main() { c = shade(m); }";
    assert_has("a.frag", source, |options| options.opengl = true, &["%m_map Binding 0", "0 \"m_gain\""]);
}

#[test]
fn arithmetic_has_the_highest_precision_of_its_operands() {
    let source = "#version 310 es\nprecision mediump float; layout(location = 0) in float a;
        layout(location = 1) in highp float b; layout(location = 0) out float c; void main() { c = a * 2.0 + b; }";
    let text = compile("a.frag", source, Optimization::None, |_| {}).unwrap();
    let result = |op| {
        text.lines()
            .find(|line| line.contains(op))
            .and_then(|line| line.split_whitespace().next())
    };
    let is_relaxed = |op| text.contains(&format!("OpDecorate {} RelaxedPrecision", result(op).unwrap()));
    assert_eq!(["OpFMul", "OpFAdd"].map(is_relaxed), [true, false]);
}

#[test]
fn linked_files_share_functions_and_globals() {
    let shared = "#version 450\nstruct S { float x; }; layout(binding = 3) uniform U { S s; };";
    let other = format!("{shared} float twice(S it) {{ return it.x + s.x; }}");
    let main = format!("{shared} layout(location = 0) out float o; float twice(S); void main() {{ o = twice(s); }}");
    let link = |options: &mut GlslOptions| options.linked_files.push(("b.frag".into(), other.into()));
    assert_has("a.frag", &main, link, &["OpFunctionCall", "OpFAdd", "Binding 3"]);
}

#[test]
fn references_may_point_to_their_own_block() {
    let source = "#version 450\n#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer Node;
        layout(buffer_reference) buffer Node { int value; Node next; }; layout(push_constant) uniform P { Node head; };
        void main() { head.next.value = 1; }";
    assert_has("a.comp", source, |_| {}, &["PhysicalStorageBuffer64", "%Node 1 Offset 8"]);
}

#[test]
fn a_mesh_is_no_larger_than_declared() {
    let mesh = |counts: &str| {
        let source = format!(
            "#version 450\n#extension GL_EXT_mesh_shader : require
            layout(triangles, max_vertices = 3, max_primitives = 1) out;\nvoid main() {{ SetMeshOutputsEXT({counts}); }}"
        );
        compile("a.mesh", &source, Optimization::None, |_| {})
    };
    assert!(mesh("3, 1").is_ok());
    assert!(
        mesh("4, 1")
            .unwrap_err()
            .contains("asks for 4 vertices, and the shader declares at most 3")
    );
    assert!(mesh("3, 2").unwrap_err().contains("a.mesh:4:"));
}

#[test]
fn mistakes_are_refused_at_their_line() {
    let cases = [
        ("void main() { int x = 1.5; }", "expected `int`, but this is `float`"),
        ("void main() { vec2 v; v.z = 1; }", "has no lanes `z`"),
        ("void main() { gl_FragCoord.x = 1; }", "cannot be changed"),
        ("void main() { subgroupElect(); }", "`#extension GL_KHR_shader_subgroup_basic : require`"),
        ("void main() { float a[2]; a[2] = 0; }", "the index 2 is outside"),
        ("layout(location = 0) in int i; void main() {}", "must be `flat`"),
        (
            "layout(location = 0) in mat2 a; layout(location = 1) in vec2 b; void main() {}",
            "already taken",
        ),
        ("uniform float loose; void main() {}", "must be in a block"),
        ("void f() { f(); } void main() { f(); }", "cannot recurse"),
    ];
    for (source, message) in cases {
        let error = compile("a.frag", &format!("#version 450\n{source}"), Optimization::None, |_| {}).unwrap_err();
        assert!(error.contains("a.frag:2:") && error.contains(message), "{error}");
    }
}

#[test]
fn memory_qualifiers_reach_each_access() {
    let shader = |qualifier| {
        format!(
            "#version 450\n#pragma use_vulkan_memory_model\n#extension GL_KHR_memory_scope_semantics : require
            layout(binding = 0) {qualifier} buffer B {{ int n; }}; void main() {{ n = 7; }}"
        )
    };
    assert_has("a.comp", &shader("nonprivate"), |_| {}, &["NonPrivatePointer %uint_5"]);
    assert_has(
        "a.comp",
        &shader("devicecoherent"),
        |_| {},
        &["NonPrivatePointer %uint_1", "VulkanMemoryModelDeviceScope"],
    );
}

#[test]
fn a_hint_that_is_ignored_is_named() {
    let source = "#version 450\n#extension GL_EXT_control_flow_attributes : require
        void main() { [[dependency_length(4)]] for (int i = 0; i < 8; i++) {} }";
    let shader = Shader::read("a.comp", source.as_bytes(), &ReadOptions::default()).unwrap();
    assert_eq!(shader.warnings()[0].message, "the hint `dependency_length` is ignored");
}

#[test]
fn a_type_that_we_lack_is_not_blamed_on_the_shader() {
    let error = compile("a.comp", "#version 450\nvoid main() { f16sampler2D x; }", Optimization::None, |_| {});
    assert!(error.unwrap_err().contains("`f16sampler2D` is not supported"));
}

#[test]
fn a_tensor_is_read_as_its_own_element() {
    let source = "#version 460\n#extension GL_ARM_tensors : require
        layout(binding = 0) uniform tensorARM<int, 1> t; void main() { int x; tensorReadARM(t, uint[](0), x); }";
    assert_has("a.comp", source, |_| {}, &["OpTensorReadARM %int"]);
    let refusal = compile("a.comp", &source.replace("int x", "float x"), Optimization::None, |_| {}).unwrap_err();
    assert!(refusal.contains("no overload of `tensorReadARM`"), "{refusal}");
}

#[test]
fn built_ins_imply_their_modes() {
    let source = "#version 450
        #extension GL_ARB_shader_stencil_export : require
        #extension GL_ARB_fragment_shader_interlock : require
        void main() { beginInvocationInterlockARB(); gl_FragStencilRefARB = 1; endInvocationInterlockARB(); }";
    assert_has(
        "a.frag",
        source,
        |_| {},
        &["%main StencilRefReplacingEXT", "%main PixelInterlockOrderedEXT"],
    );
}

#[test]
fn an_output_is_copied_in_and_out() {
    let source = "#version 450
        layout(location = 0) out int sum;
        void twice(inout int x) { x *= 2; x += sum; }
        void main() { sum = 3; twice(sum); }";
    let text = compile("a.frag", source, Optimization::Speed, |_| {}).unwrap();
    // Passed by reference, the doubled value would be stored too.
    assert_eq!(text.matches("OpStore %sum").count(), 2, "{text}");
}

#[test]
fn a_misspelt_name_gets_the_nearest_that_the_shader_could_use() {
    let error_of = |name: &str, body: &str| {
        let source = format!("#version 450\nstruct Light {{ vec3 color; }} lantern;\nvoid main() {{ {body} }}");
        compile(name, &source, Optimization::None, |_| {}).unwrap_err()
    };
    for (name, body, wanted) in [
        ("a.frag", "normalise(vec3(1));", "normalize"),
        ("a.frag", "texelFecth(1);", "texelFetch"),
        ("a.comp", "atomicAd(1);", "atomicAdd"),
        ("a.frag", "gl_FragCord;", "gl_FragCoord"),
        ("a.frag", "gl_MaxDrawBufers;", "gl_MaxDrawBuffers"),
        ("a.frag", "flaot x;", "float"),
        ("a.frag", "sampler2d x;", "sampler2D"),
        ("a.frag", "vce3(1);", "vec3"),
        ("a.frag", "Ligth other;", "Light"),
        ("a.frag", "lanturn;", "lantern"),
        ("a.frag", "lantern.colour;", "color"),
        ("a.geom", "gl_in[0].gl_Positon;", "gl_Position"),
    ] {
        let error = error_of(name, body);
        assert!(error.contains(&format!("did you mean `{wanted}`?")), "{error}");
    }
    // Those of another stage, of an extension that is off, a function where a type must stand, and a keyword.
    for body in ["gl_FragCord;", "subgroupAd(1);", "normalise x;", "1 + in;"] {
        let error = error_of("a.vert", body);
        assert!(error.contains("is not") && !error.contains("did you mean"), "{error}");
    }
}

#[test]
fn captured_doubles_are_aligned_even_in_a_struct() {
    let source = "#version 450
        struct S { float a; double b; float c; };
        layout(location = 0, xfb_offset = 0) out B { float x; S s; float y; } b;
        void main() { b.x = 1; }";
    assert_has("a.vert", source, |_| {}, &["%B 1 Offset 8\n", "%B 2 Offset 32\n", "XfbStride 40\n"]);
}

#[test]
fn an_array_of_captured_blocks_has_the_stride_of_one() {
    let source = "#version 450
        layout(location = 0, xfb_offset = 0) out B { float x; vec2 y; } b[2];
        void main() { b[0].x = 1; }";
    assert_has("a.vert", source, |_| {}, &["XfbStride 12\n"]);
}

#[test]
fn three_doubles_leave_half_a_location_free() {
    let source = "#version 450
        layout(location = 0) out dvec3 a; layout(location = 1, component = 2) out double b;
        void main() {}";
    assert_has("a.vert", source, |_| {}, &["%b Component 2"]);
    let overlapping = source.replace("component = 2", "component = 0");
    let refusal = compile("a.vert", &overlapping, Optimization::None, |_| {}).unwrap_err();
    assert!(refusal.contains("the location 1 is already taken"), "{refusal}");
}

#[test]
fn lanes_of_lanes_are_interpolated() {
    let source = "#version 450
        layout(location = 0) in vec4 v; layout(location = 1) flat in int i; layout(location = 0) out vec3 o;
        void main() { o = vec3(interpolateAtCentroid(v.wzy.yx), interpolateAtSample(v.zw[i], 1)); }";
    let parts = ["InterpolateAtCentroid %v\n", "InterpolateAtSample %v %int_1\n", "OpVectorExtractDynamic"];
    assert_has("a.frag", source, |_| {}, &parts);
}

#[test]
fn an_atomic_operation_on_volatile_memory_is_volatile() {
    for call in ["atomicAdd(v, 1)", "imageAtomicAdd(image, ivec2(0), 1)"] {
        let source = format!(
            "#version 450
            #pragma use_vulkan_memory_model
            layout(binding = 0) buffer B {{ volatile int v; int w; }};
            layout(binding = 1, r32i) volatile uniform iimage2D image;
            void main() {{ {call}; }}"
        );
        assert_has("a.comp", &source, |_| {}, &["%uint_5 %uint_32768 %int_1"]);
    }
}

#[test]
fn a_result_or_a_member_may_be_non_uniform() {
    for index in ["pick() + 1", "S(i).k"] {
        let source = format!(
            "#version 450
            #extension GL_EXT_nonuniform_qualifier : require
            layout(binding = 0) uniform sampler2D s[];
            layout(location = 0) flat in int i; layout(location = 0) out vec4 o;
            struct S {{ nonuniformEXT int k; }};
            nonuniformEXT int pick() {{ return i; }}
            void main() {{ o = texture(s[{index}], vec2(0)); }}"
        );
        assert_has("a.frag", &source, |_| {}, &["SampledImageArrayNonUniformIndexing"]);
    }
}

#[test]
fn what_would_be_cut_down_or_dropped_is_refused() {
    let head = "#version 450
        #extension GL_EXT_null_initializer : require
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        #extension GL_EXT_spirv_intrinsics : require";
    for (name, code, reason) in [
        ("a.comp", "shared int x = 5;", "cannot be initialised"),
        ("a.comp", "uint x = 65536us;", "too big for its type"),
        ("a.comp", "spirv_execution_mode(35, 5000000000ul);", "must fit in 32 bits"),
        ("a.comp", "uint x = ununpack16(1u).x;", "is not declared"),
        (
            "a.geom",
            "spirv_execution_mode(24); layout(location = 0) in float x[];",
            "`layout(triangles) in;`",
        ),
    ] {
        let source = format!("{head}\n{code} void main() {{}}");
        let refusal = compile(name, &source, Optimization::None, |_| {}).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
    let source = format!("{head}\nshared int x = {{}}; shared vec2 y[2] = {{}}; void main() {{ y[x].x = 65535us; }}");
    assert_has("a.comp", &source, |_| {}, &["OpConstantNull %int", "%float_65535"]);
}
