//! The versions of MSL, and what came with which.

use std::fmt;

use base::{Diagnostic, Span};

use super::{Options, Platform};

/// A version of MSL, from `1.1` to `4.0`. The default is `3.0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub(super) u32, pub(super) u32);

impl Version {
    /// That version, if there is one.
    pub fn new(major: u32, minor: u32) -> Option<Self> {
        matches!((major, minor), (1, 1 | 2) | (2, 0..=4) | (3, 0..=2) | (4, 0)).then_some(Self(major, minor))
    }

    /// Whether memory can be ordered without waiting for other threads.
    #[doc(hidden)]
    pub fn has_fences(self) -> bool {
        self >= Self(3, 2)
    }
}

impl Default for Version {
    fn default() -> Self {
        Self(3, 0)
    }
}

impl std::str::FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let version = raise::settings::major_and_minor(text).and_then(|(major, minor)| Self::new(major, minor));
        version.ok_or_else(|| format!("`{text}` is no version of MSL: use 1.1, 1.2, 2.0 to 2.4, 3.0 to 3.2, or 4.0"))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MSL {}.{}", self.0, self.1)
    }
}

/// The major and the minor version that brought something to macOS, and those that brought it to iOS.
pub(super) type Since = [(u32, u32); 2];

impl Options {
    fn first_version(&self, [macos, ios]: Since) -> Version {
        let (major, minor) = if self.platform == Platform::Ios { ios } else { macos };
        Version(major, minor)
    }

    pub(super) fn offers(&self, since: Since) -> bool {
        self.version >= self.first_version(since)
    }

    /// Refuses `what` before the version that brought it.
    pub(super) fn require(&self, what: &str, since: Since) -> base::Result<()> {
        if self.offers(since) { Ok(()) } else { Err(self.refuse(what, since)) }
    }

    /// The error for `what`, which came after the chosen version.
    pub(super) fn refuse(&self, what: &str, since: Since) -> Diagnostic {
        let error = Diagnostic::error(Span::NONE, format!("{} cannot express {what}", self.version));
        error.hint(format!("{} can", self.first_version(since)))
    }
}
