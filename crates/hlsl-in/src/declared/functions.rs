//! The functions that have been declared, who calls whom, and which bodies are still to be checked.

use base::{HashMap, SideTable, Span};
use sema::{Direction, Expr, Function, FunctionData, Scope, Storage, StructId, Tree, Type, VariableData};
use smallvec::SmallVec;

use super::Overloads;
use super::overloads::{Overload, OverloadSets};
use crate::syntax;

/// What HLSL knows of a function beyond the typed tree.
#[derive(Clone)]
pub struct Callable<'a> {
    /// The definition once there is one.
    pub syntax: &'a syntax::Function<'a>,
    /// Where the names in it are looked up.
    pub scope: Scope,
    /// The struct that `this` is, which is then the first parameter.
    pub owner: Option<StructId>,
    /// The values of the last parameters, where a call leaves them out.
    pub defaults: Vec<Expr>,
    /// How many instantiations led to it. If any did, its body is checked only once it is used.
    pub template_depth: usize,
    pub is_used: bool,
    pub is_queued: bool,
}

#[derive(Clone, Default)]
pub struct Functions<'a> {
    /// Those that belong to no struct and no template, in the order of the source.
    pub free: Vec<Function>,
    /// A function that the compiler made up has none.
    pub callables: SideTable<Function, Option<Callable<'a>>>,
    pub overloads: OverloadSets,
    /// The bodies to check after the current declaration, since a method sees the members that follow it.
    pub pending: SmallVec<[Function; 4]>,
    /// Those of templates, which wait for the end of the file, since they see what is declared after them.
    pub instantiated: SmallVec<[Function; 4]>,
    /// Each caller and its callee.
    calls: Vec<(Function, Function)>,
    stream_methods: HashMap<Type, [Function; 2]>,
}

impl<'a> Functions<'a> {
    /// A function as the source spells it.
    pub fn syntax_of(&self, function: Function) -> Option<&'a syntax::Function<'a>> {
        self.callables[function].as_ref().map(|callable| callable.syntax)
    }

    /// The free functions that have bodies.
    pub fn defined(&self) -> impl Iterator<Item = (Function, &'a syntax::Function<'a>)> {
        let with_syntax = self
            .free
            .iter()
            .filter_map(|&function| Some((function, self.syntax_of(function)?)));
        with_syntax.filter(|(_, syntax)| syntax.body.is_some())
    }

    /// The struct of which `function` is a method that is not `static`.
    pub fn owner_of(&self, function: Function) -> Option<StructId> {
        self.callables[function].as_ref()?.owner
    }

    pub fn is_method(&self, overload: &Overload) -> bool {
        matches!(*overload, Overload::Function(function) if self.owner_of(function).is_some())
    }

    pub fn has_methods(&self, sets: &[Overloads]) -> bool {
        sets.iter().any(|&set| self.overloads.has_methods(set))
    }

    /// The types of the parameters, without `this`.
    pub fn declared_parameters<'t>(&self, tree: &'t Tree, function: Function) -> impl Iterator<Item = Type> + use<'t> {
        let first = usize::from(self.owner_of(function).is_some());
        let parameters = &tree.functions[function].parameters[first..];
        parameters.iter().map(|&parameter| tree.variables[parameter].ty)
    }

    pub fn add_overload(&mut self, tree: &Tree, set: Overloads, overload: Overload) {
        for member in self.overloads.add(set, overload, self.is_method(&overload)) {
            let Overload::Function(function) = self.overloads[set][member] else { continue };
            let types = self.declared_parameters(tree, function).collect();
            let defaults = self.callables[function].as_ref().map_or(0, |callable| callable.defaults.len());
            self.overloads.index_function(set, function, types, defaults);
        }
    }

    /// Gives `function`, unless it has defaults, those of another declaration of it, which is then forgotten.
    pub fn adopt_defaults(&mut self, function: Function, other: Function) {
        if let Some(other) = self.callables[other].take()
            && let Some(own) = &mut self.callables[function]
            && own.defaults.is_empty()
        {
            own.defaults = other.defaults;
        }
    }

    /// Notes a call, which has no `caller` if it is in the initialiser of a global.
    pub fn mark_used(&mut self, caller: Option<Function>, callee: Function) {
        if let Some(caller) = caller {
            self.calls.push((caller, callee));
        }
        if let Some(callable) = &mut self.callables[callee] {
            callable.is_used = true;
        }
        self.queue(callee);
    }

    /// Sees to it that the body of `function` is checked once, if it has one and is no unused part of a template.
    pub fn queue(&mut self, function: Function) {
        let Some(callable) = &mut self.callables[function] else { return };
        if callable.syntax.body.is_none() || callable.is_queued {
            return;
        }
        if callable.template_depth == 0 {
            callable.is_queued = true;
            self.pending.push(function);
        } else if callable.is_used {
            callable.is_queued = true;
            self.instantiated.push(function);
        }
    }

    /// Whoever calls a function that needs places needs them too.
    pub fn spread_need_for_places(&self, tree: &mut Tree) {
        let mut needy = Vec::new();
        for (function, data) in tree.functions.iter() {
            if data.needs_places {
                needy.push(function);
            }
        }
        if needy.is_empty() {
            return;
        }
        let mut callers = HashMap::<Function, Vec<Function>>::default();
        for &(caller, callee) in &self.calls {
            callers.entry(callee).or_default().push(caller);
        }
        while let Some(callee) = needy.pop() {
            tree.functions[callee].needs_places = true;
            // Removing them ends the walk even where functions call one another.
            needy.extend(callers.remove(&callee).unwrap_or_default());
        }
    }

    /// `Append` and `RestartStrip` for a type of stream. The entry point that has the stream gives them their bodies.
    pub fn stream_methods(&mut self, tree: &mut Tree, stream: Type) -> [Function; 2] {
        *self.stream_methods.entry(stream).or_insert_with(|| {
            let vertex = tree
                .types
                .as_object(stream)
                .and_then(|object| object.argument)
                .unwrap_or(Type::Void);
            let append = empty_function(tree, "Append", &[("stream", stream), ("vertex", vertex)]);
            let restart = empty_function(tree, "RestartStrip", &[("stream", stream)]);
            [append, restart]
        })
    }
}

/// A `void` function that does nothing until statements are added to it.
fn empty_function(tree: &mut Tree, name: &str, parameters: &[(&str, Type)]) -> Function {
    let mut variables = Vec::new();
    for &(name, ty) in parameters {
        let data = VariableData::new(name, ty, Storage::Parameter(Direction::In), Span::NONE);
        variables.push(tree.variables.push(data));
    }
    let mut data = FunctionData::new(name, variables, Type::Void, Span::NONE);
    data.body = Some(Vec::new());
    tree.functions.push(data)
}
