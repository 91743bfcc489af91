//! Notes faults and printed lines, in an order that does not depend on threads.

use std::collections::BTreeMap;

use base::{Diagnostic, Warning, limits};
use ir::Stage;

use super::Wave;
use super::registers::Origin;
use crate::code::{Mask, Register};
use crate::{Fault, FaultKind, Memory, Outcome};

/// What a wave has to tell.
#[derive(Default)]
pub struct Log {
    pub(super) printed: Vec<String>,
    /// As [`Outcome::strayed`].
    pub(super) strayed: bool,
    /// Each with the step at fault.
    faults: Vec<(usize, Fault)>,
    /// The steps that have been at fault, in this group or an earlier one.
    blamed: Vec<usize>,
}

/// What a thread has to tell, by group.
#[derive(Default)]
pub struct Journal {
    groups: BTreeMap<u64, Log>,
    failure: Option<(u64, Fault)>,
    strayed: bool,
}

impl Journal {
    /// Takes over what the waves of a group have logged, and how the group ended.
    pub fn note<'a>(&mut self, group: u64, logs: impl Iterator<Item = &'a mut Log>, result: Result<(), Fault>) {
        for log in logs {
            self.strayed |= log.strayed;
            if !(log.printed.is_empty() && log.faults.is_empty()) {
                let all = self.groups.entry(group).or_default();
                all.printed.append(&mut log.printed);
                all.faults.append(&mut log.faults);
            }
        }
        self.failure = result.err().map(|fault| (group, fault));
    }

    /// Joins the journals as if the groups had run in order, up to the first that failed.
    pub fn merge(journals: Vec<Self>, outputs: Memory) -> Outcome {
        let mut outcome = Outcome { outputs, ..Outcome::default() };
        let mut groups = BTreeMap::new();
        let mut last = u64::MAX;
        for journal in journals {
            outcome.strayed |= journal.strayed;
            groups.extend(journal.groups);
            if let Some((group, fault)) = journal.failure
                && group < last
            {
                last = group;
                outcome.failure = Some(fault);
            }
        }
        let mut blamed = Vec::new();
        for (_, mut log) in groups.into_iter().take_while(|&(group, _)| group <= last) {
            outcome.printed.append(&mut log.printed);
            for (step, fault) in log.faults {
                if !blamed.contains(&step) && blamed.len() < limits::DIAGNOSTICS {
                    blamed.push(step);
                    outcome.faults.push(fault);
                }
            }
        }
        outcome
    }
}

impl Wave<'_> {
    /// Blames the current step, if there are any `culprits`.
    #[cold]
    pub(super) fn fault(&mut self, kind: FaultKind, culprits: Mask, message: impl Fn() -> String) -> Result<(), Fault> {
        self.blame(self.at, kind, culprits, &message, None)
    }

    /// Reports it if `register` is undefined for any of `mask`. `why` tells how that matters at the current step.
    pub(super) fn check(&mut self, register: Register, mask: Mask, why: &str) -> Result<(), Fault> {
        const UNWRITTEN: &str = "this reads a value that was never written";
        let doubt = self.registers.doubts[register].within(mask);
        let (step, kind, message) = match doubt.cause.origin {
            _ if doubt.mask == 0 => return Ok(()),
            Origin::Reported | Origin::Beyond => return Ok(()),
            Origin::Fresh => (self.at, FaultKind::Unwritten, UNWRITTEN),
            Origin::Unwritten(step) => (step as usize, FaultKind::Unwritten, UNWRITTEN),
            Origin::Undefined(step) => (step as usize, FaultKind::Undefined, "this has no defined result"),
        };
        self.blame(step, kind, doubt.mask, &|| message.into(), Some(why))
    }

    /// Like [`Self::check`], but lets a mere copy pass.
    pub fn check_computed(&mut self, register: Register, mask: Mask, why: &str) -> Result<(), Fault> {
        if self.registers.doubts[register].cause.is_computed {
            self.check(register, mask, why)
        } else {
            Ok(())
        }
    }

    /// Ends the run if the settings say so for this `kind`. Otherwise logs it, once for each step.
    fn blame(
        &mut self,
        step: usize,
        kind: FaultKind,
        culprits: Mask,
        message: &dyn Fn() -> String,
        why: Option<&str>,
    ) -> Result<(), Fault> {
        let stops = self.world.settings.stops_at(kind);
        let blamed = &self.log.blamed;
        if culprits == 0 || !stops && (blamed.len() == limits::DIAGNOSTICS || blamed.contains(&step)) {
            return Ok(());
        }
        let mut fault = self.describe(step, kind, culprits.trailing_zeros() as usize, &message());
        if let Some(why) = why {
            fault.diagnostic = fault.diagnostic.note(self.world.program.code.spans[self.at], why);
        }
        if stops {
            return Err(fault);
        }
        self.log.blamed.push(step);
        self.log.faults.push((step, fault));
        Ok(())
    }

    /// The fault of one invocation at `step`, with words that say which invocation it was.
    pub(super) fn describe(&self, step: usize, kind: FaultKind, invocation: usize, message: &str) -> Fault {
        let program = self.world.program;
        let [x, y, z] = self.ids[invocation];
        let message = match program.stage {
            Stage::Fragment => format!("{message}, in the fragment at ({x}, {y})"),
            Stage::Vertex => format!("{message}, in vertex {x}"),
            _ => format!("{message}, in invocation ({x}, {y}, {z})"),
        };
        let mut diagnostic = Diagnostic::error(program.code.spans[step], message);
        if !self.world.settings.stops_at(kind) {
            diagnostic = diagnostic.into_warning(Warning::Undefined);
        }
        Fault { kind, diagnostic }
    }
}
