//! The files of a compilation, each in a range of its own so that a position is one number.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::{Arena, Diagnostic, Name, Result, limits};

/// A range of bytes in a [`SourceMap`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The span of something that no source spells.
    pub const NONE: Span = Span { start: 0, end: 0 };

    pub fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub fn is_none(self) -> bool {
        self.start == 0
    }

    /// This span, or `other` if there is none.
    pub fn or(self, other: Span) -> Span {
        if self.is_none() { other } else { self }
    }

    /// From the start of this span to the end of `last`. The positions of different files are in no order, so nothing
    /// compares them; a span that does not end later in its file has no text.
    pub fn to(self, last: Span) -> Span {
        Span::new(self.or(last).start, last.or(self).end)
    }
}

crate::handle! {
    pub struct FileId;
}

#[derive(Debug)]
pub struct File {
    pub name: Name,
    /// Without a byte order mark.
    pub text: Arc<str>,
    /// The position of the first byte.
    pub start: u32,
    line_starts: OnceLock<Vec<u32>>,
}

impl File {
    /// A file given as bytes. Those that are not UTF-8, as in an old comment, become U+FFFD.
    pub fn new(name: &str, bytes: &[u8], start: u32) -> Result<Self> {
        if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
            return Err(Diagnostic::error(Span::NONE, format!("`{name}` is UTF-16 text")).hint("save it as UTF-8"));
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        // The strict reading is many times as fast.
        let text = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into(), Arc::from);
        Ok(Self { name: name.into(), text, start, line_starts: OnceLock::new() })
    }

    /// The zero-based line that holds `position`, and the offset at which that line starts.
    fn line_of(&self, position: u32) -> (u32, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let is_last_of_ending = |&at: &usize| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n');
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(is_last_of_ending);
            std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= position - self.start) - 1;
        (line as u32, starts[line] as usize)
    }
}

/// A position as the user counts it, after `#line`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub file: &'a str,
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    /// The whole line, without its ending. Empty when only the numbers are known.
    pub text: &'a str,
}

/// From `position` to the end of its file, lines count from `line`.
#[derive(Clone, Debug)]
struct Renumbering {
    position: u32,
    file: Name,
    line: u32,
}

#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    /// In the order in which they were added.
    files: Arena<FileId, Arc<File>>,
    /// Where each starts, sorted.
    starts: Vec<(u32, FileId)>,
    /// The positions that the files take, with one for the end of each.
    size: usize,
    /// Sorted by position.
    renumberings: Vec<Renumbering>,
    /// Places without text, as file, line and column. Their positions start at [`Self::FIRST_PLACE`].
    places: Vec<(Name, u32, u32)>,
}

impl SourceMap {
    const FIRST_PLACE: u32 = 1 << 31;

    /// The positions that a map never gives out itself, for files that several maps share.
    pub const SHARED: Range<u32> = 1 << 29..Self::FIRST_PLACE;

    /// Adds a file, unless all files together would pass [`limits::INPUT_BYTES`].
    pub fn add(&mut self, name: &str, text: &str) -> Result<FileId> {
        self.add_bytes(name, text.as_bytes())
    }

    /// See [`File::new`].
    pub fn add_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<FileId> {
        self.add_file(Arc::new(File::new(name, bytes, self.size as u32 + 1)?))
    }

    /// Adds a file that has its positions already, which no other here may have.
    pub fn add_file(&mut self, file: Arc<File>) -> Result<FileId> {
        let size = self.size + file.text.len() + 1;
        limits::INPUT_BYTES.check(size, Span::NONE)?;
        self.size = size;
        let start = file.start;
        let id = self.files.push(file);
        self.starts
            .insert(self.starts.partition_point(|&(other, _)| other < start), (start, id));
        Ok(id)
    }

