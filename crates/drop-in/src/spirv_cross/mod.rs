//! The flags of `spirv-cross`: those of every language here, and each language's own in its file.

mod glsl;
mod hlsl;
pub mod library;
mod msl;

use clap::Args;
use hachure::text::{ClipDepth, StageOutput};
use hachure::{Language, Options, ReadOptions, Stage, Target};

/// What follows the name of a combined image in that of its sampler, in MSL.
pub const SAMPLER_SUFFIX: &str = "Smplr";

#[derive(Args, Clone, Default)]
pub struct Flags {
    /// Write HLSL
    #[arg(long, conflicts_with = "msl")]
    hlsl: bool,
    /// Write MSL
    #[arg(long)]
    msl: bool,
    /// Write reflection as JSON
    #[arg(long, value_name = "json")]
    reflect: Option<String>,
    /// The entry point, if there are several
    #[arg(long)]
    entry: Option<String>,
    /// The stage of the entry point, if several have its name
    #[arg(long)]
    stage: Option<Stage>,
    /// Give an entry point another name
    #[arg(long, num_args = 3, value_names = ["OLD", "NEW", "STAGE"])]
    rename_entry_point: Vec<String>,
    /// In GLSL and HLSL, declare each uniform buffer, and the push constants, as an array of vectors
    #[arg(long)]
    flatten_ubo: bool,
    /// Negate the Y of the position
    #[arg(long)]
    flip_vert_y: bool,
    /// Convert depth to the target's range: -w to w in GLSL, else 0 to w
    #[arg(long)]
    fixup_clipspace: bool,
    /// Leave out unused resources and inputs
    #[arg(long)]
    remove_unused_variables: bool,
    /// Write #line directives
    #[arg(long)]
    emit_line_directives: bool,
    /// Name the input or output at a location
    #[arg(long, num_args = 3, value_names = ["in|out", "LOCATION", "NAME"])]
    rename_interface_variable: Vec<String>,
    /// Start variables as zero
    #[arg(long)]
    force_zero_initialized_variables: bool,
    /// Leave out the output at a location
    #[arg(long, num_args = 2, value_names = ["LOCATION", "COMPONENT"])]
    mask_stage_output_location: Vec<u32>,
    /// Leave out a built-in output
    #[arg(long, value_name = "BUILT-IN")]
    mask_stage_output_builtin: Vec<BuiltIn>,
    /// Assume that comparisons, minima and maxima see no NaN
    #[arg(long)]
    relax_nan_checks: bool,
    /// Declare each array of arrays as one array
    #[arg(long)]
    flatten_multidimensional_arrays: bool,

    #[command(flatten)]
    for_glsl: glsl::GlslFlags,
    #[command(flatten)]
    for_hlsl: hlsl::HlslFlags,
    #[command(flatten)]
    for_msl: msl::MslFlags,
    #[arg(skip)]
    library: library::Extras,
}

#[derive(Clone, Copy, clap::ValueEnum)]
#[value(rename_all = "verbatim")]
enum BuiltIn {
    Position,
    PointSize,
    ClipDistance,
    CullDistance,
}

/// A number among the words that follow a flag.
fn number(word: &str) -> Result<u32, String> {
    word.parse().map_err(|_| format!("`{word}` is not a number"))
}

impl Flags {
    /// Sets how the module is read and written, and returns what it is written as.
    pub fn apply(&self, read: &mut ReadOptions, options: &mut Options) -> Result<Target, String> {
        read.language = Some(Language::Spirv);
        (read.entry, read.stage) = (self.entry.clone(), self.stage);
        self.rename(read, options)?;
        self.share(options)?;
        self.target(options)
    }

    /// Sets the options that all the languages have.
    fn share(&self, options: &mut Options) -> Result<(), String> {
        options.first_entry = self.reflect.is_none();
        let text = &mut options.text;
        text.strip_unmentioned = self.remove_unused_variables;
        text.strip_unlisted = true;
        text.name_by_ids = !self.msl;
        text.flip_y = self.flip_vert_y;
        text.line_directives = self.emit_line_directives;
        text.zero_variables = self.force_zero_initialized_variables;
        text.ignore_nans = self.relax_nan_checks;
        text.flatten_arrays = self.flatten_multidimensional_arrays;
        if self.fixup_clipspace {
            text.clip_depth = if self.msl || self.hlsl {
                ClipDepth::ToZeroToOne
            } else {
                ClipDepth::ToNegativeOneToOne
            };
        }
        for [direction, location, name] in self.rename_interface_variable.as_chunks().0 {
            let names = match direction.as_str() {
                "in" => &mut text.input_names,
                "out" => &mut text.output_names,
                _ => return Err(format!("`{direction}` is neither `in` nor `out`")),
            };
            names.push((number(location)?, name.clone()));
        }
        for &[location, component] in self.mask_stage_output_location.as_chunks().0 {
            text.dropped_outputs.push(StageOutput::At { location, component });
        }
        for built_in in &self.mask_stage_output_builtin {
            text.dropped_outputs.push(match built_in {
                BuiltIn::Position => StageOutput::Position,
                BuiltIn::PointSize => StageOutput::PointSize,
                BuiltIn::ClipDistance => StageOutput::ClipDistance,
                BuiltIn::CullDistance => StageOutput::CullDistance,
            });
        }
        Ok(())
    }

    fn target(&self, shared: &mut Options) -> Result<Target, String> {
        if self.reflect.is_some() {
            shared.text.keep_bindings = true;
            Ok(Target::Reflection)
        } else if self.msl {
            self.for_msl.target(shared)
        } else if self.hlsl {
            let mut options = self.for_hlsl.options(shared)?;
            options.flatten_uniform_buffers = self.flatten_ubo;
            Ok(Target::Hlsl(options))
        } else {
            let mut options = self.for_glsl.options()?;
            options.flatten_uniform_buffers = self.flatten_ubo;
            options.push_constants_as_uniform_buffer |= self.flatten_ubo;
            Ok(Target::Glsl(options))
        }
    }

    /// Applies the renaming that is for the chosen entry point, which `--entry` calls by its new name.
    fn rename(&self, read: &mut ReadOptions, options: &mut Options) -> Result<(), String> {
        for [old, new, stage] in self.rename_entry_point.as_chunks().0 {
            let stage: Stage = stage.parse()?;
            if self.entry.as_ref().is_none_or(|entry| entry == new) && self.stage.is_none_or(|chosen| chosen == stage) {
                (read.entry, read.stage) = (Some(old.clone()), Some(stage));
                options.rename_entry = Some(new.clone());
                break;
            }
        }
        Ok(())
    }
}
