//! Shaders that were written for OpenGL, WebGL and Shadertoy, as they are read without being changed.

use hachure::run::{RunOptions, Runner};
use hachure::{Settings, Shader};

fn load(name: &str, source: &str, options: &[(&str, &str)]) -> Result<Runner, String> {
    let mut settings = Settings::default();
    for (key, value) in options {
        settings.set(key, value)?;
    }
    let shader = Shader::read(name, source.as_bytes(), &settings.read).map_err(|error| error.to_string())?;
    let mut run = RunOptions::default();
    run.compile = settings.write;
    Ok(Runner::new(&shader, &run).unwrap())
}

/// The colour of a picture of one pixel.
fn color(mut runner: Runner) -> [f32; 4] {
    runner.render(1, 1).unwrap_or_else(|error| panic!("{error}"));
    runner.picture(0).unwrap().texels()[0]
}

#[track_caller]
fn red(name: &str, source: &str, options: &[(&str, &str)]) -> f32 {
    color(load(name, source, options).unwrap_or_else(|error| panic!("{error}")))[0]
}

#[test]
fn a_shader_that_is_plainly_opengls_needs_no_flag() {
    for source in [
        "#version 330\nuniform float level = 1.0; layout(location = 0) out vec4 c; void main() { c = vec4(level); }",
        "#version 460\nuniform float level; out vec4 c; void main() { c = vec4(level); }",
        "#version 450 core\nlayout(binding = 0) uniform U { float level; }; out vec4 c; void main() { c = vec4(level); }",
        "#version 150\nfloat f(sampler2D sampler); uniform U { float level; }; void main() { gl_FragColor = vec4(level); }",
        "#version 430\nlayout(shared, binding = 0) uniform U { float level; }; void main() { gl_FragColor = vec4(level); }",
    ] {
        let mut runner = load("a.fs", source, &[]).unwrap_or_else(|error| panic!("{error}"));
        runner.set("level", &0.25).unwrap();
        assert_eq!(color(runner), [0.25; 4], "{source}");
    }
    let mut runner = load("a.VSH", "#version 330\nvoid main() { gl_Position = vec4(gl_VertexID); }", &[]).unwrap();
    runner.draw(3).unwrap();
    assert_eq!(runner.get::<f32>("Position[2][0]").unwrap(), 2.0);
}

#[test]
fn a_slip_in_a_shader_for_vulkan_is_still_an_error() {
    for (source, expected) in [
        (
            "#version 450\nout vec4 c; void main() {}",
            "a.frag:2:10: error: Vulkan needs a `layout(location = ...)`",
        ),
        (
            "#version 330\nuniform float x;\nlayout(push_constant) uniform P { float y; }; void main() {}",
            "a.frag:2:15: error",
        ),
        (
            "#version 420\nlayout(set = 0, binding = 0) uniform sampler2D a;\nuniform sampler2D b; void main() {}",
            "a.frag:3:19",
        ),
    ] {
        let error = load("a.frag", source, &[]).unwrap_err();
        assert!(error.starts_with(expected) && error.contains("--opengl"), "{error}");
        load("a.frag", source, &[("opengl", "true")]).unwrap();
    }
    let error = load("a.frag", "#version 330\nuniform float x; out vec4 c; void main() { c = y; }", &[]).unwrap_err();
    assert_eq!(error.matches("error").count(), 1, "{error}");
}

#[test]
fn a_file_without_a_version_takes_the_one_that_is_given() {
    let source = "#ifdef GL_ES\n#define SIGN -1\n#else\n#define SIGN 1\n#endif
        void main() { gl_FragColor = vec4(SIGN * __VERSION__); }";
    assert_eq!(red("a.fsh", source, &[]), 110.0);
    assert_eq!(red("a.fsh", source, &[("glsl-version", "330")]), 330.0);
    assert_eq!(red("a.fsh", &format!("precision mediump float;\n{source}"), &[]), -100.0);
    let guarded = format!("#ifdef GL_ES\nprecision mediump float;\n#endif\n{source}");
    assert_eq!(red("a.fsh", &guarded, &[]), 110.0);
    for spelling in ["300 es", "es300"] {
        assert_eq!(red("a.fsh", &guarded, &[("glsl-version", spelling)]), -300.0);
    }
    assert_eq!(red("a.fsh", &format!("#version 120\n{source}"), &[("glsl-version", "100")]), 120.0);
    assert!(
        load("a.fsh", source, &[("glsl-version", "300")])
            .unwrap_err()
            .contains("`300 es`")
    );
}

#[test]
fn variables_start_as_zero_in_webgl_and_on_request() {
    let body = "precision highp float; layout(location = 0) out vec4 c; float total;
        void add(out float sum, float more) { sum += more; }
        void main() {
            for (int i; i < 3; i++) { float own[2]; own[1] += 2.0; total += own[1]; }
            float sum = 100.0; add(sum, total); c = vec4(sum);
        }";
    assert_eq!(red("a.frag", &format!("#version 300 es\n{body}"), &[]), 6.0);
    for optimize in ["none", "speed"] {
        let options = [("zero-variables", "true"), ("optimize", optimize)];
        assert_eq!(red("a.frag", &format!("#version 450\n{body}"), &options), 6.0);
        let hlsl = "float4 main(float4 p : SV_Position) : SV_Target { float x; if (p.x > 9) x = 5; return x + 1; }";
        assert_eq!(red("a.hlsl", hlsl, &options), 1.0);
    }
}

#[test]
fn a_main_image_gets_shadertoys_inputs() {
    let source = "#define color shadowed\n#define main hidden
        void mainImage(out vec4 o, in vec2 at) { o += vec4(at / iResolution.xy, iTime * float(HW_PERFORMANCE), 0.5); }";
    let draw = |define| {
        let mut runner = load("a.txt", source, &[("from", "shadertoy"), ("define", define)]).unwrap();
        runner.set("iResolution", &[2, 4, 1]).unwrap();
        runner.set("iTime", &3).unwrap();
        color(runner)
    };
    assert_eq!(draw("OTHER"), [0.25, 0.125, 3.0, 1.0]);
    assert_eq!(draw("SHADERTOY_FLIP"), [0.25, 0.875, 3.0, 1.0]);
    assert_eq!(draw("SHADERTOY_BUFFER"), [0.25, 0.125, 3.0, 0.5]);

    let cube = "void mainImage(out vec4 o, vec2 at) { o = texture(iChannel2, vec3(at, 1)); }";
    load("a.txt", cube, &[("from", "shadertoy"), ("define", "SHADERTOY_CHANNEL2=samplerCube")]).unwrap();
    for name in ["a.frag", "a.glsl"] {
        assert!(load(name, cube, &[]).unwrap_err().contains("--from shadertoy"));
    }
    let error = load("a.txt", "void mainImage(out vec4 o, vec2 at) {", &[("from", "shadertoy")]).unwrap_err();
    assert_eq!(error.matches("error").count(), 1, "{error}");
    let error = load("a.txt", "float f;", &[("from", "shadertoy")]).unwrap_err();
    assert!(error.starts_with("a.txt:1:") && error.contains("`mainImage`"), "{error}");
}

#[test]
fn a_skipped_else_may_have_two_hashes_as_in_glslang() {
    let source = "void main() {\n#ifdef A\nfloat x = 1.0;\n##else\nfloat x = 0.5;\n#endif\ngl_FragColor = vec4(x); }";
    assert_eq!(red("a.frag", source, &[]), 0.5);
}
