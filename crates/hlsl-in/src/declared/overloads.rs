//! The sets of functions that share a name, indexed so that a large set is not scanned for each declaration and call.

use std::ops::Range;

use base::{HashMap, PagedArena};
use sema::{Function, Type};
use smallvec::SmallVec;

use super::{Overloads, Template};
use crate::scalars;

/// A member of a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Overload {
    Function(Function),
    Template(Template),
}

impl Overload {
    pub fn as_template(&self) -> Option<Template> {
        if let Overload::Template(template) = *self { Some(template) } else { None }
    }

    pub fn as_function(&self) -> Option<Function> {
        if let Overload::Function(function) = *self { Some(function) } else { None }
    }
}

/// In a smaller set, trying each member is as quick as looking the arguments up.
const FEWEST_INDEXED: usize = 9;

/// The types of some parameters or arguments.
type Signature = SmallVec<[Type; 4]>;

#[derive(Clone, Default)]
struct Set {
    members: SmallVec<[Overload; 2]>,
    has_methods: bool,
}

#[derive(Clone, Default)]
pub struct OverloadSets {
    sets: PagedArena<Overloads, Set, 16>,
    /// The functions of a large set that take arguments of just these types. One that has defaults is listed several times.
    takers: HashMap<(Overloads, Signature), SmallVec<[Overload; 1]>>,
}

impl OverloadSets {
    pub fn add_set(&mut self) -> Overloads {
        self.sets.push(Set::default())
    }

    /// Makes the sets cheaper to clone.
    pub fn freeze(&mut self) {
        self.sets.freeze();
    }

    /// Gives the positions of the members that must now be shown to [`Self::index_function`].
    pub fn add(&mut self, set: Overloads, overload: Overload, is_method: bool) -> Range<usize> {
        let set = &mut self.sets[set];
        set.members.push(overload);
        set.has_methods |= is_method;
        match set.members.len() {
            ..FEWEST_INDEXED => 0..0,
            FEWEST_INDEXED => 0..FEWEST_INDEXED,
            count => count - 1..count,
        }
    }

    /// Lists a member whose parameters, without `this`, are of these `types`, and so many of which have `defaults`.
    pub fn index_function(&mut self, set: Overloads, function: Function, types: Signature, defaults: usize) {
        // A call that leaves out very many arguments is rare enough to scan for.
        for count in types.len() - defaults.min(16)..=types.len() {
            let takers = self.takers.entry((set, types[..count].into())).or_default();
            takers.push(Overload::Function(function));
        }
    }

    /// Whether any member has a `this`.
    pub fn has_methods(&self, set: Overloads) -> bool {
        self.sets[set].has_methods
    }

    /// Some members of `set`, among which are all the functions that take these `types` without a conversion.
    pub fn likeliest(&self, set: Overloads, types: impl Iterator<Item = Type>) -> &[Overload] {
        if self[set].len() < FEWEST_INDEXED {
            return &self[set];
        }
        let concrete = types.map(scalars::made_concrete);
        self.takers.get(&(set, concrete.collect())).map_or(&[], |functions| functions)
    }
}

impl std::ops::Index<Overloads> for OverloadSets {
    type Output = [Overload];

    fn index(&self, set: Overloads) -> &[Overload] {
        &self.sets[set].members
    }
}
