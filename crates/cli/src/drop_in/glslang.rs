//! The flags of `glslang`.

use std::collections::VecDeque;
use std::path::PathBuf;

use hachure::hlsl::{Dialect, ResourceClass};
use hachure::{DebugInfo, Environment, Language, Optimization, Stage, Target};

use super::header;
use crate::files;
use crate::job::{Depfile, Failure, Job, Product, Warnings};

const HELP: &str = "\
Usage: glslang [-D] -V [FLAGS...] INPUT [-o OUTPUT]

Compiles GLSL, or with -D HLSL, to SPIR-V with the flags of glslang. They are listed in docs/hlsl.md and docs/glsl-input.md.
";

#[derive(Default)]
struct Command {
    job: Job,
    words: VecDeque<String>,
    inputs: Vec<PathBuf>,
    wants_spirv: bool,
    environment: Option<Environment>,
    output: Option<PathBuf>,
    entry: Option<String>,
    source_entry: Option<String>,
    variable: Option<String>,
    is_hexadecimal: bool,
    is_quiet: bool,
    only_preprocesses: bool,
    prints_tree: bool,
    prints_listing: bool,
    prints_assembly: bool,
    /// The stage that each is for, if it is for one.
    shifts: Vec<(Option<Stage>, ResourceClass, Option<u32>, u32)>,
}

pub fn run(arguments: Vec<String>) -> Result<(), Failure> {
    let mut command = Command { words: arguments.into(), ..Command::default() };
    command.job.read.hlsl.dialect = Dialect::Glslang;
    while let Some(word) = command.words.pop_front() {
        match word.as_str() {
            "-h" | "--help" => return files::write_all(&[(None, HELP.into())]),
            "-v" | "--version" => return super::print_version(),
            flag if flag.starts_with('-') => command.flag(flag)?,
            _ => command.inputs.push(word.into()),
        }
    }
    command.finish()
}

/// The classes of resources that a flag shifts.
fn shifted_class(flag: &str) -> Option<ResourceClass> {
    Some(match flag.to_ascii_lowercase().trim_end_matches('s') {
        "--shift-sampler-binding" | "--ssb" => ResourceClass::Sampler,
        "--shift-texture-binding" | "--stb" => ResourceClass::Texture,
        "--shift-image-binding" | "--sib" => ResourceClass::Image,
        "--shift-ubo-binding" | "--shift-cbuffer-binding" | "--sub" | "--scb" => ResourceClass::ConstantBuffer,
        "--shift-ssbo-binding" | "--sbb" => ResourceClass::StorageBuffer,
        "--shift-uav-binding" | "--suavb" => ResourceClass::UnorderedAccess,
        _ => return None,
    })
}

pub(super) fn shift_bindings(job: &mut Job, class: ResourceClass, set: Option<u32>, amount: u32) {
    use hachure::glsl::ResourceClass as Glsl;
    job.read.hlsl.shift(class, set, amount);
    let class = match class {
        ResourceClass::Sampler => Glsl::Sampler,
        ResourceClass::Texture => Glsl::Texture,
        ResourceClass::Image => Glsl::Image,
        ResourceClass::ConstantBuffer => Glsl::UniformBuffer,
        ResourceClass::StorageBuffer => Glsl::StorageBuffer,
        _ => return,
    };
    job.read.glsl.shift(class, set, amount);
}

impl Command {
    fn next(&mut self, flag: &str) -> Result<String, Failure> {
        self.words
            .pop_front()
            .ok_or_else(|| format!("{flag} needs another argument").into())
    }

    /// The next word, if it is a `T`.
    fn next_if<T: std::str::FromStr>(&mut self) -> Option<T> {
        self.words.front()?.parse().ok().inspect(|_| _ = self.words.pop_front())
    }

