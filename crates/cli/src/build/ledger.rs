//! The files that builds have written in one output folder, so that none is taken for a source or outlives its step.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::find::plain;
use super::step::Step;
use crate::sources::Sources;

/// The size of a file, and when it was written. Once either differs, the file is no longer the build's.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp(pub u64, pub u128);

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self(
            metadata.len(),
            metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos(),
        ))
    }
}

/// By manifest, since several may share a folder, and then by name. Both are paths from that folder.
pub type Pages = BTreeMap<PathBuf, Page>;
type Page = BTreeMap<String, Stamp>;

pub struct Ledger {
    folder: PathBuf,
    manifest: PathBuf,
    own: Page,
    others: Pages,
    pub has_changed: bool,
}

impl Ledger {
    pub fn new(mut pages: Pages, folder: &Path, manifest: &Path) -> Self {
        let manifest = way_between(folder, manifest).unwrap_or_default();
        let own = pages.remove(&manifest).unwrap_or_default();
        Self { folder: folder.into(), manifest, own, others: pages, has_changed: false }
    }

    pub fn into_pages(mut self) -> Pages {
        self.others.insert(self.manifest, self.own);
        self.others
    }

    fn stamps(&self, name: &Path) -> impl Iterator<Item = Stamp> {
        let name = name.to_string_lossy().into_owned();
        self.others
            .values()
            .chain([&self.own])
            .filter_map(move |page| page.get(&name).copied())
    }

    pub fn lists(&self, name: &Path) -> bool {
        self.stamps(name).next().is_some()
    }

    /// Whether a file is as some build left it.
    pub fn is_untouched(&self, name: &Path) -> bool {
        self.stamps(name).any(|stamp| Stamp::of(&self.folder.join(name)) == Some(stamp))
    }

    pub fn record(&mut self, step: Step<'_>, stamps: &[Stamp]) {
        for (name, &stamp) in step.output_names().zip(stamps) {
            self.has_changed |= self.own.insert(name, stamp) != Some(stamp);
        }
    }

    /// Removes the files that none of `steps` writes, unless they have been touched or are read. Says how many.
    pub fn remove_stale(&mut self, steps: &[Step<'_>], sources: &Sources) -> usize {
        let wanted: HashSet<String> = steps.iter().flat_map(|step| step.output_names()).collect();
        let mut removed = 0;
        for (name, stamp) in self.own.extract_if(.., |name, _| !wanted.contains(name)) {
            self.has_changed = true;
            let name = plain(Path::new(&name));
            let path = self.folder.join(&name);
            if Stamp::of(&path) != Some(stamp) || sources.find(&path).is_some() || std::fs::remove_file(&path).is_err()
            {
                continue;
            }
            removed += 1;
            // Only an empty folder can be removed so.
            for parent in name.ancestors().skip(1) {
                if parent == "" || std::fs::remove_dir(self.folder.join(parent)).is_err() {
                    break;
                }
            }
        }
        removed
    }
}

/// The path that leads from `folder` to `file`, which stays the same when a project moves.
fn way_between(folder: &Path, file: &Path) -> Option<PathBuf> {
    let (folder, file) = (Path::new(".").join(folder).canonicalize().ok()?, file.canonicalize().ok()?);
    let (steps_up, way_down) = folder
        .ancestors()
        .enumerate()
        .find_map(|(steps_up, ancestor)| Some((steps_up, file.strip_prefix(ancestor).ok()?)))?;
    Some(PathBuf::from("../".repeat(steps_up)).join(way_down.to_string_lossy().as_ref()))
}
