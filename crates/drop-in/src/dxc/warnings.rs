//! The `-W` flags, which are Clang's: of those that name a warning, the last counts.

use std::collections::HashMap;

use hachure::{Diagnostic, Error, Severity};

/// DXC's names of the warnings that we give too, and ours.
const NAMES: &[(&str, &str)] = &[
    ("conversion", "conversion"),
    ("return-type", "return-type"),
    ("unknown-attributes", "ignored-attributes"),
    ("ignored-attributes", "ignored-attributes"),
    ("macro-redefined", "macro-redefined"),
    ("extra-tokens", "extra-tokens"),
    ("#warnings", "warning-directive"),
];

#[derive(Default)]
pub struct Warnings {
    pub all_off: bool,
    all_errors: bool,
    is_on: HashMap<String, bool>,
    is_error: HashMap<String, bool>,
}

fn ours(name: &str) -> Option<&'static str> {
    NAMES.iter().find(|(theirs, _)| *theirs == name).map(|&(_, ours)| ours)
}

impl Warnings {
    /// Notes what follows a `-W`.
    pub fn flag(&mut self, flag: &str) -> Result<(), String> {
        let (is_wanted, rest) = flag.strip_prefix("no-").map_or((true, flag), |rest| (false, rest));
        match (rest, rest.strip_prefix("error=")) {
            ("X" | "error", _) => self.all_errors = is_wanted,
            ("everything", _) => self.all_off = !is_wanted,
            (_, Some(name)) if is_wanted => {
                // A build that relies on this would pass where it should fail.
                let name = ours(name).ok_or_else(|| format!("-W{flag} is not supported: there is no such warning"))?;
                self.is_on.insert(name.into(), true);
                self.is_error.insert(name.into(), true);
            }
            (_, Some(name)) => _ = self.is_error.insert(ours(name).unwrap_or(name).into(), false),
            (name, None) => _ = self.is_on.insert(ours(name).unwrap_or(name).into(), is_wanted),
        }
        Ok(())
    }

    /// Whether a missing `return`, which starts out as an error, has been made less.
    pub fn allows_missing_return(&self) -> bool {
        [&self.is_on, &self.is_error]
            .iter()
            .any(|map| map.get("return-type") == Some(&false))
    }

    /// Whether the warning of that `name` of ours is wanted.
    pub fn shows(&self, name: &str) -> bool {
        !self.all_off && self.is_on.get(name) != Some(&false)
    }

    /// The warnings to show, unless one of them counts as an error.
    pub fn sift(&self, diagnostics: Vec<Diagnostic>) -> Result<Vec<Diagnostic>, Error> {
        let diagnostics = self.apply(diagnostics);
        if diagnostics.iter().any(|it| it.severity == Severity::Error) {
            return Err(diagnostics.into());
        }
        Ok(diagnostics)
    }

    pub fn sift_error(&self, error: Error) -> Error {
        self.apply(error.diagnostics).into()
    }

    fn apply(&self, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let mut kept = Vec::new();
        for mut diagnostic in diagnostics {
            if diagnostic.severity == Severity::Warning {
                let name = diagnostic.name.unwrap_or_default();
                if !self.shows(name) {
                    continue;
                }
                if *self.is_error.get(name).unwrap_or(&self.all_errors) {
                    diagnostic.severity = Severity::Error;
                }
            }
            kept.push(diagnostic);
        }
        kept
    }
}
