//! SPIR-V in and out. A program without inputs must fold to the right number after any trip.

use hachure::{DebugInfo, Optimization, Options, ReadOptions, Shader};

fn shader(name: &str, source: &[u8]) -> Shader {
    Shader::read(name, source, &ReadOptions::default()).unwrap()
}

fn text(shader: &Shader, target: &str, options: &Options) -> String {
    shader.write(&target.parse().unwrap(), options).unwrap().text().unwrap().into()
}

/// What a fragment shader with this body writes: once imported, and once more after it has been exported again.
fn result(body: &str) -> i32 {
    let numbers: String = (0..10)
        .map(|number| format!("%c{number} = OpConstant %int {number}\n"))
        .collect();
    let source = format!(
        r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main" %out
        OpExecutionMode %main OriginUpperLeft
        OpDecorate %out Location 0
        %void = OpTypeVoid %signature = OpTypeFunction %void %bool = OpTypeBool %yes = OpConstantTrue %bool
        %no = OpConstantFalse %bool %int = OpTypeInt 32 1 %uint = OpTypeInt 32 0 %pointer = OpTypePointer Output %int
        %out = OpVariable %pointer Output {numbers}
        %main = OpFunction %void None %signature %entry = OpLabel
        {body}
        OpStore %out %result OpReturn OpFunctionEnd"#
    );
    let (mut exported, mut optimized) = (Options::default(), Options::default());
    (exported.freeze_specializations, optimized.optimization) = (true, Optimization::Speed);
    let first = shader("a.spvasm", source.as_bytes());
    let second = shader("a.spvasm", text(&first, "spvasm", &exported).as_bytes());
    let [first, second] = [first, second].map(|it| text(&it, "ir", &optimized));
    let stored = |ir: &str| ir.split_once("store g0 ")?.1.split_once(":i32\n}")?.0.parse().ok();
    assert_eq!(stored(&first), stored(&second));
    stored(&first).unwrap_or_else(|| panic!("{first}"))
}

#[test]
fn branches_that_rejoin_before_their_merge() {
    let body = "OpSelectionMerge %merge None OpBranchConditional FIRST %left %right
        %left = OpLabel OpBranchConditional SECOND %join %merge
        %right = OpLabel OpBranch %join
        %join = OpLabel %a = OpPhi %int %c1 %left %c2 %right %b = OpIMul %int %a %c3 OpBranch %merge
        %merge = OpLabel %result = OpPhi %int %c9 %left %b %join";
    for (first, second, expected) in [("%yes", "%yes", 3), ("%yes", "%no", 9), ("%no", "%no", 6)] {
        assert_eq!(result(&body.replace("FIRST", first).replace("SECOND", second)), expected);
    }
}

#[test]
fn phis_that_swap_in_a_loop_of_one_block() {
    let body = "OpBranch %loop
        %loop = OpLabel %a = OpPhi %int %c1 %entry %b %loop %b = OpPhi %int %c5 %entry %a %loop
        %i = OpPhi %int %c0 %entry %next %loop %next = OpIAdd %int %i %c1 %more = OpSLessThan %bool %next %c4
        OpLoopMerge %merge %loop Unroll OpBranchConditional %more %loop %merge
        %merge = OpLabel %result = OpISub %int %a %b";
    assert_eq!(result(body), 4);
}

#[test]
fn a_default_that_falls_into_a_case() {
    let body = "OpSelectionMerge %merge None OpSwitch SELECTOR %default 1 %one 2 %merge
        %default = OpLabel OpBranch %one
        %one = OpLabel %a = OpPhi %int %c4 %entry %c7 %default OpBranch %merge
        %merge = OpLabel %result = OpPhi %int %a %one %c9 %entry";
    for (selector, expected) in [("%c0", 7), ("%c1", 4), ("%c2", 9)] {
        assert_eq!(result(&body.replace("SELECTOR", selector)), expected);
    }
}

#[test]
fn the_instruction_and_not_the_type_gives_the_sign() {
    let minus_seven = "%a = OpISub %uint %c0 %c7";
    assert_eq!(result(&format!("{minus_seven} %result = OpSDiv %int %a %c2")), -3);
    assert_eq!(result(&format!("{minus_seven} %result = OpSMod %int %a %c4")), 1);
    assert_eq!(
        result(&format!("{minus_seven} %b = OpBitcast %int %a %result = OpShiftRightLogical %int %b %c9")),
        0x7f_ffff
    );
}

