//! Declares functions, and checks their bodies once it is time.

use base::{Diagnostic, Result, Warning};
use sema::{Direction, Function, FunctionData, Parameters, Scope, Storage, StructId, Type, Variable, VariableData};

use super::attribute::ignore_decorations;
use super::flow::can_finish;
use super::initializer::check_initializer;
use super::name::{define, poison, qualifying_scope};
use super::statement::check_statements;
use super::types::{declared_type, resolve_type, with_dimensions};
use super::{Body, Checker, index};
use crate::declared::functions::Callable;
use crate::declared::overloads::Overload;
use crate::declared::types::Declared;
use crate::declared::{Declarations, Entity, Overloads};
use crate::error::error;
use crate::objects::Kind;
use crate::syntax::{Ident, Modifiers, Parameter};
use crate::{attributes, syntax};

/// The set of the functions called `name` in this very scope, which is declared if there is none.
pub fn overloads_for(c: &mut Checker<'_, '_>, scope: Scope, name: Ident) -> Result<Overloads> {
    if let Some(Entity::Functions(overloads)) = c.file.scopes.own(scope, name.symbol) {
        return Ok(overloads);
    }
    let overloads = c.file.functions.overloads.add_set();
    c.within(scope, |c| define(c, name, Entity::Functions(overloads)))?;
    Ok(overloads)
}

/// Those of a function that is not declared, to compare with an instance of a template.
pub fn parameter_types(c: &mut Checker<'_, '_>, function: &syntax::Function) -> Result<Vec<Type>> {
    let mut types = Vec::new();
    for parameter in function.parameters {
        types.push(parameter_type(c, parameter)?.ty);
    }
    Ok(types)
}

fn parameter_type(c: &mut Checker<'_, '_>, parameter: &Parameter) -> Result<Declared> {
    let declared = resolve_type(c, &parameter.ty)?;
    with_dimensions(c, declared, parameter.declarator.dimensions, parameter.declarator.span)
}

