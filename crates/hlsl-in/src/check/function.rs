//! Declares functions, and checks their bodies once it is time.

use base::{Diagnostic, Result};
use sema::{Direction, Function, FunctionData, Scope, Storage, StructId, Type, Variable, VariableData};

use super::attribute::ignore_decorations;
use super::flow::can_finish;
use super::initializer::check_initializer;
use super::name::{define, poison, qualifying_scope};
use super::statement::check_statements;
use super::types::{declared_type, resolve_type, with_dimensions};
use super::{Body, Checker};
use crate::declared::functions::Callable;
use crate::declared::overloads::Overload;
use crate::declared::types::Declared;
use crate::declared::{Entity, Overloads};
use crate::error::error;
use crate::objects::Kind;
use crate::syntax::{Ident, Modifiers, Parameter};
use crate::{attributes, syntax};

pub fn overloads_for(c: &mut Checker<'_, '_>, scope: Scope, name: Ident) -> Result<Overloads> {
    if let Some(Entity::Functions(overloads)) = c.file.scopes.own(scope, name.symbol) {
        return Ok(overloads);
    }
    let overloads = c.file.functions.overloads.add_set();
    c.within(scope, |c| define(c, name, Entity::Functions(overloads))).map(|()| overloads)
}

pub fn parameter_types(c: &mut Checker<'_, '_>, function: &syntax::Function) -> Result<Vec<Type>> {
    function.parameters.iter().map(|parameter| parameter_type(c, parameter).map(|it| it.ty)).collect()
}

fn parameter_type(c: &mut Checker<'_, '_>, parameter: &Parameter) -> Result<Declared> {
    let declared = resolve_type(c, &parameter.ty)?;
    with_dimensions(c, declared, parameter.declarator.dimensions, parameter.declarator.span)
}

pub fn check_function<'a>(
    c: &mut Checker<'_, 'a>,
    syntax: &'a syntax::Function<'a>,
    owner: Option<StructId>,
) -> Result<Function> {
    let name = syntax.name.last.name;
    if c.body.function.is_some() && syntax.body.is_some() {
        return error(name.span, "a function cannot be defined inside another");
    }
    if c.body.function.is_some() {
        // A prototype in a function declares one outside it.
        let function = add_or_define(c, syntax, c.file.global_scope, None)?;
        let overloads = overloads_for(c, c.file.global_scope, name)?;
        c.file.scopes.define(c.scope, name.symbol, Entity::Functions(overloads));
        return Ok(function);
    }
    let Some(home) = qualifying_scope(c, &syntax.name)? else {
        return add_or_define(c, syntax, c.scope, owner).inspect_err(|_| poison(c, Some(name)));
    };
    if c.file.scopes.own(home, name.symbol).is_none() {
        return error(name.span, format!("`{}` is not declared in that scope", c.text(name)));
    }
    c.nested(|c| {
        let around: Vec<_> = c.file.scopes.outwards(home).collect();
        around.into_iter().for_each(|scope| c.file.scopes.import(c.scope, scope));
        add_or_define(c, syntax, home, owner)
    })
}

