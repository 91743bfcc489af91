//! The options of the targets that are source text.

pub use ir::Binding;
pub use raise::{ClipDepth, Options, Remap, ResourceClass, Slot, StageOutput};
#[cfg(feature = "glsl-out")]
#[doc(hidden)]
pub use text_out::glsl::Joined;
#[cfg(feature = "glsl-out")]
pub use text_out::glsl::{
    BaseInstance, FollowSource, Options as GlslOptions, PixelFormat, Substitute, Version as GlslVersion,
};
#[cfg(feature = "hlsl-out")]
pub use text_out::hlsl::{Attribute as HlslAttribute, Options as HlslOptions, RegisterKind, Version as ShaderModel};
#[cfg(feature = "msl-out")]
pub use text_out::msl::{
    Lane as MslLane, Options as MslOptions, Platform as MslPlatform, Rasterization as MslRasterization,
    Subgroups as MslSubgroups, Varying as MslVarying, Version as MslVersion, Views as MslViews,
};
#[cfg(feature = "wgsl-out")]
pub use text_out::wgsl::{Format as WgslFormat, Options as WgslOptions};

use crate::Target;

/// The target in `language`, with the version that follows the colon of `--to`.
pub(crate) fn target(language: &str, version: Option<&str>) -> Result<Option<Target>, String> {
    match (language, version) {
        #[cfg(feature = "glsl-out")]
        ("glsl", _) => {
            let mut options = GlslOptions::default();
            options.version = version.map_or(Ok(options.version), str::parse)?;
            Ok(Some(Target::Glsl(options)))
        }
        #[cfg(feature = "msl-out")]
        ("msl", _) => {
            let mut options = MslOptions::default();
            options.version = version.map_or(Ok(options.version), str::parse)?;
            Ok(Some(Target::Msl(options)))
        }
        #[cfg(feature = "hlsl-out")]
        ("hlsl", _) => {
            let mut options = HlslOptions::default();
            options.version = version.map_or(Ok(options.version), str::parse)?;
            Ok(Some(Target::Hlsl(options)))
        }
        #[cfg(feature = "wgsl-out")]
        ("wgsl", None) => Ok(Some(Target::Wgsl(WgslOptions::default()))),
        _ if matches!((language, version), ("glsl" | "msl" | "hlsl", _) | ("wgsl", None)) => {
            Err(format!("hachure was built without the feature `{language}-out`"))
        }
        _ => Ok(None),
    }
}

/// Writes a module with one entry point.
pub(crate) fn write(
    mut module: ir::Module,
    sources: &base::SourceMap,
    target: &Target,
    common: &Options,
) -> base::Result<text_out::Output> {
    use raise::guarantees::{self, Languages};
    let language = match target {
        #[cfg(feature = "glsl-out")]
        Target::Glsl(options) => text_out::glsl::language(options),
        #[cfg(feature = "hlsl-out")]
        Target::Hlsl(_) => Languages::HLSL,
        #[cfg(feature = "msl-out")]
        Target::Msl(_) => Languages::MSL,
        _ => Languages::WGSL,
    };
    let has_fences = match target {
        #[cfg(feature = "msl-out")]
        Target::Msl(options) => options.version.has_fences(),
        _ => language != Languages::WGSL,
    };
    if has_fences {
        raise::run(&mut module, raise::fence_atomics)?;
    }
    let mut warnings = guarantees::check(&module, language)?;
    let mut output: text_out::Output = match (target, module, sources, common) {
        #[cfg(feature = "glsl-out")]
        (Target::Glsl(options), module, ..) => text_out::glsl::write(module, sources, common, options),
        #[cfg(feature = "msl-out")]
        (Target::Msl(options), module, ..) => text_out::msl::write(module, sources, common, options),
        #[cfg(feature = "hlsl-out")]
        (Target::Hlsl(options), module, ..) => text_out::hlsl::write(module, sources, common, options),
        #[cfg(feature = "wgsl-out")]
        (Target::Wgsl(options), module, ..) => text_out::wgsl::write(module, common, options),
        _ => Err(base::Diagnostic::error(base::Span::NONE, "this target is not source text")),
    }?;
    output.warnings.append(&mut warnings);
    Ok(output)
}

/// The slots that [`write()`] would give for the module that `survey` was taken of.
pub(crate) fn slots(survey: &raise::Survey, target: &Target, common: &Options) -> base::Result<Vec<Slot>> {
    match target {
        #[cfg(feature = "glsl-out")]
        Target::Glsl(options) => text_out::glsl::slots(survey, common, options),
        #[cfg(feature = "msl-out")]
        Target::Msl(options) => text_out::msl::slots(survey, common, options),
        #[cfg(feature = "wgsl-out")]
        Target::Wgsl(options) => text_out::wgsl::slots(survey, common, options),
        #[cfg(feature = "hlsl-out")]
        Target::Hlsl(options) => text_out::hlsl::slots(survey, common, options),
        #[cfg(feature = "dxil-out")]
        Target::Dxil(options) | Target::DxilAssembly(options) => dxil_out::slots(survey, common, options),
        _ => Ok(Vec::new()),
    }
}

/// The names in a module with one entry point that [`write()`] cannot keep.
pub(crate) fn renamed(module: &ir::Module, target: &Target) -> text_out::common::Renamed {
    match (target, module) {
        #[cfg(feature = "glsl-out")]
        (Target::Glsl(options), module) => text_out::glsl::renamed(module, options),
        #[cfg(feature = "msl-out")]
        (Target::Msl(_), module) => text_out::msl::renamed(module),
        #[cfg(feature = "wgsl-out")]
        (Target::Wgsl(_), module) => text_out::wgsl::renamed(module),
        #[cfg(feature = "hlsl-out")]
        (Target::Hlsl(_), module) => text_out::hlsl::renamed(module),
        _ => Vec::new(),
    }
}

/// What [`write()`] calls a block of constants that has no slot.
pub(crate) fn slotless_name(module: &ir::Module, global: ir::Global, target: &Target) -> base::Name {
    match target {
        #[cfg(feature = "glsl-out")]
        Target::Glsl(options) => text_out::glsl::slotless_name(module, global, options),
        _ => {
            let name = raise::slots::outside_name(module, global);
            let mut renamed = renamed(module, target).into_iter();
            renamed
                .find(|(old, _)| old == name)
                .map_or_else(|| name.clone(), |(_, new)| new)
        }
    }
}
