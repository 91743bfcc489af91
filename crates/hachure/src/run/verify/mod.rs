//! Runs two shaders on the same seeded inputs, and compares what they write.
//!
//! The first is the reference, and only what it defines counts. That leaves out what it computes from undefined values,
//! and whatever changes when its floats are nudged and its invocations take another order.

mod compare;
mod inputs;
mod pairing;
mod translation;

use std::fmt;

use interp::{Launch, Outcome, Resource, Settings};

use self::inputs::Round;
use self::pairing::Pairing;
pub use self::translation::verify_translation;
use super::{Loaded, RunOptions, problem};
use crate::{Diagnostic, Error, Shader, text};

/// A translation may spend this many times the reference's budget, on flags and helper functions.
const SLACK: u64 = 16;

/// What unwritten variables hold, so that a lost initialisation shows: about 50 as a float.
const FILLER: u32 = 0x4249_4249;

/// How to compare two shaders.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// How to run both. The budget is 20,000 by default, and the runs are always lenient and on one thread.
    pub run: RunOptions,
    /// How many sets of inputs to try. The default is 12.
    pub rounds: u32,
    /// The same seed gives the same inputs.
    pub seed: u64,
}

impl Default for VerifyOptions {
    fn default() -> Self {
        Self { run: RunOptions { budget: 20_000, ..RunOptions::default() }, rounds: 12, seed: 0 }
    }
}

/// What comparing two shaders found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Verdict {
    /// They agreed on all the inputs that were tried, which is evidence and no proof.
    #[non_exhaustive]
    Alike {
        /// The sets of inputs on which the reference ran to its end.
        rounds: u32,
        /// How many scalars the reference wrote, in all, that were compared.
        compared: u64,
        /// How many were not, since the reference does not define them.
        skipped: u64,
    },
    /// They disagreed.
    Different(Difference),
    /// Why nothing can be said.
    NotComparable(Error),
}

/// The first thing on which two shaders disagreed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// Its name, as [`Runner`](super::Runner) takes names.
    pub output: String,
    /// The reference's value.
    pub expected: String,
    /// The other shader's.
    pub found: String,
    /// The workgroups, the width and height, or the number of vertices.
    pub extent: [u32; 3],
    /// The buffers and the inputs, as one JSON object by their names. Images are left out.
    pub inputs: String,
    /// What the other shader did that has no defined meaning.
    pub faults: Vec<Diagnostic>,
}

impl Verdict {
    /// Whether the shaders were compared, and agreed.
    pub fn is_alike(&self) -> bool {
        matches!(self, Self::Alike { .. })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Alike { rounds, compared, skipped } => {
                write!(f, "alike: {compared} values on {rounds} sets of inputs")?;
                if *skipped > 0 {
                    write!(f, "; {skipped} more are undefined, and were not compared")
                } else {
                    Ok(())
                }
            }
            Self::Different(difference) => write!(f, "different: {difference}"),
            Self::NotComparable(why) => write!(f, "not comparable: {why}"),
        }
    }
}

/// Of the inputs, it shows only the start.
impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LINES: usize = 24;
        const COLUMNS: usize = 160;
        let Self { output, expected, found, extent: [x, y, z], .. } = self;
        write!(f, "`{output}` is {expected} in the first shader and {found} in the second")?;
        write!(f, "\nwith a size of {x}x{y}x{z} and these inputs:")?;
        for line in self.inputs.lines().take(LINES) {
            write!(f, "\n{line:.COLUMNS$}{}", if line.chars().count() > COLUMNS { " ..." } else { "" })?;
        }
        if self.inputs.lines().count() > LINES {
            f.write_str("\n  ...")?;
        }
        for fault in &self.faults {
            write!(f, "\n{fault}")?;
        }
        Ok(())
    }
}

