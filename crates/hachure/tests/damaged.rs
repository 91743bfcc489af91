//! Half-typed and corrupt input gets an error, and never a panic or an internal error.

use hachure::{Optimization, Options, ReadOptions, Shader};

const SOURCES: [(&str, &str); 3] = [
    ("a.hlsl", include_str!("../../../examples/histogram.hlsl")),
    ("a.frag", include_str!("../../../examples/vignette.frag")),
    ("a.wgsl", include_str!("../../../examples/particles.wgsl")),
];

const TARGETS: [&str; 5] = ["spirv", "glsl:vulkan", "msl", "hlsl", "wgsl"];

/// Whether it compiled. `round` picks the target and the optimisation.
fn survives(name: &str, bytes: &[u8], round: usize) -> bool {
    let (target, mut options) = (TARGETS[round % TARGETS.len()].parse().unwrap(), Options::default());
    options.optimization = [Optimization::None, Optimization::Speed][round % 2];
    let outcome = Shader::read(name, bytes, &ReadOptions::default()).and_then(|it| it.into_output(&target, &options));
    outcome.inspect_err(|error| assert!(!error.to_string().contains("internal error"), "{error}")).is_ok()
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
        let compiled =
            (0..=source.len()).filter(|&length| survives(name, &source.as_bytes()[..length], length)).count();
        assert!((1..source.len() / 2).contains(&compiled), "{name}: {compiled}");
    }
}

#[test]
fn one_word_of_a_source_changed() {
    let mut pick = numbers();
    for (name, source) in SOURCES {
        let words: Vec<&str> = source.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let survives = |round: &usize| {
            let mut changed = words.clone();
            changed[pick(words.len())] = words[pick(words.len())];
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
            survives("a.spv", changed.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().as_flattened(), *round)
        };
        assert!((1..400).contains(&(0..400).filter(survives).count()), "{name}");
    }
}
