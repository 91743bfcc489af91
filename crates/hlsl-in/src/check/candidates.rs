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

type Sets = SmallVec<[Overloads; 2]>;

/// Up to so many candidates, trying each is as quick as looking the arguments up.
const FEW_CANDIDATES: usize = 8;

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
    let count: usize = sets.iter().map(|&set| file.functions.overloads[set].len()).sum();
    if count > FEW_CANDIDATES && site.explicit.is_empty() {
        for &set in sets {
            let types = site.arguments.iter().map(|&argument| file.type_of(argument));
            candidates.extend_from_slice(file.functions.overloads.taking(set, types));
        }
    }
    if candidates.is_empty() {
        for &set in sets {
            candidates.extend_from_slice(&file.functions.overloads[set]);
        }
    }
    // A `using` declaration may have brought one function in by several ways.
    if candidates.len() > 1 {
        let mut seen = HashSet::default();
        candidates.retain(|candidate| seen.insert(*candidate));
    }
    candidates
}

fn cost_of_call(file: &Declarations<'_>, function: Function, site: &Site<'_>) -> Option<u64> {
    let callable = file.functions.callables[function].as_ref()?;
    let parameters = &file.tree.functions[function].parameters[callable.owner.is_some().into()..];
    if !(parameters.len() - callable.defaults.len()..=parameters.len()).contains(&site.arguments.len()) {
        return None;
    }
    let parameters = parameters.iter().map(|&it| &file.tree.variables[it]).map(|it| (it.ty, it.direction()));
    site.arguments
        .iter()
        .zip(parameters)
        .map(|(&argument, parameter)| passing_cost(file, file.type_of(argument), parameter))
        .sum()
}

/// The candidate that fits best, and its cost. Of two that fit alike, a plain function beats a template.
pub fn choose(c: &mut Checker<'_, '_>, candidates: &[Overload], site: &Site<'_>) -> Result<Option<(Function, u64)>> {
    let mut viable = SmallVec::<[(Function, u64, usize); 4]>::new();
    for &candidate in candidates {
        let (function, generality) = match candidate {
            Overload::Function(function) if site.explicit.is_empty() => {
                (function, c.file.functions.syntax_of(function).is_some_and(|it| it.is_const).into())
            }
            Overload::Function(_) => continue,
            Overload::Template(template) => {
                let types: Vec<_> = site.arguments.iter().map(|&argument| c.type_of(argument)).collect();
                match instantiate_function(c, template, site.explicit, &types, None, site.span) {
                    Ok(function) => (function, 2 + count_bare_parameters(c.file, function)),
                    Err(error) if candidates.len() == 1 => return Err(error),
                    Err(_) => continue,
                }
            }
        };
        viable.extend(cost_of_call(c.file, function, site).map(|cost| (function, cost, generality)));
    }
    match sema::choose(&viable, |a, b| (a.1, a.2) < (b.1, b.2)) {
        Choice::None => Ok(None),
        Choice::Best(best) => Ok(Some((viable[best].0, viable[best].1))),
        Choice::Ambiguous => {
            let error = Diagnostic::error(site.span, format!("the call of `{}` is ambiguous", site.name));
            Err(with_candidates(c.file, error, viable.iter().map(|it| it.0)))
        }
    }
}

/// How many parameters of a template's instance were a bare template parameter, and so fit anything.
fn count_bare_parameters(file: &Declarations<'_>, instance: Function) -> usize {
    let Some(callable) = &file.functions.callables[instance] else { return 0 };
    let is_bare = |parameter: &&syntax::Parameter| match &parameter.ty.kind {
        syntax::TypeKind::Named(path) if parameter.declarator.dimensions.is_empty() => {
            path.as_plain().is_some_and(|name| file.scopes.own(callable.scope, name.symbol).is_some())
        }
        _ => false,
    };
    callable.syntax.parameters.iter().filter(is_bare).count()
}

pub fn no_match(file: &Declarations<'_>, candidates: &[Overload], site: &Site<'_>) -> Diagnostic {
    let given = file.spell_all(site.arguments.iter().map(|&argument| file.type_of(argument)));
    let error = Diagnostic::error(site.span, format!("no overload of `{}` takes ({given})", site.name));
    with_candidates(
        file,
        error,
        candidates.iter().filter_map(|it| if let Overload::Function(it) = *it { Some(it) } else { None }),
    )
}

fn with_candidates(
    file: &Declarations<'_>,
    error: Diagnostic,
    candidates: impl Iterator<Item = Function>,
) -> Diagnostic {
    candidates.take(8).fold(error, |error, function| {
        let (data, parameters) =
            (&file.tree.functions[function], file.spell_all(file.functions.declared_parameters(&file.tree, function)));
        error.note(data.span, format!("candidate: `{} {}({parameters})`", file.spell(data.result), data.name))
    })
}
