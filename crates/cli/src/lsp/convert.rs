//! Between the protocol's URIs, lines and UTF-16 columns, and the compiler's paths and bytes.

use std::path::PathBuf;

use lsp_types::{Position, Range, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~')
    .remove(b':');

/// `None` for what is no file, such as a buffer that has never been saved.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let path = percent_decode_str(uri.as_str().strip_prefix("file://")?).decode_utf8_lossy();
    // On Windows a slash comes before the drive, and a host is part of the path.
    let path = match path.strip_prefix('/') {
        Some(rest) if cfg!(windows) => rest.to_owned(),
        Some(_) => path.into_owned(),
        None => format!("//{path}"),
    };
    Some(PathBuf::from(path).components().collect())
}

/// What the compiler calls the document.
pub fn name_of(uri: &Uri) -> String {
    path_of(uri).map_or_else(|| uri.as_str().into(), |path| path.to_string_lossy().into_owned())
}

pub fn uri_of(path: &str) -> Option<Uri> {
    let path = if cfg!(windows) {
        format!("/{}", path.replace('\\', "/"))
    } else {
        path.into()
    };
    format!("file://{}", utf8_percent_encode(&path, ESCAPED)).parse().ok()
}

/// A text, and where its lines start.
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let ends = text
            .match_indices(['\n', '\r'])
            .filter(|&(at, _)| !text[at..].starts_with("\r\n"));
        Self { text, starts: [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect() }
    }

    /// A position past the end of its line means that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let mut units = 0;
        let mut characters = self.text[start..].char_indices();
        let found = characters.find(|&(_, character)| {
            units += character.len_utf16();
            units > position.character as usize || matches!(character, '\n' | '\r')
        });
        found.map_or(self.text.len(), |(at, _)| start + at)
    }

    fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        Position::new(line as u32, self.text[self.starts[line]..offset].encode_utf16().count() as u32)
    }

    pub fn range(&self, bytes: &std::ops::Range<usize>) -> Range {
        Range::new(self.position(bytes.start), self.position(bytes.end))
    }
}
