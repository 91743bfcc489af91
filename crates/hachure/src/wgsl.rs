//! Reading WGSL.

use base::{Diagnostic, Diagnostics, FileId, SourceMap, Span};

use crate::Stage;
use crate::read::Reading;

/// How to read WGSL.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {}

pub(crate) fn read(reading: Reading<'_>) -> Option<ir::Module> {
    Source::new(reading.file, reading.options).read(reading.sources, &[], reading.diagnostics)
}

/// What it takes to read a shader again.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    file: FileId,
    entry: Option<String>,
    stage: Option<Stage>,
}

impl Source {
    pub fn new(file: FileId, options: &crate::ReadOptions) -> Self {
        Self { file, entry: options.entry.clone(), stage: options.stage }
    }

    /// The module in which each override that `settings` name stands alone, whatever its default is made of.
    pub fn read_for(&self, sources: &SourceMap, settings: &[(String, String)]) -> base::Result<ir::Module> {
        let keys: Vec<String> = settings.iter().map(|(key, _)| key.clone()).collect();
        let module = self.read(sources, &keys, &mut Diagnostics::default());
        module.ok_or_else(|| Diagnostic::internal(Span::NONE, "a shader that was read once could not be read again"))
    }

    fn read(&self, sources: &SourceMap, set_overrides: &[String], diagnostics: &mut Diagnostics) -> Option<ir::Module> {
        let mut module = wgsl_in::read(&sources[self.file], set_overrides, diagnostics)?;
        if self.entry.is_some() || self.stage.is_some() {
            diagnostics.report(passes::select_entry(&mut module, |entry| {
                self.entry.as_ref().is_none_or(|name| *name == entry.name)
                    && self.stage.is_none_or(|stage| stage.to_ir() == entry.stage)
            }))?;
        }
        diagnostics.report(passes::legalize(&mut module))?;
        Some(module)
    }
}
