//! The stack of open files, and what is remembered of files so that each is read once.

use base::{FileId, Name, SideTable, SourceMap};

use crate::Language;
use crate::condition::Conditional;
use crate::lexer::Lexer;

/// What makes including a file again needless.
#[derive(Clone, Default, PartialEq, Eq)]
pub enum Guard {
    /// Nothing of the file has been read.
    #[default]
    Unknown,
    /// All of the file, so far, lies inside an `#ifndef` of this name.
    Macro(Name),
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
        matches!(self.guard, Guard::None) || !self.conditionals.is_empty()
    }
}

#[derive(Default)]
pub struct Includes {
    pub guards: SideTable<FileId, Guard>,
    /// The files that wait for an include to end.
    outer: Vec<OpenFile>,
}

impl Includes {
    pub fn with_guards(guards: SideTable<FileId, Guard>) -> Self {
        Self { guards, outer: Vec::new() }
    }

    /// How many files are open around the current one.
    pub fn depth(&self) -> usize {
        self.outer.len()
    }

    /// Makes `next` the `current` file.
    pub fn enter(&mut self, current: &mut OpenFile, next: OpenFile) {
        self.outer.push(std::mem::replace(current, next));
    }

    /// Notes the guard of the `current` file, and goes back to the one that included it. False if none did.
    pub fn leave(&mut self, current: &mut OpenFile) -> bool {
        if self.guards[current.id] != Guard::Once {
            self.guards[current.id] = current.guard.clone();
        }
        let Some(outer) = self.outer.pop() else { return false };
        *current = outer;
        true
    }
}
