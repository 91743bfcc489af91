//! The dialects of GLSL.

use std::fmt;

/// A dialect of GLSL, such as `vulkan`, `330` or `es300`. The default is `450`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    pub(super) number: u32,
    pub(super) es: bool,
    pub(crate) vulkan: bool,
}

impl Version {
    const DESKTOP: [u32; 12] = [120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];
    const EMBEDDED: [u32; 4] = [100, 300, 310, 320];

    /// GLSL 4.60 with Vulkan's sets, push constants, specialization constants and separate samplers.
    pub const VULKAN: Self = Self { number: 460, es: false, vulkan: true };

    /// OpenGL's GLSL, if there is such a version.
    pub fn desktop(number: u32) -> Option<Self> {
        Self::DESKTOP
            .contains(&number)
            .then_some(Self { number, es: false, vulkan: false })
    }

    /// OpenGL ES's and WebGL's ESSL, if there is such a version.
    pub fn es(number: u32) -> Option<Self> {
        Self::EMBEDDED
            .contains(&number)
            .then_some(Self { number, es: true, vulkan: false })
    }

    /// This version with Vulkan's rules, which need GLSL 1.40 or ESSL 3.10.
    pub fn for_vulkan(self) -> Option<Self> {
        self.at_least(140, 310).then_some(Self { vulkan: true, ..self })
    }

    /// Whether this is GLSL `desktop` or ESSL `es`, or later.
    pub(super) fn at_least(self, desktop: u32, es: u32) -> bool {
        self.number >= if self.es { es } else { desktop }
    }

    /// Whether it has `attribute` and `varying`, and no unsigned integers.
    pub(super) fn is_legacy(self) -> bool {
        !self.at_least(130, 300)
    }
}

impl Default for Version {
    fn default() -> Self {
        Self { number: 450, es: false, vulkan: false }
    }
}

impl std::str::FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let version = match text.strip_prefix("es") {
            _ if text == "vulkan" => Some(Self::VULKAN),
            Some(number) => number.parse().ok().and_then(Self::es),
            None => text.parse().ok().and_then(Self::desktop),
        };
        version.ok_or_else(|| {
            format!("`{text}` is no version of GLSL: use vulkan, 120 to 150, 330, 400 to 460, es100, or es300 to es320")
        })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let language = if self.es { "ESSL" } else { "GLSL" };
        let prefix = if self.vulkan { "Vulkan " } else { "" };
        write!(f, "{prefix}{language} {}.{:02}", self.number / 100, self.number % 100)
    }
}