/// Adds a function to those of its name in `home`, or defines the one that has its parameters.
fn add_or_define<'a>(
    c: &mut Checker<'_, 'a>,
    syntax: &'a syntax::Function<'a>,
    home: Scope,
    owner: Option<StructId>,
) -> Result<Function> {
    let name = syntax.name.last.name;
    let function = declare_function(c, syntax, owner)?;
    let overloads = overloads_for(c, home, name)?;
    let writes = |function| {
        c.file.tree.functions[function]
            .parameters
            .iter()
            .rev()
            .take(syntax.parameters.len())
            .map(|&it| c.file.tree.variables[it].direction() == Direction::In)
    };
    let earlier = c
        .file
        .functions
        .overloads
        .taking(overloads, c.file.functions.declared_parameters(&c.file.tree, function))
        .iter()
        .find_map(|overload| match *overload {
            Overload::Function(earlier)
                if c.file
                    .functions
                    .declared_parameters(&c.file.tree, earlier)
                    .eq(c.file.functions.declared_parameters(&c.file.tree, function)) =>
            {
                let is_alike = c.file.functions.syntax_of(earlier).is_some_and(|it| it.is_const == syntax.is_const);
                (is_alike && writes(earlier).eq(writes(function))).then_some(earlier)
            }
            _ => None,
        });
    let Some(earlier) = earlier else {
        if !syntax.name.is_unqualified() {
            return error(name.span, format!("no declaration of `{}` has these parameters", c.text(name)));
        }
        c.file.functions.add_overload(&c.file.tree, overloads, Overload::Function(function));
        c.file.functions.free.extend((owner.is_none() && c.template_depth == 0).then_some(function));
        c.file.functions.queue(function);
        return Ok(function);
    };
    let first = |error: Diagnostic| error.note(c.file.tree.functions[earlier].span, "first declared here");
    if c.file.tree.functions[earlier].result != c.file.tree.functions[function].result {
        return Err(first(Diagnostic::error(name.span, "functions cannot differ only in what they return")));
    }
    if syntax.body.is_some() {
        if c.file.functions.syntax_of(earlier).is_some_and(|it| it.body.is_some()) {
            return Err(first(Diagnostic::error(name.span, format!("`{}` is already defined", c.text(name)))));
        }
        redefine(c, earlier, syntax)?;
    }
    Ok(earlier)
}

/// Gives a declared function its definition.
pub fn redefine<'a>(c: &mut Checker<'_, 'a>, function: Function, syntax: &'a syntax::Function<'a>) -> Result<()> {
    let defined = declare_function(c, syntax, c.file.functions.owner_of(function))?;
    let needs_places = c.file.tree.functions[function].needs_places;
    let is_precise = c.file.tree.functions[function].is_precise || c.file.tree.functions[defined].is_precise;
    c.file.tree.functions[function] =
        FunctionData { needs_places, is_precise, ..c.file.tree.functions[defined].clone() };
    if let Some((old, new)) =
        c.file.functions.callables[function].take().zip(c.file.functions.callables[defined].take())
    {
        let defaults = if new.defaults.is_empty() { old.defaults } else { new.defaults };
        c.file.functions.callables[function] = Some(Callable { defaults, is_used: old.is_used, ..new });
    }
    c.file.functions.queue(function);
    Ok(())
}

/// A new function with the signature of `syntax`, which no name refers to yet.
pub fn declare_function<'a>(
    c: &mut Checker<'_, 'a>,
    syntax: &'a syntax::Function<'a>,
    owner: Option<StructId>,
) -> Result<Function> {
    let (name, modifiers) = (syntax.name.last.name, syntax.result.modifiers);
    let result = declared_type(c, &syntax.result)?;
    let misplaced = Modifiers::IN | Modifiers::OUT | Modifiers::GROUPSHARED | Modifiers::UNIFORM;
    if modifiers.intersects(misplaced) && !c.rules.ignores_misplaced_modifiers {
        return error(syntax.result.span, "a function cannot have this modifier");
    }
    let owner = owner.filter(|_| !modifiers.contains(Modifiers::STATIC));
    let this = owner
        .map(|id| VariableData::new("this", Type::Struct(id), Storage::Parameter(Direction::Reference), name.span));
    let mut parameters: Vec<_> = this.map(|data| c.file.tree.variables.push(data)).into_iter().collect();
    let mut defaults = Vec::new();
    for parameter in syntax.parameters {
        let variable = declare_parameter(c, parameter)?;
        parameters.push(variable);
        match &parameter.declarator.initializer {
            Some(default) => defaults.push(check_initializer(c, default, c.file.tree.variables[variable].ty)?),
            None if defaults.is_empty() => {}
            None => {
                return error(parameter.declarator.span, "a parameter after one with a default needs a default too");
            }
        }
    }
    let mut data = FunctionData::new(c.text(name), parameters, result.ty, name.span);
    data.is_precise = result.is_precise;
    data.hint = attributes::hint(c.interner, syntax.attributes);
    let function = c.file.tree.functions.push(data);
    let (scope, template_depth) = (c.scope, c.template_depth);
    c.file.functions.callables[function] =
        Some(Callable { syntax, scope, owner, defaults, template_depth, is_used: false, is_queued: false });
    Ok(function)
}

