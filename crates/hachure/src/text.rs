//! The options of the targets that are source text.

pub use text_out::glsl::{Options as GlslOptions, Version as GlslVersion};
pub use text_out::hlsl::{Options as HlslOptions, Version as ShaderModel};
pub use text_out::msl::{Options as MslOptions, Platform as MslPlatform, Version as MslVersion};
pub use text_out::wgsl::{Format as WgslFormat, Options as WgslOptions};
pub use text_out::{ClipDepth, Options, Remap, ResourceClass, Slot};

use crate::Target;

/// The version after the colon of `--to`, as the options of its target.
pub(crate) fn target(language: &str, version: Option<&str>) -> Result<Option<Target>, String> {
    fn parsed<V: std::str::FromStr<Err = String> + Default>(version: Option<&str>) -> Result<V, String> {
        version.map_or_else(|| Ok(V::default()), str::parse)
    }
    let (mut glsl, mut msl, mut hlsl) = (GlslOptions::default(), MslOptions::default(), HlslOptions::default());
    Ok(Some(match language {
        "glsl" => {
            glsl.version = parsed(version)?;
            Target::Glsl(glsl)
        }
        "msl" => {
            msl.version = parsed(version)?;
            Target::Msl(msl)
        }
        "hlsl" => {
            hlsl.version = parsed(version)?;
            Target::Hlsl(hlsl)
        }
        _ => return Ok(None),
    }))
}

/// Writes a module with one entry point.
pub(crate) fn write(
    module: ir::Module,
    sources: &base::SourceMap,
    target: &Target,
    common: &Options,
) -> base::Result<text_out::Output> {
    match target {
        Target::Glsl(options) if cfg!(feature = "glsl-out") => text_out::glsl::write(module, sources, common, options),
        Target::Msl(options) if cfg!(feature = "msl-out") => text_out::msl::write(module, sources, common, options),
        Target::Hlsl(options) if cfg!(feature = "hlsl-out") => text_out::hlsl::write(module, sources, common, options),
        Target::Wgsl(options) if cfg!(feature = "wgsl-out") => text_out::wgsl::write(module, common, options),
        _ => Err(base::Diagnostic::error(base::Span::NONE, "hachure was built without the feature for this target")),
    }
}
