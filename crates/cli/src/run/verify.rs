//! `hachure verify`: whether two shaders, or a shader and its translation, mean the same.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use hachure::run::{Verdict, VerifyOptions, verify_translation};

use super::Machine;
use crate::failure::Failure;
use crate::files;
use crate::job::Job;

const NOT_COMPARABLE: u8 = 3;

const MORE: &str = "\
The options of `hachure --help` apply too, such as --entry, -D and -O. The status is 0 if the shaders are alike, 1 if
they differ, and 3 if they could not be compared.

Examples:
  hachure verify lit.hlsl lit.frag
  hachure verify lit.hlsl -O --to wgsl --to glsl:vulkan";

/// Runs two shaders on the same seeded inputs, and compares what they write.
#[derive(Parser)]
#[command(name = "hachure verify", after_help = MORE)]
#[command(
    override_usage = "hachure verify <SHADER> <OTHER> [OPTIONS]\n       hachure verify <SHADER> --to <TARGET> [OPTIONS]"
)]
pub struct Arguments {
    /// Translate the shader, read the result back, and compare with that
    #[arg(long, value_name = "TARGET")]
    to: Vec<String>,
    /// The entry point of the other shader [default: as --entry]
    #[arg(long, value_name = "NAME")]
    other_entry: Option<String>,
    /// How many sets of inputs to try
    #[arg(long, value_name = "COUNT", default_value_t = 12, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// The same seed gives the same inputs
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Write the inputs on which the shaders differ, for `hachure run --inputs`
    #[arg(long, value_name = "FILE")]
    save_inputs: Option<PathBuf>,
    #[command(flatten)]
    machine: Machine,
}

pub fn verify(words: &[OsString]) -> ExitCode {
    let (own, mut others) = super::split(Arguments::command(), words);
    let arguments = Arguments::parse_from(own);
    let is_file = |word: &OsString| word == "-" || !word.as_encoded_bytes().starts_with(b"-");
    let has_two_files = matches!(&others[..], [first, second, ..] if is_file(first) && is_file(second));
    let other = has_two_files.then(|| others.remove(1));
    if other.is_some() != arguments.to.is_empty() {
        Arguments::command()
            .error(ErrorKind::ArgumentConflict, "give either two shaders, first of all, or one and --to")
            .exit();
    }
    let mut job = if other.is_some() {
        super::checking(&others)
    } else {
        // The job gives each target its options. It is never run, so nothing goes to `-`.
        let products = arguments.to.iter().flat_map(|target| ["--to", target, "-o", "-"]);
        super::job(others.iter().cloned().chain(products.map(OsString::from)).collect())
    };
    let other = other.map(|path| Job { input: path.into(), ..super::checking(&others) });
    match arguments
        .compare(&mut job, other)
        .and_then(|verdicts| arguments.tell(&verdicts))
    {
        Ok(status) => status.into(),
        Err(failure) => {
            job.format.failure(&failure);
            NOT_COMPARABLE.into()
        }
    }
}

impl Arguments {
    fn compare(&self, job: &mut Job, other: Option<Job>) -> Result<Vec<Verdict>, Failure> {
        let mut options = VerifyOptions::default();
        self.machine.apply(job, &mut options.run);
        (options.rounds, options.seed) = (self.rounds, self.seed);
        let shader = job.read_shader()?;
        let Some(mut other) = other else {
            let verdict = |product: &crate::job::Product| verify_translation(&shader, &product.target, &options);
            return Ok(job
                .products
                .iter()
                .map(|product| verdict(product).unwrap_or_else(Verdict::NotComparable))
                .collect());
        };
        other.read.entry = self.other_entry.clone().or(other.read.entry);
        Ok(vec![hachure::run::verify(&shader, &other.read_shader()?, &options)])
    }

    /// Prints the verdicts, and gives the status.
    fn tell(&self, verdicts: &[Verdict]) -> Result<u8, Failure> {
        let line = |(index, verdict): (usize, &Verdict)| match self.to.get(index) {
            Some(target) => format!("{target}: {verdict}\n"),
            None => format!("{verdict}\n"),
        };
        let mut outputs = vec![(None, verdicts.iter().enumerate().map(line).collect::<String>().into_bytes())];
        let difference = verdicts
            .iter()
            .find_map(|it| if let Verdict::Different(found) = it { Some(found) } else { None });
        if let Some((path, difference)) = self.save_inputs.clone().zip(difference) {
            outputs.push((Some(path), format!("{}\n", difference.inputs).into_bytes()));
        }
        files::write_all(&outputs)?;
        Ok(match difference {
            Some(_) => 1,
            None if verdicts.iter().all(Verdict::is_alike) => 0,
            None => NOT_COMPARABLE,
        })
    }
}
