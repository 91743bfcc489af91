//! What every call does around its own work. Each gives a result, whatever goes wrong.

use std::panic::{AssertUnwindSafe, catch_unwind};

use hachure::{Diagnostic, Error, ReadOptions, Settings, Shader, Target};

use crate::{HachureOptions, HachureResult};

pub enum Failure {
    Shader(Error),
    Misuse(String),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Shader(error)
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Misuse(message)
    }
}

/// One call's own copy of the settings, and what it has had to warn of.
pub struct Call<'a> {
    pub options: &'a HachureOptions,
    pub settings: Settings,
    warnings: Vec<Diagnostic>,
}

impl Call<'_> {
    /// Does `work`, and turns any failure, a panic included, into messages about the file `name`.
    pub fn run(
        name: &str,
        options: Option<&HachureOptions>,
        work: impl FnOnce(&mut Call<'_>) -> Result<HachureResult, Failure>,
    ) -> Box<HachureResult> {
        let default = HachureOptions::default();
        let options = options.unwrap_or(&default);
        let filter = &options.settings.warnings;
        let attempt = AssertUnwindSafe(|| {
            if let Some(mistake) = &options.mistake {
                return Err(Failure::Misuse(mistake.clone()));
            }
            let mut call = Call { options, settings: options.settings.clone(), warnings: Vec::new() };
            let result = work(&mut call)?;
            Ok(result.with_messages(&filter.sift(&call.warnings)?))
        });
        let panicked = |_| Err(Failure::Misuse("internal error: the compiler panicked".into()));
        Box::new(match catch_unwind(attempt).unwrap_or_else(panicked) {
            Ok(result) => result,
            Err(Failure::Misuse(message)) => HachureResult::of_failure(&[Diagnostic::error(name, message)]),
            Err(Failure::Shader(mut error)) => {
                error.diagnostics.retain(|it| filter.shows(it));
                HachureResult::of_failure(&error.diagnostics)
            }
        })
    }

    pub fn prepare<const N: usize>(&mut self, spellings: [&str; N]) -> Result<[Target; N], String> {
        let mut targets = [const { Target::Reflection }; N];
        for (target, spelling) in targets.iter_mut().zip(spellings) {
            *target = spelling.parse()?;
        }
        self.settings.prepare(&mut targets);
        Ok(targets)
    }

    /// Reads a shader that is no part of a pipeline. The files that are linked to it are found as includes are.
    pub fn read_alone(&mut self, name: &str, source: &[u8]) -> Result<Shader, Failure> {
        self.settings.read_linked(&mut self.options)?;
        let read = std::mem::take(&mut self.settings.read);
        self.read(name, source, &read)
    }

    pub fn read(&mut self, name: &str, source: &[u8], read: &ReadOptions) -> Result<Shader, Failure> {
        let shader = self.options.compiler.read(name, source, read, &mut self.options)?;
        self.warn(shader.warnings());
        Ok(shader)
    }

    /// Stages that share a file would each repeat its warnings.
    pub fn warn(&mut self, warnings: &[Diagnostic]) {
        for warning in warnings {
            if !self.warnings.contains(warning) {
                self.warnings.push(warning.clone());
            }
        }
    }
}
