//! The flags of `dxc`.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use hachure::dxil::RootSignatureVersion;
use hachure::hlsl::{BufferLayout, ResourceClass, Slot};
use hachure::{DebugInfo, Environment, Language, Optimization, Stage, Target};

use super::{dxc_direct3d, header};
use crate::files;
use crate::job::{Depfile, Failure, Job, Product, Warnings};

const HELP: &str = "\
Usage: dxc [-spirv] -T PROFILE [-E ENTRY] [FLAGS...] INPUT [-Fo OUTPUT]

Compiles HLSL to DXIL, or to SPIR-V, with the flags of DXC. They are listed in docs/hlsl.md.
";

/// The flags that take a value, which may be joined to them. A flag comes before any that it starts with.
const WITH_VALUE: &[&str] = &[
    "Frs",
    "Fre",
    "force-rootsig-ver",
    "force_rootsig_ver",
    "Fo",
    "Fh",
    "Fc",
    "Fi",
    "Fd",
    "Fe",
    "Vn",
    "HV",
    "MF",
    "T",
    "E",
    "D",
    "I",
    "auto-binding-space",
    "rootsig-define",
    "encoding",
    "fspv-target-env",
    "fspv-extension",
    "fspv-debug",
    "fspv-entrypoint-name",
    "fspv-max-id",
    "fvk-stage-io-order",
    "Oconfig",
    "validator-version",
    "default-linkage",
    "denorm",
];

/// The flags that change nothing in what we write.
const WITHOUT_EFFECT: &[&str] = &[
    "nologo",
    "Ges",
    "Gfa",
    "Gfp",
    "Vd",
    "Zsb",
    "Cc",
    "Ni",
    "No",
    "Lx",
    "Qembed_debug",
    "Qstrip_priv",
    "Qunused-arguments",
    "disable-payload-qualifiers",
    "flegacy-macro-expansion",
    "fspv-preserve-interface",
    "fspv-reduce-load-size",
    "fspv-fix-func-call-arguments",
    "fno-finite-math-only",
    "fdiagnostics-show-option",
    "fno-diagnostics-show-option",
    "enable-lifetime-markers",
    "disable-lifetime-markers",
];

#[derive(Default)]
struct Command {
    job: Job,
    words: VecDeque<String>,
    inputs: Vec<PathBuf>,
    wants_spirv: bool,
    direct3d: dxc_direct3d::Flags,
    is_unoptimized: bool,
    has_profile: bool,
    /// If the profile asks only for a root signature.
    root_signature: Option<RootSignatureVersion>,
    environment: Option<Environment>,
    object: Option<PathBuf>,
    assembly: Option<PathBuf>,
    header: Option<PathBuf>,
    variable: Option<String>,
    only_preprocesses: bool,
    preprocessed: Option<PathBuf>,
    only_lists_includes: bool,
    wants_depfile: bool,
    depfile: Option<PathBuf>,
}

pub fn run(arguments: Vec<String>) -> Result<(), Failure> {
    let mut command = Command::default();
    for argument in arguments {
        match argument.strip_prefix('@') {
            Some(path) => command
                .words
                .extend(split_words(&String::from_utf8_lossy(&files::read(path.as_ref())?))),
            None => command.words.push_back(argument),
        }
    }
    command.job.read.hlsl.recorded_flags =
        vec![format!("dxc-cl-option: {}", command.words.make_contiguous().join(" "))];
    while let Some(word) = command.words.pop_front() {
        // A word that starts with a slash is a path if there is such a file, or such a directory to put one in.
        let is_path = Path::new(&word)
            .parent()
            .is_some_and(|parent| parent.is_dir() && (parent != "/" || Path::new(&word).exists()));
        let after_slash = if is_path { None } else { word.strip_prefix('/') };
        match word.strip_prefix("--").or(word.strip_prefix('-')).or(after_slash) {
            Some("help" | "?") => return files::write_all(&[(None, HELP.into())]),
            Some("version") => return super::print_version(),
            Some(flag) if !flag.is_empty() => command.flag(flag)?,
            _ => command.inputs.push(word.into()),
        }
    }
    command.finish()
}

