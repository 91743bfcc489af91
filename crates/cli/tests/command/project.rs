//! What a manifest can say: defaults, permutations, names and options.

use crate::{Folder, RED};

/// Its colour shows its macros, with -1 for one that is undefined.
const SHADER: &[u8] = b"#ifndef A\n#define A -1\n#endif\n#ifndef B\n#define B -1\n#endif
    float4 main() : SV_Target { return float4(A, B, 7, 9); }
    float4 other() : SV_Target { return 0; }";

fn project(tables: &str) -> Folder {
    let manifest = format!("format = 1\noutput = 'out'\n{tables}");
    Folder::with(&[
        ("hachure.toml", manifest.as_bytes()),
        ("a.hlsl", SHADER),
        ("s/t/b.hlsl", SHADER),
        ("s/c.hlsl", RED.as_bytes()),
    ])
}

/// The outputs of one group of `a.hlsl` that has these keys too, each with the values of `A` and `B`.
fn built(keys: &str) -> Vec<String> {
    outputs(&project(&format!("[[shader]]\nfiles = ['a.hlsl']\ntargets = ['msl']\n{keys}")))
}

fn outputs(folder: &Folder) -> Vec<String> {
    folder.output("build");
    let describe = |name: String| {
        let text = folder.text(&format!("out/{name}"));
        match text.split_once(", 7.0, 9.0)") {
            Some((before, _)) => format!("{name}: {}", before.rsplit('(').next().unwrap()),
            None => name,
        }
    };
    folder.names("out").into_iter().map(describe).collect()
}

#[test]
fn a_permutation_may_leave_a_macro_undefined() {
    assert_eq!(
        built("defines = { A = 5, B = 0.5 }\npermutations.A = [{}, false]"),
        ["a.hlsl.A=0.metal: 0.0, 0.5", "a.hlsl.metal: -1.0, 0.5"]
    );
}

#[test]
fn a_float_stays_a_float() {
    assert_eq!(built("defines = { A = 'ONE / 2', ONE = 1.0 }"), ["a.hlsl.metal: 0.5, -1.0"]);
}

#[test]
fn combinations_are_excluded() {
    assert_eq!(
        built("permutations = { A = [{}, 1], B = [2, 3, 4] }\nexclude = [{ A = {}, B = [2, 3] }, { A = 1, B = 4 }]"),
        ["a.hlsl.A=1.B=2.metal: 1.0, 2.0", "a.hlsl.A=1.B=3.metal: 1.0, 3.0", "a.hlsl.B=4.metal: -1.0, 4.0"]
    );
    assert_eq!(
        built("entries = ['main', 'other']\npermutations.A = [1, 2]\nexclude = [{ entry = 'other', A = 2 }]"),
        ["a.hlsl.main.A=1.metal: 1.0, -1.0", "a.hlsl.main.A=2.metal: 2.0, -1.0", "a.hlsl.other.A=1.metal"]
    );
}

#[test]
fn variants_set_several_macros_at_once() {
    assert_eq!(
        built("defines.B = 5\nvariants = [{}, { A = 1, B = 2 }, { A = 3, B = {} }]"),
        ["a.hlsl.A=1.B=2.metal: 1.0, 2.0", "a.hlsl.A=3.metal: 3.0, -1.0", "a.hlsl.metal: -1.0, 5.0"]
    );
    assert_eq!(
        built("variants = [{ entry = 'other' }, { entry = 'main:fragment', A = 1 }]"),
        ["a.hlsl.main.A=1.metal: 1.0, -1.0", "a.hlsl.other.metal"]
    );
}

#[test]
fn groups_take_what_they_leave_open_from_the_defaults() {
    let folder = project(
        "[defaults]\ntargets = ['msl']\ndefines = { A = 1, B = 2 }\noptions = { rename-entry = 'shared', line-directives = true }
        [[shader]]\nfiles = ['a.hlsl']
        [[shader]]\nfiles = ['s/t/b.hlsl']\ntargets = ['hlsl']\ndefines = { A = {}, B = 3 }
        options = { rename-entry = 'own', line-directives = false }",
    );
    assert_eq!(outputs(&folder), ["a.hlsl.metal: 1.0, 2.0", "s/t/b.hlsl.hlsl: -1.0, 3.0"]);
    let (first, second) = (folder.text("out/a.hlsl.metal"), folder.text("out/s/t/b.hlsl.hlsl"));
    assert!(first.contains(" shared(") && first.contains("#line"), "{first}");
    assert!(second.contains(" own(") && !second.contains("#line"), "{second}");
}

#[test]
fn outputs_are_named_by_a_pattern() {
    let folder = project(
        "[[shader]]\nroot = 's'\nfiles = ['**/*.hlsl']\nignore = ['c.*']\ntargets = ['msl:2.1']\nentries = ['main']
        permutations.A = [{}, 4]\noutput-name = '{target}/{folder}/{A}/{stem}_{entry}.{extension}'
        [[pipeline]]\nname = 'lit'\nstages = ['k.comp']\ntargets = ['wgsl']\noutput-name = 'web/{path}'",
    );
    folder.write("k.comp", b"#version 450\nvoid main() {}");
    assert_eq!(
        outputs(&folder),
        [
            "msl-2.1/t/4/b_main.metal: 4.0, -1.0",
            "msl-2.1/t/b_main.metal: -1.0, -1.0",
            "web/lit/compute.wgsl",
            "web/lit/pipeline.json"
        ]
    );
    assert_eq!(folder.summary(), "0 built, 3 up to date, 0 failed");
    assert_eq!(built("permutations.C = ['..']\noutput-name = '{C}/x'"), ["x: -1.0, -1.0"]);
}

#[test]
fn a_mistake_is_told_at_its_line() {
    for (keys, expected) in [
        ("exclude = [{ A = 1 }]", ":6: `exclude`: `A` is not permuted"),
        ("permutations.A = [1]\nexclude = [{ A = 2 }]", ":7: `exclude`: `A` is never `2`"),
        ("permutations.A = [1]\nvariants = [{ A = 2 }]", ":7: `variants`: `A` is among"),
        ("output-name = '../{path}'", ":6: `output-name`: it must name a file inside"),
        ("output-name = '{name}'", ":6: `output-name`: `name` is not permuted, nor one of"),
        ("output-name = 'x'\npermutations.A = [1, 2]", "`out/x` would be written twice"),
        (
            "options = { optimise = 'speed' }",
            ":6: `options`: there is no option `optimise`; did you mean `optimize`?",
        ),
        ("options = { robust = 'yes' }", ":6: `options`: `robust` is true or false"),
        (
            "options = { shift-registers = 'x' }",
            ":6: `options`: `x` is not a value of `shift-registers`",
        ),
        ("defines.A = nan", "a finite number"),
        ("prune = true", ":3: `[[shader]]`: only a [[pipeline]] has `prune`"),
        ("[[shader]]\nfiles = []", ":6: `[[shader]]`: it needs `targets`"),
    ] {
        let (status, message) =
            project(&format!("[[shader]]\nfiles = ['a.hlsl']\ntargets = ['msl']\n{keys}")).run(&["build"]);
        assert!(status == 1 && message.contains(expected), "{keys}: {message}");
    }
}
