//! GLSL's extensions for machine learning and for ray tracing, which only SPIR-V has.
//!
//! Each file in `shaders` lists, after `// has:`, patterns that lines of its SPIR-V must match; `*` is any text.
//! `.ci/khronos-tools` shows the same files to spirv-val.

mod refusals;
mod values;

use hachure::{Optimization, Options, ReadOptions, Shader, Target};

fn read(name: &str, source: &[u8]) -> Shader {
    Shader::read(name, source, &ReadOptions::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn write(shader: &Shader, target: &Target, optimization: Optimization) -> Vec<u8> {
    let mut options = Options::default();
    options.optimization = optimization;
    shader
        .write(target, &options)
        .unwrap_or_else(|error| panic!("{error}"))
        .into_bytes()
}

fn assembly(shader: &Shader, optimization: Optimization) -> String {
    String::from_utf8(write(shader, &Target::SpirvAssembly(None), optimization)).unwrap()
}

#[track_caller]
fn assert_has(text: &str, pattern: &str) {
    let matches = |line: &str| {
        let rest = pattern.split('*').try_fold(line, |rest, part| Some(rest.split_once(part)?.1));
        rest.is_some_and(|rest| rest.is_empty() || pattern.ends_with('*'))
    };
    assert!(text.lines().any(matches), "no line is like `{pattern}` in:\n{text}");
}

#[test]
fn each_shader_has_its_instructions_however_it_is_optimised() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/extensions/shaders");
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let source = std::fs::read_to_string(&path).unwrap();
        let patterns: Vec<&str> = source.lines().filter_map(|line| line.strip_prefix("// has: ")).collect();
        assert!(!patterns.is_empty(), "{path:?}");
        let shader = read(path.to_str().unwrap(), source.as_bytes());
        let imported = read("a.spv", &write(&shader, &Target::Spirv(None), Optimization::None));
        for (shader, optimization) in
            [(&shader, Optimization::None), (&shader, Optimization::Speed), (&imported, Optimization::Speed)]
        {
            let text = assembly(shader, optimization);
            for pattern in &patterns {
                assert_has(&text, pattern);
            }
        }
    }
}
