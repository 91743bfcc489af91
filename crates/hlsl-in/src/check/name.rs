//! Declares names and looks them up.

use base::{Diagnostic, Result};
use sema::{Flavor, Scope, Type};

use super::{Checker, Entity, error, follow_up};
use crate::syntax::{Ident, Path, Segment};
use crate::{intrinsics, objects};

/// How the names start of the functions and types that Direct3D has and that have no counterpart in Vulkan here.
const UNSUPPORTED: &[&str] = &[
    "FeedbackTexture2D",
    "GetRenderTargetSample",
    "Process2DQuadTessFactors",
    "ProcessIsolineTessFactors",
    "ProcessQuadTessFactors",
    "ProcessTriTessFactors",
];

impl Checker<'_> {
    pub(super) fn define(&mut self, name: Ident, entity: Entity) -> Result<()> {
        match (self.scopes.define(self.scope, name.symbol, entity), entity) {
            (None | Some(Entity::Poisoned), _) => Ok(()),
            (Some(first @ Entity::Field(..)), Entity::Field(..)) if self.rules.allows_repeated_fields => {
                self.scopes.define(self.scope, name.symbol, first);
                Ok(())
            }
            (Some(Entity::Type(old)), Entity::Type(new)) if old.ty == new.ty => Ok(()),
            (Some(Entity::Type(old)), Entity::Variable(_) | Entity::Field(..)) if matches!(old.ty, Type::Struct(_)) => {
                Ok(())
            }
            (Some(old), _) => {
                let error = Diagnostic::error(name.span, format!("`{}` is already defined", self.text(name)));
                Err(match old {
                    Entity::Variable(old) => error.note(self.tree.variables[old].span, "first defined here"),
                    _ => error,
                })
            }
        }
    }

    /// Keeps the uses of a name whose declaration failed from being reported too.
    pub(super) fn poison(&mut self, name: Option<Ident>) {
        if let Some(name) = name.filter(|name| self.scopes.own(self.scope, name.symbol).is_none()) {
            self.scopes.define(self.scope, name.symbol, Entity::Poisoned);
        }
    }

    pub(super) fn namespace(&mut self, name: Ident) -> Result<Scope> {
        if let Some(Entity::Namespace(scope)) = self.scopes.own(self.scope, name.symbol) {
            return Ok(scope);
        }
        let scope = self.scopes.add(Some(self.scope));
        self.define(name, Entity::Namespace(scope)).map(|()| scope)
    }

    pub(super) fn use_namespace(&mut self, path: &Path) -> Result<()> {
        match self.find(path)? {
            Some(Entity::Namespace(scope)) => self.scopes.import(self.scope, scope),
            _ => return error(path.span(), format!("`{}` is not a namespace", self.text(path.last.name))),
        }
        Ok(())
    }

    pub(super) fn use_name(&mut self, path: &Path) -> Result<()> {
        match self.find(path)?.ok_or_else(|| self.unknown(path.last.name, "name"))? {
            Entity::Functions(used) => {
                let own = self.overloads_for(self.scope, path.last.name)?;
                for index in 0..self.overloads[used].len() {
                    self.add_overload(own, self.overloads[used][index]);
                }
                Ok(())
            }
            entity => self.define(path.last.name, entity),
        }
    }

    /// Whether `path` is qualified by `vk` alone.
    pub(super) fn is_vulkan(&self, path: &Path) -> bool {
        matches!(path.qualifiers, [only] if self.text(only.name) == "vk")
    }

    /// The scope that the qualifiers of `path` name. `None` if it has none, or only a `vk` that the user never opened.
    pub(super) fn qualifier(&mut self, path: &Path) -> Result<Option<Scope>> {
        let mut scope = path.is_global.then_some(self.global_scope);
        for segment in path.qualifiers {
            let is_scope = |entity: &Entity| {
                matches!(entity, Entity::Namespace(_) | Entity::Type(_) | Entity::Template(_) | Entity::Poisoned)
            };
            let members = |scope| self.scopes.members(scope, segment.name.symbol).find(is_scope);
            let entity = match scope.map_or_else(|| self.scopes.outwards(self.scope).find_map(members), members) {
                Some(entity) => self.apply_arguments(entity, segment)?,
                None if self.is_vulkan(path) => return Ok(None),
                None => return Err(self.unknown(segment.name, "namespace or type")),
            };
            scope = Some(match entity {
                Entity::Namespace(scope) => scope,
                Entity::Type(declared) if let Some(scope) = self.scope_of(declared.ty) => scope,
                _ => return error(segment.name.span, format!("`{}` has no members", self.text(segment.name))),
            });
        }
        Ok(scope)
    }

    pub(super) fn scope_of(&self, ty: Type) -> Option<Scope> {
        match (ty, ty.flavor()) {
            (Type::Struct(id), _) => self.records[id].scope,
            (_, Flavor::Named(number)) => Some(self.enumerations[usize::from(number)].scope),
            _ => None,
        }
    }

    /// What the user has declared as `path`, with a template other than a function's instantiated.
    pub(super) fn find(&mut self, path: &Path) -> Result<Option<Entity>> {
        let name = path.last.name.symbol;
        let found = match self.qualifier(path)? {
            Some(scope) => self.scopes.members(scope, name).next(),
            None if path.is_unqualified() => self.scopes.find(self.scope, name),
            None => None,
        };
        found.map(|entity| self.apply_arguments(entity, &path.last)).transpose()
    }

    pub(super) fn apply_arguments(&mut self, entity: Entity, segment: &Segment) -> Result<Entity> {
        let template = match (entity, &segment.arguments) {
            (Entity::Poisoned, _) => return follow_up(),
            (Entity::Template(template), _) => template,
            (Entity::Functions(_), _) | (_, None) => return Ok(entity),
            (Entity::Type(it), _) if let Some((template, _)) = self.origin_of(it.ty) => *template,
            _ => return error(segment.name.span, format!("`{}` is not a template", self.text(segment.name))),
        };
        let arguments = self.template_arguments(segment)?;
        self.instantiate(template, arguments, segment.name.span)
    }

    /// The error for a name that means nothing, with a suggestion if one is near.
    pub(super) fn unknown(&self, name: Ident, what: &str) -> Diagnostic {
        if matches!(self.text(name), "abort" | "Barrier")
            || UNSUPPORTED.iter().any(|stem| self.text(name).starts_with(stem))
        {
            return Diagnostic::unsupported(name.span, format_args!("`{}`", self.text(name)));
        }
        let error = Diagnostic::error(name.span, format!("unknown {what} `{}`", self.text(name)));
        if self.diagnostics.is_full() {
            return error;
        }
        let declared = self.scopes.visible(self.scope).map(|symbol| &self.interner[symbol]);
        let common = ["float", "float2", "float3", "float4", "float4x4", "half", "int", "uint", "bool"];
        let built_in = intrinsics::names(None).chain(objects::CLASSES.iter().map(|it| it.0)).chain(common);
        suggest(error, self.text(name), declared.chain(built_in.map(|name| name as &str)))
    }
}

pub fn suggest<'n>(error: Diagnostic, name: &str, candidates: impl IntoIterator<Item = &'n str>) -> Diagnostic {
    match base::closest(name, candidates) {
        Some(near) => error.hint(format!("did you mean `{near}`?")),
        None => error,
    }
}
