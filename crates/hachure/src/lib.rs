//! A shader compiler. Read a [`Shader`] once, then write it to any number of [`Target`]s.
//!
//! ```
//! use hachure::{Options, ReadOptions, Shader};
//!
//! let source = "float4 main(float4 color : COLOR) : SV_Target { return color * 0.5; }";
//! let shader = Shader::read("tint.hlsl", source.as_bytes(), &ReadOptions::default())?;
//! let metal = shader.write(&"msl".parse()?, &Options::default())?;
//! assert!(metal.text().is_some_and(|text| text.contains("fragment ")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(missing_docs)]
#![cfg_attr(
    not(feature = "compile"),
    allow(
        dead_code,
        unused_imports,
        unused_variables,
        unused_mut,
        clippy::large_enum_variant,
        reason = "a build with few languages leaves unused some of what they share; the whole build is held to these"
    )
)]

#[cfg(feature = "analysis")]
pub mod analysis;
mod compiler;
mod diagnostic;
#[cfg(feature = "dxil-out")]
pub mod dxil;
mod edits;
#[cfg(feature = "glsl-in")]
pub mod glsl;
#[cfg(feature = "hlsl-in")]
pub mod hlsl;
mod include;
mod options;
mod output;
pub mod pipeline;
#[cfg(any(feature = "hlsl-in", feature = "glsl-in"))]
mod preprocessing;
mod read;
#[cfg(feature = "hlsl-in")]
mod readings;
pub mod reflection;
#[cfg(feature = "run")]
pub mod run;
mod settings;
mod shader;
mod steady;
mod target;
pub mod text;
#[cfg(feature = "wgsl-in")]
pub mod wgsl;
mod write;

pub use compiler::Compiler;
pub use diagnostic::{Diagnostic, Error, Location, Severity};
#[doc(hidden)]
pub use edits::Edits;
pub use include::{FileIncluder, Includer, Quoting, read_source};
pub use options::{Optimization, Options};
pub use output::Output;
pub use pipeline::Pipeline;
pub use read::{Language, ReadOptions, Stage, preprocess};
pub use settings::{Setting, SettingScope, SettingValue, Settings, WarningFilter};
pub use shader::Shader;
pub use spirv::{AssembleOptions, DisassembleOptions, Version as SpirvVersion};
pub use spirv_ir::{DebugInfo, Environment, Options as SpirvOptions};
pub use target::Target;
