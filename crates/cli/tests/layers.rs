//! Which crate may depend on which.

use std::path::Path;

const FRONT_END: &[&str] = &["base", "spirv", "ir", "passes", "preprocess", "sema"];
const BACK_END: &[&str] = &["base", "spirv", "ir", "passes"];

const ALLOWED: &[(&str, &[&str])] = &[
    ("base", &[]),
    ("spirv", &["base"]),
    ("preprocess", &["base"]),
    ("ir", &["base", "spirv"]),
    ("passes", &["base", "spirv", "ir"]),
    ("sema", FRONT_END),
    ("hlsl-in", FRONT_END),
    ("glsl-in", FRONT_END),
    ("wgsl-in", BACK_END),
    ("spirv-ir", &["base", "spirv", "ir", "passes", "raise"]),
    ("raise", BACK_END),
    ("text-out", &["base", "spirv", "ir", "passes", "raise"]),
    ("dxil-out", &["base", "spirv", "ir", "passes", "raise"]),
    ("link", &["base", "spirv", "ir", "passes", "raise"]),
    ("interp", &["base", "ir"]),
    ("drop-in", &["hachure"]),
    ("capi-shaderc", &["hachure", "drop-in"]),
    ("capi-spvc", &["hachure", "drop-in", "spirv"]),
    ("capi-dxc", &["hachure", "drop-in"]),
    ("cli", &["hachure", "drop-in"]),
];

#[test]
fn data_flows_one_way() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    for (name, allowed) in ALLOWED {
        let manifest = std::fs::read_to_string(crates.join(name).join("Cargo.toml")).unwrap();
        let section = manifest
            .split("\n[")
            .find(|section| section.starts_with("dependencies]"))
            .unwrap();
        for dependency in section
            .lines()
            .filter_map(|line| line.split(['.', ' ']).next())
            .filter(|it| !it.is_empty())
        {
            assert!(
                !crates.join(dependency).is_dir() || allowed.contains(&dependency),
                "{name} depends on {dependency}"
            );
        }
    }
}