    /// A span for a place of which only the numbers are known, as in SPIR-V's `OpLine`.
    pub fn add_place(&mut self, file: Name, line: u32, column: u32) -> Span {
        let position = Self::FIRST_PLACE + self.places.len() as u32;
        self.places.push((file, line, column));
        Span::new(position, position)
    }

    /// Records a `#line`: the line that holds `position` is `line`, of `file` if one is given.
    pub fn renumber(&mut self, position: u32, line: u32, file: Option<&str>) {
        let current = || self.locate(Span::new(position, position)).map(|location| location.file);
        let file = Name::from(file.or_else(current).unwrap_or_default());
        let at = self.renumberings.partition_point(|earlier| earlier.position <= position);
        self.renumberings.insert(at, Renumbering { position, file, line });
    }

    pub fn files(&self) -> impl DoubleEndedIterator<Item = (FileId, &File)> {
        self.files.iter().map(|(id, file)| (id, &**file))
    }

    /// The file in which `span` starts.
    pub fn file_of(&self, span: Span) -> Option<FileId> {
        let after = self.starts.partition_point(|&(start, _)| start <= span.start);
        if span.start >= Self::FIRST_PLACE {
            return None;
        }
        Some(self.starts[after.checked_sub(1)?].1)
    }

    /// The text of `span`; empty if it does not lie within one file.
    pub fn text(&self, span: Span) -> &str {
        let text = self.file_of(span).map(|id| &self.files[id]).and_then(|file| {
            file.text
                .get((span.start - file.start) as usize..span.end.checked_sub(file.start)? as usize)
        });
        text.unwrap_or_default()
    }

    pub fn locate(&self, span: Span) -> Option<Location<'_>> {
        let written = self.locate_as_written(span)?;
        let earlier = &self.renumberings[..self.renumberings.partition_point(|it| it.position <= span.start)];
        let file = self.file_of(span).map(|file| &self.files[file]);
        Some(match earlier.last().zip(file).filter(|(it, file)| it.position >= file.start) {
            Some((it, file)) => {
                let line = it.line.saturating_add(written.line - 1 - file.line_of(it.position).0);
                Location { file: &it.file, line, ..written }
            }
            None => written,
        })
    }

    /// Like [`Self::locate`], whatever `#line` says.
    pub fn locate_as_written(&self, span: Span) -> Option<Location<'_>> {
        if let Some(place) = span.start.checked_sub(Self::FIRST_PLACE) {
            let (file, line, column) = self.places.get(place as usize)?;
            return Some(Location { file, line: *line, column: *column, text: "" });
        }
        let file = &self.files[self.file_of(span)?];
        let (line, line_start) = file.line_of(span.start);
        let before = &file.text[line_start..file.text.floor_char_boundary((span.start - file.start) as usize)];
        let text = file.text[line_start..].split(['\n', '\r']).next().unwrap_or_default();
        let column = before.chars().count() as u32 + 1;
        Some(Location { file: &file.name, line: line + 1, column, text })
    }
}

impl std::ops::Index<FileId> for SourceMap {
    type Output = Arc<File>;

    fn index(&self, id: FileId) -> &Arc<File> {
        &self.files[id]
    }
}

#[cfg(test)]
mod tests {
    use super::{SourceMap, Span};

    #[test]
    fn locates_across_files_and_line_directives() {
        let mut sources = SourceMap::default();
        sources.add("a", "\u{feff}one\r\ntwo\nthree").unwrap();
        let second = sources.add("b", "é x").unwrap();
        sources.renumber(6, 40, Some("c"));
        let place = |position| {
            let location = sources.locate(Span::new(position, position)).unwrap();
            (location.file, location.line, location.column, location.text)
        };
        assert_eq!(place(2), ("a", 1, 2, "one"));
        assert_eq!(place(11), ("c", 41, 2, "three"));
        assert_eq!(place(sources[second].start + 3), ("b", 1, 3, "é x"));
        assert_eq!(sources.locate(Span::NONE), None);
    }
}
