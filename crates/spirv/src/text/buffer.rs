//! The buffer that text is printed into. It holds bytes, because a module's strings need not be UTF-8.

use std::fmt;
use std::io::Write;

use base::{Result, Span, limits};

#[derive(Default)]
pub struct Buffer(pub Vec<u8>);

impl Buffer {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn push(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.0.extend_from_slice(text.as_ref());
        self
    }

    pub fn clear(&mut self) -> &mut Self {
        self.0.clear();
        self
    }

    pub fn name_or_number(&mut self, name: Option<&str>, number: u32) -> &mut Self {
        match name {
            Some(name) => self.push(name),
            None => self.decimal(number),
        }
    }

    /// Refuses text that is too long to be read back. A long name that is often used makes much of a small module.
    pub fn check_size(&self) -> Result<()> {
        limits::INPUT_BYTES.check(self.len(), Span::NONE)
    }

    pub fn spaces(&mut self, count: usize) -> &mut Self {
        self.0.resize(self.len() + count, b' ');
        self
    }

    /// Several times faster than `write!`, and most of a module is numbers.
    pub fn decimal(&mut self, value: impl Into<u64>) -> &mut Self {
        let (mut value, start) = (value.into(), self.len());
        loop {
            self.0.push(b'0' + (value % 10) as u8);
            value /= 10;
            if value == 0 {
                self.0[start..].reverse();
                return self;
            }
        }
    }

    /// Pads what was printed since `start` on its left, to `width` bytes.
    pub fn align_right(&mut self, start: usize, width: usize) {
        let end = self.len();
        let padding = width.saturating_sub(end - start);
        self.spaces(padding);
        self.0.copy_within(start..end, start + padding);
        self.0[start..start + padding].fill(b' ');
    }

    /// Makes `write!` work, with no error to handle.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        self.0.write_fmt(arguments).expect("a vector takes any bytes");
    }

    pub fn into_string(self) -> String {
        String::from_utf8(self.0).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }
}