/// The words of a response file, which quotes may hold together. A line that starts with `#` is a comment.
fn split_words(text: &str) -> Vec<String> {
    let words_of = |line: &str| {
        let mut is_quoted = false;
        let is_gap = |character: char| {
            is_quoted ^= character == '"';
            character.is_whitespace() && !is_quoted
        };
        line.split(is_gap)
            .filter(|word| !word.is_empty())
            .map(|word| word.replace('"', ""))
            .collect::<Vec<_>>()
    };
    text.trim_start_matches('\u{feff}')
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
        .flat_map(words_of)
        .collect()
}

fn number(flag: &str, text: &str) -> Result<u32, Failure> {
    text.parse().map_err(|_| format!("-{flag} needs a number, not `{text}`").into())
}

impl Command {
    fn next(&mut self, flag: &str) -> Result<String, Failure> {
        self.words
            .pop_front()
            .ok_or_else(|| format!("-{flag} needs another argument").into())
    }

    fn next_number(&mut self, flag: &str) -> Result<u32, Failure> {
        number(flag, &self.next(flag)?)
    }

    fn next_slot(&mut self, flag: &str) -> Result<Option<Slot>, Failure> {
        Ok(Some(Slot { binding: self.next_number(flag)?, set: self.next_number(flag)? }))
    }

    fn flag(&mut self, flag: &str) -> Result<(), Failure> {
        let (hlsl, options) = (&mut self.job.read.hlsl, &mut self.job.options);
        match flag {
            "spirv" => self.wants_spirv = true,
            "P" => self.only_preprocesses = true,
            "M" => self.only_lists_includes = true,
            "MD" => self.wants_depfile = true,
            "O0" | "Od" => (options.optimization, self.is_unoptimized) = (Optimization::None, true),
            "O1" | "O2" | "O3" | "O4" => (options.optimization, self.is_unoptimized) = (Optimization::Speed, false),
            "Zi" => {
                options.spirv.debug = if options.spirv.debug == DebugInfo::None {
                    DebugInfo::Lines
                } else {
                    options.spirv.debug
                }
            }
            "Zpr" | "Zpc" => hlsl.row_major = flag == "Zpr",
            "Gec" => hlsl.dx9_compatible = true,
            "Gis" => hlsl.precise = true,
            "WX" => self.job.warnings = Warnings::Fatal,
            "no-warnings" | "w" => self.job.warnings = Warnings::Hidden,
            "Wno-return-type" | "Wno-error=return-type" => hlsl.allow_missing_return = true,
            "Wno-conversion" => hlsl.warn_of_truncation = false,
            "enable-16bit-types" => hlsl.enable_16bit_types = true,
            "ffinite-math-only" => hlsl.finite_math = true,
            "fvk-use-gl-layout" => hlsl.layout = BufferLayout::OpenGl,
            "fvk-use-dx-layout" => hlsl.layout = BufferLayout::DirectX,
            "fvk-use-scalar-layout" => hlsl.layout = BufferLayout::Scalar,
            "fvk-invert-y" => hlsl.invert_y = true,
            "fvk-use-dx-position-w" => hlsl.dx_position_w = true,
            "fvk-support-nonzero-base-vertex" => hlsl.nonzero_base_vertex = true,
            "fvk-support-nonzero-base-instance" => hlsl.nonzero_base_instance = true,
            "fvk-auto-shift-bindings" => hlsl.shift_implicit_bindings = true,
            "fspv-reflect" => (hlsl.reflect, options.spirv.hlsl_reflection) = (true, true),
            "fspv-preserve-bindings" => hlsl.preserve_bindings = true,
            "fspv-flatten-resource-arrays" => hlsl.flatten_resource_arrays = true,
            "fspv-use-legacy-buffer-matrix-order" => hlsl.legacy_buffer_matrix_order = true,
            "fspv-use-unknown-image-format" => hlsl.unknown_image_format = true,
            "fspv-enable-maximal-reconvergence" => hlsl.maximal_reconvergence = true,
            _ if WITHOUT_EFFECT.contains(&flag) || flag.starts_with('W') || self.direct3d.flag(flag) => {}
            _ => return self.binding_flag(flag),
        }
        Ok(())
    }

