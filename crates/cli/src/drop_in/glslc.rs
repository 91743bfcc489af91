//! The flags of `glslc`.

use std::path::{Path, PathBuf};

use drop_in::glslang::{Binding, Options, Resource, declared_stage, limits};
use hachure::glsl::Client;
use hachure::{DebugInfo, Language, Optimization, Stage, Target, WarningFilter};

use super::header;
use super::words::Words;
use crate::failure::Failure;
use crate::files::{self, Files};
use crate::job::{Depfile, Job, Product};

const HELP: &str = "\
Usage: glslc [FLAGS...] INPUT... [-o OUTPUT]

Compiles GLSL or HLSL to SPIR-V with the flags of glslc. They are listed in docs/moving/glslc.md.
";

/// It names the release whose flags and language these are.
const VERSION: &str = concat!("shaderc v2026.3 hachure-", env!("CARGO_PKG_VERSION"), "\n\nTarget: SPIR-V 1.0\n");

/// How far a run goes. The last that a flag asks for in this order wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Goal {
    #[default]
    Link,
    Compile,
    Assembly,
    Preprocess,
    Dependencies,
}

/// How the words of a module are written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Binary,
    Numbers,
    Initializer,
}

/// A file, with what the flags before it say.
struct Input {
    path: PathBuf,
    language: Option<Language>,
    stage: Option<Stage>,
    entry: Option<String>,
}

#[derive(Default)]
struct Command {
    inputs: Vec<Input>,
    include_directories: Vec<PathBuf>,
    goal: Goal,
    format: Option<Format>,
    output: Option<PathBuf>,
    warnings: WarningFilter,
    wants_depfile: bool,
    depfile: Option<PathBuf>,
    rule_target: Option<PathBuf>,
}

pub fn run(arguments: Vec<String>) -> Result<(), Failure> {
    let (mut command, mut options, mut words) = (Command::default(), Options::shaderc(), Words(arguments.into()));
    while let Some(word) = words.0.pop_front() {
        match word.as_str() {
            "-h" | "--help" => return super::print(HELP),
            "--version" => return super::print(VERSION),
            "--show-limits" => {
                let lines = limits::ALL.iter().map(|(name, most)| format!("{name} {most}\n"));
                return super::print(lines.collect::<String>());
            }
            flag if flag.starts_with('-') && flag != "-" => {
                if !command.flag(flag, &mut words)? {
                    set_option(&mut options, flag, &mut words)?;
                }
            }
            _ => {
                let (language, stage, entry) = (options.read.language, options.read.stage, options.read.entry.clone());
                command.inputs.push(Input { path: word.into(), language, stage, entry });
            }
        }
    }
    command.check()?;
    let mut outputs = Vec::new();
    let mut has_failed = false;
    for input in &command.inputs {
        match command.compile(input, &options) {
            Ok(made) => outputs.extend(made),
            Err(failure) => {
                crate::messages::Format::Text.failure(&failure);
                has_failed = true;
            }
        }
    }
    if has_failed { Err(Failure::Reported) } else { files::write_all(&outputs) }
}

fn shifted(flag: &str) -> Option<Resource> {
    Some(match flag.strip_prefix("-f")?.strip_suffix("-binding-base")? {
        "sampler" => Resource::Sampler,
        "texture" => Resource::Texture,
        "image" => Resource::Image,
        "ubo" | "cbuffer" => Resource::UniformBuffer,
        "ssbo" => Resource::StorageBuffer,
        "uav" => Resource::UnorderedAccess,
        _ => return None,
    })
}

