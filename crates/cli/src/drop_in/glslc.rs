//! The flags of `glslc`.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use hachure::hlsl::{Dialect, ResourceClass};
use hachure::{DebugInfo, Environment, Language, Optimization, Stage, Target};

use super::glslang::shift_bindings;
use super::header;
use crate::files;
use crate::job::{Depfile, Failure, Job, Product, Warnings};

const HELP: &str = "\
Usage: glslc [FLAGS...] INPUT... [-o OUTPUT]

Compiles GLSL or HLSL to SPIR-V with the flags of glslc. They are listed in docs/glsl-input.md.
";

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
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Format {
    #[default]
    Binary,
    Numbers,
    Initializer,
}

#[derive(Default)]
struct Command {
    job: Job,
    words: VecDeque<String>,
    /// Each with the language and the stage that the flags before it give.
    inputs: Vec<(PathBuf, Option<Language>, Option<Stage>)>,
    goal: Goal,
    format: Format,
    output: Option<PathBuf>,
    environment: Option<Environment>,
    spirv: Option<Environment>,
    wants_depfile: bool,
    depfile: Option<PathBuf>,
    rule_target: Option<PathBuf>,
    shifts: Vec<(Option<Stage>, ResourceClass, u32)>,
}

pub fn run(arguments: Vec<String>) -> Result<(), Failure> {
    let mut command = Command { words: arguments.into(), ..Command::default() };
    command.job.read.hlsl.dialect = Dialect::Glslang;
    while let Some(word) = command.words.pop_front() {
        match word.as_str() {
            "-h" | "--help" => return files::write_all(&[(None, HELP.into())]),
            "--version" => return super::print_version(),
            flag if flag.starts_with('-') && flag != "-" => command.flag(flag)?,
            _ => command
                .inputs
                .push((word.into(), command.job.read.language, command.job.read.stage)),
        }
    }
    let is_single = command.goal == Goal::Link
        || [&command.output, &command.depfile, &command.rule_target]
            .iter()
            .any(|it| it.is_some());
    match command.inputs.len() {
        0 => return Err(String::from("name an input file").into()),
        2.. if is_single => return Err(String::from("several inputs need -c, -S or -E, and no -o, -MF or -MT").into()),
        _ => {}
    }
    let outputs = command
        .inputs
        .iter()
        .map(|input| command.compile(input))
        .collect::<Result<Vec<_>, _>>()?;
    files::write_all(&outputs.concat())
}

fn shifted_class(flag: &str) -> Option<ResourceClass> {
    Some(match flag.strip_prefix("-f")?.strip_suffix("-binding-base")? {
        "sampler" => ResourceClass::Sampler,
        "texture" => ResourceClass::Texture,
        "image" => ResourceClass::Image,
        "ubo" | "cbuffer" => ResourceClass::ConstantBuffer,
        "ssbo" => ResourceClass::StorageBuffer,
        "uav" => ResourceClass::UnorderedAccess,
        _ => return None,
    })
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    [path.as_os_str(), suffix.as_ref()]
        .into_iter()
        .collect::<std::ffi::OsString>()
        .into()
}

impl Command {
    /// What is joined to a flag, or else the next word.
    fn value(&mut self, flag: &str, joined: &str) -> Result<String, Failure> {
        let value = if joined.is_empty() { self.words.pop_front() } else { Some(joined.into()) };
        value.ok_or_else(|| format!("{flag} needs an argument").into())
    }

    fn flag(&mut self, flag: &str) -> Result<(), Failure> {
        let Job { read, options, warnings, .. } = &mut self.job;
        match flag.split_once('=').unwrap_or((flag, "")) {
            ("-c", "") => self.goal = self.goal.max(Goal::Compile),
            ("-S", "") => self.goal = self.goal.max(Goal::Assembly),
            ("-E", "") => self.goal = self.goal.max(Goal::Preprocess),
            ("-M" | "-MM", "") => self.goal = Goal::Dependencies,
            ("-MD", "") => self.wants_depfile = true,
            ("-O", "") => options.optimization = Optimization::Speed,
            ("-Os", "") => options.optimization = Optimization::Size,
            ("-O0", "") => options.optimization = Optimization::None,
            ("-g", "") => options.spirv.debug = DebugInfo::Lines,
            ("-w", "") => *warnings = Warnings::Hidden,
            ("-Werror", "") if *warnings == Warnings::Hidden => {}
            ("-Werror", "") => *warnings = Warnings::Fatal,
            ("-std", version) => read.glsl.forced_version = Some(version.into()),
            ("-fshader-stage", stage) => read.stage = Some(stage.parse()?),
            ("-fentry-point", name) => read.entry = Some(name.into()),
            ("-fauto-bind-uniforms", "") => (read.glsl.auto_map_bindings, read.hlsl.auto_map_bindings) = (true, true),
            ("-fauto-map-locations", "") => read.glsl.auto_map_locations = true,
            ("-fauto-combined-image-sampler", "") => read.hlsl.combine_samplers = true,
            ("-fhlsl-iomap", "") => read.hlsl.shift_by_register_class = true,
            ("-fhlsl-16bit-types", "") => read.hlsl.enable_16bit_types = true,
            ("-fhlsl-functionality1" | "-fhlsl_functionality1", "") => options.spirv.hlsl_reflection = true,
            ("-mfmt", "bin") => self.format = Format::Binary,
            ("-mfmt", "num") => self.format = Format::Numbers,
            ("-mfmt", "c") => self.format = Format::Initializer,
            ("--target-env", "opengl" | "opengl4.5") => read.glsl.opengl = true,
            ("--target-env", "vulkan") => self.environment = None,
            ("--target-env", name) => self.environment = Some(name.parse()?),
            ("--target-spv", name) => self.spirv = Some(name.replace("spv", "spirv").parse()?),
            _ => return self.flag_with_value(flag),
        }
        Ok(())
    }

