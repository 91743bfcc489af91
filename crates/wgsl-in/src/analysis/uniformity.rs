//! Reports the calls that the specification's uniformity analysis finds in control flow that is not uniform.

use base::{Diagnostic, Diagnostics, Warning};
use ir::Module;
pub use passes::uniformity::{Requirement, Requirements, Rule};
use passes::uniformity::{Violation, analyze};

pub fn check(module: &Module, requirements: &Requirements, diagnostics: &mut Diagnostics) {
    let findings = diagnostics.report(analyze(module, requirements)).unwrap_or_default();
    for violation in findings.violations {
        diagnostics.push(describe(violation));
    }
}

fn describe(Violation { requirement, origin, place }: Violation) -> Diagnostic {
    let message = "this call needs uniform control flow, but depends on a value that may differ between invocations";
    let mut diagnostic = Diagnostic::error(place, message);
    if requirement.severity == base::Severity::Warning {
        diagnostic = diagnostic.into_warning(Warning::Uniformity);
    }
    if origin != place {
        diagnostic = diagnostic.note(origin, "it leads to this operation");
    }
    match requirement.rule.name() {
        Some(rule) => diagnostic.hint(format!("`diagnostic(off, {rule});` allows it")),
        None => diagnostic,
    }
}
