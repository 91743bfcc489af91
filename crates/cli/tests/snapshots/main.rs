//! Compares the command's whole output, for each of `shaders/`, with what `expected/` holds.
//!
//! A shader asks for an output with a line such as `// to: msl:2.1 --robust`, and for those of [`USUAL`] with
//! `// to: all`. Messages are part of a snapshot, so a refusal has one too. `UPDATE_EXPECT=1 cargo test` writes the
//! snapshots anew.

use std::collections::BTreeSet;
use std::fs;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::process::Command;

use expect_test::expect_file;

const USUAL: [&str; 8] = ["spvasm", "glsl:vulkan", "glsl:450", "glsl:es320", "msl", "hlsl", "wgsl", "reflect"];

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshots").join(name)
}

fn files_in(folder: &Path) -> BTreeSet<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// What follows `--to` in each run that `source` asks for.
fn runs_of(source: &str) -> Vec<String> {
    let mut runs = Vec::new();
    for line in source.lines() {
        let Some(request) = line.strip_prefix("// to: ").or(line.strip_prefix("; to: ")) else { continue };
        match request.strip_prefix("all") {
            Some(flags) => runs.extend(USUAL.map(|target| format!("{target}{flags}"))),
            None => runs.push(request.to_owned()),
        }
    }
    runs
}

fn output_of(shader: &str, run: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hachure"));
    command
        .current_dir(folder("shaders"))
        .args([shader, "--no-notes", "--to"])
        .args(run.split_whitespace());
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
    assert!(
        matches!(output.status.code(), Some(0 | 1)) && !text.contains("internal error"),
        "{shader} {run}: {text}"
    );
    text
}

fn snapshot_of(shader: &str, run: &str) -> PathBuf {
    let words: Vec<&str> = run.split([' ', ':', '-', '=']).filter(|word| !word.is_empty()).collect();
    folder("expected").join(format!("{shader}.{}.txt", words.join("-")))
}

#[test]
fn every_output_is_as_its_snapshot() {
    let mut unclaimed = files_in(&folder("expected"));
    let mut changed = Vec::new();
    for path in files_in(&folder("shaders")) {
        let shader = path.file_name().unwrap().to_str().unwrap();
        let runs = runs_of(&fs::read_to_string(&path).unwrap());
        assert!(!runs.is_empty(), "{shader} asks for no output");
        for run in runs {
            let (snapshot, output) = (snapshot_of(shader, &run), output_of(shader, &run));
            unclaimed.remove(&snapshot);
            // Each difference is printed as it is found, so that one run shows them all.
            if catch_unwind(|| expect_file![&snapshot].assert_eq(&output)).is_err() {
                changed.push(snapshot);
            }
        }
    }
    assert!(changed.is_empty(), "these have changed: {changed:#?}");
    assert!(unclaimed.is_empty(), "no shader asks for these: {unclaimed:#?}");
}
