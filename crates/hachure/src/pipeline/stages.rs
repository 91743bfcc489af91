//! The stages of a pipeline on their way to a target: each one's IR, with the source that it came from.

use std::borrow::Cow;

use base::{SourceMap, Span};
use ir::Module;
use link::Problem;
use raise::Outside;

use crate::text::{self, ClipDepth};
use crate::write::{self, Writer};
use crate::{Diagnostic, Error, Options, Output, Severity, Shader, Stage, Target};

/// In the order in which they run.
pub struct Stages<'a> {
    pub modules: Vec<Module>,
    pub settings: Vec<StageSettings<'a>>,
    pub options: &'a Options,
}

/// All about one stage but its IR.
pub struct StageSettings<'a> {
    shader: &'a Shader,
    pub sources: Cow<'a, SourceMap>,
    /// With the options that the other stages call for.
    pub target: Target,
    pub common: text::Options,
}

/// Each shader as it is read for `target`. Direct3D's layouts are only for a pipeline that is all HLSL, since the
/// stages may share buffers.
pub fn readings<'a>(shaders: &'a [Shader], target: &Target) -> Result<Vec<Cow<'a, Shader>>, Error> {
    let for_vulkan = Target::Spirv(target.environment());
    let target = if shaders.iter().all(Shader::is_hlsl) { target } else { &for_vulkan };
    let reading = |shader: &'a Shader| Ok(shader.other_reading_for(target)?.unwrap_or(Cow::Borrowed(shader)));
    shaders.iter().map(reading).collect()
}

impl<'a> Stages<'a> {
    pub fn new(shaders: &'a [Cow<'_, Shader>], target: &Target, options: &'a Options) -> Result<Self, Error> {
        let mut unknown: Vec<&str> = options.specialize.iter().map(|(key, _)| key.as_str()).collect();
        let mut all = Vec::new();
        for shader in shaders {
            let (modules, sources) = entry_points(shader, options, &mut unknown)?;
            for module in modules {
                let mut common = options.text.clone();
                common.bound_loops |= options.robust;
                all.push((module, StageSettings { shader, sources: sources.clone(), target: target.clone(), common }));
            }
        }
        all.sort_by_key(|(module, _)| link::rank(module.entry_points[0].stage));
        let (modules, settings) = all.into_iter().unzip();
        let mut stages = Self { modules, settings, options };
        link::check_order(&stages.modules).map_err(|problem| stages.error(&problem))?;
        if let Some(key) = unknown.first() {
            let message = format!("no stage has a specialization constant `{key}`");
            return Err(stages.error_in(0, base::Diagnostic::error(Span::NONE, message)));
        }
        for index in 0..stages.modules.len() {
            if !write::is_for_direct3d(target) {
                write::refuse_direct3d(&stages.modules[index]).map_err(|error| stages.error_in(index, error))?;
            }
            stages.suit_next_stage(index);
        }
        #[cfg(feature = "wgsl-out")]
        super::webgpu::place_push_constants(&mut stages);
        Ok(stages)
    }

    fn suit_next_stage(&mut self, index: usize) {
        let next = (index + 1 < self.modules.len()).then(|| self.stage(index + 1));
        let setting = &mut self.settings[index];
        // Only the last stage before the rasterizer makes the final position.
        if next.is_some_and(|next| next != Stage::Fragment) {
            setting.common.flip_y = false;
            setting.common.clip_depth = ClipDepth::Unchanged;
        }
        #[cfg(feature = "msl-out")]
        if let Target::Msl(options) = &mut setting.target {
            options.vertex_for_tessellation = next == Some(Stage::TessellationControl);
        }
    }

    pub fn stage(&self, index: usize) -> Stage {
        Stage::from_ir(self.modules[index].entry_points[0].stage)
    }

    pub fn error(&self, problem: &Problem) -> Error {
        Error::from(self.resolve(problem))
    }

    pub fn error_in(&self, stage: usize, diagnostic: base::Diagnostic) -> Error {
        self.error(&Problem::new(stage, diagnostic))
    }

    pub fn resolve(&self, problem: &Problem) -> Diagnostic {
        let resolve = |stage: usize, diagnostic| {
            let StageSettings { shader, sources, .. } = &self.settings[stage];
            Diagnostic::resolve(diagnostic, sources, &shader.name)
        };
        let mut resolved = resolve(problem.stage, &problem.diagnostic);
        if let Some((stage, span, message)) = &problem.other {
            let diagnostic = base::Diagnostic::error(*span, message.clone());
            resolved
                .notes
                .push(Diagnostic { severity: Severity::Note, name: None, ..resolve(*stage, &diagnostic) });
        }
        resolved
    }

    /// Takes the IR of one stage to its target.
    pub fn write(&mut self, index: usize) -> Result<(Output, Outside), Error> {
        let module = std::mem::take(&mut self.modules[index]);
        let StageSettings { shader, sources, target, common } = &self.settings[index];
        let mut writer = Writer::new(shader, self.options, Cow::Borrowed(sources));
        writer
            .write_pinned(module, target, common)
            .map_err(|error| self.error_in(index, error))
    }
}

/// A module for each entry point of `shader`. The specialization constants that it has are struck from `unknown`.
fn entry_points<'a>(
    shader: &'a Shader,
    options: &Options,
    unknown: &mut Vec<&str>,
) -> Result<(Vec<Module>, Cow<'a, SourceMap>), Error> {
    let mut own = options.clone();
    own.rename_entry = None;
    if !options.specialize.is_empty() {
        let plain = shader.with_writer(None, &Options::default(), |writer| writer.unoptimized())?;
        own.specialize.retain(|(key, _)| passes::has_specialization(&plain, key));
        unknown.retain(|key| !passes::has_specialization(&plain, key));
    }
    let (modules, imported) = shader.with_writer(None, &own, |writer| {
        let whole = writer.unoptimized()?;
        let mut modules = Vec::new();
        // Selecting from a module that has none gives the error for that.
        for index in 0..whole.entry_points.len().max(1) {
            let mut module = whole.clone();
            passes::select_entry(&mut module, |entry| *entry == whole.entry_points[index])?;
            if let Some(name) = &options.rename_entry {
                module.entry_points[0].name = name.into();
            }
            modules.push(module);
        }
        let imported = if let Cow::Owned(sources) = &mut writer.sources {
            Some(std::mem::take(sources))
        } else {
            None
        };
        Ok((modules, imported))
    })?;
    Ok((modules, imported.map_or(Cow::Borrowed(&shader.sources), Cow::Owned)))
}