/// A prototype or a definition. Its body is only queued.
pub fn check_function<'a>(
    c: &mut Checker<'_, 'a>,
    syntax: &'a syntax::Function<'a>,
    owner: Option<StructId>,
) -> Result<Function> {
    let name = syntax.path.name;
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
    let Some(home) = qualifying_scope(c, &syntax.path)? else {
        let function = add_or_define(c, syntax, c.scope, owner);
        if function.is_err() {
            poison(c, Some(name));
        }
        return function;
    };
    if c.file.scopes.own(home, name.symbol).is_none() {
        return error(name.span, format!("`{}` is not declared in that scope", c.text(name)));
    }
    // `void S::f() {…}` sees the names of `S`, and of what is around `S`.
    c.nested(|c| {
        let around: Vec<_> = c.file.scopes.outwards(home).collect();
        for scope in around {
            c.file.scopes.import(c.scope, scope);
        }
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
    let name = syntax.path.name;
    let function = declare_function(c, syntax, owner)?;
    let overloads = overloads_for(c, home, name)?;
    let Some(earlier) = earlier_declaration(c.file, overloads, function, syntax) else {
        if !syntax.path.is_unqualified() {
            return error(name.span, format!("no declaration of `{}` has these parameters", c.text(name)));
        }
        c.file
            .functions
            .add_overload(&c.file.tree, overloads, Overload::Function(function));
        if owner.is_none() && c.template_depth == 0 {
            c.file.functions.free.push(function);
        }
        c.file.functions.queue(function);
        return Ok(function);
    };
    index::function_use(c, name, earlier);
    let first = &c.file.tree.functions[earlier];
    let conflict = |message: &str| Err(Diagnostic::error(name.span, message).note(first.span, "first declared here"));
    if first.result != c.file.tree.functions[function].result {
        return conflict("functions cannot differ only in what they return");
    }
    if syntax.body.is_some() {
        if c.file.functions.syntax_of(earlier).is_some_and(|it| it.body.is_some()) {
            return conflict(&format!("`{}` is already defined", c.text(name)));
        }
        redefine(c, earlier, syntax)?;
    } else {
        c.file.functions.adopt_defaults(earlier, function);
    }
    Ok(earlier)
}

/// The member of `set` that `function` declares again. Overloads may differ in `const`, and in `in` against `out`.
fn earlier_declaration(
    file: &Declarations<'_>,
    set: Overloads,
    function: Function,
    syntax: &syntax::Function,
) -> Option<Function> {
    let Declarations { tree, functions, .. } = file;
    let types = |function| functions.declared_parameters(tree, function);
    // They are counted from the end, since only one of the two may have its `this` yet.
    let inputs = |function: Function| {
        let parameters = tree.functions[function].parameters.iter().rev().take(syntax.parameters.len());
        parameters.map(|&parameter| tree.variables[parameter].direction() == Direction::In)
    };
    let is_same = |&earlier: &Function| {
        types(earlier).eq(types(function))
            && inputs(earlier).eq(inputs(function))
            && functions.syntax_of(earlier).is_some_and(|it| it.is_const == syntax.is_const)
    };
    functions
        .overloads
        .likeliest(set, types(function))
        .iter()
        .filter_map(Overload::as_function)
        .find(is_same)
}

/// Gives a declared function its definition. It keeps its handle, which calls may have already.
pub fn redefine<'a>(c: &mut Checker<'_, 'a>, function: Function, syntax: &'a syntax::Function<'a>) -> Result<()> {
    let defined = declare_function(c, syntax, c.file.functions.owner_of(function))?;
    let Declarations { tree, functions, .. } = &mut *c.file;
    let mut data = tree.functions[defined].clone();
    data.needs_places = tree.functions[function].needs_places;
    data.is_precise |= tree.functions[function].is_precise;
    tree.functions[function] = data;

    let old = functions.callables[function].take();
    let new = functions.callables[defined].take();
    if let (Some(old), Some(new)) = (old, new) {
        let defaults = if new.defaults.is_empty() { old.defaults } else { new.defaults };
        functions.callables[function] = Some(Callable { defaults, is_used: old.is_used, ..new });
    }
    functions.queue(function);
    Ok(())
}

/// A new function with the signature of `syntax`, which no name refers to yet.
pub fn declare_function<'a>(
    c: &mut Checker<'_, 'a>,
    syntax: &'a syntax::Function<'a>,
    owner: Option<StructId>,
) -> Result<Function> {
    let name = syntax.path.name;
    let modifiers = syntax.result.modifiers;
    let result = declared_type(c, &syntax.result)?;
    let misplaced = Modifiers::IN | Modifiers::OUT | Modifiers::GROUPSHARED | Modifiers::UNIFORM;
    if modifiers.intersects(misplaced) && !c.rules.ignores_misplaced_modifiers {
        return error(syntax.result.span, "a function cannot have this modifier");
    }
    let owner = if modifiers.contains(Modifiers::STATIC) { None } else { owner };
    let mut parameters = Parameters::new();
    if let Some(owner) = owner {
        let this = VariableData::new("this", Type::Struct(owner), Storage::Parameter(Direction::Reference), name.span);
        parameters.push(c.file.tree.variables.push(this));
    }
    let mut defaults = Vec::new();
    for parameter in syntax.parameters {
        let variable = declare_parameter(c, parameter)?;
        parameters.push(variable);
        match &parameter.declarator.initializer {
            // A default is checked once, here, and each call that needs it shares the expression.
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
    index::function(c, function);
    let Checker { scope, template_depth, .. } = *c;
    c.file.functions.callables[function] =
        Some(Callable { syntax, scope, owner, defaults, template_depth, is_used: false, is_queued: false });
    Ok(function)
}

/// Its variable gets a name in a scope only when the body is checked.
fn declare_parameter(c: &mut Checker<'_, '_>, parameter: &Parameter) -> Result<Variable> {
    let declared = parameter_type(c, parameter)?;
    let ty = declared.ty;
    let span = parameter.declarator.span;
    let modifiers = parameter.ty.modifiers;
    // An array of resources may leave its length open, and a prototype may name a struct that is not defined yet.
    if ty == Type::Void || c.file.is_unsized(ty) && !c.file.tree.types.summary(ty).holds_objects {
        c.file.require_sized(ty, span)?;
    }
    if !c.rules.ignores_misplaced_modifiers {
        if modifiers.intersects(Modifiers::STATIC | Modifiers::EXTERN) {
            return error(parameter.ty.span, "a parameter cannot have this modifier");
        }
        if declared.is_const && modifiers.contains(Modifiers::OUT) {
            return error(span, "an `out` parameter cannot be `const`");
        }
    }
    let storage = Storage::Parameter(direction_of(c.file, parameter, ty));
    let mut data = VariableData::new(c.file.name(parameter.declarator.ident()), ty, storage, span);
    data.is_const = declared.is_const;
    data.is_precise = declared.is_precise;
    Ok(c.file.tree.variables.push(data))
}

/// How an argument of type `ty` is passed.
fn direction_of(file: &Declarations<'_>, parameter: &Parameter, ty: Type) -> Direction {
    match file.kind_of(ty) {
        // A stream is written `inout`, but its value is only its number.
        Some(Kind::Stream(_)) => return Direction::In,
        // A query cannot be copied.
        Some(Kind::RayQuery) => return Direction::Reference,
        _ => {}
    }
    let modifiers = parameter.ty.modifiers;
    if modifiers.contains(Modifiers::GROUPSHARED)
        || attributes::has(file.interner, parameter.attributes, "vk::ext_reference")
    {
        Direction::Reference
    } else if modifiers.contains(Modifiers::IN | Modifiers::OUT) {
        Direction::InOut
    } else if modifiers.contains(Modifiers::OUT) {
        Direction::Out
    } else {
        Direction::In
    }
}

/// Checks the queued bodies, each with a checker of its own, unless `c` is in a body itself.
pub fn check_pending(c: &mut Checker<'_, '_>) {
    while !c.file.functions.pending.is_empty() && c.body.function.is_none() {
        // A struct inside one of these bodies queues its methods for the next round.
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

/// Gives `function` its statements. The checker stands in a new scope for the parameters.
fn check_body<'a>(c: &mut Checker<'_, 'a>, function: Function, syntax: &'a syntax::Function<'a>) -> Result<()> {
    let FunctionData { ref parameters, result, span, .. } = c.file.tree.functions[function];
    // The syntax has no `this`.
    let first = parameters.len() - syntax.parameters.len();
    for (index, parameter) in syntax.parameters.iter().enumerate().rev() {
        if let Some(name) = parameter.declarator.ident() {
            define(c, name, Entity::Variable(c.file.tree.functions[function].parameters[first + index]))?;
        }
    }
    ignore_decorations(c, syntax.attributes);
    for parameter in syntax.parameters {
        // One with a semantic may become an input or an output, which can be decorated.
        if parameter.declarator.annotations.semantic.is_none() {
            ignore_decorations(c, parameter.attributes);
        }
    }
    crate::entry::check_attributes(c, syntax.attributes)?;

    let body = check_statements(c, syntax.body.unwrap_or_default());
    // A statement that had an error, or that uses a declaration that had one, is missing. It may have been the `return`.
    let is_whole = !c.diagnostics.has_errors();
    let falls_off = result != Type::Void && is_whole && can_finish(&c.file.tree, &body);
    c.file.tree.functions[function].body = Some(body);
    if falls_off {
        let message = format!("`{}` can end without returning a value", c.text(syntax.path.name));
        if !c.rules.allows_missing_return && !c.options.allow_missing_return {
            return error(span, message);
        }
        c.warn(Warning::ReturnType, span, message);
    }
    Ok(())
}
