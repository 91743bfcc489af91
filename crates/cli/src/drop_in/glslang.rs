//! The flags of `glslang`.

use std::path::PathBuf;

use drop_in::glslang::{Binding, Options, Resource};
use hachure::glsl::Client;
use hachure::{DebugInfo, Language, Optimization, Stage, Target, WarningFilter};

use super::header;
use super::words::Words;
use crate::failure::Failure;
use crate::files::{self, Files};
use crate::job::{Depfile, Job, Product};

const HELP: &str = "\
Usage: glslang [FLAGS...] INPUT...

Checks GLSL, or with -V or -G compiles it, with the flags of glslang. They are listed in docs/moving/glslang.md.
";

/// The generator's number, and the release whose flags and language these are.
const RELEASE: &str = "11:16.6.0";

/// These only change messages, or how glslang works.
const WITHOUT_EFFECT: &[&str] = &["-t", "-C", "--spirv-val", "--enhanced-msgs", "--error-column"];

/// Scripts split this at its colons, and compare the release.
fn version() -> String {
    let ours = concat!("hachure ", env!("CARGO_PKG_VERSION"));
    format!(
        "Glslang Version: {RELEASE}\nESSL Version: OpenGL ES GLSL 3.20 {ours}\nGLSL Version: 4.60 {ours}\n\
         SPIR-V Version 0x00010600, Revision 1\nGLSL.std.450 Version 100, Revision 1\nKhronos Tool ID 0\n\
         SPIR-V Generator Version 0\nGL_KHR_vulkan_glsl version 100\nARB_GL_gl_spirv version 100\n"
    )
}

struct Command {
    options: Options,
    words: Words,
    inputs: Vec<PathBuf>,
    include_directories: Vec<PathBuf>,
    output: Option<PathBuf>,
    depfile: Option<PathBuf>,
    entry: Option<String>,
    source_entry: Option<String>,
    variable: Option<String>,
    warnings: WarningFilter,
    asked: Asked,
}

#[derive(Default)]
struct Asked {
    link: bool,
    hexadecimal: bool,
    quiet: bool,
    silent: bool,
    preprocessed: bool,
    tree: bool,
    listing: bool,
    assembly: bool,
}

/// Files that are compiled together.
struct Unit {
    stage: Stage,
    paths: Vec<PathBuf>,
}

pub fn run(arguments: Vec<String>) -> Result<(), Failure> {
    let mut command = Command {
        options: Options::glslang(),
        words: Words(arguments.into()),
        inputs: Vec::new(),
        include_directories: Vec::new(),
        output: None,
        depfile: None,
        entry: None,
        source_entry: None,
        variable: None,
        warnings: WarningFilter::default(),
        asked: Asked::default(),
    };
    while let Some(word) = command.words.0.pop_front() {
        match word.as_str() {
            "-h" | "--help" => return super::print(HELP),
            "-v" | "--version" => return super::print(version()),
            "-dumpversion" | "-dumpfullversion" => return super::print(format!("{RELEASE}\n")),
            flag if flag.starts_with('-') => command.flag(flag)?,
            _ => command.inputs.push(word.into()),
        }
    }
    command.check()?;
    command.finish()
}

/// The resources that a flag shifts.
fn shifted(flag: &str) -> Option<Resource> {
    Some(match flag.to_ascii_lowercase().trim_end_matches('s') {
        "--shift-sampler-binding" | "--ssb" => Resource::Sampler,
        "--shift-texture-binding" | "--stb" => Resource::Texture,
        "--shift-image-binding" | "--sib" => Resource::Image,
        "--shift-ubo-binding" | "--shift-cbuffer-binding" | "--sub" | "--scb" => Resource::UniformBuffer,
        "--shift-ssbo-binding" | "--sbb" => Resource::StorageBuffer,
        "--shift-uav-binding" | "--suavb" => Resource::UnorderedAccess,
        "--shift-combined-sampler-binding" | "--scsb" => Resource::CombinedSampler,
        "--shift-as-binding" | "--sab" => Resource::AccelerationStructure,
        _ => return None,
    })
}