fn declare_parameter(c: &mut Checker<'_, '_>, parameter: &Parameter) -> Result<Variable> {
    let (declared, span, modifiers) =
        (parameter_type(c, parameter)?, parameter.declarator.span, parameter.ty.modifiers);
    let ty = declared.ty;
    if ty == Type::Void || c.file.is_unsized(ty) && !c.file.tree.types.summary(ty).holds_objects {
        c.file.require_sized(ty, span)?;
    }
    if modifiers.intersects(Modifiers::STATIC | Modifiers::EXTERN) && !c.rules.ignores_misplaced_modifiers {
        return error(parameter.ty.span, "a parameter cannot have this modifier");
    }

    if declared.is_const && modifiers.contains(Modifiers::OUT) && !c.rules.ignores_misplaced_modifiers {
        return error(span, "an `out` parameter cannot be `const`");
    }
    let direction = match (c.kind_of(ty), modifiers.contains(Modifiers::IN), modifiers.contains(Modifiers::OUT)) {
        (Some(Kind::Stream(_)), ..) => Direction::In,
        (Some(Kind::RayQuery), ..) => Direction::Reference,
        _ if modifiers.contains(Modifiers::GROUPSHARED)
            || attributes::has(c.interner, parameter.attributes, "vk::ext_reference") =>
        {
            Direction::Reference
        }
        (_, true, true) => Direction::InOut,
        (_, false, true) => Direction::Out,
        _ => Direction::In,
    };
    let data = VariableData::new(c.file.name(parameter.declarator.ident()), ty, Storage::Parameter(direction), span);
    Ok(c.file.tree.variables.push(VariableData {
        is_const: declared.is_const,
        is_precise: declared.is_precise,
        ..data
    }))
}

pub fn check_pending(c: &mut Checker<'_, '_>) {
    while !c.file.functions.pending.is_empty() && c.body.function.is_none() {
        for function in std::mem::take(&mut c.file.functions.pending) {
            let Some(Callable { syntax, scope, owner, template_depth, .. }) = c.file.functions.callables[function]
            else {
                continue;
            };
            let this = owner.map(|_| c.file.tree.functions[function].parameters[0]);
            let scope = c.file.scopes.add(Some(scope));
            let mut checker = c.enter(scope, Body { function: Some(function), this, ..Body::default() });
            checker.template_depth = template_depth;
            let result = check_body(&mut checker, function, syntax);
            checker.report(result);
        }
    }
}

fn check_body<'a>(c: &mut Checker<'_, 'a>, function: Function, syntax: &'a syntax::Function<'a>) -> Result<()> {
    let FunctionData { parameters, result, span, .. } = c.file.tree.functions[function].clone();
    for (parameter, &variable) in syntax.parameters.iter().rev().zip(parameters.iter().rev()) {
        parameter.declarator.ident().map_or(Ok(()), |name| define(c, name, Entity::Variable(variable)))?;
    }
    ignore_decorations(c, syntax.attributes);
    let is_stage_value = |parameter: &&Parameter| parameter.declarator.annotations.semantic.is_some();
    syntax.parameters.iter().filter(|it| !is_stage_value(it)).for_each(|it| ignore_decorations(c, it.attributes));
    crate::entry::check_attributes(c, syntax.attributes)?;
    let errors = c.diagnostics.error_count();
    let body = check_statements(c, syntax.body.unwrap_or_default());
    let falls_off = result != Type::Void && errors == c.diagnostics.error_count() && can_finish(&c.file.tree, &body);
    c.file.tree.functions[function].body = Some(body);
    let message = || format!("`{}` can end without returning a value", c.text(syntax.name.last.name));
    match falls_off {
        true if c.rules.allows_missing_return || c.options.allow_missing_return => c.warn(span, message()),
        true => return error(span, message()),
        false => {}
    }
    Ok(())
}
