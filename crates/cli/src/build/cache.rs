//! What the last build read and wrote, so that the next can skip what has not changed.
//!
//! The file is a heading with the format, the release and a hash of the rest; then JSON. One of another format, or with
//! the wrong hash, is treated as absent. Another release may compile differently, so of its cache only the ledger counts.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::ledger::{Ledger, Pages, Stamp};
use super::step::Step;
use crate::failure::Failure;
use crate::files;

const NAME: &str = ".hachure-cache";
const FORMAT: &str = "1";
const RELEASE: &str = env!("CARGO_PKG_VERSION");

pub type Hash = u128;

/// Stands for the contents of a file that was looked for in vain.
pub const ABSENT: Hash = 0;

/// The files that a step read or looked for, with the hashes of their contents.
pub type Reading = Vec<(PathBuf, Hash)>;

pub fn hash(bytes: &[u8]) -> Hash {
    xxh3_128(bytes)
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    /// Permutations mostly share one.
    readings: Vec<Reading>,
    /// The [`seal`] of each step, and which reading was its.
    steps: Vec<(Hash, usize)>,
    /// An older cache of this format has none.
    #[serde(default)]
    ledger: Pages,
}

impl Stored {
    fn parse(text: &str) -> Option<Self> {
        let (heading, json) = text.split_once('\n')?;
        let ["hachure", "cache", FORMAT, release, sum] = heading.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        if sum != checksum(json) {
            return None;
        }
        let stored: Self = serde_json::from_str(json).ok()?;
        Some(if release == RELEASE {
            stored
        } else {
            Self { ledger: stored.ledger, ..Self::default() }
        })
    }
}

fn checksum(json: &str) -> String {
    format!("{:032x}", hash(json.as_bytes()))
}

pub struct Cache {
    path: PathBuf,
    readings: Vec<Reading>,
    steps: Vec<(Hash, usize)>,
    pub ledger: Ledger,
}

/// A step's outputs as they are now.
pub struct Sealed {
    seal: Hash,
    stamps: Vec<Stamp>,
}

/// The seal changes with the step's command, and when any of its outputs is touched. There is none while one is missing.
pub fn seal(step: Step<'_>) -> Option<Sealed> {
    let (mut facts, mut stamps) = (Vec::with_capacity(512), Vec::new());
    let mut add = |fact: &[u8]| {
        facts.extend_from_slice(&fact.len().to_le_bytes());
        facts.extend_from_slice(fact);
    };
    for word in step.options().chain(step.targets()).chain(step.inputs()) {
        add(word.as_bytes());
    }
    for output in step.outputs() {
        let stamp @ Stamp(size, time) = Stamp::of(Path::new(&output))?;
        add(output.as_bytes());
        add(&size.to_le_bytes());
        add(&time.to_le_bytes());
        stamps.push(stamp);
    }
    Some(Sealed { seal: hash(&facts), stamps })
}

fn hash_of_file(path: &Path) -> Hash {
    // Opening a pipe would wait for its writer.
    if !path.is_file() {
        return ABSENT;
    }
    // One that cannot be read is neither absent nor as it was.
    std::fs::read(path).map_or(!ABSENT, |bytes| hash(&bytes))
}

impl Cache {
    pub fn open(output: &Path, manifest: &Path) -> Self {
        let path = output.join(NAME);
        let text = std::fs::read_to_string(&path).unwrap_or_default();
        let Stored { readings, steps, ledger } = Stored::parse(&text).unwrap_or_default();
        Self { path, readings, steps, ledger: Ledger::new(ledger, output, manifest) }
    }

    pub fn save(self) -> Result<(), Failure> {
        let stored = Stored { readings: self.readings, steps: self.steps, ledger: self.ledger.into_pages() };
        // Only a path that is not Unicode has no JSON, and then the next build starts afresh.
        let json = serde_json::to_string(&stored).unwrap_or_default();
        let text = format!("hachure cache {FORMAT} {RELEASE} {}\n{json}", checksum(&json));
        files::write_all(&[(Some(self.path), text.into())])
    }

    /// Forgets whatever is no longer true, or no longer among `steps`, and returns the steps that must run.
    pub fn stale<'a>(&mut self, steps: &[Step<'a>]) -> Vec<Step<'a>> {
        let mut current = current(std::mem::take(&mut self.readings));
        let mut readings: HashMap<Hash, usize> = self.steps.drain(..).collect();
        readings.retain(|_, reading| matches!(current.get(*reading), Some(Some(_))));
        if readings.is_empty() {
            return steps.to_vec();
        }
        let look_up = |&step: &Step<'_>| seal(step).and_then(|sealed| Some((*readings.get(&sealed.seal)?, sealed)));
        let found: Vec<_> = steps.par_iter().map(look_up).collect();
        let (mut stale, mut places) = (Vec::new(), vec![0; current.len()]);
        for (&step, found) in steps.iter().zip(found) {
            let Some((reading, Sealed { seal, stamps })) = found else {
                stale.push(step);
                continue;
            };
            if let Some(first_use) = current[reading].take() {
                places[reading] = self.readings.len();
                self.readings.push(first_use);
            }
            self.steps.push((seal, places[reading]));
            self.ledger.record(step, &stamps);
        }
        stale
    }

    /// What the steps that are up to date have read or looked for.
    pub fn files(&self) -> HashMap<&Path, Hash> {
        self.readings
            .iter()
            .flatten()
            .map(|(path, hash)| (path.as_path(), *hash))
            .collect()
    }

    /// Records a step that has written its outputs.
    pub fn add(&mut self, step: Step<'_>, Sealed { seal, stamps }: Sealed, reading: Reading) {
        if self.readings.last() != Some(&reading) {
            self.readings.push(reading);
        }
        self.steps.push((seal, self.readings.len() - 1));
        self.ledger.record(step, &stamps);
    }
}

/// Each of `readings`, if all its files are still as they were.
fn current(readings: Vec<Reading>) -> Vec<Option<Reading>> {
    let paths: HashSet<&PathBuf> = readings.iter().flatten().map(|(path, _)| path).collect();
    let now: HashMap<PathBuf, Hash> = paths.into_par_iter().map(|path| (path.clone(), hash_of_file(path))).collect();
    let is_current = |reading: &Reading| reading.iter().all(|(path, then)| now[path] == *then);
    readings
        .into_iter()
        .map(|reading| is_current(&reading).then_some(reading))
        .collect()
}