/// Follows a flag that shaderc has a function for.
fn set_option(options: &mut Options, flag: &str, words: &mut Words) -> Result<(), Failure> {
    let Options { read, write, .. } = options;
    let glslang = &mut read.glsl.glslang;
    match flag.split_once('=').unwrap_or((flag, "")) {
        ("-O", "") => write.optimization = Optimization::Speed,
        ("-Os", "") => write.optimization = Optimization::Size,
        ("-O0", "") => write.optimization = Optimization::None,
        ("-g", "") => write.spirv.debug = DebugInfo::Lines,
        ("-std", version) => read.glsl.forced_version = Some(version.into()),
        ("-fshader-stage", stage) => read.stage = Some(stage.parse()?),
        ("-fentry-point", name) => read.entry = Some(name.into()),
        ("-fauto-bind-uniforms", "") => options.auto_bind = true,
        ("-fauto-map-locations", "") => read.glsl.auto_map_locations = true,
        ("-fauto-combined-image-sampler", "") => options.combine_samplers = true,
        ("-fhlsl-iomap", "") => read.hlsl.shift_by_register_class = true,
        ("-fhlsl-offsets", "") => glslang.hlsl_offsets = true,
        ("-fhlsl-16bit-types", "") => read.hlsl.enable_16bit_types = true,
        ("-fhlsl-functionality1" | "-fhlsl_functionality1", "") => write.spirv.hlsl_reflection = true,
        ("-finvert-y", "") => options.invert_y = true,
        ("-fnan-clamp", "") => write.edits.prefer_numbers = true,
        ("-fpreserve-bindings", "") => options.preserve_bindings = true,
        ("-flimit", text) => glslang.limits.extend(limits::parse(text)?),
        ("-flimit-file", "") => {
            let text = files::read(words.next(flag)?.as_ref())?;
            glslang
                .limits
                .extend(limits::parse(String::from_utf8_lossy(&text).trim_start_matches('\u{feff}'))?);
        }
        ("--target-env", "opengl" | "opengl4.5") => (glslang.client, options.environment) = (Client::OpenGl, None),
        ("--target-env", "vulkan") => (glslang.client, options.environment) = (Client::Vulkan, None),
        ("--target-env", name) => (glslang.client, options.environment) = (Client::Vulkan, Some(name.parse()?)),
        ("--target-spv", name) => options.spirv = Some(name.parse()?),
        ("-fresource-set-binding", "") => {
            let stage = words.next_if();
            options
                .bindings
                .extend(words.registers(flag)?.into_iter().map(|binding| (stage, binding)));
        }
        _ if let Some(resource) = shifted(flag) => {
            let stage = words.next_if();
            options
                .bindings
                .push((stage, Binding::Shift { resource, set: None, amount: words.number(flag)? }));
        }
        _ => match flag.split_at_checked(2) {
            Some(("-D", joined)) => options.define(&words.joined_or_next(flag, joined)?),
            Some(("-x", joined)) => read.language = Some(words.joined_or_next(flag, joined)?.parse()?),
            _ => return Err(format!("the flag {flag} is not supported").into()),
        },
    }
    Ok(())
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

impl Command {
    /// Follows a flag about files and messages, and tells whether it was one.
    fn flag(&mut self, flag: &str, words: &mut Words) -> Result<bool, String> {
        let mut path = |name: &str| words.joined_or_next(name, &flag[name.len()..]).map(PathBuf::from);
        match flag {
            "-c" => self.goal = self.goal.max(Goal::Compile),
            "-S" => self.goal = self.goal.max(Goal::Assembly),
            "-E" => self.goal = self.goal.max(Goal::Preprocess),
            "-M" | "-MM" => (self.goal, self.warnings.all_off) = (Goal::Dependencies, true),
            "-MD" => self.wants_depfile = true,
            "-w" => self.warnings.all_off = true,
            "-Werror" => self.warnings.are_errors = true,
            "-mfmt=bin" => self.format = Some(Format::Binary),
            "-mfmt=num" => self.format = Some(Format::Numbers),
            "-mfmt=c" => self.format = Some(Format::Initializer),
            _ if flag.starts_with("-MF") => self.depfile = Some(path("-MF")?),
            _ if flag.starts_with("-MT") => self.rule_target = Some(path("-MT")?),
            _ if flag.starts_with("-o") => self.output = Some(path("-o")?),
            _ if flag.starts_with("-I") => self.include_directories.push(path("-I")?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Refuses the flags that do not go together.
    fn check(&self) -> Result<(), String> {
        let names_rule = self.depfile.is_some() || self.rule_target.is_some();
        let is_single = self.goal == Goal::Link || self.output.is_some() || names_rule;
        let problems = [
            (self.inputs.is_empty(), "name an input file"),
            (
                self.inputs.len() > 1 && is_single,
                "several inputs need -c, -S or -E, and no -o, -MF or -MT",
            ),
            (
                names_rule && !self.wants_depfile && self.goal != Goal::Dependencies,
                "-MF and -MT need -M or -MD",
            ),
            (self.format.is_some() && self.goal > Goal::Compile, "-mfmt is only for binary SPIR-V"),
        ];
        super::refuse_first(&problems)
    }

    /// The job for `input`, without its products, and the version of SPIR-V to write.
    fn job(&self, input: &Input, options: &Options) -> Result<(Job, Option<hachure::Environment>), Failure> {
        let mut job = Job { input: input.path.clone(), warnings: self.warnings.clone(), ..Job::default() };
        job.include_directories = self.include_directories.clone();
        let name = job.input_name();
        let by_name = Language::detect(&name, &[]).filter(|it| matches!(it, Language::Hlsl | Language::SpirvAssembly));
        let language = input.language.or(options.read.language).or(by_name).unwrap_or(Language::Glsl);
        let mut stage = input.stage;
        if stage.is_none() && options.depends_on_stage() && input.path != Path::new("-") {
            stage = declared_stage(&files::read(&input.path)?);
        }
        let settled = options.settle(language, stage.or(Stage::from_file_name(&name)).or(options.read.stage))?;
        (job.read, job.options) = (settled.read, settled.write);
        job.read.glsl.glslang.forces_stage = input.stage.is_some();
        if language == Language::Hlsl && input.entry.is_some() {
            job.read.entry = input.entry.clone();
        }
        Ok((job, settled.environment))
    }

    /// What the module of `input` is called unless `-o` says.
    fn default_output(&self, input: &Path) -> PathBuf {
        let name = Path::new(input.file_name().unwrap_or_default());
        let is_stage = name.extension().and_then(|it| it.to_str()?.parse::<Stage>().ok()).is_some();
        let stem = if is_stage { name.to_owned() } else { name.with_extension("") };
        match self.goal {
            Goal::Assembly => with_suffix(&stem, ".spvasm"),
            _ => with_suffix(&stem, ".spv"),
        }
    }

    fn compile(&self, input: &Input, options: &Options) -> Result<Files, Failure> {
        let (mut job, environment) = self.job(input, options)?;
        let input = &input.path;
        let printed = self.output.clone().filter(|path| path != "-");
        let named = self.output.clone().unwrap_or_else(|| self.default_output(input));
        // Linking writes `a.spv`, though the depfile is named as if it did not.
        let output = if self.goal == Goal::Link && self.output.is_none() {
            "a.spv".into()
        } else {
            named.clone()
        };
        match self.goal {
            Goal::Preprocess => return Ok(vec![(printed, job.preprocess()?.into())]),
            Goal::Dependencies => {
                let targets = vec![self.rule_target.clone().unwrap_or_else(|| self.default_output(input))];
                job.depfile = Some(Depfile { destination: self.depfile.clone().or(printed), targets });
                return job.compile();
            }
            _ => {}
        }
        job.depfile = self.wants_depfile.then(|| Depfile {
            destination: Some(self.depfile.clone().unwrap_or_else(|| with_suffix(&named, ".d"))),
            targets: vec![self.rule_target.clone().unwrap_or(named.clone())],
        });
        let is_text = self.goal == Goal::Assembly;
        let target = if is_text {
            Target::SpirvAssembly(environment)
        } else {
            Target::Spirv(environment)
        };
        let mut product = Product::new(target, Some(output).filter(|path| path != "-"));
        if let Some(format @ (Format::Numbers | Format::Initializer)) = self.format {
            product.wrap = Some(Box::new(move |bytes| spell(bytes, format).into()));
        }
        job.products.push(product);
        job.compile()
    }
}

/// A module's words as C numbers.
fn spell(bytes: &[u8], format: Format) -> String {
    let words: Vec<String> = header::hexadecimal_words(bytes).collect();
    let lines = words.chunks(4).map(|line| line.join(",")).collect::<Vec<_>>().join(",\n");
    if format == Format::Initializer {
        format!("{{{lines}}}\n")
    } else {
        lines + "\n"
    }
}