#[test]
fn a_module_gets_the_oldest_version_that_will_do() {
    let waves = shader("a.hlsl", b"float4 main(float4 c : C) : SV_Target { return WaveActiveSum(c); }");
    let assembly = text(&waves, "spvasm", &Options::default());
    assert!(assembly.contains("; Version: 1.3") && assembly.contains("OpCapability GroupNonUniformArithmetic"));
    let error = waves
        .write(&"spirv:vulkan1.0".parse().unwrap(), &Options::default())
        .unwrap_err();
    assert_eq!(error.diagnostics[0].hint.as_deref(), Some("choose the environment `vulkan1.1`"));
}

#[test]
fn a_matrix_of_halves_needs_more_than_storage() {
    let copy = |ty: &str| {
        let source = format!(
            "enable f16; @group(0) @binding(0) var<storage, read_write> m: array<{ty}, 2>;
            @compute @workgroup_size(1) fn main() {{ m[0] = m[1]; }}"
        );
        text(&shader("a.wgsl", source.as_bytes()), "spvasm", &Options::default()).contains("OpCapability Float16")
    };
    assert_eq!((copy("vec2h"), copy("mat2x2h")), (false, true));
}

#[test]
fn a_debugger_is_told_of_scopes_and_variables() {
    let mut options = Options::default();
    options.spirv.debug = DebugInfo::NonSemantic;
    let source = b"float4 main(float4 c : C) : SV_Target {\nif (c.x > 0) {\nfloat twice = 2 * c.y;\nc += twice;\n}\nreturn c;\n}";
    let assembly = text(&shader("a.hlsl", source), "spvasm", &options);
    let id_of = |text: &str| {
        assembly
            .lines()
            .find(|line| line.contains(text))
            .unwrap()
            .split_whitespace()
            .next()
            .unwrap()
    };
    let variable = format!("DebugLocalVariable {} ", id_of("OpString \"twice\""));
    let declaration = assembly.lines().find(|line| line.contains(&variable)).unwrap();
    assert!(
        declaration.contains(" %uint_3 ") && declaration.contains(id_of("DebugLexicalBlock")),
        "{declaration}"
    );
}

/// The debug instructions of optimised code, with each string, number and description spelt out in place of its id.
fn optimized_notes(name: &str, source: &str) -> Vec<String> {
    let mut options = Options::default();
    options.spirv.debug = DebugInfo::NonSemantic;
    options.optimization = Optimization::Speed;
    let mut meanings = std::collections::HashMap::<String, String>::new();
    let mut notes = Vec::new();
    for line in text(&shader(name, source.as_bytes()), "spvasm", &options).lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        let spell = |word: &&str| meanings.get(*word).cloned().unwrap_or_else(|| word.to_string());
        let meaning = match words[..] {
            [_, "=", "OpString", text] => text.trim_matches('"').to_string(),
            [_, "=", "OpConstant", _, number] => number.to_string(),
            [_, "=", "OpExtInst", _, _, "DebugFunction" | "DebugLocalVariable", name, ..] => spell(&name),
            [_, "=", "OpExtInst", _, _, "DebugExpression"] => "=".to_string(),
            [_, "=", "OpExtInst", _, _, "DebugInlinedAt", ref site @ ..] => {
                format!("({})", site.iter().map(spell).collect::<Vec<_>>().join(" "))
            }
            [_, "=", "OpExtInst", _, _, ref note @ ..] if note[0].starts_with("Debug") => {
                notes.push(note.iter().map(spell).collect::<Vec<_>>().join(" "));
                continue;
            }
            [_, "=", op, ..] => op.to_string(),
            _ => continue,
        };
        meanings.insert(words[0].to_string(), meaning);
    }
    notes
}

#[test]
fn a_debugger_steps_through_inlined_calls() {
    let source = "float inner(float v) { float twice = v * 2; return twice + 1; }
        float outer(float w) { return inner(sin(w)); }
        float4 main(float2 uv : UV) : SV_Target {
            float first = outer(uv.x);
            return first * outer(3 + uv.y);
        }";
    let notes = optimized_notes("a.hlsl", source);
    let has = |start: &str| notes.iter().any(|note| note.starts_with(start));
    assert!(
        has("DebugScope inner (2 outer (4 src.main") && has("DebugScope inner (2 outer (5 src.main"),
        "{notes:#?}"
    );
    for value in ["twice OpFMul", "w OpFAdd", "first OpFAdd"] {
        assert!(has(&format!("DebugValue {value}")), "{value}: {notes:#?}");
    }
}

