//! Makes WGSL's uniformity analysis see that all invocations reach each barrier, or refuses the barrier.
//!
//! Other languages trust the author. WGSL takes all that comes from a private variable, or from memory that can be
//! written, to differ between invocations, unless it is read in a way that itself waits for them all.
//!
//! ```text
//! for (i = 0; i < rounds; i++) barrier();      =>      for (i = 0; i < workgroupUniformLoad(&rounds); i++) barrier();
//! ```

use base::{Diagnostic, HashSet, Result, Severity};
use ir::{Atomic, Function, FunctionId, Inst, Module, Op, Rewrite, Scope, Semantics, Space, Value};
use passes::uniformity::{Requirement, Requirements, Rule, Violation, analyze};

use super::absent;
use super::native::Native;

const BARRIER: Requirement = Requirement { rule: Rule::Barrier, severity: Severity::Error, operand: None };
/// All invocations must also give it one address.
const UNIFORM_LOAD: Requirement = Requirement { operand: Some(0), ..BARRIER };

/// Where the analysis would fail, brings all code and variables into the entry point, in which it can follow them.
pub fn expose_conditions(module: &mut Module) -> Result<()> {
    if Proof::attempt(module)?.violation.is_none() {
        return Ok(());
    }
    passes::inline_calls(module, |_, _| true)?;
    passes::localize(module, |_, _| true)?;
    passes::limit_exits(module, passes::Fallthrough::Forbidden)
}

/// Writes the uniform loads that the barriers need. No later pass may change the flow of control or of values.
pub fn prove_uniform(module: &mut Module) -> Result<()> {
    let Proof { loads, spare_barriers, violation } = Proof::attempt(module)?;
    if let Some(violation) = violation {
        return Err(refusal(violation));
    }
    for id in module.functions.handles() {
        if loads.iter().all(|&(function, _)| function != id) {
            continue;
        }
        module.edit(id, |b| {
            b.rewrite(|b, inst| {
                if spare_barriers.contains(&(id, inst)) {
                    return Ok(Rewrite::Remove);
                }
                if !loads.contains(&(id, inst)) {
                    return Ok(Rewrite::Keep);
                }
                let (ty, place) = (b.function[inst].ty, b.function.operands(inst)[0]);
                Ok(Rewrite::Replace(Native::UniformLoad.emit(b, ty, &[place])))
            })
        })?;
    }
    Ok(())
}

fn refusal(Violation { origin, place, .. }: Violation) -> Diagnostic {
    let mut error = absent(origin, "a barrier that, as far as it can tell, only some invocations may reach");
    if place != origin {
        error = error.note(place, "invocations may part ways before this call");
    }
    error.hint(
        "every barrier waits for the whole workgroup, so the conditions around it may only read constants, \
         read-only buffers and the workgroup's memory",
    )
}

#[derive(Default)]
struct Proof {
    /// What is to become `workgroupUniformLoad`.
    loads: HashSet<(FunctionId, Inst)>,
    /// The barriers that those loads stand for.
    spare_barriers: HashSet<(FunctionId, Inst)>,
    violation: Option<Violation>,
}

impl Proof {
    fn attempt(module: &Module) -> Result<Self> {
        let (mut proof, mut requirements) = (Self::default(), Requirements::default());
        for (id, function) in module.functions.iter() {
            if !function.may_hold(is_barrier) {
                continue;
            }
            for inst in function.walk().filter(|&inst| is_barrier(function[inst].op)) {
                requirements.insert((id, inst), BARRIER);
            }
            proof.find_fenced_loads(module, id);
        }
        requirements.extend(proof.loads.iter().map(|&load| (load, UNIFORM_LOAD)));
        let mut findings = analyze(module, &requirements)?;
        // It is the user's barrier that is at fault, and not a load that was to help it.
        let first_violation = findings.violations.first().copied();
        if !findings.shared_loads.is_empty() {
            requirements.extend(findings.shared_loads.iter().map(|&load| (load, UNIFORM_LOAD)));
            proof.loads.extend(findings.shared_loads);
            findings = analyze(module, &requirements)?;
        }
        if !findings.violations.is_empty() {
            proof.violation = first_violation;
        }
        Ok(proof)
    }

    /// Finds each load between two barriers, which is what a uniform load is made of.
    fn find_fenced_loads(&mut self, module: &Module, id: FunctionId) {
        let function = &module.functions[id];
        let is_path = |inst: Inst| matches!(function[inst].op, Op::Member(_) | Op::Element);
        for block in function.walk().flat_map(|inst| function.children(inst)).chain([function.body]) {
            let steps: Vec<Inst> = function[block].iter().copied().filter(|&inst| !is_path(inst)).collect();
            for &[before, load, after] in steps.array_windows() {
                if is_workgroup_barrier(function[before].op)
                    && is_workgroup_barrier(function[after].op)
                    && matches!(function[load].op, Op::Load | Op::Atomic(Atomic::Load, ..))
                    && is_one_place(module, function, function.operands(load)[0])
                {
                    self.loads.insert((id, load));
                    self.spare_barriers.extend([(id, before), (id, after)]);
                }
            }
        }
    }
}

fn is_barrier(op: Op) -> bool {
    matches!(op, Op::Barrier { .. })
}

/// Whether `op` is `workgroupBarrier` and no more.
fn is_workgroup_barrier(op: Op) -> bool {
    matches!(op, Op::Barrier { execution: Some(Scope::Workgroup), semantics, .. }
        if semantics.contains(Semantics::WORKGROUP) && !semantics.intersects(Semantics::BUFFER | Semantics::IMAGE))
}

/// Whether `pointer` is the same place in the workgroup's memory for every invocation.
fn is_one_place(module: &Module, function: &Function, mut pointer: Value) -> bool {
    while let Some((Op::Member(_) | Op::Element, &[base] | &[base, Value::Const(_)])) = function.definition(pointer) {
        pointer = base;
    }
    pointer
        .as_global()
        .is_some_and(|global| module.pointer_of(global).space == Space::Workgroup)
}
