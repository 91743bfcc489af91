//! WGSL's uniformity analysis: barriers, derivatives and subgroup operations must be reached by all
//! invocations together.
//!
//! Each function becomes a graph whose nodes are values and points of control flow, with an edge to whatever each
//! depends on. A requirement fails if its node reaches a source of difference. If it reaches the function's start or a
//! parameter, it passes to the callers. The analysis reads folded IR, so it may accept a little more than it must.

mod graph;

use base::{HashMap, Result, Severity, SideTable, Span};
use ir::{FunctionId, Inst, Module};

/// Why an operation needs uniformity.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    Barrier,
    Derivative,
    Subgroup,
}

impl Rule {
    /// The name by which a diagnostic filter changes it, if one can.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Barrier => None,
            Self::Derivative => Some("derivative_uniformity"),
            Self::Subgroup => Some("subgroup_uniformity"),
        }
    }
}

/// That all invocations reach an operation together.
#[derive(Clone, Copy)]
pub struct Requirement {
    pub rule: Rule,
    pub severity: Severity,
    /// An operand that must be uniform too.
    pub operand: Option<usize>,
}

/// The operations that need uniformity, which whoever asks for the analysis names.
pub type Requirements = HashMap<(FunctionId, Inst), Requirement>;

/// A requirement that is not met.
#[derive(Clone, Copy)]
pub struct Violation {
    pub requirement: Requirement,
    /// The operation that has the requirement.
    pub origin: Span,
    /// That operation, or the call that leads to it, in the function in which invocations part ways.
    pub place: Span,
}

#[derive(Default)]
pub struct Findings {
    pub violations: Vec<Violation>,
    /// The loads from the workgroup's memory on which a requirement in their own function depends.
    pub shared_loads: Vec<(FunctionId, Inst)>,
}

/// Finds which of `requirements` are not met. Each function is read once, and its callers use its summary.
pub fn analyze(module: &Module, requirements: &Requirements) -> Result<Findings> {
    let mut findings = Findings::default();
    if requirements.is_empty() {
        return Ok(findings);
    }
    let mut summaries = SideTable::default();
    for id in module.callees_first(module.functions.handles())? {
        summaries[id] = graph::summarize(module, id, requirements, &summaries, &mut findings);
    }
    Ok(findings)
}
