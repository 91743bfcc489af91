//! The flags of `spirv-cross`: those of every language here, and each language's own in its file.

mod glsl;
mod hlsl;
mod msl;

use std::path::PathBuf;

use clap::Parser;
use hachure::text::ClipDepth;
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

    #[command(flatten)]
    for_glsl: glsl::GlslFlags,
    #[command(flatten)]
    for_hlsl: hlsl::HlslFlags,
    #[command(flatten)]
    for_msl: msl::MslFlags,
}

pub fn run(mut arguments: Vec<String>) -> Result<(), Failure> {
    // The format after `--reflect` may be left out, and what follows is then the input.
    for argument in arguments.iter_mut().filter(|argument| *argument == "--reflect") {
        argument.push_str("=json");
    }
    arguments.dedup_by(|next, flag| flag == "--reflect=json" && next == "json");
    let flags: Flags = parse(arguments)?;
    let mut job = Job { input: flags.input.clone(), ..Job::default() };
    job.read.language = Some(Language::Spirv);
    (job.read.entry, job.read.stage) = (flags.entry.clone(), flags.stage);
    flags.rename(&mut job)?;
    let common = &mut job.options.text;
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
    let target = flags.target(&mut job.options)?;
    job.products.push(Product::new(target, flags.output));
    job.run()
}

impl Flags {
    fn target(&self, shared: &mut hachure::Options) -> Result<Target, String> {
        if self.reflect.is_some() {
            shared.text.keep_bindings = true;
            Ok(Target::Reflection)
        } else if self.msl {
            self.for_msl.target(shared)
        } else if self.hlsl {
            self.for_hlsl.target(shared)
        } else {
            self.for_glsl.target(shared)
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
