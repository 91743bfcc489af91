//! Finds the functions that a call may mean, and chooses among them.

use base::{Diagnostic, HashSet, Result, Symbol};
use sema::{Choice, Expr, Function, Scope};
use smallvec::SmallVec;

use super::Checker;
use super::call::Site;
use super::cost::passing_cost;
use super::template::instantiate_function;
use crate::declared::overloads::Overload;
use crate::declared::{Declarations, Entity, Overloads};
use crate::syntax;

type Candidates = SmallVec<[Overload; 4]>;

/// One name may mean the functions of several scopes, by `using` or by the types of the arguments.
type Sets = SmallVec<[Overloads; 2]>;

/// How many candidates an error lists.
const MOST_LISTED: usize = 8;

/// A function that can take the arguments of a call.
#[derive(Clone, Copy)]
pub struct Viable {
    pub function: Function,
    pub cost: u64,
    /// Breaks ties, the least winning: 0 for a plain function, 1 for a `const` method, and from 2 on for a template.
    generality: usize,
}

/// Adds the functions called `name` in `scope` and in the namespaces that it uses.
fn functions_in(file: &Declarations<'_>, scope: Scope, name: Symbol, sets: &mut Sets) {
    for entity in file.scopes.members(scope, name) {
        let Entity::Functions(set) = entity else { continue };
        // A struct's methods hide those of its bases.
        if file.functions.has_methods(sets) {
            break;
        }
        if !sets.contains(&set) {
            sets.push(set);
        }
    }
}

/// The functions that an unqualified name means, with those declared beside the types of the `arguments`.
pub fn visible_functions(c: &Checker<'_, '_>, name: Symbol, arguments: &[Expr]) -> Sets {
    let mut sets = Sets::new();
    if !c.file.scopes.has_anywhere(name) {
        return sets;
    }
    // The innermost scope that has the name hides all others.
    let declares_it = |&scope: &Scope| c.file.scopes.members(scope, name).next().is_some();
    if let Some(scope) = c.file.scopes.outwards(c.scope).find(declares_it) {
        functions_in(c.file, scope, name, &mut sets);
    }
    for &argument in arguments {
        if let Some(home) = c.file.scope_of(c.type_of(argument)).and_then(|own| c.file.scopes.parent(own)) {
            functions_in(c.file, home, name, &mut sets);
        }
    }
    sets
}

/// The members of `sets` that a call may mean, each once. Those that need no conversion have no other rivals.
pub fn find_candidates(file: &Declarations<'_>, sets: &[Overloads], site: &Site<'_>) -> Candidates {
    let mut candidates = Candidates::new();
    for &set in sets {
        let types = site.arguments.iter().map(|&argument| file.type_of(argument));
        let likeliest = file.functions.overloads.likeliest(set, types);
        let needs_all = likeliest.is_empty() || !site.explicit.is_empty();
        candidates.extend_from_slice(if needs_all { &file.functions.overloads[set] } else { likeliest });
    }
    // A `using` declaration may have brought one function in by several ways.
    if candidates.len() > 1 {
        let mut seen = HashSet::with_capacity_and_hasher(candidates.len(), Default::default());
        candidates.retain(|candidate| seen.insert(*candidate));
    }
    candidates
}

/// What converting the arguments for `function` costs, if it can take them.
fn cost_of_call(file: &Declarations<'_>, function: Function, site: &Site<'_>) -> Option<u64> {
    let callable = file.functions.callables[function].as_ref()?;
    let first = usize::from(callable.owner.is_some());
    let parameters = &file.tree.functions[function].parameters[first..];
    let required = parameters.len() - callable.defaults.len();
    if !(required..=parameters.len()).contains(&site.arguments.len()) {
        return None;
    }
    let mut cost = 0;
    for (&argument, &parameter) in site.arguments.iter().zip(parameters) {
        let parameter = &file.tree.variables[parameter];
        cost += passing_cost(file, file.type_of(argument), (parameter.ty, parameter.direction()))?;
    }
    Some(cost)
}

/// The candidate that fits best. Of two that fit alike, a plain function beats a template.
pub fn choose(c: &mut Checker<'_, '_>, candidates: &[Overload], site: &Site<'_>) -> Result<Option<Viable>> {
    let mut viable = SmallVec::<[Viable; 4]>::new();
    for &candidate in candidates {
        let (function, generality) = match candidate {
            Overload::Function(_) if !site.explicit.is_empty() => continue,
            Overload::Function(function) => {
                let is_const = c.file.functions.syntax_of(function).is_some_and(|syntax| syntax.is_const);
                (function, usize::from(is_const))
            }
            Overload::Template(template) => {
                let types: Vec<_> = site.arguments.iter().map(|&argument| c.type_of(argument)).collect();
                match instantiate_function(c, template, site.explicit, &types, None, site.span) {
                    Ok(function) => (function, 2 + count_bare_parameters(c.file, function)),
                    Err(error) if candidates.len() == 1 => return Err(error),
                    // As in C++, a template that does not fit only drops out.
                    Err(_) => continue,
                }
            }
        };
        if let Some(cost) = cost_of_call(c.file, function, site) {
            viable.push(Viable { function, cost, generality });
        }
    }
    match sema::choose(&viable, |a, b| (a.cost, a.generality) < (b.cost, b.generality)) {
        Choice::None => Ok(None),
        Choice::Best(best) => Ok(Some(viable[best])),
        Choice::Ambiguous => {
            let error = Diagnostic::error(site.span, format!("the call of `{}` is ambiguous", site.name));
            Err(with_candidates(c.file, error, viable.iter().map(|it| it.function)))
        }
    }
}

/// How many parameters of a template's instance were a bare template parameter, and so fit anything.
fn count_bare_parameters(file: &Declarations<'_>, instance: Function) -> usize {
    let Some(callable) = &file.functions.callables[instance] else { return 0 };
    let is_bare = |parameter: &&syntax::Parameter| match &parameter.ty.kind {
        syntax::TypeKind::Named(path) if parameter.declarator.dimensions.is_empty() => path
            .as_plain()
            .is_some_and(|name| file.scopes.own(callable.scope, name.symbol).is_some()),
        _ => false,
    };
    callable.syntax.parameters.iter().filter(is_bare).count()
}

/// The error for a call that none of the `candidates` can take.
pub fn no_match(file: &Declarations<'_>, candidates: &[Overload], site: &Site<'_>) -> Diagnostic {
    let given = file.spell_all(site.arguments.iter().map(|&argument| file.type_of(argument)));
    let error = Diagnostic::error(site.span, format!("no overload of `{}` takes ({given})", site.name));
    with_candidates(file, error, candidates.iter().filter_map(Overload::as_function))
}

fn with_candidates(
    file: &Declarations<'_>,
    mut error: Diagnostic,
    candidates: impl Iterator<Item = Function>,
) -> Diagnostic {
    for function in candidates.take(MOST_LISTED) {
        let data = &file.tree.functions[function];
        let result = file.spell(data.result);
        let parameters = file.spell_all(file.functions.declared_parameters(&file.tree, function));
        error = error.note(data.span, format!("candidate: `{result} {}({parameters})`", data.name));
    }
    error
}
