//! Which warnings the user wants.

use crate::{Diagnostic, Error, Severity};

/// What the options `no-warning`, `no-warnings` and `warnings-as-errors` ask for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WarningFilter {
    /// The [names](Diagnostic::name) of those that are turned off.
    pub off: Vec<String>,
    /// Whether all are.
    pub all_off: bool,
    /// Whether any that is left fails the compilation.
    pub are_errors: bool,
}

impl WarningFilter {
    /// Whether `diagnostic` is anything but a warning that is turned off.
    pub fn shows(&self, diagnostic: &Diagnostic) -> bool {
        let is_named = |name: &String| Some(name.as_str()) == diagnostic.name;
        diagnostic.severity != Severity::Warning || !(self.all_off || self.off.iter().any(is_named))
    }

    /// Those of `warnings` that are to be shown, or the error that they amount to.
    pub fn sift(&self, warnings: &[Diagnostic]) -> Result<Vec<Diagnostic>, Error> {
        let mut diagnostics: Vec<Diagnostic> = warnings.iter().filter(|it| self.shows(it)).cloned().collect();
        match diagnostics.first() {
            Some(first) if self.are_errors => {
                diagnostics.push(Diagnostic::error(&first.file, "warnings count as errors"));
                Err(Error { diagnostics })
            }
            _ => Ok(diagnostics),
        }
    }
}
