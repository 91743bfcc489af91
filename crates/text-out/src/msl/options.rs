//! The versions of MSL, and the choices that only it has.

use std::fmt;

use base::{Diagnostic, Span};

/// The options of the MSL target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The oldest version that must accept the output.
    pub version: Version,
    /// Where the output will run.
    pub platform: Platform,
    /// Gathers each descriptor set in an argument buffer, whose slot is the set's number.
    pub argument_buffers: bool,
    /// Reads a subpass input from the colour attachment of its index, instead of from a texture.
    pub framebuffer_fetch: bool,
    /// Makes a vertex shader a kernel that writes its outputs to a buffer, for a tessellation control kernel to read.
    pub vertex_for_tessellation: bool,
    /// Says that patches are triangles, for a control shader that leaves that to the evaluation shader. Else, quads.
    pub triangle_patches: bool,
}

/// A family of Apple's systems.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Platform {
    /// macOS.
    #[default]
    MacOs,
    /// iOS and its relatives.
    Ios,
}

/// A version of MSL, from `1.2` to `3.2`. The default is `3.0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub(super) u32, pub(super) u32);

impl Version {
    /// That version, if there is one.
    pub fn new(major: u32, minor: u32) -> Option<Self> {
        matches!((major, minor), (1, 2) | (2, 0..=4) | (3, 0..=2)).then_some(Self(major, minor))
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
        let version = text
            .split_once('.')
            .and_then(|(major, minor)| Self::new(major.parse().ok()?, minor.parse().ok()?));
        version.ok_or_else(|| format!("`{text}` is no version of MSL: use 1.2, 2.0 to 2.4, or 3.0 to 3.2"))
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
