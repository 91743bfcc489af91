//! The flags of `spirv-cross`, and its conventions for what callers bind by.

use std::path::PathBuf;

use clap::Parser;
use hachure::text::{
    ClipDepth, GlslOptions, GlslVersion, HlslOptions, MslOptions, MslPlatform, MslVersion, ShaderModel,
};
use hachure::{Language, Stage, Target};

use super::spirv_as::parse;
use crate::job::{Failure, Job, Product};

/// Writes a SPIR-V module as GLSL, HLSL, MSL or reflection.
#[derive(Parser)]
#[command(name = "spirv-cross", no_binary_name = true, args_override_self = true)]
struct Flags {
    /// The module; `-` is standard input
    input: PathBuf,
    /// Where to write, if not to standard output
    #[arg(long)]
    output: Option<PathBuf>,
    /// The version of GLSL, such as 330
    #[arg(long)]
    version: Option<u32>,
    /// Write ESSL
    #[arg(long, overrides_with = "no_es")]
    es: bool,
    /// Write desktop GLSL
    #[arg(long, overrides_with = "es")]
    no_es: bool,
    /// Write Vulkan's GLSL
    #[arg(short = 'V', long)]
    vulkan_semantics: bool,
    /// Declare each uniform buffer as an array of vectors
    #[arg(long)]
    flatten_ubo: bool,
    /// Before GLSL 4.20, write no bindings
    #[arg(long)]
    no_420pack_extension: bool,
    /// Write HLSL
    #[arg(long, conflicts_with = "msl")]
    hlsl: bool,
    /// The shader model, such as 51
    #[arg(long, default_value_t = 50)]
    shader_model: u32,
    /// Write MSL
    #[arg(long)]
    msl: bool,
    /// The version of MSL, such as 20100
    #[arg(long, default_value_t = 10200)]
    msl_version: u32,
    /// Write MSL for iOS
    #[arg(long)]
    msl_ios: bool,
    /// Use each binding number as the slot
    #[arg(long)]
    msl_decoration_binding: bool,
    /// Gather each descriptor set in an argument buffer
    #[arg(long)]
    msl_argument_buffers: bool,
    /// Has no effect: the text is the same for both tiers
    #[arg(long, value_parser = clap::value_parser!(u32).range(0..=1))]
    msl_argument_buffer_tier: Option<u32>,
    /// Read subpass inputs from the colour attachments
    #[arg(long)]
    msl_framebuffer_fetch: bool,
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
}

pub fn run(mut arguments: Vec<String>) -> Result<(), Failure> {
    // The format after `--reflect` may be left out, and what follows is then the input.
    for argument in arguments.iter_mut().filter(|argument| *argument == "--reflect") {
        argument.push_str("=json");
    }
    arguments.dedup_by(|next, flag| flag == "--reflect=json" && next == "json");
    let flags: Flags = parse(arguments)?;
    let target = flags.target()?;
    let mut job = Job { input: flags.input.clone(), ..Job::default() };
    job.read.language = Some(Language::Spirv);
    (job.read.entry, job.read.stage) = (flags.entry.clone(), flags.stage);
    flags.rename(&mut job)?;
    if matches!(target, Target::Hlsl(_)) {
        job.options.rename_entry.get_or_insert_with(|| "main".into());
    }
    let common = &mut job.options.text;
    common.keep_bindings = flags.msl_decoration_binding || !flags.msl;
    common.pack_in_declaration_order = flags.msl;
    common.strip_unused = flags.remove_unused_variables;
    common.flip_y = flags.flip_vert_y;
    common.line_directives = flags.emit_line_directives;
    if flags.fixup_clipspace {
        common.clip_depth = if flags.msl || flags.hlsl {
            ClipDepth::ToZeroToOne
        } else {
            ClipDepth::ToNegativeOneToOne
        };
    }
    job.products.push(Product::new(target, flags.output));
    job.run()
}

impl Flags {
    fn target(&self) -> Result<Target, String> {
        if self.reflect.is_some() {
            return Ok(Target::Reflection);
        }
        if self.msl {
            let (number, mut options) = (self.msl_version, MslOptions::default());
            options.version = MslVersion::new(number / 10000, number / 100 % 100)
                .ok_or(format!("MSL version {number} is not supported"))?;
            options.platform = if self.msl_ios { MslPlatform::Ios } else { MslPlatform::MacOs };
            options.argument_buffers = self.msl_argument_buffers;
            options.framebuffer_fetch = self.msl_framebuffer_fetch;
            return Ok(Target::Msl(options));
        }
        if self.hlsl {
            let (number, mut options) = (self.shader_model, HlslOptions::default());
            options.version =
                ShaderModel::new(number / 10, number % 10).ok_or(format!("shader model {number} is not supported"))?;
            return Ok(Target::Hlsl(options));
        }
        let mut options = GlslOptions::default();
        options.version = self.glsl_version()?;
        options.flatten_uniform_buffers = self.flatten_ubo;
        options.no_420pack = self.no_420pack_extension;
        options.spirv_cross_names = true;
        Ok(Target::Glsl(options))
    }

    fn glsl_version(&self) -> Result<GlslVersion, String> {
        let number = self.version.unwrap_or(if self.es { 310 } else { 450 });
        let version = match (self.es, self.no_es) {
            (true, _) => GlslVersion::es(number),
            (_, true) => GlslVersion::desktop(number),
            _ => GlslVersion::desktop(number).or(GlslVersion::es(number)),
        };
        let version =
            version.ok_or(format!("{} version {number} is not supported", if self.es { "ESSL" } else { "GLSL" }))?;
        if self.vulkan_semantics {
            version.for_vulkan().ok_or(format!("{version} has no dialect for Vulkan"))
        } else {
            Ok(version)
        }
    }

    /// Applies the renaming that is for the chosen entry point, which `--entry` calls by its new name.
    fn rename(&self, job: &mut Job) -> Result<(), String> {
        for [old, new, stage] in self.rename_entry_point.as_chunks().0 {
            let stage: Stage = stage.parse()?;
            if self.entry.as_ref().is_none_or(|entry| entry == new) && self.stage.is_none_or(|chosen| chosen == stage) {
                (job.read.entry, job.read.stage) = (Some(old.clone()), Some(stage));
                job.options.rename_entry = Some(new.clone());
                break;
            }
        }
        Ok(())
    }
}
