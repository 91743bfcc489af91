//! What a run has used of its limits.

use base::{Result, Span, limits};

#[derive(Clone, Copy, Default)]
pub struct Spent {
    includes: usize,
    /// Counts a file each time it is read.
    bytes: usize,
    /// The deepest that includes have nested.
    depth: usize,
    /// Tokens that macros copied, and bytes of the tokens that `#` and `##` made.
    macro_work: usize,
    /// Those that have gone to a shared prefix, and so are no longer in the output.
    pub tokens: usize,
}

impl Spent {
    /// What it takes to include one file of so many `bytes`.
    pub fn of_file(bytes: usize) -> Self {
        Self { includes: 1, bytes, ..Self::default() }
    }

    /// Counts a file of so many `bytes` that is included at `span`, inside `depth` others.
    pub fn include(&mut self, bytes: usize, depth: usize, span: Span) -> Result<()> {
        self.includes += 1;
        self.bytes += bytes;
        self.depth = self.depth.max(depth + 1);
        self.check(span)
    }

    pub fn expand(&mut self, work: usize, span: Span) -> Result<()> {
        self.macro_work += work;
        limits::MACRO_TOKENS.check(self.macro_work, span)
    }

    /// This and what a file took that is included inside `depth` others, if that is within the limits.
    pub fn then(self, file: Self, depth: usize) -> Option<Self> {
        let sum = Self {
            includes: self.includes + file.includes,
            bytes: self.bytes + file.bytes,
            depth: self.depth.max(depth + 1 + file.depth),
            macro_work: self.macro_work + file.macro_work,
            tokens: self.tokens + file.tokens,
        };
        let fits = sum.macro_work <= limits::MACRO_TOKENS.max && sum.tokens <= limits::TOKENS.max;
        (fits && sum.check(Span::NONE).is_ok()).then_some(sum)
    }

    /// How many more tokens the output may have.
    pub fn room(&self) -> usize {
        limits::TOKENS.max - self.tokens
    }

    fn check(&self, span: Span) -> Result<()> {
        limits::INCLUDE_DEPTH.check(self.depth, span)?;
        limits::INCLUDE_COUNT.check(self.includes, span)?;
        limits::INPUT_BYTES.check(self.bytes, span)
    }
}
