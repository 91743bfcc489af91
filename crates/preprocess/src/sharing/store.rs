//! Where shared files and prefixes are kept, and what bounds their memory.

use std::any::Any;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use base::{File, HashMap, Interner, Name, Result, SourceMap};

use super::FrontEnd;
use super::step::Prefix;

/// How many of one kind are kept, and so searched: settings, versions of a file, and steps over a file from a prefix.
const MOST_ALIKE: usize = 64;

/// Headers that have been read and checked, for any number of threads.
pub struct Headers {
    /// In bytes.
    budget: usize,
    generation: Mutex<Arc<Generation>>,
}

impl Headers {
    /// Past about `budget` bytes, all is forgotten at once. The next compilation is then no slower than the first.
    pub fn new(budget: usize) -> Self {
        Self { budget, generation: Mutex::new(Generation::new(budget)) }
    }

    /// About how many bytes are kept.
    pub fn size(&self) -> usize {
        locked(&self.generation).size.load(Ordering::Relaxed)
    }

    pub(crate) fn current(&self) -> Arc<Generation> {
        let mut generation = locked(&self.generation);
        if generation.is_full() {
            *generation = Generation::new(self.budget);
        }
        generation.clone()
    }
}

/// What is forgotten together. A compilation keeps its own alive.
pub struct Generation {
    budget: usize,
    size: AtomicUsize,
    roots: Mutex<Vec<Root>>,
    /// The versions of each file.
    files: Mutex<HashMap<Name, Vec<Arc<Version>>>>,
    /// How many of [`SourceMap::SHARED`] have been given out.
    positions: AtomicUsize,
}

struct Root {
    setting: Box<dyn Any + Send + Sync>,
    is_indexing: bool,
    empty: Arc<Prefix>,
}

struct Version {
    /// As the includer gave them.
    bytes: Vec<u8>,
    file: Arc<File>,
}

impl Generation {
    fn new(budget: usize) -> Arc<Self> {
        let (size, roots, files, positions) = Default::default();
        Arc::new(Self { budget, size, roots, files, positions })
    }

    pub fn is_full(&self) -> bool {
        self.size.load(Ordering::Relaxed) > self.budget
    }

    pub fn charge(&self, bytes: usize) {
        self.size.fetch_add(bytes, Ordering::Relaxed);
    }

    pub fn root<F: FrontEnd>(&self, setting: &F::Setting, is_indexing: bool) -> Arc<Prefix> {
        let mut roots = locked(&self.roots);
        let fits = |root: &&Root| root.is_indexing == is_indexing && root.setting.downcast_ref() == Some(setting);
        if let Some(root) = roots.iter().find(fits) {
            return root.empty.clone();
        }
        let mut interner = Interner::default();
        F::intern_implied(&mut interner);
        let interner = Arc::new(interner);
        let checked = Arc::new(F::empty(setting, interner.clone(), is_indexing));
        let root = Arc::new(Prefix::new(interner, Default::default(), checked, 0));
        keep_newest(&mut roots, Root { setting: Box::new(setting.clone()), is_indexing, empty: root.clone() });
        root
    }

    /// The one file of that name and content, which has the same positions in every compilation. `None` if there is no
    /// room for it.
    pub fn file(&self, name: &str, bytes: &[u8]) -> Result<Option<Arc<File>>> {
        let versions = locked(&self.files).get(name).cloned().unwrap_or_default();
        let same_in = |versions: &[Arc<Version>]| Some(versions.iter().rfind(|it| it.bytes == bytes)?.file.clone());
        if let Some(file) = same_in(&versions) {
            return Ok(Some(file));
        }
        if self.is_full() {
            return Ok(None);
        }
        let mut file = File::new(name, bytes, 0)?;
        let offset = self.positions.fetch_add(file.text.len() + 1, Ordering::Relaxed);
        if offset + file.text.len() >= SourceMap::SHARED.len() {
            self.charge(self.budget);
            return Ok(None);
        }
        file.start = SourceMap::SHARED.start + offset as u32;
        let mut files = locked(&self.files);
        let versions = files.entry(name.into()).or_default();
        // Another thread may have been faster.
        if let Some(file) = same_in(versions) {
            return Ok(Some(file));
        }
        let file = Arc::new(file);
        self.charge(256 + 2 * bytes.len());
        keep_newest(versions, Arc::new(Version { bytes: bytes.to_vec(), file: file.clone() }));
        Ok(Some(file))
    }
}

/// Nothing is left half changed under a lock, so another thread's panic spoils nothing.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn keep_newest<T>(list: &mut Vec<T>, item: T) {
    if list.len() == MOST_ALIKE {
        list.remove(0);
    }
    list.push(item);
}
