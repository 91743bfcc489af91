//! A warm `Compiler` gives what a cold reading does: in any order, from any thread, and with edits in between.

use std::collections::BTreeMap;
use std::io;

use hachure::{Compiler, DebugInfo, Includer, Language, Options, Quoting, ReadOptions, Shader, Stage};

/// Lines for headers and shaders of both languages. `@` becomes a name that is new, and `$` a digit.
const COMMON: &[&str] = &[
    "#include \"h$\"",
    "#include \"h$\"",
    "#include \"h$\"",
    "#include <h$>",
    "#if __has_include(\"h$\")\nfloat @() { return 1.0; }\n#endif",
    "#undef M$",
    "#ifndef M$\n#define M$ $\n#endif",
    "#ifndef F$\n#define F$(x) (x + M$)\n#endif",
    "#if M$ > 2\nfloat @() { return 2.0; }\n#else\nint @() { return $; }\n#endif",
    "#ifdef M$\n#include \"h$\"\n#endif",
    "#ifndef HAS_USED\n#define HAS_USED\nfloat used(float x) { return x * $.0 + float(__LINE__ + __COUNTER__); }\n#endif",
    "float @(float x) { return x + float(__COUNTER__); }",
    "struct @ { float a; int b; };",
    "#define @ unused",
];

/// These are drawn seldom, since most end the sharing or the compilation.
const RARE: &[&str] = &[
    "#define M$ 7",
    "#warning careful",
    "#error stop",
    "#line 40 \"moved\"",
    "#pragma push_macro(\"M$\")",
    "#pragma pop_macro(\"M$\")",
    "#pragma once",
    "#include \"main\"",
    "float @() { return missing; }",
    "float @( { return 1.0; }",
    "struct @ { float a; }",
    ";",
    "float @() {\n#include \"h$\"\nreturn 1.0; }",
    "#ifdef HAS_USED\nfloat used(float x) { return x; }\n#endif",
];

const HLSL: &[&str] = &[
    "#pragma pack_matrix(row_major)",
    "cbuffer @ { float4x3 @; }",
    "float @;",
    "Texture2D @ : register(ps, t1$);",
    "float2 @(float3 x) { return x; }",
    "#ifndef HAS_RAY\n#define HAS_RAY\nfloat far() { RayDesc ray = (RayDesc)1; return ray.TMax; }\n#endif",
    "#ifndef HAS_TWICE\n#define HAS_TWICE\ntemplate<typename T> T twice(T x) { return x + x; }\n#endif",
    "#ifndef HAS_COUNT\n#define HAS_COUNT\nstatic int count = $;\nvoid bump() { count++; }\n#endif",
    "#if __SHADER_TARGET_STAGE == __SHADER_STAGE_PIXEL && defined(__spirv__)\nstatic float @ = 1;\n#endif",
    "namespace space { struct @ { float get() { return 1; } }; }",
];

const HLSL_MAIN: &str = "cbuffer Own { float4x3 turn; }
float4 main() : OUT {
    float2 sum = turn[1];
#ifdef HAS_USED
    sum += used(sum.x);
#endif
#ifdef HAS_RAY
    RayDesc ray = (RayDesc)2;
    sum += far() + ray.TMin;
#endif
#ifdef HAS_TWICE
    sum += twice(sum);
#endif
#ifdef HAS_COUNT
    bump();
    sum += count++;
#endif
    return float4(sum, M1 + M2, __COUNTER__);
}";

const GLSL: &[&str] = &[
    "#extension GL_EXT_scalar_block_layout : enable",
    "#extension GL_not_known : enable",
    "#pragma shader_stage(vertex)",
    "precision mediump float;",
    "layout(std430) buffer;",
    "layout(binding = $) buffer @ { float @[]; };",
    "mediump float @(mediump float x) { return x * x; }",
];

const GLSL_MAIN: &str = "layout(location = 0) out vec4 color;
void main() {
    color = vec4(M1 + M2 + __COUNTER__);
#ifdef HAS_USED
    color += used(color.x);
#endif
}";

struct Writer {
    state: u64,
    language: Language,
}

impl Writer {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self
            .state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % bound
    }

    fn lines(&mut self, most: usize) -> String {
        let mut text = String::new();
        for _ in 0..self.below(most + 1) {
            let own = if self.language == Language::Hlsl { HLSL } else { GLSL };
            let table = match self.below(24) {
                0 => RARE,
                1..8 => own,
                _ => COMMON,
            };
            for character in table[self.below(table.len())].chars().chain(['\n']) {
                match character {
                    '@' => text += &format!("n{}", self.below(1 << 30)),
                    '$' => text += &self.below(6).to_string(),
                    other => text.push(other),
                }
            }
        }
        text
    }

    fn header(&mut self, number: usize) -> String {
        let lines = self.lines(8);
        match self.below(3) {
            0 => format!("#pragma once\n{lines}"),
            _ => format!("#ifndef H{number}\n#define H{number}\n{lines}#endif\n"),
        }
    }

    fn shader(&mut self) -> (String, ReadOptions) {
        let mut options = ReadOptions::default();
        options.language = Some(self.language);
        options.stage = Some([Stage::Fragment, Stage::Vertex][self.below(2)]);
        options.keep_tree = true;
        if self.below(3) == 0 {
            options.defines.push((format!("M{}", self.below(6)), self.below(6).to_string()));
        }
        let (version, main) = match self.language {
            Language::Hlsl if options.stage == Some(Stage::Vertex) => ("", HLSL_MAIN.replace("OUT", "SV_Position")),
            Language::Hlsl => ("", HLSL_MAIN.replace("OUT", "SV_Target")),
            _ => ("#version 450\n", GLSL_MAIN.into()),
        };
        let (margin, before, first, after) = (" ".repeat(self.below(3)), self.lines(2), self.below(3), self.lines(4));
        let defaults = "#ifndef M1\n#define M1 0\n#endif\n#ifndef M2\n#define M2 0\n#endif";
        (
            format!("{margin}{version}{before}#include \"h{first}\"\n{after}{defaults}\n{main}"),
            options,
        )
    }
}