    fn binding_flag(&mut self, flag: &str) -> Result<(), Failure> {
        match flag {
            "fvk-b-shift" | "fvk-t-shift" | "fvk-s-shift" | "fvk-u-shift" => {
                let (amount, space) = (self.next_number(flag)?, self.next(flag)?);
                let space = (space != "all").then(|| number(flag, &space)).transpose()?;
                flag.chars()
                    .nth(4)
                    .and_then(ResourceClass::of_register)
                    .inspect(|&class| self.job.read.hlsl.shift(class, space, amount));
            }
            "fvk-bind-register" | "vkbr" => {
                let (register, space, slot) = (self.next(flag)?, self.next_number(flag)?, self.next_slot(flag)?);
                let class = register.chars().next().and_then(ResourceClass::of_register);
                let (class, slot) = class.zip(slot).ok_or_else(|| format!("`{register}` is not a register"))?;
                self.job
                    .read
                    .hlsl
                    .bind_register(class, number(flag, &register[1..])?, space, slot);
            }
            "fvk-bind-globals" => self.job.read.hlsl.globals_slot = self.next_slot(flag)?,
            "fvk-bind-resource-heap" => self.job.read.hlsl.resource_heap_slot = self.next_slot(flag)?,
            "fvk-bind-sampler-heap" => self.job.read.hlsl.sampler_heap_slot = self.next_slot(flag)?,
            "fvk-bind-counter-heap" => self.job.read.hlsl.counter_heap_slot = self.next_slot(flag)?,
            _ => {
                let known = WITH_VALUE.iter().find_map(|&name| Some((name, flag.strip_prefix(name)?)));
                let (name, joined) = known.ok_or_else(|| format!("the flag -{flag} is not supported"))?;
                let value = if joined.is_empty() {
                    self.next(name)?
                } else {
                    joined.strip_prefix('=').unwrap_or(joined).to_owned()
                };
                return self.valued_flag(name, value);
            }
        }
        Ok(())
    }

    fn valued_flag(&mut self, flag: &str, value: String) -> Result<(), Failure> {
        let (hlsl, options) = (&mut self.job.read.hlsl, &mut self.job.options);
        match (flag, value.as_str()) {
            ("T", _) => self.profile(&value)?,
            ("E", _) => self.job.read.entry = Some(value),
            ("D", _) => self.job.define(&value),
            ("I", _) => self.job.include_directories.push(value.into()),
            ("Fo", _) => self.object = Some(value.into()),
            ("Fc", _) => self.assembly = Some(value.into()),
            ("Fh", _) => self.header = Some(value.into()),
            ("Fi", _) => self.preprocessed = Some(value.into()),
            ("Vn", _) => self.variable = Some(value),
            ("MF", _) => (self.wants_depfile, self.depfile) = (true, Some(value.into())),
            ("HV", "2016" | "2017" | "2018" | "2021") => hlsl.version = number(flag, &value)?,
            ("HV", "202x") => hlsl.version = 2028,
            ("auto-binding-space", _) => (hlsl.default_set, self.direct3d.binds_all) = (number(flag, &value)?, true),
            ("fspv-target-env", _) => self.environment = Some(value.parse()?),
            ("fspv-extension", _) => {
                hlsl.demote_on_discard |= value == "SPV_EXT_demote_to_helper_invocation";
                hlsl.nv_ray_tracing |= value == "SPV_NV_ray_tracing";
                options.spirv.allowed_extensions.push(value);
            }
            ("fspv-entrypoint-name", _) => options.rename_entry = Some(value),
            ("fspv-debug", "vulkan" | "vulkan-with-source" | "rich" | "rich-with-source") => {
                options.spirv.debug = DebugInfo::NonSemantic
            }
            ("fspv-debug", "file" | "source" | "line" | "tool") => self.flag("Zi")?,
            ("fvk-stage-io-order", "alpha" | "decl") => hlsl.alphabetical_locations = value == "alpha",
            ("Oconfig", _) => options.optimization = Optimization::Speed,
            ("fspv-max-id", _) | ("encoding", "utf8") | ("default-linkage", "internal") => {}
            _ if self.direct3d.valued_flag(flag, &value) => {}
            _ => return Err(format!("-{flag} {value} is not supported").into()),
        }
        Ok(())
    }

