//! What the last build read and wrote, so that the next can skip what has not changed.
//!
//! The file is a line with a hash of the rest, then JSON. One that is damaged, or that another release wrote, is
//! treated as absent: a release may compile differently, so its outputs could not be kept anyway.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::plan::Step;

pub type Hash = u128;

pub fn hash(bytes: &[u8]) -> Hash {
    xxh3_128(bytes)
}

#[derive(Default, Serialize, Deserialize)]
pub struct Cache {
    release: String,
    /// Each set of files that some step read, with the hashes of their contents. Permutations mostly share one.
    readings: Vec<Vec<(PathBuf, Hash)>>,
    /// By the hash of a step's command: which reading was its, and the stamp of its outputs.
    steps: HashMap<Hash, (usize, Hash)>,
}

fn key(step: &Step) -> Hash {
    hash(step.arguments.join("\0").as_bytes())
}

/// Changes when any output is touched or removed.
fn stamp(step: &Step) -> Option<Hash> {
    let one = |path: &PathBuf| {
        let metadata = path.metadata().ok()?;
        Some(
            [metadata.len().into(), metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos()]
                .map(u128::to_le_bytes),
        )
    };
    step.outputs.iter().map(one).collect::<Option<Vec<_>>>().map(|all| hash(all.as_flattened().as_flattened()))
}

impl Cache {
    pub fn open(path: &Path) -> Self {
        let read = || {
            let text = std::fs::read_to_string(path).ok()?;
            let (_, json) = text.split_once('\n').filter(|(sum, json)| sum.parse() == Ok(hash(json.as_bytes())))?;
            serde_json::from_str(json).ok().filter(|cache: &Self| cache.release == env!("CARGO_PKG_VERSION"))
        };
        read().unwrap_or_else(|| Self { release: env!("CARGO_PKG_VERSION").into(), ..Self::default() })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        // Only a path that is not Unicode has no JSON, and then the next build starts afresh.
        let json = serde_json::to_string(self).unwrap_or_default();
        format!("{}\n{json}", hash(json.as_bytes())).into()
    }

    /// Forgets whatever is no longer true, or no longer among `steps`, and returns the steps that must run.
    pub fn stale<'a>(&mut self, steps: &'a [Step]) -> Vec<&'a Step> {
        use rayon::prelude::*;
        let mut contents = HashMap::new();
        let mut is_current = |(path, then): &(PathBuf, Hash)| {
            *contents.entry(path.clone()).or_insert_with(|| std::fs::read(path).ok().map(|it| hash(&it))) == Some(*then)
        };
        let current: Vec<bool> = self.readings.iter().map(|reading| reading.iter().all(&mut is_current)).collect();
        let check = |step: &'a Step| {
            let key = key(step);
            let kept = self
                .steps
                .get(&key)
                .filter(|&&(reading, then)| current.get(reading) == Some(&true) && stamp(step) == Some(then));
            kept.map_or(rayon::iter::Either::Right(step), |&entry| rayon::iter::Either::Left((key, entry)))
        };
        let (kept, stale): (Vec<_>, _) = steps.par_iter().partition_map(check);
        let (mut old, mut moved) = (std::mem::take(&mut self.readings), HashMap::new());
        let mut keep = |reading: usize| {
            *moved.entry(reading).or_insert_with(|| {
                self.readings.push(std::mem::take(&mut old[reading]));
                self.readings.len() - 1
            })
        };
        self.steps = kept.into_iter().map(|(key, (reading, stamp))| (key, (keep(reading), stamp))).collect();
        stale
    }

    /// Notes that `step` has just written its outputs from `reading`.
    pub fn record(&mut self, step: &Step, reading: Vec<(PathBuf, Hash)>) {
        if self.readings.last() != Some(&reading) {
            self.readings.push(reading);
        }
        self.steps.extend(stamp(step).map(|stamp| (key(step), (self.readings.len() - 1, stamp))));
    }
}
