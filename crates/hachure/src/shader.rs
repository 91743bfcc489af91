//! A shader that has been read.

use std::borrow::Cow;

use base::{Diagnostics, SourceMap, Span};

use crate::include::NoIncludes;
use crate::read::Reading;
use crate::reflection::Reflection;
use crate::write::Writer;
use crate::{Compiler, Diagnostic, Error, Includer, Language, Options, Output, ReadOptions, Stage, Target};

/// A shader that has been read and checked.
#[derive(Clone, Debug)]
pub struct Shader {
    pub(crate) name: String,
    pub(crate) sources: SourceMap,
    pub(crate) body: Body,
    pub(crate) entry: Option<String>,
    pub(crate) stage: Option<Stage>,
    pub(crate) tree: Option<String>,
    #[cfg(feature = "wgsl-in")]
    pub(crate) wgsl: Option<crate::wgsl::Source>,
    #[cfg(feature = "hlsl-in")]
    pub(crate) readings: Option<Box<crate::readings::Readings>>,
    pub(crate) warnings: Vec<Diagnostic>,
}

const _: () = {
    const fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<(Compiler, Shader, ReadOptions, Options, Target, Output, Reflection, Error)>();
};

#[derive(Clone, Debug)]
pub(crate) enum Body {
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
        Self::read_sharing(name, bytes, options, includer, None)
    }

    pub(crate) fn read_sharing(
        name: &str,
        bytes: &[u8],
        options: &ReadOptions,
        includer: &mut dyn Includer,
        compiler: Option<&Compiler>,
    ) -> Result<Self, Error> {
        #[cfg(feature = "hlsl-in")]
        if options.language_of(name, bytes) == Some(Language::Hlsl) {
            return crate::readings::Readings::read(name, bytes, options, includer, compiler);
        }
        Self::read_once(name, bytes, options, includer, compiler)
    }

    pub(crate) fn read_once(
        name: &str,
        bytes: &[u8],
        options: &ReadOptions,
        includer: &mut dyn Includer,
        compiler: Option<&Compiler>,
    ) -> Result<Self, Error> {
        let (mut sources, mut diagnostics, tree) = (SourceMap::default(), Diagnostics::default(), &mut None);
        #[cfg(feature = "wgsl-in")]
        let mut wgsl = None;
        let body = match options.language_of(name, bytes) {
            None => {
                let error =
                    base::Diagnostic::error(Span::NONE, "neither its contents nor its extension tell its language");
                diagnostics.report(Err(error.hint("name the language, as with `--from hlsl`")))
            }
            Some(Language::Spirv) => diagnostics.report(spirv::Module::from_bytes(bytes)).map(Body::Spirv),
            Some(language) => diagnostics.report(sources.add_bytes(name, bytes)).and_then(|file| {
                #[cfg(feature = "wgsl-in")]
                if language == Language::Wgsl {
                    wgsl = Some(crate::wgsl::Source::new(file, options));
                }
                let reading = Reading {
                    sources: &mut sources,
                    file,
                    options,
                    includer,
                    compiler,
                    diagnostics: &mut diagnostics,
                    #[cfg(any(feature = "hlsl-in", feature = "glsl-in"))]
                    tree: &mut *tree,
                };
                read_text(language, reading)
            }),
        };
        let messages: Vec<_> = diagnostics.iter().map(|it| Diagnostic::resolve(it, &sources, name)).collect();
        let body = match body {
            Some(body) if !diagnostics.has_errors() => body,
            _ => return Err(messages.into()),
        };
        // A front end that has left one entry point has made the choice already, and may have renamed it.
        let is_chosen = matches!(&body, Body::Ir(module) if module.entry_points.len() <= 1);
        let (entry, stage) = if is_chosen { (None, None) } else { (options.entry.clone(), options.stage) };
        Ok(Self {
            name: name.into(),
            sources,
            body,
            entry,
            stage,
            tree: tree.take(),
            #[cfg(feature = "wgsl-in")]
            wgsl,
            #[cfg(feature = "hlsl-in")]
            readings: None,
            warnings: messages,
        })
    }

    /// What reading had to warn of.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Compiles the shader for one target.
    pub fn write(&self, target: &Target, options: &Options) -> Result<Output, Error> {
        let other = self.other_reading_for(target)?;
        other
            .as_deref()
            .unwrap_or(self)
            .with_writer(None, options, |writer| writer.write(target, self))
    }

    /// Like [`Self::write`], and a little faster, for the last or only target.
    pub fn into_output(mut self, target: &Target, options: &Options) -> Result<Output, Error> {
        if let Some(other) = self.other_reading_for(target)? {
            return other.with_writer(None, options, |writer| writer.write(target, &self));
        }
        let module = if let Body::Ir(module) = &mut self.body {
            Some(std::mem::take(&mut **module))
        } else {
            None
        };
        self.with_writer(module, options, |writer| writer.write(target, &self))
    }

    /// What the shader shows to the application, once `options` have been applied.
    pub fn reflect(&self, options: &Options) -> Result<Reflection, Error> {
        let other = self.other_reading_for(&Target::Reflection)?;
        other
            .as_deref()
            .unwrap_or(self)
            .with_writer(None, options, |writer| writer.reflect(self))
    }

    pub(crate) fn is_hlsl(&self) -> bool {
        matches!(&self.body, Body::Ir(module) if module.origin.language == ir::SourceLanguage::HLSL)
    }

    /// The SPIR-V that was read, if that is what was.
    pub(crate) fn binary(&self) -> Option<&spirv::Module> {
        if let Body::Spirv(binary) = &self.body { Some(binary) } else { None }
    }

    pub(crate) fn reads_alike_for(&self, one: &Target, another: &Target) -> bool {
        #[cfg(feature = "hlsl-in")]
        if let Some(readings) = &self.readings {
            return readings.are_alike_for(one, another);
        }
        true
    }

    /// The shader as `target` needs it to be read, if that is not how it was.
    pub(crate) fn other_reading_for(&self, target: &Target) -> Result<Option<Cow<'_, Self>>, Error> {
        #[cfg(feature = "hlsl-in")]
        if let Some(readings) = &self.readings {
            return readings.other_for(&self.name, target);
        }
        Ok(None)
    }

    pub(crate) fn with_writer<T>(
        &self,
        module: Option<ir::Module>,
        options: &Options,
        work: impl FnOnce(&mut Writer<'_>) -> base::Result<T>,
    ) -> Result<T, Error> {
        let mut writer = Writer::new(self, options, Cow::Borrowed(&self.sources));
        writer.module = module;
        work(&mut writer).map_err(|error| Error::from(Diagnostic::resolve(&error, &writer.sources, &self.name)))
    }
}

pub(crate) fn read_text(language: Language, reading: Reading<'_>) -> Option<Body> {
    let diagnostics = reading.diagnostics;
    let reading = Reading { diagnostics: &mut *diagnostics, includer: &mut *reading.includer, ..reading };
    let module = match language {
        #[cfg(feature = "hlsl-in")]
        Language::Hlsl => crate::hlsl::read(reading),
        #[cfg(feature = "glsl-in")]
        Language::Glsl => crate::glsl::read(reading),
        #[cfg(feature = "wgsl-in")]
        Language::Wgsl => crate::wgsl::read(reading),
        Language::Spirv | Language::SpirvAssembly => {
            let assembled = spirv::assemble(reading.sources, reading.file, &reading.options.assembly);
            return diagnostics.report(assembled).map(Body::Spirv);
        }
        #[cfg(not(all(feature = "hlsl-in", feature = "glsl-in", feature = "wgsl-in")))]
        _ => diagnostics.report::<ir::Module>(Err(base::Diagnostic::error(
            Span::NONE,
            "hachure was built without the feature for this language",
        ))),
    }?;
    if diagnostics.has_errors() {
        return None;
    }
    diagnostics.report(passes::check(&module, "the front end"))?;
    Some(Body::Ir(Box::new(module)))
}
