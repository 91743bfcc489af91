//! The tree of what has been checked: its prefixes, and the steps between them with all that each depends on.

use std::sync::{Arc, Mutex};

use base::{Diagnostics, File, FileId, HashMap, Interner, Name, Span};

use super::Checked;
use super::store::{keep_newest, locked};
use crate::files::Answer;
use crate::include::Guard;
use crate::macros::MacroTable;
use crate::preprocessor::Preprocessor;
use crate::spent::Spent;
use crate::{DirectiveKind, Token};

/// The state at the end of an include.
pub struct Prefix {
    pub interner: Arc<Interner>,
    pub macros: MacroTable,
    pub checked: Arc<dyn Checked>,
    /// How many tokens have led here.
    pub tokens: usize,
    /// By the position of the file that they include.
    steps: Mutex<HashMap<u32, Vec<Arc<Step>>>>,
}

impl Prefix {
    pub fn new(interner: Arc<Interner>, macros: MacroTable, checked: Arc<dyn Checked>, tokens: usize) -> Self {
        Self { interner, macros, checked, tokens, steps: Mutex::default() }
    }

    /// The steps that start with `entrance`, the newest first.
    pub fn steps_over(&self, entrance: &Entrance) -> Vec<Arc<Step>> {
        let all = locked(&self.steps).get(&entrance.file.start).cloned().unwrap_or_default();
        all.into_iter().rev().filter(|step| step.entrance.is_same(entrance)).collect()
    }

    pub fn add(&self, step: Arc<Step>) {
        keep_newest(locked(&self.steps).entry(step.entrance.file.start).or_default(), step);
    }
}

/// An `#include`, and what the includer has put out since its prefix.
pub struct Entrance {
    file: Arc<File>,
    /// The tokens and then the directives, spelt.
    text: String,
    /// Those of the tokens, which the declarations will hold. Directives go without, since every GLSL file has some.
    spans: Vec<Span>,
    directives: Vec<(DirectiveKind, usize)>,
    /// The next value of `__COUNTER__`.
    counter: u32,
}

impl Entrance {
    pub fn new(run: &Preprocessor<'_>, file: FileId) -> Self {
        let mut text = String::new();
        let mut spell = |tokens: &[Token]| {
            for token in tokens {
                token.kind.spell(run.interner, &mut text);
                text.push('\n');
            }
            text.push('\n');
        };
        spell(&run.output.tokens);
        for line in &run.output.directives {
            spell(&line.tokens);
        }
        Self {
            file: run.sources[file].clone(),
            text,
            spans: run.output.tokens.iter().map(|token| token.span).collect(),
            directives: run.output.directives.iter().map(|line| (line.kind, line.position)).collect(),
            counter: run.expansion.counter,
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.file, &other.file)
            && self.counter == other.counter
            && self.text == other.text
            && self.spans == other.spans
            && self.directives == other.directives
    }
}

/// One reading of a file on top of a prefix.
pub struct Step {
    pub entrance: Entrance,
    /// Every name that was met, up to the end of the file. No other macro can have mattered.
    pub met: Arc<Interner>,
    /// Those of them that the includer had changed, with their definitions.
    pub assumed: HashMap<Name, Option<Name>>,
    /// Those that the language defines, since some depend on the stage. Earlier steps answer for the prefix's.
    pub predefined: Vec<(Name, Name)>,
    /// What the includer was asked, in order.
    pub includes: Vec<Inclusion>,
    /// Absent if the file cannot be shared, which is worth remembering too.
    pub outcome: Option<Outcome>,
}

pub struct Inclusion {
    pub answer: Answer,
    /// Whether a `#pragma once` had ruled the file out before the step.
    pub was_spent: bool,
    /// The file's guard after the step.
    pub guard: Guard,
}

/// What a step leaves behind.
pub struct Outcome {
    pub prefix: Arc<Prefix>,
    /// The includer's macros that the file defined anew, or undefined.
    pub overridden: Vec<Name>,
    pub guard: Guard,
    pub counter: u32,
    pub spent: Spent,
    /// The preprocessor's own.
    pub warnings: Diagnostics,
}

impl Step {
    /// Whether reading the file would come to the same for `run`.
    ///
    /// The includer hears only the questions that reading would ask, in the same order: each follows from the macros
    /// and from the answers before it.
    pub fn fits(&self, run: &mut Preprocessor<'_>) -> bool {
        self.has_macros_of(run) && self.includes.iter().all(|inclusion| inclusion.holds_for(run))
    }

    fn has_macros_of(&self, run: &Preprocessor<'_>) -> bool {
        let mut count = 0;
        for (name, change) in run.macros.changes() {
            if self.met.find(name).is_some() {
                count += 1;
                if self.assumed.get(name) != Some(&change.definition) {
                    return false;
                }
            }
        }
        let is_same = |(name, text): &(Name, Name)| (run.macros.predefined)(name).as_deref() == Some(text);
        count == self.assumed.len() && self.predefined.iter().all(is_same)
    }

    /// Tells `run`, which the step fits, what makes including its files again needless.
    pub fn note_guards(&self, run: &mut Preprocessor<'_>) {
        for inclusion in &self.includes {
            if let Some(file) = inclusion.answer.file_in(run.sources) {
                run.includes.guards[file] = inclusion.guard.clone();
            }
        }
    }

    /// About how many bytes the step keeps: the syntax and the tree of its own tokens, and a copy of the tables of all.
    pub fn size(&self) -> usize {
        let trees = self
            .outcome
            .as_ref()
            .map_or(0, |it| 128 * it.spent.tokens + 32 * it.prefix.tokens);
        (16 << 10) + 96 * self.met.count() + 2 * self.entrance.text.len() + 128 * self.includes.len() + trees
    }
}

impl Inclusion {
    fn holds_for(&self, run: &mut Preprocessor<'_>) -> bool {
        let Answer { from, name, quoting, file } = &self.answer;
        let Some(from) = run.sources.file_of(Span::new(*from, *from)) else { return false };
        match (run.find_file(name, *quoting, from), file) {
            (Ok(Some(found)), Some(file)) => {
                Arc::ptr_eq(&run.sources[found], file) && self.was_spent == (run.includes.guards[found] == Guard::Once)
            }
            (Ok(None), None) => true,
            _ => false,
        }
    }
}
