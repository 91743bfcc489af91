//! Random programs must give the same results after `-O` and after every round trip.
//!
//! `HACHURE_SEEDS=0..5000` makes a long run, and `HACHURE_PROGRAMS=FOLDER` keeps the programs there.

use std::path::Path;

use hachure::run::{RunOptions, Runner};
use hachure::{Error, Optimization, Shader};

use crate::generator::{Generator, INPUTS};
use crate::{TARGETS, read, round_trip};

/// Enough for the records, in any layout.
const BYTES: usize = 1024;

/// The buffers that a program leaves, for two sets of inputs. Any fault is an error.
fn results(shader: &Shader, seed: u64) -> Result<Vec<Vec<u8>>, Error> {
    let mut runner = Runner::new(shader, &RunOptions::default())?;
    let mut buffers = Vec::new();
    for round in [3, 7] {
        let inputs =
            (0..INPUTS as u64).flat_map(|index| (((seed + index * round + index / 3) % 9) as u32).to_le_bytes());
        // An optimised program may have dropped a buffer that it does not use.
        let has_records = runner.set_bytes("0:2", &[0; BYTES]).is_ok();
        runner.set_bytes("0:0", &[0; 16])?;
        runner.set_bytes("0:1", &inputs.collect::<Vec<_>>()).ok();
        assert_eq!(runner.dispatch([1; 3])?.warnings, [], "seed {seed}");
        buffers.extend([runner.bytes("0:0")?, if has_records { runner.bytes("0:2")? } else { vec![0; BYTES] }]);
    }
    Ok(buffers)
}

/// The ways on which the program of a seed loses its meaning.
fn faults(seed: u64) -> Vec<String> {
    let source = Generator::program(seed);
    if let Some(folder) = std::env::var_os("HACHURE_PROGRAMS") {
        std::fs::write(Path::new(&folder).join(format!("{seed}.comp")), &source).unwrap();
    }
    let shader = read(&format!("{seed}.comp"), &source);
    let expected = results(&shader, seed).unwrap_or_else(|error| panic!("{error}"));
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
            match round_trip(from, target, optimization).and_then(|back| results(&back, seed)) {
                Ok(found) if found == expected => {}
                Ok(_) => faults.push(format!("seed {seed}, {way} to {target}: the results differ")),
                Err(error) => faults.push(format!("seed {seed}, {way} to {target}: {error}")),
            }
        }
    }
    faults
}

#[test]
fn random_programs_keep_their_meaning() {
    let seeds = std::env::var("HACHURE_SEEDS").unwrap_or_else(|_| "0..12".into());
    let (first, end) = seeds.split_once("..").expect("a range, such as 0..5000");
    let seeds = first.parse().unwrap()..end.parse().unwrap();
    let faults = seeds.flat_map(faults).inspect(|fault| eprintln!("{fault}"));
    assert_eq!(faults.count(), 0);
}
