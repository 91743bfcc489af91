//! The options of the targets that are source text.

pub use text_out::glsl::Options as GlslOptions;
pub use text_out::hlsl::Options as HlslOptions;
pub use text_out::msl::Options as MslOptions;
pub use text_out::{ClipDepth, Options, Remap, ResourceClass, Slot};

/// The version after the colon of `--to`, as the options of its target.
pub(crate) fn target(language: &str, version: Option<&str>) -> Result<Option<crate::Target>, String> {
    let _ = (language, version);
    Ok(None)
}

/// Writes a module with one entry point.
pub(crate) fn write(
    module: ir::Module,
    sources: &base::SourceMap,
    target: &crate::Target,
    options: &Options,
) -> base::Result<text_out::Output> {
    let _ = (module, sources, target, options);
    Err(base::Diagnostic::unsupported(base::Span::NONE, "this target"))
}