#[test]
fn a_debugger_sees_parts_joins_and_what_was_optimised_out() {
    let source = "Texture2D unused;
        struct Pair { float a, b; };
        void bump(inout float count) { count += 4; }
        float main(float2 uv : UV) : SV_Target {
            float4 dead = unused.Load(0);
            Pair pair;
            pair.b = 7;
            float sum = 1;
            bump(sum);
            for (int i = 0; i < uv.x; i++) sum *= pair.b;
            return sum;
        }";
    let notes = optimized_notes("a.hlsl", source);
    for value in ["dead OpUndef =", "pair 7 = 1", "count 1 =", "count 5 =", "sum OpPhi =", "i OpPhi ="] {
        assert!(notes.contains(&format!("DebugValue {value}")), "{value}: {notes:#?}");
    }
    assert!(!notes.iter().any(|note| note.contains("unused")), "{notes:#?}");
}

#[test]
fn a_debugger_gets_the_lines_of_the_text_that_it_is_given() {
    let mut options = Options::default();
    options.spirv.debug = DebugInfo::NonSemantic;
    let source = b"#line 700\nfloat4 main(float4 c : C) : SV_Target { return 2 * c; }";
    let assembly = text(&shader("a.hlsl", source), "spvasm", &options);
    assert!(assembly.contains(" 700 ") && assembly.contains("%uint_2 %uint_2") && !assembly.contains("%uint_700"));
}

#[test]
fn reflection_and_host_structs_agree_on_a_layout() {
    let source = b"cbuffer Scene : register(b3, space1) { float a; float2 b[2]; row_major float2x3 m; };
        float4 main() : SV_Target { return a; }";
    let shader = shader("a.hlsl", source);
    let reflection = shader.reflect(&Options::default()).unwrap();
    let (buffer, binding) = (&reflection.ubos[0], reflection.ubos[0].binding.clone().unwrap());
    assert_eq!(
        (binding.set, binding.binding, buffer.block_size, &buffer.used_by[..]),
        (1, 3, Some(80), &["main".to_string()][..])
    );
    let members = reflection.types[&buffer.field.ty].members.as_ref().unwrap();
    assert_eq!(members.iter().map(|it| it.offset.unwrap()).collect::<Vec<_>>(), [0, 16, 48]);
    let fields = "    float a;\n    uint8_t padding[12];\n    float b[2][4];\n    float m[2][4];\n";
    assert!(text(&shader, "c", &Options::default()).contains(fields));
}

#[test]
fn malformed_layouts_and_operands_are_refused() {
    let refusal = |decorations: &str, code: &str| {
        let source = format!(
            r#"OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main"
            OpDecorate %block Block {decorations}
            %void = OpTypeVoid %signature = OpTypeFunction %void %int = OpTypeInt 32 0 %two = OpConstant %int 2
            %array = OpTypeArray %int %two %block = OpTypeStruct %array %pointer = OpTypePointer Uniform %block
            %main = OpFunction %void None %signature %entry = OpLabel {code} OpReturn OpFunctionEnd"#
        );
        shader("a.spvasm", source.as_bytes())
            .write(&"msl".parse().unwrap(), &Options::default())
            .unwrap_err()
            .to_string()
    };
    let sound = "OpMemberDecorate %block 0 Offset 0 OpDecorate %array ArrayStride 16";
    assert!(refusal("OpMemberDecorate %block 0 Offset 0", "").contains("an array in a buffer has no stride"));
    assert!(refusal(&sound.replace("Offset 0", "Offset 4294967295"), "").contains("exceeds the limit"));
    assert!(refusal(sound, "OpSetMeshOutputsEXT %two %int").contains("which is not a value"));
}

/// A GLSL shader with these extensions as assembly, of the oldest version that has all that it uses.
fn assembly(name: &str, extensions: &[&str], code: &str, options: &Options) -> String {
    let head: String = extensions.iter().map(|it| format!("#extension GL_{it} : require\n")).collect();
    text(&shader(name, format!("#version 460\n{head}{code}").as_bytes()), "spvasm", options)
}

