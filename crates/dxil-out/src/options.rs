//! The choices that only DXIL has.

use raise::direct3d::{self, Version};

/// The options of the DXIL target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The shader model that the container asks of the device, from 6.0 on.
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
    /// What the driver is asked to do with a branch that has neither `[branch]` nor `[flatten]`.
    pub branches: Branches,
    /// What becomes of the smallest 32-bit floats. Anything but the default needs shader model 6.2.
    pub denormals: Denormals,
    #[doc(hidden)]
    pub invocation: Invocation,
}

/// What DXC's command line leaves in debug information.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Invocation {
    pub arguments: Vec<String>,
    /// Each as `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The file in which a debugger is to look. Without one it is named after the hash.
    pub database: Option<String>,
    /// Whether the hash covers the debug information, so that two sources with the same code differ.
    pub hashes_source: bool,
}

impl Options {
    /// Refuses a shader model from before DXIL.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), String> {
        if self.version.major() < 6 {
            return Err(format!("{} has no DXIL: use 6.0 to 6.8", self.version));
        }
        Ok(())
    }

    /// What the passes that are shared with HLSL go by.
    #[doc(hidden)]
    pub fn for_direct3d(&self) -> direct3d::Options {
        let mut options = direct3d::Options::default();
        options.version = self.version;
        options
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

/// Whether a branch is to stay one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Branches {
    /// Whatever the driver likes.
    #[default]
    Any,
    /// As with `[branch]`.
    Keep,
    /// As with `[flatten]`.
    Flatten,
}