/// The flags.
impl Command {
    fn flag(&mut self, flag: &str) -> Result<(), String> {
        let Self { words, asked, options, .. } = self;
        let write = &mut options.write;
        match flag {
            "-V" | "-V100" => self.set_client(Client::Vulkan)?,
            "-G" | "-G100" => self.set_client(Client::OpenGl)?,
            "--client" => match words.next(flag)?.as_str() {
                "vulkan100" => self.set_client(Client::Vulkan)?,
                "opengl100" => self.set_client(Client::OpenGl)?,
                client => return Err(format!("the client `{client}` is not supported")),
            },
            "--target-env" => match words.next(flag)?.as_str() {
                "opengl" => self.set_client(Client::OpenGl)?,
                name if name.starts_with("spirv") => options.spirv = Some(name.parse()?),
                name => {
                    options.environment = Some(name.parse()?);
                    self.set_client(Client::Vulkan)?;
                }
            },
            "-l" => asked.link = true,
            "-H" => asked.listing = true,
            "-x" => asked.hexadecimal = true,
            "--spirv-dis" => asked.assembly = true,
            "-i" => asked.tree = true,
            "-E" => asked.preprocessed = true,
            "--quiet" => asked.quiet = true,
            "-s" => (asked.quiet, asked.silent, self.warnings.all_off) = (true, true, true),
            "-w" | "--suppress-warnings" => self.warnings.all_off = true,
            "-g" => write.spirv.debug = DebugInfo::Lines,
            "-gV" | "-gVS" => {
                (write.spirv.debug, write.spirv.debug_without_text) = (DebugInfo::NonSemantic, flag == "-gV")
            }
            "-g0" => write.edits.strip_debug = true,
            "-Od" => options.keep_unused = true,
            "-O" => write.optimization = Optimization::Speed,
            "-Os" => write.optimization = Optimization::Size,
            "--stdin" => self.inputs.push("-".into()),
            "-o" => self.output = Some(words.next(flag)?.into()),
            "--depfile" => self.depfile = Some(words.next(flag)?.into()),
            "-e" | "--entry-point" => self.entry = Some(words.next(flag)?),
            "--sep" | "--source-entrypoint" => self.source_entry = Some(words.next(flag)?),
            "--vn" | "--variable-name" => self.variable = Some(words.next(flag)?),
            _ if WITHOUT_EFFECT.contains(&flag) => {}
            _ => self.source_flag(flag)?,
        }
        Ok(())
    }

    fn source_flag(&mut self, flag: &str) -> Result<(), String> {
        let Self { words, options, .. } = self;
        let read = &mut options.read;
        match flag {
            "-S" => read.stage = Some(words.next(flag)?.parse()?),
            "-D" => read.language = Some(Language::Hlsl),
            "-R" => read.glsl.opengl = true,
            "-d" => read.glsl.default_version = Some("110".into()),
            "--glsl-version" => read.glsl.forced_version = Some(words.next(flag)?),
            "--hlsl-dx9-compatible" => read.hlsl.dx9_compatible = true,
            "--hlsl-enable-16bit-types" => read.hlsl.enable_16bit_types = true,
            "--hlsl-dx-position-w" => read.hlsl.dx_position_w = true,
            "--ku" | "--keep-uncalled" => read.glsl.glslang.keeps_uncalled = true,
            "--invert-y" | "--iy" => options.invert_y = true,
            "--nan-clamp" => options.write.edits.prefer_numbers = true,
            "--discard-is-terminate" => options.discard_terminates = true,
            "--define-macro" | "--D" => options.define(&words.next(flag)?),
            "--undef-macro" | "--U" => options.undefine(&words.next(flag)?),
            "--preamble-text" | "--P" => add_preamble(options, &words.next(flag)?)?,
            _ => match flag.split_at_checked(2) {
                Some(("-D", definition)) => options.define(definition),
                Some(("-U", name)) => options.undefine(name),
                Some(("-P", text)) => add_preamble(options, text)?,
                Some(("-I", joined)) => self.include_directories.push(words.joined_or_next(flag, joined)?.into()),
                _ => self.interface_flag(flag)?,
            },
        }
        Ok(())
    }

