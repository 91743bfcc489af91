//! The shader models, and the choices that only HLSL has.

use std::fmt;

/// The options of the HLSL target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The oldest shader model that must accept the output.
    pub version: Version,
    /// Writes `[[vk::binding]]`, `[[vk::location]]` and the like, so that the text compiles back to the same interface.
    pub vulkan_attributes: bool,
}

/// A shader model, from `5.0` to `6.8`. The default is `6.0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(#[doc(hidden)] pub u32, #[doc(hidden)] pub u32);

impl Version {
    /// That shader model, if there is one.
    pub fn new(major: u32, minor: u32) -> Option<Self> {
        matches!((major, minor), (5, 0..=1) | (6, 0..=8)).then_some(Self(major, minor))
    }
}

impl Default for Version {
    fn default() -> Self {
        Self(6, 0)
    }
}

impl std::str::FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let version = text
            .split_once('.')
            .and_then(|(major, minor)| Self::new(major.parse().ok()?, minor.parse().ok()?));
        version.ok_or_else(|| format!("`{text}` is no shader model: use 5.0, 5.1, or 6.0 to 6.8"))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "shader model {}.{}", self.0, self.1)
    }
}

impl Options {
    /// Refuses `what` before the shader model that brought it.
    #[doc(hidden)]
    pub fn require(&self, what: &str, first: Version) -> base::Result<()> {
        if self.version >= first {
            return Ok(());
        }
        let error = base::Diagnostic::error(base::Span::NONE, format!("{} cannot express {what}", self.version));
        Err(error.hint(format!("{first} can")))
    }

    /// Like [`Self::require`], for what glslang takes to Vulkan whatever the shader model.
    #[doc(hidden)]
    pub fn require_for_direct3d(&self, what: &str, first: Version) -> base::Result<()> {
        if self.vulkan_attributes { Ok(()) } else { self.require(what, first) }
    }

    /// Whether the output is for FXC, which stops at shader model 5.1.
    #[doc(hidden)]
    pub fn is_for_fxc(&self) -> bool {
        self.version < Version(6, 0)
    }
}