    fn flag_with_value(&mut self, flag: &str) -> Result<(), Failure> {
        if let Some(class) = shifted_class(flag) {
            let first = self.value(flag, "")?;
            let stage = first.parse().ok();
            let amount = if stage.is_some() { self.value(flag, "")? } else { first };
            self.shifts
                .push((stage, class, amount.parse().map_err(|_| format!("{flag} needs a number"))?));
            return Ok(());
        }
        let Some(name) = ["-MF", "-MT", "-o", "-x", "-D", "-I"]
            .into_iter()
            .find(|name| flag.starts_with(name))
        else {
            return Err(format!("the flag {flag} is not supported").into());
        };
        let value = self.value(name, &flag[name.len()..])?;
        match name {
            "-MF" => self.depfile = Some(value.into()),
            "-MT" => self.rule_target = Some(value.into()),
            "-o" => self.output = Some(value.into()),
            "-x" => self.job.read.language = Some(value.parse()?),
            "-D" if value.contains('=') => self.job.define(&value),
            "-D" => self.job.read.defines.push((value, String::new())),
            _ => self.job.include_directories.push(value.into()),
        }
        Ok(())
    }

    /// Where the module of `input` goes unless `-o` says.
    fn default_output(&self, input: &Path) -> PathBuf {
        let name = Path::new(input.file_name().unwrap_or_default());
        let is_stage = name.extension().and_then(|it| it.to_str()?.parse::<Stage>().ok()).is_some();
        let stem = if is_stage { name.to_owned() } else { name.with_extension("") };
        match self.goal {
            Goal::Link => "a.spv".into(),
            Goal::Assembly => with_suffix(&stem, ".spvasm"),
            _ => with_suffix(&stem, ".spv"),
        }
    }

    fn compile(
        &self,
        (input, language, stage): &(PathBuf, Option<Language>, Option<Stage>),
    ) -> Result<Vec<(files::Destination, Vec<u8>)>, Failure> {
        let Job { read, options, include_directories, warnings, .. } = &self.job;
        let (read, options, include_directories) = (read.clone(), options.clone(), include_directories.clone());
        let mut job =
            Job { input: input.clone(), read, options, include_directories, warnings: *warnings, ..Job::default() };
        let name = job.input_name();
        job.read.language = language
            .or(job.read.language)
            .or(Language::detect(&name, &[]))
            .or(Some(Language::Glsl));
        job.read.stage = stage.or(Stage::from_file_name(&name)).or(job.read.stage);
        if job.read.language == Some(Language::Glsl) {
            job.options.rename_entry = job.read.entry.take();
        }
        let environment = self.spirv.or(self.environment).map_or_else(|| "vulkan1.0".parse(), Ok)?;
        job.read.prepare_for([&Target::Spirv(Some(environment))]);
        for &(stage, class, amount) in &self.shifts {
            if stage.is_none() || stage == job.read.stage {
                shift_bindings(&mut job, class, None, amount);
            }
        }
        let printed = self.output.clone().filter(|path| path != "-");
        let output = self.output.clone().unwrap_or_else(|| self.default_output(input));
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
            destination: Some(self.depfile.clone().unwrap_or_else(|| with_suffix(&output, ".d"))),
            targets: vec![self.rule_target.clone().unwrap_or(output.clone())],
        });
        let is_text = self.goal == Goal::Assembly;
        let target = if is_text {
            Target::SpirvAssembly(Some(environment))
        } else {
            Target::Spirv(Some(environment))
        };
        let (mut product, format) = (Product::new(target, Some(output).filter(|path| path != "-")), self.format);
        if format != Format::Binary && !is_text {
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