#[test]
fn the_version_is_one_that_has_what_is_used() {
    let barrier = "void main() { subgroupBarrier(); }";
    assert!(assembly("a.frag", &["KHR_shader_subgroup_basic"], barrier, &Options::default()).contains("Version: 1.3"));
    let filter = "layout(binding = 0) uniform sampler2D map; layout(location = 0) out vec4 color;
        void main() { color = textureBoxFilterQCOM(map, vec2(0), vec2(2)); }";
    assert!(assembly("a.frag", &["QCOM_image_processing"], filter, &Options::default()).contains("Version: 1.4"));
}

#[test]
fn a_cooperative_load_needs_the_storage_class_of_buffers() {
    let code = "layout(binding = 0) buffer B { float x[]; };
        void main() { fcoopmatNV<32, gl_ScopeSubgroup, 8, 8> m; coopMatLoadNV(m, x, 0, 8, false); }";
    let text = assembly(
        "a.comp",
        &["KHR_memory_scope_semantics", "NV_cooperative_matrix"],
        code,
        &Options::default(),
    );
    assert!(text.contains("OpTypePointer StorageBuffer") && !text.contains("BufferBlock"), "{text}");
}

#[test]
fn an_array_of_volumes_cannot_be_read() {
    let code = "layout(binding = 0) uniform sampler2DArray map; layout(location = 0) out vec4 color;
        void main() { color = texelFetch(map, ivec3(0), 0); }";
    let volumes = assembly("a.frag", &[], code, &Options::default()).replace("2D 0 1", "3D 0 1");
    let written = shader("a.spvasm", volumes.as_bytes()).write(&"hlsl".parse().unwrap(), &Options::default());
    assert!(written.unwrap_err().to_string().contains("malformed SPIR-V"));
}

#[test]
fn a_pointer_is_no_gradient() {
    let code = "layout(binding = 0) uniform sampler2D map; layout(location = 0) out vec4 color;
        void main() { color = textureLod(map, vec2(0), 2); }";
    let wrong = assembly("a.frag", &[], code, &Options::default()).replace("Lod %float_2", "Grad %color %color");
    let written = shader("a.spvasm", wrong.as_bytes()).write(&"wgsl".parse().unwrap(), &Options::default());
    assert!(written.unwrap_err().to_string().contains("malformed SPIR-V"));
}

#[test]
fn a_million_outputs_are_refused_before_they_are_taken_apart() {
    let code = "layout(location = 0) out float many[999]; void main() { many[0] = 1; }";
    let huge = assembly("a.vert", &[], code, &Options::default()).replace("999", "1000000");
    let written = shader("a.spvasm", huge.as_bytes()).write(&"msl".parse().unwrap(), &Options::default());
    assert!(
        written
            .unwrap_err()
            .to_string()
            .contains("parts in a stage's inputs or outputs")
    );
}

fn refusal(name: &str, source: &str, target: &str, options: &Options) -> String {
    shader(name, source.as_bytes())
        .write(&target.parse().unwrap(), options)
        .unwrap_err()
        .to_string()
}

#[test]
fn what_is_past_a_limit_of_spirv_is_refused() {
    let list = |count, item: fn(u32) -> String| (0..count).map(item).collect::<String>();
    let members = format!(
        "struct S {{ {} }}; S s; void main() {{ s.m0 = 1; }}",
        list(16_384, |n| format!("int m{n};"))
    );
    let cases = format!(
        "int x; void main() {{ switch (x) {{ {} x++; }} }}",
        list(16_384, |n| format!("case {n}:"))
    );
    let (declared, passed) = (list(255, |n| format!(", int p{n}")), list(255, |_| ", 0".into()));
    let parameters = format!("void f(int p{declared}) {{}} void main() {{ f(0{passed}); }}");
    for (source, what) in [(members, "members"), (cases, "cases"), (parameters, "parameters")] {
        let message = refusal("a.comp", &format!("#version 450\n{source}"), "spirv", &Options::default());
        assert!(
            message.starts_with("a.comp:2:") && message.contains(&format!("{what} exceeds")),
            "{message}"
        );
    }
}

#[test]
fn what_a_version_lacks_is_refused_at_its_line() {
    let source = "RWStructuredBuffer<uint> x; [numthreads(1, 1, 1)] void main() {\nx[0] = WaveActiveSum(x[1]); }";
    let message = refusal("a.hlsl", source, "spirv:vulkan1.0", &Options::default());
    assert!(
        message.starts_with("a.hlsl:2:8: error: this subgroup operation needs SPIR-V 1.3"),
        "{message}"
    );
}

