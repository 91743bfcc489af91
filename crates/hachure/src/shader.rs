//! A shader that has been read, and the way from it to each target.

use std::borrow::Cow;

use base::{Diagnostics, SourceMap, Span};
use spirv_ir::Locals;

use crate::include::NoIncludes;
use crate::read::Reading;
use crate::reflection::{self, HostLanguage, Reflection};
use crate::{
    Diagnostic, DisassembleOptions, Environment, Error, Includer, Language, ReadOptions, SpirvOptions, Stage, Target,
    glsl, hlsl, text, wgsl,
};

/// How hard to work on the code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Optimization {
    /// Only as much as makes it legal.
    #[default]
    None,
    /// `-O`.
    Speed,
    /// `-Os`: no unrolling, and no inlining that makes the code longer.
    Size,
}

/// How to write a shader.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// How hard to work on the code.
    pub optimization: Optimization,
    /// Whether to clamp every index, texel coordinate and level.
    pub robust: bool,
    /// A new name for the entry point.
    pub rename_entry: Option<String>,
    /// New default values for specialization constants, each of which is given by its id or its name.
    pub specialize: Vec<(String, String)>,
    /// Whether specialization constants become ordinary ones.
    pub freeze_specializations: bool,
    /// For SPIR-V.
    pub spirv: SpirvOptions,
    /// For SPIR-V assembly.
    pub disassembly: DisassembleOptions,
    /// For GLSL, MSL, HLSL and WGSL.
    pub text: text::Options,
}

/// A shader in some target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    bytes: Vec<u8>,
    slots: Vec<text::Slot>,
}

impl Output {
    /// What belongs in its file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What belongs in its file.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// Binary SPIR-V as the words that Vulkan takes.
    pub fn words(&self) -> Vec<u32> {
        self.bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
    }

    /// The text, unless the target is binary.
    pub fn text(&self) -> Option<&str> {
        std::str::from_utf8(&self.bytes).ok().filter(|_| !spirv::is_binary(&self.bytes))
    }

    /// Where a source-text target binds each resource.
    pub fn slots(&self) -> &[text::Slot] {
        &self.slots
    }
}

