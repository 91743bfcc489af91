//! Finds the files that includes name, and asks the includer once for each.

use std::sync::Arc;

use base::{Diagnostic, File, FileId, HashMap, Name, Result, SourceMap, Span};

use crate::Quoting;
use crate::preprocessor::Preprocessor;

pub struct Files {
    pub root: FileId,
    /// The other files.
    by_name: HashMap<Name, FileId>,
    /// The includer's answers, by the file that asked.
    answers: HashMap<(FileId, Name, Quoting), Option<FileId>>,
    /// Every question so far, if the run shares headers.
    pub asked: Vec<Answer>,
}

/// A question and its answer, in terms that hold beyond one compilation.
#[derive(Clone)]
pub struct Answer {
    /// Where the file that asked starts.
    pub from: u32,
    pub name: Name,
    pub quoting: Quoting,
    pub file: Option<Arc<File>>,
}

impl Answer {
    pub fn file_in(&self, sources: &SourceMap) -> Option<FileId> {
        let start = self.file.as_ref()?.start;
        sources.file_of(Span::new(start, start))
    }
}

impl Files {
    pub fn new(root: FileId) -> Self {
        Self { root, by_name: HashMap::default(), answers: HashMap::default(), asked: Vec::new() }
    }

    fn named(&self, name: &str, sources: &SourceMap) -> Option<FileId> {
        if sources[self.root].name == name {
            Some(self.root)
        } else {
            self.by_name.get(name).copied()
        }
    }
}

impl Preprocessor<'_> {
    /// The file that `name` means in the file `from`.
    pub fn find_file(&mut self, name: &str, quoting: Quoting, from: FileId) -> Result<Option<FileId>> {
        let question = (from, Name::from(name), quoting);
        let found = match self.files.answers.get(&question) {
            Some(&found) => found,
            None => self.ask(name, quoting, from)?,
        };
        if self.sharing.is_some() {
            let file = found.map(|file| self.sources[file].clone());
            let answer = Answer { from: self.sources[from].start, name: question.1.clone(), quoting, file };
            self.files.asked.push(answer);
        }
        self.files.answers.insert(question, found);
        Ok(found)
    }

    fn ask(&mut self, name: &str, quoting: Quoting, from: FileId) -> Result<Option<FileId>> {
        let path = name.replace("\\\\", "/").replace('\\', "/");
        let is_known = |found: &str| self.files.named(found, self.sources).is_some();
        match self.includer.include_new(&path, &self.sources[from].name, quoting, &is_known) {
            Ok(Some((name, bytes))) => self.add_file(&name, &bytes).map(Some),
            Ok(None) => Ok(None),
            Err(error) => Err(Diagnostic::error(Span::NONE, format!("cannot read `{name}`: {error}"))),
        }
    }

    fn add_file(&mut self, name: &str, bytes: &[u8]) -> Result<FileId> {
        if let Some(id) = self.files.named(name, self.sources) {
            return Ok(id);
        }
        let shared = match &self.sharing {
            Some(sharing) => sharing.generation.file(name, bytes)?,
            None => None,
        };
        let id = match shared {
            Some(file) => self.sources.add_file(file)?,
            None => self.sources.add_bytes(name, bytes)?,
        };
        self.files.by_name.insert(name.into(), id);
        Ok(id)
    }
}