#[test]
fn a_size_by_id_is_announced_before_vulkan_1_3() {
    let source = "override n = 2; @compute @workgroup_size(n) fn a() {} @compute @workgroup_size(1) fn b() {}";
    let warnings = |target: &str| {
        let output = shader("a.wgsl", source.as_bytes()).write(&target.parse().unwrap(), &Options::default());
        output.unwrap().warnings().iter().map(ToString::to_string).collect::<String>()
    };
    assert!(warnings("spirv").contains("maintenance4"));
    assert_eq!(warnings("spirv:vulkan1.3"), "");
}

#[test]
fn specializing_cannot_make_members_overlap() {
    let source = "#version 450\nlayout(constant_id = 0) const int N = 1;
        layout(binding = 0) buffer B { uint first[N]; uint second; }; void main() { second = first[0]; }";
    let mut options = Options::default();
    options.specialize.push(("N".into(), "2".into()));
    assert!(refusal("a.comp", source, "spirv", &options).contains("`first` runs into `second`"));
}

#[test]
fn a_request_to_unroll_is_passed_over_where_the_code_would_be_huge() {
    let source = "RWStructuredBuffer<uint> x; [numthreads(1, 1, 1)] void main() {
        [unroll] for (uint i = 0; i < 64; i++) [unroll] for (uint j = 0; j < 64; j++)
            [unroll] for (uint k = 0; k < 64; k++) x[0] = 3 * x[0] + x[i + j * k]; }";
    let mut options = Options::default();
    options.optimization = Optimization::Speed;
    assert!(text(&shader("a.hlsl", source.as_bytes()), "spvasm", &options).contains("OpLoopMerge"));
}

#[test]
fn a_host_struct_is_as_large_as_the_least_buffer() {
    let source = "struct Sun { at: vec3f } struct Sky { Sun: Sun, @size(20) time: f32 }
        @group(0) @binding(0) var<uniform> sky: Sky; @fragment fn main() { _ = sky.time; }";
    let wgsl = shader("a.wgsl", source.as_bytes());
    let header = text(&wgsl, "c", &Options::default());
    assert!(header.contains("sizeof(Sky) == 48") && header.contains("struct Sun Sun;"), "{header}");
    assert_eq!(wgsl.reflect(&Options::default()).unwrap().ubos[0].block_size, Some(48));
    let glsl = "#version 450\nlayout(binding = 0) uniform Sky { vec4 tint; float time; }; void main() {}";
    assert!(text(&shader("a.frag", glsl.as_bytes()), "c", &Options::default()).contains("sizeof(Sky) == 32"));
}