/// Compares two shaders in any languages. Resources are paired by their bindings, and inputs and outputs by their
/// locations.
///
/// ```
/// use hachure::run::{Verdict, VerifyOptions, verify};
/// use hachure::{ReadOptions, Shader};
///
/// let read = |name, source: &str| Shader::read(name, source.as_bytes(), &ReadOptions::default());
/// let hlsl = read("a.hlsl", "float main(float x : X) : SV_Target { return fmod(x, 0.75); }")?;
/// let glsl = read("b.frag", "#version 450
///     layout(location = 0) in float x;
///     layout(location = 0) out float y;
///     void main() { y = mod(x, 0.75); }")?;
/// // They part ways below zero.
/// assert!(matches!(verify(&hlsl, &glsl, &VerifyOptions::default()), Verdict::Different(_)));
/// # Ok::<(), hachure::Error>(())
/// ```
pub fn verify(reference: &Shader, candidate: &Shader, options: &VerifyOptions) -> Verdict {
    let load = |shader| Loaded::new(shader, &options.run);
    let verdict = load(reference).and_then(|reference| judge(&reference, &load(candidate)?, &[], options));
    verdict.unwrap_or_else(Verdict::NotComparable)
}

/// What one shader left behind.
struct Trial {
    resources: Vec<Resource>,
    outcome: Outcome,
}

impl Trial {
    fn run(loaded: &Loaded, resources: Vec<Resource>, round: &Round, settings: Settings) -> Result<Self, Error> {
        let program = &loaded.program;
        let inputs = &round.records(program).map_err(|error| loaded.failure(&error))?;
        let launch =
            Launch { program, resources: &resources, extent: round.extent, inputs, settings, progress: &|_, _| {} };
        let outcome = launch.run().map_err(|error| loaded.failure(&error))?;
        Ok(Self { resources, outcome })
    }

    /// Enough to explain a difference, starting with the one that stopped the run.
    fn first_faults(&self, loaded: &Loaded) -> Vec<Diagnostic> {
        let faults = self.outcome.failure.iter().chain(&self.outcome.faults);
        faults.take(3).map(|fault| loaded.resolve(&fault.diagnostic)).collect()
    }
}

/// `slots` tells where a back end has put the reference's resources.
fn judge(
    reference: &Loaded,
    candidate: &Loaded,
    slots: &[text::Slot],
    options: &VerifyOptions,
) -> Result<Verdict, Error> {
    let pairing = Pairing::new(&reference.program, &candidate.program, slots).map_err(|it| candidate.failure(&it))?;
    let (mut rounds, mut compared, mut skipped, mut obstacle) = (0, 0, 0, None);
    for number in 0..options.rounds {
        let round = Round::new(&reference.program, options.seed, number);
        let settings =
            Settings { threads: 1, lenient: true, filler: FILLER, variant: number, ..options.run.settings() };
        let seeded = |round: &Round| round.resources(&pairing).map_err(|error| reference.failure(&error));
        let before = seeded(&round)?;
        let expected = Trial::run(reference, before.clone(), &round, settings)?;
        if let Some(fault) = expected.outcome.failure {
            obstacle = Some(fault.diagnostic);
            continue;
        }
        let roomy = Settings { budget: settings.budget.saturating_mul(SLACK), ..settings };
        let found = Trial::run(candidate, pairing.candidate_resources(&before, &round), &round, roomy)?;
        let mut tally = compare::tally(&pairing, &before, &expected, &found, &round);
        if !tally.mismatches.is_empty() || found.outcome.failure.is_some() {
            let nudged = round.nudged();
            let second =
                Trial::run(reference, seeded(&nudged)?, &nudged, Settings { contrary: true, filler: 0, ..settings })?;
            if expected.outcome.strayed || second.outcome.failure.is_some() {
                obstacle = Some(problem("on these inputs it writes out of bounds, or may not end"));
                continue;
            }
            if let Some(finding) = tally.first_firm(&pairing, &second, &found) {
                return Ok(Verdict::Different(Difference {
                    output: finding.output,
                    expected: finding.expected,
                    found: finding.found,
                    extent: round.extent,
                    inputs: round.describe(&pairing, &before),
                    faults: found.first_faults(candidate),
                }));
            }
        }
        rounds += 1;
        compared += tally.compared;
        skipped += tally.skipped;
    }
    if compared == 0 {
        let nothing = || problem("it writes nothing defined to a buffer, an image or an output");
        return Err(reference.failure(&obstacle.unwrap_or_else(nothing)));
    }
    Ok(Verdict::Alike { rounds, compared, skipped })
}
