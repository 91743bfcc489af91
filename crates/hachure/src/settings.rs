//! Options by name, for callers that have only strings: the C interface, the browser and `include_shader!`.

use crate::{DebugInfo, Optimization, Options, ReadOptions};

/// All the options of one compilation.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// How to read.
    pub read: ReadOptions,
    /// How to write.
    pub write: Options,
}

impl Settings {
    /// Sets an option by the name that the command has for it.
    ///
    /// | Key | Value |
    /// |---|---|
    /// | `from`, `entry`, `stage`, `rename-entry` | as for the command |
    /// | `define` | `NAME` or `NAME=BODY`; each adds one |
    /// | `specialize` | `CONSTANT=VALUE`; each adds one |
    /// | `optimize` | `none`, `speed` or `size` |
    /// | `hlsl-platform` | `vulkan` or `direct3d` |
    /// | `debug` | `none`, `lines` or `full` |
    /// | `robust`, `freeze`, `strip-names`, `keep-bindings`, `strip-unused`, `flip-y` | `true` or `false` |
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let Self { read, write } = self;
        let refused = || format!("`{value}` is not a value of `{key}`");
        let flag = || value.parse::<bool>().map_err(|_| refused());
        let pair = value.split_once('=').map(|(name, value)| (name.to_string(), value.to_string()));
        match (key, value) {
            ("from", _) => read.language = Some(value.parse()?),
            ("entry", _) => read.entry = Some(value.into()),
            ("stage", _) => read.stage = Some(value.parse()?),
            ("define", _) => read.defines.push(pair.unwrap_or((value.into(), "1".into()))),
            ("rename-entry", _) => write.rename_entry = Some(value.into()),
            ("specialize", _) => write.specialize.push(pair.ok_or_else(refused)?),
            ("optimize", "none") => write.optimization = Optimization::None,
            ("optimize", "speed") => write.optimization = Optimization::Speed,
            ("optimize", "size") => write.optimization = Optimization::Size,
            ("debug", "none") => write.spirv.debug = DebugInfo::None,
            ("debug", "lines") => write.spirv.debug = DebugInfo::Lines,
            ("debug", "full") => write.spirv.debug = DebugInfo::NonSemantic,
            #[cfg(feature = "hlsl-in")]
            ("hlsl-platform", "vulkan") => read.platform = Some(crate::hlsl::Platform::Vulkan),
            #[cfg(feature = "hlsl-in")]
            ("hlsl-platform", "direct3d") => read.platform = Some(crate::hlsl::Platform::Direct3D),
            ("optimize" | "debug" | "hlsl-platform", _) => return Err(refused()),
            ("robust", _) => write.robust = flag()?,
            ("freeze", _) => write.freeze_specializations = flag()?,
            ("strip-names", _) => write.spirv.strip_names = flag()?,
            ("keep-bindings", _) => write.text.keep_bindings = flag()?,
            ("strip-unused", _) => write.text.strip_unused = flag()?,
            ("flip-y", _) => write.text.flip_y = flag()?,
            _ => return Err(format!("there is no option `{key}`")),
        }
        Ok(())
    }
}
