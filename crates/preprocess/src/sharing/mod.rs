//! Shares the work on headers between compilations.
//!
//! A compilation stands on a [`Prefix`]: all that was read and checked up to the end of some include, frozen. At first
//! that is the empty one. At an `#include` it looks for a [`Step`] from its prefix that fits, and moves to where
//! that leads. If there is none it makes one, by reading the file apart from its includer. So the prefixes form a tree.
//!
//! What a step made depends on nothing that the step does not name, and so outputs are those of plain inclusion. Where
//! that could not be promised, as for a file that has an error or ends inside a declaration, the file is included plainly.

mod apart;
mod step;
mod store;

use std::any::Any;
use std::sync::Arc;

use base::{FileId, Interner};

use self::step::{Entrance, Outcome, Prefix, Step};
pub use self::store::{Generation, Headers};
use crate::preprocessor::Preprocessor;
use crate::{DirectiveKind, Punctuation, TokenKind, Unit};

/// So many includes of one compilation are looked up, and so many of them read apart. Each costs a copy of some tables.
const MOST_LOOKUPS: usize = 256;
const MOST_NEW_STEPS: usize = 32;
/// A file that cannot be shared is read again plainly, and so once for each file around it that is read apart.
const MOST_NESTED: usize = 4;
/// What comes before an include is compared, and must be short.
const MOST_LEADING_TOKENS: usize = 1 << 14;
const MOST_CHANGED_MACROS: usize = 1 << 12;

/// What a front end has made of a prefix.
pub trait Checked: Any + Send + Sync {
    /// This and then `unit`, if that is whole declarations without an error. `interner` extends the earlier one.
    fn extend(self: Arc<Self>, unit: Unit, interner: Arc<Interner>) -> Option<Arc<dyn Checked>>;
}

/// How a front end's tree of prefixes starts.
pub trait FrontEnd: Checked {
    /// All that checking depends on beside the tokens.
    type Setting: Any + Clone + PartialEq + Send + Sync;

    /// Names that checking may look for by their spelling, and that the prefix which it checks may lack.
    fn intern_implied(_: &mut Interner) {}

    /// If it `is_indexing`, so must all be that extends it.
    fn empty(setting: &Self::Setting, interner: Arc<Interner>, is_indexing: bool) -> Self;
}

/// Where one run of the preprocessor stands in the tree.
pub struct Sharing {
    pub generation: Arc<Generation>,
    pub prefix: Arc<Prefix>,
    /// The run has changed something that no step can record, such as a file's line numbers.
    pub has_strayed: bool,
    lookups: usize,
    new_steps: usize,
    /// How many of the files around this run are being read apart.
    nesting: usize,
}

impl Sharing {
    pub fn start<F: FrontEnd>(headers: &Headers, setting: &F::Setting, is_indexing: bool) -> Self {
        let generation = headers.current();
        let prefix = generation.root::<F>(setting, is_indexing);
        Self { generation, prefix, has_strayed: false, lookups: 0, new_steps: 0, nesting: 0 }
    }

    /// What the front end made of all that the run's output leaves out.
    pub fn into_checked<F: FrontEnd>(self) -> Option<Arc<F>> {
        let checked: Arc<dyn Any + Send + Sync> = self.prefix.checked.clone();
        checked.downcast().ok()
    }
}

impl Preprocessor<'_> {
    /// Includes a file by moving to a prefix that ends with it. False if it must be included plainly.
    pub fn share(&mut self, file: FileId) -> bool {
        let Some(step) = self.step_over(file) else { return false };
        let Some(outcome) = &step.outcome else { return false };
        let Some(spent) = self.spent.then(outcome.spent, self.includes.depth()) else { return false };
        self.spent = spent;
        self.includes.guards[file] = outcome.guard.clone();
        step.note_guards(self);
        self.move_to(outcome);
        true
    }

    /// Ends the sharing of this run, and of the file that it reads apart.
    pub fn stray(&mut self) {
        if let Some(sharing) = &mut self.sharing {
            sharing.has_strayed = true;
        }
    }

    fn step_over(&mut self, file: FileId) -> Option<Arc<Step>> {
        let sharing = self.sharing.as_mut()?;
        sharing.lookups += 1;
        let is_simple = !sharing.has_strayed
            && sharing.lookups <= MOST_LOOKUPS
            && self.expansion.depth == 0
            && self.output.tokens.len() + self.output.directives.len() <= MOST_LEADING_TOKENS
            && self.macros.changes().len() <= MOST_CHANGED_MACROS
            && !self.diagnostics.has_errors()
            && may_be_whole(&self.output);
        if !is_simple {
            return None;
        }
        let may_add = sharing.nesting < MOST_NESTED && sharing.new_steps < MOST_NEW_STEPS;
        let (generation, prefix) = (sharing.generation.clone(), sharing.prefix.clone());
        let entrance = Entrance::new(self, file);
        if let Some(step) = prefix.steps_over(&entrance).into_iter().find(|step| step.fits(self)) {
            return Some(step);
        }
        if !may_add || generation.is_full() {
            return None;
        }
        let step = Arc::new(self.read_apart(file, entrance)?);
        generation.charge(step.size());
        prefix.add(step.clone());
        Some(step)
    }

    /// Takes the names and the macros of a new prefix, and adds this run's own to them.
    fn move_to(&mut self, outcome: &Outcome) {
        let Some(sharing) = &mut self.sharing else { return };
        let earlier = std::mem::replace(&mut sharing.prefix, outcome.prefix.clone());
        let old = std::mem::replace(self.interner, Interner::clone(&outcome.prefix.interner));
        for spelling in old.spellings_after(earlier.interner.count()) {
            self.interner.intern(spelling);
        }
        self.macros
            .rebase(outcome.prefix.macros.clone(), &outcome.overridden, self.interner);
        self.pragma_operator = self.interner.intern(crate::preprocessor::PRAGMA_OPERATOR);
        self.expansion.counter = outcome.counter;
        self.diagnostics.repeat(&outcome.warnings);
        // The prefix has all of the output, but not where `#version` is, at which a later error may point.
        self.output.tokens.clear();
        self.output.directives.retain(|line| line.kind == DirectiveKind::Version);
        self.output.translate(&old, self.interner);
    }
}

/// Whether `unit` looks like whole declarations. The front end has the last word.
fn may_be_whole(unit: &Unit) -> bool {
    let count = |wanted| {
        unit.tokens
            .iter()
            .filter(|token| token.kind == TokenKind::Punctuation(wanted))
            .count()
    };
    let Some(last) = unit.tokens.last() else { return true };
    matches!(last.kind, TokenKind::Punctuation(Punctuation::Semicolon | Punctuation::RightBrace))
        && count(Punctuation::LeftBrace) == count(Punctuation::RightBrace)
}
