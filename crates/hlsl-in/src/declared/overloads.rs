//! The sets of functions that share a name, indexed so that a large set is not scanned for each declaration and call.

use base::{HashMap, PagedArena};
use sema::{Function, Type};
use smallvec::SmallVec;

use super::functions::Callable;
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
    /// The functions of a set that take arguments of just these types. One that has defaults is listed several times.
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

    pub fn add_template(&mut self, set: Overloads, template: Template) {
        self.sets[set].members.push(Overload::Template(template));
    }

    /// Adds a function whose parameters, without `this`, are of these `types`.
    pub fn add_function(&mut self, set: Overloads, function: Function, types: Signature, callable: Option<&Callable>) {
        let overload = Overload::Function(function);
        self.sets[set].members.push(overload);
        self.sets[set].has_methods |= callable.is_some_and(|callable| callable.owner.is_some());
        let defaults = callable.map_or(0, |callable| callable.defaults.len());
        // A call that leaves out very many arguments is rare enough to scan for.
        for count in types.len() - defaults.min(16)..=types.len() {
            self.takers.entry((set, types[..count].into())).or_default().push(overload);
        }
    }

    /// Whether any member has a `this`.
    pub fn has_methods(&self, set: Overloads) -> bool {
        self.sets[set].has_methods
    }

    /// The functions of `set` that take arguments of these `types` without a conversion.
    pub fn taking(&self, set: Overloads, types: impl Iterator<Item = Type>) -> &[Overload] {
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
