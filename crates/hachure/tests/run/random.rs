//! A random program must give the same results in three languages, after `-O`, and after every round trip.
//!
//! `HACHURE_SEEDS=0..5000` makes a long run. `HACHURE_PROGRAMS=FOLDER` leaves programs there with their answers, for
//! `.ci/answers` to show to the platforms' own compilers.

use std::ops::Range;
use std::path::Path;

use hachure::run::{RunOptions, Runner};
use hachure::{Error, Optimization, Shader};

use crate::generator::{EXTENSIONS, programs};
use crate::programs::words_left;
use crate::{TARGETS, read, round_trip};

/// Enough for three records, in any layout.
const BYTES: usize = 1024;

fn seeds() -> Range<u64> {
    let seeds = std::env::var("HACHURE_SEEDS").unwrap_or_else(|_| "0..6".into());
    let (first, end) = seeds.split_once("..").expect("a range, such as 0..5000");
    first.parse().unwrap()..end.parse().unwrap()
}

/// The buffer that a program leaves. Any fault is an error.
fn result(shader: &Shader) -> Result<Vec<u8>, Error> {
    let mut runner = Runner::new(shader, &RunOptions::default())?;
    runner.set_bytes("0:0", &[0; BYTES])?;
    runner.dispatch([1; 3])?;
    runner.bytes("0:0")
}

/// The ways on which a program loses its meaning.
fn faults(name: &str, source: &str) -> Vec<String> {
    let shader = read(name, source);
    let expected = result(&shader).unwrap_or_else(|error| panic!("{error}"));
    // Optimised SPIR-V has phis, and the shapes of control flow that the importer must undo.
    let binary = round_trip(&shader, "spirv", Optimization::Speed).unwrap_or_else(|error| panic!("{error}"));
    let ways = [
        ("source", &shader, Optimization::None),
        ("-O", &shader, Optimization::Speed),
        ("SPIR-V", &binary, Optimization::Size),
    ];
    let mut faults = Vec::new();
    for (way, from, optimization) in ways {
        for target in TARGETS {
            match round_trip(from, target, optimization).and_then(|back| result(&back)) {
                Ok(found) if found == expected => {}
                Ok(_) => faults.push(format!("{name}, {way} to {target}: the results differ")),
                Err(error) => faults.push(format!("{name}, {way} to {target}: {error}")),
            }
        }
    }
    faults
}

#[test]
fn random_programs_keep_their_meaning() {
    let mut all = Vec::new();
    for seed in seeds() {
        for (extension, source) in EXTENSIONS.iter().zip(programs(seed, 3)) {
            all.extend(faults(&format!("{seed}.{extension}"), &source));
        }
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}

#[test]
fn three_languages_agree_on_a_random_program() {
    for seed in seeds() {
        let mut answers = Vec::new();
        for (extension, source) in EXTENSIONS.iter().zip(programs(seed, 1)) {
            let name = format!("{seed}.{extension}");
            let words = words_left(&read(&name, &source)).unwrap_or_else(|error| panic!("{error}"));
            if let Some(folder) = std::env::var_os("HACHURE_PROGRAMS") {
                // Direct3D and Vulkan lay HLSL's record out differently.
                let stated = if *extension == "hlsl" { &words[..3] } else { &words };
                let expected: Vec<String> = stated.iter().map(u32::to_string).collect();
                let program = format!("// expect: {}\n{source}", expected.join(" "));
                std::fs::write(Path::new(&folder).join(&name), program).unwrap();
            }
            answers.push(words[..3].to_vec());
        }
        assert!(answers.iter().all(|answer| *answer == answers[0]), "seed {seed}: {answers:?}");
    }
}