/// A shader that has been read and checked.
#[derive(Clone, Debug)]
pub struct Shader {
    name: String,
    sources: SourceMap,
    body: Body,
    entry: Option<String>,
    stage: Option<Stage>,
    tree: Option<String>,
    warnings: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
enum Body {
    Ir(Box<ir::Module>),
    /// Kept as it came, so that writing it as SPIR-V again loses nothing.
    Spirv(spirv::Module),
}

impl Shader {
    /// Reads a shader that includes no files. `name` appears in messages, and its extension may tell the language.
    pub fn read(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Self, Error> {
        Self::read_with_includes(name, bytes, options, &mut NoIncludes)
    }

    /// Reads a shader whose `#include`s `includer` finds.
    pub fn read_with_includes(
        name: &str,
        bytes: &[u8],
        options: &ReadOptions,
        includer: &mut dyn Includer,
    ) -> Result<Self, Error> {
        let (mut sources, mut diagnostics, mut tree) = (SourceMap::default(), Diagnostics::default(), None);
        let body = match options.language.or_else(|| Language::detect(name, bytes)) {
            None => {
                let error =
                    base::Diagnostic::error(Span::NONE, "neither its contents nor its extension tell its language");
                diagnostics.report(Err(error.hint("name the language, as with `--from hlsl`")))
            }
            Some(Language::Spirv) => diagnostics.report(spirv::Module::from_bytes(bytes)).map(Body::Spirv),
            Some(language) => diagnostics.report(sources.add_bytes(name, bytes)).and_then(|file| {
                let (sources, diagnostics, tree) = (&mut sources, &mut diagnostics, &mut tree);
                read_text(language, Reading { sources, file, options, includer, diagnostics, tree })
            }),
        };
        let warnings = diagnostics.iter().map(|it| Diagnostic::resolve(it, &sources, name)).collect();
        let Some(body) = body.filter(|_| !diagnostics.has_errors()) else {
            return Err(Error { diagnostics: warnings });
        };
        // A front end that has left one entry point has made the choice already, and may have renamed it.
        let is_chosen = matches!(&body, Body::Ir(module) if module.entry_points.len() <= 1);
        let (entry, stage) = if is_chosen { (None, None) } else { (options.entry.clone(), options.stage) };
        Ok(Self { name: name.into(), sources, body, entry, stage, tree, warnings })
    }

    /// What reading had to warn of.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Compiles the shader for one target.
    pub fn write(&self, target: &Target, options: &Options) -> Result<Output, Error> {
        self.with_sources(|sources| self.write_with(sources, target, options))
    }

    /// What the shader shows to the application, once `options` have been applied.
    pub fn reflect(&self, options: &Options) -> Result<Reflection, Error> {
        self.with_sources(|sources| reflection::gather(&self.prepared(sources, options)?, sources, &options.text))
    }

    /// Importing SPIR-V adds the places of its lines, so `work` gets a copy of the sources if it needs one.
    fn with_sources<T>(&self, work: impl FnOnce(&mut Cow<'_, SourceMap>) -> base::Result<T>) -> Result<T, Error> {
        let mut sources = Cow::Borrowed(&self.sources);
        work(&mut sources)
            .map_err(|error| Error { diagnostics: vec![Diagnostic::resolve(&error, &sources, &self.name)] })
    }

    fn write_with(&self, sources: &mut Cow<'_, SourceMap>, target: &Target, options: &Options) -> base::Result<Output> {
        let bytes = match target {
            Target::Spirv(environment) => self.spirv(sources, *environment, options)?.to_bytes(),
            Target::SpirvAssembly(environment) => {
                spirv::disassemble(&*self.spirv(sources, *environment, options)?, &options.disassembly)?.into()
            }
            Target::Listing(environment) => spirv::listing(&*self.spirv(sources, *environment, options)?)?.into(),
            Target::Tree => {
                let missing = || {
                    base::Diagnostic::error(
                        Span::NONE,
                        "only HLSL and GLSL that were read with `keep_tree` have a tree",
                    )
                };
                self.tree.clone().ok_or_else(missing)?.into()
            }
            Target::RustStructs => {
                reflection::host_structs(&self.prepared(sources, options)?, HostLanguage::Rust)?.into()
            }
            Target::CStructs => reflection::host_structs(&self.prepared(sources, options)?, HostLanguage::C)?.into(),
            Target::Ir => ir::text::print(&self.prepared(sources, options)?).into(),
            Target::Reflection => {
                reflection::gather(&self.prepared(sources, options)?, sources, &options.text)?.to_json().into()
            }
            _ => {
                let mut module = self.prepared(sources, options)?;
                passes::select_entry(&mut module, |_| true)?;
                let output = text::write(module, sources, target, &options.text)?;
                return Ok(Output { bytes: output.text.into(), slots: output.slots });
            }
        };
        Ok(Output { bytes, slots: Vec::new() })
    }

    fn spirv(
        &self,
        sources: &mut Cow<'_, SourceMap>,
        environment: Option<Environment>,
        options: &Options,
    ) -> base::Result<Cow<'_, spirv::Module>> {
        let mut environment = environment;
        if let Body::Spirv(binary) = &self.body {
            let changes_code =
                options.optimization != Optimization::None || options.robust || options.spirv.strip_names;
            let changes_interface = self.entry.is_some() || self.stage.is_some() || options.rename_entry.is_some();
            let changes_constants = options.freeze_specializations || !options.specialize.is_empty();
            let fits = environment.is_none_or(|environment| binary.header.version <= environment.version());
            if fits && !(changes_code || changes_interface || changes_constants) {
                return Ok(Cow::Borrowed(binary));
            }
            environment = environment.or(Some(Environment::universal(binary.header.version)));
        }
        let module = self.prepared(sources, options)?;
        let locals = if options.optimization == Optimization::None { Locals::Variables } else { Locals::Phis };
        spirv_ir::export(module, sources, environment, &options.spirv, locals).map(Cow::Owned)
    }

    /// The IR, after all that `options` ask of every target.
    fn prepared(&self, sources: &mut Cow<'_, SourceMap>, options: &Options) -> base::Result<ir::Module> {
        let mut module = match &self.body {
            Body::Ir(module) => ir::Module::clone(module),
            Body::Spirv(binary) => spirv_ir::import(binary, sources.to_mut())?,
        };
        if self.entry.is_some() || self.stage.is_some() || options.rename_entry.is_some() {
            passes::select_entry(&mut module, |entry| {
                self.entry.as_ref().is_none_or(|name| *name == entry.name)
                    && self.stage.is_none_or(|it| it == Stage::from_ir(entry.stage))
            })?;
        }
        if let Some(name) = &options.rename_entry {
            module.entry_points[0].name = name.into();
        }
        options.specialize.iter().try_for_each(|(key, value)| passes::set_specialization(&mut module, key, value))?;
        if options.freeze_specializations {
            passes::freeze_specializations(&mut module)?;
        }
        // Clamping comes first, so that its arithmetic is optimised too.
        if options.robust {
            passes::clamp_accesses(&mut module)?;
        }
        match options.optimization {
            Optimization::None => {}
            Optimization::Speed => passes::optimize(&mut module, passes::Goal::Speed)?,
            Optimization::Size => passes::optimize(&mut module, passes::Goal::Size)?,
        }
        Ok(module)
    }
}

fn read_text(language: Language, reading: Reading<'_>) -> Option<Body> {
    let diagnostics = reading.diagnostics;
    let reading = Reading { diagnostics: &mut *diagnostics, includer: &mut *reading.includer, ..reading };
    let module = match language {
        Language::Hlsl => hlsl::read(reading),
        Language::Glsl => glsl::read(reading),
        Language::Wgsl => wgsl::read(reading),
        Language::Spirv | Language::SpirvAssembly => {
            let assembled = spirv::assemble(reading.sources, reading.file, &reading.options.assembly);
            return diagnostics.report(assembled).map(Body::Spirv);
        }
    };
    let module = module.filter(|_| !diagnostics.has_errors())?;
    diagnostics.report(passes::check(&module, "the front end")).map(|()| Body::Ir(Box::new(module)))
}