    fn interface_flag(&mut self, flag: &str) -> Result<(), String> {
        let Self { words, options, .. } = self;
        let read = &mut options.read;
        match flag {
            "--aml" | "--auto-map-locations" => read.glsl.auto_map_locations = true,
            "--amb" | "--auto-map-bindings" | "--auto-map-binding" => options.auto_bind = true,
            "--auto-sampled-textures" => options.combine_samplers = true,
            "--hlsl-iomap" | "--hlsl-iomapper" | "--hlsl-iomapping" => read.hlsl.shift_by_register_class = true,
            "--hlsl-offsets" => read.glsl.glslang.hlsl_offsets = true,
            "--fua" | "--flatten-uniform-arrays" | "--flatten-uniform-array" => {
                read.hlsl.flatten_resource_arrays = true
            }
            "-fhlsl_functionality1" | "-fhlsl-functionality1" => options.write.spirv.hlsl_reflection = true,
            "--set-default-uniform-block" | "--sdub" => {
                read.glsl.uniform_block_name = Some(words.next(flag)?);
                read.glsl.uniform_block_set = Some(words.number(flag)?);
                read.glsl.uniform_block_binding = Some(words.number(flag)?);
            }
            "--resource-set-binding" | "--resource-set-bindings" | "--rsb" => {
                let stage = words.next_if();
                let bindings = match words.next_if() {
                    Some(set) => vec![Binding::DefaultSet(set)],
                    None => words.registers(flag)?,
                };
                options.bindings.extend(bindings.into_iter().map(|binding| (stage, binding)));
            }
            // A stage if it is for one, then an amount, or pairs of an amount and a set.
            _ if let Some(resource) = shifted(flag) => {
                let stage = words.next_if();
                let mut next = Some(words.number(flag)?);
                while let Some(amount) = next {
                    let set = words.next_if();
                    options.bindings.push((stage, Binding::Shift { resource, set, amount }));
                    next = set.and_then(|_| words.next_if());
                }
            }
            _ => return Err(format!("the flag {flag} is not supported")),
        }
        Ok(())
    }

    fn set_client(&mut self, client: Client) -> Result<(), String> {
        let earlier = std::mem::replace(&mut self.options.read.glsl.glslang.client, client);
        if earlier != client && earlier != Client::OpenGlSource {
            return Err("SPIR-V is for Vulkan or for OpenGL, not for both".into());
        }
        Ok(())
    }
}

/// A preamble may define macros and ask for extensions.
fn add_preamble(options: &mut Options, text: &str) -> Result<(), String> {
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if let Some(definition) = line.strip_prefix("#define ").map(str::trim_start) {
            // The name of a macro takes its parameters with it.
            let (name, body) = match definition.find([' ', '\t', '(']) {
                Some(at) if definition[at..].starts_with('(') => {
                    definition.split_at(definition.find(')').map_or(at, |end| end + 1))
                }
                at => definition.split_at(at.unwrap_or(definition.len())),
            };
            options.define(&format!("{name}={}", body.trim()));
        } else if let Some((name, behavior)) = line.strip_prefix("#extension ").and_then(|rest| rest.split_once(':')) {
            let extensions = &mut options.read.glsl.glslang.extensions;
            extensions.push((name.trim().into(), behavior.trim().into()));
        } else {
            return Err(format!("`{line}` is not supported in a preamble, which takes `#define` and `#extension`"));
        }
    }
    Ok(())
}

/// The work.
impl Command {
    fn wants_spirv(&self) -> bool {
        self.options.read.glsl.glslang.client != Client::OpenGlSource
    }

    /// Settles what the flags imply, and refuses those that do not go together.
    fn check(&mut self) -> Result<(), String> {
        if (self.asked.listing || self.asked.hexadecimal || self.variable.is_some()) && !self.wants_spirv() {
            self.set_client(Client::Vulkan)?;
        }
        self.asked.link |= self.wants_spirv();
        let glsl = &mut self.options.read.glsl;
        glsl.glslang.is_unlinked = !self.asked.link;
        let is_relaxed_elsewhere = glsl.opengl && glsl.glslang.client != Client::Vulkan;
        let needs_binary = self.output.is_some() || self.options.spirv.is_some() || self.asked.assembly;
        let is_undecided = self.options.keep_unused && self.options.write.optimization != Optimization::None;
        let problems = [
            (self.inputs.is_empty(), "name an input file"),
            (self.asked.preprocessed && self.asked.link, "-E cannot be used with -l, -V or -G"),
            (needs_binary && !self.wants_spirv(), "there is no SPIR-V without -V or -G"),
            (is_relaxed_elsewhere, "-R needs -V"),
            (is_undecided, "-Od cannot be used with -O or -Os"),
        ];
        super::refuse_first(&problems)
    }

