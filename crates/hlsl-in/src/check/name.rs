//! Declares names and looks them up.

use base::{Diagnostic, Interner, Result};
use sema::{Scope, Type};

use super::function::overloads_for;
use super::template::{instantiate, template_arguments};
use super::{Checker, hints, index};
use crate::declared::Entity;
use crate::error::{error, follow_up};
use crate::syntax::{Ident, Path, Segment};

/// Declares a name in the innermost scope, unless it clashes with one that is there.
pub fn define(c: &mut Checker<'_, '_>, name: Ident, entity: Entity) -> Result<()> {
    index::declaration(c, name, entity);
    let Some(old) = c.file.scopes.define(c.scope, name.symbol, entity) else { return Ok(()) };
    match (old, entity) {
        (Entity::Poisoned, _) => return Ok(()),
        (Entity::Field(..), Entity::Field(..)) if c.rules.allows_repeated_fields => {
            c.file.scopes.define(c.scope, name.symbol, old);
            return Ok(());
        }
        // A `typedef` or the declaration of a struct may be repeated.
        (Entity::Type(old), Entity::Type(new)) if old.ty == new.ty => return Ok(()),
        // As in C, a variable may hide a struct of the same scope.
        (Entity::Type(old), Entity::Variable(_) | Entity::Field(..)) if matches!(old.ty, Type::Struct(_)) => {
            return Ok(());
        }
        _ => {}
    }
    let mut error = Diagnostic::error(name.span, format!("`{}` is already defined", c.text(name)));
    if let Entity::Variable(old) = old {
        error = error.note(c.file.tree.variables[old].span, "first defined here");
    }
    Err(error)
}

/// Keeps the uses of a name whose declaration failed from being reported too.
pub fn poison(c: &mut Checker<'_, '_>, name: Option<Ident>) {
    if let Some(name) = name.filter(|name| c.file.scopes.own(c.scope, name.symbol).is_none()) {
        c.file.scopes.define(c.scope, name.symbol, Entity::Poisoned);
    }
}

/// The scope of the namespace called `name`, which may have been opened before.
pub fn open_namespace(c: &mut Checker<'_, '_>, name: Ident) -> Result<Scope> {
    if let Some(Entity::Namespace(scope)) = c.file.scopes.own(c.scope, name.symbol) {
        index::name_use(c, Some(c.scope), name);
        return Ok(scope);
    }
    let scope = c.file.scopes.add(Some(c.scope));
    define(c, name, Entity::Namespace(scope))?;
    Ok(scope)
}

/// `using namespace N;`. Even what `N` declares later is seen here.
pub fn use_namespace(c: &mut Checker<'_, '_>, path: &Path) -> Result<()> {
    match look_up(c, path)? {
        Some(Entity::Namespace(scope)) => c.file.scopes.import(c.scope, scope),
        _ => return error(path.span(), format!("`{}` is not a namespace", c.text(path.name))),
    }
    Ok(())
}

/// `using space::name;`. Functions join those of that name that are here already.
pub fn use_name(c: &mut Checker<'_, '_>, path: &Path) -> Result<()> {
    match look_up(c, path)?.ok_or_else(|| hints::unknown(c, path.name, "name"))? {
        Entity::Functions(used) => {
            let own = overloads_for(c, c.scope, path.name)?;
            for index in 0..c.file.functions.overloads[used].len() {
                c.file
                    .functions
                    .add_overload(&c.file.tree, own, c.file.functions.overloads[used][index]);
            }
            Ok(())
        }
        entity => define(c, path.name, entity),
    }
}

/// Whether `path` is qualified by `vk` alone.
pub fn is_vulkan(interner: &Interner, path: &Path) -> bool {
    matches!(path.qualifiers(), [only] if &interner[only.name.symbol] == "vk")
}

/// The scope that the qualifiers of `path` name. `None` if it has none, or only a `vk` that the user never opened.
#[inline]
pub fn qualifying_scope(c: &mut Checker<'_, '_>, path: &Path) -> Result<Option<Scope>> {
    if path.is_unqualified() { Ok(None) } else { follow_qualifiers(c, path) }
}

#[inline(never)]
fn follow_qualifiers(c: &mut Checker<'_, '_>, path: &Path) -> Result<Option<Scope>> {
    let mut scope = path.is_global().then_some(c.file.global_scope);
    for segment in path.qualifiers() {
        // Before `::`, a variable or a function hides nothing.
        let is_scope = |entity: &Entity| {
            matches!(entity, Entity::Namespace(_) | Entity::Type(_) | Entity::Template(_) | Entity::Poisoned)
        };
        let find_in = |scope| c.file.scopes.members(scope, segment.name.symbol).find(is_scope);
        let found = match scope {
            Some(scope) => find_in(scope),
            None => c.file.scopes.outwards(c.scope).find_map(find_in),
        };
        index::name_use(c, scope, segment.name);
        let entity = match found {
            Some(entity) => apply_arguments(c, entity, segment)?,
            None if is_vulkan(c.interner, path) => return Ok(None),
            None => return Err(hints::unknown(c, segment.name, "namespace or type")),
        };
        scope = Some(match entity {
            Entity::Namespace(scope) => scope,
            Entity::Type(declared) if let Some(scope) = c.file.scope_of(declared.ty) => scope,
            _ => return error(segment.name.span, format!("`{}` has no members", c.text(segment.name))),
        });
    }
    Ok(scope)
}

/// What the user has declared as `path`, with a template other than a function's instantiated.
pub fn look_up(c: &mut Checker<'_, '_>, path: &Path) -> Result<Option<Entity>> {
    let name = path.name.symbol;
    let scope = qualifying_scope(c, path)?;
    let found = match scope {
        Some(scope) => c.file.scopes.members(scope, name).next(),
        None if path.is_unqualified() => c.file.scopes.find(c.scope, name),
        None => None,
    };
    match (found, scope) {
        // Only a call can tell which of the functions is meant.
        (Some(Entity::Functions(_)), _) | (None, None) => {}
        (Some(_), _) => index::name_use(c, scope, path.name),
        (None, Some(scope)) => index::missing_in_scope(c, scope, path.span()),
    }
    found.map(|entity| apply_arguments(c, entity, &path.last())).transpose()
}

/// What `entity` is with the template arguments of `segment`. Those of a function wait for its call.
pub fn apply_arguments(c: &mut Checker<'_, '_>, entity: Entity, segment: &Segment) -> Result<Entity> {
    let template = match (entity, &segment.arguments) {
        (Entity::Poisoned, _) => return follow_up(),
        (Entity::Template(template), _) => template,
        (Entity::Functions(_), _) | (_, None) => return Ok(entity),
        // Inside an instance, the template's name stands for that instance unless it is given arguments.
        (Entity::Type(it), _) if let Some((template, _)) = c.file.origin_of(it.ty) => *template,
        _ => return error(segment.name.span, format!("`{}` is not a template", c.text(segment.name))),
    };
    let arguments = template_arguments(c, segment)?;
    instantiate(c, template, arguments, segment.name.span)
}