    fn flag(&mut self, flag: &str) -> Result<(), Failure> {
        let options = &mut self.job.options;
        match flag {
            "-V" | "-V100" => self.wants_spirv = true,
            "-H" => (self.wants_spirv, self.prints_listing) = (true, true),
            "-x" => (self.wants_spirv, self.is_hexadecimal) = (true, true),
            "--spirv-dis" => self.prints_assembly = true,
            "-i" => self.prints_tree = true,
            "-E" => self.only_preprocesses = true,
            "-g" => options.spirv.debug = DebugInfo::Lines,
            "-gV" | "-gVS" => options.spirv.debug = DebugInfo::NonSemantic,
            "-g0" => (options.spirv.debug, options.spirv.strip_names) = (DebugInfo::None, true),
            "-Od" => options.optimization = Optimization::None,
            "-Os" => options.optimization = Optimization::Size,
            "-w" | "--suppress-warnings" => self.job.warnings = Warnings::Hidden,
            "--quiet" | "-s" => self.is_quiet = true,
            "--stdin" => self.inputs.push("-".into()),
            "-l" | "-t" | "-C" | "--spirv-val" | "--enhanced-msgs" | "--error-column" => {}
            "-G" | "-G100" => (self.wants_spirv, self.job.read.glsl.opengl) = (true, true),
            "-S" => self.job.read.stage = Some(self.next(flag)?.parse()?),
            "-o" => self.output = Some(self.next(flag)?.into()),
            "-e" | "--entry-point" => self.entry = Some(self.next(flag)?),
            "--sep" | "--source-entrypoint" => self.source_entry = Some(self.next(flag)?),
            "--vn" | "--variable-name" => (self.wants_spirv, self.variable) = (true, Some(self.next(flag)?)),
            "--depfile" => {
                self.job.depfile = Some(Depfile { destination: Some(self.next(flag)?.into()), targets: Vec::new() })
            }
            "--define-macro" | "--D" => self.next(flag).map(|definition| self.job.define(&definition))?,
            "--undef-macro" | "--U" => self.next(flag).map(|name| self.job.read.defines.retain(|it| it.0 != name))?,
            "--client" if self.next(flag)? == "vulkan100" => self.wants_spirv = true,
            "--target-env" => {
                let environment: Environment = self.next(flag)?.parse()?;
                self.environment = self
                    .environment
                    .filter(|it| it.version() > environment.version())
                    .or(Some(environment));
                self.wants_spirv = true;
            }
            _ if let Some(class) = shifted_class(flag) => self.shift(flag, class)?,
            _ if let Some(directory) = flag.strip_prefix("-I") => {
                let directory = if directory.is_empty() { self.next(flag)? } else { directory.into() };
                self.job.include_directories.push(directory.into());
            }
            _ if let Some(name) = flag.strip_prefix("-U") => self.job.read.defines.retain(|it| it.0 != name),
            _ if let Some(definition) = flag.strip_prefix("-D").filter(|it| !it.is_empty()) => {
                self.job.define(definition)
            }
            _ => return self.glsl_flag(flag),
        }
        Ok(())
    }

    fn glsl_flag(&mut self, flag: &str) -> Result<(), Failure> {
        let number = |this: &mut Self| this.next_if().ok_or_else(|| format!("{flag} needs a number"));
        match flag {
            "-R" => self.job.read.glsl.opengl = true,
            "-d" => self.job.read.glsl.default_version = Some("110".into()),
            "--aml" | "--auto-map-locations" => self.job.read.glsl.auto_map_locations = true,
            "--amb" | "--auto-map-bindings" | "--auto-map-binding" => {
                (self.job.read.glsl.auto_map_bindings, self.job.read.hlsl.auto_map_bindings) = (true, true);
            }
            "--glsl-version" => self.job.read.glsl.forced_version = Some(self.next(flag)?),
            "--set-default-uniform-block" | "--sdub" => {
                self.job.read.glsl.uniform_block_name = Some(self.next(flag)?);
                self.job.read.glsl.uniform_block_set = Some(number(self)?);
                self.job.read.glsl.uniform_block_binding = Some(number(self)?);
            }
            _ => return self.hlsl_flag(flag),
        }
        Ok(())
    }

