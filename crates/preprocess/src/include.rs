//! The stack of open files, and what is remembered of files so that each is read once.

use base::{Diagnostic, FileId, HashMap, Name, Result, SideTable, SourceMap, Span, Symbol, limits};

use crate::condition::Conditional;
use crate::lexer::{Lexeme, Lexer};
use crate::preprocessor::Preprocessor;
use crate::{Includer, Language, Punctuation, Quoting, TokenKind};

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
}

impl Preprocessor<'_> {
    /// Obeys an `#include` of the name `angled`, or else of what `line` names.
    pub fn include(&mut self, angled: Option<String>, line: &[Lexeme], span: Span) -> Result<()> {
        let line = self.expand_line(line, span);
        let header = angled.map(|name| (name, Quoting::Angles, &line[..])).or_else(|| self.header_name(&line));
        let (name, quoting, rest) =
            header.ok_or_else(|| Diagnostic::error(span, "expected \"FILE\" or <FILE> after `#include`"))?;
        self.expect_no_more(rest);
        let id = self.find_file(&name, quoting, span)?;
        let id = id.ok_or_else(|| Diagnostic::error(span, format!("cannot find the included file `{name}`")))?;
        let guard = self.includes.guards[id];
        match guard {
            Guard::Once => return Ok(()),
            Guard::Macro(guard) if self.is_defined(guard) => return Ok(()),
            _ => {}
        }
        let includes = &mut self.includes;
        includes.count += 1;
        includes.bytes += self.sources[id].text.len();
        limits::INCLUDE_DEPTH.check(includes.outer.len() + 1, span)?;
        limits::INCLUDE_COUNT.check(includes.count, span)?;
        limits::INPUT_BYTES.check(includes.bytes, span)?;
        includes.outer.push(std::mem::replace(&mut self.file, OpenFile::new(self.sources, id, self.language)));
        Ok(())
    }

    /// The file's name at the start of `lexemes`, and the tokens after it.
    pub fn header_name<'l>(&self, lexemes: &'l [Lexeme]) -> Option<(String, Quoting, &'l [Lexeme])> {
        let (first, rest) = lexemes.split_first()?;
        if let TokenKind::String(name) = first.kind {
            return Some((self.interner[name].to_owned(), Quoting::Quotes, rest));
        }
        if !first.is(Punctuation::Less) {
            return None;
        }
        let close = rest.iter().position(|it| it.is(Punctuation::Greater))?;
        Some((self.spell(&rest[..close]), Quoting::Angles, &rest[close + 1..]))
    }

    pub fn find_file(&mut self, name: &str, quoting: Quoting, span: Span) -> Result<Option<FileId>> {
        let question = (self.file.id, Name::from(name), quoting);
        if let Some(&answer) = self.includes.answers.get(&question) {
            return Ok(answer);
        }
        let path = name.replace("\\\\", "/").replace('\\', "/");
        let found = self.includes.includer.include(&path, &self.sources[self.file.id].name, quoting);
        let found = found.map_err(|error| Diagnostic::error(span, format!("cannot read `{name}`: {error}")))?;
        let answer = found.map(|(name, bytes)| self.add_file(&name, &bytes)).transpose();
        let answer = answer.map_err(|error| error.or_at(span))?;
        self.includes.answers.insert(question, answer);
        Ok(answer)
    }

    fn add_file(&mut self, name: &str, bytes: &[u8]) -> Result<FileId> {
        let root = Some(self.includes.root).filter(|&root| self.sources[root].name == name);
        if let Some(id) = root.or_else(|| self.includes.by_name.get(name).copied()) {
            return Ok(id);
        }
        let id = self.sources.add_bytes(name, bytes)?;
        self.includes.by_name.insert(name.into(), id);
        Ok(id)
    }

    /// Ends the current file, and says whether another goes on.
    pub fn close_file(&mut self) -> bool {
        if let Some(span) = self.file.lexer.open_comment {
            self.report(Diagnostic::error(span, "this comment is never closed"));
        }
        if let Some(open) = self.file.conditionals.last() {
            self.report(Diagnostic::error(open.span, "this conditional has no `#endif`"));
        }
        let guard = &mut self.includes.guards[self.file.id];
        if *guard != Guard::Once {
            *guard = self.file.guard;
        }
        self.includes.outer.pop().map(|outer| self.file = outer).is_some()
    }
}