/// Notes each question, since a build's dependencies follow from them.
struct Files<'a> {
    files: &'a BTreeMap<String, String>,
    asked: Vec<String>,
}

impl Includer for Files<'_> {
    fn include(&mut self, name: &str, from: &str, _: Quoting) -> io::Result<Option<(String, Vec<u8>)>> {
        let question = format!("{name} from {from}");
        if !self.asked.contains(&question) {
            self.asked.push(question);
        }
        Ok(self.files.get(name).map(|text| (name.into(), text.clone().into_bytes())))
    }
}

/// All that a user can see of one compilation, and whether it went well.
fn outcome(
    compiler: Option<&Compiler>,
    (source, read): &(String, ReadOptions),
    files: &BTreeMap<String, String>,
) -> (String, bool) {
    let mut includer = Files { files, asked: Vec::new() };
    let shader = match compiler {
        Some(compiler) => compiler.read("main", source.as_bytes(), read, &mut includer),
        None => Shader::read_with_includes("main", source.as_bytes(), read, &mut includer),
    };
    let mut seen = format!("{:?}\n", includer.asked);
    let shader = match shader {
        Ok(shader) => shader,
        Err(error) => return (format!("{seen}{error:#?}"), false),
    };
    seen += &format!("{:#?}\n", shader.warnings());
    let mut options = Options::default();
    options.spirv.debug = DebugInfo::Lines;
    for target in ["spvasm", "hlsl", "tree"] {
        match shader.write(&target.parse().unwrap(), &options) {
            Ok(output) => seen += output.text().unwrap(),
            Err(error) => seen += &format!("{error:#?}"),
        }
    }
    (seen, true)
}

/// Compiles a few shaders of a random project again and again, and edits it. Gives how many compilations went well.
fn edit_and_compare(seed: u64, language: Language, compiler: &Compiler) -> usize {
    let mut writer = Writer { state: seed, language };
    let mut files: BTreeMap<_, _> = (0..6).map(|number| (format!("h{number}"), writer.header(number))).collect();
    let mut shaders: Vec<_> = (0..4).map(|_| writer.shader()).collect();
    let mut successes = 0;
    for _ in 0..16 {
        let (header, shader) = (writer.below(6), writer.below(4));
        match writer.below(12) {
            0 | 1 => _ = files.insert(format!("h{header}"), writer.header(header)),
            2 | 3 => shaders[shader] = writer.shader(),
            4 if header == 5 => _ = files.remove("h5"),
            _ => {}
        }
        files.insert("main".into(), shaders[shader].0.clone());
        let (cold, is_success) = outcome(None, &shaders[shader], &files);
        let (warm, _) = outcome(Some(compiler), &shaders[shader], &files);
        assert!(warm == cold, "seed {seed}: {files:#?}\n-- cold:\n{cold}\n-- warm:\n{warm}");
        successes += usize::from(is_success);
    }
    successes
}

fn compare_seeds(language: Language) {
    let count = std::env::var("HACHURE_PROJECTS").map_or(24, |count| count.parse().unwrap());
    let successes: usize = (0..count).map(|seed| edit_and_compare(seed, language, &Compiler::new())).sum();
    assert!(successes as u64 > 4 * count, "only {successes} compilations went well");
}

#[test]
fn hlsl_is_the_same_warm_and_cold() {
    compare_seeds(Language::Hlsl);
}

#[test]
fn glsl_is_the_same_warm_and_cold() {
    compare_seeds(Language::Glsl);
}

#[test]
fn threads_share_a_compiler_that_keeps_forgetting() {
    let compiler = Compiler::with_memory(200 << 10);
    std::thread::scope(|scope| {
        for thread in 0..4 {
            let compiler = compiler.clone();
            scope.spawn(move || {
                for seed in 0..3 {
                    edit_and_compare(seed + thread % 2, Language::Hlsl, &compiler);
                }
            });
        }
    });
    let kept: usize = format!("{compiler:?}")
        .trim_matches(|it: char| !it.is_ascii_digit())
        .parse()
        .unwrap();
    assert!(kept < 600 << 10, "{kept} bytes are kept");
}
