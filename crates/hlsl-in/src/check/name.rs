//! Declares names and looks them up.

use base::{Diagnostic, Interner, Result};
use sema::{Scope, Type};

use super::function::overloads_for;
use super::template::{instantiate, template_arguments};
use super::{Checker, hints};
use crate::declared::Entity;
use crate::error::{error, follow_up};
use crate::syntax::{Ident, Path, Segment};

pub fn define(c: &mut Checker<'_, '_>, name: Ident, entity: Entity) -> Result<()> {
    match (c.file.scopes.define(c.scope, name.symbol, entity), entity) {
        (None | Some(Entity::Poisoned), _) => Ok(()),
        (Some(first @ Entity::Field(..)), Entity::Field(..)) if c.rules.allows_repeated_fields => {
            c.file.scopes.define(c.scope, name.symbol, first);
            Ok(())
        }
        (Some(Entity::Type(old)), Entity::Type(new)) if old.ty == new.ty => Ok(()),
        (Some(Entity::Type(old)), Entity::Variable(_) | Entity::Field(..)) if matches!(old.ty, Type::Struct(_)) => {
            Ok(())
        }
        (Some(old), _) => {
            let error = Diagnostic::error(name.span, format!("`{}` is already defined", c.text(name)));
            Err(match old {
                Entity::Variable(old) => error.note(c.file.tree.variables[old].span, "first defined here"),
                _ => error,
            })
        }
    }
}

/// Keeps the uses of a name whose declaration failed from being reported too.
pub fn poison(c: &mut Checker<'_, '_>, name: Option<Ident>) {
    if let Some(name) = name.filter(|name| c.file.scopes.own(c.scope, name.symbol).is_none()) {
        c.file.scopes.define(c.scope, name.symbol, Entity::Poisoned);
    }
}

pub fn open_namespace(c: &mut Checker<'_, '_>, name: Ident) -> Result<Scope> {
    if let Some(Entity::Namespace(scope)) = c.file.scopes.own(c.scope, name.symbol) {
        return Ok(scope);
    }
    let scope = c.file.scopes.add(Some(c.scope));
    define(c, name, Entity::Namespace(scope)).map(|()| scope)
}

pub fn use_namespace(c: &mut Checker<'_, '_>, path: &Path) -> Result<()> {
    match look_up(c, path)? {
        Some(Entity::Namespace(scope)) => c.file.scopes.import(c.scope, scope),
        _ => return error(path.span(), format!("`{}` is not a namespace", c.text(path.last.name))),
    }
    Ok(())
}

pub fn use_name(c: &mut Checker<'_, '_>, path: &Path) -> Result<()> {
    match look_up(c, path)?.ok_or_else(|| hints::unknown(c, path.last.name, "name"))? {
        Entity::Functions(used) => {
            let own = overloads_for(c, c.scope, path.last.name)?;
            for index in 0..c.file.functions.overloads[used].len() {
                c.file.functions.add_overload(&c.file.tree, own, c.file.functions.overloads[used][index]);
            }
            Ok(())
        }
        entity => define(c, path.last.name, entity),
    }
}

/// Whether `path` is qualified by `vk` alone.
pub fn is_vulkan(interner: &Interner, path: &Path) -> bool {
    matches!(path.qualifiers, [only] if &interner[only.name.symbol] == "vk")
}

/// The scope that the qualifiers of `path` name. `None` if it has none, or only a `vk` that the user never opened.
pub fn qualifying_scope(c: &mut Checker<'_, '_>, path: &Path) -> Result<Option<Scope>> {
    let mut scope = path.is_global.then_some(c.file.global_scope);
    for segment in path.qualifiers {
        let is_scope = |entity: &Entity| {
            matches!(entity, Entity::Namespace(_) | Entity::Type(_) | Entity::Template(_) | Entity::Poisoned)
        };
        let members = |scope| c.file.scopes.members(scope, segment.name.symbol).find(is_scope);
        let entity = match scope.map_or_else(|| c.file.scopes.outwards(c.scope).find_map(members), members) {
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
    let name = path.last.name.symbol;
    let found = match qualifying_scope(c, path)? {
        Some(scope) => c.file.scopes.members(scope, name).next(),
        None if path.is_unqualified() => c.file.scopes.find(c.scope, name),
        None => None,
    };
    found.map(|entity| apply_arguments(c, entity, &path.last)).transpose()
}

pub fn apply_arguments(c: &mut Checker<'_, '_>, entity: Entity, segment: &Segment) -> Result<Entity> {
    let template = match (entity, &segment.arguments) {
        (Entity::Poisoned, _) => return follow_up(),
        (Entity::Template(template), _) => template,
        (Entity::Functions(_), _) | (_, None) => return Ok(entity),
        (Entity::Type(it), _) if let Some((template, _)) = c.file.origin_of(it.ty) => *template,
        _ => return error(segment.name.span, format!("`{}` is not a template", c.text(segment.name))),
    };
    let arguments = template_arguments(c, segment)?;
    instantiate(c, template, arguments, segment.name.span)
}