    /// Linking puts the files of each stage together.
    fn units(&self) -> Result<Vec<Unit>, String> {
        let mut units: Vec<Unit> = Vec::new();
        for path in &self.inputs {
            let name = path.to_string_lossy();
            if name.ends_with(".conf") {
                return Err("a configuration file is not supported".into());
            }
            let stage = self.options.read.stage.or(Stage::from_file_name(&name));
            let stage = stage.ok_or_else(|| format!("the extension of `{name}` names no stage; add -S"))?;
            match units.iter_mut().find(|unit| self.asked.link && unit.stage == stage) {
                Some(unit) => unit.paths.push(path.clone()),
                None => units.push(Unit { stage, paths: vec![path.clone()] }),
            }
        }
        let glsl = &self.options.read.glsl;
        let spans_stages = self.options.auto_bind || glsl.auto_map_locations || glsl.opengl || self.depfile.is_some();
        if units.len() > 1 && self.wants_spirv() && spans_stages {
            return Err("--amb, --aml, -R and --depfile are not supported with several stages".into());
        }
        Ok(units)
    }

    /// Tells of the faults of every input, and writes nothing if there is one.
    fn finish(self) -> Result<(), Failure> {
        let mut outputs = Vec::new();
        let is_named = self.asked.link || self.inputs.len() > 1;
        if is_named && !self.asked.quiet && !self.asked.preprocessed {
            let name = |path: &PathBuf| if path == "-" { "stdin\n".into() } else { format!("{}\n", path.display()) };
            outputs.push((None, self.inputs.iter().map(name).collect::<String>().into()));
        }
        let mut has_failed = false;
        for unit in self.units()? {
            match self.compile(unit) {
                Ok(made) => outputs.extend(made),
                Err(Failure::Shader(_)) if self.asked.silent => has_failed = true,
                Err(failure) => {
                    crate::messages::Format::Text.failure(&failure);
                    has_failed = true;
                }
            }
        }
        if has_failed { Err(Failure::Reported) } else { files::write_all(&outputs) }
    }

    fn compile(&self, Unit { stage, mut paths }: Unit) -> Result<Files, Failure> {
        let mut job = Job { input: paths.remove(0), linked: paths, warnings: self.warnings.clone(), ..Job::default() };
        let language = self.options.read.language.or(Language::detect(&job.input_name(), &[]));
        let language = language.filter(|&it| it == Language::Hlsl).unwrap_or(Language::Glsl);
        let settled = self.options.settle(language, Some(stage))?;
        (job.read, job.options) = (settled.read, settled.write);
        job.include_directories = self.include_directories.clone();
        job.depfile = self
            .depfile
            .clone()
            .map(|path| Depfile { destination: Some(path), targets: Vec::new() });
        self.name_entry(&mut job, language)?;
        if self.asked.preprocessed {
            return Ok(vec![(None, job.preprocess()?.into())]);
        }
        let printed = [
            (self.asked.tree, Target::Tree),
            (self.asked.listing, Target::Listing(settled.environment)),
            (self.asked.assembly, Target::SpirvAssembly(settled.environment)),
        ];
        for (is_asked, target) in printed {
            if is_asked {
                job.products.push(Product::new(target, None));
            }
        }
        if self.wants_spirv() {
            let array = self.variable.clone().map(header::word_array).transpose()?;
            let wrap = array.or_else(|| self.asked.hexadecimal.then(header::word_list));
            let destination = self
                .output
                .clone()
                .or_else(|| Some(format!("{}.spv", stage.short_name()).into()));
            job.products
                .push(Product { target: Target::Spirv(settled.environment), destination, wrap });
        }
        job.compile()
    }

    fn name_entry(&self, job: &mut Job, language: Language) -> Result<(), String> {
        match (language, self.source_entry.as_deref()) {
            (Language::Hlsl, _) if !job.linked.is_empty() => return Err("linking HLSL is not supported".into()),
            (Language::Hlsl, None) => job.read.entry = self.entry.clone(),
            (Language::Hlsl, Some(source)) => {
                (job.read.entry, job.options.rename_entry) = (Some(source.into()), self.entry.clone());
            }
            // By itself, -e leaves GLSL's entry point as it is.
            (_, None) => {}
            (_, Some("main")) => job.options.rename_entry = self.entry.clone(),
            (_, Some(_)) => return Err("the entry point of GLSL is `main`".into()),
        }
        Ok(())
    }
}
