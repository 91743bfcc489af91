//! What the last build read and wrote, so that the next can skip what has not changed.
//!
//! The file is a heading with the format, the release and a hash of the rest; then JSON. One with any other heading is
//! treated as absent: another release may compile differently, so its outputs could not be kept anyway.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::plan::Step;

const FORMAT: u32 = 1;

pub type Hash = u128;

/// The files that a step read, with the hashes of their contents.
pub type Reading = Vec<(PathBuf, Hash)>;

pub fn hash(bytes: &[u8]) -> Hash {
    xxh3_128(bytes)
}

#[derive(Default, Serialize, Deserialize)]
pub struct Cache {
    /// Permutations mostly share one.
    readings: Vec<Reading>,
    steps: Vec<Entry>,
}

/// The [`seal`] of a step, and which reading was its.
type Entry = (Hash, usize);

/// Changes with the step's command, and when any of its outputs is touched. There is none while one is missing.
fn seal(step: Step<'_>) -> Option<Hash> {
    let mut facts = Vec::with_capacity(512);
    let mut add = |fact: &[u8]| [&fact.len().to_le_bytes(), fact].map(|part| facts.extend_from_slice(part));
    for word in step.options().chain(step.targets()).chain(step.inputs()) {
        add(word.as_bytes());
    }
    for output in step.outputs() {
        let metadata = std::fs::metadata(&output).ok()?;
        add(output.as_bytes());
        add(&metadata.len().to_le_bytes());
        add(&metadata
            .modified()
            .ok()?
            .duration_since(UNIX_EPOCH)
            .ok()?
            .as_nanos()
            .to_le_bytes());
    }
    Some(hash(&facts))
}

fn heading(json: &str) -> String {
    format!("hachure cache {FORMAT} {} {:032x}", env!("CARGO_PKG_VERSION"), hash(json.as_bytes()))
}

/// What a step leaves for the cache once it has written its outputs.
pub struct Record(Option<Hash>, Reading);

impl Record {
    pub fn new(step: Step<'_>, reading: Reading) -> Self {
        Self(seal(step), reading)
    }
}

impl Cache {
    pub fn open(path: &Path) -> Self {
        let text = std::fs::read_to_string(path).unwrap_or_default();
        let sound = text.split_once('\n').filter(|(first, json)| *first == heading(json));
        sound.and_then(|(_, json)| serde_json::from_str(json).ok()).unwrap_or_default()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        // Only a path that is not Unicode has no JSON, and then the next build starts afresh.
        let json = serde_json::to_string(self).unwrap_or_default();
        format!("{}\n{json}", heading(&json)).into()
    }

    /// Forgets whatever is no longer true, or no longer among `steps`, and returns the steps that must run.
    pub fn stale<'a>(&mut self, steps: &[Step<'a>]) -> Vec<Step<'a>> {
        let old = std::mem::take(self);
        let mut contents = HashMap::new();
        let mut is_current = |(path, then): &(PathBuf, Hash)| {
            *contents
                .entry(path.clone())
                .or_insert_with(|| std::fs::read(path).ok().map(|it| hash(&it)))
                == Some(*then)
        };
        let mut current: Vec<_> = old
            .readings
            .into_iter()
            .map(|it| it.iter().all(&mut is_current).then_some(it))
            .collect();
        let readings: HashMap<Hash, usize> = old
            .steps
            .into_iter()
            .filter(|&(_, reading)| matches!(current.get(reading), Some(Some(_))))
            .collect();
        let entry = |&step: &Step<'_>| seal(step).and_then(|seal| Some((seal, *readings.get(&seal)?)));
        let entries: Vec<Option<Entry>> = steps.par_iter().map(entry).collect();
        let mut places = vec![0; current.len()];
        for &(seal, reading) in entries.iter().flatten() {
            if let Some(first_use) = current[reading].take() {
                places[reading] = self.readings.len();
                self.readings.push(first_use);
            }
            self.steps.push((seal, places[reading]));
        }
        steps
            .iter()
            .zip(entries)
            .filter(|(_, entry)| entry.is_none())
            .map(|(&step, _)| step)
            .collect()
    }

    /// What the steps that are up to date have read.
    pub fn files_read(&self) -> impl Iterator<Item = &Path> {
        self.readings.iter().flatten().map(|(path, _)| path.as_path())
    }

    pub fn add(&mut self, Record(seal, reading): Record) {
        if self.readings.last() != Some(&reading) {
            self.readings.push(reading);
        }
        self.steps.extend(seal.map(|seal| (seal, self.readings.len() - 1)));
    }
}
