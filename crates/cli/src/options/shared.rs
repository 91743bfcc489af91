//! The options that one shader and a pipeline have in common.

use std::path::PathBuf;

use hachure::{DebugInfo, Language, Optimization};

use super::{glsl, hlsl, text, wgsl};
use crate::job::{Depfile, Failure, Job, Warnings};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// hlsl, glsl, wgsl, spirv or spvasm [default: by contents or extension]
    #[arg(long, value_name = "LANGUAGE")]
    from: Option<Language>,
    /// Give the entry point this name in the output
    #[arg(long, value_name = "NAME")]
    rename_entry: Option<String>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=BODY]")]
    defines: Vec<String>,
    /// Look for includes here
    #[arg(short = 'I', value_name = "DIRECTORY")]
    include_directories: Vec<PathBuf>,
    /// Optimise; -Os for size, -O0 not at all
    #[arg(short = 'O', value_name = "s|0", num_args = 0..=1, require_equals = true, default_missing_value = "", value_parser = ["", "s", "0"], hide_possible_values = true)]
    optimize: Option<String>,
    /// Keep source text and lines; -gV adds NonSemantic.Shader.DebugInfo
    #[arg(short = 'g', value_name = "V", num_args = 0..=1, require_equals = true, default_missing_value = "", value_parser = ["", "V"], hide_possible_values = true)]
    debug: Option<String>,
    /// Leave names out of SPIR-V
    #[arg(long)]
    strip_names: bool,
    /// Refuse SPIR-V that needs any other extension; KHR stands for all of Khronos's
    #[arg(long, value_name = "EXTENSION")]
    allow_extension: Vec<String>,
    /// Clamp every index, texel coordinate and level
    #[arg(long)]
    robust: bool,
    /// Set the default of a specialization constant or override, given by id or name
    #[arg(long, value_name = "CONSTANT=VALUE", value_parser = assignment)]
    specialize: Vec<(String, String)>,
    /// Make specialization constants ordinary ones
    #[arg(long)]
    freeze: bool,
    /// Write the files that the outputs depend on, for Make or Ninja
    #[arg(long, value_name = "PATH")]
    depfile: Option<PathBuf>,
    /// Count warnings as errors
    #[arg(long)]
    warnings_as_errors: bool,
    /// Give no advice, such as to compile the stages together
    #[arg(long)]
    no_notes: bool,
    /// How errors and warnings are written
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    message_format: crate::messages::Format,
    #[command(flatten)]
    hlsl: hlsl::Arguments,
    #[command(flatten)]
    glsl: glsl::Arguments,
    #[command(flatten)]
    wgsl: wgsl::Arguments,
    #[command(flatten)]
    text: text::Arguments,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.into(), value.into()))
        .ok_or("it has no `=`")
}

impl Arguments {
    /// Takes a job that has its products.
    pub fn apply(self, job: &mut Job) -> Result<(), Failure> {
        for definition in &self.defines {
            job.define(definition);
        }
        job.read.language = self.from;
        job.include_directories = self.include_directories;
        job.options.optimization = match self.optimize.as_deref() {
            None | Some("0") => Optimization::None,
            Some("s") => Optimization::Size,
            Some(_) => Optimization::Speed,
        };
        job.options.spirv.debug = match self.debug.as_deref() {
            None => DebugInfo::None,
            Some("V") => DebugInfo::NonSemantic,
            Some(_) => DebugInfo::Lines,
        };
        job.options.spirv.strip_names = self.strip_names;
        job.options.spirv.allowed_extensions = self.allow_extension;
        (job.options.robust, job.options.rename_entry) = (self.robust, self.rename_entry);
        (job.options.specialize, job.options.freeze_specializations) = (self.specialize, self.freeze);
        job.depfile = self
            .depfile
            .map(|path| Depfile { destination: Some(path), targets: Vec::new() });
        job.warnings = if self.warnings_as_errors { Warnings::Fatal } else { Warnings::Shown };
        job.shows_notes = !self.no_notes;
        self.hlsl.apply(job)?;
        self.glsl.apply(job);
        job.reflect_own_targets();
        self.wgsl.apply(job);
        self.text.apply(job);
        job.read.prepare_for(job.products.iter().map(|product| &product.target));
        job.format = self.message_format;
        Ok(())
    }
}