#[test]
fn an_exchange_that_fails_still_acquires() {
    for (order, expected) in
        [("Acquire", "%uint_66 %uint_66 "), ("AcquireRelease", "%uint_72 %uint_66 "), ("Release", "%uint_68 %uint_0 ")]
    {
        let code = format!(
            "layout(binding = 0) buffer B {{ int v; }};
            void main() {{ atomicCompSwap(v, 0, 1, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_Semantics{order}, 0, 0); }}"
        );
        let text = assembly("a.comp", &["KHR_memory_scope_semantics"], &code, &Options::default());
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn a_quad_broadcasts_from_constants_before_spirv_1_5() {
    let source = "#version 450
        #extension GL_KHR_shader_subgroup_quad : require
        layout(local_size_x = 4) in;
        layout(binding = 0) buffer B { uvec2 value; uint from; };
        void main() { value = subgroupQuadBroadcast(value, from); }";
    let shader = shader("a.comp", source.as_bytes());
    let sources = |target| -> Vec<String> {
        let text = text(&shader, target, &Options::default());
        let broadcasts = text.lines().filter(|line| line.contains("OpGroupNonUniformQuadBroadcast"));
        broadcasts.map(|line| line.rsplit(' ').next().unwrap().into()).collect()
    };
    assert_eq!(sources("spvasm:vulkan1.1"), ["%uint_0", "%uint_1", "%uint_2", "%uint_3"]);
    assert_eq!(sources("spvasm:vulkan1.2").len(), 1);
}

#[test]
fn a_directed_rounding_is_not_dropped() {
    let source = r#"OpCapability Shader OpCapability StorageInputOutput16
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main" %in %out
        OpExecutionMode %main OriginUpperLeft
        OpDecorate %in Location 0 OpDecorate %out Location 0 OpDecorate %narrow FPRoundingMode RTZ
        %void = OpTypeVoid %signature = OpTypeFunction %void %float = OpTypeFloat 32 %half = OpTypeFloat 16
        %input = OpTypePointer Input %float %output = OpTypePointer Output %half
        %in = OpVariable %input Input %out = OpVariable %output Output
        %main = OpFunction %void None %signature %entry = OpLabel
        %wide = OpLoad %float %in %narrow = OpFConvert %half %wide OpStore %out %narrow OpReturn OpFunctionEnd"#;
    let message = refusal("a.spvasm", source, "msl", &Options::default());
    assert!(message.contains("directed rounding"), "{message}");
    assert!(text(&shader("a.spvasm", source.as_bytes()), "reflect", &Options::default()).contains("outputs"));
    let nearest = shader("a.spvasm", source.replace("RTZ", "RTE").as_bytes());
    assert!(text(&nearest, "msl", &Options::default()).contains("half("));
}

#[test]
fn an_infinity_has_no_fraction() {
    let source = r#"OpCapability Shader %glsl = OpExtInstImport "GLSL.std.450"
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main" %out
        OpExecutionMode %main OriginUpperLeft OpDecorate %out Location 0
        %void = OpTypeVoid %signature = OpTypeFunction %void %float = OpTypeFloat 32 %parts = OpTypeStruct %float %float
        %output = OpTypePointer Output %float %out = OpVariable %output Output %number = OpConstant %float NUMBER
        %main = OpFunction %void None %signature %entry = OpLabel
        %both = OpExtInst %parts %glsl ModfStruct %number %fraction = OpCompositeExtract %float %both 0
        OpStore %out %fraction OpReturn OpFunctionEnd"#;
    let mut optimized = Options::default();
    optimized.optimization = Optimization::Speed;
    for (number, fraction) in [("0x1p+128", "0.0"), ("-2.25", "-0.25")] {
        let code = text(&shader("a.spvasm", source.replace("NUMBER", number).as_bytes()), "ir", &optimized);
        assert!(code.contains(&format!("store g0 {fraction}:f32")), "{code}");
    }
}

#[test]
fn a_texel_is_not_extended_the_wrong_way() {
    let source = r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main" %out %picture
        OpExecutionMode %main OriginUpperLeft
        OpDecorate %out Location 0 OpDecorate %picture DescriptorSet 0 OpDecorate %picture Binding 0
        %void = OpTypeVoid %signature = OpTypeFunction %void %uint = OpTypeInt 32 0
        %place = OpTypeVector %uint 2 %texel = OpTypeVector %uint 4 %corner = OpConstantNull %place
        %image = OpTypeImage %uint 2D 0 0 0 2 FORMAT %handle = OpTypePointer UniformConstant %image
        %output = OpTypePointer Output %texel
        %picture = OpVariable %handle UniformConstant %out = OpVariable %output Output
        %main = OpFunction %void None %signature %entry = OpLabel
        %loaded = OpLoad %image %picture %read = OpImageRead %texel %loaded %corner EXTENSION
        OpStore %out %read OpReturn OpFunctionEnd"#;
    let with = |format: &str, extension: &str| source.replace("FORMAT", format).replace("EXTENSION", extension);
    let message = refusal("a.spvasm", &with("Rgba8i", "SignExtend"), "msl", &Options::default());
    assert!(message.contains("against the sign"), "{message}");
    for harmless in [with("Rgba8ui", "ZeroExtend"), with("Rgba32i", "SignExtend")] {
        assert!(text(&shader("a.spvasm", harmless.as_bytes()), "msl", &Options::default()).contains(".read("));
    }
}

#[test]
fn an_invariant_block_of_built_ins_has_invariant_members() {
    let source = r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main "main" %out
        OpDecorate %out Invariant OpDecorate %block Block OpMemberDecorate %block 0 BuiltIn Position
        %void = OpTypeVoid %signature = OpTypeFunction %void %float = OpTypeFloat 32 %vector = OpTypeVector %float 4
        %block = OpTypeStruct %vector %zero = OpConstantNull %block
        %output = OpTypePointer Output %block %out = OpVariable %output Output
        %main = OpFunction %void None %signature %entry = OpLabel OpStore %out %zero OpReturn OpFunctionEnd"#;
    let glsl = text(&shader("a.spvasm", source.as_bytes()), "glsl", &Options::default());
    assert!(glsl.contains("invariant"), "{glsl}");
}
