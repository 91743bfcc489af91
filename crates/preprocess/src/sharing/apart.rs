//! Reads a file apart from its includer, so that neither its symbols nor its spans depend on who that is.

use std::sync::Arc;

use base::{Diagnostics, FileId, Interner, Name, SideTable, Span};

use super::step::{Entrance, Inclusion, Outcome, Prefix, Step};
use super::{MOST_NEW_STEPS, Sharing};
use crate::Unit;
use crate::include::{Guard, Includes, OpenFile};
use crate::macros::{Changes, MacroTable};
use crate::preprocessor::{PRAGMA_OPERATOR, Preprocessor};
use crate::spent::Spent;

/// What is left of a run that has read a file apart.
struct Finished {
    sharing: Sharing,
    output: Unit,
    macros: MacroTable,
    changes: Changes,
    guards: SideTable<FileId, Guard>,
    counter: u32,
    spent: Spent,
}

impl Preprocessor<'_> {
    /// Makes the step from this run's prefix over `file`. The run itself stays where it is.
    pub(super) fn read_apart(&mut self, file: FileId, entrance: Entrance) -> Option<Step> {
        let outer = self.sharing.as_ref()?;
        let sharing = Sharing {
            generation: outer.generation.clone(),
            prefix: outer.prefix.clone(),
            new_steps: outer.new_steps + 1,
            nesting: outer.nesting + 1,
            ..*outer
        };
        let mut interner = Interner::clone(&sharing.prefix.interner);
        let mut warnings = Diagnostics::new(self.diagnostics.is_indexing());
        let (met_before, asked_before) = (interner.count(), self.files.asked.len());
        let Finished { sharing: inner, output, macros, changes, guards, counter, mut spent } =
            self.run_apart(file, sharing, &mut interner, &mut warnings)?;
        let outer = self.sharing.as_mut()?;
        outer.lookups = inner.lookups;
        // Plain inclusion will come to the same error, and each file on the way there would be read up to it again.
        outer.new_steps = if warnings.has_errors() { MOST_NEW_STEPS } else { inner.new_steps };

        let met = Arc::new(interner);
        let mut step = Step {
            entrance,
            assumed: (self.macros.changes().iter())
                .filter(|(name, _)| met.find(name).is_some())
                .map(|(name, change)| (name.clone(), change.definition.clone()))
                .collect(),
            predefined: (met.spellings_after(met_before))
                .filter_map(|name| (self.macros.predefined)(name).map(|text| (name.into(), text.into())))
                .collect(),
            includes: self.inclusions_since(asked_before, &guards),
            met,
            outcome: None,
        };
        // A warning without a place would have had one in the includer.
        let is_placed = |it: &base::Diagnostic| !it.span.is_none() && it.notes.iter().all(|note| !note.span.is_none());
        if inner.has_strayed || warnings.has_errors() || !warnings.iter().all(is_placed) {
            return Some(step);
        }
        let count = output.tokens.len() - 1;
        spent.tokens += count;
        if let Some(checked) = inner.prefix.checked.clone().extend(output, step.met.clone()) {
            let is_overridden = |name: &&Name| changes.get(*name).is_none_or(|change| !change.is_inherited);
            let overridden = step.assumed.keys().filter(is_overridden).cloned().collect();
            let prefix = Arc::new(Prefix::new(step.met.clone(), macros, checked, inner.prefix.tokens + count));
            step.outcome = Some(Outcome { prefix, overridden, guard: guards[file].clone(), counter, spent, warnings });
        }
        Some(step)
    }

    /// Preprocesses `file` after a copy of this run's output, in a run of its own.
    fn run_apart(
        &mut self,
        file: FileId,
        sharing: Sharing,
        interner: &mut Interner,
        diagnostics: &mut Diagnostics,
    ) -> Option<Finished> {
        let mut output = self.output.clone();
        output.translate(self.interner, interner);
        for line in &mut output.directives {
            line.span = Span::NONE;
            for token in &mut line.tokens {
                token.span = Span::NONE;
            }
        }
        let mut run = Preprocessor {
            file: OpenFile::new(self.sources, file, self.language),
            includes: Includes::with_guards(self.includes.guards.clone()),
            macros: self.macros.inherited(sharing.prefix.macros.clone(), interner),
            expansion: Default::default(),
            spent: Spent::of_file(self.sources[file].text.len()),
            pragma_operator: interner.intern(PRAGMA_OPERATOR),
            begun: true,
            stopped: false,
            sharing: Some(sharing),
            language: self.language,
            version: self.version,
            given_version: self.given_version,
            expands_before_pasting: self.expands_before_pasting,
            sources: self.sources,
            includer: self.includer,
            files: self.files,
            output,
            interner,
            diagnostics,
        };
        run.expansion.counter = self.expansion.counter;
        run.run_from(None);
        let (macros, changes) = run.macros.into_parts();
        Some(Finished {
            sharing: run.sharing?,
            output: run.output,
            macros,
            changes,
            guards: run.includes.guards,
            counter: run.expansion.counter,
            spent: run.spent,
        })
    }

    fn inclusions_since(&self, count: usize, guards_after: &SideTable<FileId, Guard>) -> Vec<Inclusion> {
        let mut inclusions = Vec::new();
        for answer in &self.files.asked[count..] {
            let file = answer.file_in(self.sources);
            inclusions.push(Inclusion {
                answer: answer.clone(),
                was_spent: file.is_some_and(|file| self.includes.guards[file] == Guard::Once),
                guard: file.map(|file| guards_after[file].clone()).unwrap_or_default(),
            });
        }
        inclusions
    }
}