    fn profile(&mut self, profile: &str) -> Result<(), Failure> {
        self.root_signature = dxc_direct3d::root_signature_version(profile);
        if self.root_signature.is_some() {
            return Ok(());
        }
        let invalid = || format!("`{profile}` is not a profile such as ps_6_0");
        let [stage, major, minor] = profile.split('_').collect::<Vec<_>>()[..] else { return Err(invalid().into()) };
        self.job.read.stage = match stage {
            "vs" => Some(Stage::Vertex),
            "hs" => Some(Stage::TessellationControl),
            "ds" => Some(Stage::TessellationEvaluation),
            "gs" => Some(Stage::Geometry),
            "ps" => Some(Stage::Fragment),
            "cs" => Some(Stage::Compute),
            "as" => Some(Stage::Task),
            "ms" => Some(Stage::Mesh),
            "lib" => None,
            _ => return Err(invalid().into()),
        };
        let minor = if minor == "x" { Ok(15) } else { minor.parse() };
        self.job.read.hlsl.shader_model = major
            .parse::<u8>()
            .ok()
            .zip(minor.ok())
            .map(|(major, minor): (u8, u8)| (major.into(), minor.into()))
            .ok_or_else(invalid)?;
        (self.job.read.hlsl.library, self.has_profile) = (stage == "lib", true);
        Ok(())
    }

    fn finish(mut self) -> Result<(), Failure> {
        let mut job = self.job;
        // The older spelling of `-P -Fi OUTPUT` is `-P OUTPUT`.
        if self.only_preprocesses && self.inputs.len() == 2 {
            self.preprocessed = Some(self.inputs.remove(usize::from(!self.inputs[1].exists())));
        }
        // As in DXC, the last input counts.
        for ignored in self.inputs.drain(..self.inputs.len().saturating_sub(1)) {
            crate::messages::write(&format!("hachure: warning: `{}` is ignored\n", ignored.display()));
        }
        [job.input] = self.inputs.try_into().map_err(|_| String::from("name an input file"))?;
        let environment = self.environment.map_or_else(|| "vulkan1.0".parse(), Ok)?;
        job.read.language = Some(Language::Hlsl);
        let [object, assembly] = if self.wants_spirv {
            self.direct3d.check_for_spirv()?;
            job.read.prepare_for([&Target::Spirv(Some(environment))]);
            [Target::Spirv(Some(environment)), Target::SpirvAssembly(Some(environment))]
        } else {
            self.direct3d.prepare(&mut job, !self.is_unoptimized)?
        };
        // Asking for debug information allows the extension that carries it.
        if job.options.spirv.debug == DebugInfo::NonSemantic && !job.options.spirv.allowed_extensions.is_empty() {
            job.options.spirv.allowed_extensions.push("SPV_KHR_non_semantic_info".into());
        }
        if self.only_preprocesses {
            let text = job.preprocess()?;
            return files::write_all(&[(self.preprocessed.or(Some(job.input.with_extension("i"))), text.into())]);
        }
        let entry = job.read.entry.take().unwrap_or_else(|| "main".into());
        let variable = self.variable.unwrap_or_else(|| format!("g_{entry}"));
        if let Some(version) = self.root_signature {
            let bytes = dxc_direct3d::compile_root_signature(&job, &entry, version)?;
            let mut outputs = Vec::new();
            if let Some(path) = self.header {
                outputs.push((Some(path), header::byte_array(variable)?(&bytes)));
            }
            outputs.extend(self.object.map(|path| (Some(path), bytes)));
            return files::write_all(&outputs);
        }
        if !self.has_profile {
            return Err(String::from("name a profile, as with -T ps_6_0").into());
        }
        job.read.entry = (!job.read.hlsl.library).then_some(entry);
        if self.wants_depfile || self.only_lists_includes {
            let beside = self
                .wants_depfile
                .then(|| self.object.as_ref().unwrap_or(&job.input).with_extension("d"));
            job.depfile = Some(Depfile {
                destination: self.depfile.or(beside),
                targets: vec![self.object.clone().unwrap_or(job.input.clone())],
            });
        }
        if self.only_lists_includes {
            return job.run();
        }
        let binary = |path| Product::new(object.clone(), Some(path));
        if self.assembly.is_some() || self.object.is_none() && self.header.is_none() {
            job.products.push(Product::new(assembly, self.assembly));
        }
        job.products.extend(self.object.map(binary));
        job.products.extend(self.direct3d.products());
        if let Some(path) = self.header {
            let wrap = header::byte_array(variable)?;
            job.products.push(Product { wrap: Some(wrap), ..binary(path) });
        }
        job.run()
    }
}
