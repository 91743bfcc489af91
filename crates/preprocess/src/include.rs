//! The stack of open files, and what is remembered of files so that each is read once.

use base::{Diagnostic, FileId, HashMap, Name, Result, SideTable, SourceMap, Span, Symbol, limits};

use crate::condition::Conditional;
use crate::lexer::Lexer;
use crate::{Includer, Language, Quoting};

/// What makes including a file again needless.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Guard {
    /// Nothing of the file has been read.
    #[default]
    Unknown,
    /// All of the file, so far, lies inside an `#ifndef` of this name.
    Macro(Symbol),
    Once,
    None,
}

pub struct OpenFile {
    pub id: FileId,
    pub lexer: Lexer,
    pub at_line_start: bool,
    pub conditionals: Vec<Conditional>,
    pub guard: Guard,
}

impl OpenFile {
    pub fn new(sources: &SourceMap, id: FileId, language: Language) -> Self {
        let lexer = Lexer::new(sources[id].text.clone(), sources[id].start, language);
        Self { id, lexer, at_line_start: true, conditionals: Vec::new(), guard: Guard::Unknown }
    }

    /// Whether a token here would leave the guard as it is.
    pub fn is_guard_known(&self) -> bool {
        self.guard == Guard::None || !self.conditionals.is_empty()
    }
}

pub struct Includes<'a> {
    includer: &'a mut dyn Includer,
    pub guards: SideTable<FileId, Guard>,
    /// The files that wait for an include to end.
    outer: Vec<OpenFile>,
    root: FileId,
    /// The other files.
    by_name: HashMap<Name, FileId>,
    /// The includer's answers, by the file that asked.
    answers: HashMap<(FileId, Name, Quoting), Option<FileId>>,
    count: usize,
    /// Counts a file each time it is read.
    bytes: usize,
}

impl<'a> Includes<'a> {
    pub fn new(includer: &'a mut dyn Includer, root: FileId) -> Self {
        Self {
            includer,
            guards: SideTable::default(),
            outer: Vec::new(),
            root,
            by_name: HashMap::default(),
            answers: HashMap::default(),
            count: 0,
            bytes: 0,
        }
    }

    /// The file that `name` means in the file `from`. The includer is asked once for each.
    pub fn find(
        &mut self,
        name: &str,
        quoting: Quoting,
        from: FileId,
        sources: &mut SourceMap,
    ) -> Result<Option<FileId>> {
        let question = (from, Name::from(name), quoting);
        if let Some(&answer) = self.answers.get(&question) {
            return Ok(answer);
        }
        let path = name.replace("\\\\", "/").replace('\\', "/");
        let answer = match self.includer.include(&path, &sources[from].name, quoting) {
            Ok(Some((name, bytes))) => Some(self.add(&name, &bytes, sources)?),
            Ok(None) => None,
            Err(error) => return Err(Diagnostic::error(Span::NONE, format!("cannot read `{name}`: {error}"))),
        };
        self.answers.insert(question, answer);
        Ok(answer)
    }

    fn add(&mut self, name: &str, bytes: &[u8], sources: &mut SourceMap) -> Result<FileId> {
        if sources[self.root].name == name {
            return Ok(self.root);
        }
        if let Some(&id) = self.by_name.get(name) {
            return Ok(id);
        }
        let id = sources.add_bytes(name, bytes)?;
        self.by_name.insert(name.into(), id);
        Ok(id)
    }

    /// Makes `next`, which has so many `bytes` and is included at `span`, the `current` file.
    pub fn enter(&mut self, current: &mut OpenFile, next: OpenFile, bytes: usize, span: Span) -> Result<()> {
        self.count += 1;
        self.bytes += bytes;
        limits::INCLUDE_DEPTH.check(self.outer.len() + 1, span)?;
        limits::INCLUDE_COUNT.check(self.count, span)?;
        limits::INPUT_BYTES.check(self.bytes, span)?;
        self.outer.push(std::mem::replace(current, next));
        Ok(())
    }

    /// Notes the guard of the `current` file, and goes back to the one that included it. False if none did.
    pub fn leave(&mut self, current: &mut OpenFile) -> bool {
        if self.guards[current.id] != Guard::Once {
            self.guards[current.id] = current.guard;
        }
        let Some(outer) = self.outer.pop() else { return false };
        *current = outer;
        true
    }
}
