//! Half-typed and corrupt input gets an error, and never a panic or an internal error.

use hachure::{DebugInfo, Error, Optimization, Options, ReadOptions, Shader};

const SOURCES: [(&str, &str); 4] = [
    ("a.hlsl", include_str!("../../../../examples/histogram.hlsl")),
    ("a.frag", include_str!("../../../../examples/vignette.frag")),
    ("a.wgsl", include_str!("../../../../examples/particles.wgsl")),
    (
        "a.comp",
        "#version 450
        #define TWICE(x) (2 * (x))
        layout(local_size_x = 8) in;
        struct Item { mat2 turn; uint count[2]; };
        layout(binding = 0) buffer Items { Item items[]; };
        layout(binding = 1, rgba8) uniform image2D picture;
        void spin(inout vec2 at, uint i) { at.yx = items[i].turn * at; }
        void main() {
            vec2 at = vec2(gl_GlobalInvocationID);
            for (uint i = 0; i < items.length(); i++) {
                switch (atomicAdd(items[i].count[1], TWICE(i))) { case 0: continue; default: spin(at, i); }
            }
            imageStore(picture, ivec2(at), at.xyxy);
        }",
    ),
];

const TARGETS: [&str; 6] = ["spirv", "glsl:vulkan", "msl", "hlsl", "wgsl", "reflect"];

/// Writes it to every target, with the options that `round` picks, and says whether it got through the IR to any.
fn survives(name: &str, bytes: &[u8], round: usize) -> bool {
    let mut options = Options::default();
    options.optimization = [Optimization::None, Optimization::Speed][round % 2];
    options.spirv.debug = [DebugInfo::None, DebugInfo::Lines, DebugInfo::NonSemantic][round % 3];
    let check = |error: &Error| assert!(!error.to_string().contains("internal error"), "{error}");
    let Ok(shader) = Shader::read(name, bytes, &ReadOptions::default()).inspect_err(check) else { return false };
    let written = TARGETS.map(|target| shader.write(&target.parse().unwrap(), &options).inspect_err(check));
    written[1..].iter().any(Result::is_ok)
}

/// The sources, and the assembly of the first.
fn texts() -> impl Iterator<Item = (&'static str, String)> {
    let shader = Shader::read(SOURCES[0].0, SOURCES[0].1.as_bytes(), &ReadOptions::default()).unwrap();
    let assembly = shader.write(&"spvasm".parse().unwrap(), &Options::default()).unwrap();
    let assembly = assembly
        .text()
        .unwrap()
        .lines()
        .map(|line| line.trim().to_owned() + "\n")
        .collect();
    SOURCES
        .into_iter()
        .map(|(name, text)| (name, text.to_owned()))
        .chain([("a.spvasm", assembly)])
}

/// The same numbers on every run.
fn numbers() -> impl FnMut(usize) -> usize {
    let mut state = 1u64;
    move |below| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % below
    }
}

#[test]
fn every_prefix_of_a_source() {
    for (name, source) in SOURCES {
        let compiled = (0..=source.len())
            .filter(|&length| survives(name, &source.as_bytes()[..length], length))
            .count();
        assert!((1..source.len() / 2).contains(&compiled), "{name}: {compiled}");
    }
}

#[test]
fn every_prefix_of_a_module() {
    let shader = Shader::read(SOURCES[1].0, SOURCES[1].1.as_bytes(), &ReadOptions::default()).unwrap();
    let module = shader
        .write(&"spirv".parse().unwrap(), &Options::default())
        .unwrap()
        .into_bytes();
    let compiled: Vec<_> = (0..=module.len())
        .filter(|&length| survives("a.spv", &module[..length], length / 4))
        .collect();
    assert_eq!(compiled.last(), Some(&module.len()));
}

#[test]
fn one_token_of_a_text_replaced_dropped_or_doubled() {
    let mut pick = numbers();
    for (name, source) in texts() {
        let words: Vec<&str> = source.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let survives = |round: &usize| {
            let mut changed = words.clone();
            let at = pick(words.len());
            match pick(4) {
                0 => _ = changed.remove(at),
                1 => changed.insert(at, words[at]),
                _ => changed[at] = words[pick(words.len())],
            }
            survives(name, changed.concat().as_bytes(), *round)
        };
        assert!((1..400).contains(&(0..400).filter(survives).count()), "{name}");
    }
}

#[test]
fn one_word_of_a_module_changed() {
    let mut pick = numbers();
    for (name, source) in SOURCES {
        let shader = Shader::read(name, source.as_bytes(), &ReadOptions::default()).unwrap();
        let words = shader.write(&"spirv".parse().unwrap(), &Options::default()).unwrap().words();
        let survives = |round: &usize| {
            let (mut changed, at) = (words.clone(), pick(words.len()));
            changed[at] = [words[at].wrapping_add(1), words[pick(words.len())], u32::MAX][pick(3)];
            survives(
                "a.spv",
                changed.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().as_flattened(),
                *round,
            )
        };
        assert!((1..400).contains(&(0..400).filter(survives).count()), "{name}");
    }
}
