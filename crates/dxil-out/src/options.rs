//! The choices that only DXIL has.

use raise::direct3d;

/// The options of the DXIL target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The shader model that the container asks of the device.
    pub version: Version,
    /// Writes a library whatever the stages are. Those of ray tracing always make one.
    pub library: bool,
    /// In a library, gives no register to a resource that names none, as DXC does, so that linking can choose one.
    pub leave_unbound: bool,
    /// A root signature in HLSL's language for them, which stands in for any `[RootSignature]`.
    pub root_signature: Option<String>,
    /// The form in which the root signature is stored.
    pub root_signature_version: RootSignatureVersion,
    /// Checks the root signature against the shader, and leaves it out.
    pub strip_root_signature: bool,
    /// Writes a container that holds nothing but the root signature.
    pub only_root_signature: bool,
    /// Leaves out the names of resources and the members of buffers, which only reflection reads.
    pub strip_reflection: bool,
    /// Promises the driver that every resource is bound whenever the shader runs.
    pub all_resources_bound: bool,
    /// Tells the driver that two writable views may be of one resource. Before shader model 6.7 it assumes that.
    pub resources_may_alias: bool,
    /// Asks the driver not to optimize.
    pub skip_driver_optimization: bool,
    /// What becomes of the smallest 32-bit floats. Anything but the default needs shader model 6.2.
    pub denormals: Denormals,
}

impl Options {
    /// What the passes that are shared with HLSL go by.
    #[doc(hidden)]
    pub fn for_direct3d(&self) -> direct3d::Options {
        let mut options = direct3d::Options::default();
        options.version = self.version.model();
        options
    }
}

/// A shader model, from `6.0` to `6.8`. The default is `6.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub(crate) minor: u32,
}

impl Version {
    /// That shader model, if DXIL has it.
    pub fn new(major: u32, minor: u32) -> Option<Self> {
        (major == 6 && minor <= 8).then_some(Self { minor })
    }

    /// The major and minor numbers.
    pub fn numbers(self) -> (u32, u32) {
        (6, self.minor)
    }

    pub(crate) fn model(self) -> direct3d::Version {
        direct3d::Version(6, self.minor)
    }
}

impl std::str::FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let version = text
            .split_once('.')
            .and_then(|(major, minor)| Self::new(major.parse().ok()?, minor.parse().ok()?));
        version.ok_or_else(|| format!("`{text}` is no shader model of DXIL: use 6.0 to 6.8"))
    }
}

/// A version of the binary form of root signatures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RootSignatureVersion {
    /// 1.0, in which descriptors have no flags.
    V1_0,
    /// 1.1.
    #[default]
    V1_1,
}

/// What arithmetic does with floats that are too small to be normal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Denormals {
    /// Whatever the device likes.
    #[default]
    Any,
    /// They are kept.
    Preserve,
    /// They become zero.
    Flush,
}