    fn hlsl_flag(&mut self, flag: &str) -> Result<(), Failure> {
        let hlsl = &mut self.job.read.hlsl;
        match flag {
            "-D" => self.job.read.language = Some(Language::Hlsl),
            "--hlsl-iomap" | "--hlsl-iomapper" | "--hlsl-iomapping" => hlsl.shift_by_register_class = true,
            // HLSL is always packed so.
            "--hlsl-offsets" => {}
            "--hlsl-dx9-compatible" => hlsl.dx9_compatible = true,
            "--hlsl-enable-16bit-types" => hlsl.enable_16bit_types = true,
            "--hlsl-dx-position-w" => hlsl.dx_position_w = true,
            "--auto-sampled-textures" => hlsl.combine_samplers = true,
            "--invert-y" | "--iy" => hlsl.invert_y = true,
            "--fua" | "--flatten-uniform-arrays" | "--flatten-uniform-array" => hlsl.flatten_resource_arrays = true,
            "--ku" | "--keep-uncalled" => {}
            "-fhlsl_functionality1" | "-fhlsl-functionality1" => self.job.options.spirv.hlsl_reflection = true,
            _ => return Err(format!("the flag {flag} is not supported").into()),
        }
        Ok(())
    }

    /// A stage if it is for one, then an amount, or pairs of an amount and a set.
    fn shift(&mut self, flag: &str, class: ResourceClass) -> Result<(), Failure> {
        let stage = self.next_if();
        let mut amount = Some(self.next_if().ok_or_else(|| format!("{flag} needs a number"))?);
        while let Some(shift) = amount {
            let set = self.next_if();
            self.shifts.push((stage, class, set, shift));
            amount = set.and_then(|_| self.next_if());
        }
        Ok(())
    }

    fn finish(self) -> Result<(), Failure> {
        let mut job = self.job;
        let (first, linked) = self.inputs.split_first().ok_or_else(|| String::from("name an input file"))?;
        job.input = first.clone();
        let name = job.input_name();
        let language = job
            .read
            .language
            .or(Language::detect(&name, &[]).filter(|&it| it == Language::Hlsl))
            .unwrap_or(Language::Glsl);
        let stage = job
            .read
            .stage
            .or(Stage::from_file_name(&name))
            .ok_or_else(|| format!("the extension of `{name}` names no stage; add -S"))?;
        for path in linked {
            let other = path.to_string_lossy();
            if language != Language::Glsl || job.read.stage.or(Stage::from_file_name(&other)) != Some(stage) {
                return Err(String::from("linking HLSL, or files of different stages, is not supported").into());
            }
            job.linked.push(path.clone());
        }
        let environment = self.environment.map_or_else(|| "vulkan1.0".parse(), Ok)?;
        (job.read.language, job.read.stage) = (Some(language), Some(stage));
        job.read.prepare_for([&Target::Spirv(Some(environment))]);
        for (_, class, set, amount) in self.shifts.into_iter().filter(|shift| shift.0.is_none_or(|it| it == stage)) {
            shift_bindings(&mut job, class, set, amount);
        }
        if language == Language::Hlsl {
            job.read.entry = self.source_entry.or(self.entry.clone());
        }
        job.options.rename_entry = self.entry.filter(|entry| Some(entry) != job.read.entry.as_ref());
        if self.only_preprocesses {
            return files::write_all(&[(None, job.preprocess()?.into())]);
        }
        let environment = Some(environment);
        let printed = [
            (self.prints_tree, Target::Tree),
            (self.prints_listing, Target::Listing(environment)),
            (self.prints_assembly, Target::SpirvAssembly(environment)),
        ];
        job.products.extend(
            printed
                .into_iter()
                .filter(|it| it.0)
                .map(|(_, target)| Product::new(target, None)),
        );
        if self.wants_spirv {
            let wrap = self
                .variable
                .map(header::word_array)
                .transpose()?
                .or_else(|| self.is_hexadecimal.then(header::word_list));
            let destination = self.output.or_else(|| Some(format!("{}.spv", stage.short_name()).into()));
            job.products
                .push(Product { target: Target::Spirv(environment), destination, wrap });
        } else if self.output.is_some() {
            return Err(String::from("-o needs -V, since there is no binary otherwise").into());
        }
        let mut outputs = job.compile()?;
        outputs.splice(..0, (!self.is_quiet).then(|| (None, format!("{name}\n").into())));
        files::write_all(&outputs)
    }
}
