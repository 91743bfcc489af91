//! Tells an editor where names are declared and used. Each function does nothing unless the run is indexing.

use base::Span;
use base::index::{Definition, Kind, Members, Mention};
use sema::{Function, Scope, StructId, Type};

use super::Checker;
use crate::declared::Entity;
use crate::intrinsics;
use crate::syntax::{self, Ident};

/// `name` is about to be bound in the innermost scope.
#[inline]
pub fn declaration(c: &mut Checker<'_, '_>, name: Ident, entity: Entity) {
    if c.diagnostics.is_indexing() {
        record_declaration(c, name, entity);
    }
}

fn record_declaration(c: &mut Checker<'_, '_>, name: Ident, entity: Entity) {
    let (file, text) = (&*c.file, c.text(name));
    let plain = |kind, detail| Some(Definition::new(text, name.span, kind, detail));
    let definition = match entity {
        Entity::Variable(variable) => {
            let described = file
                .tree
                .describe_variable(variable, c.body.function.is_some(), |ty| file.spell(ty));
            Some(Definition { at: Mention::new(text, name.span), ..described })
        }
        Entity::Type(declared) => match (declared.ty, file.spell(declared.ty)) {
            (Type::Struct(_), spelt) if spelt == text => plain(Kind::Type, format!("struct {text}")),
            (_, spelt) if spelt == text => plain(Kind::Type, format!("enum {text}")),
            (_, spelt) => plain(Kind::Type, format!("typedef {}", sema::declarator(&spelt, text))),
        },
        Entity::Namespace(_) => plain(Kind::Namespace, format!("namespace {text}")),
        Entity::Template(_) => plain(Kind::Type, format!("template {text}")),
        // These are described where more is known of them.
        Entity::Functions(_) | Entity::Field(..) | Entity::Poisoned => None,
    };
    // A struct may be declared before it is defined.
    if let (Entity::Type(_), Some(Entity::Type(_))) = (entity, file.scopes.own(c.scope, name.symbol)) {
        member_use(c, c.scope, name);
    }
    c.file.scopes.set_place(c.scope, name.symbol, name.span);
    if let Some(definition) = definition {
        add(c, definition);
    }
}

fn add(c: &mut Checker<'_, '_>, definition: Definition) {
    let is_global = c.scope == c.file.global_scope;
    if let Some(facts) = c.diagnostics.facts() {
        facts.definitions.push(Definition { is_global, ..definition });
    }
}

pub fn field(c: &mut Checker<'_, '_>, name: Ident, ty: Type, owner: StructId) {
    if c.diagnostics.is_indexing() {
        let detail = sema::declarator(&c.spell(ty), c.text(name));
        let owner = c.file.tree.types.structs[owner].span;
        add(c, Definition { owner, ..Definition::new(c.text(name), name.span, Kind::Field, detail) });
    }
}

pub fn function(c: &mut Checker<'_, '_>, function: Function) {
    if c.diagnostics.is_indexing() {
        let definition = c.file.tree.describe_function(function, |ty| c.spell(ty));
        add(c, definition);
    }
}

/// An instance, if there comes one, will describe it better.
pub fn function_template(c: &mut Checker<'_, '_>, function: &syntax::Function<'_>) {
    if c.diagnostics.is_indexing() {
        let name = function.path.name;
        let parameter = |it: &syntax::Parameter| it.declarator.ident().map_or("_", |name| c.text(name));
        let parameters: Vec<&str> = function.parameters.iter().map(parameter).collect();
        let detail = format!("template {}({})", c.text(name), parameters.join(", "));
        add(c, Definition::new(c.text(name), name.span, Kind::Function, detail));
    }
}

/// The name of a `cbuffer` is in no scope, but belongs in an outline.
pub fn buffer(c: &mut Checker<'_, '_>, buffer: &syntax::Buffer<'_>) {
    if let (Some(name), Some(facts)) = (buffer.name, c.diagnostics.facts()) {
        let text = &c.interner[name.symbol];
        let detail = format!("{} {text}", if buffer.is_texture { "tbuffer" } else { "cbuffer" });
        let definition = Definition::new(text, name.span, Kind::Variable, detail);
        facts.definitions.push(Definition { owner: buffer.span, ..definition });
    }
}

/// `name` has been found in `scope`, or if there is none by looking outwards.
#[inline]
pub fn name_use(c: &mut Checker<'_, '_>, scope: Option<Scope>, name: Ident) {
    if !c.diagnostics.is_indexing() {
        return;
    }
    let scopes = &c.file.scopes;
    let nearest = || {
        scopes
            .outwards(c.scope)
            .find(|&scope| scopes.place(scope, name.symbol).is_some())
    };
    if let Some(scope) = scope.or_else(nearest) {
        member_use(c, scope, name);
    }
}

fn member_use(c: &mut Checker<'_, '_>, scope: Scope, name: Ident) {
    if let (Some(target), Some(facts)) = (c.file.scopes.place(scope, name.symbol), c.diagnostics.facts()) {
        facts.add_use(&c.interner[name.symbol], name.span, target);
    }
}

/// `name` means this one of the overloads.
#[inline]
pub fn function_use(c: &mut Checker<'_, '_>, name: Ident, function: Function) {
    if let Some(facts) = c.diagnostics.facts() {
        facts.add_use(&c.interner[name.symbol], name.span, c.file.tree.functions[function].span);
    }
}

/// What stands at `span` is not in `scope`.
pub fn missing_in_scope(c: &mut Checker<'_, '_>, scope: Scope, span: Span) {
    let Some(facts) = c.diagnostics.facts() else { return };
    let places = c.file.scopes.places_in(scope);
    let declared = places.map(|(name, span)| Mention::new(&c.interner[name], span)).collect();
    facts.members.push(Members { span, declared, ..Members::default() });
}

/// What stands at `span` is no member of `ty`.
pub fn missing_member(c: &mut Checker<'_, '_>, ty: Type, span: Span) {
    if let (Type::Struct(_), Some(scope)) = (ty, c.file.scope_of(ty)) {
        return missing_in_scope(c, scope, span);
    }
    let Some(facts) = c.diagnostics.facts() else { return };
    let methods = intrinsics::names(Some(c.file.kind_of(ty)));
    let built_in = methods.map(|name| (name.into(), Kind::Function)).collect();
    let has_lanes = ty.base().is_some() && !ty.shape().is_matrix();
    let lanes = if has_lanes { ty.shape().count() } else { 0 };
    facts.members.push(Members { span, built_in, lanes, ..Members::default() });
}
