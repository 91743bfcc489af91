//! Runs each program of `answers/`, as it is and through every target, and compares the words that it leaves.
//!
//! A program runs as one workgroup, on 64 zero words at binding 0. Comments at its top say what to do:
//!
//! | Comment | Gives |
//! |---|---|
//! | `expect: 1 -2 0x3` | the first words, afterwards |
//! | `specialize: size=8` | values for specialization constants |
//! | `refused: wgsl msl` | the targets that cannot express it |
//! | `unjudged: msl` | the targets whose outside judge cannot run it; the next comment says why |
//!
//! `.ci/answers` shows the same programs to each platform's own judge.

use std::fs;
use std::path::Path;

use hachure::run::{RunOptions, Runner};
use hachure::{Error, Optimization, Shader};

use crate::{TARGETS, optimizing, read, read_back};

/// The words after `key` in a comment of `source`.
fn stated<'a>(source: &'a str, key: &str) -> Vec<&'a str> {
    let comments = source
        .lines()
        .filter_map(|line| line.strip_prefix("// ").or(line.strip_prefix("; ")));
    comments
        .filter_map(|comment| comment.strip_prefix(key))
        .flat_map(str::split_whitespace)
        .collect()
}

fn word(text: &str) -> u32 {
    match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).unwrap(),
        None => text.parse::<i64>().unwrap() as u32,
    }
}

/// The 64 words that `shader` leaves.
pub fn words_left(shader: &Shader) -> Result<Vec<u32>, Error> {
    let mut runner = Runner::new(shader, &RunOptions::default())?;
    runner.set_bytes("0:0", &[0; 256])?;
    runner.dispatch([1; 3])?;
    Ok(runner
        .bytes("0:0")?
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(u32::from_le_bytes)
        .collect())
}

/// The ways on which a program does not give its answer.
pub fn faults(name: &str, source: &str) -> Vec<String> {
    let expected: Vec<u32> = stated(source, "expect:").into_iter().map(word).collect();
    assert!(!expected.is_empty(), "{name} expects nothing");
    let shader = read(name, source);
    let mut faults = Vec::new();
    for optimization in [Optimization::None, Optimization::Speed] {
        let mut options = optimizing(optimization);
        for (constant, value) in stated(source, "specialize:").iter().filter_map(|it| it.split_once('=')) {
            options.specialize.push((constant.into(), value.into()));
        }
        for target in TARGETS {
            let is_refused = stated(source, "refused:").iter().any(|refused| target.starts_with(refused));
            let fault = match read_back(&shader, target, &options).and_then(|back| words_left(&back)) {
                Err(_) if is_refused => continue,
                Ok(_) if is_refused => "it is not refused".to_owned(),
                Ok(words) if words.starts_with(&expected) => continue,
                Ok(words) => format!("{:x?} is not {expected:x?}", &words[..expected.len()]),
                Err(error) => error.to_string(),
            };
            faults.push(format!("{name} to {target} with {optimization:?}: {fault}"));
        }
    }
    faults
}

#[test]
fn every_program_gives_its_answer() {
    let mut all = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/run/answers")).unwrap() {
        let entry = entry.unwrap();
        all.extend(faults(entry.file_name().to_str().unwrap(), &fs::read_to_string(entry.path()).unwrap()));
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}
