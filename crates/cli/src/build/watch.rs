//! Builds again whenever the system says that a folder of the build has changed.
//!
//! A notification only prompts a look, and the cache decides what is stale. So one too many costs little.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::find::is_litter;
use super::report::Report;
use crate::messages::{self, Format};

/// Editors and version control change files in bursts, which are over after so long a silence.
const SILENCE: Duration = Duration::from_millis(30);
/// The longest that a burst holds up a build, and the shortest wait between two polls.
const INTERVAL: Duration = Duration::from_millis(200);

/// The folders in which a change may matter, and whether those below them count too.
#[derive(Default, PartialEq)]
pub struct Folders(BTreeMap<PathBuf, bool>);

impl Folders {
    pub fn add(&mut self, folder: &Path, is_deep: bool) {
        // One that does not exist will appear in the nearest that does.
        let folder = Path::new(".").join(folder);
        let is_deep = is_deep && folder.is_dir();
        let nearest = folder.ancestors().find(|it| it.is_dir()).and_then(|it| it.canonicalize().ok());
        if let Some(nearest) = nearest {
            *self.0.entry(nearest).or_default() |= is_deep;
        }
    }

    /// Folders are watched, and not files, because an editor saves by replacing the file.
    pub fn add_file(&mut self, file: &Path) {
        let target = if file.is_symlink() { file.canonicalize().ok() } else { None };
        for file in [file].into_iter().chain(target.as_deref()) {
            self.add(file.parent().unwrap_or(file), false);
        }
    }

    fn watch(&self) -> notify::Result<Listener> {
        let (sender, changes) = mpsc::channel();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if event.as_ref().map_or(true, may_matter) {
                _ = sender.send(());
            }
        })?;
        for (folder, &is_deep) in &self.0 {
            if folder.ancestors().skip(1).any(|above| self.0.get(above) == Some(&true)) {
                continue;
            }
            let mode = if is_deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            match watcher.watch(folder, mode) {
                // The next look finds that it is gone, and names other folders.
                Err(_) if !folder.exists() => {}
                outcome => outcome?,
            }
        }
        Ok(Listener { _watcher: watcher, changes })
    }
}

/// Each look reads files and takes the lock, which must not prompt the next.
fn may_matter(event: &Event) -> bool {
    let is_own = !event.paths.is_empty() && event.paths.iter().all(|path| is_litter(path));
    !event.kind.is_access() && !is_own
}

struct Listener {
    _watcher: RecommendedWatcher,
    changes: Receiver<()>,
}

impl Listener {
    fn wait(&self) {
        _ = self.changes.recv();
        let start = Instant::now();
        while start.elapsed() < INTERVAL && self.changes.recv_timeout(SILENCE).is_ok() {}
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Notifications,
    Polling,
}

/// Calls `look`, which builds and names the folders that it depends on, until the process is ended.
pub fn watch(mut method: Method, format: Format, mut look: impl FnMut(&mut Folders) -> Report) -> ! {
    let (mut watched, mut last_failures) = (Folders::default(), None);
    loop {
        // Listening starts before looking, so that nothing falls between the two. It starts afresh, since a folder may
        // have been replaced.
        let mut listener = None;
        if method == Method::Notifications {
            match watched.watch() {
                Ok(started) => listener = Some(started),
                Err(_) if format == Format::Json => method = Method::Polling,
                Err(error) => {
                    messages::write(&format!("polling, since the system gives no notifications: {error}\n"));
                    method = Method::Polling;
                }
            }
        }
        let (start, mut folders) = (Instant::now(), Folders::default());
        let report = look(&mut folders);
        let has_worked = report.built + report.removed > 0;
        let failures = Some(report.failures.iter().map(ToString::to_string).collect::<Vec<_>>());
        if has_worked || failures != last_failures {
            report.tell(format);
        }
        last_failures = failures;
        match listener {
            Some(_) if folders != watched => watched = folders,
            Some(listener) => listener.wait(),
            None if has_worked => std::thread::sleep(INTERVAL),
            // Steps that failed run again at each look, which must not keep the machine busy.
            None => std::thread::sleep(INTERVAL.max(start.elapsed() * 4)),
        }
    }
}
